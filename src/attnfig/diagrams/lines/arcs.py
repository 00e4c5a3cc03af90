"""Arcs over and under one row of tokens."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import accumulate

from attnfig.diagrams.lines import parts
from attnfig.diagrams.lines.parts import LONGEST, PITCH
from attnfig.diagrams.lines.resolve import Content, WeightedLine
from attnfig.layout.context import Context
from attnfig.layout.elements.tokens import TokenRow, thinning_remark
from attnfig.layout.frame import Frame, edges
from attnfig.scene import Point, named_shapes
from attnfig.text.direction import left_to_right

MOST_TIPS = 300
"""More arcs than this have no tips, which would pile up into blots."""


def arcs(content: Content, context: Context) -> tuple[Frame, list[str]]:
    """Also the remarks on how to read them."""
    spec, maps, links, _ = content
    # A query that was dropped as a key still has to stand in the row.
    queries = maps.queries.kept if maps.focus is None else [maps.queries.kept[maps.focus]]
    keys = maps.keys._replace(kept=sorted({*maps.keys.kept, *queries}))
    order = left_to_right(range(len(keys.kept)), keys.levels[1])
    keys = keys._replace(kept=[keys.kept[place] for place in order])
    place_of = {number: place for place, number in enumerate(keys.kept)}
    focus = None if maps.focus is None else place_of[queries[0]]
    limit = min(context.width_to_fill, LONGEST if context.room == math.inf else math.inf) - 4
    values, count = parts.value_labels(spec, maps, links, context), len(keys.kept)
    names = parts.short_names(spec, maps, context) if values else []
    limit -= max((name.width for name in names), default=0)
    pitch = min(PITCH, limit / count)
    ids, labels = parts.token_labels(keys, "token", pitch, [] if focus is None else [focus], context)
    least = max((paragraph.width for paragraph in values.values()), default=8)
    widths = [max(least, labels[place].width if place in labels else 0) + 7 for place in range(count)]
    turned = sum(widths) > limit
    places = edges(0, count * pitch, count) if turned else [*accumulate(widths, initial=0)]
    row = TokenRow("tokens", labels, places, "bottom", labels if turned else (), lift=0)
    xs = [row.foot(place, 0).x for place in range(count)]
    depth = max((label.width for label in labels.values()), default=0) + 6 if turned else PITCH + 2
    line, height = (3, pitch) if turned else (depth / 2, PITCH)
    masked = [place_of[maps.keys.kept[key]] for key in parts.masked_keys(maps)]
    boxed = parts.boxed_tokens(row, line, ids, height, focus, context, masked)
    # Values and most arcs are below, so wires come from above.
    items = [replace(boxed, lattice=boxed.lattice and boxed.lattice._replace(free_side="top"))]
    # Values stand as the tokens do, and only under those that have a label.
    step = least + 5 if turned else 1.15 * context.small
    ys = [depth + (head + 0.55) * step for head in range(len(maps.maps))]
    for head, name in enumerate(names):
        items.append(parts.of_head(head, name, Point(0, ys[head]), "right", content, context))
    for link, value in values.items():
        if (place := place_of[maps.keys.kept[link.key]]) in labels:
            at = Point(xs[place], ys[link.head])
            items.append(parts.of_head(link.head, value, at, "center", content, context, turned))
    n_heads, longest = len(maps.maps), xs[-1] - xs[0] or 1

    def ends(link: WeightedLine) -> tuple[int, int]:
        return place_of[maps.queries.kept[link.query]], place_of[maps.keys.kept[link.key]]

    def curve(link: WeightedLine) -> tuple[Point, ...]:
        a, b = (xs[place] for place in ends(link))
        shift = (link.head - (n_heads - 1) / 2) * min(1.8, 7 / n_heads)
        if a == b:
            # Without a focus, most tips are above, and would hide a loop there.
            y, rise = (depth, depth + 22 + 2.5 * link.head) if focus is None else (0, -22 - 2.5 * link.head)
            return Point(a - 3, y), Point(a - 11, rise), Point(a + 8, rise), Point(a + 1.5, y)
        below = maps.keys.kept[link.key] < maps.queries.kept[link.query] and focus is None
        rise = (12 + 90 * (abs(b - a) / max(longest, 200)) ** 0.7 + 2.5 * link.head) * (1 if below else -1)
        y = depth if below else 0
        # An arc leaves beside the middle of its token, where the tips of others arrive.
        start, end = Point(a + shift + math.copysign(0.4 * pitch, b - a), y), Point(b + shift, y)
        return start, start.moved(0, rise), end.moved(0, rise), end

    lines = parts.bundled(
        content, curve, lambda link: map(ids.get, ends(link)), context, len(links) <= MOST_TIPS
    )
    boxes = {id: shape.box for id, shape in named_shapes([boxed]).items()}
    drawn = {key: ids.get(place_of[number], "") for key, number in enumerate(maps.keys.kept)}
    shades = parts.shaded_keys(content, {key: boxes[id] for key, id in drawn.items() if id}, drawn, context)
    frame = Frame([shades, lines, Frame(items, comment="Tokens")], axis=(xs[0] + xs[-1]) / 2, horizontal=True)
    is_unclear = focus is None and len(links) > MOST_TIPS
    return frame, ["Above: to a later key. Below: to an earlier one."] * is_unclear + thinning_remark(
        keys.labels, pitch, context
    )
