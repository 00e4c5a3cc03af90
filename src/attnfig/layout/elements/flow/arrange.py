"""Lays out a flow from its leaves up: stacks on their axes, residuals in their lanes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

from attnfig.layout.context import Context
from attnfig.layout.dress import faded
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.copies import N_COPIES, copy_step
from attnfig.layout.elements.flow.framing import draw_frame
from attnfig.layout.elements.flow.grids import laid_grid, turn_trapezoids
from attnfig.layout.elements.flow.leaves import Leaves, name_side
from attnfig.layout.elements.flow.linker import Linker
from attnfig.layout.elements.flow.nested import composite
from attnfig.layout.elements.flow.order import dots_follow
from attnfig.layout.elements.flow.placing import Drawn, in_ring
from attnfig.layout.elements.flow.ports import Ports
from attnfig.layout.elements.flow.ranks import is_norm
from attnfig.layout.elements.flow.reserve import Reserve, straight_runs
from attnfig.layout.elements.flow.rows import DOTS, side_by_side
from attnfig.layout.elements.flow.segment import Axes, Port, Segment, flank
from attnfig.layout.elements.flow.sizes import Column, Sizes
from attnfig.layout.elements.nodes import Node
from attnfig.layout.frame import Frame, extent, is_public
from attnfig.layout.relations.mark_forms import name_beside
from attnfig.scene import Box, Point, Shape, leaves
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark

_MOST_STRETCH = 3.3
"""A block that widens to take several wires takes its siblings along, up to this many times their width."""
_MOST_PASSES = 5
_FAR = 1e4


class Arranger:
    def __init__(
        self,
        root: Item,
        context: Context,
        axes: Axes,
        reserve: Reserve,
        turned: list[Item],
        marks: Mapping[str, list[Mark]],
    ) -> None:
        """`turned` blocks may stand on their ends. `marks` go by the item that holds their parts."""
        self.root, self.context, self.axes, self.reserve, self.marks = root, context, axes, reserve, marks
        self.linker = Linker(context, axes, reserve.everywhere)
        self.ports = Ports(context, axes, reserve)
        self.leaves = Leaves(context, axes, self.linker, self.ports, self._placed)
        self._dots_follow = dots_follow(root)
        self._branches: dict[str, list[Segment | None]] = {}
        self._level: set[str] = set()
        for block in turned:
            self.leaves.turn(block)
        # Bars that may be probabilities can be compared from chart to chart.
        charts = [item for item in root.walk() if item.bars and all(0 <= bar <= 1 for bar in item.bars[0])]
        for chart in charts:
            self.leaves.cells(chart).tallest = max(self.leaves.cells(other).tallest for other in charts)
        self.sizes = Sizes(root, self.leaves)

    def arranged(self, item: Item) -> Segment:
        """An item by itself, with no wire coming in."""
        return self._column(
            item, [], self.sizes.columns([item], level=False)[0] if item.children else Column(item, 0)
        )

    def _alone(self, item: Item) -> Drawn:
        segment = self.arranged(item)
        ends = [*segment.inlets, *segment.outlets] if item.stack or item.row else []
        return Drawn(Frame(segment.items()), segment.core, ends)

    def _placed(self, item: Item) -> Node:
        """A grid or a ring, in its frame if it has one."""
        crossings, extra, context = self.reserve.crossings, self.reserve.everywhere, self.context
        if item.ring:
            frame, core, _ = in_ring(item, [*map(self._alone, item.children)], crossings, extra, context)
        else:
            turn_trapezoids(item, self.leaves, crossings)
            self.sizes.even_out(item)
            frame, core, _ = laid_grid(item, self._alone, self.leaves, self.reserve)
        look = context.look_of(item.id, item) if item.framed else context.look_of(None, item)
        if item.framed:
            segment = Segment(self.axes)
            segment.draw([frame])
            segment.before, segment.after = -7, -4
            draw_frame(segment, item, context, self._across(8, 8, 5), False)
            items, core = segment.items(), segment.core
        else:
            box = extent([frame])
            items = [Shape(item.id, core, nodes.PLAIN, body="trim", clearance=Box.around([core, box])), frame]
        whole = Frame(
            items, item.id, item.id if is_public(item.id) else "", paint=look.paint, waits=item.framed
        )
        return composite(faded(whole, context) if look.faded else whole, core, context)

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
        feed = [port for port in feed if port.is_wired and item.wired in (True, "in")]
        if item.row:
            gutters = [self.reserve.gutters.get(branch.id, 0) for branch in item.row]
            gutters = (
                gutters if any(branch.children for branch in item.row) else [max(gutters)] * len(gutters)
            )
            # Matrices and signs with no wires are an equation, and stand closer.
            is_equation = any(branch.cells for branch in item.row) and not any(item.implied)
            plain = (
                self._across(5, 6, 3)
                if is_equation and any(b.text for b in item.row)
                else self._across(11, 14, 6)
            )
            gaps = [
                plain + gutter if item.gap is None else self.context.size_of(item.gap) for gutter in gutters
            ]
            if not item.align and any(self.sizes.is_tall(branch, item.row) for branch in item.row):
                item = item.model_copy(update={"align": ("center",)})
            segment = side_by_side(self._laid_branches(item, len(feed)), gaps, item, column, self.context)
        elif item.stack:
            segment = self._stack(item, feed, column)
        elif item.residual:
            segment = self._residual(item, column)
        elif item.ellipsis:
            segment = self._dots(item)
        else:
            width = self.sizes.width_in(column, item)
            if item.cells and item.lanes:
                self._keep_lanes_straight(item, feed, column)
            if self.context.tightness and not self.axes.horizontal:
                self.leaves.refit(item, max(width, feed[-1].u - feed[0].u if feed else 0))
            elif self.axes.horizontal and item.block is not None and len(feed) > 1:
                self.sizes.narrow(item, feed[-1].u - feed[0].u + nodes.BLOCK_HEIGHT)
            segment = self.leaves.segment(item, feed, width, self.sizes.length(item), item.id in self._level)
            if (
                item.block
                and self.leaves.stretches(item)[0]
                and not self.axes.horizontal
                and 2 * segment.half_width <= _MOST_STRETCH * column.natural
            ):
                column.share("width", 2 * segment.half_width)
        if item.stack or item.row or item.residual:
            self._finish_group(segment, item)
        if item.wired is not True:
            segment.inlets = [
                port._replace(is_wired=port.is_wired and item.wired == "in") for port in segment.inlets
            ]
            segment.outlets = [
                port._replace(is_wired=port.is_wired and item.wired == "out") for port in segment.outlets
            ]
        if marks := self.marks.get(item.id):
            self._draw_marks(segment, item, marks)
        if item.shape and item.shape.lines:
            self._draw_shape(segment, item)
        return segment

    def _draw_marks(self, segment: Segment, item: Item, marks: list[Mark]) -> None:
        from attnfig.layout.relations.marks import with_marks

        ports = [*segment.inlets * item.implied[0], *segment.outlets * item.implied[1]]
        coming = [self.axes.box(port.u, port.u, -_FAR, _FAR) for port in ports]
        free, drawn = self.axes.flanks[1] if ports else None, Frame(segment.items())
        coming += straight_runs(self.reserve.crossings, drawn)
        marked = with_marks(drawn, marks, self.context, free, coming)
        segment.redraw(())
        segment.draw(item for item in marked.items if any(leaves([item])))

    def _keep_lanes_straight(self, item: Item, feed: list[Port], column: Column) -> None:
        """Cells with as many lanes have one pitch, all along a column."""
        axis = 0 if self.axes.horizontal else 1
        cells = self.leaves.cells(item)
        coming = min((b.u - a.u for a, b in pairwise(feed)), default=0) * (len(feed) == cells.shape[axis])
        pitch = column.share(("pitch", cells.shape[axis]), max(coming, cells.pitch(axis)))
        if pitch > cells.pitch(axis) + 0.01:
            self.leaves.set_pitch(item, axis, pitch)

    def _finish_group(self, segment: Segment, item: Item) -> None:
        """Gives a stack, a row or a residual its name and its frame in the tree."""
        context, axes = self.context, self.axes
        around = axes.box(segment.low, segment.high, segment.start, segment.end)
        segment.core = segment.core if item.framed else around
        if label := (context.label_of(item.id, item.label) if item.label else None):
            side = name_side(item, axes, self.ports.edges)
            name = Frame(name_beside(label, segment.core, around, side, context))
            ports = {
                axes.behind: segment.inlets * item.implied[0],
                axes.ahead: segment.outlets * item.implied[1],
            }.get(side)
            if ports and name.items:
                # It steps aside for the wires.
                low = axes.place(Point(*extent([name])[:2]))[0]
                name = name.moved(*axes.point(ports[-1].u + 4 - low, 0))
            segment.draw(name.items)
        look = context.look_of(item.id if item.framed else None, item)
        if look.faded:
            segment.redraw(faded(Frame(segment.items()), context).items)
        if is_public(item.id):
            segment.enclose(
                Frame((), item.id, item.id, item.mark, look.paint, waits=item.framed or bool(label))
            )

    def _laid_branches(self, row: Item, n_wires: int) -> list[Segment | None]:
        """Remembered, or nested rows would be laid out again for every pass of every column round them."""
        if row.id not in self._branches:
            branches = [branch for branch in row.children if not branch.ellipsis]
            columns = self.sizes.columns(
                branches, level=not {"center", "end"} & {*row.align}, alike=not row.is_level
            )
            if row.is_level:
                self._level.update(_unlike(branches))
            feed = [Port(0, 0)] if n_wires else []
            laid = {b.id: self._column(b, feed, column) for b, column in zip(branches, columns, strict=True)}
            if len(laid) > 1 and n_wires in (1, len(laid)):
                # One wire fans out to a row inside the row as it does to the rest, along one bar.
                for branch in (b for b in branches if n_wires > 1 or not b.in_order()[0].row):
                    laid[branch.id] = self._with_one_inlet(laid[branch.id])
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
        if len(segment.inlets) == 1 or not any(port.is_wired for port in segment.inlets):
            return segment
        fanned = self._joint(-6, -9)
        fanned.head = segment.head + self.linker.append(fanned, segment)[1]
        fanned.start += 4
        return fanned

    def _extend(self, stack: Segment, group: Item, column: Column) -> None:
        """By all but the first of the group's items."""
        for before, item in pairwise(group.children):
            segment = self._segment(item, stack.outlets, column)
            n_wires, n_inputs = (
                sum(port.is_wired for port in ports) for ports in (stack.outlets, segment.inlets)
            )
            if 1 < n_wires != n_inputs > 1 and len(stack.outlets) != len(segment.inlets):
                message = f"{n_wires} wires meet {n_inputs} inputs, so they are joined into one"
                self.context.report.note(
                    message, item.mark, "to pair them off, give each pair a stack in one row"
                )
            if n_wires and item.wired in (True, "in") and self.ports.is_taken(item):
                self._note_dead_end(before, item)
            if group.gap is not None:
                _, dv = self.linker.append(stack, segment, self.context.size_of(group.gap))
            elif group.residual and is_norm(before) and before is group.children[0]:
                _, dv = self.linker.attach(stack, segment)
            else:
                _, dv = self.linker.append(stack, segment)
            stack.levels = (
                stack.levels
                and segment.levels
                and [*stack.levels, *(level.moved(0, dv) for level in segment.levels)]
            )

    def _note_dead_end(self, before: Item, block: Item) -> None:
        inside = {part.id for part in before.walk()}
        if not any(wire.source in inside for wire in self.reserve.crossings):
            message = f'wires take every port of "{block.id}", so the stack has no arrow into it'
            self.context.report.note(message, block.location_of("ports"), "add a port for the stack")

    def _stack(self, item: Item, feed: list[Port], column: Column) -> Segment:
        stack = self._segment(item.children[0], feed, column)
        if item.framed and len(feed) == 1:
            stack = self._with_one_inlet(stack)
        self._extend(stack, item, column)
        stack.high += self.reserve.lanes.get(item.id, 0)
        if item.framed:
            inside = {part.id for part in item.walk()}
            is_crossed = item.implied[self.axes.ahead == "top"] or any(
                (wire.source in inside) != (wire.target in inside)
                for wire in self.reserve.crossings
                if wire.route != "zoom"
            )
            least_width = self.leaves.frame_widths.get(item.id, 0)
            draw_frame(stack, item, self.context, self._across(10, 8, 6), is_crossed, least_width)
        return stack

    def _residual(self, item: Item, column: Column) -> Segment:
        assert item.join is not None
        stack = self._joint(-6, -3)
        fork = stack.inlets[0]
        first = self._segment(item.children[0], [fork], column)
        stack.head = first.head + self.linker.append(stack, first)[1]
        self._extend(stack, item, column)
        stack.high += self.reserve.lanes.get(item.id, 0)
        join = self._segment(item.join, stack.outlets, column)
        closer = 5 if item.join.block and self.axes.horizontal else 3
        join.circle, join.before = None, join.before - closer * (len(join.inlets) == 1)
        du, dv = (self.linker.attach if is_norm(item.join) else self.linker.append)(stack, join)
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
        if item.copies and not item.children:
            step = copy_step(segment.core, self.axes.horizontal, self.context)
            gap += N_COPIES * (-step.y if self.axes.horizontal else step.x)
        label = paragraph.beside(stretch, outward, gap, self.context.theme.ink)
        segment.draw([Frame([label], item.id, pin=stretch.center)])
        segment.cover(u, u, end, end)
        segment.after = -9


def _depth(item: Item) -> int:
    """How deeply residuals nest in it."""
    return (item.residual is not None) + max(map(_depth, item.children), default=0)


def _unlike(branches: list[Item]) -> Iterator[str]:
    """The ids of the items that stand level with one of another sort."""
    for level in zip(*(branch.in_order() for branch in branches), strict=False):
        if len({item.sort for item in level}) > 1:
            yield from (item.id for item in level)
