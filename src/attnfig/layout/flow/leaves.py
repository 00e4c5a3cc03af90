"""One text, block or operator of a flow, with its ports, copies and side input."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

from attnfig.layout import nodes
from attnfig.layout.context import Context, Paragraph
from attnfig.layout.flow.links import Linker
from attnfig.layout.flow.piece import JOG, Axes, Piece, Port, flank, middle
from attnfig.layout.nodes import Node
from attnfig.layout.router import TRACK
from attnfig.models.flow import Item
from attnfig.scene import Box, Leaf, Shape
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import Label, parse_label

_MARGIN = 12.0
"""From a block's edge to the nearest wire that enters it."""
_COPY_STEP = 3.0
_SYMBOL = 24.0
"""A block that is no wider holds a symbol or a short number."""
_TURNED_LINE, _TALL_LINE = 125.0, 64.0
"""The longest lines in a block that stands on its end, and in one that is tall to take several wires."""


class Leaves:
    def __init__(
        self, context: Context, axes: Axes, linker: Linker, wired: dict[str, dict[str, str]]
    ) -> None:
        """`wired` tells, by block and port, which id feeds that port through an extra wire."""
        self.context, self.axes, self.linker, self.wired = context, axes, linker, wired
        self.port_offsets: dict[str, dict[str, float]] = {}
        self._nodes: dict[str, Node] = {}

    def node(self, item: Item) -> Node:
        if item.id not in self._nodes:
            if item.op is not None:
                node = nodes.operator(self.context, item.id, item.op, item.paint)
            elif item.block is not None:
                node = self._block(item)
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
        if item.ports:
            pitch, depth = self._port_room(item)
            reach = max(abs(offset) for offset in self._spread(item, pitch).values())
            across, along = max(across, 2 * reach + pitch), along + depth
        return across, along

    def piece(self, item: Item, feed: list[Port], across: float, along: float) -> Piece:
        """A block fills the size it is given, and widens to take several wires straight in.
        Anything else keeps its own size, in the middle of that length.
        """
        if item.text is not None and not feed and not item.side_input:
            return self._source(item, along)
        piece, node = Piece(self.axes), self.node(item)
        piece.cover(0, 0, -along / 2, along / 2)
        offsets = [0.0]
        if item.block is None:
            across, along = self.size(item)
        else:
            across, offsets = self._inlets(item, feed, max(across, self.size(item)[0]))
        box = self.axes.box(-across / 2, across / 2, -along / 2, along / 2)
        depth = self._port_room(item)[1] if item.ports else 0
        piece.draw(node.drawn(box, self.axes.point(0, depth / 2)))
        piece.draw(self._port_labels(item, node, -along / 2 + depth / 2 + 1.5))
        if item.copies:
            draw_copies(piece, node.shape(box), item.copies, self.context)
        piece.inlets = [Port(u, -along / 2, item.id) for u in offsets]
        piece.outlets = [Port(0, along / 2, item.id, across / 2 if item.block is not None else 0)]
        if item.lanes:
            piece.outlets = [Port(u, along / 2, item.id, across / 2 - abs(u)) for u in offsets]
        piece.levels, piece.half_width = [0], across / 2
        piece.before = (TRACK + 3) * len(set(self.wired.get(item.id, {}).values()))
        if item.side_input:
            self._draw_side_input(piece, item.side_input, Port(0, 0, item.id), across / 2)
            piece.before -= min(3, -along / 2 - piece.start)
            piece.after -= min(3, piece.end - along / 2)
        elif item.op is not None and not item.subtitle:
            piece.circle = Port(0, 0, item.id, across / 2)
        self._draw_caption(piece, item, box, -flank(item.side_input.side, 1) if item.side_input else 1)
        return piece

    def _source(self, item: Item, along: float) -> Piece:
        """A text that starts a path stands at the end of its length, so that the first arrows are equal."""
        piece, (across, own) = Piece(self.axes), self.size(item)
        start, end = along / 2 - own, along / 2
        piece.cover(0, 0, -end, end)
        piece.draw(self.node(item).drawn(self.axes.box(-across / 2, across / 2, start, end)))
        piece.inlets, piece.outlets = [Port(0, start, item.id)], [Port(0, end, item.id)]
        piece.levels, piece.half_width = [(start + end) / 2], across / 2
        return piece

    def _inlets(self, item: Item, feed: list[Port], across: float) -> tuple[float, list[float]]:
        """The block's width, and where the main wires enter it."""
        free = self._free_ports(item)
        offsets: dict[str, float] = {}
        if len(feed) > 1 and (not item.ports or len(free) == len(item.ports) == len(feed)):
            low = feed[0].u - max(feed[0].half_width, _MARGIN)
            high = feed[-1].u + max(feed[-1].half_width, _MARGIN)
            if len(feed) > 2 and abs((axis := middle(feed)) - (low + high) / 2) < JOG:
                low, high = min(low, 2 * axis - high), max(high, 2 * axis - low)
            inlets = [port.u - (low + high) / 2 for port in feed]
            if not item.ports or min(b - a for a, b in pairwise(inlets)) >= self._port_room(item)[0]:
                self.port_offsets[item.id] = dict(zip(item.ports, inlets, strict=False))
                return max(across, high - low), inlets
        if item.ports:
            reach = max(abs(step) for step in self._spread(item, 1).values())
            pitch = min(2 * _MARGIN, across / (2 * reach + 1))
            offsets = self.port_offsets[item.id] = self._spread(item, max(pitch, self._port_room(item)[0]))
        return across, [offsets[name] for name in free] or [0]

    def _free_ports(self, item: Item) -> list[str]:
        """Those that the main path feeds: all but the ones that extra wires end on."""
        return [name for name in item.ports if name not in self.wired.get(item.id, {})]

    def _spread(self, item: Item, pitch: float) -> dict[str, float]:
        """Evenly spaced, with the free ports about the block's axis so that the main path stays straight."""
        names = list(item.ports)
        free = [names.index(name) for name in self._free_ports(item)]
        # With no free port the main wire, if there is one, comes in between two ports.
        center = (free[0] + free[-1]) / 2 if free else len(names) // 2 - 0.5
        return {name: (position - center) * pitch for position, name in enumerate(names)}

    def _port_paragraphs(self, item: Item) -> list[Paragraph]:
        return [self.context.paragraph(label, size=self.context.small) for label in item.ports.values()]

    def _port_room(self, item: Item) -> tuple[float, float]:
        """The least distance between ports, and the depth of the strip that holds their names."""
        sizes = [self.axes.size(p.width, p.height) for p in self._port_paragraphs(item)]
        return max(13, *(across + 4 for across, _ in sizes)), max(along for _, along in sizes)

    def _port_labels(self, item: Item, node: Node, v: float) -> Iterator[Leaf]:
        for name, paragraph in zip(item.ports, self._port_paragraphs(item), strict=True):
            if paragraph.lines:
                yield paragraph.at(
                    self.axes.point(self.port_offsets[item.id][name], v), node.ink, owner=item.id
                )

    def _draw_side_input(self, piece: Piece, side_input: Item, target: Port, half: float) -> None:
        sign = flank(side_input.side, 1)
        target = target.moved(sign * half, 0)
        edge = max(half, piece.high if sign > 0 else -piece.low)
        for item in reversed(side_input.in_order()):
            across, _ = self.size(item)
            near = edge + (self.context.upright if self.axes.horizontal else self.context.between)(15, 10)
            node = self.node(item)
            box = node.box_at(self.axes.point(sign * (near + across / 2), 0))
            piece.draw(node.drawn(box))
            piece.draw([self.linker.path(self.linker.net(), Port(sign * near, 0, item.id), target)])
            edge = near + across
            target = Port(sign * edge, 0, item.id)
        self._draw_caption(piece, item, box, sign)

    def _draw_caption(self, piece: Piece, item: Item, box: Box, sign: int) -> None:
        if item.op is not None and item.subtitle and item.subtitle.lines:
            caption = self.context.paragraph(item.subtitle, self.context.between(100, 0))
            outward = OUTWARD[self.axes.flanks[sign > 0]]
            piece.draw([caption.beside(box, outward, 3.5, self.context.theme.ink, item.id)])


def times(count: Label, before: bool = False) -> Label:
    """`N×` or `×N`. A count that is a phrase stays as it is."""
    if not (count.source.startswith("$") and count.source.endswith("$") and count.source.count("$") == 2):
        return count
    formula = count.source[1:-1]
    return parse_label(rf"$\times {formula}$" if before else rf"${formula}\times$", count.mark)


def draw_copies(piece: Piece, front: Shape, count: Label, context: Context) -> None:
    """Two more of the shape behind it, up and to the right, and their count at the far corner."""
    boxes = [front.box.moved(step * _COPY_STEP, -step * _COPY_STEP) for step in (2, 1)]
    piece.draw([Shape(None, box, front.style, body="trim", owner=front.id) for box in boxes], under=True)
    if count.lines:
        paragraph = context.paragraph(times(count, before=True))
        corner = boxes[0].anchor("right")._replace(y=boxes[0].top)
        if piece.axes.horizontal:
            mark = paragraph.at(
                corner.moved(0, -paragraph.height / 2 - 1), context.theme.ink, "right", front.id
            )
        else:
            mark = paragraph.at(corner.moved(3, 3), context.theme.ink, "left", front.id)
        piece.draw([mark])
