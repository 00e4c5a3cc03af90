"""The keys of `scaled-dot-product`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, PlainValidator

from attnfig.models.fields import to_switch
from attnfig.models.flow import FlowFigure


class ScaledDotProduct(FlowFigure):
    defines_parts = FlowFigure.defines_parts | {"show_mask"}

    show_mask: Annotated[bool | str, PlainValidator(lambda value: to_switch(value, "optional"))] = Field(
        "optional", description="optional, true or false."
    )
