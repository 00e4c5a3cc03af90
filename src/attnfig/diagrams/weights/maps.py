"""A spec's attention maps as they are drawn, with a remark for everything that was done to them.

The order is: trim the padding, mask, merge, group, crop and drop, renormalize.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from attnfig.compute.mask import Flags
from attnfig.compute.scale import Matrix
from attnfig.compute.sentinels import with_masked_as_nan
from attnfig.data.readers.base import is_transposed
from attnfig.data.tokens import is_padding
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import Axis, axis_of
from attnfig.diagrams.weights.groups import grouped
from attnfig.diagrams.weights.heads import Choice, Selection
from attnfig.diagrams.weights.left_out import amount_in, left_out, remaining
from attnfig.diagrams.weights.masking import LEAST_HIDDEN, checked_offset
from attnfig.diagrams.weights.tokens import Spans, tokens_of, without_padding
from attnfig.errors import Mark, Problem, Report, choices_hint
from attnfig.layout.guides.small_print import sentence
from attnfig.spec.query_offset import first_position, offset_remark
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import Weights

if TYPE_CHECKING:
    from attnfig.spec.mask import Mask

_LATER_MASKED = "Later keys are masked."


class Map(NamedTuple):
    layer: Choice
    head: Choice
    values: Matrix
    """NaN is a masked cell."""

    @property
    def is_maximum(self) -> bool:
        return "max" in (self.layer.pooling, self.head.pooling) and self.layer.pooling != "rollout"

    @property
    def key(self) -> str:
        """In an id."""
        return "/".join(filter(None, (self.layer.key, self.head.key)))

    def name(self, base: int) -> str:
        return ", ".join(self.phrases(base))

    def phrases(self, base: int) -> list[str]:
        return [*filter(None, (self.layer.phrase(base), self.head.phrase(base)))]


class Maps(NamedTuple):
    maps: list[Map]
    queries: Axis
    keys: Axis
    focus: int | None
    """The row of the query to follow."""
    remarks: list[str]
    offset: int
    """The position of the file's first query among its keys."""
    is_signed: bool
    """Whether the heads hold negative values, and so no shares of a whole."""
    has_masked_scores: bool

    def own_keys(self) -> list[int | None]:
        """For each query that is drawn, the entry of the keys that is the same token, if there is one."""
        numbers = {(key.positions[0], *key.raw): number for number, key in enumerate(self.keys.entries)}
        queries = (self.queries.entries[number] for number in self.queries.kept)
        return [numbers.get((query.positions[0] + self.offset, *query.raw)) for query in queries]

    def tables(self) -> dict[str, Table]:
        def id(one: Map) -> str:
            return f"weights/{one.key}" if len(self.maps) > 1 and one.key else "weights"

        return {id(one): Table(self.queries.labels, self.keys.labels, one.values) for one in self.maps}

    def heading(self, base: int) -> list[str]:
        """What the first map is, as a remark."""
        return sentence(self.maps[0].phrases(base))


@dataclass
class _Findings:
    """What reading the heads has shown, before they were merged and pooled."""

    is_signed: bool = False
    n_sentinels: int = 0
    sentinel: float = -np.inf
    """The largest of them."""
    hidden_weight: float = 0
    """The largest one that the mask hides."""
    hidden_share: float = 0
    """The most that it hides of one query."""


def distinct_names(maps: list[Map], base: int) -> list[str]:
    """Each map's layer and head, less whichever of the two they all share."""
    sides = [side for side in (0, 1) if any(one[side] != maps[0][side] for one in maps)]
    return [", ".join(str((one.layer, one.head)[side].phrase(base)) for side in sides) for one in maps]


