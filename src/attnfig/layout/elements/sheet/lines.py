"""Sets the terms of an equation side by side, and breaks a long one into lines."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.elements.sheet.look import Look
from attnfig.layout.elements.sheet.matrix import Flank, SheetMatrix
from attnfig.layout.elements.sheet.terms import APART, BESIDE, Block, Sign, Term, Words, holders
from attnfig.layout.frame import Frame
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Leaf, Point, Shape
from attnfig.text.label import Label, join_runs, parse_label

_LINE_COST, _CAPTION_GAP, _BETWEEN_CAPTIONS = 100.0, 3.0, 6.0
HOOK, _ENTRY = 9.0, 13.0
"""The room for a wire that leaves the end of a line, and for one that comes into its start."""
_NEAR = 18.0
"""A matrix that is at most so much lower than the tallest has its name on the same baseline."""
_SAYS_TRANSPOSED = re.compile(r"\\top|\\intercal|\^\{?(\\math\w+\W?)?T|[ᵀ⊤]|[tT]ranspose")
_ONE_NAME = re.compile(r"\w+|\$(\\[a-zA-Z]+ ?)?(\w|\{\w+\})?(_(\w|\{.*\}))?\$")


class MeasuredTerm:
    def __init__(self, term: Term, look: Look) -> None:
        self.term, self.context = term, look.context
        self.id = "" if isinstance(term, Sign) else term.id
        """A term that is drawn again gets a private one."""
        self.cells = SheetMatrix(term, look) if isinstance(term, Block) else None
        self._labels: list[Label]
        if isinstance(term, Block):
            sides = [str(term.depth)] * (term.depth > 1) + [term.rows.counted(), term.columns.counted()]
            shows_shape = term.shows_shape and (look.view == "shapes" or not look.theme.is_slide)
            shape = r" $\times$ ".join(sides) if shows_shape else ""
            edited = self.context.label_of(term.id, None)
            name = _transposed(edited) if edited and term.is_transposed else edited or term.label()
            self._labels = [name, parse_label(shape)]
        elif isinstance(term, Words):
            self._labels = [self.context.label_of(term.id, term.label)]
        else:
            self._labels = [parse_label(term.text)]

    def labels(self) -> list[Label]:
        return [*self._labels, *(self.cells.labels() if self.cells else ())]

    def measure(self, room: float) -> None:
        context, term, first = self.context, self.term, self._labels[0]
        self.captions: list[Paragraph] = []
        if self.cells:
            self.cells.measure()
            limit = max(self.cells.width(0), context.h_gap(90, 40))
            shape = context.paragraph(self._labels[1], size=context.smallest)
            self.captions = [context.paragraph(first, limit), shape]
        elif self.is_arrow:
            self.text = context.paragraph(first, size=context.small)
        elif isinstance(term, Sign):
            self.text = context.paragraph(first, maths=True)
        else:
            self.text = context.paragraph(first, min(room / 1.3, context.h_gap(max(120, room / 3), 40)))

    def width(self, cell_scale: float) -> float:
        if self.cells:
            return self.cells.width(cell_scale)
        gap = 3 + 2 * cell_scale
        if isinstance(self.term, Words):
            return self.text.width
        if self.term in (BESIDE, APART):
            return gap if self.term == BESIDE else 5 * gap
        return (max(self.text.width + 4, 14) if self.is_arrow else self.text.ink_width) + 2 * gap

    def on_one_line(self) -> Label:
        """What an arrow says."""
        return parse_label(self._labels[0].source.replace("\n", ", "))

    @property
    def is_arrow(self) -> bool:
        return isinstance(self.term, Sign) and self.term.is_arrow


def _transposed(label: Label) -> Label:
    if not label.lines or _SAYS_TRANSPOSED.search(label.source):
        return label
    opening, closing = ("", "") if _ONE_NAME.fullmatch(label.source) else ("(", ")")
    lines = list(label.lines)
    lines[0] = join_runs([opening, *lines[0].runs])
    lines[-1] = join_runs([*lines[-1].runs, closing, *parse_label(r"${}^\top$").lines[0].runs])
    return label._replace(lines=tuple(lines))


class Placed(NamedTuple):
    piece: MeasuredTerm
    left: float
    labels_on: Flank | None
    stretch: float = 0
    """What a sign gains where the captions on its two sides need more room than their matrices."""


def ids(pieces: Sequence[MeasuredTerm]) -> list[str]:
    return [piece.id for piece in pieces if piece.id]


def placed(
    line: Sequence[MeasuredTerm], cell_scale: float, has_labels: bool = True
) -> tuple[list[Placed], float, float]:
    """Each piece's place, and the line's left and right end. A caption may reach under a sign."""
    found: list[Placed] = []
    x, start, caption_end = 0.0, 0.0, -math.inf
    for piece, flank in zip(line, _row_labels(line) if has_labels else [None] * len(line), strict=True):
        width, cells = _ENTRY if piece.is_arrow and not found else piece.width(cell_scale), piece.cells
        x += cells.label_width if cells and flank == "left" else 0
        if cells:
            overhang = (max(caption.width for caption in piece.captions) - width) / 2
            push = max(0, caption_end + _BETWEEN_CAPTIONS - (x - overhang))
            if push and isinstance(found[-1].piece.term, Sign):
                found[-1] = found[-1]._replace(stretch=push)
            x += push
            start, caption_end = min(start, x - overhang), x + width + overhang
        found.append(Placed(piece, x, flank))
        x += width + (cells.depth + cells.label_width * (flank == "right") if cells else 0)
    return found, start, max(x, caption_end)


def _row_labels(line: Sequence[MeasuredTerm]) -> list[Flank | None]:
    """Where each matrix has them. An equation's line has them once, and not between a sign and its result."""
    flanks: list[Flank | None] = [None] * len(line)
    labelled: list[dict[int, str]] = []
    for n, piece in enumerate(line):
        labelled = [] if piece.term == APART else labelled
        if not (piece.cells and piece.cells.label_width) or (names := piece.cells.row_names) in labelled:
            continue
        labelled.append(names)
        before = line[n - 1].term if n else None
        if isinstance(before, Sign) and (before.gives or n == 1):
            end = next((m for m in range(n, len(line)) if line[m].term == APART), len(line))
            alike = (
                m for m in range(n, end) if (cells := line[m].cells) and cells.is_labelled_like(piece.cells)
            )
            flanks[max(alike)] = "right"
        else:
            flanks[n] = "left"
    return flanks


