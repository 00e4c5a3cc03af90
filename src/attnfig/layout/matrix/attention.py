"""What a heatmap and a mask have round their cells: the axes of queries and keys, and marks."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import Context, Drawing
from attnfig.layout.matrix.axes import axis_ids, number_step, numbers, titled
from attnfig.layout.matrix.labels import edge_labels, upright_pitch
from attnfig.layout.matrix.marks import Marks
from attnfig.layout.remarks import remarked
from attnfig.scene import Box, Group
from attnfig.scene.geometry import Side

_CELL, _SIDE = 14.0, 330.0
_MOST_SPELLED_OUT = 64


def natural_cell(rows: Sequence[str], columns: Sequence[str], context: Context) -> float:
    """With no width to fill. A sentence or two get the room to have every token labeled."""
    count = max(len(rows), len(columns))
    cell = min(_CELL, _SIDE / count)
    if count <= 8:
        return max(cell, upright_pitch(columns, _CELL, context))
    is_text = not (_positions(rows) and _positions(columns))
    return max(cell, 1.05 * context.smallest) if is_text and count <= _MOST_SPELLED_OUT else cell


def _positions(labels: Sequence[str]) -> range | None:
    """If the labels only count."""
    first = int(labels[0]) if labels[0].isdecimal() else 0
    counted = range(first, first + len(labels))
    return counted if all(label == str(n) for label, n in zip(labels, counted, strict=True)) else None


def axis(
    role: str, labels: Sequence[str], on_top: bool, marks: Marks, cell: float, box: Box, context: Context
) -> Group:
    """Its labels, the brackets beyond them, and its title in the color of its role."""
    side: Side = "top" if on_top else "left"
    keep = marks.singled_out(on_top)
    if positions := _positions(labels):
        items = numbers(box, positions, number_step(positions, cell, True, context), side, context, keep)
    else:
        items = edge_labels(box, labels, on_top, context, keep)
    items = marks.bracketed(items, on_top, cell, box, context)
    return titled(role, items, box, side, context.theme.edge(role), context)


def assembled(
    groups: Sequence[Group],
    cell_ids: tuple[str, ...],
    marks: Marks,
    remarks: Sequence[str],
    box: Box,
    context: Context,
) -> Drawing:
    """It is revealed axes first, then the cells, then each mark."""
    items = remarked([group for group in groups if group.items], remarks, box.center.x, context)
    axes = axis_ids("query", "key")
    order = (axes, cell_ids, *((id,) for id in (*marks.highlight_ids(), *marks.span_ids())))
    members: dict[str, list[str]] = {id: [] for id in (*axes, *marks.span_ids())}
    return Drawing(items, False, members, {}, box.center.x, box.bottom, order)
