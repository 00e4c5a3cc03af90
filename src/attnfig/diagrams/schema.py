"""A JSON Schema of specs, for completion in editors: the models' schemas, chosen by a spec's `kind`.

It checks keys and single values. How they go together is left to the build.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from attnfig.diagrams import KINDS, load_kind
from attnfig.diagrams.schema_templates import with_templates
from attnfig.spec.common import Figure, Model
from attnfig.spec.forms import NAMED, ON_DEMAND, Schema, any_of, described, matching, ref, with_keys
from attnfig.spec.items import OWN_KEYS
from attnfig.spec.nesting import WHOLE_FIGURE_KEYS, Container

Keys = dict[str, Schema]

_ANY = "any"
"""Stands for the kind where a file does not name one."""


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_field_schema(self, schema: Any) -> Schema:
        """A key with no value is as good as absent."""
        value = schema["schema"]
        if value["type"] != "default":
            return any_of(self.generate_inner(value))
        forms, default = any_of(self.generate_inner(value["schema"]), {"type": "null"}), value.get("default")
        if isinstance(default, str | int | float) and default != "":
            # An infinite threshold is how `show_values: false` is kept.
            forms["default"] = False if default == math.inf else default
        return forms

    def model_schema(self, schema: Any) -> Schema:
        model, made = schema["cls"], super().model_schema(schema)
        keys = {key: made["properties"][key] for key in model.keys()}  # noqa: SIM118
        if vague := [key for key in keys if {} in keys[key]["anyOf"]]:
            raise LookupError(f"{model.__name__}.{vague[0]} has no schema: validate it with `parser`")
        # A mapping that has a shorthand may be merged with one that has its required keys.
        mapping = with_keys(keys, *([] if model.shorthand else made.get("required", [])))
        mapping["$comment"] = made.get("description", "")
        if not model.shorthand:
            return mapping
        shorthand = any_of(model.shorthand)
        if any(ref(other.__name__) in shorthand["anyOf"] for other in Model.__subclasses__()):
            return any_of(shorthand, mapping)
        # With the keys inside anyOf, an editor would answer a wrong key with the shorthand's error.
        return any_of(shorthand, {"type": mapping.pop("type")}) | mapping


def definitions_of(models: Iterable[type[Model]]) -> dict[str, Schema]:
    """Of these models, of those that they use, and of the named kinds of value."""
    # The list grows as it is read, since one of these models may name further ones.
    models = {*models, *(one.model for one in ON_DEMAND)}
    inputs: Any = [(model, "validation") for model in sorted(models, key=str)]
    made = models_json_schema(inputs, ref_template=ref("{model}")["$ref"], schema_generator=_Generator)[1]
    # The meaning is no description, since on hover that would hide the key's.
    named = {
        name: {"title": title, "$comment": meaning, **any_of(*forms)}
        for name, (title, meaning, forms) in NAMED.items()
    }
    return {**named, **made["$defs"]}


def spec_schema() -> Schema:
    return with_templates(written_out_schema())


def written_out_schema() -> Schema:
    """Of a spec that has no `for` and no `use`."""
    plain = {name: load_kind(name).model for name in KINDS}
    with_data = {name: load_kind(name).model_for({"data": ""}) for name in KINDS}
    models: set[type[Figure]] = {Figure, *plain.values(), *with_data.values()}
    definitions = definitions_of(models)
    figures = {model: definitions.pop(model.__name__) for model in models}
    names = any_of({"enum": list(KINDS), "enumDescriptions": list(KINDS.values())}, _spellings(KINDS))
    common = figures[Figure]["properties"]
    for figure in figures.values():
        figure["properties"]["kind"] = described(common["kind"]["description"], names)
    kinds = {name: _merged(*(figures[of[name]]["properties"] for of in (plain, with_data))) for name in KINDS}
    for name in (name for name, model in plain.items() if issubclass(model, Container)):
        kinds[name]["edit"]["anyOf"][0]["patternProperties"] = {"/": ref("FlowEdit")}
    kinds[_ANY] = _united(kinds)
    frame = {key: value for key, value in kinds["vector-field"].items() if key not in (*common, "sweep")}
    caption = {**common["title"], "description": "The frame's caption."}
    definitions |= {"Figure": with_keys(common), "Frame": with_keys({"title": caption, **frame})}
    for name, keys in kinds.items():
        shared = {key: value for key, value in keys.items() if value == common.get(key)}
        definitions[f"kind.{name}"] = _figure(keys | _references("Figure", shared))
    panel_id = described("The panel's name in ids. By default its letter.", "id")
    definitions |= {**_figure_inside("panel", {"id": panel_id}, kinds), "panels": _panel_rules()}
    item = definitions["Item"]
    definitions |= _figure_inside("item", {key: item["properties"][key] for key in OWN_KEYS}, kinds)
    is_figure = {"type": "object", "anyOf": [{"required": ["kind"]}, {"required": ["extends"]}]}
    definitions["Item"] = {"if": is_figure, "then": ref("item"), "else": item}
    rules = [
        _spec_rule(name, figures[model]["required"], model.needs_one_of) for name, model in plain.items()
    ]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "attnfig spec",
        "type": "object",
        "properties": {"kind": common["kind"]},
        "allOf": [*rules, {"if": _names(), "else": ref(f"kind.{_ANY}")}],
        "definitions": definitions,
    }


def _merged(plain: Keys, with_data: Keys) -> Keys:
    """A kind's keys, with those of the second model that it may have for a spec with `data`."""
    keys = dict(plain)
    for key, schema in with_data.items():
        if key not in keys:
            remark = "" if key == "data" else " Only with data."
            keys[key] = {**schema, "description": schema["description"] + remark}
        elif schema != keys[key] and key != "weights":  # With data there are none.
            keys[key] = {**keys[key], **any_of(keys[key], schema)}
    return keys


