"""The ids of a flow's items: making them up, checking them, and finding the ends of wires by them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from attnfig.errors import Report, choices_hint
from attnfig.layout.frame import is_public
from attnfig.layout.passes.parts import End
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.items import Item
from attnfig.spec.nodes import mark_of
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.relations import Wire


def by_id(*roots: Item) -> dict[str, Item]:
    """The items that a spec can point at."""
    return {item.id: item for root in roots for item in root.walk() if item.id and is_public(item.id)}


def named(root: Item, report: Report, groups: bool = False, others: Sequence[Item] = ()) -> Item:
    """Gives each item that has no id one that is made from its label.

    With `groups`, plain stacks, rows and residuals get one too. It holds a space, and so is private.
    `others` are named already, and keep their ids.
    """
    taken = by_id(root)
    seen = {item.id: item for other in others for item in other.walk() if item.id}
    numbers: dict[str, Iterator[int]] = {}

    def fresh(item: Item) -> str:
        label = (
            item.text
            or item.block
            or item.op
            or item.title
            or item.label
            or (item.figure and item.figure.get("kind"))
        )
        words = re.findall(r"[^\W_]+", label.plain() if isinstance(label, Label) else str(label or ""))
        stem = "-".join(words[:4]).lower()[:40] or ("frame" if item.framed else item.sort)
        if item.ellipsis or (item.children and not (item.framed or item.label)):
            if not groups:
                return ""
            stem = "# "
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


def wire_ends(
    name: str, leaving: bool, wire: Wire, items: dict[str, Item], gone: Collection[str], report: Report
) -> list[End]:
    """A wire leaves a group from its last items and enters it at its first. It goes with a removed item."""
    id, port = End(name).item, name.partition(".")[2]
    if id not in items:
        if id not in gone:
            report.error(f'there is no id "{id}"', mark_of(name), choices_hint(id, items, "ids"))
        return []
    if name == id and (wire.route == "elbow" or not items[id].framed):
        return [End(item.id) for item in _outermost(items[id], leaving)]
    # Cells, edges and the parts of a figure are known only once they are laid out.
    return [End(id, port) if port in items[id].ports else End(name)]


def without_edge(name: str) -> str:
    id, _, edge = name.partition(".")
    return id if edge in OUTWARD else name


def _outermost(item: Item, last: bool) -> list[Item]:
    if item.row:
        return [end for branch in item.row if not branch.ellipsis for end in _outermost(branch, last)]
    if item.join and last:
        return [item.join]
    return _outermost(item.children[-1 if last else 0], last) if item.stack or item.residual else [item]
