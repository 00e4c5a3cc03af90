"""Builds one spec, and writes its files."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path

from attnfig import inputs, pipeline
from attnfig.backends.formats import ASSETS, COMMENT_SIGNS, FRAMES, FRAMES_RECORD, SUFFIXES
from attnfig.build.orders import Job, Options, Outcome, Writers, messages_of
from attnfig.build.writing import guard, guard_inputs, remove_stale, write_all
from attnfig.errors import Report, reporting
from attnfig.models.files import read_source
from attnfig.renderer import Drawn, Renderer


def build(job: Job, options: Options, writers: Writers) -> Outcome:
    """Whatever goes wrong is in the outcome, so that it stops no other spec."""
    report, is_figure, outputs = Report(options.strict), False, {}
    with inputs.recording() as read:
        try:
            with reporting(report):
                data = pipeline.read_spec(read_source(job.spec), options.overrides, report)
                is_figure = data.get("kind") is not None
                drawn = pipeline.draw(data, report, options.allow_raw)
                outputs = save(drawn, job.targets(options), options, report, read.files, writers)
        except MemoryError:
            report.error("there is not enough memory for this figure", hint="crop it, or lower -j")
        except Exception:
            import traceback

            hint = "this is a fault in attnfig; please report it with the spec"
            report.error(f"internal error\n{traceback.format_exc().rstrip()}", hint=hint)
    return Outcome(
        job,
        "failed" if report.n_errors else "built",
        messages_of(report, job.spec),
        {path: inputs.digest(content) for path, content in outputs.items()},
        read.files,
        read.bases,
        may_be_base=not is_figure,
    )


def unbuilt(job: Job, options: Options, message: str, hint: str | None = None) -> Outcome:
    """Fails a spec for a reason outside it. It is still read, to learn its kind and what it extends."""
    is_figure, report = False, Report()
    with inputs.recording() as read, reporting(own := Report()):
        is_figure = pipeline.read_spec(read_source(job.spec), options.overrides, own).get("kind") is not None
    report.error(message, hint=hint)
    return Outcome(job, "failed", messages_of(report, job.spec), {}, read.files, read.bases, not is_figure)


def rehearse(job: Job, options: Options) -> None:
    """Makes a figure in memory and drops it, so that its modules, fonts and templates are loaded."""
    report = Report()
    with reporting(report):
        data = pipeline.read_spec(read_source(job.spec), options.overrides, report)
        renderer = Renderer(pipeline.draw(data, report, options.allow_raw), dpi=options.dpi)
        for format in options.formats:
            renderer.output(format)


def save(
    drawn: Drawn,
    targets: dict[str, Path],
    options: Options,
    report: Report,
    sources: Collection[str],
    writers: Writers | None = None,
) -> dict[Path, bytes]:
    """Writes one figure and its frames in each format, or in none if one fails. Returns all the files.

    `sources` are the files that the figure is made from.
    """
    if not targets:
        return {}
    writers = writers or {}
    format, first = next(iter(targets.items()))
    name = first.name.removesuffix(SUFFIXES[format]) if first.name.endswith(SUFFIXES[format]) else first.stem
    renderer = Renderer(drawn, options.engine, options.dpi, name)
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
    guard_inputs([*files, *frames, *assets], sources)
    if frames or os.path.lexists(first.with_name(FRAMES_RECORD.format(name))):
        from attnfig.build.frames import FrameFolder

        earlier = FrameFolder(folder, first.with_name(FRAMES_RECORD.format(name)))
        recorded, stale = earlier.plan(frames, len(drawn.frames), targets, writers)
        write_all(written := assets | recorded | files)
        earlier.remove(stale)
    else:
        write_all(written := assets | files)
    if targets.keys() & {"tex", "tikz"}:
        remove_stale(first.with_name(name + ASSETS), assets)
    return written
