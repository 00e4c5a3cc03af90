"""Reads back what a PDF really shows."""

import ctypes
import io
import math
import subprocess
import unicodedata
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageChops, ImageFilter

from attnfig.scene import Box, Point


class Glyph(NamedTuple):
    char: str
    origin: Point
    ink: Box


def size(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        assert len(document) == 1
        return document[0].get_size()


def text(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def glyphs(pdf):
    """Letters and digits, in points from the top left. Maths letters count as their plain forms."""
    found = []
    with pypdfium2.PdfDocument(pdf) as document:
        height, page = document[0].get_height(), document[0].get_textpage()
        high = 0
        for index in range(page.count_chars()):
            code = pdfium.FPDFText_GetUnicode(page, index)
            if 0xD800 <= code < 0xDC00:
                high = code
                continue
            if 0xDC00 <= code < 0xE000:
                code = 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
            # TeX keeps big operators and brackets in the slots of letters.
            font = ctypes.create_string_buffer(200)
            pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
            if any(name in font.value for name in (b"Extension", b"CMEX", b"txex")):
                continue
            x, y = ctypes.c_double(), ctypes.c_double()
            pdfium.FPDFText_GetCharOrigin(page, index, x, y)
            left, bottom, right, top = page.get_charbox(index)
            ink = Box(left, height - top, right, height - bottom)
            for char in unicodedata.normalize("NFKC", chr(code)):
                if unicodedata.category(char) in ("Lu", "Ll", "Lo", "Nd"):
                    found.append(Glyph(char, Point(x.value, height - y.value), ink))
    return found


def drift(one, other):
    """The furthest that a glyph lies from its twin in the other PDF, and which one that is."""
    ours, theirs = glyphs(one), glyphs(other)
    assert sorted(g.char for g in ours) == sorted(g.char for g in theirs)
    worst = (0.0, "")
    for glyph in ours:
        twin = min(
            (g for g in theirs if g.char == glyph.char), key=lambda g: math.dist(g.origin, glyph.origin)
        )
        theirs.remove(twin)
        worst = max(worst, (math.dist(twin.origin, glyph.origin), f"{glyph.char} at {glyph.origin}"))
    return worst


def stray_ink(one, other, magnified=1):
    """The area, in square points, that is dark in one PDF with nothing dark within a point in the other.

    A figure that is `magnified` is measured at its plain size.
    """
    scale = 3
    images = []
    for pdf in (one, other):
        with pypdfium2.PdfDocument(pdf) as document:
            images.append(document[0].render(scale=scale / magnified, grayscale=True).to_pil().convert("L"))
    images = [image.crop((0, 0, *map(min, *(i.size for i in images)))) for image in images]
    pixels = 0
    for a, b in (images, reversed(images)):
        lighter = ImageChops.subtract(b.filter(ImageFilter.MinFilter(2 * scale + 1)), a)
        pixels += sum(lighter.histogram()[110:])
    return pixels / scale**2


def pixels(pdf, page=0):
    with pypdfium2.PdfDocument(pdf) as document:
        return document[page].render(scale=2).to_pil().convert("RGB")


def _fonts(pdf):
    listing = subprocess.run(["pdffonts", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    return listing.splitlines()[2:]


def font_types(pdf):
    return {line[37:54].strip() for line in _fonts(pdf)}


def font_names(pdf):
    return {line.split()[0] for line in _fonts(pdf)}


def image(png):
    return Image.open(io.BytesIO(png))
