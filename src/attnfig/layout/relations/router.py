"""Knows what is in a wire's way, and finds right-angled routes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from attnfig.layout.frame import Frame, has_ink
from attnfig.layout.paragraph import room_for
from attnfig.layout.relations.terminals import Terminals
from attnfig.layout.relations.tracks import (
    FINE,
    NEAR,
    ROUGH,
    TRACK,
    Kind,
    Lines,
    Obstacle,
    Route,
    Search,
    Terminal,
    all_tracks,
    free_tracks,
)
from attnfig.scene import Box, Grid, Item, Leaf, Path, Picture, Point, Shape, Text, leaves
from attnfig.scene.geometry import EPSILON, Side, shared_length, simplified
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

_REACH, _FIRST_STRETCH = 400.0, 50.0
_MOST_STEPS = 60_000
"""Of all searches in one figure. Past so many, they try the few lanes that are free before all tracks."""
_CLAIMED = {"wire": 10.0, "solid": 6.0}
"""How near a label may be, before it seems to belong to one."""

# In units of wire length.
_CROSSING = {"wire": 50.0, "frame": 12.0, "trim": 0.0}
_FRAME_TOLL = 90.0


class Router:
    def __init__(self, figure: Frame, for_wires: bool = False) -> None:
        """Wires keep out of frames, or they would seem to be part of them. Leaders need not."""
        self._tolls = _CROSSING | ({"frame": _FRAME_TOLL} if for_wires else {})
        self._index: Index[Obstacle] = Index()
        self._solids: Index[Box] = Index()
        """Apart from the rest, since the many pieces of curves would slow every look-up of them."""
        self._is_covered: dict[Box, bool] = {}
        self.n_steps = 0
        self.terminals = Terminals(figure, self._index, for_wires)
        self.add([figure])
        # A leader along a brace would seem to be about that.
        marks = (frame for frame in figure.frames() if frame.is_mark and not for_wires)
        self.add(leaf._replace(net="mark") for leaf in leaves(marks) if isinstance(leaf, Path))

    def add(self, items: Iterable[Item]) -> None:
        for item in leaves(items):
            for box, kind in _obstacles(item):
                self._index.add(box, (box, kind))
                if kind == "solid":
                    self._solids.add(box, box.grown(-0.2))

    def is_free(self, box: Box, frames: bool = True) -> bool:
        """Without `frames`, their outlines may be crossed."""
        near = (
            other
            for other, kind in self._index.near(box.grown(0 if frames else 2))
            if frames or kind in ("solid", "wire")
        )
        return not any(box.overlaps(other.grown(0.5)) for other in near)

    def is_crossed(self, own: Sequence[Path]) -> bool:
        """Whether another wire meets the middle half of one of these."""
        pieces = [[run for run, _ in _obstacles(path)] for path in own]
        runs = {run for one in pieces for run in one}
        middles = (run for one in pieces for run in one[len(one) // 4 : len(one) - len(one) // 4])
        return any(
            kind == "wire" and box not in runs and box.grown(0.5).overlaps(run)
            for run in middles
            for box, kind in self._index.near(run.grown(1))
        )

    def is_by_another(self, label: Box, own: Sequence[Path], coming: Iterable[Sequence[Point]]) -> bool:
        """Whether a label is so near anything but its own wires and their ends that it seems to name that."""
        runs = {run for path in own for run, _ in _obstacles(path)}
        ends = [Box.at(point, 1, 1) for path in own for point in (path.points[0], path.points[-1])]
        return any(label.grown(_CLAIMED["wire"]).is_cut_by(*line) for line in coming) or any(
            label.grown(_CLAIMED[kind]).overlaps(box.grown(0.5))
            for box, kind in self._index.near(label.grown(max(_CLAIMED.values())))
            if kind in _CLAIMED and box not in runs and (kind == "wire" or not any(map(box.overlaps, ends)))
        )

    def is_passable(self, a: Point, b: Point) -> bool:
        """Whether a straight run meets no solid and runs along no wire. It may cross one."""
        run = Box.through(a, b)
        return not any(
            run.overlaps(box.grown(0.5))
            if kind == "solid"
            else shared_length(a, b, Point(*box[:2]), Point(*box[2:]), 2) > 4
            for box, kind in self._index.near(run.grown(2))
            if kind in ("solid", "wire")
        )

    def n_hits(self, a: Point, b: Point) -> int:
        """How many solids a straight run cuts, at any angle."""
        near = self._solids.near(Box.through(a, b))
        return sum(box.is_cut_by(a, b) for box in near)

    def cost(self, a: Point, b: Point) -> float:
        """Of one straight run; infinite if it is blocked."""
        # Most long runs that are blocked are so near their start, which is quicker to find out.
        if math.dist(a, b) > 4 * _FIRST_STRETCH and self.cost(a, a.towards(b, _FIRST_STRETCH)) == math.inf:
            return math.inf
        axis, near = int(abs(a.x - b.x) >= EPSILON), self._index.near(Box.through(a, b).grown(NEAR))
        return Lines(axis, [a[axis]], sorted((a[1 - axis], b[1 - axis])), near, self._tolls).priced(0)[0][0]

    def route(
        self,
        starts: list[Terminal],
        ends: list[Terminal],
        keep: tuple[Side, float] | None = None,
        at_most: float = math.inf,
        is_rough: bool = False,
        reserved: Iterable[Box] = (),
    ) -> Route | None:
        """The cheapest round what is `reserved`. With `keep`, it stays on that side of that line if it can.

        A rough search is several times as quick. It has fewer tracks, and makes no wide detour.
        """
        reach, apart = (TRACK, ROUGH) if is_rough else (_REACH, FINE)
        points = [terminal.point for terminal in starts + ends]
        span, found = Box.through(*points), None
        more: list[Obstacle] = [(box, "solid") for box in reserved]
        if self.n_steps > _MOST_STEPS:
            tracks = [free_tracks([p[axis] for p in points], self._in_lanes(span, axis)) for axis in (0, 1)]
            found = self._searched(tracks, starts, ends, keep, at_most, more)
        # With `at_most`, the caller has a way already, and a better one is not worth a long search.
        if found is None and (self.n_steps <= _MOST_STEPS or at_most == math.inf):
            boxes = [box for box, _ in self._obstacles_in(span.grown(reach), is_rough) + more]
            tracks = [
                all_tracks([p[axis] for p in points], ((box[axis], box[axis + 2]) for box in boxes), apart)
                for axis in (0, 1)
            ]
            found = self._searched(tracks, starts, ends, keep, at_most, more, is_rough)
        return found and found._replace(points=simplified(found.points))

    def _obstacles_in(self, area: Box, is_rough: bool) -> list[Obstacle]:
        """A rough search leaves out what lies inside a solid, such as the numbers of a matrix."""
        near = [*self._index.near(area)]
        if not is_rough:
            return near
        for box in (box for box, _ in near if box not in self._is_covered):
            self._is_covered[box] = any(solid.contains(box) for solid in self._solids.near(box))
        return [obstacle for obstacle in near if not self._is_covered[obstacle[0]]]

    def _in_lanes(self, span: Box, axis: int) -> Iterator[tuple[float, float]]:
        """On one axis, what is in the way of a run along the span. What it would only cross is not."""
        low, high = span[1 - axis] - NEAR, span[3 - axis] + NEAR
        for box, _ in self._index.entries:
            if box[1 - axis] < high and low < box[3 - axis] and box[1 - axis] != box[3 - axis]:
                yield box[axis], box[axis + 2]

    def _searched(
        self,
        tracks: list[list[float]],
        starts: list[Terminal],
        ends: list[Terminal],
        keep: tuple[Side, float] | None,
        at_most: float,
        more: list[Obstacle],
        is_rough: bool = False,
    ) -> Route | None:
        xs, ys = tracks
        obstacles = self._obstacles_in(Box(xs[0], ys[0], xs[-1], ys[-1]).grown(NEAR), is_rough) + more
        lines = [Lines(axis, tracks[axis], tracks[1 - axis], obstacles, self._tolls) for axis in (0, 1)]
        search = Search(lines, ends, keep)
        found = search.cheapest(starts, at_most)
        self.n_steps += search.n_steps
        return found


def _obstacles(item: Leaf) -> Iterator[Obstacle]:
    if isinstance(item, Text):
        yield room_for(item), "solid"
    elif isinstance(item, Path):
        if item.net:
            for a, b in pairwise(polyline(item)):
                # A slanted run is a chain of small boxes, since the box round it all would be mostly empty.
                count = math.ceil(min(abs(a.x - b.x), abs(a.y - b.y)) / 3) or 1
                steps = (a.towards(b, math.dist(a, b) * n / count) for n in range(1, count))
                yield from ((Box.through(*ends), "wire") for ends in pairwise([a, *steps, b]))
    elif not isinstance(item, Shape):
        if isinstance(item, Grid | Picture):
            yield item.box, "solid"
    elif item.body == "trim" and item.clearance and "." not in (item.id or "") and not has_ink(item):
        return  # The unseen box round a grid.
    elif item.body in ("frame", "trim", "copy"):
        kind: Kind = "frame" if item.body == "frame" else "trim"
        yield from ((Box.through(a, b), kind) for a, b in item.box.edges())
    else:
        yield item.box, "solid"
