"""Recognizes a table with one weight to a row, as pandas' `stack` and `melt` give, which is no matrix."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import Any

from attnfig.data.readers.base import SUM_TOLERANCE, short
from attnfig.data.readers.cells import number
from attnfig.data.readers.records import Records

MESSAGE = "the table lists one weight to a row, with its query and its key"
MAX_COLUMNS = 12
SAMPLE = 20_000
"""How many rows are looked at."""

_QUERY = {"q", "query", "i", "row", "from", "target", "tgt", "dst", "dest", "y"}
_KEY = {"k", "key", "j", "col", "column", "to", "source", "src", "x"}
_PLACE = {"layer", "head", "batch", "l", "h", "b", "index", "unnamed", "step", "sample", "example", "id"}
_WEIGHT = {"w", "weight", "weights", "attention", "attn", "score", "value", "prob", "probability"}


def is_long(names: Sequence[object], rows: Sequence[Sequence[object]]) -> bool:
    """`names` are those of the columns, if they have any. Cells are numbers or text."""
    rows = rows[:SAMPLE]
    if not rows or not 3 <= len(rows[0]) <= MAX_COLUMNS or any(len(row) != len(rows[0]) for row in rows):
        return False
    columns = [[_cell(value) for value in column] for column in zip(*rows, strict=True)]
    numeric = [column for column in columns if not _has_text(column)]
    if len(numeric) > 1 and all(abs(sum(row) - 1) < SUM_TOLERANCE for row in zip(*numeric, strict=True)):
        return False
    # A mask or a matrix of counts, whose tokens may be "query", "key" and "value".
    if len(numeric) == len(columns) == len(rows) and all(map(_is_labels, columns)):
        return False
    return _is_named(names, columns) or _has_pairs(columns)


def hint(table: Records | None) -> str:
    """The `columns` to write, as far as their names and their order tell."""
    left = {
        name: [_cell(cell) for cell in cells[:SAMPLE]]
        for name, cells in (table.columns if table else {}).items()
    }
    roles = {"weight": _WEIGHT, "layer": {"layer", "l"}, "head": {"head", "h"}, "key": _KEY, "query": _QUERY}
    found = {}
    for role, known in roles.items():
        if names := [name for name in left if _words(name) & known]:
            # Positions serve better than tokens, which may repeat.
            found[role] = min(names, key=lambda name: _has_text(left[name]))
            del left[found[role]]
    for role in ("weight", "key", "query"):
        if role not in found:
            fitting = [name for name, cells in left.items() if _is_labels(cells) != (role == "weight")]
            found[role] = (fitting or [*left] or ["NAME"])[-1]
            left.pop(found[role], None)
    named = (
        (role, short(found[role])) for role in ("query", "key", "weight", "layer", "head") if role in found
    )
    listed = ", ".join(f"{role}: {name if name.isidentifier() else repr(name)}" for role, name in named)
    return f"name its columns, as in `data: {{file: ..., columns: {{{listed}}}}}`"


def is_long_records(records: Sequence[object]) -> bool:
    """For a list with a mapping for each row."""
    rows = [row for row in records[:SAMPLE] if isinstance(row, Mapping) and len(row) <= MAX_COLUMNS]
    if not rows or len(rows) < len(records[:SAMPLE]):
        return False
    return _is_long_plain(list(rows[0]), [[row.get(name) for name in rows[0]] for row in rows])


def is_long_mapping(table: Mapping[Any, Any]) -> bool:
    """For a mapping with an entry for each row, or for each column."""
    if is_long_records(list(islice(table.values(), SAMPLE))):
        return True
    if len(table) > MAX_COLUMNS or not all(isinstance(column, list | dict) for column in table.values()):
        return False
    columns = [column.values() if isinstance(column, dict) else column for column in table.values()]
    return _is_long_plain(list(table), list(islice(zip(*columns, strict=False), SAMPLE)))


def _is_long_plain(names: Sequence[object], rows: Sequence[Sequence[object]]) -> bool:
    is_plain = all(isinstance(cell, str | int | float | None) for row in rows for cell in row)
    return is_plain and is_long(names, rows)


def _cell(value: object) -> Any:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return 0.0  # A masked cell.
    found = number(str(value))
    return found if found is not None and math.isfinite(found) else str(value)


def _words(name: object) -> set[str]:
    return set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))


def _has_text(column: list[Any]) -> bool:
    return any(isinstance(cell, str) for cell in column)


def _is_labels(column: list[Any]) -> bool:
    """Whether a column holds tokens or positions."""
    if 2 * sum(isinstance(cell, str) for cell in column) > len(column):
        return True
    return all(isinstance(cell, str) or (cell >= 0 and cell.is_integer()) for cell in column)


def _is_named(names: Sequence[object], columns: list[list[Any]]) -> bool:
    """The names alone do not settle it, since the tokens of a matrix may be "query", "key" and "value"."""
    words = [_words(name) for name in names]
    named = list(zip(reversed(words), reversed(columns), strict=False))
    weights = [column for name, column in named if name & _WEIGHT and not _has_text(column)]
    labels = [(name, column) for name, column in named if _is_labels(column) and not name & _WEIGHT]
    if not (weights and all(any(name & side for name, _ in labels) for side in (_QUERY, _KEY))):
        return False
    if sum(_has_text(column) for _, column in labels) > 1:
        return True
    # All else must say which weight a row is, and no two rows may say the same.
    places = [column for name, column in labels if name & (_QUERY | _KEY | _PLACE)]
    has_index = not named[-1][0] and not _has_text(named[-1][1])
    is_covered = len(places) + len(weights) + has_index >= len(columns)
    return is_covered and len(set(zip(*places, strict=True))) == len(columns[0])


def _has_pairs(columns: list[list[Any]]) -> bool:
    """Whether there is one column of weights, and the others go through combinations of a few labels."""
    n_rows = len(columns[0])
    labels = [column for column in columns if _is_labels(column)]
    sides = [column for column in labels if 1 < len(set(column)) <= 0.7 * n_rows]
    if len(labels) != len(columns) - 1 or len(sides) < 2 or n_rows < 4:
        return False
    if sum(map(_has_text, sides)) > 1:
        return True
    # Beside the tokens of the rows, a column of 0 and 1 holds weights.
    if any(map(_has_text, sides)) and all(_has_text(side) or set(side) == {0, 1} for side in sides):
        return False
    is_sorted = any(len(list(groupby(side))) == len(set(side)) for side in sides)
    # A causal table has half of all pairs.
    is_full = 2 * n_rows >= math.prod(len(set(side)) for side in sides)
    return is_full and (is_sorted or n_rows > 8) and len(set(zip(*sides, strict=True))) == n_rows
