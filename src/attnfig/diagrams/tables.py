"""The numbers behind a figure, and the format `numbers`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    rows: list[str]
    columns: list[str]
    values: Any
    """Rows of numbers, as lists or as an array. NaN is a masked cell."""


def table_of(values: Any, rows: Sequence[str] | None = None, columns: Sequence[str] | None = None) -> Table:
    """Of an array. A side with no labels is numbered from 0."""
    sides = zip((rows, columns), values.shape, strict=True)
    row_labels, column_labels = ([*map(str, labels or range(length))] for labels, length in sides)
    return Table(row_labels, column_labels, values)


def tables_of_maps(content: Any) -> dict[str, Table]:
    """For a kind whose content keeps its `maps` as they are drawn."""
    return dict(content.maps.tables())


def as_json(tables: dict[str, Table]) -> str:
    """A row of values to a line, unrounded."""
    entries = []
    for id, (rows, columns, values) in tables.items():
        listed = values.tolist() if hasattr(values, "tolist") else values
        lines = ",\n".join("      " + json.dumps(row).replace("NaN", "null") for row in listed)
        head = "".join(
            f'    "{key}": {_dumped(labels)},\n' for key, labels in (("rows", rows), ("columns", columns))
        )
        entries.append(f'  {_dumped(id)}: {{\n{head}    "values": [\n{lines}\n    ]\n  }}')
    return "{\n" + ",\n".join(entries) + "\n}\n" if entries else "{}\n"


def _dumped(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
