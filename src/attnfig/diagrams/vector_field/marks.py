"""What stands on the flow: vectors, values, their labels, attractors and lines of fixed points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from attnfig.compute.attractors import fixed_rays
from attnfig.diagrams.vector_field.content import Content
from attnfig.diagrams.vector_field.pens import Pens
from attnfig.diagrams.vector_field.plot import Plot, anchor
from attnfig.diagrams.vector_field.wording import value_name, vector_name
from attnfig.layout.context import Context, room_for
from attnfig.scene import Box, Group, Leaf, Path, Point, Shape, Strokes, Style, Text
from attnfig.scene.geometry import distance_to
from attnfig.text.label import Label

DOT, SQUARE = 5.0, 8.0
_SHORTEST_ARROW, _CLEARANCE, _ON_TIP = 8.0, 2.0, 0.7 * DOT
_N_DIRECTIONS, _GAPS = 16, (5.0, 6.5, 9.0, 14.0, 21.0)


class _Wanted(NamedTuple):
    id: str
    number: int
    label: Label
    point: Point


class Marks:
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
        self.vectors = tuple(self._vectors())
        self.values = tuple(self._values())
        self.attractors = tuple(
            Shape(f"attractor-{n}", Box.at(point, DOT, DOT), pens.attractor(n), None, "circle", "trim")
            for n, point in enumerate(self.rests, 1)
            if plot.holds(point)
        )
        self.labels: list[Text] = []
        self.unlabelled = [wanted.id for wanted in self.wanted if not self._label(wanted)]

    def groups(self) -> list[Group]:
        """Short arrows lie over long ones."""
        arrows = [part for part in self.vectors if isinstance(part, Path)]
        arrows.sort(key=lambda arrow: -math.dist(*arrow.points))
        halos = (Strokes((arrow.points,), self.pens.halo(), owner=arrow.owner) for arrow in arrows)
        shapes = (part for part in self.vectors if isinstance(part, Shape))
        return [
            Group("Fixed points", self.fixed),
            Group("Vectors", (*halos, *self.values, *arrows, *shapes)),
            Group("Attractors", self.attractors),
            Group("Labels", tuple(self.labels)),
        ]

    def _fixed(self) -> Iterator[Leaf]:
        plot, rays = self.plot, fixed_rays(self.content.field)
        reach = 2 * max(abs(end) for span in plot.extent for end in span)
        ends = [plot.on_page(*(ray * reach)) for ray in rays]
        segments = [segment for end in ends if (segment := plot.clipped(self.origin, end))]
        quadrant = Box(max(0, self.origin.x), 0, plot.box.right, min(plot.box.bottom, self.origin.y))
        middles = [Box.through(*segment).center for segment in segments]
        if self.content.spec.relu == ((1, 0), (0, 1)) and min(quadrant.width, quadrant.height) > 0:
            yield Shape(None, quadrant, self.pens.fixed_area(), body="trim", owner="fixed-points")
            middles = [quadrant.center]
        if segments:
            yield Strokes(tuple(segments), self.pens.fixed_line(), owner="fixed-points")
        if middles:
            yield anchor("fixed-points", middles[0])
        self.shafts += segments

    def _vectors(self) -> Iterator[Leaf]:
        spec = self.content.spec
        for number, vector in enumerate(spec.vectors or ()):
            id, tip = f"vector-{number + 1}", self.plot.on_page(*vector)
            shaft, whole = self.plot.clipped(self.origin, tip), self.plot.holds(tip)
            if not shaft or (math.dist(*shaft) < _SHORTEST_ARROW and not whole):
                continue
            start, end = shaft
            self.shafts.append(shaft)
            self.wanted.append(_Wanted(id, number, vector_name(spec, number), end))
            pen = self.pens.vector(number)
            yield anchor(id, end)
            if math.dist(start, end) < _SHORTEST_ARROW:
                dot = Style(f"{pen.name}-dot", pen.stroke)
                yield Shape(None, Box.at(end, 0.8 * DOT, 0.8 * DOT), dot, None, "circle", "trim", id)
                continue
            # An arrow to an attractor touches its dot, which would otherwise hide the head.
            if whole and (near := [rest for rest in self.rests if math.dist(tip, rest) < _ON_TIP]):
                end = start.towards(end, min(math.dist(start, end), math.dist(start, near[0]) - DOT / 2))
            elif whole:
                self.bare_tips.append(tip)
            yield Path((start, end), pen, arrow=whole, owner=id)

    def _values(self) -> Iterator[Leaf]:
        for number, point in enumerate(self.squares):
            if self.plot.holds(point):
                id = f"value-{number + 1}"
                self.wanted.append(_Wanted(id, number, value_name(number), point))
                yield Shape(id, Box.at(point, SQUARE, SQUARE), self.pens.value(number), body="trim")

    def _label(self, wanted: _Wanted) -> bool:
        """Puts it in the free place nearest to straight on from its arrow. False if there is none."""
        id, number, default, point = wanted
        paragraph = self.context.paragraph(self.context.label_of(id, default), self.plot.box.width / 2.5)
        if not paragraph.lines:
            return True
        text = paragraph.at(Point(0, 0), self.pens.color(number), owner=id)
        room = room_for(text)
        onward = math.atan2(point.y - self.origin.y, point.x - self.origin.x)
        turns = sorted(range(1 - _N_DIRECTIONS // 2, _N_DIRECTIONS // 2 + 1), key=abs)
        for gap in _GAPS:
            for angle in (onward + turn * math.tau / _N_DIRECTIONS for turn in turns):
                cos, sin = math.cos(angle), math.sin(angle)
                reach = gap + min(room.width / (abs(cos) or 1e-9), room.height / (abs(sin) or 1e-9)) / 2
                shift = point.moved(reach * cos - room.center.x, reach * sin - room.center.y)
                if self._is_free(room.moved(*shift).grown(_CLEARANCE)):
                    self.labels.append(text.moved(*shift))
                    return True
        return False

    def _is_free(self, box: Box) -> bool:
        taken = [
            *map(room_for, self.labels),
            *(part.box for part in (*self.values, *self.attractors)),
            *(Box.at(end, DOT, DOT) for _, end in self.shafts),
        ]
        return (
            self.plot.box.contains(box)
            and not any(box.overlaps(other) for other in taken)
            and not any(box.is_cut_by(*shaft) for shaft in self.shafts)
        )

    def is_near_a_shaft(self, point: Point, distance: float) -> bool:
        return any(distance_to(point, *shaft) < distance for shaft in self.shafts)
