"""The small print under a figure."""

from __future__ import annotations

import math
from collections.abc import Sequence

from attnfig.layout.context import SLACK, Context, extent
from attnfig.scene import Group, Item, Point
from attnfig.text.label import Label, literal, parse_label


def pooling_remark(size: int) -> list[str]:
    return [f"A pixel is the strongest of up to {size} × {size} cells."] if size > 1 else []


def remarked(
    items: Sequence[Item], remarks: Sequence[str | Label], center: float, context: Context
) -> tuple[Item, ...]:
    """The items with the small print under them, which says what was done to the numbers."""
    if not remarks:
        return tuple(items)
    box = extent(items)
    limit = min(context.room, max(box.width, 190)) / SLACK - 1
    sources = [remark.source if isinstance(remark, Label) else literal(remark).source for remark in remarks]
    paragraph = context.paragraph(_broken(sources, limit, context), limit, context.small)
    x = box.center_within(center, paragraph.width)
    text = paragraph.at(Point(x, box.bottom + 6 + paragraph.height / 2), context.theme.muted)
    return (*items, Group("Remarks", (text,)))


def _broken(sources: list[str], limit: float, context: Context) -> Label:
    """Between sentences, if each fits a line and that takes at most one line more than running text."""
    whole, *sentences = (_label(source) for source in (" ".join(sources), *sources))
    context.prepare([whole, *sentences])
    total, *widths = (context.paragraph(one, size=context.small).ink_width for one in (whole, *sentences))
    if total <= limit or max(widths) > limit:
        return whole
    rows: list[list[str]] = []
    used = math.inf
    for source, width in zip(sources, widths, strict=True):
        used += context.small / 2 + width
        if used > limit:
            rows.append([])
            used = width
        rows[-1].append(source)
    return _label("\n".join(map(" ".join, rows))) if len(rows) <= math.ceil(total / limit) + 1 else whole


def _label(source: str) -> Label:
    return parse_label(source)._replace(stray=None)
