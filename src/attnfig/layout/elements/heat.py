"""A matrix in the colors of a scale, with its axes and its bar: a heatmap, or a map of scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attnfig.compute.scale import Matrix, Scale
from attnfig.errors import Mark
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import Ruler
from attnfig.layout.elements.marks import Marks
from attnfig.layout.elements.matrix import attention_matrix, fit_cells, natural_cell
from attnfig.layout.elements.shaded_values import ShadedValues
from attnfig.layout.elements.thin_cells import margin_of
from attnfig.layout.frame import Frame
from attnfig.layout.guides.color_bar import ColorBar
from attnfig.scene import Box

_MOST_WIDENED = 32
"""With more cells across, they do not grow to hold their values."""


class PrintedValues(NamedTuple):
    above: float
    decimals: int
    mark: Mark | None


class HeatMatrix(NamedTuple):
    id: str
    pixels: Matrix
    """The values, or fewer if those would be too small to print."""
    sides: Mapping[str, Sequence[str]]
    """The labels by the name of their axis, the rows' first."""
    scale: Scale
    printed: PrintedValues
    marks: Marks
    remarks: Sequence[str]
    rulers: Mapping[str, Ruler] | None = None

    def layout(self, context: Context) -> Frame:
        (rows, columns), (above, decimals, mark) = self.sides.values(), self.printed
        shape = len(rows), len(columns)
        cells = ShadedValues(self.id, self.pixels, shape, self.scale, above, decimals, context)
        masked = cells.cells.masked_entries(context)

        def drawn(box: Box) -> Frame:
            frame, signs = cells.drawn(box)
            margin, edges, wider = margin_of(cells.cells, box)
            bar, said = ColorBar.beside(margin, cells.scale), [*self.remarks, *signs, *wider]
            frame = frame.plus(*edges)
            return attention_matrix(
                frame, self.sides, self.marks, said, context, [bar], masked, margin=margin, rulers=self.rulers
            )

        for_values = cells.room_for_values() if max(shape) <= _MOST_WIDENED else 0
        frame = fit_cells(drawn, max(natural_cell(rows, columns, context), for_values), shape, context)
        hint = "allow more width, use fewer decimals, crop, or raise show_values: {above: ...}"
        cells.warn_of_missing_values(frame, mark, hint)
        return frame
