"""Joins a light and a dark drawing into one SVG that follows the page's color scheme."""

from __future__ import annotations

import re
from collections.abc import Hashable
from difflib import SequenceMatcher
from xml.etree.ElementTree import Element

from attnfig.inputs import digest

_PAINTS = ("fill", "stroke")


def stacked(light: bytes, dark: bytes) -> bytes:
    """Of two whole SVGs of one size, as an engine wrote them. Only one is shown at a time."""
    prefix = f"af{digest([light, dark], 8)}"
    (head, light_body), (_, dark_body) = _split(light), _split(dark)
    dark_body = re.sub(r' id="|href="#|url\(#', rf"\g<0>{prefix}-", dark_body)
    return (
        f"{head}<style>{''.join(DarkScheme(prefix).css())}</style>"
        f'<g class="{prefix}-light">{light_body}</g>'
        f'<g class="{prefix}-dark" display="none">{dark_body}</g></svg>\n'
    ).encode()


def _split(svg: bytes) -> tuple[str, str]:
    """Up to the end of the root's tag, and what the root holds."""
    text = svg.decode()
    start = text.index(">", text.index("<svg")) + 1
    return text[:start], text[start : text.rindex("</svg>")]


class DarkScheme:
    """Keeps each element once where only its colors differ, so that a label is edited in one place."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._classes: dict[str, str] = {}
        """By the declarations of each."""

    def css(self) -> list[str]:
        return [
            "@media (prefers-color-scheme:dark){",
            f".{self._prefix}-light{{display:none}}",
            f".{self._prefix}-dark{{display:inline}}",
            *(f".{name}{{{colors}}}" for colors, name in self._classes.items()),
            "}",
        ]

    def merge(self, light: Element, dark: Element) -> None:
        """Changes `light`, so that in the dark it looks like `dark`."""
        changed = (key for key in _PAINTS if light.get(key) != dark.get(key))
        if colors := ";".join(f"{key}:{dark.get(key, 'inherit')}" for key in changed):
            _add_class(light, self._classes.setdefault(colors, f"{self._prefix}-c{len(self._classes)}"))
        matcher = SequenceMatcher(None, [*map(_key, light)], [*map(_key, dark)], autojunk=False)
        children: list[Element] = []
        for change, start, stop, first, last in matcher.get_opcodes():
            ours, theirs = light[start:stop], dark[first:last]
            children += ours
            if change == "equal":
                for pair in zip(ours, theirs, strict=True):
                    self.merge(*pair)
                continue
            for element in ours:
                _add_class(element, f"{self._prefix}-light")
            for element in theirs:
                _add_class(element, f"{self._prefix}-dark")
                element.set("display", "none")
                for inner in element.iter():
                    inner.attrib.pop("id", None)
            children += theirs
        light[:] = children


def _key(element: Element) -> Hashable:
    return element.tag, element.text, *(pair for pair in element.items() if pair[0] not in _PAINTS)


def _add_class(element: Element, name: str) -> None:
    element.set("class", f"{element.get('class', '')} {name}".lstrip())
