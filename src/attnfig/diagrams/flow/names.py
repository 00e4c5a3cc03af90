"""The ids of a flow's items: making them up, checking them, and finding the ends of wires by them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import count

from attnfig.errors import Report, choices_hint
from attnfig.layout.flow.reserve import Branch, End, Link
from attnfig.models.flow import Item, Wire
from attnfig.models.nodes import mark_of
from attnfig.text.label import Label


def by_id(root: Item) -> dict[str, Item]:
    """The items that a spec can point at."""
    return {item.id: item for item in root.walk() if item.id and not item.id.startswith("#")}


def named(root: Item, report: Report, groups: bool = False) -> Item:
    """Gives each item that has no id one that is made from its label.

    With `groups`, plain stacks, rows and residuals get one too. It starts with a # and is internal.
    """
    taken = by_id(root)
    seen: dict[str, Item] = {}
    numbers: dict[str, Iterator[int]] = {}

    def fresh(item: Item) -> str:
        label = item.text or item.block or item.op or item.title
        words = re.findall(r"[^\W_]+", label.plain() if isinstance(label, Label) else label or "")
        stem = "-".join(words[:4]).lower()[:40] or ("frame" if item.framed else item.form)
        if item.ellipsis or (item.children and not item.framed):
            if not groups:
                return ""
            stem = "#"
        names = (stem if n == 1 else f"{stem}-{n}" for n in numbers.setdefault(stem, count(1)))
        return next(name for name in names if name not in taken and name not in seen)

    def visit(item: Item) -> Item:
        if item.id in seen:
            first = mark_of(seen[item.id].id)
            where = f" on line {first.line}" if first else ""
            hint = f"rename one of them; the ids are {', '.join(taken)}"
            report.error(f'the id "{item.id}" is already used{where}', mark_of(item.id) or first, hint)
        id = item.id if item.id and item.id not in seen else fresh(item)
        if id:
            seen[id] = item
        return item.with_parts(visit).model_copy(update={"id": id})

    return visit(root)


def links_of(
    wires: list[Wire], items: dict[str, Item], removed: Collection[str], report: Report
) -> list[Link]:
    """A wire goes with the item that an edit removed."""

    def ends(name: str, leaving: bool) -> list[End]:
        return [] if name.partition(".")[0] in removed else _ends(name, items, report, leaving)

    trees: dict[tuple[End, bool], list[Branch]] = {}
    for wire in wires:
        sources = ends(wire.source, leaving=True)
        targets = [end for name in wire.to for end in ends(name, leaving=False)]
        for source in sources if targets else ():
            trees.setdefault((source, wire.dashed), []).append(Branch(targets, wire.label, wire.side))
    return [Link(source, dashed, branches) for (source, dashed), branches in trees.items()]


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
