"""An engine's complaint about the source that it was given."""

from __future__ import annotations

from attnfig.errors import Problem


class Failure(Problem):
    def __init__(self, message: str, hint: str | None = None, line: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.line = line
        """The line of the source at which it stopped, if it says."""


def line_of(source: str, number: str | None) -> str | None:
    lines = source.split("\n")
    return lines[int(number) - 1] if number and 0 < int(number) <= len(lines) else None
