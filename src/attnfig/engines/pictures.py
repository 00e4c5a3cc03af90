"""Turns a PDF into the other picture formats, and finishes an SVG."""

from __future__ import annotations

import io
import re

from attnfig.errors import Problem

MAX_PIXELS = 100_000_000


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
