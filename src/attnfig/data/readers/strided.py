"""Reads a part of an array from a file, without holding the rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.data.readers.base import Buffer, Index

_MAX_READ = 4 * 2**20
_MAX_WHOLE = 128 * 2**20


class StridedArray(NamedTuple):
    """Where an array's items lie. The offset and the strides are in bytes."""

    read: Callable[[int, int], Buffer]
    """Takes an offset and a length."""
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    @property
    def span(self) -> int:
        """The bytes from the first item to the end of the last."""
        steps = sum((n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True))
        return steps + self.dtype.itemsize if all(self.shape) else 0

    def take(self, index: Index) -> NDArray[Any]:
        part = self._part(index)
        is_scattered = part.span > 2 * math.prod(part.shape) * self.dtype.itemsize
        if is_scattered and 2 * part.span > self.span and self.span <= _MAX_WHOLE:
            # In Fortran order each head is spread over the whole array. A file keeps its last read,
            # so asking for the whole each time reads it once for all heads.
            return np.asarray(self._view()[index])
        values = np.empty(part.shape, self.dtype)
        part._copy_to(values)
        return values

    def _part(self, index: Index) -> StridedArray:
        offset, shape, strides = self.offset, [], []
        for axis, (length, stride) in enumerate(zip(self.shape, self.strides, strict=True)):
            picked = range(length)[index[axis] if axis < len(index) else slice(None)]
            if isinstance(picked, range):
                offset += picked.start * stride
                shape.append(len(picked))
                strides.append(picked.step * stride)
            else:
                offset += picked * stride
        return self._replace(shape=tuple(shape), strides=tuple(strides), offset=offset)

    def _view(self) -> NDArray[Any]:
        return np.ndarray(self.shape, self.dtype, self.read(self.offset, self.span), 0, self.strides)

    def _copy_to(self, values: NDArray[Any]) -> None:
        """Halves the array along its outermost axis until each piece is small enough for one read."""
        if not values.size or not self.span:
            return
        if self.span <= _MAX_READ or values.size == 1:
            values[...] = self._view()
            return
        axis = max(range(len(self.shape)), key=lambda a: self.strides[a] * (self.shape[a] > 1))
        middle = self.shape[axis] // 2
        for half in (slice(middle), slice(middle, None)):
            index = (*[slice(None)] * axis, half)
            self._part(index)._copy_to(values[index])


def dense_strides(shape: Sequence[int], itemsize: int, is_fortran: bool = False) -> tuple[int, ...]:
    return tuple(itemsize * math.prod(shape[:i] if is_fortran else shape[i + 1 :]) for i in range(len(shape)))
