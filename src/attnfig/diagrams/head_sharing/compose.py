"""Rows of query, key and value heads, joined where they belong together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.frame import Frame
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Path, Point, Shape, Style, bounds, named_shapes
from attnfig.text.label import parse_label

_HEIGHT, _FAN, _LINK = 24.0, 20.0, 8.0
_GAUGE = 4.5
_ROWS = (
    ("query", "queries", 0),
    ("key", "keys", _HEIGHT + _FAN),
    ("value", "values", 2 * _HEIGHT + _FAN + _LINK),
)


class SharedHeads(NamedTuple):
    n_heads: int
    n_kv_heads: int

    def layout(self, context: Context) -> Frame:
        n_heads, group = self.n_heads, self.n_heads // self.n_kv_heads
        pitch = context.h_gap(max(6, min(17, 300 / n_heads)), 3.2)
        # Heads are numbered while they are wide enough for it.
        is_numbered = pitch >= 6 + 4.5 * len(str(n_heads))
        numbers = [parse_label(str(n + 1) if is_numbered else "") for n in range(n_heads)]
        context.prepare(numbers)
        rows = list[Frame]()
        for role, plural, level in _ROWS:
            step = 1 if role == "query" else group
            xs = [(first + (step - 1) / 2) * pitch for first in range(0, n_heads, step)]
            ids = [f"{role[0]}-{n + 1}" for n in range(len(xs))]
            cells = [
                nodes.cell(context, id, number, role, pitch - min(4, pitch / 4), _HEIGHT).at(Point(x, -level))
                for id, number, x in zip(ids, numbers, xs, strict=False)
            ]
            row = Frame(cells, plural, plural.capitalize())
            count = parse_label(
                plural.capitalize() if is_numbered else f"{len(xs)} {plural if len(xs) > 1 else role}"
            )
            name = nodes.text(context, f"{role}-label", count, role, room=math.inf)
            label = name.at(Point(-pitch / 2 - 3 - name.width / 2, -level))
            rows += row, replace(label, after=ids, shared_side="left")
        rows.append(Frame([*_links(rows, n_heads, group, context)], comment="Which head reads which"))
        size = "full size" if group == 1 else f"$1/{group}$"
        cache = nodes.text(context, "cache", parse_label(f"KV cache: {size}"), room=max(60, n_heads * pitch))
        queries, top = bounds(rows[:1]), bounds(rows).top - 7
        track = queries._replace(top=top - _GAUGE, bottom=top)
        above = track.anchor("top").moved(0, -cache.height / 2)
        order = [*([plural] for _, plural, _ in _ROWS), ["cache"]]
        return Frame(
            [*rows, cache.at(above).plus(*_gauge(track, 1 / group, context))], axis=above.x, order=order
        )


def _gauge(track: Box, share: float, context: Context) -> list[Shape]:
    """The size of the cache, as a share of the size that it has if no heads are shared."""
    theme, filled = context.theme, track._replace(right=track.left + share * track.width)
    empty = theme.frame(None)._replace(name="gauge", radius=0, width=theme.rule().width)
    full = Style("gauge-filled", theme.edge("block"))
    return [Shape(None, track, empty, body="trim"), Shape(None, filled, full, body="trim")]


def _links(rows: list[Frame], n_heads: int, group: int, context: Context) -> Iterator[Path]:
    """They have no arrowheads, since they say what belongs together and not what flows."""
    shapes, style = named_shapes(rows), context.theme.wire("block")
    pairs = [(f"q-{n + 1}", f"k-{n // group + 1}") for n in range(n_heads)]
    for lower, upper in (*pairs, *((f"k-{n + 1}", f"v-{n + 1}") for n in range(n_heads // group))):
        ends = shapes[lower].box.anchor("top"), shapes[upper].box.anchor("bottom")
        yield arrow(ends, style, upper, lower, upper, tip=False)
