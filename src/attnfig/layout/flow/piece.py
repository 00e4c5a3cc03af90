"""A laid-out part of a flow, in coordinates that do not depend on its direction.

`v` runs with the arrows. `u` runs across them, from left to right or from top to bottom.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attnfig.layout.context import room_for
from attnfig.models.flow import DirectionName
from attnfig.scene import Box, Leaf, Point, Side, Text
from attnfig.scene.geometry import OPPOSITE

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
    """Where a wire may leave or enter a piece. With no id it is a joint in a wire."""

    u: float
    v: float
    id: str | None = None
    half_width: float = 0
    """Of the block that it is on, so that the next block can line up with its edges."""

    def moved(self, du: float, dv: float) -> Port:
        return self._replace(u=self.u + du, v=self.v + dv)


def middle(ports: list[Port]) -> float:
    """The axis of a set of ports. It moves onto one that is near, since a small jog looks like a fault."""
    center = (ports[0].u + ports[-1].u) / 2
    nearest = min((port.u for port in ports), key=lambda u: abs(u - center))
    return nearest if len(ports) > 2 and abs(nearest - center) < (JOG if len(ports) % 2 else 10) else center


class _Inset(NamedTuple):
    piece: Piece
    du: float
    dv: float


class Piece:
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
        self.levels: list[float] = []
        """The middles of its items, if it is a plain run of them."""
        self.circle: Port | None = None
        """The center of the operator that it starts with, if wires may enter that from the sides."""
        self._parts: list[Leaf | _Inset] = []

    def cover(self, low: float, high: float, start: float, end: float) -> None:
        self.low, self.high = min(self.low, low), max(self.high, high)
        self.start, self.end = min(self.start, start), max(self.end, end)

    def draw(self, items: Iterable[Leaf], under: bool = False) -> None:
        items = list(items)
        for item in items:
            box = room_for(item) if isinstance(item, Text) else item.box
            (u0, v0), (u1, v1) = self.axes.place(Point(*box[:2])), self.axes.place(Point(*box[2:]))
            self.cover(u0, u1, min(v0, v1), max(v0, v1))
        position = 0 if under else len(self._parts)
        self._parts[position:position] = items

    def put(self, piece: Piece, du: float = 0, dv: float = 0) -> tuple[list[Port], list[Port]]:
        """Takes in another piece, and tells where its inlets and outlets now are."""
        self._parts.append(_Inset(piece, du, dv))
        self.cover(piece.low + du, piece.high + du, piece.start + dv, piece.end + dv)
        return [port.moved(du, dv) for port in piece.inlets], [port.moved(du, dv) for port in piece.outlets]

    def items(self, du: float = 0, dv: float = 0) -> Iterator[Leaf]:
        shift = self.axes.point(du, dv)
        for part in self._parts:
            if isinstance(part, _Inset):
                yield from part.piece.items(du + part.du, dv + part.dv)
            else:
                yield part.moved(*shift)
