"""Reads pickles without running them.

A pickle names the functions that rebuild it. None of them is imported: each name on the allow-list
stands for a function here that only keeps data, and any other name for one that keeps nothing.
"""

from __future__ import annotations

import io
import pickle
import pickletools
from collections.abc import Callable
from typing import Any

import numpy as np

from attnfig.data.readers.base import Deferred, Skipped, check_held, short, sizes, unreadable
from attnfig.errors import Problem

_MAX_KEY_PARTS = 100
_KEYS = {
    "SETITEM": slice(1, 2),
    "SETITEMS": slice(1, None, 2),
    "DICT": slice(0, None, 2),
    "ADDITEMS": slice(1, None),
    "FROZENSET": slice(None),
}
"""Which of an operation's operands are hashed."""


class Record(dict[object, object]):
    """Stands for a subclass of dict. It keeps the items and drops the rest."""

    def __init__(self, *arguments: object) -> None:
        super().__init__()

    def __setstate__(self, state: object) -> None:
        """Attributes are not items, so they are dropped."""


class Unknown(type, Deferred):
    """Stands for a name that is not on the allow-list, and for all that a pickle makes from it.

    Each one is a class, since a pickle may ask it for an instance. That instance is the class again.
    """

    @classmethod
    def named(cls, name: str) -> Unknown:
        return cls(name, (), {"__new__": lambda unknown, /, *arguments, **keywords: unknown})

    def __str__(cls) -> str:
        return cls.__name__

    def _drop(cls, *arguments: object) -> None:
        """Its state and its items are not kept."""

    __setstate__ = __setitem__ = append = extend = add = _drop

    def value(cls) -> Skipped:
        hint = "pickles are never run; save only arrays, tensors, text, and lists or dicts of them"
        return Skipped(f"it holds a pickled {cls}, which is not on the allow-list", hint)


class _Dtype:
    def __init__(self, code: str | Unknown, *flags: object) -> None:
        if not isinstance(code, str | Unknown):
            raise ValueError("a type has no name")
        self.dtype = np.dtype(code if isinstance(code, str) else "V")
        self.name = self.dtype.name if isinstance(code, str) else str(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array(Deferred):
    def __init__(self, *arguments: object) -> None:
        self._state: tuple[Any, ...] = ()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._state = state

    def value(self) -> object:
        shape, dtype, is_fortran, data = self._state[-4:]
        if isinstance(dtype, Unknown) or dtype.dtype.kind != "O":
            return _from_buffer(data, dtype, shape, "F" if is_fortran else "C")
        # The objects are listed in C order, whatever the order of the array.
        objects = np.empty(len(data), object)
        for position, item in enumerate(data):
            objects[position] = item
        return objects.reshape(sizes(shape))


def _from_buffer(data: bytes, dtype: _Dtype | Unknown, shape: tuple[int, ...], order: Any) -> Any:
    if isinstance(dtype, Unknown):
        return dtype
    if dtype.dtype.kind not in "fiubUS":
        return unreadable(sizes(shape), dtype.name)
    return np.frombuffer(data, dtype.dtype).reshape(sizes(shape), order=order)


def _scalar(dtype: _Dtype | Unknown, data: bytes) -> object:
    found = _from_buffer(data, dtype, (), "C") if data else ""
    return found.item() if isinstance(found, np.ndarray) else found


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
    # An array of numpy's StringDType is pickled as a list of its strings, like an array of objects.
    "numpy.core._internal._convert_to_stringdtype_kwargs": lambda *arguments: _Dtype("O"),
}


class Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes) -> None:
        _check(data)
        super().__init__(io.BytesIO(data))

    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        found = self.stand_in(module, name)
        if found is None:
            return Unknown.named(f"{short(module)}.{short(name)}")
        # A pickle can set attributes on what it names, so it gets a copy that nothing else uses.
        if isinstance(found, type):
            return type(found.__name__, (found,), {})
        return (lambda *arguments: found(*arguments)) if callable(found) else found

    def stand_in(self, module: str, name: str) -> object:
        return _ALLOWED.get(f"{module}.{name}")


def _check(data: bytes) -> None:
    """Refuses what would take the unpickler any amount of memory or time.

    Those are lengths and memo numbers, and keys that are deep tuples, whose hashing has no bound.
    For the keys it follows the unpickler's stack, with each value's number of parts in its place.
    """
    check_held(len(data))
    stacks: list[list[int]] = [[]]
    memo: dict[object, int] = {}
    for operation, argument, _ in pickletools.genops(data):
        name, before = operation.name, operation.stack_before
        if name.endswith("PUT") and isinstance(argument, int) and argument > len(data):
            raise ValueError("a memo number is out of range")
        if name.endswith("PUT") or name == "MEMOIZE":
            memo[len(memo) if argument is None else argument] = stacks[-1][-1]
        elif name.endswith("GET"):
            stacks[-1].append(memo[argument])
        elif name == "MARK":
            stacks.append([])
        elif name == "DUP":
            stacks[-1].append(stacks[-1][-1])
        elif not before:
            stacks[-1] += [1] * len(operation.stack_after)
        else:
            is_marked = pickletools.markobject in before
            taken = stacks.pop() if is_marked else []
            n_below = before.index(pickletools.markobject) if is_marked else len(before)
            taken = [stacks[-1].pop() for _ in range(n_below)][::-1] + taken
            if name in _KEYS and max(taken[_KEYS[name]], default=0) > _MAX_KEY_PARTS:
                raise Problem(f"a key in it is over the limit of {_MAX_KEY_PARTS} parts")
            stacks[-1] += [min(1 + sum(taken), _MAX_KEY_PARTS + 1)] * len(operation.stack_after)
