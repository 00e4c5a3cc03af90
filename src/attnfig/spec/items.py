"""The flow language: block diagrams as nested stacks and rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.errors import Problem, counted
from attnfig.spec.cells import MAX_SIDE, Gap, Numbers, Regions, Table, is_nothing
from attnfig.spec.common import Edits
from attnfig.spec.fields import (
    ELLIPSES,
    LISTED,
    FileOrValues,
    Id,
    LabelField,
    SideField,
    Switch,
    TextField,
    choice,
    integer,
)
from attnfig.spec.forms import also, any_of, choices, list_of, parser
from attnfig.spec.item_values import (
    ALIGNMENTS,
    IN_A_PLACE,
    OF_A_ROW,
    OPERATORS,
    PORT_LABELS,
    Count,
    to_align,
    to_copies,
    to_operator,
    to_ports,
    to_wired,
)
from attnfig.spec.looks import LOOK_KEYS, Looks
from attnfig.spec.nesting import Keys
from attnfig.spec.nodes import Mapping, in_place_of, in_quotes, mark_of
from attnfig.text.label import Label, parse_label

DirectionName = Literal["up", "down", "left", "right"]
Direction = Annotated[DirectionName, choice(DirectionName)]

_FORMS = ("text", "block", "op", "stack", "row", "residual", "grid", "ring", "image", "bars", "cells")
_SHAPES, _FRAMES, OF_CELLS = ("text", "block", "op"), ("stack", "grid", "ring"), ("cells", "image", "bars")
LEAF_FORMS = (*_SHAPES, *OF_CELLS, "figure")
_LABELED = (*_FRAMES, *OF_CELLS, "row", "residual", "figure")
OWN_KEYS = ("id", "label", "label_side", "wired", "colspan", "rowspan", "align", "side", "shape")
"""Where an item is a whole figure, all its other keys are the figure's."""
ONLY_ON = {
    **dict.fromkeys(LOOK_KEYS, (*_SHAPES, *_FRAMES, *OF_CELLS)),
    "faded": (*_SHAPES, *_FRAMES, *OF_CELLS, "row", "residual"),
    "form": ("block", "cells"),
    **dict.fromkeys(("width", "height"), (*_SHAPES, *OF_CELLS)),
    **dict.fromkeys(("label", "label_side"), _LABELED),
    "subtitle": ("block", "op"),
    "ports": ("block",),
    "lanes": ("block", *OF_CELLS),
    "side_input": (*_SHAPES, *OF_CELLS),
    "copies": ("block", "cells", *_FRAMES),
    **dict.fromkeys(("title", "repeat"), _FRAMES),
    "join": ("residual",),
    "center": ("ring",),
    "gap": (*_FRAMES, *OF_CELLS, "row", "residual"),
    **dict.fromkeys(("row_gap", "column_gap"), ("grid", "cells", "image")),
    **dict.fromkeys(("column_labels", "column_label_side", "regions", "edit"), OF_CELLS),
    **dict.fromkeys(("row_labels", "transpose"), ("cells", "image")),
    **dict.fromkeys(("weights", "cell_label"), ("cells",)),
    **dict.fromkeys(("patches", "flatten", "keep"), ("image",)),
    "show_values": ("bars",),
}


_Span = Annotated[int, integer(1, 256)]
_Labels = Annotated[list[LabelField], Field(min_length=1, max_length=MAX_SIDE)]
Gaps = Annotated[list[Gap], Field(min_length=1, max_length=MAX_SIDE), LISTED]


