"""Braces, brackets, arrows and frames on parts, and the names beside items."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed
from attnfig.layout.frame import Frame, extent, has_ink
from attnfig.layout.look import Look
from attnfig.layout.paragraph import SLACK
from attnfig.layout.passes.parts import Parts
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Item, Path, Point, Shape, Side, Style, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.spec.relations import Mark
from attnfig.text.label import Label

_GAP = 3.0
_DEPTHS = {"brace": 6.0, "bracket": 3.5, "arrow": 4.0, "measure": 5.0, "frame": 0.0, "none": 0.0}


def name_beside(label: Label, core: Box, around: Box, side: Side, context: Context) -> list[Item]:
    """Centered on `core`, and beyond `around`."""
    limit = context.h_gap(90, 30) if OUTWARD[side].x else max(around.width / SLACK, context.h_gap(130, 40))
    paragraph, box = context.paragraph(label, limit), core._replace(**{side: getattr(around, side)})
    if not paragraph.lines:
        return []
    text = paragraph.beside(box, OUTWARD[side], 4 if OUTWARD[side].x else _GAP, context.theme.ink)
    # Names under neighbors share a baseline, however far their subscripts reach down.
    first = text.lines[0]
    rise = first.baseline - (box.bottom + _GAP + max(0.8, first.extent.ascent) * text.size)
    return [text.moved(0, -rise * (side == "bottom"))]


def drawn_mark(mark: Mark, figure: Frame, context: Context, free: Side | None = None) -> Frame:
    """Beyond whatever of the figure is in its way. `free` is a side that no wire runs on."""
    parts = Parts(figure, context)
    ends = [end for name in mark.at for end in parts.find(name)]
    if not ends:
        return Frame(())
    frames, shapes = parts.frame.parts(), named_shapes([parts.frame])
    is_cells = all("." in end.id for end in ends)
    bodies = [shapes[end.id].box if end.id in shapes else extent(frames[end.id]) for end in ends]
    box, look = (
        Box.around(bodies),
        context.look_of(None, mark, sort="outline" if mark.form == "frame" else "line"),
    )
    edge = next((side for side in OUTWARD for end in ends if end.port == side), None)
    usual: Side = "top" if mark.form == "frame" else "bottom" if box.width >= box.height else "right"
    asked = mark.side or edge or free
    sides = (
        [asked]
        if asked
        else [usual, *OUTWARD]
        if mark.form in ("frame", "none")
        else [usual, OPPOSITE[usual]]
    )
    pen, items = context.theme.wire()._replace(name="span-mark", radius=0), list[Item]()
    taken = [extent([leaf]) for leaf in leaves([figure]) if has_ink(leaf) and not _is_passed(leaf, box)]
    if mark.form == "frame":
        box = (
            box.grown(0.9) if is_cells else extent(frame for end in ends for frame in frames[end.id]).grown(4)
        )
        # Where there is room, it passes behind the tips of the wires that come in.
        if not is_cells and all(box.contains(other) or not box.grown(6).overlaps(other) for other in taken):
            box = box.grown(3)
        # Frames round the same parts nest.
        while not is_cells and any(
            isinstance(leaf, Shape)
            and leaf.style.name.endswith("mark")
            and box.grown(2.5).contains(leaf.box)
            and not box.grown(-2.5).contains(leaf.box)
            for leaf in leaves([figure])
        ):
            box = box.grown(3)
        fill = context.theme.fill(look.paint) if look.paint else None
        style = pen._replace(
            fill=fill, radius=1.5 if is_cells else 4, width=pen.width * (1.5 if is_cells else 1)
        )
        items.append(Shape(None, box, style, body="trim", fill_opacity=0.35 if fill else 1))
        look = look._replace(outline=look.outline or look.color or look.paint)
    else:
        look = look._replace(color=look.color or look.outline or look.paint, paint=None)
    tries = [_beyond(_along(mark, box, side, pen, look, context), taken, side) for side in sides]
    # It keeps to the usual side, unless it could stand much nearer on another.
    drawn, _ = min(tries, key=lambda one: one[1] + 14 * (one is not tries[0]))
    about = [name for end in ends for name in {end.id.partition(".")[0], end.id}]
    return Frame(dressed(Frame([*items, *drawn.items]), look, context).items, comment="Mark", after=about)


def _beyond(drawn: Frame, taken: Sequence[Box], side: Side) -> tuple[Frame, float]:
    """Moved outwards until it is clear, and how far that is."""
    if not drawn.items:
        return drawn, 0
    out, box, shift = OUTWARD[side], extent([drawn]), 0.0
    for other in sorted(taken, key=lambda other: sum(out) * getattr(other, side)):
        if box.moved(shift * out.x, shift * out.y).grown(1).overlaps(other.grown(0.1)):
            shift = sum(out) * (getattr(other, side) - getattr(box, OPPOSITE[side])) + _GAP
    return drawn.moved(shift * out.x, shift * out.y), shift


def _is_passed(leaf: Item, box: Box) -> bool:
    """A mark may lie across a wire, and within a frame that holds its part."""
    return bool(isinstance(leaf, Path) and leaf.net) or (
        isinstance(leaf, Shape) and leaf.body == "frame" and leaf.box.grown(-1).contains(box)
    )


def _along(mark: Mark, box: Box, side: Side, pen: Style, look: Look, context: Context) -> Frame:
    """The mark's line and its label, next to one side of the box."""
    out, depth = OUTWARD[side], _DEPTHS[mark.form]
    half = max(1.0, (box.height if out.x else box.width) / 2 - 0.7)
    start = box.anchor(side).moved(out.x * _GAP, out.y * _GAP)

    def at(along: float, away: float) -> Point:
        return start.moved(out.x * away, along) if out.x else start.moved(along, out.y * away)

    items: list[Item] = []
    if mark.form == "brace":
        turn, mid = min(3.5, half / 2), depth / 2
        points = (
            at(-half, 0),
            at(turn - half, mid),
            at(-turn, mid),
            at(0, depth),
            at(turn, mid),
            at(half - turn, mid),
            at(half, 0),
        )
        bends = (
            (at(-half, 0.7 * mid), at(0.4 * turn - half, mid)),
            (),
            (at(-0.4 * turn, mid), at(0, 1.3 * mid)),
        )
        mirrored = (
            (at(0, 1.3 * mid), at(0.4 * turn, mid)),
            (),
            (at(half - 0.4 * turn, mid), at(half, 0.7 * mid)),
        )
        items.append(Path(points, pen, controls=(*bends, *mirrored)))
    elif mark.form == "bracket":
        items.append(
            Path((at(-half, 0), at(-half, depth), at(half, depth), at(half, 0)), pen._replace(radius=1.5))
        )
    elif mark.form in ("arrow", "measure"):
        items.append(
            arrow((at(-half, depth / 2), at(half, depth / 2)), pen)._replace(
                back_arrow=mark.form == "measure"
            )
        )
        items += (Path((at(end, 0), at(end, depth)), pen) for end in (-half, half) if mark.form == "measure")
    if mark.label and mark.label.lines:
        label = mark.label.bolded() if look.bold else mark.label
        paragraph = context.paragraph(
            label, max(2 * half / SLACK, context.h_gap(90, 30)), 9 if context.small < 9 else context.small
        )
        # A long label along a tall part reads upwards, so that it takes little width.
        if out.x and 30 < paragraph.width <= 2 * half + 2:
            items.append(
                paragraph.at(at(0, depth + 1.5 + paragraph.height / 2), context.theme.ink, turned=True)
            )
        else:
            paragraph = (
                context.paragraph(label, context.h_gap(70, 30), paragraph.size) if out.x else paragraph
            )
            items.append(
                paragraph.beside(
                    Box.through(at(0, depth)), out, 2.5 if out.x else 1 * bool(depth), context.theme.ink
                )
            )
    return Frame(items)


def frames_first(marks: Sequence[Mark]) -> list[Mark]:
    """A frame has its place, and the other marks go beyond it."""
    return sorted(marks, key=lambda mark: mark.form != "frame")


def with_marks(figure: Frame, marks: Sequence[Mark], context: Context) -> Frame:
    for mark in frames_first(marks):
        figure = figure.plus(drawn_mark(mark, figure, context))
    return figure
