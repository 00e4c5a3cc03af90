"""Routes a spec's wires round what is laid out, and places their labels."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count, pairwise, product

from attnfig.layout.context import Context
from attnfig.layout.dress import faded, line_style
from attnfig.layout.elements import nodes
from attnfig.layout.frame import Frame, wires_in
from attnfig.layout.paragraph import Paragraph, room_for
from attnfig.layout.passes.parts import End, Parts
from attnfig.layout.relations import direct
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.links import Branch, Link, resolved
from attnfig.layout.relations.router import TRACK, Route, Router, Terminal
from attnfig.scene import Box, Color, Item, Path, Point, Shape, Side, Style, named_shapes
from attnfig.scene.geometry import EPSILON, OPPOSITE, OUTWARD
from attnfig.scene.primitives import polyline

_SHARES = sorted((step / 20 for step in range(1, 20)), key=lambda share: abs(share - 0.5))
_BESIDE: dict[Side, float] = {"right": 4, "left": 4}
_OVER: dict[Side, float] = {"top": 2.5, "bottom": 2.5}
_SIDE_BY_SIDE = 5.0

Run = tuple[Point, Point]


def with_wires(
    figure: Frame,
    branches: Sequence[Branch],
    context: Context,
    ahead: Side | None = None,
    unordered: Container[str] = (),
) -> tuple[Frame, int]:
    """`ahead` is the way that a flow runs. Wires keep to it, but for those of the `unordered` parts.

    Also tells how many labels had to stand away from their wires.
    """
    links = resolved(branches, parts := Parts(figure, context))
    wirer = _Wirer(parts.frame, context, ahead, unordered)
    return parts.frame.plus(wirer.drawn(links)), wirer.n_strays


class _Wirer:
    def __init__(
        self, figure: Frame, context: Context, ahead: Side | None, unordered: Container[str]
    ) -> None:
        self.unordered = unordered
        self.context, self.ahead, self.shapes = context, ahead, named_shapes([figure])
        self.ports = {
            End(frame.id or "", name): port for frame in figure.frames() for name, port in frame.ports.items()
        }
        self.paths = wires_in([figure])
        self.outputs = {path.start: path for path in reversed(self.paths)}
        self.router = Router(figure, for_wires=True)
        self.frames = [shape.box for shape in self.shapes.values() if shape.body == "frame"]
        self.hubs = {
            id: frame.hub
            for frame in figure.frames()
            if frame.hub
            for item in frame.items
            for id in [*named_shapes([item])]
            if _is_whole(id, item)
        }
        self.n_strays = 0
        """The labels that had to stand away from their wires."""

    def drawn(self, links: list[Link]) -> Frame:
        """Wires that cannot give way come first, and then the short ones, which so take the inner lanes.

        Those from a port wait for the wire into it.
        """

        def turn(link: Link) -> tuple[bool, float]:
            return link.source in self.ports, max(self._distance(link.source, end) for end in link.targets)

        fixed = [link for link in links if link.wire.route != "elbow"]
        pairs = [frozenset((link.source, target)) for link in fixed for target in link.targets]
        self._n_side_by_side, self._n_drawn = Counter(pairs), Counter[frozenset[End]]()
        paths = [
            {end: self._direct(link, end, f"line {n} {m}") for m, end in enumerate(link.targets)}
            for n, link in enumerate(fixed)
        ]
        frames = [self._finished(link, own, []) for link, own in zip(fixed, paths, strict=True)]
        for number, link in enumerate(
            sorted((link for link in links if link.wire.route == "elbow"), key=turn)
        ):
            frames.append(self._finished(link, *self._tree(link, f"wire {number}")))
        return Frame(frames, comment="Extra wires")

    def _finished(self, link: Link, paths: dict[End, Path], joints: list[Point]) -> Frame:
        """In its look, with its labels."""
        wire, context = link.wire, self.context
        look = context.look_of(wire.id, wire, sort="line")
        color, style = (
            look.color or look.paint,
            line_style(context.theme.wire(), look, context, look.color or look.paint),
        )
        if wire.weight is not None:
            style = style._replace(
                name=f"weighted-{style.name}", width=round(style.width * (0.6 + 1.9 * wire.weight), 2)
            )
        opacity = 1 if wire.weight is None else round(0.3 + 0.7 * math.sqrt(wire.weight), 2)
        items: list[Item] = [
            path._replace(
                style=style,
                opacity=opacity,
                arrow=wire.tips != "none",
                back_arrow=wire.tips == "both" and bool(path.start),
            )
            for path in paths.values()
        ]
        dot = Style(f"{style.name}-dot", style.stroke) if color else context.theme.dot()
        items += (nodes.joint(context, point)._replace(style=dot) for point in joints)
        ink = context.theme.line(color) if color else context.theme.muted
        for branch in link.branches:
            if paragraph := branch.paragraph(context, look.bold):
                items.append(self._label(paragraph, ink, [paths[target] for target in branch.targets], link))
                self.router.add(items[-1:])
        frame = Frame(items, wire.id, "Wire" if wire.id else "", wire.mark, color)
        return faded(frame, context) if look.faded else frame

    def _direct(self, link: Link, target: End, net: str) -> Path:
        ends, pair = (link.source, target), frozenset((link.source, target))
        aside = _SIDE_BY_SIDE * (self._n_drawn[pair] - (self._n_side_by_side[pair] - 1) / 2)
        self._n_drawn[pair] += 1
        one, other = (self._shape(end) for end in ends)
        first, last = (
            self.ports[end][1]
            if end in self.ports
            else next((side for side in OUTWARD if side == end.port), link.wire.side)
            for end in ends
        )
        hub, line = self.hubs.get(one.id or ""), None
        if link.wire.route == "straight" and one != other:
            line = direct.straight(one, other, (first, last), aside)
        elif hub and hub == self.hubs.get(other.id or "") and not (first or last) and one != other:
            line = direct.arc(one, other, hub, aside)
        line = line or direct.curve(one, other, (first, last), aside, self._cost)
        path = direct.shaped(
            arrow(line[::3] if len(line) > 2 else line, self.context.theme.wire(), net, one.id, other.id),
            line,
        )
        self.router.add([path])
        return path

    def _shape(self, end: End) -> Shape:
        """For a port, the sliver of the block that it is on."""
        shape = self.shapes[end.id]
        if end not in self.ports:
            return shape
        return shape._replace(box=Box.through(self.ports[end][0]), clearance=None)

    def _cost(self, curve: direct.Curve, start: Side, end: Side) -> float:
        """A curve should hit nothing, be short, and if it can, join facing edges along the flow."""
        runs = [*pairwise(polyline(direct.shaped(Path(curve, nodes.PLAIN), curve), 10))]
        cost = sum(math.dist(*run) + 300 * self.router.n_hits(*run) for run in runs)
        return cost + 14 * (end != OPPOSITE[start]) + 8 * (self.ahead not in (start, OPPOSITE[start]))

    def _distance(self, one: End, other: End) -> float:
        return math.dist(
            *(
                self.ports[end][0] if end in self.ports else self.shapes[end.id].box.center
                for end in (one, other)
            )
        )

    def _direction(self, end: End) -> Side | None:
        return None if end.port or end.id in self.unordered or "/" in end.id or "." in end.id else self.ahead

    def _tree(self, link: Link, net: str) -> tuple[dict[End, Path], list[Point]]:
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
            path = paths[target] = arrow(
                route.points, self.context.theme.wire(), net, route.start.id, target.id
            )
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

    def _label(self, paragraph: Paragraph, ink: Color, paths: list[Path], link: Link) -> Frame:
        """Beside the first run that has room for it, or else as near to the wire as there is room."""
        for further in count(0, 8 if link.wire.route == "elbow" else 3):
            for spot, outward, gap in _spots(paths, link):
                text = paragraph.beside(Box.through(spot), outward, gap + further, ink)
                if self.router.is_free(room_for(text).grown(1.8 if link.wire.route == "elbow" else 0.5)):
                    self.n_strays += further > 3
                    if link.wire.route == "elbow":
                        return Frame([text], None if link.wire.id else link.source.id, pin=spot)
                    return Frame([text], after=[paths[0].start or "", paths[0].end or ""])
        raise AssertionError("there is room beyond the figure")


def _spots(paths: list[Path], link: Link) -> Iterator[tuple[Point, Point, float]]:
    """Places on the wires for a label, the best first, each with the way that it then stands and its gap."""
    if link.wire.route == "elbow":
        runs = [run for path in paths for run in pairwise(path.points)]
        # Where the tree has other branches, only the last stretch is this one's alone.
        for (a, b), share in product(
            runs[::-1] if len(link.branches) > 1 else sorted(runs, key=lambda run: -math.dist(*run)), _SHARES
        ):
            for side, gap in (_BESIDE if abs(a.x - b.x) < EPSILON else _OVER).items():
                yield a.towards(b, share * math.dist(a, b)), OUTWARD[side], gap
        return
    for path, share in product(paths, _SHARES[:11]):
        points = polyline(path, 20)
        a, b = points[int(share * (len(points) - 1)) :][:2]
        spot = a if path.controls else a.towards(b, share * math.dist(a, b))
        is_steep = abs(a.y - b.y) > abs(a.x - b.x)
        # Beside a slanted wire, only a corner of the label comes near it.
        lean = 5 * min(abs(a.x - b.x), abs(a.y - b.y)) / max(abs(a.x - b.x), abs(a.y - b.y), EPSILON)
        for extra, (side, gap) in product((0, lean, 2 * lean), (_BESIDE if is_steep else _OVER).items()):
            yield spot, OUTWARD[side], gap + extra


def _is_whole(id: str, item: Item) -> bool:
    """Whether a shape is that of the whole item, and not of something in it."""
    return named_shapes([item])[id].box.contains(
        Box.around(shape.box for shape in named_shapes([item]).values())
    )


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
