"""Makes one pixel of several cells, where they would be too small to print."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Matrix


def starts(length: int, size: int) -> NDArray[np.intp]:
    """Of runs of at most `size`, as even as they can be."""
    count = math.ceil(length / size)
    return np.arange(count, dtype=np.intp) * length // count


def pooled(values: NDArray[Any], size: int, join: np.ufunc) -> NDArray[Any]:
    for axis in (1, 0):
        values = join.reduceat(values, starts(values.shape[axis], size), axis=axis)
    return values


def strongest(values: Matrix, size: int) -> Matrix:
    """The value furthest from zero, so that a single strong weight does not vanish."""
    if size == 1:
        return values
    most, least = (pooled(values, size, join) for join in (np.fmax, np.fmin))
    return np.where(-least > most, least, most)
