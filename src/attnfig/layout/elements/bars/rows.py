"""Draws the rows of bars that make one part of a chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.axes import ticks
from attnfig.layout.elements.bars.terms import Bar, BarRow
from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, Lattice, edges
from attnfig.layout.paragraph import Paragraph
from attnfig.scene import Box, Item, Leaf, Point, Shape, Strokes, Style
from attnfig.text.label import parse_label

_WIDEST_BAR, _LOWEST_BAR = 24.0, 0.6


def row_id(part: str, number: int) -> str:
    """A private one, by which `reveal: steps` shows a row and what stands beside it."""
    return f"{part} row {number}"


def bar_style(paint: str, context: Context, is_pale: bool = False) -> Style:
    style = context.theme.block(paint if not is_pale or "!" in paint else f"{paint}!30")
    return style._replace(name=f"{style.name}-bar", radius=0, width=context.theme.rule().width)


def former_style(context: Context) -> Style:
    return context.theme.rule()._replace(name="former-bar", stroke=context.theme.muted, dash="dashed")


def value_label(bar: Bar, is_short: bool, context: Context) -> Paragraph:
    text = bar.text
    if is_short:
        text = "1" if text.rstrip("0") == "1." else text[1:] if text.startswith("0.") else text
    return context.paragraph(parse_label(text), size=context.small if not is_short else context.smallest)


class Measures(NamedTuple):
    """What all the rows of a chart share."""

    n_columns: int
    pitch: float
    name_edge: float
    """The x at which the names of the rows end."""
    gap: float
    dividers: Sequence[int]

    @property
    def width(self) -> float:
        return self.n_columns * self.pitch


class Rows:
    def __init__(
        self, rows: Sequence[BarRow], measures: Measures, least_pitch: float, context: Context
    ) -> None:
        self.rows, self.measures, self.context, self.id = rows, measures, context, rows[0].id
        self.paint = context.paint_of(self.id, rows[0].paint)
        bars = [bar for row in rows for bar in row.bars]
        self.is_short = any(value_label(bar, False, context).width + 1 > measures.pitch for bar in bars)
        labels = [value_label(bar, self.is_short, context) for bar in bars]
        widest, tallest = max(one.width for one in labels), max(one.height for one in labels)
        self.is_turned = widest >= measures.pitch
        self.has_values = not self.is_turned or context.smallest <= measures.pitch
        self.headroom = ((widest if self.is_turned else tallest) + 2) * self.has_values
        values = [0, *(bar.value or 0 for bar in bars)]
        self.low, self.high = min(values), rows[0].top or max(values)
        tall = 26 if rows[0].top is None else 28 if measures.dividers else 48
        self.height = max(context.v_gap(tall, 10) + self.headroom, least_pitch - measures.gap)

    def drawn(self, top: float) -> Frame:
        n_columns, pitch, _, gap, _ = self.measures
        ys = [top + n * (self.height + gap) for n in range(len(self.rows))]
        holes = [(i, j) for i, row in enumerate(self.rows) for j in range(len(row.bars), n_columns)]
        xs, size = edges(0, self.measures.width, n_columns), Point(pitch, self.height)
        lattice = Lattice(xs, [*ys, ys[-1] + self.height], cell_size=size, holes=holes)
        items: list[Item] = [Shape(self.id, lattice.box, PLAIN, body="frame")]
        for i, row in enumerate(self.rows):
            band, step = lattice.block(range(i, i + 1), range(n_columns)), [row_id(self.id, i)]
            items.append(
                Frame([*self._axes(row, band.box), *self._name(row, band.box)], lattice=band, after=step)
            )
            for j, bar in enumerate(row.bars):
                cell = band.block(range(1), range(j, j + 1))
                items.append(Frame([*self._bar(bar, cell.box)], lattice=cell, after=step))
        return with_clearance(Frame(items, self.id, self.id, paint=self.paint, lattice=lattice))

    def _level(self, value: float, slot: Box) -> float:
        return slot.bottom - (value - self.low) / (self.high - self.low or 1) * (slot.height - self.headroom)

    def _axes(self, row: BarRow, band: Box) -> Iterator[Item]:
        theme, zero, top = self.context.theme, self._level(0, band), self._level(self.high, band)
        lines = [(Point(0, zero), Point(band.right, zero))]
        if row.top:
            lines.append((Point(0, zero), Point(0, top)))
            yield from ticks({"0": Point(0, zero), f"{row.top:g}": Point(0, top)}, "left", self.context)
        xs = [n * self.measures.pitch for n in self.measures.dividers]
        if xs:
            yield Strokes(tuple((Point(x, band.top), Point(x, band.bottom)) for x in xs), theme.cell_rule())
        yield Strokes(tuple(lines), theme.rule())

    def _name(self, row: BarRow, band: Box) -> Iterator[Leaf]:
        context, middle = self.context, band.center.y + self.headroom / 2
        label = parse_label(row.name)
        label = context.label_of(self.id, label) if len(self.rows) == 1 else label
        name = context.paragraph(label, context.h_gap(90, 45))
        detail = context.paragraph(parse_label(row.detail), size=context.smallest)
        if name.lines:
            yield name.at(
                Point(self.measures.name_edge, middle - detail.height / 2), context.theme.ink, "right"
            )
        if detail.lines:
            yield detail.at(
                Point(self.measures.name_edge, middle + name.height / 2), context.theme.muted, "right"
            )

    def _bar(self, bar: Bar, slot: Box) -> Iterator[Leaf]:
        def up_to(value: float) -> Box:
            top, bottom = sorted(self._level(end, slot) for end in (0, value))
            half = min(0.36 * slot.width, _WIDEST_BAR / 2)
            return Box(slot.center.x - half, min(top, bottom - _LOWEST_BAR), slot.center.x + half, bottom)

        context = self.context
        if bar.value is None:
            ground = slot._replace(top=self._level(self.high, slot), bottom=slot.bottom - 0.2)
            yield Shape(None, ground.grown(-0.4), Style("gone", context.theme.fill("muted!10")), body="trim")
        elif bar.value:
            yield Shape(None, up_to(bar.value), bar_style(self.paint, context, bar.is_pale))
        box, label = up_to(max(bar.value or 0, bar.former or 0)), value_label(bar, self.is_short, context)
        if bar.former is not None:
            foot = self._level(bar.value or 0, slot)
            corners = (
                Point(box.left, foot),
                Point(*box[:2]),
                Point(box.right, box.top),
                Point(box.right, foot),
            )
            left, top, right = pairwise(corners)
            # A number stands on its own bar, so the outline of what that was opens for it.
            is_inside = bar.value is not None and (self.is_turned or label.ink_width + 2 < box.width)
            is_open = is_inside and self.has_values and foot - box.top <= self.headroom
            yield Strokes((left, right) if is_open else (left, top, right), former_style(context))
            if bar.value is not None and (is_inside or foot - box.top > self.headroom):
                box = up_to(bar.value)
        if self.has_values:
            color = context.theme.muted if bar.is_pale or bar.value is None else context.theme.ink
            if self.is_turned:
                yield label.at(box.anchor("top").moved(0, -1.5), color, "left", turned=True)
            else:
                yield label.beside(box, Point(0, -1), 0.5, color)
