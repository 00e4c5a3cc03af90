"""A whole flow: the arranged items, then the extra wires."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.flow.arrange import Arranger
from attnfig.layout.elements.flow.order import along_the_flow
from attnfig.layout.elements.flow.reserve import Crossing, Reserve, reserves, trails_of, without_slack
from attnfig.layout.elements.flow.segment import Axes, middle
from attnfig.layout.frame import Frame, extent
from attnfig.layout.passes.checks import collisions
from attnfig.layout.passes.fitting import in_turn
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.copy_wires import with_copy_wires
from attnfig.layout.relations.links import Branch, Link, trees
from attnfig.layout.relations.trapezoids import reaching_trapezoids
from attnfig.spec.items import DirectionName, Item
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.relations import Mark, Zoom

_LONG_ROW = 4


class _Tried(NamedTuple):
    faults: tuple[int, int]
    """The number of collisions, and of labels that stand away from their wires."""
    frame: Frame
    reserve: Reserve


class FlowElement(NamedTuple):
    root: Item
    """Every item has an id. Those of unnamed groups are private."""
    direction: DirectionName = "up"
    branches: Sequence[Branch] = ()
    marks: Sequence[Mark] = ()
    zooms: Sequence[Zoom] = ()
    removed: Sequence[str] = ()
    """The ids that are edited, and are no longer there."""
    remarks: Sequence[str] = ()

    def layout(self, context: Context) -> Frame:
        context.applied.update((id, "remove") for id in self.removed)
        axes, links = Axes(self.direction), trees(self.branches)
        labels = (
            label for item in self._insets(self.root) for part in item.walk() for label in _labels(part)
        )
        context.prepare([*labels, *(branch.label for branch in self.branches)])
        best = self._with_room_for_wires(axes, links, [], context)
        # The last resort for a width is to stand blocks on their ends.
        if (
            context.tightness == 1
            and extent([best]).width > context.room
            and (turned := [*_side_by_side(self.root, axes)])
        ):
            best = min(
                best,
                self._with_room_for_wires(axes, links, turned, context),
                key=lambda frame: extent([frame]).width,
            )
        return replace(
            with_copy_wires(reaching_trapezoids(best), context.theme),
            remarks=self.remarks,
            order=[group for item in self._insets(self.root) for group in along_the_flow(item, links)],
        )

    def _insets(self, *others: Item) -> list[Item]:
        return [*others, *(zoom.to for zoom in self.zooms if isinstance(zoom.to, Item))]

    def _with_room_for_wires(
        self, axes: Axes, links: list[Link], turned: list[Item], context: Context
    ) -> Frame:
        trails = trails_of(self.root, self._insets())
        marks: dict[str, list[Mark]] = {}
        for mark in self.marks:
            marks.setdefault(
                _holder([trails.get(End(name).item, []) for name in mark.at], self._insets()), []
            ).append(mark)

        cones = [
            Crossing(End(zoom.at).item, End(zoom.to).item, "zoom", None, False)
            for zoom in self.zooms
            if isinstance(zoom.to, str)
        ]

        def attempt(reserve: Reserve, nudges: Sequence[str] = ()) -> _Tried:
            with_cones = reserve._replace(crossings=[*reserve.crossings, *cones])
            arranger = Arranger(self.root, context, axes, with_cones, turned, marks)
            whole = arranger.arranged(self.root)
            is_centered = axes.horizontal or not (self.root.stack or self.root.row) or self.zooms
            axis = None if is_centered else (middle(whole.inlets) + middle(whole.outlets)) / 2
            frame = Frame(whole.items(), axis=axis, horizontal=axes.horizontal)
            if nudges:
                from attnfig.layout.passes.edits import edited

                frame = edited(frame, [(id, id) for id in nudges], context, only="nudge")
            if self.zooms:
                from attnfig.layout.relations.zooms import with_zooms

                insets = {id(item): Frame(arranger.arranged(item).items()) for item in self._insets()}
                frame = with_zooms(frame, [(zoom, insets.get(id(zoom.to))) for zoom in self.zooms], context)
            if "" in marks:
                from attnfig.layout.relations.marks import with_marks

                frame = with_marks(frame, marks[""], context)
            if not self.branches:
                return _Tried((0, 0), frame, reserve)
            from attnfig.layout.relations.wires import with_wires

            frame, n_strays = with_wires(
                frame, self.branches, context, axes.ahead, _unordered(self.root, *self._insets())
            )
            return _Tried((len(collisions([frame])), n_strays), frame, reserve)

        tried = in_turn(attempt, reserves(trails, links, context, axes), lambda one: not any(one.faults))
        best = min(tried, key=lambda one: one.faults)
        if snug := without_slack(best.reserve, trails, best.frame, axes):
            best = min(attempt(snug), best, key=lambda one: one.faults)
        if self.branches or self.zooms:
            # A nudge has no say in the room, but wires and cones are drawn to where it leaves a part.
            own = {item.id for part in self.root.parts() for item in part.walk()}
            nudges = [id for id, edit in context.edits.items() if edit.nudge and id in own]
            nudges = [id for id in nudges if id in best.frame.parts()]
            context.applied.difference_update((id, "nudge") for id in nudges)
            best = attempt(best.reserve, nudges) if nudges else best
            context.applied.update((id, "nudge") for id in nudges)
        return best.frame


def _holder(trails: list[list[Item]], insets: list[Item]) -> str:
    """The innermost item that is laid out with all these in it, and so can make room. Empty if none is."""
    shared: list[Item] = [
        items[0] for items in zip(*trails, strict=False) if all(item is items[0] for item in items)
    ]
    if len(shared) == 1 and any(trail[1] is inset for trail in trails if trail[1:] for inset in insets):
        return ""
    for outer, inner in pairwise(shared):
        if inner is outer.side_input:
            return outer.id
    return shared[-1].id if shared else ""


def _unordered(*roots: Item) -> set[str]:
    """The items that stand in a grid or a ring, alone or in a row, where wires keep to no direction."""
    holders = (item for root in roots for item in root.walk() if item.grid or item.ring)
    return {
        item.id
        for holder in holders
        for item in (holder, *holder.children, *(one for child in holder.children for one in child.row or ()))
        if item is not holder or not any(holder.implied)
    }


def _side_by_side(item: Item, axes: Axes, in_long_row: bool = False) -> Iterator[Item]:
    """The blocks whose widths add up: those along a sideways flow, or in a long row of an upright one."""
    if item.block is not None and (axes.horizontal or in_long_row):
        yield item
    for part in item.parts():
        if part is not item.side_input:
            yield from _side_by_side(part, axes, in_long_row or len(item.row or ()) >= _LONG_ROW)


def _labels(item: Item) -> Iterator[Label | None]:
    yield from (
        item.text,
        item.block,
        item.subtitle,
        item.shape,
        item.title and item.title.bolded(),
        *item.ports.values(),
    )
    if isinstance(item.op, Label):
        yield item.op
