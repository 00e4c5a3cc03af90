"""Knows what is in a wire's way and where a wire can meet a part, and finds right-angled routes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from attnfig.layout.frame import Frame, extent, has_ink
from attnfig.layout.paragraph import room_for
from attnfig.layout.relations.tracks import (
    ARROW_RUN,
    BEND,
    FINE,
    NARROW_TRACK,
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
from attnfig.scene import Box, Grid, Item, Leaf, Path, Picture, Point, Shape, Text, leaves, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD, Side, shared_length, simplified
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

_REACH, _FIRST_STRETCH = 400.0, 50.0
_MOST_STEPS = 60_000
"""Of all searches in one figure. Past so many, they try the few lanes that are free before all tracks."""

# In units of wire length.
_CROSSING = {"wire": 50.0, "frame": 12.0, "trim": 0.0}
_FRAME_TOLL, _LABELED = 90.0, 30.0


def _terminals(shape: Shape, side: Side, cost: float = 0) -> list[Terminal]:
    """The middle of a side, and dearer places beside it for when the middle is taken."""
    box, outward = shape.box, OUTWARD[side]
    found = [Terminal(box.anchor(side), side, shape.id, cost)]
    for sign in (-1, 1):
        room = (box.height if outward.x else box.width) / 2 - 3.5
        if shape.outline == "circle" or room < 6:
            dx, dy = (d or sign for d in outward)
            corner = box.center.moved(dx * box.width / 2, dy * box.height / 2)
            rim = box.center.towards(corner, box.width / 2) if shape.outline == "circle" else corner
            cost_there = cost + (70 if shape.outline == "circle" else 250)
            found.append(Terminal(corner.moved(5 * dx, 5 * dy), side, shape.id, cost_there, (rim,)))
        else:
            offsets = (d for d in (6, 13, 20, 27) if d <= room)
            found += (Terminal(box.anchor(side, sign * d), side, shape.id, cost + 25 + d) for d in offsets)
    return found


class Router:
    def __init__(self, figure: Frame, for_wires: bool = False) -> None:
        """Wires keep out of frames, or they would seem to be part of them. Leaders need not."""
        self._for_wires, self._tolls = for_wires, _CROSSING | ({"frame": _FRAME_TOLL} if for_wires else {})
        self._index: Index[Obstacle] = Index()
        self._solids: Index[Box] = Index()
        """Apart from the rest, since the many pieces of curves would slow every look-up of them."""
        self._is_covered: dict[Box, bool] = {}
        self.n_steps = 0
        self._holders: dict[str | None, Box] = {}
        """For a part that lies among cells, the box round those."""
        self.free_sides: dict[str | None, Side] = {}
        """For a token in a row, the one side from which it is met."""
        self._titles = {extent([frame]) for frame in figure.frames() if frame.is_axis_title and frame.items}
        self._clearances = {id: one.clearance for id, one in named_shapes([figure]).items() if one.clearance}
        self._first_cells: dict[str | None, Box] = {}
        self._gaps: dict[str | None, Point] = {}
        """Between cells. Only a leader is thin enough to run in them."""
        for frame in figure.frames():
            if frame.lattice and not (frame.is_block or for_wires):
                self._gaps[frame.id] = frame.lattice.gaps
            if frame.lattice and frame.is_block:
                self._first_cells[frame.id] = frame.lattice.cell(0, 0)
            if frame.lattice and frame.lattice.free_side:
                self.free_sides |= dict.fromkeys(named_shapes([frame]), frame.lattice.free_side)
            if frame.lattice or frame.scale:
                shapes = named_shapes([frame])
                box = (
                    frame.lattice.box if frame.lattice else Box.around(shape.box for shape in shapes.values())
                )
                inner = (id for id in shapes if id != frame.id and (for_wires or "." in id))
                self._holders = dict.fromkeys(inner, box) | self._holders
        self.add([figure])

    def add(self, items: Iterable[Item]) -> None:
        for item in leaves(items):
            for box, kind in _obstacles(item):
                self._index.add(box, (box, kind))
                if kind == "solid":
                    self._solids.add(box, box.grown(-0.2))

    def terminals(self, shape: Shape, side: Side, cost: float = 0) -> list[Terminal]:
        """Where a wire can meet that side of a shape."""
        if shape.id in self.free_sides:
            # Beside the middle is for a second wire.
            beside = min(
                4, (shape.box.height if OUTWARD[self.free_sides[shape.id]].x else shape.box.width) / 2
            )
            return [self._way_from_token(shape, side, d, cost + 150 * bool(d)) for d in (0, -beside, beside)]
        if holder := self._holders.get(shape.id):
            return [*self._ways_out(shape, side, Box.around([holder, shape.box]), cost)]
        if not self._for_wires or getattr(shape.clearance or shape.box, side) == getattr(shape.box, side):
            return _terminals(shape, side, cost)
        # A bare side is better than one with labels, and a wire that ends at an axis title seems to name it.
        shape = shape._replace(box=shape.box._replace(**{side: getattr(shape.clearance, side)}))
        found = _terminals(shape, side, cost + _LABELED)
        if not self.is_at_title(found[0].point):
            return found
        # Beside the title it ends in the open, so it takes a long last run to show what it points at.
        run = [ARROW_RUN * step for step in OUTWARD[side]]
        return [
            Terminal(
                one.point.moved(*run),
                side,
                one.id,
                one.cost + 300 * self.is_at_title(one.point),
                (one.point,),
            )
            for one in found
            if not one.rim
        ]

    def is_at_title(self, point: Point) -> bool:
        return any(map(Box.at(point, 9, 9).overlaps, self._titles))

    def _way_from_token(self, token: Shape, side: Side, along: float, cost: float) -> Terminal:
        """From the middle of its free side, straight out past the longer tokens."""
        free = self.free_sides[token.id]
        start = token.box.anchor(free, along)
        way = self._way_out(token, [start], free, self._holders.get(token.id, token.box), cost)
        if side == free:
            return way
        if self._for_wires or side == OPPOSITE[free]:
            return Terminal(token.box.anchor(side), side, token.id, cost + 900)
        corner = way.point.moved(*(NARROW_TRACK * step for step in OUTWARD[free]))
        return Terminal(corner, side, token.id, way.cost + 2 * BEND, (start,))

    def _ways_out(self, cell: Shape, side: Side, holder: Box, cost: float) -> Iterator[Terminal]:
        """Across the other cells from the middle of an edge, and between them if text is in the way.

        `side` is the edge for a wire, and for a leader the way that it goes.
        """
        box = cell.box

        def is_outer(edge: Side) -> bool:
            return bool(abs(getattr(box, edge) - getattr(holder, edge)) < 0.1)

        def off(edge: Side, distance: float) -> Point:
            return box.anchor(edge).moved(*(distance * step for step in OUTWARD[edge]))

        # A whole row or column is met at one of its ends.
        flanks = [flank for flank in OUTWARD if flank not in (side, OPPOSITE[side])]
        if all(map(is_outer, flanks)) and cell.id in self._first_cells and box != self._first_cells[cell.id]:
            cost += 300 * (self._for_wires and not (is_outer(side) and is_outer(OPPOSITE[side])))
        # The label of a whole row or column stands for it.
        labeled = (cell.clearance or box) if self._for_wires and is_outer(OPPOSITE[side]) else box
        start = box._replace(**{side: getattr(labeled, side)}).anchor(side)
        yield self._way_out(cell, [start], side, holder, cost)
        for flank in flanks:
            # Round a corner: on the next line between cells, or else beside the border.
            edge, way = (side, flank) if self._for_wires else (flank, side)
            first = self._first_cells.get(cell.id, box)
            pitch = first.width if OUTWARD[edge].x else first.height
            gap = self._gaps.get((cell.id or "").partition(".")[0], Point(0, 0))[not OUTWARD[edge].x]
            pitch = gap / 2 if gap > 2 else pitch
            corner = off(edge, (TRACK if self._for_wires else TRACK / 2) if is_outer(edge) else pitch)
            is_between = holder.grown(-1).contains(Box.through(corner))
            corner = corner if is_between or is_outer(edge) else off(edge, 0.6 * pitch)
            is_plain = is_between or (is_outer(edge) and not self._for_wires)
            yield self._way_out(cell, [off(edge, 0), corner], way, holder, cost + (50 if is_plain else 400))
            # Along the line beside the cell, unless that is the matrix's own frame.
            if not is_outer(flank):
                line, stub = (
                    {"x" if OUTWARD[flank].x else "y": getattr(box, flank)},
                    off(side, 7 if self._for_wires else 3.5),
                )
                yield self._way_out(
                    cell, [off(side, 0), stub, stub._replace(**line)], side, holder, cost + 80
                )
                corner = off(side, 0)._replace(**line)
                rim = [box.center.towards(corner, box.width / 2)] * (cell.outline == "circle")
                yield self._way_out(cell, [*rim, corner], side, holder, cost + 200)

    def _way_out(self, cell: Shape, rim: list[Point], way: Side, holder: Box, cost: float) -> Terminal:
        """On from the last point, until it is past the cells and the labels that it has to squeeze by."""

        def beyond(boxes: list[Box]) -> Point:
            reach = getattr(Box.around([*boxes, Box.through(rim[-1])]), way)
            return rim[-1]._replace(**{"x" if OUTWARD[way].x else "y": reach})

        outer = self._clearances.get((cell.id or "").partition(".")[0], holder)
        lane = Box.through(beyond([holder]), beyond([outer.grown(TRACK)])).grown(5)
        near = (box for box, kind in self._index.near(lane) if kind == "solid")
        end = beyond([holder, *(box for box in near if box in self._titles or outer.contains(box))])
        price = sum(self._cost_among_cells(a, b, cell.box) for a, b in pairwise((*rim, end)))
        return Terminal(end, way, cell.id, cost + price, tuple(rim))

    def _cost_among_cells(self, a: Point, b: Point, cell: Box) -> float:
        """A wire hides what it crosses. An axis title costs little, since it slides aside afterwards."""
        price = math.dist(a, b) * (3 if self._for_wires else 1)
        for box, kind in self._index.near(Box.through(a, b).grown(1)):
            is_other = kind == "solid" and not box.grown(1).contains(cell)
            is_grazed, is_cut = (is_other and box.grown(-depth).is_cut_by(a, b) for depth in (0.1, 0.7))
            is_taken = kind == "wire" and shared_length(a, b, Point(*box[:2]), Point(*box[2:]), 1) > 1
            price += (_LABELED if box in self._titles else 2000) * (is_cut or is_taken) + 30 * is_grazed
        return price

    def is_free(self, box: Box, frames: bool = True) -> bool:
        """Without `frames`, their outlines may be crossed."""
        near = (
            other
            for other, kind in self._index.near(box.grown(0 if frames else 2))
            if frames or kind in ("solid", "wire")
        )
        return not any(box.overlaps(other.grown(0.5)) for other in near)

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
    ) -> Route | None:
        """The cheapest. With `keep`, it stays on that side of that line if it can.

        A rough search is several times as quick. It has fewer tracks, and makes no wide detour.
        """
        reach, apart = (TRACK, ROUGH) if is_rough else (_REACH, FINE)
        points = [terminal.point for terminal in starts + ends]
        span, found = Box.through(*points), None
        if self.n_steps > _MOST_STEPS:
            tracks = [free_tracks([p[axis] for p in points], self._in_lanes(span, axis)) for axis in (0, 1)]
            found = self._searched(tracks, starts, ends, keep, at_most)
        # With `at_most`, the caller has a way already, and a better one is not worth a long search.
        if found is None and (self.n_steps <= _MOST_STEPS or at_most == math.inf):
            boxes = [box for box, _ in self._obstacles_in(span.grown(reach), is_rough)]
            tracks = [
                all_tracks([p[axis] for p in points], ((box[axis], box[axis + 2]) for box in boxes), apart)
                for axis in (0, 1)
            ]
            found = self._searched(tracks, starts, ends, keep, at_most, is_rough)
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
        is_rough: bool = False,
    ) -> Route | None:
        xs, ys = tracks
        obstacles = self._obstacles_in(Box(xs[0], ys[0], xs[-1], ys[-1]).grown(NEAR), is_rough)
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
