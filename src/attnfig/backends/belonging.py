"""Finds the node that a leaf should move with, where the groups of the scene do not say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from attnfig.backends.wiring import is_attached
from attnfig.scene import Box, Path, Point, Shape
from attnfig.scene.index import Index
from attnfig.scene.overlays import Entry

_ARROW_GAP = 6.0
"""The most that an arrow between two matrices stands off from them."""


def with_belonging(entries: Sequence[Entry], nodes: Mapping[str, Shape]) -> Iterator[Entry]:
    entries = [_apart(entry, nodes) for entry in entries]
    homes: Index[tuple[Shape, tuple[str, ...]]] = Index()
    for item, _, owners in entries:
        if isinstance(item, Shape) and item.id in nodes and (item.clearance or item.body == "solid"):
            homes.add(item.clearance or item.box, (item, owners))

    def met_at(point: Point) -> str | None:
        near = (node for node, _ in homes.near(Box.through(point).grown(_ARROW_GAP)) if node.body == "solid")
        return next((node.id for node in near if _is_just_outside(point, node.box)), None)

    def ends_of(path: Path) -> list[str | None]:
        """Arrows between the terms of an equation are no wires to the layout, and so name no ends."""
        is_like_a_wire = path.is_wire and (path.arrow or path.style.name == "wire")
        return [met_at(path.points[0]), met_at(path.points[-1])] if is_like_a_wire else []

    for entry in entries:
        item, _, owners = entry
        has_own_place = (isinstance(item, Shape) and item.id) or (
            isinstance(item, Path) and is_attached(item)
        )
        if isinstance(item, str) or has_own_place or (owners and owners[-1] in nodes):
            yield entry
        elif isinstance(item, Path) and any(ids := ends_of(item)):
            yield entry._replace(item=item._replace(start=ids[0], end=ids[1]))
        else:
            # The axes of a matrix are parts of their own, but lie in the room that it keeps for its labels.
            box, known = item.box, {owner for owner in owners if owner in nodes}
            holders = (
                node.id
                for node, around in homes.near(box)
                if node.id and node.clearance and node.clearance.grown(1).contains(box) and known <= {*around}
            )
            holder = next((id for id in holders if id not in owners), None)
            yield entry._replace(owners=(*owners, holder)) if holder else entry


def _is_just_outside(point: Point, box: Box) -> bool:
    spot = Box.through(point)
    return box.grown(_ARROW_GAP).contains(spot) and not box.grown(-0.1).contains(spot)


def _apart(entry: Entry, nodes: Mapping[str, Shape]) -> Entry:
    """A matrix that an equation shows again is of the same part as the first, but has its own place."""
    repeated = {
        outer
        for outer, inner in pairwise(entry.owners)
        if inner.startswith(f"{outer} ") and inner in nodes and nodes[inner].body == "solid"
    }
    return entry._replace(owners=tuple(owner for owner in entry.owners if owner not in repeated))
