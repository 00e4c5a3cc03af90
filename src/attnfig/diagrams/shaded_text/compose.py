"""Sets shaded tokens as running text."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.diagrams.shaded_text.resolve import Content
from attnfig.diagrams.weights.axis import Entry
from attnfig.layout.context import Context
from attnfig.layout.elements.cells import Cells, hatching
from attnfig.layout.elements.nodes import PLAIN, lined
from attnfig.layout.frame import Frame
from attnfig.layout.guides.color_bar import THICKNESS, ColorBar
from attnfig.layout.guides.legend import Legend, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.palette import MASKED, shades_of
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.signs import dashes, sign_remark
from attnfig.scene import Box, Color, Item, Point, Shape, Style
from attnfig.text.direction import left_to_right, mirrored
from attnfig.text.label import literal

_LINE, _HEIGHT, _PITCH = 380.0, 15.0, 18.5
_PAD, _SPACE, _JOINED = 1.2, 2.6, 0.7


class ShadedTextElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, maps, row, scale = self.content
        theme, scale = context.theme, context.shared_scale or scale
        entries = [maps.keys.entries[number] for number in maps.keys.kept]
        ids = [f"token-{entry.positions[0]}" for entry in entries]
        base, levels = maps.keys.levels
        texts = (mirrored(entry.label, level) for entry, level in zip(entries, levels, strict=True))
        labels = [context.label_of(id, literal(text)) for id, text in zip(ids, texts, strict=True)]
        context.prepare(labels)
        paragraphs = [context.paragraph(label) for label in labels]
        limit = _LINE if context.room == math.inf else context.width_to_fill - 2
        boxes = _set_in_lines(entries, [max(4, text.width + 2 * _PAD) for text in paragraphs], limit)
        boxes = _in_reading_order(boxes, base, levels) if any(levels) else boxes
        cells = Cells.shaded("weights", shades_of(maps.maps[0].values[row : row + 1], scale), scale, context)
        shades = cells.shades[0].tolist()
        tokens = [
            _token(*one, cells, scale, context) for one in zip(ids, boxes, paragraphs, shades, strict=True)
        ]
        ring, legend, own = theme.highlight(0)._replace(width=1.1, radius=1.5), [], maps.own_keys()[row]
        remarks = maps.heading(spec.index_base) + maps.remarks + sign_remark(scale, theme, "An underline")
        if own is not None and own in maps.keys.kept:
            place = maps.keys.kept.index(own)
            tokens[place] = tokens[place].plus(*lined(Shape(None, boxes[place], ring, body="mark"), context))
            legend.append(swatch_entry(literal("the query"), ring, [ids[place]]))
        elif spec.focus:
            remarks.insert(0, f"Query: {maps.queries.labels[row]}.")
        text = Box.around(boxes)
        bar = Box.at(Point(text.center.x, text.bottom + 20), min(130, max(limit - 30, 40)), THICKNESS)
        whole = Shape("weights", text, PLAIN, body="frame")
        return Frame(
            [Frame([whole, *tokens], "weights", "Tokens", scale=scale), Frame((), "shading")],
            axis=text.center.x,
            horizontal=True,
            guides=[
                ColorBar(scale, bar),
                Legend(legend + cells.masked_entries(context)),
                SmallPrint(remarks),
            ],
            order=[["weights"], ["shading", "color-bar"]],
        )


def _token(
    id: str, box: Box, paragraph: Paragraph, shade: int, cells: Cells, scale: Scale, context: Context
) -> Frame:
    """It is plain until the part `shading` is revealed."""
    theme = context.theme
    fill = None if shade == MASKED else Color(f"shade-{shade}", cells.palette[shade])
    plain, label = (
        paragraph.at(box.center, ink) if paragraph.lines else None
        for ink in (theme.ink, theme.ink_on(fill, flip_early=True) if fill else theme.muted)
    )
    items = [
        *(() if fill else _masked(box, cells, context)),
        Shape(id, box, Style(fill.name, fill, radius=1.5) if fill else PLAIN, label),
        *dashes([(box.anchor("bottom").moved(0, -2), box.width - 3, shade)], scale, theme),
    ]
    return Frame([Frame(items, after=["shading"], stand_in=[Shape(id, box, PLAIN, plain)])], id, scale=scale)


def _set_in_lines(entries: list[Entry], widths: list[float], limit: float) -> list[Box]:
    boxes, x, y = [], 0.0, 0.0
    for number, entry in enumerate(entries):
        x += (_SPACE if entry.spaced else _JOINED) * (x > 0)
        # A word's pieces, and closing punctuation, stay on one line with what they follow.
        end = number + 1
        while end < len(entries) and _clings(entries[end]):
            end += 1
        needed = sum(widths[number:end]) + _JOINED * (end - number - 1)
        needed = widths[number] if _clings(entry) else needed
        if x > 0 and (x + needed > limit or entries[number - 1].label.endswith("↵")):
            x, y = 0, y + _PITCH
        boxes.append(Box(x, y, x + widths[number], y + _HEIGHT))
        x += widths[number]
    return boxes


def _in_reading_order(boxes: list[Box], base: int, levels: list[int]) -> list[Box]:
    """Each line's tokens change places. The lines of a text that runs to the left start on the right."""
    placed, width = [*boxes], Box.around(boxes).right
    for _, run in groupby(range(len(boxes)), lambda number: boxes[number].top):
        line = [*run]
        order, x = left_to_right(line, levels), base * (width - boxes[line[-1]].right)
        gaps = [
            boxes[max(a, b)].left - boxes[min(a, b)].right if abs(a - b) == 1 else _SPACE
            for a, b in pairwise(order)
        ]
        for number, gap in zip(order, [*gaps, 0], strict=True):
            placed[number] = boxes[number].moved(x - boxes[number].left, 0)
            x = placed[number].right + gap
    return placed


def _masked(box: Box, cells: Cells, context: Context) -> Iterator[Item]:
    """As a masked cell is, but with any hatching so faint that a word can be read over it."""
    theme = context.theme
    yield Shape(None, box, Style("masked", Color("masked", cells.palette[MASKED]), radius=1.5), body="trim")
    for lines in hatching(box, np.ones((1, 1), bool), context) if cells.is_hatched(context) else ():
        yield lines._replace(style=theme.cell_rule(), opacity=1)


def _clings(entry: Entry) -> bool:
    """Whether no line may start with it. Chinese and Japanese break between any two other characters."""
    first = entry.label[:1] or " "
    is_wide = unicodedata.east_asian_width(first) in "WF"
    return not entry.spaced and (not is_wide or unicodedata.category(first) in ("Po", "Pe"))
