"""The small print under a figure."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import SLACK, Context, extent
from attnfig.scene import Group, Item, Point
from attnfig.text.label import Label, literal, parse_label


def remarked(
    items: Sequence[Item], remarks: Sequence[str | Label], center: float, context: Context
) -> tuple[Item, ...]:
    """The items with the small print under them, which says what was done to the numbers."""
    if not remarks:
        return tuple(items)
    box = extent(items)
    limit = min(context.room, max(box.width, 190)) / SLACK - 1
    sources = (remark.source if isinstance(remark, Label) else literal(remark).source for remark in remarks)
    paragraph = context.paragraph(parse_label(" ".join(sources))._replace(stray=None), limit, context.small)
    x = box.center_within(center, paragraph.width)
    text = paragraph.at(Point(x, box.bottom + 6 + paragraph.height / 2), context.theme.muted)
    return (*items, Group("Remarks", (text,)))
