"""What a heatmap and a mask have round their cells: the axes of queries and keys, and marks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES, axis_ids, axis_title, numbers
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.marks import Marks
from attnfig.layout.elements.tokens import edge_labels, thinning_remark, upright_pitch
from attnfig.layout.frame import Frame, Lattice, extent
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import Legend, LegendEntry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.scene import Box, Item, Side, Text, leaves

_CELL, _SIDE = 14.0, 330.0
_SHORT_TITLE, _BESIDE = 40.0, 36.0
_MOST_SPELLED_OUT = 64
_ROWS_OF_TOKENS = {"query": "queries", "key": "keys"}


def natural_cell(rows: Sequence[str], columns: Sequence[str], context: Context) -> float:
    """With no width to fill. A sentence or two get the room to have every token labeled."""
    count = max(len(rows), len(columns))
    cell = min(_CELL, _SIDE / count)
    if count <= 8:
        return max(cell, upright_pitch(columns, _CELL, context))
    is_text = not (_positions(rows) and _positions(columns))
    return max(cell, 1.05 * context.least_text) if is_text and count <= _MOST_SPELLED_OUT else cell


def _positions(labels: Sequence[str]) -> range | None:
    """If the labels only count."""
    first = int(labels[0]) if labels[0].isdecimal() else 0
    counted = range(first, first + len(labels))
    return counted if all(label == str(n) for label, n in zip(labels, counted, strict=True)) else None


def with_labels(cells: Frame, labels: Sequence[Item]) -> Frame:
    """Cells and what stands round them, as one whole: a nudge moves it all, and wires stop outside it."""
    box = cells.lattice.box if cells.lattice else extent([cells])

    def is_passable(frame: Frame) -> bool:
        """Whether it is an axis title with room for a wire beside it."""
        title = next(leaves([frame]), None) if frame.is_axis_title else None
        if not isinstance(title, Text):
            return False
        side, length = (box.height, title.box.height) if title.turned else (box.width, title.box.width)
        return length < _SHORT_TITLE and side - length > _BESIDE

    near = Frame(labels).rebuilt(lambda frame: Frame(()) if is_passable(frame) else frame)
    return Frame([with_clearance(cells, [near]), *labels], handle=cells.id)


def attention_matrix(
    cells: Frame,
    sides: Mapping[str, Sequence[str]],
    marks: Marks,
    remarks: Sequence[str],
    context: Context,
    bars: Sequence[Guide] = (),
    entries: Sequence[LegendEntry] = (),
    show_ticks: bool = True,
    margin: Box | None = None,
) -> Frame:
    """`sides` has the labels by role, the rows' first. The outline lies on any `margin` round the cells.

    It is revealed axes first, then the cells, then each mark.
    """
    assert cells.lattice and cells.id
    box, cell = cells.lattice.box, cells.lattice.cell(0, 0).width
    outlines, highlights = marks.outlines(cells.lattice, context, bool(cells.scale and cells.scale.diverging))
    labels = [Frame([outline(margin or box, context)], AXES)]
    for on_top, (role, tokens) in enumerate(sides.items()):
        side: Side = "top" if on_top else "left"
        along = box._replace(**{side: getattr(margin or box, side)})
        labels.append(_axis(role, tokens, side, along, marks, cells.lattice, context, show_ticks))
    matrix = with_labels(cells, [*labels, Frame(outlines, cells.id, "Highlights")])
    small_print = SmallPrint([*remarks, *thinning_remark([*sides.values()][1], cell, context)])
    guides = [*bars, Legend([*entries, *highlights]), small_print]
    singly = ((id,) for id in (*marks.highlight_ids(), *marks.span_ids()))
    order = [axis_ids("query", "key"), (cells.id, *["color-bar"] * bool(cells.scale)), *singly]
    return Frame([matrix], axis=box.center.x, floor=box.bottom, guides=guides, order=order)


def _axis(
    role: str,
    labels: Sequence[str],
    side: Side,
    box: Box,
    marks: Marks,
    lattice: Lattice,
    context: Context,
    show_ticks: bool,
) -> Frame:
    """Its labels, the brackets beyond them, and its title in the color of its role."""
    on_top = side == "top"
    id, keep = _ROWS_OF_TOKENS[role], marks.singled_out(on_top)
    items: list[Item]
    if positions := _positions(labels):
        items = [numbers(id, box, positions, side, context, keep, across=True)] if show_ticks else []
    else:
        items = edge_labels(id, box, labels, side, context, keep)
    brackets = marks.brackets_along(items, on_top, lattice, context)
    title = axis_title(role, box, [*items, *brackets], side, context.theme.edge(role), context)
    return Frame(
        [Frame(items, AXES), *brackets, *[title] * show_ticks], comment=f"The {role} axis", shared_side=side
    )
