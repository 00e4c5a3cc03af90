"""numpy's .npy. The header is read here since numpy.load cannot map a member of an archive."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.data.readers.base import (
    SAVE_AGAIN,
    Budget,
    Buffer,
    check_length,
    map_file,
    numbers,
    python_literal,
    sizes,
    unreadable,
)
from attnfig.errors import Problem

MAX_HEADER = 10_000


def read(path: Path) -> object:
    mapped = map_file(path)
    return parse(bytes(mapped[:MAX_HEADER]), len(mapped), lambda: mapped, Budget())


def parse(start: bytes, size: int, load: Callable[[], Buffer], budget: Budget, held: int = 0) -> object:
    """One array, from its first bytes and its size. Numbers are loaded only when they are asked for."""
    if not b"\x93NUMPY".startswith(start[:6]):
        raise Problem("it does not begin as a .npy file does", hint="save it with numpy.save")
    check_length(12, size, "the header")
    begin = 10 if start[6] == 1 else 12
    offset = begin + int.from_bytes(start[8:begin], "little")
    check_length(offset, size, "the header")
    try:
        header = python_literal(start[begin:offset].decode().strip())
        shape = sizes(header["shape"])
        is_fortran = header["fortran_order"]
        dtype = np.dtype(header["descr"]) if isinstance(header["descr"], str) else None
    except (ValueError, SyntaxError, KeyError, TypeError):
        raise Problem("it is damaged: its header makes no sense", hint=SAVE_AGAIN) from None
    if dtype is None:
        return unreadable(shape, "record")
    if dtype.kind == "O":
        from attnfig.data.readers.pickles import unpickle

        budget.spend(size)
        return unpickle(bytes(load()[offset:]))
    check_length(math.prod(shape) * dtype.itemsize, size - offset, f"the array of shape {list(shape)}")

    def view() -> NDArray[Any]:
        return np.ndarray(shape, dtype, load(), offset, order="F" if is_fortran else "C")

    if dtype.kind in "US":
        return view()
    return numbers(view, shape, dtype.name, held) if dtype.kind in "fiub" else unreadable(shape, dtype.name)
