import pytest
import yaml

from attnfig.errors import Problem, Report, Source
from attnfig.spec.components import filled_in, written_out
from attnfig.spec.loader import load
from attnfig.spec.nodes import Scalar

BOX = "components:\n  box:\n    params: {n: 1}\n    body: {block: 'B<n>'}\n"


def out(text):
    report = Report()
    spec, _ = written_out(load(Source("a.yaml", text), report), {}, report)
    assert not report.diagnostics
    return {key: value for key, value in spec.items() if key != "components"}


def plain(text):
    return yaml.load(text, yaml.BaseLoader)


@pytest.fixture
def build(cli, tmp_path):
    def run(text, *flags):
        (tmp_path / "a.yaml").write_text(text)
        return cli("build", "a.yaml", "-f", "tikz", *flags)

    return run


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("$I_<q> T_<k>$", "$I_3 T_-2$"),
        ("<q % 2 + 1>, <q-k>, <-k * (q + 1)>, <k // q>", "2, 5, 8, -1"),
        ("<max(q, 7)> <min(q, k, 0)> <abs(k)>", "7 -2 2"),
        ("k <= <q> and <<q>>", "k <= 3 and <3>"),
        *((same, same) for same in ("<s>", "</q>", "<q + s>", "<1 + 2>", "<q k>", "0 < q and k > 1", "<q")),
    ],
)
def test_placeholders(text, filled):
    assert filled_in(Scalar(text), {"q": 3, "k": -2}) == filled


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("a: [x, {for: {i: 1-2, w: [p, q]}, k<i>: <w>}, y]", "a: [x, {k1: p}, {k2: q}, y]"),
        (
            "a: [{for: {i: 0-2}, b: [{for: {j: 1-<i>}, c: <j>}]}]",
            "a: [{b: []}, {b: [c: 1]}, {b: [c: 1, c: 2]}]",
        ),
        ("grid: [{for: {i: 1-2}, row: [a<i>, ~]}]", "grid: [[a1, ~], [a2, ~]]"),
        ("grid: [[{for: {i: 1-2}, row: [a<i>]}]]", "grid: [[row: [a1], row: [a2]]]"),
        ("a: [{for: {_: 1-2}, b: c}]", "a: [b: c, b: c]"),
        ("a: [{for: {v: [[1, 2], {b: c}]}, d: <v>}]", "a: [d: [1, 2], d: {b: c}]"),
        (BOX + "a: [use: box, {use: box, with: {n: 2}, id: c}]", "a: [block: B1, {block: B2, id: c}]"),
        (BOX + "a: {use: box, block: Mine}", "a: {block: Mine}"),
        (BOX + "a: [{for: {n: 1-2}, use: box, with: {n: <n * 2>}}]", "a: [block: B2, block: B4]"),
        (BOX + "a: [{use: box, with: {n: '<n>, a: [b]'}}]", "a: [block: 'B<n>, a: [b]']"),
        ("a: [{for: {i: ['<j>']}, b: [{for: {j: 1-1}, c: <i>, d: <i><j>}]}]", "a: [b: [{c: <j>, d: <j>1}]]"),
        ("components: {c: {params: {n: 1, m: <n + 1>}, body: {b: <m>}}}\na: {use: c}", "a: {b: 2}"),
        (
            "components: {c: {params: {x: a}, body: {b: <x>}}}\na: {use: c, with: {x: {use: c}}}",
            "a: {b: {b: a}}",
        ),
    ],
)
def test_what_is_written_out(text, meant):
    assert out(text) == plain(meant)


