"""The kinds that are computed from positions alone: `mask` and `positional-encoding`."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.data.readers.base import MAX_SIDE
from attnfig.errors import Problem
from attnfig.models.common import Figure
from attnfig.models.fields import LISTED, Decimals, Switch, choice, count_in, real, to_number
from attnfig.models.forms import bounded, parser
from attnfig.models.mask import RULE_KEYS, MaskField
from attnfig.models.query_offset import QueryOffset, query_offset_field
from attnfig.models.tokens import OR_FILE, Token
from attnfig.models.weighted_kinds import CellChoices, Spans, Threshold
from attnfig.models.weights import ColorScale, Count

EncodingView = Literal["table", "curves", "both"]
MAX_CURVES = 24


def _side(value: Any) -> int:
    if to_number(value) > MAX_SIDE:
        raise Problem(f"{value} is over the limit of {MAX_SIDE:,} for the side of a matrix")
    return count_in(1, MAX_SIDE)(value)


_Side = Annotated[int, parser(_side, bounded(1, MAX_SIDE, whole=True))]
_Tokens = Annotated[list[Token], Field(min_length=1, max_length=MAX_SIDE), OR_FILE]
_Dimensions = Annotated[list[Count], Field(min_length=1, max_length=MAX_CURVES), LISTED]


class OverPositions(Figure):
    length: _Side | None = Field(None, description="The number of positions. By default that of the tokens.")
    tokens: _Tokens | None = Field(None, description="A list or a file, to label the positions with.")

    @model_validator(mode="after")
    def _has_one_length(self) -> OverPositions:
        if not (self.length or self.tokens):
            raise Problem(
                '"length" is missing', hint="give the number of positions as length, or give tokens"
            )
        if self.length and self.tokens and len(self.tokens) != self.length:
            message = f"there are {len(self.tokens):,} tokens for a length of {self.length:,}"
            raise Problem(message, self.place("tokens"), "with tokens, length can be left out")
        return self

    @property
    def n_positions(self) -> int:
        return self.length or len(self.tokens or ())


class MaskFigure(OverPositions):
    defines_parts = frozenset({"length", "tokens", "mask", "highlight", "spans", "query_offset", *RULE_KEYS})

    mask: MaskField = Field(
        description="Which keys a query sees: causal, an expression in q and k, or rules."
    )
    query_offset: QueryOffset | None = query_offset_field()
    show_legend: Switch = Field(True, description="The key under the cells, which also counts them.")
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")


class PositionalEncoding(OverPositions):
    defines_parts = frozenset({"length", "tokens", "d_model", "view", "dimensions"})

    d_model: _Side = Field(description="The number of dimensions.")
    base: Annotated[float, real(1, 10**12)] = Field(
        10000.0, description="The slowest wave is nearly so many times slower than the fastest."
    )
    view: Annotated[EncodingView, choice(EncodingView)] = Field(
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
