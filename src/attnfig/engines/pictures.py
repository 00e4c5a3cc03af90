"""Turns a PDF into the other picture formats, and finishes an SVG."""

from __future__ import annotations

import io
import re

from attnfig.errors import Problem

MAX_PIXELS = 100_000_000


def check_png_size(width_pt: float, height_pt: float, dpi: float) -> None:
    pixels = width_pt * height_pt * (dpi / 72) ** 2
    if pixels > MAX_PIXELS:
        message = f"the PNG would have {pixels / 1e6:,.0f} megapixels; the limit is {MAX_PIXELS // 10**6}"
        raise Problem(message, hint=f"use --dpi {max(1, int(dpi * (MAX_PIXELS / pixels) ** 0.5))} or less")


def pdf_to_png(pdf: bytes, dpi: float) -> bytes:
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        width, height = document[0].get_size()
        check_png_size(width, height, dpi)  # Raw TikZ may have enlarged the page.
        image = document[0].render(scale=dpi / 72).to_pil()
        output = io.BytesIO()
        image.save(output, "PNG", dpi=(dpi, dpi))
    return output.getvalue()


def pdf_to_svg(pdf: bytes) -> bytes:
    """On white, as Typst's SVG is, so that the figure can be read on a dark page."""
    from attnfig.engines.programs import folder_with, run

    with folder_with({"figure.pdf": pdf}) as folder:
        result = run("pdftocairo", ["-svg", "figure.pdf", "figure.svg"], folder)
        if result.returncode:
            raise Problem(f"pdftocairo failed: {result.stderr.strip()}")
        svg = (folder / "figure.svg").read_bytes()
    return _inserted(svg, "", '<rect width="100%" height="100%" fill="#fff"/>')


def with_alt(svg: bytes, alt: str) -> bytes:
    from html import escape

    # XML has no way to write these characters.
    text = escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]+", " ", alt).strip())
    return _inserted(svg, ' role="img"', f"<title>{text}</title>") if text else svg


def _inserted(svg: bytes, attributes: str, first_child: str) -> bytes:
    end = svg.index(b">", svg.index(b"<svg"))
    return svg[:end] + f"{attributes}>{first_child}".encode() + svg[end + 1 :]
