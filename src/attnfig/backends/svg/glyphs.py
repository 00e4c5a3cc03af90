"""A line of text as an engine has set it. Lengths are in the scene's units, at a size of one em."""

from __future__ import annotations

from typing import NamedTuple
from xml.etree.ElementTree import Element

from attnfig.text.label import Line

INK = "#010203"
"""Stands for the color of the label, in whatever has no color of its own."""


class Font(NamedTuple):
    name: str
    is_italic: bool
    is_bold: bool


class Glyph(NamedTuple):
    """One character. Its place is from the start of the baseline, with y downwards."""

    char: str
    font: Font
    size: float
    x: float
    y: float
    advance: float
    outline: str = ""
    """SVG path data at the glyph's size, with y upwards. A space has none."""
    fill: str = INK


class SetLine(NamedTuple):
    width: float
    glyphs: list[Glyph]
    """What can be live text, in reading order."""
    outlines: Element | None
    """A drawing of the rest: rules, accents, and scripts whose letters join."""
    definitions: list[Element]
    """What that drawing refers to."""


class Typeset(NamedTuple):
    """All the text of a figure."""

    lines: dict[Line, SetLine]
    ligatures: list[Glyph]
    """The `char` of each is the letters that it joins."""
