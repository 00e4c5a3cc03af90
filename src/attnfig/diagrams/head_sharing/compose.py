"""Rows of query, key and value heads, joined where they belong together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.linker import Linker
from attnfig.layout.elements.flow.segment import Axes, Port
from attnfig.layout.frame import Frame
from attnfig.scene import Path, Point, bounds
from attnfig.text.label import parse_label

_HEIGHT, _FAN, _LINK = 22.0, 18.0, 9.0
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
        rows, ports = list[Frame](), list[list[Port]]()
        for role, plural, level in _ROWS:
            step = 1 if role == "query" else group
            xs = [(first + (step - 1) / 2) * pitch for first in range(0, n_heads, step)]
            ids = [f"{role[0]}-{n + 1}" for n in range(len(xs))]
            cells = [
                nodes.cell(context, id, number, role, pitch - min(4, pitch / 4), _HEIGHT).at(Point(x, -level))
                for id, number, x in zip(ids, numbers, xs, strict=False)
            ]
            row = Frame(cells, plural, plural.capitalize())
            count = parse_label(f"{len(xs)} {plural if len(xs) > 1 else role}")
            name = nodes.text(context, f"{role}-label", count, role, room=math.inf)
            rows += row, replace(name.at(Point(-pitch / 2 - 3 - name.width / 2, -level)), after=ids)
            ports.append([Port(x, level, id) for x, id in zip(xs, ids, strict=True)])
        rows.append(Frame([*_links(ports, group, context)], comment="Which head reads which"))
        size = "$1$, the full size" if group == 1 else f"$1/{group}$ of full size"
        cache = nodes.text(context, "cache", parse_label(f"KV cache: {size}"), room=max(60, n_heads * pitch))
        top = Point((n_heads - 1) * pitch / 2, bounds(rows).top - 4 - cache.height / 2)
        order = [*([plural] for _, plural, _ in _ROWS), ["cache"]]
        return Frame([*rows, cache.at(top)], axis=top.x, order=order)


def _links(ports: list[list[Port]], group: int, context: Context) -> Iterator[Path]:
    """They have no arrowheads, since they say what belongs together and not what flows."""
    linker, half, (all_queries, keys, values) = Linker(context, Axes("up")), _HEIGHT / 2, ports
    for n, (key, value) in enumerate(zip(keys, values, strict=True)):
        queries = [query.moved(0, half) for query in all_queries[n * group : (n + 1) * group]]
        fan = linker.bus(queries, [key.moved(0, -half)], half + _FAN / 2)
        yield from (path._replace(arrow=False) for path in fan if isinstance(path, Path))
        yield linker.path(linker.net(), key.moved(0, half), value.moved(0, -half), tip=False)
