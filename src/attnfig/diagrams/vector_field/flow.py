"""The flow itself, as streamlines or as arrows, in a group for each vector that dominates somewhere."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np

from attnfig.compute.beziers import fitted
from attnfig.compute.field import Array
from attnfig.compute.streamlines import Points, streamlines
from attnfig.diagrams.vector_field.marks import DOT, FieldMarks
from attnfig.diagrams.vector_field.plot import anchor, numbered
from attnfig.layout.frame import Frame
from attnfig.layout.paragraph import room_for
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Leaf, Path, Point, Strokes

_LINE_SPACING, _ARROW_PITCH = 9.0, 14.0
_MOST_LINES, _MOST_ARROWS = 36, 22
"""Along the longer side. A larger plot spaces them more widely, which bounds the time and the source."""
_TOLERANCE = 0.06
_HEAD, _HEAD_EVERY = 4.5, 7
"""Its length, and the spacings from one to the next along a line."""
_LABEL_MARGIN, _TIP_ROOM, _SQUARE = 1.6, 9.0, 16.0


def flow(marks: FieldMarks) -> dict[int, Frame]:
    drawer = _Flow(marks)
    parts = drawer.lines() if marks.content.spec.view == "streamlines" else drawer.arrows()
    return {n: numbered("flow", "flow", n, parts[n], marks.context) for n in sorted(parts)}


def _point(z: complex) -> Point:
    return Point(float(z.real), float(z.imag))


class _Flow:
    def __init__(self, marks: FieldMarks) -> None:
        self.marks, self.field, self.box = marks, marks.content.field, marks.plot.box
        self.scale = np.array(marks.plot.scale)
        self.corner = np.array([marks.plot.extent.x[0], marks.plot.extent.y[1]])
        self.holes = [room_for(label).grown(_LABEL_MARGIN) for _, label in marks.labels]
        self.rests = [complex(*shape.box.center) for shape in marks.attractors.values()]
        self.holes += [square.box.grown(_LABEL_MARGIN) for square in marks.values.values()]
        # Or a stub of a line would be left between an arrow and its label.
        self.holes += [Box.at(tip, _TIP_ROOM, _TIP_ROOM) for tip in marks.bare_tips]
        self.heads: list[complex] = []
        self._in_square = cache(self._find_in_square)
        self._velocity_at = self.field.velocity_at()

    def _in_plane(self, points: Points) -> Array:
        return np.asarray(np.stack([points.real, points.imag], -1) / self.scale + self.corner)

    def _velocity(self, z: complex) -> complex:
        (across, down), (left, top) = self.scale.tolist(), self.corner.tolist()
        u, v = self._velocity_at(z.real / across + left, z.imag / down + top)
        u, v = u * across, v * down
        # What is left of a fixed point's velocity after rounding has no direction.
        return complex(u, v) if abs(u) + abs(v) > 1e-7 else 0

    def _is_open(self, z: complex) -> bool:
        x, y = z.real, z.imag
        rests, holes = self._in_square(x // _SQUARE, y // _SQUARE)
        if rests and any(abs(z - rest) <= DOT / 2 for rest in rests):
            return False
        return not (
            holes and any(left < x < right and top < y < bottom for left, top, right, bottom in holes)
        )

    def _find_in_square(self, column: float, row: float) -> tuple[list[complex], list[Box]]:
        """Most squares hold nothing, which spares the many points in them a look at every label."""
        square = Box(column, row, column + 1, row + 1)
        near = Box(*(_SQUARE * edge for edge in square)).grown(DOT)
        rests = [rest for rest in self.rests if near.contains(Box.through(_point(rest)))]
        return rests, [hole for hole in self.holes if hole.overlaps(near)]

    def _spacing(self, usual: float, most: int) -> float:
        side = max(self.box.width, self.box.height)
        return max(min(usual, side / 12), side / most, 0.7 * usual) / self.marks.content.spec.density

    def lines(self) -> dict[int, list[Leaf]]:
        spacing = self._spacing(_LINE_SPACING, _MOST_LINES)
        size = complex(self.box.width, self.box.height)
        ring = 1.25 * spacing * np.exp(1j * math.tau * (np.arange(6) + 0.25) / 6)
        seeds = [rest + complex(offset) for rest in self.rests for offset in ring]
        pieces: defaultdict[int, list[Points]] = defaultdict(list)
        heads: defaultdict[int, list[Leaf]] = defaultdict(list)
        for line in streamlines(self._velocity, self._is_open, size, spacing, seeds):
            numbers = self.field.dominant(self._in_plane((line[:-1] + line[1:]) / 2))
            # A line that slides along a tie changes sides at every step, and keeps one color for that.
            changes = [int(n) for n in np.flatnonzero(np.diff(numbers)) + 1]
            cuts = [n for n in changes if len(set(numbers[n : n + 6])) == 1]
            for first, last in pairwise([0, *cuts, len(numbers)]):
                pieces[int(numbers[first])].append(line[first : last + 1])
            for index, tail, tip in self._heads(line, _HEAD_EVERY * spacing):
                number = int(numbers[max(n for n in (0, *cuts) if n <= index)])
                heads[number].append(self._arrow(tail, tip, number))
        parts: dict[int, list[Leaf]] = {}
        for number, runs in pieces.items():
            points = np.concatenate(runs)
            middle = anchor(f"flow-{number + 1}", _point(points[np.abs(points - points.mean()).argmin()]))
            curves = tuple(tuple(map(_point, curve)) for run in runs for curve in fitted(run, _TOLERANCE))
            parts[number] = [Strokes(curves, self.marks.pens.flow(number)), *heads[number], middle]
        return parts

    def _heads(self, line: Points, every: float) -> list[tuple[int, complex, complex]]:
        """At even distances along a line, or as near to them as there is a straight and free stretch."""
        lengths = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
        count, found = max(1, round(lengths[-1] / every)), []
        for wanted in (np.arange(count) + 0.45) * lengths[-1] / count:
            for along in (wanted + shift for shift in (0, -5, 5, -10, 10, -16, 16)):
                if not _HEAD / 2 + 1 <= along <= lengths[-1] - _HEAD / 2:
                    continue
                tail, tip = map(complex, np.interp([along - _HEAD / 2, along + _HEAD / 2], lengths, line))
                if abs(tip - tail) > 0.98 * _HEAD and self._has_room_for_head((tail + tip) / 2):
                    self.heads.append((tail + tip) / 2)
                    found.append((int(np.searchsorted(lengths, along)) - 1, tail, tip))
                    break
        return found

    def _has_room_for_head(self, center: complex) -> bool:
        box = Box.at(_point(center), _HEAD, _HEAD)
        return (
            self.box.contains(box)
            and not any(box.overlaps(hole) for hole in self.holes)
            and all(abs(center - other) > 1.5 * _HEAD for other in (*self.heads, *self.rests))
            and not self.marks.is_near_a_shaft(_point(center), _HEAD)
        )

    def _arrow(self, tail: complex, tip: complex, number: int) -> Path:
        style = self.marks.pens.flow(number)
        if style.dash:
            style = style._replace(name=f"{style.name}-head", dash=None, width=self.marks.pens.flow(0).width)
        return arrow((_point(tail), _point(tip)), style)

    def arrows(self) -> dict[int, list[Leaf]]:
        """Centered on a grid. The fastest nearly fills its cell, and the slowest is little but a head."""
        pitch = self._spacing(_ARROW_PITCH, _MOST_ARROWS)
        xs, ys = (
            (np.arange(count := max(1, round(side / pitch))) + 0.5) * side / count
            for side in (self.box.width, self.box.height)
        )
        centers = (xs + 1j * ys[:, None]).ravel()
        points = self._in_plane(centers)
        velocities = self.field.velocity(points)
        speeds, numbers = np.linalg.norm(velocities, axis=1), self.field.dominant(points)
        directions = (velocities * self.scale) @ np.array([1, 1j])
        shortest = _HEAD + 0.5
        lengths = shortest + max(0, 0.92 * pitch - shortest) * speeds / (speeds.max() or 1)
        taken = [*self.holes, *(part.box for part in self.marks.attractors.values())]
        parts: defaultdict[int, list[Leaf]] = defaultdict(list)
        for center, direction, length, number in zip(centers, directions, lengths, numbers, strict=True):
            if abs(direction) <= 1e-7:
                continue
            half = direction / abs(direction) * length / 2
            drawn = self._arrow(center - half, center + half, int(number))
            if not (
                any(drawn.box.grown(0.8).overlaps(box) for box in taken)
                or any(self.marks.is_near_a_shaft(end, 2.8) for end in (*drawn.points, _point(center)))
            ):
                parts[int(number)].append(drawn)
        for number, arrows in parts.items():
            arrows.append(anchor(f"flow-{number + 1}", arrows[len(arrows) // 2].box.center))
        return parts
