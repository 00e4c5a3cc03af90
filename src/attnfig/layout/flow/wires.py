"""A flow's extra wires: the room to keep for them, their routes and their labels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout import nodes
from attnfig.layout.context import Context, Paragraph, room_for
from attnfig.layout.flow.piece import Axes
from attnfig.layout.router import TRACK, Route, Router, Terminal, terminals
from attnfig.models.flow import Item
from attnfig.scene import Box, Leaf, Path, Point, Shape, Side, Text
from attnfig.scene.geometry import EPSILON, OUTWARD
from attnfig.text.label import Label

_LABEL_LINE = 70.0
_SHARES = sorted((step / 20 for step in range(1, 20)), key=lambda share: abs(share - 0.5))
_BESIDE: dict[Side, float] = {"right": 4, "left": 4}
_OVER: dict[Side, float] = {"top": 1.5, "bottom": 2.5}


class End(NamedTuple):
    id: str
    port: str | None = None


class Link(NamedTuple):
    """An extra wire whose ends are known to exist."""

    source: End
    targets: list[End]
    label: Label | None
    dashed: bool


def wired_ports(links: list[Link]) -> dict[str, dict[str, str]]:
    wired: dict[str, dict[str, str]] = {}
    for link in links:
        for target in link.targets:
            if target.port:
                wired.setdefault(target.id, {})[target.port] = link.source.id
    return wired


def reserve_lanes(root: Item, links: list[Link], context: Context, axes: Axes) -> dict[str, float]:
    """Room in the innermost stack that holds both ends of a wire, or in the gutters that it has to cross."""
    trails: dict[str, list[Item]] = {}

    def visit(item: Item, trail: list[Item]) -> None:
        trails[item.id] = [*trail, item]
        for part in (*item.children, item.join, item.side_input):
            if part:
                visit(part, trails[item.id])

    visit(root, [])
    lanes: dict[str, float] = {}
    for link in links:
        room = TRACK
        if paragraph := _paragraph(link, context):
            room += axes.size(paragraph.width, paragraph.height)[0] + 4
        for key in {key for end in link.targets for key in _lanes(trails[link.source.id], trails[end.id])}:
            lanes[key] = lanes.get(key, 0) + room
    lanes.pop(root.id, None)
    return lanes


def _lanes(one: list[Item], other: list[Item]) -> Iterator[str]:
    depth = sum(a is b for a, b in zip(one, other, strict=False))
    holder = one[depth - 1]
    if holder.row and depth < min(len(one), len(other)):
        ids = [branch.id for branch in holder.row]
        first, last = sorted(ids.index(trail[depth].id) for trail in (one, other))
        yield from (f"after {id}" for id in {ids[first], ids[last - 1]})
    else:
        yield holder.id


def _paragraph(link: Link, context: Context) -> Paragraph | None:
    if link.label is None or not link.label.lines:
        return None
    return context.paragraph(link.label, context.between(_LABEL_LINE, 0), context.small)


class Wirer:
    def __init__(
        self, parts: list[Leaf], port_offsets: dict[str, dict[str, float]], context: Context, axes: Axes
    ) -> None:
        self.context, self.axes, self.port_offsets = context, axes, port_offsets
        self.shapes = {part.id: part for part in parts if isinstance(part, Shape) and part.id}
        self.paths = [part for part in parts if isinstance(part, Path) and part.net]
        self.router = Router(parts)
        self.cramped = False
        """Whether a label found no free place, so that a roomier layout should be tried."""

    def drawn(self, links: list[Link]) -> Iterator[Leaf]:
        """Short wires go first and so take the inner lanes."""
        for number, link in sorted(enumerate(links), key=lambda entry: self._reach(entry[1])):
            yield from self._tree(link, f"wire {number}")

    def _distance(self, one: End, other: End) -> float:
        return math.dist(self._center(one), self._center(other))

    def _center(self, end: End) -> Point:
        box = self.shapes[end.id].box
        return box.anchor(self.axes.behind, self.port_offsets[end.id][end.port]) if end.port else box.center

    def _reach(self, link: Link) -> float:
        return max(self._distance(link.source, target) for target in link.targets)

    def _tree(self, link: Link, net: str) -> list[Leaf]:
        """The farthest target first, so that the others can branch off its wire."""
        style = self.context.theme.wire(dashed=link.dashed)
        paths: list[Path] = []
        parts: list[Leaf] = []
        for target in sorted(link.targets, key=lambda end: -self._distance(link.source, end)):
            ends = self._ends(target)
            starts = [
                start._replace(cost=start.cost + 40 * bool(paths)) for start in self._starts(link.source)
            ]
            starts += [tap for path in paths for tap in _taps(path, ends)]
            route = self.router.route(starts, ends) or _direct(starts[0], ends[0])
            paths.append(Path(route.points, style, route.start.id, target.id, arrow=True, net=net))
            self.router.add(paths[-1:])
            self.paths.append(paths[-1])
            parts.append(paths[-1])
            if route.start.id is None:
                parts.append(nodes.joint(self.context, route.points[0]))
        if paragraph := _paragraph(link, self.context):
            parts.append(self._label(paragraph, paths, link.source.id))
            self.router.add(parts[-1:])
        return parts

    def _starts(self, source: End) -> list[Terminal]:
        shape = self.shapes[source.id]
        if source.port:
            point = self._center(source)
            feeding = [path for path in self.paths if math.dist(path.points[-1], point) < EPSILON]
            taps = [tap for path in feeding for tap in _taps(path, [])]
            return [*taps, Terminal(point, self.axes.behind, source.id, 500 * bool(feeding))]
        leaving = [path for path in self.paths if path.start == source.id and path.style.dash is None]
        taps = [tap._replace(cost=60) for path in leaving[:1] for tap in _taps(path, [], first_run=True)]
        return self._around(shape, self.axes.ahead, self.axes.behind) + taps

    def _ends(self, target: End) -> list[Terminal]:
        if not target.port:
            return self._around(self.shapes[target.id], self.axes.behind, self.axes.ahead)
        point = self._center(target)
        taken = any(math.dist(path.points[-1], point) < EPSILON for path in self.paths)
        across = OUTWARD[self.axes.flanks[1]]
        places = [point.moved(across.x * d, across.y * d) for d in ((-4.5, 4.5) if taken else (0,))]
        return [Terminal(place, self.axes.behind, target.id) for place in places]

    def _around(self, shape: Shape, natural: Side, backwards: Side) -> list[Terminal]:
        """A wire keeps to the flow's direction where that side is free, and otherwise takes a flank."""
        costs = {natural: 0, self.axes.flanks[1]: 75, self.axes.flanks[0]: 76, backwards: 200}
        found = [terminal for side, cost in costs.items() for terminal in terminals(shape, side, cost)]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        beside = [t for t in found if t.side == natural and t.cost > 0]
        return [t._replace(cost=t.cost + 130) if t in beside else t for t in found]

    def _label(self, paragraph: Paragraph, paths: list[Path], owner: str) -> Text:
        """Beside the longest run that has room for it."""
        ink = self.context.theme.muted
        runs = sorted(
            (run for path in paths for run in pairwise(path.points)), key=lambda run: -math.dist(*run)
        )
        candidates = [
            paragraph.beside(
                Box.through(a.towards(b, share * math.dist(a, b))), OUTWARD[side], gap, ink, owner
            )
            for a, b in runs
            for share in _SHARES
            for side, gap in (_BESIDE if abs(a.x - b.x) < EPSILON else _OVER).items()
        ]
        free = next((text for text in candidates if self.router.is_free(room_for(text).grown(1.5))), None)
        self.cramped |= free is None
        return free or candidates[0]


def _taps(path: Path, ends: list[Terminal], first_run: bool = False) -> Iterator[Terminal]:
    """Places to branch off a wire: across from the ends that are wanted, and along each run."""
    wanted = [end.point.moved(*(d * step for step in OUTWARD[end.side])) for end in ends for d in (0, TRACK)]
    for a, b in pairwise(path.points[:2] if first_run else path.points):
        upright = abs(a.x - b.x) < EPSILON
        length = math.dist(a, b)
        first, last = 6, length - (8 if b == path.points[-1] else 6)
        distances = [
            (p.y - a.y) * (b.y - a.y) / length if upright else (p.x - a.x) * (b.x - a.x) / length
            for p in wanted
        ]
        sides: tuple[Side, Side] = ("left", "right") if upright else ("top", "bottom")
        for distance in dict.fromkeys((*distances, first, last)):
            if first - EPSILON <= distance <= last + EPSILON:
                yield from (Terminal(a.towards(b, distance), side) for side in sides)


def _direct(start: Terminal, end: Terminal) -> Route:
    """The wire for ends that are walled in. The collision check then says what it passes through."""
    return Route((start.point, end.point), start, end, math.inf)
