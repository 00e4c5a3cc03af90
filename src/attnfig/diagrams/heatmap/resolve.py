"""Settles what a heatmap shows, in rows and columns as they are drawn."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import numpy as np

from attnfig.compute.pooling import strongest
from attnfig.compute.scale import Matrix, Scale
from attnfig.diagrams.heatmap.model import Heatmap
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, prepare
from attnfig.diagrams.weights.marks import marks_of
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout.elements.marks import Marks
from attnfig.layout.guides.small_print import pooling_remark
from attnfig.spec.nodes import Mapping, merged
from attnfig.spec.validation import validate
from attnfig.text.label import expanding

_MOST_PIXELS = 1024
_PALE = 0.15
"""Of the scale."""


class Content(NamedTuple):
    spec: Heatmap
    values: Matrix
    pixels: Matrix
    """The values, or fewer if those would be too small to print."""
    rows: list[str]
    columns: list[str]
    scale: Scale
    marks: Marks
    remarks: list[str]


def resolve(spec: Heatmap, report: Report) -> Content:
    maps = prepare(spec, select(spec, report), report)
    values, remarks = maps.maps[0].values, maps.heading(spec.index_base) + maps.remarks
    if spec.minus is not None:
        other = _subtrahend(spec, spec.minus, maps, report)
        values = values - other.maps[0].values
        remarks = _difference_remarks(spec, maps, other)
    marks = marks_of(spec.highlight, spec.spans, maps.queries, maps.keys, report, spec.transpose)
    rows, columns = maps.queries.labels, maps.keys.labels
    if spec.transpose:
        values, rows, columns = values.T, columns, rows
    scale = scale_for([values], spec.color_scale, difference=spec.minus is not None)
    pool = math.ceil(max(values.shape) / _MOST_PIXELS)
    pixels = strongest(values, pool)
    if spec.color_scale is None and scale.is_fine and not scale.diverging:
        _note_paleness(pixels, scale, spec, report)
    return Content(spec, values, pixels, rows, columns, scale, marks, remarks + pooling_remark(pool))


def _note_paleness(values: Matrix, scale: Scale, spec: Heatmap, report: Report) -> None:
    """A long row spreads its weight thinly, while the first rows of a causal map reach 1."""
    pale = _PALE * scale.most
    if np.mean(np.fmax.reduce(values, axis=1) < pale) > 0.5:
        message = f"most rows stay under {pale:.2g}, which is very pale on a scale up to {scale.most:.2g}"
        report.note(message, spec.location_of("data"), "write color_scale: {type: log}, or give it a max")


def tables(content: Content) -> dict[str, Table]:
    return {"weights": Table(content.rows, content.columns, content.values)}


def _subtrahend(spec: Heatmap, overrides: Mapping, maps: Maps, report: Report) -> Maps:
    replaced = {"minus"}
    if "weights" in overrides:
        replaced |= {"weights", "data"}
    elif "data" in overrides:
        replaced.add("weights")
    base = Mapping((key, value) for key, value in spec.as_written.items() if key not in replaced)
    base.mark = spec.mark
    with expanding(spec.macros):
        other_spec = validate(Heatmap, merged(base, overrides), report)
    other = prepare(other_spec, select(other_spec, report), report)
    ours, theirs = (" by ".join(map(str, side.maps[0].values.shape)) for side in (maps, other))
    if ours != theirs:
        raise Problem(f"a map of {theirs} cannot be taken from one of {ours}", overrides.mark)
    if (maps.queries.labels, maps.keys.labels) != (other.queries.labels, other.keys.labels):
        message = "the two maps have different tokens; the first one's are shown"
        report.warn(message, overrides.mark, "give tokens for both")
    return other


def _difference_remarks(spec: Heatmap, first: Maps, second: Maps) -> list[str]:
    one, other = (side.maps[0].name(spec.index_base) for side in (first, second))
    if one == other or "data" in (spec.minus or {}):
        one = f"the first map ({one})" if one else "the first map"
        other = f"the second ({other})" if other else "the second"
    # The weight that is left out is not the same in the two maps.
    amount = r" \(((mean )?weights?|values?|all masked)\b[^()]*\)\.$"
    done = (re.sub(amount, ".", remark) for remark in first.remarks + second.remarks)
    return [f"{one[0].upper()}{one[1:]}, minus {other}.", *dict.fromkeys(done)]
