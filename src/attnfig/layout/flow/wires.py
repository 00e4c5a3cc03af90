"""Routes a flow's extra wires round what is laid out, and places their labels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise, product

from attnfig.layout import nodes
from attnfig.layout.context import Context, Paragraph, room_for
from attnfig.layout.flow.piece import Axes, flank
from attnfig.layout.flow.reserve import End, Link
from attnfig.layout.router import TRACK, Route, Router, Terminal, terminals
from attnfig.scene import Box, Leaf, Path, Point, Shape, Side, Text
from attnfig.scene.geometry import EPSILON, OUTWARD

_SHARES = sorted((step / 20 for step in range(1, 20)), key=lambda share: abs(share - 0.5))
_BESIDE: dict[Side, float] = {"right": 4, "left": 4}
_OVER: dict[Side, float] = {"top": 2.5, "bottom": 2.5}
_FRAME_TOLL = 90.0
"""A wire that cuts through a frame seems to be a part of it, so a long way round is better."""

Run = tuple[Point, Point]


class Wirer:
    def __init__(
        self, parts: list[Leaf], port_offsets: dict[str, dict[str, float]], context: Context, axes: Axes
    ) -> None:
        self.context, self.axes, self.port_offsets = context, axes, port_offsets
        self.shapes = {part.id: part for part in parts if isinstance(part, Shape) and part.id}
        self.paths = [part for part in parts if isinstance(part, Path) and part.net]
        self.outputs = {path.start: path for path in reversed(self.paths)}
        self.router = Router(parts, _FRAME_TOLL)
        self.frames = [shape.box for shape in self.shapes.values() if shape.body == "frame"]
        self.n_strays = 0
        """The labels that had to stand away from their wires."""

    def drawn(self, links: list[Link]) -> Iterator[Leaf]:
        """Short wires go first and so take the inner lanes. Those from a port wait for the wire into it."""

        def turn(link: Link) -> tuple[bool, float]:
            return link.source.port is not None, max(self._distance(link.source, end) for end in link.targets)

        for number, link in enumerate(sorted(links, key=turn)):
            yield from self._tree(link, f"wire {number}")

    def _distance(self, one: End, other: End) -> float:
        return math.dist(self._center(one), self._center(other))

    def _center(self, end: End) -> Point:
        box = self.shapes[end.id].box
        return box.anchor(self.axes.behind, self.port_offsets[end.id][end.port]) if end.port else box.center

    def _tree(self, link: Link, net: str) -> list[Leaf]:
        """The farthest target first, so that the others can branch off its wire."""
        style = self.context.theme.wire(dashed=link.dashed)
        sides = {target: branch.side for branch in link.branches for target in branch.targets}
        paths: dict[End, Path] = {}
        parts: list[Leaf] = []
        for target in sorted(sides, key=lambda end: -self._distance(link.source, end)):
            ends = self._ends(target, sides[target])
            starts = [s._replace(cost=s.cost + 60 * bool(paths)) for s in self._starts(link, sides[target])]
            starts += [tap for path in paths.values() for tap in _taps(path, ends)]
            route = self.router.route(starts, ends) or _direct(starts[0], ends[0])
            path = paths[target] = Path(route.points, style, route.start.id, target.id, arrow=True, net=net)
            self.router.add([path])
            self.paths.append(path)
            parts += [path] if path.start else [path, nodes.joint(self.context, path.points[0])]
        for branch in link.branches:
            if paragraph := branch.paragraph(self.context):
                runs = [run for target in branch.targets for run in pairwise(paths[target].points)]
                # Where the tree has other branches, only the last stretch is this one's alone.
                runs = (
                    runs[::-1] if len(link.branches) > 1 else sorted(runs, key=lambda run: -math.dist(*run))
                )
                parts.append(self._label(paragraph, runs, link.source.id))
                self.router.add(parts[-1:])
        return parts

    def _starts(self, link: Link, side: Side | None) -> list[Terminal]:
        source = link.source
        if source.port:
            point = self._center(source)
            touching = [
                p for p in self.paths if min(math.dist(p.points[i], point) for i in (0, -1)) < EPSILON
            ]
            return [*(tap for path in touching for tap in _taps(path, [])), *self._at_port(source)]
        starts = self._around(self.shapes[source.id], self.axes.ahead, self.axes.behind, side)
        if source.id not in self.outputs:
            # The output of a tower leaves from its top, even if a flank would be shorter.
            if link.dashed:
                return starts
            starts = [s._replace(cost=s.cost + 200 * (s.side != self.axes.ahead)) for s in starts]
            if exit := self._exit(link):
                return [exit, *(s._replace(cost=s.cost + 400) for s in starts)]
            return starts
        # A solid wire carries the block's output, so it may branch off the wire that does. A dashed one
        # more often says something about the block itself.
        taps = _taps(self.outputs[source.id], [], first_run=True)
        return starts + [
            t._replace(cost=(150 if link.dashed else 10) + self._toll(t.side, side)) for t in taps
        ]

    def _exit(self, link: Link) -> Terminal | None:
        """Where a tower's output, going straight on, leaves the frames that hold none of its targets."""
        ahead, box = self.axes.ahead, self.shapes[link.source.id].box
        targets = [self.shapes[target.id].box for target in link.targets]
        frames = [f for f in self.frames if f.contains(box) and not any(map(f.contains, targets))]
        if not frames:
            return None
        start = box.anchor(ahead)
        _, end = self.axes.place(Box.around(frames).anchor(ahead))
        point = self.axes.point(self.axes.place(start)[0], end)
        is_clear = self.router.is_free(Box.through(start.towards(point, 2), point.towards(start, 2)).grown(1))
        return Terminal(point, ahead, link.source.id, rim=(start,)) if is_clear else None

    def _ends(self, target: End, side: Side | None) -> list[Terminal]:
        if target.port:
            return self._at_port(target)
        return self._around(self.shapes[target.id], self.axes.behind, self.axes.ahead, side)

    def _at_port(self, end: End) -> list[Terminal]:
        """The port itself, and places just beside it for a second wire."""
        point, across = self._center(end), OUTWARD[self.axes.flanks[1]]
        places = ((point.moved(across.x * d, across.y * d), 400 * bool(d)) for d in (0, -4, 4))
        return [Terminal(place, self.axes.behind, end.id, cost) for place, cost in places]

    def _toll(self, side: Side, asked: Side | None) -> float:
        """For the flank that is not wanted. Unless the spec chooses, that is the one where residuals run."""
        unwanted = self.axes.flanks[flank(asked, 1) < 0]
        return 0 if side != unwanted else 1000 if asked else 20

    def _around(self, shape: Shape, natural: Side, backwards: Side, asked: Side | None) -> list[Terminal]:
        """A wire keeps to the flow's direction where that side is free, and otherwise takes a flank."""
        costs = {natural: 0.0, backwards: 200} | {
            side: 75 + self._toll(side, asked) for side in self.axes.flanks
        }
        found = [terminal for side, cost in costs.items() for terminal in terminals(shape, side, cost)]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        return [t._replace(cost=t.cost + 130 * (t.side == natural and t.cost > 0)) for t in found]

    def _label(self, paragraph: Paragraph, runs: list[Run], owner: str) -> Text:
        """Beside the first run that has room for it, or else as near to the wire as there is room."""
        further = 0
        while True:
            for (a, b), share in product(runs, _SHARES):
                spot = Box.through(a.towards(b, share * math.dist(a, b)))
                for side, gap in (_BESIDE if abs(a.x - b.x) < EPSILON else _OVER).items():
                    text = paragraph.beside(
                        spot, OUTWARD[side], gap + further, self.context.theme.muted, owner
                    )
                    if self.router.is_free(room_for(text).grown(1.8)):
                        self.n_strays += further > 0
                        return nodes.WireLabel(*text)
            further += 8


def _taps(path: Path, ends: list[Terminal], first_run: bool = False) -> Iterator[Terminal]:
    """Places to branch off a wire: across from the ends that are wanted, and along each run."""
    wanted = [end.point.moved(*(d * step for step in OUTWARD[end.side])) for end in ends for d in (0, TRACK)]
    for a, b in pairwise(path.points[:2] if first_run else path.points):
        upright = abs(a.x - b.x) < EPSILON
        length = math.dist(a, b)
        first, last = 7, length - (TRACK if b == path.points[-1] and length > 18 else 7)
        distances = [((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / length for p in wanted]
        for distance in dict.fromkeys((*distances, first, last)):
            if first - EPSILON <= distance <= last + EPSILON:
                yield from (
                    Terminal(a.towards(b, distance), side) for side in (_BESIDE if upright else _OVER)
                )


def _direct(start: Terminal, end: Terminal) -> Route:
    """The wire for ends that are walled in. The collision check then says what it passes through."""
    return Route((start.point, end.point), start, end, math.inf)
