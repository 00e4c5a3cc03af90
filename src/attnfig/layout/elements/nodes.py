"""The measured parts that diagrams are made of: texts, blocks, operator circles and dots."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.look import Look
from attnfig.layout.paragraph import SLACK, Paragraph
from attnfig.scene import Box, Color, Leaf, Path, Point, Shape, Side, Style, Text
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.text.label import Label, parse_label

BLOCK_HEIGHT = 18.0
CIRCLE = 14.0
PLAIN = Style("plain")
TRAPEZOID_BOX = Style("trapezoid-box")
"""Of the unseen box that holds a trapezoid's label and its name."""

_DOT, _DOT_PITCH = 1.5, 4.2
_JOINT = 3.0
_LEADING = 0.5
NARROW_END = 0.42
"""Of a trapezoid, as a share of its wide end."""

# Operators are strokes, in a circle of radius 1, so that they are centered in any font.
_SIGNS: dict[str, list[list[tuple[float, float]]]] = {
    "add": [[(-0.6, 0), (0.6, 0)], [(0, -0.6), (0, 0.6)]],
    "multiply": [[(-0.42, -0.42), (0.42, 0.42)], [(-0.42, 0.42), (0.42, -0.42)]],
    "concat": [[(-0.2, -0.55), (-0.2, 0.55)], [(0.2, -0.55), (0.2, 0.55)]],
    "sinusoid": [[(-0.72, 0.1), (-0.33, -0.72), (0.33, 0.72), (0.72, -0.1)]],
}


class Node(NamedTuple):
    """A part that knows the least size it needs, but not yet its place."""

    id: str
    """Empty for a cell."""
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
    paint: str | None = None
    look: Look = Look()
    figure: Frame | None = None
    """A figure, a grid or cells that stand in its place, centered on the origin."""
    lattice: Lattice | None = None
    """Of the matrix that such a figure lines up by."""
    axis: Point = Point(0, 0)
    """From its center to where the lines meet that wires come in on."""
    slant: float = 1.6
    """The most that a trapezoid's narrow end is shorter than its wide one, as a multiple of its length."""

    def box_at(self, center: Point) -> Box:
        return Box.at(center, self.width, self.height)

    def drawn(self, box: Box, label_at: Point | None = None) -> Frame:
        center = label_at or box.center
        if self.figure:
            return self.figure.moved(*center)
        if self.turned:
            return Frame(
                [Shape(self.id, box, self.style), *self._turned_labels(center)], self.id, paint=self.paint
            )
        rise = (self.subtitle.height + _LEADING) / 2 if self.subtitle else 0
        label = self.label.at(center.moved(0, -rise), self.ink) if self.label.lines else None
        items: list[Leaf] = [Shape(self.id or None, box, self.style, label, self.outline)]
        if self.subtitle:
            items.append(self.subtitle.at(center.moved(0, (self.label.height + _LEADING) / 2), self.ink))
        pen = Style("sign", None, self.ink, self.style.width, radius=box.width / 4)
        for stroke in _SIGNS.get(self.sign or "", []):
            items.append(
                Path(tuple(box.center.moved(x * box.width / 2, y * box.width / 2) for x, y in stroke), pen)
            )
        return Frame(items, self.id or None, paint=self.paint)

    def shaped(self, box: Box, ahead: Side, label_at: Point | None = None) -> Frame:
        """In the form that its look asks for. A trapezoid narrows or widens towards `ahead`."""
        form = self.look.form
        if form == "circle":
            return self._replace(outline="circle").drawn(
                Box.at(box.center, *[min(box.width, box.height)] * 2), label_at
            )
        if form == "pill":
            style = self.style._replace(
                name=f"{self.style.name}-pill", radius=min(box.width, box.height) / 2 - 0.02
            )
            return self._replace(style=style).drawn(box, label_at)
        if form not in ("narrowing", "widening") or not (box.width and box.height):
            return self.drawn(box, label_at)
        narrow = ahead if form == "narrowing" else OPPOSITE[ahead]
        across, along = (box.height, box.width) if OUTWARD[narrow].x else (box.width, box.height)
        # A wide one keeps steep flanks.
        half, share = across / 2, max(NARROW_END, 1 - self.slant * along / across)
        ends = (narrow, -share), (narrow, share), (OPPOSITE[narrow], 1), (OPPOSITE[narrow], -1)
        style = self.style._replace(name=f"{self.style.name}-trapezoid", radius=0)
        body = Path(tuple(box.anchor(side, share * half) for side, share in ends), style, closed=True)
        frame = self._replace(style=TRAPEZOID_BOX).drawn(box, label_at)
        return replace(frame, items=[body, *frame.items])

    def at(self, center: Point) -> Frame:
        return self.drawn(self.box_at(center))

    def _turned_labels(self, center: Point) -> Iterator[Text]:
        paragraphs = [paragraph for paragraph in (self.label, self.subtitle) if paragraph and paragraph.lines]
        x = center.x - (sum(paragraph.height + _LEADING for paragraph in paragraphs) - _LEADING) / 2
        for paragraph in paragraphs:
            yield paragraph.at(Point(x + paragraph.height / 2, center.y), self.ink, turned=True)
            x += paragraph.height + _LEADING


