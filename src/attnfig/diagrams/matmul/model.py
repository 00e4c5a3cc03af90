"""The keys of `matmul`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.common import Figure
from attnfig.spec.fields import Decimals, OneOf, integer
from attnfig.spec.matrices import MAX_SIZE, MatrixSource, TokenList

Position = Annotated[int, integer(0, MAX_SIZE)]


class Matmul(Figure):
    defines_parts = frozenset({"A", "B", "tokens", "view", "row", "column"})

    A: MatrixSource = Field(description="The left matrix.")
    B: MatrixSource = Field(description="The right matrix.")
    tokens: TokenList | None = Field(
        None, description="Labels for the columns of A and the rows of B, as a list or a file."
    )
    view: OneOf[Literal["dot", "rows", "columns"]] = Field(
        "dot",
        description="How the product is worked out: as dot products, from rows of B, or from columns of A.",
    )
    row: Position | None = Field(None, description="The row of the product to work out, from 0.")
    column: Position | None = Field(None, description="The column of the product to work out, from 0.")
    decimals: Decimals = Field(2, description="The most decimals that a result is printed with.")
