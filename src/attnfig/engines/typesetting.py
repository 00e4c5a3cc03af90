"""Has the embedded Typst set lines, and reads back their glyphs.

Typst's SVG has the outline of each glyph but not its character, and its PDF tells the character. So each
line is a page of both, and the two are matched by position.
"""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pypdfium2
from pypdfium2 import raw as pdfium

from attnfig.backends.svg.glyphs import INK, Font, Glyph, SetLine, Typeset
from attnfig.backends.typst_syntax import string
from attnfig.backends.typst_text import TypstText
from attnfig.engines.embedded import compile_pages, extents_of
from attnfig.engines.fonts import FontBook
from attnfig.text.label import Line

_BASELINE = 5000
"""From the top of each page, in points. A strut holds it there, whatever maths the line has."""
_SAME_PLACE = 0.1
_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_SHIFT = re.compile(r"(?:translate\(|matrix\(1 0 0 -?1 )([^ )]+) ?([^ )]*)\)")
_MATHS_LETTER = re.compile("MATHEMATICAL (BOLD|ITALIC) (?!SCRIPT|FRAKTUR)")

_Spaces = dict[tuple[str, bool], float]
"""The width in ems of each sort of space, light or bold."""


class _Use(NamedTuple):
    """A glyph in Typst's SVG."""

    x: float
    y: float
    element: Element
    parent: Element


def set_lines(lines: Iterable[Line], fonts: FontBook) -> Typeset:
    distinct = [line for line in dict.fromkeys(lines) if line.runs]
    if not distinct:
        return Typeset({}, [])
    texts = [(text, line.bold) for line in distinct for text in line.texts()]
    joined = sorted({Line((one,), bold) for text, bold in texts for one in _LIGATURES if one in text})
    writer = TypstText(fonts.generic == "sans")

    def page(line: Line, ligatures: str) -> str:
        content = f"text(weight: {700 if line.bold else 400}, ligatures: {ligatures}, {writer.line(line)})"
        return f"page(box(height: {_BASELINE}pt) + {content})"

    # Lines have no ligatures, so that each character has a glyph. The browser joins them again.
    pages = [*(page(line, "false") for line in distinct), *(page(line, "true") for line in joined)]
    setup = [
        *writer.setup(fonts.families, "10pt"),
        f'set text(fill: rgb("{INK}"))',
        "set page(width: auto, height: auto, margin: 0pt, fill: none)",
    ]
    source = "#{" + "\n".join([*setup, *pages]) + "}"
    svgs, (pdf,) = compile_pages(source, "svg", fonts.loaded), compile_pages(source, "pdf", fonts.loaded)
    spaces = _space_widths(distinct, fonts)
    with pypdfium2.PdfDocument(pdf) as document:
        results = zip(svgs, document, strict=True)
        read = {line: _read(line, *next(results), spaces) for line in distinct}
        return Typeset(read, [glyph for line in joined for glyph in _ligature(line, *next(results))])


def _ligature(line: Line, svg: bytes, page: Any) -> Iterator[Glyph]:
    """The one glyph for all the line's letters, if the font has it."""
    root = _parsed(svg)
    outlines = root.findall("defs/symbol/path")
    if len(root.findall(".//use")) == len(outlines) == 1:
        first, width = next(_characters(page, line.bold)), page.get_width()
        yield first._replace(char=line.plain(), advance=width, outline=outlines[0].attrib["d"])


def _space_widths(lines: list[Line], fonts: FontBook) -> _Spaces:
    spaces = [*{(c, line.bold) for line in lines for text in line.texts() for c in text if c.isspace()}]
    probes = [f"text(weight: {700 if bold else 400}, box() + {string(c)} + box())" for c, bold in spaces]
    extents = extents_of(probes, TypstText(), fonts.families, fonts.loaded)
    return {space: extent.width for space, extent in zip(spaces, extents, strict=True)}


def _read(line: Line, svg: bytes, page: Any, spaces: _Spaces) -> SetLine:
    root = _parsed(svg)
    definitions = {one.get("id", ""): one for defs in root.findall("defs") for one in defs}
    drawing = Element("g", transform=f"translate(0 -{_BASELINE})")
    drawing.extend(child for child in root if child.tag != "defs")
    matches = [*_matched(_characters(page, line.bold), [*_uses(drawing, 0, -_BASELINE)], definitions)]
    glyphs = _with_spaces([glyph for glyph, _ in matches], line, spaces)
    for _, use in matches if glyphs else ():
        use.parent.remove(use.element)
    _prune(drawing)
    width, literal = float(root.attrib["viewBox"].split()[2]), "".join(line.texts())
    source = ElementTree.tostring(drawing, "unicode")
    return SetLine(
        width,
        [glyph if glyph.char in literal else _as_letter(glyph) for glyph in glyphs],
        drawing if len(drawing) else None,
        [one for id, one in definitions.items() if f"#{id}" in source],
    )


