"""Which keys each query may see, by named rules. Positions count from 0 on both sides."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Positions = NDArray[np.int64]

_CELLS_AT_ONCE = 2**16


def tabulated(
    sees: Callable[[Positions, Positions], Flags], n_queries: int, n_keys: int, offset: int = 0
) -> Flags:
    """Calls `sees` with a column of queries and the row of keys, a few rows at a time to spare memory.

    `offset` is the position of the first query.
    """
    table = np.empty((n_queries, n_keys), bool)
    queries, keys = np.arange(n_queries, dtype=np.int64)[:, None], np.arange(n_keys, dtype=np.int64)[None, :]
    step = max(1, _CELLS_AT_ONCE // max(1, n_keys))
    for first in range(0, n_queries, step):
        table[first : first + step] = sees(queries[first : first + step] + offset, keys)
    return table


class Rules(NamedTuple):
    causal: bool = False
    prefix: int = 0
    window: int | None = None
    dilation: int = 1
    sinks: int = 0
    global_positions: tuple[int, ...] = ()
    documents: tuple[int, ...] = ()
    block: int | None = None
    padding: int = 0

    def allowed(self, n_queries: int, n_keys: int, offset: int = 0) -> Flags:
        positions = np.arange(max(offset + n_queries, n_keys))
        is_global = np.isin(positions, self.global_positions)
        parts = (
            positions // self.block
            if self.block
            else np.searchsorted(np.cumsum(self.documents), positions, "right")
        )

        def sees(q: Positions, k: Positions) -> Flags:
            seen = (parts[q] == parts[k]) & (k < n_keys - self.padding)
            if self.causal:
                seen &= (k <= q) | (k < self.prefix)
            if self.window:
                near = (np.abs(q - k) < self.window * self.dilation) & (
                    q % self.dilation == k % self.dilation
                )
                seen &= near | (k < self.sinks) | is_global[q] | is_global[k]
            return np.asarray(seen)

        return tabulated(sees, n_queries, n_keys, offset)
