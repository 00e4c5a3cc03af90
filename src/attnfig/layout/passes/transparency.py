"""For a figure with no background: what was painted over in the background's color is cut out instead."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise

import numpy as np
from PIL import Image

from attnfig.layout.frame import as_groups
from attnfig.layout.palette import BLANK
from attnfig.scene import Box, Grid, Group, Item, Leaf, Path, Picture, Point, Shape, Strokes, leaves
from attnfig.scene.images import as_png, decoded
from attnfig.scene.index import Index
from attnfig.themes import Theme

Flags = np.typing.NDArray[np.bool_]

_COVERS = ("blank", "gap")
"""The styles of the shapes that are there only to hide what lies under them."""
_MOST_CELLS = 5000
"""A larger grid with holes becomes images, and a smaller one several grids."""


def see_through(items: Sequence[Item], theme: Theme) -> tuple[Item, ...]:
    covers: Index[tuple[int, Box]] = Index()
    grounds: Index[tuple[int, Box]] = Index()
    for order, leaf in enumerate(leaves(items)):
        if _is_cover(leaf):
            covers.add(leaf.box, (order, leaf.box))
        elif isinstance(leaf, Grid | Picture) or (isinstance(leaf, Shape) and leaf.body == "copy"):
            grounds.add(leaf.box, (order, leaf.box))
    orders = count()

    def change(leaf: Leaf) -> Item:
        order = next(orders)
        if _is_cover(leaf):
            return Group(())
        if not any(n < order and box.overlaps(leaf.box) for n, box in grounds.near(leaf.box)):
            if isinstance(leaf, Strokes) and leaf.style.name == "halo":
                return Group(())
            if isinstance(leaf, Shape) and _is_empty(leaf, theme):
                leaf = leaf._replace(style=leaf.style._replace(name=f"clear-{leaf.style.name}", fill=None))
        return Group([*_without(leaf, [box for n, box in covers.near(leaf.box) if n > order], theme)])

    return tuple(as_groups(Group(items).mapped(change).items))


def _is_cover(leaf: Leaf) -> bool:
    return isinstance(leaf, Shape) and leaf.style.name in _COVERS and not leaf.id


def _is_empty(shape: Shape, theme: Theme) -> bool:
    """Whether its fill stands for no fill. An operator's disc stays, as the fill of any block does."""
    fill = shape.style.fill
    return fill == theme.fill("none") or (fill == theme.background and shape.body == "frame")


def _without(leaf: Leaf, holes: list[Box], theme: Theme) -> Iterator[Leaf]:
    if isinstance(leaf, Grid):
        yield from _grid_without(leaf, holes, theme)
    elif not holes:
        yield leaf
    elif isinstance(leaf, Path) and leaf.is_wire:
        yield from _wire_without(leaf, holes)
    elif isinstance(leaf, Strokes):
        curves = [piece for c in leaf.curves for piece in (_outside(c, holes) if len(c) == 2 else [c])]
        yield from [leaf._replace(curves=tuple(curves))] if curves else ()
    elif isinstance(leaf, Picture):
        pixels = np.array(decoded(leaf.file).convert("RGBA"))
        pixels[_covered(leaf.box, pixels.shape, holes), 3] = 0
        yield leaf._replace(file=as_png(Image.fromarray(pixels)))
    elif (isinstance(leaf, Shape) and leaf.id) or not any(hole.contains(leaf.box) for hole in holes):
        yield leaf


def _wire_without(wire: Path, holes: list[Box]) -> Iterator[Path]:
    """Only the first piece and the last keep the wire's ends."""
    for points in _outside(wire.points, holes):
        piece = wire._replace(points=points)
        if points[0] != wire.points[0]:
            piece = piece._replace(start=None, back_arrow=False)
        yield piece if points[-1] == wire.points[-1] else piece._replace(end=None, arrow=False)


def _outside(points: Sequence[Point], holes: list[Box]) -> list[tuple[Point, ...]]:
    """The pieces of a polyline that lie in no hole."""
    pieces = [[points[0]]]
    for start, end in pairwise(points):
        cuts = filter(None, (hole.clipped(start, end) for hole in holes if hole.is_cut_by(start, end)))
        reached = 0.0
        for enters, leaves_at in sorted(cuts, key=lambda cut: math.dist(start, cut[0])):
            if math.dist(start, enters) > reached:
                pieces[-1].append(enters)
            if math.dist(start, leaves_at) > reached:
                pieces.append([leaves_at])
                reached = math.dist(start, leaves_at)
        if math.dist(pieces[-1][-1], end) > 1e-6:
            pieces[-1].append(end)
    return [tuple(piece) for piece in pieces if len(piece) > 1]


def _grid_without(grid: Grid, holes: list[Box], theme: Theme) -> Iterator[Grid | Picture]:
    """Blank cells, such as those between the heads of a grid, are holes too."""
    shades = np.frombuffer(grid.cells, np.uint8).reshape(-1, grid.n_columns)
    is_hole = _covered(grid.box, shades.shape, holes)
    if grid.palette[BLANK:] == (theme.background.hex,):
        is_hole |= shades == BLANK
    if not is_hole.any():
        yield grid
    elif shades.size > _MOST_CELLS:
        colors = np.array([[*bytes.fromhex(color[1:]), 255] for color in grid.palette], np.uint8)
        pixels = colors[shades]
        pixels[is_hole, 3] = 0
        # Each cell is several pixels, since some viewers blur an image that they enlarge.
        factor = -(-1024 // max(shades.shape))
        # An image for each band of rows, so that frames share the bands that they leave alone.
        for top, bottom in _runs([row.all() for row in is_hole]):
            if not is_hole[top].all():
                png = as_png(Image.fromarray(pixels[top:bottom].repeat(factor, 0).repeat(factor, 1)))
                yield Picture(_part(grid, Box(0, top, grid.n_columns, bottom)), png, smooth=factor == 1)
    else:
        for top, bottom in _runs([row.tobytes() for row in is_hole]):
            for left, right in (run for run in _runs([*is_hole[top]]) if not is_hole[top, run[0]]):
                box = _part(grid, Box(left, top, right, bottom))
                yield Grid(box, right - left, shades[top:bottom, left:right].tobytes(), grid.palette)


def _part(grid: Grid, cells: Box) -> Box:
    """The place of some of its cells, which are given by their columns and rows."""
    sizes = (grid.box.width / grid.n_columns, grid.box.height / grid.n_rows) * 2
    return Box(*(count * size for count, size in zip(cells, sizes, strict=True))).moved(*grid.box[:2])


def _runs(values: Sequence[object]) -> Iterator[tuple[int, int]]:
    """The start and the stop of each run of equal values."""
    start = 0
    for _, run in groupby(values):
        yield start, (start := start + len([*run]))


def _covered(box: Box, shape: tuple[int, ...], holes: list[Box]) -> Flags:
    """For each of the equal cells that fill a box, whether its center lies in a hole."""
    ys = box.top + (np.arange(shape[0]) + 0.5) * box.height / shape[0]
    xs = box.left + (np.arange(shape[1]) + 0.5) * box.width / shape[1]
    is_covered = np.zeros(shape[:2], bool)
    for hole in holes:
        rows, columns = np.searchsorted(ys, hole[1::2]), np.searchsorted(xs, hole[::2])
        is_covered[slice(*rows), slice(*columns)] = True
    return is_covered
