"""The sizes that the items of a flow have in common, so that siblings look alike."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.leaves import Leaves
from attnfig.layout.elements.flow.ranks import is_major, is_minor
from attnfig.scene.geometry import EPSILON
from attnfig.spec.items import LEAF_FORMS, Item

_ALIKE = 1.7
"""Siblings are made equal unless one is more than this many times another."""
_ALIKE_ALONG = 1.35
"""The same for the widths in a sideways flow, where every bit adds to the length of the figure."""
_LEAST_WIDTH = 44.0
_MOST_STRETCH = {False: 3.3, True: 1.9}
"""How many times its own width a plain block may be, by whether its column has a large one."""
_MAJOR_LINE = 90.0
_UNEVEN = 0.8
"""The tightness from which blocks side by side give up being equally wide."""


class Column:
    """The items that follow one another, through frames and residuals. Each branch of a row is its own.

    Each item asks for what it needs. If an earlier one got less than a later one, all are laid out again.
    """

    def __init__(self, item: Item, width: float) -> None:
        self.natural = width
        self.has_lanes = any(block.lanes for block in _blocks(item))
        self.has_major = any(map(is_major, _blocks(item)))
        self.grew = False
        self._sizes: dict[Hashable, float] = {"width": width, "narrow": 0}

    def share(self, what: Hashable, needed: float = 0) -> float:
        size = self._sizes.setdefault(what, needed)
        if needed > size + EPSILON:
            size = self._sizes[what] = needed
            self.grew = True
        return size


class Sizes:
    """What can be settled from the labels alone, before anything is placed."""

    def __init__(self, root: Item, leaves: Leaves) -> None:
        self.leaves, self.context, self.horizontal = leaves, leaves.context, leaves.axes.horizontal
        self._lengths: dict[str, float] = {}
        sides = [part for item in root.walk() if item.side_input for part in _blocks(item.side_input)]
        for part, width in zip(sides, _evened(leaves.node(part).width for part in sides), strict=True):
            leaves.widen(part, width)

    def narrow(self, block: Item, height: float) -> None:
        if self.leaves.narrow(block, height):
            self._lengths.pop(block.id, None)

    def even_out(self, grid: Item) -> None:
        """Blocks that look alike in one row of a grid are equally wide, as are trapezoids in a column."""
        alike: dict[Hashable, list[Item]] = {}
        for item, rows, columns in grid.places() if self.context.tightness < _UNEVEN else ():
            if item.block and len(columns) == 1 and not (look := self.leaves.node(item).look).width:
                alike.setdefault((rows, look.paint, look.form), []).append(item)
                if look.form in ("narrowing", "widening"):
                    alike.setdefault(columns, []).append(item)
        for blocks in alike.values():
            for block, width in zip(blocks, _evened(self.leaves.node(b).width for b in blocks), strict=True):
                self.leaves.widen(block, width)

    def length(self, item: Item) -> float:
        return self._lengths.get(item.id) or self.leaves.size(item)[1]

    def columns(self, branches: list[Item], level: bool, alike: bool = True) -> list[Column]:
        """For columns that stand side by side. With `level`, their first items line up one by one.

        That holds for items that are alike, or without `alike` for any.
        """
        may_widen = self.context.tightness < _UNEVEN
        for branch in branches:
            self._wrap_major_blocks([*_blocks(branch)])
        widths = [self._width(branch) for branch in branches]
        widths = _evened(widths) if self.horizontal or may_widen else widths
        for branch, width in zip(branches, widths, strict=True):
            blocks = list(_blocks(branch))
            if self.horizontal and may_widen:
                self._lengths.update(
                    zip((b.id for b in blocks), _evened(map(self.length, blocks), _ALIKE_ALONG), strict=True)
                )
            elif self.context.tightness and not self.horizontal:
                for block in blocks:
                    self.leaves.refit(block, width)
        if level or all(len(branch.in_order()) == 1 for branch in branches):
            self._level(branches, alike)
        return [Column(branch, width) for branch, width in zip(branches, widths, strict=True)]

    def _wrap_major_blocks(self, column: list[Item]) -> None:
        """Only where there is height to spare, which a slide has not. A formula stays whole."""
        if self.horizontal or self.context.theme.is_slide or self.context.flatness == 1:
            return
        others = (self.leaves.node(block).label.ink_width for block in column if not is_major(block))
        line = max([_MAJOR_LINE, *others])
        for block in filter(is_major, column):
            if not (block.block and block.block.has_scripts):
                self.leaves.wrap(block, line)

    def width_in(self, column: Column, item: Item) -> float:
        """The column's width. Plain blocks that this would stretch into planks share a smaller one."""
        width = column.share("width")
        if self.horizontal or item.block is None or is_major(item) or is_minor(item):
            return width
        own = max(self.leaves.size(item)[0], self.context.h_gap(_LEAST_WIDTH, 0))
        is_plank = width > _MOST_STRETCH[column.has_major] * max(own, _LEAST_WIDTH)
        if is_plank or own <= _ALIKE_ALONG * column.share("narrow"):
            return min(width, column.share("narrow", own))
        return width

    def _width(self, item: Item) -> float:
        widths = [self.leaves.size(block)[0] for block in _blocks(item) if self.leaves.stretches(block)[0]]
        least = nodes.least_height(self.context) if self.horizontal else self.context.h_gap(_LEAST_WIDTH, 0)
        if self.horizontal and not any(self.leaves.node(block).turned for block in _blocks(item)):
            # One block with ports or many lines is not to make them all tall.
            return max([least, *(width for width in widths if width <= _ALIKE * least)]) if widths else 0
        return max(least, *widths) if widths else 0

    def is_tall(self, branch: Item, branches: list[Item]) -> bool:
        """Whether it is one item with a size of its own, beside stacks. It stands by their middles."""
        look = self.leaves.node(branch).look if branch.block else None
        has_size = branch.cells or (look and (look.width if self.horizontal else look.height))
        return bool(has_size) and any(len(other.in_order()) > 1 for other in branches)

    def _level(self, branches: list[Item], only_alike: bool) -> None:
        """Gives like items that stand side by side one length, so that those after them line up too."""
        runs = [[*_leading_leaves(branch)] for branch in branches if not self.is_tall(branch, branches)]
        for position in range(max(map(len, runs), default=0)):
            for sorts in ([sort] for sort in LEAF_FORMS) if only_alike else [LEAF_FORMS]:
                alike = [run[position] for run in runs if position < len(run) and run[position].sort in sorts]
                if alike:
                    self._lengths.update(dict.fromkeys((i.id for i in alike), max(map(self.length, alike))))


def _blocks(item: Item) -> Iterator[Item]:
    """The blocks of the column that starts at this item."""
    if item.block is not None:
        yield item
    for part in (*(item.stack or item.residual or ()), item.join):
        if part:
            yield from _blocks(part)


def _leading_leaves(branch: Item) -> Iterator[Item]:
    for item in branch.in_order():
        if item.sort not in LEAF_FORMS:
            return
        yield item


def _evened(sizes: Iterable[float], alike: float = _ALIKE) -> list[float]:
    """Each size raised to the largest one that it is like."""
    given = list(sizes)
    leaders: dict[float, float] = {}
    leader = 0.0
    for size in sorted(given, reverse=True):
        leader = leader if leader and leader <= alike * size else size
        leaders[size] = leader
    return [leaders[size] for size in given]
