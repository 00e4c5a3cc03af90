"""Web fonts with just the glyphs that a figure uses, built from their outlines."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.recordingPen import RecordingPen, replayRecording
from fontTools.pens.roundingPen import RoundingPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path

from attnfig.backends.svg.glyphs import Font, Glyph

PER_EM = 1000
_MOST_KERNING = 150
"""A wider gap is a space of maths, which the same two characters do not have elsewhere."""
_END_OF_LATIN = "\u0250"
_ASCENT, _DESCENT = 900, 250

_Outline = tuple[Any, ...]


class Face:
    """One embedded font. It has one shape for each character, so a script's smaller x needs a second."""

    def __init__(self, name: str, font: Font) -> None:
        self.name, self.font = name, font
        self.outlines: dict[str, _Outline] = {}
        self.advances: dict[str, int] = {}
        self._kerning: dict[tuple[str, str], int] = {}

    def take(self, glyph: Glyph) -> bool:
        """Adds the glyph, unless it is of another font or its character has another shape here."""
        outline = _in_font_units(glyph.outline, glyph.size)
        if glyph.font != self.font or self.outlines.setdefault(glyph.char, outline) != outline:
            return False
        self.advances.setdefault(glyph.char, max(0, round(glyph.advance / glyph.size * PER_EM)))
        return True

    def kerning(self, left: str, right: str, wanted: float) -> int:
        """A pair keeps the kerning that it first had. Browsers do not kern from one script to another."""
        can_kern = max(left, right) < _END_OF_LATIN and 1 < abs(wanted) < _MOST_KERNING
        return self._kerning.setdefault((left, right), round(wanted) if can_kern else 0)

    def css(self, fallbacks: str, ligatures: Iterable[Glyph]) -> str:
        """Editors ignore embedded fonts, and so take the fallbacks, in the same slant and weight."""
        for ligature in ligatures:
            if {*ligature.char} <= self.outlines.keys():
                self.take(ligature)
        slant, weight = "italic" if self.font.is_italic else "normal", 700 if self.font.is_bold else 400
        look = f"font-style:{slant};font-weight:{weight}"
        source = f"url(data:font/woff;base64,{base64.b64encode(self._woff()).decode()})"
        return (
            f".{self.name}{{font-family:{self.name},{fallbacks};{look}}}\n"
            f"@font-face{{font-family:{self.name};{look};src:{source}}}"
        )

    def _woff(self) -> bytes:
        names = {chars: "_".join(f"u{ord(char):04X}" for char in chars) for chars in self.outlines}
        glyphs = {".notdef": ((), 0)} | {names[c]: (self.outlines[c], self.advances[c]) for c in names}
        programs = {name: _program(*glyph) for name, glyph in glyphs.items()}
        builder = FontBuilder(PER_EM, isTTF=False)
        builder.updateHead(created=0, modified=0)
        builder.setupGlyphOrder([*glyphs])
        builder.setupCharacterMap({ord(char): name for char, name in names.items() if len(char) == 1})
        builder.setupCFF(self.name, {}, programs, {})
        lefts = {name: (program.calcBounds(None) or [0])[0] for name, program in programs.items()}
        builder.setupHorizontalMetrics({name: (glyphs[name][1], round(lefts[name])) for name in glyphs})
        builder.setupHorizontalHeader(ascent=_ASCENT, descent=-_DESCENT)
        builder.setupNameTable({"familyName": self.name, "styleName": "Regular"}, mac=False)
        builder.setupOS2(usWinAscent=_ASCENT, usWinDescent=_DESCENT, fsType=0)
        builder.setupPost()
        rules = {
            "liga": [f"sub {name.replace('_', ' ')} by {name};" for name in names.values() if "_" in name],
            "kern": [f"pos {names[a]} {names[b]} {n};" for (a, b), n in self._kerning.items() if n],
        }
        if features := [f"feature {tag} {{ {' '.join(one)} }} {tag};" for tag, one in rules.items() if one]:
            builder.addOpenTypeFeatures(" ".join(features))
        builder.font.flavor = "woff"
        builder.save(output := io.BytesIO())
        return output.getvalue()


@lru_cache(maxsize=4096)
def _in_font_units(path: str, size: float) -> _Outline:
    pen, scale = RecordingPen(), PER_EM / size
    parse_path(path, TransformPen(RoundingPen(pen), (scale, 0, 0, scale, 0, 0)))
    return tuple(pen.value)


def _program(outline: _Outline, advance: int) -> Any:
    replayRecording(outline, pen := T2CharStringPen(advance, None))
    return pen.getCharString()
