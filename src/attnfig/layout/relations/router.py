"""Finds the cheapest right-angled way between shapes.

The search runs over the lines that lie a track away from what is already drawn. Solids are walls.
Crossings, bends and running close to something only cost more, so a way is nearly always found.
"""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from attnfig.layout.frame import Frame, extent, has_ink
from attnfig.layout.paragraph import room_for
from attnfig.scene import Box, Grid, Item, Leaf, Path, Picture, Point, Shape, Text, leaves, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD, Side, shared_length, simplified
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

TRACK = 11.0
_NARROW_TRACK = 7.0
_REACH = 400.0
_ARROW_RUN = 8.5

# In units of wire length.
_BEND = 20.0
_CROSSING = {"wire": 50.0, "frame": 12.0, "trim": 0.0}
_CRAMPED = _FRAME_TOLL = 90.0
_LABELED = 30.0

_Kind = Literal["solid", "wire", "frame", "trim"]
_State = tuple[int, int, int]
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Terminal(NamedTuple):
    """Where a wire may start or end, and the side of that place on which the wire lies."""

    point: Point
    side: Side
    id: str | None = None
    cost: float = 0
    rim: tuple[Point, ...] = ()
    """The way to `point` from where it touches a circle, a corner or a cell, if that is elsewhere."""


class Route(NamedTuple):
    points: tuple[Point, ...]
    start: Terminal
    end: Terminal
    cost: float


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
        self._index: Index[tuple[Box, _Kind]] = Index()
        self._holders: dict[str | None, Box] = {}
        """For a part that lies among cells, the box round those."""
        self.free_sides: dict[str | None, Side] = {}
        """For a token in a row, the one side from which it is met."""
        self._titles = {extent([frame]) for frame in figure.frames() if frame.is_axis_title and frame.items}
        self._clearances = {id: one.clearance for id, one in named_shapes([figure]).items() if one.clearance}
        self._first_cells: dict[str | None, Box] = {}
        for frame in figure.frames():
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
            for entry in _obstacles(item):
                self._index.add(entry[0], entry)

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
        run = [_ARROW_RUN * step for step in OUTWARD[side]]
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
        corner = way.point.moved(*(_NARROW_TRACK * step for step in OUTWARD[free]))
        return Terminal(corner, side, token.id, way.cost + 2 * _BEND, (start,))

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
            corner = off(edge, TRACK if is_outer(edge) else pitch)
            is_between = holder.grown(-1).contains(Box.through(corner))
            corner = corner if is_between or is_outer(edge) else off(edge, 0.6 * pitch)
            yield self._way_out(cell, [off(edge, 0), corner], way, holder, cost + (50 if is_between else 400))
            # Along the line beside the cell, unless that is the matrix's own frame.
            if not is_outer(flank):
                line, stub = (
                    {"x" if OUTWARD[flank].x else "y": getattr(box, flank)},
                    off(side, 7 if self._for_wires else 3.5),
                )
                yield self._way_out(
                    cell, [off(side, 0), stub, stub._replace(**line)], side, holder, cost + 80
                )
                yield self._way_out(cell, [off(side, 0)._replace(**line)], side, holder, cost + 200)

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
        near = (box for box, kind in self._index.near(Box.through(a, b).grown(2)) if kind == "solid")
        return sum(box.grown(-0.2).is_cut_by(a, b) for box in near)

    def cost(self, a: Point, b: Point) -> float:
        """Of one straight run; infinite if it is blocked."""
        upright = abs(a.x - b.x) < EPSILON
        stops = sorted((a.y, b.y) if upright else (a.x, b.x))
        return self._line_costs(upright, a.x if upright else a.y, stops)[0]

    def route(
        self, starts: list[Terminal], ends: list[Terminal], keep: tuple[Side, float] | None = None
    ) -> Route | None:
        """A* over places and headings. With `keep`, the way stays on that side of that line if it can."""
        xs, ys = self._grid([terminal.point for terminal in starts + ends])

        def state(terminal: Terminal, turn: int) -> _State:
            x, y = terminal.point
            heading = (_STEPS.index(OUTWARD[terminal.side]) + turn) % 4
            return bisect_left(xs, x - EPSILON), bisect_left(ys, y - EPSILON), heading

        # Of two ends in one place, the cheaper counts.
        goals = {state(end, 2): end for end in sorted(ends, key=lambda end: -end.cost)}
        target = Box.through(*(end.point for end in ends))
        lines: dict[tuple[int, int], list[float]] = {}
        bends: dict[tuple[int, int], float] = {}
        came_from: dict[_State, _State | Terminal] = {}
        # The counter keeps ties in a fixed order, and the last field from being compared.
        queue: list[tuple[float, int, float, _State, _State | Terminal]] = [
            (start.cost, number, start.cost, state(start, 0), start) for number, start in enumerate(starts)
        ]
        heapq.heapify(queue)
        count, best = len(queue), None
        while queue and (best is None or queue[0][0] < best[0]):
            _, _, spent, here, before = heapq.heappop(queue)
            if here in came_from:
                continue
            came_from[here] = before
            i, j, heading = here
            moved = not isinstance(before, Terminal)
            if moved and here in goals and (best is None or spent + goals[here].cost < best[0]):
                best = spent + goals[here].cost, here
            for way in (heading, (heading + 1) % 4, (heading - 1) % 4) if moved else (heading,):
                p, q = i + _STEPS[way][0], j + _STEPS[way][1]
                if not (0 <= p < len(xs) and 0 <= q < len(ys)) or (p, q, way) in came_from:
                    continue
                upright = way % 2
                key = (upright, i if upright else j)
                if key not in lines:
                    lines[key] = self._line_costs(bool(upright), *((xs[i], ys) if upright else (ys[j], xs)))
                    if keep and upright == bool(OUTWARD[keep[0]].x):
                        is_beyond = sum(OUTWARD[keep[0]]) * ((xs[i] if upright else ys[j]) - keep[1]) < -1
                        lines[key] = [cost * (20 if is_beyond else 1) for cost in lines[key]]
                total = spent + lines[key][min(j, q) if upright else min(i, p)]
                if way != heading:
                    if (i, j) not in bends:
                        bends[i, j] = self._bend_cost(Point(xs[i], ys[j]), ends)
                    total += bends[i, j]
                if total < math.inf:
                    x, y = xs[p], ys[q]
                    rest = max(target.left - x, 0, x - target.right) + max(
                        target.top - y, 0, y - target.bottom
                    )
                    count += 1
                    heapq.heappush(queue, (total + rest, count, total, (p, q, way), here))
        if best is None:
            return None
        points: list[Point] = []
        step: _State | Terminal = best[1]
        while not isinstance(step, Terminal):
            points.append(Point(xs[step[0]], ys[step[1]]))
            step = came_from[step]
        end = goals[best[1]]
        return Route(simplified((*step.rim, *reversed(points), *end.rim[::-1])), step, end, best[0])

    def _grid(self, points: list[Point]) -> tuple[list[float], list[float]]:
        boxes = [box for box, _ in self._index.near(Box.through(*points).grown(_REACH))]
        xs = _tracks([p.x for p in points], [(box.left, box.right) for box in boxes])
        ys = _tracks([p.y for p in points], [(box.top, box.bottom) for box in boxes])
        return xs, ys

    def _line_costs(self, upright: bool, at: float, stops: list[float]) -> list[float]:
        """The cost of each stretch between two stops of one line."""
        costs = [b - a for a, b in pairwise(stops)]
        line = Box(at, stops[0], at, stops[-1]) if upright else Box(stops[0], at, stops[-1], at)
        for box, kind in self._index.near(line.grown(TRACK + 2)):
            low, high, first, last = (
                (box[1], box[3], box[0], box[2]) if upright else (box[0], box[2], box[1], box[3])
            )
            distance = max(first - at, at - last, 0)
            if high - low > EPSILON:
                rate = _rate(kind, distance)
                for k in range(
                    max(0, bisect_right(stops, low + EPSILON) - 1), bisect_left(stops, high - EPSILON)
                ):
                    if k < len(costs):
                        costs[k] += rate * (min(high, stops[k + 1]) - max(low, stops[k]))
            elif distance < 2 and kind != "solid":
                # Crossing at an arrowhead or a corner would read as a joint.
                price = self._tolls[kind] + _CRAMPED * (min(at - first, last - at) < 6 and kind != "trim")
                for k in (bisect_left(stops, low - EPSILON) - 1, bisect_right(stops, low + EPSILON) - 1):
                    if 0 <= k < len(costs):
                        costs[k] += price / 2
        return costs

    def _bend_cost(self, point: Point, ends: list[Terminal]) -> float:
        kinds = {kind for _, kind in self._index.near(Box.at(point, 9, 9))}
        if "solid" in kinds:
            return math.inf
        short = any(end.id and not end.rim and math.dist(point, end.point) < _ARROW_RUN for end in ends)
        return _BEND + _CRAMPED * (bool(kinds) + 2 * short)


