"""Draws a grid of heads. The tiles and the gaps between them are one grid of cells, and so one image."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from attnfig.compute.pooling import strongest
from attnfig.diagrams.head_grid.resolve import Content
from attnfig.diagrams.weights.heads import Choice
from attnfig.diagrams.weights.maps import Maps
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import axis_title
from attnfig.layout.elements.cells import Cells, outline
from attnfig.layout.elements.marks import highlight_style
from attnfig.layout.elements.matrix import with_labels
from attnfig.layout.elements.tokens import edge_labels
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.color_bar import ColorBar
from attnfig.layout.guides.legend import Legend, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint, pooling_remark
from attnfig.layout.palette import BLANK, shades_of
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.layout.signs import sign_remark
from attnfig.scene import Box, Shape, Side, Style
from attnfig.text.label import parse_label

_TILE, _NARROW_GAP = 33.0, 2.2
_MOST_PIXELS = 900
_MOST_TOKENS_NAMED = 24
_MOST_STEPS = 48


class _Mosaic:
    """All tiles in one array. Its lengths are in pixels, so it serves the grid at any size on the page."""

    def __init__(self, content: Content, context: Context) -> None:
        maps, n_layers, n_heads = content.maps.maps, len(content.layers), len(content.heads)
        self.pool = math.ceil(max(maps[0].values.shape) * max(n_layers, n_heads) / _MOST_PIXELS)
        self.scale = scale = context.shared_scale or content.scale
        self.ids = [one.key or "head" for one in maps]
        tiles = [shades_of(strongest(one.values, self.pool), scale) for one in maps]
        shape = maps[0].values.shape
        self.tiles = [
            Cells.shaded(id, tile, scale, context)._replace(shape=shape)
            for id, tile in zip(self.ids, tiles, strict=True)
        ]
        # Small tiles get several pixels to a cell, so that the gaps can be narrower than a cell.
        repeat = math.ceil(9 / max(tiles[0].shape))
        height, width = (side * repeat for side in tiles[0].shape)
        self.side = max(height, width)
        self.gap = gap = max(1, round(self.side / 11))
        self.height, self.width = n_layers * (height + gap) - gap, n_heads * (width + gap) - gap
        pixels = np.full((self.height, self.width), BLANK, np.uint8)
        self.frames: list[Box] = []
        for number, tile in enumerate(tiles):
            top, left = number // n_heads * (height + gap), number % n_heads * (width + gap)
            pixels[top : top + height, left : left + width] = tile.repeat(repeat, 0).repeat(repeat, 1)
            self.frames.append(Box(left, top, left + width, top + height))
        self.cells = self.tiles[0]._replace(id="weights", shades=pixels, masked=None)


class HeadGridElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        content = self.content
        mosaic, n_layers, n_heads = _Mosaic(content, context), len(content.layers), len(content.heads)
        tile = min(max(_TILE, 240 / max(n_layers, n_heads, 3)), 480 / n_heads)
        draw = partial(_drawn, content, mosaic, context)
        frame = fit_to_width(draw, tile / mosaic.side, mosaic.width, context)
        # Layer by layer, or head by head in one layer. A deep model takes several layers at a time.
        ids, size = mosaic.ids, n_heads if n_layers > 1 else 1
        size *= math.ceil(len(ids) / size / _MOST_STEPS)
        tiles = (ids[first : first + size] for first in range(0, len(ids), size))
        return replace(frame, order=[*[()] * (len(ids) == 1), *tiles, *frame.order])


def _drawn(content: Content, mosaic: _Mosaic, context: Context, pixel: float) -> Frame:
    theme, base = context.theme, content.spec.index_base
    box = Box(0, 0, mosaic.width * pixel, mosaic.height * pixel)
    boxes = [Box(*(edge * pixel for edge in frame)) for frame in mosaic.frames]
    # Outlines that nearly touch would print as one heavy lattice.
    pen = theme.cell_rule() if mosaic.gap * pixel < _NARROW_GAP else theme.rule()
    parts, entries = [], mosaic.tiles[0]._replace(id="weights").masked_entries(context)
    for tile, place in zip(mosaic.tiles, boxes, strict=True):
        frame = tile.drawn(place, context, body="trim", colors=[])
        blank = Shape(None, place.grown(0.3), Style("blank", theme.background), body="trim")
        parts.append(replace(frame, stand_in=[blank]).plus(outline(place, context)._replace(style=pen)))
    marked = [f"highlight-{number + 1}" for number in range(len(content.highlights))]
    for id, (number, choice) in zip(marked, content.highlights, strict=True):
        label = context.label_of(id, choice.label)
        style = highlight_style(id, label.source if label else id, context)
        ring = Shape(id, boxes[number].grown(1), style, body="trim")
        parts.append(Frame([ring], id, after=[mosaic.ids[number]]))
        if label:
            name = content.maps.maps[number].name(base).capitalize()
            entries.append(swatch_entry(parse_label(f"{name}: {label.source}", label.mark), style, [id]))
    # With half a gap more at each end, the tiles are evenly spaced.
    span = box.grown(mosaic.gap * pixel / 2)
    sides: dict[Side, list[Choice]] = {"left": content.layers, "top": content.heads}
    numbered = {side: choices for side, choices in sides.items() if choices[0].numbers[0] is not None}
    axes = [_axis(choices, side, box, span, base, context) for side, choices in numbered.items()]
    cells = mosaic.cells.drawn(box, context, signed=False, comment="Heads").plus(*parts)
    cells = replace(cells, lattice=Lattice.over(span, len(content.layers), len(content.heads)))
    remarks = sign_remark(mosaic.scale, theme) + _remarks(content.maps, mosaic.pool)
    guides = ColorBar.beside(box, mosaic.scale), Legend(entries), SmallPrint(remarks)
    grid = with_labels(cells, axes)
    return Frame([grid], axis=box.center.x, floor=box.bottom, guides=guides, order=[marked])


def _axis(choices: list[Choice], side: Side, box: Box, span: Box, base: int, context: Context) -> Frame:
    names = [choice.short(base) for choice in choices]
    labels = edge_labels(None, span._replace(**{side: getattr(box, side)}), names, side, context)
    title = axis_title(choices[0].axis, box, labels, side, context.theme.ink, context)
    return Frame([*labels, title], comment=f"The {choices[0].axis} axis")


def _remarks(maps: Maps, pool: int) -> list[str]:
    labels = maps.keys.labels
    is_short_text = len(labels) <= _MOST_TOKENS_NAMED and not all(map(str.isdecimal, labels))
    ending = f": {' '.join(labels)}" if is_short_text and labels == maps.queries.labels else "."
    sides = f"Rows are queries, columns keys{ending}"
    return [*maps.remarks, *pooling_remark(pool), sides]
