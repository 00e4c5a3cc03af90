"""What stands between a side input and the part that it feeds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attnfig.layout.context import Context
from attnfig.layout.elements.flow.reserve import Crossing
from attnfig.layout.elements.flow.segment import Axes, Port
from attnfig.layout.frame import Frame
from attnfig.scene import Box, Side
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.spec.items import Item

_FOR_COPIES, _ROUND_A_LABEL = 9.0, 10.0


def gap_before(item: Item, target: Port, wires: Iterable[Crossing], axes: Axes, context: Context) -> float:
    """With room for the labels of the wires that run in it."""
    between = (
        one for one in wires if one.route == "elbow" and {one.source, one.target} == {item.id, target.id}
    )
    labels = item.shape and context.paragraph(item.shape, size=context.small), *(one.label for one in between)
    lengths = [axes.size(label.width, label.height)[0] + _ROUND_A_LABEL for label in labels if label]
    least = (context.v_gap if axes.horizontal else context.h_gap)(15, 10) + _FOR_COPIES * bool(item.copies)
    return max([least, *lengths])


def shape_label(item: Item, u: float, axes: Axes, context: Context) -> Iterator[Frame]:
    """Its `shape`, beside its wire at `u`. Copies take the right and the top, with their wires and count."""
    if item.shape and item.shape.lines:
        side: Side = "right" if axes.horizontal else "top"
        outward, at = OUTWARD[OPPOSITE[side] if item.copies else side], axes.point(u, 0)
        paragraph = context.paragraph(item.shape, size=context.small)
        label = paragraph.beside(Box.through(at), outward, 4 if axes.horizontal else 2.5, context.theme.ink)
        yield Frame([label], item.id, pin=at)
