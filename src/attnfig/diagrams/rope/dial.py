"""One pair of dimensions as a plane, in which the query and the key turn. A vector is a complex number."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, extent
from attnfig.layout.paragraph import Paragraph, room_for
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Color, Item, Path, Point, Shape, Strokes, Style, Text
from attnfig.scene.primitives import polyline
from attnfig.text.label import parse_label

_ORIGIN = Point(0, 0)
_RING, _SHORTEST_ARROW, _WEDGE = 6.0, 7.0, 0.4
_SMALL = 46
"""A plane of a smaller radius has shorter labels."""
_ASIDE = [math.radians(side * step) for step in range(0, 181, 6) for side in (1, -1)]


class Turn(NamedTuple):
    start: complex
    position: int


class Plane(NamedTuple):
    id: str
    number: int
    dimensions: tuple[int, int]
    """As they are printed, like its number."""
    speed: float
    q: Turn
    k: Turn

    @property
    def reach(self) -> float:
        """The length of its longer vector."""
        return max(abs(self.q.start), abs(self.k.start))


def pen(paint: str, context: Context, is_before: bool = False) -> Style:
    wire, color = context.theme.wire(), context.theme.line(paint)
    if is_before:
        return Style(f"{color.name}-before", None, color, 0.8 * wire.width, "dashed")
    return Style(f"{color.name}-vector", None, color, 1.7 * wire.width)


def wedge_style(context: Context) -> Style:
    return Style(
        "wedge", context.theme.fill("attention"), context.theme.edge("attention"), context.theme.rule().width
    )


class Dial:
    """Round the origin. The turns are arcs outside the disk, so that none crosses a vector."""

    def __init__(self, plane: Plane, radius: float, context: Context) -> None:
        self.plane, self.radius, self.context, theme = plane, radius, context, context.theme
        self.box = Box.at(_ORIGIN, 2 * radius, 2 * radius)
        axes = (_at(radius, math.pi), _at(radius, 0)), (_at(radius, -math.pi / 2), _at(radius, math.pi / 2))
        disk = theme.cell_rule()._replace(name="disk", fill=theme.fill(context.paint_of(plane.id, "frame")))
        self.items: list[Item] = [
            Shape(None, self.box, disk, None, "circle", "trim"),
            Strokes(axes, theme.rule()),
        ]
        self._lines: list[tuple[Point, Point]] = [*axes]
        self._taken: list[Box] = []
        turns = [("k", "key", plane.k), ("q", "query", plane.q)]
        turns = [
            (name, context.paint_of(name.upper(), paint), turn) for name, paint, turn in turns if turn.start
        ]
        lengths = [radius * abs(turn.start) / plane.reach for *_, turn in turns]
        angles = [(cmath.phase(turn.start), turn.position * plane.speed % math.tau) for *_, turn in turns]
        ends = [*map(sum, angles)]
        self._directions = [*ends, *(start for start, _ in angles)]
        self._wedge = min(_WEDGE * radius, 0.7 * min(lengths, default=0))
        if len(ends) == 2:
            self._add_wedge(ends[0], math.remainder(ends[1] - ends[0], math.tau))
        # The second arc goes further out only if the two would meet.
        is_crowded = len(turns) == 2 and any(
            (b - a + 0.1) % math.tau < sweep + 0.2 for (a, sweep), (b, _) in (angles, angles[::-1])
        )
        rings = [radius + _RING, radius + _RING * (1 + is_crowded)][: len(turns)]
        drawn = [*zip(turns, lengths, angles, rings, strict=True)]
        for (_, paint, _), length, (start, sweep), ring in drawn:
            self._turn(paint, length, start, sweep, ring)
        for dimension, is_upright in zip(plane.dimensions, (False, True), strict=True):
            self._label_axis(dimension, is_upright)
        for (name, paint, turn), length, (start, sweep), _ in drawn:
            color = theme.line(paint)
            self._name(rf"$\tilde{{{name}}}$", color, length, start + sweep)
            if turn.position:
                self._name(f"${name}$", color, length, start)
        for (name, paint, turn), _, (start, sweep), ring in drawn:
            self._angle("m" if name == "q" else "n", turn, theme.line(paint), ring, start + sweep / 2)
        if len(ends) == 2:
            self._label_wedge(ends[0], math.remainder(ends[1] - ends[0], math.tau))

    def titled(self, top: float) -> Frame:
        """With its title above the height `top`."""
        plane, context = self.plane, self.context
        (x, y), speed = plane.dimensions, rf"$\theta_{{{plane.number}}}$ = {_degrees(plane.speed)}"
        default = f"Pair {plane.number}: dimensions {x}, {y}\n{speed} per position"
        if self.radius < _SMALL:
            default = f"Pair {plane.number}: dims {x}, {y}\n{speed}"
        label = context.label_of(plane.id, parse_label(default))
        title = context.paragraph(label, max(110, 2.5 * self.radius), context.small)
        words = (
            [title.at(Point(0, top - context.v_gap(6, 2) - title.height / 2), context.theme.ink)]
            if title.lines
            else []
        )
        items = [*self.items, *words]
        return Frame([Shape(plane.id, extent(items), PLAIN, body="frame"), *items], plane.id, plane.id)

    def _add_wedge(self, start: float, sweep: float) -> None:
        arc = _arc(self._wedge, start, sweep, wedge_style(self.context))
        self.items.append(arc._replace(points=(*arc.points, _ORIGIN), closed=True))
        self._lines += pairwise(polyline(arc, 4))

    def _label_wedge(self, start: float, sweep: float) -> None:
        """Only if there is room between the two vectors."""
        label = self.context.paragraph(
            parse_label(f"{abs(math.degrees(sweep)):.0f}°"), size=self.context.smallest
        )
        steps = product((9, 12, 15), (0.5, 0.35, 0.65, 0.2, 0.8))
        places = (_at(self._wedge + gap, start + share * sweep) for gap, share in steps)
        self._put(label, self.context.theme.edge("attention"), places)

    def _label_axis(self, dimension: int, is_upright: bool) -> None:
        """Inside the disk, at the positive end unless vectors crowd it. The title names both axes anyway."""

        def n_near(end: int) -> int:
            return sum(end * math.cos(one - is_upright * math.pi / 2) > 0.8 for one in self._directions)

        ends = sorted(((1, "+"), (-1, "−")), key=lambda end: n_near(end[0]) > 1)
        for end, sign in ends if self.radius >= _SMALL else ():
            label = self.context.paragraph(
                parse_label(f"${sign}$dim {dimension}"), size=self.context.smallest
            )
            x, y = label.width / 2 + 2, label.height / 2 + 1
            reach = math.sqrt(max(0, self.radius**2 - (2 * (x if is_upright else y)) ** 2))
            places = (
                Point(side * x, end * (y - reach)) if is_upright else Point(end * (reach - x), side * y)
                for side in (1, -1)
            )
            if self._put(label, self.context.theme.muted, places):
                return

    def _turn(self, paint: str, length: float, start: float, sweep: float, ring: float) -> None:
        context, end = self.context, start + sweep
        thin = pen(paint, context)._replace(
            name=f"{context.theme.line(paint).name}-turn", width=context.theme.wire().width
        )
        paths = [arrow((_ORIGIN, _at(length, end)), pen(paint, context), tip=length > _SHORTEST_ARROW)]
        if sweep:
            before = arrow(
                (_ORIGIN, _at(length, start)), pen(paint, context, True), tip=length > _SHORTEST_ARROW
            )
            arc = _arc(ring, start, sweep, thin)._replace(arrow=ring * sweep > _SHORTEST_ARROW)
            paths = [before, arc, *paths]
            rays = tuple((_at(length, angle), _at(ring + 2, angle)) for angle in (start, end))
            self.items.append(Strokes(rays, thin._replace(name=f"{thin.name}-ray", width=0), 0.45))
            self._lines += rays
        paths = [path for path in paths if len(path.points) > 1]
        self.items += paths
        self._lines += (line for path in paths for line in pairwise(polyline(path, 4)))
        self._taken += (Box.at(path.points[-1], 4, 4) for path in paths)

    def _name(self, source: str, color: Color, length: float, angle: float) -> None:
        """Near the tip of its vector, and if it can on the side away from the nearest other one."""
        others = (math.remainder(other - angle, math.tau) for other in self._directions)
        side = -math.copysign(1, min((one for one in others if one), key=abs, default=-1))
        label = self.context.paragraph(parse_label(source))
        places = (
            _at(length * along, angle).moved(*_at(gap, angle + turn * math.pi / 2))
            for gap, turn, along in product((8.5, 11), (side, -side), (0.82, 0.7, 1, 0.55))
        )
        if not self._put(label, color, places):
            self._outside(label, color, length, angle, _ASIDE[:9])

    def _angle(self, position: str, turn: Turn, color: Color, ring: float, angle: float) -> None:
        """A small plane has only the degrees."""
        formula = rf"${position}\theta_{{{self.plane.number}}}$ = " * (self.radius >= _SMALL)
        label = parse_label(formula + _degrees(turn.position * self.plane.speed))
        self._outside(self.context.paragraph(label, size=self.context.small), color, ring, angle, _ASIDE[:9])

    def _outside(
        self, label: Paragraph, color: Color, radius: float, angle: float, aside: list[float]
    ) -> None:
        """In the nearest free place beyond a circle. Far enough out, there always is one."""

        def places() -> Iterator[Point]:
            for gap, turn in product(range(2, 200, 3), aside):
                out = _at(1, angle + turn)
                yield _at(
                    radius + gap + (abs(out.x) * label.width + abs(out.y) * label.height) / 2, angle + turn
                )

        self._put(label, color, places())

    def _put(self, label: Paragraph, color: Color, places: Iterable[Point]) -> bool:
        text = next((text for at in places if self._is_free(text := label.at(at, color))), None)
        if text:
            self.items.append(text)
            self._taken.append(room_for(text))
        return text is not None

    def _is_free(self, text: Text) -> bool:
        box = room_for(text).grown(1.2)
        return not (any(map(box.overlaps, self._taken)) or any(box.is_cut_by(*line) for line in self._lines))


def _at(radius: float, angle: float) -> Point:
    return Point(radius * math.cos(angle), -radius * math.sin(angle))


def _arc(radius: float, start: float, sweep: float, style: Style) -> Path:
    """Counterclockwise, in Bézier curves of at most a quarter turn."""
    count = max(1, math.ceil(abs(sweep) / (math.pi / 2)))
    angles = [start + sweep * n / count for n in range(count + 1)]
    reach = 4 / 3 * math.tan(sweep / count / 4) * radius
    controls = tuple(
        (
            _at(radius, a).moved(*_at(reach, a + math.pi / 2)),
            _at(radius, b).moved(*_at(reach, b - math.pi / 2)),
        )
        for a, b in pairwise(angles)
    )
    return Path(tuple(_at(radius, angle) for angle in angles), style, controls=controls)


def _degrees(angle: float) -> str:
    degrees = math.degrees(angle)
    if 0 < degrees < 0.001:
        return "$<$0.001°"
    decimals = max(0, 2 - math.floor(math.log10(degrees))) if degrees else 0
    return f"{degrees:,.{decimals - (degrees < 10 and decimals > 0)}f}°"
