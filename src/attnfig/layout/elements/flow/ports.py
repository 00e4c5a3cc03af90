"""Where wires enter a block, and the names of those places."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from attnfig.layout.context import Context
from attnfig.layout.elements.flow.reserve import Reserve
from attnfig.layout.elements.flow.segment import JOG, Axes, Port, middle
from attnfig.layout.elements.nodes import Node
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.relations.tracks import TRACK
from attnfig.scene import Box, Leaf, Point, Side
from attnfig.spec.items import Item

_MARGIN = 12.0
"""From a block's edge to the nearest wire that enters it."""


class Ports:
    def __init__(self, context: Context, axes: Axes, reserve: Reserve) -> None:
        self.context, self.axes, self.wired, self.edges = context, axes, reserve.ports, {*reserve.edges}
        self.crossings = reserve.crossings
        self.offsets: dict[str, dict[str, float]] = {}
        """By block and port, from the block's axis."""

    def needs(self, item: Item) -> tuple[float, float]:
        """The least that the block must measure across, and what the names add to its length."""
        if not item.ports:
            return 0, 0
        pitch, depth = self._room(item)
        return 2 * max(abs(offset) for offset in self._spread(item, pitch).values()) + pitch, depth

    def is_taken(self, item: Item) -> bool:
        """Whether extra wires feed all its ports, so that the main path has none to enter by."""
        return bool(item.ports) and not self._free(item)

    def approach(self, item: Item) -> float:
        """The room that extra wires need before the block."""
        return self.context.v_gap(TRACK + 1, TRACK - 2) * len(set(self.wired.get(item.id, {}).values()))

    def inlets(self, item: Item, feed: list[Port], across: float) -> tuple[float, list[float]]:
        """The block's width, and where the main wires enter it."""
        free = self._free(item)
        offsets: dict[str, float] = {}
        if len(feed) > 1 and (not item.ports or len(free) == len(item.ports) == len(feed)):
            low = feed[0].u - max(feed[0].half_width, _MARGIN)
            high = feed[-1].u + max(feed[-1].half_width, _MARGIN)
            if len(feed) > 2 and abs((axis := middle(feed)) - (low + high) / 2) < JOG:
                low, high = min(low, 2 * axis - high), max(high, 2 * axis - low)
            inlets = [port.u - (low + high) / 2 for port in feed]
            if not item.ports or min(b - a for a, b in pairwise(inlets)) >= self._room(item)[0]:
                self.offsets[item.id] = dict(zip(item.ports, inlets, strict=False))
                return max(across, high - low), inlets
        if item.ports:
            reach = max(abs(step) for step in self._spread(item, 1).values())
            pitch = min(2 * _MARGIN, across / (2 * reach + 1))
            offsets = self.offsets[item.id] = self._spread(item, max(pitch, self._room(item)[0]))
        return across, [offsets[name] for name in free] or [0]

    def _free(self, item: Item) -> list[str]:
        """Those that the main path feeds: all but the ones that extra wires end on."""
        return [name for name in item.ports if name not in self.wired.get(item.id, {})]

    def _spread(self, item: Item, pitch: float) -> dict[str, float]:
        """Evenly spaced, with the free ports about the block's axis so that the main path stays straight."""
        names = list(item.ports)
        free = [names.index(name) for name in self._free(item)]
        # With no free port the block's axis runs between two.
        center = (free[0] + free[-1]) / 2 if free else len(names) // 2 - 0.5
        return {name: (position - center) * pitch for position, name in enumerate(names)}

    def _paragraphs(self, item: Item) -> list[Paragraph]:
        return [self.context.paragraph(label, size=self.context.small) for label in item.ports.values()]

    def _room(self, item: Item) -> tuple[float, float]:
        """The least distance between ports, and the depth of the strip that holds their names."""
        sizes = [self.axes.size(p.width, p.height) for p in self._paragraphs(item)]
        return max(13, *(across + 4 for across, _ in sizes)), max(along for _, along in sizes)

    def places(self, item: Item, box: Box) -> dict[str, tuple[Point, Side]]:
        side = self.axes.behind
        return {
            name: (box.anchor(side, offset), side) for name, offset in self.offsets.get(item.id, {}).items()
        }

    def labels(self, item: Item, node: Node, v: float) -> Iterator[Leaf]:
        for name, paragraph in zip(item.ports, self._paragraphs(item), strict=True):
            if paragraph.lines:
                yield paragraph.at(self.axes.point(self.offsets[item.id][name], v), node.ink)
