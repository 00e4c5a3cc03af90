"""Draws the numbers that are carried down beside the rows of a chart."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.context import Context
from attnfig.layout.elements.bars.rows import row_id
from attnfig.layout.elements.bars.terms import Tally
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Item, Point, Shape
from attnfig.text.label import parse_label

_PAD = 4.0


def pitch_for(tallies: Sequence[Tally], context: Context) -> float:
    """The least distance of the rows at which each change fits between two boxes."""
    changes = (parse_label(change) for tally in tallies for change in tally.changes)
    heights = (context.paragraph(change, size=context.small).height for change in changes)
    return max((height + context.small + _PAD for height in heights), default=0)


def tally_frame(tally: Tally, rows: Lattice, left: float, context: Context) -> Frame:
    """A box at the foot of each row, and an arrow from each to the next that says what changes."""
    assert rows.cell_size
    theme, paint = context.theme, context.paint_of(tally.id, "block")
    texts = [context.paragraph(parse_label(text), size=context.small) for text in tally.texts]
    name = context.paragraph(context.label_of(tally.id, parse_label(tally.name)), size=context.small)
    size = Point(max(name.width, *(text.width + _PAD for text in texts)), context.small + _PAD)
    ys = [top + rows.cell_size.y - size.y for top in rows.ys[:-1]]
    lattice = Lattice([left, left + size.x], [*ys, ys[-1] + size.y], cell_size=size)
    cells = [lattice.block(range(n, n + 1), range(1)) for n in range(len(texts))]
    style = theme.block(paint)
    items: list[Item] = [Shape(tally.id, lattice.box, PLAIN, body="trim")]
    items += [name.beside(lattice.box, Point(0, -1), 2, theme.ink)] if name.lines else []
    for n, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        parts: list[Item] = [Shape(None, cell.box, style, text.at(cell.box.center, theme.ink_on(style.fill)))]
        if n:
            ends = cells[n - 1].box.anchor("bottom"), cell.box.anchor("top")
            words = context.paragraph(parse_label(tally.changes[n - 1]), size=context.small)
            parts.append(arrow(ends, theme.wire()))
            parts += [words.beside(Box.through(*ends), Point(1, 0), 4, theme.ink)] if words.lines else []
        items.append(Frame(parts, lattice=cell, after=[row_id(tally.beside, n)]))
    return Frame(items, tally.id, tally.id, paint=paint, lattice=lattice)
