"""One figure, through the stages in order: YAML, model, resolved, scene, source, picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

from attnfig.backends.formats import COMMENT_SIGNS
from attnfig.diagrams import KINDS, kind_name, load_kind
from attnfig.engines.fonts import FontBook, font_advice
from attnfig.engines.measuring import TypstMeasurer
from attnfig.errors import Mark, Problem, Report, Source, Stopped, closest, name_character
from attnfig.layout.figure import lay_out
from attnfig.models.common import Figure
from attnfig.models.fields import to_text
from attnfig.models.loader import load
from attnfig.models.nodes import Mapping, mark_of
from attnfig.models.overrides import overridden
from attnfig.models.validation import validate
from attnfig.scene import Scene
from attnfig.themes import Theme

_MOST_MISSING = 5


class Drawn(NamedTuple):
    spec: Figure
    scene: Scene
    fonts: FontBook


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    """Ends the work on a figure at a fault of the user's, which is then in the report."""
    try:
        yield
    except Problem as problem:
        report.add(problem.diagnostic)
    except Stopped:
        pass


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
    kind = load_kind(_kind_of(data))
    spec = validate(kind.MODEL, data, report)
    theme = Theme()
    fonts = FontBook(spec.font or theme.font, spec.place("font"), report)
    resolved = kind.resolve(spec, report)
    try:
        scene = lay_out(
            spec, lambda context: kind.draw(resolved, context), theme, TypstMeasurer(fonts), report
        )
    finally:
        for char in fonts.missing[:_MOST_MISSING]:
            report.error(f"no font has {name_character(char)}", _find(char, data), font_advice(char))
    report.stop_on_errors()
    return Drawn(spec, scene, fonts)


def _kind_of(data: Mapping) -> str:
    if data.get("kind") is None:
        if typo := next((key for key in data if key != "kind" and closest(key, ["kind"])), None):
            raise Problem(f'unknown key "{typo}"', mark_of(typo), 'did you mean "kind"?')
        raise Problem('"kind" is missing', data.mark, f"add kind: and one of {', '.join(KINDS)}")
    if not isinstance(data["kind"], str):
        raise Problem('"kind" is one name', mark_of(data["kind"]), f"the kinds are {', '.join(KINDS)}")
    return kind_name(to_text(data["kind"]), mark_of(data["kind"]))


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
