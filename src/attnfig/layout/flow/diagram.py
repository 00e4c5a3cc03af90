"""A whole flow: the arranged items, then the extra wires."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attnfig.layout.checks import collisions
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.flow.arrange import Arranger
from attnfig.layout.flow.order import along_the_flow, dots_follow
from attnfig.layout.flow.piece import Axes, Piece, middle
from attnfig.layout.flow.reserve import Link, reserves
from attnfig.layout.flow.wires import Wirer
from attnfig.models.flow import DirectionName, Item
from attnfig.scene import Group, Leaf, Path, Shape
from attnfig.text.label import Label

_LONG_ROW = 4


class _Attempt(NamedTuple):
    faults: tuple[int, int]
    """Collisions, and labels that stand away from their wires."""
    whole: Piece
    parts: list[Leaf]
    extra: list[Leaf]

    @property
    def width(self) -> float:
        return extent([*self.parts, *self.extra]).width


def draw_flow(root: Item, links: list[Link], direction: DirectionName, context: Context) -> Drawing:
    """Every item has an id by now. Those of unnamed groups start with a #."""
    axes = Axes(direction)
    items = list(root.walk())
    context.prepare(
        [
            *(label for item in items for label in _labels(item)),
            *(b.label for link in links for b in link.branches),
        ]
    )
    best = _laid_out(root, links, context, axes, [])
    # The last resort for a width is to stand blocks on their ends.
    if context.tightness == 1 and best.width > context.room and (turned := [*_side_by_side(root, axes)]):
        best = min(best, _laid_out(root, links, context, axes, turned), key=lambda attempt: attempt.width)
    _, whole, parts, extra = best
    groups = (
        Group("Blocks", tuple(part for part in parts if not _is_wiring(part))),
        Group("Wires", tuple(part for part in parts if _is_wiring(part))),
        Group("Extra wires", tuple(extra)),
    )
    drawn = {part.id for part in parts if isinstance(part, Shape)}
    members = {
        item.id: [part.id for part in item.walk() if part is not item and part.id in drawn]
        for item in items
        if item.children and not item.id.startswith("#")
    }
    marks = {item.id: item.mark for item in items if item.mark}
    axis = None if axes.horizontal else (middle(whole.inlets) + middle(whole.outlets)) / 2
    drawing = Drawing(tuple(group for group in groups if group.items), axes.horizontal, members, marks, axis)
    return drawing._replace(order=tuple(along_the_flow(root, links)), follows=dots_follow(root))


def _laid_out(root: Item, links: list[Link], context: Context, axes: Axes, turned: list[Item]) -> _Attempt:
    attempts = []
    for reserve in reserves(root, links, context, axes):
        attempts.append(_attempt(Arranger(root, context, axes, reserve, turned), links))
        if attempts[-1].faults == (0, 0):
            break
    return min(attempts, key=lambda attempt: attempt.faults)


def _side_by_side(item: Item, axes: Axes, in_long_row: bool = False) -> Iterator[Item]:
    """The blocks whose widths add up: those along a sideways flow, or in a long row of an upright one."""
    if item.block is not None and (axes.horizontal or in_long_row):
        yield item
    for part in item.parts():
        if part is not item.side_input:
            yield from _side_by_side(part, axes, in_long_row or len(item.row or ()) >= _LONG_ROW)


def _attempt(arranger: Arranger, links: list[Link]) -> _Attempt:
    whole = arranger.arranged()
    parts = list(whole.items())
    if not links:
        return _Attempt((0, 0), whole, parts, [])
    wirer = Wirer(parts, arranger.ports.offsets, arranger.context, arranger.axes)
    extra = list(wirer.drawn(links))
    return _Attempt((len(collisions([*parts, *extra])), wirer.n_strays), whole, parts, extra)


def _is_wiring(part: Leaf) -> bool:
    if isinstance(part, Path):
        return part.net is not None
    return isinstance(part, Shape) and part.body == "trim" and part.owner is None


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
