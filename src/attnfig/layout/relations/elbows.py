"""Wires at right angles: the order in which they are routed, and how those from one source branch."""

from __future__ import annotations

import math
from collections.abc import Container, Hashable, Iterable
from functools import partial
from itertools import chain, pairwise, product

from attnfig.layout.frame import Frame, has_ink, wires_in
from attnfig.layout.passes.parts import End
from attnfig.layout.relations import direct
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.elbow_ends import Ends, flank_toll, flanks_of, taps_of_branch
from attnfig.layout.relations.fans import Line, fans, tee
from attnfig.layout.relations.links import Link
from attnfig.layout.relations.router import Router
from attnfig.layout.relations.tracks import Route, Terminal
from attnfig.scene import Box, Path, Point, Side, Style, leaves, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD

_LABEL_MARGIN = 4.0
_FOR_ITS_FRAME = 200.0
"""How much dearer a route may be, to stay in the frame that holds both its ends."""
_LOOP_RUN, _HALF_LOOP = 14.0, 7.0
_BESIDE_A_WIRE = 6.0


class Elbows:
    def __init__(self, figure: Frame, pen: Style, ahead: Side | None, unordered: Container[str]) -> None:
        """`ahead` is the way that a flow runs. Wires keep to it, but for those of the `unordered` parts."""
        self.pen, self.unordered, self.shapes = pen, unordered, named_shapes([figure])
        self.paths = wires_in([figure])
        self.router = Router(figure, for_wires=True)
        self.ends = Ends(figure, self.shapes, self.paths, self.router, ahead, unordered)
        self._drawn_frames = [
            shape.box for shape in self.shapes.values() if shape.body == "frame" and has_ink(shape)
        ]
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
        """Short wires come first, and so take the inner lanes. One from a port waits for the wire into it.

        Loops come last, since any free edge will do for them.
        """
        self._pairs = {(link.source, target) for link in links for target in link.targets}
        for link in links:
            if key := _gathering(link):
                self._gathered.setdefault(key, []).append(link.source)

        def turn(link: Link) -> tuple[bool, bool, bool, float]:
            # In a grid, the middles of facing sides go to the wires that run straight between them.
            is_straight = link.source.id in self.unordered and all(
                self._across(link, end) for end in link.targets
            )
            length = max(self._distance(link.source, end) for end in link.targets)
            is_loop = link.targets == [link.source] and not link.source.port
            return is_loop, link.source in self.ends.ports, not is_straight, length

        return sorted(links, key=turn)

    def _distance(self, one: End, other: End) -> float:
        return math.dist(
            *(
                self.ends.ports[end][0] if end in self.ends.ports else self.shapes[end.id].box.center
                for end in (one, other)
            )
        )

    def tree(self, link: Link, net: str, label_width: float) -> tuple[dict[End, Path], list[Point]]:
        """Its paths and joints. The farthest target comes first, so that others can branch off its wire.

        `label_width` is that of the widest label that has to fit on the last run of a branch.
        """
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
        if link.source in sides:
            across[link.source] = self._loop(link.source, sides[link.source])
        # The cells of one strip are all met from one of its long sides.
        cells = [end for end in sides if "." in end.id and not end.port]
        strip = Box.around(self.shapes[end.id].box for end in cells) if len(cells) > 1 else None
        is_comb = strip and len({end.item for end in cells}) == 1 and not all(across[end] for end in cells)
        short_sides = flanks_of("top" if strip.width > strip.height else "left") if strip and is_comb else ()
        across |= dict.fromkeys(cells if is_comb else ())
        need_room = [end for end in sides if end in labeled and not across[end]]
        for target in sorted(sides, key=lambda end: (not across[end], -self._distance(link.source, end))):
            ends = self.ends.around(target, False, sides[target]) + self.ends.from_ahead(link.source, target)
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
                s._replace(cost=s.cost + 60 * bool(branching)) for s in self.ends.starts(link, sides[target])
            ]
            # A branch that runs against the flow is shorter at times, but harder to follow.
            back = (ahead := self.ends.direction(target)) and OPPOSITE[ahead]
            taps = (tap for end, path in trunks for tap in taps_of_branch(path, ends, end in labeled))
            starts += [tap._replace(cost=tap.cost + 40 * (tap.side == back)) for tap in taps]
            waiting = [end for end in need_room if end != target and end not in paths]
            route = across[target] or self._searched(
                link.source, target, sides[target], starts, ends, self._beside(waiting, label_width)
            )
            path = paths[target] = arrow(route.points, self.pen, net, route.start.id, target.id)
            self.router.add([path])
            self.paths.append(path)
        return paths, [path.points[0] for path in paths.values() if not path.start]

    def _searched(
        self,
        source: End,
        target: End,
        side: Side | None,
        starts: list[Terminal],
        ends: list[Terminal],
        room: list[Box],
    ) -> Route:
        """If it can be, round the `room` for other labels and within the frame that holds both ends."""
        keep, find = self._line_to_keep(source, target, side), partial(self.router.route, starts, ends)
        route = (find(keep, reserved=room) if room else None) or find(keep) or _direct(starts[0], ends[0])
        if route.start.point == route.end.point and source == target:
            # A loop has to end elsewhere than it starts.
            others = [end for end in ends if end.point != route.start.point]
            route = (others and self.router.route([route.start], others, keep)) or route
        both = Box.around(self.shapes[end.id].box for end in (source, target)).grown(1)
        frame = min(
            (box for box in self._drawn_frames if box.contains(both)), key=lambda box: box.width, default=None
        )
        if frame is None or frame.contains(Box.through(*route.points)):
            return route
        walls = (Box.through(*edge).grown(0.1) for edge in frame.grown(4).edges())
        return find(keep, route.cost + _FOR_ITS_FRAME, reserved=walls) or route

    def _beside(self, ends: Iterable[End], width: float) -> list[Box]:
        """The free room at their left and right, through which a level run with a label may come."""
        boxes = (self.shapes[end.id].box for end in ends if not end.port)
        runs = (
            Box.through(
                *(box.anchor(side).moved(OUTWARD[side].x * d, 0) for d in (2, width + _LABEL_MARGIN))
            ).grown(1)
            for box in boxes
            for side in flanks_of("top")
        )
        return [*filter(self.router.is_free, runs)]

    def _line_to_keep(self, source: End, target: End, side: Side | None) -> tuple[Side, float] | None:
        """A wire with a side runs on that side of the middle of at least one of its ends."""
        if not side:
            return None
        middles = Box.through(*(self.shapes[end.id].box.center for end in (source, target)))
        return side, getattr(middles, OPPOSITE[side])

    def _fan(self, hub: End, others: list[End], inward: bool, net: str) -> dict[End, Path]:
        """By each of the others, its wire. There are none if a flow's direction rules, or room is lacking."""
        if len(others) < 2 or any(
            self.ends.direction(end) or self.ends.is_bound(end) for end in (hub, *others)
        ):
            return {}
        sides = [
            side
            for side in OUTWARD
            if hub.port in (None, side) and all(end.port in (None, OPPOSITE[side]) for end in others)
        ]
        shape = self.shapes[hub.id]
        edges = [(self.shapes[end.id], side) for end in others for side in OUTWARD if end.port == side]
        is_tee = len(others) == len(edges) == 2 and edges[0][1] == OPPOSITE[edges[1][1]]
        tees = (tee(shape, side, edges, inward) for side in OUTWARD if is_tee and hub.port in (None, side))
        for lines in chain(fans(shape, [self.shapes[end.id] for end in others], sides, inward), tees):
            if lines and all(map(self._is_open, lines)):
                paths = {
                    end: arrow(line, self.pen, net, *((end.id, hub.id) if inward else (hub.id, end.id)))
                    for end, line in zip(others, lines, strict=True)
                }
                self.router.add(paths.values())
                self.paths += paths.values()
                return paths
        return {}

    def _is_open(self, line: Line) -> bool:
        points = line[0].towards(line[1], 1.5), *line[1:-1], line[-1].towards(line[-2], 1.5)
        is_free = all(self.router.is_free(Box.through(*run), frames=False) for run in pairwise(points))
        return is_free and not any(map(self.router.terminals.is_at_title, line))

    def _across(self, link: Link, target: End) -> Route | None:
        """The one straight line between neighbors that face each other, if nothing is in its way."""
        ends = link.source, target
        is_tree = len(link.targets) > 1 and any(map(self.ends.direction, ends))
        if is_tree or any(end.port or self.ends.is_bound(end) for end in ends):
            return None
        shapes = [self.shapes[end.id] for end in ends]
        # A wire there and a wire back stand either side of the middle.
        aside = 3.0 * ((target, link.source) in self._pairs) * (1 if link.source.id < target.id else -1)
        if self.ends.is_side_input(*ends) or self.ends.is_side_input(*ends[::-1]):
            aside = _BESIDE_A_WIRE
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
        if not line or any(map(self.router.terminals.is_at_title, line)):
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

    def _loop(self, end: End, asked: Side | None) -> Route | None:
        """Out of a free edge and back into it, against the flow."""
        shape, ahead = self.shapes[end.id], self.ends.direction(end) or "top"
        if end.port or "." in end.id or shape.outline == "circle" or shape.body == "frame":
            return None
        flanks = sorted(flanks_of(ahead), key=lambda side: flank_toll(side, asked, ahead))
        sides = flanks[:1] if asked else [*flanks, ahead, OPPOSITE[ahead]]
        # At the middle of a side, or else towards a corner.
        for towards, side in product((0, 1, -1), sides):
            reach = (shape.box.height if OUTWARD[side].x else shape.box.width) / 2 - 3.5
            half = min(_HALF_LOOP, reach)
            middle = towards * (reach - half)
            a, b = (shape.box.anchor(side, middle + sign * half * sum(OUTWARD[ahead])) for sign in (1, -1))
            out = [_LOOP_RUN * step for step in OUTWARD[side]]
            line = a, a.moved(*out), b.moved(*out), b
            is_bare = getattr(shape.clearance or shape.box, side) == getattr(shape.box, side)
            room = Box.through(a.towards(line[1], 4), line[2]).grown(2.5)
            if is_bare and half >= _HALF_LOOP / 2 and self.router.is_free(room, frames=False):
                return Route(line, Terminal(a, side, end.id), Terminal(b, side, end.id), 0)
        return None


def _gathering(link: Link) -> Hashable:
    """What wires have in common that may share their last stretch. Dashes would fill each other's gaps."""
    wire = link.wire
    if len(link.targets) > 1 or wire.side or wire.dashed or wire.weight is not None or wire.tips == "both":
        return None
    return link.targets[0], repr(wire.looks()), wire.tips


def _direct(start: Terminal, end: Terminal) -> Route:
    """The wire for ends that are walled in. The collision check then says what it passes through."""
    return Route((*start.rim, start.point, end.point, *end.rim[::-1]), start, end, math.inf)
