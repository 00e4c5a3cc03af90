"""Sets the sections of a sheet under one another on one left edge, and wires each line to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import ellipsis
from attnfig.layout.elements.sheet import lines
from attnfig.layout.elements.sheet.lines import HOOK, MeasuredTerm
from attnfig.layout.frame import Frame, extent
from attnfig.layout.paragraph import SLACK
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Item, Point, Shape, Style
from attnfig.text.label import parse_label

_LANE_NAME, _LANE_PAD, _JOIN = 17.0, 5.0, 20.0
LANE_MARGINS = _LANE_NAME + _LANE_PAD + HOOK
"""The width that a lane takes, beside that of its line."""
_BETWEEN_SECTIONS = 22.0


class Lines(NamedTuple):
    """A section, broken into lines."""

    heading: str
    rows: list[list[MeasuredTerm]]
    lane: str = ""
    is_after_gap: bool = False
    drawing: Frame | None = None
    cell_scale: float = 0

    @property
    def first_id(self) -> str:
        return lines.ids(self.rows[0])[0]


def stacked(sections: Sequence[Lines], room: float, context: Context) -> list[Item]:
    """In a figure that has to be lower, short sections stand side by side."""
    edge = max(
        lines.indent(row, s.cell_scale) + _LANE_NAME * bool(s.lane) for s in sections for row in s.rows
    )
    items: list[Item] = []
    top, last = 0.0, None
    for frame in _frames(sections, edge, room, context):
        box = extent([frame])
        if context.flatness and last and last.right + _BETWEEN_SECTIONS + box.width <= room:
            shift = Point(last.right + _BETWEEN_SECTIONS - box.left, last.top - box.top)
        else:
            shift = Point(0, top - box.top)
        items += frame.moved(*shift).items
        last = box.moved(*shift)
        top = max(top, last.bottom + context.v_gap(13, 6))
    return items


def _frames(sections: Sequence[Lines], edge: float, room: float, context: Context) -> Iterator[Frame]:
    for group in _groups(sections):
        yield _Column(edge, room, context).drawn(group)
        yield from (section.drawing for section in group if section.drawing)


def _groups(sections: Sequence[Lines]) -> Iterator[list[Lines]]:
    """Lanes belong together, and so does the section that they lead into."""
    group: list[Lines] = []
    for section in sections:
        if group and not (group[-1].lane and (section.lane or section.rows[0][0].is_arrow)):
            yield group
            group = []
        group.append(section)
    yield group


class _Column:
    """Draws downwards from y = 0, with the first matrix of each line at `edge` where there is room."""

    def __init__(self, edge: float, room: float, context: Context) -> None:
        self.edge, self.room, self.context, self.theme = edge, room, context, context.theme
        self.items: list[Item] = []
        self.bottom = 0.0
        self.exits: list[Point] = []
        """Where wires leave the last line, or each of the last lanes."""
        self.bars: list[Item] = []
        """What those wires start on, if they start beyond the labels of the rows."""
        self.last_ids: list[str] = []
        """Of the term that the last line ends with."""
        self.reach = 0.0
        """The right end of that line or those lanes."""
        self.widest = 0.0
        """The right end of any line so far, with the wire that leaves it."""

    def drawn(self, sections: list[Lines]) -> Frame:
        self._heading(sections[0])
        for is_lane, run in groupby(sections, lambda section: bool(section.lane)):
            if is_lane:
                self._lanes([*run])
                continue
            for section in run:
                if not (len(self.exits) > 1 and self._beside_lanes(section)):
                    self._rows(section, 0, self.room)
        return Frame(self.items)

    def _heading(self, section: Lines) -> None:
        label = parse_label(section.heading).bolded()
        paragraph = self.context.paragraph(label, self.room / SLACK, self.context.heading)
        if paragraph.lines:
            text = paragraph.at(Point(0, paragraph.height / 2), self.theme.ink, "left")
            self.items.append(Frame([text], comment="Heading", after=[section.first_id]))
            self.bottom = paragraph.height + self.context.v_gap(5, 2)

    def _rows(self, section: Lines, left: float, right: float) -> None:
        for number, row in enumerate(section.rows):
            is_continued = any(later[0].is_arrow for later in section.rows[number + 1 : number + 2])
            places, start, end = lines.placed(row, section.cell_scale)
            indent = lines.indent(row, section.cell_scale)
            x = max(left, min(self.edge - indent, right - HOOK * is_continued - (end - start))) - start
            parts = [part.moved(x, 0) for part in lines.drawn(row, section.cell_scale)]
            box = extent(parts)
            if row[0].is_arrow:
                self._return(row, x + start, x + start + indent, box.top)
            elif number:
                self.bottom += self.context.v_gap(9, 4)
            y = self.bottom - box.top
            self.items += (part.moved(0, y) for part in parts)
            self.exits = [Point(x + lines.exit_of(row, section.cell_scale), y)]
            self.last_ids = lines.ids(row)[-1:]
            self.reach, self.bottom = x + end, y + box.bottom
            self.widest = max(self.widest, self.reach + HOOK * is_continued)
            # Without a bar, a wire would seem to come from the one token that it starts beside.
            cells = places[-1].piece.cells if places[-1].labels_on == "right" else None
            ends = [self.exits[0].moved(0, side * cells.height / 2) for side in (-1, 1)] if cells else []
            self.bars = [arrow(ends, self.theme.wire(), tip=False)] if ends else []

    def _return(self, row: list[MeasuredTerm], left: float, target: float, top: float) -> None:
        """From the lines above, back to the left, and into the next line, which begins at `top`."""
        context, wire = self.context, self.theme.wire()
        right = self.reach + HOOK - 1
        label = context.paragraph(row[0].on_one_line(), max(right - left - 24, 40) / SLACK, context.small)
        level = self.bottom + context.v_gap(4, 1.5) + max(8, label.height) / 2
        self.bottom = 2 * level - self.bottom
        middle, half = (left + right) / 2, label.width / 2 + 2 * bool(label.lines)
        half = min(half, (right - left) / 2 - 2)
        first, y = self.exits[0], self.bottom - top
        out = first, Point(right, first.y), Point(right, level), Point(middle + half, level)
        back = Point(middle - half, level), Point(left + 1, level), Point(left + 1, y), Point(target, y)
        drawn: list[Item] = [*self.bars, arrow(out, wire, tip=False), arrow(back, wire)]
        drawn += (arrow((one, Point(right, one.y)), wire, tip=False) for one in self.exits[1:])
        drawn += [label.at(Point(middle, level), self.theme.ink)] if label.lines else []
        self.items.append(Frame(drawn, after=lines.ids(row)[:1], needs=self.last_ids))

    def _lanes(self, lanes: list[Lines]) -> None:
        """Each lies on a band of its own, and all bands are equally long."""
        spans, exits, first, right = list[tuple[float, float]](), list[Point](), len(self.items), 0.0
        bars: list[Item] = []
        for lane in lanes:
            if lane.is_after_gap and spans:
                dots = ellipsis(self.context, Point(right / 2, self.bottom + 2), Point(1, 0))
                self.items.append(Frame(dots, after=[lane.first_id]))
                self.bottom += 8
            top, self.bottom = self.bottom, self.bottom + self.context.v_gap(_LANE_PAD, 2)
            self._rows(lane, _LANE_NAME, self.room - _LANE_PAD - HOOK)
            spans.append((top, self.bottom + self.context.v_gap(3, 1)))
            exits, bars = exits + self.exits, bars + self.bars
            right, self.bottom = self.widest + _LANE_PAD, spans[-1][1] + self.context.v_gap(4, 2)
        style = Style("lane", self.theme.frame(None).fill, radius=self.theme.frame(None).radius)
        for lane, (top, bottom) in zip(lanes, spans, strict=True):
            name = self.context.paragraph(parse_label(lane.lane).bolded())
            text = name.at(Point(_LANE_NAME / 2, (top + bottom) / 2), self.theme.ink, turned=True)
            band = Shape(None, Box(0, top, right, bottom), style, body="trim")
            self.items.insert(first, Frame([band, text], comment=lane.lane, after=[lane.first_id]))
        self.exits, self.bars, self.reach = exits, bars, right

    def _beside_lanes(self, section: Lines) -> bool:
        """Draws the line that the lanes lead into on their right, if there is room for it."""
        row, scale = section.rows[0][1:], section.cell_scale
        row_start = self.reach + _JOIN
        if len(section.rows) > 1 or row_start + lines.length(row, scale, has_labels=False) > self.room:
            return False
        ys, wire = [one.y for one in self.exits], self.theme.wire()
        start = lines.placed(row, scale, has_labels=False)[1]
        joint, target = (Point(x, (ys[0] + ys[-1]) / 2) for x in (self.reach + 6, row_start - start))
        runs = ((one, Point(joint.x, one.y), joint) for one in self.exits)
        wires = [*self.bars, *(arrow(run, wire, tip=False) for run in runs), arrow((joint, target), wire)]
        self.items.append(Frame(wires, after=lines.ids(row)[:1], needs=self.last_ids))
        self.items += (part.moved(*target) for part in lines.drawn(row, scale, has_labels=False))
        return True
