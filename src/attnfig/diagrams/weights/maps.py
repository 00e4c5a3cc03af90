"""A spec's attention maps as they are drawn, with a remark for everything that was done to them.

The order is: trim the padding, mask, merge, crop and drop, renormalize.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from attnfig.compute.mask import Flags
from attnfig.compute.scale import Matrix
from attnfig.data.tokens import is_padding
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import Axis, axis_of
from attnfig.diagrams.weights.dropping import remaining
from attnfig.diagrams.weights.heads import Choice, Selection
from attnfig.diagrams.weights.tokens import tokens_of, without_padding
from attnfig.errors import Problem, Report, choices_hint
from attnfig.models.mask import Mask
from attnfig.models.tokens import TokenChoice
from attnfig.models.weights import Weights

_SUM_TOLERANCE = 0.02
"""Wide enough for bfloat16, and for a table that was saved with two decimals."""


class Map(NamedTuple):
    layer: Choice
    head: Choice
    values: Matrix
    """NaN is a masked cell."""

    def name(self, base: int) -> str:
        return ", ".join(filter(None, (self.layer.phrase(base), self.head.phrase(base))))


class Maps(NamedTuple):
    maps: list[Map]
    queries: Axis
    keys: Axis
    focus: int | None
    """The row of the query to follow."""
    remarks: list[str]

    def tables(self) -> dict[str, Table]:
        def id(one: Map) -> str:
            return (
                "/".join(filter(None, ("weights", one.layer.key, one.head.key)))
                if len(self.maps) > 1
                else "weights"
            )

        return {id(one): Table(self.queries.labels, self.keys.labels, one.values) for one in self.maps}

    def heading(self, base: int) -> list[str]:
        """What the first map is, as a remark."""
        name = self.maps[0].name(base)
        return [f"{name[0].upper()}{name[1:]}."] if name else []


def distinct_names(maps: list[Map], base: int) -> list[str]:
    """Each map's layer and head, less whichever of the two they all share."""
    sides = [side for side in (0, 1) if maps[0][side] != maps[-1][side]]
    return [", ".join(str((one.layer, one.head)[side].phrase(base)) for side in sides) for one in maps]


def prepare(
    spec: Weights,
    selection: Selection,
    report: Report,
    focus: TokenChoice | None = None,
    masked: str = "Hatched cells are masked.",
) -> Maps:
    """`masked` is the remark on how this kind shows a causal mask."""
    first = selection.first()
    _check_orientation(first, spec, report)
    tokens = tokens_of(spec, selection)
    spans = without_padding(*tokens, first)
    if (trimmed := first.shape[1] - len(spans[1])) > 0:
        report.note(f"trimmed {trimmed} padding token{'s' * (trimmed > 1)}", spec.place("data"))
    queries, keys = (
        axis_of(plural, side, span, spec.clean, spec.merge is not None)
        for plural, side, span in zip(("queries", "keys"), tokens, spans, strict=True)
    )
    forbidden, remarks = (
        _masked(spec.mask, len(first), first.shape[1], masked, report) if spec.mask else (None, [])
    )
    maps, hidden = _read(spec, selection, spans, queries, keys, forbidden)
    # Scores have negative values, and are masked only on their way to becoming weights.
    if hidden >= 0.005 and first.min() >= 0:
        remarks.append(f"The mask hides weights of up to {hidden:.2f}.")
        report.note("the model did not use this mask: it gives weight to masked keys", spec.place("mask"))
    if len(queries.entries) < len(spans[0]) or len(keys.entries) < len(spans[1]):
        remarks.append("Pieces are merged into words.")
    if tokens[0] and tokens[0] != tokens[1] and is_padding(tokens[0][spans[0].start]):
        remarks.append("Queries are the decoder's inputs, each of which predicts the next.")
    followed = queries.entry_of(focus) if focus else None
    queries, keys = remaining(spec, queries, keys, followed)
    rows = queries.kept if followed is None else [followed]
    remarks += _what_is_left_out(spec, maps, queries, keys, rows)
    if len(queries.kept) < len(queries.entries) or len(keys.kept) < len(keys.entries):
        maps = [one._replace(values=one.values[np.ix_(queries.kept, keys.kept)]) for one in maps]
    if focus and followed is not None and np.isnan(maps[0].values[queries.kept.index(followed)]).all():
        raise Problem("the mask hides every key that is drawn from this focus", focus.mark)
    if spec.renormalize:
        maps = [one._replace(values=_renormalized(one.values)) for one in maps]
        remarks.append("The weights are renormalized to sum to 1.")
    return Maps(maps, queries, keys, None if followed is None else queries.kept.index(followed), remarks)


