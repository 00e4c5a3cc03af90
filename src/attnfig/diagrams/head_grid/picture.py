"""Draws a grid of heads. The tiles and the gaps between them are one grid of cells, and so one image."""

from __future__ import annotations

import math

import numpy as np

from attnfig.compute.pooling import strongest
from attnfig.diagrams.head_grid.content import Content
from attnfig.diagrams.weights.heads import Choice
from attnfig.diagrams.weights.maps import Maps
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.legend import legend, revealed_with
from attnfig.layout.matrix.axes import axis_title
from attnfig.layout.matrix.labels import edge_labels
from attnfig.layout.matrix.ruling import hatching, outline
from attnfig.layout.matrix.sizing import filling
from attnfig.layout.nodes import PLAIN, Tile
from attnfig.layout.palette import BLANK, MASKED, palette_of, shades_of
from attnfig.layout.remarks import pooling_remark, remarked
from attnfig.layout.signs import cell_dashes, sign_remark
from attnfig.scene import Box, Grid, Group, Item, Shape, Style
from attnfig.text.label import Label, parse_label

_TILE, _NARROW_GAP = 33.0, 2.2
_MOST_PIXELS = 900
_MOST_TOKENS_NAMED = 24
_MOST_STEPS = 48


class _Mosaic:
    """It is counted in pixels, and so serves every size at which the grid is drawn."""

    def __init__(self, content: Content, context: Context) -> None:
        maps, n_layers, n_heads = content.maps.maps, len(content.layers), len(content.heads)
        self.pool = math.ceil(max(maps[0].values.shape) * max(n_layers, n_heads) / _MOST_PIXELS)
        self.tiles = [shades_of(strongest(one.values, self.pool), content.scale) for one in maps]
        self.ids = ["/".join(filter(None, (one.layer.key, one.head.key))) or "head" for one in maps]
        # Small tiles get several pixels to a cell, so that the gaps can be narrower than a cell.
        repeat = math.ceil(9 / max(self.tiles[0].shape))
        height, width = (side * repeat for side in self.tiles[0].shape)
        self.side = max(height, width)
        self.gap = gap = max(1, round(self.side / 11))
        self.height, self.width = n_layers * (height + gap) - gap, n_heads * (width + gap) - gap
        pixels = np.full((self.height, self.width), BLANK, np.uint8)
        self.frames: list[Box] = []
        for number, tile in enumerate(self.tiles):
            top, left = number // n_heads * (height + gap), number % n_heads * (width + gap)
            pixels[top : top + height, left : left + width] = tile.repeat(repeat, 0).repeat(repeat, 1)
            self.frames.append(Box(left, top, left + width, top + height))
        self.cells, self.palette = pixels.tobytes(), palette_of(content.scale, context.theme)


def draw(content: Content, context: Context) -> Drawing:
    mosaic, n_layers, n_heads = _Mosaic(content, context), len(content.layers), len(content.heads)
    tile = min(max(_TILE, 240 / max(n_layers, n_heads, 3)), 480 / n_heads)
    drawing = filling(
        lambda pixel: _drawn(content, mosaic, pixel, context), tile / mosaic.side, mosaic.width, context
    )
    ids = mosaic.ids
    marked = {f"highlight-{n}": (ids[place],) for n, (place, _) in enumerate(content.highlights, 1)}
    # Layer by layer, or head by head in one layer. A deep model takes several layers at a time.
    size = n_heads if n_layers > 1 else 1
    size *= math.ceil(len(ids) / size / _MOST_STEPS)
    order = (*(tuple(ids[first : first + size]) for first in range(0, len(ids), size)), tuple(marked))
    return drawing._replace(
        order=((), *order) if len(ids) == 1 else order, follows={**marked, "#legend": tuple(marked)}
    )


def _drawn(content: Content, mosaic: _Mosaic, pixel: float, context: Context) -> Drawing:
    box = Box(0, 0, mosaic.width * pixel, mosaic.height * pixel)
    frames = [Box(*(edge * pixel for edge in frame)) for frame in mosaic.frames]
    parts: list[Item] = [
        Grid(box, mosaic.width, mosaic.cells, mosaic.palette, "weights"),
        Shape("weights", box, PLAIN, body="frame"),
    ]
    pen = context.theme.rule()
    if mosaic.gap * pixel < _NARROW_GAP:
        # Outlines that nearly touch would print as one heavy lattice.
        pen = context.theme.cell_rule()
    for id, frame, tile in zip(mosaic.ids, frames, mosaic.tiles, strict=True):
        parts += hatching(frame, tile == MASKED, context, id) if (tile == MASKED).any() else ()
        parts += cell_dashes(frame, tile, content.scale, context.theme, id)
        parts += (
            outline(frame, context, id)._replace(style=pen),
            Tile(id, frame, PLAIN, body="trim", owner="weights"),
        )
    entries: list[tuple[Style, Label]] = []
    for number, (place, choice) in enumerate(content.highlights):
        style = context.theme.highlight(number)
        parts.append(
            Shape(f"highlight-{number + 1}", frames[place].grown(1), style, body="trim", owner="weights")
        )
        if choice.label:
            name = content.maps.maps[place].name(content.spec.index_base).capitalize()
            entries.append((style, parse_label(f"{name}: {choice.label.source}", choice.label.mark)))
    groups = [Group("Heads", tuple(parts))]
    for on_top, choices in ((False, content.layers), (True, content.heads)):
        if choices[0].numbers[0] is not None:
            groups.append(
                _axis(choices, on_top, box, mosaic.gap * pixel / 2, content.spec.index_base, context)
            )
    groups += [colorbar.beside(box, content.scale, context)] if content.scale.has_bar else []
    groups += revealed_with(legend(entries, extent(groups), box.center.x, context, boxes=True), "#legend")
    remarks = sign_remark(content.scale, context.theme) + _remarks(content.maps, mosaic.pool)
    items = remarked(groups, remarks, box.center.x, context)
    return Drawing(items, False, {}, {}, box.center.x, box.bottom)


def _axis(choices: list[Choice], on_top: bool, box: Box, reach: float, base: int, context: Context) -> Group:
    """With half a gap more at each end, the tiles are evenly spaced along it."""
    span = (
        box._replace(left=-reach, right=box.right + reach)
        if on_top
        else box._replace(top=-reach, bottom=box.bottom + reach)
    )
    items = edge_labels(span, [choice.short(base) for choice in choices], on_top, context)
    title = parse_label(choices[0].axis.capitalize())
    items.append(axis_title(title, box, extent(items), on_top, context.theme.ink, context))
    return Group(f"The {choices[0].axis} axis", tuple(items))


def _remarks(maps: Maps, pool: int) -> list[str]:
    labels = maps.keys.labels
    named = (
        labels == maps.queries.labels
        and len(labels) <= _MOST_TOKENS_NAMED
        and not all(map(str.isdecimal, labels))
    )
    remarks = [
        "In each map, rows are queries and columns are keys" + (f": {' '.join(labels)}" if named else ".")
    ]
    return [
        *maps.remarks,
        *pooling_remark(pool),
        *remarks,
    ]
