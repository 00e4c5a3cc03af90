"""A spec that stands in a document: where it is, and what it draws."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from attnfig import inputs, pipeline
from attnfig.errors import Diagnostic, Report, Source, reporting
from attnfig.renderer import Renderer


class Drawing(NamedTuple):
    outputs: dict[str, bytes]
    """By format. Empty after an error."""
    alt: str
    diagnostics: list[Diagnostic]
    files: list[Path]
    """Those that the spec names, even if they are missing."""


def locate(spec: str, document: Path, first_line: int) -> Source:
    """The spec, moved to the lines and columns at which the document has it, from `first_line` on.

    The tools give a block's text without its exact place, so it is looked up in the file.
    """
    if not spec.strip():
        return Source(str(document), "\n" * first_line, document.parent)
    lines = spec.strip("\n").split("\n")
    wanted = [_unspaced(line) for line in lines]
    typed = read_document(document).split("\n")
    for start in range(first_line - 1, len(typed) - len(lines) + 1):
        if all(_unspaced(typed[start + n]) == line for n, line in enumerate(wanted)):
            indent = " " * (len(typed[start].rstrip()) - len(lines[0].rstrip()))
            # YAML takes a uniform indent, except before the signs that start and end a document.
            moved = (line if line.startswith(("---", "...")) else indent + line for line in lines)
            return Source(str(document), "\n" * start + "\n".join(moved) + "\n", document.parent)
    # The block was generated or included, so its lines can only be counted from its own start.
    return Source(f"{document} (attnfig block)", spec, document.parent)


def read_document(document: Path) -> str:
    """Empty if there is no such file, as for a page that a plugin generates."""
    try:
        return document.read_text("utf-8-sig", errors="replace")
    except OSError:
        return ""


def draw(source: Source, formats: Collection[str]) -> Drawing:
    report, outputs, alt = Report(), {}, ""
    report.block = source
    with inputs.recording() as read, reporting(report):
        renderer = Renderer(pipeline.draw(pipeline.read_spec(source, (), report), report))
        renderer.advise(formats, report)
        report.stop_on_errors()
        outputs, alt = {format: renderer.output(format) for format in formats}, renderer.scene.alt
    return Drawing(outputs, alt, report.diagnostics, [Path(name).absolute() for name in read.files])


def _unspaced(line: str) -> str:
    """Tools strip indents and the signs of a quotation, and expand tabs, so none of them is compared."""
    return re.sub(r"^[\s>]+|\s", "", line)
