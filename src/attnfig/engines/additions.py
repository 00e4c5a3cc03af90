"""What there is to say about `raw`: which outputs lack it, and where it made an engine fail."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from attnfig.backends.dialect import node_names
from attnfig.backends.formats import OF_CONTENT
from attnfig.engines.programs import Failure
from attnfig.errors import Mark, Problem, Report, choices_hint
from attnfig.scene import Addition, Scene
from attnfig.scene.primitives import named_shapes

_OF_SOURCE = {"tex": "tikz", "tikz": "tikz", "beamer": "tikz", "typ": "typst", "typ-plain": None}
_WITHOUT_RAW = ("svg-text", "svg-animated", "drawio")
_OF_ENGINE = {"embedded": None, "typst": "typst"}
_WAYS = {"tikz": ("--engine latex", "-f tikz"), "typst": ("--engine typst", "-f typ")}
_UNKNOWN_NODE = re.compile(r"No shape named `?([^' ]+)|Anchor '([^']+)' not|Unknown element '([^']+)'")


def warn_of_omissions(
    scene: Scene, engine: str, formats: Collection[str], mark: Mark | None, report: Report
) -> None:
    for format in formats:
        if format in _WITHOUT_RAW:
            hint = 'remove "raw", or use a format that TeX or Typst compiles'
            report.error(f'the format {format} cannot hold "raw"', mark, hint)
            continue
        is_source = format in _OF_SOURCE
        language = _OF_SOURCE[format] if is_source else _OF_ENGINE.get(engine, "tikz")
        if format in OF_CONTENT or scene.addition(language):
            continue
        what = f"the format {format}" if is_source else f"the engine {engine}"
        ways = " or ".join(_WAYS[addition.language][is_source] for addition in scene.additions)
        hint = f"use {ways}" + (f', or add "{language}" to "raw"' if language else "")
        report.warn(f'{what} cannot draw this "raw", and leaves it out', mark, hint)


@contextmanager
def blaming(scene: Scene, engine: str, place: Callable[[str], Mark | None]) -> Iterator[None]:
    """attnfig's own source compiles, so an engine that fails on a figure with an addition fails on that."""
    try:
        yield
    except Failure as failure:
        addition = scene.addition(_OF_ENGINE.get(engine, "tikz"))
        if addition is None:
            raise
        hint = f'mend "{addition.language}" in "raw"'
        if unknown := _UNKNOWN_NODE.search(str(failure)):
            ids = named_shapes(addition.places)
            names = [name for id, name in node_names(ids).items() if not re.search("[# ]", id)]
            hint += "; " + choices_hint(unknown[unknown.lastindex or 0], names, "nodes")
        raise Problem(str(failure), _mark(addition, failure.line, place(addition.language)), hint) from None


def _mark(addition: Addition, line: str | None, start: Mark | None) -> Mark | None:
    """The line in the spec, where the addition is a block of lines there. Otherwise its start."""
    wanted = (line or "").strip()
    if start and wanted:
        for number in range(start.line + 1, start.line + addition.source.count("\n") + 2):
            if (typed := start.source.line(number)).strip() == wanted:
                return Mark(start.source, number, typed.index(wanted) + 1)
    return start
