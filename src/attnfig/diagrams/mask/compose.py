"""Draws a mask. A masked cell looks as it does in a heatmap."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from attnfig.compute.mask import Flags
from attnfig.diagrams.mask.regions import Regions
from attnfig.diagrams.mask.resolve import ALLOWED, GLOBAL, MASKED, SINK, Content
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES
from attnfig.layout.elements.cells import Cells, rules_between
from attnfig.layout.elements.matrix import attention_matrix, fit_cells, natural_cell
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.legend import Legend, LegendEntry
from attnfig.layout.guides.styles import style_entries
from attnfig.layout.palette import masked_fill, needs_hatching
from attnfig.scene import Box, Item, Point, Strokes, Style
from attnfig.themes import Theme
from attnfig.themes.color import mix

_CELL, _SMALLEST_RULED_CELL = 14.0, 4.0
_MOST_RUNS = 1000
"""A finer pattern gets no border, which would be all that one sees of it."""
_NAMES = {ALLOWED: "allowed", SINK: "sink", GLOBAL: "global", MASKED: "masked"}


class MaskElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, allowed, counts, pixels, rows, columns, marks, remarks, _ = self.content
        paint, length = context.paint_of("mask", "weight"), len(columns)
        # A mask's `show_legend` is about its own key, so its regions stay in an outer figure's legend.
        with_legend = replace(context, show_legend=True)
        regions = Regions(spec.regions, self.content.in_regions, pixels.shape, with_legend)
        cells = regions.painted(
            Cells("mask", pixels, _palette(paint, context.theme), masked=pixels == MASKED)
        )
        cells = _with_ground(cells, context.theme)
        if len(counts) > 2:
            # Highlights take the colors after those of the sinks and the global positions.
            for sort in (SINK, GLOBAL):
                context.highlights.setdefault(("mask", sort), len(context.highlights))
        # A count beside a swatch would be false where regions give some of those cells other colors.
        has_counts = not (context.shares_legend or (regions.areas and cells.shades.max() > GLOBAL))
        entries = _entries(cells, counts, has_counts, context) if context.show_legend else []
        if entries and spec.legend_side == "bottom" and not context.is_nested:
            entries += style_entries(context)
        shared = [Legend(entries, is_shareable=True)] if context.shares_legend else []
        if entries and not (has_counts or context.theme.is_slide):
            remarks = [*remarks, f"{allowed.size - counts[MASKED]:,} of {allowed.size:,} allowed."]

        def drawn(box: Box) -> Frame:
            cell = min(box.width / length, box.height / len(rows))
            rules = _rules(box, cells, context.theme) if cell >= _SMALLEST_RULED_CELL else []
            frame = cells.drawn(box, context, rules=rules + regions.drawn(box), comment="Cells")
            frame = replace(frame, paint=paint, lattice=Lattice.over(box, len(rows), length, allowed))
            sides, own = {"query": rows, "key": columns}, [] if shared else entries
            return attention_matrix(frame, sides, marks, remarks, context, shared, own, spec.show_ticks)

        plain = min(_CELL, min(max(128 if context.is_panel else 176, 5.5 * length), 256) / length)
        cell = natural_cell(rows, columns, context) if spec.tokens else plain
        return fit_cells(drawn, cell, (len(rows), length), context)


def _palette(paint: str, theme: Theme) -> tuple[str, ...]:
    """A color for each sort of cell. The three that are allowed also differ in lightness."""
    allowed = theme.fill(paint).hex
    sink, everywhere = (
        mix(theme.background.hex, (theme.series(number).stroke or theme.ink).hex, share)
        for number, share in ((0, 0.75), (1, 0.55 if theme.is_gray else 0.85))
    )
    return theme.background.hex, mix(allowed, theme.background.hex, 0.4), allowed, sink, everywhere


def _with_ground(cells: Cells, theme: Theme) -> Cells:
    """A mask has no weight of zero to be taken for, so its gray is lighter, and the rest stand out."""
    colors = cells.palette[MASKED + 1 :]
    ground = masked_fill(colors, theme).hex
    if not needs_hatching(colors, theme):
        ground = mix(ground, theme.background.hex, 0.35)
    return cells._replace(palette=(ground, *colors))


def _entries(cells: Cells, counts: dict[int, int], has_counts: bool, context: Context) -> list[LegendEntry]:
    if context.shares_legend:
        entries = {sort: cells.entry(sort, name, context, sort == MASKED) for sort, name in _NAMES.items()}
        return [entry if counts.get(sort) else entry._replace(sample=()) for sort, entry in entries.items()]
    names = _NAMES | ({ALLOWED: "window"} if len(counts) > 2 else {})
    labels = {sort: f"{n:,} " * has_counts + names[sort] for sort, n in counts.items()}
    return [cells.entry(sort, label, context, sort == MASKED) for sort, label in labels.items()]


def _rules(box: Box, cells: Cells, theme: Theme) -> list[Item]:
    """Gaps, so that cells can be counted, and a line round the allowed ones of each color."""
    gap = (
        theme.cell_rule() if theme.is_gray else Style("cell-gap", None, theme.background, theme.rule().width)
    )
    lines, lattice = rules_between(box, *cells.shades.shape), Lattice.over(box, *cells.shades.shape)
    items: list[Item] = [Frame([Strokes(lines, gap)], AXES)] if lines else []
    for shade in sorted(set(cells.shades.flat) - {MASKED}):
        edge = theme.edge(cells.palette[shade])
        style = Style(f"{edge.name}-border", None, edge, theme.block("weight").width)
        if len(border := tuple(_border(cells.shades == shade, lattice, style.width / 2))) <= _MOST_RUNS:
            items.append(Strokes(border, style))
    return items


def _border(area: Flags, lattice: Lattice, overlap: float) -> Iterator[tuple[Point, Point]]:
    """The straight runs round an area. Each is longer by `overlap` at both ends, which closes the corners."""
    xs, ys, padded = lattice.xs, lattice.ys, np.pad(area, 1)
    for is_level, flags in ((True, padded), (False, padded.T)):
        for line, differs in enumerate(np.diff(flags, axis=0)):
            for first, last in np.flatnonzero(np.diff(differs)).reshape(-1, 2).tolist():
                if is_level:
                    yield Point(xs[first] - overlap, ys[line]), Point(xs[last] + overlap, ys[line])
                else:
                    yield Point(xs[line], ys[first] - overlap), Point(xs[line], ys[last] + overlap)
