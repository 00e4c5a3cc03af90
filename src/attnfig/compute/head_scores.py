"""One number for a head: a mean over its queries. Row n is the query at position n + `offset`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Matrix

ScoreName = Literal["entropy", "distance", "self", "previous", "first", "induction"]
Scorer = Callable[[Matrix], float]
_ROWS_AT_ONCE = 256
"""A long map is worked through in pieces, so that no second copy of it is held."""


def entropy(weights: Matrix) -> float:
    pieces = (weights[n : n + _ROWS_AT_ONCE] for n in range(0, len(weights), _ROWS_AT_ONCE))
    return -sum(float(np.sum(w * np.log(np.where(w > 0, w, 1)))) for w in pieces) / len(weights) + 0.0


def distance(weights: Matrix, offset: int) -> float:
    keys, total = np.arange(weights.shape[1]), 0.0
    for n in range(0, len(weights), _ROWS_AT_ONCE):
        piece = weights[n : n + _ROWS_AT_ONCE]
        total += float(np.sum(piece * np.abs(np.arange(len(piece))[:, None] + n + offset - keys)))
    return total / len(weights)


def cells_of(name: str, shape: tuple[int, int], offset: int, tokens: Sequence[str]) -> NDArray[np.bool_]:
    """The cells whose weight a score adds up. A query that has none does not count."""
    queries, keys = np.arange(shape[0])[:, None] + offset, np.arange(shape[1])
    if name == "induction":
        ids = np.unique(tokens, return_inverse=True)[1]
        return np.asarray((keys >= 1) & (keys <= queries) & (ids[keys - 1] == ids[queries]))
    wanted = {"self": queries, "previous": queries - 1, "first": np.where(queries >= 1, 0, -1)}[name]
    return np.asarray(keys == wanted)


def weight_on(cells: NDArray[np.bool_]) -> Scorer:
    n_queries = int(cells.any(axis=1).sum())
    return lambda weights: float(np.sum(weights, where=cells)) / n_queries
