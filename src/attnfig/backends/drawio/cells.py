"""The scene as draw.io's tree of cells, in which a cell moves with its parent and is drawn over it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from attnfig.backends.drawio.labels import line_box
from attnfig.backends.drawio.shapes import Keys
from attnfig.scene import (
    Box,
    Grid,
    Group,
    Item,
    Leaf,
    Path,
    Picture,
    Shape,
    Strokes,
    Text,
    bounds,
    leaves,
    named_shapes,
)
from attnfig.scene.index import Index

# 0 and 1 are the root and the layer. The rest are properties of the JavaScript array in which draw.io keeps
# cells by their ids, and would stop it from reading the file.
_RESERVED_IDS = """
0 1 at concat constructor copyWithin entries every fill filter find findIndex findLast findLastIndex flat
flatMap forEach hasOwnProperty includes indexOf isPrototypeOf join keys lastIndexOf length map pop
propertyIsEnumerable push reduce reduceRight reverse shift slice some sort splice toLocaleString toReversed
toSorted toSpliced toString unshift valueOf values with __proto__ __defineGetter__ __defineSetter__
__lookupGetter__ __lookupSetter__
"""
_THIN_LINE = 3.0
"""A wider one, such as the halo of an arrow, hides what it crosses."""


@dataclass(eq=False)
class Cell:
    """A leaf, a part that is drawn as its own shape, or an unseen holder of other cells."""

    box: Box
    leaf: Leaf | None = None
    name: str | None = None
    """The id that it has in the figure."""
    parent: Cell | None = None
    children: list[Cell] = field(default_factory=list)
    order: tuple[int, ...] = ()
    """Its place among its siblings, after that of each ancestor. Cells are drawn in this order."""

    def add(self, child: Cell) -> Cell:
        child.parent, child.order = self, (*self.order, len(self.children))
        self.children.append(child)
        return child

    def descendants(self) -> Iterator[tuple[Cell, Cell]]:
        """Each after its parent, in the order that they are drawn."""
        for child in self.children:
            yield self, child
            yield from child.descendants()

    def lies_in(self, other: Cell) -> bool:
        return self.order[: len(other.order)] == other.order

    @property
    def text(self) -> Text | None:
        text = self.leaf.label if isinstance(self.leaf, Shape) else self.leaf
        return text if isinstance(text, Text) else None

    @property
    def is_trim(self) -> bool:
        """Whether it only decorates its parent, so that dragging it should drag that."""
        is_named = self.name is not None and self.parent is not None and self.name != self.parent.name
        return not (is_named or self.children or _is_wiring(self.leaf))

    def behavior(self) -> Keys:
        """What a click and a drag do. In a container, each child that is no `part` is dragged alone."""
        keys: Keys = {}
        if is_container := not all(child.is_trim for child in self.children):
            keys |= {"container": 1, "collapsible": 0}
        if self.leaf is None or (is_container and not _is_filled(self.leaf)):
            keys["pointerEvents"] = 0
        if self.is_trim and self.parent and self.parent.parent:
            keys |= {"part": 1, "connectable": 0}
        if _is_wiring(self.leaf):
            # Connection points would cover all of a junction, so that a drag would start a new wire.
            keys["points"] = "[]"
        return keys


def cell_tree(items: Sequence[Item]) -> Cell:
    """The layer that holds all other cells."""
    layer = Cell(Box(0, 0, 0, 0))
    _Builder(items).place(items, layer)
    return layer


def unique_ids(layer: Cell) -> dict[Cell, str]:
    """A cell has the figure's id if it can. The others are numbered, as in `wire 3`, which is no one's id."""
    ids = {layer: "1"}
    taken, counts = set(_RESERVED_IDS.split()), Counter[str]()
    for _, cell in layer.descendants():
        # An id with a space is private to the layout.
        name = cell.name if cell.name and " " not in cell.name else None
        if name is None or name in taken:
            stem = name or _sort_of(cell.leaf)
            counts[stem] += 1
            name = f"{stem} {counts[stem]}"
        taken.add(name)
        ids[cell] = name
    return ids


class _Builder:
    def __init__(self, items: Sequence[Item]) -> None:
        self.shapes = named_shapes(items)
        self.parts: dict[str | None, Cell] = {}
        self.outlines: Index[Cell] = Index()
        """The cells that have the box of a shape, and so can take in what is drawn inside it later."""
        self.drawn: Index[Cell] = Index()

    def place(self, items: Iterable[Item], parent: Cell) -> None:
        for item in items:
            if not isinstance(item, Group):
                name = item.id if isinstance(item, Shape) else None
                self._add(Cell(_box_of(item), item, name), self._holder(item, parent))
            elif isinstance(wire := item.items[0], Path) and wire.net and item.comment == "Wire":
                self._add(Cell(_box_of(wire), wire, item.id), self._holder(wire, parent))
                self.place(item.items[1:], parent)
            elif item.id in self.parts and self._can_join(item, self.parts[item.id]):
                self.place(item.items, self.parts[item.id])
            elif item.id or _frame_of(item) or _is_plain_group(item):
                self._place_group(item, self._holder(item, parent))
            else:
                self.place(item.items, parent)

    def _place_group(self, group: Group, parent: Cell) -> None:
        is_new = group.id is not None and group.id not in self.parts
        outline = (self.shapes.get(group.id or "") if is_new else None) or _frame_of(group)
        # A parent is drawn under its children, so it can be the part's shape only if that is drawn first.
        is_first = group.items[0] is outline
        box = outline.box if outline else bounds(group.items)
        cell = self._add(Cell(box, outline if is_first else None, group.id), parent)
        if is_new:
            self.parts[group.id] = cell
        self.place(group.items[is_first:], cell)
        if outline:
            self.outlines.add(box, cell)

    def _add(self, cell: Cell, parent: Cell) -> Cell:
        if cell.leaf:
            self.drawn.add(cell.box, cell)
        return parent.add(cell)

    def _holder(self, item: Item, parent: Cell) -> Cell:
        """The innermost part round the item. The scene lists extra wires and marks after all parts."""
        box = bounds([item])
        around = (cell for cell in self.outlines.near(box) if cell.lies_in(parent) and cell.box.contains(box))
        possible = (cell for cell in around if self._can_join(item, cell))
        return max(possible, key=lambda cell: cell.order, default=parent)

    def _can_join(self, item: Item, part: Cell) -> bool:
        """Whether the picture is the same if the item is drawn earlier, as the last thing in the part."""
        return not any(
            other.leaf and (_hides(other.leaf, leaf) or _hides(leaf, other.leaf))
            for leaf in leaves([item])
            for other in self.drawn.near(leaf.box)
            if other.order > part.order and not other.lies_in(part)
        )


def _box_of(leaf: Leaf) -> Box:
    if isinstance(leaf, Text):
        return line_box(leaf)
    # A stencil is scaled to its box, which therefore needs an area even round one straight line.
    return leaf.box.grown(0.5) if isinstance(leaf, Path | Strokes) else leaf.box


def _frame_of(group: Group) -> Shape | None:
    first = group.items[0]
    return first if isinstance(first, Shape) and first.body == "frame" else None


def _is_plain_group(group: Group) -> bool:
    """Whether it is a few leaves that belong together, such as a legend, and not a list of parts or wires."""
    return len(group.items) > 1 and not any(isinstance(i, Group) or _is_wiring(i) for i in group.items)


def _is_wiring(leaf: Leaf | None) -> bool:
    return bool(leaf.net) if isinstance(leaf, Path) else isinstance(leaf, Shape) and leaf.body == "joint"


def _is_filled(leaf: Leaf) -> bool:
    return isinstance(leaf, Grid | Picture) or (not isinstance(leaf, Text) and leaf.style.fill is not None)


def _hides(upper: Leaf, lower: Leaf) -> bool:
    if _is_filled(upper):
        covered = upper.box
    elif isinstance(upper, Path | Strokes) and upper.style.width > _THIN_LINE:
        covered = upper.box.grown(upper.style.width / 2)
    else:
        return False
    if isinstance(lower, Path) and lower.is_wire:
        return any(covered.is_cut_by(a, b) for a, b in lower.curves)
    return covered.overlaps(lower.box)


def _sort_of(leaf: Leaf | None) -> str:
    if _is_wiring(leaf):
        return "wire" if isinstance(leaf, Path) else "junction"
    return "text" if isinstance(leaf, Text) else "shape" if leaf else "group"
