"""Settles what a heatmap shows, in rows and columns as they are drawn."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import numpy as np

from attnfig.compute.pooling import is_thin, strongest
from attnfig.compute.scale import Matrix, Scale
from attnfig.diagrams.heatmap.model import Heatmap
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import Axis
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, prepare
from attnfig.diagrams.weights.marks import marks_of
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout.elements.axes import Ruler
from attnfig.layout.elements.heat import HeatMatrix, PrintedValues
from attnfig.layout.guides.small_print import pooling_remark
from attnfig.spec.nodes import Mapping, merged
from attnfig.spec.validation import validate
from attnfig.text.label import expanding

_MOST_PIXELS, _THIN_PIXELS = 1024, 100
_PALE = 0.15
"""Of the scale."""


class Content(NamedTuple):
    matrix: HeatMatrix
    table: Table


def resolve(spec: Heatmap, report: Report) -> Content:
    maps = prepare(spec, select(spec, report), report)
    values, remarks = maps.maps[0].values, maps.heading(spec.index_base) + maps.remarks
    if spec.minus is not None:
        other = _subtrahend(spec, spec.minus, maps, report)
        values = values - other.maps[0].values
        remarks = _difference_remarks(spec, maps, other)
    marks = marks_of(spec.highlight, spec.spans, maps.queries, maps.keys, report, spec.transpose)
    axes = {"query": maps.queries, "key": maps.keys}
    rulers = {role: ruler for role, axis in axes.items() if (ruler := _ruler(spec, role, axis))}
    sides = {
        role: _measured(rulers[role], axis) if role in rulers else axis.labels for role, axis in axes.items()
    }
    if spec.transpose:
        values, sides = values.T, dict(reversed(sides.items()))
    title = "rollout" if maps.maps[0].layer.pooling == "rollout" else ""
    scale = scale_for([values], spec.color_scale, spec.minus is not None, title)
    pool = _pool(values.shape)
    pixels = strongest(values, pool)
    if spec.color_scale is None and scale.is_fine and not scale.diverging:
        _note_paleness(pixels.T if spec.transpose else pixels, scale, spec, report)
    printed = PrintedValues(spec.show_values, spec.decimals, spec.location_of("show_values"))
    matrix = HeatMatrix(
        "weights", pixels, sides, scale, printed, marks, remarks + pooling_remark(*pool), rulers
    )
    rows, columns = sides.values()
    return Content(matrix, Table(rows, columns, values))


def _pool(shape: tuple[int, ...]) -> tuple[int, int]:
    """The rows and the columns in one pixel. In a thin map, one strong weight must be seen alone."""
    if not is_thin(shape):
        return (math.ceil(max(shape) / _MOST_PIXELS),) * 2
    rows, columns = (
        math.ceil(n / _THIN_PIXELS) if n == max(shape) > 3 * _THIN_PIXELS else math.ceil(n / _MOST_PIXELS)
        for n in shape
    )
    return rows, columns


def _ruler(spec: Heatmap, role: str, axis: Axis) -> Ruler | None:
    key = f"{role}_axis"
    if (given := getattr(spec, key)) is None:
        return None
    if spec.as_written.get(axis.plural) is not None:
        raise Problem(
            f'"{key}" takes the place of "{axis.plural}"', spec.location_of(key), "give one of the two"
        )
    positions = [position for number in axis.kept for position in axis.entries[number].positions]
    if not len(positions) == len(axis.kept) == positions[-1] - positions[0] + 1:
        hint = "drop, merge and groups leave it uneven; crop does not"
        raise Problem(f'"{key}" needs a cell for each position', spec.location_of(key), hint)
    return Ruler(given.step, given.unit, positions[0])


def _measured(ruler: Ruler, axis: Axis) -> list[str]:
    return [f"{(ruler.first + n) * ruler.step:.10g}" for n in range(len(axis.kept))]


def _note_paleness(values: Matrix, scale: Scale, spec: Heatmap, report: Report) -> None:
    """A long row spreads its weight thinly, while the first rows of a causal map reach 1."""
    pale = _PALE * scale.most
    if np.mean(np.fmax.reduce(values, axis=1) < pale) > 0.5:
        message = f"most rows stay under {pale:.2g}, which is very pale on a scale up to {scale.most:.2g}"
        report.note(message, spec.location_of("data"), "write color_scale: {type: log}, or give it a max")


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
    # The weight that is left out is not the same in the two maps, so its remark gives both.
    amounts: dict[str, list[str]] = {}
    for remark in first.remarks + second.remarks:
        found = re.fullmatch(r"(.*) \(((?:(?:mean )?weights?|values?|all masked)\b[^()]*)\)\.", remark)
        amounts.setdefault(found[1] if found else remark, []).extend([found[2]] if found else [])
    done = (f"{what} ({_in_both(*own)})." if own else what for what, own in amounts.items())
    return [f"{one[0].upper()}{one[1:]}, minus {other}.", *done]


def _in_both(one: str, other: str | None = None) -> str:
    if other in (None, one):
        return one
    return f"{one}, {re.sub('^(mean )?weight ', '', str(other))}, in map order"
