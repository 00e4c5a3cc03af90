"""Has the embedded Typst set lines, and reads back their glyphs.

Typst's SVG has the outline of each glyph but not its character, and its PDF tells the character. So each
line is a page of both, and the two are matched by position.
"""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pypdfium2
from pypdfium2 import raw as pdfium

from attnfig.backends.svg.glyphs import INK, Font, Glyph, SetLine
from attnfig.backends.typst_text import TypstText
from attnfig.engines.embedded import compile_pages
from attnfig.engines.fonts import FontBook
from attnfig.text.label import Line

_BASELINE = 5000
"""From the top of each page, in points. A strut holds it there, whatever maths the line has."""
_SAME_PLACE = 0.02
_SHIFT = re.compile(r"(?:translate\(|matrix\(1 0 0 -?1 )([^ )]+) ?([^ )]*)\)")
_MATHS_LETTER = re.compile(r"MATHEMATICAL (BOLD )?(ITALIC )?(?!SCRIPT|FRAKTUR)(?<=(?:BOLD|ALIC) )")


class _Use(NamedTuple):
    """A glyph in Typst's SVG."""

    x: float
    y: float
    element: Element
    parent: Element


def set_lines(lines: Iterable[Line], fonts: FontBook) -> dict[Line, SetLine]:
    distinct = [line for line in dict.fromkeys(lines) if line.runs]
    if not distinct:
        return {}
    writer = TypstText(fonts.generic == "sans")
    contents = [f"text(weight: {700 if line.bold else 400}, {writer.line(line)})" for line in distinct]
    statements = [
        *writer.setup(fonts.families, "10pt"),
        # Without ligatures, each character has a glyph of its own.
        f'set text(fill: rgb("{INK}"), ligatures: false)',
        "set page(width: auto, height: auto, margin: 0pt, fill: none)",
        *(f"page(box(height: {_BASELINE}pt) + {content})" for content in contents),
    ]
    source = "#{" + "\n".join(statements) + "}"
    svgs, (pdf,) = compile_pages(source, "svg", fonts.loaded), compile_pages(source, "pdf", fonts.loaded)
    with pypdfium2.PdfDocument(pdf) as document:
        return {
            line: _read(line, svg, page) for line, svg, page in zip(distinct, svgs, document, strict=True)
        }


def _read(line: Line, svg: bytes, page: Any) -> SetLine:
    root = _parsed(svg)
    definitions = {one.get("id", ""): one for defs in root.findall("defs") for one in defs}
    drawing = Element("g", transform=f"translate(0 -{_BASELINE})")
    drawing.extend(child for child in root if child.tag != "defs")
    literal = [*line.texts()]
    uses, chars = [*_uses(drawing, 0, -_BASELINE)], [*_characters(page, "".join(literal))]
    glyphs, taken = [], []
    for char in chars:
        found = [use for use in uses if abs(use.x - char.x) + abs(use.y - char.y) < _SAME_PLACE]
        if char.char.isspace():
            glyphs.append(char)
        elif len(found) == 1 and found[0] not in taken and _stands_alone(char.char):
            use = found[0].element
            symbol = definitions[use.attrib["xlink:href"][1:]]
            # A glyph in several colors is a picture, and has no one outline.
            if [part.tag for part in symbol] == ["path"] and "fill" in use.attrib:
                glyphs.append(char._replace(outline=symbol[0].attrib["d"], fill=use.attrib["fill"]))
                taken += found
    if not all(text in "".join(glyph.char for glyph in glyphs) for text in literal):
        glyphs, taken = [], []
    for used in taken:
        used.parent.remove(used.element)
    _prune(drawing)
    width = float(root.attrib["viewBox"].split()[2])
    source = ElementTree.tostring(drawing, "unicode")
    needed = [one for id, one in definitions.items() if f"#{id}" in source]
    return SetLine(width, glyphs, drawing if len(drawing) else None, needed)


def _parsed(svg: bytes) -> Element:
    """With the names that the elements have in the file, not those of their namespaces."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {re.sub("^{.*xlink}", "xlink:", key): value for key, value in element.items()}
    return root


def _uses(group: Element, x: float, y: float) -> Iterator[_Use]:
    """The glyphs that are neither stretched nor clipped."""
    for child in group:
        if child.tag == "use":
            yield _Use(x + float(child.get("x", 0)), y - float(child.get("y", 0)), child, group)
        elif "clip-path" not in child.attrib and (
            shift := _SHIFT.fullmatch(child.get("transform", "translate(0)"))
        ):
            yield from _uses(child, x + float(shift[1]), y + float(shift[2] or 0))


def _prune(group: Element) -> None:
    for child in group:
        _prune(child)
    group[:] = [child for child in group if child.tag != "g" or len(child)]


def _stands_alone(char: str) -> bool:
    """Whether a browser would draw it where it stands, and not move it, join it or hide it."""
    is_reordered = unicodedata.bidirectional(char) in ("R", "AL", "AN")
    return not is_reordered and unicodedata.category(char) not in ("Mn", "Mc", "Me", "Cf", "Cc", "Cn")


def _characters(page: Any, literal: str) -> Iterator[Glyph]:
    """Those of a PDF page, as yet without outlines. `literal` is the line's text outside maths."""
    text, height = page.get_textpage(), page.get_height()
    x, y, name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(256)
    last = None
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(text, index)
        if pdfium.FPDFText_IsGenerated(text, index) or 0xDC00 <= code < 0xE000:
            continue
        if 0xD800 <= code < 0xDC00:
            code = 0x10000 + (code - 0xD800 << 10) + pdfium.FPDFText_GetUnicode(text, index + 1) % 0x400
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
        char, font = _styled(chr(code), name.value.decode("latin-1").rpartition("+")[2], literal)
        size, right = pdfium.FPDFText_GetFontSize(text, index), text.get_charbox(index, loose=True)[2]
        glyph = Glyph(char, font, size, x.value, height - y.value - _BASELINE, right - x.value)
        if last and last.char == " " and last.advance > 0 and "  " in literal:
            # pdfium reads a run of spaces as one.
            n_spaces = round((glyph.x - last.x) / last.advance)
            yield from (last._replace(x=last.x + n * last.advance) for n in range(1, n_spaces))
        yield (last := glyph)


def _styled(char: str, font_name: str, literal: str) -> tuple[str, Font]:
    """A maths letter such as 𝑄 becomes Q in an italic font, so that a search for Q finds it."""
    if char not in literal and (style := _MATHS_LETTER.match(unicodedata.name(char, ""))):
        letter = chr(int(unicodedata.decomposition(char).split()[1], 16))
        return letter, Font(font_name, is_italic=bool(style[2]), is_bold=bool(style[1]))
    if char == "ℎ" and char not in literal:
        return "h", Font(font_name, is_italic=True, is_bold=False)
    return char, Font(font_name, is_italic="Italic" in font_name, is_bold="Bold" in font_name)