def is_trapezoid(shape: Shape) -> bool:
    return shape.style.name.endswith(TRAPEZOID_BOX.name)


def text(
    context: Context, id: str, label: Label, paint: str | None = None, maths: bool = False, room: float = 0
) -> Node:
    """A label with no box. An empty one takes no room, so a wire to it ends in a bare arrow."""
    paragraph = context.paragraph(
        context.label_of(id, label), max(_limit(context), room / SLACK), maths=maths
    )
    if not paragraph.lines:
        return Node(id, 0, 0, PLAIN, paragraph, context.theme.ink, paint=paint)
    paint = context.paint_of(id, paint)
    ink = context.theme.edge(paint) if paint else context.theme.ink
    height = max(context.v_gap(14, 12), paragraph.height + 2)
    return Node(id, paragraph.width + 4, height, PLAIN, paragraph, ink, paint=paint)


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
    padding = context.h_gap(12, 5)
    limit = min(line, max(_limit(context), (room - padding) / SLACK + 0.01))
    paragraph = context.paragraph(context.label_of(id, label), limit, maths=maths)
    under = context.paragraph(subtitle, limit, context.small) if subtitle and subtitle.lines else None
    paint = context.paint_of(id, paint)
    style = context.theme.block(paint or "block")
    width = max(20, max(paragraph.width, under.width if under else 0) + padding)
    height = max(least_height(context), _depth(paragraph, under) + context.v_gap(7, 3.5))
    return Node(
        id, width, height, style, paragraph, context.theme.ink_on(style.fill), subtitle=under, paint=paint
    )


def least_height(context: Context) -> float:
    return context.v_gap(BLOCK_HEIGHT, 14)


def turned(block: Node) -> Node:
    """The block on its end, as narrow as its lines allow."""
    width = _depth(block.label, block.subtitle) + 4.5
    return block._replace(width=width, height=block.width + 3, turned=True)


def _depth(label: Paragraph, subtitle: Paragraph | None) -> float:
    return label.height + (subtitle.height + _LEADING if subtitle else 0)


def cell(context: Context, id: str, label: Label, paint: str, width: float, height: float) -> Node:
    """A block of a given size with a label in small print."""
    paragraph = context.paragraph(context.label_of(id, label), size=context.small)
    style = context.theme.block(paint := context.paint_of(id, paint))
    style = style._replace(radius=min(style.radius, width / 4))
    return Node(id, width, height, style, paragraph, context.theme.ink_on(style.fill), paint=paint)


def operator(context: Context, id: str, sign: str | Label, paint: str | None = None) -> Node:
    """A circle round a named sign or a label."""
    sign = context.label_of(id, sign)
    style = context.theme.operator(paint := context.paint_of(id, paint))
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
    return Node(
        id, size, size, style, paragraph, ink, "circle", sign if isinstance(sign, str) else None, paint=paint
    )


def ellipsis(context: Context, center: Point, step: Point, dot: float = _DOT) -> list[Leaf]:
    """Three dots along a vector, which is a unit one for the usual spacing."""
    centers = (center.moved(step.x * i * _DOT_PITCH, step.y * i * _DOT_PITCH) for i in (-1, 0, 1))
    return [Shape(None, Box.at(c, dot, dot), context.theme.dot(), None, "circle", "mark") for c in centers]


def joint(context: Context, center: Point, paint: str | None = None) -> Shape:
    """The dot that tells a branch from a crossing."""
    return Shape(None, Box.at(center, _JOINT, _JOINT), context.theme.dot(paint), None, "circle", "joint")


def painted(style: Style, id: str, context: Context) -> Style:
    """The style of a line, in the color that the spec's edit gives the part."""
    color = context.theme.line(paint) if (paint := context.paint_of(id, None)) else None
    return style._replace(name=f"{color.name}-{style.name}", stroke=color) if color else style


def lined(outline: Shape, context: Context) -> list[Shape]:
    """An outline on cells. One of ink gets a blank line inside, or the strongest cells would swallow it."""
    theme, style = context.theme, outline.style
    if style.stroke is None or style.stroke.hex != theme.ink.hex:
        return [outline]
    pen = Style("lining", None, theme.background, theme.rule().width, radius=style.radius / 2)
    box = outline.box.grown(-(style.width + pen.width) / 2)
    return [outline, Shape(None, box, pen, outline=outline.outline, body="trim")]


def _limit(context: Context) -> float:
    """The longest line. Short labels stay whole until the gaps have given nearly all they can."""
    return 0 if context.tightness == 1 else context.h_gap(170, 32)
