"""Finds the masked cells among scores that were saved before the softmax.

A model masks a score by setting it to a sentinel, or by adding one: -inf, the least number of its float type,
or a round number such as -1e4 or -1e9.
"""

from __future__ import annotations

import numpy as np

from attnfig.compute.scale import Matrix

_SMALL_SENTINELS = (-1e4, -2e4, -5e4, -65504, -1e5, -2 * 65504, -1e6, -1e7)
"""Real values can be this large too, so only those near one of these count. Two masks may have been added."""
_ANY_SENTINEL = -9e7
"""From here down, a value need not be near a known sentinel."""
_CEILINGS = (-9e3, -5.9e4, _ANY_SENTINEL)
_NEVER_A_SCORE = -1e29
_GAP = 10
"""A sentinel is at least so many times as large as every real score."""


def with_masked_as_nan(values: Matrix) -> Matrix:
    """The same array if it holds no sentinel, and otherwise a copy."""
    if values.min() > _CEILINGS[0]:
        return values
    ceilings = (ceiling for ceiling in _CEILINGS if _only_sentinels_below(ceiling, values))
    masked = values <= next(ceilings, _NEVER_A_SCORE)
    return np.where(masked, np.nan, values) if masked.any() else values


def _only_sentinels_below(ceiling: float, values: Matrix) -> bool:
    low, scores = values[values <= ceiling], values[values > ceiling]
    if not (low.size and scores.size) or -low.max() / _GAP < np.abs(scores).max():
        return False
    small = low[low > _ANY_SENTINEL]
    is_near = [np.isclose(small, sentinel, rtol=1 / _GAP) for sentinel in _SMALL_SENTINELS]
    return bool(np.any(is_near, axis=0).all())
