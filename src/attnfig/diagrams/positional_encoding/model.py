"""The keys of `positional-encoding`."""

from __future__ import annotations

import math
from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.fields import LISTED, Decimals, OneOf, real
from attnfig.spec.marks import Threshold
from attnfig.spec.positions import OverPositions, SideLength
from attnfig.spec.weights import ColorScale
from attnfig.spec.weights_source import Count

MAX_CURVES = 24

_Dimensions = Annotated[list[Count], Field(min_length=1, max_length=MAX_CURVES), LISTED]


class PositionalEncoding(OverPositions):
    defines_parts = frozenset({"length", "tokens", "d_model", "view", "dimensions"})

    d_model: SideLength = Field(description="The number of dimensions.")
    base: Annotated[float, real(1, 10**12)] = Field(
        10000.0, description="The slowest wave is nearly so many times slower than the fastest."
    )
    view: OneOf[Literal["table", "curves", "both"]] = Field(
        "table", description="Draws the table, some of its columns as curves, or both."
    )
    dimensions: _Dimensions | None = Field(
        None,
        description="Those to draw as curves, counted from 0. By default up to four pairs, fast to slow.",
    )
    color_scale: ColorScale | None = Field(
        None, description="How values become colors. By default it runs from -1 to 1."
    )
    show_values: Threshold = Field(
        math.inf, description="Prints the values in their cells: all, or those above an absolute value."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed value.")
