"""A label is lines of runs, and a run is literal text or a parsed formula."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, Protocol

from attnfig.errors import Mark, Problem, name_character
from attnfig.text import maths

MAX_LENGTH = 2000

Run = str | maths.Formula

_COMMAND = re.compile(r"\\(?:n(?![a-z])|[A-Za-z]+|[\\&%#_])")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_MACROS: ContextVar[Expander | None] = ContextVar("macros", default=None)
_IS_USERS: ContextVar[bool] = ContextVar("is_users", default=False)
_COLLECTED: ContextVar[list[Label] | None] = ContextVar("collected", default=None)


class Expander(Protocol):
    """What parsing needs of a paper's macros."""

    def apply(self, source: str, mark: Mark | None, is_maths: bool = False) -> str: ...

    def suggest(self, command: str) -> str | None: ...


class Line(NamedTuple):
    runs: tuple[Run, ...]
    bold: bool = False

    def plain(self) -> str:
        return "".join(run if isinstance(run, str) else maths.plain(run) for run in self.runs)

    def all_bold(self) -> Line:
        """Its maths too, which a heading leaves as it is."""
        runs = (run if isinstance(run, str) else _formula(rf"\bm{{{run.source}}}", None) for run in self.runs)
        return self if self.bold else Line(tuple(runs), bold=True)

    def texts(self) -> Iterator[str]:
        """Everything that is set in a text font, also inside formulas."""
        for run in self.runs:
            if isinstance(run, str):
                yield run
            else:
                yield from maths.texts(run)


class Label(NamedTuple):
    lines: tuple[Line, ...]
    source: str
    """With its macros expanded, so that it means the same wherever it is parsed again."""
    mark: Mark | None = None
    stray: str | None = None
    """What looks like a LaTeX command outside maths. It prints as typed, which may not be what was meant."""
    stray_hint: str | None = None
    """At the macro that it is close to, if there is one."""

    def plain(self) -> str:
        return " ".join(line.plain() for line in self.lines)

    @property
    def has_scripts(self) -> bool:
        runs = (run for line in self.lines for run in line.runs)
        return any(maths.has_scripts(run.body) for run in runs if not isinstance(run, str))

    def bolded(self) -> Label:
        return self._replace(lines=tuple(line._replace(bold=True) for line in self.lines))

    def all_bold(self, is_wanted: bool = True) -> Label:
        return self._replace(lines=tuple(line.all_bold() for line in self.lines)) if is_wanted else self


def join_runs(runs: Iterable[Run], bold: bool = False) -> Line:
    """A line with neighbouring text merged and no space at its ends."""
    merged: list[Run] = []
    for run in runs:
        if merged and isinstance(run, str) and isinstance(merged[-1], str):
            merged[-1] += run
        else:
            merged.append(run)
    if merged and isinstance(merged[0], str):
        merged[0] = merged[0].lstrip(" ")
    if merged and isinstance(merged[-1], str):
        merged[-1] = merged[-1].rstrip(" ")
    return Line(tuple(run for run in merged if run != ""), bold)


