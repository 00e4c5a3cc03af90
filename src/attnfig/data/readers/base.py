"""What the readers share: the lazy array, the limits, and the wording of faults."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from attnfig.errors import Mark, Problem

MAX_SIDE = 8192
MAX_HELD = 2 * 2**30
SUM_TOLERANCE = 0.02
"""Wide enough for bfloat16, and for a table that was saved with two decimals."""
SAVE_AGAIN = "copy or save the file again"

Floats: TypeAlias = NDArray[np.float64]
Index: TypeAlias = tuple[int | slice, ...]
Buffer: TypeAlias = bytes | memoryview


class Array(NamedTuple):
    """Numbers that stay where they are until a part of them is asked for."""

    shape: tuple[int, ...]
    dtype: str
    take: Callable[[Index], Floats]
    held: int = 0
    """How many bytes have to be unpacked into memory to read it."""
    is_drawable: bool = True


class LabeledMatrix(NamedTuple):
    """A matrix with labels, and what was assumed in telling the two apart. NaN is an empty cell."""

    values: Floats
    labels: dict[str, list[str]]
    assumed: list[str]


class Skipped:
    """An entry that cannot be read. That is an error only if a figure needs the entry."""

    def __init__(self, reason: str, hint: str) -> None:
        self.reason, self.hint = reason, hint


class Deferred:
    """A value that is known only once its whole pickle has been read."""

    def value(self) -> object:
        raise NotImplementedError


class Budget:
    """Counts the bytes of one file that are held in memory."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, size: int) -> None:
        check_held(self._spent + size)
        self._spent += size


def check_held(size: int) -> None:
    if size > MAX_HELD:
        amount = f"{size / 2**30:,.1f} GiB of memory"
        hint = "save it uncompressed, as .npy or .safetensors, so that one head can be read alone"
        raise Problem(f"it would take {amount}, over the limit of 2 GiB for one data file", hint=hint)


def check_sides(n_queries: int, n_keys: int) -> None:
    if n_queries * n_keys > MAX_SIDE**2:
        message = f"a matrix of {n_queries:,} by {n_keys:,} is over the limit of {MAX_SIDE:,} squared"
        raise Problem(message, hint="save only the part that the figure shows")


def check_length(needed: int, present: int, what: str) -> None:
    if present < needed:
        message = f"the file is cut off: {what} needs {needed:,} bytes and has {max(present, 0):,}"
        raise Problem(message, hint=SAVE_AGAIN)


def is_transposed(values: Floats) -> bool:
    """Whether the columns sum to 1, as a query's weights do, and the rows do not."""
    with np.errstate(all="ignore"):
        columns, rows = (np.allclose(values.sum(axis), 1, atol=SUM_TOLERANCE) for axis in (0, 1))
    return columns and not rows


def numbers(load: Callable[[Index], Any], shape: tuple[int, ...], dtype: str, held: int = 0) -> Array:
    """An array whose parts `load` gives. For bfloat16, which numpy lacks, it gives the bits as uint16."""

    def take(index: Index) -> Floats:
        part = np.asarray(load(index))
        if dtype == "bfloat16":
            part = np.asarray(part.astype(np.uint32) << 16, np.uint32).view(np.float32)
        with np.errstate(invalid="ignore", over="ignore"):
            return np.array(part, dtype=np.float64, order="C")

    return Array(shape, dtype, take, held)


def unreadable(shape: tuple[int, ...], dtype: str) -> Array:
    """An array that may lie in a file unharmed, as long as no figure asks for it."""

    def take(index: Index) -> Floats:
        raise Problem(f"numbers of the type {dtype} cannot be drawn", hint="save them as float32")

    return Array(shape, dtype, take, is_drawable=False)


def sizes(values: Any) -> tuple[int, ...]:
    """A shape, strides or offsets as a file states them."""
    if not all(type(value) is int and value >= 0 for value in values):
        raise ValueError("a size is not a whole number")
    return tuple(values)


def python_literal(text: str) -> Any:
    """Its value, or None if it is no literal. Python's parser calls a deep one a MemoryError."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError):
        return None


def short(text: str) -> str:
    """Text from a file, fit to be quoted in a message."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:80])
    return shown + "..." * (len(text) > 80)


@contextmanager
def reading(name: str, mark: Mark | None) -> Iterator[None]:
    """Turns whatever goes wrong with a file into a Problem that names it."""
    try:
        yield
    except Problem as problem:
        found = problem.diagnostic
        if found.mark:
            raise
        raise Problem(f"cannot read {name}: {found.message}", mark, found.hint) from None
    except RecursionError:
        raise Problem(f"cannot read {name}: its values are nested too deeply", mark) from None
    except MemoryError:
        raise Problem(f"cannot read {name}: there is not enough memory", mark) from None
    except Exception as error:
        # zipfile, zlib, pickle and numpy each have their own exceptions for bytes that make no sense.
        if isinstance(error, OSError) and error.filename:
            raise Problem(f"cannot read {name}: {error.strerror}", mark) from None
        cause = short(str(error)) or type(error).__name__
        raise Problem(f"cannot read {name}: it is damaged or cut off ({cause})", mark, SAVE_AGAIN) from error
