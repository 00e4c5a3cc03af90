"""What all the matrices of a sheet share: the view, the color scales and the size of a side."""

from __future__ import annotations

import math

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.layout import colorbar
from attnfig.layout.context import Context
from attnfig.layout.sheet.terms import Block, Dimension, Sheet, Tint
from attnfig.scene import Box, Color, Group, Leaf, Shape, Style
from attnfig.themes.color import mix

_WEIGHTS = Scale("linear", 0, 1, 0, 1)
_LONGEST_SIDE, _BAR = 84.0, 80.0


class Look:
    def __init__(self, sheet: Sheet, context: Context) -> None:
        self.view, self.decimals, self.context, self.theme = (
            sheet.view,
            sheet.decimals,
            context,
            context.theme,
        )
        self.blocks = [block for block in sheet.blocks() if not (block.is_literal or block.words)]
        sides = [side for block in self.blocks for side in (block.rows, block.columns)]
        self._longest = max((side.length for side in sides), default=1)
        self.has_cells = (
            sheet.has_cells or self.view != "shapes" or all(side.length <= 2 * side.most for side in sides)
        )
        """Otherwise a matrix is a plain rectangle."""
        is_small = sum(min(block.columns.length, 2 * block.columns.most) for block in self.blocks) <= 28
        self.square = 1.8 if is_small else 1.3
        """The side of a cell with no text, in ems of the small type."""
        self.is_rounded = False
        self._values = self._value_scale() if self.view == "colors" else None

    def _value_scale(self) -> Scale | None:
        plain = [b.values for b in self.blocks if b.values is not None and not b.is_weights]
        largest = max((float(np.abs(np.nan_to_num(values)).max()) for values in plain), default=0) or 1
        return Scale("linear", -largest, largest, -largest, largest, True, title="value") if plain else None

    def shown(self, side: Dimension, has_text: bool) -> list[int | None]:
        """More is elided only when tighter cells were not enough."""
        most = side.most * (1 if has_text else 2)
        squeeze = max(0, 2 * self.context.tightness - 1)
        return side.shown(round(most + (min(most, 4) - most) * squeeze))

    def side(self, length: int) -> float:
        """Of a rectangle with no cells. The root keeps a side of 64 visible beside one of 4,096."""
        return max(7, _LONGEST_SIDE * math.sqrt(length / self._longest))

    def color(self, tint: Tint) -> Color:
        if isinstance(tint.paint, int):
            return self.theme.tint(tint.paint, tint.strength)
        fill = self.theme.fill(tint.paint)
        if tint.strength == 1:
            return fill
        return Color(f"pale-{fill.name}", mix(self.theme.background.hex, fill.hex, tint.strength))

    def scale_of(self, block: Block) -> Scale | None:
        """None where the cells' colors are not their values."""
        if block.values is None or block.is_literal or self.view == "shapes":
            return None
        return _WEIGHTS if block.is_weights else self._values

    def outline(self) -> Style:
        return self.theme.wire()._replace(name="traced", width=1.6 * self.theme.wire().width, radius=0)

    def bars(self, above: Box) -> list[Group]:
        """In the view `colors`, side by side under the drawing."""
        scales = dict.fromkeys(filter(None, map(self.scale_of, self.blocks))) if self.view == "colors" else {}
        length = min(_BAR, self.context.room / 2 - 26)
        groups = []
        for number, scale in enumerate(scales):
            left = above.center.x + (number - len(scales) / 2) * (length + 26) + 13
            box = Box(left, above.bottom + 20, left + length, above.bottom + 20 + colorbar.THICKNESS)
            groups.append(_renamed(colorbar.color_bar(box, scale, self.context), f"{scale.title}-bar"))
        return groups


def _renamed(bar: Group, id: str) -> Group:
    def renamed(part: Leaf) -> Leaf:
        return part._replace(id=id) if isinstance(part, Shape) else part._replace(owner=id)

    return bar.mapped(renamed)
