"""The cells of a matrix in the colors of a scale, with as many of their values as a spec asks for."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.errors import Mark
from attnfig.layout.context import Context, Drawing, Paragraph
from attnfig.layout.matrix.axes import AXES
from attnfig.layout.matrix.labels import LINE
from attnfig.layout.matrix.ruling import hatching, outline
from attnfig.layout.nodes import PLAIN
from attnfig.layout.numerals import number_text
from attnfig.layout.palette import MASKED, palette_of, shades_of
from attnfig.layout.signs import cell_dashes, has_dashes, sign_remark
from attnfig.scene import EM, Box, Color, Grid, Group, Item, Point, Shape
from attnfig.text.label import parse_label

_MOST_VALUES = 5000
_ROWS_AT_ONCE = 256


class ShadedCells:
    """What does not depend on the size is worked out once, since a matrix is drawn at several."""

    def __init__(
        self, id: str, values: Matrix, scale: Scale, above: float, decimals: int, context: Context
    ) -> None:
        self.id, self.values, self.scale, self.decimals, self.context = id, values, scale, decimals, context
        starts = range(0, len(values), _ROWS_AT_ONCE)
        self.shades = np.concatenate([shades_of(values[n : n + _ROWS_AT_ONCE], scale) for n in starts])
        self.cells, self.palette = self.shades.tobytes(), palette_of(scale, context.theme)
        self.masked = self.shades == MASKED
        self.printed = (values > above) | (values < -above)
        self.n_printed = int(np.count_nonzero(self.printed))

    def room_for_values(self) -> float:
        """The width that a cell should have for them, with more air if every cell has one."""
        if not self.n_printed:
            return 0
        longest = len(f"{np.nanmax(np.abs(self.values)):.{self.decimals}f}") + 1.5 * self.scale.diverging
        return 4.5 * longest + (5 if self.n_printed == np.count_nonzero(~self.masked) else 1)

    def groups(self, box: Box) -> list[Group]:
        context = self.context
        cells: tuple[Item, ...] = (
            Grid(box, self.values.shape[1], self.cells, self.palette, self.id),
            *(hatching(box, self.masked, context, self.id) if self.masked.any() else ()),
            outline(box, context, AXES),
            Shape(self.id, box, PLAIN, body="frame"),
        )
        values = self._values(box)
        if has_dashes(self.scale, context.theme):
            # A printed value has its own sign.
            bare = np.where(self.printed & bool(values.items), MASKED, self.shades).astype(np.uint8)
            cells += tuple(cell_dashes(box, bare, self.scale, context.theme, self.id))
        return [Group("Cells", cells), values]

    def remarks(self, groups: Sequence[Item]) -> list[str]:
        """On the signs, unless every value is printed in the drawn groups."""
        is_plain = _has_values(groups) and self.n_printed == np.count_nonzero(~self.masked)
        return [] if is_plain else sign_remark(self.scale, self.context.theme)

    def _values(self, box: Box) -> Group:
        width, height = box.width / self.values.shape[1], box.height / self.values.shape[0]
        places = np.argwhere(self.printed).tolist() if 0 < self.n_printed <= _MOST_VALUES else []
        wanted = {(row, column): float(self.values[row, column]) for row, column in places}
        room = width if height >= EM else min(width, height)
        texts = []
        for (row, column), paragraph in (_fitted(wanted, self.decimals, room, self.context) or {}).items():
            fill = Color("cell", self.palette[self.shades[row, column]])
            at = Point(box.left + (column + 0.5) * width, box.top + (row + 0.5) * height)
            texts.append(paragraph.at(at, self.context.theme.ink_on(fill, flip_early=True), owner=self.id))
        return Group("Values", tuple(texts))

    def warn_of_missing_values(self, drawing: Drawing, mark: Mark | None, hint: str) -> None:
        if self.n_printed and not _has_values(drawing.items):
            self.context.report.warn("the values do not fit their cells, so they are left out", mark, hint)


def _has_values(items: Sequence[Item]) -> bool:
    return any(isinstance(item, Group) and item.comment == "Values" and item.items for item in items)


def _fitted(
    values: dict[tuple[int, int], float], decimals: int, room: float, context: Context
) -> dict[tuple[int, int], Paragraph] | None:
    """In the largest type that fits a cell, without leading zeros if need be. None if nothing fits."""
    if not values:
        return {}
    least = context.smallest
    for short in (False, True):
        labels = {cell: parse_label(number_text(value, decimals, short)) for cell, value in values.items()}
        context.prepare(labels.values())
        widest = max(context.paragraph(label).ink_width for label in set(labels.values())) / EM
        size = min(max(0.9 * EM, least), (room - 1.6) / widest, room / LINE)
        if size >= least:
            size = max(least, min(size, (room - 5) / widest))
            return {cell: context.paragraph(label, size=size) for cell, label in labels.items()}
    return None
