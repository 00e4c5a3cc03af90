"""The mask rule `tree`: each position's parent."""

from __future__ import annotations

from typing import Annotated, Any

from attnfig.compute.tree import depth_first
from attnfig.errors import Problem
from attnfig.spec.forms import bounded, list_of, parser
from attnfig.spec.nodes import mark_of

Parents = tuple[int | None, ...]


def _parents(value: Any) -> Parents:
    if not (isinstance(value, list) and value):
        raise Problem('"tree" is a list of parents', hint="write [~, 0, 0, 1], with ~ for a root")
    positions: dict[str, int | None] = {"~": None, "null": None, **{str(n): n for n in range(len(value))}}
    names = ["~" if typed is None else str(typed) for typed in value]
    for typed, name in zip(value, names, strict=True):
        if name not in positions:
            hint = f"a parent is a position from 0 to {len(value) - 1}, or ~ for a root"
            raise Problem(f"there is no position {name[:40]}", mark_of(typed), hint)
    parents = tuple(positions[name] for name in names)
    if lost := set(range(len(parents))) - set(depth_first(parents)):
        message = f"the parents of position {min(lost)} go round in a cycle"
        raise Problem(message, mark_of(value[min(lost)]), "write ~ as the parent of a root")
    return parents


_PARENTS = {
    "title": "a list of positions, with `~` for a root",
    **list_of(bounded(0, 10**9, whole=True), {"enum": [None, "~"]}, least=1),
}
Tree = Annotated[Parents, parser(_parents, _PARENTS)]
