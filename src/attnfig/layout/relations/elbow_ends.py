"""Which sides and wires a right-angled wire may start from and end on, given the way that a flow runs."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Mapping
from itertools import pairwise

from attnfig.layout.frame import Frame
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.links import Link
from attnfig.layout.relations.router import Router
from attnfig.layout.relations.tracks import TRACK, Terminal
from attnfig.scene import Box, Path, Point, Shape, Side
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD, distance_to

_FOR_A_SHARED_EDGE = 200.0
"""More than a second place on a wide edge costs, and less than one at a corner."""


class Ends:
    def __init__(
        self,
        figure: Frame,
        shapes: Mapping[str, Shape],
        paths: list[Path],
        router: Router,
        ahead: Side | None,
        unordered: Container[str],
    ) -> None:
        """`paths` are the figure's wires, and gain each further one as it is routed."""
        self.shapes, self.paths, self.router = shapes, paths, router
        self.ahead, self.unordered = ahead, unordered
        self.ports = {
            End(frame.id or "", name): port for frame in figure.frames() for name, port in frame.ports.items()
        }
        self.outputs = {path.start: path for path in reversed(paths)}
        self.frames = [shape.box for shape in shapes.values() if shape.body == "frame"]

    def direction(self, end: End) -> Side | None:
        return None if end.port or end.id in self.unordered or "/" in end.id or "." in end.id else self.ahead

    def is_bound(self, end: End) -> bool:
        """Whether there is only one place to meet it."""
        return end in self.ports or end.id in self.router.terminals.free_sides

    def runs_on(self, id: str) -> bool:
        """Whether it is a mere point at which a wire of the flow starts, as before a residual."""
        return id in self.outputs and self.shapes[id].box.width == 0

    def is_side_input(self, source: End, target: End) -> bool:
        """Whether the flow itself joins them, with a straight wire across its direction."""
        path, ahead = self.outputs.get(source.id), self.direction(target)
        if not (path and ahead and path.end == target.id):
            return False
        return (path.box.width if OUTWARD[ahead].x else path.box.height) < EPSILON

    def from_ahead(self, source: End, target: End) -> list[Terminal]:
        """Along a row, a wire may come back down into a block that has no output there."""
        ahead = self.direction(target)
        if not ahead or source.id in self.outputs or target.id in self.outputs or source == target:
            return []
        one, other = (self.shapes[end.id].box.center[not OUTWARD[ahead].x] for end in (source, target))
        return self.router.terminals.of(self.shapes[target.id], ahead)[:1] if abs(one - other) < 1 else []

    def starts(self, link: Link, side: Side | None) -> list[Terminal]:
        source, ahead = link.source, self.direction(link.source)
        starts = self.around(source, True, side)
        if source in self.ports:
            point = self.ports[source][0]
            touching = (
                p for p in self.paths if min(math.dist(p.points[i], point) for i in (0, -1)) < EPSILON
            )
            return [*(tap for path in touching for tap in _taps(path, [])), *starts]
        if source.port:
            return [*starts, *self._taps_at_edge(link, starts[0].point)]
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
            t._replace(cost=(150 if link.wire.dashed else 10) + flank_toll(t.side, side, ahead)) for t in taps
        ]

    def _taps_at_edge(self, link: Link, middle: Point) -> Iterator[Terminal]:
        """A narrow edge has room for one wire, so a second branches off that."""
        for path in self.paths:
            if path.start == link.source.id and math.dist(path.points[0], middle) < EPSILON:
                ends = [end for target in link.targets for end in self.around(target, False, None)]
                yield from (
                    tap._replace(cost=_FOR_A_SHARED_EDGE) for tap in _taps(path, ends, first_run=True)
                )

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

    def around(self, end: End, leaving: bool, asked: Side | None) -> list[Terminal]:
        """The places where a wire may leave or meet a part, each with its cost."""
        if end in self.ports:
            # The port itself, and places just beside it for a second wire.
            (point, side), beside = self.ports[end], (0, -4, 4)
            places = (point.moved(0, d) if OUTWARD[side].x else point.moved(d, 0) for d in beside)
            return [
                Terminal(place, side, end.id, 400 * bool(d)) for place, d in zip(places, beside, strict=True)
            ]
        shape, ahead, natural = self.shapes[end.id], self.direction(end), None
        # A side input stands beside the flow, so it may be entered from any side.
        if (
            not leaving
            and end.id in self.outputs
            and self.is_side_input(end, End(self.outputs[end.id].end or ""))
        ):
            ahead = None
        if ahead is None:
            costs = {
                side: 1000.0 * (asked not in (None, side)) for side in OUTWARD if end.port in (None, side)
            }
        else:
            # A wire keeps to the flow's direction where that side is free, and otherwise takes a flank.
            natural = ahead if leaving else OPPOSITE[ahead]
            flank = 20 if shape.outline == "circle" and not leaving else 75
            costs = {natural: 0.0, OPPOSITE[natural]: 200} | {
                side: flank + flank_toll(side, asked, ahead) for side in flanks_of(ahead)
            }
        found = [
            terminal
            for side, cost in costs.items()
            for terminal in self.router.terminals.of(shape, side, cost)
        ]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        return [t._replace(cost=t.cost + 130 * (t.side == natural and t.cost > 0)) for t in found]


def flanks_of(ahead: Side) -> tuple[Side, Side]:
    return ("top", "bottom") if OUTWARD[ahead].x else ("left", "right")


def flank_toll(side: Side, asked: Side | None, ahead: Side) -> float:
    """For the flank that is not wanted. Unless the spec chooses, that is the one where residuals run."""
    return 0 if side != flanks_of(ahead)[asked in ("left", "top")] else 1000 if asked else 20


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
                    for side in flanks_of("top" if upright else "left")[:: -1 if upright else 1]
                )


def taps_of_branch(path: Path, ends: list[Terminal], is_labeled: bool) -> Iterator[Terminal]:
    """A label names the last run of its branch, and would seem to name all that forks from that too."""
    for tap in _taps(path, ends):
        is_named = is_labeled and distance_to(tap.point, *path.points[-2:]) < EPSILON
        yield tap._replace(cost=tap.cost + 150 * is_named)
