"""Attention weights from a file or from memory, to be read a head at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from attnfig.data.axes import find_axes, find_numbers
from attnfig.data.choosing import choose
from attnfig.data.contents import Contents, open_contents
from attnfig.data.generated import REMARK
from attnfig.data.readers.base import Floats, check_held, check_sides, reading, short
from attnfig.data.stored_tokens import find_tokens
from attnfig.data.tokenizer import LENT
from attnfig.errors import Mark, Problem, Report, choices_hint


class Request(NamedTuple):
    source: Path | object
    """A path, or values in memory: lists, arrays, tensors, a DataFrame, or a tuple or dict of them."""
    mark: Mark | None
    array: str | None = None
    axes: Sequence[str] | None = None
    layer_numbers: Sequence[int] | None = None
    head_numbers: Sequence[int] | None = None
    tokens_given: bool = False
    """The spec names all its tokens, so the file's own are neither looked for nor noted."""
    columns: Mapping[str, str] | None = None
    """Of a table with one weight to a row: the column for query, key, weight, and perhaps layer and head."""
    is_square: bool = False
    """The spec has one list of tokens for both sides, though such a table may not list the last of one."""
    drawn: Mapping[str, int] = {}
    """The layer, head and batch, where only one is drawn. `absent` then holds the cells that it lacks."""


class Attention:
    """One array of weights. Layers and heads go by the model's own numbers."""

    def __init__(self, contents: Contents, request: Request) -> None:
        self._contents = contents
        self._mark = request.mark
        self._in_use: WeakValueDictionary[tuple[int, ...], Floats] = WeakValueDictionary()
        self.name = contents.name
        self.assumed = contents.assumed
        self.remarks: list[str] = []
        """What a figure of these weights has to say about them, in its small print."""
        self.absent: NDArray[np.bool_] | None = None
        """The cells that the file has no weight for. They read as 0, and are drawn as masked."""
        n_axes = 1 if request.axes is not None and len(request.axes) == 1 else 2
        chosen = choose(contents, request.array, n_axes)
        self.array_name = chosen.name
        self._array = chosen.array
        if 0 in chosen.array.shape:
            raise Problem(f"there are no numbers in {contents.label(chosen.name)}: a side has a length of 0")
        self.axes = find_axes(contents, chosen, request.axes)
        lengths = dict(zip(self.axes, chosen.array.shape, strict=True))
        self.n_batches = lengths.get("batch", 1)
        self.has_query_axis = "query" in lengths
        self.shape = (lengths.get("query", 1), lengths["key"])
        with reading(self.name, self._mark):
            check_sides(*self.shape)
            check_held(max(chosen.array.held, 8 * max(chosen.array.shape)))
        self.layers = find_numbers(contents, chosen, self.axes, "layer", request.layer_numbers)
        self.heads = find_numbers(contents, chosen, self.axes, "head", request.head_numbers)
        if chosen.name in contents.with_gaps:
            self._mask_gaps()
        self.generation = chosen.generation
        if self.generation:
            self.remarks.append(REMARK)
            with reading(contents.label(chosen.name), self._mark):
                self.absent = self.generation.absent(request.drawn.get("batch"))
        self.token_names: tuple[str | None, str | None] = (None, None)
        if not request.tokens_given:
            self.token_names = self._find_tokens()
            self._note_tokens()

    def _mask_gaps(self) -> None:
        with reading(self._contents.label(self.array_name), self._mark):
            values = self._array.take(())
        gaps = np.isnan(values)
        if values.ndim == 2 and {*self.axes} == {"query", "key"} and gaps.any() and not gaps.all():
            self._array = self._array._replace(take=np.where(gaps, 0, values).__getitem__)
            self.absent = gaps if self.axes[0] == "query" else gaps.T
            self.assumed.append(f"that empty cells are masked ({gaps.sum():,} of them)")

    def _find_tokens(self) -> tuple[str | None, str | None]:
        queries, keys = find_tokens(self._contents, self.array_name, self.shape, self.has_query_axis)
        if not self.generation:
            return queries, keys
        ids = self.generation.sequences if LENT.get() else None
        return (queries or ids, keys) if self.generation.is_cross else (queries or keys or ids, keys or ids)

    def _note_tokens(self) -> None:
        queries, keys = self.token_names
        is_stated = self._contents.stated_axes(self.array_name) is not None
        if self._contents.is_table or (is_stated and {queries, keys} <= {"tokens", "queries", "keys"}):
            return
        sides = {"tokens": keys} if queries == keys else {"queries": queries, "keys": keys}
        self.assumed += [f'{side} from "{short(name)}"' for side, name in sides.items() if name]

    def tokens(self, batch: int) -> tuple[list[str] | None, list[str] | None]:
        """The raw tokens of the queries and of the keys, where the file plainly holds them."""
        queries, keys = self.token_names
        return self._side(queries, 0, batch), self._side(keys, 1, batch)

    def _side(self, name: str | None, side: int, batch: int) -> list[str] | None:
        if name is None:
            return None
        tokens = self.tokens_for(side, self.named_tokens(name, batch, self._mark))
        if len(tokens) != self.shape[side]:
            hint = "give `tokens`, or `queries` and `keys`, with a token for each position, padding included"
            if len(tokens) in self._array.shape:
                hint = f"the axes are taken to be {', '.join(filter(None, self.axes))}; `axes` names others"
            label, count = self._contents.label(name), f"{self.shape[side]} {('queries', 'keys')[side]}"
            raise Problem(f"{label} has {len(tokens)} tokens, but the weights have {count}", self._mark, hint)
        return tokens

    def tokens_for(self, side: int, tokens: list[str]) -> list[str]:
        """Those of the queries (side 0) or the keys. Not all that `generate()` wrote has a row."""
        return self.generation.tokens_for(side, tokens) if self.generation else tokens

    def named_tokens(self, name: str, batch: int, mark: Mark | None) -> list[str]:
        contents = self._contents
        lists = contents.tokens.get(name) or self._decoded(name, mark)
        if lists is None:
            contents.refuse_skipped(name, mark)
            hint = choices_hint(name, map(short, contents.tokens), "lists of tokens")
            if name in contents.arrays or name in contents.texts:
                what = "numbers" if name in contents.arrays else "one piece of text"
                raise Problem(f"{contents.label(name)} holds {what}, not a list of tokens", mark, hint)
            raise Problem(f'there is no list of tokens "{name}" in {self.name}', mark, hint)
        if len(lists) == 1:
            return list(lists[0])
        if len(lists) != self.n_batches:
            found = f"{contents.label(name)} has tokens for {len(lists)} sequences"
            example = "`data: {file: ..., axes: [batch, head, query, key]}`"
            hint = f"if an axis is the batch, say so, as in {example}"
            raise Problem(f"{found}, but the weights have a batch of {self.n_batches}", mark, hint)
        return list(lists[batch])

    def _decoded(self, name: str, mark: Mark | None) -> list[list[str]] | None:
        """The tokens for an array of ids, if there is a tokenizer."""
        ids, tokenizer = self._contents.arrays.get(name), LENT.get()
        if not (ids and tokenizer and len(ids.shape) in (1, 2)):
            return None
        with reading(self._contents.label(name), mark):
            return [tokenizer.tokens(row) for row in np.atleast_2d(ids.take(())).tolist()]

    def read(self, layer: int | None, head: int | None, batch: int) -> Floats:
        """One head's weights, with a row for each query. None will do for an axis of length 1.

        A head that a caller still holds is not read again, so it is shared, and cannot be written to.
        """
        layer_at = self._position("layer", self.layers, layer)
        head_at = self._position("head", self.heads, head)
        if (held := self._in_use.get((layer_at, head_at, batch))) is not None:
            return held
        positions = {"": 0, "layer": layer_at, "head": head_at, "batch": batch}
        with reading(self._contents.label(self.array_name), self._mark):
            matrix = self._array.take(tuple(positions.get(axis, slice(None)) for axis in self.axes))
        if self.has_query_axis and self.axes.index("key") < self.axes.index("query"):
            matrix = matrix.T
        matrix = np.ascontiguousarray(matrix).reshape(self.shape)
        # Minus infinity passes, since it is a masked score.
        is_usable = matrix < np.inf
        if not is_usable.all():
            row, column = divmod(int(is_usable.argmin()), self.shape[1])
            place = [f"layer {self.layers[layer_at]}"] if self.layers else []
            place += [f"batch {batch}"] if self.n_batches > 1 else []
            place += [f"head {self.heads[head_at]}"] if self.heads else []
            what, hint = "infinity", "overflow in float16 gives it; run the model in float32"
            if np.isnan(matrix[row, column]):
                what, hint = "NaN", "a row with every key masked gives NaN, and so does overflow in float16"
            where = ", ".join([*place, f"row {row}", f"column {column}"])
            raise Problem(f"{what} in {self.name} at {where}", self._mark, hint)
        matrix.flags.writeable = False
        self._in_use[layer_at, head_at, batch] = matrix
        return matrix

    def _position(self, axis: str, numbers: list[int] | None, number: int | None) -> int:
        if numbers is None or (number is None and len(numbers) == 1):
            return 0
        if number is None or number not in numbers:
            hint = choices_hint("", map(str, numbers), f"{axis}s")
            what = f"`{axis}` is needed for" if number is None else f"there is no {axis} {number} in"
            raise Problem(f"{what} {self.name}", self._mark, hint)
        return numbers.index(number)


