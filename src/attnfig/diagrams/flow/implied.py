"""Spells out what the flow language leaves implied, so that the layout has fewer cases."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from attnfig.diagrams.flow.names import without_edge
from attnfig.errors import Problem
from attnfig.layout.elements.flow.segment import flank
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.links import Branch
from attnfig.scene import Side
from attnfig.spec.items import Item
from attnfig.text.label import Label, parse_label


def completed(
    item: Item, sources: Collection[str], fed: bool = False, read: bool = False, is_wired: bool = True
) -> Item:
    """`fed` and `read` tell whether a wire enters the item, and whether one leaves it.

    `sources` are the ids that extra wires start from. Without `is_wired`, only residuals imply wires.
    """
    wired = item.wired if is_wired else False
    fed, read = fed and wired in (True, "in"), read and wired in (True, "out")
    item = item.model_copy(update={"wired": wired, "implied": (fed, read)})
    read = read or item.id in sources
    if item.row and all(branch.ellipsis for branch in item.row):
        raise Problem("this row has nothing but dots", item.mark, "put an item before or after the ...")
    if item.stack or item.residual:
        parts, looped = (
            _zipped(item.children) if item.gap is None else item.children,
            item.residual is not None,
        )
        gives = [fed or looped, *(part.wired in (True, "out") for part in parts)]
        takes = [*(part.wired in (True, "in") for part in parts), read or looped]
        parts = [
            completed(part, sources, gives[n], takes[n + 1], is_wired or looped)
            for n, part in enumerate(parts)
        ]
        item = item.model_copy(update={item.sort: parts, "join": _join(item) if looped else None})
    elif item.children:
        is_row = item.row is not None
        item = item.with_children(
            lambda child: [completed(child, sources, fed and is_row, read and is_row, is_wired)]
        )
    elif item.sort in ("cells", "image", "bars"):
        from attnfig.diagrams.flow.tables import with_table

        item = with_table(item)
    for key in ("join", "side_input"):
        if part := getattr(item, key):
            item = item.model_copy(update={key: _attached(part, is_wired or key == "join")})
    # A residual needs a wire to branch from, and a shape needs one to label.
    before = [_blank()] if item.residual and not fed else []
    after = [_blank()] if (item.shape or (item.join and item.join.shape)) and not read else []
    if not (before or after):
        return item
    place = {key: getattr(item, key) for key in ("wired", "colspan", "rowspan", "align")}
    return Item.model_construct(stack=[*before, item.model_copy(update={"wired": True}), *after], **place)


def as_inset(item: Item, side: Side, sources: Collection[str], is_wired: bool = True) -> Item:
    """The item of a zoom on that side. Its repeat mark keeps out of the cone, and residuals get both ends."""
    if item.repeat and not item.side:
        item = item.model_copy(update={"side": side})
    parts = item.stack or [item]
    if is_wired and (parts[0].residual or parts[-1].residual):
        ends = [[_blank()] * (part.text is None) for part in (parts[0], parts[-1])]
        item = Item.model_construct(stack=[*ends[0], item, *ends[1]])
    return completed(item, sources, is_wired=is_wired)


def _attached(item: Item, is_wired: bool) -> Item:
    """A join, or a side input, whose wires run across the flow."""
    if item.stack:
        return item.with_children(lambda part: [_attached(part, is_wired)])
    done = completed(item, (), True, True, is_wired)
    return done if item.figure else done.model_copy(update={"implied": (False, False)})


def _blank() -> Item:
    return Item.model_construct(text=parse_label(""))


def _join(residual: Item) -> Item:
    join = residual.join or Item.model_construct(op="add")
    if join.side_input is None:
        return join
    away = "right" if flank(residual.side, -1) < 0 else "left"
    return join.model_copy(update={"side_input": join.side_input.model_copy(update={"side": away})})


def _zipped(items: list[Item]) -> list[Item]:
    """Rows of one length in succession become one row of stacks, so that their wires run straight."""
    result: list[Item] = []
    for item in items:
        last = result[-1] if result else None
        if last and last.row and item.row and _pair_off(last, item):
            branches = [
                a if a.ellipsis else Item.model_construct(stack=[*_opened(a), *_opened(b)])
                for a, b in zip(last.row, item.row, strict=True)
            ]
            result[-1] = item.model_copy(
                update={"row": branches, "align": item.align or last.align, "is_level": True}
            )
        else:
            result.append(item)
    return result


def _pair_off(one: Item, other: Item) -> bool:
    """A row with an id, a name or a shape stays itself, since those belong to it as a whole."""
    dots = [[branch.ellipsis for branch in row.children] for row in (one, other)]
    return dots[0] == dots[1] and not (one.shape or any(_is_a_whole(row) for row in (one, other)))


def _is_a_whole(row: Item) -> bool:
    return bool(row.id or row.label or row.faded or row.gap is not None or row.wired is not True)


def _opened(item: Item) -> list[Item]:
    return [item] if item.stack and (item.id or item.shape) else item.in_order()


def with_labeled_arrows(root: Item, branches: list[Branch]) -> tuple[Item, list[Branch]]:
    """A wire that only adds a label to one of a stack's own arrows labels that, and is no second arrow."""
    pairs = (pair for item in root.walk() for pair in pairwise(item.stack or item.residual or ()))
    with_wired_ports = {end.id for branch in branches for end in branch.targets if end.port}
    arrows = {
        (End(one.id), End(other.id))
        for before, other in (pairs if branches else ())
        for one in _last_items(before)
        if one.implied[1]
        and other.implied[0]
        and not (one.shape or other.children or other.id in with_wired_ports)
    }
    labels, others = {}, []
    for branch in branches:
        wire, ends = branch.wire, (*branch.sources, *branch.targets)
        is_plain = wire.as_written.keys() <= {"from", "to", "via", "label"}
        if branch.label and is_plain and ends in arrows and ends[0].id not in labels:
            labels[ends[0].id] = branch.label
        else:
            others.append(branch)
    return _with_shapes(root, labels), others


def _last_items(item: Item) -> Iterator[Item]:
    """Those whose arrows leave it. A framed stack has an arrow of its own."""
    if not item.children:
        yield item
    elif not item.framed:
        for child in item.row or (item.stack or [])[-1:]:
            yield from _last_items(child)


def with_shapes_on_wires(root: Item, branches: list[Branch]) -> tuple[Item, list[Branch]]:
    """A grid or a ring has no arrows of its own, so an item's `shape` labels the first wire from it."""
    holders = (item for item in (root.walk() if branches else ()) if item.grid or item.ring)
    waiting = {item.id: item.shape for one in holders for item in one.children if item.shape}
    moved, labeled = set(), []
    for branch in branches:
        source, *others = branch.sources
        if not (branch.label or others or source.port) and (id := without_edge(source.id)) in waiting:
            branch = branch._replace(label=waiting.pop(id))
            moved.add(id)
        labeled.append(branch)
    return _with_shapes(root, dict.fromkeys(moved)), labeled


def _with_shapes(root: Item, shapes: Mapping[str, Label | None]) -> Item:
    def changed(item: Item) -> Item:
        item = item.with_parts(changed)
        return item.model_copy(update={"shape": shapes[item.id]}) if item.id in shapes else item

    return changed(root) if shapes else root
