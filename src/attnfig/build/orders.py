"""What a build is asked for, and what comes of each spec."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from attnfig.backends.formats import SUFFIXES
from attnfig.build.readers import Readers
from attnfig.errors import Report
from attnfig.inputs import Stamp

Status = Literal["built", "unchanged", "failed", "skipped"]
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
    shared_preamble: bool = False


class Job(NamedTuple):
    spec: Path
    stem: Path
    """The outputs' name without a suffix, under the output folder."""

    def targets(self, options: Options) -> dict[str, Path]:
        return {format: options.folder / f"{self.stem}{SUFFIXES[format]}" for format in options.formats}


class Others(NamedTuple):
    """The files of the rest of a batch, which a figure must leave alone."""

    writers: Writers
    readers: Readers


class Outcome(NamedTuple):
    job: Job
    status: Status
    messages: Sequence[Sequence[str]] = ()
    """The severity and the text of each."""
    outputs: Mapping[Path, str] = {}
    """The digest of each file as it was written, frames and images too."""
    inputs: Mapping[str, Stamp] = {}
    bases: Sequence[str] = ()
    may_be_base: bool = False
    """It failed before it showed a kind, which is no fault in a file that another extends."""


def messages_of(report: Report, spec: Path) -> list[tuple[str, str]]:
    """A warning that points into a shared file, such as at its `width`, also names the spec."""
    messages: list[tuple[str, str]] = []
    for diagnostic in report.diagnostics:
        text = diagnostic.render(str(spec))
        if diagnostic.severity == "warning" and not text.startswith(f"{spec}:"):
            text += f"\n  in: {spec}"
        messages.append((diagnostic.severity, text))
    return messages
