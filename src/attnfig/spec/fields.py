"""The types of value that specs share. Each turns typed text into a value, or says how to mend it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from pydantic import GetPydanticSchema

from attnfig import inputs
from attnfig.errors import Mark, Problem, choices_hint
from attnfig.spec.files import NamedFile
from attnfig.spec.forms import (
    NUMERAL,
    Schema,
    also,
    any_of,
    bounded,
    choices,
    list_of,
    matching,
    named,
    parser,
)
from attnfig.spec.nodes import InMemory, Mapping, Scalar, Sequence, as_typed, in_quotes, mark_of
from attnfig.text.label import Label, parse_label
from attnfig.themes import color_names

T = TypeVar("T")

RoleName = Literal[
    "embedding", "attention", "ffn", "norm", "linear", "matmul", "scale", "mask", "softmax",
    "query", "key", "value", "layer",
]  # fmt: skip
ROLES: tuple[str, ...] = get_args(RoleName)

TRUE, FALSE = ("true", "yes", "on"), ("false", "no", "off")
ELLIPSES = ("...", "…")

# A pt is TeX's point, the smaller of the two, so a figure fits whichever was meant.
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pt": 72 / 72.27}


class Length(NamedTuple):
    points: float
    text: str
    mark: Mark | None


def to_text(value: Any) -> Scalar:
    if isinstance(value, Sequence | Mapping) and (typed := as_typed(value)):
        what = "list" if isinstance(value, Sequence) else "mapping"
        raise Problem(
            f"YAML reads {typed} as a {what}, not as text", hint=f"put it in quotes: {in_quotes(typed)}"
        )
    if isinstance(value, dict):
        raise Problem("expected text, not a mapping", hint='put text that holds ": " in single quotes')
    if value is None or isinstance(value, list):
        raise Problem("expected text" if value is None else "expected text, not a list")
    return value if isinstance(value, Scalar) else Scalar(value)


def to_label(value: Any) -> Label:
    if isinstance(value, Label):
        return value
    text = to_text(value)
    if text.in_brackets and not text.quoted and text.replace(r"\$", "").count("$") % 2:
        hint = r"inside brackets a comma ends a label, so put it in quotes; write \$ for a dollar sign"
        raise Problem("this $ opens maths that is never closed", hint=hint)
    return parse_label(str(text), text.mark)


def to_number(value: Any) -> float:
    if isinstance(value, list | dict) or value is None:
        raise Problem("expected a number")
    try:
        number = float(str(value).replace("−", "-"))
    except ValueError:
        comma = re.fullmatch(r"-?\d+,\d+", str(value))
        hint = f"write the decimal point as a dot: {value.replace(',', '.')}" if comma else None
        raise Problem(f'expected a number, not "{value}"', hint=hint) from None
    if not math.isfinite(number):
        raise Problem(f'expected a finite number, not "{value}"')
    return number


def to_score(value: Any) -> float:
    """A number, or minus infinity for a masked score."""
    return -math.inf if str(value).lower() in ("-inf", "-.inf", "-infinity", "-∞") else to_number(value)


def number_in(low: float, high: float, value: Any, unit: str = "") -> float:
    has_unit = unit and isinstance(value, str) and value.lower().endswith(unit)
    number = to_number(value[: -len(unit)] if has_unit else value)
    if not low <= number <= high:
        limit = "up" if number < low and high >= 10**6 else f"to {high:,}"
        raise Problem(f"expected a number from {low:g} {limit}, not {value}")
    return number


def count_in(low: int, high: int, value: Any) -> int:
    number = number_in(low, high, value)
    if not number.is_integer():
        raise Problem(f"expected a whole number, not {value}")
    return int(number)


def to_length(value: Any) -> Length:
    text = to_text(value)
    found = re.fullmatch(r"(.*?)\s*(cm|mm|in|pt)", text.strip().lower())
    if found is None or not re.match(r"[-+−.\d]", text):
        raise Problem(
            f'"{text}" is not a length', hint="give a number and a unit (cm, mm, in or pt), as in 8cm"
        )
    return Length(to_number(found[1]) * _POINTS[found[2]], str(text), text.mark)


def one_of(options: tuple[str, ...], value: Any) -> str:
    name = to_text(value).strip().lower()
    if name not in options:
        raise Problem(f'"{value}" is not allowed here', hint=choices_hint(name, options, "values"))
    return name


def choice(literal: Any) -> GetPydanticSchema:
    """Validates a Literal of names, in any letter case."""
    return parser(lambda value: one_of(get_args(literal), value), lambda: choices(*get_args(literal)))


def integer(low: int, high: int) -> GetPydanticSchema:
    return parser(partial(count_in, low, high), lambda: bounded(low, high, whole=True))


def real(low: float, high: float, unit: str = "") -> GetPydanticSchema:
    return parser(partial(number_in, low, high, unit=unit), lambda: bounded(low, high, unit))


def to_switch(value: Any, *others: str) -> bool | str:
    name = to_text(value).lower()
    return name in TRUE if name in TRUE + FALSE else one_of((*others, "true", "false"), value)


def to_paint(value: Any) -> str:
    """The name of a theme's color, `none`, or else the color in hex. Any `!20` stays on its end."""
    name = to_text(value).strip().lower()
    if tinted := re.fullmatch(r"([^!]+?) *! *(100|[0-9]{1,2})", name):
        return f"{to_paint(tinted[1])}!{int(tinted[2])}"
    if name in (*ROLES, "none") or name in color_names():
        return name
    if re.fullmatch("#([0-9a-f]{3}){1,2}", name):
        return name if len(name) == 7 else "#" + "".join(digit * 2 for digit in name[1:])
    from PIL import ImageColor

    if name in ImageColor.colormap:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(name))
    hint = f"write '#rrggbb' in quotes, a CSS name such as teal or teal!20, or a role: {', '.join(ROLES)}"
    raise Problem(f'"{value}" is not a color', hint=hint)


