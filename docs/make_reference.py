"""Writes reference.md from the JSON Schema of specs."""

import json
import re
from pathlib import Path

from attnfig.diagrams import KINDS
from attnfig.diagrams.schema import written_out_schema
from attnfig.diagrams.schema_templates import TEMPLATE_KEYS

WEIGHTED = ("heatmap", "lines", "head-grid", "head-scores", "shaded-text", "overlay")
WORKED = ("steps", "matmul", "embedding", "kv-cache", "rope", "softmax")
PAGES = {
    **{kind: f"weights.md#{kind}" for kind in WEIGHTED},
    **{kind: f"computed.md#{kind}" for kind in (*WORKED, "positional-encoding", "vector-field")},
    "mask": "computed.md#masks",
    "flow": "flow.md",
}
"""The other kinds are in kinds.md."""
HEADINGS = {
    "CellChoice": "Cell",
    "HeadChoice": "Head",
    "Mask": "Mask rules",
    "MatrixSource": "Matrix",
    "ThemeChoice": "Theme",
    "TokenChoice": "Token",
}
"""For the mappings whose model's name would not do."""
# A bound as large as this only keeps out nonsense.
UNBOUNDED = 10**6

SCHEMA = written_out_schema()
# An item that is a whole figure has the keys of its kind, which have their own section.
DEFINITIONS = SCHEMA["definitions"] | {"Item": SCHEMA["definitions"]["Item"]["else"]}


def resolved(schema):
    while "$ref" in schema:
        steps, schema = schema["$ref"].split("/")[1:], SCHEMA
        for step in steps:
            schema = schema[step]
    return schema


def forms_of(schema):
    return schema.get("anyOf", [schema])


def mapping_of(name):
    return DEFINITIONS[name] if "properties" in DEFINITIONS[name] else DEFINITIONS[name]["anyOf"][-1]


def keys_of(name):
    return {key: resolved(value) for key, value in mapping_of(name)["properties"].items()}


def heading(name):
    return HEADINGS.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", " ", name).capitalize()


def escaped(text):
    return re.sub(r"[\\|*$<]|(?<!\w)_", r"\\\g<0>", text)


def code(value):
    return f"`{value}`" if isinstance(value, str) else f"`{json.dumps(value).removesuffix('.0')}`"


def phrases(schema):
    """Its forms in words, but for those that only allow another spelling."""
    found = list(dict.fromkeys(filter(None, map(phrase, forms_of(schema)))))
    if len(found) == 2 and found[0] == f"a list of {plural(found[1])}":
        return [f"{found[1]}, or a list"]
    return found


def plural(words):
    if words.startswith("["):
        return words.replace("]", "s]", 1)
    return re.sub(r"^(?:an? |(?=text$))((?:whole )?\w+)", r"\1s", words)


def phrase(form):
    if "$ref" in form:
        name = form["$ref"].rpartition("/")[2]
        if name[0].isupper():
            return f"[{heading(name).lower()}](#{heading(name).lower().replace(' ', '-')})"
        return phrase(resolved(form))
    if "title" in form:
        return form["title"]
    if "enum" in form:
        return (
            "one of the [kinds](#kinds)" if "enumDescriptions" in form else ", ".join(map(code, form["enum"]))
        )
    if form["type"] in ("integer", "number"):
        low, high = form["minimum"], form.get("maximum", UNBOUNDED)
        upper = f" to {high:,g}" if high < UNBOUNDED or 0 < low < 1 else ""
        lower = f" from {low:,g}" if low > -UNBOUNDED or upper else ""
        return f"a {'whole ' * (form['type'] == 'integer')}number{lower}{upper}"
    if form["type"] == "array":
        length = f"{form['maxItems']} " if form.get("minItems", 0) == form.get("maxItems") else ""
        return f"a list of {length}{' or '.join(map(plural, phrases(form['items'])))}"
    if "properties" in form:
        kinds_of_value = {" or ".join(phrases(value)) for value in form["properties"].values()}
        return f"{{{', '.join(map(code, form['properties']))}: {' or '.join(sorted(kinds_of_value))}}}"
    if "additionalProperties" in form:
        return f"a mapping of ids to {' or '.join(map(plural, phrases(form['additionalProperties'])))}"
    return None


def table(header, rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows))


def key_table(keys, required=()):
    def row(key, schema):
        default = "required" if key in required else code(schema["default"]) if "default" in schema else ""
        return code(key), "; ".join(phrases(schema)), default, escaped(schema["description"])

    return table(("Key", "Values", "Default", "Meaning"), [row(*entry) for entry in keys.items()])


def without(keys, others):
    return {key: schema for key, schema in keys.items() if others.get(key) != schema}


def kind_sections(common):
    own = {kind: without(keys_of(f"kind.{kind}"), common) for kind in KINDS}
    shared = {
        key: schema
        for key, schema in own[WEIGHTED[0]].items()
        if all(own[kind].get(key) == schema for kind in WEIGHTED)
    }
    yield "## Keys of real weights"
    yield f"These are shared by {', '.join(f'[{kind}](#{kind})' for kind in WEIGHTED)}."
    yield key_table(shared)
    yield "## Kinds"
    for (kind, summary), rule in zip(KINDS.items(), SCHEMA["allOf"], strict=False):
        required = [key for part in rule["then"]["allOf"] for key in part.get("else", {}).get("required", [])]
        page = PAGES.get(kind, f"kinds.md#{kind}")
        also = " It also takes the [keys of real weights](#keys-of-real-weights)." * (kind in WEIGHTED)
        yield f"### {kind}"
        yield f"{escaped(summary)}. [Its page]({page}) has more, and its ids.{also}"
        yield key_table(without(own[kind], shared if kind in WEIGHTED else {}), required)


def mapping_sections():
    yield "## Mappings"
    for name in sorted((name for name in DEFINITIONS if name[0].isupper() and name != "Figure"), key=heading):
        mapping, shorthands = mapping_of(name), forms_of(DEFINITIONS[name])[:-1]
        yield f"### {heading(name)}"
        if mapping.get("$comment"):
            yield escaped(mapping["$comment"])
        if shorthands:
            yield f"In place of the mapping: {'; '.join(phrases({'anyOf': shorthands}))}."
        yield key_table(keys_of(name), mapping.get("required", ()))


def reference():
    common = keys_of("Figure")
    named = [
        (value["title"], escaped(value["$comment"])) for value in DEFINITIONS.values() if "title" in value
    ]
    parts = [
        "<!-- Written by make_reference.py. To change a row, change its model's field. -->",
        "# Spec reference",
        "Every key, as the [schema](specs.md#completion-in-an-editor) has it.\n"
        "A key with no value is as good as absent.\n"
        "A choice may be in any letter case. Under Values, semicolons separate the forms that a key takes.",
        " · ".join(f"[{kind}](#{kind})" for kind in KINDS),
        table(("Value", "Meaning"), named),
        "## Keys of every kind",
        "[Specs](specs.md), [Parts](parts.md) and [Style](style.md) show them in use.",
        key_table(common, ["kind"]),
        "## Keys of any mapping in a list",
        "[Specs](specs.md#components) shows them. A `use` may also stand for a mapping outside a list.",
        key_table(TEMPLATE_KEYS),
        *kind_sections(common),
        *mapping_sections(),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_bytes(reference().encode())
