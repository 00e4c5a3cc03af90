"""Reads parts of a file that another program may be saving at the same time.

Nothing is mapped, since a mapped file that is cut short kills the process, and nothing stays open.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attnfig import inputs
from attnfig.data.readers.base import check_length
from attnfig.errors import Problem


class DataFile:
    """One version of a file: the one that was there when the figure first named it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = inputs.note(path)
        self._last_read = ((0, 0), b"")

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Refuses what was read inside if the file has changed. The change also explains any other error."""
        try:
            yield
        finally:
            if inputs.stamp(self.path) != self._stamp:
                raise Problem("it changed while it was being read", hint="build again once it is saved")

    def read(self, offset: int, length: int) -> bytes:
        if self._last_read[0] != (offset, length):
            with self.unchanged(), self.path.open("rb") as file:
                check_length(length, self.size - offset, "a part of it")
                file.seek(offset)
                self._last_read = ((offset, length), file.read(length))
        return self._last_read[1]