def prepare(
    spec: Weights,
    selection: Selection,
    report: Report,
    focus: TokenChoice | None = None,
    masked: str = _LATER_MASKED,
) -> Maps:
    """`masked` is the remark on how this kind shows a causal mask."""
    first = selection.first()
    n_queries, n_keys = first.shape
    source = spec.location_of("data" if spec.data else "weights")
    if n_queries > 1 and is_transposed(with_masked_as_nan(first)):
        hint = "if its rows are keys, say so with data: {file: ..., axes: [..., key, query]}"
        report.warn("the columns sum to 1 and the rows do not, but rows are taken as queries", source, hint)
    given = given_offset(spec, n_queries, n_keys, report)
    tokens = tokens_of(spec, selection, given)
    spans = without_padding(tokens, selection, spec.location_of("data"), report)
    queries = axis_of("queries", tokens[0], spans[0], spec.clean, spec.merge is not None, given or 0)
    keys = axis_of("keys", tokens[1], spans[1], spec.clean, spec.merge is not None)
    offset = given or 0
    if spec.mask and spec.mask.depends_on_query and n_queries < n_keys:
        offset = checked_offset(spec, spec.mask, given, tokens, spans, selection, report)
    is_self = selection.is_self_attention(*tokens)
    if selection.layers[0].pooling == "rollout" and not is_self:
        message = "rollout needs self-attention, and here the queries are other tokens than the keys"
        raise Problem(message, spec.location_of("layer"))
    n_entries = len(queries.entries), len(keys.entries)
    queries, keys = grouped(spec.groups, queries, keys, offset if is_self or offset else None)
    forbidden, remarks = _masked(spec.mask, n_queries, n_keys, offset, masked, report)
    if (absent := selection.attention.absent) is not None and absent.any():
        forbidden = absent if forbidden is None else forbidden | absent
        is_causal = not np.tril(absent, n_keys - n_queries).any()
        remarks = remarks or [masked if is_causal else masked.replace("Later", "Some")]
    remarks += selection.attention.remarks
    maps, found = _read(spec, selection, spans, queries, keys, forbidden)
    if found.n_sentinels:
        _check_masked_scores(spec, found, source, report)
        remarks = remarks or [masked.replace("Later", "Some")]
    remarks += offset_remark(offset, n_queries)
    # Scores are masked only on their way to becoming weights, so the mask may hide any of them.
    if found.hidden_share >= LEAST_HIDDEN and not found.is_signed:
        precision = ".2f" if found.hidden_weight >= 0.005 else ".1g"
        remarks.append(f"The mask hides weights of up to {found.hidden_weight:{precision}}.")
        message = "the model did not use this mask: it gives weight to masked keys"
        report.note(message, spec.location_of("mask"))
    if n_entries != tuple(map(len, spans)):
        remarks.append(f"Pieces merged into words{', where opposite signs cancel' * found.is_signed}.")
    remarks += ["Groups are summed over keys, and averaged over queries."] * bool(spec.groups)
    if tokens[0] != tokens[1] and not offset and is_padding(tokens[0].get(spans[0].start, "")):
        remarks.append("Each query predicts the next token.")
    followed = queries.entry_of(focus) if focus else None
    queries, keys = remaining(spec, queries, keys, followed, report)
    if queries.gone or keys.gone:
        rows = queries.kept if followed is None else [followed]
        gone = [one.values[np.ix_(rows, keys.gone)] for one in maps]
        amount = amount_in(gone, distinct_names(maps, spec.index_base), found.is_signed, maps[0].is_maximum)
        remarks += left_out(queries, keys, spec.crop is not None, len(rows), amount)
        maps = [one._replace(values=one.values[np.ix_(queries.kept, keys.kept)]) for one in maps]
    row = None if followed is None else queries.kept.index(followed)
    if focus and all(np.isnan(one.values[row]).all() for one in maps):
        raise Problem("the mask hides every key that is drawn from this focus", focus.mark)
    if spec.renormalize:
        maps = [one._replace(values=renormalized(one.values, found.n_sentinels > 0, spec)) for one in maps]
        drawn = [one.values if row is None else one.values[[row]] for one in maps]
        remarks.append(renormalizing_remark(drawn))
    return Maps(maps, queries, keys, row, remarks, offset, found.is_signed, found.n_sentinels > 0)


def given_offset(spec: Weights, n_queries: int, n_keys: int, report: Report) -> int | None:
    if spec.query_offset is None:
        return None
    mark = spec.location_of("query_offset")
    if not spec.mask:
        report.note('there is no mask, so "query_offset" only says which keys the queries are', mark)
    return first_position(spec.query_offset, n_queries, n_keys, mark, report)