def length(line: Sequence[MeasuredTerm], cell_scale: float = 0, has_labels: bool = True) -> float:
    _, left, right = placed(line, cell_scale, has_labels)
    return right - left


def fit(rows: Sequence[Sequence[MeasuredTerm]], cell_scale: float, room: float) -> bool:
    hooks = [*(HOOK * row[0].is_arrow for row in rows[1:]), 0]
    return all(length(row, cell_scale) + hook <= room for row, hook in zip(rows, hooks, strict=True))


def indent(line: Sequence[MeasuredTerm], cell_scale: float) -> float:
    """From its left end to its first term. Row labels, or a sign that continues a line, stand there."""
    places, left, _ = placed(line, cell_scale)
    return next(place.left for place in places if place.piece.id) - left


def exit_of(line: Sequence[MeasuredTerm], cell_scale: float) -> float:
    """Where a wire leaves its last term."""
    piece, left, flank, _ = placed(line, cell_scale)[0][-1]
    beyond = piece.cells.depth + (piece.cells.label_width + 1) * (flank == "right") if piece.cells else 2
    return left + piece.width(cell_scale) + beyond


def wrapped(pieces: list[MeasuredTerm], room: float, cell_scale: float) -> list[list[MeasuredTerm]]:
    """In few and even lines. Each further line starts with a sign, an arrow if it can."""
    costs = {n: p.term.break_cost for n, p in enumerate(pieces) if n and isinstance(p.term, Sign)}
    best: dict[int, tuple[float, list[list[MeasuredTerm]]]] = {0: (0, [])}
    for end in (*costs, len(pieces)):
        options = []
        for start, (before, lines) in best.items():
            hook = HOOK * (end < len(pieces) and pieces[end].is_arrow)
            spare = 1 - (length(pieces[start:end], cell_scale) + hook) / room
            cost = 20 * spare**2 if spare >= 0 else 1000 * (1 - 10 * spare)
            options.append((before + _LINE_COST + cost + costs.get(end, 0), [*lines, pieces[start:end]]))
        best[end] = min(options, key=lambda option: option[0])
    return best[len(pieces)][1]


