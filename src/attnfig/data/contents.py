"""Sorts what a file or a Python value holds into named arrays, lists of tokens, and text."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.data.readers import base, long_form, read_file, records
from attnfig.data.readers.base import Array, Floats, Index, LabeledMatrix, Skipped, reading, short
from attnfig.data.stacks import Stack, are_steps, stack_of, stacks_by_name
from attnfig.errors import Mark, Problem

_MAX_ENTRIES = 500_000
TOKEN_NAMES = {"tokens", "words", "queries", "keys"}
_MAX_REPEATS = 10_000
_MAX_DEPTH = 40
_MAX_AXES = 5
_BYTES_PER_TOKEN = 64
_NO_NUMBER = re.compile(r"#?n/?a|nan|null|none|[+-]?inf(inity)?|-?", re.IGNORECASE)
_FILL_IN = "every row needs a number for each key; write 0 where a key is masked"


class Contents:
    """Nested names are joined with dots. A value that stands alone has the empty name."""

    def __init__(self, name: str, value: object) -> None:
        self.name = name
        self.arrays: dict[str, Array] = {}
        self.stacks: dict[str, Stack] = {}
        """Tensors that belong together, and each of them alone under its own name."""
        self.steps: dict[str, list[Stack]] = {}
        """What `generate()` gives: the layers of each step."""
        self.with_gaps: set[str] = set()
        """The arrays that are tables, in which NaN is an empty cell."""
        self.tokens: dict[str, list[list[str]]] = {}
        """A list for each sequence of the batch, or one for all."""
        self.texts: dict[str, str] = {}
        self.skipped: dict[str, Skipped] = {}
        self.assumed: list[str] = []
        self.is_table = False
        self._in_lists: set[str] = set()
        self._budget = base.Budget()
        self._n_entries = self._n_repeats = 0
        self._containers: dict[int, object] = {}
        self._add("", value, 0, False)
        named = {name: array for name, array in self.arrays.items() if name not in self._in_lists}
        self.stacks.update(stacks_by_name(named))

    def label(self, name: str) -> str:
        """How a message speaks of an entry."""
        return f'"{short(name)}" in {self.name}' if name else self.name

    def stated_axes(self, name: str) -> list[str] | None:
        """Those that an entry `axes` beside the array names."""
        for place in beside(name, "axes"):
            if place in self.tokens:
                return self.tokens[place][0]
            if place in self.texts:
                return re.findall(r"\w+", self.texts[place])
        return None

    def refuse_skipped(self, name: str, mark: Mark | None = None) -> None:
        """Raises if the entry could not be read, or lies in one that could not."""
        for outer, entry in self.skipped.items():
            if outer in ("", name) or name.startswith(f"{outer}."):
                raise Problem(f"cannot read {self.label(outer)}: {entry.reason}", mark, entry.hint)

    def refuse_any_skipped(self, mark: Mark | None) -> None:
        """For when nothing that was read will serve."""
        for name in self.skipped:
            self.refuse_skipped(name, mark)

    def _add(self, name: str, value: Any, depth: int, in_list: bool) -> None:
        self._n_entries += 1
        if depth > _MAX_DEPTH:
            raise Problem(f"its values are nested beyond the limit of {_MAX_DEPTH}")
        if self._n_entries > _MAX_ENTRIES:
            raise Problem(f"it is over the limit of {_MAX_ENTRIES:,} entries")
        value = self._plain(value)
        if isinstance(value, LabeledMatrix):
            self.arrays[name] = _wrap(value.values)
            self.tokens.update({_join(name, key): [labels] for key, labels in value.labels.items()})
            self.assumed += value.assumed
            self.with_gaps.add(name)
            self.is_table = depth == 0
        elif isinstance(value, Array):
            if name in self.arrays:
                raise Problem(f'two arrays have the name "{short(name)}"', hint="rename one of the two")
            self.arrays[name] = value
            if in_list:
                self._in_lists.add(name)
        elif isinstance(value, Skipped):
            self.skipped[name] = value
        elif isinstance(value, str):
            self.texts[name] = value
        elif isinstance(value, int | float):
            self.arrays[name] = _wrap(np.array(value))
        elif isinstance(value, Mapping):
            self._enter(value)
            if long_form.is_long_mapping(value):
                self.skipped[name] = _long_table(value)
            if value.keys() == {"columns", "index", "data"}:  # As pandas writes a table as JSON.
                self.with_gaps.add(_join(name, "data"))
            for key, item in value.items():
                self._add(_join(name, str(key)), item, depth + 1, in_list)
        elif isinstance(value, list | tuple) and value:
            self._add_list(name, value, depth, in_list)

    def _enter(self, container: Sized) -> None:
        """A pickle of a few bytes can hold one list many times over, at every level."""
        self._n_repeats += len(container) * (id(container) in self._containers)
        self._containers[id(container)] = container
        if self._n_repeats > _MAX_REPEATS:
            raise Problem(f"it is over the limit of {_MAX_REPEATS:,} entries that repeat others")

    def _plain(self, value: Any) -> Any:
        """Arrays of any library as an Array, or as lists if they do not hold numbers."""
        if isinstance(value, base.Deferred):
            value = value.value()
        if isinstance(value, bytes):
            return value.decode("utf-8", "backslashreplace")
        if value is None or isinstance(value, str | int | float | list | tuple | Mapping):
            return value
        if hasattr(value, "detach") and hasattr(value, "shape"):
            return _tensor(value)
        if hasattr(value, "columns") and hasattr(value, "to_numpy"):
            return _frame(value)
        if getattr(getattr(value, "index", None), "nlevels", 1) > 1:  # A Series, as pandas' stack gives.
            return _long_table(value)
        if not hasattr(value, "__array__"):
            # TransformerLens's cache works as a mapping, but is none by its class.
            return dict(value.items()) if hasattr(value, "items") and hasattr(value, "keys") else value
        array = value if isinstance(value, np.ndarray) else np.asarray(value)
        if array.dtype.kind in "OUST":
            self._budget.spend(array.size * _BYTES_PER_TOKEN)
            return self._plain(_checked(array).tolist())
        return _wrap(np.ma.filled(array.astype(float), np.nan) if hasattr(array, "mask") else array)

    def _add_list(self, name: str, value: Sequence[Any], depth: int, in_list: bool) -> None:
        shape, leaf = _first_leaf(value)
        is_mixed = len(shape) > 1 and any(isinstance(_first_leaf(item)[1], str | Mapping) for item in value)
        if _is_number(leaf) and not is_mixed:
            self._budget.spend(8 * math.prod(shape))
            self._add(name, _from_lists(name, value, shape), depth, in_list)
            return
        if long_form.is_long_records(value):
            self.skipped[name] = _long_table(value)
            return
        # Among tokens, it is the numbers that stray.
        if not words(last_part(name)) & TOKEN_NAMES and _has_stray_text(value, shape):
            is_long = len(shape) == 2 and long_form.is_long([], value)
            fault = Skipped(str(_fault(value, shape, name)), _FILL_IN)
            self.skipped[name] = _long_table(value) if is_long else fault
            return
        items = [self._plain(item) for item in value]
        if name and (unread := next((item for item in items if isinstance(item, Skipped)), None)):
            # The list is of no use as a whole, though its other items may be.
            self.skipped[name] = unread
        if (tokens := self._token_lists(items)) is not None:
            self._budget.spend(8 * len(items))
            self.tokens[name] = tokens
            return
        self._enter(value)
        names = {position: _join(name, str(position)) for position, i in enumerate(items) if i is not None}
        for position, inner in names.items():
            self._add(inner, items[position], depth + 1, True)
        if all(isinstance(item, list | tuple) and not isinstance(item, Array) for item in items):
            steps = [self._layers(names[position], len(item)) for position, item in enumerate(items)]
            if are_steps(steps):
                self.steps[name] = steps
                return
        members = [self.arrays.get(inner) or self._whole(inner) for inner in names.values()]
        arrays = [member for member in members if member]
        if not arrays or len(arrays) < len(members):
            return
        stack = stack_of(list(names), arrays, list(names.values()), None)
        # Layers may differ in their heads. What differs in more is a model's other outputs.
        if len(arrays[0].shape) >= 2 and len({(len(a.shape), a.shape[-2:]) for a in arrays}) == 1:
            self.stacks[name] = stack
            self.stacks.update({inner: one for inner, one in stack.singles().items() if inner in self.arrays})
        elif stack.is_even and len(names) == len(items):
            # Rows, each an array of its own.
            for inner in names.values():
                self.arrays.pop(inner, None)
            self._add(name, stack.array(), depth, in_list)

    def _layers(self, name: str, count: int) -> Stack:
        """The arrays in a list, whatever their shapes."""
        names = {n: inner for n in range(count) if (inner := _join(name, str(n))) in self.arrays}
        return Stack(
            list(names), [self.arrays[inner] for inner in names.values()], list(names.values()), None
        )

    def _whole(self, name: str) -> Array | None:
        stack = self.stacks.get(name)
        return stack.array() if stack and stack.is_even else None

    def _token_lists(self, items: list[Any]) -> list[list[str]] | None:
        if all(isinstance(item, str) for item in items):
            return [[str(item) for item in items]]
        if not all(isinstance(item, list | tuple) and item for item in items):
            return None
        self._budget.spend(8 * sum(len(item) for item in items))
        if not all(isinstance(token, str | bytes) for item in items for token in item):
            return None
        return [[str(self._plain(token)) for token in item] for item in items]


def open_contents(source: object, mark: Mark | None) -> Contents:
    """`source` is a path, or values in memory."""
    is_path = isinstance(source, Path | str)
    name = name_of(source)
    with reading(str(source) if is_path else name, mark):
        return Contents(name, read_file(Path(str(source))) if is_path else source)


def name_of(source: object) -> str:
    return Path(source).name or str(source) if isinstance(source, Path | str) else "the weights"


def beside(name: str, other: str) -> list[str]:
    """The names that `other` has in the mapping that holds `name`, and in each one around that."""
    parts = name.split(".")
    return [".".join([*parts[:depth], other]) for depth in range(len(parts), -1, -1)]


def words(name: str) -> set[str]:
    """The words of an entry's name, in lower case."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _join(name: str, key: str) -> str:
    return f"{name}.{key}" if name else key


