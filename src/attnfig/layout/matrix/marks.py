"""What points at a part of a matrix of square cells: outlines on it, and brackets along it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attnfig.layout.context import Context, room_for
from attnfig.layout.legend import legend
from attnfig.scene import Box, Group, Item, Path, Point, Shape, Style, Text, leaves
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


class KeyEntry(NamedTuple):
    owner: str
    style: Style
    label: Label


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
        self, cell: float, owner: str, context: Context, diverging: bool = False
    ) -> tuple[Group, list[KeyEntry]]:
        """Those with a label each have a color of their own, and an entry for the key."""
        labelled = [highlight for highlight in self.highlights if highlight.label]
        shapes: list[Shape] = []
        entries = []
        for id, highlight in zip(self.highlight_ids(), self.highlights, strict=True):
            rows, columns, label = highlight
            number = labelled.index(highlight) if label else len(labelled)
            style = context.theme.highlight(number)
            if number == 0 and diverging:
                # Blue is taken by the scale.
                style = style._replace(stroke=context.theme.ink)
            box = Box(columns.start * cell, rows.start * cell, columns.stop * cell, rows.stop * cell)
            shapes.append(Shape(id, box.grown(0.7), style, body="trim", owner=owner))
            shapes += lining(shapes[-1], id, context) if cell >= _SMALLEST_LINED else ()
            entries += [KeyEntry(id, style, label)] if label else []
        return Group("Highlights", tuple(shapes)), entries

    def bracketed(
        self, labels: Sequence[Item], on_columns: bool, cell: float, box: Box, context: Context
    ) -> list[Item]:
        """The labels of one side, and beyond them its brackets."""
        drawn: list[Item] = []
        for id, bracket in zip(self.span_ids(), self.brackets, strict=True):
            if bracket.on_columns == on_columns:
                inner = Box.around([box, *_rooms(labels)])
                drawn += _bracket(id, bracket, cell, inner, _rooms(drawn), context)
        return [*labels, *drawn]


def lining(outline: Shape, owner: str, context: Context) -> list[Shape]:
    """A blank line just inside an outline of ink, which the strongest cells would otherwise swallow."""
    theme, style = context.theme, outline.style
    if style.stroke is None or style.stroke.hex != theme.ink.hex:
        return []
    pen = Style("lining", None, theme.background, theme.rule().width, radius=style.radius / 2)
    return [Shape(None, outline.box.grown(-(style.width + pen.width) / 2), pen, body="trim", owner=owner)]


def _rooms(items: Sequence[Item]) -> list[Box]:
    return [room_for(part) if isinstance(part, Text) else part.box for part in leaves(items)]


def _bracket(
    id: str, bracket: Bracket, cell: float, inner: Box, earlier: list[Box], context: Context
) -> list[Item]:
    """Beyond `inner`, and beyond any earlier bracket that it would meet."""
    paragraph = context.paragraph(bracket.label, size=context.small)
    first, last = bracket.cells.start * cell + 1, bracket.cells.stop * cell - 1
    middle = (first + last) / 2
    low, high = min(first, middle - paragraph.width / 2), max(last, middle + paragraph.width / 2)
    outer = Box.around([inner, *(box for box in earlier if _meets(box, low, high, bracket.on_columns))])
    level = (outer.top if bracket.on_columns else outer.left) - 4.5

    def point(along: float, out: float) -> Point:
        return Point(along, level - out) if bracket.on_columns else Point(level - out, along)

    path = Path(
        (point(first, -3), point(first, 0), point(last, 0), point(last, -3)),
        context.theme.wire()._replace(name="bracket", radius=1.5),
        owner=id,
    )
    if not paragraph.lines:
        return [path]
    at = point(middle, 1.5 + paragraph.height / 2)
    return [path, paragraph.at(at, context.theme.ink, owner=id, turned=not bracket.on_columns)]


def _meets(box: Box, low: float, high: float, on_columns: bool) -> bool:
    return (box.left < high and low < box.right) if on_columns else (box.top < high and low < box.bottom)


def key_to(entries: Sequence[KeyEntry], above: Box, center: float, context: Context) -> Group:
    """A legend of squares, each of which comes and goes with the part that it explains."""
    owners = iter(entry.owner for entry in entries)
    parts, owner = [], None
    for part in leaves(legend([(e.style, e.label) for e in entries], above, center, context, boxes=True)):
        owner = next(owners) if isinstance(part, Shape) else owner
        parts.append(part._replace(owner=owner))
    return Group("Legend", tuple(parts))
