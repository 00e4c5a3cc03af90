"""Settles the wires that do not go round things, all together, so that their ends do not pile up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from attnfig.layout.frame import Frame
from attnfig.layout.passes.parts import End
from attnfig.layout.relations import direct
from attnfig.layout.relations.direct import Curve, Sides
from attnfig.layout.relations.router import Router
from attnfig.scene import Box, Path, Point, Shape, Side, Style, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.scene.primitives import polyline
from attnfig.spec.relations import Wire

_SIDE_BY_SIDE = 5.0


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
        rings = (frame for frame in figure.frames() if frame.hub)
        self.hubs = {id: ring.hub for ring in rings for item in ring.items for id in _wholes(Frame([item]))}

    def curves(self, wires: Sequence[tuple[Wire, End, End]]) -> list[Curve]:
        totals, seen, lines = Counter(frozenset(ends) for _, *ends in wires), Counter[Hashable](), []
        for wire, *ends in wires:
            pair = frozenset(ends)
            aside = _SIDE_BY_SIDE * (seen[pair] - (totals[pair] - 1) / 2)
            seen[pair] += 1
            (one, first), (other, last) = (self._end(end, wire) for end in ends)
            lines.append(_Line(wire, one, other, (first, last), aside))
        found = self._straight(lines) | self._arcs(lines)
        found |= self._bent({n: line for n, line in enumerate(lines) if n not in found})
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
            slanted = [(a, b) for a, b in plain.values() if min(abs(a.x - b.x), abs(a.y - b.y)) > 0.01]
            if sum(self.router.n_hits(*run) for run in slanted):
                tries = [plain, *(self._from_edges(fan, side) for side in OUTWARD)]
                plain = min(
                    tries, key=lambda curves: sum(self.router.n_hits(*run) for run in curves.values())
                )
            found |= plain
        return found

    def _from_edges(self, fan: Mapping[int, _Line], side: Side) -> dict[int, Curve]:
        def run(line: _Line) -> Curve:
            edges = line.edges[0] or side, line.edges[1] or OPPOSITE[side]
            is_square = line.edges == (None, None) and direct.facing(line.one, line.other)
            return direct.straight(line.one, line.other, line.edges if is_square else edges, line.aside)

        return {n: run(line) for n, line in fan.items()}

    def _arcs(self, lines: Sequence[_Line]) -> dict[int, Curve]:
        """Curves between the items of a ring follow the ring, unless another item is in the way."""
        found: dict[int, Curve] = {}
        for n, (wire, one, other, edges, aside) in enumerate(lines):
            hub = self.hubs.get(one.id or "")
            is_free = wire.route == "curve" and edges == (None, None) and one != other
            if is_free and hub and hub == self.hubs.get(other.id or ""):
                arc = direct.arc(one, other, hub, aside)
                found |= {n: arc} if arc and not self._n_hits(arc) else {}
        return found

    def _bent(self, lines: Mapping[int, _Line]) -> dict[int, Curve]:
        sides = self._sides(lines)
        # Curves fan out from one point, but each that arrives has its own.
        slots: dict[tuple[Shape, Side], dict[Hashable, list[tuple[int, int]]]] = {}
        for (n, line), end in product(lines.items(), (0, 1)):
            slot = (n, end) if end or line.aside or line.wire.tips == "both" else None
            slots.setdefault(((line.one, line.other)[end], sides[n][end]), {}).setdefault(slot, []).append(
                (n, end)
            )
        offsets: dict[tuple[int, int], float] = {}
        for (shape, side), groups in slots.items():
            firsts = (group[0] for group in groups.values())
            others = [((lines[n].other, lines[n].one)[end], sides[n][1 - end]) for n, end in firsts]
            for group, offset in zip(groups.values(), direct.spread(shape, side, others), strict=True):
                offsets |= dict.fromkeys(group, offset)
        return {
            n: direct.curve(line.one, line.other, sides[n], (offsets[n, 0], offsets[n, 1]))
            for n, line in lines.items()
        }

    def _sides(self, lines: Mapping[int, _Line]) -> dict[int, Sides]:
        """The curves of one entry in `wires` keep to the same sides, unless that costs much."""
        costs: dict[int, dict[Sides, float]] = {}
        totals: dict[int, Counter[Sides]] = {}
        for n, line in lines.items():
            pairs = product(*([edge] if edge else [*OUTWARD] for edge in line.edges))
            costs[n] = {(start, end): self._cost(line, (start, end)) for start, end in pairs}
            least = min(costs[n].values())
            totals.setdefault(id(line.wire), Counter()).update(
                {sides: round(max(0, 120 + least - cost)) for sides, cost in costs[n].items()}
            )
        usual = {key: total.most_common(1)[0][0] for key, total in totals.items()}
        return {
            n: min(costs[n], key=lambda sides: costs[n][sides] - 60 * (sides == usual[id(line.wire)]))
            for n, line in lines.items()
        }

    def _cost(self, line: _Line, sides: Sides) -> float:
        """A curve should hit nothing, be short, and if it can, join facing edges along the flow."""
        curve, (start, end) = direct.curve(line.one, line.other, sides), sides
        length = sum(math.dist(*run) for run in _runs(curve))
        is_across = self.ahead not in (start, OPPOSITE[start])
        if line.one == line.other:
            return 300 * self._n_hits(curve) + 1000 * (start != end) + 8 * (start != "top")
        return length + 300 * self._n_hits(curve) + 14 * (end != OPPOSITE[start]) + 8 * is_across

    def _n_hits(self, curve: Curve) -> int:
        return sum(self.router.n_hits(*run) for run in _runs(curve))


def _runs(curve: Curve) -> list[tuple[Point, Point]]:
    return [*pairwise(polyline(direct.shaped(Path(curve, Style("")), curve), 10))]


def _wholes(item: Frame) -> list[str]:
    """The ids of the shapes that stand for a whole item, and not for something in it."""
    shapes = named_shapes([item])
    return [id for id, shape in shapes.items() if all(shape.box.contains(one.box) for one in shapes.values())]
