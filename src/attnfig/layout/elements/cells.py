"""The one drawer of cells: for heatmaps, masks, worked matrices, grids of heads, overlays and bars."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Scale
from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.legend import SWATCH, LegendEntry
from attnfig.layout.palette import MASKED, needs_hatching, palette_of
from attnfig.layout.signs import cell_dashes, has_dashes
from attnfig.scene import Box, Grid, Item, Point, Shape, Strokes, Style
from attnfig.scene.primitives import MIN_STROKE_PT
from attnfig.text.label import literal

_PITCH, _MOST_DIAGONALS = 8.0, 2500


class Cells(NamedTuple):
    id: str | None
    shades: NDArray[np.uint8]
    """For each cell, an index into the palette."""
    palette: tuple[str, ...]
    scale: Scale | None = None
    """The one that the colors are of, if they stand for values."""
    masked: NDArray[np.bool_] | None = None
    """These cells have the color of `masked_fill`, and are hatched if that is not enough."""
    is_named: bool = True
    """Whether a spec can name single cells."""
    shape: tuple[int, ...] = ()
    """The rows and columns that a spec can name, if those that are drawn each pool several."""

    @staticmethod
    def shaded(id: str, shades: NDArray[np.uint8], scale: Scale, context: Context) -> Cells:
        return Cells(id, shades, palette_of(scale, context.theme), scale, shades == MASKED)

    def drawn(
        self,
        box: Box,
        context: Context,
        border: Style = PLAIN,
        body: Literal["solid", "frame", "trim"] = "frame",
        *,
        colors: Sequence[Item] | None = None,
        rules: Sequence[Item] = (),
        contents: Mapping[tuple[int, int], Sequence[Item]] | None = None,
        signed: bool = True,
        comment: str = "",
    ) -> Frame:
        """`colors` take the place of the grid. A cell with `contents` gets no mark of its sign."""
        items: list[Item] = [self.grid(box)] if colors is None else [*colors]
        items += *rules, Shape(self.id, box, border, body=body)
        items += (
            hatching(box, self.masked, context)
            if self.masked is not None and self.is_hatched(context)
            else ()
        )
        if signed and self.scale and has_dashes(self.scale, context.theme):
            bare = self.shades.copy()
            for cell in contents or ():
                bare[cell] = MASKED
            items += cell_dashes(box, bare, self.scale, context.theme)
        items += (item for inside in (contents or {}).values() for item in inside)
        lattice = Lattice.over(box, *(self.shape or self.shades.shape)) if self.is_named else None
        return Frame(items, self.id, comment, scale=self.scale, lattice=lattice)

    def grid(self, box: Box) -> Grid:
        return Grid(box, self.shades.shape[1], self.shades.tobytes(), self.palette)

    def is_hatched(self, context: Context) -> bool:
        shade = self._masked_shade()
        others = (color for number, color in enumerate(self.palette) if number != shade)
        return shade is not None and needs_hatching(others, context.theme)

    def masked_entries(self, context: Context, text: str = "masked") -> list[LegendEntry]:
        """For the legend, if any cell is masked."""
        shade = self._masked_shade()
        return [] if shade is None else [self.entry(shade, text, context, is_masked=True)]

    def entry(self, shade: int, text: str, context: Context, is_masked: bool = False) -> LegendEntry:
        """For the legend: one cell of a shade, drawn as the others are."""
        one = Cells(None, np.full((1, 1), shade, np.uint8), self.palette, masked=np.full((1, 1), is_masked))
        box = SWATCH.grown(-0.3)
        sample = [*one.drawn(box, context, body="trim").items, outline(box, context)]
        return LegendEntry(literal(text), sample, [self.id] if self.id else [])

    def _masked_shade(self) -> int | None:
        if self.masked is None or not self.masked.any():
            return None
        return int(self.shades.flat[self.masked.argmax()])


def rules_between(box: Box, n_rows: int, n_columns: int) -> tuple[tuple[Point, Point], ...]:
    xs, ys, *_ = Lattice.over(box, n_rows, n_columns)
    level = ((Point(box.left, y), Point(box.right, y)) for y in ys[1:-1])
    return *level, *((Point(x, box.top), Point(x, box.bottom)) for x in xs[1:-1])


def outline(box: Box, context: Context) -> Strokes:
    """Wholly outside the cells, or it would hide a thin first column, where much of the weight often is."""
    style = context.theme.rule()
    half = max(style.width, context.in_units(MIN_STROKE_PT)) / 2
    left, top, right, bottom = box.grown(half)
    upright = ((Point(x, top), Point(x, bottom)) for x in (left, right))
    level = ((Point(left - half, y), Point(right + half, y)) for y in (top, bottom))
    return Strokes((*upright, *level), style)


def hatching(box: Box, masked: NDArray[np.bool_], context: Context) -> Iterator[Strokes]:
    """Diagonals over the masked cells, joined from cell to cell, so that none looks like a zero.

    A large cell is hatched as several small ones, so the pattern is much the same in every figure.
    """
    if not masked.any():
        return
    for axis, side in enumerate((box.height, box.width)):
        if (parts := round(side / masked.shape[axis] / _PITCH)) > 1:
            masked = masked.repeat(parts, axis)
    n_rows, n_columns = masked.shape
    width, height = box.width / n_columns, box.height / n_rows
    flipped = masked[:, ::-1]
    runs = []
    for offset in range(1 - n_rows, n_columns, max(1, round(_PITCH / width))):
        edges = np.flatnonzero(np.diff(np.diagonal(flipped, offset), prepend=False, append=False))
        runs.append(np.stack((n_columns - max(0, offset) - edges, max(0, -offset) + edges), axis=1))
    corners = np.concatenate(runs).reshape(-1, 2, 2)
    if len(corners) > _MOST_DIAGONALS:
        # In a fine pattern the shortest would be mere specks, and more than TeX can hold.
        lengths = corners[:, 1, 1] - corners[:, 0, 1]
        corners = corners[lengths > np.sort(lengths)[-_MOST_DIAGONALS - 1]]
    lines = tuple(
        tuple(Point(box.left + column * width, box.top + row * height) for column, row in ends)
        for ends in corners.tolist()
    )
    if lines:
        yield Strokes(lines, context.theme.rule(), 0.6)
