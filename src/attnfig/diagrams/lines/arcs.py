"""Arcs over and under one row of tokens."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate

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
    token_labels,
    value_labels,
)
from attnfig.diagrams.weights.maps import Maps
from attnfig.layout.context import Context, Paragraph
from attnfig.layout.matrix.labels import thinning_remark
from attnfig.models.weighted_kinds import Lines
from attnfig.scene import Group, Leaf, Point


def arcs(spec: Lines, maps: Maps, links: list[Link], full_weight: float, context: Context) -> View:
    keys = maps.keys
    if maps.focus is not None:
        # A query that was dropped as a key still has to stand in the row.
        keys = keys._replace(kept=sorted({*keys.kept, maps.queries.kept[maps.focus]}))
    keys = keys._replace(kept=sorted({*keys.kept, *(maps.queries.kept if maps.focus is None else ())}))
    place_of = {number: place for place, number in enumerate(keys.kept)}
    focus = None if maps.focus is None else place_of[maps.queries.kept[maps.focus]]
    limit = min(context.width_to_fill, LONGEST if context.room == math.inf else math.inf) - 4
    pitch = min(PITCH, limit / len(keys.kept))
    labels = token_labels(keys, "token", pitch, [] if focus is None else [focus], context)
    values = value_labels(spec, maps, links, context)
    least = max((paragraph.width for paragraph in values.values()), default=8)
    widths = [
        max(least, labels[place][1].width if place in labels else 0) + 7 for place in range(len(keys.kept))
    ]
    names = short_names(spec, maps, context) if values else []
    turned = sum(widths) + max((name.width for name in names), default=0) > limit
    xs = (
        [(place + 0.5) * pitch for place in place_of.values()]
        if turned
        else [end - w / 2 for end, w in zip(accumulate(widths), widths, strict=True)]
    )
    depth = max((label.width for _, label in labels.values()), default=0) + 6 if turned else PITCH + 2
    parts: list[Leaf] = []
    for place, (id, label) in labels.items():
        text = (
            label.at(Point(xs[place], 3), context.theme.ink, "right", turned=True)
            if turned
            else label.at(Point(xs[place], depth / 2), context.theme.ink)
        )
        parts += boxed_token(id, text, max(pitch, label.size) if turned else PITCH, place == focus, context)
    if not turned:
        rows = [depth + (head + 0.55) * 1.15 * context.small for head in range(len(maps.maps))]
        for head, name in enumerate(names):
            parts.append(name.at(Point(0, rows[head]), ink_of(head, context), "right", head_name(head)))
        for link, paragraph in values.items():
            at = Point(xs[place_of[maps.keys.kept[link.key]]], rows[link.head])
            parts.append(paragraph.at(at, ink_of(link.head, context), owner=head_name(link.head)))
    n_heads, longest = len(maps.maps), xs[-1] - xs[0] or 1

    def curve(link: Link) -> tuple[Point, ...]:
        a, b = xs[place_of[maps.queries.kept[link.query]]], xs[place_of[maps.keys.kept[link.key]]]
        shift = (link.head - (n_heads - 1) / 2) * min(1.8, 7 / n_heads)
        if a == b:
            rise = -13 - 2.5 * link.head
            return Point(a - 2, 0), Point(a - 7, rise), Point(a + 7, rise), Point(a + 2, 0)
        below = b < a and focus is None
        rise = (8 + 90 * (abs(b - a) / max(longest, 200)) ** 0.7 + 2.5 * link.head) * (1 if below else -1)
        y = depth if below else 0
        return (
            Point(a + shift, y),
            Point(a + shift, y + rise),
            Point(b + shift, y + rise),
            Point(b + shift, y),
        )

    def ends(link: Link) -> Iterator[tuple[str, Paragraph] | None]:
        return (labels.get(place_of[n]) for n in (maps.queries.kept[link.query], maps.keys.kept[link.key]))

    lines, follows = bundled(links, full_weight, curve, ends, context)
    groups = [lines, Group("Tokens", tuple(parts))]
    return View(groups, (xs[0] + xs[-1]) / 2, thinning_remark(keys.labels, pitch, context), follows)
