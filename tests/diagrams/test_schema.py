import json
import re
import runpy
from typing import Annotated

import pytest
import yaml
from jsonschema import Draft7Validator
from pydantic import Field, PlainValidator

from attnfig.diagrams import KINDS, load_kind, starter
from attnfig.diagrams.schema import definitions_of, spec_schema
from attnfig.spec.common import Model
from attnfig.spec.fields import LISTED
from attnfig.spec.forms import bounded, choices, parser, ref
from tests.support.figures import EXAMPLES, ROOT, attempt, messages

SCHEMA = spec_schema()
VALIDATOR = Draft7Validator(SCHEMA)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def faults(text):
    return [f"{error.json_path}: {error.message}" for error in VALIDATOR.iter_errors(yaml.safe_load(text))]


def parts(node):
    """The schemas within one, but for conditions."""
    if isinstance(node, dict):
        yield node
        node = [value for key, value in node.items() if key != "if"]
    for child in node if isinstance(node, list) else ():
        yield from parts(child)


def test_the_command_prints_a_valid_schema_whose_references_lead_somewhere(cli):
    printed = json.loads(cli("schema").stdout, parse_constant=pytest.fail)
    assert printed == SCHEMA
    Draft7Validator.check_schema(printed)
    for pointer in {part["$ref"] for part in parts(printed) if "$ref" in part}:
        node = printed
        for step in pointer.split("/")[1:]:
            assert step in node, pointer
            node = node[step]


def test_every_key_has_a_description_and_a_default_that_it_allows():
    mappings = [part for part in parts(SCHEMA) if part.get("additionalProperties") is False]
    keys = [entry for mapping in mappings for entry in mapping["properties"].items()]
    assert [key for key, schema in keys if not schema.get("description")] == []
    defaults = [(key, schema) for key, schema in keys if "default" in schema]
    assert ("decimals", 2) in [(key, schema["default"]) for key, schema in defaults]
    assert [key for key, one in defaults if not VALIDATOR.evolve(schema=one).is_valid(one["default"])] == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_has_all_its_models_keys_and_no_internal_one(kind):
    keys = SCHEMA["definitions"][f"kind.{kind}"]["properties"]
    assert set(load_kind(kind).model.keys()) <= set(keys)
    assert not any(key.startswith("<") for key in keys)


def test_a_validator_without_a_schema_is_named():
    class Novel(Model):
        size: Annotated[str, PlainValidator(lambda value: value)] = Field("", description="A size.")

    with pytest.raises(LookupError, match=r"Novel\.size has no schema"):
        definitions_of([Novel])


def test_a_field_type_and_a_shorthand_bring_their_own_schemas():
    class Novel(Model):
        shorthand = choices("auto")
        sizes: Annotated[list[Annotated[int, parser(int, bounded(1, 9), "switch")]], LISTED] = Field(
            [], max_length=2, description="Sizes."
        )

    accepts = Draft7Validator({**ref("Novel"), "definitions": definitions_of([Novel])}).is_valid
    assert all(map(accepts, ["Auto", {}, {"sizes": None}, {"sizes": 3}, {"sizes": [9, True]}]))
    assert not any(map(accepts, ["big", {"size": 3}, {"sizes": 10}, {"sizes": [1, 2, 3]}]))


def test_every_example_starter_and_block_in_the_docs_is_accepted():
    paths = [*EXAMPLES, *(ROOT / "examples").rglob("*.yaml")]
    specs = {str(path): path.read_text("utf-8") for path in paths} | {kind: starter(kind) for kind in KINDS}
    for page in PAGES:
        blocks = re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.S)
        specs |= {f"{page.name} {number}": block for number, block in enumerate(blocks)}
    assert len(specs) > 100
    assert {name: found for name, text in specs.items() if (found := faults(text))} == {}


