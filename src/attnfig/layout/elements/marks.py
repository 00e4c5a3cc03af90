"""What points at a part of a matrix: outlines on it, and brackets along it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import lined, painted
from attnfig.layout.frame import Frame, Lattice, block_id, extent, extent_with
from attnfig.layout.guides.legend import LegendEntry, swatch_entry
from attnfig.scene import Box, Item, Path, Point, Shape, Style, leaves
from attnfig.text.label import Label

_SMALLEST_LINED = 6.0


class Bracket(NamedTuple):
    on_columns: bool
    cells: range
    label: Label


class Highlight(NamedTuple):
    rows: range
    columns: range
    label: Label | None


class Marks(NamedTuple):
    """The matrix has its top left corner at the origin."""

    highlights: list[Highlight]
    brackets: list[Bracket]

    def highlight_ids(self) -> list[str]:
        return [f"highlight-{number + 1}" for number in range(len(self.highlights))]

    def span_ids(self) -> list[str]:
        return [f"span-{number + 1}" for number in range(len(self.brackets))]

    def singled_out(self, on_columns: bool) -> list[int]:
        """The rows or columns whose labels should stay when others have to go."""
        ranges = (one.columns if on_columns else one.rows for one in self.highlights)
        return [cells[0] for cells in ranges if len(cells) == 1]

    def outlines(
        self, matrix: str, lattice: Lattice, context: Context, diverging: bool
    ) -> tuple[list[Frame], list[LegendEntry]]:
        """Each label has a color of its own, and an entry for the legend. Those with none share one."""
        ids = self.highlight_ids()
        labels = [context.label_of(id, one.label) for id, one in zip(ids, self.highlights, strict=True)]
        for meaning in (label.source for label in labels if label):
            context.highlights.setdefault(meaning, len(context.highlights))
        cell = lattice.cell(0, 0)
        is_lined = min(cell.width, cell.height) >= _SMALLEST_LINED
        frames: list[Frame] = []
        entries: dict[tuple[str, Style], LegendEntry] = {}
        for id, (rows, columns, _), label in zip(ids, self.highlights, labels, strict=True):
            # On a diverging scale, blue is taken by the cells.
            style = highlight_style(id, label.source if label else None, context, avoids_blue=diverging)
            shape = Shape(id, lattice.block(rows, columns).box.grown(0.7), style, body="trim")
            frames.append(
                Frame(
                    lined(shape, context) if is_lined else [shape],
                    id,
                    needs=[block_id(matrix, rows, columns)],
                )
            )
            if label and label.lines:
                entries.setdefault((label.source, style), swatch_entry(label, style, [id]))
        return frames, [*entries.values()]

    def brackets_along(
        self, labels: Sequence[Item], on_columns: bool, lattice: Lattice, context: Context
    ) -> list[Frame]:
        """Those of one side, beyond its labels."""
        drawn: list[Frame] = []
        inner, cell = extent_with(lattice.box, labels), lattice.cell(0, 0)
        pitch = cell.width if on_columns else cell.height
        for id, bracket in zip(self.span_ids(), self.brackets, strict=True):
            if bracket.on_columns == on_columns:
                drawn.append(_bracket(id, bracket, pitch, inner, drawn, context))
        return drawn


def highlight_style(id: str, meaning: Hashable, context: Context, avoids_blue: bool = False) -> Style:
    """Outlines with one meaning have one color throughout the page, unless the spec edits it."""
    number = context.highlights.setdefault(meaning, len(context.highlights))
    style = context.theme.highlight(number)
    if avoids_blue and number == 0:
        style = style._replace(stroke=context.theme.ink)
    return painted(style, id, context)


def _bracket(
    id: str, bracket: Bracket, cell: float, inner: Box, earlier: list[Frame], context: Context
) -> Frame:
    """Beyond `inner`, and beyond any earlier bracket that it would meet."""
    paragraph = context.paragraph(context.label_of(id, bracket.label), size=context.small)
    first, last = bracket.cells.start * cell + 1, bracket.cells.stop * cell - 1
    middle = (first + last) / 2
    low, high = min(first, middle - paragraph.width / 2), max(last, middle + paragraph.width / 2)

    def is_met(box: Box) -> bool:
        start, end = (box.left, box.right) if bracket.on_columns else (box.top, box.bottom)
        return start < high and low < end

    outer = extent_with(inner, (leaf for leaf in leaves(earlier) if is_met(extent([leaf]))))
    level = (outer.top if bracket.on_columns else outer.left) - 4.5

    def point(along: float, out: float) -> Point:
        return Point(along, level - out) if bracket.on_columns else Point(level - out, along)

    corners = point(first, -3), point(first, 0), point(last, 0), point(last, -3)
    path = Path(corners, context.theme.wire()._replace(name="bracket", radius=1.5))
    at = point(middle, 1.5 + paragraph.height / 2)
    text = paragraph.at(at, context.theme.ink, turned=not bracket.on_columns)
    return Frame([path, text] if paragraph.lines else [path], id)
