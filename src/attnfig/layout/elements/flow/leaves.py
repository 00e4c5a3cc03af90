"""One text, block, operator or figure of a flow, with its side input and its caption."""

from __future__ import annotations

import math
from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.copies import copies_of
from attnfig.layout.elements.flow.linker import Linker
from attnfig.layout.elements.flow.nested import figure_node
from attnfig.layout.elements.flow.ports import Ports
from attnfig.layout.elements.flow.segment import Axes, Port, Segment, flank
from attnfig.layout.elements.nodes import Node
from attnfig.layout.frame import Frame
from attnfig.scene import Box, Shape
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item
from attnfig.text.label import parse_label

_SYMBOL = 24.0
"""A block that is no wider holds a symbol or a short number."""
_TURNED_LINE, _TALL_LINE = 125.0, 64.0
"""The longest lines in a block that stands on its end, and in one that is tall to take several wires."""


class Leaves:
    def __init__(self, context: Context, axes: Axes, linker: Linker, ports: Ports) -> None:
        self.context, self.axes, self.linker, self.ports = context, axes, linker, ports
        self._nodes: dict[str, Node] = {}

    def node(self, item: Item) -> Node:
        if item.id not in self._nodes:
            if item.op is not None:
                node = nodes.operator(self.context, item.id, item.op, item.paint)
            elif item.block is not None:
                node = self._block(item)
            elif item.figure is not None:
                node = figure_node(item.id, self.context)
            else:
                node = nodes.text(self.context, item.id, item.text or parse_label(""), item.paint)
            self._nodes[item.id] = node
        return self._nodes[item.id]

    def turn(self, item: Item) -> None:
        """Stands a block on its end, unless its label is a mere symbol."""
        node = self._block(item, room=_TURNED_LINE)
        if node.width > _SYMBOL:
            self._nodes[item.id] = nodes.turned(node)

    def narrow(self, item: Item, height: float) -> bool:
        """Wraps the label of a block that will be this tall anyway. Tells whether that saves any width."""
        node = self._block(item, line=_TALL_LINE)
        saves = not self.node(item).turned and node.height <= height and node.width < self.node(item).width
        if saves:
            self._nodes[item.id] = node
        return saves

    def _block(self, item: Item, room: float = 0, line: float = math.inf) -> Node:
        assert item.block is not None
        return nodes.block(self.context, item.id, item.block, item.paint, False, item.subtitle, room, line)

    def widen(self, item: Item, width: float) -> None:
        self._nodes[item.id] = self.node(item)._replace(width=width)

    def refit(self, item: Item, width: float) -> None:
        """Wraps a label anew, now that there is more room for it than a tight layout would give."""
        if item.block is not None and not self.node(item).turned:
            self._nodes[item.id] = self._block(item, room=width)
        elif item.text is not None:
            self._nodes[item.id] = nodes.text(self.context, item.id, item.text, item.paint, room=width)

    def size(self, item: Item) -> tuple[float, float]:
        """The least that it needs, across and along."""
        node = self.node(item)
        across, along = self.axes.size(node.width, node.height)
        least, depth = self.ports.needs(item)
        return max(across, least), along + depth

    def segment(self, item: Item, feed: list[Port], across: float, along: float) -> Segment:
        """A block fills the size it is given, and widens to take several wires straight in.
        Anything else keeps its own size, in the middle of that length.
        """
        if item.text is not None and not feed and not item.side_input:
            return self._source(item, along)
        segment, node = Segment(self.axes), self.node(item)
        segment.cover(0, 0, -along / 2, along / 2)
        offsets = [0.0]
        if item.block is None:
            across, along = self.size(item)
        else:
            across, offsets = self.ports.inlets(item, feed, max(across, self.size(item)[0]))
        box = self.axes.box(-across / 2, across / 2, -along / 2, along / 2)
        box = box.moved(*self.axes.point(-self.axes.place(node.axis)[0], 0))
        _, depth = self.ports.needs(item)
        frame = node.drawn(box, box.center.moved(*self.axes.point(0, depth / 2)))
        items = [*frame.items, *self.ports.labels(item, node, -along / 2 + depth / 2 + 1.5)]
        if item.copies:
            copies, count = copies_of(
                Shape(None, box, node.style), item.copies, self.axes.horizontal, self.context
            )
            items = [*copies, *items, *count]
        segment.draw([replace(frame, items=items, mark=item.mark, ports=self.ports.places(item, box))])
        segment.inlets = [Port(u, -along / 2, item.id) for u in offsets]
        segment.outlets = [Port(0, along / 2, item.id, across / 2 if item.block is not None else 0)]
        if item.lanes:
            segment.outlets = [Port(u, along / 2, item.id, across / 2 - abs(u)) for u in offsets]
        segment.levels, segment.half_width = [Port(0, 0, item.id)], across / 2
        segment.before = self.ports.approach(item)
        if item.side_input:
            self._draw_side_input(segment, item.side_input, Port(0, 0, item.id), across / 2)
            segment.before -= min(3, -along / 2 - segment.start)
            segment.after -= min(3, segment.end - along / 2)
        elif item.op is not None and not item.subtitle:
            segment.circle = Port(0, 0, item.id, across / 2)
        self._draw_caption(segment, item, box, -flank(item.side_input.side, 1) if item.side_input else 1)
        return segment

    def _source(self, item: Item, along: float) -> Segment:
        """A text that starts a path stands at the end of its length, so that the first arrows are equal."""
        segment, (across, own) = Segment(self.axes), self.size(item)
        start, end = along / 2 - own, along / 2
        segment.cover(0, 0, -end, end)
        segment.draw(
            [
                replace(
                    self.node(item).drawn(self.axes.box(-across / 2, across / 2, start, end)), mark=item.mark
                )
            ]
        )
        segment.inlets, segment.outlets = [Port(0, start, item.id)], [Port(0, end, item.id)]
        segment.levels, segment.half_width = [Port(0, (start + end) / 2, item.id)], across / 2
        return segment

    def _draw_side_input(self, segment: Segment, side_input: Item, target: Port, half: float) -> None:
        sign = flank(side_input.side, 1)
        target = target.moved(sign * half, 0)
        edge = max(half, segment.high if sign > 0 else -segment.low)
        for item in reversed(side_input.in_order()):
            across, _ = self.size(item)
            near = edge + (self.context.v_gap if self.axes.horizontal else self.context.h_gap)(15, 10)
            node = self.node(item)
            box = node.box_at(self.axes.point(sign * (near + across / 2), -self.axes.place(node.axis)[1]))
            segment.draw([replace(node.drawn(box), mark=item.mark)])
            segment.draw([self.linker.path(self.linker.net(), Port(sign * near, 0, item.id), target)])
            edge = near + across
            target = Port(sign * edge, 0, item.id)
        self._draw_caption(segment, item, box, sign)

    def _draw_caption(self, segment: Segment, item: Item, box: Box, sign: int) -> None:
        if item.op is not None and item.subtitle and item.subtitle.lines:
            caption = self.context.paragraph(item.subtitle, self.context.h_gap(100, 0))
            outward = OUTWARD[self.axes.flanks[sign > 0]]
            segment.draw([Frame([caption.beside(box, outward, 3.5, self.context.theme.ink)], item.id)])
