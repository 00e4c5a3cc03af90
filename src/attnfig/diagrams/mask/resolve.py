"""Settles which cells a mask allows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.mask import Flags
from attnfig.compute.pooling import pooled
from attnfig.diagrams.mask.model import MaskFigure
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import Axis, axis_of
from attnfig.diagrams.weights.marks import marks_of
from attnfig.errors import Problem, Report
from attnfig.layout.elements.marks import Marks
from attnfig.spec.query_offset import first_position

MASKED, MIXED, ALLOWED, SINK, GLOBAL = range(5)
"""The sorts of cell. Where there are sinks or global positions, ALLOWED is left with the window."""
_MOST_PIXELS = 512
"""Across. Finer cells would not print, and a thin window would vanish when a viewer scales them down."""


class Content(NamedTuple):
    spec: MaskFigure
    allowed: Flags
    counts: dict[int, int]
    """Of the cells of each sort."""
    pixels: NDArray[np.uint8]
    rows: list[str]
    columns: list[str]
    marks: Marks
    remarks: list[str]
    in_regions: list[Flags]
    """For each of the spec's regions, the pixels that hold an allowed cell of it."""


def resolve(spec: MaskFigure, report: Report) -> Content:
    length = spec.n_positions
    positions = _query_positions(spec, report)
    allowed = spec.mask.allowed(len(positions), length, positions.start)
    spec.mask.note_idle_rules(length, length, report)
    tokens = dict(enumerate(spec.tokens or ()))
    keys = axis_of("keys", tokens, range(length), False, False)
    queries = Axis("queries", keys.entries[positions.start : positions.stop], keys.kept[: len(positions)])
    marks = marks_of(spec.highlight, spec.spans, queries, keys, report)
    remarks = [] if spec.title else [f"Mask: {spec.mask.describe()}."]
    if len(blind := np.flatnonzero(~allowed.any(axis=1)) + positions.start):
        who = f"query {blind[0]} sees" if len(blind) == 1 else f"{len(blind):,} queries, from {blind[0]}, see"
        report.note(f"{who} no key", spec.location_of("mask"), "the softmax of such a row is undefined")
    size = math.ceil(length / _MOST_PIXELS)
    some, every = (pooled(allowed, size, join) for join in (np.logical_or, np.logical_and))
    pixels = np.where(every, ALLOWED, np.where(some, MIXED, MASKED)).astype(np.uint8)
    if (pixels == MIXED).any():
        side = math.ceil(length / pixels.shape[1])
        remarks.append(f"A pixel is up to {side} × {side} cells; a pale one is partly masked.")
    counts, rest = {}, allowed
    # A spec with regions has chosen its own colors.
    exempt = {} if spec.regions else spec.mask.exempt_from_window(len(positions), length, positions.start)
    for name, flags in exempt.items():
        sort, cells = SINK if name == "sink" else GLOBAL, rest & flags
        counts[sort], rest = int(np.count_nonzero(cells)), rest & ~flags
        pixels[pooled(cells, size, np.logical_or)] = sort
    n_allowed = int(np.count_nonzero(allowed))
    counts = {ALLOWED: n_allowed - sum(counts.values()), **counts, MASKED: allowed.size - n_allowed}
    in_regions = []
    for region in spec.regions:
        met = allowed & region.where.allowed(len(positions), length, positions.start)
        in_regions.append(pooled(met, size, np.logical_or))
        if not in_regions[-1].any():
            report.warn("no allowed cell meets this region", region.location_of("where"))
    return Content(spec, allowed, counts, pixels, queries.labels, keys.labels, marks, remarks, in_regions)


def _query_positions(spec: MaskFigure, report: Report) -> range:
    """Without `n_queries`, they run to the last position."""
    length, offset = spec.n_positions, spec.query_offset
    n_queries = spec.n_queries or max(1, length - (offset if isinstance(offset, int) else 0))
    if n_queries > length:
        message = f"there are {n_queries:,} queries, but only {length:,} positions"
        raise Problem(message, spec.location_of("n_queries"), "length counts the keys")
    if offset is None:
        return range(n_queries)
    first = first_position(offset, n_queries, length, spec.location_of("query_offset"), report)
    return range(first, first + n_queries)


def tables(content: Content) -> dict[str, Table]:
    return {"mask": Table(content.rows, content.columns, content.allowed.view(np.uint8))}
