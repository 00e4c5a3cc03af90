"""The axes of a matrix: numbered ticks, titles, and the ids that they go by."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attnfig.layout.context import Context
from attnfig.layout.elements.tokens import TICK, round_step
from attnfig.layout.frame import Frame, Lattice, edges, extent
from attnfig.scene import Box, Color, Item, Point, Strokes, leaves
from attnfig.scene.geometry import OUTWARD, Side
from attnfig.text.label import literal, parse_label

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
    id: str | None,
    box: Box,
    positions: range,
    side: Side,
    context: Context,
    keep: Collection[int] = (),
    across: bool = False,
) -> Frame:
    """At the middles of the cells along one side of a box. The cells in `keep` have theirs first.

    With `across`, the rows are numbered at the same steps as columns would be.
    """
    on_columns = side in ("top", "bottom")
    start, length = (box.left, box.width) if on_columns else (box.top, box.height)
    step = number_step(positions, length / len(positions), across or on_columns, context)
    apart = _room_for_number(positions, on_columns, context) / length * len(positions)
    kept: list[int] = []
    for cell in sorted(keep):
        kept += [cell] if not kept or cell - kept[-1] >= apart else []
    regular = range(-positions.start % step, len(positions), step) or range(1)
    cells = {*kept, *(n for n in regular if all(abs(n - other) >= apart for other in kept))}
    feet = {
        str(positions[n]): box.anchor(side, ((n + 0.5) / len(positions) - 0.5) * length)
        for n in sorted(cells)
    }
    items = ticks(feet, side, context, marked=step > 1)
    (left, top, right, bottom), along = extent(items), edges(start, length, len(positions))
    return Frame(
        items, id, lattice=Lattice(along, (top, bottom)) if on_columns else Lattice((left, right), along)
    )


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


def axis_title(
    name: str, box: Box, labels: Sequence[Item], side: Side, color: Color, context: Context
) -> Frame:
    """Centered on a side of the box, beyond its labels. Its id is `NAME-label`."""
    id = f"{name}-label"
    title = context.paragraph(context.label_of(id, parse_label(name.capitalize())))
    outer = Box.around([box, extent(labels)]) if any(leaves(labels)) else box
    reach = getattr(outer, side) + sum(OUTWARD[side]) * (title.height / 2 + (2 if side == "bottom" else 3))
    at = Point(reach, box.center.y) if side == "left" else Point(box.center.x, reach)
    return Frame([title.at(at, color, turned=side == "left")] if title.lines else [], id)


def titled(name: str, labels: Sequence[Item], box: Box, side: Side, context: Context) -> Frame:
    title = axis_title(name, box, labels, side, context.theme.ink, context)
    return Frame([Frame(labels, AXES), title], comment=f"The {name} axis")


def axis_ids(*names: str) -> tuple[str, ...]:
    return (AXES, *(f"{name}-label" for name in names))
