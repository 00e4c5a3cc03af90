"""The frame round a stack, with its title, its repeat mark and its copies."""

from __future__ import annotations

import math

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed
from attnfig.layout.elements.flow.copies import copies_of, times
from attnfig.layout.elements.flow.segment import Segment, flank
from attnfig.layout.frame import Frame, extent
from attnfig.layout.paragraph import SLACK
from attnfig.scene import Box, Leaf, Point, Shape, leaves
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item

_PAD, _INSET = 8.0, 6.0
_SHORTEST_TITLE_LINE = 62.0


def draw_frame(
    segment: Segment, item: Item, context: Context, pad: float, is_crossed: bool, least_width: float = 0
) -> None:
    """`pad` is the room at its flanks. `is_crossed` tells whether wires may run through its top."""
    look, drawn = context.look_of(item.id, item, sort="outline"), list[Leaf]()
    axes, theme = segment.axes, context.theme
    ends = context.h_gap(_PAD, 6) if axes.horizontal else context.v_gap(_PAD, 5.5)
    start = segment.start - ends - segment.before * (1 if segment.before > 0 else 0.3)
    end = segment.end + max(3, ends + min(0, segment.after) / 2)
    box = axes.box(segment.low - pad, segment.high + pad, start, end)
    spare = max(0, least_width - box.width) / 2
    box = box._replace(left=box.left - spare, right=box.right + spare)
    style, untitled = theme.frame(look.paint), box
    if (heading := item.title if item.label else context.label_of(item.id, item.title)) and heading.lines:
        # The title stands in the top left corner, and stops short of the wires that cross the top.
        crossing = segment.outlets if axes.ahead == "top" else segment.inlets
        right = (crossing[0].u if is_crossed and not axes.horizontal else box.right) - _INSET
        limit = max((right - box.left - _INSET) / SLACK, context.h_gap(_SHORTEST_TITLE_LINE, 0))
        title = context.paragraph(heading.bolded(), limit, context.heading)
        top_pad = pad if axes.horizontal else ends
        wider = max(0, box.left - (right - title.width - _INSET))
        wider /= 1 if is_crossed or axes.horizontal else 2
        top = box.top - title.height + min(1, top_pad - 7)
        if least_width and not is_crossed:
            # In a frame with room to spare, it moves down as far as its corner is empty.
            boxes = (extent([leaf]) for leaf in leaves(segment.items()))
            under = (one.top for one in boxes if one.left < box.left + title.ink_width + _INSET + 3)
            top = min(box.top, max(top, min(under, default=math.inf) - title.height - _PAD))
        box = Box(box.left - wider, top, box.right + wider, box.bottom)
        corner = Point(box.left + _INSET, box.top + 4 + title.height / 2)
        drawn.append(title.at(corner, theme.ink_on(style.fill), "left"))
    frame = Shape(item.id, box, style, body="frame")
    segment.draw(dressed(Frame([frame, *drawn]), look._replace(faded=False), context).items, under=True)
    # It lines up by what it holds, and its title stands above that.
    segment.core = box._replace(top=untitled.top)
    if item.copies:
        copies, count = copies_of(frame, item.copies, axes.horizontal, context, is_frame=True)
        segment.draw(copies, under=True)
        segment.draw(count)
    if item.repeat and item.repeat.lines:
        side = axes.flanks[flank(item.side, -1) > 0]
        around = axes.box(segment.low, segment.high, start, end)
        mark = context.paragraph(
            times(item.repeat), max(60, box.width / SLACK * axes.horizontal), context.heading
        )
        segment.draw([mark.beside(around, OUTWARD[side], 4, theme.ink)])
    segment.before = segment.after = -4
    segment.levels, segment.circle = [], None
