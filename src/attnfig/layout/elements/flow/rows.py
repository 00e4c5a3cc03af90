"""Sets the laid-out branches of a row side by side."""

from __future__ import annotations

from itertools import accumulate, pairwise, product

from attnfig.layout.context import Context
from attnfig.layout.elements import nodes
from attnfig.layout.elements.flow.segment import Segment
from attnfig.layout.elements.flow.sizes import Column
from attnfig.layout.frame import Frame, extent
from attnfig.scene import Box, Point, leaves
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item

DOTS = 16.0
_CLOSER = 2.0
"""What the tightest lanes give up of their gaps, to make up for the names beside them."""


def side_by_side(
    branches: list[Segment | None],
    gaps: list[float],
    item: Item,
    column: Column,
    context: Context,
) -> Segment:
    """A branch of None is an ellipsis. `gaps` are the least room after each branch."""
    segments = [segment for segment in branches if segment]
    axes = segments[0].axes
    row = Segment(axes)
    places = _places(branches, gaps, column, is_set=item.gap is not None, tightness=context.tightness)
    shifts = {segment: -_level_of(segment, item.align) for segment in segments}
    for segment, u in zip(branches, places, strict=True):
        if segment:
            inlets, outlets = row.put(segment, u, shifts[segment])
            row.inlets, row.outlets = row.inlets + inlets, row.outlets + outlets
    levels = {segment: [level.moved(0, dv) for level in segment.levels] for segment, dv in shifts.items()}
    for number, u in enumerate(places):
        if branches[number] is None:
            # Dots are revealed with the item beside them.
            near = next(one for one in (*branches[:number][::-1], *branches[number:]) if one)
            for v in [level.v for level in next(filter(None, levels.values()), [])] or [
                (row.start + row.end) / 2
            ]:
                neighbor = min(levels[near] or near.outlets, key=lambda level: abs(level.v - v))
                dots = nodes.ellipsis(context, axes.point(u, v), OUTWARD[axes.flanks[1]])
                row.draw([Frame(dots, after=[neighbor.id or ""])])
    if column.has_lanes:
        # The block that spans the lanes is to be as wide as the widest of its rows.
        half = column.share(("edge", len(places)), max(places[0] - row.low, row.high - places[-1]))
        row.outlets = [port._replace(half_width=half) for port in row.outlets]
    row.head = min(segment.head + dv for segment, dv in shifts.items())
    # A branch's own gaps count from its own ends, which may lie well inside the row's.
    row.before = max(segment.before - (segment.start + dv - row.start) for segment, dv in shifts.items())
    row.after = max(segment.after - (row.end - segment.end - dv) for segment, dv in shifts.items())
    return row


def _level_of(segment: Segment, align: tuple[str, ...]) -> float:
    return (
        segment.end
        if "end" in align
        else (segment.start + segment.end) / 2
        if "center" in align
        else segment.head
    )


def _interlocked(one: Segment, other: Segment) -> float:
    """How near the axes of two lanes can come, if only their parts that are level must keep apart."""

    def spans(segment: Segment) -> list[Box]:
        """With x across the flow, and y along it from the segment's head."""
        boxes = (extent([leaf]) for leaf in leaves(segment.items()))
        corners = ((segment.axes.place(corner) for corner, _ in box.edges()) for box in boxes)
        return [Box.through(*(Point(u, v - segment.head) for u, v in four)) for four in corners]

    pairs = product(spans(one), spans(other))
    return max((a.right - b.left for a, b in pairs if a.top < b.bottom and b.top < a.bottom), default=0)


def _places(
    branches: list[Segment | None], gaps: list[float], column: Column, is_set: bool, tightness: float
) -> list[float]:
    """The branches' axes: a gap apart, and evenly spaced where that takes little more room.

    A row of short texts spreads out to the width of the blocks round it.
    """
    extents = [(segment.low, segment.high) if segment else (-DOTS / 2, DOTS / 2) for segment in branches]
    reaches = [high - low for (_, high), (low, _) in pairwise(extents)]
    if tightness == 1 and column.has_lanes:
        pairs = zip(pairwise(branches), reaches, strict=True)
        reaches = [min(reach, _interlocked(a, b)) if a and b else reach for (a, b), reach in pairs]
        gaps = gaps if is_set else [gap - _CLOSER for gap in gaps]
    least = 0 if is_set else column.natural / len(branches)
    steps = [max(reach + gap, least) for gap, reach in zip(gaps, reaches, strict=False)]
    if not tightness and not is_set and steps and all(branches) and max(steps) < 1.3 * min(steps):
        steps = [max(steps)] * len(steps)
    if column.has_lanes:
        steps = [column.share(("step", len(steps), n), step) for n, step in enumerate(steps)]
    return list(accumulate(steps, initial=0))
