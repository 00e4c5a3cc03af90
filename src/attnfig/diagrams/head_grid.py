"""`head-grid`: a small map for each layer and head, all on one scale."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.heads import Choice, select
from attnfig.diagrams.weights.maps import Maps, prepare
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report, reporting
from attnfig.layout import colorbar, matrix
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.legend import legend, revealed_with
from attnfig.layout.nodes import PLAIN, Tile
from attnfig.models.weighted_kinds import HeadChoice, HeadGrid
from attnfig.scene import Box, Grid, Group, Item, Shape
from attnfig.text.label import parse_label

MODEL = HeadGrid

_TILE = 33.0
_MOST_PIXELS = 900
_MOST_TOKENS_NAMED = 24
_MOST_STEPS = 48


class Content(NamedTuple):
    spec: HeadGrid
    maps: Maps
    layers: list[Choice]
    heads: list[Choice]
    scale: Scale
    highlights: list[tuple[int, HeadChoice]]


def resolve(spec: HeadGrid, report: Report) -> Content:
    selection = select(spec, report, several=True, every=True)
    maps = prepare(spec, selection, report)
    highlights = []
    for choice in spec.highlight:
        with reporting(report):
            row, column = (
                _place(selection.layers, choice.layer, choice),
                _place(selection.heads, choice.head, choice),
            )
            highlights.append((row * len(selection.heads) + column, choice))
    scale = scale_for((one.values for one in maps.maps), spec.color_scale)
    return Content(spec, maps, selection.layers, selection.heads, scale, highlights)


def _place(choices: list[Choice], number: int | None, highlight: HeadChoice) -> int:
    drawn = [choice.numbers[0] for choice in choices if not choice.pooling]
    if number is None and len(choices) == 1:
        return 0
    if number is None or number not in drawn:
        axis = choices[0].axis
        message = f'"{axis}" is missing' if number is None else f"{axis} {number} is not in the grid"
        raise Problem(
            message, highlight.place(axis), f"the {axis}s are {', '.join(c.short(0) for c in choices)}"
        )
    return drawn.index(number)


def tables(content: Content) -> dict[str, Table]:
    return content.maps.tables()


def draw(content: Content, context: Context) -> Drawing:
    """The tiles and the gaps between them are one grid, and so one image."""
    maps, theme, base = content.maps, context.theme, content.spec.index_base
    n_layers, n_heads = len(content.layers), len(content.heads)
    pool = math.ceil(max(maps.maps[0].values.shape) * max(n_layers, n_heads) / _MOST_PIXELS)
    tiles = [colorbar.shades_of(_pooled(one.values, pool), content.scale) for one in maps.maps]
    # Small tiles get several pixels to a cell, so that the gaps can be narrower than a cell.
    repeat = math.ceil(9 / max(tiles[0].shape))
    height, width = (side * repeat for side in tiles[0].shape)
    gap = max(1, round(max(height, width) / 11))
    mosaic = np.full(
        (n_layers * (height + gap) - gap, n_heads * (width + gap) - gap), colorbar.BLANK, np.uint8
    )
    corners = [(n // n_heads * (height + gap), n % n_heads * (width + gap)) for n in range(len(tiles))]
    for tile, (top, left) in zip(tiles, corners, strict=True):
        mosaic[top : top + height, left : left + width] = tile.repeat(repeat, 0).repeat(repeat, 1)
    cells, palette = mosaic.tobytes(), colorbar.palette(content.scale, theme)
    ids = ["/".join(filter(None, (one.layer.key, one.head.key))) or "head" for one in maps.maps]
    marked = {f"highlight-{n}": (ids[place],) for n, (place, _) in enumerate(content.highlights, 1)}
    follows = {**marked, "#legend": tuple(marked)}
    # Layer by layer, or head by head in one layer. A deep model takes several layers at a time.
    size = n_heads if n_layers > 1 else 1
    size *= math.ceil(len(ids) / size / _MOST_STEPS)
    order = (*(tuple(ids[first : first + size]) for first in range(0, len(ids), size)), tuple(marked))
    if len(ids) == 1:
        order = ((), *order)

    def drawn(pixel: float) -> Drawing:
        box = Box(0, 0, mosaic.shape[1] * pixel, mosaic.shape[0] * pixel)
        frames = [Box(left, top, left + width, top + height) for top, left in corners]
        frames = [Box(*(edge * pixel for edge in frame)) for frame in frames]
        parts: list[Item] = [
            Grid(box, mosaic.shape[1], cells, palette, "weights"),
            Shape("weights", box, PLAIN, body="frame"),
        ]
        for id, frame, tile in zip(ids, frames, tiles, strict=True):
            hatching = matrix.hatching(frame, tile == colorbar.MASKED, context) if content.spec.mask else ()
            parts += (lines._replace(owner=id) for lines in (*hatching, matrix.outline(frame, context)))
            parts.append(Tile(id, frame, PLAIN, body="trim", owner="weights"))
        entries = []
        for number, (place, choice) in enumerate(content.highlights):
            parts.append(
                Shape(
                    f"highlight-{number + 1}",
                    frames[place].grown(1),
                    theme.highlight(number),
                    body="trim",
                    owner="weights",
                )
            )
            name = maps.maps[place].name(base).capitalize()
            entries += (
                [(theme.highlight(number), parse_label(f"{name}: {choice.label.source}", choice.label.mark))]
                if choice.label
                else []
            )
        groups = [Group("Heads", tuple(parts))]
        for on_top, choices in ((False, content.layers), (True, content.heads)):
            if choices[0].key:
                reach = gap * pixel / 2
                span = (
                    box._replace(left=-reach, right=box.right + reach)
                    if on_top
                    else box._replace(top=-reach, bottom=box.bottom + reach)
                )
                items = matrix.edge_labels(span, [choice.short(base) for choice in choices], on_top, context)
                title = parse_label(choices[0].axis.capitalize())
                items.append(matrix.axis_title(title, box, extent(items), on_top, theme.ink, context))
                groups.append(Group(f"The {choices[0].axis} axis", tuple(items)))
        groups += [colorbar.beside(box, content.scale, context)] if content.scale.has_bar else []
        groups += revealed_with(legend(entries, extent(groups), box.center.x, context, boxes=True), "#legend")
        return Drawing(
            matrix.remarked(groups, _remarks(maps, pool), box.center.x, context),
            False,
            {},
            {},
            box.center.x,
            box.bottom,
            order,
            follows,
        )

    tile_size = min(max(_TILE, 240 / max(n_layers, n_heads, 3)), 480 / n_heads)
    return matrix.filling(drawn, tile_size / max(width, height), mosaic.shape[1], context)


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
        *([f"A pixel is the largest of {pool} × {pool} weights."] if pool > 1 else []),
        *remarks,
    ]


def _pooled(values: Matrix, size: int) -> Matrix:
    """By the maximum, so that a single strong weight does not vanish."""
    if size == 1:
        return values
    rows, columns = (np.arange(0, n, size) for n in values.shape)
    return np.asarray(np.fmax.reduceat(np.fmax.reduceat(values, rows, axis=0), columns, axis=1))
