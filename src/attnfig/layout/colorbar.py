"""The bar that explains a color scale."""

from __future__ import annotations

import copy
from collections.abc import Callable

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.layout.context import Context, Drawing, extent, room_for
from attnfig.layout.matrix.labels import TICK
from attnfig.layout.numerals import power_of_ten
from attnfig.layout.palette import N_SHADES, palette_of
from attnfig.layout.signs import cell_dashes
from attnfig.scene import Box, Grid, Group, Leaf, Point, Shape, Strokes, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import parse_label

THICKNESS, GAP = 7.0, 9.0
_BAR_STEPS = 64


def beside(
    matrix: Box, scale: Scale, context: Context, left: float | None = None, owner: str = "weights"
) -> Group:
    """An upright bar, as high as a matrix."""
    left = (matrix.right if left is None else left) + GAP
    return color_bar(
        Box(left, matrix.top, left + THICKNESS, matrix.top + max(matrix.height, 50)),
        scale,
        context,
        owner,
    )


def color_bar(box: Box, scale: Scale, context: Context, owner: str = "weights") -> Group:
    """Upright or lying, as the box is. Its colors turn gray when the matrix `owner` does."""
    theme, upright = context.theme, box.height > box.width
    first, last = scale.position([scale.low, scale.high])
    shades = np.rint(np.linspace(first, last, _BAR_STEPS) * (N_SHADES - 1)).astype(np.uint8)
    cells = (shades[::-1] if upright else shades).tobytes()
    parts: list[Leaf] = [
        Grid(box, 1 if upright else _BAR_STEPS, cells, palette_of(scale, theme), owner),
        Shape("color-bar", box, theme.rule()),
    ]
    count = max(2, round(max(box.width, box.height) / THICKNESS))
    middles = shades[((np.arange(count) + 0.5) / count * _BAR_STEPS).astype(int)]
    parts += cell_dashes(box, middles[::-1, None] if upright else middles[None], scale, theme, "color-bar")
    values = scale.ticks()
    names = [parse_label(_tick_name(value, scale)) for value in values]
    context.prepare(names)
    outward = OUTWARD["right" if upright else "bottom"]
    labels: list[Text] = []
    ticks = []
    for value, name in zip(values, names, strict=True):
        share = float((scale.position(value) - first) / (last - first))
        foot = (
            Point(box.right, box.bottom - share * box.height)
            if upright
            else Point(box.left + share * box.width, box.bottom)
        )
        tip = foot.moved(outward.x * TICK, outward.y * TICK)
        label = context.paragraph(name, size=context.small).beside(
            Box.through(tip), outward, 1.5, theme.ink, "color-bar"
        )
        if not any(
            room_for(label).grown(2.5 if upright else 5).overlaps(room_for(other)) for other in labels
        ):
            labels.append(label)
            ticks.append((foot, tip))
    title = context.paragraph(
        parse_label(
            scale.title + {"linear": "", "sqrt": ", square-root scale", "log": ", log scale"}[scale.type]
        ),
        size=context.small,
    )
    if upright:
        x = extent(labels).right + 1 + title.height / 2
        # A title that is longer than the bar starts at its top, where the matrix does.
        y = max(box.center.y, box.top + title.width / 2)
        labels.append(title.at(Point(x, y), theme.muted, owner="color-bar", turned=True))
    else:
        labels.append(title.beside(box, OUTWARD["top"], 1.5, theme.muted, "color-bar"))
    return Group("Color bar", (*parts, Strokes(tuple(ticks), theme.rule(), owner="color-bar"), *labels))


def _tick_name(value: float, scale: Scale) -> str:
    """An end that cuts off some of the data says so."""
    text = f"{value:.2g}" if abs(value) < 10 else f"{value:.0f}" if abs(value) < 1e5 else f"{value:.2g}"
    if "e" in text or (scale.type == "log" and value < 0.005):
        text = "$" + power_of_ten(*f"{value:.1e}".split("e")) + "$"
    elif value < 0:
        text = f"−{text[1:]}"
    if value == scale.high and scale.most > scale.high:
        return f"≥{text}"
    return f"≤{text}" if value == scale.low and scale.least < scale.low else text


def with_shared_bar(draw: Callable[[Context], Drawing], scale: Scale, context: Context) -> Drawing:
    """Panels, in the width that one bar on their right leaves them."""
    inner = copy.copy(context)
    inner.room -= extent([beside(Box(0, 0, 0, 260), scale, context)]).right + 0.5
    drawing = draw(inner)
    matrices = (s.box for id, s in drawing.shapes().items() if id.endswith(("/weights", "/encoding")))
    first = next(matrices, extent(drawing.items))
    return drawing._replace(
        items=(*drawing.items, beside(first, scale, context, extent(drawing.items).right))
    )