def _masked(mask: Mask, n_queries: int, n_keys: int, remark: str, report: Report) -> tuple[Flags, list[str]]:
    """The cells to hide, by their positions in the file, and the remarks on that."""
    forbidden = ~mask.allowed(n_queries, n_keys)
    mask.note_idle_rules(n_queries, n_keys, report)
    if mask.is_just_causal:
        return forbidden, [remark]
    return forbidden, [
        f"Mask: {mask.describe()}.",
        remark.replace("Later", "Some"),
    ] if forbidden.any() else []


def _check_orientation(values: Matrix, spec: Weights, report: Report) -> None:
    rows, columns = (np.allclose(values.sum(axis), 1, atol=_SUM_TOLERANCE) for axis in (1, 0))
    if columns and not rows and len(values) > 1:
        hint = "if its rows are keys, say so with data: {file: ..., axes: [..., key, query]}"
        mark = spec.place("data" if spec.data else "weights")
        report.warn("the columns sum to 1 and the rows do not, but rows are taken as queries", mark, hint)


def _read(
    spec: Weights,
    selection: Selection,
    spans: tuple[range, range],
    queries: Axis,
    keys: Axis,
    forbidden: Flags | None,
) -> tuple[list[Map], float]:
    """The maps trimmed, masked and merged, and the largest weight that the mask hides."""
    rows, columns = (slice(span.start, span.stop) for span in spans)
    hidden = [0.0]

    def each(values: Matrix) -> Matrix:
        values = values[rows, columns]
        if forbidden is not None:
            hidden.append(float(np.abs(values[forbidden[rows, columns]]).max(initial=0)))
            values = np.where(forbidden[rows, columns], np.nan, values)
        return _merged(values, queries, keys) if spec.merge else values

    maps = [Map(layer, head, selection.read(layer, head, each)) for layer, head in selection.pairs()]
    return maps, max(hidden)


def _merged(values: Matrix, queries: Axis, keys: Axis) -> Matrix:
    """A word is attended to through any of its pieces, and attends as its pieces do on average."""
    rows, columns = (
        [e.positions[0] - axis.entries[0].positions[0] for e in axis.entries] for axis in (queries, keys)
    )

    def summed(cells: Matrix) -> Matrix:
        return np.add.reduceat(np.add.reduceat(cells, columns, axis=1), rows, axis=0)

    means = summed(np.nan_to_num(values)) / np.array([[len(entry.positions)] for entry in queries.entries])
    return np.where(summed(np.isfinite(values).astype(float)) > 0, means, np.nan)


def _what_is_left_out(
    spec: Weights, maps: list[Map], queries: Axis, keys: Axis, rows: list[int]
) -> list[str]:
    gone = sorted(set(range(len(keys.entries))) - set(keys.kept))
    n_shown, n_all = len(queries.kept), len(queries.entries)
    cropped = (
        [f"Shown: {n_shown} of {n_all} queries."]
        if n_shown < n_all and (spec.crop or not gone) and len(rows) > 1
        else []
    )
    if not gone:
        return cropped
    names = list(
        dict.fromkeys(
            entry.label if entry.is_special else f"“{entry.label}”"
            for entry in (keys.entries[n] for n in gone)
        )
    )
    what = (
        " and ".join(names)
        if len(names) <= 2 and not spec.crop
        else f"{len(gone)} of {len(keys.entries)} keys"
    )
    if any("max" in (one.layer.pooling, one.head.pooling) for one in maps):
        largest = max(float(np.nan_to_num(one.values[np.ix_(rows, gone)]).max()) for one in maps)
        return [*cropped, f"Left out: {what}, with weights of up to {largest:.2f}."]
    shares = [float(np.nansum(one.values[np.ix_(rows, gone)], axis=1).mean()) for one in maps]
    amounts = [f"{share:.2f}" if share >= 0.005 else "under 0.01" for share in shares]
    if len(maps) > 1:
        names = distinct_names(maps, spec.index_base)
        amounts = [f"{amount} in {name}" for amount, name in zip(amounts, names, strict=True)]
    amount = " and ".join(amounts) if len(maps) <= 3 else f"{min(shares):.2f} to {max(shares):.2f}"
    return [*cropped, f"Left out: {what}, with a {'mean ' * (len(rows) > 1)}weight of {amount}."]


def _renormalized(values: Matrix) -> Matrix:
    totals = np.nansum(values, axis=1, keepdims=True)
    return values / np.where(totals == 0, 1, totals)


def the_focus(maps: Maps, spec: Weights) -> int:
    """The row of a kind that follows one query."""
    if maps.focus is None and len(maps.queries.kept) > 1:
        hint = choices_hint("", dict.fromkeys(maps.queries.labels), "queries")
        raise Problem('"focus" is missing', spec.mark, hint)
    return maps.focus or 0
