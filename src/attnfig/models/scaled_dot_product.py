"""The keys of `scaled-dot-product`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, PlainValidator

from attnfig.models.common import Figure
from attnfig.models.fields import to_switch
from attnfig.models.flow import Direction


class ScaledDotProduct(Figure):
    defines_parts = frozenset({"show_mask"})

    direction: Direction = Field("up", description="The way the arrows point.")
    show_mask: Annotated[bool | str, PlainValidator(lambda value: to_switch(value, "optional"))] = Field(
        "optional", description="optional, true or false."
    )
