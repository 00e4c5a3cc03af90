"""Reads pickles without running them.

A pickle names the functions that rebuild it. None of them is imported: each name on the allow-list
stands for a function here that only keeps data, and any other name ends the reading.
"""

from __future__ import annotations

import io
import pickle
import pickletools
from collections.abc import Callable
from typing import Any

import numpy as np

from attnfig.data.readers.base import Deferred, check_held, short, sizes
from attnfig.errors import Problem


class Record(dict[object, object]):
    """Stands for a subclass of dict. It keeps the items and drops the rest."""

    def __init__(self, *arguments: object) -> None:
        super().__init__()

    def __setstate__(self, state: object) -> None:
        """Attributes are not items, so they are dropped."""


class _Dtype:
    def __init__(self, code: str, *flags: object) -> None:
        self.dtype = np.dtype(str(code))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array(Deferred):
    def __init__(self, *arguments: object) -> None:
        self._state: tuple[Any, ...] = ()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._state = state

    def value(self) -> object:
        shape, dtype, is_fortran, data = self._state[-4:]
        if dtype.dtype.kind != "O":
            return _from_buffer(data, dtype, shape, "F" if is_fortran else "C")
        # The objects are listed in C order, whatever the order of the array.
        objects = np.empty(len(data), object)
        for position, item in enumerate(data):
            objects[position] = item
        return objects.reshape(sizes(shape))


def _from_buffer(data: bytes, dtype: _Dtype, shape: tuple[int, ...], order: Any) -> Any:
    return np.frombuffer(data, dtype.dtype).reshape(sizes(shape), order=order)


def _scalar(dtype: _Dtype, data: bytes) -> object:
    return np.frombuffer(data, dtype.dtype)[0].item() if data else ""


def _latin1(text: str = "", encoding: str = "") -> bytes:
    return text.encode("latin-1")


_ALLOWED: dict[str, Callable[..., object]] = {
    "collections.OrderedDict": Record,
    "collections.defaultdict": Record,
    "builtins.list": Record,
    "builtins.dict": Record,
    "builtins.set": Record,
    "builtins.bytes": _latin1,
    "_codecs.encode": _latin1,
    "numpy.ndarray": _Array,
    "numpy.dtype": _Dtype,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
}


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        found = self.stand_in(module, name)
        if found is None:
            raise Problem(
                f"it holds a pickled {short(module)}.{short(name)}, which is not on the allow-list",
                hint="pickles are never run; save only arrays, tensors, text, and lists or dicts of them",
            )
        # A pickle can set attributes on what it names, so it gets a copy that nothing else uses.
        if isinstance(found, type):
            return type(found.__name__, (found,), {})
        return (lambda *arguments: found(*arguments)) if callable(found) else found

    def stand_in(self, module: str, name: str) -> object:
        return _ALLOWED.get(f"{module}.{name}")


def check_pickle(data: bytes) -> None:
    """Refuses lengths and memo numbers for which the unpickler would reserve any amount of memory."""
    check_held(len(data))
    for operation, argument, _ in pickletools.genops(data):
        if operation.name.endswith("PUT") and isinstance(argument, int) and argument > len(data):
            raise ValueError("a memo number is out of range")


def unpickle(data: bytes) -> object:
    check_pickle(data)
    return Unpickler(io.BytesIO(data)).load()