@pytest.mark.parametrize(
    "text",
    [
        "tokens: [<s>, for, use]",
        "macros: [{for: x, use: y, components: z}]",
        "edit: {for: {label: a}, use: {label: b}, components: {label: c}}",
        "stack: [{block: <s>, id: for, ports: {use: a, for: b, kind: c, components: d}}]",
    ],
)
def test_the_words_stay_names_where_names_are_chosen(text):
    assert out(text) == plain(text)


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (BOX + "a: [use: bax]", 'no component "bax"', 5),
        (BOX + "a: [{use: box, with: {m: 1}}]", 'no parameter "m"', 5),
        (BOX + "a: [{use: box, with: {n: [1]}}]", "cannot stand inside text", 4),
        ("components:\n  a: {body: {use: b}}\n  b: {body: {use: a}}\nc: [use: a]", "itself: a -> b -> a", 3),
        ("components:\n  a: {params: {n: 1}, body: {b: c}}", 'uses "n"', 2),
        ("components:\n  a: {body: {raw: {tikz: b}}}\nuse: a", 'cannot hold "raw"', 2),
        ("components:\n  a: {body: [b]}", 'needs a "body"', 2),
        ("components:\n  a: {block: b}", 'unknown key "block"', 2),
        ("a:\n- {for: {i: 1-3, j: [1]}, b: <i><j>}", '"j" has 1 value, but "i" has 3', 2),
        ("a:\n- {for: {i: 1-999999999999}, b: <i>}", "the limit is 10,000", 2),
        ("a:\n- for: {i: 1-200}\n  b: [{for: {j: 1-200}, c: <i><j>}]", "40,000 times", 3),
        ("a:\n- {for: {i: 3-1}, b: <i>}", "backwards", 2),
        ("a:\n- {for: {i: 3}, b: <i>}", "a range or a list", 2),
        ("a:\n- {for: 1-3, b: c}", "mapping of names", 2),
        ("a:\n- {for: {i-j: 1-3}, b: c}", "cannot be a name", 2),
        ("a:\n- {for: {i: 0-1}, b: <1 // i>}", "by zero for i = 0", 2),
        ("a:\n- {for: {i: [x]}, b: <i + 1>}", "needs whole numbers", 2),
        ("a:\n- {for: {i: [b]}, b: 1, <i>: 2}", "set twice", 2),
        ("grid:\n- {for: {i: 1-2}, row: [<i>], id: b}", 'takes no "id"', 2),
    ],
)
def test_a_mistake_names_its_line(text, message, line):
    with pytest.raises(Problem, match=message) as raised:
        out(text)
    assert raised.value.diagnostic.mark.line == line


@pytest.mark.parametrize("doubled", ["'<x><x><x><x>'", "[<x>, <x>, <x>, <x>]", "[[[<x>]]]"])
@pytest.mark.slow
def test_a_parameter_cannot_grow_without_end(doubled):
    chain = [
        f"c{n}: {{params: {{x: a}}, body: {{use: c{n + 1}, with: {{x: {doubled}}}}}}}" for n in range(30)
    ]
    with pytest.raises(Problem, match="over the limit"):
        out(f"components: {{{', '.join(chain)}, c30: {{params: {{x: a}}, body: {{b: <x>}}}}}}\na: [use: c0]")


def test_a_name_that_nothing_uses_is_reported(build):
    result = build("kind: flow\nstack:\n- {for: {i: 1-2, j: 1-2}, block: <i>}")
    assert 'a.yaml:3:18: error: nothing uses "j"' in result.stderr
    assert (
        'a.yaml:3:10: warning: nothing uses "i"'
        in build("kind: flow\nstack:\n- {for: {i: 1-2}, op: add}").stderr
    )


@pytest.mark.parametrize(
    "body",
    [
        "{block: <n>, rolle: key}",
        "{block: a, role: <n>}",
        "{block: '$\\nope <n>$'}",
        "{block: a, id: first, subtitle: <n>}",
        "{kind: mask, length: 4, mask: 'k <= <n>'}",
        "{kind: mask, length: 4, emphasize: <n>}",
    ],
)
def test_a_later_error_names_the_body_and_the_use(build, body):
    result = build(
        f"kind: flow\ncomponents:\n  c:\n    params: {{n: 1}}\n    body: {body}\n"
        "stack:\n  - {block: a, id: first}\n  - use: c\n    with: {n: wrong}\n"
    )
    assert result.exit_code == 1
    assert "a.yaml:5:" in result.stderr
    assert "used at a.yaml:8:5" in result.stderr


def test_components_reach_panels_and_come_through_extends(build, tmp_path):
    (tmp_path / "library.yaml").write_text(BOX + "  tower: {body: {kind: flow, stack: [use: box]}}\n")
    (tmp_path / "uses.yaml").write_text("kind: flow\nstack: [{use: box, with: {n: 7}}]")
    (tmp_path / "has.yaml").write_text("kind: flow\ncomponents: {own: {body: {block: Own}}}")
    result = build(
        "kind: panels\nextends: library.yaml\npanels:\n- use: tower\n- extends: uses.yaml\n"
        "- {extends: has.yaml, stack: [use: own]}\n- {for: {i: 8-9}, kind: flow, stack: [block: B<i>]}",
        "--strict",
    )
    assert result.exit_code == 0, result.stderr
    drawn = next(tmp_path.rglob("a.tikz")).read_text()
    assert all(label in drawn for label in ("B1", "B7", "Own", "B8", "B9"))


def test_expand_prints_a_spec_that_builds(build, cli):
    build("kind: flow\n" + BOX + "stack: [{for: {i: [1, '<n>, x']}, use: box, with: {n: <i>}}]")
    printed = cli("expand", "a.yaml").stdout
    assert plain(printed) == plain("{kind: flow, stack: [block: B1, block: 'B<n>, x']}")
    assert build(printed, "--strict").exit_code == 0
