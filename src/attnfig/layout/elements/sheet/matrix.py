"""Measures and draws one matrix of a sheet: its cells, what they say, and the labels of its sides."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, product
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.mask import Flags
from attnfig.layout.elements import nodes
from attnfig.layout.elements.cells import Cells, rules_between
from attnfig.layout.elements.sheet.look import Look
from attnfig.layout.elements.sheet.numbers import printed
from attnfig.layout.elements.sheet.shading import Shading
from attnfig.layout.elements.sheet.terms import Block, Dimension, Tint
from attnfig.layout.elements.tokens import LABEL_GAP, TokenRow
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.palette import BLANK, MASKED, masked_fill, shades_of
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.emphasis import Backdrop, Rules
from attnfig.scene import Box, Color, Item, Leaf, Point, Shape, Strokes, Style
from attnfig.text.label import Label, literal, parse_label

K = TypeVar("K")
Flank = Literal["left", "right"]
Cell = tuple[int, ...]
"""A row and a column among those that are drawn."""

_STACK_STEP, _MOST_SHEETS = 4.0, 4
_WIDEST_UPRIGHT, _BETWEEN_LABELS = 4.0, 3.5
FAIR_SCALE = 0.25
"""From here on, a sheet's cells have one size, and short labels stand upright over them."""


