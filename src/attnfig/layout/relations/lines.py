"""Settles the wires that do not go round things, all together, so that their ends do not pile up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

from attnfig.layout.frame import Frame, wires_in
from attnfig.layout.passes.parts import End
from attnfig.layout.relations import direct
from attnfig.layout.relations.direct import Curve, Sides
from attnfig.layout.relations.router import Router
from attnfig.scene import Box, Path, Point, Shape, Side, Style, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

if TYPE_CHECKING:
    from attnfig.spec.relations import Wire

_SIDE_BY_SIDE = 5.0
_HEAD_TO_WIDTH = 2.4
"""How much an arrowhead widens with its wire."""


class _Line(NamedTuple):
    wire: Wire
    one: Shape
    other: Shape
    edges: tuple[Side | None, Side | None]
    """Those that the spec names."""
    aside: float
    """Parts it from other wires between the same two."""


class Lines:
    def __init__(
        self, figure: Frame, ports: Mapping[End, tuple[Point, Side]], router: Router, ahead: Side | None
    ) -> None:
        self.shapes, self.ports, self.router, self.ahead = named_shapes([figure]), ports, router, ahead
        self.busy = [point for path in wires_in([figure]) for point in (path.points[0], path.points[-1])]
        """Where other wires start and end."""
        rings = [frame for frame in figure.frames() if frame.hub]
        self.hubs = {id: ring.hub for ring in rings for id in named_shapes([ring])}
        self.wholes = {id for ring in rings for item in ring.items for id in _wholes(Frame([item]))}

    def curves(self, wires: Sequence[tuple[Wire, End, End]], extra_widths: Sequence[float]) -> list[Curve]:
        """`extra_widths` say how much wider than usual each wire is, and so its arrowhead too."""
        gaps: dict[Hashable, float] = {}
        for (_, *ends), extra in zip(wires, extra_widths, strict=True):
            pair = frozenset(ends)
            gaps[pair] = max(gaps.get(pair, _SIDE_BY_SIDE), _SIDE_BY_SIDE + _HEAD_TO_WIDTH * extra)
        totals, seen, lines = Counter(frozenset(ends) for _, *ends in wires), Counter[Hashable](), []
        for wire, *ends in wires:
            pair = frozenset(ends)
            aside = gaps[pair] * (seen[pair] - (totals[pair] - 1) / 2)
            seen[pair] += 1
            (one, first), (other, last) = (self._end(end, wire) for end in ends)
            lines.append(_Line(wire, one, other, (first, last), aside))
        found = self._straight(lines) | self._arcs(lines)
        self.busy += (point for curve in found.values() for point in (curve[0], curve[-1]))
        found |= self._round_loops(lines)
        rest = {n: line for n, line in enumerate(lines) if n not in found}
        found |= self._spread(rest, self._sides(rest))
        return [found[n] for n in range(len(lines))]

    def _end(self, end: End, wire: Wire) -> tuple[Shape, Side | None]:
        """For a port, the sliver of the block that it is on."""
        shape = self.shapes[end.id]
        if end in self.ports:
            return shape._replace(box=Box.through(self.ports[end][0]), clearance=None), self.ports[end][1]
        return shape, next((side for side in OUTWARD if side == end.port), wire.side)

    def _straight(self, lines: Sequence[_Line]) -> dict[int, Curve]:
        """A fan whose lines would cut the neighbors of their ends runs from edge to edge instead."""
        fans: dict[int, dict[int, _Line]] = {}
        for n, line in enumerate(lines):
            if line.wire.route == "straight" and line.one != line.other:
                fans.setdefault(id(line.wire), {})[n] = line
        found: dict[int, Curve] = {}
        for fan in fans.values():
            plain = {n: direct.straight(*line[1:]) for n, line in fan.items()}
            slanted = [fan[n] for n, curve in plain.items() if direct.is_slanted(curve)]
            is_of_cells = len(fan) > 1 and any("." in f"{line.one.id}{line.other.id}" for line in slanted)
            is_round = any(shape.outline == "circle" for line in slanted for shape in (line.one, line.other))
            if slanted and (is_of_cells or not is_round) and (side := _side_between(fan.values())):
                from_edges = self._from_edges(fan, side)
                hits = [sum(self.router.n_hits(*run) for run in one.values()) for one in (plain, from_edges)]
                plain = from_edges if hits[1] < hits[0] + is_of_cells else plain
            found |= plain
        return found

    def _from_edges(self, fan: Mapping[int, _Line], side: Side) -> dict[int, Curve]:
        found = {}
        for n, (_, one, other, (first, last), aside) in fan.items():
            square = None if first or last else direct.facing(one, other, aside)
            a, b = direct.straight(one, other, (first or side, last or OPPOSITE[side]), aside)
            found[n] = square or (
                a if first else direct.leaning(one, a, b),
                b if last else direct.leaning(other, b, a),
            )
        return found

    def _arcs(self, lines: Sequence[_Line]) -> dict[int, Curve]:
        """Curves between the items of a ring follow the ring, or past other items bend through it."""
        found: dict[int, Curve] = {}
        for n, (wire, one, other, edges, aside) in enumerate(lines):
            hub = self.hubs.get(one.id or "")
            is_free = wire.route == "curve" and edges == (None, None) and one != other
            if not (is_free and hub and hub == self.hubs.get(other.id or "")):
                continue
            # A block with a side input is only a part of its item, but stands on the circle all the same.
            radii = [math.dist(hub, shape.box.center) for shape in (one, other)]
            if {one.id, other.id} <= self.wholes or math.isclose(*radii):
                tries = direct.arc(one, other, hub, aside), direct.chord(one, other, hub)
                if clear := [curve for curve in tries if curve and not self._n_hits(curve)]:
                    found[n] = clear[0]
        return found

    def _round_loops(self, lines: Sequence[_Line]) -> dict[int, Curve]:
        """On a circle, loops take the widest free angles between its wires, and nest if there are too few."""
        found, taken = {}, Counter[tuple[Shape, int]]()
        for n, (_, one, other, edges, _) in enumerate(lines):
            if one == other and one.outline == "circle" and edges == (None, None):
                (x, y), reach = one.box.center, one.box.width / 2 + 0.5
                near = (point for point in self.busy if math.dist(point, (x, y)) < reach)
                angles = sorted(math.atan2(point.y - y, point.x - x) for point in near) or [math.pi / 2]
                gaps = [*pairwise([*angles, angles[0] + math.tau])]
                widest = sorted(
                    range(len(gaps)), key=lambda i: -round(gaps[i][1] - gaps[i][0], 2) / (1 + taken[one, i])
                )
                tries = (
                    (i, direct.turned_loop(one, low + share * (high - low), _SIDE_BY_SIDE * taken[one, i]))
                    for share in (0.5, 0.25, 0.75)
                    for i, (low, high) in ((i, gaps[i]) for i in widest)
                )
                best, found[n] = min(tries, key=lambda tried: self._n_hits_beside(one, tried[1]))
                taken[one, best] += 1
        return found

    def _spread(self, lines: Mapping[int, _Line], sides: Mapping[int, Sides]) -> dict[int, Curve]:
        """Wires fan out from one point, but each tip has its own."""
        slots: dict[tuple[Shape, Side], dict[Hashable, list[tuple[int, int]]]] = {}
        for (n, line), end in product(((n, one) for n, one in lines.items() if one.one != one.other), (0, 1)):
            has_tip = line.wire.tips == "both" or (end and line.wire.tips == "end")
            slot = (n, end) if has_tip or line.aside else None
            slots.setdefault(((line.one, line.other)[end], sides[n][end]), {}).setdefault(slot, []).append(
                (n, end)
            )
        # Loops on one part nest.
        loops = [line.one for line in lines.values() if line.one == line.other]
        offsets = {
            (n, end): line.aside + _SIDE_BY_SIDE * (loops.count(line.one) - 1) / 2
            for n, line in lines.items()
            for end in (0, 1)
        }
        for (shape, side), groups in slots.items():
            firsts = (group[0] for group in groups.values())
            others = [((lines[n].other, lines[n].one)[end], sides[n][1 - end]) for n, end in firsts]
            is_taken = any(math.dist(shape.box.anchor(side), point) < 3 for point in self.busy)
            for group, offset in zip(
                groups.values(), direct.spread(shape, side, others, is_taken), strict=True
            ):
                offsets |= dict.fromkeys(group, offset)
        return {
            n: direct.curve(line.one, line.other, sides[n], (offsets[n, 0], offsets[n, 1]))
            for n, line in lines.items()
        }

    def _sides(self, lines: Mapping[int, _Line]) -> dict[int, Sides]:
        """The curves of one entry in `wires` keep to the same sides, unless that costs much."""
        costs: dict[int, dict[Sides, float]] = {}
        totals: dict[int, Counter[Sides]] = {}
        busy: Index[Point] = Index()
        for point in self.busy:
            busy.add(Box.through(point), point)
        for n, line in lines.items():
            pairs = product(*([edge] if edge else [*OUTWARD] for edge in line.edges))
            costs[n] = {(start, end): self._cost(line, (start, end), busy) for start, end in pairs}
            least = min(costs[n].values())
            totals.setdefault(id(line.wire), Counter()).update(
                {sides: round(max(0, 120 + least - cost)) for sides, cost in costs[n].items()}
            )
        usual = {key: total.most_common(1)[0][0] for key, total in totals.items()}
        return {
            n: min(costs[n], key=lambda sides: costs[n][sides] - 60 * (sides == usual[id(line.wire)]))
            for n, line in lines.items()
        }

    def _cost(self, line: _Line, sides: Sides, busy: Index[Point]) -> float:
        """A curve should hit nothing, be short, and if it can, join facing edges along the flow."""
        curve, (start, end) = direct.curve(line.one, line.other, sides), sides
        runs = _runs(curve)
        length = sum(math.dist(*run) for run in runs)
        is_across = self.ahead not in (start, OPPOSITE[start])
        n_taken = sum(
            math.dist(end, other) < 5 for end in curve[::3] for other in busy.near(Box.at(end, 10, 10))
        )
        if line.one == line.other:
            crowding = sum(max(0, 6 - math.dist(line.one.box.anchor(start), point)) for point in self.busy)
            return 300 * self._n_hits(curve) + 1000 * (start != end) + 8 * (start != "top") + 10 * crowding
        return (
            length
            + 300 * sum(self.router.n_hits(*run) for run in runs)
            + 25 * min(n_taken, 3)
            + 14 * (end != OPPOSITE[start])
            + 8 * is_across
        )

    def _n_hits_beside(self, own: Shape, loop: Curve) -> int:
        """Near misses count too, since a label may stand right by the shape."""
        spots = (Box.at(point, 3, 3) for point, _ in _runs(loop))
        return sum(
            not self.router.is_free(spot, frames=False)
            for spot in spots
            if not spot.overlaps(own.box.grown(1))
        )

    def _n_hits(self, curve: Curve) -> int:
        """The stretch at each end does not count."""
        return sum(self.router.n_hits(*run) for run in _runs(curve)[1:-1])


def _side_between(fan: Collection[_Line]) -> Side | None:
    """The side of all the sources that all the targets lie beyond."""
    ones, others = Box.around(line.one.box for line in fan), Box.around(line.other.box for line in fan)
    gaps = direct.gaps_between(ones, others)
    return max((side for side in gaps if gaps[side] > 4), key=gaps.__getitem__, default=None)


def _runs(curve: Curve) -> list[tuple[Point, Point]]:
    return [*pairwise(polyline(direct.shaped(Path(curve, Style("")), curve), 10))]


def _wholes(item: Frame) -> list[str]:
    """The ids of the shapes that stand for a whole item, and not for something in it."""
    shapes = named_shapes([item])
    return [id for id, shape in shapes.items() if all(shape.box.contains(one.box) for one in shapes.values())]
