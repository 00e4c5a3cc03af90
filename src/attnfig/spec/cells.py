"""The values of an item's keys for cells, images and bars."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.fields import ELLIPSES, Length, to_label, to_length, to_number
from attnfig.spec.forms import list_of, matching, on_demand, parser
from attnfig.spec.nodes import is_unquoted, mark_of
from attnfig.text.label import Label, parse_label

if TYPE_CHECKING:
    from attnfig.spec.regions import Region
else:
    Region = on_demand("attnfig.spec.regions", "Region")

MAX_CELLS, MAX_SIDE = 2500, 256
GAP = "..."
Cell = Label | str | None
"""A label, `GAP` for the dots that stand for further cells, or None for no cell."""


class CellTable(NamedTuple):
    rows: list[list[Cell]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])


def is_nothing(value: Any) -> bool:
    return value is None or is_unquoted(value, "~", "null")


def check_shape(n_rows: int, n_columns: int) -> None:
    if not 0 < n_rows * n_columns <= MAX_CELLS or max(n_rows, n_columns) > MAX_SIDE:
        hint = "draw a larger matrix with kind: heatmap or kind: mask" if n_rows * n_columns else None
        raise Problem(
            f"{n_rows} × {n_columns} cells: the limits are 1 to {MAX_CELLS:,}, and {MAX_SIDE} on a side",
            hint=hint,
        )


def to_rows(value: Any) -> list[list[Any]]:
    """One list is one row."""
    if not isinstance(value, list) or not value:
        raise Problem("expected a list, or a list of rows")
    rows = value if any(isinstance(row, list) for row in value) else [value]
    for number, row in enumerate(rows):
        if not isinstance(row, list):
            raise Problem("expected a row in brackets, as the others are", mark_of(row))
        if len(row) != len(rows[0]):
            message = f"row {number} has {len(row)} cells, and row 0 has {len(rows[0])}"
            raise Problem(message, mark_of(row), "make the rows equally long; ~ stands for no cell")
    check_shape(len(rows), len(rows[0]))
    return rows


def _table(value: Any) -> CellTable:
    if isinstance(value, list):
        return CellTable([[*map(_cell, row)] for row in to_rows(value)])
    if not (size := re.fullmatch(r"(?:([0-9]{1,9}) *[x×] *)?([0-9]{1,9})", str(value).strip())):
        raise Problem(f'"{value}" gives no cells', hint="write 8, 4x8, a list of labels, or rows of labels")
    check_shape(n_rows := int(size[1] or 1), n_columns := int(size[2]))
    return CellTable([[parse_label("")] * n_columns for _ in range(n_rows)])


def _cell(value: Any) -> Cell:
    if is_nothing(value) or is_unquoted(value, *ELLIPSES):
        return None if is_nothing(value) else GAP
    try:
        return to_label(value)
    except Problem as problem:
        raise Problem(
            str(problem), problem.diagnostic.mark or mark_of(value), problem.diagnostic.hint
        ) from None


def _gap(value: Any) -> float:
    length = Length(0, "0", None) if value in ("0", "0.0") else to_length(value)
    if not 0 <= length.points <= 72 * 20:
        raise Problem(f"a gap is from 0 to 20in, not {value}")
    return length.points


_COUNT = {"type": "integer", "minimum": 1, "maximum": MAX_SIDE}
_SIZE = {"title": "a count, or ROWSxCOLUMNS"} | matching("[0-9]+(?: *[x×] *[0-9]+)?")
Table = Annotated[CellTable, parser(_table, _COUNT, _SIZE, list_of("label", list_of("label"), least=1))]
Numbers = Annotated[
    list[list[float]], parser(lambda value: [[*map(to_number, row)] for row in to_rows(value)], "numbers")
]
Gap = Annotated[float, parser(_gap, "length", {"enum": [0]})]
"""In points."""
Regions = Annotated[list[Region], Field(max_length=100)]
