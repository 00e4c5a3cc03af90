"""Wires are routed to boxes. Those of a trapezoid then go on to its slanted sides."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attnfig.layout.elements.nodes import is_trapezoid
from attnfig.layout.frame import Frame
from attnfig.scene import Box, Leaf, Path, Point, Shape


def reaching_trapezoids(figure: Frame) -> Frame:
    outlines: dict[str | None, Sequence[Point]] = {}
    boxes: dict[str | None, Box] = {}
    for frame in figure.frames():
        for shape in (
            item for item in frame.items if isinstance(item, Shape) and is_trapezoid(item) and item.id
        ):
            bodies = [item for item in frame.items if isinstance(item, Path) and item.closed]
            outlines[frame.id] = [body.points for body in bodies if len(body.points) == 4][-1]
            boxes[frame.id] = shape.box.grown(0.1)

    def longer(leaf: Leaf) -> Leaf:
        if not isinstance(leaf, Path) or not outlines.keys() & {leaf.start, leaf.end}:
            return leaf
        points, behind = (
            [*leaf.points],
            leaf.controls[0] if leaf.controls else (leaf.points[1], leaf.points[-2]),
        )
        for end, id in ((0, leaf.start), (-1, leaf.end)):
            # One that stops short of the box ends on the copies behind it.
            if id in boxes and boxes[id].contains(Box.through(points[end])):
                points[end] = _onto(outlines[id], behind[end], points[end])
        return leaf._replace(points=tuple(points))

    return figure.mapped(longer) if outlines else figure


def _onto(polygon: Sequence[Point], before: Point, end: Point) -> Point:
    """Where the run from `before` through `end` first meets the polygon, or else `end` itself."""
    dx, dy, shares = end.x - before.x, end.y - before.y, []
    for a, b in pairwise([*polygon, *polygon[:1]]):
        if abs(cross := dx * (b.y - a.y) - dy * (b.x - a.x)) > 1e-9:
            along_run = ((a.x - before.x) * (b.y - a.y) - (a.y - before.y) * (b.x - a.x)) / cross
            along_side = ((a.x - before.x) * dy - (a.y - before.y) * dx) / cross
            shares += [along_run] * (along_run > 0.999 and 0 <= along_side <= 1)
    return before.moved(dx * min(shares), dy * min(shares)) if shares else end
