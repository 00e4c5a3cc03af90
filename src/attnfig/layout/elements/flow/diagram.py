"""A whole flow: the arranged items, then the extra wires."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.flow.arrange import Arranger
from attnfig.layout.elements.flow.order import along_the_flow
from attnfig.layout.elements.flow.reserve import Reserve, reserves
from attnfig.layout.elements.flow.segment import Axes, middle
from attnfig.layout.frame import Frame, extent
from attnfig.layout.passes.checks import collisions
from attnfig.layout.passes.fitting import in_turn
from attnfig.layout.passes.parts import Parts
from attnfig.layout.relations.links import Link, resolved
from attnfig.layout.relations.wires import Wirer
from attnfig.spec.items import DirectionName, Item
from attnfig.text.label import Label

_LONG_ROW = 4


class FlowElement(NamedTuple):
    root: Item
    """Every item has an id. Those of unnamed groups are private."""
    links: list[Link]
    direction: DirectionName
    removed: list[str]
    """The ids that are edited, and are no longer there."""

    def layout(self, context: Context) -> Frame:
        context.applied.update((id, "remove") for id in self.removed)
        axes = Axes(self.direction)
        labels = (label for item in self.root.walk() for label in _labels(item))
        context.prepare([*labels, *(branch.label for link in self.links for branch in link.branches)])
        best = self._with_room_for_wires(axes, [], context)
        # The last resort for a width is to stand blocks on their ends.
        if (
            context.tightness == 1
            and extent([best]).width > context.room
            and (turned := [*_side_by_side(self.root, axes)])
        ):
            best = min(
                best,
                self._with_room_for_wires(axes, turned, context),
                key=lambda frame: extent([frame]).width,
            )
        return replace(best, horizontal=axes.horizontal, order=along_the_flow(self.root, self.links))

    def _with_room_for_wires(self, axes: Axes, turned: list[Item], context: Context) -> Frame:
        def attempt(reserve: Reserve) -> tuple[tuple[int, int], Frame]:
            """With its number of collisions, and of labels that stand away from their wires."""
            whole = Arranger(self.root, context, axes, reserve, turned).arranged()
            frame = Frame(
                whole.items(),
                axis=None if axes.horizontal else (middle(whole.inlets) + middle(whole.outlets)) / 2,
            )
            if not self.links:
                return (0, 0), frame
            links = resolved(self.links, parts := Parts(frame, context))
            wirer = Wirer(parts.frame, context, axes.ahead)
            frame = parts.frame.plus(wirer.drawn(links))
            return (len(collisions([frame])), wirer.n_strays), frame

        tried = in_turn(attempt, reserves(self.root, self.links, context, axes), lambda one: one[0] == (0, 0))
        return min(tried, key=lambda one: one[0])[1]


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
