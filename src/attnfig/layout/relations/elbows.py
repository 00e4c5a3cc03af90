"""Wires at right angles: where each may leave and meet a part, and how those from one source branch."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from itertools import pairwise

from attnfig.layout.frame import Frame, wires_in
from attnfig.layout.passes.parts import End
from attnfig.layout.relations import direct
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.links import Link
from attnfig.layout.relations.router import TRACK, Route, Router, Terminal
from attnfig.scene import Box, Path, Point, Side, Style, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD


class Elbows:
    def __init__(self, figure: Frame, pen: Style, ahead: Side | None, unordered: Container[str]) -> None:
        """`ahead` is the way that a flow runs. Wires keep to it, but for those of the `unordered` parts."""
        self.pen, self.ahead, self.unordered, self.shapes = pen, ahead, unordered, named_shapes([figure])
        self.ports = {
            End(frame.id or "", name): port for frame in figure.frames() for name, port in frame.ports.items()
        }
        self.paths = wires_in([figure])
        self.outputs = {path.start: path for path in reversed(self.paths)}
        self.router = Router(figure, for_wires=True)
        self.frames = [shape.box for shape in self.shapes.values() if shape.body == "frame"]

    def turn(self, link: Link) -> tuple[bool, float]:
        """Short wires come first, and so take the inner lanes. One from a port waits for the wire into it."""
        return link.source in self.ports, max(self._distance(link.source, end) for end in link.targets)

    def _distance(self, one: End, other: End) -> float:
        return math.dist(
            *(
                self.ports[end][0] if end in self.ports else self.shapes[end.id].box.center
                for end in (one, other)
            )
        )

    def _direction(self, end: End) -> Side | None:
        return None if end.port or end.id in self.unordered or "/" in end.id or "." in end.id else self.ahead

    def tree(self, link: Link, net: str) -> tuple[dict[End, Path], list[Point]]:
        """Its paths and joints. The farthest target comes first, so that others can branch off its wire."""
        sides = {target: branch.wire.side for branch in link.branches for target in branch.targets}
        paths: dict[End, Path] = {}
        for target in sorted(sides, key=lambda end: -self._distance(link.source, end)):
            ends = self._around(target, False, sides[target])
            starts = [s._replace(cost=s.cost + 60 * bool(paths)) for s in self._starts(link, sides[target])]
            # A wire that keeps to one side cannot branch off one on another.
            trunks = (
                path
                for end, path in paths.items()
                if not (sides[end] and sides[target]) or sides[end] == sides[target]
            )
            starts += [tap for path in trunks for tap in _taps(path, ends)]
            route = (
                self._across(link, target) or self.router.route(starts, ends) or _direct(starts[0], ends[0])
            )
            path = paths[target] = arrow(route.points, self.pen, net, route.start.id, target.id)
            self.router.add([path])
            self.paths.append(path)
        return paths, [path.points[0] for path in paths.values() if not path.start]

    def _across(self, link: Link, target: End) -> Route | None:
        """The one straight line between neighbors that face each other, if nothing is in its way."""
        if len(link.targets) > 1 or link.source.port or target.port or link.wire.side:
            return None
        line = direct.facing(self.shapes[link.source.id], self.shapes[target.id])
        if not line or not self.router.is_free(
            Box.through(line[0].towards(line[1], 1.5), line[1].towards(line[0], 1.5)), frames=False
        ):
            return None
        return Route(line, Terminal(line[0], "top", link.source.id), Terminal(line[1], "top", target.id), 0)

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
            if link.wire.dashed:
                return starts
            starts = [s._replace(cost=s.cost + 200 * (s.side != ahead)) for s in starts]
            if exit := self._exit(link, ahead):
                return [exit, *(s._replace(cost=s.cost + 400) for s in starts)]
            return starts
        # A solid wire carries the block's output, so it may branch off the wire that does. A dashed one
        # more often says something about the block itself.
        taps = _taps(self.outputs[source.id], [], first_run=True)
        return starts + [
            t._replace(cost=(150 if link.wire.dashed else 10) + _toll(t.side, side, ahead)) for t in taps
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
                    Terminal(a.towards(b, distance), side)
                    for side in _flanks("top" if upright else "left")[:: -1 if upright else 1]
                )


def _direct(start: Terminal, end: Terminal) -> Route:
    """The wire for ends that are walled in. The collision check then says what it passes through."""
    return Route((*start.rim, start.point, end.point, *end.rim[::-1]), start, end, math.inf)
