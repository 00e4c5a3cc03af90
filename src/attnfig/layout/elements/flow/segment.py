"""A laid-out part of a flow, in coordinates that do not depend on its direction.

`v` runs with the arrows. `u` runs across them, from left to right or from top to bottom.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attnfig.layout.frame import Frame, extent
from attnfig.scene import Box, Item, Point, Side
from attnfig.scene.geometry import OPPOSITE
from attnfig.spec.items import DirectionName

_AHEAD: dict[DirectionName, Side] = {"up": "top", "down": "bottom", "left": "left", "right": "right"}
JOG = 16.0
"""An ellipsis among an odd number of branches puts the middle one at most this far off center."""


class Axes:
    def __init__(self, direction: DirectionName) -> None:
        self.horizontal = direction in ("left", "right")
        self.ahead = _AHEAD[direction]
        self.behind = OPPOSITE[self.ahead]
        self.flanks: tuple[Side, Side] = ("top", "bottom") if self.horizontal else ("left", "right")
        self._sign = 1 if direction in ("down", "right") else -1

    def point(self, u: float, v: float) -> Point:
        return Point(self._sign * v, u) if self.horizontal else Point(u, self._sign * v)

    def place(self, point: Point) -> tuple[float, float]:
        return (point.y, self._sign * point.x) if self.horizontal else (point.x, self._sign * point.y)

    def box(self, low: float, high: float, start: float, end: float) -> Box:
        return Box.through(self.point(low, start), self.point(high, end))

    def size(self, width: float, height: float) -> tuple[float, float]:
        """Across and along. It also turns those back into width and height."""
        return (height, width) if self.horizontal else (width, height)


def flank(side: Side | None, default: int) -> int:
    """-1 or 1 across the flow. Left stands for top in a flow that runs sideways, and so on."""
    return default if side is None else -1 if side in ("left", "top") else 1


class Port(NamedTuple):
    """Where a wire may leave or enter a segment. With no id it is a joint in a wire."""

    u: float
    v: float
    id: str | None = None
    half_width: float = 0
    """Of the block that it is on, so that the next block can line up with its edges."""
    is_wired: bool = True
    """Otherwise it only says where the segment's axis is."""
    paint: str | None = None
    """Of a wire that leaves it for one other port."""

    def moved(self, du: float, dv: float) -> Port:
        return Port(self.u + du, self.v + dv, *self[2:])


def middle(ports: list[Port]) -> float:
    """The axis of a set of ports. It moves onto one that is near, since a small jog looks like a fault."""
    center = (ports[0].u + ports[-1].u) / 2
    nearest = min((port.u for port in ports), key=lambda u: abs(u - center))
    return nearest if len(ports) > 2 and abs(nearest - center) < (JOG if len(ports) % 2 else 10) else center


class _Inset(NamedTuple):
    """Moved only once, when the whole flow is in place."""

    parts: list[Item | _Inset]
    shift: Point
    frame: Frame | None = None


class Segment:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.low = self.start = math.inf
        self.high = self.end = -math.inf
        self.inlets: list[Port] = []
        self.outlets: list[Port] = []
        self.before = self.after = 0.0
        """What it adds to the gap at each end: more for wires that join there, less where it has its own."""
        self.head = 0.0
        """The middle of its first item, which branches of a row line up on."""
        self.half_width = 0.0
        """Of its shape, if it is a single item."""
        self.levels: list[Port] = []
        """The middles of its items, if it is a plain run of them."""
        self.circle: Port | None = None
        """The center of the operator that it starts with, if wires may enter that from the sides."""
        self.core = Box(0, 0, 0, 0)
        """The item itself, without its name and its marks."""
        self._parts: list[Item | _Inset] = []

    def cover(self, low: float, high: float, start: float, end: float) -> None:
        self.low, self.high = min(self.low, low), max(self.high, high)
        self.start, self.end = min(self.start, start), max(self.end, end)

    def draw(self, items: Iterable[Item], under: bool = False) -> None:
        items = list(items)
        for item in items:
            box = extent([item])
            (u0, v0), (u1, v1) = self.axes.place(Point(*box[:2])), self.axes.place(Point(*box[2:]))
            self.cover(u0, u1, min(v0, v1), max(v0, v1))
        position = 0 if under else len(self._parts)
        self._parts[position:position] = items

    def put(self, segment: Segment, du: float = 0, dv: float = 0) -> tuple[list[Port], list[Port]]:
        """Takes in another segment, and tells where its inlets and outlets now are."""
        self._parts.append(_Inset(segment._parts, self.axes.point(du, dv)))
        self.cover(segment.low + du, segment.high + du, segment.start + dv, segment.end + dv)
        return [port.moved(du, dv) for port in segment.inlets], [
            port.moved(du, dv) for port in segment.outlets
        ]

    def redraw(self, items: Iterable[Item]) -> None:
        self._parts = [*items]

    def enclose(self, frame: Frame) -> None:
        """Puts all that is drawn so far into a frame."""
        self._parts = [_Inset(self._parts, Point(0, 0), frame)]

    def items(self) -> list[Item]:
        return [*_placed(self._parts, Point(0, 0))]


def _placed(parts: list[Item | _Inset], shift: Point) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, _Inset):
            items = [*_placed(part.parts, shift.moved(*part.shift))]
            yield from [part.frame.changed(items=items)] if part.frame else items
        else:
            yield part.moved(*shift)
