"""The whole SVG file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from attnfig.backends.dialect import number
from attnfig.backends.svg.animation import Animation, Timing
from attnfig.backends.svg.drawing import Drawing
from attnfig.backends.svg.glyphs import Typeset
from attnfig.backends.svg.schemes import DarkScheme
from attnfig.backends.svg.text import Lettering
from attnfig.inputs import digest
from attnfig.scene import Scene
from attnfig.text.measure import Fonts

# An SVG that stands in a page would inherit these from it.
_RESET = (
    "font:initial;letter-spacing:normal;word-spacing:normal;text-transform:none;text-shadow:none;"
    "direction:ltr;text-rendering:geometricPrecision"
)


class Look(NamedTuple):
    """The figure in one color scheme."""

    scene: Scene
    background: str | None


def write_svg(looks: Sequence[Look], typeset: Typeset, fonts: Fonts, timing: Timing) -> str:
    """`looks` has the figure, and then the same in the dark if it is to follow the page."""
    scene = looks[0].scene
    # Ids, classes, fonts and animations start with this, since all SVGs in a page share their names.
    prefix = f"af{digest(ascii((looks, fonts.families, timing)).encode(), 8)}"
    lettering, animation = Lettering(typeset, fonts, prefix), Animation(timing, scene.n_frames, prefix)
    size = {"width": number(scene.width), "height": number(scene.height)}

    def drawn(look: Look) -> Element:
        body = Element("g", {"style": _RESET, "stroke-miterlimit": "10"})
        if look.background:
            SubElement(body, "rect", size, fill=look.background)
        body.extend([*Drawing(look.scene, lettering, animation, prefix).elements(look.scene.items)])
        return body

    body, *dark = map(drawn, looks)
    css = animation.css()
    if dark:
        (scheme := DarkScheme(prefix)).merge(body, dark[0])
        css += scheme.css()
    root = Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"},
        viewBox=f"0 0 {size['width']} {size['height']}",
        width=f"{number(scene.width * scene.unit, 3)}pt",
        height=f"{number(scene.height * scene.unit, 3)}pt",
    )
    SubElement(root, "style").text = "\n".join([*css, *lettering.css()])
    if lettering.definitions:
        SubElement(root, "defs").extend(lettering.definitions.values())
    root.append(body)
    _break_lines(root)
    return tostring(root, "unicode") + "\n"


def _break_lines(element: Element) -> None:
    """One element to a line, but not within text, where a break would print as a space."""
    if len(element) and element.tag != "text":
        element.text = "\n"
        for child in element:
            child.tail = "\n"
            _break_lines(child)
