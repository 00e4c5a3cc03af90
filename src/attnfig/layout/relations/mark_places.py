"""Where a mark stands: its side, how far out it has to go, and what ties it to its cells from there."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.dress import outside
from attnfig.layout.frame import Frame, Lattice, extent, has_ink, own_frames
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.mark_forms import GAP
from attnfig.scene import Box, Grid, Item, Path, Picture, Shape, Side, Strokes, Text, leaves
from attnfig.scene.geometry import OPPOSITE, OUTWARD

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark

_FAR, _BEFORE_A_GUIDE = 10.0, 6.0
_FOR_THE_USUAL_SIDE = 14.0
"""A mark keeps to its usual side, unless it could stand so much nearer on another."""


class Cells(NamedTuple):
    """The matrix, or the row of tokens, that all of a mark's parts are cells of."""

    id: str
    lattice: Lattice


class Placed(NamedTuple):
    figure: Frame
    mark: Frame
    side: Side
    shift: float
    """How far the mark has moved out from its parts."""


def cells_of(ends: Sequence[End], named: Frame) -> Cells | None:
    (id, *others), parts = {end.id.partition(".")[0] for end in ends}, named.parts()
    if others or not all(frame.is_block for end in ends for frame in parts[end.id]):
        return None
    return next((Cells(id, frame.lattice) for frame in parts[id] if frame.lattice), None)


def sides_for(mark: Mark, box: Box, cells: Cells | None, free: Side | None) -> list[Side]:
    """The usual one first. A line runs along the way in which its cells are only some, or else the longer."""
    if mark.form in ("frame", "none"):
        return [free] if free else ["top" if mark.form == "frame" else _along_length(box), *OUTWARD]
    if cells and cells.lattice.free_side:
        return [cells.lattice.free_side]
    whole = cells.lattice.box if cells else box
    is_narrower, is_lower = box.width < whole.width - 1, box.height < whole.height - 1
    usual: Side = _along_length(box) if is_narrower == is_lower else "bottom" if is_narrower else "right"
    if free and (is_narrower == is_lower or free in (usual, OPPOSITE[usual])):
        return [free]
    return [usual, OPPOSITE[usual]]


def _along_length(box: Box) -> Side:
    return "bottom" if box.width >= box.height else "right"


def ink_round(part: Box, items: Iterable[Item]) -> list[Box]:
    """A mark may lie across a wire, and within a frame that holds its part, but on nothing else."""

    def is_passed(leaf: Item) -> bool:
        is_holder = isinstance(leaf, Shape) and leaf.body == "frame" and leaf.box.grown(-1).contains(part)
        return is_holder or bool(isinstance(leaf, Path) and leaf.net)

    inked = (leaf for leaf in leaves(items) if has_ink(leaf) and not is_passed(leaf))
    return [extent([leaf]).grown(1.2 * is_a_frame(leaf)) for leaf in inked]


def is_a_frame(leaf: Item) -> bool:
    return isinstance(leaf, Shape) and leaf.style.name.endswith("mark")


def placed(
    tries: Mapping[Side, Frame], part: Box, figure: Frame, wires: Sequence[Box], about: Collection[str]
) -> Placed:
    """`tries` has the mark right beside its part, on each side that it may take.

    Bars, legends and small print move out of its way if they can. Otherwise it goes beyond them.
    """
    guides = [one for one in own_frames(figure) if one.is_guide and not one.parts().keys() & {*about}]
    if guides:
        taken = ink_round(part, [_with_moved(figure, guides, None)])
        best = _nearest(tries, taken, figure, wires)
        if best.mark.items and (roomy := _with_guides_beyond(best, guides, taken)):
            return best._replace(figure=roomy)
    return _nearest(tries, ink_round(part, [figure]), figure, wires)


def _nearest(
    tries: Mapping[Side, Frame], taken: Sequence[Box], figure: Frame, wires: Sequence[Box]
) -> Placed:
    found = []
    for side, beside in tries.items():
        clear, shift = _beyond(beside, taken, side)
        clear, further = _beyond(_off_wires(clear, wires, side), taken, side)
        found.append(Placed(figure, clear, side, shift + further))
    return min(found, key=lambda one: one.shift + _FOR_THE_USUAL_SIDE * (one is not found[0]))


def _with_guides_beyond(best: Placed, guides: Sequence[Frame], taken: Sequence[Box]) -> Frame | None:
    """None if a guide would still be in the mark's way, or would come to lie on something else."""
    box, out, inner = extent([best.mark]), OUTWARD[best.side], OPPOSITE[best.side]
    inks = [(guide, extent([guide])) for guide in guides if any(leaves([guide]))]
    outer = [(one, at) for one, at in inks if sum(out) * (getattr(at, inner) - getattr(box, inner)) > -GAP]
    met = [at for _, at in inks if at.overlaps(box.grown(1))]
    step = max(
        (sum(out) * (getattr(box, best.side) - getattr(at, inner)) + _BEFORE_A_GUIDE for at in met), default=0
    )
    moved = [at.moved(step * out.x, step * out.y) for _, at in outer]
    is_stuck = any(at not in (at for _, at in outer) for at in met)
    if is_stuck or (step and any(at.overlaps(other) for at in moved for other in taken)):
        return None
    return (
        _with_moved(best.figure, [one for one, _ in outer], (step * out.x, step * out.y))
        if step
        else best.figure
    )


