"""Finds the specs that paths name, and where each one's outputs go."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from attnfig.build.orders import Job

_SUFFIXES = (".yaml", ".yml")


def find_jobs(paths: Iterable[Path]) -> tuple[list[Job], list[Path]]:
    """Also the folders that hold no spec. Subfolders are mirrored, and a spec named twice is built once."""
    jobs: dict[str, Job] = {}
    empty = []
    for path in paths:
        specs = list(_specs_in(path)) if path.is_dir() else [path]
        if not specs:
            empty.append(path)
        for spec in specs:
            relative = spec.relative_to(path) if spec != path else Path(spec.name)
            jobs.setdefault(os.path.abspath(spec), Job(spec, relative.with_suffix("")))  # noqa: PTH100
    return list(jobs.values()), empty


def _specs_in(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield Path(root, name)
