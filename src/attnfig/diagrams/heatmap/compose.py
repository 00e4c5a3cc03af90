"""Draws a heatmap."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.diagrams.heatmap.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.elements.matrix import attention_matrix, natural_cell
from attnfig.layout.elements.shaded_values import ShadedValues
from attnfig.layout.elements.thin_cells import margin_of
from attnfig.layout.frame import Frame
from attnfig.layout.guides.color_bar import ColorBar
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box

_MOST_WIDENED = 32
"""With more cells across, they do not grow to hold their values."""


class HeatmapElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, values, pixels, rows, columns, scale, marks, remarks = self.content
        cells = ShadedValues("weights", pixels, values.shape, scale, spec.show_values, spec.decimals, context)
        sides = {"key": rows, "query": columns} if spec.transpose else {"query": rows, "key": columns}
        masked = cells.cells.masked_entries(context)

        def drawn(cell: float) -> Frame:
            box = Box(0, 0, len(columns) * cell, len(rows) * cell)
            frame, signs = cells.drawn(box)
            margin, edges, wider = margin_of(cells.cells, box)
            bar, said = ColorBar.beside(margin, cells.scale), remarks + signs + wider
            return attention_matrix(
                frame.plus(*edges), sides, marks, said, context, [bar], masked, margin=margin
            )

        for_values = cells.room_for_values() if max(values.shape) <= _MOST_WIDENED else 0
        cell = max(natural_cell(rows, columns, context), for_values)
        frame = fit_to_width(drawn, cell, len(columns), context)
        hint = "allow more width, use fewer decimals, crop, or raise show_values: {above: ...}"
        cells.warn_of_missing_values(frame, spec.location_of("show_values"), hint)
        return frame
