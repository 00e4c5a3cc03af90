"""Builds or checks figures one after another. One that fails stops no other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attnfig import pipeline
from attnfig.backends.formats import ASSETS, COMMENT_SIGNS, SUFFIXES
from attnfig.build.discovery import Job, find_jobs
from attnfig.build.writing import guard, remove_stale, write_all
from attnfig.errors import Report, reporting
from attnfig.models.files import read_source


class Options(NamedTuple):
    formats: Sequence[str] = ()
    """With none, figures are only checked."""
    folder: Path = Path("build")
    engine: str = "embedded"
    overrides: Sequence[str] = ()
    dpi: float = 300
    strict: bool = False
    force: bool = False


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
        yield Outcome(job.spec, report, _build(job, options, report))


def _targets(job: Job, options: Options) -> dict[str, Path]:
    return {format: options.folder / f"{job.stem}{SUFFIXES[format]}" for format in options.formats}


def _build(job: Job, options: Options, report: Report) -> list[Path]:
    targets = _targets(job, options)
    with reporting(report):
        drawn = pipeline.draw(pipeline.read_spec(read_source(job.spec), options.overrides, report), report)
        return save(drawn, targets, options, report)
    return []


def save(drawn: pipeline.Drawn, targets: dict[str, Path], options: Options, report: Report) -> list[Path]:
    """Writes one figure in each of the formats, or in none if one fails."""
    format, first = next(iter(targets.items()), ("pdf", Path("figure.pdf")))
    name = first.name.removesuffix(SUFFIXES[format]) if first.name.endswith(SUFFIXES[format]) else first.stem
    renderer = pipeline.Renderer(drawn, options.engine, options.dpi, name)
    files = {path: renderer.output(format) for format, path in targets.items()}
    for format, path in targets.items():
        if format in COMMENT_SIGNS and not options.force:
            guard(path, report)
    report.stop_on_errors()
    assets = {first.parent / relative: content for relative, content in renderer.assets.items()}
    write_all(assets | files)
    if targets.keys() & {"tex", "tikz"}:
        remove_stale(first.with_name(name + ASSETS), assets)
    return list(files)
