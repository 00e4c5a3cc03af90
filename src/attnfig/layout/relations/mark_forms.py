"""What stands next to one side of a box: the line and the label of a mark, or an item's name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.look import Look
from attnfig.layout.paragraph import SLACK
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Item, Path, Point, Side, Style
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark

GAP = 3.0
_DEPTHS = {"brace": 6.0, "bracket": 3.5, "arrow": 4.0, "measure": 5.0, "frame": 0.0, "none": 0.0}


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


def along(mark: Mark, box: Box, side: Side, pen: Style, look: Look, context: Context) -> Frame:
    out, depth = OUTWARD[side], _DEPTHS[mark.form]
    half = max(1.0, (box.height if out.x else box.width) / 2 - 0.7)
    start = box.anchor(side).moved(out.x * GAP, out.y * GAP)

    def at(aside: float, away: float) -> Point:
        return start.moved(out.x * away, aside) if out.x else start.moved(aside, out.y * away)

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
        label = mark.label.all_bold(look.bold)
        paragraph = context.paragraph(
            label, max(2 * half / SLACK, context.h_gap(90, 30)), 9 if context.small < 9 else context.small
        )
        # A long label along a tall part reads upwards, so that it takes little width.
        if out.x and context.h_gap(48, 25) < paragraph.width <= 2 * half + 2:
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
