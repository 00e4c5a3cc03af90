"""The cells of a matrix in the colors of a scale, with as many of their values as a spec asks for."""

from __future__ import annotations

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.errors import Mark
from attnfig.layout.context import Context
from attnfig.layout.elements.cells import Cells
from attnfig.layout.elements.tokens import LINE
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.numerals import number_text
from attnfig.layout.palette import MASKED, shades_of
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.signs import sign_remark
from attnfig.scene import EM, Box, Color, Text, leaves
from attnfig.text.label import parse_label

_MOST_VALUES = 5000
_ROWS_AT_ONCE = 256


class ShadedValues:
    """What does not depend on the size is worked out once, since a matrix is drawn at several."""

    def __init__(
        self,
        id: str,
        values: Matrix,
        shape: tuple[int, ...],
        scale: Scale,
        above: float,
        decimals: int,
        context: Context,
    ) -> None:
        """`shape` is that of the matrix before any pooling."""
        self.values, self.decimals, self.context = values, decimals, context
        self.scale = scale = context.shared_scale or scale
        starts = range(0, len(values), _ROWS_AT_ONCE)
        shades = np.concatenate([shades_of(values[n : n + _ROWS_AT_ONCE], scale) for n in starts])
        self.cells = Cells.shaded(id, shades, scale, context)._replace(shape=shape)
        self.printed = (values > above) | (values < -above)
        self.n_printed = int(np.count_nonzero(self.printed))
        self.prints_all = self.n_printed == np.count_nonzero(shades != MASKED)

    def room_for_values(self) -> float:
        """The width that a cell should have for them, with more air if every cell has one."""
        if not self.n_printed:
            return 0
        longest = len(f"{np.nanmax(np.abs(self.values)):.{self.decimals}f}") + 1.5 * self.scale.diverging
        return 4.5 * longest + (5 if self.prints_all else 1)

    def drawn(self, box: Box) -> tuple[Frame, list[str]]:
        """The cells, and a remark on the signs unless every value is printed."""
        context, (n_rows, n_columns) = self.context, self.values.shape
        width, height = box.width / n_columns, box.height / n_rows
        places = np.argwhere(self.printed).tolist() if 0 < self.n_printed <= _MOST_VALUES else []
        wanted = {(row, column): float(self.values[row, column]) for row, column in places}
        room, lattice = width if height >= EM else min(width, height), Lattice.over(box, n_rows, n_columns)
        texts = {}
        for cell, paragraph in _fitted(wanted, self.decimals, room, context).items():
            fill = Color("cell", self.cells.palette[self.cells.shades[cell]])
            ink = context.theme.ink_on(fill, flip_early=True)
            texts[cell] = [paragraph.at(lattice.cell(*cell).center, ink)]
        cells = self.cells.drawn(box, context, contents=texts, comment="Cells")
        return cells, [] if texts and self.prints_all else sign_remark(self.scale, context.theme)

    def warn_of_missing_values(self, figure: Frame, mark: Mark | None, hint: str) -> None:
        cells = figure.parts()[self.cells.id or ""]
        if self.n_printed and not any(isinstance(leaf, Text) for leaf in leaves(cells)):
            self.context.report.warn("the values do not fit their cells, so they are left out", mark, hint)


def _fitted(
    values: dict[tuple[int, int], float], decimals: int, room: float, context: Context
) -> dict[tuple[int, int], Paragraph]:
    """In the largest type that fits a cell, without leading zeros if need be. Empty if nothing fits."""
    if not values:
        return {}
    least = context.least_text
    for short in (False, True):
        labels = {cell: parse_label(number_text(value, decimals, short)) for cell, value in values.items()}
        context.prepare(labels.values())
        widest = max(context.paragraph(label).ink_width for label in set(labels.values())) / EM
        size = min(max(0.9 * EM, least), (room - 1.6) / widest, room / LINE)
        if size >= least:
            size = max(least, min(size, (room - 5) / widest))
            return {cell: context.paragraph(label, size=size) for cell, label in labels.items()}
    return {}
