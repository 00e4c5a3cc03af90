"""One item of a flow that a stack takes as a whole, with its side input, its name and its caption."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.dress import dressed
from attnfig.layout.elements import nodes
from attnfig.layout.elements.clearance import with_clearance
from attnfig.layout.elements.flow.copies import copies_of
from attnfig.layout.elements.flow.linker import Linker
from attnfig.layout.elements.flow.nested import composite, figure_node
from attnfig.layout.elements.flow.ports import Ports
from attnfig.layout.elements.flow.ranks import is_major, is_minor
from attnfig.layout.elements.flow.segment import Axes, Port, Segment, flank
from attnfig.layout.elements.flow.side_inputs import gap_before, shape_label
from attnfig.layout.elements.nodes import Node
from attnfig.layout.frame import Frame, extent
from attnfig.layout.paragraph import SLACK
from attnfig.layout.relations.mark_forms import name_beside
from attnfig.scene import Box, Path, Shape, Side, named_shapes
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item
from attnfig.text.label import parse_label

if TYPE_CHECKING:
    from attnfig.layout.elements.flow.cell_items import CellItem

_MAJOR_HEIGHT = 28.0
_SYMBOL = 24.0
"""A block that is no wider holds a symbol or a short number."""
_TURNED_LINE, _TALL_LINE = 125.0, 64.0
"""The longest lines in a block that stands on its end, and in one that is tall to take several wires."""


class Leaves:
    def __init__(
        self, context: Context, axes: Axes, linker: Linker, ports: Ports, placed: Callable[[Item], Node]
    ) -> None:
        """`placed` lays out a grid or a ring, which a stack then treats as one thing."""
        self.context, self.axes, self.linker, self.ports, self._placed = context, axes, linker, ports, placed
        self._nodes: dict[str, Node] = {}
        self._cells: dict[str, CellItem] = {}
        self.frame_widths: dict[str, float] = {}
        """The least widths of framed stacks."""
        self._filled: dict[str, tuple[float, float]] = {}
        self._lines: dict[str, float] = {}
        """The longest lines of the large blocks that wrap."""
        self._unedited = replace(context, edits={})
        self._ahead: dict[str, Side] = {}
        """For the trapezoids that do not point along the flow."""

    def node(self, item: Item) -> Node:
        if item.id not in self._nodes:
            if item.sort in ("text", "block", "op"):
                node = self._shape(item)
            elif item.cells:
                frame = self.cells(item).drawn(self.axes.horizontal)
                node = composite(frame, named_shapes([frame])[item.id].box, self.context)._replace(
                    lattice=frame.lattice
                )
            else:
                node = (
                    figure_node(item, any(item.implied), self.context) if item.figure else self._placed(item)
                )
            self._nodes[item.id] = node
        return self._nodes[item.id]

    def cells(self, item: Item) -> CellItem:
        from attnfig.layout.elements.flow.cell_items import CellItem

        if item.id not in self._cells:
            self._cells[item.id] = CellItem(item, self.context)
        return self._cells[item.id]

    def pitch(self, item: Item, axis: int) -> tuple[int, float] | None:
        """Of an item with cells: how many it has along the axis, and how far apart they are."""
        if item.cells:
            return item.cells.shape[axis], self.cells(item).pitch(axis)
        if item.figure and (lattice := self.node(item).lattice):
            lines = (lattice.ys, lattice.xs)[axis]
            return len(lines) - 1, lines[1] - lines[0]
        return None

    def set_pitch(self, item: Item, axis: int, pitch: float, keeps_shape: bool = False) -> None:
        if item.cells:
            self.cells(item).stretch(axis, pitch, keeps_shape)
            self._nodes.pop(item.id, None)
        else:
            self._nodes[item.id] = figure_node(item, False, replace(self.context, least_pitch=pitch))

    def fill(self, block: Item, width: float, height: float) -> None:
        """Makes a block as large as its place in a grid."""
        self._filled[block.id] = width, height
        self._nodes[block.id] = self._shape(block, room=width)

    def face(self, trapezoid: Item, ahead: Side) -> None:
        self._ahead[trapezoid.id] = ahead
        self._nodes[trapezoid.id] = self._shape(trapezoid)

    def _is_sideways(self, item: Item) -> bool:
        return bool(OUTWARD[self._ahead.get(item.id, self.axes.ahead)].x)

    def stretches(self, item: Item) -> tuple[bool, bool]:
        """Whether it may be made larger than its label needs, across the flow and along it."""
        look = self.node(item).look
        is_free = item.block is not None and look.form != "circle"
        is_low = look.form == "bar" or (is_minor(item) and not self.node(item).turned)
        wide, high = is_free and not look.width, is_free and not look.height and not is_low
        if look.form in ("narrowing", "widening"):
            wide, high = wide and not self._is_sideways(item), high and self._is_sideways(item)
        return (high, wide) if self.axes.horizontal else (wide, high)

    def turn(self, item: Item) -> None:
        """Stands a block on its end, unless its label is a mere symbol."""
        node = self._shape(item, room=_TURNED_LINE)
        if node.width > _SYMBOL and not (node.look.form or node.look.width or node.look.height):
            self._nodes[item.id] = nodes.turned(node)

    def narrow(self, item: Item, height: float) -> bool:
        """Wraps the label of a block that will be this tall anyway. Tells whether that saves any width."""
        node = self._shape(item, line=_TALL_LINE)
        saves = not self.node(item).turned and node.height <= height and node.width < self.node(item).width
        if saves:
            self._nodes[item.id] = node
        return saves

    def wrap(self, block: Item, line: float) -> None:
        """Breaks a long label, so that a large block is stout and not a plank."""
        node = self.node(block)
        if not (node.turned or node.look.form or node.look.width or node.look.height):
            self._lines[block.id] = max(line, node.subtitle.ink_width + 0.1 if node.subtitle else 0)
            self._nodes[block.id] = self._shape(block)

    def _shape(self, item: Item, room: float = 0, line: float = math.inf) -> Node:
        """A text, a block or an op, in the size that its label and its look give it."""
        context = self.context
        look = context.look_of(item.id, item, sort="text" if item.sort == "text" else "shape")
        width, height = (length and context.size_of(length.points) for length in (look.width, look.height))
        label = context.label_of(item.id, item.block or item.text or parse_label(""))
        own, layers = self._unedited, (item, context.edits.get(item.id))
        if item.op is not None:
            sign = context.label_of(item.id, item.op)
            node = nodes.operator(
                own, item.id, sign if isinstance(sign, str) else sign.all_bold(look.bold), look.paint
            )
            width = height = width or height
        elif item.block is None:
            if not (label.lines or (width and height)):
                keys = "fill", "color", "bold", "faded", "outline", "pattern", "form"
                context.warn_unused(f'"{item.id}" is blank', layers, *keys)
            if not look.outline:
                context.warn_unused(f'"{item.id}" has no outline', layers, "dashed", "thickness")
            node = nodes.text(own, item.id, label.all_bold(look.bold), look.paint, room=width or room)
        else:
            line = min(line, self._lines.get(item.id, math.inf))
            line = (width - 5) / SLACK if width else min(line, 45) if look.form == "circle" else line
            node = nodes.block(
                own,
                item.id,
                label.all_bold(look.bold),
                look.paint,
                False,
                item.subtitle,
                width or room,
                line,
            )
            node = _for_form(node, look.form, self._is_sideways(item), context)
            node = node if look.form else _for_rank(node, item, context)
            if look.form == "circle":
                width = height = width or height
        filled = self._filled.get(item.id, (0, 0))
        return node._replace(
            width=width or max(node.width, filled[0]), height=height or max(node.height, filled[1]), look=look
        )

    def widen(self, item: Item, width: float) -> None:
        if not (self.node(item).look.width or self.node(item).look.form == "circle"):
            self._nodes[item.id] = self.node(item)._replace(width=width)

    def refit(self, item: Item, width: float) -> None:
        """Wraps a label anew, now that there is more room for it than a tight layout would give."""
        if item.sort in ("block", "text") and not self.node(item).turned:
            self._nodes[item.id] = self._shape(item, room=max(width, self._filled.get(item.id, (0, 0))[0]))

    def size(self, item: Item) -> tuple[float, float]:
        """The least that it needs, across and along."""
        node = self.node(item)
        across, along = self.axes.size(node.width, node.height)
        least, depth = self.ports.needs(item)
        return max(across, least), along + depth

    def segment(
        self, item: Item, feed: list[Port], across: float, along: float, is_level: bool = False
    ) -> Segment:
        """A block fills the size it is given, and widens to take several wires straight in.
        Anything else keeps its own size, in the middle of that length.
        """
        segment, node, axes = Segment(self.axes), self.node(item), self.axes
        segment.cover(0, 0, -along / 2, along / 2)
        (own_across, own_along), (widens, lengthens) = self.size(item), self.stretches(item)
        is_source = item.text is not None and not (feed or item.side_input or is_level)
        # A text that starts a path stands at the end of its length, so that the first arrows are equal.
        v, along = (along - own_along) / 2 * is_source, along if lengthens and not is_level else own_along
        across, offsets = max(across, own_across) if widens else own_across, [0.0]
        if widens or item.ports:
            across, offsets = self.ports.inlets(item, feed if widens else [], across)
        elif item.lanes and node.lattice and node.figure:
            offsets = (node.figure.lattice or node.lattice).filled_middles(0 if axes.horizontal else 1)
        box = axes.box(-across / 2, across / 2, v - along / 2, v + along / 2).moved(
            *axes.point(-axes.place(node.axis)[0], 0)
        )
        frame = self._drawn(item, box)
        segment.draw([frame])
        start, end = self._reach(frame, axes.behind, axes.ahead, along=1)
        half = across / 2 if item.block is not None else 0
        segment.inlets = [Port(u, start, item.id, half, not self.ports.is_taken(item)) for u in offsets]
        segment.outlets = [Port(0, end, item.id, half)]
        if item.lanes:
            segment.outlets = [Port(u, end, item.id, across / 2 - abs(u)) for u in offsets]
        segment.levels, segment.half_width, segment.core = [Port(0, v, item.id)], across / 2, box
        segment.outlets = [port._replace(paint=self._wire_paint(item)) for port in segment.outlets]
        segment.before = self.ports.approach(item)
        if item.copies:
            # The wires of the copies need room to branch and to join.
            segment.before += (self.context.h_gap if axes.horizontal else self.context.v_gap)(5, 0)
            segment.after += (self.context.h_gap if axes.horizontal else self.context.v_gap)(3, 0)
        if item.side_input:
            sign = flank(item.side_input.side, 1)
            edge = self._reach(frame, *axes.flanks, along=0)[sign > 0]
            self._draw_side_input(
                segment, item.side_input, Port(edge, 0, item.id, is_wired=item.wired in (True, "in")), sign
            )
            segment.before -= min(3, -along / 2 - segment.start)
            segment.after -= min(3, segment.end - along / 2)
        elif (item.op is not None or node.look.form == "circle") and not item.subtitle:
            segment.circle = Port(0, 0, item.id, across / 2)
        self._draw_caption(segment, item, box, -flank(item.side_input.side, 1) if item.side_input else 1)
        return segment

    def _wire_paint(self, item: Item) -> str | None:
        """Queries, keys and values keep their colors on the way to the next block."""
        paint = self.cells(item).look.paint if item.cells else self.node(item).look.paint
        return paint if paint in ("query", "key", "value") else None

    def _drawn(self, item: Item, box: Box) -> Frame:
        """In its look, with its ports, its copies and its name."""
        node, axes, context = self.node(item), self.axes, self.context
        _, depth = self.ports.needs(item)
        frame = node.shaped(
            box, self._ahead.get(item.id, axes.ahead), box.center.moved(*axes.point(0, depth / 2))
        )
        items = [
            *frame.items,
            *self.ports.labels(item, node, axes.place(box.anchor(axes.behind))[1] + depth / 2 + 1.5),
        ]
        frame = dressed(
            frame.changed(items=items, mark=item.mark, ports=self.ports.places(item, box)),
            node.look,
            context,
        )
        if item.copies and item.block is not None:
            body = next(leaf for leaf in frame.items if isinstance(leaf, Shape | Path))
            copies, count = copies_of(body, item.copies, axes.horizontal, context)
            frame = with_clearance(replace(frame, items=[*copies, *frame.items])).plus(*count)
        label = context.label_of(item.id, item.label) if item.label or item.cells else None
        if label:
            name = Frame(
                name_beside(label, box, extent([frame]), name_side(item, axes, self.ports.edges), context)
            )
            if item.cells and self.cells(item).is_blank:
                name = dressed(name, self.cells(item).look_of_name(), context)
            frame = frame.plus(*name.items)
            frame = with_clearance(frame)
        return frame

    def _reach(self, frame: Frame, low: Side, high: Side, along: int) -> tuple[float, float]:
        """Where wires stop on two opposite sides of an item."""
        shape = next(item for item in frame.items if isinstance(item, Shape) and item.id == frame.id)
        box = shape.clearance or shape.box
        return self.axes.place(box.anchor(low))[along], self.axes.place(box.anchor(high))[along]

    def _draw_side_input(self, segment: Segment, side_input: Item, target: Port, sign: int) -> None:
        edge = max(abs(target.u), segment.high if sign > 0 else -segment.low)
        *earlier, last = side_input.in_order()
        # The wire that leaves a stack is that of its last item.
        last = last.model_copy(update={"shape": side_input.shape}) if side_input.shape else last
        for item in (last, *reversed(earlier)):
            has_wire_below = self.axes.horizontal and (sign < 0 or item.id != [*earlier, last][0].id)
            if has_wire_below and not item.label_side:
                item = item.model_copy(update={"label_side": "left"})
            node = self.node(item)
            gap = gap_before(item, target, self.ports.crossings, self.axes, self.context)
            box = node.box_at(self.axes.point(0, -self.axes.place(node.axis)[1]))
            frame = self._drawn(item, box)
            near, far = self._reach(frame, *self.axes.flanks, along=0)[::sign]
            # Its name may stick out beyond where the wires stop.
            inner, outer = [self.axes.place(extent([frame]).anchor(side))[0] for side in self.axes.flanks][
                ::sign
            ]
            inner, outer = (inner, outer) if item.label or item.copies else (near, far)
            shift = sign * (edge + gap) - inner
            segment.draw([frame.moved(*self.axes.point(shift, 0))])
            if target.is_wired and item.wired in (True, "out"):
                segment.draw([self.linker.path(self.linker.net(), Port(near + shift, 0, item.id), target)])
            segment.draw(shape_label(item, sign * (edge + gap / 2), self.axes, self.context))
            edge, box = sign * (outer + shift), box.moved(*self.axes.point(shift, 0))
            target = Port(far + shift, 0, item.id, is_wired=item.wired in (True, "in"))
        self._draw_caption(segment, item, box, sign)

    def _draw_caption(self, segment: Segment, item: Item, box: Box, sign: int) -> None:
        if item.op is not None and item.subtitle and item.subtitle.lines:
            caption = self.context.paragraph(item.subtitle, self.context.h_gap(100, 0))
            outward = OUTWARD[self.axes.flanks[sign > 0]]
            segment.draw([Frame([caption.beside(box, outward, 3.5, self.context.theme.ink)], item.id)])


def name_side(item: Item, axes: Axes, wired_edges: Collection[tuple[str, str | None]]) -> Side:
    """Below, or else on the next side where no wire runs."""
    implied = {axes.behind: item.implied[0], axes.ahead: item.implied[1]}
    sides: tuple[Side, ...] = ("bottom", "left", "top", "right")
    free = (side for side in sides if not (implied.get(side) or (item.id, side) in wired_edges))
    return item.label_side or next(free, "left")


def _for_rank(node: Node, item: Item, context: Context) -> Node:
    text = node.label.height + (node.subtitle.height + 0.5 if node.subtitle else 0)
    if is_minor(item):
        return node._replace(height=text + context.v_gap(2.5, 1.8))
    # A mere symbol stays small, and the names of ports add to the height anyway.
    if is_major(item) and node.width > _SYMBOL and not item.ports:
        return node._replace(height=max(node.height, context.v_gap(_MAJOR_HEIGHT, 14)))
    return node


def _for_form(node: Node, form: str | None, horizontal: bool, context: Context) -> Node:
    """With the size that a label needs in that form."""
    if form == "circle":
        text = node.label.height + (node.subtitle.height if node.subtitle else 0)
        side = max(
            18, math.hypot(max(node.label.width, node.subtitle.width if node.subtitle else 0), text) + 4
        )
        return node._replace(width=side, height=side)
    if form == "bar":
        return node._replace(
            height=max(8, node.label.height + (node.subtitle.height if node.subtitle else 0) + 2.5)
        )
    if form in ("narrowing", "widening"):
        # The label has to fit where the trapezoid is narrower.
        if horizontal:
            return node._replace(height=max(40, node.height / 0.6))
        # Of two lines, one stands near the narrow end.
        width = context.h_gap(max(44, node.width / 0.7), node.width + (10 if node.subtitle else 3))
        return node._replace(width=width, slant=context.h_gap(node.slant, 0.5))
    return node._replace(width=node.width + 5) if form == "pill" else node
