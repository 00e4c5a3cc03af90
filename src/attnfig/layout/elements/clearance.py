"""Keeps wires off the labels round a part."""

from __future__ import annotations

from dataclasses import replace

from attnfig.layout.frame import Frame
from attnfig.scene import Box, Shape


def with_clearance(cells: Frame, whole: Box) -> Frame:
    """Wires touch the cells where a side is bare, and keep a little off the labels elsewhere."""

    def cleared(shape: Shape) -> Shape:
        edges = zip(shape.box, whole.grown(2), strict=True)
        return shape._replace(
            clearance=Box(*(own if abs(own - outer) < 4 else outer for own, outer in edges))
        )

    return replace(
        cells, items=[cleared(i) if isinstance(i, Shape) and i.id == cells.id else i for i in cells.items]
    )
