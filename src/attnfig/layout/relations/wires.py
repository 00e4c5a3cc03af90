"""Routes a spec's wires round what is laid out, and places their labels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise, product

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.frame import Frame, wires_in
from attnfig.layout.paragraph import Paragraph, room_for
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.links import Link
from attnfig.layout.relations.router import TRACK, Route, Router, Terminal
from attnfig.scene import Box, Item, Path, Point, Side, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD

_SHARES = sorted((step / 20 for step in range(1, 20)), key=lambda share: abs(share - 0.5))
_BESIDE: dict[Side, float] = {"right": 4, "left": 4}
_OVER: dict[Side, float] = {"top": 2.5, "bottom": 2.5}

Run = tuple[Point, Point]


class Wirer:
    def __init__(self, figure: Frame, context: Context, ahead: Side | None = None) -> None:
        """`ahead` is the way that a flow runs, which wires between its own items keep to."""
        self.context, self.ahead, self.shapes = context, ahead, named_shapes([figure])
        self.ports = {
            End(frame.id or "", name): port for frame in figure.frames() for name, port in frame.ports.items()
        }
        self.paths = wires_in([figure])
        self.outputs = {path.start: path for path in reversed(self.paths)}
        self.router = Router(figure, for_wires=True)
        self.frames = [shape.box for shape in self.shapes.values() if shape.body == "frame"]
        self.n_strays = 0
        """The labels that had to stand away from their wires."""

    def drawn(self, links: list[Link]) -> Frame:
        """Short wires go first and so take the inner lanes. Those from a port wait for the wire into it."""

        def turn(link: Link) -> tuple[bool, float]:
            return link.source in self.ports, max(self._distance(link.source, end) for end in link.targets)

        trees = (self._tree(link, f"wire {number}") for number, link in enumerate(sorted(links, key=turn)))
        return Frame([item for tree in trees for item in tree], comment="Extra wires")

    def _distance(self, one: End, other: End) -> float:
        return math.dist(
            *(
                self.ports[end][0] if end in self.ports else self.shapes[end.id].box.center
                for end in (one, other)
            )
        )

    def _direction(self, end: End) -> Side | None:
        return None if end.port or "/" in end.id or "." in end.id else self.ahead

    def _tree(self, link: Link, net: str) -> list[Item]:
        """The farthest target first, so that the others can branch off its wire."""
        style = self.context.theme.wire(dashed=link.dashed)
        sides = {target: branch.side for branch in link.branches for target in branch.targets}
        paths: dict[End, Path] = {}
        parts: list[Item] = []
        for target in sorted(sides, key=lambda end: -self._distance(link.source, end)):
            ends = self._around(target, False, sides[target])
            starts = [s._replace(cost=s.cost + 60 * bool(paths)) for s in self._starts(link, sides[target])]
            starts += [tap for path in paths.values() for tap in _taps(path, ends)]
            route = self.router.route(starts, ends) or _direct(starts[0], ends[0])
            path = paths[target] = arrow(route.points, style, net, route.start.id, target.id)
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
        source, ahead = link.source, self._direction(link.source)
        starts = self._around(source, True, side)
        if source in self.ports:
            point = self.ports[source][0]
            touching = (
                p for p in self.paths if min(math.dist(p.points[i], point) for i in (0, -1)) < EPSILON
            )
            return [*(tap for path in touching for tap in _taps(path, [])), *starts]
        if ahead is None:
            return starts
        if source.id not in self.outputs:
            # The output of a tower leaves from its top, even if a flank would be shorter.
            if link.dashed:
                return starts
            starts = [s._replace(cost=s.cost + 200 * (s.side != ahead)) for s in starts]
            if exit := self._exit(link, ahead):
                return [exit, *(s._replace(cost=s.cost + 400) for s in starts)]
            return starts
        # A solid wire carries the block's output, so it may branch off the wire that does. A dashed one
        # more often says something about the block itself.
        taps = _taps(self.outputs[source.id], [], first_run=True)
        return starts + [
            t._replace(cost=(150 if link.dashed else 10) + _toll(t.side, side, ahead)) for t in taps
        ]

    def _exit(self, link: Link, ahead: Side) -> Terminal | None:
        """Where a tower's output, going straight on, leaves the frames that hold none of its targets."""
        box = self.shapes[link.source.id].box
        targets = [self.shapes[target.id].box for target in link.targets]
        frames = [
            f for f in self.frames if f != box and f.contains(box) and not any(map(f.contains, targets))
        ]
        if not frames:
            return None
        start = box.anchor(ahead)
        point = start._replace(**{"x" if OUTWARD[ahead].x else "y": getattr(Box.around(frames), ahead)})
        is_clear = self.router.is_free(Box.through(start.towards(point, 2), point.towards(start, 2)).grown(1))
        return Terminal(point, ahead, link.source.id, rim=(start,)) if is_clear else None

    def _around(self, end: End, leaving: bool, asked: Side | None) -> list[Terminal]:
        """The places where a wire may leave or meet a part, each with its cost."""
        if end in self.ports:
            # The port itself, and places just beside it for a second wire.
            (point, side), beside = self.ports[end], (0, -4, 4)
            places = (point.moved(0, d) if OUTWARD[side].x else point.moved(d, 0) for d in beside)
            return [
                Terminal(place, side, end.id, 400 * bool(d)) for place, d in zip(places, beside, strict=True)
            ]
        shape, ahead, natural = self.shapes[end.id], self._direction(end), None
        if ahead is None:
            costs = {
                side: 1000.0 * (asked not in (None, side)) for side in OUTWARD if end.port in (None, side)
            }
        else:
            # A wire keeps to the flow's direction where that side is free, and otherwise takes a flank.
            natural = ahead if leaving else OPPOSITE[ahead]
            costs = {natural: 0.0, OPPOSITE[natural]: 200} | {
                side: 75 + _toll(side, asked, ahead) for side in _flanks(ahead)
            }
        found = [
            terminal for side, cost in costs.items() for terminal in self.router.terminals(shape, side, cost)
        ]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        return [t._replace(cost=t.cost + 130 * (t.side == natural and t.cost > 0)) for t in found]

    def _label(self, paragraph: Paragraph, runs: list[Run], source: str) -> Frame:
        """Beside the first run that has room for it, or else as near to the wire as there is room."""
        further = 0
        while True:
            for (a, b), share in product(runs, _SHARES):
                spot = a.towards(b, share * math.dist(a, b))
                for side, gap in (_BESIDE if abs(a.x - b.x) < EPSILON else _OVER).items():
                    text = paragraph.beside(
                        Box.through(spot), OUTWARD[side], gap + further, self.context.theme.muted
                    )
                    if self.router.is_free(room_for(text).grown(1.8)):
                        self.n_strays += further > 0
                        return Frame([text], source, pin=spot)
            further += 8


def _flanks(ahead: Side) -> tuple[Side, Side]:
    return ("top", "bottom") if OUTWARD[ahead].x else ("left", "right")


def _toll(side: Side, asked: Side | None, ahead: Side) -> float:
    """For the flank that is not wanted. Unless the spec chooses, that is the one where residuals run."""
    return 0 if side != _flanks(ahead)[asked in ("left", "top")] else 1000 if asked else 20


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
    return Route((*start.rim, start.point, end.point, *end.rim[::-1]), start, end, math.inf)