def _long_table(value: object) -> Skipped:
    return Skipped(long_form.MESSAGE, long_form.hint(records.of_value(value)))


def _wrap(array: Any) -> Array:
    array = np.asarray(array)
    if array.dtype.kind in "fiub":
        return base.numbers(array.__getitem__, array.shape, array.dtype.name)
    if array.dtype.name == "bfloat16":  # As JAX gives it.
        return base.numbers(array.view(np.uint16).__getitem__, array.shape, "bfloat16")
    return base.unreadable(array.shape, array.dtype.name)


def _tensor(tensor: Any) -> Array:
    shape, dtype = tuple(tensor.shape), str(tensor.dtype).removeprefix("torch.")
    if "complex" in dtype:
        return base.unreadable(shape, dtype)

    def take(index: Index) -> Floats:
        whole = tensor.detach()
        if getattr(whole, "is_meta", False):
            raise Problem("the tensor is on the meta device, which holds no numbers")
        whole = whole.to_dense() if getattr(whole, "is_sparse", False) else whole
        return np.array(whole[index].cpu().double().numpy(), np.float64, order="C")

    return Array(shape, dtype, take)


def _frame(frame: Any) -> LabeledMatrix | Skipped:
    cells = frame.to_numpy()
    if cells.dtype.kind == "O" and hasattr(frame, "isna"):  # pandas' NA is no float.
        cells = np.where(frame.isna(), np.nan, cells)
    if cells.shape[1] <= long_form.MAX_COLUMNS:
        is_stacked = cells.shape[1] == 1 and getattr(getattr(frame, "index", None), "nlevels", 1) > 1
        if is_stacked or long_form.is_long(list(frame.columns), cells[: long_form.SAMPLE].tolist()):
            return _long_table(frame)
    try:
        values = np.array(cells, np.float64)
    except (TypeError, ValueError):
        hint = "make the tokens its index, with set_index"
        return Skipped("the DataFrame has cells that are not numbers", hint)
    labels = {"header": list(frame.columns), "index": list(getattr(frame, "index", []))}
    named = {key: [str(x) for x in found] for key, found in labels.items() if found != [*range(len(found))]}
    return LabeledMatrix(values, named, [])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number | np.bool_)