class SheetMatrix:
    def __init__(self, block: Block, look: Look) -> None:
        self.block, self.look, self.context, self.theme = block, look, look.context, look.theme
        prints_values = block.values is not None and (look.view == "numbers" or block.is_literal)
        self.has_text = bool(block.words) or (prints_values and not block.is_sparse)
        """Whether its cells are sized for their text."""
        self.is_plain = not (look.has_cells or self.has_text)
        self.rows, self.columns = (
            [0] if self.is_plain else look.shown(side, self.has_text) for side in (block.rows, block.columns)
        )
        self._cells: dict[Cell, tuple[int, int]] = {
            (i, j): (row, column)
            for i, row in enumerate(self.rows)
            for j, column in enumerate(self.columns)
            if row is not None and column is not None
        }
        self._texts = self._labels() if self.has_text else self._short_labels()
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
        sources = masked | dict(zip(real, texts, strict=True))
        return {cell: parse_label(source) for cell, source in sources.items()}

    def _short_labels(self) -> dict[Cell, Label]:
        """What fits a square cell: the ones of a sparse matrix, or a weight without its leading zero."""
        block = self.block
        if block.values is None or self.is_plain:
            return {}
        values = {cell: float(block.values[at]) for cell, at in self._cells.items()}
        if block.is_sparse:
            return {cell: literal(f"{value:g}") for cell, value in values.items() if value}
        if not (block.is_weights and self.look.prints_weights):
            return {}
        texts = {cell: f"{value:.2f}" for cell, value in values.items() if not math.isnan(value)}
        return {cell: literal(text.removeprefix("0").replace("1.00", "1")) for cell, text in texts.items()}

    def labels(self) -> list[Label]:
        """All that `measure` will need, for one batch."""
        return [*self._texts.values(), *self._sides[0].values(), *self._sides[1].values()]

    def _set(self, labels: dict[K, Label], size: float) -> dict[K, Paragraph]:
        paragraphs = {key: self.context.paragraph(label, size=size) for key, label in labels.items()}
        return {key: paragraph for key, paragraph in paragraphs.items() if paragraph.lines}

    def measure(self) -> None:
        size, is_faint = self.context.small, not (self.has_text or self.block.is_sparse)
        self._paragraphs = self._set(self._texts, self.context.smallest if is_faint else size)
        self._row_labels, self._column_labels = (self._set(side, size) for side in self._sides)
        self._widest = max((p.ink_width for p in self._paragraphs.values()), default=0)
        in_rows = *self._paragraphs.values(), *self._row_labels.values()
        tall = max((p.height + 1 for p in in_rows), default=0)
        self.upright = max((p.width + _BETWEEN_LABELS for p in self._column_labels.values()), default=0)
        widest = _WIDEST_UPRIGHT if self.has_text else self.look.widest_square
        self.may_widen = self.upright <= widest * size
        """Whether its columns grow so that their labels can stand upright."""
        self.row = max(tall, size * self.look.row)
        if self.is_plain:
            self.row = self.look.side(self.block.rows.length)
            self.tight = self.loose = self.look.side(self.block.columns.length)
        elif self.has_text:
            self.tight = max(1.1 * self._widest + 2, 1.2 * size)
            self.loose = max(self.tight + 4, self.row)
        else:
            self.tight = max(1.15 * size, tall - 1, 1.1 * self._widest + 1)
            self.row = self.loose = max(self.row, self.tight, self.upright * self.may_widen)
        self.fair = self.tight if self.has_text else self.loose
        """The widths of a column at a cell scale of 0, `FAIR_SCALE` and 1 are `tight`, `fair` and `loose`."""
        self.label_width = max((p.width + LABEL_GAP for p in self._row_labels.values()), default=0)

    @property
    def height(self) -> float:
        return self.row * len(self.rows)

    def _column(self, cell_scale: float) -> float:
        least = self.upright if self.may_widen and cell_scale >= FAIR_SCALE else 0
        return max(
            least, float(np.interp(cell_scale, (0, FAIR_SCALE, 1), (self.tight, self.fair, self.loose)))
        )

    def width(self, cell_scale: float) -> float:
        return self._column(cell_scale) * len(self.columns)

    def needs_turning(self, cell_scale: float) -> bool:
        """Whether the labels of the columns are too wide to stand upright."""
        return self.upright > self._column(cell_scale) + 0.01

    def drawn(self, id: str, left: float, cell_scale: float, labels_on: Flank | None, turned: bool) -> Frame:
        """Centered on the line y = 0."""
        block, context, shape = self.block, self.context, (len(self.rows), len(self.columns))
        box = Box(left, -self.height / 2, left + self.width(cell_scale), self.height / 2)
        lattice, shading = Lattice.over(box, *shape), self.look.shading_of(block)
        paint = self.look.edited_paint(block) or block.paint
        style = self.theme.block(paint)
        style = style._replace(name=style.name.removesuffix("block") + "matrix", radius=0)
        masked = np.reshape([*map(self._is_masked, np.ndindex(shape))], shape)
        shades, palette = self._shaded(shading, masked) if shading else self._tinted(paint, masked)
        hatched = None if block.masked_as and self.has_text else masked
        cells = Cells(id, shades, tuple(color.hex for color in palette), shading and shading.scale, hatched)
        contents = {cell: self._content(cell, palette[n], lattice) for cell, n in np.ndenumerate(shades)}
        draw = partial(cells.drawn, box, context, contents={c: one for c, one in contents.items() if one})
        rules = [*self._rules(box, style)]
        if len(palette) == 1:
            border = style._replace(name=f"{palette[0].name}-matrix", fill=palette[0])
            frame = draw(border, "solid", colors=[]).plus(*rules)
        else:
            grid = cells.grid(box)
            colors = [grid if self.look.view == "colors" and not self._texts else Backdrop(*grid)]
            border = style._replace(name=f"{style.name}-outline", fill=None)
            frame = draw(border, "solid", colors=colors, rules=rules)
        steps = (n * _STACK_STEP for n in range(round(self.depth / _STACK_STEP), 0, -1))
        copies = [Shape(None, box.moved(step, -step), style, body="copy") for step in steps]
        labels = self._edge_labels(lattice, labels_on, turned)
        items = [*copies, *frame.items, *self._outline(lattice), *labels]
        return replace(frame, items=items, paint=paint, lattice=lattice._replace(allowed=~masked))

    def _shaded(self, shading: Shading, masked: Flags) -> tuple[NDArray[np.uint8], list[Color]]:
        """The index of each cell's color, and the colors, where those stand for the values."""
        assert self.block.values is not None
        shades = np.where(masked, MASKED, BLANK).astype(np.uint8)
        for cell, at in self._cells.items():
            shades[cell] = shades_of(self.block.values[at], shading.scale)
        return shades, [Color("cell", hex) for hex in shading.palette]

    def _tinted(self, paint: str, masked: Flags) -> tuple[NDArray[np.uint8], list[Color]]:
        """The same, where the colors are the matrix's own."""
        gray = masked_fill((), self.theme)
        fills = [gray if masked[cell] else self._fill(cell, paint) for cell in np.ndindex(masked.shape)]
        palette = list(dict.fromkeys(fills))
        return np.reshape([*map(palette.index, fills)], masked.shape).astype(np.uint8), palette

    def _fill(self, cell: Cell, paint: str) -> Color:
        block, at = self.block, self._cells.get(cell)
        if block.tint and at is None:
            return self.theme.background
        if block.tint and at and not self.is_plain:
            tint = block.tint(*at)
            return self.look.color(tint if paint == block.paint else Tint(paint, tint.strength))
        is_strong = self.is_plain or (at and block.outlined and block.outlined.holds(*at))
        return self.look.color(Tint(paint, 1 if is_strong else 0.35 if block.outlined else 0.75))

    def _is_masked(self, cell: Cell) -> bool:
        """Dots are if all that they stand for is."""
        if self.block.values is None or self.is_plain:
            return False
        values = self.block.values[_span(self.rows, cell[0]), _span(self.columns, cell[1])]
        return bool(np.isnan(values).all())

    def _rules(self, box: Box, style: Style) -> Iterator[Strokes]:
        """Faint between cells, and as strong as the outline between heads."""
        block, n_rows, n_columns = self.block, len(self.rows), len(self.columns)
        faint = rules_between(box, n_rows, n_columns)
        pen = Style(f"{style.name}-rule", None, style.stroke, style.width)
        if faint:
            yield Rules(faint, pen._replace(name=f"{style.name}-grid", width=0), 0.22)
        part = block.columns.length // block.n_parts
        shares = [j / n_columns for j, n in enumerate(self.columns) if j and n is not None and n % part == 0]
        if self.is_plain and box.width / block.n_parts >= 3:
            shares = [n / block.n_parts for n in range(1, block.n_parts)]
        if shares:
            xs = (box.left + share * box.width for share in shares)
            lines = tuple((Point(x, box.top), Point(x, box.bottom)) for x in xs)
            yield Strokes(lines, pen, 0.4 if self.is_plain else 1)

    def _content(self, cell: Cell, fill: Color, lattice: Lattice) -> list[Leaf]:
        block, center = self.block, lattice.cell(*cell).center
        if cell not in self._cells:
            step = Point(0.7 * (self.columns[cell[1]] is None), 0.7 * (self.rows[cell[0]] is None))
            return nodes.ellipsis(self.context, center, step, 1.1)
        if (paragraph := self._paragraphs.get(cell)) is None:
            return []
        quiet = self._is_masked(cell) or (block.tint and fill.hex == self.theme.background.hex)
        ink = self.theme.muted if quiet else self.theme.ink_on(fill, flip_early=True)
        if block.words or not self.has_text:
            return [paragraph.at(center, ink)]
        return [paragraph.at(center.moved(self._widest / 2, 0), ink, "right")]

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


def equalize(matrices: Sequence[SheetMatrix]) -> None:
    """Gives one size to all the cells that hold numbers, and one to all that are square."""
    sized = [one for one in matrices if not one.is_plain]
    for has_text in (True, False):
        alike = [one for one in sized if one.has_text == has_text and not (has_text and one.block.is_literal)]
        alike = [one for one in alike if not one.block.words]
        upright = max((one.upright for one in alike if one.may_widen), default=0)
        fair = max([upright, *(one.fair for one in alike)])
        loose = max([upright, *(one.loose for one in alike)])
        for one in alike:
            one.fair, one.loose = fair, loose
    row = max((one.row for one in sized), default=0)
    for one in sized:
        one.row = row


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
