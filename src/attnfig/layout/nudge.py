"""`nudge`: moves a part after the layout, and keeps its wires attached and square."""

from __future__ import annotations

from attnfig.layout.context import Drawing
from attnfig.scene import Box, Leaf, Path, Point, Shape
from attnfig.scene.geometry import EPSILON, simplified

_CORNER = 4.0


def nudged(drawing: Drawing, id: str, shift: Point) -> Drawing:
    shapes = drawing.shapes()
    moving = {name for name in (id, *drawing.members.get(id, ())) if name in shapes}
    if not moving:
        return drawing
    # The joints, dots and bends inside a group go with it.
    area = Box.around(shapes[name].box for name in moving) if id in drawing.members else None

    def is_inside(point: Point) -> bool:
        return area is not None and area.contains(Box.through(point))

    def moved(part: Leaf) -> Leaf:
        if isinstance(part, Path) and part.net:
            ends = {0: part.start, len(part.points) - 1: part.end}
            follows = [ends[i] in moving if ends.get(i) else is_inside(p) for i, p in enumerate(part.points)]
            return _stretched(part, follows, shift, shapes) if any(follows) else part
        name = part.id or part.owner if isinstance(part, Shape) else part.owner
        goes = name in moving or name.partition("#")[0] == id if name else is_inside(part.box.center)
        return part.moved(*shift) if goes else part

    return drawing.mapped(moved)


def _stretched(path: Path, follows: list[bool], shift: Point, shapes: dict[str, Shape]) -> Path:
    points = [
        point.moved(*shift) if moves else point for point, moves in zip(path.points, follows, strict=True)
    ]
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
