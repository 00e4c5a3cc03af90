"""Each mistake is named, with its line. A line that ends in `#!` is the one."""

from pathlib import Path

import pytest

from tests.support.figures import attempt, draw, messages, words
from tests.support.layouts import PICTURE

STRIP = "grid: [[{id: t, cells: 4}, {id: m, cells: 2x3}]]\n"
COMPONENT = "components: {c: {params: {n: 1}, body: {block: <n>}}}\n"
CASES = [
    (STRIP + "wires:\n- {from: t.4, to: m} #!", '"t" has 4 cells'),
    (STRIP + "wires:\n- {from: t, to: m.0.3.top} #!", '"m" has 2 rows and 3 columns'),
    (STRIP + "marks:\n- {at: t.2-4} #!", '"t" has 4 cells'),
    (STRIP + "zooms:\n- {at: m.2, to: t} #!", '"m" has 2 rows and 3 columns'),
    (STRIP + "callouts:\n- {at: t.9, text: a} #!", '"t" has 4 cells'),
    (STRIP + "edit:\n  t.4: {fill: red} #!", '"t" has 4 cells'),
    (STRIP + "emphasize:\n- t.4 #!", '"t" has 4 cells'),
    (STRIP + "reveal:\n- t.4 #!", '"t" has 4 cells'),
    ("stack:\n- cells: 4\n  edit:\n    4: {fill: red} #!", "has 4 cells"),
    ("stack:\n- image: ok.png\n  patches: [2, 2]\n  keep: [4] #!", "from 0 to 3"),
    ("stack:\n- cells:\n  - [a, b]\n  - [c] #!", "row 1 has 1 cell"),
    ("stack:\n- cells: 2x2\n  weights:\n  - [1, 2]\n  - [3] #!", "row 1 has 1 cell"),
    ("stack:\n- cells: 2x2\n  weights: [1, 2] #!", "1 × 2 weights for 2 × 2 cells"),
    ("stack:\n- cells: 2x2\n  row_labels: [a] #!", "for 2 rows"),
    ("stack:\n- cells: 2\n  weights: [1, 2]\n  edit: {0: {fill: red}} #!", "takes no fill"),
    ("stack:\n- cells: 100x100 #!", "2,500"),
    ("stack:\n- bars: [1, nan] #!", "nan"),
    ("stack:\n- cells: 3\n  column_gap: [1mm, 1mm, 1mm] #!", "3 lengths for 2 gaps"),
    ("grid:\n- [{block: A}, ~]\n- [{block: B}] #!", "row 1 has 1 place"),
    ("stack:\n- grid:\n  - [{block: A}]\n  - [{block: B}, ~] #!", "row 1 has 2 places"),
    ("grid:\n- [~, {block: A, rowspan: 2}]\n- [{block: B, colspan: 2}] #!", "overlaps"),
    ("grid:\n- [~]\n- [{block: A, rowspan: 2}] #!", "spans 2 rows"),
    ("stack:\n- block: A\n  colspan: 2 #!", "an item of a grid"),
    ("styles: {cached: {fill: red}}\nstack:\n- block: A\n  style: cahced #!", 'did you mean "cached"'),
    (STRIP + "wires:\n- {from: t, to: m, style: hot} #!", 'no style "hot"'),
    (STRIP + "marks:\n- {at: t, style: hot} #!", 'no style "hot"'),
    (STRIP + "edit:\n  t.0: {style: hot} #!", 'no style "hot"'),
    (STRIP + "styles:\n  a: {style: hot} #!", 'no style "hot"'),
    (STRIP + "zooms:\n- {at: t, to: nowhere} #!", 'no id "nowhere"'),
    (STRIP + "zooms:\n- at: t\n  to:\n    block: A\n    fil: red #!", 'did you mean "fill"'),
    (STRIP + "wires:\n- from: t.*\n  to: m\n  mask:\n    windw: 2 #!", 'did you mean "window"'),
    (STRIP + "wires:\n- from: t\n  to: m\n  via: [nowhere] #!", 'no id "nowhere"'),
    (STRIP + "wires:\n- from: t\n  to: m\n  weight: 2 #!", "0 to 1"),
    (COMPONENT + "stack:\n- block: A\n- use: d #!", 'component "d"'),
    (COMPONENT + "stack:\n- use: c\n  with:\n    m: 2 #!", 'parameter "m"'),
    ("stack:\n- block: A\n- {for: {i: 1-99999999}, block: B} #!", "limit"),
    ("stack:\n- block: A\n- image: gone.png #!", "gone.png"),
    ("stack:\n- block: A\n- image: text.png #!", "text.png"),
    ("stack:\n- block: A\n- image: cut.png #!", "cut.png"),
]


@pytest.mark.parametrize(("keys", "message"), CASES)
def test_is_refused_at_its_line(keys, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"ok": (png := PICTURE.read_bytes()), "text": b"hello", "cut": png[:2000]}.items():
        Path(f"{name}.png").write_bytes(content)
    spec = f"kind: flow\n{keys}"
    drawn, report = attempt(spec)
    (said,) = (one.render("spec.yaml") for one in report.diagnostics)
    line = spec[: spec.index("#!")].count("\n") + 1
    assert drawn is None
    assert said.startswith(f"spec.yaml:{line}:")
    assert message in said.replace(spec.splitlines()[line - 1], "")


def test_a_masked_cell_refuses_a_fill():
    (said,) = messages("kind: mask\nlength: 3\nmask: causal\nedit:\n  mask.0.2: {fill: red}")
    assert said.startswith("spec.yaml:5:")
    assert "is masked" in said


@pytest.mark.parametrize("text", ["a: b, {c}", "<n>", "<q>", "~", "...", "007", "#1 & 50%"])
@pytest.mark.parametrize("body", ["block: <n>", "cells: [<n>]", "cells: 1, label: <n>"])
def test_text_in_a_parameter_stays_text(body, text):
    spec = f"kind: flow\ncomponents: {{c: {{params: {{n: 1}}, body: {{{body}}}}}}}\n"
    spec += f"stack: [{{use: c, with: {{n: '{text}'}}}}]"
    assert words(draw(spec)) == [text]