def _with_moved(frame: Frame, guides: Sequence[Frame], step: tuple[float, float] | None) -> Frame:
    """With no step, they are left out."""
    if any(frame is guide for guide in guides):
        return frame.moved(*step) if step else Frame(())
    return frame.changed(
        items=[_with_moved(item, guides, step) if isinstance(item, Frame) else item for item in frame.items]
    )


def _off_wires(drawn: Frame, wires: Sequence[Box], side: Side) -> Frame:
    """The label steps aside for the wires that leave on its side, the shorter way."""
    if not drawn.items or not isinstance(label := drawn.items[-1], Text):
        return drawn
    axis, room = int(bool(OUTWARD[side].x)), extent([label]).grown(2)
    across = [wire for wire in wires if wire[axis] == wire[axis + 2]]

    def by(step: float) -> tuple[float, float]:
        return (0, step) if axis else (step, 0)

    steps = []
    for sign, edge in ((1, room[axis]), (-1, room[axis + 2])):
        step = 0.0
        for wire in sorted(across, key=lambda wire: sign * wire[axis]):
            if room.moved(*by(step)).overlaps(wire.grown(0.5)):
                step = wire[axis] + sign - edge
        steps.append(step)
    return replace(
        drawn, items=[*drawn.items[:-1], label.moved(*by(min(steps, key=lambda one: round(abs(one), 1))))]
    )


def _beyond(drawn: Frame, taken: Sequence[Box], side: Side) -> tuple[Frame, float]:
    """Moved outwards until it is clear, and how far that is."""
    if not drawn.items:
        return drawn, 0
    out, box, shift = OUTWARD[side], extent([drawn]), 0.0
    for other in sorted(taken, key=lambda other: sum(out) * getattr(other, side)):
        if box.moved(shift * out.x, shift * out.y).grown(1).overlaps(other.grown(0.1)):
            shift = sum(out) * (getattr(other, side) - getattr(box, OPPOSITE[side])) + GAP
    return drawn.moved(shift * out.x, shift * out.y), shift


def _own(figure: Frame, ids: Collection[str | None]) -> list[Frame]:
    """The parts with their labels, and the marks that they have already."""
    return [one for one in figure.frames() if {one.id, one.handle, *one.after[:1]} & {*ids} - {None}]


def is_astray(where: Placed, part: Box, about: Collection[str]) -> bool:
    """Whether the shape of another part lies between a mark and its own."""
    figure, side = where.figure, where.side
    if not where.mark.items:
        return False
    mark = extent([where.mark])
    way = part._replace(**{side: getattr(mark, OPPOSITE[side]), OPPOSITE[side]: getattr(part, side)}).grown(
        -1
    )
    own = {
        id(leaf) for leaf in leaves([*_own(figure, about), *(one for one in figure.frames() if one.is_guide)])
    }
    bodies = (
        leaf
        for leaf in leaves([figure])
        if isinstance(leaf, Grid | Picture)
        or (isinstance(leaf, Shape) and leaf.body == "solid" and has_ink(leaf))
    )
    return any(id(one) not in own and one.box.overlaps(way) for one in bodies)


def are_in_line(parts: Sequence[Box], side: Side) -> bool:
    """Whether one line along that side passes them all, as it does not the words of a text that wraps."""
    axis = int(not OUTWARD[side].x)
    return max(box[axis] for box in parts) <= min(box[axis + 2] for box in parts)


def ties(
    mark: Mark, cells: Box, matrix: Shape, side: Side, shift: float, figure: Frame, context: Context
) -> Iterator[Item]:
    """Dotted lines out to a mark that more than their own labels keep from its cells, as in a plan."""
    out, edge, own = OUTWARD[side], getattr(cells, side), extent(_own(figure, [matrix.id]))
    depth, reach = (sum(out) * (getattr(box, side) - edge) for box in (matrix.box, own))
    if shift < _FAR or (depth < 2.5 and shift < reach + GAP):
        return
    half = (cells.height if out.x else cells.width) / 2
    starts = [cells.anchor(side, d) for d in ((0,) if mark.form in ("frame", "none") else (-half, half))]
    lines = [(start, start.moved(out.x * (shift + 1), out.y * (shift + 1))) for start in starts]
    # They run over the matrix, and stop for all else.
    others = (box.grown(1) for box in ink_round(cells, [figure]))
    if pieces := outside(lines, (box for box in others if not box.overlaps(matrix.box.grown(-1.5)))):
        yield Strokes(pieces, context.theme.leader("block"))
    if mark.form != "frame":
        yield Shape(None, cells, context.theme.cell_outline()._replace(name="marked-cells"), body="trim")
