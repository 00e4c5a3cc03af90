"""Hangs wires on nodes, so that they stay attached and at right angles when a node is moved.

Segments that touch and lie in one line make a rail. A rail takes its level (its x if it is upright, else its
y) from one anchor: that of a node which it ends on, or else a named coordinate of its own. A bend or a
junction is then where two rails cross. Where a rail ends on a second node, the wire has a jog: it is straight
until one of the two nodes is moved, and then steps sideways.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from attnfig.scene import Path, Point, Shape, Side

COMPASS: dict[Side, str] = {"top": "north", "bottom": "south", "left": "west", "right": "east"}


class Anchor(NamedTuple):
    """A point as an offset from a side of a node, or from its center, with y downwards."""

    id: str
    side: str | None = None
    dx: float = 0
    dy: float = 0

    def moved(self, start: Point, end: Point) -> Anchor:
        start, end = snapped(start), snapped(end)
        return self._replace(dx=round(self.dx + end.x - start.x, 2), dy=round(self.dy + end.y - start.y, 2))


class Crossing(NamedTuple):
    """The point with the x of one anchor and the y of another."""

    x: Anchor
    y: Anchor


Place = Point | Anchor | Crossing


class Stop(NamedTuple):
    point: Point
    place: Place
    jog: Literal["vertical", "horizontal"] | None = None
    """Which way the wire runs from the stop before, if the two hang on different nodes."""


@dataclass(eq=False)
class _Rail:
    axis: int
    """0 if its points share their x, and 1 if they share their y."""
    start: float
    end: float
    first_use: float
    points: list[Point] = field(default_factory=list)
    """The ends, bends and junctions on it, in order."""
    reference: Point | None = None
    """The one of those whose anchor gives the level."""


def is_attached(path: Path) -> bool:
    return bool(path.net or path.start or path.end) and not path.closed


def ends_of(path: Path) -> list[tuple[str | None, Point]]:
    """Each with the id of the node that it is on."""
    return [(path.start, path.points[0]), (path.end, path.points[-1])]


def pin(point: Point, node: Shape) -> Anchor:
    """From the middle of the side that the point lies on."""
    id, box = node.id or "", node.box
    side = box.nearest_side(point)
    return Anchor(id, COMPASS[side]).moved(box.anchor(side), point)


class Wiring:
    def __init__(
        self,
        wires: Mapping[int, Path],
        joints: Iterable[Point],
        nodes: Mapping[str, Shape],
        order: Mapping[str, int],
    ) -> None:
        """The keys of `wires` and the values of `order` say when each wire and each node is drawn."""
        self.coordinates: dict[str, Anchor | Point] = {}
        """By id, the named coordinates that rails hang on, and where each of those is."""
        self._order = order
        self._pins: dict[Point, Anchor] = {}
        for wire in wires.values():
            for id, point in ends_of(wire):
                if id and id in nodes:
                    self._pins.setdefault(snapped(point), pin(point, nodes[id]))
        self._anchors = dict(self._pins)
        self._lines = _rails_by_line(wires)
        self._rails: dict[Point, list[_Rail]] = {}
        for wire in wires.values():
            for point in wire.points if _is_square(wire) else (wire.points[0], wire.points[-1]):
                self._add(snapped(point))
        for point in map(snapped, joints):
            if self._rail(point, 0) or self._rail(point, 1):
                self._add(point)
        self._choose_references()

    def place(self, point: Point) -> Place | None:
        """None if no wire ends, bends or forks there."""
        point = snapped(point)
        if point in self._anchors or point not in self._rails:
            return self._anchors.get(point)
        return Crossing(*map(self._level, self._rails[point]))

    def stops(self, wire: Path) -> list[Stop]:
        points = [*map(snapped, wire.points)]
        if not _is_square(wire):
            first, *between, last = points
            pinned = [end for end in (first, last) if end in self._pins]
            places = (self.place(first), *(self._near(p, pinned) for p in between), self.place(last))
            return [Stop(point, place or point) for point, place in zip(points, places, strict=True)]
        return [self._stop(points[0]), *(stop for ends in pairwise(points) for stop in self._stretch(*ends))]

    def _stop(self, point: Point) -> Stop:
        return Stop(point, self.place(point) or point)

    def _stretch(self, start: Point, end: Point) -> Iterator[Stop]:
        """The stops after the start. A jog keeps clear of the junctions on the way."""
        rail = self._rails[start][start.x != end.x]
        low, high = sorted((start, end))
        points = rail.points[bisect_left(rail.points, low) : bisect_right(rail.points, high)]
        level, reached = self._level(rail), start
        for before, point in pairwise(points if start == low else points[::-1]):
            if self._pins.get(before, level).id != self._pins.get(point, level).id:
                yield from [self._stop(before)] * (before != reached)
                yield self._stop(point)._replace(jog="horizontal" if rail.axis else "vertical")
                reached = point
        yield from [self._stop(end)] * (end != reached)

    def _level(self, rail: _Rail) -> Anchor:
        assert rail.reference
        return self._anchors[rail.reference]

    def _rail(self, point: Point, axis: int) -> _Rail | None:
        along = point[1 - axis]
        return next((r for r in self._lines.get((axis, point[axis]), ()) if r.start <= along <= r.end), None)

    def _add(self, point: Point) -> None:
        """Where no wire runs one way through the point, it gets a rail of no length."""
        if point not in self._rails:
            self._rails[point] = [self._rail(point, axis) or _Rail(axis, 0, 0, math.inf) for axis in (0, 1)]
            for rail in self._rails[point]:
                rail.points.insert(bisect_left(rail.points, point), point)

    def _choose_references(self) -> None:
        free = []
        for rail in dict.fromkeys(rail for rails in self._rails.values() for rail in rails):
            pinned = [point for point in rail.points if point in self._pins]
            turns = [point for point in rail.points if point not in self._pins]
            # Junctions go with the node that they are nearest to, which leaves the jog the longest stretch.
            ranks = {
                p: (self._is_late(p, rail), min((math.dist(p, t) for t in turns), default=0)) for p in pinned
            }
            rail.reference = min(ranks, key=ranks.__getitem__, default=None)
            free += [] if pinned else [rail]
        while free:
            hung = [(rail, *found) for rail in free if (found := self._neighbor(rail))]
            for rail, point, neighbor in hung:
                self._name(rail, point, self._anchors[neighbor].moved(neighbor, point))
            if not hung:
                point = free[0].points[0]
                self._name(free[0], point, self._near(point, ()))
            free = [rail for rail in free if not rail.reference]

    def _neighbor(self, rail: _Rail) -> tuple[Point, Point] | None:
        """Where it meets a rail whose level is settled, and that one's reference. The nearest such pair."""
        pairs = [
            (point, other) for point in rail.points if (other := self._rails[point][1 - rail.axis].reference)
        ]
        return min(pairs, key=lambda pair: (self._is_late(pair[1], rail), math.dist(*pair)), default=None)

    def _name(self, rail: _Rail, point: Point, place: Anchor | Point) -> None:
        rail.reference = point
        if point not in self._anchors:
            # No part's id starts with a space.
            id = f" via {len(self.coordinates) + 1}"
            self.coordinates[id], self._anchors[point] = place, Anchor(id)

    def _is_late(self, point: Point, rail: _Rail) -> bool:
        """Whether the node there is drawn after the rail's first wire, and so would need declaring."""
        return self._order.get(self._anchors[point].id, -1) > rail.first_use

    def _near(self, point: Point, pinned: Iterable[Point]) -> Anchor | Point:
        """From the nearest of these pins, or of all pins if these are none."""
        nearest = min(pinned or self._pins, key=lambda other: math.dist(other, point), default=None)
        return self._pins[nearest].moved(nearest, point) if nearest else point


