"""A whole figure as an item of a flow."""

from __future__ import annotations

import math
from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.elements.figure import current_frame
from attnfig.layout.elements.nodes import PLAIN, Node
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.fitting import in_turn
from attnfig.scene import EM, Point, Shape, named_shapes

_PAD = 5.0


def figure_node(id: str, context: Context) -> Node:
    """It keeps its own size while the flow has room for that, and does not grow to fill the flow's width."""
    figure = context.figures[id]
    title, share = context.label_of(id, figure.spec.title), context.room / (len(context.figures) + 1)
    room = context.h_gap(context.room, share) if context.room < math.inf else math.inf
    limits = replace(context, room=math.inf, tightness=0), replace(context, room=room)
    attempt = in_turn(lambda one: figure.nested(one, title), limits, lambda one: one.box.width <= room)[-1]
    frame, box = current_frame(attempt.kept(context), id, context), attempt.box.grown(_PAD)
    # Wires from the side aim at a matrix, not at the middle of all its labels and small print.
    matrix = next((shape for shape in named_shapes(attempt.frames[:1]).values() if shape.clearance), None)
    level = matrix.box.center.y if matrix and attempt.frames[0].fill else box.center.y
    # Without an outline, an arrow would seem to come from whichever label is nearest.
    outline = context.theme.frame(None)._replace(name="figure", fill=None)
    frame = replace(
        frame, items=[Shape(id, box, outline, body="frame"), *frame.items], comment=f"Figure {id}"
    )
    return Node(
        id,
        box.width,
        box.height,
        PLAIN,
        Paragraph((), EM),
        context.theme.ink,
        figure=frame.moved(-box.center.x, -box.center.y),
        axis=Point((frame.axis or 0) - box.center.x, level - box.center.y),
    )
