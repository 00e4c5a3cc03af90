"""Joins the tokens of each of a spec's `groups` into one entry of an axis."""

from __future__ import annotations

from itertools import combinations, groupby

from attnfig.diagrams.weights.axis import Axis, Entry
from attnfig.errors import Problem
from attnfig.spec.nodes import mark_of
from attnfig.spec.tokens import TokenChoice


def grouped(
    groups: dict[str, list[TokenChoice]], queries: Axis, keys: Axis, offset: int | None
) -> tuple[Axis, Axis]:
    """With an `offset`, the queries are keys too, from that position on, and share their groups.

    Otherwise a group lies among the keys, or failing that among the queries.
    """
    on_queries: dict[str, range] = {}
    on_keys: dict[str, range] = {}
    for name, ends in groups.items():
        try:
            on_keys[name] = span = _positions(name, ends, keys)
        except Problem as problem:
            if offset is not None or not _has(ends, queries):
                raise problem from None
            on_queries[name] = _positions(name, ends, queries)
        else:
            if offset is not None:
                on_queries[name] = range(span.start - offset, span.stop - offset)
    keys = _joined(keys, on_keys)
    return _joined(queries, on_queries), keys


def _has(ends: list[TokenChoice], axis: Axis) -> bool:
    return all(end.token and any(entry.is_called(end.token) for entry in axis.entries) for end in ends)


def _positions(name: str, ends: list[TokenChoice], axis: Axis) -> range:
    first, last = (axis.entries[axis.entry_of(end)].positions for end in ends)
    if first[0] > last[0]:
        raise Problem(f'the group "{name}" ends before it starts', ends[1].mark)
    return range(first[0], last[-1] + 1)


def _joined(axis: Axis, spans: dict[str, range]) -> Axis:
    for (one, a), (other, b) in combinations(spans.items(), 2):
        if (position := max(a.start, b.start)) < min(a.stop, b.stop):
            message = f'the groups "{one}" and "{other}" overlap, from index {position} on'
            raise Problem(message, mark_of(other), "a token may be in one group only")

    def group_of(entry: Entry) -> str | None:
        return next((name for name, span in spans.items() if entry.positions[0] in span), None)

    entries: list[Entry] = []
    for name, run in groupby(axis.entries, group_of):
        members = [*run]
        if name is not None:
            raw, positions = (
                [r for one in members for r in one.raw],
                [p for one in members for p in one.positions],
            )
            members = [Entry(str(name), raw, positions, spaced=True)]
        entries += members
    return Axis(axis.plural, entries, list(range(len(entries))))
