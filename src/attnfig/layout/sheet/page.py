"""Lays a sheet's sections under one another, with its legend and remarks."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout.context import SLACK, Context, Drawing, Paragraph, extent
from attnfig.layout.emphasis import ATTENDANT
from attnfig.layout.legend import legend
from attnfig.layout.remarks import remarked
from attnfig.layout.sheet import lines
from attnfig.layout.sheet.cells import FAIR_EASE
from attnfig.layout.sheet.lines import Piece
from attnfig.layout.sheet.look import Look
from attnfig.layout.sheet.terms import APART, BESIDE, Block, Equation, Section, Sheet, Sign, Tint, Words
from attnfig.scene import EM, Group, Point, Strokes, Style
from attnfig.text.label import Label, parse_label

_PAGE_PT, _LEAST_PAGE = 482, 440.0
"""With no width, lines wrap at 17 cm."""
_LINE_GAP, _SECTION_GAP, _HEADING_GAP = 11.0, 12.0, 6.0


class _Set(NamedTuple):
    """A section, broken into lines."""

    heading: str
    rows: list[list[Piece]]


def draw_sheet(sheet: Sheet, context: Context) -> Drawing:
    look = Look(sheet, context)
    has_width = context.room < math.inf
    room = context.width_to_fill - 0.1 if has_width else max(_LEAST_PAGE, _PAGE_PT * EM / context.font_size)
    sections = _broken(sheet.sections, look, room)
    pieces = [piece for section in sections for row in section.rows for piece in row]
    members = _name_apart(pieces)
    # A crowded section does not crowd the others, but to fill a width all grow alike.
    eases = [_ease(section.rows, room, 2 if has_width else 1) for section in sections]
    eases = [min(ease, max(1, min(eases))) for ease in eases]
    width = max(lines.length(row, ease) for s, ease in zip(sections, eases, strict=True) for row in s.rows)
    headings = [
        context.paragraph(parse_label(s.heading).bolded(), room / SLACK, context.small) for s in sections
    ]
    width = max(width, *(heading.width for heading in headings))
    groups: list[Group] = []
    top = 0.0
    for (_, rows), heading, ease in zip(sections, headings, eases, strict=True):
        top += _SECTION_GAP - _LINE_GAP
        if heading.lines:
            groups.append(_heading(heading, _ids(rows[0])[0] + ATTENDANT, width, top, context))
            top = extent(groups[-1:]).bottom + _HEADING_GAP
        for row, shift in zip(rows, lines.shifts(rows, ease, room), strict=True):
            parts = list(lines.drawn(row, ease))
            box = extent(parts)
            groups += (part.moved(shift, top - box.top) for part in parts)
            top += box.height + _LINE_GAP
    groups += look.bars(extent(groups))
    entries = (look.theme.is_gray and sheet.gray_key) or sheet.key
    key = [(_sample(look, tint), parse_label(text)) for tint, text in entries]
    groups += legend(key, extent(groups), 0, context, boxes=True)
    remarks: list[str | Label] = [
        *look.sign_remarks(),
        *sheet.remarks,
        *["Sides are not to scale."] * (not look.has_cells),
    ]
    if look.rounded:
        remarks.append(f"{' and '.join(sorted(look.rounded)).capitalize()} are rounded for print.")
    items = remarked(groups, remarks, 0, context)
    follows = {id + ATTENDANT: (id,) for id in _ids(pieces)}
    is_flat = sum(len(s.rows) for s in sections) <= 2
    return Drawing(items, is_flat, members, {}, 0, order=tuple(_order(pieces)), follows=follows)


def _broken(sections: list[Section], look: Look, room: float) -> list[_Set]:
    def pieces(equation: Equation) -> list[Piece]:
        return [Piece(term, look) for term in equation]

    apart = Piece(APART, look)
    made = []
    for section in sections:
        # Only one of the two forms is drawn, so each has to spell out the tokens.
        spelled_out = set(look.spelled_out)
        at_once = pieces(section.compact[1] if section.compact else [])
        look.spelled_out = spelled_out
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


def _without_copies(equations: list[list[Piece]], look: Look, room: float) -> list[list[Piece]]:
    """If some are too long for a line, those that start like the one before start with just the name."""
    if all(lines.length(equation) <= room for equation in equations):
        return equations
    found = equations[:1]
    for before, (first, *rest) in pairwise(equations):
        if rest and isinstance(term := first.term, Block) and _ids(before)[0] == term.id:
            first = Piece(Words(term.id, term.label()), look)
            first.measure(room)
        found.append([first, *rest])
    return found


def _wrapped(equation: list[Piece], room: float, context: Context) -> list[list[Piece]]:
    """Cramped cells are worth it where they save a line, except the second where no width is set."""
    tight, fair = (lines.wrapped(equation, room, ease) for ease in (0, FAIR_EASE))
    fits = all(lines.length(row, FAIR_EASE) <= room for row in fair)
    return fair if fits and len(fair) <= max(len(tight), 2 * (context.room == math.inf)) else tight


def _name_apart(pieces: list[Piece]) -> dict[str, list[str]]:
    """A matrix that is drawn again gets a private id. Its own, and the start of a nested one, name all."""
    seen: Counter[str] = Counter()
    members: defaultdict[str, list[str]] = defaultdict(list)
    for piece in pieces:
        if isinstance(term := piece.term, Sign):
            continue
        seen[term.id] += 1
        id = term.id if seen[term.id] == 1 else f"{term.id}#{seen[term.id]}"
        group = term.id.partition("#")[0]
        for name in dict.fromkeys((group, group.partition("/")[0])):
            members[name] += [id] * (name != id)
        piece.term = term._replace(id=id)
        if piece.cells and isinstance(piece.term, Block):
            piece.cells.block = piece.term
    return {name: ids for name, ids in members.items() if ids}


def _ease(rows: list[list[Piece]], room: float, most: float) -> float:
    """The most with which every line still fits."""
    if any(lines.length(row, FAIR_EASE) > room for row in rows):
        for cells in (piece.cells for row in rows for piece in row if piece.cells):
            cells.may_widen = False
    low, high = 0.0, 2 * most
    for _ in range(16):
        middle = (low + high) / 2
        fits = middle <= most and all(lines.length(row, middle) <= room for row in rows)
        low, high = (middle, high) if fits else (low, middle)
    return low


def _heading(paragraph: Paragraph, owner: str, width: float, top: float, context: Context) -> Group:
    y, start = top + paragraph.height / 2, paragraph.width + 3 - width / 2
    label = paragraph.at(Point(-width / 2, y), context.theme.muted, "left", owner)
    rule = Strokes(((Point(start, y), Point(width / 2, y)),), context.theme.rule(), 0.5, owner)
    return Group("Heading", (label, rule) if start + 10 < width / 2 else (label,))


def _sample(look: Look, tint: Tint | None) -> Style:
    if tint is None:
        return look.outline()
    fill = look.color(tint)
    if tint.stands_out:
        return look.outline()._replace(name="traced-sample", fill=fill)
    return look.theme.block(str(tint.paint))._replace(name=f"{fill.name}-sample", fill=fill, radius=0)


def _ids(pieces: list[Piece]) -> list[str]:
    return [piece.term.id for piece in pieces if not isinstance(piece.term, Sign)]


def _order(pieces: list[Piece]) -> Iterator[tuple[str, ...]]:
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
