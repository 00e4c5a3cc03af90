"""Settles the table of an encoding, its scale, and the dimensions that are drawn as curves."""

from __future__ import annotations

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from attnfig.compute.encoding import frequencies, sinusoidal
from attnfig.compute.pooling import starts
from attnfig.compute.scale import MOST_COARSE, Matrix, Scale
from attnfig.diagrams.positional_encoding.model import PositionalEncoding
from attnfig.diagrams.tables import Table, table_of
from attnfig.diagrams.weights.axis import axis_of
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.spec.fields import listed
from attnfig.spec.nodes import mark_of

_MOST_CYCLES = 100
"""A wave with more would print as a solid band."""
_MOST_WHOLE, _MOST_ROWS, _MOST_COLUMNS = 512, 256, 128
"""A table with a longer side than the first is cut down to the other two."""
_N_LANES, _FASTEST_CHOSEN, _SLOWEST_CHOSEN = 4, 12, 0.5


class Lane(NamedTuple):
    """The sine of one frequency, its cosine, or both."""

    dimensions: list[int]
    n_cycles: float


class Content(NamedTuple):
    spec: PositionalEncoding
    pixels: Matrix
    """The table, or a smaller one where its waves and stripes would print as moiré."""
    labels: list[str]
    scale: Scale | None
    """None if the table is not drawn."""
    lanes: list[Lane]
    remarks: list[str]


def resolve(spec: PositionalEncoding, report: Report) -> Content:
    unused = {"table": ("dimensions",), "curves": ("color_scale", "show_values", "decimals"), "both": ()}
    for key in unused[spec.view]:
        if key in spec.model_fields_set:
            message = f'"{key}" does nothing in the view {spec.view}'
            report.note(message, spec.location_of(key), "write view: both")
    lanes = [] if spec.view == "table" else _lanes(spec)
    scale, pixels, remarks = None, np.empty((0, 0)), list[str]()
    if spec.view != "curves":
        pixels, remarks = _pixels(spec)
        scale = scale_for([np.array([[-1.0, 1.0]])], spec.color_scale)
        is_fine = max(pixels.shape) > MOST_COARSE
        scale = scale._replace(least=float(pixels.min()), most=float(pixels.max()), is_fine=is_fine)
    axis = axis_of("positions", dict(enumerate(spec.tokens or ())), range(spec.n_positions), False, False)
    return Content(spec, pixels, axis.labels, scale, lanes, remarks)


def tables(content: Content) -> dict[str, Table]:
    spec = content.spec
    return {"encoding": table_of(sinusoidal(spec.n_positions, spec.d_model, spec.base), content.labels)}


def _pixels(spec: PositionalEncoding) -> tuple[Matrix, list[str]]:
    """Positions are averaged. Dimensions are skipped, since the mean of a sine and a cosine is neither."""
    length, d_model = spec.n_positions, spec.d_model
    if max(length, d_model) <= _MOST_WHOLE:
        return sinusoidal(length, d_model, spec.base), []
    size, step = math.ceil(length / _MOST_ROWS), math.ceil(d_model / _MOST_COLUMNS)
    table, firsts = sinusoidal(length, d_model, spec.base, step), starts(length, size)
    means = np.add.reduceat(table, firsts) / np.diff(firsts, append=length)[:, None]
    remarks = [f"Shown: one pair of dimensions in {step}."] * (step > 1)
    remarks += [f"A row is the mean of up to {size} positions, so faster waves fade."] * (size > 1)
    return means, remarks


def _lanes(spec: PositionalEncoding) -> list[Lane]:
    if spec.n_positions < 2:
        raise Problem("curves need at least two positions", spec.location_of("view"), "write view: table")
    cycles = frequencies(np.arange(spec.d_model), spec.d_model, spec.base) * (spec.n_positions - 1) / math.tau
    dimensions = spec.dimensions or _spread(cycles)
    typed = listed(spec.as_written["dimensions"]) if spec.dimensions else [None] * len(dimensions)
    for dimension, place in zip(dimensions, typed, strict=True):
        mark = mark_of(place) or spec.location_of("view")
        if dimension >= spec.d_model:
            raise Problem(f"there is no dimension {dimension}", mark, f"count from 0 to {spec.d_model - 1}")
        if (count := cycles[dimension]) > _MOST_CYCLES:
            slow = np.flatnonzero(cycles <= _MOST_CYCLES)
            message = f"dimension {dimension} has {count:,.0f} cycles; the limit is {_MOST_CYCLES}"
            hint = "lower length" + (f", or draw dimensions from {slow[0]} up" if len(slow) else "")
            raise Problem(message, mark, hint)
    pairs = groupby(sorted(set(dimensions)), lambda dimension: dimension // 2)
    return [Lane(list(group), float(cycles[2 * pair])) for pair, group in pairs]


def _spread(cycles: Matrix) -> list[int]:
    """A few pairs, from the fastest that is easy to follow to one that has only begun to swing."""
    pairs = cycles[::2]
    first = min(int(np.count_nonzero(pairs > _FASTEST_CHOSEN)), len(pairs) - 1)
    last = min(max(int(np.count_nonzero(pairs > _SLOWEST_CHOSEN)), first + _N_LANES - 1), len(pairs) - 1)
    step = max(1, (last - first) // (_N_LANES - 1))
    chosen = range(first, last + 1, step)[:_N_LANES]
    return [dimension for pair in chosen for dimension in (2 * pair, 2 * pair + 1) if dimension < len(cycles)]
