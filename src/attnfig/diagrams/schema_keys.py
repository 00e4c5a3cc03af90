"""Reads the keys of models, with their types, descriptions and defaults, into JSON Schema."""

from __future__ import annotations

import inspect
import math
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator
from pydantic.fields import FieldInfo

from attnfig.diagrams import schema_values as values
from attnfig.diagrams.schema_values import Forms, Schema, any_of, list_of, ref
from attnfig.models.common import Model
from attnfig.models.fields import count_in, listed, number_in
from attnfig.models.tokens import read_if_file

_NULL: Schema = {"type": "null"}


class Reader:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        """Of the nested models met so far."""

    def properties(self, model: type[Model]) -> dict[str, Schema]:
        model.model_rebuild()
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        return {key: self._property(model, key, fields[key]) for key in model.keys()}  # noqa: SIM118

    def _property(self, model: type[Model], key: str, field: FieldInfo) -> Schema:
        names = (f"{owner.__name__}.{key}" for owner in model.__mro__)
        forms = next((values.BY_KEY[name] for name in names if name in values.BY_KEY), None)
        try:
            forms = forms or self._forms(field.annotation, field.metadata)
        except LookupError as error:
            raise LookupError(f"{model.__name__}.{key}: schema_values.py has no entry for {error}") from None
        schema: Schema = {"description": field.description}
        if isinstance(field.default, str | int | float) and field.default != "":
            # An infinite threshold is how `show_values: false` is kept.
            schema["default"] = False if field.default == math.inf else field.default
        # A key with no value is as good as absent.
        return {**schema, "anyOf": forms if field.is_required() else [*forms, _NULL]}

    def _forms(self, type_: Any, notes: Sequence[Any] = (), in_list: bool = False) -> Forms:
        origin, parts = get_origin(type_), get_args(type_)
        if origin is Annotated:
            inner = [note for part in parts[1:] for note in getattr(part, "metadata", [part])]
            return self._forms(parts[0], [*inner, *notes], in_list)
        if plain := [note.func for note in notes if isinstance(note, PlainValidator)]:
            return _validated(type_, plain[-1])
        if origin in (Union, UnionType):
            return [
                form for part in parts if part is not NoneType for form in self._forms(part, notes, in_list)
            ]
        if origin is list:
            return self._list(self._forms(parts[0], in_list=True), notes)
        if origin is dict:
            return [values.mapping_of(self._forms(parts[1]))]
        if isinstance(type_, type) and issubclass(type_, Model):
            return [self.nested(type_, in_list)]
        raise LookupError(type_)

    def _list(self, items: Forms, notes: Sequence[Any]) -> Forms:
        least, most = (
            next((getattr(note, bound) for note in notes if hasattr(note, bound)), 0)
            for bound in ("min_length", "max_length")
        )
        forms = [list_of(items, least, most)]
        for before in (note.func for note in notes if isinstance(note, BeforeValidator)):
            if before not in (listed, read_if_file):
                raise LookupError(before)
            forms += items if before is listed else [ref("path")]
        return forms

    def nested(self, model: type[Model], in_list: bool = False) -> Schema:
        """Only in a list are keys required: any other mapping may be merged with one that has them."""
        name = model.__name__
        if name not in self.definitions:
            self.definitions[name] = {}
            mapping = values.with_keys(self.properties(model))
            if model.__doc__:
                mapping["$comment"] = inspect.cleandoc(model.__doc__)
            if in_list and required_keys(model):
                mapping["required"] = required_keys(model)
            has_shorthand = any("spelled_out" in vars(owner) for owner in model.__mro__ if owner is not Model)
            self.definitions[name] = self._either(values.SHORTHANDS[name] if has_shorthand else [], mapping)
        return ref(name)

    def _either(self, shorthands: Forms, mapping: Schema) -> Schema:
        if not shorthands or any(ref(name) in shorthands for name in self.definitions):
            return any_of([*shorthands, mapping])
        # With the keys inside anyOf, an editor would answer a wrong key with the shorthand's error.
        keys = {word: value for word, value in mapping.items() if word != "type"}
        return {"anyOf": [*shorthands, {"type": "object"}], **keys}


def required_keys(model: type[Model]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items() if field.is_required()]


def _validated(type_: Any, validator: Any) -> Forms:
    name = f"{validator.__module__.rpartition('.')[2]}.{validator.__qualname__}"
    if name in values.BY_VALIDATOR:
        return values.BY_VALIDATOR[name]
    if get_origin(type_) is Literal:
        return values.choices(get_args(type_))
    if type_ is bool:
        return [ref("switch")]
    maker = validator.__qualname__.partition(".")[0]
    if maker in (number_in.__name__, count_in.__name__):
        return values.number(**inspect.getclosurevars(validator).nonlocals, whole=type_ is int)
    raise LookupError(name)
