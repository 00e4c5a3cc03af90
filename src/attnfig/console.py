"""Runs a batch and says how it goes: under a progress bar on a terminal, and in plain lines elsewhere."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from attnfig.backends.formats import FRAMES
from attnfig.build.batch import Batch
from attnfig.build.orders import Job, Options, Outcome
from attnfig.build.workers import Resident
from attnfig.errors import Problem
from attnfig.streams import say

_CLEAR_LINE = "\r\033[K"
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
    has_bar = len(batch.jobs) > 1 and sys.stderr.isatty()
    try:
        for outcome in _with_bar(batch, settled) if has_bar else batch.run(settled):
            outcomes.append(outcome)
            _tell(outcome, batch.options, said)
    finally:
        if has_bar:
            click.echo(_CLEAR_LINE, nl=False, err=True)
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


def _with_bar(batch: Batch, settled: Mapping[Job, Outcome] | None) -> Iterator[Outcome]:
    """The bar is drawn while the batch works, and gone while an outcome is told."""
    total = len(batch.jobs)

    def show(done: int) -> None:
        filled = _BAR_WIDTH * min(done, total) // total
        click.echo(f"[{'#' * filled:-<{_BAR_WIDTH}}] {done}/{total}", nl=False, err=True)

    show(0)
    for done, outcome in enumerate(batch.run(settled), 1):
        click.echo(_CLEAR_LINE, nl=False, err=True)
        yield outcome
        show(done)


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
