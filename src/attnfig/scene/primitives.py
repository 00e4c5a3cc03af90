"""The few things that every dialect can draw.

The leaves are named tuples, because each dataclass adds a millisecond to the start of a build.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Literal, NamedTuple, TypeVar

from attnfig.scene.geometry import EPSILON, Box, Point, unchecked
from attnfig.text.label import Line
from attnfig.text.measure import Extent

G = TypeVar("G", bound="Group")

EM = 10.0
MIN_STROKE_PT = 0.5
_SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}

Curve = tuple[Point, ...]
"""Two points are a straight segment, and four a cubic Bézier curve."""


class Color(NamedTuple):
    name: str
    hex: str


class Style(NamedTuple):
    name: str
    fill: Color | None = None
    stroke: Color | None = None
    width: float = 0
    dash: Literal["dashed", "dotted"] | None = None
    radius: float = 0
    """Of a rectangle's corners, and the most that a path's are rounded."""


class TextLine(NamedTuple):
    line: Line
    baseline: float
    extent: Extent


class Text(NamedTuple):
    lines: tuple[TextLine, ...]
    x: float
    color: Color
    size: float = EM
    align: Literal["left", "center", "right"] = "center"
    turned: bool = False
    """Whether it reads upwards. Then `x` is a height, and the baselines are distances from the left."""

    @property
    def box(self) -> Box:
        """The ink, from the first line to the last."""
        return self.widened(1)

    def widened(self, factor: float) -> Box:
        """Its box in a font that is so much wider."""
        lines, x, _, size, align, turned = self
        first, last = lines[0], lines[-1]
        widest = first.extent.width if first is last else max(row.extent.width for row in lines)
        width = widest * size * factor
        before = width * _SHARE_BEFORE[align]
        top = first.baseline - first.extent.ascent * size
        bottom = last.baseline + last.extent.descent * size
        if turned:
            return Box(top, x + before - width, bottom, x + before)
        return unchecked(Box, (x - before, top, x - before + width, bottom))

    def origin(self, row: TextLine) -> Point:
        return Point(row.baseline, self.x) if self.turned else Point(self.x, row.baseline)

    def plain(self) -> str:
        return " ".join(row.line.plain() for row in self.lines)

    def moved(self, dx: float, dy: float) -> Text:
        along, down = (dy, dx) if self.turned else (dx, dy)
        lines = [unchecked(TextLine, (line, at + down, extent)) for line, at, extent in self.lines]
        return unchecked(Text, (tuple(lines), self.x + along, *self[2:]))


class Shape(NamedTuple):
    """A rectangle or a circle, and the label in it."""

    id: str | None
    box: Box
    style: Style
    label: Text | None = None
    outline: Literal["rectangle", "circle"] = "rectangle"
    body: Literal["solid", "frame", "copy", "trim", "mark", "joint"] = "solid"
    """Nothing may overlap a solid, and only its own part a copy behind it. A frame holds other things.

    The rest may lie on anything. Wires cross trim, go round a mark, and meet in a joint.
    """
    fill_opacity: float = 1
    clearance: Box | None = None
    """The box round the shape and its labels, if wires are to stop outside those."""

    def moved(self, dx: float, dy: float) -> Shape:
        id, box, style, label, outline, body, opacity, clearance = self
        label, clearance = label and label.moved(dx, dy), clearance and clearance.moved(dx, dy)
        return unchecked(Shape, (id, box.moved(dx, dy), style, label, outline, body, opacity, clearance))


class Path(NamedTuple):
    """Lines and curves through points, filled if its style has a fill.

    `start` and `end` are the ids of the shapes that it touches.
    """

    points: tuple[Point, ...]
    style: Style
    start: str | None = None
    end: str | None = None
    arrow: bool = False
    opacity: float = 1
    net: str | None = None
    """Paths of one net carry one signal, so they may run together. A path with none is trim."""
    controls: tuple[tuple[Point, ...], ...] = ()
    """For each segment in turn, two control points, or none if it is straight."""
    closed: bool = False
    """Whether one more segment leads back to the first point. Then it takes no arrowhead."""
    back_arrow: bool = False
    """An arrowhead at the first point, as `arrow` is one at the last."""

    @property
    def curves(self) -> list[Curve]:
        ends = pairwise((*self.points, self.points[0]) if self.closed else self.points)
        controls = chain(self.controls, repeat(()))
        return [(a, *next(controls), b) for a, b in ends]

    @property
    def is_wire(self) -> bool:
        """Whether it is an open polyline with nothing filled. Only those have their corners rounded."""
        return not (self.controls or self.closed or (self.style.fill and len(self.points) > 2))

    @property
    def is_point(self) -> bool:
        """Whether it has no length, and so no direction in which to draw an arrowhead."""
        return not self.controls and all(math.dist(self.points[0], p) < EPSILON for p in self.points[1:])

    @property
    def box(self) -> Box:
        return _bounds(self.curves) if self.controls else Box.through(*self.points)

    @property
    def radius(self) -> float:
        """One radius for all corners, as TikZ has it, that leaves room for the arrowhead."""
        lengths = [math.dist(a, b) for a, b in pairwise(self.points)]
        if len(lengths) < 2 or not self.is_wire:
            return 0
        last = lengths[-1] - (EM / 2 if self.arrow else 0)
        return max(0, min(self.style.radius, lengths[0], last, *(length / 2 for length in lengths[1:-1])))

    def moved(self, dx: float, dy: float) -> Path:
        path = unchecked(Path, (tuple([point.moved(dx, dy) for point in self.points]), *self[1:]))
        return path._replace(controls=_moved(self.controls, dx, dy)) if self.controls else path


class Grid(NamedTuple):
    """Equal cells that fill a box. `cells` holds an index into the palette for each, row by row."""

    box: Box
    n_columns: int
    cells: bytes
    palette: tuple[str, ...]

    @property
    def n_rows(self) -> int:
        return len(self.cells) // self.n_columns

    def moved(self, dx: float, dy: float) -> Grid:
        return self._replace(box=self.box.moved(dx, dy))


class Picture(NamedTuple):
    box: Box
    file: bytes
    """A JPEG for a photograph, and a PNG for anything else."""
    smooth: bool = False
    """Its detail is finer than a screen's pixels, so a viewer has to average them, not pick some."""

    @property
    def format(self) -> Literal["png", "jpeg"]:
        return "png" if self.file.startswith(b"\x89PNG") else "jpeg"

    def moved(self, dx: float, dy: float) -> Picture:
        return self._replace(box=self.box.moved(dx, dy))


