"""A zoom: a frame round what a part holds, and a cone from the part to that frame."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.dress import outside
from attnfig.layout.frame import Frame, extent, has_ink, is_public
from attnfig.layout.passes.parts import Parts
from attnfig.layout.relations.direct import gaps_between
from attnfig.scene import Box, Item, Path, Point, Shape, Side, Strokes, Style, Text, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.spec.nodes import mark_of

if TYPE_CHECKING:
    from attnfig.spec.relations import Zoom

_PAD, _SHORTEST_CONE = 7.0, 14.0


class _Inset(NamedTuple):
    zoom: Zoom
    frame: Frame
    sources: list[str]
    source: Box
    side: Side

    @property
    def box(self) -> Box:
        return extent([self.frame]).grown(0 if _own_frame(self.frame) else _PAD)


def with_zooms(figure: Frame, zooms: Sequence[tuple[Zoom, Frame | None]], context: Context) -> Frame:
    """Each comes with the item to place, or with None if its `to` names a part that has its place."""
    waiting = [(zoom, inset) for zoom, inset in zooms if inset]
    while waiting:
        # A zoom into the item of another comes in a later round.
        ready = [one for one in waiting if one[0].at.partition(".")[0] in figure.parts()] or waiting
        waiting = [one for one in waiting if not any(one is other for other in ready)]
        parts, insets = Parts(figure, context), []
        for zoom, frame in ready:
            if sources := _sources(zoom, parts):
                source = _box_of(sources, parts.frame)
                insets.append(
                    _Inset(zoom, frame, sources, source, zoom.side or _clearest_side(figure, source))
                )
        figure = parts.frame
        for side in OUTWARD:
            for inset in _in_a_row(
                [inset for inset in insets if inset.side == side], extent([figure]), context
            ):
                figure = _with_inset(figure, inset, context)
    for zoom in (zoom for zoom, inset in zooms if not inset):
        figure = _to_part(figure, zoom, context)
    return figure


def _sources(zoom: Zoom, parts: Parts) -> list[str]:
    return [parts.shape_of(end.id) for end in parts.pointed_at(zoom.at)]


def _box_of(ids: Sequence[str], figure: Frame) -> Box:
    """With any copies behind them."""
    own = leaves(frame for id in ids for frame in figure.parts().get(id, ()))
    copies = [leaf.box for leaf in own if isinstance(leaf, Shape) and leaf.body == "copy"]
    return Box.around([*copies, *(shape.box for id, shape in named_shapes([figure]).items() if id in ids)])


def _in_a_row(insets: list[_Inset], whole: Box, context: Context) -> Iterator[_Inset]:
    """Beyond the figure, in the order of their parts, and as nearly level with those as they can be."""
    if not insets:
        return
    side = insets[0].side
    axis, gap = (1, context.h_gap(24, 10)) if OUTWARD[side].x else (0, context.v_gap(24, 12))
    insets = sorted(insets, key=lambda inset: inset.source.center[axis])
    sizes = [inset.box[axis + 2] - inset.box[axis] for inset in insets]
    span = Box(whole[axis], 0, whole[axis + 2], 0)
    wanted = [
        span.center_within(one.source.center[axis], size) for one, size in zip(insets, sizes, strict=True)
    ]
    centers = wanted[:1]
    for center, (before, size) in zip(wanted[1:], pairwise(sizes), strict=True):
        centers.append(max(center, centers[-1] + (before + size) / 2 + _PAD))
    back = (sum(centers) - sum(wanted)) / len(centers)
    for inset, center in zip(insets, centers, strict=True):
        along = center - back - inset.box.center[axis]
        away = getattr(whole, side) + sum(OUTWARD[side]) * gap - getattr(inset.box, OPPOSITE[side])
        yield inset._replace(frame=inset.frame.moved(*((away, along) if axis else (along, away))))


def _with_inset(figure: Frame, inset: _Inset, context: Context) -> Frame:
    for id in filter(is_public, inset.frame.parts().keys() & figure.parts().keys()):
        mark = mark_of(inset.zoom.as_written.get("to"))
        raise Problem(f'the id "{id}" is already used', mark, "give the item in the zoom another id")
    pen, own = _pen(figure, inset.sources, context), _own_frame(inset.frame)
    outlines = [] if own else [Shape(None, inset.box, pen, body="frame")]
    figure = figure.plus(Frame([*outlines, inset.frame], comment="Zoom", waits=True))
    first = [id for id, shape in named_shapes([inset.frame]).items() if is_public(id) and shape.box.width][:1]
    return figure.plus(
        _cone(figure, inset.source, own or inset.box, inset.side, pen, [*inset.sources, *first])
    )


def _to_part(figure: Frame, zoom: Zoom, context: Context) -> Frame:
    parts = Parts(figure, context)
    sources, targets = _sources(zoom, parts), [end.id for end in parts.find(zoom.to)]
    if not (sources and targets):
        return figure
    figure = parts.frame
    whole = Frame([frame for id in targets for frame in figure.parts()[id] if not frame.pin])
    marks = (one for one in figure.frames() if one.is_mark and {*one.after} & {*targets})
    source, pen, own = _box_of(sources, figure), _pen(figure, sources, context), _own_frame(whole)
    box = own or extent([whole, *marks]).grown(4)
    cone = _cone(figure, source, box, _facing_side(figure, source, box), pen, [*sources, *targets])
    return figure.plus(Frame([] if own else [Shape(None, box, pen, body="trim")], after=targets), cone)


def _facing_side(figure: Frame, source: Box, target: Box) -> Side:
    """The side of the source that the target lies beyond. Of two, the one that is clear of the main path."""
    gaps = gaps_between(source, target)
    across: tuple[Side, Side] = ("top", "bottom") if figure.horizontal else ("left", "right")
    return max([side for side in across if gaps[side] > _SHORTEST_CONE] or gaps, key=gaps.__getitem__)


def _pen(figure: Frame, sources: Sequence[str], context: Context) -> Style:
    color = context.theme.edge(figure.parts()[sources[0]][0].paint or "block")
    return Style("zoom", None, color, context.theme.rule().width, radius=5)


def _cone(figure: Frame, source: Box, target: Box, side: Side, pen: Style, after: Sequence[str]) -> Frame:
    """It is see-through, since it may have to cross frames and wires. Its edges stop at labels."""
    (a, b), (d, c) = _ends(source, side, 1.5), _ends(target, OPPOSITE[side], 3)
    # Over cells whose colors stand for values, a tint would change what they say.
    shaded = (one.lattice.box for one in figure.frames() if one.lattice and one.scale)
    start = getattr(Box.around([source, *(box for box in shaded if box.grown(0.1).contains(source))]), side)
    axis = int(not OUTWARD[side].x)
    share = min(1, (start - a[axis]) / ((d[axis] - a[axis]) or 1))
    first, second = (
        near.towards(far, share * math.dist(near, far)) if share else near for near, far in ((a, d), (b, c))
    )
    items: list[Item] = [Path((first, second, c, d), Style("cone", pen.stroke), opacity=0.08, closed=True)]
    covered = (box.grown(1.5) for box in _bodies(figure) if not box.overlaps(source))
    if edges := outside([(a, d), (b, c)], covered):
        items.append(Strokes(edges, pen._replace(name="cone-edge", dash="dashed", radius=0), 0.7))
    return Frame(items, after=after)


def _clearest_side(figure: Frame, source: Box) -> Side:
    """Where the cone would lie over least. That is across the figure's direction, if all else is equal."""
    whole = extent([figure])
    boxes = [box for box in _bodies(figure) if not box.overlaps(source)]

    def n_covered(side: Side) -> int:
        way = source.grown(2)._replace(**{side: getattr(whole, side), OPPOSITE[side]: getattr(source, side)})
        return sum(way.overlaps(box) for box in boxes)

    sides: list[Side] = ["right", "left", "bottom", "top"]
    return min(sides[2:] + sides[:2] if figure.horizontal else sides, key=n_covered)


def _bodies(figure: Frame) -> list[Box]:
    """Of the texts and the solid shapes."""
    found = (leaf for leaf in leaves([figure]) if isinstance(leaf, Text | Shape))
    return [leaf.box for leaf in found if isinstance(leaf, Text) or leaf.body == "solid"]


def _own_frame(item: Frame) -> Box | None:
    """The outline that an item has round all its parts, if it has one. It then needs no second."""
    shapes = [shape for shape in named_shapes([item]).values() if has_ink(shape)]
    outlines = (shape.box for shape in shapes if shape.body == "frame" and shape.style.stroke)
    return next((box for box in outlines if all(box.contains(shape.box) for shape in shapes)), None)


def _ends(box: Box, side: Side, corner: float) -> tuple[Point, Point]:
    half = max(0, (box.height if OUTWARD[side].x else box.width) / 2 - corner)
    return box.anchor(side, -half), box.anchor(side, half)