def to_id(value: Any) -> Scalar:
    name = to_text(value)
    if not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise Problem(
            f'"{name}" cannot be an id', hint="use up to 80 letters, digits, hyphens and underscores"
        )
    return name


def to_file(value: Any) -> NamedFile:
    """Relative to the file that names it."""
    text = to_text(value)
    if "\0" in text:
        raise Problem("a path cannot hold a null character")
    folder = text.mark.source.folder if text.mark else Path()
    inputs.note(path := folder / os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111
    return NamedFile(path, text.mark)


def to_file_or_values(value: Any) -> NamedFile | InMemory:
    """In Python, an array or an image may stand in place of its file."""
    return value if isinstance(value, InMemory) else to_file(value)


def source_of(given: NamedFile | InMemory) -> object:
    """What a reader takes: a path, or the values themselves."""
    return given.path if isinstance(given, NamedFile) else given.values


def listed(value: Any) -> Any:
    """One value may stand for a list of one."""
    if isinstance(value, list):
        return value
    items = Sequence([value])
    items.mark = mark_of(value)
    return items


def located(convert: Callable[[Any], T], value: Any) -> T:
    """Converts one item of a list, so that a fault is shown at that item and not at the list."""
    try:
        return convert(value)
    except Problem as problem:
        raise Problem(str(problem), mark_of(value), problem.diagnostic.hint) from None


def inline_numbers(value: Any, to_cell: Callable[[Any], float] = to_number) -> InMemory:
    """Rows of numbers, or one row."""
    if isinstance(value, InMemory):
        return value
    if not (isinstance(value, list) and value):
        raise Problem(
            "expected rows of numbers", hint="write [[0.5, 0.5], [0.1, 0.9]]; a file goes under data"
        )

    def numbers(node: Any) -> Any:
        if not isinstance(node, list):
            return located(to_cell, node)
        sizes = [len(row) if isinstance(row, list) else None for row in node]
        for row, size in zip(node, sizes, strict=True):
            if size != sizes[0]:
                raise Problem(
                    f"this row has {size or 1} number{'s' * (size not in (None, 1))}, "
                    f"and the first has {sizes[0] or 1}",
                    mark_of(row),
                )
        return [numbers(row) for row in node]

    return InMemory(numbers(value))


def _colors() -> Schema:
    from PIL import ImageColor

    return any_of(
        choices(*color_names(), "none", *ImageColor.colormap),
        matching("#(?:[0-9A-Fa-f]{3}){1,2}|[#0-9A-Za-z]+ *! *[0-9]{1,3}"),
    )


# An editor reads a spec with an ordinary YAML parser, so text may reach it as any of these.
_SCALAR = {"type": ["string", "number", "boolean", "null"]}
_UNITS = {"errorMessage": "A length is a number and a unit (cm, mm, in or pt), as in 8cm."}
_LENGTH = matching(f"{NUMERAL} *(?:{'|'.join(_POINTS)})") | _UNITS
_WORDS = matching("|".join(TRUE + FALSE))
SCORE = any_of("number", {"enum": ["-inf"]}, matching(r"-\.?inf(?:inity)?|-∞"))
named("text", "text", "It stays as typed, even if it is no, null or 007.", _SCALAR)
named("label", "a label", "Text, with LaTeX maths between dollars.", _SCALAR)
named("path", "a path", "Relative to the file that names it.", {"type": ["string", "number"]})
named("id", "an id", "Up to 80 letters, digits, hyphens and underscores.", _SCALAR)
named("switch", "true or false", "Also yes, no, on and off.", {"type": "boolean"}, _WORDS)
named("number", "a number", "Such as 3, 0.25 or 1e-3.", {"type": "number"}, matching(NUMERAL))
named(
    "numbers",
    "rows of numbers",
    "One list of numbers, or lists of lists.",
    list_of("number", "numbers", least=1),
)
named(
    "scores",
    "rows of scores",
    "As rows of numbers. A masked score is -inf.",
    list_of(SCORE, "scores", least=1),
)
named("length", "a length", "A number with cm, mm, in or pt, such as 8cm.", _LENGTH)
named(
    "color",
    "a color",
    "A role such as attention, a CSS name such as teal, '#rrggbb' in quotes, or none. teal!20 is a tint.",
    _colors,
)

LISTED = also(lambda schema: schema["items"], listed)
_CHOICE = GetPydanticSchema(lambda names, handler: handler.generate_schema(Annotated[names, choice(names)]))
Listed = Annotated[list[T], LISTED]
OneOf = Annotated[T, _CHOICE]
"""As in `OneOf[Literal["up", "down"]]`: one of these names, in any letter case."""
TextField = Annotated[str, parser(to_text, "text")]
LabelField = Annotated[Label, parser(to_label, "label")]
Number = Annotated[float, parser(to_number, "number")]
Decimals = Annotated[int, integer(0, 8)]
FileField = Annotated[NamedFile, parser(to_file, "path")]
FileOrValues = Annotated[NamedFile | InMemory, parser(to_file_or_values, "path")]
Switch = Annotated[bool, parser(to_switch, "switch")]
Paint = Annotated[str, parser(to_paint, "color")]
Id = Annotated[str, parser(to_id, "id")]
Ids = Listed[TextField]
Role = OneOf[RoleName]
SideField = OneOf[Literal["left", "right", "top", "bottom"]]
