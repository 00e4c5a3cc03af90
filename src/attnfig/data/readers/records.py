"""A table as named columns, whatever its cells hold: from text, JSON, an archive or a DataFrame."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attnfig.data.readers.base import Array, Deferred, check_held
from attnfig.data.readers.cells import QUOTE_IT, split
from attnfig.data.readers.text import mark_at, read_text
from attnfig.errors import Problem

_MOST_TITLES = 20


class Records(NamedTuple):
    columns: dict[str, Sequence[Any]]
    lines: list[int] | None = None
    """Where each row stands in a text file."""

    def place(self, *rows: int) -> str:
        """How a message speaks of rows."""
        numbers = " and ".join(str(self.lines[row] if self.lines else row) for row in rows)
        return f"{'line' if self.lines else 'row'}{'s' * (len(rows) > 1)} {numbers}"


def of_rows(names: Sequence[object], rows: Sequence[Sequence[Any]]) -> Records:
    """Columns with no name are called as pandas calls them, and so are those whose name is taken."""
    width = len(rows[0]) if rows else len(names)
    called = [*[""] * (width - len(names)), *map(str, names)] if names else map(str, range(width))
    columns: dict[str, Sequence[Any]] = {}
    for position, name in zip(range(width), called, strict=False):
        name = name.strip() or f"Unnamed: {position}"
        columns[f"{name}.{position}" if name in columns else name] = [row[position] for row in rows]
    return Records(columns)


def of_text(path: Path, wanted: Collection[str], assumed: list[str]) -> Records:
    """The header is the first row with the most wanted names. If those are numbers, there need be none."""
    text, names = read_text(path, assumed), set(wanted)
    is_numbered = all(map(str.isdecimal, names))
    rows = split(text, () if is_numbered else names)[0]
    if not rows:
        raise Problem("it holds no table")
    if is_numbered:
        header = [*map(str, range(len(rows[0].cells) + rows[0].n_empty))]
        body = rows[rows[0].cells == header :]
    else:
        first = max(rows[:_MOST_TITLES], key=lambda row: len(names & {cell.strip() for cell in row.cells}))
        header, body = first.cells, rows[rows.index(first) + 1 :]
    cells, lines = [], []
    is_padded = any(name != name.lstrip() for name in header)
    for row in body:
        if len(row.cells) <= len(header) <= len(row.cells) + row.n_empty:
            filled = row.cells + [""] * (len(header) - len(row.cells))
            cells.append([cell.strip() or cell for cell in filled] if is_padded else filled)
            lines.append(row.line)
        elif not row.cells[0].startswith("# "):
            message = f"this row has {len(row.cells)} cells, but the table has {len(header)} columns"
            raise Problem(message, mark_at(path, text, row.line), QUOTE_IT)
    return of_rows(header, cells)._replace(lines=lines)


def of_value(value: Any) -> Records | None:
    """Of a DataFrame, or of any of the forms in which pandas saves one as JSON. None if it is no table."""
    if hasattr(value, "reset_index") and any(value.index.names if value.index.nlevels == 1 else [True]):
        value = value.reset_index(allow_duplicates=True)
    if hasattr(value, "columns") and hasattr(value, "to_numpy"):
        # A column at a time keeps whole numbers whole beside a column of floats.
        cells = value.astype(object) if hasattr(value, "astype") else value
        return of_rows(list(value.columns), cells.to_numpy().tolist())
    names: Sequence[object] = []
    if isinstance(value, Mapping) and "columns" in value and "data" in value:
        names, value = _listed(value["columns"]) or [], value["data"]
    elif isinstance(value, Mapping):
        columns = {str(name): cells for name, column in value.items() if (cells := _listed(column))}
        is_by_row = all(str(name).isdecimal() and isinstance(row, Mapping) for name, row in value.items())
        if not is_by_row:
            is_even = len(columns) == len(value) and len({len(cells) for cells in columns.values()}) == 1
            is_flat = not any(isinstance(cells[0], Mapping | list) for cells in columns.values())
            return Records(dict(columns)) if is_even and is_flat else None
    rows = _listed(value)
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        check_held(8 * len(keys) * len(rows))
        return Records({str(key): [row.get(key) for row in rows] for key in keys})
    if rows and all(isinstance(row, list | tuple) and len(row) == len(rows[0]) for row in rows):
        return of_rows(names, rows)
    return None


def _listed(value: Any) -> list[Any] | None:
    if isinstance(value, Deferred):
        value = value.value()
    if isinstance(value, Array):
        if not 0 < len(value.shape) < 3:
            return None
        check_held(max(value.held, 32 * value.shape[0] * math.prod(value.shape[1:])))
        value = value.take(())
    if isinstance(value, Mapping):
        return list(value.values())
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, list | tuple) else None
