"""The marks of repetition: copies behind a shape, and their count."""

from __future__ import annotations

from attnfig.layout.context import Context
from attnfig.scene import Path, Point, Shape, Text
from attnfig.text.label import Label, parse_label

_COPY_STEP = 3.0


def times(count: Label, before: bool = False) -> Label:
    """`N×` or `×N`. A count that is a phrase, or has its sign, stays as it is."""
    if not (count.source.startswith("$") and count.source.endswith("$") and count.source.count("$") == 2):
        return count
    formula = count.source[1:-1]
    if any(formula.strip().startswith(sign) or formula.strip().endswith(sign) for sign in (r"\times", "×")):
        return count
    return parse_label(rf"$\times {formula}$" if before else rf"${formula}\times$", count.mark)


def copies_of(
    front: Shape | Path, count: Label, horizontal: bool, context: Context
) -> tuple[list[Shape | Path], list[Text]]:
    """Two more of the shape behind it, up and to the right, and their count at the far corner."""
    bare = front._replace(id=None, label=None, body="copy") if isinstance(front, Shape) else front
    copies = [bare.moved(step * _COPY_STEP, -step * _COPY_STEP) for step in (2, 1)]
    boxes = [copy.box for copy in copies]
    if not count.lines:
        return copies, []
    paragraph, corner = context.paragraph(times(count, before=True)), Point(boxes[0].right, boxes[0].top)
    if horizontal:
        return copies, [paragraph.at(corner.moved(0, -paragraph.height / 2 - 1), context.theme.ink, "right")]
    return copies, [paragraph.at(corner.moved(3, 3), context.theme.ink, "left")]