class Strokes(NamedTuple):
    """Many lines that look alike and may cross freely."""

    curves: tuple[Curve, ...]
    style: Style
    opacity: float = 1

    @property
    def box(self) -> Box:
        return _bounds(self.curves)

    def moved(self, dx: float, dy: float) -> Strokes:
        return self._replace(curves=_moved(self.curves, dx, dy))


def _moved(curves: Iterable[Curve], dx: float, dy: float) -> tuple[Curve, ...]:
    return tuple(tuple(point.moved(dx, dy) for point in curve) for curve in curves)


def _bounds(curves: Iterable[Curve]) -> Box:
    return Box.through(*(point for curve in curves for point in _outermost(curve)))


def _outermost(curve: Curve) -> Iterator[Point]:
    """The ends of a curve, and the points between them at which it turns back in x or in y."""
    yield from (curve[0], curve[-1])
    if len(curve) < 4:
        return
    xs, ys = zip(*curve, strict=True)
    for p0, p1, p2, p3 in (xs, ys):
        if min(p0, p3) <= min(p1, p2) and max(p1, p2) <= max(p0, p3):
            continue
        # The roots of the derivative, in the form that stays exact when its square term vanishes.
        a, b, c = p3 - p0 + 3 * (p1 - p2), p0 - 2 * p1 + p2, p1 - p0
        q = -b - math.copysign(math.sqrt(max(0, b * b - a * c)), b)
        for t in (q / a if a else 0, c / q if q else 0):
            if 0 < t < 1:
                w0, w1, w2, w3 = _weights(t)
                yield Point(*(w0 * v[0] + w1 * v[1] + w2 * v[2] + w3 * v[3] for v in (xs, ys)))


