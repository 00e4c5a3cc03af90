"""Settles the rows and columns of cells, of an image's patches and of bars, as they are drawn."""

from __future__ import annotations

from typing import Any, TypeVar

from attnfig.errors import Problem
from attnfig.spec.cells import Cell, CellTable, check_shape
from attnfig.spec.fields import source_of, to_label, to_text
from attnfig.spec.items import Item
from attnfig.text.label import Label, parse_label

T = TypeVar("T")
_SHARPEST = 512
"""Pixels on a side. A picture in a diagram is a few centimeters wide."""


def with_table(item: Item) -> Item:
    """Each of the three then has `cells`, with no transposing left to do."""
    weights, picture = item.weights, None
    rows: list[list[Cell]]
    if item.image:
        rows, picture = _patches(item)
    elif item.bars:
        if len(item.bars) > 1:
            raise Problem('"bars" is one list of numbers', item.location_of("bars"))
        rows = [[parse_label("")] * len(item.bars[0])]
    else:
        rows = item.cells.rows if item.cells else []
        if weights and len(rows[0]) == len(weights) == 1:
            weights = _transposed(weights)
        if weights and (len(weights), len(weights[0])) != (len(rows), len(rows[0])):
            message = (
                f"there are {len(weights)} × {len(weights[0])} weights for {len(rows)} × {len(rows[0])} cells"
            )
            raise Problem(message, item.location_of("weights"))
        if item.transpose:
            rows, weights = _transposed(rows), weights and _transposed(weights)
    if item.cell_label:
        rows = [
            [_labeled(cell, item.cell_label, q, k) for k, cell in enumerate(row)]
            for q, row in enumerate(rows)
        ]
    for key, count in (("row_labels", len(rows)), ("column_labels", len(rows[0]))):
        if (labels := getattr(item, key)) and len(labels) != count:
            raise Problem(
                f"there are {len(labels)} {key} for {count} {key.partition('_')[0]}s", item.location_of(key)
            )
    if item.column_label_side and not item.column_labels:
        raise Problem(
            '"column_label_side" does nothing without "column_labels"', item.location_of("column_label_side")
        )
    return item.model_copy(update={"cells": CellTable(rows), "weights": weights, "picture": picture})


def _transposed(rows: list[list[T]]) -> list[list[T]]:
    return [[*column] for column in zip(*rows, strict=True)]


def _labeled(cell: Cell, template: str, q: int, k: int) -> Cell:
    """A cell that has a label of its own keeps it."""
    from attnfig.spec.components import filled_in

    is_blank = isinstance(cell, Label) and not cell.lines
    return to_label(filled_in(to_text(template), {"q": q, "k": k})) if is_blank else cell


def _patches(item: Item) -> tuple[list[list[Cell]], list[list[Any]]]:
    """In the whole picture, a patch that is not kept is gray. In a row, the others close up."""
    from attnfig.data.images import image_of

    assert item.image
    for key in ("flatten", "transpose", "keep"):
        if getattr(item, key) and not item.patches:
            raise Problem(
                f'"{key}" does nothing without "patches"', item.location_of(key), "add patches: [3, 3], say"
            )
    image = image_of(source_of(item.image), item.location_of("image"))
    n_rows, n_columns = item.patches or (1, 1)
    image.thumbnail((_SHARPEST, _SHARPEST))
    width, height = max(1, image.width // n_columns), max(1, image.height // n_rows)
    image = image.resize((width * n_columns, height * n_rows))
    corners = [(column * width, row * height) for row in range(n_rows) for column in range(n_columns)]
    patches = [image.crop((x, y, x + width, y + height)) for x, y in corners]
    if beyond := [number for number in item.keep or () if number >= len(patches)]:
        raise Problem(
            f"there is no patch {beyond[0]}", item.location_of("keep"), f"count from 0 to {len(patches) - 1}"
        )
    kept = item.keep or range(len(patches))
    numbers = [[*range(first, first + n_columns)] for first in range(0, len(patches), n_columns)]
    if item.flatten or item.transpose:
        numbers = [[number] for number in kept] if item.transpose else [[*kept]]
    try:
        check_shape(len(numbers), len(numbers[0]))
    except Problem as problem:
        raise Problem(str(problem), item.location_of("patches"), "keep fewer of them") from None
    cells: list[list[Cell]] = [[parse_label("")] * len(row) for row in numbers]
    return cells, [[patches[number] if number in kept else None for number in row] for row in numbers]
