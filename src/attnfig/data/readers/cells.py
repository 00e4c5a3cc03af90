"""Splits a table's text into cells, finding the separator, and reads numbers as spreadsheets write them."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

SPACES = " "
QUOTE_IT = 'a token that holds the separator needs quotes, as in ","'
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_SAMPLE = 20
_WORD = re.compile(r'"((?:[^"]|"")+)"(?!\S)|(\S+)')
_MARKDOWN = re.compile(r"```\w*|\|(?: *:?-{3,}:? *\|)+")
_SPELLINGS = str.maketrans({"−": "-", ",": ".", "\u00a0": None, "\u202f": None})


class Row(NamedTuple):
    line: int
    cells: list[str]
    n_empty: int = 0
    """How many empty cells follow them."""


def number(cell: str) -> float | None:
    """Decimal commas and percentages are understood. NaN and infinity count as numbers."""
    if "_" in cell:
        return None
    try:
        return float(cell)
    except ValueError:
        text = cell.strip().translate(_SPELLINGS)
    try:
        return float(f"{text[:-1].rstrip()}e-2") if text.endswith("%") else float(text)
    except ValueError:
        return None


def split(text: str, names: Collection[str] = ()) -> tuple[list[Row], str]:
    """The rows that are not empty, without empty cells at their ends, and the separator.

    `names` are those of columns that the table is known to have.
    """
    lines = ["" if _MARKDOWN.fullmatch(line) else line for line in text.split("\n")]
    if stated := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0]):
        lines[0], separator = "", stated[1]
    else:
        filled = [line for line in lines if line.strip(" \t,;|") and not line.startswith("# ")]
        separator = max(
            _SEPARATORS,
            key=lambda one: (_n_named(filled[:_SAMPLE], one, names), _fit(filled[-_SAMPLE:], one)),
        )
    rows = list(_rows(lines, separator, quoted=True))
    if '"' in text and any("\n" in cell for row in rows for cell in row.cells):
        # A bare quotation mark as a token swallows the lines after it.
        rows = max(rows, list(_rows(lines, separator, quoted=False)), key=_n_numbers)
    return rows, separator


def _n_named(lines: list[str], separator: str, names: Collection[str]) -> int:
    rows = _rows(lines, separator, quoted=True) if names else ()
    return max((len({cell.strip() for cell in row.cells}.intersection(names)) for row in rows), default=0)


def _n_numbers(rows: list[Row]) -> int:
    return sum(number(cell) is not None for row in rows for cell in row.cells)


def _fit(lines: list[str], separator: str) -> float:
    """The share of lines that it splits into numbers, after a first cell that may be a label."""
    total = 0.0
    for line in lines:
        for row in _rows([line], separator, quoted=line.count('"') % 2 == 0):
            if rest := [cell for cell in row.cells[1:] if cell.strip()]:
                total += sum(number(cell) is not None for cell in rest) / len(rest)
    # Spaces split a file of tabs, or of ", ", just as well, but would also split its labels.
    return total * 0.7 if separator == SPACES else total


def _rows(lines: list[str], separator: str, quoted: bool) -> Iterator[Row]:
    if separator == SPACES:
        for line, text in enumerate(lines, 1):
            if cells := [inner.replace('""', '"') or bare for inner, bare in _WORD.findall(text)]:
                yield Row(line, cells)
        return
    # After "a, " a quotation mark still opens a quoted cell, but the space of " the" belongs to a token.
    is_padded = any(f'{separator} "' in line for line in lines)
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=is_padded,
    )
    line = 1
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A cell beyond the csv module's limit: the line is not split at this separator.
            cells = ["\n".join(lines[line - 1 : reader.line_num])]
        n_cells = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if any(cell.strip() for cell in cells):
            yield Row(line, cells, n_cells - len(cells))
        line = reader.line_num + 1
