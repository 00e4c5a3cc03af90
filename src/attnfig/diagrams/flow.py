"""`flow`: any block diagram. Resolving names every item and checks the wires."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from attnfig.errors import Problem, Report, choices_hint
from attnfig.layout.context import Context, Drawing
from attnfig.layout.flow.diagram import draw_flow
from attnfig.layout.flow.piece import flank
from attnfig.layout.flow.wires import End, Link
from attnfig.models.flow import MAX_BLOCKS, DirectionName, Flow, Item
from attnfig.models.nodes import mark_of
from attnfig.text.label import Label, parse_label

MODEL = Flow


class Resolved(NamedTuple):
    root: Item
    links: list[Link]
    direction: DirectionName


def resolve(spec: Flow, report: Report) -> Resolved:
    root = Item.model_construct(stack=spec.stack)
    if (n_blocks := sum(not item.children for item in root.walk())) > MAX_BLOCKS:
        raise Problem(f"the flow has {n_blocks:,} blocks; the limit is {MAX_BLOCKS:,}", spec.mark)
    root = _Namer(root, report).named(_completed(root, fed=False, read=False))
    items = {item.id: item for item in root.walk() if not (item.id.startswith("#") or item.ellipsis)}
    links = []
    for wire in spec.wires:
        sources = _ends(wire.source, items, report, leaving=True)
        targets = [end for name in wire.to for end in _ends(name, items, report, leaving=False)]
        links += [
            Link(source, list(dict.fromkeys(targets)), wire.label, wire.dashed)
            for source in sources
            if targets
        ]
    return Resolved(root, links, spec.direction)


def draw(resolved: Resolved, context: Context) -> Drawing:
    return draw_flow(resolved.root, resolved.links, resolved.direction, context)


def _completed(item: Item, fed: bool, read: bool) -> Item:
    """Spells out what the language implies. `fed` and `read` tell whether a wire enters and leaves."""
    if item.row:
        if all(branch.ellipsis for branch in item.row):
            raise Problem("this row has nothing but dots", item.mark, "put an item before or after the ...")
        item = item.model_copy(update={"row": [_completed(branch, fed, read) for branch in item.row]})
    elif item.children:
        parts = _zipped(item.children)
        looped = item.residual is not None
        parts = [
            _completed(part, fed or looped or position > 0, read or looped or position < len(parts) - 1)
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
        if (
            last
            and last.row
            and item.row
            and not (last.shape or item.id or last.id)
            and _match(last.row, item.row)
        ):
            branches = [
                a if a.ellipsis else Item.model_construct(stack=[*_opened(a), *_opened(b)])
                for a, b in zip(last.row, item.row, strict=True)
            ]
            result[-1] = item.model_copy(update={"row": branches, "align": item.align or last.align})
        else:
            result.append(item)
    return result


def _match(one: list[Item], other: list[Item]) -> bool:
    return [item.ellipsis for item in one] == [item.ellipsis for item in other]


def _opened(item: Item) -> list[Item]:
    return [item] if item.id or item.shape else item.in_order()


class _Namer:
    """Gives each item that has no id one that is made from its label."""

    def __init__(self, root: Item, report: Report) -> None:
        self.taken: dict[str, Item] = {}
        self.numbers: dict[str, Iterator[int]] = {}
        given = [item for item in root.walk() if item.id]
        for item in given:
            if item.id in self.taken:
                first = mark_of(self.taken[item.id].id)
                where = f" on line {first.line}" if first else ""
                hint = f"rename one of them; the ids are {', '.join(dict.fromkeys(i.id for i in given))}"
                report.error(f'the id "{item.id}" is already used{where}', mark_of(item.id), hint)
            self.taken.setdefault(item.id, item)

    def named(self, item: Item) -> Item:
        update: dict[str, object] = {"id": item.id or self._fresh(item)}
        if item.children:
            update[item.form] = [self.named(child) for child in item.children]
        for key in ("side_input", "join"):
            if part := getattr(item, key):
                update[key] = self.named(part)
        return item.model_copy(update=update)

    def _fresh(self, item: Item) -> str:
        label = item.text or item.block or item.op or item.title
        words = re.findall(r"[^\W_]+", label.plain() if isinstance(label, Label) else label or "")
        stem = "-".join(words[:4]).lower()[:40] or ("frame" if item.framed else item.form)
        if item.children and not item.framed:
            stem = "#"
        names = (stem if n == 1 else f"{stem}-{n}" for n in self.numbers.setdefault(stem, count(1)))
        name = next(name for name in names if name not in self.taken)
        self.taken[name] = item
        return name


def _ends(name: str, items: dict[str, Item], report: Report, leaving: bool) -> list[End]:
    """A wire leaves a group from its last items and enters it at its first."""
    id, dot, port = name.partition(".")
    if id not in items:
        report.error(f'there is no id "{id}"', mark_of(name), choices_hint(id, items, "ids"))
        return []
    if not dot:
        return [End(item.id) for item in _outermost(items[id], leaving)]
    if port not in items[id].ports:
        known = [f"{item.id}.{port}" for item in items.values() for port in item.ports]
        hint = choices_hint(name, known, "ports") if known else f"give the block ports: [{port}]"
        report.error(f'"{id}" has no port "{port}"', mark_of(name), f"{hint}; the ids are {', '.join(items)}")
        return []
    return [End(id, port)]


def _outermost(item: Item, last: bool) -> list[Item]:
    if item.row:
        return [end for branch in item.row if not branch.ellipsis for end in _outermost(branch, last)]
    if item.join and last:
        return [item.join]
    return _outermost(item.children[-1 if last else 0], last) if item.children else [item]
