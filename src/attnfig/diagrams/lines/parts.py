"""What both views are made of: bundles of lines, tokens and values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from attnfig.diagrams.weights.axis import Axis
from attnfig.diagrams.weights.maps import Maps, distinct_names
from attnfig.layout.context import Context, Paragraph
from attnfig.layout.matrix.labels import thinned
from attnfig.layout.nodes import PLAIN
from attnfig.layout.numerals import number_text
from attnfig.models.weighted_kinds import Lines
from attnfig.scene import EM, Color, Group, Leaf, Point, Shape, Strokes, Text
from attnfig.text.label import literal, parse_label

PITCH, LONGEST = 14.0, 560.0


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


def bundled(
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


def boxed_token(id: str, text: Text, pitch: float, is_focus: bool, context: Context) -> Iterator[Leaf]:
    """In a box of its own, so that a spec can point at it."""
    room = text.widened(1.1).grown(2.2)
    half = min(pitch, PITCH) / 2 - 0.05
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


def token_labels(
    axis: Axis, name: str, pitch: float, keep: Collection[int], context: Context
) -> dict[int, tuple[str, Paragraph]]:
    """By place, the id and the label of each token that there is room for. Those in `keep` come first."""
    shown = thinned(axis.labels, pitch, context, keep)
    size = next(iter(shown.values())).size if shown else EM
    ids = {place: f"{name}-{axis.entries[axis.kept[place]].positions[0]}" for place in sorted(shown)}
    edited = {place: context.label_of(id, None) for place, id in ids.items()}
    labels = {
        place: context.paragraph(label, size=size) if label else shown[place]
        for place, label in edited.items()
    }
    return {place: (ids[place], label) for place, label in labels.items() if label.lines}


def singled_out(maps: Maps, links: list[Link]) -> tuple[list[int], list[int]]:
    """The query and the key whose labels stay when others have to go: the focus and its strongest."""
    if maps.focus is None:
        return [], []
    return [maps.focus], [max(links, key=lambda link: link.weight).key] if links else []


def short_names(spec: Lines, maps: Maps, context: Context) -> list[Paragraph]:
    """To head each map's values. A single map needs none."""
    names = distinct_names(maps.maps, spec.index_base) if len(maps.maps) > 1 else []
    short = (name.replace("layer ", "L").replace("head ", "H").replace(",", "") for name in names)
    return [context.paragraph(literal(name), size=context.small) for name in short]


def value_labels(spec: Lines, maps: Maps, links: list[Link], context: Context) -> dict[Link, Paragraph]:
    threshold = -math.inf if spec.show_values is None else spec.show_values
    shown = [link for link in links if maps.focus is not None and link.weight > threshold]
    labels = {link: parse_label(number_text(link.weight, spec.decimals)) for link in shown}
    context.prepare(labels.values())
    return {link: context.paragraph(label, size=context.small) for link, label in labels.items()}


def ink_of(head: int, context: Context) -> Color:
    return context.theme.series(head).stroke or context.theme.ink
