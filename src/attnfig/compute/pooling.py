"""Makes one pixel of several cells, where they would be too small to print."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Matrix


def is_thin(shape: tuple[int, ...]) -> bool:
    """Whether a matrix is so much longer one way that square cells would make a sliver of it."""
    return max(shape) > max(32, 3 * min(shape))


def starts(length: int, size: int) -> NDArray[np.intp]:
    """Of runs of at most `size`, as even as they can be."""
    count = math.ceil(length / size)
    return np.arange(count, dtype=np.intp) * length // count


def pooled(values: NDArray[Any], size: int | tuple[int, int], join: np.ufunc) -> NDArray[Any]:
    """`join` is a least or a most. `size` serves both axes, or is that of the rows and of the columns."""
    sizes = size if isinstance(size, tuple) else (size, size)
    for axis, step in enumerate(sizes):
        # Joining whole lines is many times as fast as `reduceat`. A short run takes its last line twice.
        firsts = starts(values.shape[axis], step)
        lasts = np.append(firsts[1:], values.shape[axis]) - 1
        joined = values.take(firsts, axis)
        for n in range(1, step):
            join(joined, values.take(np.minimum(firsts + n, lasts), axis), out=joined)
        values = joined
    return values


def strongest(values: Matrix, size: int | tuple[int, int]) -> Matrix:
    """The value furthest from zero, so that a single strong weight does not vanish."""
    if size in (1, (1, 1)):
        return values
    most, least = (pooled(values, size, join) for join in (np.fmax, np.fmin))
    return np.where(-least > most, least, most)
