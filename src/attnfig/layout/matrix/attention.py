"""What a heatmap and a mask have round their cells: the axes of queries and keys, and marks."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import Context, Drawing
from attnfig.layout.matrix.axes import axis_ids, titled
from attnfig.layout.matrix.marks import Marks
from attnfig.layout.remarks import remarked
from attnfig.scene import Box, Group, Item


def axis(
    role: str, labels: Sequence[Item], on_top: bool, marks: Marks, cell: float, box: Box, context: Context
) -> Group:
    """Its labels, the brackets beyond them, and its title in the color of its role."""
    labels = marks.bracketed(labels, on_top, cell, box, context)
    return titled(role, labels, box, "top" if on_top else "left", context.theme.edge(role), context)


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
