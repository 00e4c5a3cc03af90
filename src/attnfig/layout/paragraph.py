"""A label, broken into measured lines."""

from __future__ import annotations

from typing import Literal, NamedTuple

from attnfig.scene import Box, Color, Point, Text, TextLine
from attnfig.text.label import Line
from attnfig.text.measure import Extent

Align = Literal["left", "center", "right"]

SLACK = 1.1
"""A fragment takes its paper's font, which may be this much wider."""

# In ems: from one baseline to the next, and the room that any line takes above and below its baseline.
_PITCH, _ASCENT, _DESCENT = 1.2, 0.74, 0.22
CENTERED, _CENTERED_ON_MATHS = 0.3, 0.22
"""In ems, from the middle of a line down to its baseline."""


class Paragraph(NamedTuple):
    """Measured lines. Their baselines count from the paragraph's middle."""

    lines: tuple[TextLine, ...]
    size: float

    @property
    def ink_width(self) -> float:
        return max((row.extent.width for row in self.lines), default=0) * self.size

    @property
    def width(self) -> float:
        return self.ink_width * SLACK

    @property
    def height(self) -> float:
        """The same above and below the middle, so that labels centered on one line share a baseline."""
        if not self.lines:
            return 0
        first, last = self.lines[0], self.lines[-1]
        above = max(first.extent.ascent, _ASCENT) * self.size - first.baseline
        below = max(last.extent.descent, _DESCENT) * self.size + last.baseline
        return 2 * max(above, below)

    def at(self, point: Point, color: Color, align: Align = "center", turned: bool = False) -> Text:
        return Text(self.lines, 0, color, self.size, align, turned).moved(*point)

    def beside(self, box: Box, outward: Point, gap: float, color: Color) -> Text:
        """Next to the middle of one of the box's sides."""
        if outward.x:
            x = box.right + gap if outward.x > 0 else box.left - gap
            return self.at(Point(x, box.center.y), color, "left" if outward.x > 0 else "right")
        y = box.center.y + outward.y * ((box.height + self.height) / 2 + gap)
        return self.at(Point(box.center.x, y), color)


def room_for(text: Text) -> Box:
    """The box of a label with its slack."""
    return text.widened(SLACK)


def stacked(lines: list[Line], extents: list[Extent], size: float, maths: bool) -> Paragraph:
    """Evenly spaced, but further apart where tall maths would touch."""
    pitch = _PITCH + 0.15 * any(max(line.plain(), default="") >= "\u2e80" for line in lines)
    rows: list[TextLine] = []
    for line, extent in zip(lines, extents, strict=True):
        step = max(pitch, rows[-1].extent.descent + extent.ascent + 0.1) if rows else 0
        rows.append(TextLine(line, rows[-1].baseline + step if rows else 0, extent))
    shift = (_CENTERED_ON_MATHS if maths else CENTERED) - (rows[-1].baseline / 2 if rows else 0)
    return Paragraph(tuple(row._replace(baseline=(row.baseline + shift) * size) for row in rows), size)
