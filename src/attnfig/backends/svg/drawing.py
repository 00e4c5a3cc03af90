"""The items of a scene as SVG elements, in the scene's own units."""

from __future__ import annotations

import base64
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from attnfig.backends.arrowheads import head_length, with_straight_tips
from attnfig.backends.dialect import CELL_OVERLAP, DASHES, number, stroke_width
from attnfig.backends.grids import as_picture
from attnfig.backends.scopes import has_area
from attnfig.backends.svg.animation import Animation
from attnfig.backends.svg.text import Lettering
from attnfig.scene import (
    Box,
    Grid,
    Group,
    Item,
    Path,
    Picture,
    Point,
    Scene,
    Shape,
    Strokes,
    Style,
    Text,
    leaves,
)
from attnfig.scene.overlays import InFrames
from attnfig.scene.primitives import Curve


class Drawing:
    def __init__(self, scene: Scene, lettering: Lettering, animation: Animation, prefix: str) -> None:
        self._scene, self._lettering, self._animation, self._prefix = scene, lettering, animation, prefix
        self._n_cells = sum(len(leaf.cells) for leaf in leaves(scene.items) if isinstance(leaf, Grid))
        self._n_groups: Counter[str] = Counter()

    def elements(self, items: Iterable[Item], owner: str | None = None) -> Iterator[Element]:
        """`owner` is the id of the part that the items lie in."""
        for item in items:
            if isinstance(item, InFrames):
                yield _group(self._animation.attributes(item.frames), self.elements(item.items, owner))
            elif isinstance(item, Group | Shape) and item.id != owner and item.id and " " not in item.id:
                yield _group(self._names(item.id), self.elements([item], item.id))
            elif isinstance(item, Group):
                yield from self.elements(item.items, owner)
            elif isinstance(item, Shape):
                yield from self._shape(item)
            elif isinstance(item, Path):
                yield from self._path(item)
            elif isinstance(item, Strokes):
                yield self._curves(" ".join(f"M{_points(c[0])}{_segment(c)}" for c in item.curves), item)
            elif isinstance(item, Text):
                yield from self._lettering.elements(item)
            elif isinstance(item, Picture):
                yield _image(item)
            else:
                yield from self._grid(item)

    def _names(self, id: str) -> dict[str, str]:
        """A part may be several groups. They share a `data-id`, and each has an `id` of its own."""
        self._n_groups[id] += 1
        suffix = f"~{self._n_groups[id]}" if self._n_groups[id] > 1 else ""
        return {"id": f"{self._prefix}-{id}{suffix}", "data-id": id}

    def _paint(self, style: Style, fill_opacity: float = 1, stroke_opacity: float = 1) -> dict[str, str]:
        paint = {"fill": style.fill.hex if style.fill else "none"}
        if style.fill and fill_opacity != 1:
            paint["fill-opacity"] = number(fill_opacity, 4)
        if style.stroke:
            paint |= {"stroke": style.stroke.hex, "stroke-width": number(stroke_width(style, self._scene))}
            if stroke_opacity != 1:
                paint["stroke-opacity"] = number(stroke_opacity, 4)
            if style.dash:
                paint["stroke-dasharray"] = " ".join(map(number, DASHES[style.dash]))
            if style.dash == "dotted":
                paint["stroke-linecap"] = "round"
        return paint

    def _shape(self, shape: Shape) -> Iterator[Element]:
        box, paint = shape.box, self._paint(shape.style, shape.fill_opacity)
        if not has_area(shape):
            return
        if shape.outline == "circle":
            place = _numbers(cx=box.center.x, cy=box.center.y, rx=box.width / 2, ry=box.height / 2)
            if shape.style.dash:  # Dashes start on the left, as they do in Typst.
                place["transform"] = f"rotate(180 {_points(box.center)})"
            yield Element("ellipse", place | paint)
        elif shape.style.fill or shape.style.stroke:
            # As in Typst, the radius is that of the outer edge of the outline.
            inset = float(paint.get("stroke-width", 0)) / 2
            radius = max(0, min(shape.style.radius - inset, box.width / 2, box.height / 2))
            yield Element("rect", _place(box) | (_numbers(rx=radius) if radius else {}) | paint)
        if shape.label:
            yield from self._lettering.elements(shape.label)

    def _path(self, whole: Path) -> Iterator[Element]:
        # The arrowhead is TikZ's stealth: eight of these long and wide, with a notch of three.
        barb = head_length(whole.style, self._scene) / 8
        for path in with_straight_tips(whole, 8 * barb):
            if path.is_wire:
                yield from self._wire(path, barb)
            else:
                segments = "".join(map(_segment, path.curves))
                yield self._curves(f"M{_points(path.points[0])}{segments}{'Z' * path.closed}", path)

    def _curves(self, data: str, part: Path | Strokes) -> Element:
        return Element("path", {"d": data} | self._paint(part.style, part.opacity, part.opacity))

    def _wire(self, wire: Path, barb: float) -> Iterator[Element]:
        points, radius = wire.points, wire.radius
        data = f"M{_points(points[0])}"
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            data += f"L{_points(corner.towards(before, radius))}"
            pulls = (corner.towards(end, 0.45 * radius) for end in (before, after))
            data += f"C{_points(*pulls, corner.towards(after, radius))}" if radius else ""
        tip, before = points[-1], points[-2]
        data += f"L{_points(tip.towards(before, 4.8 * barb * wire.arrow))}"
        yield self._curves(data, wire._replace(style=wire.style._replace(fill=None)))
        if wire.arrow:
            base = tip.towards(before, 8 * barb)
            dx, dy = (base.y - tip.y) / 2, (tip.x - base.x) / 2
            head = _points(tip, base.moved(dx, dy), tip.towards(before, 5 * barb), base.moved(-dx, -dy))
            yield self._curves(f"M{head}Z", wire._replace(style=Style("head", wire.style.stroke)))

    def _grid(self, grid: Grid) -> Iterator[Element]:
        box, n_columns = grid.box, grid.n_columns
        width, height = box.width / n_columns, box.height / grid.n_rows
        if picture := as_picture(grid, self._n_cells, self._scene):
            yield _image(picture)
            return
        for row in range(grid.n_rows):
            left, top = box.left, box.top + row * height
            for shade, run in groupby(grid.cells[row * n_columns : (row + 1) * n_columns]):
                right = left + len([*run]) * width
                cells = Box(left, top, right + CELL_OVERLAP, top + height + CELL_OVERLAP).shared_with(box)
                yield Element("rect", _place(cells), fill=grid.palette[shade])
                left = right


def _group(attributes: dict[str, str], children: Iterable[Element]) -> Element:
    group = Element("g", attributes)
    group.extend([*children])
    return group


def _image(picture: Picture) -> Element:
    data = f"data:image/{picture.format};base64,{base64.b64encode(picture.file).decode()}"
    sharp = {"image-rendering": "optimizeSpeed", "style": "image-rendering:pixelated"}
    look = {"preserveAspectRatio": "none", **({} if picture.smooth else sharp)}
    return Element("image", _place(picture.box) | look | {"xlink:href": data})


def _place(box: Box) -> dict[str, str]:
    return _numbers(x=box.left, y=box.top, width=box.width, height=box.height)


def _numbers(**values: float) -> dict[str, str]:
    return {key: number(value) for key, value in values.items()}


def _points(*points: Point) -> str:
    return " ".join(f"{number(x)} {number(y)}" for x, y in points)


def _segment(curve: Curve) -> str:
    return ("L" if len(curve) == 2 else "C") + _points(*curve[1:])
