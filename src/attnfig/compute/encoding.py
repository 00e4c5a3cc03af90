"""The sinusoidal positional encoding of Vaswani et al. (2017)."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from attnfig.compute.scale import Matrix


def frequencies(dimensions: ArrayLike, d_model: int, base: float) -> Matrix:
    """In radians per position. A sine and the cosine after it share one."""
    return np.asarray(base ** (-(np.asarray(dimensions) // 2 * 2) / d_model), float)


def waves(positions: ArrayLike, dimensions: ArrayLike, d_model: int, base: float) -> tuple[Matrix, Matrix]:
    """The values and the slopes, a row for each position, which need not be a whole number."""
    rates = frequencies(dimensions, d_model, base)
    angles = np.outer(np.asarray(positions, float), rates)
    sines, cosines, odd = np.sin(angles), np.cos(angles), np.asarray(dimensions) % 2 == 1
    return np.where(odd, cosines, sines), np.where(odd, -sines, cosines) * rates


def sinusoidal(length: int, d_model: int, base: float = 10000.0) -> Matrix:
    """A row for each position: sines in the even dimensions and cosines in the odd ones."""
    table = np.outer(np.arange(length, dtype=float), frequencies(np.arange(d_model), d_model, base))
    np.sin(table[:, 0::2], out=table[:, 0::2])
    np.cos(table[:, 1::2], out=table[:, 1::2])
    return table
