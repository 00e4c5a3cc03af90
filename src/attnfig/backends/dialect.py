"""What all dialects share: names for the scene's parts, number format, and the walk over the scene."""

from __future__ import annotations

import io
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import ClassVar, NamedTuple, TypeVar

from attnfig.backends.arrowheads import with_straight_tips
from attnfig.scene import (
    Box,
    Color,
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
    texts,
)

K = TypeVar("K", bound=Hashable)

DASHES = {"dashed": (3.4, 2.2), "dotted": (0.0, 1.9)}
"""On and off, in the scene's units. Dots are round caps."""
# Up to this many in a figure, cells are rectangles. More would be slow, and fill TeX's memory.
_MOST_CELLS, _SMALL_GRID = 5000, 128
_SHARP_SIZE = 1024
_NAME = re.compile("[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_COMPASS = {"top": "north", "bottom": "south", "left": "west", "right": "east"}


class Statement:
    """A template macro and its arguments, all formatted already."""

    def __init__(self, macro: str, **values: object) -> None:
        self.macro, self.values = macro, values


class Anchor(NamedTuple):
    """A point as an offset from a named node, with y downwards."""

    node: str
    name: str
    dx: float
    dy: float


def number(value: float, decimals: int = 2) -> str:
    """Never in exponent form, which TeX cannot read."""
    text = f"{value:.{decimals}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def _unique_names(named: Iterable[tuple[K, str]], fallback: str) -> dict[K, str]:
    """Names of ASCII letters, digits and hyphens, which are safe in every dialect."""
    wishes = dict(named)
    # An id that is such a name already is sure to keep it.
    names: dict[K, str] = {key: name for key, name in wishes.items() if name == key and _NAME.fullmatch(name)}
    taken = set(names.values())
    for key, wanted in wishes.items():
        if key in names:
            continue
        ascii_only = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
        name = stem = "-".join(re.findall("[A-Za-z0-9]+", ascii_only)) or fallback
        n = 1
        while name in taken:
            n += 1
            name = f"{stem}-{n}"
        taken.add(name)
        names[key] = name
    return names


def node_names(ids: Iterable[str | None]) -> dict[str, str]:
    return _unique_names(((id, id) for id in ids if id), "node")


class Dialect(ABC):
    language: ClassVar[str | None] = None
    """That of the additions which it can draw."""

    def __init__(self, scene: Scene) -> None:
        self.addition = scene.addition(self.language)
        self.background = _background(scene) if self.addition else None
        """An addition may enlarge the figure, so then the template paints this behind all else."""
        self.scene = scene._replace(items=scene.items[1:]) if self.background else scene
        parts = list(leaves(scene.items))
        self.shapes = {
            part.id: part for part in parts if isinstance(part, Shape) and part.id and _has_area(part)
        }
        self._drawn: set[str | None] = set()
        """TikZ and CeTZ know a node only once it is drawn."""
        self._places = self.addition.places if self.addition else ()
        self.node_names = node_names([*(place.id for place in self._places), *self.shapes])
        styles = [part.style for part in parts if isinstance(part, Shape | Path | Strokes)]
        self.style_names = _unique_names(((style, style.name) for style in styles), "style")
        self.n_cells = sum(len(part.cells) for part in parts if isinstance(part, Grid))
        paints = [color for style in self.style_names for color in (style.fill, style.stroke)]
        colors = [scene.ink, *paints, *(text.color for text in texts(parts))]
        self.color_names: dict[Color, str] = _unique_names(((c, c.name) for c in colors if c), "color")

    def unseen_nodes(self) -> Iterator[tuple[str, Shape]]:
        """What an addition may name besides the drawn nodes: groups, points, later parts and ids as typed."""
        source = self.addition.source if self.addition else ""
        for place in self._places:
            id = place.id or ""
            name = self.node_names[id]
            if id not in self.shapes:
                yield name, place
            if id != name and id in source and re.fullmatch(r"[\w/-]+", id):
                yield id, self.shapes.get(id, place)

    def statements(self, items: Iterable[Item], owner: str | None = None) -> Iterator[Statement]:
        """`owner` is the part that the items lie in. Its text and its trim hang on its node."""
        for item in items:
            if isinstance(item, Group):
                if comment := re.sub(r"[^A-Za-z0-9 ,()-]", "", item.comment).strip():
                    yield Statement("group", comment=comment)
                yield from self.statements(item.items, item.id or owner)
            elif isinstance(item, Shape):
                self._drawn.add(item.id)
                yield from self.shape(item) if _has_area(item) else ()
            elif isinstance(item, Path):
                # TikZ's stealth is so long, and the Typst templates copy it.
                head_length = 8 * (0.28 + 0.3 * self.scene.stroke_pt(item.style)) / self.scene.unit
                for piece in with_straight_tips(item, head_length):
                    yield self.path(piece, owner)
            elif isinstance(item, Text):
                yield from self.text(item, owner)
            elif isinstance(item, Strokes):
                yield from self.strokes(item)
            elif isinstance(item, Picture):
                yield self.picture(item)
            elif self.n_cells > _MOST_CELLS and len(item.cells) > _SMALL_GRID:
                cell = min(item.box.width / item.n_columns, item.box.height / item.n_rows) * self.scene.unit
                yield self.picture(Picture(item.box, _grid_png(item), smooth=cell < self.scene.pixel))
            else:
                yield self.grid(item)

    @abstractmethod
    def grid(self, grid: Grid) -> Statement: ...

    @abstractmethod
    def picture(self, picture: Picture) -> Statement: ...

    @abstractmethod
    def strokes(self, strokes: Strokes) -> Iterator[Statement]: ...

    @abstractmethod
    def shape(self, shape: Shape) -> Iterator[Statement]: ...

    @abstractmethod
    def path(self, path: Path, owner: str | None) -> Statement: ...

    @abstractmethod
    def text(self, text: Text, owner: str | None) -> Iterator[Statement]: ...

    @abstractmethod
    def anchored(self, anchor: Anchor) -> str: ...

    def absolute(self, point: Point) -> str:
        """With y upwards, as TikZ and CeTZ have it."""
        return f"({number(point.x)}, {number(self.scene.height - point.y)})"

    def within(self, point: Point, id: str | None) -> str:
        """From the center of a node, if there is one, so that the point moves with it."""
        if id not in self.shapes or id not in self._drawn:
            return self.absolute(point)
        center = self.shapes[id].box.center
        return self.anchored(Anchor(self.node_names[id], "center", *_offset(point, center)))

    def touching(self, point: Point, id: str | None) -> str:
        """From the middle of the side that the point lies on."""
        if id not in self.shapes or id not in self._drawn:
            return self.absolute(point)
        box = self.shapes[id].box
        side = box.nearest_side(point)
        return self.anchored(Anchor(self.node_names[id], _COMPASS[side], *_offset(point, box.anchor(side))))

    def stops(self, path: Path, owner: str | None) -> list[str]:
        first, *between, last = path.points
        if not path.net:
            return [self.within(point, owner) for point in path.points]
        return [self.touching(first, path.start), *map(self.absolute, between), self.touching(last, path.end)]

    def dash_pt(self, style: Style) -> list[str]:
        return [number(length * self.scene.unit) + "pt" for length in DASHES.get(style.dash or "", ())]


def hex_rows(grid: Grid) -> list[list[str]]:
    colors = [grid.palette[index][1:] for index in grid.cells]
    return [colors[start : start + grid.n_columns] for start in range(0, len(colors), grid.n_columns)]


def _grid_png(grid: Grid) -> bytes:
    """Each cell is several pixels where there is room, since some viewers blur an image that they enlarge."""
    from PIL import Image

    image = Image.frombytes("P", (grid.n_columns, grid.n_rows), grid.cells)
    image.putpalette(bytes.fromhex("".join(color[1:] for color in grid.palette)))
    factor = -(-_SHARP_SIZE // max(image.size))
    enlarged = image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST)
    output = io.BytesIO()
    enlarged.save(output, "PNG", compress_level=3)
    return output.getvalue()


def _background(scene: Scene) -> Color | None:
    first = next(leaves(scene.items[:1]), None)
    if isinstance(first, Shape) and not first.id and first.box.contains(Box(0, 0, scene.width, scene.height)):
        return first.style.fill
    return None


def _offset(point: Point, origin: Point) -> tuple[float, float]:
    return round(point.x - origin.x, 2), round(point.y - origin.y, 2)


def _has_area(shape: Shape) -> bool:
    return shape.box.width > 0 and shape.box.height > 0
