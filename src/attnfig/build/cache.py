"""Remembers what each figure was built from, so that only what has changed is built again.

An entry holds digests of the figure's inputs and of its outputs, under a digest of its own. So whatever
happens to it or to them, in a crash or in another build at the same time, the worst result is a rebuild.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from attnfig.backends.formats import PREAMBLES
from attnfig.build.orders import Job, Options, Outcome, Writers
from attnfig.build.toolchain import describe
from attnfig.build.writing import content_of, write_all
from attnfig.errors import Problem
from attnfig.inputs import Stamp, digest, stamp

FOLDER = ".attnfig-cache"
_TRUSTED_FROM = 4 << 20
"""A file of this size is not read again while its stamp is the same."""
_UNREAD_FROM = 256 << 20
"""One of this size has only its stamp, since a figure is built sooner than the file is read through."""

_State = tuple[str | None, Stamp | None]


class Cache:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.folder = options.folder / FOLDER
        self._digests: dict[tuple[str, Stamp], str | None] = {}

    def find(self, job: Job, writers: Writers) -> Outcome | None:
        """The earlier outcome, if it still holds."""
        if not self._options.formats:
            return None
        key, entry = self._key(job, writers), _read(self._path(job))
        if self._options.force or entry is None or entry["key"] != key:
            return None
        inputs = {name: stamp(name) for name in entry["inputs"]}
        if not all(self._is_as(state, name, inputs[name]) for name, state in entry["inputs"].items()):
            return None
        outputs = {self._options.folder / name: made for name, made in entry["outputs"].items()}
        if any(_file_digest(str(path)) != made for path, made in outputs.items()):
            return None
        found = Outcome(job, "unchanged", entry["messages"], outputs, inputs, entry["bases"])
        return found if outputs else found._replace(status="failed", may_be_base=True)

    def keep(self, outcome: Outcome, writers: Writers) -> None:
        """A figure that failed is tried again. A file with no kind is kept, or each run would parse it."""
        is_kept = outcome.status == "built" or (outcome.may_be_base and self.folder.is_dir())
        if not (self._options.formats and is_kept):
            return
        inputs = {name: self._state(name, before) for name, before in outcome.inputs.items()}
        if any(stamp(name) != before or not any(inputs[name]) for name, before in outcome.inputs.items()):
            return
        folder = self._options.folder
        entry = {
            "key": self._key(outcome.job, writers),
            "job": [*map(str, outcome.job)],
            "inputs": inputs,
            "outputs": {_name(path, folder): made for path, made in outcome.outputs.items()},
            "bases": outcome.bases,
            "messages": outcome.messages,
        }
        text = json.dumps(entry).encode()
        with suppress(Problem):
            sealed = digest(text).encode() + b"\n" + text
            write_all({self.folder / ".gitignore": b"*\n", self._path(outcome.job): sealed})

    def orphans(self, jobs: Sequence[Job]) -> Iterator[tuple[Path, Path]]:
        """Each spec that is gone, with an output of it that is still there and that no job writes."""
        if not (self._options.formats and self.folder.is_dir()):
            return
        current, stems = {self._path(job).name for job in jobs}, {str(job.stem) for job in jobs}
        others = sorted(path for path in self.folder.glob(".*") if path.name not in current)
        for entry in filter(None, map(_read, others)):
            spec, stem = entry.get("job", (None, None))
            if spec and stem not in stems and not stamp(spec):
                names = (
                    name for name in reversed(entry["outputs"]) if Path(name).name not in PREAMBLES.values()
                )
                outputs = (self._options.folder / name for name in names)
                yield from ((Path(spec), path) for path in islice(filter(stamp, outputs), 1))

    def _path(self, job: Job) -> Path:
        """Hidden like its folder, so that a search for the outputs does not find it."""
        return self.folder / f".{digest(ascii((str(job.stem), sorted(self._options.formats))).encode())}"

    def _key(self, job: Job, writers: Writers) -> str:
        rivals = sorted(map(str, writers))
        return digest(ascii((self._settings, str(job.spec), rivals)).encode())

    @cached_property
    def _settings(self) -> str:
        """Taken once and before any build, as the code and the fonts that a process loads are."""
        options = self._options
        dpi = options.dpi if {"png", "gif", "apng"} & {*options.formats} else None
        switches = options.strict, options.allow_raw, options.shared_preamble
        chosen = options.engine, list(options.overrides), dpi, switches
        return digest(ascii((chosen, describe(options.engine, options.formats))).encode())

    def _state(self, name: str, now: Stamp) -> _State:
        """Both are None for what cannot be read twice, such as a pipe."""
        is_large = bool(now) and now[0] >= _TRUSTED_FROM
        return self._digest(name, now), now if is_large else None

    def _is_as(self, state: _State, name: str, now: Stamp) -> bool:
        content, earlier = state
        if earlier and tuple(earlier) == now:
            return True
        return content is not None and content == self._digest(name, now)

    def _digest(self, name: str, now: Stamp) -> str | None:
        if (name, now) not in self._digests:
            self._digests[name, now] = None if now and now[0] >= _UNREAD_FROM else _file_digest(name)
        return self._digests[name, now]


def recorded_digests(folder: Path, path: Path) -> list[str]:
    """What an output in the output folder was last written with, for each set of formats."""
    entries, name = filter(None, map(_read, (folder / FOLDER).glob(".*"))), _name(path, folder)
    return [entry["outputs"][name] for entry in entries if name in entry["outputs"]]


def _name(path: Path, folder: Path) -> str:
    """The images of a linked source may lie outside the output folder."""
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _read(path: Path) -> Any:
    seal, _, text = (content_of(path) or b"").partition(b"\n")
    return json.loads(text) if seal == digest(text).encode() else None


def _file_digest(name: str) -> str | None:
    if not os.path.isfile(name):  # noqa: PTH113
        return "missing" if not stamp(name) else "folder" if Path(name).is_dir() else None
    try:
        with open(name, "rb", buffering=0) as file:  # noqa: PTH123
            return digest(iter(lambda: file.read(1 << 18), b""))
    except OSError:
        return None
