"""Gives each copy behind a part a wire of its own, beside every straight wire of the part in front."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from attnfig.layout.elements.flow.copies import N_COPIES, is_copy, receding
from attnfig.layout.elements.nodes import is_trapezoid
from attnfig.layout.frame import Frame
from attnfig.layout.relations.direct import is_slanted
from attnfig.scene import Box, Item, Leaf, Path, Point, Shape, Text, leaves, named_shapes
from attnfig.scene.geometry import EPSILON
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline
from attnfig.themes import Theme

_TIP, _BEND = 7.0, 16.0
"""The straight end of a wire that branches off, and the longest curve before it."""
_MARGIN = 1.5


def with_copy_wires(figure: Frame, theme: Theme) -> Frame:
    """They run side by side where both ends have room, and otherwise branch off the wire or join it."""
    shapes, steps = named_shapes([figure]), dict[str | None, Point]()
    piles: dict[str | None, list[Box]] = {}
    for frame in figure.frames():
        copies = [item for item in frame.items if isinstance(item, Shape | Path) and is_copy(item)]
        # A nested figure has its own already, and a frame's wires belong to what it holds.
        if len(copies) == N_COPIES and frame.id in shapes and "/" not in frame.id:
            far, near = (copy.box for copy in copies)
            steps[frame.id] = Point(far.left - near.left, far.top - near.top)
            # At ports, extra wires run on to the part in front, so others have to stop short of them.
            if _is_flat(shapes[frame.id]) and not frame.ports:
                piles[frame.id] = [shapes[frame.id].box, near, far]
    if not steps:
        return figure
    obstacles: Index[tuple[Box, Leaf]] = Index()
    for leaf in leaves([figure]):
        is_body = isinstance(leaf, Text) or (isinstance(leaf, Shape) and leaf.body in ("solid", "mark"))
        runs = pairwise(polyline(leaf)) if isinstance(leaf, Path) and leaf.net else ()
        for box in [leaf.box] if is_body else (Box.through(*run).grown(_MARGIN) for run in runs):
            obstacles.add(box, (box, leaf))

    def is_free(path: Path, wire: Path) -> bool:
        return not any(
            leaf is not wire and getattr(leaf, "id", "") not in (wire.start, wire.end) and box.is_cut_by(*run)
            for run in pairwise(polyline(path, 6))
            for box, leaf in obstacles.near(Box.through(*run))
        )

    def with_copies(item: Item) -> list[Item]:
        if not (isinstance(item, Path) and item.net and steps.keys() & {item.start, item.end}):
            return [item]
        if item.controls or item.is_point:
            return [item]
        # Several dashed wires side by side would be a smudge.
        if item.style.dash or is_slanted(item.points) or not (item.start and item.end):
            return [_landed(item, item, piles)]
        paths = [*_beside(item, shapes, steps, theme)]
        paths = paths if len(paths) == N_COPIES and all(is_free(p, item) for p in paths) else []
        return [_landed(path, item, piles) for path in (*paths, item)]

    return figure.rebuilt(
        lambda frame: frame.changed(items=[new for item in frame.items for new in with_copies(item)])
    )


def _is_flat(shape: Shape) -> bool:
    return shape.outline == "rectangle" and not is_trapezoid(shape)


def _landed(path: Path, wire: Path, piles: Mapping[str | None, list[Box]]) -> Path:
    """Beside a narrow part, an end may miss the outermost copy. It goes on to the next one that it meets."""
    points = [*path.points]
    for end, id in ((0, path.start), (-1, path.end)):
        own, other = wire.points[end], wire.points[-2 if end else 1]
        if (boxes := piles.get(id)) and not is_slanted((own, other)):
            whole = Box.around(boxes)
            # As far as the copies are offset, so that it passes no label.
            is_upright = abs(own.x - other.x) < EPSILON
            depth = whole.height - boxes[0].height if is_upright else whole.width - boxes[0].width
            reach = own.towards(other, -depth - 0.01)
            beyond = points[end].moved(reach.x - own.x, reach.y - own.y)
            met = [cut[0] for box in boxes if (cut := box.clipped(points[end], beyond))]
            points[end] = min(met, key=partial(math.dist, points[end]), default=points[end])
    if path.controls and points[0] != path.points[0]:
        # A curve that started there would cut the corner of the part in front.
        return path._replace(points=(points[0], path.points[0], *points[1:]), controls=((), *path.controls))
    return path._replace(points=tuple(points))


def _beside(
    wire: Path, shapes: Mapping[str, Shape], steps: Mapping[str | None, Point], theme: Theme
) -> Iterator[Path]:
    """The farthest first."""
    start, end = wire.points
    step, length = steps.get(wire.start) or steps[wire.end], math.dist(start, end)
    step = Point(step.x, 0) if abs(start.x - end.x) < EPSILON else Point(0, step.y)

    def has_room(point: Point, id: str | None) -> bool:
        shape, last = shapes[id or ""], point.moved(N_COPIES * step.x, N_COPIES * step.y)
        box = shape.clearance or shape.box
        is_within = (
            box.left + _MARGIN < last.x < box.right - _MARGIN if step.x else box.top + _MARGIN < last.y
        )
        return is_within and (
            id in steps or (_is_flat(shape) and (bool(shape.style.stroke) or shape.body == "frame"))
        )

    spreads = has_room(start, wire.start) and wire.start in steps, has_room(end, wire.end)
    bend = min(_BEND, length - _TIP)
    for depth in range(N_COPIES, 0, -1):
        a, b = (point.moved(depth * step.x, depth * step.y) for point in (start, end))
        path = wire._replace(style=receding(wire.style, depth, theme))
        if all(spreads):
            yield path._replace(points=(a, b))
        elif spreads[1] and bend >= _TIP:
            fork, turn = end.towards(start, _TIP + bend), b.towards(a, _TIP)
            controls = fork.towards(end, bend / 2), turn.towards(a, bend / 2)
            is_at_source = math.dist(fork, start) < 0.2
            yield path._replace(
                points=(fork, turn, b), controls=(controls, ()), start=wire.start if is_at_source else None
            )
        elif spreads[0] and bend >= _TIP:
            joint = start.towards(end, bend)
            controls = a.towards(b, bend / 2), joint.towards(start, bend / 2)
            yield path._replace(points=(a, joint), controls=(controls,), end=None, arrow=False)
