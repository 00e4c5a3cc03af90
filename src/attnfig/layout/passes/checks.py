"""Finds what a careful eye would: overlaps, labels that do not fit, and wires that miss."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from attnfig.layout.elements.nodes import is_trapezoid
from attnfig.layout.frame import is_public, wires_in
from attnfig.scene import Box, Item, Path, Point, Shape, Text, named_shapes, owned
from attnfig.scene.geometry import distance_to, shared_length
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

_TOLERANCE = 0.1


class Collision(NamedTuple):
    message: str
    id: str | None


class _Segment(NamedTuple):
    a: Point
    b: Point
    path: Path


class _Body(NamedTuple):
    leaf: Shape | Text
    owners: tuple[str, ...]

    @property
    def id(self) -> str | None:
        return getattr(self.leaf, "id", None) or (self.owners[0] if self.owners else None)

    @property
    def sort(self) -> str:
        return self.leaf.body if isinstance(self.leaf, Shape) else "text"

    @property
    def name(self) -> str:
        if isinstance(self.leaf, Text):
            return f'the label "{self.leaf.plain()}"'
        return f"the copies of {_quoted(self.id)}" if self.sort == "copy" else _quoted(self.id) or "a frame"


def collisions(items: Sequence[Item]) -> list[Collision]:
    shapes, wires = named_shapes(items), wires_in(items)
    bodies: Index[_Body] = Index()
    segments: Index[_Segment] = Index()
    found: list[Collision] = []
    for body in (_Body(leaf, owners) for leaf, owners in owned(items) if isinstance(leaf, Shape | Text)):
        leaf, box = body.leaf, body.leaf.box
        if isinstance(leaf, Shape) and leaf.label and not _fits(leaf.label, leaf):
            found.append(Collision(f"the label of {body.name} does not fit its shape", leaf.id))
        if body.sort in ("text", "solid", "frame", "copy"):
            others = (other for other in bodies.near(box) if _clash(body, other))
            found += (
                Collision(f"{body.name} overlaps {other.name}", body.id or other.id) for other in others
            )
            bodies.add(box, body)
    for wire in wires:
        ends = [shapes[id] for id in (wire.start, wire.end) if id]
        points = polyline(wire)
        arrivals = {end.id: _points_in(end.box, points) for end in ends if is_trapezoid(end)}
        for a, b in pairwise(points):
            entered = [end for end in ends if {a, b} & arrivals.get(end.id, set())]
            found += _run_faults(_Segment(a, b, wire), ends, entered, bodies, segments)
            segments.add(Box.through(a, b), _Segment(a, b, wire))
    for wire in wires:
        if wire.start and wire.end and wire.is_point:
            found.append(Collision(f"{_name(wire)} has no room, since the two touch", wire.start))
        for point, id in ((wire.points[0], wire.start), (wire.points[-1], wire.end)):
            if not (_reaches(point, shapes[id], bodies) if id else _on_a_wire(point, wire, segments)):
                found.append(Collision(f"{_name(wire)} does not reach {_quoted(id) or 'its joint'}", id))
    return list(dict.fromkeys(found))


def _points_in(box: Box, points: Sequence[Point]) -> set[Point]:
    """Those at the two ends of a wire, up to where it first leaves the box."""
    inside = (
        takewhile(lambda point: box.grown(_TOLERANCE).contains(Box.through(point)), way)
        for way in (points, points[::-1])
    )
    return {point for run in inside for point in run}


def _run_faults(
    run: _Segment, ends: list[Shape], entered: list[Shape], bodies: Index[_Body], segments: Index[_Segment]
) -> Iterator[Collision]:
    a, b, wire = run
    box = Box.through(a, b)
    for body in bodies.near(box):
        # A wire has to cross the matrix that it ends in.
        holds_end = body.sort == "solid" and any(
            end.body == "trim"
            and (body.leaf.box.contains(end.box) or (end.id or "").partition(".")[0] in body.owners)
            for end in ends
        )
        # A wire goes into the box of its trapezoid, as far as the slanted side.
        holds_end |= any(end is body.leaf for end in entered)
        if body.sort in ("text", "solid") and not holds_end and _is_cut(body.leaf, a, b):
            # A callout is the one to move, and has a line in the spec.
            culprit = wire.end if wire.end and not is_public(wire.end) else body.id
            yield Collision(f"{_name(wire)} passes through {body.name}", culprit)
    # Curves that end in one point come together before they reach it.
    for other in () if wire.controls else segments.near(box.grown(1)):
        is_apart = other.path.net == wire.net or other.path.controls
        if not is_apart and shared_length(a, b, other.a, other.b, within=1) > 1:
            yield Collision(f"{_name(wire)} runs along {_name(other.path)}", wire.start or wire.end)


def _is_cut(body: Shape | Text, a: Point, b: Point) -> bool:
    if isinstance(body, Shape) and body.outline == "circle":
        return distance_to(body.box.center, a, b) < body.box.width / 2 - _TOLERANCE
    return body.box.grown(-_TOLERANCE).is_cut_by(a, b)


def _clash(one: _Body, other: _Body) -> bool:
    if not one.leaf.box.overlaps(other.leaf.box):
        return False
    for inner, outer in ((one, other), (other, one)):
        # Copies lie behind their own part, and a callout's dotted frame may cut across them.
        if outer.sort == "copy" and (
            outer.id in inner.owners or (inner.sort == "frame" and not is_public(inner.id))
        ):
            return False
        if isinstance(outer.leaf, Shape) and outer.leaf.box.contains(inner.leaf.box):
            if outer.sort == "frame":
                return False
            if inner.sort == "text" and outer.id in inner.owners:
                return outer.leaf.label is not None and outer.leaf.label.box.overlaps(inner.leaf.box)
    return True


def _fits(label: Text, shape: Shape) -> bool:
    if shape.outline == "rectangle":
        return shape.box.contains(label.box)
    return all(math.dist(corner, shape.box.center) <= shape.box.width / 2 for corner, _ in label.box.edges())


def _reaches(point: Point, shape: Shape, bodies: Index[_Body]) -> bool:
    """Whether the point is on the shape, or on one of its copies."""
    near = bodies.near(Box.at(point, _TOLERANCE, _TOLERANCE))
    copies = (body.leaf for body in near if body.sort == "copy" and body.id == shape.id)
    return _on_outline(point, shape) or any(
        isinstance(one, Shape) and _on_outline(point, one) for one in copies
    )


def _on_outline(point: Point, shape: Shape) -> bool:
    if is_trapezoid(shape) and shape.box.contains(Box.through(point)):
        return True
    if shape.outline == "circle":
        return abs(math.dist(point, shape.box.center) - shape.box.width / 2) < _TOLERANCE
    return any(
        abs(max(box.left - point.x, point.x - box.right, box.top - point.y, point.y - box.bottom))
        < _TOLERANCE
        for box in (shape.box, shape.clearance or shape.box)
    )


def _on_a_wire(point: Point, wire: Path, segments: Index[_Segment]) -> bool:
    return any(other.path is not wire for other in segments.near(Box.at(point, _TOLERANCE, _TOLERANCE)))


def _quoted(id: str | None) -> str:
    return f'"{id}"' if id else ""


def _name(wire: Path) -> str:
    ends = (f"{word} {_quoted(id)}" for word, id in (("from", wire.start), ("to", wire.end)) if id)
    return " ".join(["the wire" if wire.start or wire.end else "a wire", *ends])
