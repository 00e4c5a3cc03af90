"""The tree of frames: what an element has drawn, and all that the passes need to know of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import is_
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from attnfig.errors import Mark
from attnfig.layout.paragraph import room_for
from attnfig.scene import Box, Group, Item, Leaf, Path, Point, Shape, Side, Style, Text, leaves

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale
    from attnfig.layout.guides import Guide
    from attnfig.text.label import Label

Steps = Sequence[Sequence[str]]
"""Groups of ids that appear one after another."""


class Lattice(NamedTuple):
    """The lines between cells, by which a spec can name any of them without each being a frame."""

    xs: Sequence[float]
    ys: Sequence[float]
    allowed: Any = None
    """An array that is false for the masked cells, if there are any."""
    cell_size: Point | None = None
    """Set where each cell is a frame of its own. Any gap then follows the cell, up to the next line."""
    holes: Collection[tuple[int, int]] = ()
    """The rows and columns of the places that hold dots, or nothing."""
    free_side: Side | None = None
    """Set for a row of tokens: the side that faces away from what they label."""

    @staticmethod
    def over(box: Box, n_rows: int, n_columns: int, allowed: Any = None) -> Lattice:
        return Lattice(edges(box.left, box.width, n_columns), edges(box.top, box.height, n_rows), allowed)

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def n_cells(self) -> int:
        return (len(self.xs) - 1) * (len(self.ys) - 1)

    @property
    def gaps(self) -> Point:
        """The narrowest between columns, and between rows."""
        if not self.cell_size:
            return Point(0, 0)
        pitches = (min((b - a for a, b in pairwise(lines[:-1])), default=0) for lines in (self.xs, self.ys))
        return Point(*(max(0, round(a - b, 3)) for a, b in zip(pitches, self.cell_size, strict=True)))

    def block(self, rows: range, columns: range) -> Lattice:
        allowed = self.allowed
        if allowed is not None:
            allowed = allowed[rows.start : rows.stop, columns.start : columns.stop]
        xs, ys = [*self.xs[columns.start : columns.stop + 1]], [*self.ys[rows.start : rows.stop + 1]]
        if self.cell_size:
            xs[-1], ys[-1] = xs[-2] + self.cell_size.x, ys[-2] + self.cell_size.y
        holes = {(i - rows.start, j - columns.start) for i, j in self.holes if i in rows and j in columns}
        return Lattice(xs, ys, allowed, self.cell_size, holes, self.free_side)

    def cell(self, row: int, column: int) -> Box:
        return self.block(range(row, row + 1), range(column, column + 1)).box

    def middles(self, axis: int) -> list[float]:
        """Of the rows, for axis 0, or of the columns."""
        lines = (self.ys, self.xs)[axis]
        return [a + (self.cell_size[1 - axis] if self.cell_size else b - a) / 2 for a, b in pairwise(lines)]

    def filled_middles(self, axis: int) -> list[float]:
        """Without those that are all holes, unless every one is."""
        middles, depth = self.middles(axis), len(self.middles(1 - axis))
        n_holes = Counter(hole[axis] for hole in self.holes)
        return [middle for n, middle in enumerate(middles) if n_holes[n] < depth] or middles


def own_frames(frame: Frame) -> Iterator[Frame]:
    """Without those of the figures nested in it."""
    yield frame
    for item in frame.items:
        if isinstance(item, Frame) and not item.is_nested:
            yield from own_frames(item)


def block_id(matrix: str, rows: range, columns: range) -> str:
    return ".".join(
        [matrix, *(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in (rows, columns))]
    )


def edges(start: float, length: float, count: int) -> list[float]:
    """Of so many equal cells."""
    return [start + n * length / count for n in range(count + 1)]


@dataclass(frozen=True)
class Frame(Group):
    """What lies in a frame moves, fades and appears with it. A spec cannot name an id that has a space."""

    mark: Mark | None = None
    """Where the spec defines the part."""
    paint: str | None = None
    """The part's color, which a callout takes."""
    scale: Scale | None = None
    """Set where colors stand for values: on cells, and on the bar that explains them."""
    lattice: Lattice | None = None
    ports: Mapping[str, tuple[Point, Side]] = field(default_factory=dict)
    hub: Point | None = None
    """The center of the circle that its parts stand on."""
    handle: str | None = None
    """The part that stands for all of this frame in a nudge, as a matrix does for its axes."""
    is_axis_title: bool = False
    """Such a label gives way to a wire."""
    is_guide: bool = False
    """Set on a bar, a legend or small print, which give way to a mark."""
    shared_side: Side | None = None
    """Set on what stands along this side of a figure, if one panel can show it for all that have the same."""

    after: Sequence[str] = ()
    """The parts that it is about. It appears once they all have, and is emphasized with any of them."""
    needs: Sequence[str] = ()
    """Further parts that have to appear first, though it is not about them."""
    pin: Point | None = None
    """The place on a wire that it labels. It appears with that stretch of the wire."""
    waits: bool = False
    """Whether its own leaves, such as an outline or a caption, wait for the first part inside it."""
    stand_in: Sequence[Leaf] = ()
    """What is drawn in its place until it appears."""

    remarks: Sequence[str | Label] = ()
    """The small print that it stands for, even if that is not drawn."""

    # The rest is set only on the frame of a whole figure.
    axis: float | None = None
    """The x that titles and small print are centered on, if that is not the middle of all that is drawn."""
    floor: float | None = None
    """The y that it stands on among panels, if that is not the bottom of all that is drawn."""
    horizontal: bool = False
    """Whether it reads sideways, so that notes go over and under it."""
    fill: Literal["roomy", "cramped"] | None = None
    """Set if it takes any width, as a matrix does."""
    guides: Sequence[Guide] = ()
    """The bars, legends and small print that are not drawn yet."""
    order: Steps = ()
    """The steps of `reveal: steps`."""
    reveal: Steps = ()
    """The steps that the spec, or a figure inside it, asks for."""
    is_nested: bool = False

    @property
    def is_block(self) -> bool:
        """Whether it is a block of cells that a spec has named, such as `weights.0.1-2`."""
        return self.lattice is not None and "." in (self.id or "")

    def tiles(self) -> Iterator[Frame]:
        """The matrices that are themselves its cells, as the heads of a grid are."""
        inner = (frame for frame in self.frames() if frame is not self) if self.lattice and self.scale else ()
        return (
            frame for frame in inner if frame.id and frame.lattice and frame.stand_in and not frame.is_block
        )

    @property
    def outlines(self) -> str | None:
        """The id of the block of cells whose shape it holds, if that is all that it is for."""
        first = self.items[0] if self.items else None
        return first.id if isinstance(first, Shape) and [first.id] == [*self.after] else None

    @property
    def is_wire(self) -> bool:
        return self.comment == "Wire"

    @property
    def is_mark(self) -> bool:
        return self.comment == "Mark"

    def frames(self) -> Iterator[Frame]:
        """This one and all inside it, in the order that they are drawn."""
        stack = [self]
        while stack:
            yield (frame := stack.pop())
            for item in reversed(frame.items):
                if isinstance(item, Frame):
                    stack.append(item)

    def parts(self) -> dict[str, list[Frame]]:
        found: dict[str, list[Frame]] = {}
        for frame in self.frames():
            if frame.id:
                found.setdefault(frame.id, []).append(frame)
        return found

    def plus(self, *items: Item) -> Frame:
        return self.changed(items=(*self.items, *items))

    def rebuilt(self, change: Callable[[Frame], Frame]) -> Frame:
        """With each frame changed, the inner ones first."""
        items = [item.rebuilt(change) if isinstance(item, Frame) else item for item in self.items]
        return change(self if all(map(is_, items, self.items)) else self.changed(items=tuple(items)))

    def moved(self, dx: float, dy: float) -> Frame:
        if not (dx or dy):
            return self
        fields: dict[str, object] = {"items": tuple([item.moved(dx, dy) for item in self.items])}
        if self.stand_in:
            fields["stand_in"] = [leaf.moved(dx, dy) for leaf in self.stand_in]
        if self.lattice:
            xs, ys = [x + dx for x in self.lattice.xs], [y + dy for y in self.lattice.ys]
            fields["lattice"] = Lattice(xs, ys, *self.lattice[2:])
        if self.ports:
            fields["ports"] = {name: (at.moved(dx, dy), side) for name, (at, side) in self.ports.items()}
        if self.hub:
            fields["hub"] = self.hub.moved(dx, dy)
        if self.pin:
            fields["pin"] = self.pin.moved(dx, dy)
        if self.axis is not None:
            fields["axis"] = self.axis + dx
        if self.floor is not None:
            fields["floor"] = self.floor + dy
        return self.changed(**fields)

    def nested_as(self, id: str) -> Frame:
        """A figure as a part of another, where its own parts are called `ID/PART`."""

        def path(name: str | None) -> str | None:
            return name and f"{id}/{name}"

        def paths(names: Iterable[str]) -> list[str]:
            return [f"{id}/{name}" for name in names]

        def leaf(leaf: Leaf) -> Leaf:
            if isinstance(leaf, Path):
                return leaf._replace(start=path(leaf.start), end=path(leaf.end), net=path(leaf.net))
            return leaf._replace(id=path(leaf.id)) if isinstance(leaf, Shape) else leaf

        def frame(frame: Frame) -> Frame:
            return frame.changed(
                id=path(frame.id),
                follows=path(frame.follows),
                handle=path(frame.handle),
                after=paths(frame.after),
                needs=paths(frame.needs),
                stand_in=[*map(leaf, frame.stand_in)],
                reveal=[*map(paths, frame.reveal)],
            )

        inner = self.mapped(leaf).rebuilt(frame)
        return Frame([inner], id, reveal=inner.reveal, is_nested=True, waits=True)


