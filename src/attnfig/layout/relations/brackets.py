"""Where a wire stops outside the labels of a matrix, a bracket shows that it means all of that side."""

from __future__ import annotations

from itertools import pairwise

from attnfig.layout.frame import Frame, wires_in
from attnfig.scene import Box, Side, Strokes, Style, named_shapes
from attnfig.scene.geometry import EPSILON, OUTWARD


def bracket(box: Box, side: Side, pen: Style) -> Strokes:
    half = (box.height if OUTWARD[side].x else box.width) / 2 - 0.5
    ends = [box.anchor(side, along) for along in (-half, half)]
    tips = [end.moved(*(-3 * step for step in OUTWARD[side])) for end in ends]
    return Strokes(tuple(pairwise((tips[0], *ends, tips[1]))), pen)


def with_brackets(figure: Frame, pen: Style) -> Frame:
    matrices, shapes = {frame.handle for frame in figure.frames() if frame.handle}, named_shapes([figure])
    drawn: dict[tuple[str, Side], Frame] = {}
    for wire in wires_in([figure]):
        for id, end in ((wire.start, wire.points[0]), (wire.end, wire.points[-1])):
            if id and id in matrices and (outer := shapes[id].clearance):
                for side, out in OUTWARD.items():
                    level = getattr(outer, side)
                    if level != getattr(shapes[id].box, side) and abs(end[not out.x] - level) < EPSILON:
                        strokes = bracket(shapes[id].box._replace(**{side: level}), side, pen)
                        drawn[id, side] = Frame([strokes], after=[*filter(None, (wire.start, wire.end))])
    return figure.plus(*drawn.values())
