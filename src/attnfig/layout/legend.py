"""A key to line styles or outlines, under a drawing."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import SLACK, Context
from attnfig.scene import Box, Group, Leaf, Point, Shape, Strokes, Style, Text
from attnfig.text.label import Label

_SAMPLE, _SPACE, _GAP = 13.0, 3.5, 9.0


def legend(
    entries: Sequence[tuple[Style, Label]],
    above: Box,
    center: float,
    context: Context,
    boxes: bool = False,
    opacities: Sequence[float] = (),
) -> list[Group]:
    """In as many rows as the drawing's width needs. The samples are lines, or with `boxes` squares."""
    sample = 7 if boxes else _SAMPLE
    limit = min(context.room, max(above.width, 150))
    context.prepare(label for _, label in entries)
    paragraphs = [
        context.paragraph(label, (limit - sample - _SPACE) / SLACK, context.small) for _, label in entries
    ]
    widths = [sample + _SPACE + paragraph.width for paragraph in paragraphs]
    rows: list[list[int]] = []
    for number, width in enumerate(widths):
        if not rows or sum(widths[n] + _GAP for n in rows[-1]) + width > limit:
            rows.append([])
        rows[-1].append(number)
    parts: list[Leaf] = []
    top = above.bottom + 6
    for row in rows:
        width, height = (
            sum(widths[n] + _GAP for n in row) - _GAP,
            max(9, *(paragraphs[n].height for n in row)),
        )
        # One under another, the samples line up.
        width = max(widths) if len(rows) == len(entries) else width
        x, y = above.center_within(center, width) - width / 2, top + height / 2
        for n in row:
            style = entries[n][0]
            if boxes:
                parts.append(
                    Shape(None, Box.at(Point(x + sample / 2, y), sample, sample), style, body="trim")
                )
            else:
                parts.append(
                    Strokes(((Point(x, y), Point(x + sample, y)),), style, opacities[n] if opacities else 1)
                )
            if paragraphs[n].lines:
                parts.append(paragraphs[n].at(Point(x + sample + _SPACE, y), context.theme.ink, "left"))
            x += widths[n] + _GAP
        top += height + 2
    return [Group("Legend", tuple(parts))] if parts else []


def revealed_with(groups: list[Group], owner: str) -> list[Group]:
    """A legend that appears with what it explains. Its samples follow its labels."""
    return [
        group.mapped(lambda part: part._replace(owner=owner) if isinstance(part, Text) else part)
        for group in groups
    ]
