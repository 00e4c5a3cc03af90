"""The edits that no element took as it was laid out. Each takes effect here, or gets a warning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed, faded, veil
from attnfig.layout.frame import Frame, has_ink, is_public
from attnfig.layout.look import Look
from attnfig.layout.paragraph import CENTERED
from attnfig.layout.passes.nudge import nudged
from attnfig.scene import Color, Grid, Leaf, Path, Point, Shape, Strokes, Text, leaves
from attnfig.spec.looks import Looks
from attnfig.spec.nodes import mark_of
from attnfig.text.label import Label


class _Refused(Exception):
    """Its text says why, after the part's name."""


def edited(frame: Frame, edits: Sequence[tuple[str, str]], context: Context, only: str = "") -> Frame:
    """`edits` pair the id of each part with the name that the spec gives it by. `only` picks one key."""
    for id, name in edits:
        edit = context.edits[name]
        for key in [only] if only else (*edit.looks(), "label", "nudge"):
            if getattr(edit, key) is None or {(id, key), (name, key)} & context.applied:
                continue
            try:
                if key == "nudge" and edit.nudge:
                    frame = _moved(frame, id, Point(*map(context.in_units, edit.nudge)), name, context)
                elif key == "label" and edit.label:
                    frame = _relabeled(frame, id, edit.label, context)
                else:
                    look = context.look_of(
                        None, Looks.model_construct(**{key: getattr(edit, key)}), sort="shape"
                    )
                    frame = _restyled(frame, id, look, (id, "paint of style") in context.applied, context)
            except _Refused as reason:
                context.report.warn(
                    f'"{name}" {reason}, so its "{key}" changes nothing', edit.location_of(key)
                )
    return frame


def _moved(root: Frame, id: str, shift: Point, name: str, context: Context) -> Frame:
    if any(frame.is_block for frame in root.parts()[id]):
        raise _Refused("is a cell, which cannot leave its place")
    moving = [frame for frame in root.frames() if id in (frame.id, frame.handle)]
    inside = set(leaves(moving))
    if not inside:
        raise _Refused("has nothing to move")
    if context.stands_alone and all(leaf in inside or not has_ink(leaf) for leaf in leaves([root])):
        raise _Refused("is the whole figure")
    marked = root.rebuilt(lambda frame: replace(frame, mark=mark_of(name)) if frame.id == id else frame)
    return nudged(marked, id, Point(shift.x, -shift.y))


def _restyled(root: Frame, id: str, look: Look, is_painted: bool, context: Context) -> Frame:
    """A look on a group goes to each part in it. `is_painted` tells that the element took the paint."""
    frame = _painted(root, id, look.paint, context) if look.paint and not is_painted else root

    def own(frame: Frame) -> Frame:
        # Cells that are named have copies of the colors and the rules, and their outline lies apart.
        return (
            dressed(frame, look._replace(faded=False), context)
            if not frame.is_block or look.color or look.bold
            else frame
        )

    def change(frame: Frame) -> Frame:
        if id not in (frame.id, *frame.after[: "." in id]):
            return frame
        if "." in id and frame.id != id and (look.outline or look.dash or look.thickness):
            frame = frame.mapped(
                lambda leaf: (
                    leaf._replace(style=context.theme.cell_outline())
                    if isinstance(leaf, Shape) and leaf.id == id
                    else leaf
                )
            )
        frame = frame.rebuilt(own)
        if look.faded and frame.is_block and frame.lattice and frame.scale and not frame.items:
            return frame.plus(veil(frame.lattice.box, context))
        return faded(frame, context) if look.faded else frame

    frame = frame.rebuilt(change)
    if not (look.paint and is_painted) and [*leaves([frame])] == [*leaves([root])]:
        raise _Refused("has nothing of the sort" if look != Look() else "is so already")
    return frame


