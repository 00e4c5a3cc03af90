"""Lays a sheet's sections under one another, with its legend and remarks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.sheet import lines
from attnfig.layout.elements.sheet.lines import MeasuredTerm
from attnfig.layout.elements.sheet.look import Look
from attnfig.layout.elements.sheet.matrix import FAIR_SCALE
from attnfig.layout.elements.sheet.terms import APART, BESIDE, Block, Equation, Section, Sheet, Sign, Words
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import Legend, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.paragraph import SLACK, Paragraph
from attnfig.layout.passes.fitting import bisected
from attnfig.scene import Point, Strokes
from attnfig.text.label import parse_label

_PAGE_PT, _LEAST_PAGE = 482, 440.0
"""With no width, lines wrap at 17 cm."""
_LINE_GAP, _SECTION_GAP, _HEADING_GAP = 11.0, 12.0, 6.0


class _Set(NamedTuple):
    """A section, broken into lines."""

    heading: str
    rows: list[list[MeasuredTerm]]


class SheetElement(NamedTuple):
    sheet: Sheet

    def layout(self, context: Context) -> Frame:
        look = Look(self.sheet, context)
        has_width = context.room < math.inf
        room = context.width_to_fill - 0.1 if has_width else max(_LEAST_PAGE, context.in_units(_PAGE_PT))
        sections = _broken(self.sheet.sections, look, room)
        rows = [row for section in sections for row in section.rows]
        pieces = [piece for row in rows for piece in row]
        seen: Counter[str] = Counter()
        for piece in (piece for piece in pieces if piece.id):
            seen[piece.id] += 1
            piece.id += f" {seen[piece.id]}" * (seen[piece.id] > 1)
        frames = [*_stacked(sections, room, context)]
        guides = _guides(self.sheet, look)
        return Frame(frames, axis=0, horizontal=len(rows) <= 2, guides=guides, order=[*_order(pieces)])


def _stacked(sections: list[_Set], room: float, context: Context) -> Iterator[Frame]:
    # A crowded section does not crowd the others, but to fill a width all grow alike.
    scales = [_cell_scale(section.rows, room, 2 if context.room < math.inf else 1) for section in sections]
    scales = [min(scale, max(1, min(scales))) for scale in scales]
    lengths = [lines.length(row, scale) for s, scale in zip(sections, scales, strict=True) for row in s.rows]
    labels = (parse_label(section.heading).bolded() for section in sections)
    headings = [context.paragraph(label, room / SLACK, context.small) for label in labels]
    width, top = max(*lengths, *(heading.width for heading in headings)), 0.0
    for (_, rows), heading, scale in zip(sections, headings, scales, strict=True):
        top += _SECTION_GAP - _LINE_GAP
        if heading.lines:
            frame = _heading(heading, _ids(rows[0])[0], width, top, context)
            yield frame
            top = extent([frame]).bottom + _HEADING_GAP
        for row, shift in zip(rows, lines.shifts(rows, scale, room), strict=True):
            parts = list(lines.drawn(row, scale))
            box = extent(parts)
            yield from (part.moved(shift, top - box.top) for part in parts)
            top += box.height + _LINE_GAP


def _guides(sheet: Sheet, look: Look) -> list[Guide]:
    bars, entries = look.bars(), (look.theme.is_gray and sheet.gray_key) or sheet.key
    legend = Legend([swatch_entry(parse_label(text), look.sample(tint)) for tint, text in entries])
    remarks = [*look.sign_remarks(), *sheet.remarks]
    if not look.has_cells:
        remarks.append("Sides are not to scale.")
    if look.rounded:
        remarks.append(f"{' and '.join(sorted(look.rounded)).capitalize()} are rounded for print.")
    return [bars, legend, SmallPrint(remarks)]


def _broken(sections: list[Section], look: Look, room: float) -> list[_Set]:
    def pieces(equation: Equation) -> list[MeasuredTerm]:
        return [MeasuredTerm(term, look) for term in equation]

    apart = MeasuredTerm(APART, look)
    made = []
    for section in sections:
        # Only one of the two forms is drawn, so each has to spell out the tokens.
        shown_whole = set(look.shown_whole)
        at_once = pieces(section.compact[1] if section.compact else [])
        look.shown_whole = shown_whole
        made.append((at_once, [*map(pieces, section.equations)]))
    every = [apart, *(piece for compact, parts in made for line in (compact, *parts) for piece in line)]
    look.context.prepare(label for piece in every for label in piece.labels())
    for piece in every:
        piece.measure(room)
    found = []
    for (heading, _, compact), (at_once, equations) in zip(sections, made, strict=True):
        together = [piece for equation in equations for piece in (apart, *equation)][1:]
        if len(equations) > 1 and lines.length(together) <= room:
            found.append(_Set(heading, [together]))
        elif compact and lines.length(at_once) <= room:
            found.append(_Set(heading and compact[0], [at_once]))
        else:
            equations = _without_copies(equations, look, room)
            found.append(_Set(heading, [row for e in equations for row in _wrapped(e, room, look.context)]))
    return found


def _without_copies(equations: list[list[MeasuredTerm]], look: Look, room: float) -> list[list[MeasuredTerm]]:
    """If some are too long for a line, those that start like the one before start with just the name."""
    if all(lines.length(equation) <= room for equation in equations):
        return equations
    found = equations[:1]
    for before, (first, *rest) in pairwise(equations):
        if rest and isinstance(term := first.term, Block) and _ids(before)[0] == term.id:
            first = MeasuredTerm(Words(term.id, term.label()), look)
            first.measure(room)
        found.append([first, *rest])
    return found


def _wrapped(equation: list[MeasuredTerm], room: float, context: Context) -> list[list[MeasuredTerm]]:
    """Cramped cells are worth it where they save a line, except the second where no width is set."""
    tight, fair = (lines.wrapped(equation, room, cell_scale) for cell_scale in (0, FAIR_SCALE))
    fits = all(lines.length(row, FAIR_SCALE) <= room for row in fair)
    return fair if fits and len(fair) <= max(len(tight), 2 * (context.room == math.inf)) else tight


def _cell_scale(rows: list[list[MeasuredTerm]], room: float, most: float) -> float:
    """The most with which every line still fits."""
    if any(lines.length(row, FAIR_SCALE) > room for row in rows):
        for cells in (piece.cells for row in rows for piece in row if piece.cells):
            cells.may_widen = False

    def attempt(scale: float) -> tuple[float, bool]:
        return scale, scale <= most and all(lines.length(row, scale) <= room for row in rows)

    tried = bisected(attempt, lambda one: one[1], 2 * most, 16)
    return max((scale for scale, fits in tried if fits), default=0)


def _heading(paragraph: Paragraph, first: str, width: float, top: float, context: Context) -> Frame:
    y, start = top + paragraph.height / 2, paragraph.width + 3 - width / 2
    label = paragraph.at(Point(-width / 2, y), context.theme.muted, "left")
    rule = Strokes(((Point(start, y), Point(width / 2, y)),), context.theme.rule(), 0.5)
    return Frame((label, rule) if start + 10 < width / 2 else (label,), comment="Heading", after=[first])


def _ids(pieces: list[MeasuredTerm]) -> list[str]:
    return [piece.id for piece in pieces if piece.id]


def _order(pieces: list[MeasuredTerm]) -> Iterator[tuple[str, ...]]:
    """The operands together, and then their result."""
    group: list[str] = []
    is_result, before = False, None
    for piece in pieces:
        term = piece.term
        starts = term == APART or not (isinstance(term, Sign) or isinstance(before, Sign))
        if group and (starts or (isinstance(term, Sign) and term != BESIDE and (term.gives or is_result))):
            yield tuple(group)
            group, is_result = [], isinstance(term, Sign) and term.gives
        group += _ids([piece])
        before = term
    yield tuple(group)
