"""The sinusoidal positional encoding of Vaswani et al. (2017)."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from attnfig.compute.scale import Matrix


def frequencies(dimensions: ArrayLike, d_model: int, base: float) -> Matrix:
    """In radians per position. A sine and the cosine after it share one."""
    return np.asarray(base ** (-(np.asarray(dimensions) // 2 * 2) / d_model), float)


def wave(positions: ArrayLike, dimension: int, d_model: int, base: float) -> Matrix:
    """One dimension's values at any positions, which need not be whole numbers."""
    angles = np.asarray(positions, float) * frequencies(dimension, d_model, base)
    return np.asarray(np.cos(angles) if dimension % 2 else np.sin(angles), float)


def sinusoidal(length: int, d_model: int, base: float = 10000.0, pair_step: int = 1) -> Matrix:
    """A row for each position: sines in the even dimensions and cosines in the odd ones.

    It has the columns of one such pair in `pair_step`.
    """
    dimensions = np.flatnonzero(np.arange(d_model) // 2 % pair_step == 0)
    table = np.outer(np.arange(length, dtype=float), frequencies(dimensions, d_model, base))
    np.sin(table[:, 0::2], out=table[:, 0::2])
    np.cos(table[:, 1::2], out=table[:, 1::2])
    return table
