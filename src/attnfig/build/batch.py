"""Builds or checks figures one after another. One that fails stops no other."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attnfig import pipeline
from attnfig.backends.formats import ASSETS, COMMENT_SIGNS, FRAMES, FRAMES_RECORD, SUFFIXES
from attnfig.build.discovery import Job, find_jobs
from attnfig.build.writing import guard, remove_stale, write_all
from attnfig.errors import Report, reporting
from attnfig.models.files import read_source

Writers = Mapping[Path, list[Path]]
"""The specs of a batch, by the finished figures that they write."""


class Options(NamedTuple):
    formats: Sequence[str] = ()
    """With none, figures are only checked."""
    folder: Path = Path("build")
    engine: str = "embedded"
    overrides: Sequence[str] = ()
    dpi: float = 300
    strict: bool = False
    force: bool = False
    allow_raw: bool = False


class Outcome(NamedTuple):
    spec: Path
    report: Report
    written: list[Path]


def run(paths: Sequence[Path], options: Options) -> Iterator[Outcome]:
    for path in paths:
        if path.is_dir() and not find_jobs([path]):
            report = Report()
            report.error("this folder holds no .yaml or .yml file")
            yield Outcome(path, report, [])
    jobs = find_jobs(paths)
    writers: dict[Path, list[Path]] = {}
    for job in jobs:
        for target in _targets(job, options).values():
            writers.setdefault(target, []).append(job.spec)
    for job in jobs:
        report = Report(options.strict)
        for target in _targets(job, options).values():
            if rivals := [spec for spec in writers[target] if spec != job.spec]:
                report.error(f"{rivals[0]} would write {target} too", hint="rename one of the two specs")
                break
        yield Outcome(job.spec, report, _build(job, options, report, writers))


def _targets(job: Job, options: Options) -> dict[str, Path]:
    return {format: options.folder / f"{job.stem}{SUFFIXES[format]}" for format in options.formats}


def _build(job: Job, options: Options, report: Report, writers: Writers) -> list[Path]:
    targets = _targets(job, options)
    with reporting(report):
        drawn = pipeline.draw(
            pipeline.read_spec(read_source(job.spec), options.overrides, report), report, options.allow_raw
        )
        return save(drawn, targets, options, report, writers)
    return []


def save(
    drawn: pipeline.Drawn,
    targets: dict[str, Path],
    options: Options,
    report: Report,
    writers: Writers | None = None,
) -> list[Path]:
    """Writes one figure and its frames in each of the formats, or in none if one fails."""
    if not targets:
        return []
    writers = writers or {}
    format, first = next(iter(targets.items()))
    name = first.name.removesuffix(SUFFIXES[format]) if first.name.endswith(SUFFIXES[format]) else first.stem
    renderer = pipeline.Renderer(drawn, options.engine, options.dpi, name)
    renderer.advise(targets, report)
    report.stop_on_errors()
    files = {path: renderer.output(format) for format, path in targets.items()}
    folder = first.with_name(name + FRAMES)
    frames: dict[Path, bytes] = {}
    for format, path in targets.items():
        outputs = renderer.frame_outputs(format, files[path]) if drawn.frames else []
        numbered = {folder / f"{n}{SUFFIXES[format]}": output for n, output in enumerate(outputs, 1)}
        frames |= numbered
        for source in (path, *numbered) if format in COMMENT_SIGNS and not options.force else ():
            guard(source, report)
    if clash := next((path for path in frames if path in writers), None):
        report.error(f"{writers[clash][0]} would write {clash} too", hint="rename one of the two specs")
    report.stop_on_errors()
    frames |= {folder / relative: png for frame in renderer.frames for relative, png in frame.assets.items()}
    assets = {first.parent / relative: content for relative, content in renderer.assets.items()}
    if frames or os.path.lexists(first.with_name(FRAMES_RECORD.format(name))):
        from attnfig.build.frames import FrameFolder

        earlier = FrameFolder(folder, first.with_name(FRAMES_RECORD.format(name)))
        recorded, stale = earlier.plan(frames, len(drawn.frames), targets, writers)
        write_all(assets | recorded | files)
        earlier.remove(stale)
    else:
        write_all(assets | files)
    if targets.keys() & {"tex", "tikz"}:
        remove_stale(first.with_name(name + ASSETS), assets)
    return [*files, *([folder] if frames else [])]
