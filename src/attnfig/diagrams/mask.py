"""`mask`: which keys each query may see, as a grid of cells."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.mask import Flags
from attnfig.compute.pooling import pooled
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import axis_of
from attnfig.diagrams.weights.marks import marks_of
from attnfig.errors import Report
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.matrix.attention import assembled, axis, natural_cell
from attnfig.layout.matrix.axes import AXES
from attnfig.layout.matrix.labels import thinning_remark
from attnfig.layout.matrix.marks import KeyEntry, Marks, key_to
from attnfig.layout.matrix.ruling import hatching, outline
from attnfig.layout.matrix.sizing import filling
from attnfig.layout.nodes import PLAIN
from attnfig.models.positions import MaskFigure
from attnfig.models.query_offset import first_position
from attnfig.scene import Box, Grid, Group, Item, Point, Shape, Strokes
from attnfig.text.label import literal
from attnfig.themes.color import mix

MODEL = MaskFigure

_MASKED, _MIXED, _ALLOWED = range(3)
_MOST_PIXELS = 512
"""Across. Finer cells would not print, and a thin window would vanish when a viewer scales them down."""
_CELL, _SMALLEST_RULED_CELL = 14.0, 4.0


class Content(NamedTuple):
    spec: MaskFigure
    allowed: Flags
    n_allowed: int
    pixels: NDArray[np.uint8]
    rows: list[str]
    columns: list[str]
    marks: Marks
    remarks: list[str]


def resolve(spec: MaskFigure, report: Report) -> Content:
    length = spec.n_positions
    offset = _offset(spec, report)
    allowed = spec.mask.allowed(length - offset, length, offset)
    spec.mask.note_idle_rules(length, length, report)
    tokens = dict(enumerate(spec.tokens or ()))
    queries = axis_of("queries", tokens, range(offset, length), False, False)
    keys = axis_of("keys", tokens, range(length), False, False)
    marks = marks_of(spec.highlight, spec.spans, queries, keys, report)
    remarks = [] if spec.title else [f"Mask: {spec.mask.describe()}."]
    if len(blind := np.flatnonzero(~allowed.any(axis=1)) + offset):
        who = f"query {blind[0]} sees" if len(blind) == 1 else f"{len(blind):,} queries, from {blind[0]}, see"
        report.note(f"{who} no key", spec.place("mask"), "the softmax of such a row is undefined")
    pixels = _pooled(allowed)
    if (pixels == _MIXED).any():
        side = math.ceil(length / pixels.shape[1])
        remarks.append(f"A pixel holds up to {side} × {side} cells; a pale one is partly masked.")
    n_allowed = int(np.count_nonzero(allowed))
    return Content(spec, allowed, n_allowed, pixels, queries.labels, keys.labels, marks, remarks)


def _offset(spec: MaskFigure, report: Report) -> int:
    """The queries run from this position to the last one."""
    if spec.query_offset is None:
        return 0
    n_queries = (
        spec.n_positions if spec.query_offset == "end" else max(1, spec.n_positions - spec.query_offset)
    )
    return first_position(spec.query_offset, n_queries, spec.n_positions, spec.place("query_offset"), report)


def tables(content: Content) -> dict[str, Table]:
    return {"mask": Table(content.rows, content.columns, content.allowed.view(np.uint8))}


def _pooled(allowed: Flags) -> NDArray[np.uint8]:
    """Whether none, some or all of the cells in each pixel are allowed."""
    size = math.ceil(allowed.shape[1] / _MOST_PIXELS)
    some, every = (pooled(allowed, size, join) for join in (np.logical_or, np.logical_and))
    return np.asarray(some.astype(np.uint8) + every, np.uint8)


def draw(content: Content, context: Context) -> Drawing:
    length = len(content.columns)
    if content.spec.tokens:
        cell = natural_cell(content.rows, content.columns, context)
    else:
        cell = min(_CELL, min(max(128, 5.5 * length), 256) / length)
    return filling(lambda size: _drawn(content, size, context), cell, length, context)


def _drawn(content: Content, cell: float, context: Context) -> Drawing:
    marks = content.marks
    box = Box(0, 0, len(content.columns) * cell, len(content.rows) * cell)
    outlines, entries = marks.outlines(cell, "mask", context)
    groups = [_cells(content, box, context), outlines]
    for role, labels, on_top in (("query", content.rows, False), ("key", content.columns, True)):
        groups.append(axis(role, labels, on_top, marks, cell, box, context))
    groups.append(_key(content, entries, extent(groups), box.center.x, context))
    remarks = [*content.remarks, *thinning_remark(content.columns, cell, context)]
    return assembled(groups, ("mask",), marks, remarks, box, context)


def _cells(content: Content, box: Box, context: Context) -> Group:
    """Small masks are ruled, so that their cells can be counted."""
    theme, length = context.theme, len(content.columns)
    lines: list[tuple[Point, Point]] = []
    if box.width / length >= _SMALLEST_RULED_CELL:
        places = [n * box.width / length for n in range(1, length)]
        lines += ((Point(0, y), Point(box.right, y)) for y in places[: len(content.rows) - 1])
        lines += ((Point(x, 0), Point(x, box.bottom)) for x in places)
    fills, *hatching = _painted(content.pixels, box, context)
    parts = (fills, *([Strokes(tuple(lines), theme.cell_rule(), owner=AXES)] if lines else ()), *hatching)
    return Group("Cells", (*parts, outline(box, context, AXES), Shape("mask", box, PLAIN, body="frame")))


def _painted(pixels: NDArray[np.uint8], box: Box, context: Context) -> list[Item]:
    """A masked cell looks as it does in a heatmap."""
    on, off = (
        context.theme.fill(paint).hex for paint in (context.paint_of("mask", "weight") or "weight", "frame")
    )
    return [
        Grid(box, pixels.shape[1], pixels.tobytes(), (off, mix(on, off, 0.4), on), "mask"),
        *hatching(box, pixels == _MASKED, context, "mask"),
    ]


def _key(content: Content, highlights: list[KeyEntry], above: Box, center: float, context: Context) -> Group:
    """It counts the cells, so among panels no two say the same. Its samples are cells, and fade with them."""
    if not content.spec.show_legend:
        return key_to(highlights, above, center, context)
    counts = (f"{content.n_allowed:,} allowed", f"{content.allowed.size - content.n_allowed:,} masked")
    entries = [KeyEntry("mask", PLAIN, literal(count)) for count in counts]
    key = key_to([*entries, *highlights], above, center, context)
    sorts = iter((_ALLOWED, _MASKED))
    parts: list[Item] = []
    for part in key.items:
        if isinstance(part, Shape) and part.style == PLAIN:
            parts += _painted(np.full((1, 1), next(sorts), np.uint8), part.box.grown(-0.3), context)
            parts.append(outline(part.box.grown(-0.3), context, "mask"))
        else:
            parts.append(part)
    return key._replace(items=tuple(parts))
