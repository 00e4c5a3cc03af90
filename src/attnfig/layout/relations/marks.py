"""Braces, brackets, arrows and frames on parts, and the names beside items."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed, faded
from attnfig.layout.frame import Frame, extent, has_ink, wires_in
from attnfig.layout.paragraph import SLACK
from attnfig.layout.passes.parts import End, Parts
from attnfig.layout.relations.mark_forms import GAP, along
from attnfig.scene import Box, Item, Path, Shape, Side, Style, Text, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark


def name_beside(label: Label, core: Box, around: Box, side: Side, context: Context) -> list[Item]:
    """Centered on `core`, and beyond `around`."""
    limit = context.h_gap(90, 30) if OUTWARD[side].x else max(around.width / SLACK, context.h_gap(130, 40))
    paragraph, box = context.paragraph(label, limit), core._replace(**{side: getattr(around, side)})
    if not paragraph.lines:
        return []
    text = paragraph.beside(
        box, OUTWARD[side], context.h_gap(4, 2) if OUTWARD[side].x else GAP, context.theme.ink
    )
    # Names under neighbors share a baseline, however far their subscripts reach down.
    first = text.lines[0]
    rise = first.baseline - (box.bottom + GAP + max(0.8, first.extent.ascent) * text.size)
    return [text.moved(0, -rise * (side == "bottom"))]


def with_marks(
    figure: Frame,
    marks: Sequence[Mark],
    context: Context,
    free: Side | None = None,
    wires: Sequence[Box] = (),
) -> Frame:
    """`wires` are the runs of those that are not drawn yet, and `free` is a side that none of them is on."""
    wires = [*wires, *(Box.through(*run) for wire in wires_in([figure]) for run in pairwise(wire.points))]
    # A frame has its place, and the other marks go beyond it.
    for mark in sorted(marks, key=lambda mark: mark.form != "frame"):
        parts = Parts(figure, context)
        if ends := [end for name in mark.at for end in parts.find(name)]:
            figure = _marked(figure, mark, ends, parts.frame, free, wires, context)
    return figure


def _marked(
    figure: Frame,
    mark: Mark,
    ends: list[End],
    named: Frame,
    free: Side | None,
    wires: Sequence[Box],
    context: Context,
) -> Frame:
    """`named` is the figure with a part for each of the ends."""
    frames, shapes = named.parts(), named_shapes([named])
    box = Box.around(shapes[end.id].box if end.id in shapes else extent(frames[end.id]) for end in ends)
    look = context.look_of(None, mark, sort="outline" if mark.form == "frame" else "line")
    about = [name for end in ends for name in dict.fromkeys((end.id.partition(".")[0], end.id))]
    edge = next((side for side in OUTWARD for end in ends if end.port == side), None)
    usual: Side = "top" if mark.form == "frame" else "bottom" if box.width >= box.height else "right"
    others = [*OUTWARD] if mark.form in ("frame", "none") else [OPPOSITE[usual]]
    sides = [asked] if (asked := mark.side or edge or free) else [usual, *others]
    alone = about[0] if len(about) == 1 else None
    pen, items = context.theme.wire()._replace(name="span-mark", radius=0), list[Item]()
    taken = [
        extent([leaf]).grown(1.2 * _is_a_frame(leaf))
        for leaf in leaves([figure])
        if has_ink(leaf) and not _is_passed(leaf, box)
    ]
    if mark.form != "frame":
        look = look._replace(color=look.color or look.outline or look.paint, paint=None)
    else:
        fill = context.theme.fill(look.paint) if look.paint not in (None, "none") else None
        if all("." in end.id for end in ends):
            box, style = box.grown(0.9), pen._replace(fill=fill, radius=1.5, width=1.5 * pen.width)
            items.append(Shape(None, box, style, body="trim", fill_opacity=0.35 if fill else 1))
        else:
            box = _round(extent(frame for end in ends for frame in frames[end.id]), figure, taken)
            items.append(Shape(None, box, pen._replace(radius=4), body="trim"))
            tint = Frame(
                [Shape(None, box, Style("tint", fill, radius=4), body="trim")], after=about, follows=alone
            )
            figure = _behind(figure, faded(tint, context) if look.faded else tint) if fill else figure
        look = look._replace(outline=look.outline or look.color or look.paint)
    tries = [
        _beyond(_off_wires(along(mark, box, side, pen, look, context), wires, side), taken, side)
        for side in sides
    ]
    # It keeps to the usual side, unless it could stand much nearer on another.
    drawn, _ = min(tries, key=lambda one: one[1] + 14 * (one is not tries[0]))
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
    earlier = [leaf.box for leaf in leaves([figure]) if _is_a_frame(leaf)]
    while any(box.grown(2.5).contains(other) and not box.grown(-2.5).contains(other) for other in earlier):
        box = box.grown(3)
    return box


def _is_a_frame(leaf: Item) -> bool:
    return isinstance(leaf, Shape) and leaf.style.name.endswith("mark")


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


def _off_wires(drawn: Frame, wires: Sequence[Box], side: Side) -> Frame:
    """The label steps aside for a wire that leaves on its side."""
    if not drawn.items or not isinstance(label := drawn.items[-1], Text):
        return drawn
    axis = int(bool(OUTWARD[side].x))
    for wire in sorted(wires, key=lambda wire: wire[axis]):
        if wire[axis] == wire[axis + 2] and (room := extent([label]).grown(2)).overlaps(wire.grown(0.5)):
            step = wire[axis] + 1 - room[axis]
            label = label.moved(*((0, step) if axis else (step, 0)))
    return replace(drawn, items=[*drawn.items[:-1], label])


def _beyond(drawn: Frame, taken: Sequence[Box], side: Side) -> tuple[Frame, float]:
    """Moved outwards until it is clear, and how far that is."""
    if not drawn.items:
        return drawn, 0
    out, box, shift = OUTWARD[side], extent([drawn]), 0.0
    for other in sorted(taken, key=lambda other: sum(out) * getattr(other, side)):
        if box.moved(shift * out.x, shift * out.y).grown(1).overlaps(other.grown(0.1)):
            shift = sum(out) * (getattr(other, side) - getattr(box, OPPOSITE[side])) + GAP
    return drawn.moved(shift * out.x, shift * out.y), shift


def _is_passed(leaf: Item, box: Box) -> bool:
    """A mark may lie across a wire, and within a frame that holds its part."""
    return bool(isinstance(leaf, Path) and leaf.net) or (
        isinstance(leaf, Shape) and leaf.body == "frame" and leaf.box.grown(-1).contains(box)
    )
