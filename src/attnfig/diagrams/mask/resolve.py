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
from attnfig.diagrams.weights.axis import axis_of
from attnfig.diagrams.weights.marks import marks_of
from attnfig.errors import Report
from attnfig.layout.elements.marks import Marks
from attnfig.spec.query_offset import first_position

MASKED, MIXED, ALLOWED = range(3)
_MOST_PIXELS = 512
"""Across. Finer cells would not print, and a thin window would vanish when a viewer scales them down."""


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
        report.note(f"{who} no key", spec.location_of("mask"), "the softmax of such a row is undefined")
    size = math.ceil(length / _MOST_PIXELS)
    some, every = (pooled(allowed, size, join) for join in (np.logical_or, np.logical_and))
    pixels = np.where(every, ALLOWED, np.where(some, MIXED, MASKED)).astype(np.uint8)
    if (pixels == MIXED).any():
        side = math.ceil(length / pixels.shape[1])
        remarks.append(f"A pixel holds up to {side} × {side} cells; a pale one is partly masked.")
    n_allowed = int(np.count_nonzero(allowed))
    return Content(spec, allowed, n_allowed, pixels, queries.labels, keys.labels, marks, remarks)


def _offset(spec: MaskFigure, report: Report) -> int:
    """The queries run from this position to the last one."""
    offset, length = spec.query_offset, spec.n_positions
    if offset is None:
        return 0
    n_queries = length if offset == "end" else max(1, length - offset)
    return first_position(offset, n_queries, length, spec.location_of("query_offset"), report)


def tables(content: Content) -> dict[str, Table]:
    return {"mask": Table(content.rows, content.columns, content.allowed.view(np.uint8))}
