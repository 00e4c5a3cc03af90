"""Runs a batch and says how it goes: under a progress bar on a terminal, and in plain lines elsewhere."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import click

from attnfig.backends.formats import FRAMES
from attnfig.build.batch import Batch
from attnfig.build.orders import Job, Options, Outcome
from attnfig.build.workers import Resident
from attnfig.errors import Problem
from attnfig.progress import CLEAR_LINE, at_work
from attnfig.streams import say

_BAR_WIDTH = 30


def batch_of(paths: Sequence[Path], n_jobs: int | None, **options: Any) -> Batch:
    return Batch(paths, Options(**options), n_jobs)


def build(batch: Batch, depfile: Path | None = None) -> bool:
    """Whether all went well."""
    return _round(batch, depfile)[1]


def keep_building(batch: Batch, depfile: Path | None) -> None:
    from attnfig.build.watch import Watcher

    watcher = Watcher(batch)
    with suppress(KeyboardInterrupt), Resident() as batch.resident:
        outcomes, _ = _round(batch, depfile)
        watcher.warm_up(outcomes)
        say("Watching for changes. Ctrl-C stops.")
        while True:
            outcomes, _ = _round(batch, depfile, watcher.wait(outcomes))


def build_gallery(batch: Batch) -> bool:
    from attnfig.build.gallery import write_page

    outcomes, is_good = _round(batch)
    folder = batch.options.folder
    figures = [(o.job.spec, o.job.stem, [*map(Path, o.bases)]) for o in outcomes if o.outputs]
    force, readers = batch.options.force, batch.readers(outcomes)
    write = partial(
        write_page, figures, folder, force=force, readers=readers, overrides=batch.options.overrides
    )
    if not (figures and _written(write)):
        return False
    say(f"wrote {folder / 'index.html'}")
    return is_good


def _round(
    batch: Batch, depfile: Path | None = None, settled: Mapping[Job, Outcome] | None = None
) -> tuple[list[Outcome], bool]:
    outcomes: list[Outcome] = []
    said: set[str] = set()
    for outcome in _with_progress(batch, settled):
        outcomes.append(outcome)
        _tell(outcome, batch.options, said)
    for note in batch.notes(outcomes):
        click.echo(note, err=True)
    counts = Counter(outcome.status for outcome in outcomes)
    is_good = not counts["failed"]
    if depfile:
        from attnfig.build.depfile import write_depfile

        is_good &= _written(lambda: write_depfile(depfile, outcomes, batch.options, batch.readers(outcomes)))
    if batch.options.formats:
        say(f"{counts['built']} built, {counts['unchanged']} unchanged, {counts['failed']} failed")
    return outcomes, is_good


def _with_progress(batch: Batch, settled: Mapping[Job, Outcome] | None) -> Iterator[Outcome]:
    """The bar is drawn while the batch works, and gone while an outcome is told."""
    total, outcomes = len(batch.jobs), batch.run(settled)
    for done in count():
        filled = _BAR_WIDTH * min(done, total) // max(total, 1)
        bar = f"[{'#' * filled:-<{_BAR_WIDTH}}] {done}/{total} " if total > 1 and sys.stderr.isatty() else ""
        try:
            if bar:
                click.echo(bar, nl=False, err=True)
            with at_work(bar):
                outcome = next(outcomes, None)
        finally:
            if bar:
                click.echo(CLEAR_LINE, nl=False, err=True)
        if outcome is None:
            return
        yield outcome


def _tell(outcome: Outcome, options: Options, said: set[str]) -> None:
    """A message about a file that many specs extend is said once."""
    spec = outcome.job.spec
    if outcome.status == "skipped":
        return
    for _, text in outcome.messages:
        if text not in said:
            said.add(text)
            click.echo(text, err=True)
    if outcome.status == "failed":
        if not any(text.startswith(f"{spec}:") for severity, text in outcome.messages if severity == "error"):
            click.echo(f"{spec}: failed", err=True)
    elif outcome.status == "built" and options.formats:
        frames = options.folder / f"{outcome.job.stem}{FRAMES}"
        has_frames = any(path.parent == frames for path in outcome.outputs)
        written = [*outcome.job.targets(options).values(), *[frames] * has_frames]
        say(f"{spec} -> {', '.join(map(str, written))}")
    elif not options.formats and all(severity == "note" for severity, _ in outcome.messages):
        say(f"{spec}: ok")


def _written(write: Callable[[], object]) -> bool:
    try:
        write()
    except Problem as problem:
        click.echo(problem.diagnostic.render("attnfig"), err=True)
        return False
    return True
