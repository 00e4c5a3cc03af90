"""`reveal`: the frames in which a finished drawing's parts appear one group after another.

A frame is the finished drawing less some parts, so nothing moves. Frames count from 0 here.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attnfig.layout.context import Drawing
from attnfig.layout.nodes import PLAIN, Dot, Tile, WireLabel
from attnfig.layout.panels import PanelGroup
from attnfig.layout.reveal.timetable import Timetable
from attnfig.layout.reveal.wiring import Wiring
from attnfig.scene import Color, Grid, Group, Item, Leaf, Path, Picture, Shape, Strokes, leaves


class _Timed(NamedTuple):
    """An item, the first frame that has it, and the same for a group's own items."""

    item: Item
    first: int
    inner: tuple[_Timed, ...] = ()


def frames_of(drawing: Drawing, ink: Color, keep_all: bool) -> list[tuple[Item, ...]]:
    """One for each group of the drawing's order. Without `keep_all`, only those that add something."""
    revealer = _Revealer(drawing, ink)
    timed = revealer.timed(drawing.items, "", 0)
    frames = [tuple(revealer.shown(timed, frame)) for frame in range(len(drawing.order) - 1)]
    frames.append(drawing.items)
    if keep_all:
        return frames
    inks = [[part for part in leaves(frame) if _has_ink(part)] for frame in frames]
    adding = [frame for frame, now, before in zip(frames, inks, [[], *inks], strict=False) if now != before]
    return [*adding[:-1], drawing.items]


def _has_ink(part: Leaf) -> bool:
    return not isinstance(part, Shape) or bool(part.label or part.style.fill or part.style.stroke)


class _Revealer:
    def __init__(self, drawing: Drawing, ink: Color) -> None:
        self.ink, self.follows, self.shapes = ink, drawing.follows, drawing.shapes()
        self.timetable = Timetable(drawing)
        self.wiring = Wiring(drawing.paths(), self.timetable.first)
        self.tiles = [shape for shape in self.shapes.values() if isinstance(shape, Tile)]
        self._by_box = {shape.box: id for id, shape in self.shapes.items()}
        self._panels: dict[str, int] = {}
        """The first frame in which each panel shows anything."""

    def timed(self, items: Iterable[Item], prefix: str, default: int) -> tuple[_Timed, ...]:
        """A part with no name, such as a tick, appears with the first named part of its group."""
        entries = list(items)
        firsts = [None if isinstance(item, Group) else self._first(item) for item in entries]
        # Wires only follow the other parts, so they set no time for them.
        rest = min(
            (
                first
                for item, first in zip(entries, firsts, strict=True)
                if first is not None and not (isinstance(item, Path) and item.net)
            ),
            default=default,
        )
        return tuple(
            self._group(item, prefix, default)
            if isinstance(item, Group)
            else _Timed(item, rest if first is None else first)
            for item, first in zip(entries, firsts, strict=True)
        )

    def _group(self, group: Group, prefix: str, default: int) -> _Timed:
        if not isinstance(group, PanelGroup):
            return _Timed(group, 0, self.timed(group.items, prefix, default))
        id = prefix + group.id
        timed = _Timed(group, 0, self.timed(group.items, f"{id}/", self.timetable.first(id)))
        self._panels[id] = min(_inked(timed), default=0)
        return timed

    def _first(self, part: Leaf) -> int | None:
        if isinstance(part, WireLabel):
            return self.wiring.beside(part.box)
        name = self._name(part)
        if isinstance(part, Path) and part.net:
            return self.timetable.first(name) if name else 0
        if name:
            return max(self.timetable.first(name), self._panels.get(name, 0))
        if isinstance(part, Dot):
            return self._of_nearest(part)
        if not isinstance(part, Shape):
            return None
        # An outline round a part comes with it.
        twin = self._by_box.get(part.box)
        return self.timetable.first(twin) if twin else self.wiring.joint(part.box.center)

    def _name(self, part: Leaf) -> str | None:
        if isinstance(part, Shape):
            return part.id or part.owner
        if isinstance(part, Grid | Picture):
            # A color bar's cells are owned by the matrix whose colors they show, but belong to the bar.
            owner = self.shapes.get(part.owner or "")
            if part.owner is not None and (owner is None or not owner.box.overlaps(part.box)):
                twin = self._by_box.get(part.box, "")
                return twin if twin.endswith("color-bar") else part.owner
        return part.owner

    def _of_nearest(self, dot: Shape) -> int | None:
        x, y = dot.box.center

        def distance(id: str) -> float:
            left, top, right, bottom = self.shapes[id].box
            # Dots continue a row or a column, so a part that is in line with them counts as nearer.
            gaps = max(left - x, 0, x - right), max(top - y, 0, y - bottom)
            return max(gaps) + 10 * min(gaps)

        solids = [id for id, shape in self.shapes.items() if shape.body == "solid" and " " not in id]
        return self.timetable.first(min(solids, key=distance)) if solids else None

    def shown(self, timed: Iterable[_Timed], frame: int) -> Iterator[Item]:
        for item, first, inner in timed:
            if isinstance(item, Group):
                if items := tuple(self.shown(inner, frame)):
                    yield item._replace(items=items)
            elif first <= frame:
                yield from self._so_far(item, frame)

    def _so_far(self, part: Leaf, frame: int) -> Iterator[Leaf]:
        """As much of a part as the frame has."""

        def is_due(name: str) -> bool:
            return name not in self.follows or self.timetable.first(name) <= frame

        if isinstance(part, Path) and part.net:
            yield from self.wiring.shown(part, frame)
        elif isinstance(part, Strokes):
            if curves := tuple(c for n, c in enumerate(part.curves) if is_due(f"{part.owner}#{n}")):
                yield part._replace(curves=curves)
        elif isinstance(part, Shape) and not is_due(f"{part.id}#fill"):
            yield part._replace(style=PLAIN, label=part.label and part.label._replace(color=self.ink))
        elif isinstance(part, Grid):
            yield from self._tiled(part, frame)
        else:
            yield part

    def _tiled(self, grid: Grid, frame: int) -> Iterator[Grid]:
        """The cells of tiles that are still to come take the last color of the palette, the background."""
        tiles = [tile for tile in self.tiles if tile.id and grid.box.contains(tile.box)]
        hidden = [tile.box for tile in tiles if self.timetable.first(tile.id or "") > frame]
        if tiles and len(hidden) == len(tiles):
            return
        cells, size = bytearray(grid.cells), grid.box.width / grid.n_columns
        for box in hidden:
            left, top, right, bottom = (round(n / size) for n in box.moved(-grid.box.left, -grid.box.top))
            for start in range(top * grid.n_columns, bottom * grid.n_columns, grid.n_columns):
                cells[start + left : start + right] = bytes([len(grid.palette) - 1]) * (right - left)
        yield grid._replace(cells=bytes(cells)) if hidden else grid


def _inked(timed: _Timed) -> Iterator[int]:
    """The first frames of all that can be seen in it, but for wires, which come no earlier than the rest."""
    item = timed.item
    if isinstance(item, Group):
        yield from (first for inner in timed.inner for first in _inked(inner))
    elif _has_ink(item) and not (isinstance(item, Path) and item.net):
        yield timed.first
