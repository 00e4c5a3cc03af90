"""Gives the regions of a mask their looks. Fills go into its grid, and all else is drawn over that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from attnfig.compute.mask import Flags
from attnfig.diagrams.mask.resolve import ALLOWED
from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.dress import dressed, pale
from attnfig.layout.elements.cells import Cells
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.look import Look
from attnfig.scene import Box, Shape, Style
from attnfig.spec.cells import MAX_CELLS

if TYPE_CHECKING:
    from attnfig.spec.regions import Region


class Regions:
    def __init__(
        self, regions: Sequence[Region], met: Sequence[Flags], shape: tuple[int, ...], context: Context
    ) -> None:
        self.context, self.shape = context, shape
        self.areas: list[tuple[Flags, Look, Region]] = []
        """The pixels that lie in just the same regions, their look, and the last of those regions."""
        context.warn_unused("a region of a mask has plain cells", regions, "color", "bold", "form")
        if not regions:
            return
        sets = np.zeros(shape, int)
        for flags in met:
            sets = np.unique(2 * sets + flags, return_inverse=True)[1].reshape(shape)
        for number, first in zip(*np.unique(sets, return_index=True), strict=True):
            if own := [region for region, flags in zip(regions, met, strict=True) if flags.flat[first]]:
                self.areas.append((sets == number, context.look_of(None, None, own, "shape"), own[-1]))

    def painted(self, cells: Cells) -> Cells:
        shades, palette, theme = cells.shades.copy(), [*cells.palette], self.context.theme
        for flags, look, _ in self.areas:
            color = theme.fill(look.paint).hex if look.paint else cells.palette[ALLOWED]
            color = pale(color, self.context) if look.faded else color
            palette += [color] * (color not in palette)
            shades[flags] = palette.index(color)
        return cells._replace(shades=shades, palette=tuple(palette))

    def drawn(self, box: Box) -> list[Frame]:
        frames, lattice = [], Lattice.over(box, *self.shape)
        for flags, look, region in self.areas:
            has_edge = look.outline or look.dash or look.thickness
            if not (has_edge or look.pattern or look.badge):
                continue
            if len(blocks := [*_blocks(flags)]) > MAX_CELLS:
                raise Problem("this region is too fine for any look but a fill", region.mark)
            edge = self.context.theme.block(look.paint or "block")._replace(
                name="region", fill=None, radius=0
            )
            style = edge if has_edge else Style("region")
            shapes = (Shape(None, lattice.block(*block).box, style, body="trim") for block in blocks)
            frames += [dressed(Frame([shape]), look._replace(paint=None), self.context) for shape in shapes]
        return frames


def _blocks(flags: Flags) -> Iterator[tuple[range, range]]:
    """Each cell, or in a large mask each run of cells in a row."""
    for row, cells in enumerate(flags):
        if flags.size <= MAX_CELLS:
            runs = [[column, column + 1] for column in np.flatnonzero(cells).tolist()]
        else:
            runs = np.flatnonzero(np.diff(cells, prepend=False, append=False)).reshape(-1, 2).tolist()
        yield from ((range(row, row + 1), range(*run)) for run in runs)
