"""Routes a spec's wires round what is laid out, and places their labels."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count, pairwise, product
from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.dress import faded, line_style
from attnfig.layout.elements import nodes
from attnfig.layout.frame import Frame
from attnfig.layout.look import Look
from attnfig.layout.paragraph import Paragraph, room_for
from attnfig.layout.passes.parts import End, Parts
from attnfig.layout.relations import direct
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.brackets import with_brackets
from attnfig.layout.relations.elbows import Elbows
from attnfig.layout.relations.lines import Lines
from attnfig.layout.relations.links import Branch, Link, resolved
from attnfig.layout.relations.titles import with_titles_aside
from attnfig.scene import Box, Color, Item, Path, Point, Side, Style
from attnfig.scene.geometry import EPSILON, OUTWARD
from attnfig.scene.primitives import polyline

if TYPE_CHECKING:
    from attnfig.spec.relations import Wire

_SHARES = sorted((step / 20 for step in range(1, 20)), key=lambda share: abs(share - 0.5))
_BESIDE: dict[Side, float] = {"right": 4, "left": 4}
_MANY = 9
"""A fan of more slanted lines is drawn thin, and one of over three times as many also pale."""
_OVER: dict[Side, float] = {"top": 2.5, "bottom": 2.5}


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
    figure = with_brackets(parts.frame.plus(wirer.drawn(links)), context.theme.rule())
    return with_titles_aside(figure), wirer.n_strays


class _Wirer:
    def __init__(
        self, figure: Frame, context: Context, ahead: Side | None, unordered: Container[str]
    ) -> None:
        self.elbows = Elbows(figure, context.theme.wire(), ahead, unordered)
        self.context, self.router = context, self.elbows.router
        self.lines = Lines(figure, self.elbows.ends.ports, self.router, ahead)
        self._coming: list[direct.Curve] = []
        """The wires at right angles that are likely to run straight, until they are routed."""
        self.n_strays = 0
        """The labels that had to stand away from their wires."""

    def drawn(self, links: list[Link]) -> Frame:
        """Wires that cannot give way come first."""
        fixed = [link for link in links if link.wire.route != "elbow"]
        shapes, elbows = self.elbows.shapes, [link for link in links if link.wire.route == "elbow"]
        for link in elbows if fixed else ():
            facing = (direct.facing(shapes[link.source.id], shapes[end.id]) for end in link.targets)
            self._coming += filter(None, facing)
        self.lines.busy += (point for line in self._coming for point in line)
        wires = [(link.wire, link.source, end) for link in fixed for end in link.targets]
        usual = self.context.theme.wire().width
        styles = (self._style(wire, self.context.look_of(wire.id, wire)) for wire, *_ in wires)
        curves = self.lines.curves(wires, [style.width - usual for style in styles])
        self._n_lines = Counter(
            id(wire) for (wire, *_), curve in zip(wires, curves, strict=True) if direct.is_slanted(curve)
        )
        # Curves that merge have one tip, on the shortest.
        by_length = sorted(curves, key=lambda curve: -math.dist(curve[0], curve[-1]))
        tipped = {curve[-1]: curve for curve in by_length}
        paths, remaining = [dict[End, Path]() for _ in fixed], iter(curves)
        for number, link in enumerate(fixed):
            for end, curve in zip(link.targets, remaining, strict=False):
                has_tip = len(curve) == 2 or tipped[curve[-1]] is curve
                path = arrow(
                    (curve[0], curve[-1]),
                    nodes.PLAIN,
                    f"line {number} {end}",
                    link.source.id,
                    end.id,
                    has_tip,
                )
                paths[number][end] = direct.shaped(path, curve)
            self.router.add([*paths[number].values()])
        frames = [self._finished(link, own, []) for link, own in zip(fixed, paths, strict=True)]
        self._coming.clear()
        for number, link in enumerate(self.elbows.in_turn(elbows)):
            labels = (one.paragraph(self.context) for one in link.branches if len(link.branches) > 1)
            widest = max((label.width for label in labels if label), default=0)
            frames.append(self._finished(link, *self.elbows.tree(link, f"wire {number}", widest)))
        return Frame(frames, comment="Extra wires")

    def _style(self, wire: Wire, look: Look) -> Style:
        theme = self.context.theme
        style = line_style(theme.wire(), look, self.context, look.color or look.paint)
        return style if wire.weight is None else theme.weighted(style, wire.weight)

    def _finished(self, link: Link, paths: dict[End, Path], joints: list[Point]) -> Frame:
        """In its look, with its labels."""
        wire, context = link.wire, self.context
        look = context.look_of(wire.id, wire, sort="line")
        context.warn_unused(f'"{wire.id}" is a wire', [context.edits.get(wire.id or "")], *wire.lacks)
        if self._n_lines[id(wire)] > _MANY and wire.weight is None:
            look = look._replace(thickness=look.thickness or "thin")
        color, style = look.color or look.paint, self._style(wire, look)
        crowding = max(0.25, min(1, math.sqrt(3 * _MANY / (self._n_lines[id(wire)] or 1))))
        opacity = round(crowding if wire.weight is None else 0.4 + 0.6 * math.sqrt(wire.weight), 2)
        items: list[Item] = [
            path._replace(
                style=style,
                opacity=opacity,
                arrow=path.arrow and wire.tips != "none" and not self.elbows.ends.runs_on(end.id),
                back_arrow=wire.tips == "both" and bool(path.start),
            )
            for end, path in paths.items()
        ]
        dot = Style(f"{style.name}-dot", style.stroke) if color else context.theme.dot()
        items += (nodes.joint(context, point)._replace(style=dot) for point in joints)
        ink = context.theme.line(color) if color else context.theme.ink
        for branch in link.branches:
            own = [paths[target] for target in branch.targets]
            runs = (run for path in own if not path.controls for run in pairwise(path.points))
            level = max((abs(a.x - b.x) for a, b in runs if abs(a.y - b.y) < EPSILON), default=0)
            if paragraph := branch.paragraph(context, look.bold, room=0.7 * level):
                items.append(self._label(paragraph, ink, own, link))
                self.router.add(items[-1:])
        frame = Frame(items, wire.id, "Wire" if wire.id else "", wire.mark, color)
        return faded(frame, context) if look.faded else frame

    def _label(self, paragraph: Paragraph, ink: Color, paths: list[Path], link: Link) -> Frame:
        """Beside the first run that has room for it, or else as near to the wire as there is room."""

        def is_ambiguous(place: tuple[Point, Point, float]) -> bool:
            text = paragraph.beside(Box.through(place[0]), *place[1:], ink)
            return self.router.is_by_another(room_for(text), paths, self._coming)

        spots = [*_spots(paths, link)]
        if link.wire.route == "elbow":
            # Of the two sides of the best spot, the one where it cannot be taken for something else's.
            spots[:2] = sorted(spots[:2], key=is_ambiguous)
        elif self.router.is_crossed(paths):
            # At the crossing it would be as near to the other wire.
            spots.sort(key=is_ambiguous)
        for further in count(0, 8 if link.wire.route == "elbow" else 3):
            for spot, outward, gap in spots:
                text = paragraph.beside(Box.through(spot), outward, gap + further, ink)
                room = room_for(text).grown(1.8 if link.wire.route == "elbow" else 0.9)
                if self.router.is_free(room) and not any(room.is_cut_by(*line) for line in self._coming):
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
        ranked = runs[::-1] if len(link.branches) > 1 else sorted(runs, key=lambda run: -math.dist(*run))
        far_end_of_loop = runs[1:2] if paths[0].start == paths[0].end else []
        for (a, b), share in product(far_end_of_loop + ranked, _SHARES):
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
        # The outside of a bend has more room.
        bulge = spot.moved(*(-(one + other) / 2 for one, other in zip(points[0], points[-1], strict=True)))
        sides = [*(_BESIDE if is_steep else _OVER).items()]
        if path.controls and abs(bulge.x if is_steep else bulge.y) > 3:
            outer = sides[(-bulge.x if is_steep else bulge.y) > 0]
            yield from ((spot, OUTWARD[outer[0]], outer[1] + extra) for extra in (0, lean, 2 * lean))
        for extra, (side, gap) in product((0, lean, 2 * lean), sides):
            yield spot, OUTWARD[side], gap + extra
