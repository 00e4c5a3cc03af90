"""What both views are made of: bundles of lines, tokens and values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from attnfig.diagrams.lines.model import Lines
from attnfig.diagrams.lines.resolve import Content, WeightedLine
from attnfig.diagrams.weights.axis import Axis
from attnfig.diagrams.weights.maps import Maps, distinct_names
from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN, painted
from attnfig.layout.elements.tokens import TokenRow, thinned
from attnfig.layout.frame import Frame
from attnfig.layout.numerals import number_text
from attnfig.layout.paragraph import CENTERED, Align, Paragraph, room_for
from attnfig.scene import Box, Color, Item, Path, Point, Shape, Strokes, Style, Text
from attnfig.scene.primitives import Curve
from attnfig.text.label import literal, parse_label
from attnfig.themes.color import mix

PITCH, LONGEST = 14.0, 560.0
_FEW = 24
_DARKEST = 0.55
"""The most of a line's color behind a token, which has to stay easy to read."""


def head_name(head: int) -> str:
    return f"head {head}"


def query_name(query: int) -> str:
    return f"query {query}"


def pen(head: int, content: Content, context: Context) -> Style:
    """One head alone has the hue of attention."""
    theme = context.theme
    style = theme.series(head)
    if len(content.maps.maps) == 1 and not theme.is_gray:
        style = style._replace(
            name="attention-line", stroke=Color("attention-line", theme.ramps["sequential"][3])
        )
    return painted(style, "lines", context)


def weighted(style: Style, share: float, content: Content, context: Context) -> tuple[Style, float]:
    """The style and the opacity for a share of the full weight. Many lines are finer, or they would merge."""
    is_sparse = len(content.links) <= _FEW
    style = context.theme.weighted(
        style._replace(width=context.theme.wire().width), share, 3.4 if is_sparse else 2
    )
    return style, round(0.2 + 0.8 * math.sqrt(share) if is_sparse else share, 2)


def bundled(
    content: Content,
    curve: Callable[[WeightedLine], tuple[Point, ...]],
    tokens: Callable[[WeightedLine], Iterable[str | None]],
    context: Context,
    has_tips: bool = False,
) -> Frame:
    """The faint lines first, so that the strong ones lie on top. `tokens` gives the ids at a line's ends."""
    bundles: defaultdict[tuple[float, int], list[WeightedLine]] = defaultdict(list)
    for link in content.links:
        bundles[round(link.weight / content.full_weight, 2), link.head].append(link)

    def lines(curves: Iterable[Curve], style: Style, opacity: float) -> list[Item]:
        if has_tips:
            return [
                Path((c[0], c[-1]), style, arrow=True, opacity=opacity, controls=(c[1:-1],)) for c in curves
            ]
        return [Strokes(tuple(curves), style, opacity)]

    items: list[Item] = []
    for (share, head), links in sorted(bundles.items()):
        look = weighted(pen(head, content, context), share, content, context)
        if not context.singles_out:
            items += lines(map(curve, links), *look)
            continue
        for link in links:
            about = [head_name(head), query_name(link.query), *filter(None, tokens(link))]
            items.append(Frame(lines([curve(link)], *look), f"line {len(items)}", after=about))
    return Frame(items, "lines", "Lines")


def shaded_keys(
    content: Content, boxes: Mapping[int, Box], ids: Mapping[int, str], context: Context
) -> Frame:
    """Behind each key in `boxes`, the color and the strength of the strongest line that reaches it."""
    strongest = {link.key: link for link in sorted(content.links, key=lambda link: link.weight)}
    theme, shades = context.theme, []
    for key, link in sorted(strongest.items()):
        if key in boxes:
            hue = pen(link.head, content, context).stroke or theme.ink
            share = round((0.3 if theme.is_gray else _DARKEST) * link.weight / content.full_weight, 2)
            fill = Color(f"{hue.name}-{round(100 * share)}", mix(theme.background.hex, hue.hex, share))
            shape = Shape(None, boxes[key], Style(f"{fill.name}-shade", fill, radius=1.5), body="trim")
            about = ["lines", head_name(link.head), query_name(link.query), *filter(None, [ids.get(key)])]
            shades.append(Frame([shape], after=about))
    return Frame(shades, comment="The weight on each key")


def masked_keys(maps: Maps) -> list[int]:
    """Those that the focus cannot see in any head."""
    rows = [] if maps.focus is None else [one.values[maps.focus] for one in maps.maps]
    return [key for key, weights in enumerate(zip(*rows, strict=True)) if all(map(math.isnan, weights))]


def boxed_tokens(
    row: TokenRow,
    line: float,
    ids: dict[int, str],
    pitch: float,
    focus: int | None,
    context: Context,
    masked: Collection[int] = (),
) -> Frame:
    """Each in a box of its own, so that a spec can point at it. Those `masked` from the focus are pale."""

    def boxed(place: int, text: Text) -> Frame:
        half = min(max(pitch, text.size), PITCH) / 2 - 0.05
        middle = text.lines[0].baseline - CENTERED * text.size
        near, far = ("left", "right") if text.turned else ("top", "bottom")
        box = room_for(text).grown(2.2)._replace(**{near: middle - half, far: middle + half})
        paint = context.paint_of(ids[place], "query" if place == focus else None)
        style = context.theme.block(paint) if paint else PLAIN
        is_pale = place in masked and not paint
        text = text._replace(
            color=context.theme.edge("frame") if is_pale else context.theme.ink_on(style.fill)
        )
        return Frame([Shape(ids[place], box, style, body="mark"), text], ids[place], paint=paint)

    return row.drawn(line, context, boxed)


def token_labels(
    axis: Axis, name: str, pitch: float, keep: Collection[int], context: Context
) -> tuple[dict[int, str], dict[int, Paragraph]]:
    """By place, the id and the label of each token that there is room for. Those in `keep` come first."""
    ids, labels = {}, {}
    for place, label in thinned(axis.labels, pitch, context, keep).items():
        id = f"{name}-{axis.entries[axis.kept[place]].positions[0]}"
        if edited := context.label_of(id, None):
            label = context.paragraph(edited, size=label.size)
        if label.lines:
            ids[place], labels[place] = id, label
    return ids, labels


def short_names(spec: Lines, maps: Maps, context: Context) -> list[Paragraph]:
    """To head each map's values. A single map needs none."""
    names = distinct_names(maps.maps, spec.index_base) if len(maps.maps) > 1 else []
    short = (name.replace("layer ", "L").replace("head ", "H").replace(",", "") for name in names)
    return [context.paragraph(literal(name), size=context.small) for name in short]


def value_labels(
    spec: Lines, maps: Maps, links: list[WeightedLine], context: Context
) -> dict[WeightedLine, Paragraph]:
    threshold = -math.inf if spec.show_values is None else spec.show_values
    shown = [link for link in links if maps.focus is not None and link.weight > threshold]
    labels = {link: parse_label(number_text(link.weight, spec.decimals)) for link in shown}
    context.prepare(labels.values())
    return {link: context.paragraph(label, size=context.small) for link, label in labels.items()}


def of_head(
    head: int,
    paragraph: Paragraph,
    at: Point,
    align: Align,
    content: Content,
    context: Context,
    turned: bool = False,
) -> Frame:
    """A value or a heading, in the color of its head's lines and revealed with them."""
    color = pen(head, content, context).stroke if len(content.maps.maps) > 1 else None
    text = paragraph.at(at, color or context.theme.ink, align, turned)
    return Frame([text], after=["lines", head_name(head)])
