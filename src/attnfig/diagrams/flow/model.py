"""The keys of `flow`, and those that it shares with its presets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from attnfig.errors import Mark, Problem
from attnfig.spec.cells import Gap
from attnfig.spec.fields import Switch, TextField
from attnfig.spec.forms import on_demand
from attnfig.spec.items import Direction, Gaps, GridRows, Item
from attnfig.spec.nesting import Container
from attnfig.spec.nodes import mark_of

if TYPE_CHECKING:
    from attnfig.spec.flow_edit import FlowEdit
else:
    FlowEdit = on_demand("attnfig.spec.flow_edit", "FlowEdit")

MAX_BLOCKS = 2000


class FlowFigure(Container):
    """A flow, or a preset that is rewritten into one."""

    defines_parts = frozenset(
        {
            "id",
            "stack",
            "row",
            "residual",
            "ports",
            "side_input",
            "join",
            "before",
            "after",
            "grid",
            "ring",
            "center",
        }
        | {"cells", "image", "bars", "patches", "keep", "flatten", "transpose", "zooms", "to"}
    )

    makes_room = True

    direction: Direction = Field("up", description="The way the arrows point.")
    edit: dict[TextField, FlowEdit] = Field({}, description="Changes to parts, by id.")  # type: ignore[assignment]


class Flow(FlowFigure):
    to_shrink = "change its direction, leave out blocks, or split the figure"
    needs_one_of = ("stack", "row", "grid", "ring")

    stack: list[Item] | None = Field(
        None, min_length=1, description="The items, from the input to the output."
    )
    row: list[Item] | None = Field(None, min_length=1, description="Items side by side, in place of a stack.")
    grid: GridRows | None = Field(None, description="Rows of items, in place of a stack.")
    ring: list[Item] | None = Field(None, min_length=2, description="Items on a circle, in place of a stack.")
    center: Item | None = Field(None, description="The item in the middle of the ring.")
    gap: Gap | None = Field(None, description="The space between the outermost items.")
    row_gap: Gaps | None = Field(
        None, description="Between the grid's rows: one length, or one for each gap."
    )
    column_gap: Gaps | None = Field(None, description="Between the grid's columns.")
    wired: Switch = Field(True, description="With false, no wire is implied.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Counts the blocks as they are typed, since to validate far too many would take seconds."""
        check_size(_n_blocks(data), mark_of(data))
        return super().expand_shorthand(data)

    @model_validator(mode="after")
    def _has_one_body(self) -> Flow:
        if not (self.stack or self.row or self.grid or self.ring):
            raise Problem('"stack" is missing', hint="add stack: and its items, or a row, a grid or a ring")
        self.body.check()
        return self

    @property
    def body(self) -> Item:
        """The outermost item."""
        keys = ("stack", "row", "grid", "ring", "center", "gap", "row_gap", "column_gap", "as_written")
        return Item.model_construct(**{key: getattr(self, key) for key in keys})


def check_size(n_blocks: int, mark: Mark | None) -> None:
    if n_blocks > MAX_BLOCKS:
        raise Problem(f"the flow has {n_blocks:,} blocks; the limit is {MAX_BLOCKS:,}", mark)


def _n_blocks(item: Any) -> int:
    if isinstance(item, list):
        return sum(map(_n_blocks, item))
    groups = (
        (item.get(key) for key in ("stack", "row", "residual", "grid", "ring"))
        if isinstance(item, dict)
        else ()
    )
    return sum(_n_blocks(group) for group in groups if isinstance(group, list)) or 1
