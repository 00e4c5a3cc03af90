"""A whole flow: the arranged items, then the extra wires."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.layout.checks import collisions
from attnfig.layout.context import Context, Drawing
from attnfig.layout.flow.arrange import Arranger
from attnfig.layout.flow.piece import Axes, middle
from attnfig.layout.flow.wires import Link, Wirer, extra_gaps, reserve_for
from attnfig.models.flow import DirectionName, Item
from attnfig.scene import Group, Leaf, Path, Shape
from attnfig.text.label import Label


def draw_flow(root: Item, links: list[Link], direction: DirectionName, context: Context) -> Drawing:
    """Every item has an id by now. Those of unnamed groups start with a #."""
    axes = Axes(direction)
    items = list(root.walk())
    context.prepare([*(label for item in items for label in _labels(item)), *(link.label for link in links)])
    reserve = reserve_for(root, links, context, axes)
    extra: list[Leaf] = []
    for room in extra_gaps(links, context):
        arranger = Arranger(root, context, axes, reserve._replace(everywhere=room))
        whole = arranger.arranged()
        parts = list(whole.items())
        if not links:
            break
        wirer = Wirer(parts, arranger.leaves.port_offsets, context, axes)
        extra = list(wirer.drawn(links))
        if not (wirer.cramped or collisions([*parts, *extra])):
            break
    groups = (
        Group("Blocks", tuple(part for part in parts if not _is_wiring(part))),
        Group("Wires", tuple(part for part in parts if _is_wiring(part))),
        Group("Extra wires", tuple(extra)),
    )
    members = {
        item.id: [part.id for part in item.walk() if part is not item and _has_shape(part)]
        for item in items
        if item.children and not item.id.startswith("#")
    }
    marks = {item.id: item.mark for item in items if item.mark}
    axis = None if axes.horizontal else (middle(whole.inlets) + middle(whole.outlets)) / 2
    return Drawing(tuple(group for group in groups if group.items), axes.horizontal, members, marks, axis)


def _has_shape(item: Item) -> bool:
    return item.framed or not (item.children or item.ellipsis)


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
