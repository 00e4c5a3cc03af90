"""Finds the specs that paths name, and where each one's outputs go."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SUFFIXES = (".yaml", ".yml")


class Job(NamedTuple):
    spec: Path
    stem: Path
    """The outputs' name without a suffix, under the output folder."""


def find_jobs(paths: Iterable[Path]) -> list[Job]:
    """A folder's subfolders are mirrored. A spec that is named twice is built once."""
    jobs: dict[Path, Job] = {}
    for path in paths:
        for spec in _specs_in(path) if path.is_dir() else [path]:
            relative = spec.relative_to(path) if spec != path else Path(spec.name)
            jobs.setdefault(spec.absolute(), Job(spec, relative.with_suffix("")))
    return list(jobs.values())


def _specs_in(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield Path(root, name)
