"""Straight lines from a column of queries to a column of keys."""

from __future__ import annotations

from attnfig.diagrams.lines import parts
from attnfig.diagrams.lines.resolve import Content, WeightedLine
from attnfig.layout.context import Context
from attnfig.layout.elements.tokens import TokenRow, thinning_remark
from attnfig.layout.frame import Frame, edges
from attnfig.scene import Box, Point
from attnfig.text.label import parse_label

_GAP = 5.0


def columns(content: Content, context: Context) -> tuple[Frame, list[str]]:
    """Also the remark on tokens that are left out, if any are."""
    spec, maps, links, _ = content
    n_heads, counts = len(maps.maps), (len(maps.queries.kept), len(maps.keys.kept))
    pitch = min(parts.PITCH, parts.LONGEST / max(counts))
    # The focus and its strongest key keep their labels when others have to go.
    query = [] if maps.focus is None else [maps.focus]
    key = [max(links, key=lambda link: link.weight).key] if query and links else []
    query_ids, queries = parts.token_labels(maps.queries, "query", pitch, query, context)
    key_ids, keys = parts.token_labels(maps.keys, "key", pitch, key, context)
    starts, ends = (edges((max(counts) - count - 1) * pitch / 2, count * pitch, count) for count in counts)
    left, right = TokenRow("queries", queries, starts, "left"), TokenRow("keys", keys, ends, "right")
    has_room = len(keys) == counts[1] or pitch >= context.small
    values = parts.value_labels(spec, maps, links, context) if has_room else {}
    widths = [max([28, *(label.width for label in side.values())]) + _GAP + 1.5 for side in (queries, keys)]
    names = parts.short_names(spec, maps, context) if values else []
    value_width = max((paragraph.width for paragraph in (*values.values(), *names)), default=-4) + 4
    width = max(30, min(110, context.width_to_fill - sum(widths) - value_width * n_heads - 2))

    def curve(link: WeightedLine) -> tuple[Point, ...]:
        shift = (link.head - (n_heads - 1) / 2) * min(1.8, pitch / 2 / n_heads)
        a, b = left.foot(link.query, 0).moved(0, shift), right.foot(link.key, width).moved(0, shift)
        # One query's lines part as a fan. Among many queries, a straight line is easier to follow.
        return (a, b) if maps.focus is None else (a, a.moved(width / 2, 0), b.moved(-width / 2, 0), b)

    def tokens(link: WeightedLine) -> tuple[str | None, ...]:
        return query_ids.get(link.query), key_ids.get(link.key)

    bands = {
        place: Box.at(right.foot(place, width + widths[1] / 2 + 0.5), widths[1] + 1, 0.93 * pitch)
        for place in keys
    }
    items = [
        parts.shaded_keys(content, bands, key_ids, context),
        parts.bundled(content, curve, tokens, context),
    ]
    for role, row, ids, x, focus in (
        ("query", left, query_ids, -_GAP + 2.2, maps.focus),
        ("key", right, key_ids, width + _GAP, None),
    ):
        title = context.paragraph(parse_label(role.capitalize()))
        text = title.at(Point(x, -17), context.theme.edge(role), "right" if row is left else "left")
        boxed = parts.boxed_tokens(
            row, x, ids, pitch, focus, context, parts.masked_keys(maps) * (row is right)
        )
        items.append(Frame([text, boxed], comment=f"The {role} column"))
    cells = [(head, name, -16.4) for head, name in enumerate(names)]
    cells += ((link.head, value, right.foot(link.key, 0).y + 0.6) for link, value in values.items())
    table = [
        parts.of_head(
            h, text, Point(width + widths[1] + (h + 1) * value_width + 1, y), "right", content, context
        )
        for h, text, y in cells
    ]
    frame = Frame([*items, Frame(table, comment="Values")], axis=width / 2)
    return frame, thinning_remark(maps.keys.labels, pitch, context)