def _masked(
    mask: Mask | None, n_queries: int, n_keys: int, offset: int, remark: str, report: Report
) -> tuple[Flags | None, list[str]]:
    """The cells to hide, by their positions in the file, and the remarks on that."""
    if not mask:
        return None, []
    forbidden = ~mask.allowed(n_queries, n_keys, offset)
    mask.note_idle_rules(n_queries, n_keys, report)
    if not forbidden.any():
        return forbidden, []
    if mask.is_just_causal:
        return forbidden, [remark]
    how_shown = [] if remark == _LATER_MASKED else [remark.replace("Later", "Some")]
    return forbidden, [f"Mask: {mask.describe()}.", *how_shown]


def _check_masked_scores(spec: Weights, found: _Findings, mark: Mark | None, report: Report) -> None:
    if spec.merge or spec.groups:
        key, whole = ("merge", "word") if spec.merge else ("groups", "group")
        hint = f"leave out {key}, or save the weights after the softmax"
        message = f"these are scores before the softmax, which do not add up to a {whole}'s"
        raise Problem(message, spec.location_of(key), hint)
    cells = "1 cell is" if found.n_sentinels == 1 else f"{found.n_sentinels:,} cells are"
    value = "-inf" if found.sentinel == -np.inf else f"about {found.sentinel:.2g}"
    report.note(f"{cells} taken to be masked, for a score of {value}", mark)


def _read(
    spec: Weights, selection: Selection, spans: Spans, queries: Axis, keys: Axis, forbidden: Flags | None
) -> tuple[list[Map], _Findings]:
    """The maps trimmed, masked and merged."""
    rows, columns = (slice(span.start, span.stop) for span in spans)
    found = _Findings()

    def each(whole: Matrix) -> Matrix:
        values = whole[rows, columns]
        found.is_signed |= _has_negative(values)
        if (scores := with_masked_as_nan(values)) is not values:
            sentinels = values[np.isnan(scores)]
            found.n_sentinels += sentinels.size
            found.sentinel = max(found.sentinel, float(sentinels.max()))
            values = scores
        if forbidden is not None:
            hidden = forbidden[rows, columns]
            found.hidden_weight = max(found.hidden_weight, float(values.max(where=hidden, initial=0)))
            found.hidden_share = max(found.hidden_share, float(values.sum(axis=1, where=hidden).max()))
            values = np.where(hidden, np.nan, values)
        return _merged(values, queries, keys) if spec.merge or spec.groups else values

    maps = [Map(layer, head, selection.read(layer, head, each)) for layer, head in selection.pairs()]
    return maps, found


def _merged(values: Matrix, queries: Axis, keys: Axis) -> Matrix:
    """A word is attended to through any of its pieces, and attends as its pieces do on average."""
    rows, columns = (
        [e.positions[0] - axis.entries[0].positions[0] for e in axis.entries] for axis in (queries, keys)
    )

    def summed(cells: Matrix) -> Matrix:
        return np.add.reduceat(np.add.reduceat(cells, columns, axis=1), rows, axis=0)

    means = summed(np.nan_to_num(values)) / np.array([[len(entry.positions)] for entry in queries.entries])
    return np.where(summed(np.isfinite(values).astype(float)) > 0, means, np.nan)


def _has_negative(values: Matrix) -> bool:
    """An error of rounding, such as -1e-9 among weights, does not count."""
    return bool(np.nanmin(values, initial=0) < -1e-6 * np.nanmax(values, initial=0))


def renormalized(values: Matrix, has_masked_scores: bool, spec: Weights) -> Matrix:
    if has_masked_scores or _has_negative(values):
        hint = "leave out renormalize; if these are scores, save the weights after the softmax"
        message = "there are negative values, and signed values have no share of a whole to renormalize"
        raise Problem(message, spec.location_of("renormalize"), hint)
    totals = np.nansum(values, axis=1, keepdims=True)
    return values / np.where(totals == 0, 1, totals)


def renormalizing_remark(maps: list[Matrix]) -> str:
    has_empty_row = any((np.nanmax(values, axis=1, initial=-1) == 0).any() for values in maps)
    return f"Weights renormalized{', but for a query with none left' * has_empty_row}."


def the_focus(maps: Maps, spec: Weights) -> int:
    """The row of a kind that follows one query."""
    if maps.focus is None and len(maps.queries.kept) > 1:
        hint = choices_hint("", dict.fromkeys(maps.queries.labels), "queries")
        raise Problem('"focus" is missing', spec.mark, hint)
    return maps.focus or 0
