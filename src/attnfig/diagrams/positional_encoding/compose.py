"""Draws an encoding: its table, its curves, or the one over the other."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from attnfig.diagrams.positional_encoding.curves import curve_id, curves, lane_style
from attnfig.diagrams.positional_encoding.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES, axis_ids, numbers, titled
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.matrix import with_labels
from attnfig.layout.elements.shaded_values import ShadedValues
from attnfig.layout.elements.tokens import edge_labels, thinning_remark
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides import with_guides
from attnfig.layout.guides.color_bar import ColorBar
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, Item, Leaf, Path, Point, Text, leaves

_CELL, _WIDTH, _LEAST_WIDTH_OF_CURVES = 14.0, 280.0, 200.0
_TOKEN_ROW, _MOST_COLUMNS_OF_VALUES = 12.0, 32
_SIDE_TITLES = ("position-label", "value-label")


class EncodingElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        content, spec = self.content, self.content.spec
        if content.scale is None:
            return fit_to_width(lambda width: _drawn(content, None, width, context), _WIDTH, 1, context)
        shape = len(content.labels), spec.d_model
        cells = ShadedValues(
            "encoding", content.pixels, shape, content.scale, spec.show_values, spec.decimals, context
        )
        width = max(min(_WIDTH, spec.d_model * _CELL), _LEAST_WIDTH_OF_CURVES if content.lanes else 0)
        if spec.d_model <= _MOST_COLUMNS_OF_VALUES:
            width = max(width, spec.d_model * cells.room_for_values())
        frame = fit_to_width(lambda width: _drawn(content, cells, width, context), width, 1, context)
        hint = "allow more width, or lower decimals, length or d_model"
        cells.warn_of_missing_values(frame, spec.location_of("show_values"), hint)
        return frame


def _drawn(content: Content, cells: ShadedValues | None, width: float, context: Context) -> Frame:
    frame, order, names, pitches, remarks = Frame(()), list[list[str]](), ["position"], [], [*content.remarks]
    if cells:
        box = Box(0, 0, width, _height(content, cells, width))
        table, signs = cells.drawn(box)
        table = with_labels(table, _axes(content, box, context))
        frame = with_guides(Frame([table], guides=[ColorBar.beside(box, cells.scale)]), context)
        order, names, remarks = [["encoding", "color-bar"]], [*names, "dimension"], remarks + signs
        pitches.append(box.height / len(content.labels))
    if content.lanes:
        marks = _column_marks(content, box, context) if cells else []
        lanes, box = curves(content, width, extent([frame, *marks]).bottom + 10 if cells else 0, context)
        frame = _with_titles_in_line(frame.plus(*lanes, *marks))
        order += ([*map(curve_id, lane.dimensions)] for lane in content.lanes)
        names.append("value")
        pitches.append(width / len(content.labels))
    guides = [SmallPrint(remarks + thinning_remark(content.labels, min(pitches), context))]
    order.insert(0, [*axis_ids(*names)])
    return replace(frame, axis=box.center.x, floor=box.bottom, guides=guides, order=order)


def _with_titles_in_line(root: Frame) -> Frame:
    """The table's title on the left, and that of the curves under it."""
    titles = leaves(frame for frame in root.frames() if frame.id in _SIDE_TITLES)
    xs: dict[Leaf, float] = {t: t.lines[-1].baseline for t in titles if isinstance(t, Text) and t.turned}
    return root.mapped(lambda leaf: leaf.moved(min(xs.values()) - xs[leaf], 0) if leaf in xs else leaf)


def _height(content: Content, cells: ShadedValues, width: float) -> float:
    """Cells are square, unless that would make the table a sliver or a tower, or crowd its text."""
    length, d_model = len(content.labels), content.spec.d_model
    square = length * min(width / d_model, 15 if cells.n_printed else 20)
    height = min(max(square, min(length * _TOKEN_ROW, 0.45 * width)), max(width, 220))
    has_text = content.spec.tokens or cells.n_printed
    return max(height, length * _TOKEN_ROW) if has_text and length <= 64 else height


def _axes(content: Content, box: Box, context: Context) -> list[Frame]:
    rows: list[Item] = [numbers("positions", box, range(len(content.labels)), "left", context)]
    rows = edge_labels("positions", box, content.labels, "left", context) if content.spec.tokens else rows
    columns = numbers(None, box, range(content.spec.d_model), "top", context)
    return [
        Frame([outline(box, context)], AXES),
        titled("position", rows, box, "left", context),
        titled("dimension", [columns], box, "top", context),
    ]


def _column_marks(content: Content, box: Box, context: Context) -> list[Frame]:
    """A bar under each column that is drawn as a curve, in the color of its lane."""
    pitch, y = box.width / content.spec.d_model, box.bottom + 3.5
    marks = []
    for number, lane in enumerate(content.lanes):
        first, last = lane.dimensions[0], lane.dimensions[-1]
        middle, reach = (first + last + 1) / 2 * pitch, max((last + 1 - first) * pitch / 2 - 0.6, 1)
        style = lane_style(number, context)
        bar = Point(middle - reach, y), Point(middle + reach, y)
        path = Path(bar, style._replace(name=f"{style.name}-bar", width=3))
        marks.append(Frame([path], after=[curve_id(first)]))
    return marks
