"""Makes a block of cells a part of its own, which can fade, appear and be pointed at."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

from attnfig.layout.context import Context
from attnfig.layout.elements.clearance import clearance
from attnfig.layout.elements.nodes import PLAIN, lined
from attnfig.layout.frame import Frame, Lattice, extent
from attnfig.layout.relations.brackets import bracket
from attnfig.scene import Box, Grid, Item, Leaf, Picture, Shape, Strokes, Style, Text, leaves, named_shapes
from attnfig.scene.geometry import OUTWARD


def with_block(root: Frame, owner: str, id: str, block: Lattice, context: Context) -> Frame:
    """The part lies over the cells of `owner`, and looks as they do. Until it appears, it hides them."""
    matrix = next(frame for frame in root.frames() if frame.id == owner and frame.lattice)
    room = (matrix.lattice or block).box
    for shape in (item for item in matrix.items if isinstance(item, Shape) and item.id and item.style.stroke):
        room = room.shared_with(shape.box.grown(-shape.style.width / 2))
    box = block.box.shared_with(room)
    ink = leaves(item for item in matrix.items if not (isinstance(item, Frame) and item.is_block))
    colors = [piece for leaf in ink if not block.cell_size for piece in _clipped(leaf, box, room)]
    # A head in a grid has no colors of its own, so a copy of its hatching would lie on the original.
    colors = [] if all(isinstance(piece, Strokes) for piece in colors) else colors
    cover = Shape(None, box.grown(0.1), Style("blank", context.theme.background), body="trim")
    is_colored = (matrix.scale or colors) and not block.cell_size
    cells = _cells_in(matrix, block.box)
    paints = {cell.paint for cell in cells}
    paint = (paints.pop() if len(paints) == 1 else None) or matrix.paint
    stand_in = [cover] * bool(is_colored)
    part = Frame(colors, id, paint=paint, scale=matrix.scale, lattice=block, stand_in=stand_in)
    if side := block.free_side:
        # A wire goes right up to the words, though others in the row are longer.
        words = [
            extent([leaf]).grown(1.5 * isinstance(leaf, Text))
            for leaf in leaves([matrix])
            if box.contains(Box.through(leaf.box.center))
        ]
        reach = getattr(Box.around(words or [box]), side)
        # However narrow its place, there is room for two wires.
        place = Box.around([block.box, Box.at(block.box.center, 8, 8)])
        shape = Shape(id, place._replace(**{side: reach}), PLAIN, body="trim")
    else:
        shape = Shape(id, block.box, PLAIN, body="trim", clearance=_clearance(root, matrix, block.box))
        shape = _fitted(shape, cells)
    return _replaced(root, matrix, _inserted(matrix, part).plus(Frame([shape], after=[id])))


def _clearance(root: Frame, matrix: Frame, box: Box) -> Box | None:
    """Where a block reaches the edge of the cells, wires stop outside its own labels there."""
    whole = named_shapes([matrix]).get(matrix.id or "")
    if not whole or not whole.clearance or whole.clearance == whole.box:
        return None
    texts = (
        i for frame in root.frames() if not frame.is_axis_title for i in frame.items if isinstance(i, Text)
    )
    labels = (text for text in texts if text.box.overlaps(whole.clearance))
    edges = zip(box, whole.box, clearance(box, labels), strict=True)
    return Box(*(outer if abs(own - edge) < 0.01 else own for own, edge, outer in edges))


def _cells_in(matrix: Frame, box: Box) -> list[Frame]:
    """Where each cell is a frame of its own."""
    box = box.grown(0.01)
    return [one for one in matrix.frames() if not one.id and one.lattice and box.contains(one.lattice.box)]


def _fitted(shape: Shape, inside: list[Frame]) -> Shape:
    """A cell that does not fill its place, such as a bar or a circle, is met where it is."""
    for cell in inside if len(inside) == 1 else ():
        for body in (item for item in cell.items if isinstance(item, Shape) and item.body == "solid"):
            if body.outline == "circle":
                return shape._replace(box=body.box, outline="circle", clearance=None)
            if body.box.height < shape.box.height - 0.01:
                top = min(leaf.box.top - 1.5 * isinstance(leaf, Text) for leaf in leaves([cell]))
                return shape._replace(box=body.box, clearance=(shape.clearance or body.box)._replace(top=top))
    return shape


def outlined(root: Frame, id: str, context: Context, for_callout: bool) -> Frame:
    """Cells with colors get an outline, and a run of tokens a bracket. One token is plain to see.

    So is a cell with an edge of its own at the tip of an arrow, but not at the end of a leader.
    """
    style = context.theme.cell_outline()
    part = next((frame for frame in root.frames() if frame.id == id and frame.lattice), None)
    if not part or not part.lattice:
        return root
    side = part.lattice.free_side
    if side and len(part.lattice.middles(int(not OUTWARD[side].x))) > 1:
        shape = named_shapes([root])[id]
        items: list[Item] = [shape, bracket(shape.box, side, context.theme.rule())]
        return root.rebuilt(lambda frame: replace(frame, items=items) if frame.outlines == id else frame)
    if not (part.stand_in or (not side and (for_callout or not part.lattice.cell_size))):
        return root
    shapes = named_shapes([root])
    # A bar would seem higher in an outline.
    if not part.stand_in and shapes[id].box.height < part.lattice.box.height - 0.01:
        return root
    if not (is_lined := bool(part.stand_in or part.scale)):
        # It has to stand out from the cells' own edges.
        style = style._replace(name="heavy-cell", width=1.7 * style.width)
    boxes = {name: one.box for name, one in shapes.items() if name == id or one.style == style}

    def drawn(frame: Frame) -> Frame:
        if frame.outlines not in boxes:
            return frame
        shape = named_shapes([frame])[frame.outlines]._replace(style=style)
        if not any(box != shape.box and box.contains(shape.box) for box in boxes.values()):
            return replace(frame, items=lined(shape, context) if is_lined else [shape])
        # Inside another outline, it would share edges with that one.
        inset = shape.box.grown(-min(2, shape.box.width / 5, shape.box.height / 5))
        inner = lined(shape._replace(id=None, box=inset), context)
        return replace(frame, items=[shape._replace(style=PLAIN), *inner])

    return root.rebuilt(drawn)


def _inserted(holder: Frame, part: Frame) -> Frame:
    """In the smallest named block that holds it, together with the text and the parts that stand in it."""
    box = part.lattice.box if part.lattice else extent([part])
    under, inside, crossing, over = (list[Item]() for _ in range(4))
    for item in holder.items:
        if isinstance(item, Frame) and item.lattice:
            if item.is_block and item.lattice.box.contains(box):
                return _replaced(holder, item, _inserted(item, part))
            (inside if box.contains(item.lattice.box) else crossing if item.id else under).append(item)
        elif holder.lattice and holder.lattice.cell_size:
            (over if isinstance(item, Frame) and named_shapes([item]) else under).append(item)
        elif isinstance(item, Text) or (
            isinstance(item, Frame) and item.id and not (holder.scale or part.stand_in)
        ):
            (inside if box.contains(Box.through(extent([item]).center)) else under).append(item)
        else:
            is_outline = named_shapes([item]) if isinstance(item, Frame) else _is_hollow(item)
            (over if is_outline else under).append(item)
    # A block that crosses this one has the text where they meet, so it is drawn later. Outlines come last.
    return replace(holder, items=[*under, part.plus(*inside), *crossing, *over])


def _is_hollow(item: Item) -> bool:
    return isinstance(item, Shape) and not item.style.fill


def _replaced(root: Frame, old: Frame, new: Frame) -> Frame:
    if root is old:
        return new
    for number, item in enumerate(root.items):
        if isinstance(item, Frame) and (changed := _replaced(item, old, new)) is not item:
            return root.changed(items=[*root.items[:number], changed, *root.items[number + 1 :]])
    return root


def _clipped(leaf: Item, box: Box, room: Box) -> Iterator[Leaf]:
    """`room` is the inside of the matrix's outline."""
    if isinstance(leaf, Grid):
        (left, top, right, bottom), box = _pixels(box, leaf.box, leaf.n_columns, leaf.n_rows)
        starts = range(top * leaf.n_columns, bottom * leaf.n_columns, leaf.n_columns)
        cells = b"".join(leaf.cells[start + left : start + right] for start in starts)
        yield leaf._replace(box=box.shared_with(room), n_columns=right - left, cells=cells)
    elif isinstance(leaf, Picture):
        from attnfig.scene.images import as_png, decoded

        image = decoded(leaf.file)
        pixels, box = _pixels(box, leaf.box, *image.size)
        yield leaf._replace(box=box.shared_with(room), file=as_png(image.crop(pixels)))
    elif (
        isinstance(leaf, Shape)
        and leaf.style.fill
        and leaf.style.stroke
        and leaf.body == "solid"
        and leaf.box.contains(box)
    ):
        yield Shape(None, box, Style(f"{leaf.style.name}-cell", leaf.style.fill), body="trim")
    elif isinstance(leaf, Strokes):
        lines = tuple(filter(None, (box.grown(0.01).clipped(*ends) for ends in leaf.curves)))
        yield from [leaf._replace(curves=lines)] if lines else ()


def _pixels(box: Box, whole: Box, width: int, height: int) -> tuple[tuple[int, int, int, int], Box]:
    """Those of an image that reach into the box, and the box that they fill."""
    (xs, ys, *_), inner = Lattice.over(whole, height, width), box.shared_with(whole).grown(-1e-6)
    left, top = bisect(xs, inner.left) - 1, bisect(ys, inner.top) - 1
    right, bottom = bisect(xs, inner.right), bisect(ys, inner.bottom)
    return (left, top, right, bottom), Box(xs[left], ys[top], xs[right], ys[bottom])
