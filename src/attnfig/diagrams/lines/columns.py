"""Straight lines from a column of queries to a column of keys."""

from __future__ import annotations

from typing import Literal

from attnfig.diagrams.lines.parts import (
    LONGEST,
    PITCH,
    Link,
    View,
    boxed_token,
    bundled,
    head_name,
    ink_of,
    short_names,
    singled_out,
    token_labels,
    value_labels,
)
from attnfig.diagrams.weights.maps import Maps
from attnfig.layout.context import Context
from attnfig.layout.matrix.labels import thinning_remark
from attnfig.models.weighted_kinds import Lines
from attnfig.scene import Group, Leaf, Point
from attnfig.text.label import parse_label

_GAP = 5.0


def columns(spec: Lines, maps: Maps, links: list[Link], full_weight: float, context: Context) -> View:
    theme, n_heads = context.theme, len(maps.maps)
    counts = len(maps.queries.kept), len(maps.keys.kept)
    pitch = min(PITCH, LONGEST / max(counts))
    tops = [(max(counts) - count) * pitch / 2 for count in counts]
    query, key = singled_out(maps, links)
    sides = [
        token_labels(maps.queries, "query", pitch, query, context),
        token_labels(maps.keys, "key", pitch, key, context),
    ]
    values = (
        value_labels(spec, maps, links, context)
        if len(sides[1]) == counts[1] or pitch >= context.small
        else {}
    )
    widths = [max([28, *(label.width for _, label in side.values())]) + _GAP + 1.5 for side in sides]
    names = short_names(spec, maps, context) if values else []
    texts = [*values.values(), *names]
    value_width = max((paragraph.width for paragraph in texts), default=-4) + 4
    width = max(30, min(110, context.width_to_fill - sum(widths) - value_width * n_heads - 2))
    spread = min(1.8, pitch / 2 / n_heads)

    def curve(link: Link) -> tuple[Point, ...]:
        shift = (link.head - (n_heads - 1) / 2) * spread
        return Point(0, tops[0] + link.query * pitch + shift), Point(
            width, tops[1] + link.key * pitch + shift
        )

    lines, follows = bundled(
        links, full_weight, curve, lambda link: (sides[0].get(link.query), sides[1].get(link.key)), context
    )
    groups = [lines]
    for role, side, top, x in (("query", sides[0], tops[0], -_GAP), ("key", sides[1], tops[1], width + _GAP)):
        align: Literal["left", "right"] = "right" if role == "query" else "left"
        title = context.paragraph(parse_label(role.capitalize()))
        parts: list[Leaf] = [title.at(Point(x, -17), theme.edge(role), align)]
        for place, (id, label) in side.items():
            text = label.at(Point(x, top + place * pitch), theme.ink, align)
            parts += boxed_token(
                id, text, max(pitch, label.size), role == "query" and place == maps.focus, context
            )
        groups.append(Group(f"The {role} column", tuple(parts)))
    numbers = (
        paragraph.at(
            Point(width + widths[1] + (link.head + 1) * value_width, tops[1] + link.key * pitch + 0.6),
            ink_of(link.head, context),
            "right",
            head_name(link.head),
        )
        for link, paragraph in values.items()
    )
    headings = (
        name.at(
            Point(width + widths[1] + (head + 1) * value_width, -16.4),
            ink_of(head, context),
            "right",
            head_name(head),
        )
        for head, name in enumerate(names)
    )
    groups += [Group("Values", (*headings, *numbers))] if values else []
    return View(groups, width / 2, thinning_remark(maps.keys.labels, pitch, context), follows)
