"""The keys of `flow`, and those that it shares with its presets."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from attnfig.errors import Mark, Problem
from attnfig.spec.common import Edit, Wire
from attnfig.spec.fields import LabelField, Listed, Role, Switch, TextField
from attnfig.spec.items import Direction, Item
from attnfig.spec.nesting import Container
from attnfig.spec.nodes import mark_of

MAX_BLOCKS = 2000


Items = Listed[Item]


class FlowEdit(Edit):
    subtitle: LabelField | None = Field(None, description="Replaces the item's subtitle; '' clears it.")
    role: Role | None = Field(None, description="Replaces the item's role.")
    before: Items = Field([], description="An item, or a list of them, to put before it.")
    after: Items = Field([], description="An item, or a list of them, to put after it.")
    remove: Switch = Field(False, description="Takes it out, with its extra wires and any group left empty.")


class FlowFigure(Container):
    """A flow, or a preset that is rewritten into one."""

    defines_parts = frozenset(
        {"id", "stack", "row", "residual", "ports", "side_input", "join", "before", "after"}
    )

    direction: Direction = Field("up", description="The way the arrows point.")
    edit: dict[TextField, FlowEdit] = Field({}, description="Changes to parts, by id.")  # type: ignore[assignment]

    def unrouted_wires(self) -> list[Wire]:
        return []


class Flow(FlowFigure):
    stack: list[Item] = Field(min_length=1, description="The items, from the input to the output.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Counts the blocks as they are typed, since to validate far too many would take seconds."""
        check_size(_n_blocks({"stack": data.get("stack")}), mark_of(data))
        return super().expand_shorthand(data)


def check_size(n_blocks: int, mark: Mark | None) -> None:
    if n_blocks > MAX_BLOCKS:
        raise Problem(f"the flow has {n_blocks:,} blocks; the limit is {MAX_BLOCKS:,}", mark)


def _n_blocks(item: Any) -> int:
    groups = [item.get(key) for key in ("stack", "row", "residual")] if isinstance(item, dict) else []
    return sum(_n_blocks(part) for group in groups if isinstance(group, list) for part in group) or 1
