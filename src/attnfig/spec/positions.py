"""The keys of the kinds that are computed from positions alone."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field, model_validator

from attnfig.data.readers.base import MAX_SIDE
from attnfig.errors import Problem
from attnfig.spec.common import Figure
from attnfig.spec.fields import count_in, to_number
from attnfig.spec.forms import bounded, parser
from attnfig.spec.tokens import OR_FILE, Token


def _side(value: Any) -> int:
    if to_number(value) > MAX_SIDE:
        raise Problem(f"{value} is over the limit of {MAX_SIDE:,} for the side of a matrix")
    return count_in(1, MAX_SIDE, value)


SideLength = Annotated[int, parser(_side, bounded(1, MAX_SIDE, whole=True))]
_Tokens = Annotated[list[Token], Field(min_length=1, max_length=MAX_SIDE), OR_FILE]


class OverPositions(Figure):
    length: SideLength | None = Field(
        None, description="The number of positions. By default that of the tokens."
    )
    tokens: _Tokens | None = Field(None, description="A list or a file, to label the positions with.")

    @model_validator(mode="after")
    def _has_one_length(self) -> OverPositions:
        if not (self.length or self.tokens):
            raise Problem(
                '"length" is missing', hint="give the number of positions as length, or give tokens"
            )
        if self.length and self.tokens and len(self.tokens) != self.length:
            message = f"there are {len(self.tokens):,} tokens for a length of {self.length:,}"
            raise Problem(message, self.location_of("tokens"), "with tokens, length can be left out")
        return self

    @property
    def n_positions(self) -> int:
        return self.length or len(self.tokens or ())
