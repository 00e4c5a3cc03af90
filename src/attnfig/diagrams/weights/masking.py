"""Lays a spec's mask over a map. With fewer queries than keys, that takes the position of the first query."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from attnfig.diagrams.weights.heads import Selection
from attnfig.diagrams.weights.tokens import Spans, Tokens
from attnfig.errors import Report
from attnfig.spec.weights import Weights

if TYPE_CHECKING:
    from attnfig.spec.mask import Mask

LEAST_HIDDEN = 0.005
"""A mask fits the data if it hides less than this of each query's weight."""


def checked_offset(
    spec: Weights,
    mask: Mask,
    given: int | None,
    tokens: tuple[Tokens, Tokens],
    spans: Spans,
    selection: Selection,
    report: Report,
) -> int:
    """The offset that is given, or else the likeliest one at which the mask hides no weight."""
    n_queries, n_keys = selection.weight.shape
    cells = np.ix_(*spans)
    weight = selection.weight[cells]

    @cache
    def hidden(offset: int) -> float:
        forbidden = ~mask.allowed(n_queries, n_keys, offset)[cells]
        return float(weight.sum(axis=1, where=forbidden).max())

    end = n_keys - n_queries
    named = _offset_by_tokens(*tokens, end)
    # The least offset at which no query attends to a later key.
    rows, columns = np.nonzero(weight)
    tightest = int(np.clip((columns + spans[1].start - rows - spans[0].start).max(initial=0), 0, end))
    candidates = [*([] if named is None else [named]), 0, tightest, end]
    best = min(candidates, key=hidden)
    fits = hidden(best) < LEAST_HIDDEN
    if given is not None:
        if fits and hidden(given) >= LEAST_HIDDEN:
            found = f"with the first query at position {given} the mask hides weight"
            message = f"{found}, and at {best} it does not"
            report.warn(message, spec.location_of("query_offset"), f"write query_offset: {best}")
        return given
    offset = best if fits else candidates[0]
    assumed, mark = f"assumed query_offset: {offset}", spec.location_of("mask")
    hint = "give query_offset: the position of the first query, or end if the queries are the last ones"
    if fits:
        report.note(f"{assumed}, at which the mask hides no weight", mark, hint)
    elif named is not None:
        report.note(f"{assumed}, where the queries' tokens stand among the keys", mark, hint)
    elif selection.is_signed:
        report.note(f"{assumed}, which signed values cannot confirm", mark, hint)
    else:
        report.warn(f"{assumed}, but the mask hides weight there", mark, hint)
    return offset


def _offset_by_tokens(queries: Tokens, keys: Tokens, end: int) -> int | None:
    """Where the queries' tokens stand among the keys', if that is one place."""
    found = [
        offset
        for offset in range(end + 1)
        if queries and all(keys.get(n + offset) == token for n, token in queries.items())
    ]
    return found[0] if len(found) == 1 else None
