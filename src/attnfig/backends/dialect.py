"""What all dialects share: names for the scene's parts, number format, and the walk over the scene."""

from __future__ import annotations

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

from attnfig.backends.arrowheads import head_length, with_straight_tips
from attnfig.backends.blocks import Blocks, Statement
from attnfig.backends.grids import as_picture
from attnfig.backends.scopes import Declaration, Hung, Scopes, has_area, steady_nodes
from attnfig.backends.wiring import Anchor, Crossing, Place, Stop, snapped
from attnfig.scene import (
    Addition,
    Box,
    Color,
    Grid,
    Leaf,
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
from attnfig.scene.overlays import Entry, flattened, runs
from attnfig.scene.primitives import named_shapes

K = TypeVar("K", bound=Hashable)

DASHES = {"dashed": (3.4, 2.2), "dotted": (0.0, 1.9)}
"""On and off, in the scene's units. Dots are round caps."""
CELL_OVERLAP = 0.9
"""Each cell of a grid reaches so far under the next, so that no seam shows."""
_NAME = re.compile("[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")


class Size(NamedTuple):
    width: str
    height: str
    is_round: bool


def size_of(shape: Shape) -> Size:
    return Size(number(shape.box.width), number(shape.box.height), shape.outline == "circle")


def number(value: float, decimals: int = 2) -> str:
    """Never in exponent form, which TeX cannot read."""
    text = f"{value:.{decimals}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def stroke_width(style: Style, scene: Scene) -> float:
    """In the scene's units."""
    return scene.stroke_pt(style) / scene.unit


def _unique_names(named: Iterable[tuple[K, str]], fallback: str, used: Iterable[str] = ()) -> dict[K, str]:
    """Names of ASCII letters, digits and hyphens, which are safe in every dialect."""
    wishes, taken = dict(named), set(used)
    # An id that is such a name already is sure to keep it.
    kept = {key: name for key, name in wishes.items() if name == key and _NAME.fullmatch(name)}
    names: dict[K, str] = {key: name for key, name in kept.items() if name not in taken}
    taken |= set(names.values())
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


def _extended(names: dict[str, str], ids: Iterable[str]) -> dict[str, str]:
    """The names that there are stay as they are, since authors' own source uses them."""
    added = ((id, id) for id in ids if id not in names)
    return names | _unique_names(added, "node", names.values())


class Dialect(ABC):
    language: ClassVar[str | None] = None
    """That of the additions which it can draw."""

    def __init__(self, scene: Scene) -> None:
        self.addition = scene.addition(self.language)
        self.background = background_of(scene) if self.addition else None
        """An addition may enlarge the figure, so then the template paints this behind all else."""
        self.scene = scene._replace(items=scene.items[1:]) if self.background else scene
        self.all_frames = frozenset(range(1, max(1, scene.n_frames) + 1))
        self.entries = list(self._entries())
        self.nodes = steady_nodes(self.entries)
        parts = list(leaves(scene.items))
        self.shapes = [part for part in parts if isinstance(part, Shape) and has_area(part)]
        self._places = self.addition.places if self.addition else ()
        self.node_names = node_names([*named_shapes(self._places), *(shape.id for shape in self.shapes)])
        styles = [part.style for part in parts if isinstance(part, Shape | Path | Strokes)]
        self.style_names = _unique_names(((style, style.name) for style in styles), "style")
        self.n_cells = self.most_in_a_frame(lambda item: len(item.cells) if isinstance(item, Grid) else 0)
        paints = [color for style in self.style_names for color in (style.fill, style.stroke)]
        colors = [scene.ink, *paints, *(text.color for text in texts(parts))]
        self.color_names: dict[Color, str] = _unique_names(((c, c.name) for c in colors if c), "color")

    def most_in_a_frame(self, count: Callable[[Leaf | str], int]) -> int:
        counts = [(n, frames) for item, frames, _ in self.entries if (n := count(item))]
        return max(sum(n for n, frames in counts if frame in frames) for frame in self.all_frames)

    def _entries(self) -> Iterator[Entry]:
        for entry in flattened(self.scene.items, self.all_frames):
            if isinstance(entry.item, Path):
                pieces = with_straight_tips(entry.item, head_length(entry.item.style, self.scene))
                yield from (entry._replace(item=piece) for piece in pieces)
            else:
                yield entry

    def drawn(self, item: Leaf | str) -> Iterator[Statement]:
        if isinstance(item, str):
            if comment := re.sub(r"[^A-Za-z0-9 ,()-]", "", item).strip():
                yield Statement("group", comment=comment)
        elif isinstance(item, Shape):
            yield from self.shape(item, item.id, item.box.center) if has_area(item) else ()
        elif isinstance(item, Path):
            yield self.path(item, [Stop(point, point) for point in item.points])
        elif isinstance(item, Text):
            yield from self.text(item, None)
        elif isinstance(item, Strokes):
            yield from self.strokes(item)
        elif isinstance(item, Picture):
            yield self.picture(item)
        elif picture := as_picture(item, self.n_cells, self.scene):
            yield self.picture(picture)
        else:
            yield self.grid(item)

    @abstractmethod
    def statements(self) -> list[Statement]: ...

    @abstractmethod
    def grid(self, grid: Grid) -> Statement: ...

    @abstractmethod
    def picture(self, picture: Picture) -> Statement: ...

    @abstractmethod
    def strokes(self, strokes: Strokes) -> Iterator[Statement]: ...

    @abstractmethod
    def shape(self, shape: Shape, id: str | None, center: Place) -> Iterator[Statement]:
        """It is named if `id` is given."""

    @abstractmethod
    def path(self, path: Path, stops: Sequence[Stop]) -> Statement: ...

    @abstractmethod
    def text(self, text: Text, node: Shape | None) -> Iterator[Statement]:
        """`node` is the shape that it labels."""

    @abstractmethod
    def anchored(self, names: Sequence[str], dx: float, dy: float) -> str:
        """An offset from one anchor, or from the point with the x of one and the y of a second."""

    def place(self, place: Place) -> str:
        if isinstance(place, Point):
            return self.absolute(place)
        anchors = place if isinstance(place, Crossing) else (place,)
        names = [".".join(filter(None, (self.node_names[a.id], a.side))) for a in anchors]
        return self.anchored(names, anchors[0].dx, anchors[-1].dy)

    @abstractmethod
    def absolute(self, point: Point) -> str:
        """In the current scope, if the dialect has scopes."""

    def within(self, point: Point, node: Shape | None) -> str:
        """From the center of the node, if it has a name, so that the point moves with it."""
        return self.place(Anchor(node.id).moved(node.box.center, point) if node and node.id else point)

    def dash_pt(self, style: Style) -> list[str]:
        return [number(length * self.scene.unit) + "pt" for length in DASHES.get(style.dash or "", ())]


class ScopedDialect(Dialect):
    """TikZ and CeTZ, which have scopes and know a node by its name, and so can hold `raw` too."""

    _origin: Point | None = None
    """Of the scope that is being written. Outside all scopes, the origin is the bottom left corner."""

    def statements(self) -> list[Statement]:
        """With scopes and overlays opened and closed as the steps need them."""
        scopes = Scopes(self.entries, self.nodes, self.all_frames)
        self.node_names = _extended(self.node_names, [*scopes.nodes, *scopes.wiring.coordinates])
        origins = {id: node.box.center for id, node in scopes.nodes.items()}
        writer = Blocks(self.all_frames)
        for item, frames, within in scopes.steps():
            # The node of a container is the first line of its scope, and the origin moves there after it.
            id = item.id if isinstance(item, Shape | Declaration) else None
            is_container = within[-1:] == (id,)
            outer = within[:-1] if is_container else within
            self._origin = origins[outer[-1]] if outer else None
            if made := list(self._step(item)):
                names = [self.node_names[id] for id in within]
                writer.add(made, None if isinstance(item, str) else frames, names, is_container)
        self._origin = None
        return writer.finished()

    def _step(self, item: Leaf | str | Declaration | Hung) -> Iterable[Statement]:
        if isinstance(item, Declaration):
            return [self.declaration(self.node_names[item.id], self.place(item.place), item.node)]
        if not isinstance(item, Hung):
            return self.drawn(item)
        if isinstance(item.leaf, Path):
            return [self.path(item.leaf, item.stops)]
        return self.shape(item.leaf, None, item.stops[0].place)

    def raw_values(self, addition: Addition) -> dict[str, object]:
        """What the templates of both languages need to draw an addition."""
        return {
            "source": addition.source.rstrip("\n"),
            "shown": addition.shown,
            "hidden_in": runs(addition.hidden_in),
            "places": self._unseen_nodes(addition.source),
        }

    def _unseen_nodes(self, source: str) -> list[Statement]:
        """What an addition may name besides the drawn nodes: groups, points, later parts and ids as typed."""
        drawn: defaultdict[str | None, frozenset[int]] = defaultdict(frozenset)
        for item, frames, _ in self.entries:
            if isinstance(item, Shape) and has_area(item):
                drawn[item.id] |= self.all_frames if item.id in self.nodes else frames
        writer = Blocks(self.all_frames)
        for place, frames, _ in flattened(self._places, self.all_frames):
            assert isinstance(place, Shape) and place.id
            id, name = place.id, self.node_names[place.id]
            if frames - drawn[id]:
                writer.add(
                    [self.declaration(name, self.absolute(place.box.center), place)], frames - drawn[id]
                )
            if id != name and id in source and re.fullmatch(r"[\w/-]+", id):
                node = self.nodes.get(id, place)
                writer.add([self.declaration(id, self.place(Anchor(id)), node)], frames)
        return writer.finished()

    @abstractmethod
    def declaration(self, name: str, at: str, node: Shape | None) -> Statement: ...

    @cached_property
    def size_numbers(self) -> dict[Size, int]:
        """For the sizes that several shapes have."""
        shapes = {
            (shape.box, size_of(shape)) for shape in self.shapes if shape.id or shape.outline != "circle"
        }
        counts = Counter(size for _, size in shapes)
        repeated = (size for size in map(size_of, self.shapes) if counts[size] > 1)
        return {size: n for n, size in enumerate(dict.fromkeys(repeated), 1)}

    def absolute(self, point: Point) -> str:
        return offset(self._origin or Point(0, self.scene.height), point)


def offset(start: Point, end: Point) -> str:
    """With y upwards, as TikZ and CeTZ have it."""
    start, end = snapped(start), snapped(end)
    return f"({number(end.x - start.x)}, {number(start.y - end.y)})"


def background_of(scene: Scene) -> Color | None:
    """The color of the scene's first item, if that is only a canvas behind all the rest."""
    match [*leaves(scene.items[:1])]:
        case [Shape(id=None, box=box, style=style)] if box.contains(Box(0, 0, scene.width, scene.height)):
            return style.fill
    return None
