"""The Typst compiler inside the `typst` wheel. It needs no other program and no network."""

from __future__ import annotations

import json
from functools import cache
from typing import Any, Literal

import typst

from attnfig.errors import Problem


@cache
def font_set(installed: bool) -> typst.Fonts:
    """The embedded fonts load in 3 ms and the installed ones in 75, so those wait until they are needed."""
    return typst.Fonts(include_system_fonts=installed)


def compile_source(
    source: str, format: Literal["pdf", "svg", "png"], fonts: typst.Fonts, dpi: float
) -> bytes:
    try:
        # PDF 1.5 without tags or a date gives repeatable bytes that pdflatex includes without a warning.
        output = typst.Compiler(font_paths=fonts).compile(
            source.encode(), format=format, ppi=dpi, pdf_standards=["1.5"], pdf_tags=False, timestamp=0
        )
    except typst.TypstError as error:
        raise Problem(f"Typst could not compile the figure: {error.message}") from None
    assert output is not None
    return output if isinstance(output, bytes) else output[0]


def query(source: str, fonts: typst.Fonts) -> Any:
    """The value of the document's one `metadata` element."""
    try:
        return json.loads(
            typst.Compiler(source.encode(), font_paths=fonts).query("metadata", "value", one=True)
        )
    except RuntimeError as error:
        raise Problem(f"Typst could not set a label: {error}") from None