@dataclass(frozen=True)
class Group:
    """Items that belong together. Later items are drawn over earlier ones."""

    items: Sequence[Item]
    id: str | None = None
    """The part that they are. A part may be several groups, if other things are drawn between them."""
    comment: str = ""
    """Heads the items in the source."""
    follows: str | None = field(default=None, kw_only=True)
    """The part that they annotate, and move with when the source is edited."""

    def changed(self: G, **fields: object) -> G:
        """As `dataclasses.replace`, which takes ten times as long. A layout makes thousands of copies."""
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", self.__dict__ | fields)
        return copy

    def moved(self: G, dx: float, dy: float) -> G:
        return self.changed(items=tuple(item.moved(dx, dy) for item in self.items))

    def mapped(self: G, change: Callable[[Leaf], Item]) -> G:
        items = (item.mapped(change) if isinstance(item, Group) else change(item) for item in self.items)
        return self.changed(items=tuple(items))


Leaf = Shape | Path | Text | Grid | Picture | Strokes
Item = Leaf | Group


class Addition(NamedTuple):
    """Source of the author's own, which one dialect appends as it is."""

    language: str
    """`tikz` or `typst`."""
    source: str
    places: tuple[Item, ...]
    """A shape for each id that it may name, as in the finished figure."""
    shown: bool
    hidden_in: frozenset[int] = frozenset()
    """In a scene that holds all frames: those in which it only takes its room."""


class Scene(NamedTuple):
    """A whole figure. Its top left corner is the origin."""

    items: tuple[Item, ...]
    width: float
    height: float
    font_size: float
    ink: Color
    alt: str = ""
    additions: tuple[Addition, ...] = ()
    pixel: float = 0.75
    """In points, of the screen or the PNG that it is for. Finer cells are averaged, so that none is lost."""
    caption: str = ""
    """The small print, whether or not it is drawn."""
    n_frames: int = 0
    """How many frames it holds at once, if `overlays.overlaid` made it."""

    @property
    def unit(self) -> float:
        """Points to a unit."""
        return self.font_size / EM

    def addition(self, language: str | None) -> Addition | None:
        return next((addition for addition in self.additions if addition.language == language), None)

    def stroke_pt(self, style: Style) -> float:
        return max(MIN_STROKE_PT, style.width * self.unit)


def leaves(items: Iterable[Item]) -> Iterator[Leaf]:
    # With a stack, since nested generators would pass each leaf up through every level.
    stack = [iter(items)]
    while stack:
        for item in stack[-1]:
            if isinstance(item, Group):
                stack.append(iter(item.items))
                break
            yield item
        else:
            stack.pop()


def owned(items: Iterable[Item], owners: tuple[str, ...] = ()) -> Iterator[tuple[Leaf, tuple[str, ...]]]:
    """Each leaf with the ids of the parts that it lies in, the innermost first."""
    for item in items:
        if isinstance(item, Group):
            yield from owned(item.items, (item.id, *owners) if item.id else owners)
        else:
            yield item, owners


def texts(items: Iterable[Item]) -> Iterator[Text]:
    """The free text, and the labels of shapes."""
    parts = (leaf.label if isinstance(leaf, Shape) else leaf for leaf in leaves(items))
    return (part for part in parts if isinstance(part, Text))


def named_shapes(items: Iterable[Item]) -> dict[str, Shape]:
    return {leaf.id: leaf for leaf in leaves(items) if isinstance(leaf, Shape) and leaf.id}


def bounds(items: Iterable[Item]) -> Box:
    return Box.around(item.box for item in leaves(items))


def polyline(path: Path, count: int = 16) -> list[Point]:
    """Points along a path, with each curve in so many straight steps."""
    points = [path.points[0]]
    for curve in path.curves:
        if len(curve) == 2:
            points.append(curve[1])
            continue
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = curve
        points += [
            Point(a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
            for a, b, c, d in _steps(count)
        ]
    return points


@cache
def _steps(count: int) -> list[tuple[float, float, float, float]]:
    return [_weights(n / count) for n in range(1, count + 1)]


def _weights(t: float) -> tuple[float, float, float, float]:
    """Of a cubic Bézier curve's four points, at a share of its way."""
    return (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
