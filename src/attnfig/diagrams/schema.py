"""A JSON Schema of specs, made from the models, for completion in editors.

It checks keys and single values. How they go together is left to the build.
"""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from attnfig.diagrams import KINDS, load_kind
from attnfig.diagrams.panels import WHOLE_FIGURE_KEYS
from attnfig.diagrams.schema_keys import Reader, required_keys
from attnfig.diagrams.schema_values import NAMED, Schema, any_of, kind_pattern, ref, with_keys
from attnfig.models.common import Figure
from attnfig.models.flow import FlowEdit

Keys = dict[str, Schema]

_ANY = "any"
"""Stands for the kind where a file does not name one."""
_PANEL_ID = {"description": "The panel's name in ids. By default its letter.", "anyOf": [ref("id")]}


def spec_schema() -> dict[str, Any]:
    reader = Reader()
    common = reader.properties(Figure)
    kinds = {name: _keys_of(name, reader) for name in KINDS}
    kinds["panels"]["edit"]["anyOf"][0]["patternProperties"] = {"/": reader.nested(FlowEdit)}
    kinds[_ANY] = _united(kinds)
    definitions = {**NAMED, **reader.definitions, "Figure": with_keys(common)}
    frame = {key: value for key, value in kinds["vector-field"].items() if key not in (*common, "sweep")}
    definitions["Frame"] = with_keys(
        {"title": {**common["title"], "description": "The frame's caption."}, **frame}
    )
    for name, keys in kinds.items():
        rules = {"allOf": [ref("panels")]} if "panels" in keys else {}
        own = {
            key: _shared("Figure", key, value) if value == common.get(key) else value
            for key, value in keys.items()
        }
        definitions[f"kind.{name}"] = {**with_keys(own), **rules}
        in_panel = {
            key: _shared(f"kind.{name}", key, value)
            for key, value in keys.items()
            if key not in WHOLE_FIGURE_KEYS
        }
        definitions[f"panel.{name}"] = {**with_keys({"id": _PANEL_ID, **in_panel}), **rules}
    definitions["panel"] = {"allOf": [{"if": _names(name), "then": ref(f"panel.{name}")} for name in KINDS]}
    definitions["panels"] = _panel_rules()
    return deepcopy(
        {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "attnfig spec",
            "type": "object",
            "properties": {"kind": common["kind"]},
            "allOf": [*map(_spec_rule, KINDS), {"if": _names(), "else": ref(f"kind.{_ANY}")}],
            "definitions": definitions,
        }
    )


def _keys_of(kind: str, reader: Reader) -> Keys:
    """With those of the second model that a kind may have for a spec with `data`."""
    model = load_kind(kind).MODEL
    keys = reader.properties(model)
    for key, schema in reader.properties(model.chosen_for({"data": ""})).items():
        if key not in keys:
            remark = "" if key == "data" else " Only with data."
            keys[key] = {**schema, "description": schema["description"] + remark}
        elif key != "weights":  # With data there are none.
            others = [form for form in schema["anyOf"] if form not in keys[key]["anyOf"]]
            keys[key] = {**keys[key], "anyOf": [*keys[key]["anyOf"], *others]}
    return keys


def _united(kinds: dict[str, Keys]) -> Keys:
    """Each key of any kind, with every value that one of them allows."""
    united = {}
    for key in dict.fromkeys(key for keys in kinds.values() for key in keys):
        users = {name: keys[key] for name, keys in kinds.items() if key in keys}
        first, *others = users.values()
        meanings: dict[str, list[str]] = {}
        for name, schema in users.items():
            meanings.setdefault(schema["description"], []).append(name)
        united[key] = (
            first
            if len(users) == len(kinds) and all(schema == first for schema in others)
            else {
                "description": "\n".join(f"{', '.join(names)}: {text}" for text, names in meanings.items()),
                **any_of([form for schema in users.values() for form in schema["anyOf"]]),
            }
        )
    return united


def _shared(owner: str, key: str, schema: Schema) -> Schema:
    return {"description": schema["description"], **ref(f"{owner}/properties/{key}")}


def _having(key: str, value: Schema) -> Schema:
    return {"type": "object", "required": [key], "properties": {key: value}}


def _names(kind: str | None = None) -> Schema:
    """Holds for a mapping that names this kind, or any that exists."""
    return _having("kind", kind_pattern([kind] if kind else KINDS))


def _spec_rule(kind: str) -> Schema:
    parts = [ref(f"kind.{kind}")]
    if required := [key for key in required_keys(load_kind(kind).MODEL) if key != "kind"]:
        parts.append({"if": {"required": ["extends"]}, "else": {"required": required}})
    return {"if": _names(kind), "then": {"allOf": parts}}


def _panel_rules() -> Schema:
    """A panel's kind is its own, or else that of `each`, or else comes through `extends`."""

    def by_default(kind: str) -> Schema:
        panel = {"if": _names(), "then": ref("panel"), "else": ref(f"panel.{kind}")}
        return {
            "properties": {
                "panels": {"items": panel},
                "each": {"if": {"type": "object"}, "then": ref(f"panel.{kind}")},
            }
        }

    rules = [{"if": _having("each", _names(name)), "then": by_default(name)} for name in KINDS]
    return {"allOf": [*rules, {"if": _having("each", _names()), "else": by_default(_ANY)}]}
