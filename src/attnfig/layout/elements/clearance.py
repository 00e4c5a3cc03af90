"""Keeps wires off the labels round a part."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from attnfig.layout.elements.flow.copies import is_copy
from attnfig.layout.frame import Frame, extent
from attnfig.scene import Box, Item, Shape, leaves


def clearance(box: Box, labels: Iterable[Item]) -> Box:
    """Wires touch the box where a side is bare, and keep a little off the labels that are level with it.

    They also stop at the copies behind it, so that none is cut across.
    """
    drawn, inner = [*leaves(labels)], box.grown(-1)
    box = Box.around([box, *(leaf.box for leaf in drawn if is_copy(leaf))])
    boxes = [extent([leaf]) for leaf in drawn if not is_copy(leaf)]
    wide = Box.around([box, *(one for one in boxes if one.top < inner.bottom and inner.top < one.bottom)])
    high = Box.around([box, *(one for one in boxes if one.left < inner.right and inner.left < one.right)])
    edges = zip(box, Box(wide.left, high.top, wide.right, high.bottom).grown(2), strict=True)
    return Box(*(own if abs(own - outer) < 4 else outer for own, outer in edges))


def with_clearance(cells: Frame, labels: Sequence[Item] = ()) -> Frame:
    """`labels` are those that are not in the frame itself."""
    items = [
        item._replace(clearance=clearance(item.box, [cells, *labels]))
        if isinstance(item, Shape) and item.id == cells.id
        else item
        for item in cells.items
    ]
    return replace(cells, items=items)
