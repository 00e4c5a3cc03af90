"""Measures labels with the embedded Typst, in batches, and remembers them."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.backends.typst_text import TypstText
from attnfig.engines.extents import extents_of
from attnfig.engines.fonts import FontBook
from attnfig.text.label import Line
from attnfig.text.measure import Extent


class TypstMeasurer:
    def __init__(self, fonts: FontBook) -> None:
        self.fonts = fonts
        self._known: dict[Line, Extent] = {Line((), bold): Extent(0, 0, 0) for bold in (False, True)}

    def measure(self, lines: Sequence[Line]) -> list[Extent]:
        if new := [line for line in dict.fromkeys(lines) if line not in self._known]:
            self.fonts.cover("".join(text for line in new for text in line.texts()))
            writer = TypstText()
            contents = [f"text(weight: {700 if line.bold else 400}, {writer.line(line)})" for line in new]
            extents = extents_of(contents, writer, self.fonts.families, self.fonts.loaded)
            self._known.update(zip(new, extents, strict=True))
        return [self._known[line] for line in lines]
