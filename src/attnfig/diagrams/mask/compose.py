"""Draws a mask. A masked cell looks as it does in a heatmap."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from attnfig.diagrams.mask.regions import Regions
from attnfig.diagrams.mask.resolve import ALLOWED, MASKED, Content
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES
from attnfig.layout.elements.cells import Cells, outline, rules_between
from attnfig.layout.elements.matrix import attention_matrix, natural_cell
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.legend import SWATCH, LegendEntry
from attnfig.layout.guides.styles import style_entries
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, Strokes
from attnfig.text.label import literal
from attnfig.themes.color import mix

_CELL, _SMALLEST_RULED_CELL = 14.0, 4.0


class MaskElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, allowed, n_allowed, pixels, rows, columns, marks, remarks, _ = self.content
        theme, paint, length = context.theme, context.paint_of("mask", "weight"), len(columns)
        on, off = theme.fill(paint).hex, theme.fill("frame").hex
        cells = Cells("mask", pixels, (off, mix(on, off, 0.4), on), masked=pixels == MASKED)
        regions = Regions(spec.regions, self.content.in_regions, pixels.shape, context)
        # The legend counts the cells, so among panels no two say the same.
        counts = {ALLOWED: f"{n_allowed:,} allowed", MASKED: f"{allowed.size - n_allowed:,} masked"}
        entries = [_entry(cells, sort, text, context) for sort, text in counts.items() if spec.show_legend]
        if entries and spec.legend_side == "bottom" and not context.is_nested:
            entries += style_entries(context)

        def drawn(cell: float) -> Frame:
            box = Box(0, 0, length * cell, len(rows) * cell)
            # Small masks are ruled, so that their cells can be counted.
            lines = rules_between(box, len(rows), length) if cell >= _SMALLEST_RULED_CELL else ()
            rules = [Frame([Strokes(lines, theme.cell_rule())], AXES)] if lines else []
            frame = regions.painted(cells).drawn(
                box, context, rules=rules + regions.drawn(box), comment="Cells"
            )
            frame = replace(frame, paint=paint, lattice=Lattice.over(box, len(rows), length, allowed))
            sides = {"query": rows, "key": columns}
            return attention_matrix(
                frame, sides, marks, remarks, context, entries=entries, show_ticks=spec.show_ticks
            )

        plain = min(_CELL, min(max(128, 5.5 * length), 256) / length)
        cell = natural_cell(rows, columns, context) if spec.tokens else plain
        return fit_to_width(drawn, cell, length, context)


def _entry(cells: Cells, sort: int, text: str, context: Context) -> LegendEntry:
    shades, box = np.full((1, 1), sort, np.uint8), SWATCH.grown(-0.3)
    sample = cells._replace(id=None, shades=shades, masked=shades == MASKED).drawn(box, context, body="trim")
    return LegendEntry(literal(text), [*sample.items, outline(box, context)], ["mask"])
