"""The measured parts that diagrams are made of: texts, blocks, operator circles and dots."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from attnfig.layout.context import SLACK, Context, Paragraph
from attnfig.scene import Box, Color, Leaf, Path, Point, Shape, Style, Text
from attnfig.text.label import Label, parse_label

BLOCK_HEIGHT = 20.0
CIRCLE = 15.0
PLAIN = Style("plain")

_DOT, _DOT_PITCH = 1.5, 4.2
_JOINT = 3.0
_LEADING = 0.5

# Operators are strokes, in a circle of radius 1, so that they are centered in any font.
_SIGNS: dict[str, list[list[tuple[float, float]]]] = {
    "add": [[(-0.6, 0), (0.6, 0)], [(0, -0.6), (0, 0.6)]],
    "multiply": [[(-0.42, -0.42), (0.42, 0.42)], [(-0.42, 0.42), (0.42, -0.42)]],
    "concat": [[(-0.2, -0.55), (-0.2, 0.55)], [(0.2, -0.55), (0.2, 0.55)]],
    "sinusoid": [[(-0.72, 0.1), (-0.33, -0.72), (0.33, 0.72), (0.72, -0.1)]],
}


class Dot(Shape):
    """One of an ellipsis. It is revealed with the part next to it."""

    __slots__ = ()


class Tile(Shape):
    """A part of the grid beneath it, whose cells are revealed with it."""

    __slots__ = ()


class WireLabel(Text):
    """It is revealed with the wire that it stands by."""

    __slots__ = ()


class Node(NamedTuple):
    """A part that knows the least size it needs, but not yet its place."""

    id: str
    width: float
    height: float
    style: Style
    label: Paragraph
    ink: Color
    outline: Literal["rectangle", "circle"] = "rectangle"
    sign: str | None = None
    subtitle: Paragraph | None = None
    turned: bool = False
    """Whether its label reads upwards."""

    def box_at(self, center: Point) -> Box:
        return Box.at(center, self.width, self.height)

    def shape(self, box: Box, label_at: Point | None = None) -> Shape:
        label = self.label.at(label_at or box.center, self.ink) if self.label.lines else None
        return Shape(self.id, box, self.style, label, self.outline)

    def drawn(self, box: Box, label_at: Point | None = None) -> list[Leaf]:
        if self.turned:
            return [Shape(self.id, box, self.style), *self._turned_labels(label_at or box.center)]
        items: list[Leaf] = []
        if self.subtitle:
            center = label_at or box.center
            label_at = center.moved(0, -(self.subtitle.height + _LEADING) / 2)
            items.append(
                self.subtitle.at(center.moved(0, (self.label.height + _LEADING) / 2), self.ink, owner=self.id)
            )
        items.insert(0, self.shape(box, label_at))
        pen = Style("sign", None, self.ink, self.style.width, radius=box.width / 4)
        for stroke in _SIGNS.get(self.sign or "", []):
            points = (box.center.moved(x * box.width / 2, y * box.width / 2) for x, y in stroke)
            items.append(Path(tuple(points), pen, owner=self.id))
        return items

    def _turned_labels(self, center: Point) -> Iterator[Text]:
        paragraphs = [paragraph for paragraph in (self.label, self.subtitle) if paragraph and paragraph.lines]
        x = center.x - (sum(paragraph.height + _LEADING for paragraph in paragraphs) - _LEADING) / 2
        for paragraph in paragraphs:
            yield paragraph.at(
                Point(x + paragraph.height / 2, center.y), self.ink, owner=self.id, turned=True
            )
            x += paragraph.height + _LEADING


def text(
    context: Context, id: str, label: Label, paint: str | None = None, maths: bool = False, room: float = 0
) -> Node:
    """A label with no box. An empty one takes no room, so a wire to it ends in a bare arrow."""
    paragraph = context.paragraph(
        context.label_of(id, label), max(_limit(context), room / SLACK), maths=maths
    )
    paint = context.paint_of(id, paint)
    ink = context.theme.edge(paint) if paint else context.theme.ink
    if not paragraph.lines:
        return Node(id, 0, 0, PLAIN, paragraph, ink)
    return Node(
        id, paragraph.width + 4, max(context.upright(14, 12), paragraph.height + 2), PLAIN, paragraph, ink
    )


def block(
    context: Context,
    id: str,
    label: Label,
    paint: str | None = None,
    maths: bool = False,
    subtitle: Label | None = None,
    room: float = 0,
    line: float = math.inf,
) -> Node:
    """`room` is a width that it will have anyway, so its label need not wrap to less.

    `line` is the longest line that suits it.
    """
    padding = context.between(12, 5)
    limit = min(line, max(_limit(context), (room - padding) / SLACK + 0.01))
    paragraph = context.paragraph(context.label_of(id, label), limit, maths=maths)
    under = context.paragraph(subtitle, limit, context.small) if subtitle and subtitle.lines else None
    style = context.theme.block(context.paint_of(id, paint) or "block")
    width = max(BLOCK_HEIGHT, max(paragraph.width, under.width if under else 0) + padding)
    height = max(least_height(context), _depth(paragraph, under) + context.upright(8, 3.5))
    return Node(id, width, height, style, paragraph, context.theme.ink_on(style.fill), subtitle=under)


def least_height(context: Context) -> float:
    return context.upright(BLOCK_HEIGHT, 14)


def turned(block: Node) -> Node:
    """The block on its end, as narrow as its lines allow."""
    width = _depth(block.label, block.subtitle) + 4.5
    return block._replace(width=width, height=block.width + 3, turned=True)


def _depth(label: Paragraph, subtitle: Paragraph | None) -> float:
    return label.height + (subtitle.height + _LEADING if subtitle else 0)


def cell(context: Context, id: str, label: Label, paint: str, width: float, height: float) -> Node:
    """A block of a given size with a label in small print."""
    paragraph = context.paragraph(context.label_of(id, label), size=context.small)
    style = context.theme.block(context.paint_of(id, paint) or paint)
    style = style._replace(radius=min(style.radius, width / 4))
    return Node(id, width, height, style, paragraph, context.theme.ink_on(style.fill))


def operator(context: Context, id: str, sign: str | Label, paint: str | None = None) -> Node:
    """A circle round a named sign or a label."""
    sign = context.label_of(id, sign)
    style = context.theme.operator(context.paint_of(id, paint))
    ink = context.theme.ink_on(style.fill)
    label = sign if isinstance(sign, Label) else parse_label(r"$\Sigma$" if sign == "sum" else "")
    paragraph = context.paragraph(label, 60)
    size = CIRCLE
    if paragraph.lines:
        # The ink is centered, since a circle has no baseline to share.
        box = paragraph.at(Point(0, 0), ink).box
        rows = (row._replace(baseline=row.baseline - box.center.y) for row in paragraph.lines)
        paragraph = paragraph._replace(lines=tuple(rows))
        size = max(CIRCLE, math.hypot(paragraph.width, box.height) + 4)
    return Node(id, size, size, style, paragraph, ink, "circle", sign if isinstance(sign, str) else None)


def ellipsis(context: Context, center: Point, step: Point, dot: float = _DOT) -> list[Leaf]:
    """Three dots along a vector, which is a unit one for the usual spacing."""
    centers = (center.moved(step.x * i * _DOT_PITCH, step.y * i * _DOT_PITCH) for i in (-1, 0, 1))
    return [Dot(None, Box.at(c, dot, dot), context.theme.dot(), None, "circle", "trim") for c in centers]


def joint(context: Context, center: Point, paint: str | None = None) -> Shape:
    """The dot that tells a branch from a crossing."""
    return Shape(None, Box.at(center, _JOINT, _JOINT), context.theme.dot(paint), None, "circle", "trim")


def _limit(context: Context) -> float:
    """The longest line. Short labels stay whole until the gaps have given nearly all they can."""
    return 0 if context.tightness == 1 else context.between(170, 32)
