"""Diagnostics that point at a file, a line and a column."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

_EXCERPT_WIDTH = 120
_MOST_LISTED = 60


class Source:
    """The text of a spec, kept so that a message can quote it."""

    def __init__(self, name: str, text: str, folder: Path | None = None) -> None:
        self.name = name
        self.folder = folder or Path()
        """What the paths in it are relative to."""
        self.lines = text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def start(self) -> Mark:
        """Where the text begins, after any blank lines and indent."""
        for number, line in enumerate(self.lines, 1):
            if line.strip():
                return Mark(self, number, len(line) - len(line.lstrip()) + 1)
        return Mark(self, len(self.lines) - 1 or 1, 1)


class Mark(NamedTuple):
    """A place in a source. Lines and columns count from 1."""

    source: Source
    line: int
    column: int
    used_at: tuple[Mark, ...] = ()
    """For a place in a component or a parameter: where that was used, from the inside out."""

    def excerpt(self) -> list[str]:
        """The line, cut to a readable length, and a caret under the place."""
        text = self.source.line(self.line)
        if not text.strip():
            return []
        indent = len(text) - len(text.lstrip(" "))
        start = max(min(indent, self.column - 1), self.column - _EXCERPT_WIDTH // 2)
        shown = "".join(c if c.isprintable() else " " for c in text[start : start + _EXCERPT_WIDTH])
        before = shown[: self.column - 1 - start]
        offset = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in before)
        return ["    " + shown.rstrip(), "    " + " " * offset + "^"]


class Diagnostic(NamedTuple):
    message: str
    mark: Mark | None = None
    hint: str | None = None
    severity: Severity = "error"

    def render(self, name: str) -> str:
        """The message as it is printed. `name` stands for the file where there is no mark."""
        mark = self.mark
        place = f"{mark.source.name}:{mark.line}:{mark.column}" if mark else name
        lines = [f"{place}: {self.severity}: {self.message}", *(mark.excerpt() if mark else [])]
        for use in mark.used_at if mark else ():
            lines.append(f"  used at {use.source.name}:{use.line}:{use.column}")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class Problem(ValueError):
    """One thing that the user has to mend. It is a ValueError so that validators may raise it."""

    def __init__(self, message: str, mark: Mark | None = None, hint: str | None = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message, mark, hint)


class Stopped(Exception):
    """A stage cannot go on. The reasons are in the report."""


class Report:
    """Everything there is to say about one figure, so that it can all be said at once."""

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        self.block: Source | None = None
        """The spec, if it is one of several in a document. Every message then says which one it is about."""
        self._found: dict[Diagnostic, None] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        if self.strict and diagnostic.severity == "warning":
            diagnostic = diagnostic._replace(severity="error")
        if self.block:
            mark = diagnostic.mark or self.block.start()
            if all(place.source is not self.block for place in (mark, *mark.used_at)):
                mark = mark._replace(used_at=(*mark.used_at, self.block.start()))
            diagnostic = diagnostic._replace(mark=mark)
        self._found[diagnostic] = None

    def error(self, message: str, mark: Mark | None = None, hint: str | None = None) -> None:
        self.add(Diagnostic(message, mark, hint))

    def warn(self, message: str, mark: Mark | None = None, hint: str | None = None) -> None:
        self.add(Diagnostic(message, mark, hint, "warning"))

    def note(self, message: str, mark: Mark | None = None, hint: str | None = None) -> None:
        self.add(Diagnostic(message, mark, hint, "note"))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the file; those with no place come last."""
        return sorted(self._found, key=lambda d: (0, d.mark.line, d.mark.column) if d.mark else (1, 0, 0))

    @property
    def n_errors(self) -> int:
        return sum(d.severity == "error" for d in self._found)

    def stop_on_errors(self) -> None:
        if self.n_errors:
            raise Stopped


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    """Ends the work on a figure at a fault of the user's, which is then in the report."""
    try:
        yield
    except Problem as problem:
        report.add(problem.diagnostic)
    except Stopped:
        pass


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def closest(word: str, options: Iterable[str]) -> str | None:
    import difflib

    by_lower = {option.lower(): option for option in options}
    matches = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return by_lower[matches[0]] if matches else None


def choices_hint(word: str, options: Iterable[str], plural: str) -> str:
    """Suggests the nearest option, and lists them all."""
    names = list(options)
    listed = ", ".join(names[:_MOST_LISTED]) + (", ..." if len(names) > _MOST_LISTED else "")
    guess = closest(word, names)
    if not names:
        return f"there are no {plural}"
    return f'did you mean "{guess}"? The {plural} are {listed}' if guess else f"the {plural} are {listed}"


def name_character(char: str) -> str:
    code = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
    return f'"{char}" ({code})' if char.isprintable() else code
