"""Builds one spec, and writes its files."""

from __future__ import annotations

from contextlib import suppress

from attnfig import inputs, pipeline
from attnfig.build.orders import Job, Options, Others, Outcome, Status, messages_of
from attnfig.build.readers import named_files
from attnfig.build.saving import save
from attnfig.errors import Report, reporting
from attnfig.renderer import Renderer
from attnfig.spec.files import read_source


def build(job: Job, options: Options, others: Others) -> Outcome:
    """Whatever goes wrong is in the outcome, so that it stops no other spec."""
    report, is_figure, outputs = Report(options.strict), False, {}
    with inputs.recording() as read:
        try:
            with reporting(report):
                data = pipeline.read_spec(read_source(job.spec), options.overrides, report)
                is_figure = data.get("kind") is not None
                drawn = pipeline.draw(data, report, options.allow_raw)
                outputs = save(drawn, job.targets(options), options, report, read.files, others)
        except MemoryError:
            report.error("there is not enough memory for this figure", hint="crop it, or lower -j")
        except Exception:
            import traceback

            hint = "this is a fault in attnfig; please report it with the spec"
            report.error(f"internal error\n{traceback.format_exc().rstrip()}", hint=hint)
    digests = {path: inputs.digest(content) for path, content in outputs.items()}
    status: Status = "failed" if report.n_errors else "built"
    return Outcome(job, status, messages_of(report, job.spec), digests, read.files, read.bases, not is_figure)


def unbuilt(job: Job, options: Options, message: str, hint: str | None = None) -> Outcome:
    """Fails a spec for a reason outside it. It is still read, to learn its kind and which files it needs."""
    is_figure, report = False, Report()
    with inputs.recording() as read, suppress(Exception):
        for path in sorted(named_files(job.spec, options.overrides)):
            if inputs.stamp(path):
                inputs.note(path)
        data = pipeline.read_spec(read_source(job.spec), options.overrides, Report())
        is_figure = data.get("kind") is not None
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