@pytest.mark.parametrize(
    "spec",
    [
        "{kind: Multi_Head, direction: Right, venue: NeurIPS, width: Column, theme: DARK, title: 1.10}",
        "{kind: multi-head, font_size: 9pt, version: 1, width: null, title: , reveal: [q, [k, v]]}",
        r"{kind: multi-head, macros: {vq: '\bm{q}'}, edit: {q: {label: '$\vq$', nudge: [2mm, 0]}}}",
        "{kind: multi-head, theme: {base: print, colors: {ink: '#123', key: Teal}}, emphasize: q}",
        "{kind: self-attention, tokens: [no, null, 007], scores: [1e-3, -inf, '2'], show_values: 'yes'}",
        "{kind: self-attention, tokens: [a, a], focus: {token: a, occurrence: 2}, labels: {sum: ''}}",
        "{kind: flow, stack: [{block: 1, side_input: x}, ..., {op: +}]}",
        "{kind: flow, stack: [{block: b, ports: {q: Q}, copies: true}]}",
        "{kind: mask, length: 4, mask: {window: 2, global: 0}, highlight: {query: 1}}",
        "{kind: mask, length: 4, mask: Causal}",
        "{kind: flow, gap: 0, grid: [[{cells: [[a, ~], [1, ...]], align: top left}, ~, {cells: 2 x 2}]]}",
        "{kind: flow, row: [{bars: [1, 2]}, {cells: 2, weights: [0, 1], edit: {'0': {outline: red!20}}}]}",
        "{kind: flow, grid: [[{kind: multi-head, id: a, label: A, label_side: top, wired: in, colspan: 2}]]}",
        "{kind: flow, row: [{id: a, cells: 2}, {id: b, cells: 2}],"
        " wires: [{from: a.*, to: b.*, mask: k < q}]}",
        "{kind: flow, row: [{block: A}, {block: B}, {block: C}], wires: [{from: a, via: b, to: c}]}",
        "{kind: multi-head, zooms: [{at: concat, to: output}, {at: q, to: {kind: scaled-dot-product}}]}",
        "{kind: heatmap, weights: [[1, 0]], show_values: {above: 0.5}, minus: {weights: [[0, 1]]}}",
        "{kind: steps, length: 2, memory: 3}",
        "{kind: steps, length: 2, memory: [a, b]}",
        "{kind: steps, length: 2, d_model: 2, memory: [[1, 0], [0, 1]]}",
        "{kind: vector-field, vectors: [[0, 1]], extent: [-2, 2, -1, 3], sweep: [{density: 2, title: Hot}]}",
        "{kind: panels, each: {kind: mask, length: 4}, panels: [{mask: causal, id: one}, {mask: k < 2}]}",
        "{kind: panels, each: {kind: head-sharing}, panels: [{}, {kind: multi-head, direction: down}]}",
        "{kind: flow, ring: [{for: {i: 1-3}, block: B<i>}]}",
        "{kind: panels, panels: [{for: {n: 2-3}, kind: mask, mask: causal, length: <n>}]}",
        "{components: {m: {params: {n: 2}, body: {kind: mask, mask: causal, length: <n>}}}, use: m}",
        "{kind: panels, components: {m: {body: {kind: multi-head}}}, each: {use: m}, panels: [{}]}",
        "{kind: flow, components: {t: {body: {text: x}}}, stack: [{block: b, side_input: {use: t}}]}",
        "{kind: multi-head, callouts: [{for: {i: [q], s: [left]}, at: <i>, text: a, side: <s>}]}",
        "{kind: panels, panels: [{kind: multi-head}], edit: {a/output: {remove: true}, a: {label: One}}}",
    ],
)
def test_a_spec_that_builds_is_accepted(spec):
    assert attempt(spec)[0], messages(spec)
    assert faults(spec) == []