def _first_leaf(value: Any) -> tuple[list[int], object]:
    """The shape that nested lists have if they are even, and their first value."""
    shape: list[int] = []
    while isinstance(value, list | tuple) and not isinstance(value, Array | LabeledMatrix) and value:
        if len(shape) > _MAX_DEPTH:
            raise Problem(f"its values are nested beyond the limit of {_MAX_DEPTH}")
        shape.append(len(value))
        if value[0] is None and any(_is_number(item) for item in value):
            return shape, math.nan
        value = value[0]
    return shape, value


def _from_lists(name: str, value: Sequence[Any], shape: list[int]) -> object:
    """An array, in which null is NaN. A fault is told only if a figure asks for these numbers."""
    if sum(length > 1 for length in shape) > _MAX_AXES:
        fault: str | None = f"its lists have {len(shape)} axes"
    elif (fault := _fault(value, shape, name)) is None:
        try:
            return _wrap(np.array(value, np.float64))
        except OverflowError:
            fault = "a number in it has too many digits"
    elif len(shape) == 1 and {str} <= set(map(type, value)) <= {str, int, float, bool, type(None)}:
        return [str(item) for item in value]  # Tokens, of which the first was written as a number.

    def take(index: Index) -> Floats:
        raise Problem(str(fault), hint=_FILL_IN)

    return Array(tuple(shape), "uneven lists", take)


