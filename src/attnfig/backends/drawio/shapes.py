"""The style of a vertex: one of draw.io's own shapes, a stencil or an image."""

from __future__ import annotations

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from attnfig.backends.dialect import CELL_OVERLAP, DASHES, number, stroke_width
from attnfig.backends.grids import grid_png, hex_rows
from attnfig.scene import Box, Grid, Leaf, Path, Picture, Point, Scene, Shape, Strokes, Style

Keys = dict[str, str | int]
"""The keys and values of a cell's style."""

PIXELS_PER_UNIT = 2
"""draw.io puts labels on whole pixels, which is coarse for text of 10 pixels."""
_MOST_CELLS = 4096
"""A larger grid is an image, since a browser is slow to draw so many rectangles at each zoom."""
_UNSEEN: Keys = {"fillColor": "none", "strokeColor": "none"}


def pixels(length: float) -> str:
    return number(length * PIXELS_PER_UNIT)


def shape_style(leaf: Leaf | None, box: Box, scene: Scene) -> Keys:
    match leaf:
        case Shape() if box.width and box.height:
            return _outline(leaf) | _paint(leaf.style, scene) | percent("fillOpacity", leaf.fill_opacity)
        case Path() | Strokes():
            stencil = _stencil(box, [_path(leaf, box), Element("fillstroke")])
            return stencil | _paint(leaf.style, scene) | percent("opacity", leaf.opacity)
        case Grid() if len(leaf.cells) <= _MOST_CELLS:
            return _stencil(box, _rectangles(leaf)) | _UNSEEN
        case Grid() | Picture():
            picture = leaf if isinstance(leaf, Picture) else Picture(box, grid_png(leaf))
            # A semicolon would end the value, so draw.io puts ";base64" in when it reads this.
            data = f"data:image/{picture.format},{b64encode(picture.file).decode()}"
            return {"shape": "image", "imageAspect": 0, "image": data}
    return _UNSEEN


def stroke_style(style: Style, scene: Scene) -> Keys:
    if style.stroke is None:
        return {"strokeColor": "none"}
    width = stroke_width(style, scene)
    keys: Keys = {"strokeColor": style.stroke.hex, "strokeWidth": pixels(width)}
    if style.dash:
        # draw.io has no round caps, so a dot is a dash as long as the line is wide.
        on, off = DASHES[style.dash]
        pattern = (on, off) if on else (width, max(off - width, width / 2))
        keys |= {"dashed": 1, "fixDash": 1, "dashPattern": " ".join(map(pixels, pattern))}
    return keys


def percent(key: str, share: float) -> Keys:
    return {key: number(100 * share)} if share != 1 else {}


def _paint(style: Style, scene: Scene) -> Keys:
    return {"fillColor": style.fill.hex if style.fill else "none", **stroke_style(style, scene)}


def _outline(shape: Shape) -> Keys:
    if shape.outline == "circle":
        return {"shape": "ellipse", "perimeter": "ellipsePerimeter"}
    radius = shape.style.radius
    return {"rounded": 1, "absoluteArcSize": 1, "arcSize": pixels(2 * radius)} if radius else {}


def _stencil(box: Box, steps: Iterable[Element]) -> Keys:
    """A shape that the style itself defines, packed as draw.io's Edit Shape packs it."""
    shape = Element("shape", w=pixels(box.width), h=pixels(box.height), strokewidth="inherit")
    SubElement(shape, "foreground").extend([*steps])
    deflate = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    packed = deflate.compress(quote(tostring(shape)).encode()) + deflate.flush()
    return {"shape": f"stencil({b64encode(packed).decode()})"}


def _path(leaf: Path | Strokes, box: Box) -> Element:
    def place(point: Point, suffix: int | str = "") -> dict[str, str]:
        return {f"x{suffix}": pixels(point.x - box.left), f"y{suffix}": pixels(point.y - box.top)}

    path = Element("path")
    if isinstance(leaf, Path) and leaf.radius:
        path.attrib |= {"rounded": "1", "arcSize": pixels(leaf.radius)}
    for index, (start, *rest) in enumerate(leaf.curves):
        if index == 0 or isinstance(leaf, Strokes):
            SubElement(path, "move", place(start))
        if len(rest) == 1:
            SubElement(path, "line", place(rest[0]))
        else:
            SubElement(path, "curve", place(rest[0], 1) | place(rest[1], 2) | place(rest[2], 3))
    if isinstance(leaf, Path) and leaf.closed:
        SubElement(path, "close")
    return path


def _rectangles(grid: Grid) -> Iterator[Element]:
    width, height = grid.box.width / grid.n_columns, grid.box.height / grid.n_rows
    for i, row in enumerate(hex_rows(grid)):
        for j, color in enumerate(row):
            x, y = j * width, i * height
            w = min(width + CELL_OVERLAP, grid.box.width - x)
            h = min(height + CELL_OVERLAP, grid.box.height - y)
            yield Element("fillcolor", color=f"#{color}")
            yield Element("rect", x=pixels(x), y=pixels(y), w=pixels(w), h=pixels(h))
            yield Element("fill")
