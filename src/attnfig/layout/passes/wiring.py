"""Which stretches of wire a frame has: those that lead from a part that it shows to another one.

Wires are cut at their joints. So a fan grows branch by branch, and its trunk ends at the last branch.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from attnfig.scene import Box, Path, Point
from attnfig.scene.geometry import distance_to, simplified
from attnfig.scene.index import Index

_NEAR = 0.1
_NEVER = 10**9


class _Stretch(NamedTuple):
    """A straight piece of a wire, between two nodes of the network."""

    a: Point
    b: Point
    tail: Hashable
    head: Hashable


Arc = tuple[Hashable, Hashable]
FirstOf = Callable[[str, Point], int]
"""The first frame in which a part is there for a wire that meets it at that point."""


class Wiring:
    def __init__(self, wires: list[Path], first_of: FirstOf) -> None:
        self._runs: Index[tuple[Point, Point, Path]] = Index()
        for wire in wires:
            for a, b in pairwise(wire.points):
                self._runs.add(Box.through(a, b).grown(_NEAR), (a, b, wire))
        self._joints: Index[Point] = Index()
        for point in self._meetings(wires):
            if self._joint_at(point) is None:
                self._joints.add(Box.through(point).grown(_NEAR), point)
        self._stretches = {wire: self._cut(wire, number) for number, wire in enumerate(wires)}
        self._firsts = self._timed(first_of)

    def _meetings(self, wires: list[Path]) -> Iterator[Point]:
        """Ends that touch no shape, and where a straight branch of a fan crosses its trunk."""
        for wire in wires:
            yield from (p for p, id in ((wire.points[0], wire.start), (wire.points[-1], wire.end)) if not id)
            if len(wire.points) == 2:
                run = wire.points[0], wire.points[1]
                for a, b, other in self._runs.near(wire.box):
                    if other.net == wire.net and other != wire:
                        corners = Point(a.x, run[0].y), Point(run[0].x, a.y)
                        yield from (p for p in corners if _is_within(p, a, b) and _is_within(p, *run))

    def _joint_at(self, point: Point) -> Point | None:
        return next(self._joints.near(Box.through(point)), None)

    def _cut(self, wire: Path, number: int) -> list[_Stretch]:
        points = [wire.points[0]]
        for a, b in pairwise(wire.points):
            joints = (p for p in self._joints.near(Box.through(a, b)) if _is_within(p, a, b))
            points += [*sorted(joints, key=lambda p: math.dist(p, points[-1])), b]
        # An end on a shape is a node of its own, even where another wire ends there too.
        on_shapes = {0: wire.start, len(points) - 1: wire.end}
        nodes: list[Hashable] = [
            (None if on_shapes.get(n) else self._joint_at(point)) or ("own", number, n)
            for n, point in enumerate(points)
        ]
        return [_Stretch(*ends, *pair) for ends, pair in zip(pairwise(points), pairwise(nodes), strict=True)]

    def _timed(self, first_of: FirstOf) -> dict[_Stretch, int]:
        arcs: list[Arc] = []
        sources: list[tuple[int, Hashable]] = []
        sinks: list[tuple[int, Hashable]] = []
        n_ends: defaultdict[Hashable, int] = defaultdict(int)
        for stretches in self._stretches.values():
            for stretch in stretches:
                n_ends[stretch.tail] += 1
                n_ends[stretch.head] += 1
        for wire, stretches in self._stretches.items():
            if not stretches:
                continue
            gathers = _gathers(wire) and any(n_ends[stretch.head] > 2 for stretch in stretches)
            arcs += [(stretch.tail, stretch.head) for stretch in stretches]
            arcs += [(stretch.head, stretch.tail) for stretch in stretches if gathers]
            for id, point, node, ends in (
                (wire.start, wire.points[0], stretches[0].tail, sources),
                (wire.end, wire.points[-1], stretches[-1].head, sources if gathers else sinks),
            ):
                if n_ends[node] == 1:
                    ends.append((first_of(id, point) if id else 0, node))
        fed, read = _reached(arcs, sources), _reached([(b, a) for a, b in arcs], sinks)
        return {
            stretch: min(
                max(fed.get((a, b), _NEVER), read.get((b, a), _NEVER))
                for a, b in ((stretch.tail, stretch.head), (stretch.head, stretch.tail))
            )
            for stretches in self._stretches.values()
            for stretch in stretches
        }

    def shown(self, wire: Path, frame: int) -> Iterator[Path]:
        stretches = self._stretches[wire]
        for is_shown, group in groupby(stretches, lambda stretch: self._firsts[stretch] <= frame):
            run = list(group)
            if is_shown:
                yield wire if len(run) == len(stretches) else _part(wire, run, stretches)

    def _near(self, box: Box) -> Iterator[_Stretch]:
        for wire in dict.fromkeys(wire for _, _, wire in self._runs.near(box)):
            yield from self._stretches[wire]

    def arms(self, point: Point) -> list[int]:
        """The first frame of each way that wires leave a point, in order."""
        return sorted(
            self._firsts[stretch]
            for stretch in self._near(Box.through(point))
            if distance_to(point, stretch.a, stretch.b) < _NEAR
            for _ in range(2 if _is_within(point, stretch.a, stretch.b) else 1)
        )


def _is_within(point: Point, a: Point, b: Point) -> bool:
    """Whether it lies on the segment, and at neither end."""
    return distance_to(point, a, b) < _NEAR < min(math.dist(point, a), math.dist(point, b))


def _gathers(wire: Path) -> bool:
    """Whether it has the U shape of a trunk between two sources, which is left somewhere in the middle."""
    if wire.arrow or len(wire.points) != 4:
        return False
    a, b, c, d = wire.points
    return (b.x - a.x) * (d.x - c.x) + (b.y - a.y) * (d.y - c.y) < 0


def _reached(arcs: list[Arc], starts: list[tuple[int, Hashable]]) -> dict[Arc, int]:
    """For each arc, the earliest of the starts that leads to it without turning back."""
    onward: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    for tail, head in arcs:
        onward[tail].append(head)
    firsts: dict[Arc, int] = {}
    for frame, start in sorted(starts, key=lambda start: start[0]):
        waiting = [(start, head) for head in onward[start]]
        while waiting:
            tail, head = arc = waiting.pop()
            if arc not in firsts:
                firsts[arc] = frame
                waiting += [(head, beyond) for beyond in onward[head] if beyond != tail]
    return firsts


def _part(wire: Path, run: list[_Stretch], stretches: list[_Stretch]) -> Path:
    """A cut end reaches half a stroke past its joint, so that it makes a full corner with the branch."""
    has_start, has_end = run[0] == stretches[0], run[-1] == stretches[-1]
    points = list(simplified([run[0].a, *(stretch.b for stretch in run)]))
    for end, inner, is_whole in ((0, 1, has_start), (-1, -2, has_end)):
        if not is_whole:
            points[end] = points[end].towards(points[inner], -wire.style.width / 2)
    part = wire._replace(
        points=tuple(points),
        start=wire.start if has_start else None,
        end=wire.end if has_end else None,
        arrow=wire.arrow and has_end,
    )
    return part._replace(style=wire.style._replace(radius=wire.radius)) if part.radius > wire.radius else part
