"""The frame round a stack, with its title, its repeat mark and its copies."""

from __future__ import annotations

from attnfig.layout.context import SLACK, Context
from attnfig.layout.flow.copies import draw_copies, times
from attnfig.layout.flow.piece import Piece, flank
from attnfig.models.flow import Item
from attnfig.scene import Box, Point, Shape
from attnfig.scene.geometry import OUTWARD

_PAD, _INSET = 10.0, 6.0
_SHORTEST_TITLE_LINE = 62.0


def draw_frame(piece: Piece, item: Item, context: Context, pad: float) -> None:
    """`pad` is the room at its flanks."""
    axes, theme = piece.axes, context.theme
    ends = context.between(_PAD, 6) if axes.horizontal else context.upright(_PAD, 6)
    start = piece.start - ends - piece.before * (1 if piece.before > 0 else 0.3)
    end = piece.end + max(3, ends + min(0, piece.after) / 2)
    box = axes.box(piece.low - pad, piece.high + pad, start, end)
    style = theme.frame(context.paint_of(item.id, item.paint))
    if item.title and item.title.lines:
        # The title stands in the top left corner, and stops short of the wires that cross the top.
        crossing = piece.outlets if axes.ahead == "top" else piece.inlets
        right = (box.right if axes.horizontal else crossing[0].u) - _INSET
        limit = max((right - box.left - _INSET) / SLACK, context.between(_SHORTEST_TITLE_LINE, 0))
        title = context.paragraph(item.title.bolded(), limit)
        top_pad = pad if axes.horizontal else ends
        wider = max(0, box.left - (right - title.width - _INSET))
        box = Box(
            box.left - wider, box.top - title.height + min(1, top_pad - 7), box.right + wider, box.bottom
        )
        corner = Point(box.left + _INSET, box.top + 4 + title.height / 2)
        piece.draw([title.at(corner, theme.ink_on(style.fill), "left", item.id)])
    frame = Shape(item.id, box, style, body="frame")
    piece.draw([frame], under=True)
    if item.copies:
        draw_copies(piece, frame, item.copies, context)
    if item.repeat and item.repeat.lines:
        side = axes.flanks[flank(item.side, -1) > 0]
        around = axes.box(piece.low, piece.high, start, end)
        mark = context.paragraph(times(item.repeat), 60)
        piece.draw([mark.beside(around, OUTWARD[side], 4, theme.ink, item.id)])
    piece.before = piece.after = -4
    piece.levels, piece.circle = [], None
