"""Sets drawings in a grid. Each stands on its caption, and the captions of a row share a baseline."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from attnfig.errors import Mark
from attnfig.layout.context import SLACK, Context, Drawing, Paragraph
from attnfig.scene import Box, Group, Item, Leaf, Path, Point, Shape
from attnfig.text.label import Label

_CAPTION_GAP, _ROW_GAP = 9.0, 20.0


class Panel(NamedTuple):
    id: str
    drawing: Drawing
    caption: Label
    box: Box
    """The room that it takes, which in a sweep is that of all its frames."""


class PanelGroup(Group):
    """All that one panel draws."""

    __slots__ = ()

    @property
    def id(self) -> str:
        return self.comment.removeprefix("Panel ")


class _Cell(NamedTuple):
    """A panel with the foot of its axis at the origin."""

    id: str
    figure: Group
    caption: Paragraph
    box: Box
    """As high as the figure, and wide enough for the caption too."""


def n_columns(n_panels: int) -> int:
    return n_panels if n_panels <= 4 else math.ceil(math.sqrt(n_panels))


def fewer_columns(n_panels: int, columns: int) -> list[int]:
    """That many columns, and then each smaller number that makes the rows more even than the next."""
    counts = (math.ceil(n_panels / math.ceil(n_panels / count)) for count in range(columns - 1, 0, -1))
    return [columns, *dict.fromkeys(counts)]


def in_grid(panels: list[Panel], columns: int, context: Context) -> tuple[Drawing, float]:
    """The grid, and the width that it takes in all frames."""
    context.prepare(panel.caption for panel in panels)
    cells = [_cell(panel, context) for panel in panels]
    gap, count = context.between(24, 10), min(columns, len(cells))
    spans = [Box.around(cell.box for cell in cells[column::count]) for column in range(count)]
    xs = [
        sum(before.width + gap for before in spans[:column]) - span.left for column, span in enumerate(spans)
    ]
    if count > 2 and max(widths := [panel.box.width for panel in panels]) <= 1.1 * min(widths):
        # Panels of one size stand at even steps, whatever their captions need, if there is room.
        step = max(after - before for before, after in pairwise(xs))
        if xs[0] + step * (count - 1) + spans[-1].right <= context.room:
            xs = [xs[0] + step * column for column in range(count)]
    groups: list[Item] = []
    top = 0.0
    for first in range(0, len(cells), count):
        row = cells[first : first + count]
        floor = top - min(cell.box.top for cell in row)
        baseline = floor + max(cell.box.bottom for cell in row) + context.upright(_CAPTION_GAP, 4)
        baseline += max(c.caption.height / 2 + c.caption.lines[0].baseline for c in row)
        for x, (id, figure, caption, _) in zip(xs, row, strict=False):
            text = caption.at(Point(x, baseline - caption.lines[0].baseline), context.theme.ink, owner=id)
            groups += (figure.moved(x, floor), Group(f"Caption {id}", (text,)))
            top = max(top, text.box.bottom + context.upright(_ROW_GAP, 10))
    members: dict[str, list[str]] = {}
    marks: dict[str, Mark] = {}
    follows: dict[str, tuple[str, ...]] = {}
    for id, drawing, *_ in panels:
        members[id] = [f"{id}/{part}" for part in drawing.shapes()]
        members |= {f"{id}/{name}": [f"{id}/{p}" for p in parts] for name, parts in drawing.members.items()}
        marks |= {f"{id}/{name}": mark for name, mark in drawing.marks.items()}
        follows |= {f"{id}/{name}": within(id, others) for name, others in drawing.follows.items()}
    return Drawing(tuple(groups), False, members, marks, follows=follows), xs[-1] + spans[-1].right


def within(panel: str, ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{panel}/{id}" for id in ids)


def _cell(panel: Panel, context: Context) -> _Cell:
    box = panel.box
    shift = Point(
        -(box.center.x if panel.drawing.axis is None else panel.drawing.axis),
        -(box.bottom if panel.drawing.floor is None else panel.drawing.floor),
    )
    caption = context.paragraph(panel.caption, max(box.width / SLACK, context.between(150, 30)))
    figure = _prefixed(PanelGroup(f"Panel {panel.id}", panel.drawing.items), panel.id).moved(*shift)
    return _Cell(
        panel.id, figure, caption, Box.around([box.moved(*shift), Box.at(Point(0, 0), caption.width, 0)])
    )


def _prefixed(group: Group, prefix: str) -> Group:
    def under(id: str | None) -> str | None:
        return id and f"{prefix}/{id}"

    def renamed(part: Leaf) -> Leaf:
        if isinstance(part, Shape):
            return part._replace(id=under(part.id), owner=under(part.owner))
        if isinstance(part, Path):
            part = part._replace(start=under(part.start), end=under(part.end), net=under(part.net))
        return part._replace(owner=under(part.owner))

    return group.mapped(renamed)
