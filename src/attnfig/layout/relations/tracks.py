"""The lines that a right-angled wire may run on, what each stretch of them costs, and the cheapest way.

The lines lie a track away from what is already drawn. Solids are walls. Crossings, bends and running close to
something only cost more, so a way is nearly always found.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from attnfig.scene import Box, Point
from attnfig.scene.geometry import EPSILON, OUTWARD, Side

TRACK, NARROW_TRACK = 11.0, 7.0
NEAR = TRACK + 2
"""What is further from a line adds nothing to its cost."""
ARROW_RUN = 8.5
_ROUND_A_BEND = 4.5
FINE, ROUGH = 1.0, 6.0
"""How far apart lines are at least. One just beside another would only give wires a kink."""

# In units of wire length.
BEND, CRAMPED = 20.0, 90.0

Kind = Literal["solid", "wire", "frame", "trim"]
Obstacle = tuple[Box, Kind]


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


def all_tracks(needed: Sequence[float], spans: Iterable[tuple[float, float]], apart: float) -> list[float]:
    """On one axis: beside each span, and halfway between them, but at least so far `apart`."""
    spans = set(spans)
    edges = sorted({*needed, *(edge for span in spans for edge in span)})
    wanted = {edges[0] - 2 * TRACK, edges[-1] + 2 * TRACK}
    wanted.update((a + b) / 2 for a, b in pairwise(edges) if b - a > 2 * NARROW_TRACK)
    for low, high in spans:
        wanted.update((low - TRACK, low - NARROW_TRACK, high + NARROW_TRACK, high + TRACK))
    return _merged(needed, wanted, apart)


def free_tracks(needed: Sequence[float], spans: Iterable[tuple[float, float]]) -> list[float]:
    """Far fewer: of the lanes that no span covers, only the nearest on either side of what is needed."""
    low, high = min(needed), max(needed)
    lanes, reached = [], -math.inf
    for start, end in sorted({*spans, (low, low), (high, high), (math.inf, math.inf)}):
        if start - reached >= 2 * NARROW_TRACK - EPSILON:
            lanes += [reached + NARROW_TRACK, start - NARROW_TRACK]
        reached = max(reached, end)
    lanes = lanes[1:-1]
    nearest = (lanes[max(0, (k := bisect_left(lanes, edge)) - 2) : k + 2] for edge in (low, high))
    return _merged(needed, [lane for some in nearest for lane in some], FINE)


def _merged(needed: Iterable[float], wanted: Iterable[float], least: float) -> list[float]:
    lines: list[float] = []
    for values, apart in ((needed, EPSILON), (sorted(wanted), least)):
        for value in values:
            k = bisect_left(lines, value)
            if (k == 0 or value - lines[k - 1] > apart) and (k == len(lines) or lines[k] - value > apart):
                lines.insert(k, value)
    return lines


class Lines:
    """Parallel lines, at these `levels`, that have the same stops. Each is priced when it is first used."""

    def __init__(
        self,
        axis: int,
        levels: Sequence[float],
        stops: Sequence[float],
        obstacles: Iterable[Obstacle],
        tolls: Mapping[str, float],
    ) -> None:
        """`axis` is 0 if the levels are values of x, and 1 if of y. `tolls` are for crossing each kind."""
        self.levels, self.stops, self._tolls = levels, stops, tolls
        self._lengths = [b - a for a, b in pairwise(stops)]
        self._near: list[list[tuple[Kind, float, float, float, float]]] = [[] for _ in levels]
        for box, kind in obstacles:
            first, last, low, high = box[axis], box[axis + 2], box[1 - axis], box[3 - axis]
            entry = kind, first, last, low, high
            for near in self._near[bisect_left(levels, first - NEAR) : bisect_right(levels, last + NEAR)]:
                near.append(entry)

    def priced(self, line: int) -> tuple[list[float], list[float]]:
        """The cost of each stretch between two stops, and that of a bend at each stop."""
        at, stops, n = self.levels[line], self.stops, len(self.stops)
        # A stretch costs its length times a rate, plus a sum. Each list has a spare entry at both ends.
        rate_changes, sums, bends, walls = [0.0] * (n + 1), [0.0] * (n + 1), [BEND] * n, []
        for kind, first, last, low, high in self._near[line]:
            distance = first - at if at < first else at - last if at > last else 0
            if distance <= _ROUND_A_BEND:
                for k in range(
                    bisect_left(stops, low - _ROUND_A_BEND), bisect_right(stops, high + _ROUND_A_BEND)
                ):
                    if bends[k] < math.inf:
                        bends[k] = math.inf if kind == "solid" else BEND + CRAMPED
            if high - low <= EPSILON:
                if distance < 2 and kind != "solid":
                    # Crossing at an arrowhead or a corner would read as a joint.
                    toll = self._tolls[kind] + CRAMPED * (
                        kind != "trim" and (at - first < 6 or last - at < 6)
                    )
                    sums[bisect_left(stops, low - EPSILON)] += toll / 2
                    sums[bisect_right(stops, low + EPSILON)] += toll / 2
                continue
            start, end = bisect_right(stops, low + EPSILON), bisect_left(stops, high - EPSILON)
            if (rate := _rate(kind, distance)) == math.inf:
                walls.append((start, end + 1))
            elif start <= end:
                # It lies along the stretches from `start` to `end`, though not along all of those two.
                rate_changes[start] += rate
                sums[start] -= rate * (low - stops[start - 1]) if start else 0
                if end < n:
                    rate_changes[end + 1] -= rate
                    sums[end] -= rate * (stops[end] - high)
        rates = accumulate(rate_changes[1:], initial=1 + rate_changes[0])
        costs = [
            rate * length + extra
            for rate, length, extra in zip(rates, [0, *self._lengths, 0], sums, strict=True)
        ]
        for start, end in walls:
            costs[start:end] = [math.inf] * (end - start)
        return costs[1:-1], bends


def _rate(kind: Kind, distance: float) -> float:
    """The extra cost of a unit of wire that runs this far from something."""
    if distance < 2.5:
        return math.inf if kind == "solid" else 3 if kind == "trim" else 200
    if distance < 5.5:
        return 3 if kind == "trim" else 8
    return 0.4 if distance < TRACK - 1.5 else 0.01 * (NEAR - distance)


_State = tuple[int, int, int]
"""The axis of a line's level, the number of the line, and that of a stop on it."""


