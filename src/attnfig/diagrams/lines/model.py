"""The keys of `lines`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.fields import Decimals, Number, OneOf, integer
from attnfig.spec.marks import Threshold
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import Weights


class Lines(Weights):
    view: OneOf[Literal["columns", "arcs"]] = Field(
        "columns", description="Lines between two columns of tokens, or arcs over one row."
    )
    focus: TokenChoice | None = Field(None, description="The one query to draw. By default all.")
    min_weight: Number = Field(0, description="Draws lines only from this weight up.")
    top_k: Annotated[int, integer(1, 10**6)] | None = Field(
        None, description="Draws lines only to so many of each query's strongest keys."
    )
    show_values: Threshold | None = Field(
        None, description="Prints the focus's weights, as it does by default."
    )
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
