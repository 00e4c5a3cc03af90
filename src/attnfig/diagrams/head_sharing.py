"""`head-sharing`: which query heads read which key and value heads, after Ainslie et al. (2023)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from attnfig.data.architecture import check_sharing
from attnfig.data.hf_config import read_config
from attnfig.errors import Problem, Report
from attnfig.layout import nodes
from attnfig.layout.context import Context, Drawing
from attnfig.layout.flow.links import Linker
from attnfig.layout.flow.piece import Axes, Port
from attnfig.models.head_sharing import MAX_HEADS, HeadSharing
from attnfig.scene import Group, Leaf, Path, Point, bounds
from attnfig.text.label import parse_label

MODEL = HeadSharing

_HEIGHT, _FAN, _LINK = 22.0, 18.0, 9.0
_ROWS = (("q", "query", "queries"), ("k", "key", "keys"), ("v", "value", "values"))


class Heads(NamedTuple):
    n_heads: int
    n_kv_heads: int


def resolve(spec: HeadSharing, report: Report) -> Heads:
    model = read_config(spec.config.read("config.json"), spec.config.mark) if spec.config else None
    n_heads = spec.n_heads or (model and model.n_heads) or 8
    n_kv_heads = spec.n_kv_heads or (model and model.n_kv_heads) or n_heads
    if n_heads > MAX_HEADS:
        raise Problem(f"the model has {n_heads:,} heads; the limit is {MAX_HEADS}", spec.place("config"))
    check_sharing(n_heads, n_kv_heads, spec.place("n_kv_heads"))
    return Heads(n_heads, n_kv_heads)


def draw(heads: Heads, context: Context) -> Drawing:
    group = heads.n_heads // heads.n_kv_heads
    pitch = context.between(max(6, min(17, 300 / heads.n_heads)), 3.2)
    # Heads are numbered while they are wide enough for it.
    numbered = pitch >= 6 + 4.5 * len(str(heads.n_heads))
    shared = [(first + (group - 1) / 2) * pitch for first in range(0, heads.n_heads, group)]
    columns = {"q": [n * pitch for n in range(heads.n_heads)], "k": shared, "v": shared}
    levels = {"q": 0, "k": _HEIGHT + _FAN, "v": 2 * _HEIGHT + _FAN + _LINK}
    numbers = [parse_label(str(n + 1) if numbered else "") for n in range(heads.n_heads)]
    context.prepare(numbers)
    groups, members = [], {}
    ends: dict[str, list[Port]] = {}
    for letter, role, plural in _ROWS:
        cells = [
            nodes.cell(context, f"{letter}-{n + 1}", numbers[n], role, pitch - min(4, pitch / 4), _HEIGHT)
            for n in range(len(columns[letter]))
        ]
        parts = [
            c.shape(c.box_at(Point(x, -levels[letter]))) for c, x in zip(cells, columns[letter], strict=True)
        ]
        name = nodes.text(
            context,
            f"{role}-label",
            parse_label(f"{len(cells)} {plural if len(cells) > 1 else role}"),
            role,
            room=math.inf,
        )
        parts.append(name.shape(name.box_at(Point(-pitch / 2 - 3 - name.width / 2, -levels[letter]))))
        groups.append(Group(plural.capitalize(), tuple(parts)))
        members[plural] = [cell.id for cell in cells]
        ends[letter] = [
            Port(x, levels[letter], cell.id) for cell, x in zip(cells, columns[letter], strict=True)
        ]
    groups.append(Group("Which head reads which", tuple(_links(ends, group, context))))
    size = "$1$, the full size" if group == 1 else f"$1/{group}$ of full size"
    cache = nodes.text(
        context, "cache", parse_label(f"KV cache: {size}"), room=max(60, heads.n_heads * pitch)
    )
    top = Point((heads.n_heads - 1) * pitch / 2, bounds(groups).top - 4 - cache.height / 2)
    groups.append(
        Group("The cache, against one key and value for each query", (cache.shape(cache.box_at(top)),))
    )
    order = (*((plural,) for _, _, plural in _ROWS), ("cache",))
    follows = {f"{role}-label": tuple(members[plural]) for _, role, plural in _ROWS}
    return Drawing(tuple(groups), False, members, {}, top.x, order=order, follows=follows)


def _links(ends: dict[str, list[Port]], group: int, context: Context) -> Iterator[Leaf]:
    """They have no arrowheads, since they say what belongs together and not what flows."""
    linker, half = Linker(context, Axes("up")), _HEIGHT / 2
    for n, (key, value) in enumerate(zip(ends["k"], ends["v"], strict=True)):
        queries = [query.moved(0, half) for query in ends["q"][n * group : (n + 1) * group]]
        paths = [
            *linker.bus(queries, [key.moved(0, -half)], half + _FAN / 2),
            linker.path(linker.net(), key.moved(0, half), value.moved(0, -half)),
        ]
        yield from (path._replace(arrow=False) for path in paths if isinstance(path, Path))
