"""Where a wire or a leader can meet a part, and how it gets out from among cells and tokens."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

from attnfig.layout.frame import Frame, Lattice, extent, has_ink
from attnfig.layout.relations.tracks import (
    ARROW_RUN,
    BEND,
    NARROW_TRACK,
    TRACK,
    Obstacle,
    Terminal,
)
from attnfig.scene import Box, Point, Shape, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD, Side, shared_length
from attnfig.scene.index import Index

# In units of wire length.
_AT_AN_AXIS, _AT_A_LABEL, _THROUGH_A_TITLE, _PAST_A_TARGET = 30.0, 75.0, 30.0, 90.0


class Terminals:
    def __init__(self, figure: Frame, obstacles: Index[Obstacle], for_wires: bool) -> None:
        """`obstacles` are the router's, so they gain each wire as it is drawn."""
        self._index, self._for_wires = obstacles, for_wires
        self._holders: dict[str | None, Box] = {}
        """For a part that lies among cells, the box round those."""
        self.free_sides: dict[str | None, Side] = {}
        """For a token in a row, the one side from which it is met."""
        self._titles = {extent([frame]) for frame in figure.frames() if frame.is_axis_title and frame.items}
        self._clearances = {id: one.clearance for id, one in named_shapes([figure]).items() if one.clearance}
        self._first_cells: dict[str | None, Box] = {}
        self._gaps: dict[str | None, Point] = {}
        """Between cells. Only a leader is thin enough to run in them."""
        self._avoided: Index[Box] = Index()
        """Heads, and cells that something points at. A leader over one would seem to mean it."""
        self._shaded = {frame.id for frame in figure.frames() if frame.scale}
        for frame in figure.frames():
            if frame.lattice and not (frame.is_block or for_wires):
                self._gaps.setdefault(frame.id, frame.lattice.gaps)
                for tile in frame.tiles():
                    self._hold(tile, frame.lattice)
            if frame.lattice and frame.is_block:
                self._first_cells[frame.id] = frame.lattice.cell(0, 0)
            if frame.lattice and frame.lattice.free_side:
                self.free_sides |= dict.fromkeys(named_shapes([frame]), frame.lattice.free_side)
            if frame.lattice or frame.scale:
                shapes = named_shapes([frame])
                box = (
                    frame.lattice.box if frame.lattice else Box.around(shape.box for shape in shapes.values())
                )
                inner = (id for id in shapes if id != frame.id and (for_wires or "." in id))
                self._holders = dict.fromkeys(inner, box) | self._holders
        for frame in () if for_wires else figure.frames():
            if frame.outlines and any(map(has_ink, leaves([frame]))):
                box = named_shapes([frame])[frame.outlines].box
                self._avoided.add(box, box)

    def _hold(self, tile: Frame, grid: Lattice) -> None:
        """A leader leaves a head of a grid as it does a cell of a table, in the gaps."""
        assert tile.lattice
        gap = grid.cell(0, 0).width - tile.lattice.box.width
        self._gaps[tile.id] = Point(gap, gap)
        self._avoided.add(inside := tile.lattice.box.grown(-1), inside)
        self._holders.setdefault(tile.id, grid.box.grown(-gap / 2))

    def of(self, shape: Shape, side: Side, cost: float = 0) -> list[Terminal]:
        """Where a wire can meet that side of a shape."""
        if shape.id in self.free_sides:
            # Beside the middle is for a second wire.
            beside = min(
                4, (shape.box.height if OUTWARD[self.free_sides[shape.id]].x else shape.box.width) / 2
            )
            return [self._way_from_token(shape, side, d, cost + 150 * bool(d)) for d in (0, -beside, beside)]
        if holder := self._holders.get(shape.id):
            return [*self._ways_out(shape, side, Box.around([holder, shape.box]), cost)]
        if not self._for_wires or getattr(shape.clearance or shape.box, side) == getattr(shape.box, side):
            return _along_side(shape, side, cost)
        # A bare side is better than one with labels, and a wire that ends at an axis title seems to name it.
        shape = shape._replace(box=shape.box._replace(**{side: getattr(shape.clearance, side)}))
        found = _along_side(shape, side, cost + (_AT_AN_AXIS if shape.id in self._shaded else _AT_A_LABEL))
        if not self.is_at_title(found[0].point):
            return found
        # Beside the title it ends in the open, so it takes a long last run to show what it points at.
        run = [ARROW_RUN * step for step in OUTWARD[side]]
        return [
            Terminal(
                one.point.moved(*run),
                side,
                one.id,
                one.cost + 300 * self.is_at_title(one.point),
                (one.point,),
            )
            for one in found
            if not one.rim
        ]

    def is_at_title(self, point: Point) -> bool:
        return any(map(Box.at(point, 9, 9).overlaps, self._titles))

    def _way_from_token(self, token: Shape, side: Side, along: float, cost: float) -> Terminal:
        """From the middle of its free side, straight out past the longer tokens."""
        free = self.free_sides[token.id]
        start = token.box.anchor(free, along)
        way = self._way_out(token, [start], free, self._holders.get(token.id, token.box), cost)
        if side == free:
            return way
        if self._for_wires or side == OPPOSITE[free]:
            return Terminal(token.box.anchor(side), side, token.id, cost + 900)
        corner = way.point.moved(*(NARROW_TRACK * step for step in OUTWARD[free]))
        return Terminal(corner, side, token.id, way.cost + 2 * BEND, (start,))

    def _ways_out(self, cell: Shape, side: Side, holder: Box, cost: float) -> Iterator[Terminal]:
        """Across the other cells from the middle of an edge, and between them if text is in the way.

        `side` is the edge for a wire, and for a leader the way that it goes.
        """
        box = cell.box

        def is_outer(edge: Side) -> bool:
            return bool(abs(getattr(box, edge) - getattr(holder, edge)) < 0.1)

        def off(edge: Side, distance: float) -> Point:
            return box.anchor(edge).moved(*(distance * step for step in OUTWARD[edge]))

        # A whole row or column is met at one of its ends.
        flanks = [flank for flank in OUTWARD if flank not in (side, OPPOSITE[side])]
        if all(map(is_outer, flanks)) and cell.id in self._first_cells and box != self._first_cells[cell.id]:
            cost += 300 * (self._for_wires and not (is_outer(side) and is_outer(OPPOSITE[side])))
        # The label of a whole row or column stands for it.
        labeled = (cell.clearance or box) if self._for_wires and is_outer(OPPOSITE[side]) else box
        start = box._replace(**{side: getattr(labeled, side)}).anchor(side)
        yield self._way_out(cell, [start], side, holder, cost)
        for flank in flanks:
            # Round a corner: on the next line between cells, or else beside the border.
            edge, way = (side, flank) if self._for_wires else (flank, side)
            first = self._first_cells.get(cell.id, box)
            pitch = first.width if OUTWARD[edge].x else first.height
            gap = self._gaps.get((cell.id or "").partition(".")[0], Point(0, 0))[not OUTWARD[edge].x]
            pitch = gap / 2 if gap > 2 else pitch
            corner = off(edge, (TRACK if self._for_wires else TRACK / 2) if is_outer(edge) else pitch)
            is_between = holder.grown(-1).contains(Box.through(corner))
            corner = corner if is_between or is_outer(edge) else off(edge, 0.6 * pitch)
            is_plain = is_between or (is_outer(edge) and not self._for_wires)
            # A leader that turns beyond a neighbor seems to belong to another row or column.
            keeps_to_cell = not self._for_wires and gap <= 2 and cell.outline != "circle"
            toll = 400 if not is_plain else 150 if is_between and keeps_to_cell else 50
            yield self._way_out(cell, [off(edge, 0), corner], way, holder, cost + toll)
            # Along the line beside the cell, unless that is the matrix's own frame.
            if not is_outer(flank):
                line = {"x" if OUTWARD[flank].x else "y": getattr(box, flank)}
                corner, stub = off(side, 0)._replace(**line), off(side, 7 if self._for_wires else 3.5)
                rim = [box.center.towards(corner, box.width / 2)] * (cell.outline == "circle")
                yield self._way_out(cell, [*rim, corner], side, holder, cost + (40 if keeps_to_cell else 200))
                yield self._way_out(
                    cell, [off(side, 0), stub, stub._replace(**line)], side, holder, cost + 80
                )

    def _way_out(self, cell: Shape, rim: list[Point], way: Side, holder: Box, cost: float) -> Terminal:
        """On from the last point, until it is past the cells and the labels that it has to squeeze by."""

        def beyond(boxes: list[Box]) -> Point:
            reach = getattr(Box.around([*boxes, Box.through(rim[-1])]), way)
            return rim[-1]._replace(**{"x" if OUTWARD[way].x else "y": reach})

        outer = self._clearances.get((cell.id or "").partition(".")[0], holder)
        lane = Box.through(beyond([holder]), beyond([outer.grown(TRACK)])).grown(5)
        near = (box for box, kind in self._index.near(lane) if kind == "solid")
        end = beyond([holder, *(box for box in near if box in self._titles or outer.contains(box))])
        price = sum(self._cost_among_cells(a, b, cell.box) for a, b in pairwise((*rim, end)))
        return Terminal(end, way, cell.id, cost + price, tuple(rim))

    def _cost_among_cells(self, a: Point, b: Point, cell: Box) -> float:
        """A wire hides what it crosses. An axis title costs little, since it slides aside afterwards."""
        price = math.dist(a, b) * (3 if self._for_wires else 1)
        for box, kind in self._index.near(Box.through(a, b).grown(1)):
            is_other = kind == "solid" and not box.grown(1).contains(cell)
            is_grazed, is_cut = (is_other and box.grown(-depth).is_cut_by(a, b) for depth in (0.1, 0.7))
            is_taken = kind == "wire" and shared_length(a, b, Point(*box[:2]), Point(*box[2:]), 1) > 1
            price += (_THROUGH_A_TITLE if box in self._titles else 2000) * (
                is_cut or is_taken
            ) + 30 * is_grazed
        others = (
            box for box in self._avoided.near(Box.through(a, b).grown(1)) if not box.overlaps(cell.grown(-1))
        )
        cuts = [cut for box in others if (cut := box.grown(0.5).clipped(a, b))]
        return price + _PAST_A_TARGET * bool(cuts) + 3 * sum(math.dist(*cut) for cut in cuts)


