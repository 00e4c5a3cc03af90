"""The wires between one part and several that all lie beyond one of its sides."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from attnfig.layout.relations.direct import anchor, facing, stop
from attnfig.scene import Box, Point, Shape, Side
from attnfig.scene.geometry import OPPOSITE, OUTWARD, simplified

_STUB, _ARROW_RUN = 5.0, 9.0

Line = tuple[Point, ...]


def fans(hub: Shape, others: Sequence[Shape], sides: Sequence[Side], inward: bool) -> Iterator[list[Line]]:
    """The ways to draw them from those sides of the hub, the best first. `inward` ones run to the hub.

    Each has a straight line if the hub faces all their middles. Otherwise they share a bar across the gap.
    """
    lines = ((facing(hub, other), other.box.center) for other in others)
    straight = [
        line
        for line, middle in lines
        if line and min(abs(line[1].x - middle.x), abs(line[1].y - middle.y)) < 0.5
    ]
    ways = [straight] if len(straight) == len(others) and len(sides) > 1 else []
    if inward and hub.outline == "circle" and len(sides) > 1:
        ways += filter(None, (_into_flanks(hub, others, side) for side in sides))
    ways += filter(None, (_comb(hub, others, side, inward) for side in sides))
    return ([line[::-1] if inward else line for line in lines] for lines in ways)


def tee(hub: Shape, side: Side, others: Sequence[tuple[Shape, Side]], inward: bool) -> list[Line]:
    """A trunk straight out of the hub, which parts to meet the given sides of two others."""
    axis, start, lines = int(not OUTWARD[side].x), anchor(hub, side), list[Line]()
    for other, edge in others:
        end = anchor(other, edge)
        along, across = end[axis] - start[axis], start[1 - axis] - end[1 - axis]
        if min(along * OUTWARD[side][axis], across * OUTWARD[edge][1 - axis]) < _ARROW_RUN:
            return []
        lines.append((start, start._replace(**{"xy"[axis]: end[axis]}), end)[:: -1 if inward else 1])
    return lines


def _into_flanks(circle: Shape, others: Sequence[Shape], side: Side) -> list[Line]:
    """An operator takes each operand on a side of its own, as far as its sides go."""
    axis, sign, center = int(not OUTWARD[side].x), sum(OUTWARD[side]), circle.box.center
    lines: dict[Point, Line] = {}
    for other in others:
        end = anchor(other, OPPOSITE[side])
        corner = end._replace(**{"xy"[axis]: center[axis]})
        reach = math.dist(corner, center) - circle.box.width / 2
        if sign * (end[axis] - center[axis]) < _ARROW_RUN or 0.5 - circle.box.width / 2 < reach < _ARROW_RUN:
            return []
        rim = center.towards(corner if reach > 0 else end, circle.box.width / 2)
        lines[rim] = (rim, corner, end) if reach > 0 else (rim, end)
    return [*lines.values()] if len(lines) == len(others) else []


def _comb(hub: Shape, others: Sequence[Shape], side: Side, inward: bool) -> list[Line]:
    axis, sign = int(not OUTWARD[side].x), sum(OUTWARD[side])
    start, ends = hub.box.anchor(side), [other.box.anchor(OPPOSITE[side]) for other in others]
    gap = min(sign * (end[axis] - start[axis]) for end in ends)
    facing_edges = [(hub, side), *((other, OPPOSITE[side]) for other in others)]
    has_labels = any(getattr(stop(shape), edge) != getattr(shape.box, edge) for shape, edge in facing_edges)
    if gap < _STUB + _ARROW_RUN or has_labels or len({round(end[1 - axis]) for end in ends}) < len(ends):
        return []
    # A step too small for two corners would be a kink, so the trunk moves over.
    if len(near := [end for end in ends if abs(end[1 - axis] - start[1 - axis]) < _STUB + 1]) == 1:
        moved = start._replace(**{"yx"[axis]: near[0][1 - axis]})
        start = moved if hub.outline != "circle" and hub.box.contains(Box.through(moved)) else start
    depth = max(gap / 2, _ARROW_RUN) if inward else min(gap / 2, gap - _ARROW_RUN)
    bar = {"xy"[axis]: start[axis] + sign * depth}
    return [simplified((start, start._replace(**bar), end._replace(**bar), end)) for end in ends]
