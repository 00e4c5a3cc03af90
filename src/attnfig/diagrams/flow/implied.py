"""Spells out what the flow language leaves implied, so that the layout has fewer cases."""

from __future__ import annotations

from collections.abc import Collection

from attnfig.errors import Problem
from attnfig.layout.elements.flow.segment import flank
from attnfig.spec.items import Item
from attnfig.text.label import parse_label


def completed(item: Item, sources: Collection[str], fed: bool = False, read: bool = False) -> Item:
    """`fed` and `read` tell whether a wire enters the item, and whether one leaves it.

    `sources` are the ids that extra wires start from.
    """
    read = read or item.id in sources
    if item.row:
        if all(branch.ellipsis for branch in item.row):
            raise Problem("this row has nothing but dots", item.mark, "put an item before or after the ...")
        item = item.model_copy(update={"row": [completed(branch, sources, fed, read) for branch in item.row]})
    elif item.children:
        parts = _zipped(item.children)
        looped = item.residual is not None
        parts = [
            completed(
                part, sources, fed or looped or position > 0, read or looped or position < len(parts) - 1
            )
            for position, part in enumerate(parts)
        ]
        item = item.model_copy(update={item.form: parts, "join": _join(item) if looped else None})
    # A residual needs a wire to branch from, and a shape needs one to label.
    before = [_blank()] if item.residual and not fed else []
    after = [_blank()] if (item.shape or (item.join and item.join.shape)) and not read else []
    return Item.model_construct(stack=[*before, item, *after]) if before or after else item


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
            result[-1] = item.model_copy(update={"row": branches, "align": item.align or last.align})
        else:
            result.append(item)
    return result


def _pair_off(one: Item, other: Item) -> bool:
    """A row with an id or a shape stays itself, since those belong to it as a whole."""
    dots = [[branch.ellipsis for branch in row.children] for row in (one, other)]
    return dots[0] == dots[1] and not (one.id or other.id or one.shape)


def _opened(item: Item) -> list[Item]:
    return [item] if item.stack and (item.id or item.shape) else item.in_order()
