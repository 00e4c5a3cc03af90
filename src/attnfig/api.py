"""The Python interface: `figure`, the `Figure` that it returns, and `Error`."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attnfig import inputs, pipeline
from attnfig.backends.formats import SUFFIXES
from attnfig.build.orders import Options
from attnfig.build.saving import save
from attnfig.data.tokenizer import lending
from attnfig.engines import ENGINES
from attnfig.errors import Report, reporting
from attnfig.renderer import Drawn, Renderer
from attnfig.spec.extends import extended
from attnfig.spec.files import read_source
from attnfig.spec.nodes import merged
from attnfig.spec.python import as_nodes


class Error(Exception):
    """A bad spec, bad data or a failed engine. Its text holds all the messages."""


class Figure:
    """A figure that is laid out. A notebook shows it as an SVG."""

    def __init__(self, drawn: Drawn, name: str, strict: bool, sources: list[str]) -> None:
        self._drawn, self._name, self._strict, self._sources = drawn, name, strict, sources
        self.notes: list[str] = []
        """What was assumed, such as the axes of an array, and what a venue asks of the saved files."""

    def save(
        self, path: str | os.PathLike[str], *, engine: str = "embedded", dpi: int = 300, force: bool = False
    ) -> Path:
        """Writes the format that the name's ending stands for, and any frames, as `attnfig build` does."""
        target = Path(path)
        formats = [format for format, suffix in SUFFIXES.items() if target.name.lower().endswith(suffix)]
        if not formats:
            raise Error(f"the name must end in one of {', '.join(SUFFIXES.values())}")
        if engine not in ENGINES or dpi < 1:
            raise Error(f"dpi is at least 1, and the engines are {', '.join(ENGINES)}")
        options = Options(engine=engine, dpi=dpi, force=force)
        report, targets = (
            Report(self._strict),
            {max(formats, key=lambda format: len(SUFFIXES[format])): target},
        )
        with _raising(report, self._name):
            save(self._drawn, targets, options, report, self._sources)
        self._tell(report)
        return target

    def numbers(self) -> dict[str, Any]:
        """The tables behind the figure, as in the format `numbers`."""
        tables: dict[str, Any] = json.loads(Renderer(self._drawn).output("numbers"))
        return tables

    @property
    def caption(self) -> str:
        """The small print, as in the format `caption`."""
        return self._drawn.scene.caption

    def _repr_svg_(self) -> str:
        with _raising(Report(), self._name):
            return Renderer(self._drawn).output("svg").decode()

    def _tell(self, report: Report) -> None:
        for diagnostic in report.diagnostics:
            if diagnostic.severity == "warning":
                warnings.warn(diagnostic.render(self._name), stacklevel=3)
            elif diagnostic.message not in self.notes:
                self.notes.append(diagnostic.message)
                # Printed, since a warning would stop a program that turns warnings into errors.
                print(diagnostic.render(self._name), file=sys.stderr)


def figure(
    spec: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    /,
    *,
    strict: bool = False,
    allow_raw: bool = False,
    tokenizer: object = None,
    **keys: Any,
) -> Figure:
    """Draws a spec: a path, a dict, keyword arguments, or one of the first two with the last laid over it.

    `data` and `weights` may be arrays in memory. Warnings are Python warnings, or with `strict` errors.
    A Hugging Face `tokenizer` turns ids into tokens: those that are given, and those that `generate()` wrote.
    """
    name = os.fspath(spec) if isinstance(spec, str | os.PathLike) else "spec"
    report = Report(strict)
    with inputs.recording() as read, _raising(report, name):
        with lending(tokenizer, report):
            if isinstance(spec, str | os.PathLike):
                base = pipeline.read_spec(read_source(Path(spec)), (), report)
            else:
                base = extended(as_nodes(spec or {}), report)
            drawn = pipeline.draw(extended(merged(base, as_nodes(keys)), report), report, allow_raw)
        report.stop_on_errors()
    made = Figure(drawn, name, strict, [*map(os.path.realpath, read.files)])
    made._tell(report)
    return made


@contextmanager
def _raising(report: Report, name: str) -> Iterator[None]:
    with reporting(report):
        yield
        return
    raise Error("\n".join(d.render(name) for d in report.diagnostics if d.severity != "note")) from None
