"""The keys of `scaled-dot-product`."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from attnfig.diagrams.flow.model import FlowFigure
from attnfig.spec.fields import to_switch
from attnfig.spec.forms import choices, parser


def _show_mask(value: Any) -> bool | str:
    return to_switch(value, "optional")


class ScaledDotProduct(FlowFigure):
    defines_parts = FlowFigure.defines_parts | {"show_mask"}

    show_mask: Annotated[bool | str, parser(_show_mask, choices("optional"), "switch")] = Field(
        "optional", description="Whether the Mask block is drawn, or drawn and marked as optional."
    )