def _along_side(shape: Shape, side: Side, cost: float = 0) -> list[Terminal]:
    """The middle of a side, and dearer places beside it for when the middle is taken."""
    box, outward = shape.box, OUTWARD[side]
    found = [Terminal(box.anchor(side), side, shape.id, cost)]
    for sign in (-1, 1):
        room = (box.height if outward.x else box.width) / 2 - 3.5
        if shape.outline != "circle" and 5.4 < room < 6:
            # A block of one line has just room for a second arrowhead, which is better than one at a corner.
            found.append(Terminal(box.anchor(side, sign * 6), side, shape.id, cost + 90))
        if shape.outline == "circle" or room < 6:
            dx, dy = (d or sign for d in outward)
            corner = box.center.moved(dx * box.width / 2, dy * box.height / 2)
            rim = box.center.towards(corner, box.width / 2) if shape.outline == "circle" else corner
            cost_there = cost + (70 if shape.outline == "circle" else 250)
            found.append(Terminal(corner.moved(5 * dx, 5 * dy), side, shape.id, cost_there, (rim,)))
        else:
            offsets = (d for d in (6, 13, 20, 27) if d <= room)
            found += (Terminal(box.anchor(side, sign * d), side, shape.id, cost + 25 + d) for d in offsets)
    return found
