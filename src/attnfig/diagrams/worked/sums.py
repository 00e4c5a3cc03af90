"""One vector as a weighted sum of others, written out."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.elements.sheet.terms import (
    EQUALS,
    PLUS,
    TIMES,
    Block,
    Dimension,
    Equation,
    Sign,
    Tint,
    Words,
)
from attnfig.text.label import Label, parse_label

MOST_TERMS = 8
_TIMES = Sign(r"$\cdot$", False, TIMES.break_cost + 100)


def row_of(block: Block, row: int, id: str, name: str | Label, tint: Tint | None = None) -> Block:
    assert block.values is not None
    columns = block.columns._replace(labels=None, first=None)
    return Block(id, name, Dimension(1), columns, block.values[row : row + 1], block.paint)._replace(
        tint=(lambda *_: tint) if tint else None,
        is_weights=block.is_weights,
        shows_shape=False,
        given_decimals=block.given_decimals,
        origin=block.id,
    )


def cell_of(block: Block, row: int, column: int, id: str, tint: Tint | None = None) -> Block:
    whole = row_of(block, row, id, "", tint)
    assert whole.values is not None
    return whole._replace(columns=Dimension(1), values=whole.values[:, column : column + 1])


def weighted_sum(terms: Sequence[tuple[Block, Block] | None], total: Block, id: str) -> Equation:
    """None stands for the terms that are left out. `id` names them all."""
    equation: Equation = []
    for term in terms:
        dots = Words(f"{total.id} dots", parse_label(r"$\cdots$"))
        equation += [PLUS, term[0], _TIMES, term[1]] if term else [PLUS, dots]
    equation = [*equation[1:], EQUALS, total]
    return [term if isinstance(term, Sign) else term._replace(group=id) for term in equation]