class Search:
    """A* over the crossings of the lines, each reached along one line or the other."""

    def __init__(
        self, lines: Sequence[Lines], ends: Sequence[Terminal], keep: tuple[Side, float] | None
    ) -> None:
        """With `keep`, the way stays on that side of that line if it can."""
        self._lines, self._ends, self._keep = lines, ends, keep
        self.n_steps = 0

    def _placed(self, terminal: Terminal) -> tuple[_State, int]:
        """Also whether the stops count up or down on the way out of it."""
        dx, dy = OUTWARD[terminal.side]
        i, j = (bisect_left(self._lines[axis].levels, terminal.point[axis] - EPSILON) for axis in (0, 1))
        return ((1, j, i), int(dx)) if dx else ((0, i, j), int(dy))

    def _priced(self, axis: int, line: int) -> tuple[list[float], list[float]]:
        lines = self._lines[axis]
        (costs, bends), level = lines.priced(line), lines.levels[line]
        if self._keep and OUTWARD[self._keep[0]][axis] * (level - self._keep[1]) < -1:
            costs = [20 * cost for cost in costs]
        # A bend just before an arrowhead leaves that no room.
        short: set[int] = set()
        for end in self._ends:
            if end.id and not end.rim and (aside := abs(end.point[axis] - level)) < ARROW_RUN:
                along, reach = end.point[1 - axis], math.sqrt(ARROW_RUN**2 - aside**2) - 1e-9
                short.update(
                    range(bisect_right(lines.stops, along - reach), bisect_left(lines.stops, along + reach))
                )
        for stop in short:
            bends[stop] += 2 * CRAMPED
        return costs, bends

    def cheapest(self, starts: Sequence[Terminal], at_most: float = math.inf) -> Route | None:
        # Of two ends in one place, the cheaper counts.
        goals = {self._placed(end): end for end in sorted(self._ends, key=lambda end: -end.cost)}
        target, least = Box.through(*(end.point for end in self._ends)), min(end.cost for end in self._ends)
        gaps = [
            [max(target[axis] - level, 0, level - target[axis + 2]) for level in self._lines[axis].levels]
            for axis in (0, 1)
        ]
        # A line that misses the target has to be left by a bend.
        aside = [[least + gap + BEND * (gap > EPSILON) for gap in gaps[axis]] for axis in (0, 1)]
        priced: list[list[tuple[list[float], list[float]] | None]] = [[None] * len(one) for one in gaps]
        spent_on: dict[_State, float] = {}
        came_from: dict[_State, _State | Terminal] = {}
        queue: list[tuple[float, int, float, _State, int]] = []
        found: tuple[_State, _State | Terminal, Terminal] | None = None
        count = 0

        def go(axis: int, line: int, stop: int, step: int, spent: float, before: _State | Terminal) -> None:
            """To the next stop."""
            nonlocal count, found, at_most
            if not 0 <= (reached := stop + step) < len(gaps[1 - axis]):
                return
            if (prices := priced[axis][line]) is None:
                prices = priced[axis][line] = self._priced(axis, line)
            spent += prices[0][stop if step > 0 else reached]
            rest, state = aside[axis][line] + gaps[1 - axis][reached], (axis, line, reached)
            if (
                rest <= least + 2 * EPSILON
                and (end := goals.get((state, -step)))
                and spent + end.cost < at_most
            ):
                at_most, found = spent + end.cost, (state, before, end)
            if spent + rest < at_most and spent < spent_on.get(state, math.inf) - 1e-7:
                spent_on[state], came_from[state] = spent, before
                count += 1  # It keeps ties in a fixed order.
                heappush(queue, (spent + rest, count, spent, state, step))

        for start in starts:
            state, step = self._placed(start)
            go(*state, step, start.cost, start)
        while queue and queue[0][0] < at_most:
            _, _, spent, state, step = heappop(queue)
            if spent == spent_on[state]:
                axis, line, stop = state
                go(axis, line, stop, step, spent, state)
                spent += priced[axis][line][1][stop]  # type: ignore[index]  # It came along this line.
                if spent < at_most:
                    go(1 - axis, stop, line, 1, spent, state)
                    go(1 - axis, stop, line, -1, spent, state)
        self.n_steps = count
        if found is None:
            return None
        states, before = [found[0]], found[1]
        while not isinstance(before, Terminal):
            states.append(before)
            before = came_from[before]
        first, _ = self._placed(before)
        points = map(self._point, (first, *reversed(states)))
        return Route((*before.rim, *points, *found[2].rim[::-1]), before, found[2], at_most)

    def _point(self, state: _State) -> Point:
        axis, line, stop = state
        level, along = self._lines[axis].levels[line], self._lines[axis].stops[stop]
        return Point(along, level) if axis else Point(level, along)
