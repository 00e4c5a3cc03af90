"""A key to the lines, fills or outlines of a drawing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.paragraph import SLACK
from attnfig.scene import Box, Item, Point, Shape, Side, Strokes, Style
from attnfig.text.label import Label

SWATCH = Box.at(Point(0, 0), 7, 7)
_LINE, _SPACE, _GAP = 13.0, 3.5, 9.0


class LegendEntry(NamedTuple):
    label: Label
    sample: Sequence[Item]
    """Centered on the origin. An entry with none only keeps its place in a legend that is shared."""
    about: Sequence[str] = ()
    """The parts that it explains, and comes and goes with."""
    width: float = SWATCH.width


def swatch_entry(label: Label, style: Style, about: Sequence[str] = ()) -> LegendEntry:
    return LegendEntry(label, [Shape(None, SWATCH, style, body="mark")], about)


def line_entry(label: Label, style: Style, about: Sequence[str], opacity: float = 1) -> LegendEntry:
    line = Point(-_LINE / 2, 0), Point(_LINE / 2, 0)
    return LegendEntry(label, [Strokes((line,), style, opacity)], about, _LINE)


class Legend(NamedTuple):
    entries: Sequence[LegendEntry]
    id: str | None = None
    is_shareable: bool = False
    """Whether its entries mean the same in every figure, so that panels can have one legend."""
    gap: float = 6
    shared_side: Side | None = None
    """Set if a panel may leave it to a neighbor that has the same."""

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        """In as many rows as the drawing's width needs."""
        if not context.show_legend:
            return Frame((), self.id)
        if self.is_shareable and context.shares_legend:
            return Frame((), self.id, guides=[self])
        entries = [entry for entry in self.entries if entry.sample]
        limit = min(context.room, max(above.width, 150))
        context.prepare(entry.label for entry in entries)
        paragraphs = [
            context.paragraph(e.label, (limit - e.width - _SPACE) / SLACK, context.small) for e in entries
        ]
        widths = [entry.width + _SPACE + text.width for entry, text in zip(entries, paragraphs, strict=True)]
        rows = wrapped(widths, _GAP, limit)
        drawn: list[Frame] = []
        top = above.bottom + self.gap
        for row in rows:
            # One under another, the samples line up.
            width = max(widths) if len(rows) == len(entries) else sum(widths[n] + _GAP for n in row) - _GAP
            height = max(9, *(paragraphs[n].height for n in row))
            at = Point(above.center_within(center, width) - width / 2, top + height / 2)
            for n in row:
                entry, text = entries[n], paragraphs[n]
                items = [item.moved(at.x + entry.width / 2, at.y) for item in entry.sample]
                if text.lines:
                    items.append(text.at(at.moved(entry.width + _SPACE, 0), context.theme.ink, "left"))
                drawn.append(Frame(items, after=entry.about))
                at = at.moved(widths[n] + _GAP, 0)
            top += height + 2
        return Frame(drawn, self.id, "Legend", shared_side=self.shared_side)


def shared_legend(panels: Frame) -> Legend:
    """Of all the entries that were passed up. Where samples differ, the one that shows most is taken."""
    entries: dict[str, LegendEntry] = {}
    for guide in (guide for frame in panels.frames() for guide in frame.guides if isinstance(guide, Legend)):
        for entry in guide.entries:
            known = entries.get(entry.label.source, entry)
            entries[entry.label.source] = max(known, entry, key=lambda one: len(one.sample))
    return Legend([*entries.values()], "key", gap=9)


def wrapped(widths: Iterable[float], gap: float, limit: float) -> list[list[int]]:
    """The numbers of things that stand side by side, in rows that are filled one after another."""
    rows: list[list[int]] = []
    used = 0.0
    for number, width in enumerate(widths):
        if not rows or used + width > limit:
            rows.append([])
            used = 0
        rows[-1].append(number)
        used += width + gap
    return rows
