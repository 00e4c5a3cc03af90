"""Paths as draw.io's edges: what each end is bound to, and how draw.io finds the way between them."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

from attnfig.backends.arrowheads import head_length, with_straight_tips
from attnfig.backends.dialect import number, stroke_width
from attnfig.backends.drawio.cells import Cell
from attnfig.backends.drawio.shapes import Keys, percent, pixels, stroke_style
from attnfig.backends.wiring import COMPASS, ends_of
from attnfig.scene import Box, Grid, Path, Picture, Point, Scene, Shape, Side, Style, Text
from attnfig.scene.geometry import distance_to, simplified
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

_NEAR = 0.1
"""Points that are closer are the same point."""
_TOUCH = 1.0
"""A wire that stops so near an outline touches it."""
_POINTING = 3.0
"""An arrow that is no wire may keep so far from what it points at."""
_LABEL_GAP = 6.0
"""Text that comes right after a wire, and is so near it, is its label."""
_JUNCTION_SIZE = 3.0
_CLEARANCE = 5.0
"""How far from a shape a wire first turns, if there is room."""
_PARABOLA_LENGTH, _MOST_PARABOLAS = 20.0, 6
"""A shorter piece of a curve would have no room for an arrowhead."""


class Wire(NamedTuple):
    path: Path
    source: Cell | None
    target: Cell | None
    label: Text | None
    head_length: float


def bind_wires(layer: Cell, scene: Scene) -> dict[Cell, Wire]:
    """The cells that are edges. It adds a vertex where wires meet, and cuts those that pass through one."""
    cells = [cell for _, cell in layer.descendants()]
    paths = {cell: cell.leaf for cell in cells if isinstance(cell.leaf, Path)}
    terminals = _Terminals(cells, paths)
    edges = {cell: path for cell, path in paths.items() if _is_edge(cell, path, terminals)}
    wires = {}
    for cell, path in edges.items():
        pieces = _cut(path, terminals.junctions_in(path.box)) if path.net and path.is_wire else [path]
        owners = [cell, *(Cell(piece.box, piece, parent=cell.parent) for piece in pieces[1:])]
        if cell.parent and len(pieces) > 1:
            after = cell.parent.children.index(cell) + 1
            cell.parent.children[after:after] = owners[1:]
        head = head_length(path.style, scene)
        for owner, piece in zip(owners, pieces, strict=True):
            source, target = (
                terminals.find(*end, _TOUCH if path.net else _POINTING) for end in ends_of(piece)
            )
            wires[owner] = Wire(piece, source, target, _take_label(owner, piece), head)
    for cell in (layer, *cells):
        # A click reaches a junction only if it lies over its wires.
        cell.children.sort(key=_is_junction)
    return wires


def edge_style(wire: Wire, scene: Scene) -> Keys:
    path = wire.path
    keys = stroke_style(path.style, scene) | percent("opacity", path.opacity)
    radius = path.radius if len(path.points) > 2 else path.style.radius
    keys |= {"rounded": 1, "arcSize": pixels(2 * radius)} if radius else {"rounded": 0}
    # draw.io adds the line's width to an arrowhead's size, and then outlines it with that line.
    size = pixels(wire.head_length - 3.4 * stroke_width(path.style, scene))
    for end, has_arrow in (("start", path.back_arrow), ("end", path.arrow)):
        keys |= {f"{end}Arrow": "classic", f"{end}Size": size} if has_arrow else {f"{end}Arrow": "none"}
    for end, cell, point in (("exit", wire.source, path.points[0]), ("entry", wire.target, path.points[-1])):
        keys |= _constraint(end, cell.box, point) if cell else {}
    return keys


def route(wire: Wire) -> tuple[Keys, list[Point]]:
    """The router and the waypoints. Those stay put when a shape is dragged, so there are as few as can be."""
    path = wire.path
    if path.controls:
        return ({"curved": 1}, _parabolas(wire)) if len(path.points) == 2 else ({}, polyline(path)[1:-1])
    first, *corners, last = path.points
    is_square = all(min(abs(a.x - b.x), abs(a.y - b.y)) < _NEAR for a, b in path.curves)
    if not (is_square and (wire.source or wire.target)):
        return {}, corners
    leaving, arriving = _heading(first, path.points[1]), _heading(last, path.points[-2])
    # An elbow has one waypoint, which fixes its middle segment and lets both ends slide.
    if len(corners) == 2:
        return _elbow(leaving), [Box.through(*corners).center]
    if len(corners) == 1 and _is_junction(wire.source):
        return _elbow(arriving), [Box.through(first, *corners).center]
    if len(corners) == 1 and _is_junction(wire.target):
        return _elbow(leaving), [Box.through(last, *corners).center]
    if len(corners) < 2 and _faces(wire.source, first, leaving) and _faces(wire.target, last, arriving):
        room = min(math.dist(a, b) for a, b in path.curves) / 2 - _JUNCTION_SIZE / 2
        return {
            "edgeStyle": "orthogonalEdgeStyle",
            "jettySize": pixels(max(0, min(_CLEARANCE, room))),
            "sourcePortConstraint": COMPASS[leaving],
            "targetPortConstraint": COMPASS[arriving],
        }, []
    return ({"edgeStyle": "orthogonalEdgeStyle"}, corners) if corners else (_elbow(leaving), [])


def middle(wire: Wire) -> Point:
    """Where draw.io puts a label: halfway along the lines through the waypoints, even of a curve."""
    first, *corners, last = wire.path.points
    segments = [*pairwise((first, *(route(wire)[1] if wire.path.controls else corners), last))]
    rest = sum(math.dist(a, b) for a, b in segments) / 2
    while rest > (length := math.dist(*segments[0])):
        rest, segments = rest - length, segments[1:]
    return segments[0][0].towards(segments[0][1], rest)


def _parabolas(wire: Wire) -> list[Point]:
    """The control points of a chain of parabolas along a cubic curve, as draw.io has only such curves."""
    # draw.io's curve ends in the notch of the arrowhead.
    path = with_straight_tips(wire.path, 0.65 * wire.head_length)[0]
    length = sum(math.dist(a, b) for a, b in pairwise(polyline(path)))
    points = polyline(path, 2 * min(max(2, round(length / _PARABOLA_LENGTH)), _MOST_PARABOLAS))
    return [
        Point(2 * m.x - (a.x + b.x) / 2, 2 * m.y - (a.y + b.y) / 2)
        for a, m, b in zip(points[::2], points[1::2], points[2::2], strict=False)
    ]


def _elbow(heading: Side) -> Keys:
    """The router whose first and last segments run that way."""
    return {
        "edgeStyle": "elbowEdgeStyle",
        "elbow": "vertical" if heading in ("top", "bottom") else "horizontal",
    }


class _Terminals:
    """Finds the vertex for the end of a wire."""

    def __init__(self, cells: list[Cell], paths: dict[Cell, Path]) -> None:
        self.named: dict[str | None, Cell] = {}
        self.shapes: Index[Cell] = Index()
        self.junctions: Index[Cell] = Index()
        for cell in cells:
            if _is_junction(cell):
                self.junctions.add(cell.box, cell)
            elif isinstance(cell.leaf, Shape | Grid | Picture):
                is_own_shape = cell.name and cell.parent and cell.parent.name == cell.name
                part = cell.parent if cell.parent and is_own_shape else cell
                self.shapes.add(part.box, part)
                self.named |= {cell.name: part} if cell.name else {}
        self._add_junctions({cell: path for cell, path in paths.items() if path.net})

    def _add_junctions(self, wires: dict[Cell, Path]) -> None:
        """An unseen one for each end that has nothing else. It goes with the innermost wire that it ends."""
        for cell in sorted(wires, key=lambda cell: -len(cell.order)):
            for id, point in ends_of(wires[cell]):
                if cell.parent and not self.find(id, point):
                    box = Box.at(point, _JUNCTION_SIZE, _JUNCTION_SIZE)
                    dot = Shape(None, box, Style("junction"), outline="circle", body="joint")
                    self.junctions.add(box, cell.parent.add(Cell(box, dot)))

    def junctions_in(self, box: Box) -> list[Point]:
        return [cell.box.center for cell in self.junctions.near(box)]

    def find(self, id: str | None, point: Point, reach: float = _TOUCH) -> Cell | None:
        if id in self.named:
            return self.named[id]
        spot = Box.through(point).grown(reach)
        for cell in self.junctions.near(spot):
            if math.dist(cell.box.center, point) < _NEAR:
                return cell
        touched = (cell for cell in self.shapes.near(spot) if _gap(cell.box, point) <= reach)
        return min(touched, key=lambda cell: cell.box.width * cell.box.height, default=None)


def _take_label(edge: Cell, path: Path) -> Text | None:
    """Removes the wire's label from the tree, for the edge to hold."""
    siblings = edge.parent.children if edge.parent and path.net else []
    for cell, following in pairwise(siblings):
        if cell is edge and isinstance(text := following.leaf, Text) and not text.turned:
            near = text.box.grown(_LABEL_GAP)
            if any(near.is_cut_by(a, b) for a, b in pairwise(polyline(path))):
                siblings.remove(following)
                return text
    return None


