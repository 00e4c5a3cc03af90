"""Draws a heatmap."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from attnfig.diagrams.heatmap.content import Bracket, Content, Highlight
from attnfig.layout import colorbar, matrix
from attnfig.layout.context import Context, Drawing, extent, room_for
from attnfig.layout.legend import legend
from attnfig.layout.nodes import PLAIN
from attnfig.scene import Box, Color, Grid, Group, Item, Leaf, Path, Point, Shape, Style, Text, leaves
from attnfig.text.label import parse_label

_CELL, _LARGEST_SIDE = 14.0, 330.0
_MOST_VALUES = 5000


def draw(content: Content, context: Context) -> Drawing:
    spec, values = content.spec, content.values
    cell = min(_CELL, _LARGEST_SIDE / max(values.shape)) if max(values.shape) > 32 else _CELL
    shown = np.argwhere(np.abs(values) > spec.show_values)
    if len(shown) and max(values.shape) <= 32:
        longest = len(f"{np.nanmax(np.abs(values)):.{spec.decimals}f}") + 1.5 * content.scale.diverging
        cell = max(_CELL, 4.5 * longest + (5 if len(shown) == np.isfinite(values).sum() else 1))
    if max(values.shape) <= 8:
        # A few short keys are worth cells that let them stand upright.
        upright = max(
            (label.width + 2.01 for label in matrix.thinned(content.columns, _CELL, context).values()),
            default=0,
        )
        cell = max(cell, upright) if upright <= 32 else cell
    picture = _Picture(
        content, context, [(int(row), int(column)) for row, column in shown[: _MOST_VALUES + 1]]
    )
    drawing = matrix.filling(picture.drawn, cell, values.shape[1], context)
    if picture.shown and not any(
        isinstance(group, Group) and group.comment == "Values" for group in drawing.items
    ):
        hint = "allow more width, use fewer decimals, crop, or raise show_values: {above: ...}"
        context.report.warn(
            "the values do not fit their cells, so they are left out", spec.place("show_values"), hint
        )
    return drawing


class _Picture:
    def __init__(self, content: Content, context: Context, shown: list[tuple[int, int]]) -> None:
        self.content, self.context, self.theme, self.shown = content, context, context.theme, shown
        self.shades = colorbar.shades_of(content.values, content.scale)
        self.palette = colorbar.palette(content.scale, context.theme)
        self.cells = self.shades.tobytes()

    def drawn(self, cell: float) -> Drawing:
        content, context = self.content, self.context
        n_rows, n_columns = content.values.shape
        box = Box(0, 0, n_columns * cell, n_rows * cell)
        cells: list[Item] = [
            Grid(box, n_columns, self.cells, self.palette, "weights"),
            *(matrix.hatching(box, self.shades == colorbar.MASKED, context) if content.spec.mask else ()),
            matrix.outline(box, context),
            Shape("weights", box, PLAIN, body="frame"),
        ]
        groups = [
            Group("Cells", tuple(cells)),
            Group("Values", tuple(self._values(cell))),
            Group("Highlights", tuple(self._highlights(cell))),
        ]
        roles = ("key", "query") if content.spec.transpose else ("query", "key")
        for on_top, role, labels in ((False, roles[0], content.rows), (True, roles[1], content.columns)):
            marked = (highlight.columns if on_top else highlight.rows for highlight in content.highlights)
            items = matrix.edge_labels(
                box, labels, on_top, context, [one[0] for one in marked if len(one) == 1]
            )
            for number, bracket in enumerate(content.brackets):
                if bracket.on_columns == on_top:
                    items += self._bracket(bracket, cell, box, items, f"span-{number + 1}")
            title = context.label_of(f"{role}-label", parse_label(role.capitalize()))
            if title.lines:
                items.append(
                    matrix.axis_title(
                        title, box, extent([cells[-1], *items]), on_top, self.theme.edge(role), context
                    )
                )
            groups.append(Group(f"The {role} axis", tuple(items)))
        if content.scale.has_bar:
            groups.append(colorbar.beside(box, content.scale, context))
        entries = [(self._outline(n), h.label) for n, h in enumerate(self._labelled()) if h.label]
        groups += legend(entries, extent(groups), box.center.x, context, boxes=True)
        items_ = matrix.remarked(
            [group for group in groups if group.items],
            [*content.remarks, *matrix.thinning_remark(content.columns, cell, context)],
            box.center.x,
            context,
        )
        return Drawing(items_, False, {"query-label": [], "key-label": []}, {}, box.center.x, box.bottom)

    def _values(self, cell: float) -> Iterator[Leaf]:
        content = self.content
        if len(self.shown) > _MOST_VALUES:
            return
        wanted = {place: float(content.values[place]) for place in self.shown}
        for (row, column), paragraph in (
            matrix.cell_values(wanted, content.spec.decimals, cell, self.context) or {}
        ).items():
            ink = self.theme.ink_on(Color("cell", self.palette[self.shades[row, column]]), flip_early=True)
            yield paragraph.at(Point((column + 0.5) * cell, (row + 0.5) * cell), ink, owner="weights")

    def _outline(self, number: int) -> Style:
        """On a diverging scale blue is taken, so the first outline is in ink."""
        style = self.theme.highlight(number)
        return (
            style._replace(stroke=self.theme.ink) if number == 0 and self.content.scale.diverging else style
        )

    def _labelled(self) -> list[Highlight]:
        return [highlight for highlight in self.content.highlights if highlight.label]

    def _highlights(self, cell: float) -> Iterator[Leaf]:
        """Those with a label each have a color of their own."""
        labelled = self._labelled()
        for number, highlight in enumerate(self.content.highlights, 1):
            rows, columns, label = highlight
            box = Box(columns.start * cell, rows.start * cell, columns.stop * cell, rows.stop * cell)
            style = self._outline(labelled.index(highlight) if label else len(labelled))
            yield Shape(f"highlight-{number}", box.grown(0.7), style, body="trim", owner="weights")

    def _bracket(self, bracket: Bracket, cell: float, box: Box, placed: list[Item], id: str) -> list[Item]:
        """Beyond the tokens, and beyond any earlier bracket that it would meet."""
        paragraph = self.context.paragraph(bracket.label, size=self.context.small)
        first, last = bracket.cells.start * cell + 1, bracket.cells.stop * cell - 1
        low, high = (
            min(first, (first + last - paragraph.width) / 2),
            max(last, (first + last + paragraph.width) / 2),
        )
        parts = [
            room_for(p) if isinstance(p, Text) else p.box
            for p in leaves(placed)
            if not p.owner or _meets(p.box, low, high, bracket.on_columns)
        ]
        outer = Box.around([box, *parts])
        level = (outer.top if bracket.on_columns else outer.left) - 4.5

        def point(along: float, out: float) -> Point:
            return Point(along, level - out) if bracket.on_columns else Point(level - out, along)

        path = Path(
            (point(first, -3), point(first, 0), point(last, 0), point(last, -3)),
            self.theme.wire()._replace(name="bracket", radius=1.5),
            owner=id,
        )
        at = point((first + last) / 2, 1.5 + paragraph.height / 2)
        return [
            path,
            *(
                [paragraph.at(at, self.theme.ink, owner=id, turned=not bracket.on_columns)]
                if paragraph.lines
                else []
            ),
        ]


def _meets(box: Box, low: float, high: float, on_columns: bool) -> bool:
    return (box.left < high and low < box.right) if on_columns else (box.top < high and low < box.bottom)
