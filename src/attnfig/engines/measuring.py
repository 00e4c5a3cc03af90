"""Measures labels with the embedded Typst, in batches, and remembers them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from attnfig.backends.typst_text import TypstText
from attnfig.engines.embedded import extents_of
from attnfig.engines.fonts import FontBook
from attnfig.engines.missing import with_code_points
from attnfig.text.label import Line
from attnfig.text.measure import Extent

_MOST_SHARED = 20_000


class TypstMeasurer:
    def __init__(self, fonts: FontBook) -> None:
        self.fonts = fonts
        self._known: dict[Line, Extent] = {Line((), bold): Extent(0, 0, 0) for bold in (False, True)}

    def measure(self, lines: Sequence[Line]) -> list[Extent]:
        """A character that no font has takes the room of its code point."""
        if new := [line for line in dict.fromkeys(lines) if line not in self._known]:
            self.fonts.cover("".join(text for line in new for text in line.texts()))
            missing = {*self.fonts.missing}
            printed = {line: with_code_points(line, missing) for line in new}
            shared = _measured(self.fonts.generic, self.fonts.families, self.fonts.loaded)
            if len(shared) > _MOST_SHARED:
                shared.clear()
            if unmeasured := [line for line in printed.values() if line not in shared]:
                shared.update(zip(unmeasured, self._extents(unmeasured), strict=True))
            self._known.update((line, shared[printed[line]]) for line in new)
        return [self._known[line] for line in lines]

    def _extents(self, lines: list[Line]) -> list[Extent]:
        writer = TypstText(self.fonts.generic == "sans")
        contents = [f"text(weight: {700 if line.bold else 400}, {writer.line(line)})" for line in lines]
        return extents_of(contents, writer, self.fonts.families, self.fonts.loaded)


@lru_cache(maxsize=8)
def _measured(generic: str | None, families: tuple[str, ...], fonts: object) -> dict[Line, Extent]:
    """What any figure has measured in these fonts. Those of one paper share most of their labels."""
    return {}
