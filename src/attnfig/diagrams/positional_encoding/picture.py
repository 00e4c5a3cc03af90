"""Draws an encoding: its table, its curves, or the one over the other."""

from __future__ import annotations

from attnfig.diagrams.positional_encoding.content import Content
from attnfig.diagrams.positional_encoding.curves import curve_id, curves, lane_style
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.matrix.axes import axis_ids, number_step, numbers, titled
from attnfig.layout.matrix.cells import ShadedCells
from attnfig.layout.matrix.labels import edge_labels, thinning_remark
from attnfig.layout.matrix.sizing import filling
from attnfig.layout.remarks import remarked
from attnfig.scene import Box, Group, Leaf, Path, Point, Text, leaves

_CELL, _WIDTH, _LEAST_WIDTH_OF_CURVES = 14.0, 280.0, 200.0
_TOKEN_ROW, _MOST_COLUMNS_OF_VALUES = 12.0, 32
_SIDE_TITLES = ("position-label", "value-label")


def draw(content: Content, context: Context) -> Drawing:
    spec = content.spec
    if content.scale is None:
        return filling(lambda width: _drawn(content, None, width, context), _WIDTH, 1, context)
    cells = ShadedCells("encoding", content.pixels, content.scale, spec.show_values, spec.decimals, context)
    width = max(min(_WIDTH, spec.d_model * _CELL), _LEAST_WIDTH_OF_CURVES if content.lanes else 0)
    if spec.d_model <= _MOST_COLUMNS_OF_VALUES:
        width = max(width, spec.d_model * cells.room_for_values())
    drawing = filling(lambda width: _drawn(content, cells, width, context), width, 1, context)
    hint = "allow more width, or lower decimals, length or d_model"
    cells.warn_of_missing_values(drawing, spec.place("show_values"), hint)
    return drawing


def _drawn(content: Content, cells: ShadedCells | None, width: float, context: Context) -> Drawing:
    groups: list[Group] = []
    order: list[tuple[str, ...]] = []
    members: dict[str, list[str]] = {}
    names, pitches = ["position"], []
    if cells:
        box = Box(0, 0, width, _height(content, cells, width))
        groups += _table(content, cells, box, context)
        order.append(("encoding", "color-bar") if cells.scale.has_bar else ("encoding",))
        names.append("dimension")
        pitches.append(box.height / len(content.labels))
    if content.lanes:
        marks = [_column_marks(content, box, context)] if cells else []
        lanes, box = curves(content, width, extent([*groups, *marks]).bottom + 10 if cells else 0, context)
        groups += (*lanes, *marks)
        order += (tuple(map(curve_id, lane.dimensions)) for lane in content.lanes)
        members["curves"] = [curve_id(dimension) for lane in content.lanes for dimension in lane.dimensions]
        names.append("value")
        pitches.append(width / len(content.labels))
    groups = _with_titles_in_line(groups)
    axes = axis_ids(*names)
    remarks = [
        *content.remarks,
        *(cells.remarks(groups) if cells else ()),
        *thinning_remark(content.labels, min(pitches), context),
    ]
    items = remarked([group for group in groups if group.items], remarks, box.center.x, context)
    members |= {id: [] for id in axes}
    return Drawing(items, False, members, {}, box.center.x, box.bottom, (axes, *order))


def _with_titles_in_line(groups: list[Group]) -> list[Group]:
    """The table's title on the left, and that of the curves under it."""
    titles = [p for p in leaves(groups) if isinstance(p, Text) and p.turned and p.owner in _SIDE_TITLES]
    left = min((title.lines[-1].baseline for title in titles), default=0)

    def aligned(part: Leaf) -> Leaf:
        if isinstance(part, Text) and part in titles:
            return part.moved(left - part.lines[-1].baseline, 0)
        return part

    return [group.mapped(aligned) for group in groups]


def _height(content: Content, cells: ShadedCells, width: float) -> float:
    """Cells are square, unless that would make the table a sliver or a tower, or crowd its text."""
    length, d_model = len(content.labels), content.spec.d_model
    square = length * min(width / d_model, 15 if cells.n_printed else 20)
    height = min(max(square, min(length * _TOKEN_ROW, 0.45 * width)), max(width, 220))
    has_text = content.spec.tokens or cells.n_printed
    return max(height, length * _TOKEN_ROW) if has_text and length <= 64 else height


def _table(content: Content, cells: ShadedCells, box: Box, context: Context) -> list[Group]:
    positions, dimensions, ink = range(len(content.labels)), range(content.spec.d_model), context.theme.ink
    rows = (
        edge_labels(box, content.labels, False, context)
        if content.spec.tokens
        else numbers(
            box,
            positions,
            number_step(positions, box.height / len(positions), False, context),
            "left",
            context,
        )
    )
    columns = numbers(
        box, dimensions, number_step(dimensions, box.width / len(dimensions), True, context), "top", context
    )
    return [
        *cells.groups(box),
        titled("position", rows, box, "left", ink, context),
        titled("dimension", columns, box, "top", ink, context),
        *([colorbar.beside(box, cells.scale, context, owner="encoding")] if cells.scale.has_bar else []),
    ]


def _column_marks(content: Content, box: Box, context: Context) -> Group:
    """A bar under each column that is drawn as a curve, in the color of its lane."""
    pitch, y = box.width / content.spec.d_model, box.bottom + 3.5
    marks = []
    for number, lane in enumerate(content.lanes):
        first, last = lane.dimensions[0], lane.dimensions[-1]
        middle, reach = (first + last + 1) / 2 * pitch, max((last + 1 - first) * pitch / 2 - 0.6, 1)
        style = lane_style(number, context)
        bar = (Point(middle - reach, y), Point(middle + reach, y))
        marks.append(Path(bar, style._replace(name=f"{style.name}-bar", width=3), owner=curve_id(first)))
    return Group("The columns that are drawn as curves", tuple(marks))
