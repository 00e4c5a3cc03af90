"""Lets the JSON Schema pass mappings with `for` or `use`, whose other values may be placeholders."""

from __future__ import annotations

from typing import Any

from attnfig.spec.forms import Schema, described, mapping_of, ref

TEMPLATE_KEYS = {
    "for": described(
        "Repeats this mapping in its list, once for each value. Several names go in step.",
        {"title": "a mapping of names to ranges or lists", "type": "object", "minProperties": 1},
    ),
    "use": described("The component that stands here. Other keys are laid over its body.", "text"),
    "with": described(
        "Values for the component's parameters.",
        mapping_of({"title": "a value"}, "a mapping of names to values"),
        {"title": "a placeholder", "type": "string", "pattern": "^<.+>$"},
        {"type": "null"},
    ),
}
_IS_TEMPLATE = {"type": "object", "anyOf": [{"required": ["for"]}, {"required": ["use"]}]}
_IS_USE = {"type": "object", "required": ["use"]}


def with_templates(schema: Schema) -> Schema:
    """A `for` may stand in any list, and a `use` also for any mapping that has a definition."""
    opened: Schema = _opened(schema)
    definitions = opened["definitions"] | {"template": {"properties": TEMPLATE_KEYS}}
    rules = [{"if": _IS_USE, "then": ref("template"), "else": {"allOf": opened["allOf"]}}]
    return opened | {"allOf": rules, "definitions": definitions}


def _opened(schema: Any) -> Any:
    if isinstance(schema, list):
        return [*map(_opened, schema)]
    if not isinstance(schema, dict):
        return schema
    opened = {word: _opened(value) for word, value in schema.items()}
    if "items" in schema:
        opened["items"] = {"if": _IS_TEMPLATE, "then": ref("template"), "else": opened["items"]}
        if schema.get("minItems", 0) > 1:
            # One entry with a `for` may stand for all that the list needs.
            repeats = {"contains": {"type": "object", "required": ["for"]}}
            opened |= {"if": repeats, "else": {"minItems": opened.pop("minItems")}}
    name = str(schema.get("$ref", "")).removeprefix("#/definitions/")
    if "/" not in name and (name[:1].isupper() or name.startswith("panel.")):
        return {"if": _IS_USE, "then": ref("template"), "else": opened}
    return opened
