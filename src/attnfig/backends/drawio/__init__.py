"""Writes a scene as a draw.io file: shapes that hold their labels, and wires that are bound to them."""

from __future__ import annotations

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from attnfig.backends.dialect import background_of
from attnfig.backends.drawio.cells import Cell, cell_tree, unique_ids
from attnfig.backends.drawio.labels import label_html, label_style, line_box
from attnfig.backends.drawio.shapes import Keys, pixels, shape_style
from attnfig.backends.drawio.wires import Wire, bind_wires, edge_style, middle, route
from attnfig.scene import Point, Scene
from attnfig.text.measure import Fonts


def write_drawio(scene: Scene, fonts: Fonts) -> str:
    file = Element("mxfile", host="attnfig")
    page = SubElement(file, "diagram", id="attnfig page", name="Figure")
    model = SubElement(page, "mxGraphModel", math="1", page="0", grid="0", background="#ffffff")
    if background := background_of(scene):
        model.set("background", background.hex)
        scene = scene._replace(items=scene.items[1:])
    layer = cell_tree(scene.items)
    wires = bind_wires(layer, scene)
    ids = unique_ids(layer)
    root = SubElement(model, "root")
    SubElement(root, "mxCell", id="0")
    SubElement(root, "mxCell", {"id": ids[layer], "parent": "0"})
    for parent, cell in layer.descendants():
        node = SubElement(root, "mxCell", {"id": ids[cell], "parent": ids[parent]})
        origin = Point(parent.box.left, parent.box.top)
        if cell in wires:
            _write_edge(node, wires[cell], origin, ids, scene, fonts)
        else:
            _write_vertex(node, cell, origin, scene, fonts)
    ElementTree.indent(file)
    return ElementTree.tostring(file, "unicode") + "\n"


def _write_vertex(node: Element, cell: Cell, origin: Point, scene: Scene, fonts: Fonts) -> None:
    style = shape_style(cell.leaf, cell.box, scene) | cell.behavior()
    if text := cell.text:
        node.set("value", label_html(text, fonts))
        style |= label_style(text, cell.box, fonts)
    node.attrib |= {"style": _joined(style), "vertex": "1"}
    corner = _place(Point(cell.box.left, cell.box.top), origin)
    size = {"width": pixels(cell.box.width), "height": pixels(cell.box.height)}
    SubElement(node, "mxGeometry", {**corner, **size, "as": "geometry"})


def _write_edge(
    node: Element, wire: Wire, origin: Point, ids: dict[Cell, str], scene: Scene, fonts: Fonts
) -> None:
    routing, waypoints = route(wire)
    style = routing | edge_style(wire, scene)
    geometry = SubElement(node, "mxGeometry", {"relative": "1", "as": "geometry"})
    if text := wire.label:
        box = line_box(text)
        node.set("value", label_html(text, fonts))
        style |= label_style(text, box, fonts) | {"labelBackgroundColor": "none"}
        SubElement(geometry, "mxPoint", {**_place(Point(text.x, box.center.y), middle(wire)), "as": "offset"})
    node.attrib |= {"style": _joined(style), "edge": "1"}
    first, *_, last = wire.path.points
    for role, terminal, point in (("source", wire.source, first), ("target", wire.target, last)):
        if terminal:
            node.set(role, ids[terminal])
        else:
            SubElement(geometry, "mxPoint", {**_place(point, origin), "as": f"{role}Point"})
    if waypoints:
        array = SubElement(geometry, "Array", {"as": "points"})
        array.extend([Element("mxPoint", _place(point, origin)) for point in waypoints])


def _place(point: Point, origin: Point) -> dict[str, str]:
    """A cell's coordinates count from the top left corner of its parent."""
    return {"x": pixels(point.x - origin.x), "y": pixels(point.y - origin.y)}


def _joined(style: Keys) -> str:
    return "".join(f"{key}={value};" for key, value in style.items())
