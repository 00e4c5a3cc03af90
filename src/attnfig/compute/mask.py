"""A table of which keys each query may see. Positions count from 0 on both sides."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Positions = NDArray[np.int64]

_CELLS_AT_ONCE = 2**18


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