def is_public(id: str | None) -> bool:
    return id is not None and " " not in id


def extent(items: Iterable[Item]) -> Box:
    """The box round the items, with the slack that labels need."""
    return Box.around(map(room_of, leaves(items)))


def room_of(leaf: Leaf) -> Box:
    return room_for(leaf) if isinstance(leaf, Text) else leaf.box


def extent_with(box: Box, items: Iterable[Item]) -> Box:
    """The box, grown to hold the items if there are any."""
    return extent([Shape(None, box, Style("plain")), *items])


def has_ink(leaf: Leaf) -> bool:
    return not isinstance(leaf, Shape) or bool(leaf.label or leaf.style.fill or leaf.style.stroke)


def wires_in(items: Iterable[Item]) -> list[Path]:
    return [leaf for leaf in leaves(items) if isinstance(leaf, Path) and leaf.net]


def as_groups(items: Iterable[Item]) -> Iterator[Item]:
    """For the scene, which keeps only the frames that have a name and something in them."""
    for item in items:
        if isinstance(item, Path) and item.is_point:
            continue
        if not isinstance(item, Group):
            yield item
        elif inner := tuple(as_groups(item.items)):
            is_kept = item.id or item.comment or item.follows
            yield from [Group(inner, item.id, item.comment, follows=item.follows)] if is_kept else inner
