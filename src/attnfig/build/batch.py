"""Builds or checks many specs: those that have changed, side by side. One that fails stops no other."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from attnfig.backends.formats import ASSETS, FRAMES
from attnfig.build.cache import Cache
from attnfig.build.orders import Job, Options, Others, Outcome, Writers
from attnfig.build.readers import Readers, named_files
from attnfig.build.workers import Resident, build_all, can_fork
from attnfig.build.writing import remove_orphans
from attnfig.errors import Diagnostic


class Batch:
    def __init__(self, paths: Sequence[Path], options: Options, n_jobs: int | None = None) -> None:
        self.paths, self.options, self._n_jobs = paths, options, n_jobs
        self._cache = Cache(options)
        self.jobs, self._empty = _find_jobs(paths)
        self.resident: Resident | None = None
        """With one, no figure is built in this process, which so outlives any crash."""

    def readers(self, outcomes: Iterable[Outcome], unbuilt: Iterable[Job] = ()) -> Readers:
        """A figure that failed may have stopped before it came to all its files."""
        readers, unknown = Readers(self.options.overrides), list(unbuilt)
        for outcome in outcomes:
            readers.add(outcome.job.spec, outcome.inputs)
            if outcome.status == "failed":
                unknown.append(outcome.job)
        for job in unknown:
            readers.add(job.spec, named_files(job.spec, self.options.overrides), is_certain=False)
        return readers

    def look_again(self) -> bool:
        """Whether specs have come or gone."""
        before = self.jobs
        self.jobs, self._empty = _find_jobs(self.paths)
        return self.jobs != before

    def run(self, settled: Mapping[Job, Outcome] | None = None) -> Iterator[Outcome]:
        """An outcome for each job. The `settled` ones are taken as they are."""
        for folder in self._empty:
            message = Diagnostic("this folder holds no .yaml or .yml file").render(str(folder))
            yield Outcome(Job(folder, folder), "failed", [("error", message)])
        outcomes = []
        for outcome in self._outcomes(settled or {}):
            outcomes.append(outcome)
            if not outcome.may_be_base:
                yield outcome
        extended = _extended(outcomes)
        for outcome in outcomes:
            if outcome.may_be_base:
                is_base = os.path.realpath(outcome.job.spec) in extended
                yield outcome._replace(status="skipped" if is_base else "failed")

    def notes(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        """What shows only when the batch is seen as a whole."""
        for spec, output in self._cache.orphans(self.jobs):
            if any(spec.is_relative_to(path) for path in self.paths):
                hint = "delete it, or a paper may go on showing the old figure"
                yield Diagnostic(f"its spec, {spec}, is gone", None, hint, "note").render(str(output))
        failed = [o.job.spec for o in outcomes if o.status == "failed" and not o.may_be_base]
        bases = _extended(outcomes) if failed else set()
        for spec in (spec for spec in failed if os.path.realpath(spec) in bases):
            message = 'other specs extend this one, but it has a "kind", so it is built too'
            hint = "if it is only a base, move its kind to the specs that extend it"
            yield Diagnostic(message, None, hint, "note").render(str(spec))

    def _outcomes(self, settled: Mapping[Job, Outcome]) -> Iterator[Outcome]:
        targets = {job: list(job.targets(self.options).values()) for job in self.jobs}
        clashes = self._clashes(targets)
        among_frames = {
            path: specs for path, specs in _writers(targets).items() if path.parent.suffix in (FRAMES, ASSETS)
        }
        known = {
            job: settled.get(job) or clashes.get(job) or self._cache.find(job, among_frames)
            for job in targets
        }
        stale = [job for job, outcome in known.items() if outcome is None]
        may_fork, readers = can_fork(), Readers()
        if stale and self.options.formats:
            self._tidy(stale)
            # A figure knows its own files, so one that is built alone need not be read beforehand.
            readers = self.readers(filter(None, known.values()), stale if len(stale) > 1 else ())
        others = Others(among_frames, readers)
        built = build_all(stale, self.options, others, self._n_jobs, may_fork, self.resident)
        try:
            for outcome in known.values():
                if outcome is None:
                    self._cache.keep(outcome := next(built), among_frames)
                yield outcome
        finally:
            built.close()

    def _clashes(self, targets: Mapping[Job, list[Path]]) -> dict[Job, Outcome]:
        """A base writes nothing, so two folders may each have a style.yaml."""
        if not (rivals := _rivals(targets)):
            return {}
        from attnfig.build.figure import unbuilt

        hint = "rename one of the two specs"
        failed = {job: unbuilt(job, self.options, message, hint) for job, message in rivals.items()}
        rivals = _rivals({job: targets[job] for job, outcome in failed.items() if not outcome.may_be_base})
        return {job: unbuilt(job, self.options, message, hint) for job, message in rivals.items()}

    def _tidy(self, jobs: list[Job]) -> None:
        stems = [self.options.folder / job.stem for job in jobs]
        beside = (Path(f"{stem}{suffix}") for stem in stems for suffix in (FRAMES, ASSETS))
        targets = (target for job in jobs for target in job.targets(self.options).values())
        linked = (Path(os.path.realpath(target)).parent for target in targets if os.path.islink(target))  # noqa: PTH114
        for folder in {*(stem.parent for stem in stems), *beside, *linked, self._cache.folder}:
            remove_orphans(folder)


def _find_jobs(paths: Iterable[Path]) -> tuple[list[Job], list[Path]]:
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
            if name.lower().endswith((".yaml", ".yml")) and not name.startswith("."):
                yield Path(root, name)


def _extended(outcomes: Sequence[Outcome]) -> set[str]:
    """What the figures extend. Files that only extend each other are no one's bases, so their cycle shows."""
    named = {os.path.realpath(base) for base in {base for outcome in outcomes for base in outcome.bases}}
    figures = (o for o in outcomes if not (o.may_be_base and os.path.realpath(o.job.spec) in named))
    return {os.path.realpath(base) for base in {base for outcome in figures for base in outcome.bases}}


def _writers(targets: Mapping[Job, list[Path]]) -> Writers:
    writers: dict[Path, list[Path]] = {}
    for job, paths in targets.items():
        for target in paths:
            writers.setdefault(target, []).append(job.spec)
    return writers


def _rivals(targets: Mapping[Job, list[Path]]) -> dict[Job, str]:
    """Links may give one file several names."""
    real = {path: Path(os.path.realpath(path)) for paths in targets.values() for path in paths}
    writers = _writers({job: [real[path] for path in paths] for job, paths in targets.items()})
    return {
        job: f"{spec} would write {target} too"
        for job, paths in targets.items()
        for target in reversed(paths)
        for spec in writers[real[target]]
        if spec != job.spec
    }
