"""`shaded-text`: running text, each token shaded by the weight that one query gives it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.axis import Entry
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, prepare, the_focus
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report
from attnfig.layout import colorbar
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.legend import legend
from attnfig.layout.matrix.marks import lining
from attnfig.layout.matrix.ruling import hatching
from attnfig.layout.nodes import PLAIN
from attnfig.layout.palette import MASKED, palette_of, shades_of
from attnfig.layout.remarks import remarked
from attnfig.layout.signs import dashes, sign_remark
from attnfig.models.weighted_kinds import ShadedText
from attnfig.scene import Box, Color, Group, Item, Point, Shape, Style
from attnfig.text.label import literal

MODEL = ShadedText

MAX_TOKENS = 2000
_LINE, _HEIGHT, _PITCH = 380.0, 15.0, 18.5
_PAD, _SPACE, _JOINED = 1.2, 2.6, 0.7


class Content(NamedTuple):
    spec: ShadedText
    maps: Maps
    row: int
    scale: Scale


def resolve(spec: ShadedText, report: Report) -> Content:
    maps = prepare(spec, select(spec, report), report, spec.focus, "Hatched tokens are masked.")
    if len(maps.keys.kept) > MAX_TOKENS:
        raise Problem(
            f"the text has {len(maps.keys.kept):,} tokens; the limit is {MAX_TOKENS:,}", spec.mark, "crop it"
        )
    row = the_focus(maps, spec)
    scale = scale_for([maps.maps[0].values[row : row + 1]], spec.color_scale)
    return Content(spec, maps, row, scale._replace(is_fine=False))


def tables(content: Content) -> dict[str, Table]:
    return content.maps.tables()


def draw(content: Content, context: Context) -> Drawing:
    spec, maps, row, scale = content
    theme, palette = context.theme, palette_of(scale, context.theme)
    entries = [maps.keys.entries[number] for number in maps.keys.kept]
    ids = [f"token-{entry.positions[0]}" for entry in entries]
    labels = [context.label_of(id, literal(entry.label)) for id, entry in zip(ids, entries, strict=True)]
    context.prepare(labels)
    paragraphs = [context.paragraph(label) for label in labels]
    widths = [max(4, paragraph.width + 2 * _PAD) for paragraph in paragraphs]
    limit = _LINE if context.room == math.inf else context.width_to_fill - 2
    boxes = _set_in_lines(entries, widths, limit)
    parts: list[Item] = [Shape("weights", Box.around(boxes), PLAIN, body="frame")]
    shades = shades_of(maps.maps[0].values[row], scale)
    for id, box, paragraph, shade in zip(ids, boxes, paragraphs, shades, strict=True):
        masked = shade == MASKED
        fill = None if masked else Color(f"shade-{shade}", palette[shade])
        label = (
            paragraph.at(box.center, theme.muted if masked else theme.ink_on(fill, flip_early=True))
            if paragraph.lines
            else None
        )
        parts += _hatched(box, context) if masked else ()
        parts.append(
            Shape(id, box, Style(fill.name, fill, radius=1.5) if fill else PLAIN, label, owner="weights")
        )
    underlines = (
        (box.anchor("bottom").moved(0, -2), box.width - 3, int(shade))
        for box, shade in zip(boxes, shades, strict=True)
    )
    parts += dashes(underlines, scale, theme, "shading")
    query = maps.queries.entries[maps.queries.kept[row]]
    outline = theme.highlight(0)._replace(width=1.1, radius=1.5)
    remarks = maps.heading(spec.index_base) + maps.remarks + sign_remark(scale, theme, "An underline")
    own = maps.own_keys()[row]
    marked = [place for place, number in enumerate(maps.keys.kept) if number == own]
    for number in marked:
        ring = Shape(None, boxes[number], outline, body="trim")
        parts += ring, *lining(ring, ids[number], context)
    if spec.focus and not marked:
        remarks.insert(0, f"The query is {query.label}.")
    groups, text = [Group("Tokens", tuple(parts))], Box.around(boxes)
    if scale.has_bar:
        bar = Box.at(
            Point(text.center.x, text.bottom + 20), min(130, max(limit - 30, 40)), colorbar.THICKNESS
        )
        groups.append(colorbar.color_bar(bar, scale, context))
    groups += legend(
        [(outline, literal("the query"))] if marked else [],
        extent(groups),
        text.center.x,
        context,
        boxes=True,
    )
    items = remarked(groups, remarks, text.center.x, context)
    order = (("weights",), ("shading", "color-bar"))
    # A masked token has no fill, but its label turns faint along with the shading.
    follows = {f"{id}#fill": ("shading",) for id in ids}
    return Drawing(items, True, {"weights": ids}, {}, text.center.x, order=order, follows=follows)


def _set_in_lines(entries: list[Entry], widths: list[float], limit: float) -> list[Box]:
    boxes, x, y = [], 0.0, 0.0
    for number, entry in enumerate(entries):
        x += (_SPACE if entry.spaced else _JOINED) * (x > 0)
        # A word's pieces, and closing punctuation, stay on one line with what they follow.
        end = number + 1
        while end < len(entries) and _clings(entries[end].label, entries[end].spaced):
            end += 1
        needed = sum(widths[number:end]) + _JOINED * (end - number - 1)
        starts_word = not _clings(entry.label, entry.spaced)
        if x > 0 and (
            x + (needed if starts_word else widths[number]) > limit or entries[number - 1].label.endswith("↵")
        ):
            x, y = 0, y + _PITCH
        boxes.append(Box(x, y, x + widths[number], y + _HEIGHT))
        x += widths[number]
    return boxes


def _hatched(box: Box, context: Context) -> Iterator[Item]:
    """As a masked cell is, but so faintly that a word can be read over it."""
    theme = context.theme
    yield Shape(None, box, Style("masked", theme.fill("frame"), radius=1.5), body="trim", owner="shading")
    for lines in hatching(box, np.ones((1, 1), bool), context, "shading"):
        yield lines._replace(style=theme.cell_rule(), opacity=1)


def _clings(label: str, spaced: bool) -> bool:
    """Whether no line may start with it. Chinese and Japanese break between any two other characters."""
    first = label[:1] or " "
    return not spaced and (
        unicodedata.east_asian_width(first) not in "WF" or unicodedata.category(first) in ("Po", "Pe")
    )
