"""`nudge`: moves a part after the layout, and keeps its wires attached and square."""

from __future__ import annotations

import math
from dataclasses import replace

from attnfig.layout.frame import Frame, wires_in
from attnfig.scene import Box, Item, Path, Point, Shape, named_shapes
from attnfig.scene.geometry import EPSILON, simplified

_CORNER = 4.0


def nudged(root: Frame, id: str, shift: Point) -> Frame:
    frames = [frame for frame in root.frames() if id in (frame.id, frame.handle)]
    shapes, moving = named_shapes([root]), named_shapes(frames)
    # Wires from outside may bend or branch within a group, or end in one of its joints.
    area = Box.around(shape.box for shape in moving.values()) if len(moving) > 1 else None
    joints = {point for wire in wires_in(frames) for point in (wire.points[0], wire.points[-1])}

    def is_inside(point: Point) -> bool:
        return any(math.dist(point, joint) < EPSILON for joint in joints) or bool(
            area and area.contains(Box.through(point))
        )

    def moved(item: Item) -> Item:
        if isinstance(item, Frame):
            return (
                item.moved(*shift)
                if id in (item.id, item.handle)
                else replace(item, items=[*map(moved, item.items)])
            )
        if isinstance(item, Path) and item.net:
            ends = {0: item.start, len(item.points) - 1: item.end}
            follows = [ends[i] in moving if ends.get(i) else is_inside(p) for i, p in enumerate(item.points)]
            return _stretched(item, follows, shift, shapes) if any(follows) else item
        is_joint = isinstance(item, Shape) and item.body == "joint" and is_inside(item.box.center)
        return item.moved(*shift) if is_joint else item

    return replace(root, items=[*map(moved, root.items)])


def _stretched(path: Path, follows: list[bool], shift: Point, shapes: dict[str, Shape]) -> Path:
    points = [
        point.moved(*shift) if moves else point for point, moves in zip(path.points, follows, strict=True)
    ]
    if path.controls:
        # Each handle goes with its own end of its segment.
        controls = tuple(
            tuple(
                handle.moved(*shift) if follows[number + end] else handle
                for end, handle in enumerate(handles)
            )
            for number, handles in enumerate(path.controls)
        )
        return path._replace(points=tuple(points), controls=controls)
    last = len(points) - 1
    jogs: dict[int, list[Point]] = {}
    for i in range(last):
        before, after = path.points[i], path.points[i + 1]
        axis = (
            "x" if abs(before.x - after.x) < EPSILON else "y" if abs(before.y - after.y) < EPSILON else None
        )
        if follows[i] == follows[i + 1] or axis is None:
            continue
        mover, other = (i, i + 1) if follows[i] else (i + 1, i)
        ids = {0: path.start, last: path.end}
        old, new = getattr(before, axis), getattr(points[mover], axis)
        if _has_room(shapes.get(ids.get(mover) or ""), axis, old - (new - old)):
            points[mover] = points[mover]._replace(**{axis: old})
        elif other not in ids or _has_room(shapes.get(ids[other] or ""), axis, new):
            points[other] = points[other]._replace(**{axis: new})
        else:
            a, b = points[i], points[i + 1]
            turn = Point(a.x + (b.x - a.x) * 0.4, a.y + (b.y - a.y) * 0.4)
            jogs[i] = [turn._replace(**{axis: getattr(end, axis)}) for end in (a, b)]
    return path._replace(
        points=simplified(p for i, point in enumerate(points) for p in (point, *jogs.get(i, ())))
    )


def _has_room(shape: Shape | None, axis: str, at: float) -> bool:
    """Whether a wire may slide to there along the side of a drawn rectangle."""
    if shape is None or shape.outline != "rectangle" or shape.style.stroke is None:
        return False
    low, high = (shape.box.left, shape.box.right) if axis == "x" else (shape.box.top, shape.box.bottom)
    return low + _CORNER <= at <= high - _CORNER
