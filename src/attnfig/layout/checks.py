"""Finds what a careful eye would: overlaps, labels that do not fit, and wires that miss."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.scene import Box, Item, Path, Point, Shape, Text, leaves
from attnfig.scene.geometry import distance_to, shared_length
from attnfig.scene.index import Index

_TOLERANCE = 0.1


class Collision(NamedTuple):
    message: str
    id: str | None


class _Segment(NamedTuple):
    a: Point
    b: Point
    path: Path


def collisions(items: Iterable[Item]) -> list[Collision]:
    parts = list(leaves(items))
    shapes = {part.id: part for part in parts if isinstance(part, Shape) and part.id}
    wires = [part for part in parts if isinstance(part, Path) and part.net]
    bodies: Index[Shape | Text] = Index()
    segments: Index[_Segment] = Index()
    found: list[Collision] = []
    for part in parts:
        if isinstance(part, Shape) and part.label and not _fits(part.label, part):
            found.append(Collision(f"the label of {_name(part)} does not fit its shape", part.id))
        if isinstance(part, Text) or (isinstance(part, Shape) and part.body != "trim"):
            found += (
                Collision(f"{_name(part)} overlaps {_name(other)}", _id(part) or _id(other))
                for other in bodies.near(part.box)
                if _clash(part, other)
            )
            bodies.add(part.box, part)
    for wire in wires:
        for a, b in pairwise(wire.points):
            found += _run_faults(_Segment(a, b, wire), bodies, segments)
            segments.add(Box.through(a, b), _Segment(a, b, wire))
    for wire in wires:
        for point, id in ((wire.points[0], wire.start), (wire.points[-1], wire.end)):
            if not (_on_outline(point, shapes[id]) if id else _on_a_wire(point, wire, segments)):
                found.append(Collision(f"{_name(wire)} does not reach {_quoted(id) or 'its joint'}", id))
    return list(dict.fromkeys(found))


def _run_faults(run: _Segment, bodies: Index[Shape | Text], segments: Index[_Segment]) -> Iterator[Collision]:
    a, b, wire = run
    box = Box.through(a, b)
    for body in bodies.near(box):
        if not _is_frame(body) and _is_cut(body, a, b):
            yield Collision(f"{_name(wire)} passes through {_name(body)}", _id(body))
    for other in segments.near(box.grown(1)):
        if other.path.net != wire.net and shared_length(a, b, other.a, other.b, within=1) > 1:
            yield Collision(f"{_name(wire)} runs along {_name(other.path)}", wire.start or wire.end)


def _is_cut(body: Shape | Text, a: Point, b: Point) -> bool:
    if isinstance(body, Shape) and body.outline == "circle":
        return distance_to(body.box.center, a, b) < body.box.width / 2 - _TOLERANCE
    return body.box.grown(-_TOLERANCE).is_cut_by(a, b)


def _clash(one: Shape | Text, other: Shape | Text) -> bool:
    if not one.box.overlaps(other.box):
        return False
    for inner, outer in ((one, other), (other, one)):
        if isinstance(outer, Shape) and outer.box.contains(inner.box):
            if outer.body == "frame":
                return False
            if isinstance(inner, Text) and inner.owner == outer.id:
                return outer.label is not None and outer.label.box.overlaps(inner.box)
    return True


def _fits(label: Text, shape: Shape) -> bool:
    if shape.outline == "rectangle":
        return shape.box.contains(label.box)
    return all(math.dist(corner, shape.box.center) <= shape.box.width / 2 for corner, _ in label.box.edges())


def _on_outline(point: Point, shape: Shape) -> bool:
    if shape.outline == "circle":
        return abs(math.dist(point, shape.box.center) - shape.box.width / 2) < _TOLERANCE
    box = shape.box
    outside = max(box.left - point.x, point.x - box.right, box.top - point.y, point.y - box.bottom)
    return abs(outside) < _TOLERANCE


def _on_a_wire(point: Point, wire: Path, segments: Index[_Segment]) -> bool:
    return any(other.path is not wire for other in segments.near(Box.at(point, _TOLERANCE, _TOLERANCE)))


def _is_frame(body: Shape | Text) -> bool:
    return isinstance(body, Shape) and body.body == "frame"


def _id(part: Shape | Text) -> str | None:
    return part.id if isinstance(part, Shape) else part.owner


def _quoted(id: str | None) -> str:
    return f'"{id}"' if id else ""


def _name(part: Shape | Text | Path) -> str:
    if isinstance(part, Text):
        return f'the label "{part.plain()}"'
    if isinstance(part, Shape):
        return _quoted(part.id) or "a frame"
    ends = (f"{word} {_quoted(id)}" for word, id in (("from", part.start), ("to", part.end)) if id)
    return " ".join(["the wire" if part.start or part.end else "a wire", *ends])
