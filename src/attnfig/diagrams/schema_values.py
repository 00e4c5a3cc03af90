"""What the models' validators accept, in the terms of JSON Schema. No build imports this.

An editor reads a spec with an ordinary YAML parser, so text may reach it as a number, a boolean or null.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from PIL import ImageColor

from attnfig.data.readers.base import MAX_SIDE
from attnfig.diagrams import KINDS
from attnfig.models.common import FORMAT_VERSION, MAX_FRAMES
from attnfig.models.fields import ELLIPSES, FALSE, ROLES, TRUE
from attnfig.models.flow import OPERATORS
from attnfig.models.vector_field import MAX_VECTORS
from attnfig.models.venues import NAMED_WIDTHS
from attnfig.themes import ThemeName, color_names
from attnfig.themes.venues import venues

Schema = dict[str, Any]
Forms = list[Schema]
"""The ways in which one value may be written."""

_NUMERAL = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_UNITS = "A length is a number and a unit (cm, mm, in or pt), as in 8cm."


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def any_of(forms: Forms) -> Schema:
    distinct = [form for n, form in enumerate(forms) if form not in forms[:n]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def list_of(forms: Forms, least: int = 0, most: int | None = None) -> Schema:
    bounds = {"minItems": least, "maxItems": most}
    return {"type": "array", "items": any_of(forms), **{key: n for key, n in bounds.items() if n}}


def mapping_of(forms: Forms) -> Schema:
    return {"type": "object", "additionalProperties": any_of(forms)}


def with_keys(properties: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": dict(properties), "additionalProperties": False}


def _caseless(names: Iterable[str]) -> str:
    """A pattern takes no flags."""
    return re.sub("[a-z]", lambda letter: f"[{letter[0].upper()}{letter[0]}]", f"(?:{'|'.join(names)})")


def _matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def choices(names: Iterable[str]) -> Forms:
    """The first form is what an editor offers. The second lets any letter case pass."""
    names = list(names)
    return [{"enum": names}, _matching(_caseless(names))]


def kind_pattern(names: Iterable[str]) -> Schema:
    return _matching(_caseless(name.replace("-", "[-_ ]") for name in names))


def number(low: float, high: float, unit: str = "", whole: bool = False) -> Forms:
    """A number in quotes is one too, and so is 1e-3, which some parsers take for text."""
    bounded = {"type": "integer" if whole else "number", "minimum": low, "maximum": high}
    return [bounded, _matching(rf"{_NUMERAL} *{_caseless([unit])}?") if unit else ref("numeral")]


def _only_key(key: str, description: str, forms: Forms) -> Schema:
    return {**with_keys({key: {"description": description, "anyOf": forms}}), "required": [key]}


def _named(title: str, meaning: str, forms: Forms) -> Schema:
    """The meaning is no description, since on hover that would hide the key's."""
    return {"title": title, "$comment": meaning, **any_of(forms)}


_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}
_TEXT, _LABEL, _PATH, _NUMBER, _LENGTH, _SWITCH, _ID, _COLOR, _NUMBERS = map(
    ref, ("text", "label", "path", "number", "length", "switch", "id", "color", "numbers")
)
_PAIR = list_of([_NUMBER], 2, 2)
_SCORE: Forms = [_NUMBER, {"enum": ["-inf"]}, _matching(_caseless([r"-\.?inf(?:inity)?", "-∞"]))]
_TOKENS = list_of([_TEXT])
_INDEX = number(0, 10**9, whole=True)
_MACROS = [_PATH, {**mapping_of([_TEXT]), "title": "a mapping of names to definitions"}]

NAMED = {
    "text": _named("text", "It stays as typed, even if it is no, null or 007.", [_SCALAR]),
    "label": _named("a label", "Text, with LaTeX maths between dollars.", [_SCALAR]),
    "path": _named("a path", "Relative to the file that names it.", [{"type": ["string", "number"]}]),
    "id": _named("an id", "Up to 80 letters, digits, hyphens and underscores.", [_SCALAR]),
    "switch": _named(
        "true or false",
        "Also yes, no, on and off.",
        [{"type": "boolean"}, _matching(_caseless(TRUE + FALSE))],
    ),
    "numeral": _matching(_NUMERAL),
    "number": _named("a number", "Such as 3, 0.25 or 1e-3.", [{"type": "number"}, ref("numeral")]),
    "numbers": _named(
        "rows of numbers", "One list of numbers, or lists of lists.", [list_of([_NUMBER, _NUMBERS], 1)]
    ),
    "scores": _named("rows of numbers", "A masked score is -inf.", [list_of([*_SCORE, ref("scores")], 1)]),
    "length": _named(
        "a length",
        "A number with cm, mm, in or pt, such as 8cm.",
        [{**_matching(_NUMERAL + " *" + _caseless(["cm", "mm", "in", "pt"])), "errorMessage": _UNITS}],
    ),
    "color": _named(
        "a color",
        "A role such as attention, a CSS name such as teal, or '#rrggbb' in quotes.",
        [*choices([*ROLES, *ImageColor.colormap]), _matching("#(?:[0-9A-Fa-f]{3}){1,2}")],
    ),
}

