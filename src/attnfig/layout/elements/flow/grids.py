"""Sizes the items of a grid to one another: cells line up, blocks fill their places, trapezoids turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from attnfig.layout.elements.flow.leaves import Leaves
from attnfig.layout.elements.flow.placing import Drawn, Placed, grid_tracks, in_grid
from attnfig.layout.elements.flow.reserve import Crossing, Reserve
from attnfig.layout.elements.flow.segment import Axes
from attnfig.layout.frame import extent
from attnfig.scene import Box, Side
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item


def laid_grid(grid: Item, alone: Callable[[Item], Drawn], leaves: Leaves, reserve: Reserve) -> Drawn:
    """`alone` draws one of its items."""

    def placed() -> list[Placed]:
        return [
            Placed(item, (rows, columns), drawn[item.id], extent([drawn[item.id].frame]))
            for item, rows, columns in grid.places()
        ]

    _line_up(grid, leaves)
    leaves.ports.edges.update(_wired_edges(grid, reserve))
    drawn = {item.id: _by_its_ink(item, alone(item), leaves) for item in grid.children}
    drawn |= _by_their_paths(grid, drawn, reserve.crossings, leaves.axes)
    rows, columns = grid_tracks(grid, placed(), reserve.crossings, reserve.everywhere, leaves.context)
    for item, own_rows, own_columns in (place for place in grid.places() if place[0].block):
        wide, high = leaves.stretches(item)[:: -1 if leaves.axes.horizontal else 1]
        width = columns.length(own_columns) * (wide and not {"left", "right"} & {*item.align})
        height = rows.length(own_rows) * (
            high and len(own_rows) > 1 and not {"top", "bottom"} & {*item.align}
        )
        if width or height:
            leaves.fill(item, width, height)
            drawn[item.id] = alone(item)
    # The frames of zooms are as wide as their columns too, so that those over one another are equal.
    opened = {wire.target for wire in reserve.crossings if wire.route == "zoom"}
    for item, _, span in grid.places():
        if item.id in opened and item.stack and item.framed and not item.align:
            leaves.frame_widths[item.id] = columns.length(span)
            drawn[item.id] = alone(item)
    # Cells that span as many even columns stand each in its own.
    for item, _, span in (place for place in grid.places() if place[0].cells and not place[0].align):
        steps = [columns.start(n + 1) - columns.start(n) for n in span[:-1]]
        count, pitch = leaves.pitch(item, 1) or (0, 0)
        if count == len(span) > 2 and pitch < min(steps) > max(steps) - 0.01:
            leaves.set_pitch(item, 1, steps[0])
            drawn[item.id] = alone(item)
    # What stands beside a block has moved outwards with its edge.
    if any(item.block and item.side_input for item in grid.children):
        rows, columns = grid_tracks(grid, placed(), reserve.crossings, reserve.everywhere, leaves.context)
    return in_grid(placed(), (rows, columns))


def _by_its_ink(item: Item, drawn: Drawn, leaves: Leaves) -> Drawn:
    """Texts that are set flush share an edge, though a longer one has more slack round it."""
    if item.text is None or not {"left", "right"} & {*item.align}:
        return drawn
    return drawn._replace(
        core=Box.at(drawn.core.center, leaves.node(item).label.ink_width, drawn.core.height)
    )


def _by_their_paths(
    grid: Item, drawn: Mapping[str, Drawn], wires: Sequence[Crossing], axes: Axes
) -> Iterator[tuple[str, Drawn]]:
    """A stack that is wired to an item in line with it is centered on its main path, and not on its frame."""
    across = int(not axes.horizontal)
    places = {part.id: (item.id, spans[across]) for item, *spans in grid.places() for part in item.walk()}
    pairs = (wire[:2] for wire in wires if wire.route != "zoom" and {*wire[:2]} <= places.keys())
    in_line = {
        id for a, b in pairs if places[a][0] != places[b][0] and places[a][1] == places[b][1] for id in (a, b)
    }
    # The frame of a zoom fills its column instead.
    opened = {wire.target for wire in wires if wire.route == "zoom"}
    for item in (item for item in grid.children if not (item.align or item.id in opened)):
        core, ends = drawn[item.id].core, drawn[item.id].ends
        wired = [end.u for end in ends if end.id in in_line]
        # A row is centered on its items, and not on their names, if all of them are wired.
        if wired and (len(wired) == len(ends) if item.row else max(wired) - min(wired) < 0.01):
            u = (min(wired) + max(wired)) / 2
            half = min(abs(getattr(core, side) - u) for side in axes.flanks)
            centered = core._replace(**dict(zip(axes.flanks, (u - half, u + half), strict=True)))
            yield item.id, drawn[item.id]._replace(core=centered)


def _line_up(grid: Item, leaves: Leaves) -> None:
    """Items that share a column or a row, with as many cells along it, get their largest pitch."""
    # A square cell that grows one way also grows the other, which a second round then makes up for.
    for keeps_shape, axis in product((True, False), (1, 0)):
        alike: dict[tuple[range, int], list[tuple[Item, float]]] = {}
        for item, *spans in grid.places():
            found = None if item.align else leaves.pitch(item, axis)
            if found and (found[0] > 1 or item.sort == "cells"):
                alike.setdefault((spans[axis], found[0]), []).append((item, found[1]))
        for (_, count), peers in alike.items():
            largest = max(pitch for _, pitch in peers)
            for item in (item for item, pitch in peers if pitch < largest - 0.01):
                leaves.set_pitch(item, axis, largest, keeps_shape and count > 1)


def turn_trapezoids(grid: Item, leaves: Leaves, wires: Sequence[Crossing]) -> None:
    """A grid has no flow of its own, so each follows its wires, if those that run straight all agree."""
    places = _places(grid)
    for item in grid.children:
        if item.block and leaves.node(item).look.form in ("narrowing", "widening"):
            own = (wire for wire in wires if item.id in wire[:2] and {*wire[:2]} <= places.keys())
            pairs = [(places[wire.source], places[wire.target]) for wire in own]
            straight = {_way(*pair) for pair in pairs} - {None}
            # If none runs straight, those that go up or down decide.
            ways = straight or {_way(one, (other[0], one[1])) for one, other in pairs} - {None}
            if len(ways) == 1 and (ahead := ways.pop()):
                leaves.face(item, ahead)


def _wired_edges(grid: Item, reserve: Reserve) -> Iterator[tuple[str, Side]]:
    """The edges of named items that wires are likely to meet, unless the wires name edges themselves."""
    places = _places(grid)
    alone = {item.id for item in grid.children}
    with_edges = {id for id, edge in reserve.edges if edge in OUTWARD}
    named = {part.id for part in grid.walk() if part.label} - with_edges
    for wire in (wire for wire in reserve.crossings if {*wire[:2]} <= places.keys() and wire.route != "zoom"):
        for own, other in (ends for ends in (wire[:2], wire[1::-1]) if ends[0] in named):
            spans = zip(places[own], places[other], strict=True)
            are_next = any(a.stop == b.start or b.stop == a.start for a, b in spans)
            side = _way(places[own], places[other]) if are_next else None
            # Unless it faces a neighbor, a wire may take either flank.
            sides: list[Side] = [side] if side and (OUTWARD[side].y or own in alone) else ["left", "right"]
            yield from ((own, one) for one in sides)


def _places(grid: Item) -> dict[str, tuple[range, range]]:
    """By id, the rows and the columns that each part lies in, however deep in its item."""
    return {part.id: (rows, columns) for item, rows, columns in grid.places() for part in item.walk()}


def _way(source: tuple[range, range], target: tuple[range, range]) -> Side | None:
    same_row, same_column = (bool({*one} & {*other}) for one, other in zip(source, target, strict=True))
    if same_row == same_column:
        return None
    if same_row:
        return "right" if target[1].start > source[1].start else "left"
    return "bottom" if target[0].start > source[0].start else "top"