def letters(position: int) -> str:
    """a, b, ..., z, aa, ab, ... for positions from 0."""
    return (letters(position // 26 - 1) if position >= 26 else "") + chr(ord("a") + position % 26)


def literal(text: str, mark: Mark | None = None) -> Label:
    """A label in which no character is special, as tokens need."""
    return _label([_checked(text, mark)], text.replace("$", r"\$"), mark)


@contextmanager
def expanding(macros: Expander | None) -> Iterator[None]:
    """Labels that are parsed meanwhile are the user's, and may use these macros."""
    macros_token, users_token = _MACROS.set(macros), _IS_USERS.set(True)
    try:
        yield
    finally:
        _MACROS.reset(macros_token)
        _IS_USERS.reset(users_token)


@contextmanager
def collecting() -> Iterator[list[Label]]:
    """The user's own labels that are parsed meanwhile. Tokens are not among them."""
    labels: list[Label] = []
    token = _COLLECTED.set(labels)
    try:
        yield labels
    finally:
        _COLLECTED.reset(token)


def parse_label(source: str, mark: Mark | None = None) -> Label:
    """Text with LaTeX maths between dollars. Outside maths only `\\$` is special."""
    if macros := _MACROS.get():
        list(split_maths(_checked(source, mark), mark))  # Its own faults come before those of its macros.
        source = macros.apply(source, mark)
    runs: list[Run] = []
    pieces = [(is_maths, piece) for is_maths, piece in split_maths(_checked(source, mark), mark) if piece]
    for is_maths, piece in pieces:
        if not is_maths:
            runs.append(piece.replace(r"\$", "$"))
        elif len(pieces) == 1 and r"\frac" in piece and "style" not in piece:
            # Inline, a fraction that is the whole label would be smaller than 6 pt.
            runs.append(_formula(rf"\displaystyle {piece}", mark))
        elif piece.strip():
            runs.append(_formula(piece, mark))
    stray = next((found[0] for run in runs if isinstance(run, str) and (found := _COMMAND.search(run))), None)
    hint = macros.suggest(stray) if macros and stray else None
    label = _label(runs, source, mark)._replace(stray=stray, stray_hint=hint)
    if _IS_USERS.get() and (collected := _COLLECTED.get()) is not None:
        collected.append(label)
    return label


def parse_formula(source: str, mark: Mark | None) -> maths.Formula:
    macros = _MACROS.get()
    return _formula(macros.apply(source, mark, is_maths=True) if macros else source, mark)


def _formula(source: str, mark: Mark | None) -> maths.Formula:
    try:
        return maths.without_tiny_scripts(maths.parse(source))
    except maths.MathError as error:
        macros, command = _MACROS.get(), _COMMAND.match(source, error.offset)
        hint = macros.suggest(command[0]) if macros and command else None
        raise Problem(error.message, mark, hint or error.hint) from None


def split_maths(source: str, mark: Mark | None = None) -> Iterator[tuple[bool, str]]:
    """Alternating pieces of text and maths, each with whether it is maths."""
    position = 0
    while opening := re.compile(r"(?<!\\)\$\$?").search(source, position):
        closing = _closing_dollar(source, opening.end())
        if closing is None:
            raise Problem(
                "this $ opens maths that is never closed", mark, r"close it, or write \$ for a dollar sign"
            )
        yield False, source[position : opening.start()]
        yield True, source[opening.end() : closing]
        position = closing + (len(opening[0]) if source.startswith(opening[0], closing) else 1)
    yield False, source[position:]


def _closing_dollar(source: str, start: int) -> int | None:
    """The next dollar outside braces, since \\text{...} may hold maths of its own.

    Where the braces do not balance it is simply the next dollar, and the parser names the fault.
    """
    depth, first = 0, None
    for token in re.compile(r"\\.|[{}$]", re.S).finditer(source, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[0] == "$":
            if depth <= 0:
                return token.start()
            first = token.start() if first is None else first
    return first


def _checked(text: str, mark: Mark | None) -> str:
    if len(text) > MAX_LENGTH:
        raise Problem(f"this label has {len(text):,} characters; the limit is {MAX_LENGTH:,}", mark)
    if control := _CONTROL.search(text):
        raise Problem(
            f"this label holds the control character {name_character(control[0])}",
            mark,
            "in double quotes YAML reads a backslash as an escape; use single quotes",
        )
    return unicodedata.normalize("NFC", text).replace("\t", " ")


def _label(runs: list[Run], source: str, mark: Mark | None) -> Label:
    rows: list[list[Run]] = [[]]
    for run in runs:
        first, *rest = run.split("\n") if isinstance(run, str) else [run]
        rows[-1].append(first)
        rows.extend([piece] for piece in rest)
    lines = [join_runs(row) for row in rows]
    while lines and not lines[-1].runs:
        lines.pop()
    return Label(tuple(lines), source, mark)