def snapped(point: Point) -> Point:
    """To the decimals that source has, so that offsets add up exactly.

    The small sum keeps two values that differ by a rounding error from falling either side of a half.
    """
    return Point(round(point.x + 1e-6, 2), round(point.y + 1e-6, 2))


def _is_square(wire: Path) -> bool:
    segments = pairwise(map(snapped, wire.points))
    return wire.is_wire and all((a.x == b.x) != (a.y == b.y) for a, b in segments)


def _rails_by_line(wires: Mapping[int, Path]) -> dict[tuple[int, float], list[_Rail]]:
    """By their axis and their level."""
    segments: list[tuple[int, float, float, float, int]] = []
    for when, wire in wires.items():
        for a, b in pairwise(map(snapped, wire.points)) if _is_square(wire) else ():
            axis = int(a.x != b.x)
            segments.append((axis, a[axis], min(a, b)[1 - axis], max(a, b)[1 - axis], when))
    lines: defaultdict[tuple[int, float], list[_Rail]] = defaultdict(list)
    for axis, level, start, end, when in sorted(segments):
        rails = lines[axis, level]
        if rails and start <= rails[-1].end:
            rails[-1].end, rails[-1].first_use = max(rails[-1].end, end), min(rails[-1].first_use, when)
        else:
            rails.append(_Rail(axis, start, end, when))
    return lines
