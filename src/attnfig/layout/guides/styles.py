"""The legend of the named styles. Each sample is drawn by the code that draws the style's parts."""

from __future__ import annotations

from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.dress import badge, dressed, line_style
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides.legend import Legend, LegendEntry, line_entry
from attnfig.layout.look import Look
from attnfig.scene import Box, Point, Shape, Side
from attnfig.text.label import Label, parse_label

_GAP = 9.0


def style_entries(context: Context) -> list[LegendEntry]:
    """In the order that the styles are defined. Each is given only once."""
    uses = sorted(context.styles_in_use.values(), key=lambda use: use[0])
    uses = [use for use in uses if (use[1].source, "legend") not in context.applied]
    context.applied.update((label.source, "legend") for _, label, *_ in uses)
    return [_entry(label, look, sort, context) for _, label, look, sort in uses]


def with_style_legend(figure: Frame, side: Side, context: Context) -> Frame:
    legend, box = Legend(style_entries(context), gap=_GAP), extent([figure])
    if not legend.entries:
        return figure
    if side in ("top", "bottom"):
        # One row may be a little wider than the figure.
        wider = box.grown(0.2 * box.width)._replace(bottom=box.bottom)
        drawn = legend.drawn(wider, box.center.x if figure.axis is None else figure.axis, context)
        return figure.plus(drawn.moved(0, 0 if side == "bottom" else box.top - _GAP - extent([drawn]).bottom))
    # One under another.
    rows, top = [], 0.0
    for entry in legend.entries:
        row = Legend([entry], gap=0).drawn(
            Box(0, 0, 0, top), 0, replace(context, room=context.h_gap(120, 60))
        )
        rows.append(row.moved(-extent([row]).left, 0))
        top = extent([row]).bottom + 4
    own = extent(rows)
    left = box.right + 1.5 * _GAP if side == "right" else box.left - 1.5 * _GAP - own.width
    return figure.plus(Frame(rows).moved(left, box.center.y - own.center.y))


def _entry(label: Label, look: Look, sort: str, context: Context) -> LegendEntry:
    theme, origin = context.theme, Point(0, 0)
    if sort == "line":
        entry = line_entry(label, line_style(theme.wire(), look, context, look.color or look.paint), ())
        return entry._replace(sample=[dressed(Frame(entry.sample), Look(faded=look.faded), context)])
    if sort == "text" and (look.color or look.paint or look.bold):
        text = context.paragraph(parse_label("Aa"), size=context.small).at(origin, theme.ink)
        return LegendEntry(
            label, [dressed(Frame([text]), look._replace(color=look.color or look.paint), context)], width=11
        )
    if look.badge and look._replace(form=None) == Look(badge=look.badge):
        sample = Frame(badge(look.badge, origin, context))
    else:
        style = theme.block(look.paint or ("block" if sort == "shape" else "none"))._replace(
            radius=4 if look.form == "pill" else 1
        )
        box = Box.at(origin, 8 if look.form in (None, "circle") else 13, 8)
        sample = dressed(
            Frame(
                [Shape(None, box, style, None, "circle" if look.form == "circle" else "rectangle", "trim")]
            ),
            look._replace(badge=None),
            context,
        )
        sample = (
            sample.plus(*badge(look.badge, box.anchor("right").moved(2.5, 0), context))
            if look.badge
            else sample
        )
    box = extent([sample])
    return LegendEntry(label, [sample.moved(-box.center.x, 0)], width=box.width)
