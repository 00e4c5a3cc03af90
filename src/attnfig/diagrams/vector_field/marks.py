"""What stands on the flow: vectors, values, their labels, attractors and lines of fixed points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from attnfig.compute.attractors import fixed_rays
from attnfig.diagrams.vector_field.pens import Pens
from attnfig.diagrams.vector_field.plot import Plot, anchor, numbered
from attnfig.diagrams.vector_field.resolve import Content
from attnfig.diagrams.vector_field.wording import value_name, vector_name
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.paragraph import room_for
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Leaf, Path, Point, Shape, Strokes, Style, Text
from attnfig.scene.geometry import distance_to
from attnfig.text.label import Label

DOT, SQUARE = 5.0, 8.0
_SHORTEST_ARROW, _CLEARANCE, _ON_TIP = 8.0, 2.0, 0.7 * DOT
_N_DIRECTIONS, _GAPS = 16, (5.0, 6.5, 9.0, 14.0, 21.0)


class _Wanted(NamedTuple):
    stem: str
    number: int
    label: Label
    point: Point


class FieldMarks:
    def __init__(self, content: Content, plot: Plot, pens: Pens, context: Context) -> None:
        self.content, self.plot, self.pens, self.context = content, plot, pens, context
        self.origin = plot.on_page(0, 0)
        self.rests = [plot.on_page(*point) for point in content.attractors]
        self.squares = [plot.on_page(*value) for value in content.spec.value_vectors or ()]
        self.shafts: list[tuple[Point, Point]] = []
        self.bare_tips: list[Point] = []
        """Of the arrows that end on no attractor."""
        self.wanted: list[_Wanted] = []
        self.fixed = tuple(self._fixed())
        self.vectors = [*self._vectors()]
        self.values = dict(self._values())
        dots = {n: Box.at(point, DOT, DOT) for n, point in enumerate(self.rests) if plot.holds(point)}
        self.attractors = {
            n: Shape(f"attractor-{n + 1}", box, pens.attractor(n + 1), None, "circle", "mark")
            for n, box in dots.items()
        }
        self.labels: list[tuple[_Wanted, Text]] = []
        self.unlabelled = [f"{one.stem}-{one.number + 1}" for one in self.wanted if not self._label(one)]

    def frames(self) -> list[Frame]:
        """Short arrows lie over long ones."""
        arrows = [(number, part) for number, part in self.vectors if isinstance(part, Path)]
        arrows.sort(key=lambda entry: -math.dist(*entry[1].points))
        layers: list[tuple[str, int, Leaf]] = [
            *(("vector", n, Strokes((shaft.points,), self.pens.halo())) for n, shaft in arrows),
            *(("value", n, square) for n, square in self.values.items()),
            *(("vector", n, shaft) for n, shaft in arrows),
            *(("vector", n, part) for n, part in self.vectors if isinstance(part, Shape)),
            *(("attractor", n, dot) for n, dot in self.attractors.items()),
            *((wanted.stem, wanted.number, text) for wanted, text in self.labels),
        ]
        marks = [numbered(stem, f"{stem}s", n, [leaf], self.context) for stem, n, leaf in layers]
        fixed = [Frame(self.fixed, "fixed-points", "Fixed points")] if self.fixed else []
        return [*fixed, Frame(marks, comment="Vectors")]

    def _fixed(self) -> Iterator[Leaf]:
        plot, rays = self.plot, fixed_rays(self.content.field)
        reach = 2 * max(abs(end) for span in plot.extent for end in span)
        ends = [plot.on_page(*(ray * reach)) for ray in rays]
        segments = [segment for end in ends if (segment := plot.box.clipped(self.origin, end))]
        quadrant = Box(max(0, self.origin.x), 0, plot.box.right, min(plot.box.bottom, self.origin.y))
        middles = [Box.through(*segment).center for segment in segments]
        if self.content.spec.relu == ((1, 0), (0, 1)) and min(quadrant.width, quadrant.height) > 0:
            yield Shape(None, quadrant, self.pens.fixed_area(), body="trim")
            middles = [quadrant.center]
        if segments:
            yield Strokes(tuple(segments), self.pens.fixed_line())
        if middles:
            yield anchor("fixed-points", middles[0])
        self.shafts += segments

    def _vectors(self) -> Iterator[tuple[int, Leaf]]:
        spec = self.content.spec
        for number, vector in enumerate(spec.vectors or ()):
            id, tip = f"vector-{number + 1}", self.plot.on_page(*vector)
            shaft, whole = self.plot.box.clipped(self.origin, tip), self.plot.holds(tip)
            if not shaft or (math.dist(*shaft) < _SHORTEST_ARROW and not whole):
                continue
            start, end = shaft
            self.shafts.append(shaft)
            self.wanted.append(_Wanted("vector", number, vector_name(spec, number), end))
            pen = self.pens.vector(number)
            yield number, anchor(id, end)
            if math.dist(start, end) < _SHORTEST_ARROW:
                dot = Style(f"{pen.name}-dot", pen.stroke)
                yield number, Shape(None, Box.at(end, 0.8 * DOT, 0.8 * DOT), dot, None, "circle", "trim")
                continue
            # An arrow to an attractor touches its dot, which would otherwise hide the head.
            if whole and (near := [rest for rest in self.rests if math.dist(tip, rest) < _ON_TIP]):
                end = start.towards(end, min(math.dist(start, end), math.dist(start, near[0]) - DOT / 2))
            elif whole:
                self.bare_tips.append(tip)
            yield number, arrow((start, end), pen, tip=whole)

    def _values(self) -> Iterator[tuple[int, Shape]]:
        for number, point in enumerate(self.squares):
            if self.plot.holds(point):
                id = f"value-{number + 1}"
                self.wanted.append(_Wanted("value", number, value_name(number), point))
                yield number, Shape(id, Box.at(point, SQUARE, SQUARE), self.pens.value(number), body="mark")

    def _label(self, wanted: _Wanted) -> bool:
        """Puts it in the free place nearest to straight on from its arrow. False if there is none."""
        stem, number, default, point = wanted
        label = self.context.label_of(f"{stem}-{number + 1}", default)
        paragraph = self.context.paragraph(label, self.plot.box.width / 2.5)
        if not paragraph.lines:
            return True
        text = paragraph.at(Point(0, 0), self.pens.color(number))
        room = room_for(text)
        onward = math.atan2(point.y - self.origin.y, point.x - self.origin.x)
        turns = sorted(range(1 - _N_DIRECTIONS // 2, _N_DIRECTIONS // 2 + 1), key=abs)
        for gap in _GAPS:
            for angle in (onward + turn * math.tau / _N_DIRECTIONS for turn in turns):
                cos, sin = math.cos(angle), math.sin(angle)
                reach = gap + min(room.width / (abs(cos) or 1e-9), room.height / (abs(sin) or 1e-9)) / 2
                shift = point.moved(reach * cos - room.center.x, reach * sin - room.center.y)
                if self._is_free(room.moved(*shift).grown(_CLEARANCE)):
                    self.labels.append((wanted, text.moved(*shift)))
                    return True
        return False

    def _is_free(self, box: Box) -> bool:
        taken = [
            *(room_for(text) for _, text in self.labels),
            *(part.box for part in (*self.values.values(), *self.attractors.values())),
            *(Box.at(end, DOT, DOT) for _, end in self.shafts),
        ]
        return (
            self.plot.box.contains(box)
            and not any(box.overlaps(other) for other in taken)
            and not any(box.is_cut_by(*shaft) for shaft in self.shafts)
        )

    def is_near_a_shaft(self, point: Point, distance: float) -> bool:
        return any(distance_to(point, *shaft) < distance for shaft in self.shafts)
