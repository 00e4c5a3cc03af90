"""Orders a scene for source that can be rearranged, in which each position is written once.

What lies in a part is drawn in a scope whose origin is the part's node, so it moves with that node.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from attnfig.backends.belonging import with_belonging
from attnfig.backends.wiring import Anchor, Crossing, Place, Stop, Wiring, is_attached
from attnfig.scene import Box, Leaf, Path, Point, Shape, Style
from attnfig.scene.overlays import Entry


class Declaration(NamedTuple):
    """Names a place and draws nothing. TikZ and CeTZ know a node only from the line that names it."""

    id: str
    place: Place
    node: Shape | None = None
    """If it has a size."""


class Hung(NamedTuple):
    """A wire with its stops, or a shape whose center is the one stop."""

    leaf: Path | Shape
    stops: Sequence[Stop]


class Step(NamedTuple):
    item: Leaf | str | Declaration | Hung
    frames: frozenset[int]
    scopes: tuple[str, ...]
    """The ids of their nodes, the outermost first. A container's own node lies in the container's scope."""


def steady_nodes(entries: Sequence[Entry]) -> dict[str, Shape]:
    """The named shapes that are in the same place in all frames that show them.

    One with no area is the free end of a wire. That is no node to the author, and hangs on the other end.
    """
    versions = defaultdict(list)
    for item, _, _ in entries:
        if isinstance(item, Shape) and item.id and has_area(item):
            versions[item.id].append(item)
    return {id: shapes[-1] for id, shapes in versions.items() if len({s.box for s in shapes}) == 1}


def has_area(shape: Shape) -> bool:
    return shape.box.width > 0 and shape.box.height > 0


class Scopes:
    def __init__(self, entries: Sequence[Entry], nodes: Mapping[str, Shape], frames: frozenset[int]) -> None:
        self._entries = entries = [*with_belonging(entries, nodes)]
        self._all_frames = frames
        named = {
            item.id: (when, owners)
            for when, (item, _, owners) in reversed([*enumerate(entries)])
            if isinstance(item, Shape) and item.id and item.id in nodes
        }
        holders = {owner for id, (_, owners) in named.items() for owner in owners if owner != id}
        self.nodes = {**_origins(entries, holders - set(nodes)), **nodes}
        self.containers = holders & set(self.nodes)
        """The parts that hold other nodes."""
        self._owners = {id: owners for entry in entries for id, owners in _with_parents(entry.owners)}
        self._owners |= {id: owners[: (*owners, id).index(id)] for id, (_, owners) in named.items()}
        self.wiring = Wiring(
            {
                when: e.item
                for when, e in enumerate(entries)
                if isinstance(e.item, Path) and is_attached(e.item)
            },
            [e.item.box.center for e in entries if isinstance(e.item, Shape) and e.item.body == "joint"],
            nodes,
            {id: when for id, (when, _) in named.items()},
        )
        self._known: set[str] = set()

    def steps(self) -> Iterator[Step]:
        for item, frames, owners in self._entries:
            scopes = tuple(id for id in owners if id in self.nodes)
            stops = []
            if isinstance(item, Shape) and not has_area(item):
                continue
            if isinstance(item, Shape) and item.id in self.nodes:
                if frames == self._all_frames and item.id not in self._known:
                    home = self._scopes_of(item.id)
                    yield from self._declare(*(id for id in home if id != item.id))
                    self._known.add(item.id)
                    yield Step(item, frames, home)
                    continue
                yield from self._declare(item.id)
                if not (item.label or item.style.fill or item.style.stroke):
                    continue
                stops = [Stop(item.box.center, Anchor(item.id))]
            elif isinstance(item, Path) and is_attached(item):
                stops = self.wiring.stops(item)
            elif (
                isinstance(item, Shape)
                and item.body == "joint"
                and (place := self.wiring.place(item.box.center))
            ):
                stops = [Stop(item.box.center, place)]
            if stops or isinstance(item, str):
                # These have no position of their own, so they need not enter a part's scope.
                scopes = tuple(id for id in scopes if id in self.containers)
            yield from self._declare(*scopes)
            yield from self._declare(*(id for stop in stops for id in _ids(stop.place)), within=scopes)
            yield Step(
                Hung(item, stops) if stops and isinstance(item, Path | Shape) else item, frames, scopes
            )

    def _scopes_of(self, id: str) -> tuple[str, ...]:
        return (*(owner for owner in self._owners[id] if owner in self.nodes), *{id} & self.containers)

    def _declare(self, *ids: str, within: tuple[str, ...] = ()) -> Iterator[Step]:
        """Those that are not known yet, each after what it hangs on."""
        for id in ids:
            if id in self._known:
                continue
            self._known.add(id)
            if node := self.nodes.get(id):
                yield from self._declare(*self._scopes_of(id))
                declaration = Declaration(id, node.box.center, node if has_area(node) else None)
                yield Step(declaration, self._all_frames, self._scopes_of(id))
            else:
                place = self.wiring.coordinates[id]
                yield from self._declare(*_ids(place), within=within)
                yield Step(Declaration(id, place), self._all_frames, within)


def _ids(place: Place) -> list[str]:
    if isinstance(place, Point):
        return []
    return [anchor.id for anchor in place] if isinstance(place, Crossing) else [place.id]


def _with_parents(owners: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    return ((id, owners[:depth]) for depth, id in enumerate(owners))


def _origins(entries: Sequence[Entry], ids: set[str]) -> dict[str, Shape]:
    """A point at the bottom left of each of these parts, which have no node, if it is drawn in one run."""
    leaves = [(item, ids.intersection(owners)) for item, _, owners in entries if not isinstance(item, str)]
    runs = Counter(
        id for before, now in pairwise([set(), *(ids for _, ids in leaves)]) for id in now - before
    )
    boxes: defaultdict[str, list[Box]] = defaultdict(list)
    for leaf, owners in leaves:
        for id in sorted(owners):
            boxes[id] += [leaf.box] * (runs[id] == 1)
    bounds = {id: Box.around(found) for id, found in boxes.items() if len(found) > 1}
    corners = {id: Point(box.left, box.bottom) for id, box in bounds.items()}
    return {id: Shape(id, Box.through(corner), Style("origin")) for id, corner in corners.items()}
