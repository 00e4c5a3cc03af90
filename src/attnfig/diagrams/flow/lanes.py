"""Moves the skips and repeat marks of a tower away from the side where wires come in."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.spec.items import Item


def with_lanes_aside(item: Item, joined: Sequence[tuple[str, str]], horizontal: bool) -> Item:
    """`joined` are the ids at the two ends of each wire. A tower that sets any side is left alone."""
    item = item.with_parts(lambda part: with_lanes_aside(part, joined, horizontal))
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
