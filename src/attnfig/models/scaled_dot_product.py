"""The keys of `scaled-dot-product`."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field, PlainValidator

from attnfig.models.fields import to_switch
from attnfig.models.flow import FlowFigure


def _show_mask(value: Any) -> bool | str:
    return to_switch(value, "optional")


class ScaledDotProduct(FlowFigure):
    defines_parts = FlowFigure.defines_parts | {"show_mask"}

    show_mask: Annotated[bool | str, PlainValidator(_show_mask)] = Field(
        "optional", description="Whether the Mask block is drawn, or drawn and marked as optional."
    )