def _painted(root: Frame, id: str, paint: str, context: Context) -> Frame:
    """The fills of a part if it has any, or else its lines and its text."""
    theme, frames = context.theme, root.parts()[id]
    if any(frame.scale for frame in frames):
        raise _Refused("is shaded by its value")
    if any(
        frame.lattice and frame.lattice.allowed is not None and not frame.lattice.allowed.all()
        for frame in frames
    ):
        raise _Refused("is masked")
    fill, block, line = theme.fill(paint), theme.block(paint), theme.line(paint)
    drawn = [leaf for frame in frames for leaf in _unshaded(frame)]
    has_fills = any(_is_filled(leaf) for leaf in drawn)
    changed: dict[Leaf, Leaf] = {}
    for leaf in drawn:
        if isinstance(leaf, Grid):
            changed[leaf] = leaf._replace(palette=(fill.hex,) * len(leaf.palette))
        elif isinstance(leaf, Shape) and _is_filled(leaf):
            style = leaf.style._replace(name=block.name, fill=fill, stroke=leaf.style.stroke and block.stroke)
            changed[leaf] = leaf._replace(style=style, label=_inked(leaf.label, theme.ink_on(fill)))
        elif isinstance(leaf, Text):
            is_on_fill = any(_is_filled(other) and other.box.contains(leaf.box) for other in drawn)
            changed[leaf] = leaf._replace(
                color=theme.ink_on(fill) if is_on_fill else leaf.color if has_fills else line
            )
        elif isinstance(leaf, Shape) and leaf.label and not has_fills:
            changed[leaf] = leaf._replace(label=_inked(leaf.label, line))
        elif isinstance(leaf, Path | Strokes) and not has_fills:
            changed[leaf] = leaf._replace(style=leaf.style._replace(name=f"{line.name}-line", stroke=line))
    if not changed:
        raise _Refused("has nothing to fill")

    def repainted(frame: Frame) -> Frame:
        return (
            replace(frame.mapped(lambda leaf: changed.get(leaf, leaf)), paint=paint)
            if frame.id == id
            else frame
        )

    return root.rebuilt(repainted)


def _unshaded(frame: Frame) -> list[Leaf]:
    """Its leaves, less those whose colors stand for values."""
    inner = (_unshaded(item) if isinstance(item, Frame) else leaves([item]) for item in frame.items)
    return [] if frame.scale else [leaf for found in inner for leaf in found]


def _is_filled(leaf: Leaf) -> bool:
    is_body = isinstance(leaf, Shape) and leaf.body in ("solid", "copy", "trim") and bool(leaf.style.fill)
    return is_body or isinstance(leaf, Grid)


def _inked(text: Text | None, color: Color) -> Text | None:
    return text and text._replace(color=color)


def _relabeled(root: Frame, id: str, label: Label, context: Context) -> Frame:
    """In the place of the part's one text, or in the middle of a cell that has none."""
    frames = root.parts()[id]
    texts = [text for leaf in leaves(frames) if isinstance(text := getattr(leaf, "label", leaf), Text)]
    cell = frames[0].lattice if frames[0].is_block else None
    if cell and frames[0].stand_in and (len(cell.xs), len(cell.ys)) == (2, 2):
        paragraph = context.paragraph(label, size=texts[0].size if texts else context.small)
        if paragraph.ink_width > cell.box.width or paragraph.height > 1.2 * cell.box.height:
            context.report.warn(f'the label "{label.plain()}" does not fit its cell', label.mark)
        grids = (
            Color("cell", leaf.palette[leaf.cells[0]]) for leaf in leaves(frames) if isinstance(leaf, Grid)
        )
        ink = texts[0].color if texts else context.theme.ink_on(next(grids, None), flip_early=True)
        new = [paragraph.at(cell.box.center, ink)] * bool(paragraph.lines)
        return root.rebuilt(
            lambda f: replace(f, items=[*(i for i in f.items if i not in texts), *new]) if f.id == id else f
        )
    has_parts = any(is_public(inner.id) and inner.id != id for frame in frames for inner in frame.frames())
    if len(texts) != 1 or (has_parts and "." not in id):
        raise _Refused("has no label of its own")
    old = texts[0]
    middle = (old.lines[0].baseline + old.lines[-1].baseline) / 2 - CENTERED * old.size
    rows = tuple(
        row._replace(baseline=row.baseline + middle) for row in context.paragraph(label, size=old.size).lines
    )

    def change(leaf: Leaf) -> Leaf | Frame:
        if isinstance(leaf, Shape) and leaf.label == old:
            return leaf._replace(label=old._replace(lines=rows) if rows else None)
        return leaf if leaf != old else old._replace(lines=rows) if rows else Frame(())

    return root.mapped(change)
