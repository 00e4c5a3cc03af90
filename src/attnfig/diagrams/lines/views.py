"""The two ways to draw weighted lines."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from attnfig.diagrams.weights.axis import Axis
from attnfig.diagrams.weights.maps import Maps, distinct_names
from attnfig.layout import matrix
from attnfig.layout.context import Context, Paragraph
from attnfig.layout.nodes import PLAIN
from attnfig.models.weighted_kinds import Lines
from attnfig.scene import EM, Color, Group, Leaf, Point, Shape, Strokes, Text
from attnfig.text.label import literal, parse_label

_PITCH, _LONGEST = 14.0, 560.0
_GAP = 5.0


class Link(NamedTuple):
    head: int
    query: int
    key: int
    weight: float


class View(NamedTuple):
    groups: list[Group]
    center: float
    remarks: list[str]
    follows: dict[str, tuple[str, ...]]


def head_name(head: int) -> str:
    return f"#head {head}"


def query_name(query: int) -> str:
    return f"#query {query}"


def _strokes(
    links: list[Link],
    full_weight: float,
    curve: Callable[[Link], tuple[Point, ...]],
    ends: Callable[[Link], Iterable[tuple[str, Paragraph] | None]],
    context: Context,
) -> tuple[Group, dict[str, tuple[str, ...]]]:
    """The faint ones first, so that the strong ones lie on top. Also what each line is revealed after."""
    bundles: defaultdict[tuple[float, int], list[Link]] = defaultdict(list)
    for link in links:
        bundles[round(link.weight / full_weight, 2), link.head].append(link)
    strokes: list[Strokes] = []
    follows: dict[str, tuple[str, ...]] = {}
    for (opacity, head), bundle in sorted(bundles.items()):
        owner = f"#lines {len(strokes)}"
        strokes.append(Strokes(tuple(map(curve, bundle)), context.theme.series(head), opacity, owner))
        for number, link in enumerate(bundle):
            tokens = (end[0] for end in ends(link) if end)
            follows[f"{owner}#{number}"] = ("lines", head_name(head), query_name(link.query), *tokens)
    follows |= {head_name(head): ("lines",) for _, head in bundles}
    return Group("Lines", tuple(strokes)), follows


def _token(id: str, text: Text, pitch: float, is_focus: bool, context: Context) -> Iterator[Leaf]:
    """In a box of its own, so that a spec can point at it."""
    room = text.widened(1.1).grown(2.2)
    half = min(pitch, _PITCH) / 2 - 0.05
    if text.turned:
        room = room._replace(
            left=text.origin(text.lines[0]).x - 0.3 * text.size - half,
            right=text.origin(text.lines[0]).x - 0.3 * text.size + half,
        )
    else:
        room = room._replace(
            top=text.lines[0].baseline - 0.3 * text.size - half,
            bottom=text.lines[0].baseline - 0.3 * text.size + half,
        )
    paint = context.paint_of(id, "query" if is_focus else None)
    style = context.theme.block(paint) if paint else PLAIN
    yield Shape(id, room, style, body="trim")
    yield text._replace(color=context.theme.ink_on(style.fill), owner=id)


def _labels(
    axis: Axis, name: str, pitch: float, focus: int | None, context: Context
) -> dict[int, tuple[str, Paragraph]]:
    """By place, the id and the label of each token that there is room for. The focus always is."""
    shown = matrix.thinned(axis.labels, pitch, context, () if focus is None else (focus,))
    size = next(iter(shown.values())).size if shown else EM
    ids = {place: f"{name}-{axis.entries[axis.kept[place]].positions[0]}" for place in sorted(shown)}
    edited = {place: context.label_of(id, None) for place, id in ids.items()}
    labels = {
        place: context.paragraph(label, size=size) if label else shown[place]
        for place, label in edited.items()
    }
    return {place: (ids[place], label) for place, label in labels.items() if label.lines}


def _values(spec: Lines, maps: Maps, links: list[Link], context: Context) -> dict[Link, Paragraph]:
    threshold = -math.inf if spec.show_values is None else spec.show_values
    shown = [link for link in links if maps.focus is not None and link.weight > threshold]
    labels = {link: parse_label(matrix.number_text(link.weight, spec.decimals)) for link in shown}
    context.prepare(labels.values())
    return {link: context.paragraph(label, size=context.small) for link, label in labels.items()}


def columns(spec: Lines, maps: Maps, links: list[Link], full_weight: float, context: Context) -> View:
    theme, n_heads = context.theme, len(maps.maps)
    counts = len(maps.queries.kept), len(maps.keys.kept)
    pitch = min(_PITCH, _LONGEST / max(counts))
    tops = [(max(counts) - count) * pitch / 2 for count in counts]
    sides = [
        _labels(maps.queries, "query", pitch, maps.focus, context),
        _labels(maps.keys, "key", pitch, None, context),
    ]
    values = (
        _values(spec, maps, links, context) if len(sides[1]) == counts[1] or pitch >= context.small else {}
    )
    widths = [max([28, *(label.width for _, label in side.values())]) + _GAP + 1.5 for side in sides]
    names = distinct_names(maps.maps, spec.index_base) if values and n_heads > 1 else []
    names = [name.replace("layer ", "L").replace("head ", "H").replace(",", "") for name in names]
    texts = [*values.values(), *(context.paragraph(literal(name), size=context.small) for name in names)]
    value_width = max((paragraph.width for paragraph in texts), default=-4) + 4
    width = max(30, min(110, context.width_to_fill - sum(widths) - value_width * n_heads - 2))
    spread = min(1.8, pitch / 2 / n_heads)

    def curve(link: Link) -> tuple[Point, ...]:
        shift = (link.head - (n_heads - 1) / 2) * spread
        return Point(0, tops[0] + link.query * pitch + shift), Point(
            width, tops[1] + link.key * pitch + shift
        )

    lines, follows = _strokes(
        links, full_weight, curve, lambda link: (sides[0].get(link.query), sides[1].get(link.key)), context
    )
    groups = [lines]
    for role, side, top, x in (("query", sides[0], tops[0], -_GAP), ("key", sides[1], tops[1], width + _GAP)):
        align: Literal["left", "right"] = "right" if role == "query" else "left"
        title = context.paragraph(parse_label(role.capitalize()))
        parts: list[Leaf] = [title.at(Point(x, -17), theme.edge(role), align)]
        for place, (id, label) in side.items():
            text = label.at(Point(x, top + place * pitch), theme.ink, align)
            parts += _token(
                id, text, max(pitch, label.size), role == "query" and place == maps.focus, context
            )
        groups.append(Group(f"The {role} column", tuple(parts)))
    numbers = (
        paragraph.at(
            Point(width + widths[1] + (link.head + 1) * value_width, tops[1] + link.key * pitch + 0.6),
            _ink(link.head, context),
            "right",
            head_name(link.head),
        )
        for link, paragraph in values.items()
    )
    headings = (
        context.paragraph(literal(name), size=context.small).at(
            Point(width + widths[1] + (head + 1) * value_width, -16.4),
            _ink(head, context),
            "right",
            head_name(head),
        )
        for head, name in enumerate(names)
    )
    groups += [Group("Values", (*headings, *numbers))] if values else []
    return View(groups, width / 2, matrix.thinning_remark(maps.keys.labels, pitch, context), follows)


def _ink(head: int, context: Context) -> Color:
    return context.theme.series(head).stroke or context.theme.ink


def arcs(spec: Lines, maps: Maps, links: list[Link], full_weight: float, context: Context) -> View:
    keys = maps.keys
    if maps.focus is not None:
        # A query that was dropped as a key still has to stand in the row.
        keys = keys._replace(kept=sorted({*keys.kept, maps.queries.kept[maps.focus]}))
    keys = keys._replace(kept=sorted({*keys.kept, *(maps.queries.kept if maps.focus is None else ())}))
    place_of = {number: place for place, number in enumerate(keys.kept)}
    focus = None if maps.focus is None else place_of[maps.queries.kept[maps.focus]]
    limit = min(context.width_to_fill, _LONGEST if context.room == math.inf else math.inf) - 4
    pitch = min(_PITCH, limit / len(keys.kept))
    labels = _labels(keys, "token", pitch, focus, context)
    values = _values(spec, maps, links, context)
    least = max((paragraph.width for paragraph in values.values()), default=8)
    widths = [
        max(least, labels[place][1].width if place in labels else 0) + 7 for place in range(len(keys.kept))
    ]
    turned = sum(widths) > limit
    xs = (
        [(place + 0.5) * pitch for place in place_of.values()]
        if turned
        else [end - w / 2 for end, w in zip(accumulate(widths), widths, strict=True)]
    )
    depth = max((label.width for _, label in labels.values()), default=0) + 6 if turned else _PITCH + 2
    parts: list[Leaf] = []
    for place, (id, label) in labels.items():
        text = (
            label.at(Point(xs[place], 3), context.theme.ink, "right", turned=True)
            if turned
            else label.at(Point(xs[place], depth / 2), context.theme.ink)
        )
        parts += _token(id, text, max(pitch, label.size) if turned else _PITCH, place == focus, context)
    if not turned:
        for link, paragraph in values.items():
            at = Point(
                xs[place_of[maps.keys.kept[link.key]]], depth + (link.head + 0.55) * 1.15 * context.small
            )
            parts.append(paragraph.at(at, _ink(link.head, context), owner=head_name(link.head)))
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

    lines, follows = _strokes(links, full_weight, curve, ends, context)
    groups = [lines, Group("Tokens", tuple(parts))]
    return View(groups, (xs[0] + xs[-1]) / 2, matrix.thinning_remark(keys.labels, pitch, context), follows)
