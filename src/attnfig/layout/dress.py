"""Gives what is drawn its look: colors, dashes, patterns, badges and fading."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.look import Look
from attnfig.layout.paragraph import Paragraph
from attnfig.scene import Box, Color, Grid, Item, Leaf, Path, Picture, Point, Shape, Strokes, Style, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import Label
from attnfig.themes.color import contrast, mix

_THICKNESS = {"thin": 0.6, "thick": 2.2}
_FADED = 0.68
"""The share of the background in a faded color."""
_HATCH, _DOTS = 3.6, 2.6
_BADGE = 9.0


def line_style(style: Style, look: Look, context: Context, color: str | None = None) -> Style:
    """With the look's dash and thickness, and in this color if one is given."""
    if color:
        stroke = None if color == "none" and style.fill else context.theme.line(color)
        width = style.width or context.theme.block("block").width
        style = style._replace(
            name=f"{stroke.name if stroke else 'bare'}-{style.name}", stroke=stroke, width=width
        )
    if style.stroke and look.dash and look.dash != style.dash:
        style = style._replace(name=f"{look.dash}-{style.name}", dash=look.dash)
    if style.stroke and (thickness := look.thickness):
        width = (
            style.width * _THICKNESS[thickness]
            if isinstance(thickness, str)
            else context.size_of(thickness.points)
        )
        style = style._replace(
            name=f"{thickness if isinstance(thickness, str) else 'sized'}-{style.name}", width=width
        )
    return style


def dressed(frame: Frame, look: Look, context: Context) -> Frame:
    """The frame's own leaves in the look. Paint and size are settled earlier, as the frame is made."""
    if look.paint != "none" and look == Look(
        look.paint, form=look.form, width=look.width, height=look.height
    ):
        return frame
    bodies = [item for item in frame.items if isinstance(item, Shape | Path) and _is_body(item)]
    # A trapezoid is a path, and its shape only holds the label.
    bodies = [body for body in bodies if isinstance(body, Path)] or bodies
    fill = None if look.paint == "none" else next((body.style.fill for body in bodies), None)
    labels = (item.label if isinstance(item, Shape) else item for item in frame.items)
    texts = [label.box.grown(1) for label in labels if isinstance(label, Text)]
    items: list[Item] = []
    for item in frame.items:
        if isinstance(item, Shape) and item.label:
            item = item._replace(label=_text(item.label, look, fill, context))
        if isinstance(item, Shape | Path) and any(
            item.box == body.box and type(item) is type(body) for body in bodies
        ):
            style = line_style(item.style, look, context, look.outline)
            item = item._replace(
                style=style._replace(name=f"hollow-{style.name}", fill=None)
                if look.paint == "none"
                else style
            )
            pattern = (
                [*_pattern(_polygon(item), look.pattern, style, texts, context)]
                if look.pattern and item.box == bodies[-1].box
                else []
            )
            # A pattern lies between the fill and the label.
            if pattern and isinstance(item, Shape) and item.label:
                items += item._replace(label=None), *pattern, item.label
            else:
                items += item, *pattern
        elif isinstance(item, Text):
            items.append(_text(item, look, fill, context))
        elif isinstance(item, Path | Strokes) and (look.color or not bodies):
            color = look.color or (None if bodies else look.outline)
            items.append(
                item._replace(style=line_style(item.style, Look() if bodies else look, context, color))
            )
        else:
            items.append(item)
    if look.badge and bodies:
        # It keeps off the middles of the sides, where wires come in.
        box, polygon = bodies[-1].box, _polygon(bodies[-1])
        is_trapezoid = isinstance(bodies[-1], Path)
        free = [point for point in polygon if all(math.dist(point, box.anchor(side)) > 9 for side in OUTWARD)]
        corner = max(
            free if is_trapezoid and free else polygon,
            key=lambda point: point.x - 2 * point.y if is_trapezoid else point.x - point.y,
        )
        items += badge(look.badge, corner.moved(-1, 1), context)
    frame = frame.changed(items=items)
    return faded(frame, context) if look.faded else frame


def _is_body(item: Shape | Path) -> bool:
    if isinstance(item, Shape):
        return item.body not in ("joint", "mark") or item.outline == "rectangle" or bool(item.id)
    return item.closed


def _text(text: Text, look: Look, fill: Color | None, context: Context) -> Text:
    if look.bold:
        lines = [row.line.all_bold() for row in text.lines]
        rows = zip(text.lines, lines, context.measurer.measure(lines), strict=True)
        text = text._replace(
            lines=tuple(row._replace(line=line, extent=extent) for row, line, extent in rows)
        )
    if not look.color:
        return text
    color = context.theme.line(look.color)
    is_legible = fill is None or contrast(color.hex, fill.hex) >= 2
    return text._replace(color=color if is_legible else context.theme.ink_on(fill))


def _polygon(body: Shape | Path) -> Sequence[Point]:
    """Its outline, clockwise, with round corners in a few steps."""
    if isinstance(body, Path):
        return body.points
    box = body.box
    radius = (
        box.width / 2 if body.outline == "circle" else min(body.style.radius, box.width / 2, box.height / 2)
    )
    centers = [corner for _, corner in box.grown(-radius).edges()]
    angles = (
        (corner, math.radians(180 + 90 * n + step))
        for n, corner in enumerate(centers)
        for step in (0, 22.5, 45, 67.5, 90)
    )
    return [center.moved(radius * math.cos(angle), radius * math.sin(angle)) for center, angle in angles]