def _of_long_table(request: Request, columns: Mapping[str, str]) -> Attention:
    from attnfig.data.long_table import ARRAY, LongTable

    table = LongTable(request.source, request.array, columns, request.is_square, request.mark)
    layers = table.numbers.get("layer", request.layer_numbers)
    heads = table.numbers.get("head", request.head_numbers)
    attention = Attention(
        table.contents, request._replace(array=ARRAY, layer_numbers=layers, head_numbers=heads)
    )
    attention.absent, is_uneven = table.absent(request.drawn)
    if is_uneven:
        attention.remarks.append("A pair that is listed only for other heads counts as 0.")
    return attention


def open_attention(request: Request, report: Report) -> Attention:
    """Finds the weights and their axes, and notes in the report what was assumed."""
    try:
        if request.columns is None:
            attention = Attention(open_contents(request.source, request.mark), request)
        else:
            attention = _of_long_table(request, request.columns)
    except Problem as problem:
        found = problem.diagnostic
        raise Problem(found.message, found.mark or request.mark, found.hint) from None
    # Several panels may name one file.
    start = f"assumed for {attention.name}: "
    said = "; ".join(one.message for one in report.diagnostics if one.message.startswith(start))
    if new := [one for one in attention.assumed if one not in said]:
        report.note(start + "; ".join(new), request.mark)
    return attention
