"""The items that are made of cells: strips and tables, pictures cut into patches, and bars."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, product
from typing import TYPE_CHECKING

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.dress import dressed, veil
from attnfig.layout.elements import nodes
from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.flow.copies import copies_of
from attnfig.layout.elements.flow.placing import gaps_of
from attnfig.layout.elements.tokens import LABEL_GAP, TokenRow
from attnfig.layout.frame import Frame, Lattice, extent
from attnfig.layout.look import Look
from attnfig.layout.numerals import number_text
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.parts import blocks_of
from attnfig.scene import Box, Color, Item, Picture, Point, Shape, Side, Strokes, Style, Text
from attnfig.spec import items
from attnfig.spec.cells import GAP, Cell
from attnfig.spec.looks import LOOK_KEYS, Edit, Looks
from attnfig.spec.nodes import mark_of
from attnfig.text.label import Label, parse_label

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale

_PICTURE, _PATCH, _TALLEST_BAR = 60.0, 17.0, 26.0
_WIDEST_UPRIGHT, _WIDEST_TABLE = 46.0, 320.0
Place = tuple[int, int]


class CellItem:
    """Measured once, and drawn at whatever pitch lines it up with its neighbors."""

    def __init__(self, item: items.Item, context: Context) -> None:
        assert item.cells
        self.item, self.context, self.shape = item, context, item.cells.shape
        self.look = context.look_of(item.id, item, sort="shape")
        self.cells: dict[Place, Cell] = {
            (i, j): cell for i, row in enumerate(item.cells.rows) for j, cell in enumerate(row)
        }
        self._headroom = (context.smallest + 1.5) * item.show_values
        self._bars = item.bars[0] if item.bars else []
        self.tallest = max([0, *self._bars])
        """The value of a bar of full height."""
        self.scale, self.shades = self._shading()
        self.looks = self._looks()
        labels = {place: cell for place, cell in self.cells.items() if isinstance(cell, Label) and cell.lines}
        context.prepare([*labels.values(), *(item.row_labels or ()), *(item.column_labels or ())])
        size = context.h_gap(10, context.small) if len(labels) < 40 else context.small
        self.texts = {
            place: context.paragraph(label.all_bold(self.looks[place].bold), size=size)
            for place, label in labels.items()
        }
        self.sides = [self._side_labels(given) for given in (item.row_labels, item.column_labels)]
        # Each of these has the rows' first.
        default = 3 if item.bars else 0 if not item.image else 1.5 if item.flatten or item.transpose else 0.7
        self.gaps = [
            gaps_of(item, key, count, context) or [default] * (count - 1)
            for key, count in zip(("row_gap", "column_gap"), self.shape, strict=True)
        ]
        self.size = self._size()

    @property
    def is_blank(self) -> bool:
        has_text = any(isinstance(cell, Label) and cell.lines for cell in self.cells.values())
        return not (has_text or self.item.show_values)

    def look_of_name(self) -> Look:
        """Blank cells have no other text for `color` and `bold` to change."""
        return Look(color=self.look.color, bold=self.look.bold)

    def _side_labels(self, labels: Sequence[Label] | None) -> dict[int, Paragraph]:
        return {
            n: self.context.paragraph(label, size=self.context.small)
            for n, label in enumerate(labels or ())
            if label.lines
        }

    def _shading(self) -> tuple[Scale | None, dict[Place, Color]]:
        if not self.item.weights:
            return None, {}
        import numpy as np

        from attnfig.compute.scale import Scale
        from attnfig.layout.palette import palette_of, shades_of

        values = np.array(self.item.weights)
        least, most = float(values.min()), float(np.abs(values).max()) or 1
        scale = Scale("linear", -most if least < 0 else 0, most, least, most, least < 0)
        palette, shades = palette_of(scale, self.context.theme), shades_of(values, scale)
        return scale, {
            place: Color(f"shade-{palette[shades[place]][1:]}", palette[shades[place]])
            for place in self.cells
        }

    def _looks(self) -> dict[Place, Look]:
        """Regions come after the item's own keys, then its edits, and then the figure's."""
        item, context = self.item, self.context
        layers: dict[Place, list[Looks]] = {place: [] for place in self.cells}
        for region in item.regions:
            met = region.where.allowed(*self.shape, 0)
            if not met.any():
                context.report.warn("no cell meets this region", region.location_of("where"))
            for place in (place for place in layers if met[place]):
                layers[place].append(region)
        outer = {name: edit for name, edit in context.edits.items() if name.startswith(f"{item.id}.")}
        context.applied.update(product(outer, (*LOOK_KEYS, "label")))
        for name, edit in (*item.edit.items(), *outer.items()):
            for place in self._places(name, name.split(".")[name in outer :], edit, is_own=name not in outer):
                layers[place].append(edit)
                self.cells[place] = edit.label or self.cells[place]
        # Most cells have the same layers as others, so each set of them is worked out once.
        keys = {place: tuple(map(id, own)) for place, own in layers.items()}
        distinct = {keys[place]: own for place, own in layers.items()}
        for own in distinct.values():
            if self.scale and (
                layer := next((one for one in (item, *own) if context.look_of(None, one).paint), None)
            ):
                raise Problem(
                    "a cell that is shaded by its weight takes no fill", layer.mark, "give it an outline"
                )
        given = item, context.edits.get(item.id), *item.regions, *item.edit.values(), *outer.values()
        if item.picture:
            uncovered = (layer for layer in given if not context.look_of(None, layer).paint)
            context.warn_unused(f'"{item.id}" is a picture', uncovered, "form")
        if self.is_blank:
            unused = *given[: 0 if item.label else 2], *item.regions, *item.edit.values()
            context.warn_unused(f'"{item.id}" has no text in its cells', unused, "color", "bold")
            for name, edit in outer.items():
                context.warn_unused(f'"{name}" has no text', [edit], "color", "bold")
        looks = {key: context.look_of(item.id, item, cell=own, sort="shape") for key, own in distinct.items()}
        return {place: looks[key] for place, key in keys.items()}

    def _places(self, name: str, indices: list[str], edit: Edit, is_own: bool) -> Iterator[Place]:
        try:
            blocks = blocks_of(self.item.id, indices, [*self.shape])
        except Problem as problem:
            raise Problem(str(problem), mark_of(name), problem.diagnostic.hint) from None
        for key in (key for key in ("width", "height", *["nudge"] * is_own) if getattr(edit, key)):
            self.context.report.warn(
                f'"{name}" is a cell, so its "{key}" changes nothing', edit.location_of(key)
            )
        return (place for rows, columns in blocks for place in product(rows, columns))

    def _size(self) -> list[float]:
        """The height and the width of one cell."""
        item, context, (n_rows, n_columns) = self.item, self.context, self.shape
        given = [length and context.size_of(length.points) for length in (self.look.height, self.look.width)]
        if item.picture:
            first = next(patch for row in item.picture for patch in row if patch)
            patch = first.height / first.width
            whole = max(context.h_gap(_PICTURE, 40) / max(n_rows * patch, n_columns), context.h_gap(5, 0))
            width = (
                given[1]
                or (given[0] and given[0] / patch)
                or (context.h_gap(_PATCH, 10) if 1 in self.shape and item.patches else whole)
            )
            return [given[0] or width * patch, width]
        side = context.h_gap(max(5, min(12, 200 / max(self.shape))), 5 if max(self.shape) > 12 else 8)
        side = min(side, context.v_gap(12, 8))
        texts, pad = self.texts.values(), 5 * (self.look.form == "pill") + context.h_gap(6, 3)
        height = max(
            [side, *(text.height + 5 for text in texts), *(label.height for label in self.sides[0].values())]
        )
        width = max(
            [side, *(max(text.width + pad, height if not context.tightness else 0) for text in texts)]
        )
        upright = max([0, *(label.width + 3 for label in self.sides[1].values())])
        if item.bars:
            values = (self._value(n).width + 1 for n in range(n_columns) if item.show_values)
            height, width = (
                _TALLEST_BAR + self._headroom,
                max([7, *values, upright - 3 if upright < 30 else context.small]),
            )
        elif upright:
            # A table of a few columns can afford long headings.
            widest = max(_WIDEST_UPRIGHT, context.h_gap(_WIDEST_TABLE, 0) / n_columns) if texts else 2 * side
            width = max(width, upright if upright <= widest else 1.15 * context.small)
        if not (texts or item.bars or any(given)) or self.look.form == "circle":
            height = width = max(height, width)
            # As a last resort, a strip gives up its square cells.
            if context.tightness == 1 and n_rows == 1 < n_columns and not (upright or self.look.form):
                width = 3.0
        return [
            given[0] or (given[1] if not (texts or item.bars) else 0) or height,
            given[1] or (given[0] if not (texts or item.bars) else 0) or width,
        ]

    def _value(self, column: int) -> Paragraph:
        value = self._bars[column]
        decimals = next((n for n in range(2) if all(round(one, n) == one for one in self._bars)), 2)
        return self.context.paragraph(parse_label(number_text(value, decimals)), size=self.context.smallest)

    def pitch(self, axis: int) -> float:
        return self.size[axis] + min(self.gaps[axis], default=0)

    def stretch(self, axis: int, pitch: float, keeps_shape: bool = False) -> None:
        """A cell that has a size of its own keeps it, and gets more space round it."""
        extra, item, given = pitch - self.pitch(axis), self.item, (self.look.height, self.look.width)
        is_rigid = item.picture or self.look.form == "circle"
        if given[axis] or (is_rigid and (any(given) or not keeps_shape)):
            self.gaps[axis] = [gap + extra for gap in self.gaps[axis]]
            return
        is_square = not (self.texts or item.bars or any(given)) and pitch <= (19 if 1 in self.shape else 30)
        if keeps_shape and (is_rigid or is_square):
            self.size[1 - axis] *= 1 + extra / self.size[axis]
        self.size[axis] += extra

    def drawn(self, horizontal: bool) -> Frame:
        item, context = self.item, self.context
        ys, xs = (
            [*accumulate((self.size[axis] + gap for gap in self.gaps[axis]), initial=0)] for axis in (0, 1)
        )
        lattice = Lattice(
            [*xs, xs[-1] + self.size[1]], [*ys, ys[-1] + self.size[0]], cell_size=Point(*self.size[::-1])
        )
        is_tiled = any(not all(gaps) for gaps in self.gaps) or not (any(self.gaps) or item.gap)
        # The cells that stand out come last, so that their outlines are whole.
        places = sorted(
            self.cells,
            key=lambda place: (
                not self.looks[place].dash,
                self.looks[place] != self.look,
                bool(self.looks[place].thickness),
            ),
        )
        cells = [
            self._cell(place, lattice.block(*(range(n, n + 1) for n in place)), is_tiled)
            for place in places
            if self.cells[place] is not None
        ]
        box, parts, count = lattice.box, list[Item](), list[Text]()
        if item.copies:
            behind, count = copies_of(
                Shape(None, box, context.theme.block(self.look.paint or "block")._replace(radius=0)),
                item.copies,
                horizontal,
                context,
            )
            parts += *behind, *count
        if item.bars:
            zero = self._level(0, box)
            rules = (
                (Point(box.left - 2, zero), Point(box.right + 1, zero)),
                (Point(box.left - 2, box.top), Point(box.left - 2, box.bottom)),
            )
            cells.append(Frame([Strokes(rules, context.theme.rule())]))
            box = box._replace(left=box.left - 2, right=box.right + 2)
        frame = Frame(
            [*parts, Shape(item.id, box, nodes.PLAIN, body="frame"), *cells],
            item.id,
            item.id,
            paint=self.look.paint,
            scale=self.scale,
            lattice=lattice._replace(
                holes=[place for place, cell in self.cells.items() if cell in (GAP, None)]
            ),
        )
        frame = dressed(frame, Look(badge=self.look.badge), context).plus(
            *self._labels(lattice, extent([frame]))
        )
        # Wires pass the count of the copies, unless it is in the way of one to the middle.
        passed = [text for text in count if text.box.left > box.center.x + 2]
        rest = [one for one in frame.items if one not in passed]
        return with_clearance(frame.changed(items=rest)).plus(*passed)

    def _cell(self, place: Place, lattice: Lattice, is_tiled: bool) -> Frame:
        item, context, look, box = self.item, self.context, self.looks[place], lattice.box
        look = look._replace(badge=None) if look.badge and look.badge == self.look.badge else look
        if self.cells[place] == GAP:
            is_strip = 1 in self.shape
            step = Point(
                *(0.7 * (self.shape[axis] > 1 if is_strip else self._is_gap(place, axis)) for axis in (1, 0))
            )
            return Frame(
                nodes.ellipsis(context, box.center, step if any(step) else Point(0.7, 0), 1.2),
                lattice=lattice,
            )
        style = context.theme.block(look.paint or ("weight" if item.bars else "block"))
        style = style._replace(
            name=f"{style.name}-cell", radius=0 if is_tiled or item.bars or item.picture else 1.5
        )
        if place in self.shades:
            style = context.theme.rule()._replace(name=self.shades[place].name, fill=self.shades[place])
        parts: list[Item] = []
        if item.bars:
            box, parts = self._bar(place[1], box)
            if not self._bars[place[1]]:
                style = Style("zero-bar")
        elif item.picture and not look.paint and item.picture[place[0]][place[1]]:
            from attnfig.scene.images import as_png

            png = as_png(item.picture[place[0]][place[1]])
            # Patches that touch overlap a little, or the page would shine through between them.
            parts = [Picture(box.grown(0.1 * is_tiled), png, smooth=True)]
            parts += [veil(box, context, 0.45)] * bool(look.pattern)
            has_edge = look.dash or look.thickness or look.pattern
            style = Style("image-patch", None, context.theme.edge("block") if has_edge else None, 0.5)
        elif item.picture and not look.paint:
            style = style._replace(name="hidden-patch", stroke=None)
        node = nodes.Node(
            "",
            box.width,
            box.height,
            style,
            self.texts.get(place, Paragraph((), 10)),
            context.theme.ink_on(style.fill, place in self.shades),
            look=look,
        )
        frame = node.shaped(box, "top")
        frame = dressed(frame.changed(items=[*parts, *frame.items]) if parts else frame, look, context)
        frame = _with_even_dashes(frame) if is_tiled and look.dash and not look.form else frame
        return frame.changed(lattice=lattice, paint=look.paint)

    def _is_gap(self, place: Place, axis: int) -> bool:
        """Whether the whole row or column through this place is dots, so that they continue the other one."""
        return all(cell == GAP for other, cell in self.cells.items() if other[axis] == place[axis])

    def _level(self, value: float, slot: Box) -> float:
        low, high = min(0, *self._bars), self.tallest
        return slot.bottom - (value - low) / (high - low or 1) * max(1, slot.height - self._headroom)

    def _bar(self, column: int, slot: Box) -> tuple[Box, list[Item]]:
        top, bottom = sorted(self._level(value, slot) for value in (0, self._bars[column]))
        # However small a value is, it shows. Zero is not drawn.
        box = slot._replace(top=min(top, bottom - 0.6), bottom=bottom)
        return box, [
            self._value(column).beside(box, Point(0, -1), 0.5, self.context.theme.ink)
        ] if self.item.show_values else []

    def _labels(self, lattice: Lattice, around: Box) -> Iterator[Frame]:
        """Each is a row of its own, since gaps may differ."""
        box, columns = lattice.box, self.sides[1]
        side: Side = self.item.column_label_side or ("bottom" if self.item.bars else "top")
        # A label may reach over the columns beside it that have none.
        room = self.pitch(1) * min((b - a for a, b in pairwise(columns)), default=1) + 0.01
        is_turned = any(label.width + 2 > room for label in columns.values()) and self.shape[1] > 1
        lines = box.left - LABEL_GAP, around.top - 2.5 if side == "top" else around.bottom + 2.5
        for axis, labels in enumerate(self.sides):
            middles = lattice.middles(axis)
            for n, label in labels.items():
                row = TokenRow(
                    None, {0: label}, (middles[n], middles[n]), side if axis else "left", [0] * is_turned
                )
                yield row.drawn(lines[axis], self.context)


def _with_even_dashes(cell: Frame) -> Frame:
    """Neighbors draw their common edge in the same direction, or each would fill the other's gaps."""
    items: list[Item] = []
    for item in cell.items:
        if isinstance(item, Shape) and item.style.dash:
            edges = tuple(tuple(sorted(edge)) for edge in item.box.edges())
            bare = item.style._replace(name=f"bare-{item.style.name}", stroke=None, dash=None)
            items += (
                item._replace(style=bare),
                Strokes(
                    edges,
                    item.style._replace(
                        name=f"{item.style.name}-edge", fill=None, width=0.8 * item.style.width
                    ),
                ),
            )
        else:
            items.append(item)
    return replace(cell, items=items)
