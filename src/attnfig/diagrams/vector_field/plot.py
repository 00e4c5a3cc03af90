"""The plot: where the plane lies on the page, and its axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from attnfig.diagrams.vector_field.model import Extent
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import tick
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, extent_with
from attnfig.layout.numerals import number_text
from attnfig.layout.paragraph import SLACK, Paragraph
from attnfig.scene import Box, Item, Leaf, Point, Shape, Side, Strokes
from attnfig.text.label import parse_label

_MOST_TICKS = 9


class Plot(NamedTuple):
    box: Box
    """Its top left corner is the origin of the page."""
    extent: Extent

    @property
    def scale(self) -> tuple[float, float]:
        """Units of the page to one of the plane. The second is negative, since the page's y grows down."""
        (left, right), (bottom, top) = self.extent
        return self.box.width / (right - left), self.box.height / (bottom - top)

    def on_page(self, x: float, y: float) -> Point:
        across, down = self.scale
        return Point(float(x - self.extent.x[0]) * across, float(y - self.extent.y[1]) * down)

    def holds(self, point: Point) -> bool:
        return self.box.contains(Box.through(point))


def anchor(id: str, point: Point) -> Shape:
    """What a callout points at, for a part that is made of lines."""
    return Shape(id, Box.through(point), PLAIN, body="frame")


def numbered(stem: str, plural: str, number: int, items: Sequence[Item], context: Context) -> Frame:
    """The part `STEM-N`, which is one of those that the plural names."""
    id = f"{stem}-{number + 1}"
    return Frame([Frame(items, id, paint=context.paint_of(id, None))], plural)


def axes(plot: Plot, context: Context) -> Frame:
    box, ink = plot.box, context.theme.ink
    parts: list[Leaf] = [Shape("field", box, PLAIN, body="frame")]
    titles = []
    lines = list(outline(box, context).curves)
    sides: dict[str, Side] = {"x": "bottom", "y": "left"}
    for (name, side), span, length in zip(sides.items(), plot.extent, (box.width, box.height), strict=True):
        labels: list[Leaf] = []
        for value, paragraph in _ticks(span, length, name == "x", context):
            at = plot.on_page(value, value)
            foot = Point(at.x, box.bottom) if name == "x" else Point(box.left, at.y)
            label, stroke = tick(paragraph, foot, side, ink)
            labels.append(label)
            lines.append(stroke)
        outer = extent_with(box, labels)
        title = context.paragraph(context.label_of(f"{name}-label", parse_label(f"${name}$")), length / SLACK)
        beside = Point(outer.left - 2 - min(title.width, title.height) / 2, box.center.y)
        at = Point(box.center.x, outer.bottom + title.height / 2 + 1.5) if name == "x" else beside
        text = title.at(at, ink, turned=name == "y" and title.width > title.height)
        titles.append(Frame([text] if title.lines else [], f"{name}-label"))
        parts += labels
    field = Frame([Strokes(tuple(lines), context.theme.rule()), *parts], "field")
    return Frame([field, *titles], comment="Axes")


def _ticks(
    span: tuple[float, float], length: float, sideways: bool, context: Context
) -> Sequence[tuple[float, Paragraph]]:
    """On round numbers, as close as their labels allow."""
    low, high = span
    least = math.floor(math.log10((high - low) / _MOST_TICKS))
    for digit, power in ((digit, power) for power in range(least, least + 3) for digit in (1, 2, 5)):
        step = digit * 10.0**power
        counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
        if len(counts) > _MOST_TICKS:
            continue
        labels = [parse_label(number_text(n * step, max(0, -power) if n else 0)) for n in counts]
        context.prepare(labels)
        paragraphs = [context.paragraph(label, size=context.small) for label in labels]
        if all((p.width if sideways else p.height) + 6 <= step / (high - low) * length for p in paragraphs):
            return [(n * step, paragraph) for n, paragraph in zip(counts, paragraphs, strict=True)]
    return []
