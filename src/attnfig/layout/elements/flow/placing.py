"""Places the items of a grid or a ring. Neither implies any wires, but both leave room for the spec's."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.elements.flow.reserve import Crossing
from attnfig.layout.elements.flow.segment import Port
from attnfig.layout.frame import Frame, extent
from attnfig.layout.relations.tracks import TRACK
from attnfig.scene import Box, Point
from attnfig.spec.items import Item

_SIDES = (("top", "bottom"), ("left", "right"))
"""By axis. As in an array, 0 runs down the rows and 1 along the columns."""


class Drawn(NamedTuple):
    frame: Frame
    core: Box
    """The box that it is lined up by: without its name, its labels and its marks."""
    ends: Sequence[Port] = ()
    """Of a stack or a row, its inlets and outlets."""


class Placed(NamedTuple):
    item: Item
    spans: tuple[range, range]
    drawn: Drawn
    outer: Box
    """Round all that is drawn."""

    def size(self, axis: int) -> float:
        return (self.drawn.core.height, self.drawn.core.width)[axis]

    def overhang(self, axis: int) -> tuple[float, float]:
        outer, (near, far) = self.outer, _SIDES[axis]
        return max(0, getattr(self.drawn.core, near) - getattr(outer, near)), max(
            0, getattr(outer, far) - getattr(self.drawn.core, far)
        )


class Tracks:
    """The rows or the columns of a grid."""

    def __init__(self, places: Sequence[Placed], axis: int, gaps: Sequence[float]) -> None:
        count = len(gaps) + 1
        self.axis, self.gaps, self.sizes = axis, gaps, [0.0] * count
        self.before, self.after = [0.0] * count, [0.0] * count
        by_span = sorted(places, key=lambda place: len(place.spans[axis]))
        for place in by_span:
            span = place.spans[axis]
            if len(span) > 1 and span is next(
                (one.spans[axis] for one in by_span if len(one.spans[axis]) > 1), None
            ):
                self._make_room([one for one in by_span if len(one.spans[axis]) == 1])
            lacking = place.size(axis) - self.length(span)
            for n in span if lacking > 0 else ():
                self.sizes[n] += lacking / len(span)
        self.before, self.after = [0.0] * count, [0.0] * count
        self._make_room(places)

    def _make_room(self, places: Sequence[Placed]) -> None:
        """For what sticks out of a track, such as a name."""
        for place in places:
            span, (before, after) = place.spans[self.axis], place.overhang(self.axis)
            lead = self._lead(place)
            self.before[span[0]] = max(self.before[span[0]], before - lead)
            self.after[span[-1]] = max(
                self.after[span[-1]], after - (self.length(span) - place.size(self.axis) - lead)
            )

    def _lead(self, place: Placed) -> float:
        near, far = _SIDES[self.axis]
        share = 0 if near in place.item.align else 1 if far in place.item.align else 0.5
        return share * (self.length(place.spans[self.axis]) - place.size(self.axis))

    def _step(self, track: int) -> float:
        return self.sizes[track] + self.after[track] + self.gaps[track] + self.before[track + 1]

    def start(self, track: int) -> float:
        return sum(map(self._step, range(track)))

    def length(self, span: range) -> float:
        return sum(map(self._step, span[:-1])) + self.sizes[span[-1]]

    def position(self, place: Placed) -> float:
        return self.start(place.spans[self.axis][0]) + self._lead(place)


def grid_tracks(
    grid: Item, places: Sequence[Placed], wires: Sequence[Crossing], extra: float, context: Context
) -> list[Tracks]:
    """`extra` widens the gaps that the spec leaves open, after wires have found no way."""
    holder = {part.id: place for place in places for part in place.item.walk()}
    ends = ((holder.get(wire.source), holder.get(wire.target), wire) for wire in wires)
    crossing = [(one, other, wire) for one, other, wire in ends if one and other and one is not other]
    n_ports = Counter(wire.target for *_, wire in crossing if wire.to_port)
    plain = context.v_gap(8, 4), context.h_gap(10, 4)
    counts = [
        len(grid.grid or ()),
        max(*(place.spans[1].stop for place in places), *map(len, grid.grid or ())),
    ]
    rough = [Tracks(places, axis, [plain[axis]] * (counts[axis] - 1)) for axis in (0, 1) if crossing]

    def gaps(axis: int) -> list[float]:
        found, run = [plain[axis]] * (counts[axis] - 1), (context.v_gap(16, 11), context.h_gap(19, 11))[axis]
        for one, other, wire in crossing:
            first, last = sorted((one.spans[axis], other.spans[axis]), key=lambda span: span.start)
            # How far the wire also has to go the other way.
            low, high = sorted(
                (rough[1 - axis].position(place), rough[1 - axis].position(place) + place.size(1 - axis))
                for place in (one, other)
            )
            aside = max(high[0] - low[1], 0.6 * min(one.size(1 - axis), other.size(1 - axis)) * wire.fans)
            label = (wire.label.height + 3, wire.label.width + 8)[axis] if wire.label else 0
            passed = range(first.stop, last.start)
            needed = max(
                run + extra,
                context.h_gap(28, 16) * (wire.route == "zoom"),
                label + (9 if axis == 0 else 0) - sum(rough[axis].sizes[n] + run for n in passed),
                min(context.h_gap(46, 22), 14 + 0.3 * aside) * (aside > 0 and wire.route != "elbow"),
            )
            if wire.route == "elbow" and aside > 0:
                needed = max(needed, run + 6 + extra)
            if wire.route == "elbow" and wire.to_port:
                # Those to the ports of one block turn one after another.
                needed = max(needed, run + extra + TRACK * (n_ports[wire.target] - 1))
            for n in {first[-1], last[0] - 1} if first[-1] < last[0] else ():
                found[n] = max(found[n], needed)
            # A wire that passes other items needs a lane beside them.
            if first[-1] >= last[0] and wire.route == "elbow" and _passes(one, other, places, 1 - axis):
                for n in {first[0] - 1, first[-1]} & {*range(len(found))}:
                    found[n] = max(found[n], run + extra + label)
        return gaps_of(grid, ("row_gap", "column_gap")[axis], counts[axis], context) or found

    return [Tracks(places, axis, gaps(axis)) for axis in (0, 1)]


def gaps_of(item: Item, key: str, count: int, context: Context) -> list[float] | None:
    """Those between so many rows or columns, if the spec sets them."""
    given = getattr(item, key) or ([] if item.gap is None else [item.gap])
    if len(given) not in (0, 1, count - 1):
        raise Problem(
            f'"{key}" has {len(given)} lengths for {count - 1} gaps',
            item.location_of(key),
            "give one, or one for each",
        )
    return [context.size_of(given[n % len(given)]) for n in range(count - 1)] if given else None


def _passes(one: Placed, other: Placed, places: Sequence[Placed], axis: int) -> bool:
    """Whether an item stands between two that lie along this axis."""
    first, last = sorted((one.spans[axis], other.spans[axis]), key=lambda span: span.start)
    between, level = {*range(first.stop, last.start)}, {*one.spans[1 - axis]} & {*other.spans[1 - axis]}
    return any(between & {*place.spans[axis]} and level & {*place.spans[1 - axis]} for place in places)


def in_grid(places: Sequence[Placed], tracks: Sequence[Tracks]) -> Drawn:
    rows, columns = tracks
    frames = [
        place.drawn.frame.moved(
            columns.position(place) - place.drawn.core.left, rows.position(place) - place.drawn.core.top
        )
        for place in places
    ]
    return Drawn(
        Frame(frames),
        Box(0, 0, columns.length(range(len(columns.sizes))), rows.length(range(len(rows.sizes)))),
    )


def in_ring(
    ring: Item, items: Sequence[Drawn], wires: Sequence[Crossing], extra: float, context: Context
) -> Drawn:
    """On the smallest circle that keeps them all a gap apart. Any center is the last of `items`."""
    count, holder = (
        len(ring.ring or ()),
        {part.id: n for n, item in enumerate(ring.children) for part in item.walk()},
    )
    room: dict[frozenset[int | None], float] = {}
    for wire in wires:
        pair = frozenset(map(holder.get, (wire.source, wire.target)))
        room[pair] = max(
            room.get(pair, 0),
            context.h_gap(30, 16) + extra + (max(wire.label.width, 12) if wire.label else 0),
        )
    ways = [Point(math.sin(math.tau * n / count), -math.cos(math.tau * n / count)) for n in range(count)] + [
        Point(0, 0)
    ]
    boxes = [extent([one.frame]).moved(-one.core.center.x, -one.core.center.y) for one in items]
    radius = 0.0
    for a, b in combinations(range(len(items)), 2):
        gap = (
            room.get(frozenset((a, b)), context.h_gap(10, 5))
            if ring.gap is None
            else context.size_of(ring.gap)
        )
        dx, dy = ways[b].x - ways[a].x, ways[b].y - ways[a].y
        # They are clear of each other once they are so along either axis.
        apart_x = boxes[a].right - boxes[b].left if dx > 0 else boxes[b].right - boxes[a].left
        apart_y = boxes[a].bottom - boxes[b].top if dy > 0 else boxes[b].bottom - boxes[a].top
        touching = min(
            apart / abs(step) for apart, step in ((apart_x, dx), (apart_y, dy)) if abs(step) > 1e-6
        )
        radius = max(radius, touching + gap / math.hypot(dx, dy))
    frames = [
        one.frame.moved(way.x * radius - one.core.center.x, way.y * radius - one.core.center.y)
        for one, way in zip(items, ways, strict=False)
    ]
    # It lines up by its hub.
    box = extent(frames)
    core = Box.at(Point(0, 0), 2 * min(-box.left, box.right), 2 * min(-box.top, box.bottom))
    return Drawn(
        Frame([Frame(frames[:count], hub=Point(0, 0)), *frames[count:]]), core if ring.center else box
    )
