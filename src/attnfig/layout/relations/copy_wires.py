"""Gives each copy behind a part a wire of its own, beside every straight wire of the part in front."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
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
    for frame in figure.frames():
        copies = [item for item in frame.items if isinstance(item, Shape | Path) and is_copy(item)]
        # A nested figure has its own already, and a frame's wires belong to what it holds.
        if len(copies) == N_COPIES and frame.id in shapes and "/" not in frame.id:
            far, near = (copy.box for copy in copies)
            steps[frame.id] = Point(far.left - near.left, far.top - near.top)
    if not steps:
        return figure
    obstacles: Index[tuple[Box, Leaf]] = Index()
    for leaf in leaves([figure]):
        is_body = isinstance(leaf, Text) or (isinstance(leaf, Shape) and leaf.body in ("solid", "mark"))
        runs = pairwise(polyline(leaf)) if isinstance(leaf, Path) and leaf.net else ()
        for box in [leaf.box] if is_body else (Box.through(*run).grown(1) for run in runs):
            obstacles.add(box, (box, leaf))

    def is_free(path: Path, wire: Path) -> bool:
        return not any(
            leaf is not wire and getattr(leaf, "id", "") not in (wire.start, wire.end) and box.is_cut_by(*run)
            for run in pairwise(polyline(path, 6))
            for box, leaf in obstacles.near(Box.through(*run))
        )

    def with_copies(item: Item) -> list[Item]:
        if not (isinstance(item, Path) and item.net and item.start and item.end):
            return [item]
        if item.style.dash:  # Several dashed wires side by side would be a smudge.
            return [item]
        if not steps.keys() & {item.start, item.end} or is_slanted(item.points) or item.controls:
            return [item]
        paths = [*_beside(item, shapes, steps, theme)]
        return [*paths, item] if len(paths) == N_COPIES and all(is_free(p, item) for p in paths) else [item]

    return figure.rebuilt(
        lambda frame: frame.changed(items=[new for item in frame.items for new in with_copies(item)])
    )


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
        is_flat = shape.outline == "rectangle" and not is_trapezoid(shape)
        return is_within and (
            id in steps or (is_flat and (bool(shape.style.stroke) or shape.body == "frame"))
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
