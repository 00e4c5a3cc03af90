"""What all the matrices of a sheet share: the view, the color scales and the size of a side."""

from __future__ import annotations

import math
from collections import Counter

from attnfig.layout.context import Context
from attnfig.layout.elements.sheet import shading
from attnfig.layout.elements.sheet.shading import Shading
from attnfig.layout.elements.sheet.terms import Block, Dimension, Sheet, Tint, holders
from attnfig.layout.guides.color_bar import BarRow
from attnfig.layout.signs import sign_remark
from attnfig.scene import Color, Style
from attnfig.themes.color import mix

_LONGEST_SIDE = 84.0
_NARROW, _SHORT_TOKEN = 360.0, 7
_MOST_MADE_UP = 150


class Look:
    def __init__(self, sheet: Sheet, context: Context) -> None:
        self.view, self.decimals = sheet.view, sheet.decimals
        self.context, self.theme = context, context.theme
        self.blocks = [block for block in sheet.blocks() if not (block.is_literal or block.words)]
        printed = {block.id: self._count(block) for block in self.blocks}
        self.prints_weights = sheet.may_shade and sum(printed.values()) > _MOST_MADE_UP
        """Too many numbers that mean nothing become colors, and only the weights stay in print."""
        self.view = "colors" if self.prints_weights else self.view
        sides = [side for block in self.blocks for side in (block.rows, block.columns)]
        self._longest = max((side.length for side in sides), default=1)
        is_countable = all(side.length <= 2 * side.most for side in sides)
        self.has_cells = sheet.has_cells or self.view != "shapes" or is_countable
        """Otherwise a matrix is a plain rectangle."""
        is_small = sum(min(block.columns.length, 2 * block.columns.most) for block in self.blocks) <= 28
        self.row = context.v_gap(1.5 if self.view == "numbers" else 1.8 if is_small else 1.4, 1.25)
        """The height of a cell, in ems of the small type."""
        self.widest_square = 2.3 * (is_small and not context.flatness)
        """What a cell with no text may grow to, so that the label of its column stands upright."""
        self.numbers_sides = any(
            side.first is not None and None in self.shown(side, self.view == "numbers") for side in sides
        )
        """Once positions are left out, all that have no labels are numbered."""
        self.rounded: set[str] = set()
        """Which of "inputs" and "results" are."""
        self._shadings: dict[tuple[str, str | None], Shading] = {}
        self.shown_whole: set[str] = set()

    @staticmethod
    def _count(block: Block) -> int:
        return math.prod(len(side.shown(side.most)) for side in (block.rows, block.columns))

    def tokens(self, names: list[str]) -> list[str]:
        """In a narrow figure, long ones that have been drawn whole are cut short if they still differ."""
        if self.context.room > _NARROW:
            return names
        long = {name for name in self.shown_whole if len(name) > _SHORT_TOKEN + 1}
        short = [f"{name[: _SHORT_TOKEN - 2]}…" if name in long else name for name in names]
        meanings = Counter(cut for cut, _ in set(zip(short, names, strict=True)))
        return [cut if meanings[cut] == 1 else name for cut, name in zip(short, names, strict=True)]

    def shown(self, side: Dimension, has_text: bool) -> list[int | None]:
        """More is elided only when tighter cells were not enough."""
        most = side.most * (1 if has_text else 2)
        squeeze = max(0, 2 * self.context.tightness - 1)
        most = round(self.context.v_gap(most, min(most, 12)))
        return side.shown(round(most + (min(most, 4) - most) * squeeze))

    def side(self, length: int) -> float:
        """Of a rectangle with no cells. The root keeps a side of 64 visible beside one of 4,096."""
        return max(7, _LONGEST_SIDE * math.sqrt(length / self._longest))

    def color(self, tint: Tint) -> Color:
        if isinstance(tint.paint, int):
            return self.theme.tint(tint.paint, tint.strength)
        if tint.stands_out and self.theme.is_gray:
            return self.theme.fill("accent")
        fill = self.theme.fill(tint.paint)
        if tint.strength == 1:
            return fill
        return Color(f"pale-{fill.name}", mix(self.theme.background.hex, fill.hex, tint.strength))

    def edited_paint(self, block: Block) -> str | None:
        """A matrix's fill also goes to its copies, to each head's share and to the rows taken from it."""
        paints = [self.context.paint_of(id, None) for id in (block.id, block.origin, *holders(block))]
        return next(filter(None, paints), None)

    def shading_of(self, block: Block) -> Shading | None:
        """None where the cells' colors are not their values."""
        if block.values is None or block.is_literal or self.view == "shapes":
            return None
        if not (block.is_weights or self.view == "colors"):
            return None
        paint = self.edited_paint(block) or (None if block.is_weights else block.paint)
        return self._shading(_quantity(block), paint, block.is_weights)

    def _shading(self, title: str, paint: str | None, is_weights: bool) -> Shading:
        key = title, paint
        if key not in self._shadings and is_weights:
            self._shadings[key] = shading.of_shares(title, paint, self.theme)
        elif key not in self._shadings:
            alike = [b.values for b in self.blocks if b.values is not None and _quantity(b) == title]
            self._shadings[key] = shading.of_values(title, alike, paint or "block", self.theme)
        return self._shadings[key]

    def outline(self) -> Style:
        return self.theme.wire()._replace(name="traced", width=1.4 * self.theme.wire().width, radius=0)

    def sample(self, tint: Tint | None) -> Style:
        """For the legend. None is the outline."""
        if tint is None:
            return self.outline()
        fill = self.color(tint)
        if tint.stands_out:
            return self.outline()._replace(name="traced-sample", fill=fill)
        return self.theme.block(str(tint.paint))._replace(name=f"{fill.name}-sample", fill=fill, radius=0)

    def bars(self) -> BarRow:
        """Only the view `colors` has any. Several hues share a gray bar, since lightness tells the value."""
        used: dict[Shading, None] = {}
        # A slide does without the bars of made-up numbers.
        has_bars = self.view == "colors" and not (self.prints_weights and self.theme.is_slide)
        for block in self.blocks if has_bars else ():
            if own := self.shading_of(block):
                hues = {self.shading_of(one) for one in self.blocks if _quantity(one) == _quantity(block)}
                is_shared = len(hues - {None}) > 1 and not block.is_weights
                used[self._shading(_quantity(block), "block", False) if is_shared else own] = None
        names = ["value-bar" if one.scale.diverging else "weight-bar" for one in used]
        ids = (f"{name} {number}" if name in names[:number] else name for number, name in enumerate(names))
        return BarRow([(id, *one) for id, one in zip(ids, used, strict=True)])

    def sign_remarks(self) -> list[str]:
        scales = (one.scale for one in self._shadings.values())
        return [*dict.fromkeys(remark for scale in scales for remark in sign_remark(scale, self.theme))]


def _quantity(block: Block) -> str:
    return block.quantity or ("weight" if block.is_weights else "value")
