"""Points, boxes and segments."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

Side = Literal["left", "right", "top", "bottom"]
EPSILON = 0.01

unchecked = tuple.__new__
"""Makes a named tuple from all its fields in a third of the usual time, for what a layout does most often."""


class Point(NamedTuple):
    x: float
    y: float

    def moved(self, dx: float, dy: float) -> Point:
        x, y = self
        return unchecked(Point, (x + dx, y + dy))

    def towards(self, other: Point, distance: float) -> Point:
        share = distance / (math.dist(self, other) or 1)
        return self.moved((other.x - self.x) * share, (other.y - self.y) * share)


OUTWARD: dict[Side, Point] = {
    "left": Point(-1, 0),
    "right": Point(1, 0),
    "top": Point(0, -1),
    "bottom": Point(0, 1),
}
OPPOSITE: dict[Side, Side] = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def at(center: Point, width: float, height: float) -> Box:
        return Box(center.x - width / 2, center.y - height / 2, center.x + width / 2, center.y + height / 2)

    @staticmethod
    def through(*points: Point) -> Box:
        left, top = right, bottom = points[0]
        for x, y in points:
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
        return unchecked(Box, (left, top, right, bottom))

    @staticmethod
    def around(boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return unchecked(Box, (min(lefts), min(tops), max(rights), max(bottoms)))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def center(self) -> Point:
        left, top, right, bottom = self
        return unchecked(Point, ((left + right) / 2, (top + bottom) / 2))

    def anchor(self, side: Side, along: float = 0) -> Point:
        """The middle of a side, or a point that far right of it or below it."""
        if side in ("left", "right"):
            return Point(getattr(self, side), self.center.y + along)
        return Point(self.center.x + along, getattr(self, side))

    def center_within(self, wanted: float, width: float) -> float:
        """The x nearest to the wanted one at which something so wide does not stick out."""
        spare = max(0, (self.width - width) / 2)
        return min(max(wanted, self.center.x - spare), self.center.x + spare)

    def nearest_side(self, point: Point) -> Side:
        gaps: dict[Side, float] = {
            "top": point.y - self.top,
            "bottom": point.y - self.bottom,
            "left": point.x - self.left,
            "right": point.x - self.right,
        }
        return min(gaps, key=lambda side: abs(gaps[side]))

    def edges(self) -> list[tuple[Point, Point]]:
        left, top, right, bottom = self
        corners = [Point(left, top), Point(right, top), Point(right, bottom), Point(left, bottom)]
        return [(corners[i - 1], corners[i]) for i in range(4)]

    def moved(self, dx: float, dy: float) -> Box:
        left, top, right, bottom = self
        return unchecked(Box, (left + dx, top + dy, right + dx, bottom + dy))

    def grown(self, margin: float) -> Box:
        left, top, right, bottom = self
        return unchecked(Box, (left - margin, top - margin, right + margin, bottom + margin))

    def overlaps(self, other: Box) -> bool:
        """Whether the insides meet. Touching is not overlapping."""
        return (
            self.left < other.right - EPSILON
            and other.left < self.right - EPSILON
            and self.top < other.bottom - EPSILON
            and other.top < self.bottom - EPSILON
        )

    def contains(self, other: Box) -> bool:
        return (
            self.left - EPSILON <= other.left
            and other.right <= self.right + EPSILON
            and self.top - EPSILON <= other.top
            and other.bottom <= self.bottom + EPSILON
        )

    def shared_with(self, other: Box) -> Box:
        """The part that lies in both, of two boxes that overlap."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def clipped(self, start: Point, end: Point) -> tuple[Point, Point] | None:
        """The part of a segment that lies in the box."""
        first, last = 0.0, 1.0
        for a, b, low, high in zip(start, end, self[:2], self[2:], strict=True):
            if a != b:
                enters, leaves = sorted(((low - a) / (b - a), (high - a) / (b - a)))
                first, last = max(first, enters), min(last, leaves)
            elif not low <= a <= high:
                return None
        if first > last:
            return None
        length = math.dist(start, end)
        return start.towards(end, first * length), start.towards(end, last * length)

    def is_cut_by(self, a: Point, b: Point) -> bool:
        """Whether the segment passes through the inside."""
        if not self.overlaps(Box.through(a, b)):
            return False
        turns = [_turn(a, b, corner) for corner, _ in self.edges()]
        return min(turns) < -EPSILON and max(turns) > EPSILON


def _turn(a: Point, b: Point, c: Point) -> float:
    """How far `c` lies to one side of the line through `a` and `b`."""
    return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / (math.dist(a, b) or 1)


def distance_to(point: Point, a: Point, b: Point) -> float:
    """From a point to the nearest point of a segment."""
    length = math.dist(a, b) or 1
    ahead = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / length
    return math.dist(point, a.towards(b, max(0, min(length, ahead))))


def shared_length(a: Point, b: Point, c: Point, d: Point, within: float) -> float:
    """How far the second segment runs along the first, no further than `within` from it."""
    length = math.dist(a, b)
    if not length or max(abs(_turn(a, b, c)), abs(_turn(a, b, d))) > within:
        return 0
    low, high = sorted(((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / length for p in (c, d))
    return max(0, min(high, length) - max(low, 0))


def simplified(points: Iterable[Point]) -> tuple[Point, ...]:
    """The same polyline, with only its ends and its corners. One of no length still has two ends."""
    kept: list[Point] = []
    for point in points:
        if kept and math.dist(kept[-1], point) < EPSILON:
            continue
        if len(kept) > 1 and abs(_turn(kept[-2], point, kept[-1])) < EPSILON:
            kept.pop()
        kept.append(point)
    return tuple(kept) * (2 if len(kept) == 1 else 1)
