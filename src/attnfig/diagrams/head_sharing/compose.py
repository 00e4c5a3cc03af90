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
from attnfig.scene import Box, Item, Path, Point, Shape, Style, bounds, named_shapes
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
    d_head: int = 0
    d_latent: int = 0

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
        order, shapes = [[plural] for _, plural, _ in _ROWS], named_shapes(rows)
        kept = [Box.around([shapes[f"{of}-{n + 1}"].box for of in "kv"]) for n in range(self.n_kv_heads)]
        queries, top = bounds(rows[:1]), bounds(rows).top - 9
        if self.d_latent:
            keys, values = (bounds([row]) for row in rows if row.id in ("keys", "values"))
            rows.append(_latent(keys, values, max(9, shapes["k-1"].box.width), context))
            kept = [named_shapes(rows)["latent"].box]
            order.insert(1, ["latent"])
        # What is cached stands on the color of the gauge.
        pen = Style("cached", context.theme.edge("accent"), radius=4)
        grounds = [Shape(None, box.grown(2.1), pen, body="trim") for box in kept]
        rows.insert(0, Frame(grounds, "cached", "What is cached"))
        cache = nodes.text(context, "cache", parse_label(self._size()), room=max(60, n_heads * pitch))
        track = queries._replace(top=top - _GAUGE, bottom=top)
        above = track.anchor("top").moved(0, -cache.height / 2)
        gauge = cache.at(above).plus(*_gauge(track, min(1, self._share()), pen, context))
        return Frame([*rows, gauge], axis=above.x, order=[*order, ["cached", "cache"]])

    def _share(self) -> float:
        """The size of the cache, as a share of the size that it has if no heads are shared."""
        return (
            self.d_latent / (2 * self.n_heads * self.d_head)
            if self.d_latent
            else self.n_kv_heads / self.n_heads
        )

    def _size(self) -> str:
        share = self._share()
        size = "full size" if share == 1 else f"{share:.3g} × full size"
        if share < 1:
            size = f"$1/{round(1 / share, 1):.10g}$"
        n_numbers = self.d_latent or 2 * self.n_kv_heads * self.d_head
        return f"KV cache: {size}" + (f" ({n_numbers:,} numbers)" if n_numbers else "")


def _latent(keys: Box, values: Box, width: float, context: Context) -> Frame:
    """As large as a head, with an arrow to a dashed outline round the keys, and one to the values."""
    theme, center = context.theme, Point(keys.right + 20, (keys.center.y + values.center.y) / 2)
    node = nodes.cell(
        replace(context, edits={}), "latent", parse_label(""), context.paint_of("latent", "accent"), width, 16
    )
    box, name = (
        node.box_at(center),
        context.paragraph(context.label_of("latent", parse_label("Cached\nlatent"))),
    )
    pen = Style("rebuilt", None, theme.edge("block"), theme.rule().width, radius=3, dash="dashed")
    items: list[Item] = [node.at(center).plus(name.beside(box, Point(1, 0), 5, theme.edge("accent")))]
    for id, row, start in (
        ("made keys", keys.grown(2.2), box.bottom),
        ("made values", values.grown(2.2), box.top),
    ):
        way = Point(center.x, start), Point(center.x, row.center.y), row.anchor("right")
        items += Shape(id, row, pen, body="trim"), arrow(way, theme.wire(None), id, "latent", id)
    return Frame(items)


def _gauge(track: Box, share: float, pen: Style, context: Context) -> list[Shape]:
    theme, filled = context.theme, track._replace(right=track.left + share * track.width)
    empty = theme.frame(None)._replace(name="gauge", radius=0, width=theme.rule().width)
    full = pen._replace(name="gauge-filled", radius=0)
    return [Shape(None, track, empty, body="trim"), Shape(None, filled, full, body="trim")]


def _links(rows: list[Frame], n_heads: int, group: int, context: Context) -> Iterator[Path]:
    """They have no arrowheads, since they say what belongs together and not what flows."""
    shapes, style = named_shapes(rows), context.theme.wire("block")
    pairs = [(f"q-{n + 1}", f"k-{n // group + 1}") for n in range(n_heads)]
    for lower, upper in (*pairs, *((f"k-{n + 1}", f"v-{n + 1}") for n in range(n_heads // group))):
        ends = shapes[lower].box.anchor("top"), shapes[upper].box.anchor("bottom")
        yield arrow(ends, style, upper, lower, upper, tip=False)
