"""numpy's .npy, alone or as a member of an archive."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy_format

from attnfig.data.readers.base import SAVE_AGAIN, Budget, Buffer, check_length, numbers, sizes, unreadable
from attnfig.data.readers.files import DataFile
from attnfig.data.readers.strided import StridedArray, dense_strides
from attnfig.errors import Problem

MAX_HEADER = 2**16 + 10
"""The most that version 1 of the format allows. Only the header of a wide record comes near it."""


def read(path: Path) -> object:
    file = DataFile(path)
    return parse(file.read(0, min(file.size, MAX_HEADER)), file.size, file.read, Budget())


def parse(
    start: bytes, size: int, read: Callable[[int, int], Buffer], budget: Budget, held: int = 0
) -> object:
    """One array, from its first bytes and its size. Numbers are read only when they are asked for."""
    if not npy_format.MAGIC_PREFIX.startswith(start[:6]):
        raise Problem("it does not begin as a .npy file does", hint="save it with numpy.save")
    header = io.BytesIO(start)
    shape, is_fortran, dtype = _read_header(header)
    offset = header.tell()
    if dtype.names is not None:
        return unreadable(shape, "record")
    if dtype.hasobject:
        from attnfig.data.readers.pickles import Unpickler

        budget.spend(size)
        return Unpickler(bytes(read(offset, size - offset))).load()
    n_bytes = math.prod(shape) * dtype.itemsize
    check_length(n_bytes, size - offset, f"the array of shape {list(shape)}")
    if dtype.kind in "US":
        budget.spend(0 if held else n_bytes)
        return np.ndarray(shape, dtype, read(offset, n_bytes), order="F" if is_fortran else "C")
    if dtype.kind not in "fiub":
        return unreadable(shape, dtype.name)
    stored = StridedArray(read, dtype, shape, dense_strides(shape, dtype.itemsize, is_fortran), offset)
    return numbers(stored.take, shape, dtype.name, held)


def _read_header(file: io.BytesIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        # Version 3 differs from 2 only in the encoding of a record's field names, which are not used.
        is_first = npy_format.read_magic(file)[0] == 1
        read_header = npy_format.read_array_header_1_0 if is_first else npy_format.read_array_header_2_0
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            shape, is_fortran, dtype = read_header(file, max_header_size=MAX_HEADER)
        return sizes(shape), is_fortran, dtype
    except Exception:  # numpy passes on the errors of Python's parser, which include MemoryError.
        raise Problem("it is cut off or damaged: its header makes no sense", hint=SAVE_AGAIN) from None
