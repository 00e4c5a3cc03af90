"""The axes of a matrix: numbered ticks, titles, and the ids that they go by."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import Context, extent
from attnfig.layout.matrix.labels import TICK, round_step
from attnfig.scene import Box, Color, Group, Item, Point, Strokes, Text, leaves
from attnfig.scene.geometry import OUTWARD, Side
from attnfig.text.label import Label, literal, parse_label

AXES = "axes"
"""The id of the outline, the ticks and their labels."""


def number_step(count: int, pitch: float, across: bool, context: Context) -> int:
    """From one number that is printed to the next, so that all stand upright. 64 cells count in eights."""
    widest = context.paragraph(literal(str(count - 1)), size=context.small).width
    one = widest + 2.5 if across else 1.15 * context.small
    if pitch >= one:
        return 1
    least = max(one + 6, 20) / pitch
    if count % 8 == 0 and count % 5:
        return next(int(2**power) for power in range(1, 40) if 2**power >= least)
    return round_step(least)


def numbers(box: Box, count: int, step: int, side: Side, context: Context) -> list[Item]:
    """Positions from 0, at the middles of so many cells along one side of a box."""
    across = side in ("top", "bottom")
    feet = {
        str(n): box.anchor(side, ((n + 0.5) / count - 0.5) * (box.width if across else box.height))
        for n in range(0, count, step)
    }
    return ticks(feet, side, context, marked=step > 1)


def ticks(feet: dict[str, Point], side: Side, context: Context, marked: bool = True) -> list[Item]:
    """Small labels, each beyond its point on a side. `marked` joins the two with a stroke."""
    context.prepare(map(literal, feet))
    outward, reach = OUTWARD[side], TICK if marked else 1
    tips = [foot.moved(outward.x * reach, outward.y * reach) for foot in feet.values()]
    gap = 2 if outward.x else 0.5
    labels: list[Item] = [
        context.paragraph(literal(name), size=context.small).beside(
            Box.through(tip), outward, gap, context.theme.ink
        )
        for name, tip in zip(feet, tips, strict=True)
    ]
    strokes = Strokes(tuple(zip(feet.values(), tips, strict=True)), context.theme.rule())
    return [*labels, strokes] if marked else labels


def titled(name: str, labels: Sequence[Item], box: Box, side: Side, color: Color, context: Context) -> Group:
    """One axis. Its title is its name, unless the spec edits `NAME-label`."""
    id = f"{name}-label"
    parts = [part._replace(owner=part.owner or AXES) for part in leaves(labels)]
    title = context.label_of(id, parse_label(name.capitalize()))
    if title.lines:
        outer = Box.around([box, extent(parts)]) if parts else box
        if side == "bottom":
            under = Box.through(Point(box.center.x, outer.bottom))
            text = context.paragraph(title).beside(under, OUTWARD[side], 2, color)
        else:
            text = axis_title(title, box, outer, side == "top", color, context)
        parts.append(text._replace(owner=id))
    return Group(f"The {name} axis", tuple(parts))


def axis_ids(*names: str) -> tuple[str, ...]:
    return (AXES, *(f"{name}-label" for name in names))


def axis_title(title: Label, box: Box, outer: Box, on_top: bool, color: Color, context: Context) -> Text:
    """Centered on the matrix, beyond all that is in `outer`."""
    paragraph = context.paragraph(title)
    if on_top:
        return paragraph.at(Point(box.center.x, outer.top - 3 - paragraph.height / 2), color)
    return paragraph.at(Point(outer.left - 2 - paragraph.height / 2, box.center.y), color, turned=True)
