"""A scene as a PDF, an SVG or a PNG, by the engine that was asked for."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from attnfig.engines.embedded import compile_source
from attnfig.engines.fonts import FontBook
from attnfig.errors import Problem
from attnfig.scene import Scene

if TYPE_CHECKING:
    from attnfig.backends.tikz import TikzSource

PictureFormat = Literal["pdf", "svg", "png"]
MAX_PIXELS = 100_000_000


class Compiler:
    """Keeps the Typst source or TeX's PDF, so that a second format need not make it again."""

    def __init__(self, scene: Scene, fonts: FontBook, engine: str, dpi: float, cetz_version: str) -> None:
        self.scene, self.fonts, self.engine, self.dpi = scene, fonts, engine, dpi
        self.uses_latex = engine not in ("embedded", "typst")
        self._cetz_version = cetz_version
        self._typst_sources: dict[float, str] = {}
        self._latex_pdf: bytes | None = None

    def picture(self, format: PictureFormat, background: str | None, has_paper: bool) -> bytes:
        """With `has_paper` it is on a white page, under any background that the scene paints."""
        if format == "png":
            self.check_size()
        if not self.uses_latex:
            return self._by_typst(format, has_paper)
        from attnfig.engines.latex import compile_latex

        if self._latex_pdf is None:
            self._latex_pdf = compile_latex(self._document.text, self._document.assets, self.latex_engine())
        if format == "svg":
            return pdf_to_svg(self._latex_pdf, background)
        return self._latex_pdf if format == "pdf" else pdf_to_png(self._latex_pdf, self.dpi, not has_paper)

    def check_size(self, n_frames: int = 1) -> None:
        scene = self.scene
        check_png_size(scene.width * scene.unit, scene.height * scene.unit, self.dpi, n_frames)

    def latex_engine(self, *frames: TikzSource) -> str:
        """The one that can set the figure and these frames of it."""
        from attnfig.engines.latex import pick_engine

        reasons = (source.needs_unicode for source in (*frames, self._document))
        return pick_engine(self.engine, next(filter(None, reasons), None))

    def compile_frames(self, frames: Sequence[Compiler]) -> None:
        """By TeX: together, and by one engine, even if the early frames have no label that asks for it."""
        from attnfig.engines.latex_pages import compile_pages

        sources = {
            frame: frame._tikz(str(n))
            for n, frame in enumerate(frames, 1)
            if frame._latex_pdf is None and frame.scene != self.scene
        }
        if sources:
            texts, engine = [source.text for source in sources.values()], self.latex_engine(*sources.values())
            assets = {name: png for source in sources.values() for name, png in source.assets.items()}
            for frame, pdf in zip(sources, compile_pages(texts, assets, engine), strict=True):
                frame._latex_pdf = pdf

    def _by_typst(self, format: PictureFormat, has_paper: bool) -> bytes:
        from attnfig.backends.typst import write_cetz, write_plain

        scene = self.scene._replace(pixel=72 / self.dpi) if format == "png" else self.scene
        on_cetz = self.engine == "typst"
        if scene.pixel not in self._typst_sources:
            self._typst_sources[scene.pixel] = (
                write_cetz(scene, self.fonts, self._cetz_version)
                if on_cetz
                else write_plain(scene, self.fonts, is_alone=True)
            )
        source = ("" if has_paper else "#set page(fill: none)\n") + self._typst_sources[scene.pixel]
        if not on_cetz:
            return compile_source(source, format, self.fonts.loaded, self.dpi)
        from attnfig.engines.system_typst import compile_cetz

        return compile_cetz(source, format, self.dpi)

    @cached_property
    def _document(self) -> TikzSource:
        return self._tikz("figure")

    def _tikz(self, name: str) -> TikzSource:
        from attnfig.backends.tikz import write_tikz

        return write_tikz(self.scene, self.fonts, standalone=True, name=name)


def check_png_size(width_pt: float, height_pt: float, dpi: float, n_frames: int = 1) -> None:
    """The frames of a GIF or an APNG count together, since all are in memory at once."""
    pixels = n_frames * width_pt * height_pt * (dpi / 72) ** 2
    if pixels > MAX_PIXELS:
        what = "the PNG" if n_frames == 1 else f"the {n_frames} frames together"
        message = f"{what} would have {pixels / 1e6:,.0f} megapixels; the limit is {MAX_PIXELS // 10**6}"
        raise Problem(message, hint=f"use --dpi {max(1, int(dpi * (MAX_PIXELS / pixels) ** 0.5))} or less")


def pdf_to_png(pdf: bytes, dpi: float, is_transparent: bool = False) -> bytes:
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        width, height = document[0].get_size()
        check_png_size(width, height, dpi)  # Raw TikZ may have enlarged the page.
        paper = (255, 255, 255, 0 if is_transparent else 255)
        image = document[0].render(scale=dpi / 72, fill_color=paper).to_pil()
        output = io.BytesIO()
        image.save(output, "PNG", dpi=(dpi, dpi))
    return output.getvalue()


def pdf_to_svg(pdf: bytes, background: str | None) -> bytes:
    """On its background, as Typst's SVG is, so that the figure can be read on any page."""
    from attnfig.engines.programs import folder_with, run

    with folder_with({"figure.pdf": pdf}) as folder:
        result = run("pdftocairo", ["-svg", "figure.pdf", "figure.svg"], folder)
        if result.returncode:
            raise Problem(f"pdftocairo failed: {result.stderr.strip()}")
        svg = (folder / "figure.svg").read_bytes()
    return (
        _inserted(svg, "", f'<rect width="100%" height="100%" fill="{background}"/>') if background else svg
    )


def with_alt(svg: bytes, alt: str) -> bytes:
    from html import escape

    # XML has no way to write these characters.
    text = escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]+", " ", alt).strip())
    return _inserted(svg, ' role="img"', f"<title>{text}</title>") if text else svg


def _inserted(svg: bytes, attributes: str, first_child: str) -> bytes:
    end = svg.index(b">", svg.index(b"<svg"))
    # A source's stamp goes after the first line, and is not found if that is long.
    line_break = "\n" * svg.startswith(b">\n<style>", end)
    return svg[:end] + f"{attributes}>{line_break}{first_child}".encode() + svg[end + 1 :]
