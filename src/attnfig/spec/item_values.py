"""Reads the values of an item's keys: counts, operators, ports and alignments."""

from __future__ import annotations

import re
from typing import Annotated, Any

from attnfig.errors import Problem
from attnfig.spec.fields import (
    FALSE,
    TRUE,
    one_of,
    to_id,
    to_label,
    to_switch,
    to_text,
)
from attnfig.spec.forms import choices, mapping_of, matching, parser
from attnfig.spec.nodes import mark_of
from attnfig.text.label import Label, parse_label

OPERATORS = ("add", "sum", "multiply", "concat", "sinusoid")

_SPELLINGS = {
    "+": "add",
    "plus": "add",
    "mul": "multiply",
    "times": "multiply",
    "*": "multiply",
    "×": "multiply",
}
OF_A_ROW, IN_A_PLACE = ("start", "end"), ("top", "bottom", "left", "right")


def to_count(value: Any) -> Label:
    """A number, or a symbol such as `N`, as maths. Anything else is a label as it stands."""
    if isinstance(value, Label):
        return value
    text = to_text(value)
    if re.fullmatch(r"-\d+|0+", text):
        raise Problem(f"expected a count of 1 or more, not {text}")
    return parse_label(f"${text}$", text.mark) if re.fullmatch(r"[0-9]+|[A-Za-z]", text) else to_label(text)


def to_copies(value: Any) -> Label | None:
    if isinstance(value, str | bool) and str(value).lower() in (*TRUE, *FALSE, "1"):
        return parse_label("") if str(value).lower() in TRUE else None
    return to_count(value)


def to_operator(value: Any) -> str | Label:
    if isinstance(value, str) and (name := _SPELLINGS.get(value.lower(), value.lower())) in OPERATORS:
        return name
    return to_label(value)


def to_ports(value: Any) -> dict[str, Label]:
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


def to_align(value: Any) -> tuple[str, ...]:
    words = tuple(
        one_of((*OF_A_ROW, "center", *IN_A_PLACE), word) for word in to_text(value).split() or [value]
    )
    if any({*pair} <= {*words} for pair in (OF_A_ROW, IN_A_PLACE[:2], IN_A_PLACE[2:])):
        raise Problem(f'"{value}" names two opposite sides')
    return words


def to_wired(value: Any) -> bool | str:
    return to_switch(value, "in", "out")


ALIGNMENTS = (
    choices(*OF_A_ROW, "center", *IN_A_PLACE),
    matching("(?:top|bottom|left|right|center) +[A-Za-z]+"),
)
PORT_LABELS = mapping_of("label", "a mapping of ids to labels")
Count = Annotated[
    Label, parser(to_count, {"type": "integer", "minimum": 1}, {"title": "a label", "type": "string"})
]
