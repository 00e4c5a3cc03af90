"""A whole figure as an item of a flow."""

from __future__ import annotations

import math
from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.elements.figure import current_frame
from attnfig.layout.elements.nodes import PLAIN, Node
from attnfig.layout.frame import Frame
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.fitting import in_turn
from attnfig.scene import EM, Box, Point, Shape
from attnfig.spec.items import Item

_PAD = 5.0


def figure_node(item: Item, is_wired: bool, context: Context) -> Node:
    """It keeps its own size while the flow has room for that, and does not grow to fill the flow's width."""
    id, figure = item.id, context.figures[item.id]
    title = figure.spec.title if item.label else context.label_of(id, figure.spec.title)
    share = context.room / (len(context.figures) + 1)
    room = context.h_gap(context.room, share) if context.room < math.inf else math.inf
    limits = replace(context, room=math.inf, tightness=0), replace(context, room=room, least_pitch=0)
    attempt = in_turn(lambda one: figure.nested(one, title), limits, lambda one: one.box.width <= room)[-1]
    frame, box = (
        current_frame(attempt.kept(context), id, context),
        attempt.box.grown(_PAD if is_wired else 0.5),
    )
    # It lines up by its matrix, not by the middle of all its labels and small print.
    inner = (
        next((one for one in attempt.frames[0].frames() if one.handle), None)
        if attempt.frames[0].fill
        else None
    )
    matrix = (
        next((one.lattice for one in inner.frames() if one.lattice and one.id == inner.handle), None)
        if inner
        else None
    )
    if matrix and any(one.is_nested for one in attempt.frames[0].frames()):
        matrix = None
    # Without an outline, an arrow would seem to come from whichever label is nearest.
    outline = context.theme.frame(None)._replace(name="figure", fill=None) if is_wired else PLAIN
    frame = replace(
        frame, items=[Shape(id, box, outline, body="frame"), *frame.items], comment=f"Figure {id}"
    )
    core = matrix.box if matrix and not is_wired else box
    axis = Point(frame.axis or 0, matrix.box.center.y if matrix else box.center.y)
    node = composite(replace(frame, axis=None), core, context)
    return node._replace(
        axis=axis.moved(-core.center.x, -core.center.y), lattice=matrix if core is not box else None
    )


def composite(frame: Frame, core: Box, context: Context) -> Node:
    """A node for something that is drawn already."""
    centered = frame.moved(-core.center.x, -core.center.y)
    return Node(
        frame.id or "", core.width, core.height, PLAIN, Paragraph((), EM), context.theme.ink, figure=centered
    )
