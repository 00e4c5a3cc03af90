"""A zoom: a frame round what a part holds, and a cone from the part to that frame."""

from __future__ import annotations

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.dress import outside
from attnfig.layout.frame import Frame, extent, has_ink, is_public
from attnfig.layout.passes.parts import Parts
from attnfig.scene import Box, Path, Point, Shape, Side, Strokes, Style, Text, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.spec.nodes import mark_of
from attnfig.spec.relations import Zoom

_PAD = 7.0


def with_zoom(figure: Frame, zoom: Zoom, inset: Frame | None, context: Context) -> Frame:
    """`inset` is the item to place, or None if `to` names a part that has its place."""
    parts = Parts(figure, context)
    sources = [parts.shape_of(end.id) for end in parts.pointed_at(zoom.at)]
    targets = [] if inset else [end.id for end in parts.find(zoom.to)]
    if not sources or not (inset or targets):
        return figure
    figure, frames = parts.frame, parts.frame.parts()
    source = Box.around(named_shapes([figure])[id].box for id in sources)
    paint = frames[sources[0]][0].paint or "block"
    outline = Style("zoom", None, context.theme.edge(paint), context.theme.rule().width, radius=5)
    if inset:
        for id in filter(is_public, inset.parts().keys() & frames.keys()):
            raise Problem(
                f'the id "{id}" is already used',
                mark_of(zoom.as_written.get("to")),
                "give the item in the zoom another id",
            )
        side = zoom.side or _clearest_side(figure, source)
        own = _own_frame(inset)
        inset = inset.moved(
            *_shift(extent([inset]).grown(0 if own else _PAD), source, extent([figure]), side, context)
        )
        box = _own_frame(inset) or extent([inset]).grown(_PAD)
        outlines = [] if own else [Shape(None, box, outline, body="frame")]
        figure = figure.plus(Frame([*outlines, inset], comment="Zoom", waits=True))
        targets = [id for id, shape in named_shapes([inset]).items() if is_public(id) and shape.box.width][:1]
    else:
        whole = Frame([frame for id in targets for frame in frames[id] if not frame.pin])
        own = _own_frame(whole)
        marks = (one for one in figure.frames() if one.comment == "Mark" and {*one.after} & {*targets})
        box = own or extent([whole, *marks]).grown(4)
        gaps = {
            side: sum(OUTWARD[side]) * (getattr(box, OPPOSITE[side]) - getattr(source, side))
            for side in OUTWARD
        }
        side = max(gaps, key=gaps.__getitem__)
        figure = figure.plus(Frame([] if own else [Shape(None, box, outline, body="trim")], after=targets))
    (a, b), (d, c) = _ends(source, side, 1.5), _ends(box, OPPOSITE[side], 3)
    # The cone is see-through, since it may have to cross frames and wires.
    cone = Path((a, b, c, d), Style(f"{paint.lstrip('#')}-cone", outline.stroke), opacity=0.08, closed=True)
    covered = (box.grown(1.5) for box in _bodies(figure) if not box.overlaps(source))
    edges = Strokes(
        outside([(a, d), (b, c)], covered), outline._replace(name="cone-edge", dash="dashed", radius=0), 0.7
    )
    return figure.plus(Frame([cone, *[edges] * bool(edges[0])], after=[*sources, *targets]))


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


def _shift(inset: Box, source: Box, whole: Box, side: Side, context: Context) -> Point:
    """Beyond the figure, and as nearly level with the part as it can be without sticking out."""
    gap = context.h_gap(24, 10) if OUTWARD[side].x else context.v_gap(24, 12)
    away = getattr(whole, side) + sum(OUTWARD[side]) * gap - getattr(inset, OPPOSITE[side])
    if OUTWARD[side].y:
        return Point(whole.center_within(source.center.x, inset.width) - inset.center.x, away)
    turned = Box(whole.top, whole.left, whole.bottom, whole.right)
    return Point(away, turned.center_within(source.center.y, inset.height) - inset.center.y)


def _ends(box: Box, side: Side, corner: float) -> tuple[Point, Point]:
    half = max(0, (box.height if OUTWARD[side].x else box.width) / 2 - corner)
    return box.anchor(side, -half), box.anchor(side, half)
