"""`matmul`: a product, and how its cells, rows or columns come about."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from attnfig.diagrams.matmul.model import Matmul
from attnfig.diagrams.worked import MOST_TERMS, Content, worked_kind
from attnfig.diagrams.worked.inputs import Inputs, as_input, check_amount, in_range, token_labels
from attnfig.errors import Problem, Report
from attnfig.layout.elements.sheet import terms
from attnfig.layout.elements.sheet.terms import Block, Dimension, Equation, Region, Section, Sheet, Tint
from attnfig.text.label import literal

_MOST_WORKED = 4
"""With no choice in the spec, up to so many are all worked out, and of more only the first."""
_HEADINGS = {
    "dot": "Each cell is a row of $A$ times a column of $B$",
    "rows": "Each row is a weighted sum of the rows of $B$",
    "columns": "Each column is a weighted sum of the columns of $A$",
}


def resolve(spec: Matmul, report: Report) -> Content:
    inputs = Inputs(report)
    inputs.read({"A": spec.A, "B": spec.B})
    inputs.state("inner", len(spec.tokens or ()) or None, "there are {} tokens", spec.location_of("tokens"))
    inputs.fit(A=("rows", "inner"), B=("inner", "columns"))
    left, right = inputs.given["A"], inputs.given["B"]
    check_amount(len(left) * right.shape[1], spec.location_of("B"), "multiply smaller matrices")
    with in_range(spec.mark):
        values = left @ right
    n_rows, n_columns = values.shape
    picks = _picks(spec, n_rows, n_columns)
    row, column = picks[0] if len(picks) == 1 else (None, None)
    rows, columns = (
        Dimension(length, keep=tuple({pick[axis] or 0 for pick in picks}), first=spec.index_base)
        for axis, length in enumerate(values.shape)
    )
    inner = Dimension(len(right), token_labels(spec.tokens, True), most=MOST_TERMS, first=spec.index_base)
    a = Block("A", "$A$", rows, inner, left, outlined=_region(row, None) if n_rows > 1 else None)
    b = Block("B", "$B$", inner, columns, right, outlined=_region(None, column) if n_columns > 1 else None)
    c = Block("product", "$AB$", rows, columns, values)
    if a.outlined or b.outlined:
        c = c._replace(outlined=_region(row, column))
    a = as_input(a)._replace(tint=lambda i, k: Tint(k, 1 if row in (None, i) else 0.3))
    b = as_input(b)._replace(tint=lambda k, j: Tint(k, 1 if column in (None, j) else 0.3))
    work = {"dot": _cell, "rows": _row, "columns": _column}[spec.view]
    worked = [work(a, b, c, i or 0, j or 0, spec.index_base) for i, j in picks]
    sections = [Section("", [a.times(b, gives=c)]), Section(_HEADINGS[spec.view], worked)]
    return Content(Sheet(sections, "numbers", spec.decimals), [a, b, c])


def _picks(spec: Matmul, n_rows: int, n_columns: int) -> list[tuple[int | None, int | None]]:
    """The cells to work out. None is a whole row or column."""
    options: list[list[int | None]] = []
    for key, chosen, length, unused_in in (
        ("row", spec.row, n_rows, "columns"),
        ("column", spec.column, n_columns, "rows"),
    ):
        if chosen is not None and spec.view == unused_in:
            message = f'"{key}" has no meaning in the view {spec.view}'
            raise Problem(message, spec.location_of(key), f"use {unused_in[:-1]}")
        if chosen is not None and chosen >= length:
            hint = f"count from 0 to {length - 1}"
            raise Problem(f"the product has no {key} {chosen}", spec.location_of(key), hint)
        options.append([None] if spec.view == unused_in else [*range(length)] if chosen is None else [chosen])
    if len(options[0]) * len(options[1]) > _MOST_WORKED:
        return [(options[0][0], options[1][0])]
    return list(product(options[0], options[1]))


def _region(row: int | None, column: int | None) -> Region | None:
    sides = [None if n is None else range(n, n + 1) for n in (row, column)]
    return Region(*sides) if any(sides) else None


def _sum(inner: Dimension, term: Callable[[int], tuple[Block, Block]], total: Block) -> Equation:
    shown = [None if k is None else term(k) for k in inner.shown(inner.most)]
    return terms.weighted_sum(shown, total, "sum")


def _cell(a: Block, b: Block, c: Block, i: int, j: int, base: int) -> Equation:
    id = f"sum {i}-{j}"

    def term(k: int) -> tuple[Block, Block]:
        return a.cell(i, k, f"{id}a{k}", Tint(k)), b.cell(k, j, f"{id}b{k}", Tint(k))

    total = c.cell(i, j, id, Tint("block"))
    return _sum(a.columns, term, total._replace(name=f"$(AB)_{{{i + base},{j + base}}}$"))


def _row(a: Block, b: Block, c: Block, i: int, _: int, base: int) -> Equation:
    id, names = f"sum {i}", b.rows.labels

    def term(k: int) -> tuple[Block, Block]:
        name = literal(names[k] if names else "")
        return a.cell(i, k, f"{id}a{k}", Tint(k)), b.row(k, f"{id}b{k}", name, Tint(k))

    return _sum(a.columns, term, c.row(i, id, f"row {i + base}" if c.rows.length > 1 else ""))


def _column(a: Block, b: Block, c: Block, _: int, j: int, base: int) -> Equation:
    """A column of AB is a row of the transposed product."""
    name = f"column {j + base}" if c.columns.length > 1 else ""
    *parts, total = _row(b.transposed(""), a.transposed(""), c.transposed(""), j, 0, base)
    assert isinstance(total, Block)
    return [*(t.transposed(t.name) if isinstance(t, Block) else t for t in parts), total.transposed(name)]


KIND = worked_kind(Matmul, resolve)
