"""The Typst compiler inside the `typst` wheel. It needs no other program and no network."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import typst

from attnfig.backends.typst_syntax import array
from attnfig.backends.typst_text import TypstText
from attnfig.engines.font_folders import SANS_PACKAGE, font_folders
from attnfig.errors import Problem
from attnfig.text.measure import Extent

# Typst reports only a height. Beside a strut that stands on the baseline, the rest of that height is
# the descent; beside one that hangs from it, the ascent.
_MEASURE = """
set text(top-edge: "bounds", bottom-edge: "bounds")
context metadata(contents.map(body => {
  let standing = measure(box(height: 500em) + body)
  let hanging = measure(box(height: 500em, baseline: 500em) + body)
  (standing.width.pt() / 10, hanging.height.pt() / 10 - 500, standing.height.pt() / 10 - 500)
}))
"""


@cache
def font_set(installed: bool, *more_folders: str) -> typst.Fonts:
    """The embedded fonts and the sans load in 3 ms and all others in 75, so those load on demand."""
    folders = font_folders() if installed else font_folders(SANS_PACKAGE)
    return typst.Fonts(include_system_fonts=installed, font_paths=[*map(str, folders), *more_folders])


def _compiler(source: str, fonts: typst.Fonts) -> typst.Compiler:
    """The source has a name, since each nameless one uses up one of the 65,535 file ids of a process."""
    files: Any = {"main.typ": source.encode()}
    return typst.Compiler(files, font_paths=fonts)


def compile_source(
    source: str, format: Literal["pdf", "svg", "png"], fonts: typst.Fonts, dpi: float
) -> bytes:
    return compile_pages(source, format, fonts, dpi)[0]


def compile_pages(
    source: str, format: Literal["pdf", "svg", "png"], fonts: typst.Fonts, dpi: float = 72
) -> list[bytes]:
    """A file for each page, or one PDF of them all."""
    try:
        # PDF 1.5 without tags or a date gives repeatable bytes that pdflatex includes without a warning.
        output = _compiler(source, fonts).compile(
            format=format, ppi=dpi, pdf_standards=["1.5"], pdf_tags=False, timestamp=0
        )
    except typst.TypstError as error:
        raise Problem(f"Typst could not compile the figure: {error.message}") from None
    assert output is not None
    return [output] if isinstance(output, bytes) else output


def query(source: str, fonts: typst.Fonts) -> Any:
    """The value of the document's one `metadata` element."""
    try:
        return json.loads(_compiler(source, fonts).query("metadata", "value", one=True))
    except RuntimeError as error:
        raise Problem(f"Typst could not set a label: {error}") from None


def extents_of(
    contents: list[str], writer: TypstText, families: Sequence[str], fonts: typst.Fonts
) -> list[Extent]:
    """`writer` is the one that wrote the contents, so it knows the definitions that they need."""
    statements = [*writer.setup(families, "10pt"), f"let contents = {array(contents)}", _MEASURE]
    answer = query("#{" + "\n".join(statements) + "}", fonts)
    return [Extent(*(round(n, 4) for n in sizes)) for sizes in answer]
