"""One figure, through the stages in order: YAML, model, resolved, scene, source, picture."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

from attnfig.backends.formats import COMMENT_SIGNS
from attnfig.diagrams import KINDS
from attnfig.diagrams.figure import resolve_spec
from attnfig.engines.fonts import FontBook, font_advice
from attnfig.engines.measuring import TypstMeasurer
from attnfig.errors import Mark, Problem, Report, Source, name_character
from attnfig.layout.figure import lay_out
from attnfig.models.common import Figure
from attnfig.models.loader import load
from attnfig.models.nodes import Mapping, mark_of
from attnfig.models.overrides import overridden
from attnfig.scene import Scene
from attnfig.themes import Theme

_MOST_MISSING = 5


class Drawn(NamedTuple):
    spec: Figure
    scene: Scene
    fonts: FontBook


def read_spec(source: Source, overrides: Sequence[str], report: Report) -> Mapping:
    data = load(source, report)
    if not isinstance(data, Mapping):
        hint = f"start with a line such as kind: {next(iter(KINDS))}, with a space after the colon"
        raise Problem(
            "the spec is empty" if data is None else "a spec is a mapping of keys", mark_of(data), hint
        )
    for assignment in overrides:
        data = overridden(data, assignment, report)
    return data


def draw(data: Mapping, report: Report) -> Drawn:
    figure = resolve_spec(data, report)
    spec = figure.spec
    theme = Theme(spec.theme.base, spec.theme.colors) if spec.theme else Theme()
    fonts = FontBook(spec.font or theme.font, spec.place("font" if spec.font else "theme"), report)
    try:
        scene = lay_out(spec, figure.draw, theme, TypstMeasurer(fonts), report)
    finally:
        for char in fonts.missing[:_MOST_MISSING]:
            report.error(f"no font has {name_character(char)}", _find(char, data), font_advice(char))
    report.stop_on_errors()
    return Drawn(spec, scene, fonts)


def expand(data: Mapping, report: Report) -> str:
    """The spec as a flow. It is drawn first, so that only a spec that works is printed."""
    from attnfig.diagrams.expansion import expanded

    draw(data, report)
    return expanded(resolve_spec(data, report))


def _find(char: str, value: Any) -> Mark | None:
    """The first value in the spec that holds the character."""
    if isinstance(value, str):
        return mark_of(value) if char in value else None
    parts = [part for key, part in value.items() if key != "alt"] if isinstance(value, dict) else value or ()
    return next((mark for part in parts if (mark := _find(char, part))), None)


class Renderer:
    """Writes one drawn figure in any format. What several formats share is made once."""

    def __init__(self, drawn: Drawn, engine: str = "embedded", dpi: float = 300) -> None:
        self.spec, self.scene, self.fonts = drawn
        self.engine, self.dpi = engine, dpi

    def output(self, format: str) -> bytes:
        if format in COMMENT_SIGNS:
            from attnfig.backends.stamp import stamped

            return stamped(self._source(format), COMMENT_SIGNS[format]).encode()
        from attnfig.engines import pictures

        if format == "png":
            pictures.check_png_size(
                self.scene.width * self.scene.unit, self.scene.height * self.scene.unit, self.dpi
            )
        picture = self._picture(cast(Literal["pdf", "svg", "png"], format))
        return pictures.with_alt(picture, self.scene.alt) if format == "svg" else picture

    def _source(self, format: str) -> str:
        if format in ("tex", "tikz"):
            from attnfig.backends.tikz import write_tikz

            return write_tikz(self.scene, self.fonts, standalone=format == "tex").text
        return self._cetz if format == "typ" else self._plain

    def _picture(self, format: Literal["pdf", "svg", "png"]) -> bytes:
        if self.engine == "embedded":
            from attnfig.engines.embedded import compile_source

            return compile_source(self._plain, format, self.fonts.loaded, self.dpi)
        if self.engine == "typst":
            from attnfig.engines.system_typst import compile_cetz

            return compile_cetz(self._cetz, format, self.dpi)
        from attnfig.engines.pictures import pdf_to_png, pdf_to_svg

        pdf = self._latex_pdf
        return pdf if format == "pdf" else pdf_to_svg(pdf) if format == "svg" else pdf_to_png(pdf, self.dpi)

    @cached_property
    def _plain(self) -> str:
        from attnfig.backends.typst import write_plain

        return write_plain(self.scene, self.fonts)

    @cached_property
    def _cetz(self) -> str:
        from attnfig.backends.typst import write_cetz

        return write_cetz(self.scene, self.fonts, self.spec.cetz_version)

    @cached_property
    def _latex_pdf(self) -> bytes:
        from attnfig.backends.tikz import write_tikz
        from attnfig.engines.latex import compile_latex, pick_engine

        source = write_tikz(self.scene, self.fonts, standalone=True)
        return compile_latex(source.text, pick_engine(self.engine, source.needs_unicode))
