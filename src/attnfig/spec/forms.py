"""Annotations that tell pydantic's JSON Schema in which forms a value may be written."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Annotated, Any

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

Schema = dict[str, Any]
Form = Schema | str | Callable[[], Schema]
"""A schema, the name of one, or a function that makes one, if that would cost every build an import."""

NUMERAL = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAMED: dict[str, tuple[str, str, tuple[Form, ...]]] = {}
ON_DEMAND: list[OnDemand] = []
"""The JSON Schema has to define these, since no field's validator holds them."""


def parser(convert: Callable[[Any], Any], *forms: Form) -> GetPydanticSchema:
    """A plain validator, with the forms that it takes."""
    validator = core_schema.no_info_plain_validator_function
    return GetPydanticSchema(lambda *_: validator(convert), lambda *_: any_of(*forms))


class OnDemand:
    """Stands for a model that few specs use. To define one and build its validator takes milliseconds."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name
        ON_DEMAND.append(self)

    @cached_property
    def model(self) -> Any:
        return getattr(import_module(self._module), self._name)

    def __get_pydantic_core_schema__(self, *_: object) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(lambda value: self.model.model_validate(value))

    def __get_pydantic_json_schema__(self, *_: object) -> Schema:
        return any_of(self._name)


def on_demand(module: str, name: str) -> Any:
    """The type of a field whose model is imported only once a spec gives it a value."""
    return Annotated[Any, OnDemand(module, name)]


def written_as(*forms: Form) -> GetPydanticSchema:
    """Replaces a type's schema, and leaves its validation as it is."""
    return GetPydanticSchema(None, lambda *_: any_of(*forms))


def also(form: Callable[[Schema], Form], convert: Callable[[Any], Any] = lambda x: x) -> GetPydanticSchema:
    """One more form, made from the type's own schema. `convert` turns it into what the type takes."""
    return GetPydanticSchema(
        lambda type_, handler: core_schema.no_info_before_validator_function(convert, handler(type_)),
        lambda schema, handler: any_of(own := handler(schema), form(own)),
    )


def named(name: str, title: str, meaning: str, *forms: Form) -> None:
    """Defines a kind of value that the top of the reference explains."""
    NAMED[name] = title, meaning, forms


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def any_of(*forms: Form) -> Schema:
    """One flat list, with no form twice. Limits on length that stand beside a list go to its arrays."""
    flat = []
    for form in forms:
        schema = ref(form) if isinstance(form, str) else form() if callable(form) else form
        limits = {word: schema[word] for word in ("minItems", "maxItems") if word in schema}
        inner = any_of(*schema["anyOf"])["anyOf"] if "anyOf" in schema else [schema]
        flat += [one | limits if one.get("type") == "array" else one for one in inner]
    return {"anyOf": [one for n, one in enumerate(flat) if one not in flat[:n]]}


def list_of(*forms: Form, least: int = 0, most: int | None = None) -> Schema:
    return {"type": "array", "items": any_of(*forms), "minItems": least} | (
        {"maxItems": most} if most else {}
    )


def mapping_of(form: Form, title: str) -> Schema:
    return {"title": title, "type": "object", "additionalProperties": any_of(form)}


def with_keys(keys: dict[str, Schema], *required: str) -> Schema:
    return {"type": "object", "properties": keys, "additionalProperties": False, "required": list(required)}


def described(description: str, *forms: Form) -> Schema:
    return {"description": description, **any_of(*forms)}


def matching(pattern: str) -> Schema:
    """In any letter case. JSON Schema has no flag for that, so each letter outside brackets is doubled."""
    caseless = re.sub(r"[a-z](?![^[]*])", lambda letter: f"[{letter[0].upper()}{letter[0]}]", pattern)
    return {"type": "string", "pattern": f"^(?:{caseless})$"}


def choices(*names: str) -> Schema:
    """The first form is what an editor offers. The second lets any letter case pass."""
    return any_of({"enum": list(names)}, matching("|".join(names)))


def bounded(low: float, high: float, unit: str = "", whole: bool = False) -> Schema:
    """A number in quotes is one too, and so is 1e-3, which some parsers take for text."""
    number = {"type": "integer" if whole else "number", "minimum": low, "maximum": high}
    return any_of(number, matching(f"{NUMERAL} *(?:{unit})?" if unit else NUMERAL))
