"""Breaks a sheet's sections into lines that fit, and lists its legend and remarks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.elements.sheet import lines
from attnfig.layout.elements.sheet.lines import MeasuredTerm
from attnfig.layout.elements.sheet.look import Look
from attnfig.layout.elements.sheet.matrix import FAIR_SCALE, equalize
from attnfig.layout.elements.sheet.stacking import LANE_MARGINS, Lines, stacked
from attnfig.layout.elements.sheet.terms import (
    APART,
    BESIDE,
    Block,
    Equation,
    Section,
    Sheet,
    Sign,
    Words,
)
from attnfig.layout.frame import Frame
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import Legend, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.passes.fitting import bisected
from attnfig.scene import Item, Shape, named_shapes
from attnfig.text.label import parse_label

_PAGE_PT, _LEAST_PAGE = 482, 440.0
"""With no width, lines wrap at 17 cm."""
_SLIDE = 735.0
"""The longest line that is tried on a slide, where width is plentiful and height is not."""
_BANDED = 0.35
"""Tighter than this, lanes give up their bands for plain headings."""


class SheetElement(NamedTuple):
    sheet: Sheet

    def layout(self, context: Context) -> Frame:
        look = Look(self.sheet, context)
        has_width = context.room < math.inf
        page = _SLIDE if context.theme.is_slide else max(_LEAST_PAGE, context.in_units(_PAGE_PT))
        room = context.width_to_fill - 0.1 if has_width else page
        sections = _scaled(_broken(self.sheet.sections, look, room), room)
        rows = [row for section in sections for row in section.rows]
        pieces = [piece for row in rows for piece in row]
        seen: Counter[str] = Counter()
        for piece in (piece for piece in pieces if piece.id):
            seen[piece.id] += 1
            piece.id += f" {seen[piece.id]}" * (seen[piece.id] > 1)
        drawings = [section.drawing for section in sections if section.drawing]
        items, guides = stacked(sections, room, context), _guides(self.sheet, look, drawings)
        items += _unseen_repeats(self.sheet.sections, seen, items)
        order: list[Sequence[str]] = []
        for section in sections:
            order += _order([piece for row in section.rows for piece in row])
            order += section.drawing.order if section.drawing else ()
        return Frame(items, horizontal=len(rows) <= 2, guides=guides, order=order)


def _unseen_repeats(sections: list[Section], seen: Counter[str], items: list[Item]) -> list[Frame]:
    """A matrix that several equations have, but that is drawn once, has the node name of each: X, X-2, …"""
    terms = (term for section in sections for equation in section.equations for term in equation)
    counts, shapes = Counter(term.id for term in terms if isinstance(term, Block)), named_shapes(items)
    return [
        Frame([Shape(f"{id} {number + 1}", shapes[id].box, PLAIN, body="trim")], after=[id])
        for id, count in counts.items()
        for number in range(seen[id] or count, count)
    ]


def _scaled(sections: list[Lines], room: float) -> list[Lines]:
    """All cells have one size, but a section that is too crowded for that does not crowd the others."""
    scales = [_cell_scale(section.rows, room - LANE_MARGINS * bool(section.lane)) for section in sections]
    common = max(FAIR_SCALE, min(scales))
    return [one._replace(cell_scale=min(scale, common)) for one, scale in zip(sections, scales, strict=True)]


def _guides(sheet: Sheet, look: Look, drawings: list[Frame]) -> list[Guide]:
    theirs = [guide for drawing in drawings for guide in drawing.guides]
    bars, entries = look.bars(), (look.theme.is_gray and sheet.gray_key) or sheet.key
    legend = Legend([swatch_entry(parse_label(text), look.sample(tint)) for tint, text in entries])
    remarks = [*look.sign_remarks(), *sheet.remarks]
    remarks += (remark for guide in theirs if isinstance(guide, SmallPrint) for remark in guide.remarks)
    if not look.has_cells:
        remarks.append("Sides are not to scale.")
    if look.rounded:
        remarks.append(f"{' and '.join(sorted(look.rounded)).capitalize()} are rounded.")
    return [
        bars,
        legend,
        *(guide for guide in theirs if not isinstance(guide, SmallPrint)),
        SmallPrint(remarks),
    ]


def _broken(sections: list[Section], look: Look, room: float) -> list[Lines]:
    def pieces(equation: Equation) -> list[MeasuredTerm]:
        return [MeasuredTerm(term, look) for term in equation]

    apart = MeasuredTerm(APART, look)
    made = []
    for section in sections:
        # Only one of the two forms is drawn, so each has to spell out the tokens.
        shown_whole = set(look.shown_whole)
        at_once = pieces(section.compact or [])
        look.shown_whole = shown_whole
        made.append((at_once, [*map(pieces, section.equations)]))
    every = [apart, *(piece for compact, parts in made for line in (compact, *parts) for piece in line)]
    look.context.prepare(label for piece in every for label in piece.labels())
    for piece in every:
        piece.measure(room)
    equalize([piece.cells for piece in every if piece.cells])
    found: list[Lines] = []
    for section, (at_once, equations) in zip(sections, made, strict=True):
        heading, _, compact, lane, is_after_gap, drawing = section
        may_share = len(equations) > 1 and (look.context.flatness or not drawing)
        if lane and look.context.tightness > _BANDED:
            heading, lane = lane, ""
        own = room - LANE_MARGINS * bool(lane)
        together = [piece for equation in equations for piece in (apart, *equation)][1:]
        if compact and lines.length(at_once) <= own:
            rows = [at_once]
        elif may_share and lines.length(together, FAIR_SCALE * (not look.context.flatness)) <= own:
            rows = [together]
        else:
            rows = [
                row for e in _without_copies(equations, look, own) for row in _wrapped(e, own, look.context)
            ]
        if rows[0][0].is_arrow and not (found and found[-1].lane):
            heading, rows = heading or rows[0][0].on_one_line().source.capitalize(), [rows[0][1:], *rows[1:]]
        frame = drawing.layout(replace(look.context, room=room)) if drawing else None
        found.append(Lines(heading, rows, lane, is_after_gap, frame))
    return found


def _without_copies(equations: list[list[MeasuredTerm]], look: Look, room: float) -> list[list[MeasuredTerm]]:
    """If some are too long for a line, those that start like the one before start with just the name."""
    if all(lines.length(equation) <= room for equation in equations):
        return equations
    found = equations[:1]
    for before, (first, *rest) in pairwise(equations):
        if rest and isinstance(term := first.term, Block) and lines.ids(before)[0] == term.id:
            first = MeasuredTerm(Words(term.id, term.label()), look)
            first.measure(room)
        found.append([first, *rest])
    return found


def _wrapped(equation: list[MeasuredTerm], room: float, context: Context) -> list[list[MeasuredTerm]]:
    """Cells of one size are worth one more line, unless that parts an equation or height is short."""
    tight, fair = (lines.wrapped(equation, room, cell_scale) for cell_scale in (0, FAIR_SCALE))
    n_parted = [sum(not row[0].is_arrow for row in rows[1:]) for rows in (tight, fair)]
    is_affordable = len(fair) <= len(tight) + (not context.flatness) and n_parted[1] <= n_parted[0]
    return fair if is_affordable and lines.fit(fair, FAIR_SCALE, room) else tight


def _cell_scale(rows: list[list[MeasuredTerm]], room: float) -> float:
    """The most with which every line still fits."""
    if not lines.fit(rows, FAIR_SCALE, room):
        for cells in (piece.cells for row in rows for piece in row if piece.cells):
            cells.may_widen = False
    tried = bisected(
        lambda scale: (scale, scale <= 1 and lines.fit(rows, scale, room)), lambda one: one[1], 2, 12
    )
    return max((scale for scale, fits in tried if fits), default=0)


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
        group += lines.ids([piece])
        before = term
    yield tuple(group)