@pytest.mark.parametrize(
    "spec",
    [
        "{venue: acl, width: column, theme: print, macros: macros.tex}",
        "{data: {array: a}, layer: 3, view: arcs, color_scale: {type: log}}",
        "{kind: steps, memory: {file: layer.npz, array: encoded}, X: {file: x.npy, transpose: true}}",
        "{extends: base.yaml, kind: flow, direction: left}",
        "{extends: base.yaml, panels: [{head: 1}, {kind: flow}]}",
        "{kind: panels, panels: [{extends: one.yaml, head: 2}]}",
        "{kind: self-attention, data: a.npz, layer: 1, head: mean, focus: it, tokens: {array: words}}",
    ],
)
def test_a_spec_that_other_files_complete_is_accepted(spec):
    assert faults(spec) == []


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        ("{kind: heatmp}", "$.kind"),
        ("{knid: heatmap}", "$"),
        ("{kind: flow}", "$"),
        ("{kind: flow, grid: [[~, {cells: many}]]}", "$.grid"),
        ("{kind: flow, grid: [[{block: a, align: up}]]}", "$.grid"),
        ("{kind: flow, ring: [{block: a}]}", "$.ring"),
        ("{kind: flow, stack: [{bars: [tall]}]}", "$.stack"),
        ("{kind: flow, stack: [{image: a.png, patches: [3]}]}", "$.stack"),
        ("{kind: flow, stack: [{cells: 2, regions: [{fill: red}]}]}", "$.stack"),
        ("{kind: flow, stack: [{kind: multi-head, colspan: wide}]}", "$.stack"),
        ("{kind: multi-head, styles: {a: {pattern: plaid}}}", "$.styles"),
        ("{kind: multi-head, marks: [{at: q, form: pill}]}", "$.marks"),
        ("{kind: multi-head, marks: [{at: q, width: 1cm}]}", "$.marks"),
        ("{kind: multi-head, zooms: [{at: q, to: {block: a, fil: red}}]}", "$.zooms"),
        ("{kind: multi-head, wires: [{from: q, to: k, mask: {windw: 2}}]}", "$.wires"),
        ("{kind: multi-head, wires: [{from: q, to: k, badge: frozen}]}", "$.wires"),
        ("{kind: multi-head, layer: 3}", "$"),
        ("{kind: multi-head, id: a}", "$"),
        ("{kind: multi-head, direction: sideways}", "$.direction"),
        ("{kind: multi-head, venue: nowhere}", "$.venue"),
        ("{kind: multi-head, width: 8}", "$.width"),
        ("{kind: multi-head, font_size: 200}", "$.font_size"),
        ("{kind: multi-head, title: [CLS]}", "$.title"),
        ("{kind: multi-head, theme: drak}", "$.theme"),
        ("{kind: multi-head, theme: {colors: {atention: red}}}", "$.theme"),
        ("{kind: multi-head, edit: {q: {fill: tael}}}", "$.edit"),
        ("{kind: multi-head, callouts: [{at: q}]}", "$.callouts"),
        ("{kind: head-sharing, edit: {q-1: {remove: true}}}", "$.edit"),
        ("{kind: flow, stack: [{residual: [{block: a, fil: red}]}]}", "$.stack"),
        ("{kind: flow, stack: [{block: a, role: atention}]}", "$.stack"),
        ("{kind: flow, stack: [bare]}", "$.stack"),
        ("{kind: mask, length: 4, mask: casual}", "$.mask"),
        ("{kind: mask, length: 4, mask: {windw: 2}}", "$.mask"),
        ("{kind: mask, length: 2.5, mask: causal}", "$.length"),
        ("{kind: steps, length: 2, memory: {lenght: 3}}", "$.memory"),
        ("{kind: lines, weights: [[1]], view: arrows}", "$.view"),
        ("{kind: heatmap, weights: [[1]], head: average}", "$.head"),
        ("{kind: heatmap, weights: [[1]], transpose: maybe}", "$.transpose"),
        ("{kind: heatmap, weights: [[1]], minus: {haed: 1}}", "$.minus"),
        ("{kind: vector-field, vectors: [[0, 1]], sweep: [{theme: dark}]}", "$.sweep"),
        ("{kind: panels, panels: [{kind: heatmp}]}", "$.panels[0].kind"),
        ("{kind: panels, panels: [{kind: multi-head, layer: 1}]}", "$.panels[0]"),
        ("{kind: panels, panels: [{kind: multi-head, theme: dark}]}", "$.panels[0]"),
        ("{kind: panels, each: {kind: multi-head}, panels: [{}, {layer: 1}]}", "$.panels[1]"),
        ("{kind: panels, each: {kind: multi-head, layer: 1}, panels: [{}]}", "$.each"),
        (
            "{kind: panels, panels: [{kind: panels, panels: [{kind: mask, lenght: 4}]}]}",
            "$.panels[0].panels[0]",
        ),
        ("{theme: print, font_sise: 9}", "$"),
        ("{view: sideways}", "$.view"),
    ],
)
def test_a_typo_or_a_wrong_choice_is_rejected_as_the_build_rejects_it(spec, place):
    assert {fault.partition(":")[0] for fault in faults(spec)} == {place}
    assert attempt(spec)[1].n_errors


def test_the_reference_is_up_to_date():
    made = runpy.run_path(str(ROOT / "docs/make_reference.py"))["reference"]()
    assert (ROOT / "docs/reference.md").read_text("utf-8") == made, "run python docs/make_reference.py"


def test_the_references_links_lead_to_headings():
    links = re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", (ROOT / "docs/reference.md").read_text("utf-8"))
    assert len(links) > len(KINDS)
    for page, anchor in set(links):
        headings = re.findall("^#+ (.*)", (ROOT / "docs" / (page or "reference.md")).read_text("utf-8"), re.M)
        assert [heading.lower().replace(" ", "-") for heading in headings].count(anchor) == 1, (page, anchor)


@pytest.mark.parametrize(
    "around",
    [
        "kind: flow\nstack: [{block: A}, @]",
        "kind: flow\nstack: [{row: [{residual: [@]}]}]",
        "kind: flow\nstack: [{block: A, side_input: @}]",
        "kind: multi-head\nedit: {concat: {after: @}}",
        "kind: panels\npanels: [{kind: panels, panels: [{kind: flow, stack: [@]}]}]",
    ],
)
@pytest.mark.parametrize(
    ("figure", "is_right"),
    [
        ("{id: it, kind: mask, length: 4, mask: causal, width: 4cm}", True),
        ("{kind: panels, panels: [{kind: heatmap, weights: [[1]]}]}", True),
        ("{kind: mask, length: 4, mask: causal, lenght: 4}", False),
        ("{kind: mask, length: [4], mask: causal}", False),
        ("{kind: mask, length: 4, mask: causal, theme: dark}", False),
        ("{kind: maks}", False),
    ],
)
def test_the_schema_and_the_program_agree_on_a_nested_figure(around, figure, is_right):
    spec = around.replace("@", figure)
    assert (not faults(spec), attempt(spec)[0] is not None) == (is_right, is_right)


def test_the_schema_takes_a_nested_figure_by_extends():
    assert not faults("kind: flow\nstack: [{id: it, extends: map.yaml, layer: 3}]")
