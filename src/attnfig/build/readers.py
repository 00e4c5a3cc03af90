"""Which figure of a batch reads a file, known before any figure is written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attnfig import inputs
from attnfig.backends.formats import SUFFIXES
from attnfig.errors import Problem, Report

_VALUE = re.compile(r""""([^"]+)"|'([^']+)'|[:\[,-]\s*([^\s:,\[\]{}#"'][^:,\[\]{}#"]*)""")
"""What looks like a value in a line of YAML, quoted or plain."""


class _Use(NamedTuple):
    path: str
    spec: Path
    is_certain: bool


class Readers:
    """What a built figure reads is known. Of any other, only the files that its spec names are.

    A name may be a mere label, so that spec's data is loaded to find out, but only if the file is at stake.
    """

    def __init__(self, overrides: Sequence[str] = ()) -> None:
        self._overrides = overrides
        self._uses: dict[str, list[_Use]] = {}

    def add(self, spec: Path, names: Iterable[str | Path], is_certain: bool = True) -> None:
        for path in map(os.path.realpath, names):
            # Some file systems take Cat.png for cat.png.
            self._uses.setdefault(path.casefold(), []).append(_Use(path, spec, is_certain))

    def find(self, path: Path) -> Path | None:
        """A spec that reads the file, by any name or link."""
        real = os.path.realpath(path)
        for use in self._uses.get(real.casefold(), ()):
            if is_same_file(use.path, real) and (use.is_certain or self._may_read(use.spec, real)):
                return use.spec
        return None

    def guard(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if spec := self.find(path):
                # So that --watch tries again when that spec changes.
                inputs.note(spec)
                hint = "rename one of the files, or choose another folder with -o"
                raise Problem(f"{spec} reads {path}, and this would overwrite it", hint=hint)

    def _may_read(self, spec: Path, path: str) -> bool:
        """A spec with a mistake is taken to read all that it names."""
        from attnfig.diagrams.figure import resolve_spec
        from attnfig.pipeline import read_spec
        from attnfig.spec.files import read_source

        report = Report()
        with inputs.recording() as read, suppress(Exception):
            resolve_spec(read_spec(read_source(spec), self._overrides, report), report)
            return bool(report.n_errors) or any(is_same_file(name, path) for name in read.files)
        return True


def is_same_file(one: str | Path, other: str | Path) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def named_files(spec: Path, overrides: Sequence[str]) -> set[Path]:
    """The spec, its bases, and each value in them that names a file or could name an output."""
    from attnfig.pipeline import read_spec
    from attnfig.spec.fields import to_file
    from attnfig.spec.files import read_source

    # A pipe can be read only once.
    if not os.path.isfile(spec):  # noqa: PTH113
        return set()
    with inputs.recording() as read:
        try:
            for text in _texts(read_spec(read_source(spec), overrides, Report())):
                with suppress(Problem):
                    to_file(text)
        except Exception:
            # A typing mistake in a spec must not cost the files that it names.
            for source in map(Path, list(read.files)):
                with suppress(Problem):
                    for value in _VALUE.finditer("\n".join(read_source(source).lines).replace("\n", "#")):
                        inputs.note(source.parent / value[value.lastindex or 0].strip().replace("\0", ""))
    endings = tuple(SUFFIXES.values())
    paths = {Path(name) for name, stamp in read.files.items() if stamp or name.endswith(endings)}
    # A model's folder stands for its config.
    return {path / "config.json" if os.path.isdir(path) else path for path in paths}  # noqa: PTH112


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    # A matrix may have a million numbers, and none is a file.
    elif isinstance(value, str) and value.strip("0123456789.-+e"):
        yield value