def _united(kinds: dict[str, Keys]) -> Keys:
    """Each key of any kind, with every value that one of them allows."""
    united = {}
    for key in dict.fromkeys(key for keys in kinds.values() for key in keys):
        users = {name: keys[key] for name, keys in kinds.items() if key in keys}
        meanings: dict[str, list[str]] = {}
        for name, schema in users.items():
            meanings.setdefault(schema["description"], []).append(name)
        description = "\n".join(f"{', '.join(names)}: {text}" for text, names in meanings.items())
        first, *others = users.values()
        is_common = others == [first] * (len(kinds) - 1)
        united[key] = first if is_common else described(description, first, *others)
    return united


def _figure(keys: Keys) -> Schema:
    return {**with_keys(keys), **({"allOf": [ref("panels")]} if "panels" in keys else {})}


def _references(owner: str, keys: Keys) -> Keys:
    """These keys, by reference to the definition that has them in full."""
    return {key: ref(f"{owner}/properties/{key}") | {"description": keys[key]["description"]} for key in keys}


def _figure_inside(place: str, own: Keys, kinds: dict[str, Keys]) -> dict[str, Schema]:
    """The definitions of a figure inside another, where it has `own` keys and none of the whole figure's.

    `PLACE.KIND` is one of that kind. `PLACE` goes by the kind that it names, or else allows the keys of any.
    """
    definitions = {}
    for kind, keys in kinds.items():
        inner = {key: value for key, value in keys.items() if key not in (*WHOLE_FIGURE_KEYS, *own)}
        definitions[f"{place}.{kind}"] = _figure(own | _references(f"kind.{kind}", inner))
    by_kind = [{"if": _names(kind), "then": ref(f"{place}.{kind}")} for kind in KINDS]
    return {**definitions, place: {"allOf": [*by_kind, {"if": _names(), "else": ref(f"{place}.{_ANY}")}]}}


def _spellings(kinds: Iterable[str]) -> Schema:
    return matching("|".join(kinds).replace("-", "[-_ ]"))


def _having(key: str, value: Schema) -> Schema:
    return {"type": "object", "required": [key], "properties": {key: value}}


def _names(kind: str | None = None) -> Schema:
    """Holds for a mapping that names this kind, or any that exists."""
    return _having("kind", _spellings([kind] if kind else KINDS))


def _spec_rule(kind: str, required: list[str], one_of: tuple[str, ...]) -> Schema:
    either = {"anyOf": [{"required": [key]} for key in one_of]} if one_of else {}
    unless_extended = {"if": {"required": ["extends"]}, "else": {"required": required, **either}}
    return {"if": _names(kind), "then": {"allOf": [ref(f"kind.{kind}"), unless_extended]}}


def _panel_rules() -> Schema:
    """A panel's kind is its own, or else that of `each`, or else comes through `extends`."""

    def by_default(kind: str) -> Schema:
        panel = {"if": _names(), "then": ref("panel"), "else": ref(f"panel.{kind}")}
        each = {"if": {"type": "object"}, "then": ref(f"panel.{kind}")}
        return {"properties": {"panels": {"items": panel}, "each": each}}

    rules = [{"if": _having("each", _names(name)), "then": by_default(name)} for name in KINDS]
    return {"allOf": [*rules, {"if": _having("each", _names()), "else": by_default(_ANY)}]}
