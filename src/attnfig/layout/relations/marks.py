"""Braces, brackets, arrows and frames on parts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed, faded
from attnfig.layout.frame import Frame, extent, wires_in
from attnfig.layout.passes.parts import End, Parts
from attnfig.layout.relations.mark_forms import along
from attnfig.layout.relations.mark_places import (
    Placed,
    are_in_line,
    cells_of,
    ink_round,
    is_a_frame,
    is_astray,
    placed,
    sides_for,
    ties,
)
from attnfig.scene import Box, Item, Shape, Side, Style, leaves, named_shapes
from attnfig.scene.geometry import OUTWARD

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark


def with_marks(
    figure: Frame,
    marks: Sequence[Mark],
    context: Context,
    free: Side | None = None,
    wires: Sequence[Box] = (),
    makes_room: bool = True,
) -> Frame:
    """`wires` are the runs of those that are not drawn yet, and `free` is a side that none of them is on.

    Without `makes_room`, the layout is finished, so a mark may find no place beside its part.
    """
    wires = [*wires, *(Box.through(*run) for wire in wires_in([figure]) for run in pairwise(wire.points))]
    # A frame has its place, and the other marks go beyond it.
    for mark in sorted(marks, key=lambda mark: mark.form != "frame"):
        parts = Parts(figure, context)
        if ends := [end for name in mark.at for end in parts.drawn(name)]:
            figure = _marked(figure, mark, ends, parts.frame, free, wires, makes_room, context)
    return figure


def _marked(
    figure: Frame,
    mark: Mark,
    ends: list[End],
    named: Frame,
    free: Side | None,
    wires: Sequence[Box],
    makes_room: bool,
    context: Context,
) -> Frame:
    """`named` is the figure with a part for each of the ends."""
    frames, shapes = named.parts(), named_shapes([named])
    boxes = [shapes[end.id].box if end.id in shapes else extent(frames[end.id]) for end in ends]
    box = Box.around(boxes)
    look = context.look_of(None, mark, sort="outline" if mark.form == "frame" else "line")
    about = [name for end in ends for name in dict.fromkeys((end.id.partition(".")[0], end.id))]
    edge = next((side for side in OUTWARD for end in ends if end.port == side), None)
    cells = cells_of(ends, named)
    sides = [asked] if (asked := mark.side or edge) else sides_for(mark, box, cells, free)
    alone = about[0] if len(about) == 1 else None
    pen, items = context.theme.wire()._replace(name="span-mark", radius=0), list[Item]()
    part = box
    if mark.form != "frame":
        look = look._replace(color=look.color or look.outline or look.paint, paint=None)
    else:
        fill = context.theme.fill(look.paint) if look.paint not in (None, "none") else None
        if all("." in end.id for end in ends):
            box, style = box.grown(0.9), pen._replace(fill=fill, radius=1.5, width=1.5 * pen.width)
            items.append(Shape(None, box, style, body="trim", fill_opacity=0.35 if fill else 1))
        else:
            box = _round(
                extent(frame for end in ends for frame in frames[end.id]), figure, ink_round(box, [figure])
            )
            items.append(Shape(None, box, pen._replace(radius=4), body="trim"))
            tint = Frame(
                [Shape(None, box, Style("tint", fill, radius=4), body="trim")], after=about, follows=alone
            )
            figure = _behind(figure, faded(tint, context) if look.faded else tint) if fill else figure
        look = look._replace(outline=look.outline or look.color or look.paint)

    def on(sides: Iterable[Side]) -> Placed:
        tries = {side: along(mark, box, side, pen, look, context) for side in sides}
        return placed(tries, part, figure, wires, about)

    best = on(sides)
    is_lost = not makes_room and is_astray(best, part, about)
    # Between the rows of a diagram there is no room, but beside them there may be.
    others = [] if asked or cells else [side for side in OUTWARD if side not in sides]
    if is_lost and others and not is_astray(other := on(others), part, about):
        best, is_lost = other, False
    figure, drawn, side, shift = best
    if drawn.items and cells and not cells.lattice.free_side and (matrix := shapes.get(cells.id)):
        items += ties(mark, box, matrix, side, shift, figure, context)
    if is_lost:
        message = f'other parts keep this mark from "{about[0]}", so it seems to mean one of them'
        context.report.warn(message, mark.mark, "give it another side, or use a callout")
    elif mark.form not in ("frame", "none") and not (makes_room or cells or are_in_line(boxes, side)):
        message = "the parts of this mark are not in one line, so it spans others too"
        context.report.warn(message, mark.mark, "give each line a mark of its own")
    return figure.plus(
        Frame(
            dressed(Frame([*items, *drawn.items]), look, context).items,
            comment="Mark",
            after=about,
            follows=alone,
        )
    )


def _round(parts: Box, figure: Frame, taken: Sequence[Box]) -> Box:
    """Where there is room, a frame passes behind the tips of wires. Frames round the same parts nest."""
    box = parts.grown(4)
    if all(box.contains(other) or not box.grown(6).overlaps(other) for other in taken):
        box = box.grown(3)
    earlier = [leaf.box for leaf in leaves([figure]) if is_a_frame(leaf)]
    while any(box.grown(2.5).contains(other) and not box.grown(-2.5).contains(other) for other in earlier):
        box = box.grown(3)
    return box


def _behind(figure: Frame, tint: Frame) -> Frame:
    """Under all that is drawn, but over the filled frames that it lies in."""
    filled = (
        one
        for one in leaves([figure])
        if isinstance(one, Shape) and one.body in ("frame", "trim") and one.style.fill
    )
    grounds = [one for one in filled if one.box.contains(extent([tint]).grown(-8))]

    def spliced(frame: Frame) -> Frame:
        return replace(
            frame, items=[new for old in frame.items for new in (old, *[tint] * (old is grounds[-1]))]
        )

    return figure.rebuilt(spliced) if grounds else replace(figure, items=[tint, *figure.items])