def _is_edge(cell: Cell, path: Path, terminals: _Terminals) -> bool:
    """Wires, arrows, and lines that lead to another part. The rest are stencils, which keep their form."""
    if path.closed or (path.style.fill and len(path.points) > 2):
        return False
    touched = (terminals.find(*end) for end in ends_of(path))
    is_leader = any(part and part.name and not cell.lies_in(part) for part in touched)
    return bool(path.net or path.arrow or path.back_arrow) or (path.is_wire and is_leader)


def _is_junction(cell: Cell | None) -> bool:
    leaf = cell and cell.leaf
    return isinstance(leaf, Shape) and (leaf.body, leaf.outline) == ("joint", "circle")


def _cut(path: Path, junctions: list[Point]) -> list[Path]:
    """The pieces between the junctions that lie on it."""
    inner = [p for p in junctions if all(math.dist(p, end) > _NEAR for _, end in ends_of(path))]
    pieces = [[path.points[0]]]
    for a, b in pairwise(path.points):
        on_segment = (p for p in inner if distance_to(p, a, b) < _NEAR < math.dist(p, a))
        for _, point in sorted((math.dist(a, p), p) for p in on_segment):
            pieces[-1].append(point)
            pieces.append([point])
        pieces[-1].append(b)
    cut = [Path(simplified(piece), path.style, opacity=path.opacity, net=path.net) for piece in pieces]
    cut[0] = cut[0]._replace(start=path.start, back_arrow=path.back_arrow)
    cut[-1] = cut[-1]._replace(end=path.end, arrow=path.arrow)
    return cut if len(cut) > 1 else [path]


def _gap(box: Box, point: Point) -> float:
    return min(distance_to(point, a, b) for a, b in box.edges())


def _heading(start: Point, end: Point) -> Side:
    if abs(end.x - start.x) > abs(end.y - start.y):
        return "right" if end.x > start.x else "left"
    return "bottom" if end.y > start.y else "top"


def _faces(cell: Cell | None, point: Point, side: Side) -> bool:
    """Whether a wire leaves the cell by that side, as draw.io's own router would take it."""
    if cell is None:
        return False
    box = cell.box
    is_on_side = _gap(box, point) < _NEAR and box.nearest_side(point) == side
    return _is_junction(cell) or (is_on_side and box.width * box.height > 0)


def _constraint(end: str, box: Box, point: Point) -> Keys:
    """The point as shares of the box, which follow it when it is resized, and any distance beyond it."""
    keys: Keys = {}
    for axis, value, low, high in zip("xy", point, box[:2], box[2:], strict=True):
        inside = min(max(value, low), high)
        keys[f"{end}{axis.upper()}"] = number((inside - low) / (high - low or 1), 5)
        if (beyond := pixels(value - inside)) != "0":
            keys[f"{end}D{axis}"] = beyond
    return keys | {f"{end}Perimeter": 0}
