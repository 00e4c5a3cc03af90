"""How the skips of residuals get along with the spec's own wires."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import pairwise

from attnfig.errors import Report
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.links import Branch
from attnfig.spec.items import Item


def with_skips_aside(root: Item, branches: list[Branch], horizontal: bool) -> Item:
    """Skips and repeat marks leave the side where wires come in, in plain stacks that set no side."""
    if not (branches and any(item.residual for item in root.walk())):
        return root
    joined = {(a.item, b.item) for one in branches for a in one.sources for b in one.targets}
    return _aside(root, joined, horizontal)


def _aside(item: Item, joined: Collection[tuple[str, str]], horizontal: bool) -> Item:
    item = item.with_parts(lambda part: _aside(part, joined, horizontal))
    if item.grid:
        places = [(child, (rows if horizontal else columns).start) for child, rows, columns in item.places()]
    else:
        places = [(child, number) for number, child in enumerate(item.row or ())]
    track = {part.id: number for child, number in places for part in child.walk()}

    def turned(tower: Item) -> list[Item]:
        parts = [*tower.walk()]
        skipped = {inner.id for part in parts for child in part.residual or () for inner in child.walk()}
        shifts = [track[a] - track[b] for a, b in (joined if skipped else ()) if b in skipped and a in track]
        is_fed_past_lanes = min(shifts, default=0) < 0 and max(shifts) <= 0
        is_free = not any(part.side or part.side_input or part.grid or part.row for part in parts)
        return [_on_the_right(tower) if is_fed_past_lanes and is_free else tower]

    return item.with_children(turned) if places else item


def _on_the_right(item: Item) -> Item:
    """In a flow that runs sideways, that is below."""
    item = item.with_parts(_on_the_right)
    return item.model_copy(update={"side": "right"}) if item.residual or item.repeat else item


def unfed_residuals(root: Item) -> Iterator[tuple[Item, Item]]:
    """Each that no stack feeds, after the blank point at which its wire starts."""
    for before, item in (pair for group in root.walk() for pair in pairwise(group.stack or ())):
        if item.residual and before.text is not None and not (before.text.lines or before.implied[0]):
            yield before, item


def note_unfed_skips(unfed: list[tuple[Item, Item]], branches: list[Branch], report: Report) -> None:
    """Where wires take every port of a residual's first block, they pass by the start of its skip."""
    targets = {end for branch in branches for end in branch.targets}
    for start, residual in unfed:
        first = residual.children[0]
        is_taken = first.ports and all(End(first.id, port) in targets for port in first.ports)
        if is_taken and End(start.id) not in targets:
            hint = f'stack its input before it, and leave one port of "{first.id}" to the stack'
            # No warning, since specs like this have to go on building under --strict.
            report.note("nothing feeds the skip of this residual", residual.mark, hint)
