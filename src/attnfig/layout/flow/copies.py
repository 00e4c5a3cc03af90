"""The marks of repetition: copies behind a shape, and their count."""

from __future__ import annotations

from attnfig.layout.context import Context
from attnfig.layout.flow.piece import Piece
from attnfig.scene import Shape
from attnfig.text.label import Label, parse_label

_COPY_STEP = 3.0


def times(count: Label, before: bool = False) -> Label:
    """`N×` or `×N`. A count that is a phrase stays as it is."""
    if not (count.source.startswith("$") and count.source.endswith("$") and count.source.count("$") == 2):
        return count
    formula = count.source[1:-1]
    return parse_label(rf"$\times {formula}$" if before else rf"${formula}\times$", count.mark)


def draw_copies(piece: Piece, front: Shape, count: Label, context: Context) -> None:
    """Two more of the shape behind it, up and to the right, and their count at the far corner."""
    boxes = [front.box.moved(step * _COPY_STEP, -step * _COPY_STEP) for step in (2, 1)]
    piece.draw([Shape(None, box, front.style, body="trim", owner=front.id) for box in boxes], under=True)
    if count.lines:
        paragraph = context.paragraph(times(count, before=True))
        corner = boxes[0].anchor("right")._replace(y=boxes[0].top)
        if piece.axes.horizontal:
            mark = paragraph.at(
                corner.moved(0, -paragraph.height / 2 - 1), context.theme.ink, "right", front.id
            )
        else:
            mark = paragraph.at(corner.moved(3, 3), context.theme.ink, "left", front.id)
        piece.draw([mark])
