"""Wires at right angles: where each may leave and meet a part, and how those from one source branch."""

from __future__ import annotations

import math
from collections.abc import Container, Hashable, Iterator
from itertools import pairwise

from attnfig.layout.frame import Frame, wires_in
from attnfig.layout.passes.parts import End
from attnfig.layout.relations import direct
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.fans import Line, fans
from attnfig.layout.relations.links import Link
from attnfig.layout.relations.router import Router
from attnfig.layout.relations.tracks import TRACK, Route, Terminal
from attnfig.scene import Box, Path, Point, Side, Style, leaves, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD, distance_to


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
        tables = (
            frame for frame in figure.frames() if frame.lattice and frame.lattice.cell_size and frame.id
        )
        self._blank = {
            one.id for one in tables if not any(getattr(leaf, "label", None) for leaf in leaves([one]))
        }
        self._gathered: dict[Hashable, list[End]] = {}
        """The sources of the wires that may run together into one target."""
        self._pairs: set[tuple[End, End]] = set()
        self._fanned: dict[Hashable, dict[End, Path]] = {}

    def in_turn(self, links: list[Link]) -> list[Link]:
        """Short wires come first, and so take the inner lanes. One from a port waits for the wire into it."""
        self._pairs = {(link.source, target) for link in links for target in link.targets}
        for link in links:
            if key := _gathering(link):
                self._gathered.setdefault(key, []).append(link.source)

        def turn(link: Link) -> tuple[bool, bool, float]:
            # In a grid, the middles of facing sides go to the wires that run straight between them.
            is_straight = link.source.id in self.unordered and all(
                self._across(link, end) for end in link.targets
            )
            length = max(self._distance(link.source, end) for end in link.targets)
            return link.source in self.ports, not is_straight, length

        return sorted(links, key=turn)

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
        if key := _gathering(link):
            if key not in self._fanned:
                self._fanned[key] = self._fan(link.targets[0], self._gathered[key], True, net)
            if self._fanned[key]:
                return {link.targets[0]: self._fanned[key][link.source]}, []
        elif not any(branch.wire.side for branch in link.branches) and (
            fan := self._fan(link.source, link.targets, False, net)
        ):
            return fan, []
        sides = {target: branch.wire.side for branch in link.branches for target in branch.targets}
        labeled = {end for one in link.branches if one.label and len(one.targets) == 1 for end in one.targets}
        paths: dict[End, Path] = {}
        across = {target: None if side else self._across(link, target) for target, side in sides.items()}
        # The cells of one strip are all met from one of its long sides.
        cells = [end for end in sides if "." in end.id and not end.port]
        strip = Box.around(self.shapes[end.id].box for end in cells) if len(cells) > 1 else None
        is_comb = strip and len({end.item for end in cells}) == 1 and not all(across[end] for end in cells)
        short_sides = _flanks("top" if strip.width > strip.height else "left") if strip and is_comb else ()
        across |= dict.fromkeys(cells if is_comb else ())
        for target in sorted(sides, key=lambda end: (not across[end], -self._distance(link.source, end))):
            ends = self._around(target, False, sides[target]) + self._from_ahead(link.source, target)
            ends = [
                end._replace(cost=end.cost + 300 * (target in cells and end.side in short_sides))
                for end in ends
            ]
            # A wire that keeps to one side cannot branch off one on another. Nor is a neighbor's a trunk.
            branching = {end: path for end, path in paths.items() if not across[end]}
            trunks = (
                (end, path)
                for end, path in branching.items()
                if not (sides[end] and sides[target]) or sides[end] == sides[target]
            )
            starts = [
                s._replace(cost=s.cost + 60 * bool(branching)) for s in self._starts(link, sides[target])
            ]
            # A branch that runs against the flow is shorter at times, but harder to follow.
            back = (ahead := self._direction(target)) and OPPOSITE[ahead]
            taps = (tap for end, path in trunks for tap in _taps_of_branch(path, ends, end in labeled))
            starts += [tap._replace(cost=tap.cost + 40 * (tap.side == back)) for tap in taps]
            keep = self._line_to_keep(link.source, target, sides[target])
            route = across[target] or self.router.route(starts, ends, keep) or _direct(starts[0], ends[0])
            path = paths[target] = arrow(route.points, self.pen, net, route.start.id, target.id)
            self.router.add([path])
            self.paths.append(path)
        return paths, [path.points[0] for path in paths.values() if not path.start]

    def _line_to_keep(self, source: End, target: End, side: Side | None) -> tuple[Side, float] | None:
        """A wire with a side runs on that side of the middle of at least one of its ends."""
        if not side:
            return None
        middles = Box.through(*(self.shapes[end.id].box.center for end in (source, target)))
        return side, getattr(middles, OPPOSITE[side])

    def _from_ahead(self, source: End, target: End) -> list[Terminal]:
        """Along a row, a wire may come back down into a block that has no output there."""
        ahead = self._direction(target)
        if not ahead or source.id in self.outputs or target.id in self.outputs or source == target:
            return []
        one, other = (self.shapes[end.id].box.center[not OUTWARD[ahead].x] for end in (source, target))
        return self.router.terminals(self.shapes[target.id], ahead)[:1] if abs(one - other) < 1 else []

    def _fan(self, hub: End, others: list[End], inward: bool, net: str) -> dict[End, Path]:
        """By each of the others, its wire. There are none if a flow's direction rules, or room is lacking."""
        if len(others) < 2 or any(self._direction(end) or self._is_bound(end) for end in (hub, *others)):
            return {}
        sides = [
            side
            for side in OUTWARD
            if hub.port in (None, side) and all(end.port in (None, OPPOSITE[side]) for end in others)
        ]
        for lines in fans(self.shapes[hub.id], [self.shapes[end.id] for end in others], sides, inward):
            if all(map(self._is_open, lines)):
                paths = {
                    end: arrow(line, self.pen, net, *((end.id, hub.id) if inward else (hub.id, end.id)))
                    for end, line in zip(others, lines, strict=True)
                }
                self.router.add(paths.values())
                self.paths += paths.values()
                return paths
        return {}

    def _is_bound(self, end: End) -> bool:
        """Whether there is only one place to meet it."""
        return end in self.ports or end.id in self.router.free_sides

    def _is_open(self, line: Line) -> bool:
        points = line[0].towards(line[1], 1.5), *line[1:-1], line[-1].towards(line[-2], 1.5)
        is_free = all(self.router.is_free(Box.through(*run), frames=False) for run in pairwise(points))
        return is_free and not any(map(self.router.is_at_title, line))

    def _across(self, link: Link, target: End) -> Route | None:
        """The one straight line between neighbors that face each other, if nothing is in its way."""
        ends = link.source, target
        is_tree = len(link.targets) > 1 and any(map(self._direction, ends))
        if is_tree or any(end.port or self._is_bound(end) for end in ends):
            return None
        shapes = [self.shapes[end.id] for end in ends]
        # A wire there and a wire back stand either side of the middle.
        aside = 3 * ((target, link.source) in self._pairs) * (1 if link.source.id < target.id else -1)
        line = direct.facing(shapes[0], shapes[1], aside)
        if line and not aside and (cells := [shape.box for shape in shapes if "." in (shape.id or "")]):
            # Off its middle, a wire to a cell could be meant for the next one.
            axis = int(abs(line[0].y - line[1].y) < EPSILON)
            middle = min(cells, key=lambda box: box[axis + 2] - box[axis]).center[axis]
            fits = all(
                shape.box[axis] + 2 < middle < shape.box[axis + 2] - 2 and shape.outline != "circle"
                for shape in shapes
            )
            line = tuple(point._replace(**{"xy"[axis]: middle}) for point in line) if fits else line
        if not line or any(map(self.router.is_at_title, line)):
            return None
        # It may cross the blank cells of a matrix that it ends in.
        a, b = line
        for box in (self.shapes[id].box for end in ends if (id := end.id.partition(".")[0]) in self._blank):
            if (
                "." in f"{link.source.id}{target.id}"
                and (cut := box.clipped(a, b))
                and math.dist(*cut) < math.dist(a, b) - 3
            ):
                a, b = (cut[1], b) if math.dist(cut[0], a) < EPSILON else (a, cut[0])
        if not self.router.is_passable(a.towards(b, 1.5), b.towards(a, 1.5)):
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
            flank = 20 if shape.outline == "circle" and not leaving else 75
            costs = {natural: 0.0, OPPOSITE[natural]: 200} | {
                side: flank + _toll(side, asked, ahead) for side in _flanks(ahead)
            }
        found = [
            terminal for side, cost in costs.items() for terminal in self.router.terminals(shape, side, cost)
        ]
        # Beside the main wire is a last resort; the middle of a flank reads better.
        return [t._replace(cost=t.cost + 130 * (t.side == natural and t.cost > 0)) for t in found]


def _gathering(link: Link) -> Hashable:
    """What wires have in common that may share their last stretch. Dashes would fill each other's gaps."""
    wire = link.wire
    if len(link.targets) > 1 or wire.side or wire.dashed or wire.weight is not None or wire.tips == "both":
        return None
    return link.targets[0], repr(wire.looks()), wire.tips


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


def _taps_of_branch(path: Path, ends: list[Terminal], is_labeled: bool) -> Iterator[Terminal]:
    """A label names the last run of its branch, and would seem to name all that forks from that too."""
    for tap in _taps(path, ends):
        is_named = is_labeled and distance_to(tap.point, *path.points[-2:]) < EPSILON
        yield tap._replace(cost=tap.cost + 150 * is_named)


def _direct(start: Terminal, end: Terminal) -> Route:
    """The wire for ends that are walled in. The collision check then says what it passes through."""
    return Route((*start.rim, start.point, end.point, *end.rim[::-1]), start, end, math.inf)
