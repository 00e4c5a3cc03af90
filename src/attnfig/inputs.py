"""Notes what a figure is made from while it is made, for the cache, `--watch` and `--depfile`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Stamp = tuple[int, ...]
"""Changes whenever a file is written or replaced. A missing file's is empty."""


def stamp(path: str | Path) -> Stamp:
    try:
        found = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return ()
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def digest(content: bytes | Iterable[bytes], length: int = 32) -> str:
    hashed = hashlib.sha256()
    for piece in [content] if isinstance(content, bytes) else content:
        hashed.update(piece)
    return hashed.hexdigest()[:length]


class Inputs:
    def __init__(self) -> None:
        self.files: dict[str, Stamp] = {}
        """Each as it was before it was read, so that a change during the build shows afterwards."""
        self.bases: list[str] = []
        """Those of the files that the spec extends."""


_CURRENT: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def recording() -> Iterator[Inputs]:
    token = _CURRENT.set(inputs := Inputs())
    try:
        yield inputs
    finally:
        _CURRENT.reset(token)


def note(path: Path, is_base: bool = False) -> Stamp:
    """Gives the stamp that the file had when the figure first named it."""
    inputs = _CURRENT.get() or Inputs()
    if is_base:
        inputs.bases.append(str(path))
    return inputs.files.setdefault(str(path), stamp(path))
