"""The order in which a flow's items are revealed: along the arrows, and the branches of a row together."""

from __future__ import annotations

from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING

from attnfig.spec.items import Item

if TYPE_CHECKING:
    from attnfig.layout.relations.links import Link

Order = list[tuple[str, ...]]


def along_the_flow(item: Item, links: list[Link]) -> Order:
    """Dots and the blanks at the ends of bare arrows are no step of their own."""
    if item.row:
        waiting = _waiting(item.row, links)
        turns = (
            [along_the_flow(branch, links) for branch in item.row if (branch.id in waiting) == late]
            for late in (False, True)
        )
        return [group for orders in turns for group in _together(orders, "end" in item.align)]
    if item.grid or item.ring:
        return [
            group
            for rank in _ranks(item, links)
            for group in _together([along_the_flow(one, links) for one in rank], False)
        ]
    if item.children:
        parts = [*item.children, *([item.join] if item.join else [])]
        return [group for part in parts for group in along_the_flow(part, links)]
    if item.ellipsis or (item.text is not None and not item.text.lines and not item.side_input):
        return []
    return [tuple(part.id for part in item.walk())]


def dots_follow(root: Item) -> dict[str, tuple[str, ...]]:
    """The dots in a stack come with the item before them, or else with the one after."""
    follows: dict[str, tuple[str, ...]] = {}
    for item in root.walk():
        for pair in pairwise(item.stack or item.residual or ()):
            for (dots, other), end in ((pair, 0), (pair[::-1], -1)):
                if dots.ellipsis and (order := along_the_flow(other, [])):
                    follows[dots.id] = follows.get(dots.id) or order[end]
    return follows


def _together(orders: list[Order], from_the_end: bool) -> Order:
    step = -1 if from_the_end else 1
    levels = zip_longest(*(order[::step] for order in orders), fillvalue=())
    return [tuple(id for group in level for id in group) for level in levels][::step]


def _waiting(branches: list[Item], links: list[Link]) -> set[str]:
    """The branches that read another and feed none, as a decoder does. They come after the rest."""
    branch_of = {part.id: branch.id for branch in branches for part in branch.walk()}
    ends = ((link.source, target) for link in links if not link.wire.dashed for target in link.targets)
    crossings = [
        (feeder, reader)
        for feeder, reader in ([branch_of.get(end.item) for end in pair] for pair in ends)
        if feeder and reader and feeder != reader
    ]
    return {reader for _, reader in crossings} - {feeder for feeder, _ in crossings}


def _ranks(holder: Item, links: list[Link]) -> list[list[Item]]:
    """The items of a grid or a ring, along their wires. With no wires they come row by row, or one by one."""
    number_of = {part.id: number for number, child in enumerate(holder.children) for part in child.walk()}
    pairs = {
        (number_of.get(link.source.item), number_of.get(end.item)) for link in links for end in link.targets
    }
    arcs = [(a, b) for a, b in pairs if a is not None and b is not None and a != b]
    if not arcs:
        rows = holder.grid or [[child] for child in holder.children]
        return [[item for item in row if item] for row in rows]
    ranks, waiting = [], list(range(len(holder.children)))
    while waiting:
        # A cycle starts at its first item.
        fed = {b for a, b in arcs if a in waiting}
        ready = [number for number in waiting if number not in fed] or waiting[:1]
        ranks.append([holder.children[number] for number in ready])
        waiting = [number for number in waiting if number not in ready]
    return ranks
