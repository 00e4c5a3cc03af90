"""The bar that explains a color scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import tick
from attnfig.layout.elements.cells import Cells
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides.legend import wrapped
from attnfig.layout.numerals import power_of_ten
from attnfig.layout.palette import N_SHADES, palette_of
from attnfig.layout.paragraph import room_for
from attnfig.layout.signs import cell_dashes
from attnfig.scene import Box, Point, Side, Strokes, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import Label, parse_label

THICKNESS, _GAP = 7.0, 9.0
_N_STEPS = 64
_LYING, _SHORTEST, _BETWEEN = 80.0, 50.0, 26.0


class ColorBar(NamedTuple):
    scale: Scale
    box: Box
    """The bar is upright or lying, as this is."""
    id: str = "color-bar"
    palette: tuple[str, ...] = ()
    """By default the scale's own."""

    @staticmethod
    def beside(matrix: Box, scale: Scale) -> ColorBar:
        left, bottom = matrix.right + _GAP, matrix.top + max(matrix.height, _SHORTEST)
        return ColorBar(scale, Box(left, matrix.top, left + THICKNESS, bottom))

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        scale, box, theme, upright = self.scale, self.box, context.theme, self.box.height > self.box.width
        if scale == context.shared_scale:
            return Frame(())
        first, last = scale.position([scale.low, scale.high])
        shades = np.rint(np.linspace(first, last, _N_STEPS) * (N_SHADES - 1)).astype(np.uint8)
        count = max(2, round(max(box.width, box.height) / THICKNESS))
        middles = shades[((np.arange(count) + 0.5) / count * _N_STEPS).astype(int)]
        shades, middles = (row[::-1, None] if upright else row[None] for row in (shades, middles))
        bar = Cells(self.id, shades, self.palette or palette_of(scale, theme), scale, is_named=False)
        signs = cell_dashes(box, middles, scale, theme)
        values = scale.ticks()
        names = [parse_label(_tick_name(value, scale)) for value in values]
        context.prepare([*names, title := self._title(context)])
        side: Side = "right" if upright else "bottom"
        labels: list[Text] = []
        ticks = []
        for value, name in zip(values, names, strict=True):
            from_middle = float((scale.position(value) - first) / (last - first)) - 0.5
            foot = box.anchor(side, from_middle * (-box.height if upright else box.width))
            label, stroke = tick(context.paragraph(name, size=context.small), foot, side, theme.ink)
            room = room_for(label).grown(2.5 if upright else 5)
            if not any(room.overlaps(room_for(other)) for other in labels):
                labels.append(label)
                ticks.append(stroke)
        labels += self._placed(title, extent(labels), context)
        drawn = bar.drawn(box, context, theme.rule(), "solid", signed=False, comment="Color bar")
        drawn = replace(drawn, shared_side="right" if upright else None)
        return drawn.plus(*signs, Strokes(tuple(ticks), theme.rule()), *labels)

    def _title(self, context: Context) -> Label:
        name = context.label_of(self.id, parse_label(self.scale.title))
        bent = {"linear": "", "sqrt": "square-root scale", "log": "log scale"}[self.scale.type]
        return parse_label(", ".join(filter(None, (name.source, bent))), name.mark)

    def _placed(self, label: Label, ticks: Box, context: Context) -> list[Text]:
        box, title = self.box, context.paragraph(label, size=context.small)
        if not title.lines:
            return []
        if box.height <= box.width:
            return [title.beside(box, OUTWARD["top"], 1.5, context.theme.muted)]
        # A title that is longer than the bar starts at its top, where the matrix does.
        at = Point(ticks.right + 1 + title.height / 2, max(box.center.y, box.top + title.width / 2))
        return [title.at(at, context.theme.muted, turned=True)]


class BarRow(NamedTuple):
    """Lying bars, side by side under a drawing, in as many rows as its width needs."""

    bars: Sequence[tuple[str, Scale, tuple[str, ...]]]
    """The id, the scale and the palette of each."""

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        room = min(context.room, max(above.width, 2 * (_LYING + _BETWEEN)))
        box = Box(0, 0, max(_SHORTEST, min(_LYING, room / max(1, len(self.bars)) - _BETWEEN)), THICKNESS)
        bars = [
            ColorBar(scale, box, id, colors).drawn(above, center, context) for id, scale, colors in self.bars
        ]
        boxes = [extent([bar]) for bar in bars]
        top = above.bottom + 20
        for row in wrapped((box.width for box in boxes), 8, room):
            ink = sum(boxes[n].width for n in row)
            gap = min(14, (room - ink) / max(1, len(row) - 1))
            left = above.center.x - (ink + gap * (len(row) - 1)) / 2
            for n in row:
                bars[n] = bars[n].moved(left - boxes[n].left, top)
                left += boxes[n].width + gap
            top = extent(bars[n] for n in row).bottom + 18
        return Frame(bars)


def _tick_name(value: float, scale: Scale) -> str:
    """An end that cuts off some of the data says so."""
    text = f"{value:.0f}" if 10 <= abs(value) < 1e5 else f"{value:.2g}"
    if "e" in text or (scale.type == "log" and value < 0.005):
        text = "$" + power_of_ten(*f"{value:.1e}".split("e")) + "$"
    elif value < 0:
        text = f"−{text[1:]}"
    if value == scale.high and scale.most > scale.high:
        return f"≥{text}"
    return f"≤{text}" if value == scale.low and scale.least < scale.low else text
