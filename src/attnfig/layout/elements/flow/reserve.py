"""A flow's extra wires, and the room that the layout keeps free for them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.flow.segment import Axes
from attnfig.layout.frame import Frame, extent
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.relations.direct import facing
from attnfig.layout.relations.tracks import TRACK
from attnfig.scene import Box, leaves, named_shapes
from attnfig.spec.items import Item

if TYPE_CHECKING:
    from attnfig.layout.relations.links import Link

_MANY_WIRES = 40


class Crossing(NamedTuple):
    """A wire or the cone of a zoom between two items, as a grid or a ring needs to know it."""

    source: str
    target: str
    route: str
    label: Paragraph | None
    fans: bool
    """Whether it is one of many between cells, which then spread sideways."""
    to_port: bool = False


class Reserve(NamedTuple):
    ports: dict[str, dict[str, str]]
    """By block and port, the id that feeds it."""
    lanes: dict[str, float]
    """Beside a stack or a residual that holds both ends of a wire."""
    gutters: dict[str, float]
    """After a branch of a row, where a wire crosses to another."""
    crossings: list[Crossing]
    everywhere: float = 0
    """Added to every gap."""
    edges: Collection[tuple[str, str | None]] = ()
    """Each item and edge that a wire names, also through one of the item's cells."""


def trails_of(root: Item, insets: Sequence[Item]) -> dict[str, list[Item]]:
    """By id, the items that lead down to each. The items of zooms count as lying in the root."""
    trails: dict[str, list[Item]] = {}

    def visit(item: Item, trail: list[Item]) -> None:
        trails[item.id] = [*trail, item]
        for part in item.parts():
            visit(part, trails[item.id])

    visit(root, [])
    for inset in insets:
        visit(inset, [root])
    return trails


def reserves(
    trails: dict[str, list[Item]], links: list[Link], context: Context, axes: Axes
) -> Iterator[Reserve]:
    """Ever more room, to be tried until the wires and their labels fit."""
    ends = (end for link in links for end in (link.source, *link.targets))
    edges = {(end.item, end.port or end.id.rpartition(".")[2]) for end in ends}
    reserve, root = Reserve({}, {}, {}, [], edges=edges), next(iter(trails.values()))[0]
    spare_lanes: dict[str, float] = {}
    for link in links:
        labels = [paragraph for branch in link.branches if (paragraph := branch.paragraph(context))]
        room = TRACK + max((axes.size(label.width, label.height)[0] + 4 for label in labels), default=0)
        source, *targets = (trails[end.item] for end in (link.source, *link.targets))
        places = {place for target in targets for place in _places(source, target)}
        # A straight wire or a curve takes no lane.
        places = {place for place in places if place[0] or link.wire.route == "elbow"}
        # A side input stands out from its stack, so a wire to or from it has a lane already.
        has_lane = source not in targets and any(map(_ends_in_side_input, (source, *targets)))
        for is_gutter, id in places - {(False, root.id)}:
            table = reserve.gutters if is_gutter else spare_lanes if has_lane else reserve.lanes
            table[id] = table.get(id, 0) + room
        for target in link.targets:
            wire = link.wire
            is_uneven = len(wire.source) != len(wire.to) or ("*" in wire.source[0]) != ("*" in wire.to[0])
            fans = (
                "." in link.source.id
                and "." in target.id
                and bool(wire.route == "curve" or wire.mask or is_uneven)
            )
            label = max(labels, key=lambda label: label.width, default=None)
            crossing = Crossing(link.source.item, target.item, wire.route, label, fans, bool(target.port))
            reserve.crossings.append(crossing)
            if target.port:
                reserve.ports.setdefault(target.id, {})[target.port] = link.source.id
    every_lane = {id: reserve.lanes.get(id, 0) + spare_lanes.get(id, 0) for id in reserve.lanes | spare_lanes}
    lanes, gutters = (
        {id: room + 2 * TRACK for id, room in one.items()} for one in (every_lane, reserve.gutters)
    )
    # So many wires beside the blocks never fit the tighter layouts, and each try would route them all again.
    n_elbows = sum(one.route == "elbow" for one in reserve.crossings)
    has_grid = any(trail[-1].grid or trail[-1].ring or trail[-1].cells for trail in trails.values())
    is_crowded = n_elbows > max(_MANY_WIRES, len(trails)) and not has_grid
    yield from [reserve] * (not is_crowded)
    for everywhere in (16,) if is_crowded else (0, 6, 16) if lanes or gutters else (6, 16):
        yield reserve._replace(lanes=lanes, gutters=gutters, everywhere=everywhere)


def straight_runs(crossings: Iterable[Crossing], drawn: Frame) -> Iterator[Box]:
    """Of the wires to come, those between parts that face each other."""
    shapes = named_shapes([drawn])
    for one in crossings:
        may_face = one.route in ("elbow", "straight") and {one.source, one.target} <= shapes.keys()
        if may_face and (line := facing(shapes[one.source], shapes[one.target])):
            yield Box.through(*line)


def without_slack(
    reserve: Reserve, trails: dict[str, list[Item]], drawn: Frame, axes: Axes
) -> Reserve | None:
    """Less the room in framed stacks that the wires have left unused, if that is much."""
    framed = [id for id in reserve.lanes if trails[id][-1].stack and trails[id][-1].framed]
    shapes, lanes, side = named_shapes([drawn]) if framed else {}, dict(reserve.lanes), axes.flanks[1]
    for id in framed:
        frame = shapes[id].box
        inside = [box for leaf in leaves([drawn]) if frame.grown(-1).contains(box := extent([leaf]))]
        slack = getattr(frame, side) - getattr(Box.around(inside or [frame]), side) - TRACK
        if slack > TRACK:
            lanes[id] = max(0, lanes[id] - slack)
    return reserve._replace(lanes=lanes) if lanes != reserve.lanes else None


def _ends_in_side_input(trail: list[Item]) -> bool:
    return any(inner is outer.side_input for outer, inner in pairwise(trail))


def _places(one: list[Item], other: list[Item]) -> Iterator[tuple[bool, str]]:
    """From the trails that lead down to a wire's two ends: whether each place is a gutter, and its id."""
    depth = sum(a is b and bool(a.children) for a, b in zip(one, other, strict=False))
    holder = one[depth - 1]
    if (
        holder.row
        and depth < min(len(one), len(other))
        and all(trail[depth] in holder.row for trail in (one, other))
    ):
        ids = [branch.id for branch in holder.row]
        first, last = sorted(ids.index(trail[depth].id) for trail in (one, other))
        # Past a run of single items, a wire goes over or under them all and needs no gutter.
        if last - first < 2 or any(branch.children for branch in holder.row):
            yield from ((True, ids[first]), (True, ids[max(first, last - 1)]))
    else:
        yield False, holder.id