BY_VALIDATOR: dict[str, Forms] = {
    "common._cetz_version": [{"title": "a version", **_matching(r"[0-9]+\.[0-9]+\.[0-9]+")}],
    "common._font": [{"enum": ["serif", "times", "sans"]}, {"title": "a family", "type": "string"}],
    "common._nudge": [list_of([_LENGTH, {"enum": [0]}], 2, 2)],
    "common._reveal": [*choices(["steps"]), list_of([_TEXT, list_of([_TEXT], 1)], 1, MAX_FRAMES)],
    "common._version": [{"enum": [FORMAT_VERSION]}, ref("numeral")],
    "fields.to_file": [_PATH],
    "fields.to_id": [_ID],
    "fields.to_label": [_LABEL],
    "fields.to_number": [_NUMBER],
    "fields.to_paint": [_COLOR],
    "fields.to_text": [_TEXT],
    "embedding._sentence": [_TEXT, _TOKENS],
    "flow._copies": [_SWITCH, _LABEL],
    "flow._operator": [{"enum": list(OPERATORS)}, _LABEL],
    "flow._ports": [list_of([_ID], 1), {**mapping_of([_LABEL]), "title": "a mapping of ids to labels"}],
    "flow._source": [_TEXT],
    "flow.to_count": [{"type": "integer", "minimum": 1}, {"title": "a label", "type": "string"}],
    "matrices._numbers_or_file": [_PATH, _NUMBERS],
    "panels._keys": [{"title": "a spec", "type": "object"}],
    "positions._side": number(1, MAX_SIDE, whole=True),
    "query_offset._offset": [*_INDEX, *choices(["end"])],
    "scaled_dot_product._show_mask": [*choices(["optional"]), _SWITCH],
    "self_attention._index": [_TEXT],
    "self_attention._score": _SCORE,
    "self_attention._template": [_LABEL],
    "self_attention._weight": number(0, 1),
    "tokens.to_token": [_TEXT],
    "vector_field._extent": [_NUMBER, _PAIR, list_of([_NUMBER], 4, 4), list_of([_PAIR], 2, 2)],
    "vector_field._matrix": [list_of([_PAIR], 2, 2)],
    "vector_field._temperature": number(1e-12, 1e12),
    "vector_field._vectors": [list_of([_PAIR], 1, MAX_VECTORS)],
    "venues.to_venue": choices(venues()),
    "venues.to_width": [_LENGTH, *choices(NAMED_WIDTHS)],
    "weighted_kinds._threshold": [
        _SWITCH,
        _only_key("above", "Prints only the values whose absolute size is above this.", [_NUMBER]),
    ],
    "weighted_kinds._overrides": [{"title": "keys of a heatmap", "allOf": [ref("kind.heatmap")]}],
    "weights._color_map": [
        {"title": "a name", "type": "string", "examples": ["viridis", "magma", "cividis", "Blues", "RdBu_r"]}
    ],
    "weights._file": [_PATH],
    "weights._pick": [*_INDEX, *choices(["mean", "max"]), list_of(_INDEX, 1)],
    "weights._weights": [ref("scores")],
    "weights._tokens": [
        list_of([_TEXT, _TOKENS]),
        _PATH,
        _only_key("array", "The array in the data file that holds the tokens.", [_TEXT]),
    ],
}
"""By module and name. Choices, switches and numbers in a range need no entry."""

BY_KEY: dict[str, Forms] = {
    "Figure.kind": [{"enum": list(KINDS), "enumDescriptions": list(KINDS.values())}, kind_pattern(KINDS)],
    "Figure.extends": [_PATH],
    "Figure.macros": [*_MACROS, list_of(_MACROS)],
    "Item.side_input": [_LABEL, ref("Item")],
    "ThemeChoice.colors": [
        with_keys(
            {name: {"description": f"The theme's color {name}.", "anyOf": [_COLOR]} for name in color_names()}
        )
    ],
    "VectorField.sweep": [list_of([ref("Frame")], most=MAX_FRAMES)],
}
"""For a key whose validator does not tell enough. A model's entry serves its subclasses."""

SHORTHANDS: dict[str, Forms] = {
    "ColorScale": [],
    "Data": [_PATH],
    "Item": [{"enum": list(ELLIPSES)}],
    "Mask": [
        {"enum": ["causal"]},
        {"title": "an expression", "type": "string", "pattern": "[kq0-9]"},
        _matching(_caseless(["causal"])),
    ],
    "MatrixSource": [_NUMBERS, _PATH],
    "Memory": [_TOKENS, *number(1, 10**6, whole=True), ref("MatrixSource")],
    "ThemeChoice": choices(get_args(ThemeName)),
    "TokenChoice": [_TEXT],
}
"""What `spelled_out` takes in place of a model's mapping."""