class Item(Looks):
    """One thing to draw, with the keys that go with it, or a whole figure."""

    shorthand = any_of({"enum": list(ELLIPSES)})
    text: LabelField | None = Field(None, description="A label with no box.")
    block: LabelField | None = Field(None, description="A label in a box.")
    op: Annotated[str | Label, parser(to_operator, {"enum": list(OPERATORS)}, "label")] | None = Field(
        None, description="A circle: add, sum, multiply, concat, sinusoid, or a label."
    )
    stack: list[Item] | None = Field(None, min_length=1, description="Items that are wired in order.")
    row: list[Item] | None = Field(None, min_length=1, description="Items side by side.")
    residual: list[Item] | None = Field(None, min_length=1, description="A stack with a wire round it.")
    grid: GridRows | None = Field(None, description="Rows of items, from the top. ~ is an empty place.")
    ring: list[Item] | None = Field(
        None, min_length=2, description="Items on a circle, clockwise from the top."
    )
    cells: Table | None = Field(
        None,
        description="A strip or a matrix: 8, 4x8, labels with ... for a gap, or rows with ~ for no cell.",
    )
    image: FileOrValues | None = Field(None, description="A picture.")
    bars: Numbers | None = Field(None, description="The heights of a small bar chart.")
    ellipsis: bool = Field(False, alias="<ellipsis>")
    figure: Keys | None = Field(None, alias="<figure>")

    id: Id = Field(
        "",
        description="Its name in wires, edit, emphasize and callouts. By default it is made from the label.",
    )
    label: LabelField | None = Field(None, description="A name beside it.")
    label_side: SideField | None = Field(
        None, description="Where the name goes: by default below, or clear of a wire."
    )
    wired: Annotated[bool | str, parser(to_wired, "switch", choices("in", "out"))] = Field(
        True, description="Which implied wires it keeps: the one in, the one out, or with false none."
    )
    subtitle: LabelField | None = Field(None, description="Small print in a block; a caption beside an op.")
    lanes: Switch = Field(False, description="As many wires leave the block as enter it.")
    ports: Annotated[dict[str, Label], parser(to_ports, list_of("id", least=1), PORT_LABELS)] = Field(
        {}, description="A block's named inputs: [q, k, v], or a label for each name."
    )
    side_input: Annotated[Item, also(lambda _: "label")] | None = Field(
        None, description="A label or an item that feeds this one from the side."
    )
    copies: Annotated[Label | None, parser(to_copies, "switch", "label")] = Field(
        None, description="Draws parallel copies behind it, marked with this count; true for no mark."
    )
    shape: LabelField | None = Field(None, description="A label on the outgoing wire.")
    title: LabelField | None = Field(None, description="Frames a stack, under this heading.")
    repeat: Count | None = Field(None, description="Frames a stack, marked with this count.")
    join: Item | None = Field(None, description="Where a residual's wire ends. By default, a circled plus.")
    side: SideField | None = Field(
        None, description="Where a residual's lane, a side input or a repeat mark goes."
    )
    align: Annotated[tuple[str, ...], parser(to_align, *ALIGNMENTS)] = Field(
        (),
        description="Where a row's shorter items stand (start, center, end), or an item in a grid.",
    )
    colspan: _Span = Field(1, description="The columns of a grid that it takes up.")
    rowspan: _Span = Field(1, description="The rows of a grid that it takes up.")
    center: Item | None = Field(None, description="The item in the middle of a ring.")
    gap: Gap | None = Field(None, description="The space between its items or its cells.")
    row_gap: Gaps | None = Field(None, description="Between its rows: one length, or one for each gap.")
    column_gap: Gaps | None = Field(None, description="Between its columns.")
    row_labels: _Labels | None = Field(None, description="A label on the left of each row of cells.")
    column_labels: _Labels | None = Field(None, description="A label for each column of cells, or each bar.")
    column_label_side: Annotated[Literal["top", "bottom"], choice(Literal["top", "bottom"])] | None = Field(
        None, description="Where those go: by default over cells, and under bars."
    )
    transpose: Switch = Field(
        False, description="Swaps rows and columns. Row and column labels are as drawn."
    )
    cell_label: TextField | None = Field(
        None, description="A label for each cell, with <q> its row and <k> its column."
    )
    weights: Numbers | None = Field(None, description="Numbers that shade the cells, from 0 to the largest.")
    regions: Regions = Field([], description="Looks for the cells that meet an expression. A later one wins.")
    patches: list[Annotated[int, integer(1, 32)]] | None = Field(
        None, min_length=2, max_length=2, description="The rows and the columns that an image is cut into."
    )
    flatten: Switch = Field(False, description="Lays the patches in one row.")
    keep: Annotated[list[Annotated[int, integer(0, 1023)]], LISTED] | None = Field(
        None,
        min_length=1,
        max_length=MAX_SIDE,
        description="The patches that stay, counted from 0 row by row.",
    )
    show_values: Switch = Field(False, description="Prints each bar's number.")
    edit: Edits = Field({}, description="Changes to its cells, or to the items inside it.")

    # What the resolver finds out.
    is_level: bool = Field(False, alias="<is level>")
    """Of a row that was several: its items stand level, row by row."""
    implied: tuple[bool, bool] = Field((False, False), alias="<implied>")
    """Whether an implied wire enters it, and whether one leaves it."""
    picture: Any = Field(None, alias="<picture>")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str) and data in ELLIPSES:
            return in_place_of(data, {"<ellipsis>": True})
        if isinstance(data, Mapping) and ("kind" in data or "extends" in data):
            figure = in_place_of(data, {key: value for key, value in data.items() if key not in OWN_KEYS})
            return in_place_of(
                data, {"<figure>": figure} | {key: data[key] for key in data if key in OWN_KEYS}
            )
        if isinstance(data, dict) and isinstance(data.get("side_input"), str):
            short = Mapping(data, side_input=Mapping(text=data["side_input"]))
            short.mark = mark_of(data)
            return short
        if isinstance(data, str):
            hint = f"say what it is: {{block: {in_quotes(data)}}} or {{text: {in_quotes(data)}}}"
            hint = "put a space after the colon" if data.partition(":")[0] in _FORMS and ":" in data else hint
            raise Problem("an item cannot be bare text", hint=hint)
        return data

    @model_validator(mode="after")
    def _is_sound(self) -> Item:
        self.check()
        return self

    def check(self) -> None:
        forms = [form for form in _FORMS if getattr(self, form) is not None]
        if len(forms) > 1:
            hint = "start each item with a hyphen of its own"
            raise Problem(f'an item cannot be both "{forms[0]}" and "{forms[1]}"', hint=hint)
        if not (forms or self.ellipsis or self.figure):
            hint = f"give it one of {', '.join(_FORMS)}, with a value, or a kind; '' is an empty label"
            raise Problem("this item has nothing to draw", hint=hint)
        for key in self.model_fields_set & ONLY_ON.keys():
            if (
                getattr(self, key) or (getattr(self, key) == 0 and key == "gap")
            ) and self.sort not in ONLY_ON[key]:
                mark = self.location_of(key)
                raise Problem(
                    f'"{self.sort}" takes no "{key}"', mark, f"it goes with {', '.join(ONLY_ON[key])}"
                )
        if self.label_side and not self.label:
            raise Problem('"label_side" does nothing without "label"', self.location_of("label_side"))
        for child in self.parts():
            child._check_place(self)
        if self.join and self.join.op and self.join.subtitle:
            raise Problem("the op that joins a residual takes no subtitle", self.join.location_of("subtitle"))
        if self.join and self.join.sort not in ("block", "op"):
            raise Problem("a residual joins in a block or an op", self.join.mark)
        if side := self.side_input:
            check_side_input(parts := side.in_order())
            if parts[-1] is not side and side.shape and parts[-1].shape:
                message = 'a side input and its last item both have a "shape"'
                raise Problem(message, side.location_of("shape"), "they label one wire, so keep one")
        if self.grid:
            self.places()

    def _check_place(self, holder: Item) -> None:
        """Some keys say where an item stands in the one that holds it."""
        unused = {
            "side": (
                self.side and not (self.residual or self.repeat or self is holder.side_input),
                "the item inside side_input" if self.side_input else "a residual, a repeat or a side input",
            ),
            "colspan": (self.colspan > 1 and not holder.grid, "an item of a grid"),
            "rowspan": (self.rowspan > 1 and not holder.grid, "an item of a grid"),
            "align": (
                {*self.align}
                - {
                    *(("center", *OF_A_ROW) if self.row else ()),
                    *(("center", *IN_A_PLACE) if holder.grid else ()),
                },
                "a row, as start, center or end, and with an item of a grid, as left, top right and so on",
            ),
        }
        for key, (is_unused, use) in unused.items():
            if is_unused:
                raise Problem(f'"{key}" does nothing here', self.location_of(key), f"it goes with {use}")

    def places(self) -> list[tuple[Item, range, range]]:
        """Each item of a grid, with the rows and the columns that it takes up."""
        rows, found, taken = self.grid or [], [], set[tuple[int, int]]()
        for number, row in enumerate(rows):
            column = 0
            for item in row:
                while (number, column) in taken:
                    column += 1
                spans = (
                    range(number, number + (item.rowspan if item else 1)),
                    range(column, column + (item.colspan if item else 1)),
                )
                if item and spans[0].stop > len(rows):
                    raise Problem(
                        f"this item spans {item.rowspan} rows, and {len(rows) - number} are left",
                        item.location_of("rowspan"),
                    )
                if item and taken & {*product(*spans)}:
                    raise Problem(
                        "this span overlaps one from a row above",
                        item.location_of("colspan"),
                        "shorten one of the two",
                    )
                taken.update(product(*spans))
                found += [(item, *spans)] if item else []
        if not found:
            raise Problem("this grid has only empty places")
        # Spans make it hard to count, so with them a short row simply ends early.
        for number, row in enumerate(rows if len(taken) == sum(map(len, rows)) else []):
            if len(row) != len(rows[0]):
                mark = mark_of(self.as_written["grid"][number]) if self.as_written else None
                raise Problem(
                    f"row {number} has {counted(len(row), 'place')}, and row 0 has {len(rows[0])}",
                    mark,
                    "write ~ for an empty place",
                )
        return found

    @property
    def sort(self) -> str:
        """The key that says what it is."""
        values = self.__dict__
        for form in _FORMS:
            if values[form] is not None:
                return form
        return "ellipsis" if self.figure is None else "figure"

    @property
    def children(self) -> list[Item]:
        if self.grid:
            return [item for row in self.grid for item in row if item]
        if self.ring:
            return [*self.ring, self.center] if self.center else self.ring
        return self.stack or self.row or self.residual or []

    @property
    def framed(self) -> bool:
        has_look = self.looks().keys() - {"faded"}
        return self.sort in _FRAMES and bool(self.title or self.repeat or self.copies or has_look)

    def in_order(self) -> list[Item]:
        """The items of a plain stack, or else just this one."""
        is_plain = not (
            self.framed or self.label or self.faded or self.gap is not None or self.wired is not True
        )
        return self.stack if self.stack and is_plain else [self]

    def parts(self) -> list[Item]:
        return [*self.children, *filter(None, (self.join, self.side_input))]

    def with_children(self, change: Callable[[Item], list[Item]]) -> Item:
        """Each child gives way to any number of items. In one place of a grid, several make a stack."""

        def one(old: Item | None) -> Item | None:
            items = change(old) if old else []
            if old and len(items) > 1:
                return Item.model_construct(
                    stack=items, colspan=old.colspan, rowspan=old.rowspan, align=old.align
                )
            return items[0] if items else None

        if self.grid:
            rows = ([new for old in row for new in _in_place(old, one(old))] for row in self.grid)
            return self.model_copy(update={"grid": [*rows]})
        items = [new for old in getattr(self, self.sort) for new in change(old)]
        return self.model_copy(update={self.sort: items, "center": one(self.center)})

    def with_parts(self, change: Callable[[Item], Item]) -> Item:
        item = self.with_children(lambda child: [change(child)]) if self.children else self
        update = {key: change(part) for key in ("join", "side_input") if (part := getattr(self, key))}
        return item.model_copy(update=update) if update else item

    def walk(self) -> Iterator[Item]:
        waiting = [self]
        while waiting:
            yield (item := waiting.pop())
            waiting += item.parts()[::-1]


_Place = Annotated[
    Item | None, also(lambda _: {"type": "null"}, lambda value: None if is_nothing(value) else value)
]
GridRows = Annotated[
    list[Annotated[list[_Place], Field(min_length=1, max_length=256)]], Field(min_length=1, max_length=256)
]


def _in_place(old: Item | None, new: Item | None) -> list[Item | None]:
    """An item that is removed from a grid leaves a blank that spans what it did."""
    if old and not new and (old.colspan, old.rowspan) != (1, 1):
        return [Item.model_construct(text=parse_label(""), colspan=old.colspan, rowspan=old.rowspan)]
    return [new]


def check_side_input(parts: list[Item]) -> None:
    for part in parts:
        if part.sort not in (*LEAF_FORMS, "grid", "ring"):
            raise Problem(
                "a side input is one item, or an unframed stack of items, but no row or residual", part.mark
            )
        inner_op = part.op is not None and part is not parts[0]
        for key in ("ports", "side_input", *["subtitle"] * inner_op):
            if getattr(part, key):
                raise Problem(
                    f'a side input takes no "{key}"',
                    part.location_of(key),
                    "put it in a row, with an extra wire",
                )
