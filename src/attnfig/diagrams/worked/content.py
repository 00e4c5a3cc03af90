"""A worked figure once it is resolved: a sheet to draw, and the matrices behind it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attnfig.diagrams.tables import Table, table_of
from attnfig.layout.context import Context, Drawing
from attnfig.layout.sheet.page import draw_sheet
from attnfig.layout.sheet.terms import Block, Sheet


class Content(NamedTuple):
    sheet: Sheet
    matrices: Sequence[Block]
    """Whole and not transposed, whether they are drawn or not."""


def tables(content: Content) -> dict[str, Table]:
    return {
        block.id: table_of(block.values, block.rows.labels, block.columns.labels)
        for block in content.matrices
        if block.values is not None
    }


def draw(content: Content, context: Context) -> Drawing:
    return draw_sheet(content.sheet, context)
