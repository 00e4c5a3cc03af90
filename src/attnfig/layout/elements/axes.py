"""The axes of a matrix: numbered ticks, titles, and the ids that they go by."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.tokens import TICK, round_step, row_frame, spaced
from attnfig.layout.frame import Frame, edges, extent_with
from attnfig.layout.paragraph import Paragraph
from attnfig.scene import Box, Color, Item, Point, Strokes, Text
from attnfig.scene.geometry import OUTWARD, Side
from attnfig.scene.primitives import Curve
from attnfig.text.label import Label, literal, parse_label

AXES = "axes"
"""The id of the outline, the ticks and their labels."""
_EASILY_COUNTED = 5


class Ruler(NamedTuple):
    """An axis that measures something, such as time. Each cell starts at a multiple of the step."""

    step: float
    unit: str
    first: int
    """The position of the first cell that is drawn."""

    def drawn(self, id: str, box: Box, count: int, side: Side, context: Context) -> Frame:
        on_columns = side in ("top", "bottom")
        start, length = (box.left, box.width) if on_columns else (box.top, box.height)
        low, span = self.first * self.step, count * self.step
        least = max(self.step, span * (32 if on_columns else 20) / length)
        decade = 10.0 ** math.floor(math.log10(least))
        every = next(decade * n for n in (1, 2, 5, 10) if decade * n >= least * (1 - 1e-9))
        multiples = range(math.ceil(low / every - 1e-9), math.floor((low + span) / every + 1e-9) + 1)
        values = [n * every for n in multiples] or [low]
        feet = {f"{value:.10g}": box.anchor(side, ((value - low) / span - 0.5) * length) for value in values}
        return row_frame(ticks(feet, side, context), id, edges(start, length, count), side)


def number_step(positions: range, pitch: float, across: bool, context: Context) -> int:
    """From one number that is printed to the next, so that all stand upright. 64 cells count in eights."""
    one = _room_for_number(positions, across, context)
    if pitch >= one:
        return 1
    least = max(one + 6, 20) / pitch
    if len(positions) % 8 == 0 and len(positions) % 5:
        return next(int(2**power) for power in range(1, 40) if 2**power >= least)
    return round_step(least)


def _room_for_number(positions: range, across: bool, context: Context) -> float:
    widest = context.paragraph(literal(str(positions[-1])), size=context.small).width
    return widest + 2.5 if across else 1.15 * context.small


def numbers(
    id: str | None,
    box: Box,
    positions: range,
    side: Side,
    context: Context,
    keep: Collection[int] = (),
    across: bool = False,
) -> Frame:
    """At the middles of the cells along one side of a box.

    The cells in `keep` have theirs first, unless they are easily counted from the regular numbers.
    With `across`, the rows are numbered at the same steps as columns would be.
    """
    on_columns = side in ("top", "bottom")
    start, length = (box.left, box.width) if on_columns else (box.top, box.height)
    step = number_step(positions, length / len(positions), across or on_columns, context)
    apart = _room_for_number(positions, on_columns, context) / length * len(positions)
    regular = range(-positions.start % step, len(positions), step) or range(1)
    cells = spaced(keep if step > _EASILY_COUNTED else (), regular, apart)
    feet = {str(positions[n]): box.anchor(side, ((n + 0.5) / len(positions) - 0.5) * length) for n in cells}
    labels = ticks(feet, side, context, marked=step > 1)
    return row_frame(labels, id, edges(start, length, len(positions)), side)


def tick(label: Paragraph, foot: Point, side: Side, color: Color, gap: float = 1.5) -> tuple[Text, Curve]:
    """A label beyond a point on a side, and the stroke that joins the two."""
    tip = foot.moved(OUTWARD[side].x * TICK, OUTWARD[side].y * TICK)
    return label.beside(Box.through(tip), OUTWARD[side], gap, color), (foot, tip)


def ticks(feet: dict[str, Point], side: Side, context: Context, marked: bool = True) -> list[Item]:
    """Small labels, each beyond its point on a side. `marked` joins the two with a stroke."""
    context.prepare(map(literal, feet))
    gap = 2.0 if OUTWARD[side].x else 0.5
    gap -= 0 if marked else 0.5
    names = {foot: context.paragraph(literal(name), size=context.small) for name, foot in feet.items()}
    pairs = [tick(name, foot, side, context.theme.ink, gap) for foot, name in names.items()]
    labels, strokes = zip(*pairs, strict=True)
    return [*labels, Strokes(strokes, context.theme.rule())] if marked else [*labels]


def axis_title(
    name: str,
    box: Box,
    labels: Sequence[Item],
    side: Side,
    color: Color,
    context: Context,
    text: Label | None = None,
) -> Frame:
    """Centered on a side of the box, beyond its labels. Its id is `NAME-label`."""
    id = f"{name}-label"
    title = context.paragraph(context.label_of(id, text or parse_label(name.capitalize())))
    outer = extent_with(box, labels)
    reach = getattr(outer, side) + sum(OUTWARD[side]) * (title.height / 2 + (2 if side == "bottom" else 3))
    at = Point(reach, box.center.y) if side == "left" else Point(box.center.x, reach)
    return Frame([title.at(at, color, turned=side == "left")] if title.lines else [], id, is_axis_title=True)


def titled(name: str, labels: Sequence[Item], box: Box, side: Side, context: Context) -> Frame:
    title = axis_title(name, box, labels, side, context.theme.ink, context)
    # Along the bottom, panels share only a legend: the neighbor's axis would say nothing of these columns.
    shared = None if side == "bottom" else side
    return Frame([Frame(labels, AXES), title], comment=f"The {name} axis", shared_side=shared)


def axis_ids(*names: str) -> tuple[str, ...]:
    return (AXES, *(f"{name}-label" for name in names))
