"""Settles which lines are drawn."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from attnfig.diagrams.lines.model import Lines
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, prepare
from attnfig.errors import Problem, Report

MAX_LINES = 50_000
INVISIBLE = 0.01
"""Of the largest weight. A fainter line would not print."""


class WeightedLine(NamedTuple):
    head: int
    query: int
    key: int
    weight: float


class Content(NamedTuple):
    spec: Lines
    maps: Maps
    links: list[WeightedLine]
    full_weight: float


def resolve(spec: Lines, report: Report) -> Content:
    maps = prepare(spec, select(spec, report, several=True), report, spec.focus)
    if spec.view == "arcs":
        maps = _on_one_axis(maps, spec)
    if spec.min_weight < 0:
        message = 'no weight is negative, so this "min_weight" changes nothing'
        report.note(message, spec.location_of("min_weight"))
    if maps.focus is None and spec.show_values not in (None, np.inf):
        hint = "add focus: and a token"
        raise Problem("values are shown only for a focus", spec.location_of("show_values"), hint)
    rows = slice(None) if maps.focus is None else slice(maps.focus, maps.focus + 1)
    blocks = [np.nan_to_num(one.values[rows]) for one in maps.maps]
    if min(block.min() for block in blocks) < 0:
        raise Problem("a line cannot show a negative value", spec.location_of("data"), "use a heatmap")
    largest = max(float(block.max()) for block in blocks) or 1
    # The next round number, so that the legend has round numbers.
    decade = 10.0 ** math.floor(math.log10(largest))
    full_weight = next(decade * n for n in (1, 2, 4, 6, 8, 10) if decade * n >= largest * (1 - 1e-6))
    links: list[WeightedLine] = []
    for head, block in enumerate(blocks):
        shown = block >= max(spec.min_weight, INVISIBLE * full_weight)
        if spec.top_k:
            shown &= np.argsort(np.argsort(-block, axis=1, kind="stable"), axis=1) < spec.top_k
        if len(links) + shown.sum() > MAX_LINES:
            hint = "give min_weight, top_k or focus"
            raise Problem(f"the figure is over the limit of {MAX_LINES:,} lines", spec.mark, hint)
        for query, key in np.argwhere(shown).tolist():
            links.append(WeightedLine(head, query + (maps.focus or 0), key, float(block[query, key])))
    return Content(spec, maps, links, full_weight)


def _on_one_axis(maps: Maps, spec: Lines) -> Maps:
    """Arcs start and end in the row of keys."""
    own = [number for number in maps.own_keys() if number is not None]
    if len(own) < len(maps.queries.kept):
        hint = "use view: columns, or give query_offset if the queries are some of the keys"
        raise Problem("arcs need the same tokens as queries and as keys", spec.location_of("view"), hint)
    return maps._replace(queries=maps.keys._replace(kept=own))
