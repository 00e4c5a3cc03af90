"""Waits until a batch has work to do again."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path

from attnfig.build.batch import Batch
from attnfig.build.orders import Job, Outcome
from attnfig.inputs import Stamp, stamp

_QUIET_MS = 5
"""An editor may save in several steps, so a change counts once nothing has followed it for this long."""
_POLL_MS = 400


class Watcher:
    """The system's events only wake it. What changed is told by the files' stamps, which it also compares
    when no event comes, as on a network drive.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._folders: set[Path] = set()
        self._wakes = _wakes(self._folders)

    def wait(self, outcomes: Iterable[Outcome]) -> dict[Job, Outcome]:
        """Returns at a change, with the outcomes that it leaves as they are."""
        stamps = [(outcome, self._stamps(outcome)) for outcome in outcomes]
        folders = {Path(name).parent for outcome, _ in stamps for name in outcome.inputs}
        folders = {folder for folder in (*folders, *self._batch.paths) if os.path.isdir(folder)}  # noqa: PTH112
        if folders != self._folders:
            self._wakes.close()
            self._folders, self._wakes = folders, _wakes(folders)
        while not self._batch.look_again():
            kept = [outcome for outcome, files in stamps if all(stamp(f) == was for f, was in files.items())]
            if len(kept) < len(stamps):
                return {outcome.job: _settled(outcome) for outcome in kept}
            next(self._wakes)
        return {}

    def warm_up(self, outcomes: Iterable[Outcome]) -> None:
        """Loads what the spec that was saved last needs, since it is the likeliest to be saved next."""
        good = [outcome for outcome in outcomes if outcome.outputs]
        if good and self._batch.resident:
            latest = max(good, key=lambda outcome: outcome.inputs[str(outcome.job.spec)][1:2])
            self._batch.resident.rehearse(latest.job, self._batch.options)

    def _stamps(self, outcome: Outcome) -> dict[str, Stamp]:
        made = map(str, (*outcome.outputs, *outcome.job.targets(self._batch.options).values()))
        spec = str(outcome.job.spec)
        return {spec: stamp(spec), **{name: stamp(name) for name in made}, **outcome.inputs}


def _settled(outcome: Outcome) -> Outcome:
    """Its errors are said again, so that they stay in sight."""
    if outcome.status in ("built", "unchanged"):
        return outcome._replace(status="unchanged", messages=())
    return outcome


def _wakes(folders: set[Path]) -> Generator[object, None, None]:
    import watchfiles

    # The system may refuse, when a folder has just gone or it has no watches left.
    with suppress(OSError, RuntimeError, ValueError):
        yield from watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_POLL_MS,
            step=_QUIET_MS,
            rust_timeout=_POLL_MS,
            yield_on_timeout=True,
            recursive=False,
        )
    while True:
        time.sleep(_POLL_MS / 1000)
        yield None
