"""The flow language: block diagrams as nested stacks and rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.errors import Problem
from attnfig.spec.common import Model
from attnfig.spec.fields import (
    ELLIPSES,
    FALSE,
    TRUE,
    Id,
    LabelField,
    Paint,
    Role,
    SideField,
    Switch,
    choice,
    to_id,
    to_label,
    to_text,
)
from attnfig.spec.forms import also, any_of, list_of, mapping_of, parser
from attnfig.spec.nesting import Keys
from attnfig.spec.nodes import Mapping, in_place_of, in_quotes, mark_of
from attnfig.text.label import Label, parse_label

OPERATORS = ("add", "sum", "multiply", "concat", "sinusoid")

DirectionName = Literal["up", "down", "left", "right"]
Direction = Annotated[DirectionName, choice(DirectionName)]
AlignName = Literal["start", "center", "end"]

_SPELLINGS = {
    "+": "add",
    "plus": "add",
    "mul": "multiply",
    "times": "multiply",
    "*": "multiply",
    "×": "multiply",
}
_FORMS = ("text", "block", "op", "stack", "row", "residual")
OWN_KEYS = ("id", "side", "shape")
"""Where an item is a whole figure, all its other keys are the figure's."""
ONLY_ON = {
    "role": ("text", "block", "op", "stack"),
    "fill": ("text", "block", "op", "stack"),
    "subtitle": ("block", "op"),
    "ports": ("block",),
    "lanes": ("block",),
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
    if isinstance(value, str | bool) and str(value).lower() in (*TRUE, *FALSE, "1"):
        return parse_label("") if str(value).lower() in TRUE else None
    return to_count(value)


def _operator(value: Any) -> str | Label:
    if isinstance(value, str) and (name := _SPELLINGS.get(value.lower(), value.lower())) in OPERATORS:
        return name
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


_LABELS = mapping_of("label", "a mapping of ids to labels")
Count = Annotated[
    Label, parser(to_count, {"type": "integer", "minimum": 1}, {"title": "a label", "type": "string"})
]


class Item(Model):
    """One of text, block, op, stack, row and residual, with the keys that go with it, or a whole figure."""

    shorthand = any_of({"enum": list(ELLIPSES)})
    text: LabelField | None = Field(None, description="A label with no box.")
    block: LabelField | None = Field(None, description="A label in a box.")
    op: Annotated[str | Label, parser(_operator, {"enum": list(OPERATORS)}, "label")] | None = Field(
        None, description="A circle: add, sum, multiply, concat, sinusoid, or a label."
    )
    stack: list[Item] | None = Field(None, min_length=1, description="Items that are wired in order.")
    row: list[Item] | None = Field(None, min_length=1, description="Items side by side.")
    residual: list[Item] | None = Field(None, min_length=1, description="A stack with a wire round it.")
    ellipsis: bool = Field(False, alias="<ellipsis>")
    figure: Keys | None = Field(None, alias="<figure>")

    id: Id = Field(
        "",
        description="Its name in wires, edit, emphasize and callouts. By default it is made from the label.",
    )
    role: Role | None = Field(None, description="What it stands for, which gives its color.")
    fill: Paint | None = Field(None, description="Its color, in place of the role's.")
    subtitle: LabelField | None = Field(None, description="Small print in a block; a caption beside an op.")
    lanes: Switch = Field(False, description="As many wires leave the block as enter it.")
    ports: Annotated[dict[str, Label], parser(_ports, list_of("id", least=1), _LABELS)] = Field(
        {}, description="A block's named inputs: [q, k, v], or a label for each name."
    )
    side_input: Annotated[Item, also(lambda _: "label")] | None = Field(
        None, description="A label or an item that feeds this one from the side."
    )
    copies: Annotated[Label | None, parser(_copies, "switch", "label")] = Field(
        None, description="Draws copies behind it, marked with this count; true for no mark."
    )
    shape: LabelField | None = Field(None, description="A label on the outgoing wire.")
    title: LabelField | None = Field(None, description="Frames a stack, under this heading.")
    repeat: Count | None = Field(None, description="Frames a stack, marked with this count.")
    join: Item | None = Field(None, description="Where a residual's wire ends. By default, a circled plus.")
    side: SideField | None = Field(
        None, description="Where a residual's lane, a side input or a repeat mark goes."
    )
    align: Annotated[AlignName, choice(AlignName)] | None = Field(
        None, description="Where a row's shorter items stand. By default at the start."
    )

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
    def _is_one_thing(self) -> Item:
        forms = [form for form in _FORMS if getattr(self, form) is not None]
        if len(forms) > 1:
            hint = "start each item with a hyphen of its own"
            raise Problem(f'an item cannot be both "{forms[0]}" and "{forms[1]}"', hint=hint)
        if not (forms or self.ellipsis or self.figure):
            hint = f"give it one of {', '.join(_FORMS)}, with a value, or a kind; '' is an empty label"
            raise Problem("this item has nothing to draw", hint=hint)
        for key, allowed in ONLY_ON.items():
            if getattr(self, key) and self.form not in allowed:
                raise Problem(f'"{self.form}" takes no "{key}"', hint=f"it goes with {', '.join(allowed)}")
        for child in self.children:
            if child.side and not (child.residual or child.repeat):
                raise Problem(
                    '"side" does nothing here',
                    child.location_of("side"),
                    "it goes with a residual, a repeat or a side input",
                )
        if self.join and self.join.op and self.join.subtitle:
            raise Problem("the op that joins a residual takes no subtitle", self.join.location_of("subtitle"))
        if self.join and self.join.form not in ("block", "op"):
            raise Problem("a residual joins in a block or an op", self.join.mark)
        check_side_input(self.side_input.in_order() if self.side_input else [])
        return self

    @property
    def form(self) -> str:
        return next((form for form in (*_FORMS, "figure") if getattr(self, form) is not None), "ellipsis")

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

    def parts(self) -> list[Item]:
        return [part for part in (*self.children, self.join, self.side_input) if part]

    def with_parts(self, change: Callable[[Item], Item]) -> Item:
        update: dict[str, object] = {self.form: [*map(change, self.children)]} if self.children else {}
        update |= {key: change(part) for key in ("join", "side_input") if (part := getattr(self, key))}
        return self.model_copy(update=update) if update else self

    def walk(self) -> Iterator[Item]:
        yield self
        for part in self.parts():
            yield from part.walk()


def check_side_input(parts: list[Item]) -> None:
    for part in parts:
        if part.form not in ("text", "block", "op", "figure"):
            raise Problem(
                "a side input is a text, a block, an op or a figure, or an unframed stack of them", part.mark
            )
        inner_op = part.op is not None and part is not parts[0]
        for key in ("ports", "side_input", "copies", "shape", *["subtitle"] * inner_op):
            if getattr(part, key):
                raise Problem(
                    f'a side input takes no "{key}"',
                    part.location_of(key),
                    "put it in a row, with an extra wire",
                )
