"""The `edit` of a stack, a grid or another group of items."""

from __future__ import annotations

from typing import Any, cast

from attnfig.spec.items import OF_CELLS
from attnfig.spec.nodes import Mapping, copied, merged

_HOLDERS = ("stack", "row", "residual", "grid", "ring", "center", "join", "side_input", "zooms", "to")
"""The keys under which items are found."""


def with_edits_lifted(spec: Mapping) -> Mapping:
    """Ids are the figure's, so the `edit` of a group of items goes in front of the figure's own."""
    lifted = Mapping()

    def visit(node: Any, is_item: bool = True) -> None:
        if isinstance(node, list):
            for part in node:
                visit(part)
        elif isinstance(node, Mapping) and not (is_item and node.keys() & {"kind", "extends"}):
            for key in _HOLDERS:
                visit(node.get(key))
            if is_item and isinstance(node.get("edit"), Mapping) and not node.keys() & {*OF_CELLS}:
                lifted.update(merged(lifted, node.pop("edit")))

    spec = cast(Mapping, copied(spec))
    visit(spec, is_item=False)
    if lifted and isinstance(spec.get("edit"), Mapping | None):
        spec["edit"] = merged(lifted, spec.get("edit") or Mapping())
    return spec
