"""What a kind draws with, and what it hands back."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeVar

from attnfig.errors import Mark, Report
from attnfig.models.common import Edit, Figure
from attnfig.scene import EM, Box, Color, Group, Item, Leaf, Path, Point, Shape, Text, TextLine, leaves
from attnfig.text.label import Label, Line
from attnfig.text.measure import Extent, Measurer
from attnfig.text.wrap import wrap
from attnfig.themes import Theme

L = TypeVar("L")

SLACK = 1.1
"""A fragment takes its paper's font, which may be this much wider."""
MIN_TEXT_PT = 6.0

# In ems: from one baseline to the next, and the room that any line takes above and below its baseline.
_PITCH, _ASCENT, _DESCENT = 1.2, 0.74, 0.22
_CENTERED, _CENTERED_ON_MATHS = 0.3, 0.22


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

    def at(
        self,
        point: Point,
        color: Color,
        align: Literal["left", "center", "right"] = "center",
        owner: str | None = None,
        turned: bool = False,
    ) -> Text:
        return Text(self.lines, 0, color, self.size, align, owner, turned).moved(*point)

    def beside(self, box: Box, outward: Point, gap: float, color: Color, owner: str | None = None) -> Text:
        """Next to the middle of one of the box's sides."""
        if outward.x:
            x = box.right + gap if outward.x > 0 else box.left - gap
            return self.at(Point(x, box.center.y), color, "left" if outward.x > 0 else "right", owner)
        y = box.center.y + outward.y * ((box.height + self.height) / 2 + gap)
        return self.at(Point(box.center.x, y), color, owner=owner)


def room_for(text: Text) -> Box:
    """The box of a label with its slack."""
    return text.widened(SLACK)


def extent(items: Iterable[Item]) -> Box:
    return Box.around(room_for(part) if isinstance(part, Text) else part.box for part in leaves(items))


class Context:
    """One attempt at a layout.

    `tightness` runs from 0 to 1 over the attempts to fit a width, and `flatness` over those to fit a height.
    """

    def __init__(
        self,
        theme: Theme,
        measurer: Measurer,
        report: Report,
        font_size: float,
        edits: Mapping[str, Edit],
        room: float,
        tightness: float,
        min_text: float = MIN_TEXT_PT,
        flatness: float = 0,
    ) -> None:
        self.theme, self.measurer, self.report, self.font_size = theme, measurer, report, font_size
        self.edits, self.room, self.tightness, self.flatness = edits, room, tightness, flatness
        self.min_text = min_text
        """In points. No text is smaller, unless all of it is."""
        self.small = min(EM, max(0.8 * EM, min_text / font_size * EM))
        self.smallest = min(self.small, min_text / font_size * EM)
        self.width_to_fill = room * (1 - tightness / 2)
        """For a drawing that takes any width. Tighter attempts leave some of the room to callouts."""
        self.paints: dict[str, str] = {}
        """By id, for whatever takes the color of a part."""
        self.matrices: list[Literal["roomy", "cramped"]] = []
        """An entry for each drawing so far that takes any width."""

    def for_part(self, spec: Figure, share: int, report: Report) -> Context:
        """For a figure within this one that has one of so many shares of the width."""
        room = self.room / share - self.between(24, 10) * (share - 1) / share
        if spec.width:
            room = min(room, spec.width.points * EM / self.font_size)
        limits = room, self.tightness, self.min_text, self.flatness
        return Context(self.theme, self.measurer, report, self.font_size, spec.edit, *limits)

    def label_of(self, id: str, default: L) -> L | Label:
        """A part's label, after the spec's edits."""
        return (id in self.edits and self.edits[id].label) or default

    def paint_of(self, id: str, default: str | None) -> str | None:
        """A part's paint, after the spec's edits. It is remembered for the part's callouts."""
        paint = (id in self.edits and self.edits[id].fill) or default
        if paint:
            self.paints[id] = paint
        return paint

    def between(self, loose: float, tight: float) -> float:
        """A horizontal size that gives way when the figure has to be narrower."""
        return loose + (tight - loose) * self.tightness

    def upright(self, loose: float, flat: float) -> float:
        """A vertical size that gives way when the figure has to be lower."""
        return loose + (flat - loose) * self.flatness

    def prepare(self, labels: Iterable[Label | None]) -> None:
        """Measures many labels in one batch, which is far quicker than one by one."""
        self.measurer.measure([line for label in labels if label for line in label.lines])

    def paragraph(
        self, label: Label, limit: float = math.inf, size: float = EM, maths: bool = False
    ) -> Paragraph:
        """`maths` centers on the height of a minus sign, which suits labels that are one symbol."""
        if label.stray_hint:
            self.report.warn(
                f"{label.stray} is no macro, so it prints as typed", label.mark, label.stray_hint
            )
        elif label.stray:
            breaks = label.stray in (r"\\", r"\n")
            hint = (
                r'for two lines write "one\ntwo", in double quotes'
                if breaks
                else "LaTeX works only between dollars"
            )
            self.report.note(f"{label.stray} is outside maths, so it prints as typed", label.mark, hint)
        lines = [part for line in label.lines for part in wrap(line, limit / size, self.measurer)]
        rows = _stacked(lines, self.measurer.measure(lines))
        shift = (_CENTERED_ON_MATHS if maths else _CENTERED) - (rows[-1].baseline / 2 if rows else 0)
        return Paragraph(tuple(row._replace(baseline=(row.baseline + shift) * size) for row in rows), size)


def _stacked(lines: list[Line], extents: list[Extent]) -> list[TextLine]:
    """Evenly spaced, but further apart where tall maths would touch."""
    pitch = _PITCH + 0.15 * any(max(line.plain(), default="") >= "\u2e80" for line in lines)
    rows: list[TextLine] = []
    for line, extent in zip(lines, extents, strict=True):
        step = max(pitch, rows[-1].extent.descent + extent.ascent + 0.1) if rows else 0
        rows.append(TextLine(line, rows[-1].baseline + step if rows else 0, extent))
    return rows


class Drawing(NamedTuple):
    items: tuple[Item, ...]
    horizontal: bool
    """Whether it reads sideways, so that notes go over and under it."""
    members: dict[str, list[str]]
    """The shapes inside each id that names a group."""
    marks: dict[str, Mark]
    """Where the spec defines each id."""
    axis: float | None = None
    """The x that a caption is centered on, if that is not the middle of all that is drawn."""
    floor: float | None = None
    """The y that it stands on among panels, if that is not the bottom of all that is drawn."""
    order: tuple[tuple[str, ...], ...] = ()
    """The ids in the groups that `reveal: steps` shows one after another."""
    follows: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """For a part that no group names, the ids that must all be shown before it is.

    `OWNER#3` stands for one curve of an owner's strokes, and `ID#fill` for a shape's fill.
    """
    reveals: bool = False
    """Whether the spec, or a panel of it, asks for frames. Then `order` holds the groups it asks for."""

    def shapes(self) -> dict[str, Shape]:
        return {part.id: part for part in leaves(self.items) if isinstance(part, Shape) and part.id}

    def paths(self) -> list[Path]:
        return [part for part in leaves(self.items) if isinstance(part, Path) and part.net]

    def ids(self) -> dict[str, None]:
        """Those that a spec can name. The others hold a # or a space."""
        return {id: None for id in (*self.shapes(), *self.members) if "#" not in id and " " not in id}

    def mapped(self, change: Callable[[Leaf], Leaf]) -> Drawing:
        return self._replace(items=Group("", self.items).mapped(change).items)