def _matched(
    chars: Iterable[Glyph], uses: list[_Use], definitions: dict[str, Element]
) -> Iterator[tuple[Glyph, _Use]]:
    """The characters that can be live, each with its outline and its exact place."""
    # pdfium rounds each width down, so its places fall behind until a new run of text starts.
    drift = 0.0
    for char in chars:
        level = (use for use in uses if abs(use.y - char.y) < _SAME_PLACE)
        found = [use for use in level if min(abs(use.x - char.x - d) for d in (0, drift)) < _SAME_PLACE]
        if len(found) != 1:
            continue
        uses.remove(use := found[0])
        drift, symbol = use.x - char.x, definitions[use.element.attrib["xlink:href"][1:]]
        # A glyph in several colors is a picture, and has no one outline.
        is_outline = [part.tag for part in symbol] == ["path"] and "fill" in use.element.attrib
        if is_outline and _stands_alone(char.char):
            outline, fill = symbol[0].attrib["d"], use.element.attrib["fill"]
            yield char._replace(x=use.x, y=use.y, outline=outline, fill=fill), use


def _with_spaces(inked: list[Glyph], line: Line, spaces: _Spaces) -> list[Glyph]:
    """Spaces come from the label, since pdfium joins some and drops others.

    There are no glyphs at all if they do not spell the label's text, as in Arabic.
    """
    spelled, position = "".join(glyph.char for glyph in inked), 0
    if any("ε" in text for text in line.texts()):
        spelled = spelled.replace("𝜀", "ε")  # On its own, it is set as maths.
    slots = [[glyph] for glyph in inked]
    for text in line.texts():
        ink = "".join(text.split())
        if ink not in spelled:
            return []
        # A superscript is read before the subscript, but may be typed after it.
        position = spelled.index(ink, position if ink in spelled[position:] else 0)
        for is_space, run in groupby(text if ink else "", str.isspace):
            if not is_space:
                position += len([*run])
            elif position < len(inked):
                # They are counted back from the glyph after them, whose place is exact.
                after, x = inked[position], inked[position].x
                for char in reversed([*run]):
                    x -= (advance := spaces[char, line.bold] * after.size)
                    slots[position].insert(0, after._replace(char=char, x=x, advance=advance, outline=""))
    return [glyph for slot in slots for glyph in slot]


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


def _characters(page: Any, is_bold: bool) -> Iterator[Glyph]:
    """Those of a PDF page that are not spaces, as yet without outlines."""
    text, height = page.get_textpage(), page.get_height()
    x, y, buffer = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(256)
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(text, index)
        # A character beyond 16 bits comes as the two halves of UTF-16.
        if chr(code).isspace() or 0xDC00 <= code < 0xE000:
            continue
        if 0xD800 <= code < 0xDC00:
            code = 0x10000 + (code % 0x400 << 10) + pdfium.FPDFText_GetUnicode(text, index + 1) % 0x400
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetFontInfo(text, index, buffer, len(buffer), None)
        name = buffer.value.decode("latin-1")
        # The name of a variable font does not tell its weight.
        font = Font(name, "Italic" in name, "Bold" in name or (is_bold and "Math" not in name))
        size, right = pdfium.FPDFText_GetFontSize(text, index), text.get_charbox(index, loose=True)[2]
        yield Glyph(chr(code), font, size, x.value, height - y.value - _BASELINE, right - x.value)


def _as_letter(glyph: Glyph) -> Glyph:
    """A maths letter such as 𝑄 becomes Q in an italic font, so that a search for Q finds it."""
    name = unicodedata.name(glyph.char, "").replace("PLANCK CONSTANT", "MATHEMATICAL ITALIC H")
    if not _MATHS_LETTER.match(name):
        return glyph
    letter = chr(int(unicodedata.decomposition(glyph.char).split()[1], 16))
    return glyph._replace(char=letter, font=Font(glyph.font.name, "ITALIC" in name, "BOLD" in name))
