"""Examples with random damage give a figure or a message. ATTNFIG_SEEDS=5000 tries more of them."""

import json
import os
import random

import pytest
import yaml

from attnfig.errors import Report, reporting
from tests.support.figures import EXAMPLES, attempt, draw, output, shapes

pytestmark = pytest.mark.slow

VALUES = [
    *(
        "",
        " ",
        "...",
        "0",
        "1",
        "-1",
        "3",
        "1e9",
        "nan",
        "true",
        "null",
        "$",
        "$$",
        "$ $",
        "\n",
        "a\n\nb",
        "x/y",
        "a.b",
    ),
    *(
        "q",
        "output",
        "left",
        "3cm",
        "1mm",
        "pre",
        "tokens",
        "dark",
        "add",
        "#fff",
        "é\u200d",
        "\u0301",
        "שלום",
    ),
    *(
        None,
        [],
        {},
        [[]],
        [None],
        ["..."],
        ["q", "q"],
        {"text": ""},
        [{"text": ""}],
        {"block": ""},
        ["9mm", "-9mm"],
    ),
    *(
        {"remove": "true"},
        {"label": ""},
        {"nudge": ["3mm", "3mm"]},
        {"after": "..."},
        {"row": [{"text": ""}, "..."]},
    ),
]
KEYS = [
    *("drop", "merge", "mask", "focus", "crop", "minus", "head", "layer", "view", "weights", "share"),
    *(
        "id",
        "title",
        "width",
        "text",
        "block",
        "op",
        "row",
        "stack",
        "residual",
        "join",
        "ports",
        "copies",
        "shape",
    ),
    *(
        "repeat",
        "side_input",
        "side",
        "lanes",
        "subtitle",
        "edit",
        "emphasize",
        "direction",
        "n_layers",
        "n_heads",
    ),
    *(
        "tokens",
        "input",
        "output",
        "detail",
        "each",
        "columns",
        "theme",
        "label",
        "to",
        "at",
        "q",
        "result",
        "a",
    ),
]


# Odd values that are allowed, so that the damage also gets as far as the layout.
ALLOWED = {
    "direction": ["down", "left", "right"],
    "width": ["2cm", "6cm", "9cm"],
    "theme": ["dark", "slides"],
    "font_size": ["5", "20"],
    "title": ["", " ", "a\n\nb"],
}
EDITS = [
    *({"remove": "true"}, {"label": ""}, {"label": "A much longer label than before"}, {"fill": "black"}),
    *(
        {"nudge": ["3mm", "-3mm"]},
        {"after": "..."},
        {"before": {"row": [{"text": ""}, "...", {"op": "add"}]}},
    ),
]


def containers(node):
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from containers(child)


def damaged(seed):
    rng = random.Random(seed)
    path = rng.choice(EXAMPLES)
    text = path.read_text("utf-8").replace("../data/", f"{path.parent.parent}/data/")
    spec = yaml.load(text.replace("extends: ", f"extends: {path.parent}/"), yaml.BaseLoader)
    if seed % 2:
        ids = [id for id in shapes(draw(path)) if " " not in id]

        def some(least, most):
            return rng.sample(ids, min(len(ids), rng.randint(least, most)))

        spec |= {key: rng.choice(ALLOWED[key]) for key in rng.sample(list(ALLOWED), 2)}
        spec["edit"] = {id: rng.choice(EDITS) for id in some(0, 2)}
        spec["emphasize"] = some(0, 1)
        spec["callouts"] = [{"at": some(1, 2), "text": "A note"} for _ in range(seed % 3)]
        return json.dumps(spec, ensure_ascii=False)
    for _ in range(rng.choice([1, 1, 2, 3])):
        nodes = list(containers(spec))
        node, value = (
            rng.choice(nodes),
            json.loads(json.dumps(rng.choice(rng.choice([VALUES, VALUES, nodes])))),
        )
        if isinstance(node, dict):
            node[rng.choice(rng.choice([KEYS, list(node) or KEYS]))] = value
        else:
            position = rng.randint(0, len(node))
            node[position : position + rng.randint(0, 1)] = [value] * rng.randint(0, 1)
    return json.dumps(spec, ensure_ascii=False)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ATTNFIG_SEEDS", 300))))
def test_a_damaged_spec_gives_a_figure_or_an_error(seed):
    drawn, report = attempt(damaged(seed))
    assert bool(drawn) != bool(report.n_errors)
    if drawn:
        assert output(drawn, "pdf").startswith(b"%PDF")
        with reporting(Report()):
            assert b"tikzpicture" in output(drawn, "tikz")
