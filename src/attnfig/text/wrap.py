"""Line breaking by Unicode's rules, balanced so that no last line is left with one word."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from attnfig.text.label import Line, Run, join_runs
from attnfig.text.measure import Measurer

# A formula stands in the text as one letter, so it never breaks and punctuation clings to it.
_FORMULA = "x"
_SPACE_PROBES = (Line(("| |",)), Line(("||",)))
_LETTER = "[A-Za-zÀ-ÿ]"
_WORD = rf"[(\[“]?[A-Za-zÀ-ÿ0-9](?:[-.,’/]{_LETTER}|(?<=[0-9])[.,][0-9]|\xa0?[A-Za-zÀ-ÿ0-9])*[)\]”’]?[.,:;]?"


class _Word(NamedTuple):
    runs: tuple[Run, ...]
    width: float
    space_after: float


def wrap(line: Line, limit: float, measurer: Measurer) -> list[Line]:
    """Lines of at most `limit` ems, but for a word or a formula that is wider by itself."""
    if measurer.measure([line])[0].width <= limit:
        return [line]
    words = _words(line, measurer)
    limit = max(limit, *(word.width for word in words))
    n_lines = len(_fill(words, limit))
    whole = _with_hyphens_closed(words)
    if max(word.width for word in whole) <= limit and len(_fill(whole, limit)) == n_lines:
        words = whole
    too_narrow = 0.0
    while limit - too_narrow > 0.05:
        middle = (limit + too_narrow) / 2
        if len(_fill(words, middle)) == n_lines:
            limit = middle
        else:
            too_narrow = middle
    return [join_runs((run for word in row for run in word.runs), line.bold) for row in _fill(words, limit)]


@lru_cache(4096)
def break_units(text: str) -> tuple[str, ...]:
    """The pieces between which a line may break.

    Plain prose breaks after spaces, hyphens and slashes. The full rules take longer than most layouts.
    """
    if all(re.fullmatch(_WORD, word) for word in text.split(" ")):
        return tuple(re.split("(?<=[ /-])", text))
    from uniseg.linebreak import line_break_units

    return tuple(line_break_units(text))


def _words(line: Line, measurer: Measurer) -> list[_Word]:
    atoms: list[Run] = []
    for run in line.runs:
        atoms.extend(run if isinstance(run, str) else [run])
    units = break_units("".join(atom if isinstance(atom, str) else _FORMULA for atom in atoms))
    groups, start = [], 0
    for unit in units:
        groups.append(tuple(atoms[start : start + len(unit)]))
        start += len(unit)
    spaced, tight, *extents = measurer.measure([*_SPACE_PROBES, *(join_runs(g, line.bold) for g in groups)])
    space = spaced.width - tight.width
    return [
        _Word(group, extent.width, _space_after(unit, space))
        for unit, group, extent in zip(units, groups, extents, strict=True)
    ]


def _with_hyphens_closed(words: list[_Word]) -> list[_Word]:
    """So that "multi-head" is one word."""
    whole = words[:1]
    for word in words[1:]:
        if (last := whole[-1]).runs[-1] == "-":
            whole[-1] = _Word(last.runs + word.runs, last.width + word.width, word.space_after)
        else:
            whole.append(word)
    return whole


def _space_after(unit: str, space: float) -> float:
    # Full-width punctuation loses its blank half at the end of a line, which is how a word is measured.
    if unit[-1] in "，。．、：；？！》）』」】":
        return 0.5
    return space * (len(unit) - len(unit.rstrip(" ")))


def _fill(words: list[_Word], limit: float) -> list[list[_Word]]:
    rows: list[list[_Word]] = [[]]
    used = 0.0
    for word in words:
        if rows[-1] and used + word.width > limit:
            rows.append([])
            used = 0.0
        rows[-1].append(word)
        used += word.width + word.space_after
    return rows
