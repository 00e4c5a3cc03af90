"""Paths as draw.io's edges: what each end is bound to, and how draw.io finds the way between them."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

from attnfig.backends.dialect import number
from attnfig.backends.drawio.cells import Cell
from attnfig.backends.drawio.shapes import Keys, percent, pixels, stroke_style, stroke_width
from attnfig.scene import Box, Grid, Path, Picture, Point, Scene, Shape, Side, Style
from attnfig.scene.geometry import distance_to, simplified
from attnfig.scene.index import Index
from attnfig.scene.primitives import polyline

_NEAR = 0.1
"""Points that are closer are the same point."""
_TOUCH = 1.0
"""A wire that stops so near an outline touches it."""
_JUNCTION_SIZE = 3.0
_CLEARANCE = 5.0
"""How far from a shape a wire first turns, if there is room."""
_COMPASS: dict[Side, str] = {"top": "north", "bottom": "south", "left": "west", "right": "east"}


class Wire(NamedTuple):
    path: Path
    source: Cell | None
    target: Cell | None


def bind_wires(layer: Cell) -> dict[Cell, Wire]:
    """The cells that are edges. It adds a vertex where wires meet, and cuts those that pass through one."""
    cells = [cell for _, cell in layer.descendants()]
    edges = {cell: cell.leaf for cell in cells if isinstance(cell.leaf, Path) and _is_edge(cell.leaf)}
    terminals = _Terminals(cells, edges)
    wires = {}
    for cell, path in edges.items():
        pieces = _cut(path, terminals.junctions_in(path.box)) if path.net and path.is_wire else [path]
        owners = [cell, *(Cell(piece.box, piece, parent=cell.parent) for piece in pieces[1:])]
        if cell.parent and len(pieces) > 1:
            after = cell.parent.children.index(cell) + 1
            cell.parent.children[after:after] = owners[1:]
        for owner, piece in zip(owners, pieces, strict=True):
            wires[owner] = Wire(piece, *(terminals.find(id, point) for id, point in _ends(piece)))
    return wires


def edge_style(wire: Wire, scene: Scene) -> Keys:
    path = wire.path
    keys = stroke_style(path.style, scene) | percent("opacity", path.opacity)
    radius = path.radius if len(path.points) > 2 else path.style.radius
    keys |= {"rounded": 1, "arcSize": pixels(2 * radius)} if radius else {"rounded": 0}
    # TikZ's stealth is so long. draw.io adds the line's width to the size, and then outlines the head.
    head = 8 * (0.28 + 0.3 * scene.stroke_pt(path.style)) / scene.unit
    size = pixels(head - 2.6 * stroke_width(path.style, scene))
    for end, has_arrow in (("start", path.back_arrow), ("end", path.arrow)):
        keys |= {f"{end}Arrow": "classic", f"{end}Size": size} if has_arrow else {f"{end}Arrow": "none"}
    for end, cell, point in (("exit", wire.source, path.points[0]), ("entry", wire.target, path.points[-1])):
        keys |= _constraint(end, cell.box, point) if cell else {}
    return keys


def route(wire: Wire) -> tuple[Keys, list[Point]]:
    """The router and the waypoints. Those stay put when a shape is dragged, so there are as few as can be."""
    path = wire.path
    if path.controls:
        if len(path.points) > 2:
            return {}, polyline(path, 8)[1:-1]
        # draw.io joins two parabolas, which with these waypoints meet in the middle of the cubic curve.
        start, *controls, end = path.curves[0]
        pairs = zip((start, end), controls, strict=False)
        return {"curved": 1}, [a.towards(b, 0.75 * math.dist(a, b)) for a, b in pairs]
    first, *corners, last = path.points
    is_square = all(min(abs(a.x - b.x), abs(a.y - b.y)) < _NEAR for a, b in path.curves)
    if not (is_square and wire.source and wire.target):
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
            "sourcePortConstraint": _COMPASS[leaving],
            "targetPortConstraint": _COMPASS[arriving],
        }, []
    return ({"edgeStyle": "orthogonalEdgeStyle"}, corners) if corners else (_elbow(leaving), [])


def _elbow(heading: Side) -> Keys:
    """The router whose first and last segments run that way."""
    return {
        "edgeStyle": "elbowEdgeStyle",
        "elbow": "vertical" if heading in ("top", "bottom") else "horizontal",
    }


class _Terminals:
    """Finds the vertex for the end of a wire."""

    def __init__(self, cells: list[Cell], edges: dict[Cell, Path]) -> None:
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
        self._add_junctions({cell: path for cell, path in edges.items() if path.net})

    def _add_junctions(self, wires: dict[Cell, Path]) -> None:
        """An unseen one for each end that has nothing else. It goes with the innermost wire that it ends."""
        for cell in sorted(wires, key=lambda cell: -len(cell.order)):
            for id, point in _ends(wires[cell]):
                if cell.parent and not self.find(id, point):
                    box = Box.at(point, _JUNCTION_SIZE, _JUNCTION_SIZE)
                    dot = Shape(None, box, Style("junction"), outline="circle", body="joint")
                    self.junctions.add(box, cell.parent.add(Cell(box, dot)))

    def junctions_in(self, box: Box) -> list[Point]:
        return [cell.box.center for cell in self.junctions.near(box)]

    def find(self, id: str | None, point: Point) -> Cell | None:
        if id in self.named:
            return self.named[id]
        spot = Box.through(point).grown(_TOUCH)
        for cell in self.junctions.near(spot):
            if math.dist(cell.box.center, point) < _NEAR:
                return cell
        touched = (cell for cell in self.shapes.near(spot) if _gap(cell.box, point) <= _TOUCH)
        return min(touched, key=lambda cell: cell.box.width * cell.box.height, default=None)


def _is_edge(path: Path) -> bool:
    """The other paths are drawn as stencils, which keep their exact form."""
    has_corners = len(path.points) > 2 and path.radius > 0
    is_filled = path.closed or (path.style.fill and len(path.points) > 2)
    return not is_filled and bool(path.net or path.arrow or path.back_arrow or has_corners)


def _is_junction(cell: Cell) -> bool:
    return isinstance(cell.leaf, Shape) and (cell.leaf.body, cell.leaf.outline) == ("joint", "circle")


def _ends(path: Path) -> list[tuple[str | None, Point]]:
    return [(path.start, path.points[0]), (path.end, path.points[-1])]


def _cut(path: Path, junctions: list[Point]) -> list[Path]:
    """The pieces between the junctions that lie on it."""
    inner = [p for p in junctions if all(math.dist(p, end) > _NEAR for _, end in _ends(path))]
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


def _faces(cell: Cell, point: Point, side: Side) -> bool:
    """Whether a wire leaves the cell by that side, as draw.io's own router would take it."""
    return _is_junction(cell) or (_gap(cell.box, point) < _NEAR and cell.box.nearest_side(point) == side)


def _constraint(end: str, box: Box, point: Point) -> Keys:
    """The point as shares of the box, which follow it when it is resized, and any distance beyond it."""
    keys: Keys = {}
    for axis, value, low, high in zip("xy", point, box[:2], box[2:], strict=True):
        inside = min(max(value, low), high)
        keys[f"{end}{axis.upper()}"] = number((inside - low) / (high - low or 1), 5)
        if (beyond := pixels(value - inside)) != "0":
            keys[f"{end}D{axis}"] = beyond
    return keys | {f"{end}Perimeter": 0}
