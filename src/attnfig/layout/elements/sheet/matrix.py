"""Measures and draws one matrix of a sheet: its cells, what they say, and the labels of its sides."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import Literal, TypeVar

import numpy as np

from attnfig.layout.elements import nodes
from attnfig.layout.elements.cells import Cells, rules_between
from attnfig.layout.elements.sheet.look import Look
from attnfig.layout.elements.sheet.numbers import printed
from attnfig.layout.elements.sheet.terms import Block, Dimension, Tint
from attnfig.layout.elements.tokens import LABEL_GAP, TokenRow
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.palette import shades_of
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.emphasis import Backdrop, Rules
from attnfig.layout.signs import cell_dashes
from attnfig.scene import Box, Color, Item, Leaf, Point, Shape, Strokes, Style
from attnfig.text.label import Label, literal, parse_label

K = TypeVar("K")
Flank = Literal["left", "right"]
Cell = tuple[int, int]
"""A row and a column among those that are drawn."""

_TEXT_ROW, _STACK_STEP, _MOST_SHEETS = 1.5, 4.0, 4
_WIDEST_UPRIGHT, _BETWEEN_LABELS = 4.0, 3.5
FAIR_SCALE = 0.25
"""From here on, cells are wide enough for short labels to stand upright over them."""


class SheetMatrix:
    def __init__(self, block: Block, look: Look) -> None:
        self.block, self.look, self.context, self.theme = block, look, look.context, look.theme
        self.has_text = bool(block.words) or (
            block.values is not None and (look.view == "numbers" or block.is_literal)
        )
        self.is_plain = not (look.has_cells or self.has_text)
        self.rows, self.columns = (
            [0] if self.is_plain else look.shown(side, self.has_text) for side in (block.rows, block.columns)
        )
        self._cells = {
            (i, j): (row, column)
            for i, row in enumerate(self.rows)
            for j, column in enumerate(self.columns)
            if row is not None and column is not None
        }
        self._texts = self._labels() if self.has_text else {}
        self.row_names = self._names(block.rows, self.rows)
        self._sides = [
            dict(zip(names, map(literal, look.tokens([*names.values()])), strict=True))
            for names in (self.row_names, self._names(block.columns, self.columns))
        ]
        look.shown_whole.update(self.row_names.values())
        self.depth = _STACK_STEP * (min(block.depth, _MOST_SHEETS) - 1)

    def _names(self, side: Dimension, shown: Sequence[int | None]) -> dict[int, str]:
        positions = {slot: n for slot, n in enumerate(shown) if n is not None and not self.is_plain}
        if side.labels is not None:
            return {slot: side.labels[n] for slot, n in positions.items()}
        if side.first is not None and (None in shown or self.look.numbers_sides):
            return {slot: str(side.first + n) for slot, n in positions.items()}
        return {}

    def is_labelled_like(self, other: SheetMatrix) -> bool:
        return self._sides[0] == other._sides[0]

    def _labels(self) -> dict[Cell, Label]:
        block = self.block
        if block.words:
            return {cell: literal(block.words[row]) for cell, (row, _) in self._cells.items()}
        assert block.values is not None
        values = {cell: float(block.values[at]) for cell, at in self._cells.items()}
        real = {cell: value for cell, value in values.items() if not math.isnan(value)}
        # A row that is taken from an input prints as it does there.
        given = block.given_decimals or 0
        least = given if len(real) > 1 else 0
        texts, is_rounded = printed(list(real.values()), max(self.look.decimals, given), least)
        if is_rounded:
            self.look.rounded.add("results" if block.given_decimals is None else "inputs")
        masked = dict.fromkeys(values, block.masked_as) if block.masked_as else {}
        return {
            cell: parse_label(text) for cell, text in (masked | dict(zip(real, texts, strict=True))).items()
        }

    def labels(self) -> list[Label]:
        """All that `measure` will need, for one batch."""
        return [*self._texts.values(), *self._sides[0].values(), *self._sides[1].values()]

    def _set(self, labels: dict[K, Label]) -> dict[K, Paragraph]:
        paragraphs = {
            key: self.context.paragraph(label, size=self.context.small) for key, label in labels.items()
        }
        return {key: paragraph for key, paragraph in paragraphs.items() if paragraph.lines}

    def measure(self) -> None:
        size = self.context.small
        self._paragraphs = self._set(self._texts)
        self._row_labels, self._column_labels = map(self._set, self._sides)
        self._widest = max((p.ink_width for p in self._paragraphs.values()), default=0)
        tall = max(
            (p.height + 1 for p in (*self._paragraphs.values(), *self._row_labels.values())), default=0
        )
        self._row = max(tall, size * (_TEXT_ROW if self.look.view == "numbers" else self.look.square))
        if self.is_plain:
            self._row, self._tight = (
                self.look.side(self.block.rows.length),
                self.look.side(self.block.columns.length),
            )
            self._loose = self._tight
        elif self.has_text:
            self._tight = max(1.1 * self._widest + 2, 1.2 * size)
            self._loose = max(self._tight + 4, self._row)
        else:
            self._tight, self._loose = max(1.15 * size, tall - 1), self._row
        self._upright = max((p.width + _BETWEEN_LABELS for p in self._column_labels.values()), default=0)
        self.may_widen = (
            self._upright <= (_WIDEST_UPRIGHT if self.has_text else self.look.square + 0.75) * size
        )
        """Whether its columns grow so that their labels can stand upright."""
        self.height = self._row * len(self.rows)
        self.label_width = max((p.width + LABEL_GAP for p in self._row_labels.values()), default=0)

    def _column(self, cell_scale: float) -> float:
        """The scale is 0 for the narrowest cells and 1 for comfortable ones. Beyond 1, only text grows."""
        extra = max(0, cell_scale - 1) * self.context.small * self.has_text
        least = self._upright if self.may_widen and cell_scale >= FAIR_SCALE else 0
        return max(least, self._tight + min(cell_scale, 1) * (self._loose - self._tight) + extra)

    def width(self, cell_scale: float) -> float:
        return self._column(cell_scale) * len(self.columns)

    def needs_turning(self, cell_scale: float) -> bool:
        """Whether the labels of the columns are too wide to stand upright."""
        return self._upright > self._column(cell_scale) + 0.01

    def drawn(self, id: str, left: float, cell_scale: float, labels_on: Flank | None, turned: bool) -> Frame:
        """Centered on the line y = 0."""
        block, context, shape = self.block, self.context, (len(self.rows), len(self.columns))
        box = Box(left, -self.height / 2, left + self.width(cell_scale), self.height / 2)
        lattice, shading = Lattice.over(box, *shape), self.look.shading_of(block)
        paint = self.look.edited_paint(block) or block.paint
        style = self.theme.block(paint)
        style = style._replace(name=style.name.removesuffix("block") + "matrix", radius=0)
        fills, rules = self._fills(paint), [*self._rules(box, style)]
        palette = list(dict.fromkeys(fills.values()))
        shades = np.reshape([palette.index(color) for color in fills.values()], shape).astype(np.uint8)
        masked = np.reshape([self._is_masked(cell) for cell in fills], shape)
        hexes = tuple(color.hex for color in palette)
        cells = Cells(
            id,
            shades,
            hexes,
            shading and shading.scale,
            None if block.masked_as and self.has_text else masked,
        )
        contents = {
            cell: inside for cell, fill in fills.items() if (inside := self._content(cell, fill, lattice))
        }
        if len(palette) == 1 and not shading:
            border = style._replace(name=f"{palette[0].name}-matrix", fill=palette[0])
            frame = cells.drawn(box, context, border, "solid", colors=[], contents=contents).plus(*rules)
        else:
            grid = cells.grid(box)
            colors = [grid if self.look.view == "colors" and not self.has_text else Backdrop(*grid)]
            border = style._replace(name=f"{style.name}-outline", fill=None)
            frame = cells.drawn(
                box, context, border, "solid", colors=colors, rules=rules, contents=contents, signed=False
            )
        steps = range(round(self.depth / _STACK_STEP), 0, -1)
        copies = [
            Shape(None, box.moved(n * _STACK_STEP, -n * _STACK_STEP), style, body="copy") for n in steps
        ]
        items = [*copies, *frame.items, *self._dashes(box), *self._outline(lattice)]
        frame = replace(frame, items=items, paint=paint, lattice=lattice._replace(allowed=~masked))
        return frame.plus(*self._edge_labels(lattice, labels_on, turned))

    def _fills(self, paint: str) -> dict[Cell, Color]:
        block, look, shading = self.block, self.look, self.look.shading_of(self.block)
        is_edited = paint != block.paint
        usual = look.color(Tint(paint, 1 if self.is_plain else 0.35 if block.outlined else 0.75))
        gap = self.theme.background if shading or block.tint else usual
        fills = {(i, j): gap for i in range(len(self.rows)) for j in range(len(self.columns))}
        for cell in fills:
            if self._is_masked(cell):
                fills[cell] = self.theme.fill("frame")
            elif (at := self._cells.get(cell)) is None:
                continue
            elif shading and block.values is not None:
                fills[cell] = Color("cell", shading.color(block.values[at]))
            elif block.tint and not self.is_plain:
                tint = block.tint(*at)
                fills[cell] = look.color(Tint(paint, tint.strength) if is_edited else tint)
            else:
                fills[cell] = (
                    look.color(Tint(paint)) if block.outlined and block.outlined.holds(*at) else usual
                )
        return fills

    def _is_masked(self, cell: Cell) -> bool:
        """Dots are if all that they stand for is."""
        if self.block.values is None or self.is_plain:
            return False
        return bool(
            np.isnan(self.block.values[_span(self.rows, cell[0]), _span(self.columns, cell[1])]).all()
        )

    def _rules(self, box: Box, style: Style) -> Iterator[Strokes]:
        """Faint between cells, and as strong as the outline between heads."""
        block, n_rows, n_columns = self.block, len(self.rows), len(self.columns)

        def upright(share: float) -> tuple[Point, Point]:
            return Point(box.left + share * box.width, box.top), Point(
                box.left + share * box.width, box.bottom
            )

        faint = rules_between(box, n_rows, n_columns)
        pen = Style(f"{style.name}-rule", None, style.stroke, style.width)
        if faint:
            yield Rules(faint, pen._replace(name=f"{style.name}-grid", width=0), 0.22)
        part = block.columns.length // block.n_parts
        shares = [j / n_columns for j, n in enumerate(self.columns) if j and n is not None and n % part == 0]
        if self.is_plain and box.width / block.n_parts >= 3:
            shares = [n / block.n_parts for n in range(1, block.n_parts)]
        if shares:
            yield Strokes(tuple(map(upright, shares)), pen, 0.4 if self.is_plain else 1)

    def _content(self, cell: Cell, fill: Color, lattice: Lattice) -> list[Leaf]:
        block, center = self.block, lattice.cell(*cell).center
        if cell not in self._cells:
            step = Point(0.7 * (self.columns[cell[1]] is None), 0.7 * (self.rows[cell[0]] is None))
            return nodes.ellipsis(self.context, center, step, 1.1)
        if (paragraph := self._paragraphs.get(cell)) is None:
            return []
        quiet = self._is_masked(cell) or (block.is_literal and fill == self.theme.background)
        ink = self.theme.muted if quiet else self.theme.ink_on(fill, flip_early=True)
        return [
            paragraph.at(center, ink)
            if block.words
            else paragraph.at(center.moved(self._widest / 2, 0), ink, "right")
        ]

    def _dashes(self, box: Box) -> list[Strokes]:
        shading, values = self.look.shading_of(self.block), self.block.values
        if shading is None or values is None or self.has_text:
            return []
        shown = np.full((len(self.rows), len(self.columns)), np.nan)
        for cell, at in self._cells.items():
            shown[cell] = values[at]
        return cell_dashes(box, shades_of(shown, shading.scale), shading.scale, self.theme)

    def _outline(self, lattice: Lattice) -> Iterator[Shape]:
        if (region := self.block.outlined) and not self.is_plain:
            for block in product(_runs(self.rows, region.rows), _runs(self.columns, region.columns)):
                yield Shape(None, lattice.block(*block).box, self.look.outline(), body="trim")

    def _edge_labels(self, lattice: Lattice, labels_on: Flank | None, turned: bool) -> Iterator[Item]:
        box, columns = lattice.box, self._column_labels
        if labels_on:
            line = box.left - LABEL_GAP if labels_on == "left" else box.right + self.depth + LABEL_GAP
            yield TokenRow(None, self._row_labels, lattice.ys, labels_on).drawn(line, self.context)
        row = TokenRow(None, columns, lattice.xs, "top", columns if turned else (), lift=0.3)
        yield row.drawn(box.top - self.depth - LABEL_GAP, self.context)


def _span(shown: Sequence[int | None], slot: int) -> slice:
    """The positions that a slot stands for."""
    if (position := shown[slot]) is not None:
        return slice(position, position + 1)
    return slice((shown[slot - 1] or 0) + 1, shown[slot + 1])


def _runs(shown: Sequence[int | None], held: Container[int] | None) -> Iterator[range]:
    """The slots of each stretch of positions that are held."""

    def is_held(slot: int) -> bool:
        span = _span(shown, slot)
        return held is None or all(position in held for position in range(span.start, span.stop))

    for is_inside, group in groupby(range(len(shown)), is_held):
        slots = list(group)
        if is_inside:
            yield range(slots[0], slots[-1] + 1)