def _has_stray_text(value: Sequence[Any], shape: list[int]) -> bool:
    """Whether nested lists are an array of numbers but for some cells, such as "n/a"."""
    if not 2 <= len(shape) <= _MAX_AXES or math.prod(shape) > base.MAX_SIDE**2:
        return False
    rows: Sequence[Any] = [value]
    for length in shape[1:]:
        rows = [inner for row in rows for inner in row]
        if not all(isinstance(row, list | tuple) and len(row) == length for row in rows):
            return False
    if not all(isinstance(cell, str | int | float | None) for row in rows for cell in row):
        return False
    has_numbers = [any(map(_is_number, row)) for row in rows]
    # A row with nothing but words is a list of tokens.
    return any(has_numbers) and all(
        is_numeric or all(cell is None or _NO_NUMBER.fullmatch(cell) for cell in row)
        for row, is_numeric in zip(rows, has_numbers, strict=True)
    )


def _fault(value: Any, shape: list[int], place: str) -> str | None:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        is_single = isinstance(value, str | float | int | None)
        shown = short(repr(value)) if is_single else f"a {type(value).__name__}"
        return f"{place} is {shown}, where a list of {shape[0]} is expected"
    if len(value) != shape[0]:
        return f"the list at {place} has a length of {len(value)}, but the first has {shape[0]}"
    if len(shape) > 1:
        faults = (_fault(item, shape[1:], f"{place}[{i}]") for i, item in enumerate(value))
        return next((fault for fault in faults if fault), None)
    if set(map(type, value)) <= {float, int}:
        return None
    for position, item in enumerate(value):
        if item is not None and not _is_number(item):
            shown = f'the text "{short(item)}"' if isinstance(item, str) else f"a {type(item).__name__}"
            return f"{place}[{position}] is {shown}, where a number is expected"
    return None


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    """numpy makes strings of any codes, and Python crashes on those past Unicode's last."""
    if array.dtype.kind == "U" and array.nbytes:
        codes = array[..., None].view(f"{array.dtype.byteorder}u4")
        if codes.max() > 0x10FFFF:
            raise Problem("its text is damaged: it holds a code that is no Unicode character")
    return array