def _rate(kind: _Kind, distance: float) -> float:
    """The extra cost of a unit of wire that runs this far from something."""
    if distance < 2.5:
        return {"solid": math.inf, "trim": 3}.get(kind, 200)
    if distance < 5.5:
        return 3 if kind == "trim" else 8
    return 0.4 if distance < TRACK - 1.5 else 0.01 * max(0, TRACK + 2 - distance)


def _tracks(needed: list[float], spans: list[tuple[float, float]]) -> list[float]:
    edges = sorted({*needed, *(edge for span in spans for edge in span)})
    wanted = {edges[0] - 2 * TRACK, edges[-1] + 2 * TRACK}
    wanted.update((a + b) / 2 for a, b in pairwise(edges) if b - a > 2 * _NARROW_TRACK)
    for low, high in spans:
        wanted.update((low - TRACK, low - _NARROW_TRACK, high + _NARROW_TRACK, high + TRACK))
    lines: list[float] = []
    # A line just beside another would only give wires a kink.
    for values, apart in ((needed, EPSILON), (sorted(wanted), 1.0)):
        for value in values:
            k = bisect_left(lines, value)
            if all(abs(other - value) > apart for other in lines[max(0, k - 1) : k + 1]):
                lines.insert(k, value)
    return lines


def _obstacles(item: Leaf) -> Iterator[tuple[Box, _Kind]]:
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
        kind: _Kind = "frame" if item.body == "frame" else "trim"
        yield from ((Box.through(a, b), kind) for a, b in item.box.edges())
    else:
        yield item.box, "solid"
