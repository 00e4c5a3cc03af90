"""Draws a heatmap."""

from __future__ import annotations

from attnfig.diagrams.heatmap.content import Content
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.matrix.attention import assembled, axis, natural_cell
from attnfig.layout.matrix.cells import ShadedCells
from attnfig.layout.matrix.labels import thinning_remark
from attnfig.layout.matrix.marks import key_to
from attnfig.layout.matrix.sizing import filling
from attnfig.scene import Box

_MOST_WIDENED = 32
"""With more cells across, they do not grow to hold their values."""


def draw(content: Content, context: Context) -> Drawing:
    spec, values = content.spec, content.values
    cells = ShadedCells("weights", content.pixels, content.scale, spec.show_values, spec.decimals, context)
    cell = natural_cell(content.rows, content.columns, context)
    if max(values.shape) <= _MOST_WIDENED:
        cell = max(cell, cells.room_for_values())
    drawing = filling(lambda size: _drawn(content, cells, size, context), cell, values.shape[1], context)
    hint = "allow more width, use fewer decimals, crop, or raise show_values: {above: ...}"
    cells.warn_of_missing_values(drawing, spec.place("show_values"), hint)
    return drawing


def _drawn(content: Content, cells: ShadedCells, cell: float, context: Context) -> Drawing:
    marks = content.marks
    box = Box(0, 0, len(content.columns) * cell, len(content.rows) * cell)
    outlines, entries = marks.outlines(cell, "weights", context, content.scale.diverging)
    groups = [*cells.groups(box), outlines]
    roles = ("key", "query") if content.spec.transpose else ("query", "key")
    for on_top, role, tokens in ((False, roles[0], content.rows), (True, roles[1], content.columns)):
        groups.append(axis(role, tokens, on_top, marks, cell, box, context))
    if content.scale.has_bar:
        groups.append(colorbar.beside(box, content.scale, context))
    groups.append(key_to(entries, extent(groups), box.center.x, context))
    remarks = [*content.remarks, *cells.remarks(groups), *thinning_remark(content.columns, cell, context)]
    cell_ids = ("weights", "color-bar") if content.scale.has_bar else ("weights",)
    return assembled(groups, cell_ids, marks, remarks, box, context)
