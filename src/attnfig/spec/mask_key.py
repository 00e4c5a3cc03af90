"""The key `mask`, apart from its rules, which only a spec that has one loads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from attnfig.spec.forms import on_demand

if TYPE_CHECKING:
    from attnfig.spec.mask import Mask as Mask
else:
    Mask = on_demand("attnfig.spec.mask", "Mask")

MASK_RULES = "mask.*"
"""For a kind's `defines_parts`: without a faulty rule, the others would give errors that mislead."""

_MEANING = Field(description="Which keys a query sees: causal, an expression in q and k, or rules.")
MaskField = Annotated[Mask, _MEANING]
OptionalMask = Annotated[Mask | None, _MEANING]