def _pattern(
    polygon: Sequence[Point], name: str, style: Style, texts: Sequence[Box], context: Context
) -> Iterator[Strokes]:
    """The lines lie on one lattice for the whole page, so the patterns of neighboring cells join up."""
    slope, pitch = (1, _HATCH * math.sqrt(2)) if name == "hatch" else (0, _DOTS)
    levels = [slope * point.x + point.y for point in polygon]
    lines = []
    for step in range(math.floor(min(levels) / pitch) + 1, math.ceil(max(levels) / pitch)):
        sides = pairwise([*zip(polygon, levels, strict=True), (polygon[0], levels[0])])
        cuts = [
            a.towards(b, math.dist(a, b) * (step * pitch - low) / (high - low))
            for (a, low), (b, high) in sides
            if (low < step * pitch) != (high < step * pitch)
        ]
        if len(cuts) > 1 and math.dist(start := min(cuts), end := max(cuts)) > 1.5:
            lines.append(
                (start, end) if name == "hatch" else (start.moved(1 + step % 2, 0), end.moved(-0.6, 0))
            )
    ink = style.stroke or context.theme.muted
    pen = Style(
        f"{ink.name}-{name}",
        None,
        ink,
        0.5 if name == "hatch" else 0.8,
        None if name == "hatch" else "dotted",
    )
    if clear := outside(lines, texts):
        yield Strokes(clear, pen, 0.55)


def outside(lines: Sequence[tuple[Point, Point]], boxes: Iterable[Box]) -> tuple[tuple[Point, Point], ...]:
    """What is left of the lines when the boxes are cut out."""
    for box in boxes:
        if not any(Box.through(*line).grown(1).overlaps(box) for line in lines):
            continue
        cuts = [(line, box.clipped(*line)) for line in lines]
        lines = [piece for (a, b), cut in cuts for piece in ([(a, cut[0]), (cut[1], b)] if cut else [(a, b)])]
    return tuple(line for line in lines if math.dist(*line) > 1)


def badge(sign: str | Label, center: Point, context: Context) -> list[Leaf]:
    """The snowflake and the flame are drawn, since few fonts have them."""
    theme = context.theme
    if isinstance(sign, Label):
        paragraph: Paragraph = context.paragraph(sign, size=context.smallest)
        box = Box.at(center, max(paragraph.width + 3, paragraph.height + 1), paragraph.height + 1)
        style = theme.operator(None)._replace(name="badge", width=theme.rule().width, radius=box.height / 2)
        return [
            Shape(None, box, style, paragraph.at(center, theme.ink) if paragraph.lines else None, body="mark")
        ]
    ink = theme.ink if theme.is_gray else theme.edge("value" if sign == "frozen" else "query")
    disc = Shape(
        None,
        Box.at(center, _BADGE, _BADGE),
        Style(f"{sign}-badge", theme.background, ink, 0.5),
        None,
        "circle",
        "mark",
    )

    def at(x: float, y: float) -> Point:
        return center.moved(x, y)

    if sign == "frozen":
        arms = [complex(math.sin(angle), math.cos(angle)) for angle in (n * math.pi / 3 for n in range(6))]
        strokes = [(0j, 3.3 * arm) for arm in arms] + [
            (1.8 * arm, arm * complex(2.8, side)) for arm in arms for side in (-1, 1)
        ]
        return [
            disc,
            Strokes(
                tuple((at(a.real, a.imag), at(b.real, b.imag)) for a, b in strokes),
                Style("frost", None, ink, 0.5),
            ),
        ]
    points = at(0.2, -3.5), at(2.3, 1), at(0, 3.1), at(-2.3, 1), at(-1.5, -1.3), at(-0.7, -0.1)
    controls = (
        (at(0.6, -1.8), at(2.3, -1)), (at(2.3, 2.2), at(1.3, 3.1)), (at(-1.3, 3.1), at(-2.3, 2.2)),
        (at(-2.3, 0), at(-1.8, -0.6)), (), (at(-0.9, -1.4), at(-0.7, -2.6)),
    )  # fmt: skip
    return [disc, Path(points, Style("flame", ink), controls=controls, closed=True)]


def pale(hex: str, context: Context) -> str:
    """Mixed with the background, since anything see-through would show what lies under it."""
    return mix(hex, context.theme.background.hex, _FADED)


def veil(box: Box, context: Context, opacity: float = _FADED) -> Shape:
    """Pales what cannot be drawn again in paler colors."""
    return Shape(None, box, Style("veil", context.theme.background), body="trim", fill_opacity=opacity)


def faded(frame: Frame, context: Context) -> Frame:
    background = context.theme.background.hex

    def faint(color: Color | None) -> Color | None:
        return color and Color(f"faint-{color.name}", pale(color.hex, context))

    def change(leaf: Leaf) -> Item:
        if isinstance(leaf, Text):
            return leaf._replace(color=Color("faint-ink", mix(context.theme.ink.hex, background, 0.55)))
        if isinstance(leaf, Grid):
            return leaf._replace(palette=tuple(pale(hex, context) for hex in leaf.palette))
        if isinstance(leaf, Picture):
            return Frame([leaf, veil(leaf.box, context)])
        fill, stroke = leaf.style.fill, leaf.style.stroke
        style = leaf.style._replace(name=f"faint-{leaf.style.name}", fill=faint(fill), stroke=faint(stroke))
        if isinstance(leaf, Shape) and leaf.label and isinstance(label := change(leaf.label), Text):
            return leaf._replace(style=style, label=label)
        return leaf._replace(style=style)

    return frame.mapped(change)
