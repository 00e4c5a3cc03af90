"""Standard output and error that may be full or closed, without that stopping a command halfway."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click


class _Output(io.FileIO):
    """Drops what it cannot write, and remembers why."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return os.write(self.fileno(), data)
        except OSError as error:
            self.error = error
            return len(data)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A command whose standard output was lost ends with status 1. Lost messages change no status."""
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            # Otherwise the next file to be opened would take the closed stream's number. Writes still fail.
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
    output = _Output(1, "w", closefd=False)
    sys.stdout = _as_text(output, sys.stdout)
    sys.stderr = _as_text(_Output(2, "w", closefd=False), sys.stderr)
    try:
        yield
    except SystemExit as ending:
        sys.stdout.flush()
        if output.error is None:
            raise
        # A reader such as `head` closes its pipe on purpose.
        if not isinstance(output.error, BrokenPipeError):
            message = f"attnfig: error: cannot write to standard output: {output.error.strerror}"
            print(message, file=sys.stderr)
        sys.exit(ending.code or 1)


def say(progress: str) -> None:
    """Prints a line about files that were written. Whoever closed standard output does not want it."""
    if sys.__stdout__ is not None:
        click.echo(progress)


def _as_text(output: _Output, original: TextIO | None) -> TextIO:
    if original and original.isatty():
        return original
    # A file's name need not fit the encoding of a pipe.
    encoding = original.encoding if original else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(output), encoding, "backslashreplace", line_buffering=True)
