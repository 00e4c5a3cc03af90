"""How a callout gets hold of its targets: dotted frames round them, and a way out of the drawing."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, extent
from attnfig.layout.relations.router import Router
from attnfig.layout.relations.tracks import NARROW_TRACK, NEAR, Terminal
from attnfig.scene import Box, Path, Point, Shape, Side, Style, Text, owned
from attnfig.scene.geometry import OPPOSITE, OUTWARD

FLANKS: tuple[Side, ...] = ("left", "right")
ENDS: tuple[Side, ...] = ("top", "bottom")
_AT_A_CORNER = 60.0
_AT_ITS_END, _OFF_THE_EDGE = 160.0, 1000.0
"""For a leader that meets a named edge only at a corner, or not at all."""
_WORTH_A_SIDE = 200.0
"""A leader that costs so much more than the one to the opposite side is not searched for."""


class Target(NamedTuple):
    shape: Shape
    edge: Side | None = None
    """The one that the leader is to meet, if the spec names it."""


class Way(NamedTuple):
    """From a target out to the edge of the drawing."""

    cost: float
    side: Side
    target: str | None
    points: tuple[Point, ...]

    @property
    def is_clean(self) -> bool:
        """Whether it costs no more than a few crossings."""
        return self.cost < 1.5 * math.dist(self.points[0], self.points[-1]) + 170

    def crosses(self, other: Way, margin: float = 1) -> bool:
        runs = [[Box.through(a, b).grown(margin) for a, b in pairwise(way.points)] for way in (self, other)]
        return any(one.overlaps(another) for one in runs[0] for another in runs[1])


def along(point: Point, side: Side) -> float:
    return point.y if side in FLANKS else point.x


def onto(point: Point, side: Side, line: float) -> Point:
    return Point(line, point.y) if side in FLANKS else Point(point.x, line)


class Leaders:
    def __init__(self, figure: Frame, core: Box) -> None:
        self.router, self.edge = Router(figure), core.grown(3)
        self._clear = extent([figure]).grown(NARROW_TRACK)
        self._found: dict[Hashable, Way] = {}
        self._options: dict[Hashable, list[Way]] = {}
        self._terminals: dict[Hashable, list[Terminal]] = {}
        self._straights: dict[Hashable, Way] = {}
        """Each holds until a further leader is taken."""
        self._taken: list[Way] = []

    def options(self, targets: list[Target], asked: Side | None, natural: tuple[Side, ...]) -> list[Way]:
        """The sides that a straight leader reaches. Bent ones are tried if no natural side is."""
        sides = (asked,) if asked else FLANKS + ENDS
        straight = [way for side in sides if (way := self._straight(targets, side)).is_clean]
        if any(asked or way.side in natural for way in straight):
            return straight
        if (key := _key(targets, asked)) not in self._options:
            ways = self._to_sides(targets, sides, is_rough=True)
            self._options[key] = ways if min(ways).cost < math.inf else self._to_sides(targets, sides, False)
            self._found |= {_key(targets, way.side): way for way in self._options[key]}
        return self._options[key]

    def _to_sides(self, targets: list[Target], sides: tuple[Side, ...], is_rough: bool) -> list[Way]:
        box, ways = Box.around(target.shape.box for target in targets), dict[Side, Way]()
        for side in sorted(sides, key=lambda side: abs(getattr(self.edge, side) - getattr(box, side))):
            at_most = ways[OPPOSITE[side]].cost + _WORTH_A_SIDE if OPPOSITE[side] in ways else math.inf
            ways[side] = self._best(targets, side, is_rough, at_most)
        return [ways[side] for side in sides]

    def take(self, targets: list[Target], side: Side, net: str) -> Way:
        """The way for good, which later ones keep clear of."""
        way = self._found.get(_key(targets, side))
        if way is None or any(way.crosses(other, NEAR / 2) for other in self._taken):
            way = self._best(targets, side, is_rough=True)
            way = way if way.cost < math.inf else self._best(targets, side, is_rough=False)
        self._taken.append(way)
        self.router.add([Path(way.points, PLAIN, net=net)])
        return way

    def spare(self, target: Target, side: Side, net: str) -> Way | None:
        """A further leader of one note, if it can be straight."""
        return self.take([target], side, net) if self._straight([target], side).is_clean else None

    def _starts(self, target: Target, side: Side) -> list[Terminal]:
        if (key := (_key([target], side), len(self._taken))) not in self._terminals:
            found = self.router.terminals.of(target.shape, side)
            self._terminals[key] = [_with_toll(start, target) for start in found] if target.edge else found
        return self._terminals[key]

    def _straight(self, targets: list[Target], side: Side) -> Way:
        if (key := (_key(targets, side), len(self._taken))) in self._straights:
            return self._straights[key]
        ways = []
        for start in (start for target in targets for start in self._starts(target, side)):
            end = onto(start.point, side, getattr(self.edge, side))
            cost = start.cost + self.router.cost(start.point, end)
            ways.append(Way(cost, side, start.id, (*start.rim, start.point, end)))
        return self._straights.setdefault(key, min(ways))

    def _best(self, targets: list[Target], side: Side, is_rough: bool, at_most: float = math.inf) -> Way:
        straight = self._straight(targets, side)
        if straight.is_clean:
            return straight
        box = Box.around(target.shape.box for target in targets)
        around = (box.grown(7 + 4 * step).anchor(edge) for step in range(12) for edge in OUTWARD)
        points = dict.fromkeys(onto(point, side, getattr(self.edge, side)) for point in around)
        ends = [Terminal(point, OPPOSITE[side]) for point in points]
        # A wide caption may bar the edge near the target. Then the leader passes it at a corner.
        inward = [-NEAR * step for step in OUTWARD[side]]
        if any(self.router.cost(point, point.moved(*inward)) == math.inf for point in points):
            corners = (onto(at, side, getattr(self.edge, side)) for at, _ in self._clear.edges())
            ends += (Terminal(point, OPPOSITE[side], cost=_AT_A_CORNER) for point in dict.fromkeys(corners))
        starts = [start for target in targets for edge in OUTWARD for start in self._starts(target, edge)]
        route = self.router.route(starts, ends, None, min(straight.cost, at_most), is_rough)
        return min(straight, Way(route.cost, side, route.start.id, route.points)) if route else straight


def _with_toll(start: Terminal, target: Target) -> Terminal:
    """For missing the edge that the spec names."""
    touch, box = (*start.rim, start.point)[0], target.shape.box
    met = [edge for edge in OUTWARD if math.dist(touch, onto(touch, edge, getattr(box, edge))) <= 1]
    toll = 0 if met == [target.edge] else _AT_ITS_END if target.edge in met else _OFF_THE_EDGE
    return start._replace(cost=start.cost + toll)


def _key(targets: list[Target], side: Side | None) -> Hashable:
    return side, *((shape.id, shape.box, edge) for shape, edge in targets)


def lassos(id: str, targets: list[Shape], figure: Frame, style: Style) -> Iterator[Shape]:
    """One frame round all the targets or, where that would take in other shapes, one round each."""
    names = {target.id for target in targets}
    bodies = (
        (leaf.box, "text" if isinstance(leaf, Text) else leaf.body, owners)
        for leaf, owners in owned([figure])
        if isinstance(leaf, Text)
        or (isinstance(leaf, Shape) and leaf.body in ("solid", "frame") and leaf.id not in names)
    )
    near = [body for body in bodies if not any(target.box.contains(body[0]) for target in targets)]

    def fitted(box: Box, margins: tuple[float, ...]) -> Box | None:
        frames = (box.grown(margin) for margin in margins)
        return next((one for one in frames if all(_allows(*body[:2], one) for body in near)), None)

    own = [box for box, _, owners in near if owners and owners[0] in names]
    if frame := fitted(Box.around([*own, *(target.box for target in targets)]), (4, 2.5, 1.5)):
        yield Shape(f"{id} frame", frame, style, body="frame")
        return
    for number, target in enumerate(targets, 1):
        frame = fitted(target.box, (2.5, 1.5))
        yield Shape(f"{id} frame {number}", frame, style, body="frame") if frame else target


def _allows(other: Box, sort: str, frame: Box) -> bool:
    if not other.overlaps(frame):
        return True
    if sort == "text":
        return frame.contains(other)
    return sort == "frame" and (other.contains(frame) or frame.contains(other))
