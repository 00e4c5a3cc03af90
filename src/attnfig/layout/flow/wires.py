"""A flow's extra wires: the room to keep for them, their routes and their labels."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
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


class Reserve(NamedTuple):
    """The room that the layout keeps free for extra wires."""

    ports: dict[str, dict[str, str]]
    """By block and port, the id that feeds it."""
    lanes: dict[str, float]
    """Beside a stack or a residual that holds both ends of a wire."""
    gutters: dict[str, float]
    """After a branch of a row, where a wire crosses to another."""
    everywhere: float = 0
    """Added to every gap, when wires or their labels found no room without it."""


def reserve_for(root: Item, links: list[Link], context: Context, axes: Axes) -> Reserve:
    trails: dict[str, list[Item]] = {}

    def visit(item: Item, trail: list[Item]) -> None:
        trails[item.id] = [*trail, item]
        for part in item.parts():
            visit(part, trails[item.id])

    visit(root, [])
    reserve = Reserve({}, {}, {})
    for link in links:
        room = TRACK
        if paragraph := _paragraph(link, context):
            room += axes.size(paragraph.width, paragraph.height)[0] + 4
        places = {place for end in link.targets for place in _places(trails[link.source.id], trails[end.id])}
        for is_gutter, id in places - {(False, root.id)}:
            table = reserve.gutters if is_gutter else reserve.lanes
            table[id] = table.get(id, 0) + room
        for target in link.targets:
            if target.port:
                reserve.ports.setdefault(target.id, {})[target.port] = link.source.id
    return reserve


def extra_gaps(links: list[Link], context: Context) -> list[float]:
    """What to add to every gap, in one attempt after another, until the wires and their labels fit."""
    paragraphs = [paragraph for link in links if (paragraph := _paragraph(link, context))]
    return [0, 8, 20, 30 + max((max(p.width, p.height) for p in paragraphs), default=10)]


def _places(one: list[Item], other: list[Item]) -> Iterator[tuple[bool, str]]:
    """From the trails that lead down to a wire's two ends."""
    depth = sum(a is b for a, b in zip(one, other, strict=False))
    holder = one[depth - 1]
    if holder.row and depth < min(len(one), len(other)):
        ids = [branch.id for branch in holder.row]
        first, last = sorted(ids.index(trail[depth].id) for trail in (one, other))
        yield from ((True, ids[first]), (True, ids[last - 1]))
    else:
        yield False, holder.id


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
        """Whether a label had to stand away from its wire."""

    def drawn(self, links: list[Link]) -> Iterator[Leaf]:
        """Short wires go first and so take the inner lanes. Those from a port wait for the wire into it."""
        order = sorted(links, key=lambda link: (link.source.port is not None, self._reach(link)))
        for number, link in enumerate(order):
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
                start._replace(cost=start.cost + 40 * bool(paths))
                for start in self._starts(link.source, link.dashed)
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

    def _starts(self, source: End, dashed: bool) -> list[Terminal]:
        shape = self.shapes[source.id]
        if source.port:
            point = self._center(source)
            touching = [
                p for p in self.paths if min(math.dist(p.points[i], point) for i in (0, -1)) < EPSILON
            ]
            return [*(tap for path in touching for tap in _taps(path, [])), *self._at_port(source)]
        leaving = [path for path in self.paths if path.start == source.id and path.style.dash is None]
        # A solid wire carries the block's output, so it may branch off the wire that does. A dashed one
        # more often says something about the block itself.
        taps = [
            tap._replace(cost=150 if dashed else 10)
            for path in leaving[:1]
            for tap in _taps(path, [], first_run=True)
        ]
        starts = self._around(shape, self.axes.ahead, self.axes.behind) + taps
        # The output of a tower leaves from its top, even if a flank would be shorter.
        return [t._replace(cost=t.cost + 200 * (not leaving and t.side != self.axes.ahead)) for t in starts]

    def _ends(self, target: End) -> list[Terminal]:
        if not target.port:
            return self._around(self.shapes[target.id], self.axes.behind, self.axes.ahead)
        return self._at_port(target)

    def _at_port(self, end: End) -> list[Terminal]:
        """The port itself, and places just beside it for a second wire."""
        point, across = self._center(end), OUTWARD[self.axes.flanks[1]]
        return [
            Terminal(point.moved(across.x * d, across.y * d), self.axes.behind, end.id, 400 * bool(d))
            for d in (0, -4, 4)
        ]

    def _around(self, shape: Shape, natural: Side, backwards: Side) -> list[Terminal]:
        """A wire keeps to the flow's direction where that side is free, and otherwise takes a flank."""
        costs = {natural: 0, self.axes.flanks[1]: 75, self.axes.flanks[0]: 76, backwards: 200}
        found = [terminal for side, cost in costs.items() for terminal in terminals(shape, side, cost)]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        beside = [t for t in found if t.side == natural and t.cost > 0]
        return [t._replace(cost=t.cost + 130) if t in beside else t for t in found]

    def _label(self, paragraph: Paragraph, paths: list[Path], owner: str) -> Text:
        """Beside the longest run that has room for it, or else as near to the wire as there is room."""
        ink = self.context.theme.muted
        runs = sorted(
            (run for path in paths for run in itertools.pairwise(path.points)),
            key=lambda run: -math.dist(*run),
        )
        for further in itertools.count(0, 8):
            for (a, b), share in itertools.product(runs, _SHARES):
                spot = Box.through(a.towards(b, share * math.dist(a, b)))
                for side, gap in (_BESIDE if abs(a.x - b.x) < EPSILON else _OVER).items():
                    text = paragraph.beside(spot, OUTWARD[side], gap + further, ink, owner)
                    if self.router.is_free(room_for(text).grown(1.5)):
                        return text
            self.cramped = True
        raise AssertionError("there is always room outside the drawing")


def _taps(path: Path, ends: list[Terminal], first_run: bool = False) -> Iterator[Terminal]:
    """Places to branch off a wire: across from the ends that are wanted, and along each run."""
    wanted = [end.point.moved(*(d * step for step in OUTWARD[end.side])) for end in ends for d in (0, TRACK)]
    for a, b in itertools.pairwise(path.points[:2] if first_run else path.points):
        upright = abs(a.x - b.x) < EPSILON
        length = math.dist(a, b)
        first, last = 7, length - (TRACK if b == path.points[-1] and length > 18 else 7)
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
