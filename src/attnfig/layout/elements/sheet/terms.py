"""What a sheet of equations is made of, before anything is measured."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from attnfig.compute.scale import Matrix
from attnfig.layout.context import Element
from attnfig.text.label import Label, parse_label


class Dimension(NamedTuple):
    """The rows or the columns of a matrix. Equal dimensions are elided alike, so products line up."""

    length: int
    labels: Sequence[str] | None = None
    keep: tuple[int, ...] = ()
    """The positions that elision spares, the most wanted first."""
    most: int = 8
    """How many fit before some are elided, where the cells hold numbers."""
    nouns: tuple[str, str] | None = None
    """What one and several of them are called in the shape."""
    first: int | None = None
    """The number of its first position, if an elided side with no labels is to be numbered."""

    def counted(self) -> str:
        return f"{self.length} {self.nouns[self.length != 1]}" if self.nouns else str(self.length)

    def shown(self, most: int) -> list[int | None]:
        """The positions that are drawn. None stands for those between."""
        if self.length <= most:
            return list(range(self.length))
        n_first = max(1, min(most - 3 - len(self.keep), most * 2 // 5, 5))
        kept = sorted({*range(n_first), *self.keep[:most], self.length - 1})
        slots: list[int | None] = []
        for before, position in zip([-1, *kept], kept, strict=False):
            slots += [*([None] if position - before > 2 else range(before + 1, position)), position]
        return slots


class Tint(NamedTuple):
    paint: str | int
    """A paint, or a number that tells one thing among several."""
    strength: float = 1
    stands_out: bool = False
    """Whether it has to differ from the paler cells round it even in a theme of grays."""


class Region(NamedTuple):
    """Cells to outline. None is all of them."""

    rows: Container[int] | None = None
    columns: Container[int] | None = None

    def holds(self, row: int, column: int) -> bool:
        return (self.rows is None or row in self.rows) and (self.columns is None or column in self.columns)


class Block(NamedTuple):
    """A matrix, with its name and its shape under it."""

    id: str
    name: str | Label
    rows: Dimension
    columns: Dimension
    values: Matrix | None = None
    """NaN is a masked cell."""
    paint: str = "block"
    tint: Callable[[int, int], Tint] | None = None
    """By row and column, where the cells are not all of its paint."""
    outlined: Region | None = None
    is_weights: bool = False
    """Then the cells are shaded from 0 to 1."""
    masked_as: str | None = None
    """What a masked cell says, if it is not hatched."""
    n_parts: int = 1
    """Its columns are divided among so many heads."""
    depth: int = 1
    """How many such matrices are stacked."""
    words: Sequence[str] | None = None
    """The text of a single column, in place of values."""
    is_literal: bool = False
    """Ids and the like, which are printed in every view."""
    is_sparse: bool = False
    """Whether its zeros are left blank."""
    shows_shape: bool = True
    quantity: str | None = None
    """What its cells hold, if not plain values or weights. Each quantity has its own color scale."""
    given_decimals: int | None = None
    """Of an input, those that print it as it is given, or 0 if it has too many."""
    is_transposed: bool = False
    """Whether its id stands for the matrix the other way round."""
    origin: str = ""
    """The id of the matrix that it is a part of."""
    group: str = ""
    """An id that it shares with other terms."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.length, self.columns.length

    def transposed(self, name: str | Label) -> Block:
        tint, outlined = self.tint, self.outlined
        return self._replace(
            name=name,
            rows=self.columns,
            columns=self.rows,
            values=None if self.values is None else self.values.T,
            tint=(lambda row, column: tint(column, row)) if tint else None,
            outlined=Region(outlined.columns, outlined.rows) if outlined else None,
            n_parts=1,
        )

    def row(self, row: int, id: str, name: str | Label, tint: Tint | None = None) -> Block:
        assert self.values is not None
        columns = self.columns._replace(labels=None, first=None)
        return Block(id, name, Dimension(1), columns, self.values[row : row + 1], self.paint)._replace(
            tint=(lambda *_: tint) if tint else None,
            is_weights=self.is_weights,
            shows_shape=False,
            given_decimals=self.given_decimals,
            origin=self.id,
        )

    def cell(self, row: int, column: int, id: str, tint: Tint | None = None) -> Block:
        whole = self.row(row, id, "", tint)
        assert whole.values is not None
        return whole._replace(columns=Dimension(1), values=whole.values[:, column : column + 1])

    def times(self, other: Block, gives: Block) -> Equation:
        return [self, TIMES, other, EQUALS, gives]

    def plus(self, other: Block, gives: Block) -> Equation:
        return [self, PLUS, other, EQUALS, gives]

    def label(self) -> Label:
        return self.name if isinstance(self.name, Label) else parse_label(self.name)


class Words(NamedTuple):
    """Text in the place of a matrix."""

    id: str
    label: Label
    paint: str | None = None
    group: str = ""


class Sign(NamedTuple):
    """What stands between two terms. It is revealed with the one after it."""

    text: str
    is_arrow: bool = False
    break_cost: float = 0

    @property
    def gives(self) -> bool:
        """Whether a result comes after it."""
        return self.is_arrow or self == EQUALS


EQUALS, PLUS, TIMES = Sign("$=$", False, 10), Sign("$+$", False, 25), Sign(r"$\times$", False, 60)
_DOT = Sign(r"$\cdot$", False, TIMES.break_cost + 100)
BESIDE = Sign("", False, 90)
"""Between the parts of a block matrix."""
APART = Sign(" ")
"""Between two equations on one line."""


def arrow(*words: str) -> Sign:
    return Sign("\n".join(words), True)


Term = Block | Words | Sign
Equation = list[Term]


def weighted_sum(terms: Sequence[tuple[Block, Block] | None], total: Block, id: str) -> Equation:
    """None stands for the terms that are left out. `id` names them all."""
    equation: Equation = []
    for term in terms:
        dots = Words(f"{total.id} dots", parse_label(r"$\cdots$"))
        equation += [PLUS, term[0], _DOT, term[1]] if term else [PLUS, dots]
    equation = [*equation[1:], EQUALS, total]
    return [term if isinstance(term, Sign) else term._replace(group=id) for term in equation]


def holders(term: Block | Words) -> list[str]:
    """The ids that name a term along with others: its group, and for a head's share the whole matrix."""
    return [id for id in (term.group, term.id.partition("/")[0]) if id and id != term.id]


class Section(NamedTuple):
    """Equations that share one line if they all fit, and otherwise start a line each."""

    heading: str
    equations: list[Equation]
    compact: Equation | None = None
    """The same said at once. It is drawn instead if it fits on one line."""
    lane: str = ""
    """Its name, if it runs beside its neighbors. A next section that starts with an arrow joins them."""
    is_after_gap: bool = False
    """Whether lanes are left out before it."""
    drawing: Element | None = None
    """It comes after the equations, which then share a line only if the figure has to be lower."""


class Sheet(NamedTuple):
    sections: list[Section]
    view: str = "numbers"
    decimals: int = 2
    remarks: Sequence[str | Label] = ()
    key: Sequence[tuple[Tint | None, str]] = ()
    """A legend of fills. None is the outline, and so is a fill that stands out."""
    gray_key: Sequence[tuple[Tint | None, str]] = ()
    """The legend in a theme of grays, if it differs."""
    has_cells: bool = False
    """Whether large matrices keep their cells in the view `shapes`."""
    may_shade: bool = False
    """Whether its numbers are all made up, and nobody asked to see them."""

    def blocks(self) -> Iterator[Block]:
        for section in self.sections:
            for equation in section.equations:
                yield from (term for term in equation if isinstance(term, Block))
