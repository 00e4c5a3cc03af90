"""The items that a Transformer is drawn from. They know their weights, so what is drawn is counted."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from attnfig.data.models.architecture import Tower

Keys = dict[str, Any]
Shape = tuple[int, ...]


class Weighted(Keys):
    """An item of a flow that has parameters. The first shape starts with the width of its input."""

    def __init__(self, item: Keys, *shapes: Shape | None) -> None:
        super().__init__(item)
        self.shapes = [shape for shape in shapes if shape]


def keys(**entries: Any) -> Keys:
    """An item of a flow, without the keys that have nothing to say."""
    return {key: value for key, value in entries.items() if value not in (None, "", [])}


def block(id: str, label: str, role: str | None = None, subtitle: str | None = None, **more: Any) -> Keys:
    return keys(id=id, block=label, subtitle=subtitle, role=role, **more)


def bar(id: str, label: str, role: str | None = "scale", **more: Any) -> Keys:
    """A minor step."""
    return block(id, label, role, form="bar", **more)


def op(id: str, name: str) -> Keys:
    return {"id": id, "op": name}


def linear(item: Keys, d_in: int, d_out: int, has_bias: bool = False) -> Weighted:
    return Weighted(item, (d_in, d_out), (d_out,) if has_bias else None)


def norm(id: str, tower: Tower, width: int, has_weight: bool = True, **more: Any) -> Weighted:
    n_vectors = has_weight * (tower.norm_weight + tower.norm_bias)
    return Weighted(block(id, tower.norm_name, "norm", **more), (width, n_vectors))


def side_by_side(*branches: Sequence[Keys]) -> list[Keys]:
    """Branches from one input. An empty one is left out, and one that is then alone stands as it is."""
    found = [[*branch] for branch in branches if branch]
    if len(found) == 1:
        return found[0]
    return [{"row": [one[0] if len(one) == 1 else {"stack": one} for one in found], "align": "start"}]


def walk(items: Sequence[Keys]) -> Iterator[Keys]:
    for item in items:
        yield item
        yield from walk([part for key in ("stack", "row", "residual") for part in item.get(key, ())])
        yield from walk([item[key] for key in ("side_input", "join") if key in item])


def n_parameters(items: Sequence[Keys]) -> int:
    own = sum(math.prod(shape) for item in walk(items) if isinstance(item, Weighted) for shape in item.shapes)
    copied = (item for item in walk(items) if "stack" in item and "copies" in item)
    return own + sum((item["copies"] - 1) * n_parameters(item["stack"]) for item in copied)
