"""Sizes a flow from its leaves up, and sets stacks, rows and residuals on their axes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from attnfig.layout import nodes
from attnfig.layout.context import Context
from attnfig.layout.flow.frames import draw_frame
from attnfig.layout.flow.leaves import Leaves
from attnfig.layout.flow.links import Linker
from attnfig.layout.flow.piece import Axes, Piece, Port, flank
from attnfig.models.flow import Item
from attnfig.scene import Box, Shape
from attnfig.scene.geometry import OUTWARD

_DOTS = 16.0
_LANE = 11.0
_ALIKE = 1.7
"""Siblings are made equal unless one is more than this many times another."""
_MOST_STRETCH = 3.3


class _Column:
    """The blocks that follow one another, through frames and residuals. They share one width."""

    def __init__(self, width: float) -> None:
        self.natural = self.width = self.stretched = width


class Arranger:
    def __init__(
        self, context: Context, axes: Axes, wired: dict[str, dict[str, str]], lanes: dict[str, float]
    ) -> None:
        """`lanes` is the room to keep free for extra wires: beside a stack, or after a branch of a row."""
        self.context, self.axes, self.lanes = context, axes, lanes
        self.linker = Linker(context, axes)
        self.leaves = Leaves(context, axes, self.linker, wired)
        self._lengths: dict[str, float] = {}
        self._rows: dict[str, Piece] = {}

    def arrange(self, root: Item) -> Piece:
        return self._column(root, [], self._natural_width(root))

    def _across(self, loose: float, tight: float) -> float:
        return loose if self.axes.horizontal else self.context.between(loose, tight)

    def _natural_width(self, item: Item) -> float:
        widths = [self.leaves.size(block)[0] for block in _blocks(item)]
        least = nodes.BLOCK_HEIGHT if self.axes.horizontal else self.context.between(44, 0)
        return max(least, *widths) if widths else 0

    def _length(self, item: Item) -> float:
        return self._lengths.get(item.id) or self.leaves.size(item)[1]

    def _column(self, item: Item, feed: list[Port], width: float) -> Piece:
        """Laid out a second time if a block had to widen, so that its siblings follow."""
        if self.axes.horizontal:
            blocks = list(_blocks(item))
            for block, length in zip(blocks, _evened(map(self._length, blocks)), strict=True):
                self._lengths.setdefault(block.id, length)
        column = _Column(width)
        piece = self._piece(item, feed, column)
        if column.stretched > column.width:
            column.width = column.stretched
            piece = self._piece(item, feed, column)
        return piece

    def _piece(self, item: Item, feed: list[Port], column: _Column) -> Piece:
        if item.row:
            if item.id not in self._rows:
                self._rows[item.id] = self._row(item, bool(feed), column.natural)
            piece = self._wrapped(self._rows[item.id])
        elif item.stack:
            piece = self._stack(item, feed, column)
        elif item.residual:
            piece = self._residual(item, bool(feed), column)
        elif item.ellipsis:
            piece = self._dots(item)
        else:
            piece = self.leaves.piece(item, feed, column.width, self._length(item))
            if (width := 2 * piece.outlets[0].half_width) <= _MOST_STRETCH * column.natural:
                column.stretched = max(column.stretched, width)
        if item.shape and item.shape.lines:
            self._draw_shape(piece, item)
        return piece

    def _wrapped(self, inner: Piece) -> Piece:
        """A new piece with the same content, to which more may be added."""
        piece = Piece(self.axes)
        piece.inlets, piece.outlets = piece.put(inner)
        piece.before, piece.after = inner.before, inner.after
        piece.levels, piece.circle = list(inner.levels), inner.circle
        return piece

    def _joint(self) -> Piece:
        piece = Piece(self.axes)
        piece.cover(0, 0, 0, 0)
        piece.inlets = piece.outlets = [Port(0, 0)]
        piece.before, piece.after = -6, -2
        return piece

    def _extend(self, stack: Piece, items: Iterable[Item], column: _Column) -> None:
        for item in items:
            piece = self._piece(item, stack.outlets, column)
            _, dv = self.linker.append(stack, piece)
            stack.levels = (
                [*stack.levels, *(v + dv for v in piece.levels)] if stack.levels and piece.levels else []
            )

    def _stack(self, item: Item, feed: list[Port], column: _Column) -> Piece:
        first = self._piece(item.children[0], feed, column)
        stack = self._wrapped(first)
        if item.framed and len(feed) == 1 and len(first.inlets) > 1:
            # One wire crosses the frame, and fans out inside it.
            stack = self._joint()
            stack.before, stack.after = 0, -9
            self.linker.append(stack, first)
            stack.start += 5
        self._extend(stack, item.children[1:], column)
        stack.high += self.lanes.get(item.id, 0)
        if item.framed:
            draw_frame(stack, item, self.context)
        return stack

    def _residual(self, item: Item, fed: bool, column: _Column) -> Piece:
        assert item.join is not None
        stack = self._joint()
        fork = stack.inlets[0]
        self._extend(stack, item.children, column)
        stack.high += self.lanes.get(item.id, 0)
        join = self._piece(item.join, stack.outlets, column)
        join.circle, join.before = None, join.before - 3 * (len(join.inlets) == 1)
        du, dv = self.linker.append(stack, join)
        sign = flank(item.side, -1)
        lane = (stack.high if sign > 0 else stack.low) + sign * self._across(_LANE, 9)
        half = join.outlets[0].half_width or self.leaves.size(item.join)[0] / 2
        end = Port(du + sign * half, dv, item.join.id)
        stack.draw([self.linker.path(self.linker.net(), fork, Port(lane, 0), Port(lane, dv), end)])
        stack.draw([nodes.joint(self.context, self.axes.point(0, 0))])
        return stack

    def _row(self, item: Item, fed: bool, span: float) -> Piece:
        """`span` is the width of the blocks round the row. A row of short texts spreads out to it."""
        branches = [branch for branch in item.children if not branch.ellipsis]
        self._level(branches)
        widths = _evened(map(self._natural_width, branches))
        feed = [Port(0, 0)] if fed else []
        laid = {b.id: self._column(b, feed, width) for b, width in zip(branches, widths, strict=True)}
        pieces = [laid.get(branch.id) for branch in item.children]
        length = max(piece.end - piece.start for piece in laid.values())
        share = {"start": 0, "center": 0.5, "end": 1}[item.align or "start"]
        row = Piece(self.axes)
        levels: list[float] = []
        places = self._places(item.children, pieces, span)
        for piece, u in zip(pieces, places, strict=True):
            if piece:
                dv = share * (length - piece.end + piece.start) - piece.start
                inlets, outlets = row.put(piece, u, dv)
                row.inlets, row.outlets = row.inlets + inlets, row.outlets + outlets
                levels = levels or [v + dv for v in piece.levels]
        for piece, u in zip(pieces, places, strict=True):
            for v in () if piece else levels or [length / 2]:
                row.draw(nodes.ellipsis(self.context, self.axes.point(u, v), OUTWARD[self.axes.flanks[1]]))
        row.before = max(piece.before for piece in laid.values())
        row.after = max(piece.after for piece in laid.values())
        return row

    def _places(self, branches: list[Item], pieces: list[Piece | None], span: float) -> list[float]:
        """The branches' axes: a gap apart, and evenly spaced where that takes little more room."""
        extents = [(piece.low, piece.high) if piece else (-_DOTS / 2, _DOTS / 2) for piece in pieces]
        gap = 11 if self.axes.horizontal else self.context.between(14, 6)
        steps = [
            max(high - low + gap + self.lanes.get(f"after {branch.id}", 0), span / len(branches))
            for branch, ((_, high), (low, _)) in zip(branches, pairwise(extents), strict=False)
        ]
        if steps and all(pieces) and max(steps) < 1.3 * min(steps) and not self.context.tightness:
            steps = [max(steps)] * len(steps)
        return list(accumulate(steps, initial=0))

    def _level(self, branches: list[Item]) -> None:
        """Gives the items that stand side by side one length, so that they share a middle line."""
        runs = [list(_leading_leaves(branch)) for branch in branches]
        for position in range(max(map(len, runs))):
            level = [run[position] for run in runs if position < len(run)]
            # A text beside a block is not worth a longer block, unless they start the row together.
            forms = (
                [level]
                if position == 0
                else [[i for i in level if i.form == f] for f in ("text", "block", "op")]
            )
            for alike in forms:
                if len(alike) > 1:
                    self._lengths.update(dict.fromkeys((i.id for i in alike), max(map(self._length, alike))))

    def _dots(self, item: Item) -> Piece:
        piece = Piece(self.axes)
        center = self.axes.point(0, 0)
        piece.draw([Shape(item.id, Box.at(center, *self.axes.size(6, _DOTS)), nodes.PLAIN)])
        piece.draw(nodes.ellipsis(self.context, center, OUTWARD[self.axes.ahead]))
        piece.inlets, piece.outlets = [Port(0, -_DOTS / 2, item.id)], [Port(0, _DOTS / 2, item.id)]
        piece.before = piece.after = -3
        return piece

    def _draw_shape(self, piece: Piece, item: Item) -> None:
        """The tensor's shape, beside the last of the wires that leave the item."""
        assert item.shape is not None
        paragraph = self.context.paragraph(item.shape, size=self.context.small)
        _, along = self.axes.size(paragraph.width, paragraph.height)
        u = piece.outlets[0 if self.axes.horizontal else -1].u
        stretch = self.axes.box(u, u, piece.end + 3, piece.end + 3 + along)
        outward = OUTWARD["top" if self.axes.horizontal else "right"]
        gap = 1.5 if self.axes.horizontal else 4
        piece.draw([paragraph.beside(stretch, outward, gap, self.context.theme.muted, item.id)])
        piece.after = -8


def _blocks(item: Item) -> Iterator[Item]:
    """The blocks of the column that starts at this item. Each branch of a row is a column of its own."""
    if item.block is not None:
        yield item
    for part in (*(item.stack or item.residual or ()), item.join):
        if part:
            yield from _blocks(part)


def _leading_leaves(branch: Item) -> Iterator[Item]:
    for item in branch.in_order():
        if item.form not in ("text", "block", "op"):
            return
        yield item


def _evened(sizes: Iterable[float]) -> list[float]:
    """Each size raised to the largest one that it is like."""
    given = list(sizes)
    leaders: dict[float, float] = {}
    leader = 0.0
    for size in sorted(given, reverse=True):
        leader = leader if leader and leader <= _ALIKE * size else size
        leaders[size] = leader
    return [leaders[size] for size in given]