def drawn(line: Sequence[MeasuredTerm], cell_scale: float, has_labels: bool = True) -> Iterator[Frame]:
    """Along y = 0, without an arrow from another line. A sign waits for the terms on both sides."""
    places = placed(line, cell_scale, has_labels)[0][line[0].is_arrow :]
    turned = any(piece.cells.needs_turning(cell_scale) for piece in line if piece.cells)
    operand: list[str] = []
    for before, place in zip([None, *places], places, strict=False):
        term, cells, id = place.piece.term, place.piece.cells, place.piece.id
        if isinstance(term, Sign):
            continue
        if cells:
            frame = cells.drawn(id, place.left, cell_scale, place.labels_on, turned)
            frame = frame.plus(*_captions(place, cells, frame.paint or "", line, cell_scale))
            frame = with_clearance(frame)
        else:
            frame = _words(place, term)
        for name in (*[term.id] * (id != term.id), *holders(term)):
            frame = Frame([frame], name)
        sign = [*_sign(before, cell_scale)] if before and isinstance(before.piece.term, Sign) else []
        comment = id.replace("_", " ").replace("/", " ")
        yield Frame([frame, Frame(sign, after=[id], needs=operand)], comment=comment)
        operand = [id]


def _depth(caption: Paragraph) -> float:
    first, last = caption.lines[0], caption.lines[-1]
    return last.baseline - first.baseline + max(last.extent.descent, 0.25) * caption.size


def _captions(
    place: Placed, cells: SheetMatrix, paint: str, line: Sequence[MeasuredTerm], cell_scale: float
) -> Iterator[Leaf]:
    """They share their baselines with those of the tallest matrix, unless that is far below."""
    heights = [piece.cells.height if piece.cells else -math.inf for piece in line]
    floor = max(heights) if max(heights) - cells.height <= _NEAR else cells.height
    reach = _NEAR if floor == max(heights) else 0
    peers = [piece for piece, height in zip(line, heights, strict=True) if floor - reach <= height <= floor]
    context, top = place.piece.context, floor / 2 + _CAPTION_GAP
    name_color = context.theme.edge(paint) if paint in ("query", "key", "value") else context.theme.ink
    for level, color in enumerate((name_color, context.theme.muted)):
        captions = [piece.captions[level] for piece in peers if piece.captions[level].lines]
        top += max((max(c.lines[0].extent.ascent, 0.75) * c.size for c in captions), default=0)
        if (caption := place.piece.captions[level]).lines:
            at = Point(place.left + cells.width(cell_scale) / 2, top - caption.lines[0].baseline)
            yield caption.at(at, color)
        top += max(map(_depth, captions), default=0) + 0.5


def _words(place: Placed, term: Block | Words) -> Frame:
    piece, text = place.piece, place.piece.text
    paint = piece.context.paint_of(term.id, term.paint)
    color = piece.context.theme.edge(paint) if paint else piece.context.theme.ink
    box = Box.at(Point(place.left + text.width / 2, 0), text.width + 0.02, text.height + 2)
    label = text.at(box.center, color) if text.lines else None
    return Frame([Shape(piece.id, box, PLAIN, label)], piece.id, paint=paint)


def _sign(place: Placed, cell_scale: float) -> Iterator[Leaf]:
    piece, theme = place.piece, place.piece.context.theme
    box = Box(place.left, 0, place.left + piece.width(cell_scale) + place.stretch, 0)
    if piece.is_arrow:
        yield arrow((Point(box.left + 2.5, 0), Point(box.right - 2.5, 0)), theme.wire())
    if piece.text.lines:
        rise = piece.text.height / 2 + 2.5 if piece.is_arrow else 0
        yield piece.text.at(box.center.moved(0, -rise), theme.ink)
