"""Reads a table with one weight to a row, by the columns that a spec names."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.data.contents import Contents, name_of, words
from attnfig.data.readers import format_of, read_file, records
from attnfig.data.readers.base import Array, Floats, Index, check_sides, reading, short
from attnfig.data.readers.cells import number
from attnfig.data.readers.files import DataFile
from attnfig.data.readers.records import Records
from attnfig.errors import Mark, Problem, choices_hint

ARRAY = "weights"
"""The name of the table's weights among the contents."""

_EMPTY = {"", "na", "n/a", "nan", "null", "none", "<na>"}
_TOKEN_WORDS = {"token", "tokens", "tok", "word", "text", "str", "label"}


class _Side(NamedTuple):
    places: NDArray[np.int64]
    """For each row of the table, its query or its key."""
    length: int
    tokens: list[str]
    is_numbered: bool


class LongTable:
    """`columns` names the table's column for query, key and weight, and perhaps for layer and head.

    With `is_square`, the queries are the keys, so the positions that only one side has count for both.
    """

    def __init__(
        self,
        source: object,
        array: str | None,
        columns: Mapping[str, str],
        is_square: bool,
        mark: Mark | None,
    ) -> None:
        self._columns = columns
        self._assumed: list[str] = []
        with reading(name_of(source), mark):
            self._records, others = self._find(source, array)
            self._weights = np.array(
                [self._weight(row, cell) for row, cell in enumerate(self._cells("weight"))]
            )
            self._queries, self._keys = self._sides(is_square)
            self.shape = (self._queries.length, self._keys.length)
            check_sides(*self.shape)
            self.numbers: dict[str, list[int]] = {}
            """Of the layers and of the heads, where the table has such a column."""
            self._outer = {axis: self._numbered(axis) for axis in ("layer", "head") if axis in columns}
            self._refuse_repeats()
            if (is_empty := np.isnan(self._weights)).all():
                raise Problem(f'the column "{short(columns["weight"])}" holds no weights')
            if is_empty.any():
                self._assumed.append(
                    f"that pairs with an empty weight are masked ({is_empty.sum():,} of them)"
                )
            weights = Array((*map(len, self.numbers.values()), *self.shape), "float64", self._take)
            own = {ARRAY: weights, "axes": [*self.numbers, "query", "key"]}
            own |= {"queries": self._queries.tokens} if self._queries.tokens else {}
            own |= {"keys": self._keys.tokens} if self._keys.tokens else {}
            self.contents = Contents(name_of(source), {**others, **own})
        self.contents.assumed += self._assumed

    def absent(self, chosen: Mapping[str, int]) -> tuple[NDArray[np.bool_], bool]:
        """The pairs that no head has, of one layer or head if `chosen` names it; and if a head lacks more."""
        places = {}
        for axis, numbers in self.numbers.items():
            if (wanted := chosen.get(axis)) is not None and wanted in numbers:
                places[axis] = numbers.index(wanted)
            elif wanted is not None and -len(numbers) <= wanted < 0:
                places[axis] = len(numbers) + wanted
        rows = self._rows(places)
        absent = np.ones(self.shape, bool)
        absent[self._queries.places[rows], self._keys.places[rows]] = False
        n_heads = len(set(zip(*(column[rows].tolist() for column in self._outer.values()), strict=True)))
        return absent, bool(rows.sum() < n_heads * (~absent).sum())

    def _rows(self, places: Mapping[str, Any]) -> NDArray[np.bool_]:
        rows: NDArray[np.bool_] = ~np.isnan(self._weights)
        for axis, place in places.items():
            rows &= self._outer[axis] == place
        return rows

    def _take(self, index: Index) -> Floats:
        places: dict[str, Any] = dict(zip(self.numbers, index, strict=False))
        rows = self._rows(places)
        if not rows.any():
            which = ", ".join(f"{axis} {self.numbers[axis][place]}" for axis, place in places.items())
            raise Problem(f"the table has no weights for {which}")
        matrix = np.zeros(self.shape)
        matrix[self._queries.places[rows], self._keys.places[rows]] = self._weights[rows]
        return matrix[index[len(places) :]]

    def _find(self, source: Any, array: str | None) -> tuple[Records, dict[Any, Any]]:
        """The table, and the entries beside it, which may hold its tokens."""
        wanted = list(self._columns.values())
        if isinstance(source, Path) and format_of(source) == "table":
            if array is not None:
                raise Problem("its table has no name", hint="remove `array`")
            with DataFile(source).unchanged():
                return records.of_text(source, wanted, self._assumed), {}
        value = read_file(source) if isinstance(source, Path) else source
        others: dict[Any, Any] = {}
        for part in array.split(".") if array is not None else ():
            others = {str(name): entry for name, entry in value.items()} if isinstance(value, Mapping) else {}
            if part not in others:
                raise Problem(
                    f'it has no table "{array}"', hint=choices_hint(part, map(short, others), "entries")
                )
            value = others.pop(part)
        if table := records.of_value(value):
            return table, others
        entries = dict(value) if isinstance(value, Mapping) else {}
        if all(name in entries for name in wanted):
            # The columns stand beside other entries, as in an .npz that has the tokens too.
            if table := records.of_value({name: entries.pop(name) for name in wanted}):
                return table, entries
            raise Problem("its columns differ in length")
        tables = {name: table for name, entry in entries.items() if (table := records.of_value(entry))}
        names = [name for name, table in tables.items() if set(wanted) <= table.columns.keys()] or list(
            tables
        )
        if len(names) != 1:
            hint = f"choose one with `array`; {choices_hint('', map(short, map(str, names)), 'tables')}"
            raise Problem(f"it holds {len(names) or 'no'} tables for `columns`", hint=hint if names else None)
        self._assumed.append(f'the table "{short(str(names[0]))}"')
        del entries[names[0]]
        return tables[names[0]], entries

    def _cells(self, role: str) -> Sequence[Any]:
        name, columns = self._columns[role], self._records.columns
        if name not in columns:
            raise Problem(
                f'it has no column "{name}"', hint=choices_hint(name, map(short, columns), "columns")
            )
        if not columns[name]:
            raise Problem("the table has no rows")
        return columns[name]

    def _fault(self, role: str, row: int, expected: str) -> Problem:
        cell = self._cells(role)[row]
        shown = "empty" if cell is None or cell == "" else f'"{short(str(cell))}"'
        return Problem(f"the {role} in {self._records.place(row)} is {shown}, where {expected} is expected")

    def _weight(self, row: int, cell: object) -> float:
        text = str(int(cell) if isinstance(cell, bool) else cell)
        if text.strip().lower() in _EMPTY:
            return math.nan
        if (weight := number(text)) is None or not weight < math.inf:
            raise self._fault("weight", row, "a finite number")
        return weight

    def _numbered(self, axis: str) -> NDArray[np.int64]:
        found = [_position(cell) for cell in self._cells(axis)]
        if None in found:
            raise self._fault(axis, found.index(None), "a whole number from 0")
        numbers, places = np.unique(np.array(found), return_inverse=True)
        self.numbers[axis] = numbers.tolist()
        return places

    def _sides(self, is_square: bool) -> tuple[_Side, _Side]:
        queries, keys = self._side("query"), self._side("key")
        if queries.is_numbered and keys.is_numbered and is_square and queries.length > 1:
            length = max(queries.length, keys.length)
            if queries.length != keys.length:
                self._assumed.append(f"{length} queries and {length} keys, since the tokens serve both")
            queries, keys = queries._replace(length=length), keys._replace(length=length)
        check_sides(queries.length, keys.length)
        if not (queries.is_numbered or keys.is_numbered) and {*queries.tokens} == {*keys.tokens}:
            keys = self._side("key", queries.tokens)
        if queries.is_numbered or keys.is_numbered:
            self._assumed.append("that whole numbers are positions, counted from 0")
        if not (queries.is_numbered and keys.is_numbered):
            self._assumed.append("that equal texts are one token, in the order of their first rows")
        return self._labeled(queries, "queries"), self._labeled(keys, "keys")

    def _side(self, role: str, order: Sequence[str] = ()) -> _Side:
        cells = self._cells(role)
        for row, cell in enumerate(cells):
            if not isinstance(cell, str | int | float) or cell == "" or cell != cell:
                raise self._fault(role, row, "a token or a position")
        positions = [_position(cell) for cell in cells]
        if None not in positions:
            places = np.array(positions)
            return _Side(places, int(places.max()) + 1, [], True)
        tokens = {token: place for place, token in enumerate(order or dict.fromkeys(map(str, cells)))}
        return _Side(np.array([tokens[str(cell)] for cell in cells]), len(tokens), list(tokens), False)

    def _labeled(self, side: _Side, plural: str) -> _Side:
        """Positions take their tokens from a further column that has one text for each of them."""
        if not side.is_numbered:
            return side
        found, places = {}, side.places.tolist()
        for name, cells in self._records.columns.items():
            if name in self._columns.values() or not all(isinstance(cell, str) for cell in cells):
                continue
            texts = dict(zip(places, cells, strict=True))
            is_text = len(set(cells)) > 1 and any(text and number(text) is None for text in texts.values())
            if is_text and all(texts[place] == cell for place, cell in zip(places, cells, strict=True)):
                found[name] = texts
        names = [name for name in found if words(name) & _TOKEN_WORDS] or list(found)
        if len(names) != 1:
            return side
        self._assumed.append(f'{plural} from "{short(names[0])}"')
        return side._replace(tokens=[found[names[0]].get(place, str(place)) for place in range(side.length)])

    def _refuse_repeats(self) -> None:
        places = np.stack([*self._outer.values(), self._queries.places, self._keys.places])
        order = np.lexsort(places)
        repeats = np.flatnonzero((places[:, order[1:]] == places[:, order[:-1]]).all(axis=0))
        if not repeats.size:
            return
        at = repeats[order[repeats + 1].argmin()]
        first, second = int(order[at]), int(order[at + 1])
        roles = (*self._outer, "query", "key")
        pair = ", ".join(f'{role} "{short(str(self._cells(role)[first]))}"' for role in roles)
        hints = []
        if not (self._queries.is_numbered and self._keys.is_numbered):
            hints.append("if a token occurs twice in the text, name columns of positions as query and key")
        unnamed = {
            name: cells for name, cells in self._records.columns.items() if name not in self._columns.values()
        }
        if differing := [
            short(name) for name, cells in unnamed.items() if str(cells[first]) != str(cells[second])
        ]:
            hints.append(f"the two differ in {', '.join(differing)}: name a layer or a head in `columns`")
        hint = "; ".join([*hints, "keep one row for each pair"])
        raise Problem(f"the pair {pair} is given twice, in {self._records.place(first, second)}", hint=hint)


def _position(cell: object) -> int | None:
    found = number(cell) if isinstance(cell, str) else cell
    return int(found) if isinstance(found, int | float) and 0 <= found < 1e9 and found % 1 == 0 else None
