"""What a heatmap and a mask have round their cells: the axes of queries and keys, and marks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from attnfig.compute.pooling import is_thin
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES, Ruler, axis_ids, axis_title, numbers
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.marks import Marks
from attnfig.layout.elements.tokens import edge_labels, thinning_remark, upright_pitch
from attnfig.layout.frame import Frame, Lattice, extent
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import Legend, LegendEntry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, Item, Side, Text, leaves
from attnfig.text.label import literal

_CELL, _SIDE = 14.0, 330.0
_SHORT_TITLE, _BESIDE = 40.0, 36.0
_MOST_SPELLED_OUT = 64
_ROWS_OF_LABELS = {"query": "queries", "key": "keys", "layer": "layers", "head": "heads"}
_LABELED_ROW = 10.5


def natural_cell(rows: Sequence[str], columns: Sequence[str], context: Context) -> float:
    """With no width to fill. A sentence or two get the room to have every token labeled."""
    count = max(len(rows), len(columns))
    cell = min(_CELL, _SIDE / count)
    if count <= 8:
        return max(cell, upright_pitch(columns, _CELL, context))
    is_text = not (_positions(rows) and _positions(columns))
    return max(cell, 1.05 * context.least_text) if is_text and count <= _MOST_SPELLED_OUT else cell


def fit_cells(draw: Callable[[Box], Frame], cell: float, shape: tuple[int, int], context: Context) -> Frame:
    """Draws a matrix in a box that fills any width and height that it is given.

    Otherwise its cells are square, but the short side of a long, thin matrix keeps room for its labels.
    """
    (n_rows, n_columns), given = shape, context.matrix_height
    is_wide, is_tall = is_thin(shape) and n_columns > n_rows, is_thin(shape) and n_rows > n_columns

    def height(width: float) -> float:
        if given:
            return given / n_rows
        if is_wide:
            return max(
                width,
                min(
                    _LABELED_ROW,
                    max(_SIDE / n_rows, 1.05 * context.least_text * (n_rows <= _MOST_SPELLED_OUT)),
                ),
            )
        return min(width, max(cell, _SIDE / n_rows)) if is_tall and n_rows > _MOST_SPELLED_OUT else width

    if is_tall:
        width = max(cell, min(_CELL, _SIDE / n_columns))
    else:
        width = given / n_rows if given and not is_wide else cell
    return fit_to_width(
        lambda one: draw(Box(0, 0, n_columns * one, n_rows * height(one))), width, n_columns, context
    )


def side_labels(
    id: str, box: Box, labels: Sequence[str], side: Side, context: Context, keep: Collection[int] = ()
) -> list[Item]:
    if positions := _positions(labels):
        return [numbers(id, box, positions, side, context, keep, across=True)]
    return edge_labels(id, box, labels, side, context, keep)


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
    rulers: Mapping[str, Ruler] | None = None,
) -> Frame:
    """`sides` has the labels by role, the rows' first. The outline lies on any `margin` round the cells.

    It is revealed axes first, then the cells, then each mark.
    """
    assert cells.lattice and cells.id
    box, cell = cells.lattice.box, cells.lattice.cell(0, 0)
    outlines, highlights = marks.outlines(
        cells.id, cells.lattice, context, bool(cells.scale and cells.scale.diverging)
    )
    labels = [Frame([outline(margin or box, context)], AXES)]
    for on_top, (role, tokens) in enumerate(sides.items()):
        side: Side = "top" if on_top else "left"
        along = box._replace(**{side: getattr(margin or box, side)})
        labels.append(
            _axis(
                role, tokens, side, along, marks, cells.lattice, context, show_ticks, (rulers or {}).get(role)
            )
        )
    matrix = with_labels(cells, [*labels, Frame(outlines, cells.id, "Highlights")])
    pitches = zip(sides, (cell.height, cell.width), strict=True)
    thinnings = [
        thinning_remark(sides[role], pitch, context) for role, pitch in pitches if role not in (rulers or {})
    ]
    small_print = SmallPrint([*remarks, *next(filter(None, thinnings[::-1]), [])])
    guides = [*bars, Legend([*entries, *highlights], shared_side="bottom"), small_print]
    singly = ((id,) for id in (*marks.highlight_ids(), *marks.span_ids()))
    order = [axis_ids(*sorted(sides, reverse=True)), (cells.id, *["color-bar"] * bool(cells.scale)), *singly]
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
    ruler: Ruler | None,
) -> Frame:
    """Its labels, the brackets beyond them, and its title in the color of its role."""
    on_top, id, theme = side == "top", _ROWS_OF_LABELS[role], context.theme
    items: list[Item] = []
    if ruler:
        items = [ruler.drawn(id, box, len(labels), side, context)]
    elif show_ticks or not _positions(labels):
        items = side_labels(id, box, labels, side, context, marks.singled_out(on_top))
    brackets = marks.brackets_along(items, on_top, lattice, context)
    color = theme.edge(role) if role in ("query", "key") else theme.ink
    name = literal(f"{role.capitalize()} [{ruler.unit}]") if ruler and ruler.unit else None
    title = axis_title(role, box, [*items, *brackets], side, color, context, name)
    is_long_count = (ruler or _positions(labels)) and is_thin((len(lattice.ys) - 1, len(labels)))
    if is_long_count and on_top and context.matrix_height and items and title.items and not brackets:
        # Where height is scarce, the title stands before the numbers.
        ticks, own = extent(items), extent([title])
        title = title.moved(ticks.left - 4 - own.right, ticks.top - own.top)
    return Frame(
        [Frame(items, AXES), *brackets, *[title] * show_ticks], comment=f"The {role} axis", shared_side=side
    )
