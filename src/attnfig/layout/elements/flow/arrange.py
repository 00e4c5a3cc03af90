"""Lays out a flow from its leaves up: stacks on their axes, residuals in their lanes."""

from __future__ import annotations

from collections.abc import Iterable

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.framing import draw_frame
from attnfig.layout.elements.flow.leaves import Leaves
from attnfig.layout.elements.flow.linker import Linker
from attnfig.layout.elements.flow.order import dots_follow
from attnfig.layout.elements.flow.ports import Ports
from attnfig.layout.elements.flow.reserve import Reserve
from attnfig.layout.elements.flow.rows import DOTS, side_by_side
from attnfig.layout.elements.flow.segment import Axes, Port, Segment, flank
from attnfig.layout.elements.flow.sizes import Column, Sizes
from attnfig.layout.frame import Frame, is_public
from attnfig.scene import Box, Shape
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item

_MOST_STRETCH = 3.3
"""A block that widens to take several wires takes its siblings along, up to this many times their width."""
_MOST_PASSES = 5


class Arranger:
    def __init__(
        self, root: Item, context: Context, axes: Axes, reserve: Reserve, turned: list[Item]
    ) -> None:
        """`turned` are the blocks that may stand on their ends."""
        self.root, self.context, self.axes, self.reserve = root, context, axes, reserve
        self.linker = Linker(context, axes, reserve.everywhere)
        self.ports = Ports(context, axes, reserve.ports)
        self.leaves = Leaves(context, axes, self.linker, self.ports)
        for block in turned:
            self.leaves.turn(block)
        self.sizes = Sizes(root, self.leaves)
        self._dots_follow = dots_follow(root)
        self._branches: dict[str, list[Segment | None]] = {}

    def arranged(self) -> Segment:
        return self._column(self.root, [], self.sizes.columns([self.root], level=False)[0])

    def _across(self, sideways: float, loose: float, tight: float) -> float:
        """A gap across the flow. It gives way to the width of an upright flow, or the height of another."""
        context = self.context
        gap = context.v_gap(sideways, tight) if self.axes.horizontal else context.h_gap(loose, tight)
        return self.reserve.everywhere + gap

    def _column(self, item: Item, feed: list[Port], column: Column) -> Segment:
        for _ in range(_MOST_PASSES):
            column.grew = False
            segment = self._segment(item, feed, column)
            if not column.grew:
                break
        return segment

    def _segment(self, item: Item, feed: list[Port], column: Column) -> Segment:
        """`feed` are the wires that are coming, so that a block can widen to take them."""
        if item.row:
            gaps = [self._across(11, 14, 6) + self.reserve.gutters.get(branch.id, 0) for branch in item.row]
            segment = side_by_side(
                self._laid_branches(item, len(feed)), gaps, item.align, column, self.context
            )
        elif item.stack:
            segment = self._stack(item, feed, column)
        elif item.residual:
            segment = self._residual(item, column)
        elif item.ellipsis:
            segment = self._dots(item)
        else:
            width = column.share("width")
            if self.context.tightness and not self.axes.horizontal:
                self.leaves.refit(item, max(width, feed[-1].u - feed[0].u if feed else 0))
            elif self.axes.horizontal and item.block is not None and len(feed) > 1:
                self.sizes.narrow(item, feed[-1].u - feed[0].u + nodes.BLOCK_HEIGHT)
            segment = self.leaves.segment(item, feed, width, self.sizes.length(item))
            if (
                item.block
                and not self.axes.horizontal
                and 2 * segment.half_width <= _MOST_STRETCH * column.natural
            ):
                column.share("width", 2 * segment.half_width)
        if item.children and is_public(item.id):
            paint = self.context.paint_of(item.id, item.paint) if item.framed else None
            segment.enclose(Frame((), item.id, item.id, item.mark, paint, waits=item.framed))
        if item.shape and item.shape.lines:
            self._draw_shape(segment, item)
        return segment

    def _laid_branches(self, row: Item, n_wires: int) -> list[Segment | None]:
        """Remembered, or nested rows would be laid out again for every pass of every column round them."""
        if row.id not in self._branches:
            branches = [branch for branch in row.children if not branch.ellipsis]
            columns = self.sizes.columns(branches, level=row.align in (None, "start"))
            feed = [Port(0, 0)] if n_wires else []
            laid = {b.id: self._column(b, feed, column) for b, column in zip(branches, columns, strict=True)}
            if len(laid) > 1 and n_wires in (1, len(laid)):
                laid = {id: self._with_one_inlet(segment) for id, segment in laid.items()}
            self._branches[row.id] = [laid.get(branch.id) for branch in row.children]
        return self._branches[row.id]

    def _joint(self, before: float, after: float) -> Segment:
        segment = Segment(self.axes)
        segment.cover(0, 0, 0, 0)
        segment.inlets = segment.outlets = [Port(0, 0)]
        segment.before, segment.after = before, after
        return segment

    def _with_one_inlet(self, segment: Segment) -> Segment:
        """The segment with the fan to its inlets as a part of it."""
        if len(segment.inlets) == 1:
            return segment
        fanned = self._joint(-6, -9)
        fanned.head = segment.head + self.linker.append(fanned, segment)[1]
        fanned.start += 4
        return fanned

    def _extend(self, stack: Segment, items: Iterable[Item], column: Column) -> None:
        for item in items:
            segment = self._segment(item, stack.outlets, column)
            if 1 < (n_wires := len(stack.outlets)) != len(segment.inlets) > 1:
                message = f"{n_wires} wires meet {len(segment.inlets)} inputs, so they are joined into one"
                self.context.report.note(
                    message, item.mark, "to pair them off, give each pair a stack in one row"
                )
            _, dv = self.linker.append(stack, segment)
            stack.levels = (
                stack.levels
                and segment.levels
                and [*stack.levels, *(level.moved(0, dv) for level in segment.levels)]
            )

    def _stack(self, item: Item, feed: list[Port], column: Column) -> Segment:
        stack = self._segment(item.children[0], feed, column)
        if item.framed and len(feed) == 1:
            stack = self._with_one_inlet(stack)
        self._extend(stack, item.children[1:], column)
        stack.high += self.reserve.lanes.get(item.id, 0)
        if item.framed:
            draw_frame(stack, item, self.context, self._across(10, 10, 6))
        return stack

    def _residual(self, item: Item, column: Column) -> Segment:
        assert item.join is not None
        stack = self._joint(-6, -2)
        fork = stack.inlets[0]
        first = self._segment(item.children[0], [fork], column)
        stack.head = first.head + self.linker.append(stack, first)[1]
        self._extend(stack, item.children[1:], column)
        stack.high += self.reserve.lanes.get(item.id, 0)
        join = self._segment(item.join, stack.outlets, column)
        join.circle, join.before = None, join.before - (5 if item.join.block else 3) * (len(join.inlets) == 1)
        du, dv = self.linker.append(stack, join)
        sign = flank(item.side, -1)
        # Residuals that follow each other on one side keep to one line.
        reach = (stack.high if sign > 0 else -stack.low) + self._across(11, 11, 9)
        lane = sign * column.share(("lane", sign, _depth(item)), reach)
        end = Port(du + sign * join.half_width, dv, item.join.id)
        stack.draw([self.linker.path(self.linker.net(), fork, Port(lane, 0), Port(lane, dv), end)])
        stack.draw([nodes.joint(self.context, self.axes.point(0, 0))])
        return stack

    def _dots(self, item: Item) -> Segment:
        segment = Segment(self.axes)
        center = self.axes.point(0, 0)
        shape = Shape(item.id, Box.at(center, *self.axes.size(6, DOTS)), nodes.PLAIN)
        dots = nodes.ellipsis(self.context, center, OUTWARD[self.axes.ahead])
        segment.draw([Frame([shape, *dots], item.id, after=self._dots_follow.get(item.id, ()))])
        segment.inlets, segment.outlets = [Port(0, -DOTS / 2, item.id)], [Port(0, DOTS / 2, item.id)]
        segment.before = segment.after = -3
        return segment

    def _draw_shape(self, segment: Segment, item: Item) -> None:
        """The tensor's shape, beside the outermost of the wires that leave the item."""
        assert item.shape is not None
        paragraph = self.context.paragraph(item.shape, size=self.context.small)
        along = max(11, self.axes.size(paragraph.width, paragraph.height)[1])
        u = segment.outlets[0 if self.axes.horizontal else -1].u
        end = segment.end + 2.5 + along
        stretch = self.axes.box(u, u, end - along, end)
        outward, gap = (OUTWARD["top"], 1.5) if self.axes.horizontal else (OUTWARD["right"], 4)
        label = paragraph.beside(stretch, outward, gap, self.context.theme.muted)
        segment.draw([Frame([label], item.id, pin=stretch.center)])
        segment.cover(u, u, end, end)
        segment.after = -9


def _depth(item: Item) -> int:
    """How deeply residuals nest in it."""
    return (item.residual is not None) + max(map(_depth, item.children), default=0)
