"""The axes of a matrix: numbered ticks, titles, and the ids that they go by."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attnfig.layout.context import Context, extent
from attnfig.layout.matrix.labels import TICK, round_step
from attnfig.scene import Box, Color, Group, Item, Point, Strokes, Text, leaves
from attnfig.scene.geometry import OUTWARD, Side
from attnfig.text.label import Label, literal, parse_label

AXES = "axes"
"""The id of the outline, the ticks and their labels."""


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
    box: Box, positions: range, step: int, side: Side, context: Context, keep: Collection[int] = ()
) -> list[Item]:
    """At the middles of the cells along one side of a box. The cells in `keep` have theirs first."""
    across = side in ("top", "bottom")
    length = box.width if across else box.height
    apart = _room_for_number(positions, across, context) / length * len(positions)
    kept: list[int] = []
    for cell in sorted(keep):
        kept += [cell] if not kept or cell - kept[-1] >= apart else []
    regular = range(-positions.start % step, len(positions), step) or range(1)
    cells = {*kept, *(n for n in regular if all(abs(n - other) >= apart for other in kept))}
    feet = {
        str(positions[n]): box.anchor(side, ((n + 0.5) / len(positions) - 0.5) * length)
        for n in sorted(cells)
    }
    return ticks(feet, side, context, marked=step > 1)


def ticks(feet: dict[str, Point], side: Side, context: Context, marked: bool = True) -> list[Item]:
    """Small labels, each beyond its point on a side. `marked` joins the two with a stroke."""
    context.prepare(map(literal, feet))
    outward, reach = OUTWARD[side], TICK if marked else 2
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
    return paragraph.at(Point(outer.left - 3 - paragraph.height / 2, box.center.y), color, turned=True)
