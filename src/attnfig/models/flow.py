"""The flow language: block diagrams as nested stacks and rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, model_validator

from attnfig.errors import Problem
from attnfig.models.common import Figure, Model
from attnfig.models.fields import (
    ELLIPSES,
    FALSE,
    TRUE,
    Id,
    Ids,
    LabelField,
    Paint,
    Role,
    SideField,
    Switch,
    TextField,
    choice,
    to_id,
    to_label,
    to_text,
)
from attnfig.models.nodes import Mapping, in_quotes, mark_of
from attnfig.text.label import Label, parse_label

MAX_BLOCKS = 2000
OPERATORS = ("add", "sum", "multiply", "concat", "sinusoid")

DirectionName = Literal["up", "down", "left", "right"]
Direction = Annotated[DirectionName, choice(DirectionName)]
AlignName = Literal["start", "center", "end"]

_FORMS = ("text", "block", "op", "stack", "row", "residual")
_ONLY_ON = {
    "role": ("text", "block", "op", "stack"),
    "fill": ("text", "block", "op", "stack"),
    "ports": ("block",),
    "side_input": ("text", "block", "op"),
    "copies": ("block", "stack"),
    "title": ("stack",),
    "repeat": ("stack",),
    "join": ("residual",),
    "align": ("row",),
}


def to_count(value: Any) -> Label:
    """A number, or a symbol such as `N`, as maths. Anything else is a label as it stands."""
    if isinstance(value, Label):
        return value
    text = to_text(value)
    if re.fullmatch(r"-\d+|0+", text):
        raise Problem(f"expected a count of 1 or more, not {text}")
    return parse_label(f"${text}$", text.mark) if re.fullmatch(r"[0-9]+|[A-Za-z]", text) else to_label(text)


def _copies(value: Any) -> Label | None:
    if isinstance(value, str) and value.lower() in TRUE + FALSE:
        return parse_label("") if value.lower() in TRUE else None
    return to_count(value)


def _operator(value: Any) -> str | Label:
    if isinstance(value, str) and value.lower() in OPERATORS:
        return value.lower()
    return to_label(value)


def _ports(value: Any) -> dict[str, Label]:
    if not isinstance(value, list | dict) or not value:
        raise Problem(
            "expected a list of names", hint="write [q, k, v], or {q: '$Q$', k: '$K$'} to label them"
        )
    ports: dict[str, Label] = {}
    for name, label in value.items() if isinstance(value, dict) else zip(value, value, strict=True):
        if to_id(name) in ports:
            raise Problem(f'the port "{name}" is listed twice', mark_of(name))
        ports[str(name)] = to_label(label or "")
    return ports


Count = Annotated[Label, PlainValidator(to_count)]


class Item(Model):
    text: LabelField | None = Field(None, description="A label with no box.")
    block: LabelField | None = Field(None, description="A label in a box.")
    op: Annotated[str | Label, PlainValidator(_operator)] | None = Field(
        None, description="A circle: add, sum, multiply, concat, sinusoid, or a label."
    )
    stack: list[Item] | None = Field(None, min_length=1, description="Items that are wired in order.")
    row: list[Item] | None = Field(None, min_length=1, description="Items side by side.")
    residual: list[Item] | None = Field(None, min_length=1, description="A stack with a wire round it.")
    ellipsis: bool = Field(False, alias="<ellipsis>")

    id: Id = ""
    role: Role | None = None
    fill: Paint | None = None
    ports: Annotated[dict[str, Label], PlainValidator(_ports)] = Field({}, description="Named inputs.")
    side_input: Item | None = Field(None, description="An item that feeds this one from the side.")
    copies: Annotated[Label | None, PlainValidator(_copies)] = Field(
        None, description="Draws copies behind it, marked with this count; true for no mark."
    )
    shape: LabelField | None = Field(None, description="A label on the outgoing wire.")
    title: LabelField | None = Field(None, description="Frames a stack, under this heading.")
    repeat: Count | None = Field(None, description="Frames a stack, marked with this count.")
    join: Item | None = Field(None, description="Where a residual's wire ends. By default, a circled plus.")
    side: SideField | None = Field(None, description="Of a residual's lane, a side input or a repeat mark.")
    align: Annotated[AlignName, choice(AlignName)] | None = Field(
        None, description="Where a row's shorter items stand."
    )

    @classmethod
    def spelled_out(cls, data: Any) -> Any:
        if isinstance(data, str) and data in ELLIPSES:
            dots = Mapping({"<ellipsis>": True})
            dots.mark = mark_of(data)
            return dots
        if isinstance(data, str):
            hint = f"say what it is: {{block: {in_quotes(data)}}} or {{text: {in_quotes(data)}}}"
            raise Problem("an item cannot be bare text", hint=hint)
        return data

    @model_validator(mode="after")
    def _is_one_thing(self) -> Item:
        forms = [form for form in _FORMS if getattr(self, form) is not None]
        if len(forms) > 1:
            hint = "start each item with a hyphen of its own"
            raise Problem(f'an item cannot be both "{forms[0]}" and "{forms[1]}"', hint=hint)
        if not (forms or self.ellipsis):
            hint = f"give it one of {', '.join(_FORMS)}, with a value; '' is an empty label"
            raise Problem("this item has nothing to draw", hint=hint)
        for key, allowed in _ONLY_ON.items():
            if getattr(self, key) and self.form not in allowed:
                raise Problem(f'"{self.form}" takes no "{key}"', hint=f"it goes with {', '.join(allowed)}")
        if self.join and self.join.form not in ("block", "op"):
            raise Problem("a residual joins in a block or an op", self.join.mark)
        for part in self.side_input.in_order() if self.side_input else ():
            if part.form not in ("text", "block", "op") or part.ports or part.side_input or part.copies:
                raise Problem("a side input is a plain text, block or op, or a stack of them", part.mark)
        return self

    @property
    def form(self) -> str:
        return next((form for form in _FORMS if getattr(self, form) is not None), "ellipsis")

    @property
    def children(self) -> list[Item]:
        return self.stack or self.row or self.residual or []

    @property
    def paint(self) -> str | None:
        return self.fill or self.role

    @property
    def framed(self) -> bool:
        return bool(self.stack and (self.title or self.repeat or self.copies or self.paint))

    def in_order(self) -> list[Item]:
        """The items of a plain stack, or else just this one."""
        return self.stack if self.stack and not self.framed else [self]

    def walk(self) -> Iterator[Item]:
        yield self
        for part in (*self.children, self.join, self.side_input):
            if part:
                yield from part.walk()


class Wire(Model):
    source: TextField = Field(alias="from", description="An id, or a port as ID.PORT.")
    to: Ids = Field(min_length=1, description="An id or a port, or a list of them.")
    label: LabelField | None = None
    dashed: Switch = False


class Flow(Figure):
    defines_parts = frozenset({"id", "stack", "row", "residual", "ports", "side_input", "join"})

    direction: Direction = Field("up", description="The way the arrows point.")
    stack: list[Item] = Field(min_length=1, description="The items, from the input to the output.")
    wires: list[Wire] = Field([], max_length=MAX_BLOCKS, description="Extra wires, routed round the blocks.")
