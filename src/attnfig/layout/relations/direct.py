"""The geometry of wires that do not go round things: straight ones, and curves."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence

from attnfig.scene import Box, Path, Point, Shape, Side
from attnfig.scene.geometry import OPPOSITE, OUTWARD

Curve = tuple[Point, ...]
"""Two points, or the four of a Bézier curve."""
Sides = tuple[Side, Side]


def stop(shape: Shape) -> Box:
    return shape.clearance or shape.box


def is_slanted(curve: Curve) -> bool:
    """Whether it is anything but a level or upright line."""
    return len(curve) > 2 or min(abs(curve[0].x - curve[1].x), abs(curve[0].y - curve[1].y)) > 0.01


def gaps_between(box: Box, other: Box) -> dict[Side, float]:
    """How far the other lies beyond each side of the box."""
    return {
        side: sum(out) * (getattr(other, OPPOSITE[side]) - getattr(box, side))
        for side, out in OUTWARD.items()
    }


def facing(one: Shape, other: Shape, aside: float = 0) -> Curve | None:
    """Square to the edges that face each other, in the middle of where they overlap."""
    a, b = (
        Box.through(shape.box.center) if shape.outline == "circle" else shape.box for shape in (one, other)
    )
    for side in OUTWARD:
        low, high = (
            (max(a.top, b.top), min(a.bottom, b.bottom))
            if OUTWARD[side].x
            else (max(a.left, b.left), min(a.right, b.right))
        )
        start, end = getattr(stop(one), side), getattr(stop(other), OPPOSITE[side])
        is_point = not (a.width and b.width)
        if high - low >= (-0.01 if is_point else 3) and sum(OUTWARD[side]) * (end - start) > 0:
            along = (low + high) / 2 + aside
            ends = [Point(level, along) if OUTWARD[side].x else Point(along, level) for level in (start, end)]
            return _on_circle(one, ends[1], ends[0]), _on_circle(other, ends[0], ends[1])
    return None


def straight(one: Shape, other: Shape, edges: tuple[Side | None, Side | None], aside: float) -> Curve:
    """`edges` are those that the spec names. `aside` parts it from other wires between the same two."""
    if edges == (None, None) and (square := facing(one, other, aside)):
        return square
    first, last = sorted((one.box.center, other.box.center))
    normal = Point(0, 0).towards(Point(first.y - last.y, last.x - first.x), aside)
    a, b = (
        anchor(shape, edge, aside) if edge else shape.box.center.moved(*normal)
        for shape, edge in zip((one, other), edges, strict=True)
    )
    return a if edges[0] else _leaving(one, a, b), b if edges[1] else _leaving(other, b, a)


def leaning(shape: Shape, point: Point, far: Point) -> Point:
    """On a circle, the point slides part of the way round to face the other end, so that tips stay apart."""
    if shape.outline != "circle":
        return point
    center, radius = shape.box.center, shape.box.width / 2
    return center.towards(Box.through(point, center.towards(far, radius)).center, radius)


def anchor(shape: Shape, side: Side, along: float = 0) -> Point:
    point = shape.box._replace(**{side: getattr(stop(shape), side)}).anchor(side, along)
    return _on_circle(shape, point.moved(*(9 * step for step in OUTWARD[side])), point)


def _leaving(shape: Shape, inside: Point, towards: Point) -> Point:
    if shape.outline == "circle":
        return _on_circle(shape, towards, inside)
    return (stop(shape).clipped(inside, towards) or (inside, inside))[1]


def _on_circle(shape: Shape, outside: Point, point: Point) -> Point:
    """Where the line from `outside` through `point` meets a circle. On any other shape the point stays."""
    if shape.outline != "circle" or not (length := math.dist(outside, point)):
        return point
    center = shape.box.center
    ahead = (
        (center.x - outside.x) * (point.x - outside.x) + (center.y - outside.y) * (point.y - outside.y)
    ) / length
    miss = math.dist(outside.towards(point, ahead), center)
    return outside.towards(point, ahead - math.sqrt(max(0, (shape.box.width / 2) ** 2 - miss**2)))


def curve(one: Shape, other: Shape, sides: Sides, offsets: Sequence[float] = (0, 0)) -> Curve:
    """It leaves and meets these sides squarely, so far from their middles."""
    start, end = sides
    a, b = anchor(one, start, offsets[0]), anchor(other, end, offsets[1])
    if one == other and start == end:
        return _loop(one, start, offsets[0])
    handles = []
    for shape, point, far, side in ((one, a, b, start), (other, b, a, end)):
        out = OUTWARD[side]
        ahead = (far.x - point.x) * out.x + (far.y - point.y) * out.y
        bow = min(8 + 2.2 * math.sqrt(math.dist(a, b)), 8 + 0.3 * math.dist(a, b)) + max(0, ahead)
        reach = (
            bow if start == end or ahead <= 0 else max(6, (0.55 if end == OPPOSITE[start] else 0.6) * ahead)
        )
        if shape.outline == "circle":
            out = Point(0, 0).towards(point.moved(-shape.box.center.x, -shape.box.center.y), 1)
        handles.append(point.moved(out.x * reach, out.y * reach))
    return a, *handles, b


def _loop(shape: Shape, side: Side, wider: float) -> Curve:
    out, reach = OUTWARD[side], 20 + 2 * wider
    a, b = (anchor(shape, side, sign * (3.5 + wider / 2)) for sign in (-1, 1))
    aside = Point(abs(out.y) * (7 + wider), abs(out.x) * (7 + wider))
    handles = a.moved(-aside.x, -aside.y), b.moved(*aside)
    return a, *(handle.moved(reach * out.x, reach * out.y) for handle in handles), b


def turned_loop(circle: Shape, angle: float, wider: float) -> Curve:
    """A loop that stands out from a circle in any direction."""
    center, radius = circle.box.center, circle.box.width / 2

    def at(turn: float, distance: float) -> Point:
        return center.moved(distance * math.cos(angle + turn), distance * math.sin(angle + turn))

    foot, reach = (2.2 + 0.55 * wider) / radius, radius + 22 + 2.2 * wider
    bulge = 0.36 + 0.025 * wider
    return at(-foot, radius), at(-bulge, reach), at(bulge, reach), at(foot, radius)


def spread(shape: Shape, side: Side, others: Sequence[tuple[Shape, Side]], is_taken: bool) -> list[float]:
    """Where curves meet one side, given their other ends: apart and not crossing, if there is room.

    If another wire has taken the middle of the side, they keep off it.
    """
    others = [*others, *[(shape, OPPOSITE[side])] * is_taken]
    axis, count = abs(int(OUTWARD[side].x)), len(others)
    pitch = min(10.0, (shape.box.width, shape.box.height)[axis] / count)
    if shape.outline == "circle":
        pitch = min(pitch * 1.35, 0.7 * shape.box.width / max(1, count - 1))

    def place(number: int) -> tuple[float, float]:
        far, far_side = others[number]
        away = far.box.center[axis] - shape.box.center[axis]
        # Arcs nest, so the nearest comes down on its own side.
        return (math.copysign(1, away), -away) if far_side == side else (0, away)

    ranks = sorted(range(count), key=place)
    middle = ranks.index(count - 1) if is_taken else (count - 1) / 2
    if is_taken:
        pitch = min(pitch, 0.32 * (shape.box.width, shape.box.height)[axis] / max(middle, count - 1 - middle))
    return [(ranks.index(number) - middle) * pitch * (pitch >= 4) for number in range(count - is_taken)]


def arc(one: Shape, other: Shape, hub: Point, aside: float) -> Curve | None:
    """Along the circle that both stand on, the shorter way round."""
    radius = math.dist(hub, one.box.center) + aside
    first, last = (
        math.atan2(shape.box.center.y - hub.y, shape.box.center.x - hub.x) for shape in (one, other)
    )
    sweep = math.pi - (math.pi - (last - first) + 1e-6) % math.tau

    def at(angle: float, tangent: float = 0) -> Point:
        cos, sin = math.cos(angle), math.sin(angle)
        return hub.moved(radius * (cos - tangent * sin), radius * (sin + tangent * cos))

    def is_in(shape: Shape, point: Point) -> bool:
        is_round = shape.outline == "circle"
        return (
            math.dist(point, shape.box.center) < shape.box.width / 2
            if is_round
            else stop(shape).contains(Box.through(point))
        )

    steps = math.ceil(abs(sweep) * radius / 0.03)

    def angle(step: int) -> float:
        return first + sweep * step / steps

    # The arc leaves one shape once, and enters the other once.
    start = bisect(range(steps), False, key=lambda step: not is_in(one, at(angle(step))))
    end = bisect(range(steps), False, key=lambda step: is_in(other, at(angle(step)))) - 1
    if end <= start:
        return None
    a, b = angle(start), angle(end)
    handle = 4 / 3 * math.tan((b - a) / 4)
    return at(a), at(a, handle), at(b, -handle), at(b)


def chord(one: Shape, other: Shape, hub: Point) -> Curve:
    """Through a ring, and bent towards its middle."""
    middle = Box.through(one.box.center, other.box.center).center
    pull = middle.towards(hub, math.dist(middle, hub) / 2) if math.dist(middle, hub) > 1 else middle
    a, b = (_leaving(shape, shape.box.center, pull) for shape in (one, other))
    return a, *(end.towards(pull, 2 / 3 * math.dist(end, pull)) for end in (a, b)), b


def shaped(path: Path, curve: Curve) -> Path:
    return path._replace(points=(curve[0], curve[-1]), controls=(curve[1:3],) if len(curve) == 4 else ())
