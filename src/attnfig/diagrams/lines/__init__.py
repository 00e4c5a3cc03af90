"""`lines`: weighted lines from queries to keys, between two columns or as arcs over one row."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from attnfig.diagrams.lines.arcs import arcs
from attnfig.diagrams.lines.columns import columns
from attnfig.diagrams.lines.parts import Link, head_name, query_name
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, distinct_names, prepare
from attnfig.errors import Problem, Report
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.legend import legend, revealed_with
from attnfig.layout.remarks import remarked
from attnfig.models.weighted_kinds import Lines
from attnfig.text.label import literal

MODEL = Lines

MAX_LINES = 50_000
_MOST_STEPS = 24
_INVISIBLE = 0.01
"""Of the largest weight. A fainter line would not print."""


class Content(NamedTuple):
    spec: Lines
    maps: Maps
    links: list[Link]
    full_weight: float


def resolve(spec: Lines, report: Report) -> Content:
    maps = prepare(spec, select(spec, report, several=True), report, spec.focus, "Later keys are masked.")
    if spec.view == "arcs":
        maps = _on_one_axis(maps, spec)
    if spec.min_weight < 0:
        report.note('no weight is negative, so this "min_weight" changes nothing', spec.place("min_weight"))
    if maps.focus is None and spec.show_values not in (None, np.inf):
        raise Problem(
            "values are shown only for a focus", spec.place("show_values"), "add focus: and a token"
        )
    rows = slice(None) if maps.focus is None else slice(maps.focus, maps.focus + 1)
    blocks = [np.nan_to_num(one.values[rows]) for one in maps.maps]
    if min(block.min() for block in blocks) < 0:
        raise Problem("a line cannot show a negative value", spec.place("data"), "use a heatmap")
    largest = max(float(block.max()) for block in blocks) or 1
    # The next round number, so that the legend has round numbers.
    decade = 10.0 ** math.floor(math.log10(largest))
    full_weight = next(decade * n for n in (1, 2, 4, 6, 8, 10) if decade * n >= largest * (1 - 1e-6))
    links: list[Link] = []
    for head, block in enumerate(blocks):
        shown = block >= max(spec.min_weight, _INVISIBLE * full_weight)
        if spec.top_k:
            shown &= np.argsort(np.argsort(-block, axis=1, kind="stable"), axis=1) < spec.top_k
        if len(links) + shown.sum() > MAX_LINES:
            raise Problem(
                f"the figure is over the limit of {MAX_LINES:,} lines",
                spec.mark,
                "give min_weight, top_k or focus",
            )
        links += [
            Link(head, int(q) + (maps.focus or 0), int(k), float(block[q, k])) for q, k in np.argwhere(shown)
        ]
    return Content(spec, maps, links, full_weight)


def _on_one_axis(maps: Maps, spec: Lines) -> Maps:
    """Arcs start and end in the row of keys."""
    own = [number for number in maps.own_keys() if number is not None]
    if len(own) < len(maps.queries.kept):
        hint = "use view: columns, or give query_offset if the queries are some of the keys"
        raise Problem("arcs need the same tokens as queries and as keys", spec.place("view"), hint)
    return maps._replace(queries=maps.keys._replace(kept=own))


def tables(content: Content) -> dict[str, Table]:
    return content.maps.tables()


def draw(content: Content, context: Context) -> Drawing:
    spec, maps, links, full_weight = content
    theme, base = context.theme, spec.index_base
    groups, center, thinning, follows = (arcs if spec.view == "arcs" else columns)(
        spec, maps, links, full_weight, context
    )
    floor = extent(groups).bottom
    remarks = maps.heading(base)
    if len(maps.maps) > 1:
        if len({theme.series(n) for n in range(len(maps.maps))}) < len(maps.maps):
            context.report.warn(
                "this theme has too few line styles to tell these heads apart", spec.place("head")
            )
        # What all the heads have in common is said once.
        names = distinct_names(maps.maps, base)
        common = [
            phrase for phrase in maps.maps[0].name(base).split(", ") if phrase not in names[0].split(", ")
        ]
        series = [(theme.series(n), literal(name)) for n, name in enumerate(names)]
        groups += revealed_with(legend(series, extent(groups), center, context), "lines")
        remarks = [f"{phrase.capitalize()}." for phrase in common]
    style = (
        theme.series(0) if len(maps.maps) == 1 else theme.series(0)._replace(name="sample", stroke=theme.ink)
    )
    shares = (0.25, 0.5, 1)
    samples = [
        (style, literal(f"{'weight ' * (share == shares[0])}{full_weight * share:.2g}")) for share in shares
    ]
    groups += revealed_with(legend(samples, extent(groups), center, context, opacities=shares), "lines")
    remarks += maps.remarks
    if spec.view == "arcs" and maps.focus is None:
        remarks.append("Arcs above go from a query to a later key, and those below to an earlier one.")
    remarks += [f"Weights under {spec.min_weight:g} have no line."] if spec.min_weight > 0 else []
    strongest = "strongest key" if spec.top_k == 1 else f"{spec.top_k} strongest keys"
    remarks += (
        [f"A query has lines only to its {strongest}, from a weight of {_INVISIBLE * full_weight:.2g}."]
        if spec.top_k
        else []
    )
    return Drawing(
        remarked(groups, remarks + thinning, center, context),
        spec.view == "arcs",
        {},
        {},
        center,
        floor,
        _order(links, len(maps.maps)),
        follows,
    )


def _order(links: list[Link], n_heads: int) -> tuple[tuple[str, ...], ...]:
    """The tokens alone, and then the lines head by head, or those of one head query by query."""
    names = [head_name(link.head) if n_heads > 1 else query_name(link.query) for link in links]
    names = list(dict.fromkeys(names))
    size = math.ceil(len(names) / _MOST_STEPS) or 1
    first, *rest = [tuple(names[start : start + size]) for start in range(0, len(names), size)] or [()]
    return (), ("lines", *first), *rest
