"""Sets the laid-out branches of a row side by side."""

from __future__ import annotations

from itertools import accumulate, pairwise

from attnfig.layout import nodes
from attnfig.layout.context import Context
from attnfig.layout.flow.piece import Piece
from attnfig.layout.flow.sizes import Column
from attnfig.models.flow import AlignName
from attnfig.scene.geometry import OUTWARD

DOTS = 16.0


def side_by_side(
    branches: list[Piece | None], gaps: list[float], align: AlignName | None, column: Column, context: Context
) -> Piece:
    """A branch of None is an ellipsis. `gaps` are the least room after each branch."""
    pieces = [piece for piece in branches if piece]
    axes = pieces[0].axes
    row = Piece(axes)
    places = _places(branches, gaps, column, even=not context.tightness)
    shifts = {piece: -_level_of(piece, align) for piece in pieces}
    for piece, u in zip(branches, places, strict=True):
        if piece:
            inlets, outlets = row.put(piece, u, shifts[piece])
            row.inlets, row.outlets = row.inlets + inlets, row.outlets + outlets
    levels = next(([v + dv for v in piece.levels] for piece, dv in shifts.items() if piece.levels), [])
    for piece, u in zip(branches, places, strict=True):
        for v in () if piece else levels or [(row.start + row.end) / 2]:
            row.draw(nodes.ellipsis(context, axes.point(u, v), OUTWARD[axes.flanks[1]]))
    if column.has_lanes:
        # The block that spans the lanes is to be as wide as the widest of its rows.
        half = column.share(("edge", len(places)), max(places[0] - row.low, row.high - places[-1]))
        row.outlets = [port._replace(half_width=half) for port in row.outlets]
    row.head = min(piece.head + dv for piece, dv in shifts.items())
    # A branch's own gaps count from its own ends, which may lie well inside the row's.
    row.before = max(piece.before - (piece.start + dv - row.start) for piece, dv in shifts.items())
    row.after = max(piece.after - (row.end - piece.end - dv) for piece, dv in shifts.items())
    return row


def _level_of(piece: Piece, align: AlignName | None) -> float:
    return {"center": (piece.start + piece.end) / 2, "end": piece.end}.get(align or "start", piece.head)


def _places(branches: list[Piece | None], gaps: list[float], column: Column, even: bool) -> list[float]:
    """The branches' axes: a gap apart, and evenly spaced where that takes little more room.

    A row of short texts spreads out to the width of the blocks round it.
    """
    extents = [(piece.low, piece.high) if piece else (-DOTS / 2, DOTS / 2) for piece in branches]
    steps = [
        max(high - low + gap, column.natural / len(branches))
        for gap, ((_, high), (low, _)) in zip(gaps, pairwise(extents), strict=False)
    ]
    if even and steps and all(branches) and max(steps) < 1.3 * min(steps):
        steps = [max(steps)] * len(steps)
    if column.has_lanes:
        steps = [column.share(("step", len(steps), n), step) for n, step in enumerate(steps)]
    return list(accumulate(steps, initial=0))
