"""Labels as `<text>`, which keeps its alignment when it is edited."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from attnfig.backends.dialect import number
from attnfig.backends.svg.fonts import PER_EM, Face
from attnfig.backends.svg.glyphs import INK, Glyph, Typeset
from attnfig.scene import EM, Text
from attnfig.text.measure import Fonts

_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}
_LEAST_SHIFT = 0.05
# The fonts that an editor is likely to have in place of Typst's own.
_COMPUTER_MODERN = ("Latin Modern Roman", "CMU Serif")


class _Look(NamedTuple):
    face: Face
    size: float
    fill: str


class _Span(NamedTuple):
    """Characters that follow each other as their font has it, after a shift from the span before."""

    chars: list[str]
    look: _Look
    dx: float
    dy: float


class Lettering:
    """Writes labels, and gathers the fonts and the definitions that they need."""

    def __init__(self, typeset: Typeset, fonts: Fonts, prefix: str) -> None:
        self._typeset, self._fonts, self._prefix = typeset, fonts, prefix
        self._faces: list[Face] = []
        self.definitions: dict[str, Element] = {}

    def css(self) -> list[str]:
        families = [*self._fonts.families, *(_COMPUTER_MODERN if self._fonts.generic == "serif" else ())]
        generic = "sans-serif" if self._fonts.generic == "sans" else "serif"
        fallbacks = ",".join([*(f"'{family}'" for family in families), generic])
        return [face.css(fallbacks, self._typeset.ligatures) for face in self._faces]

    def elements(self, text: Text) -> Iterator[Element]:
        anchor, share = _ANCHORS[text.align]
        scale, color = text.size / EM, text.color.hex
        for row in (row for row in text.lines if row.line.runs):
            line, (x, y) = self._typeset.lines[row.line], text.origin(row)
            left = x - share * line.width * scale
            if line.glyphs:
                element = self._live(line.glyphs, left, y, share, scale, color)
                element.set("text-anchor", anchor)
            else:
                element = _unseen(row.line.plain(), left, y, line.width * scale, text.size)
            if line.outlines is not None:
                # Ligatures would shift the letters against the outlines.
                live, element = element, Element("g", style="font-variant-ligatures:none")
                SubElement(element, "title").text = row.line.plain()
                place = f"translate({number(left)} {number(y)}) scale({number(scale, 4)})"
                SubElement(element, "g", transform=place).append(self._adopted(line.outlines, color))
                element.append(live)
                self.definitions |= {one.attrib["id"]: self._adopted(one, color) for one in line.definitions}
            if text.turned:
                element.set("transform", f"rotate(-90 {number(x)} {number(y)})")
            yield element

    def _live(
        self, glyphs: Sequence[Glyph], left: float, baseline: float, share: float, scale: float, color: str
    ) -> Element:
        """`share` is how much of the line's width lies before its anchor."""

        def attributes(look: _Look) -> dict[str, str]:
            fill = color if look.fill == INK else look.fill
            return {"class": look.face.name, "font-size": number(look.size * scale), "fill": fill}

        spans, start, end = self._spans(glyphs)
        x, y = left + (start + share * (end - start)) * scale, baseline + glyphs[0].y * scale
        shared = attributes(spans[0].look)
        element = Element("text", {"x": number(x), "y": number(y), **shared})
        element.text = "".join(spans[0].chars)
        for span in spans[1:]:
            own = {key: value for key, value in attributes(span.look).items() if value != shared[key]}
            own |= {key: number(d * scale) for key, d in (("dx", span.dx), ("dy", span.dy)) if d}
            SubElement(element, "tspan", own).text = "".join(span.chars)
        if re.search("^ |  | $", "".join(element.itertext())):
            element.set("xml:space", "preserve")
        return element

    def _spans(self, glyphs: Sequence[Glyph]) -> tuple[list[_Span], float, float]:
        """Also where they start and end, as a browser reckons it."""
        spans: list[_Span] = []
        x, y, edges = glyphs[0].x, glyphs[0].y, []
        for glyph in glyphs:
            face, unit = self._face(glyph), glyph.size / PER_EM
            last = spans[-1] if spans else None
            look = _Look(face, glyph.size, glyph.fill)
            if last and (last.look.face, last.look.size) == (face, glyph.size):
                x += face.kerning(last.chars[-1], glyph.char, (glyph.x - x) / unit) * unit
            dx, dy = (d if abs(d) > _LEAST_SHIFT else 0 for d in (glyph.x - x, glyph.y - y))
            if not last or last.look != look or dx or dy:
                spans.append(_Span([], look, dx, dy))
            spans[-1].chars.append(glyph.char)
            edges += [x + dx, x + dx + face.advances[glyph.char] * unit]
            x, y = edges[-1], y + dy
        return spans, min(edges), max(edges)

    def _face(self, glyph: Glyph) -> Face:
        while not (face := next((face for face in self._faces if face.take(glyph)), None)):
            self._faces.append(Face(f"{self._prefix}-f{len(self._faces)}", glyph.font))
        return face

    def _adopted(self, drawing: Element, color: str) -> Element:
        """A copy in the label's color, whose ids are this figure's own."""
        copy = deepcopy(drawing)
        for element in copy.iter():
            for key, value in element.items():
                if key in ("id", "xlink:href", "clip-path") and not value.startswith("data:"):
                    element.set(key, re.sub(r"^(#|url\(#)?", rf"\g<0>{self._prefix}_", value))
                elif value == INK:
                    element.set(key, color)
        return copy


def _unseen(words: str, left: float, baseline: float, width: float, size: float) -> Element:
    """Lies over outlines, so that a search finds them."""
    place = {"x": left, "y": baseline, "textLength": width, "font-size": size, "fill-opacity": 0}
    element = Element("text", {key: number(value) for key, value in place.items()})
    element.text = words
    return element
