"""Masks are held to plain loops over their definition, and expressions to Python itself."""

import json
import random

import numpy as np
import pytest

from attnfig.compute.mask_expression import evaluated
from attnfig.compute.mask_grammar import ExpressionError, parse
from attnfig.errors import Problem
from attnfig.scene import Grid, Strokes, leaves
from attnfig.spec.mask import Mask
from tests.support.figures import ROOT, attempt, draw, messages, output, parts, shapes, words

HEAD = f"data: {ROOT / 'specs/data/bert_bank.npz'}\nlayer: 3\nhead: 10\n"


def numbers(spec):
    return json.loads(output(draw(spec), "numbers"))


def error(mask, length=8):
    drawn, report = attempt(f"kind: mask\nlength: {length}\nmask: {mask}")
    assert drawn is None
    (found,) = report.diagnostics
    return found


def test_the_panels_allow_the_cells_that_their_spec_says():
    spec = ROOT / "specs/computed/masks.yaml"
    tables = numbers(spec)
    counts = [136, 58, 81, 146, 53, 73]
    assert [np.sum(tables[f"{id}/mask"]["values"]) for id in "abcdef"] == counts
    assert json.dumps(tables["a/mask"]["values"][1][:3]) == "[1, 1, 0]"
    assert [word for word in words(draw(spec)) if " allowed" in word] == [
        f"{n} of 256 allowed." for n in counts
    ]


def sees(rules, q, k, n_keys):
    if rules.get("causal") and not (k <= q or k < rules.get("prefix", 0)):
        return False
    if "window" in rules:
        near = {q + n * rules.get("dilation", 1) for n in range(1 - rules["window"], rules["window"])}
        if not (k in near or k < rules.get("sinks", 0) or {q, k} & set(rules.get("global", []))):
            return False
    owners = [number for number, size in enumerate(rules.get("documents", [])) for _ in range(size)]
    if owners and owners[q] != owners[k]:
        return False
    if "block" in rules and q // rules["block"] != k // rules["block"]:
        return False
    return k < n_keys - rules.get("padding", 0)


def random_rules(dice, length, n_keys):
    rules = {"causal": dice.random() < 0.5}
    if rules["causal"] and dice.random() < 0.5:
        rules["prefix"] = dice.randint(1, n_keys)
    if dice.random() < 0.7:
        more = {
            "dilation": dice.randint(1, 3),
            "sinks": dice.randint(1, 3),
            "global": dice.sample(range(length), 2),
        }
        rules |= {"window": dice.randint(1, 5), **dict(dice.sample(list(more.items()), dice.randint(0, 3)))}
    cuts = [0, *sorted(dice.sample(range(1, length), 2)), length]
    rules |= dice.choice([{}, {"block": dice.randint(1, 6)}, {"documents": np.diff(cuts).tolist()}])
    return rules | dice.choice([{}, {"padding": dice.randint(1, 3)}])


def test_rules_agree_with_their_definition():
    dice = random.Random(5)
    for n_queries, n_keys in [(300, 300), *((dice.randint(4, 14), dice.randint(4, 14)) for _ in range(400))]:
        rules = random_rules(dice, max(n_queries, n_keys), n_keys)
        mask = Mask.model_validate(rules | {"causal": str(rules["causal"])})
        expected = [[sees(rules, q, k, n_keys) for k in range(n_keys)] for q in range(n_queries)]
        assert mask.allowed(n_queries, n_keys).tolist() == expected, rules
        if n_queries <= n_keys:
            assert mask.allowed(n_queries - 2, n_keys, 2).tolist() == expected[2:], rules


def random_number(dice, depth):
    if depth == 0:
        return dice.choice(["q", "k", "q", "k", str(dice.randint(0, 9))])
    one, other = (random_number(dice, dice.randrange(depth)) for _ in range(2))
    sign = dice.choice(["+", "-", "*", "//", "%"])
    if sign in ("//", "%") and dice.random() < 0.9:
        other = f"(2 * ({other}) - 5)"  # Odd, or most expressions would divide by zero somewhere.
    plain = f"{one} {sign} {other}"
    calls = [f"abs({plain})", f"min({one}, {other})", f"max({one}, {other}, 2)"]
    return dice.choice([plain, plain, f"({plain})", f"-{one}", f"({one} < {other})", *calls])


def random_condition(dice, depth):
    if depth == 0:
        signs = dice.choices(["<", "<=", ">", ">=", "==", "!="], k=dice.choice([1, 1, 2, 3]))
        return random_number(dice, 3) + "".join(f" {sign} {random_number(dice, 2)}" for sign in signs)
    one, other = (random_condition(dice, dice.randrange(depth)) for _ in range(2))
    return dice.choice([f"{one} and {other}", f"{one} or {other}", f"not {one}", f"({one} or {other})"])


@pytest.mark.slow
def test_expressions_agree_with_python():
    dice, n_faults = random.Random(7), 0
    for _ in range(1500):
        text = random_condition(dice, dice.randint(0, 3))
        python = eval(f"lambda q, k: {text}")
        try:
            expected = [[python(q, k) for k in range(7)] for q in range(5)]
        except ZeroDivisionError:
            n_faults += 1
            with pytest.raises(ExpressionError, match="division by zero"):
                evaluated(parse(text), 5, 7)
        else:
            assert evaluated(parse(text), 5, 7).tolist() == expected, text
    assert 100 < n_faults < 1000


@pytest.mark.slow
def test_damaged_expressions_are_refused_or_mean_what_they_do_in_python():
    dice, n_accepted = random.Random(9), 0
    for _ in range(3000):
        text = random_condition(dice, 1)
        place = dice.randrange(len(text))
        text = text[:place] + dice.choice(["", *"()<=-*/%,.'q1 ²é٣\\"]) + text[place + dice.randint(0, 2) :]
        try:
            found = evaluated(parse(text), 3, 3).tolist()
        except ExpressionError as fault:
            assert 0 <= fault.position <= len(text)
            continue
        n_accepted += 1
        assert found == [[eval(text.strip(), {"q": q, "k": k}) for k in range(3)] for q in range(3)], text
    assert 100 < n_accepted < 2000


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("k <= q / 2", "/ 2", '"/" is not allowed'),
        ("k <= q ** 2", "** 2", '"**" is not allowed'),
        ("k < len(q)", "len(q)", 'unknown name "len"'),
        ("k < q.real", ".real", '"." is not allowed'),
        ("k < 1.5", "1.5", "not a whole number"),
        ("k ≤ q", "≤ q", "U+2264"),
        ("k < (q + 1", "(q + 1", "never closed"),
        ("k < q)", ")", "closes nothing"),
        ("k < q q", "q", "expected an operator"),
        ("k <", "", "the expression ends"),
        ("q - k", "q - k", "a mask needs a condition"),
        ("k < q and k % 2", "k % 2", '"and" needs a condition'),
        ("k < min(q)", "min(q)", "two numbers or more"),
        ("q % (k - 3) == 0", "% (k - 3) == 0", "division by zero for q = 0 and k = 3"),
        ("k < 9223372036854775808", "9223372036854775808", "does not fit in 64 bits"),
        ("k < 9223372036854775801 + q", "+ q", "64 bits for q = 7"),
        ("k < 4294967296 * 4294967296", "* 4294967296", "64 bits"),
        ("k < (-9223372036854775807 - 1) // -1", "// -1", "64 bits"),
        ("k < abs(-9223372036854775807 - 1)", "abs(-9223372036854775807 - 1)", "64 bits"),
    ],
)
@pytest.mark.parametrize("form", ["{}", "'{}'", ">\n  {}"])
def test_a_fault_is_shown_at_its_character(text, at, message, form):
    found = error(form.format(text))
    assert message in found.message
    assert f"character {len(text) - len(at) + 1}:" in found.message
    assert found.mark.source.line(found.mark.line)[found.mark.column - 1 :].rstrip("'") == at


def test_large_numbers_that_fit_are_exact():
    found = evaluated(parse("9223372036854775800 + q > 9223372036854775806"), 8, 1)
    assert found.ravel().tolist() == [False] * 7 + [True]


def test_expressions_have_limits():
    assert evaluated(parse("abs(" * 40 + "q" + ")" * 40 + "+1" * 800 + "==801"), 2, 1).tolist() == [
        [False],
        [True],
    ]
    for text in ("(" * 41 + "k < q" + ")" * 41, "not " * 400 + "k < q", "k < " + "-" * 1500 + "q"):
        assert "limit of 40 levels" in error(f"'{text}'").message
    assert "limit of 2,000 characters" in error("k < q" + " + 1" * 10**5).message
    assert "limit of 64" in error("k < q" + " + 1" * 64, 8192).message


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        ("casual", 'there is no mask "casual"'),
        ("[causal]", "not a mask"),
        ("{}", "no rule"),
        ("{window: }", "no rule"),
        ("{size: 3}", 'unknown key "size"'),
        ("{causal, window: 4}", '"causal" has no value'),
        ("{prefix: 2}", '"prefix" does nothing without "causal"'),
        ("{sinks: 2}", '"sinks" does nothing without "window"'),
        ("{dilation: 2}", '"dilation" does nothing without "window"'),
        ("{global: 0}", '"global" does nothing without "window"'),
        ("{window: 0, sinks: 1}", "from 1 up"),
        ("{windw: 2, sinks: 1}", 'unknown key "windw"'),
        ("{window: 2, global: [0, 8]}", "no position 8"),
        ("{window: 2, sinks: 9}", "only 8 keys"),
        ("{documents: [4, 3]}", "add up to 7 positions, but there are 8"),
        ("{documents: [4, 4], block: 2}", "not both"),
        ("{padding: 8}", "leaves none"),
    ],
)
def test_rules_that_cannot_work_are_refused(mask, message):
    found = error(mask)
    assert message in found.message
    assert found.mark.line == 3


def test_a_rule_with_nothing_to_do_and_a_query_with_nothing_to_see_are_noted():
    assert '"window" masks nothing' in messages("kind: mask\nlength: 8\nmask: {window: 8}")[0]
    assert messages("kind: mask\nlength: 8\nmask: {window: 7}") == []
    assert "query 0 sees no key" in messages("kind: mask\nlength: 8\nmask: k < q")[0]


def test_a_mask_describes_itself():
    rules = {"causal": "true", "window": 4, "sinks": 1, "documents": [5, 7, 4]}
    assert Mask.model_validate(rules).describe() == "causal, window of 4, 1 sink, documents of 5, 7 and 4"
    with pytest.raises(Problem, match="add up to 16"):
        Mask.model_validate(rules).allowed(5, 5)


def test_the_length_comes_from_the_tokens_and_has_a_limit():
    assert numbers("kind: mask\ntokens: [a, b]\nmask: causal")["mask"] == {
        "rows": ["a", "b"], "columns": ["a", "b"], "values": [[1, 0], [1, 1]],
    }  # fmt: skip
    assert "2 tokens for a length of 3" in messages("kind: mask\nlength: 3\ntokens: [a, b]\nmask: causal")[0]
    assert "limit of 8,192" in error("causal", 8193).message


def grid_of(drawn):
    grid = next(part for part in leaves(drawn.scene.items) if isinstance(part, Grid))
    return grid, np.array([grid.palette[n] for n in grid.cells]).reshape(-1, grid.n_columns)


def test_allowed_cells_are_filled_and_in_print_masked_ones_are_hatched():
    drawn = draw(
        "kind: mask\nlength: 5\nmask: k == q + 1\nedit: {mask: {fill: '#123456'}}\nshow_legend: false",
        "theme=print",
    )
    grid, colors = grid_of(drawn)
    assert ((colors == "#123456") == np.eye(5, k=1)).all()
    (hatch,) = [strokes for strokes in parts(drawn, Strokes, "mask") if strokes.style.name == "rule"]
    cell, hatched = grid.box.width / 5, set()
    for start, end in hatch.curves:
        for step in range(round(end.y - start.y)):
            x, y = start.x - grid.box.left - step - 0.5, start.y - grid.box.top + step + 0.5
            hatched.add((int(y / cell), int(x / cell)))
    assert hatched == {(q, k) for q in range(5) for k in range(5) if k != q + 1}


@pytest.mark.parametrize("theme", ["paper", "print", "dark"])
def test_sinks_the_window_and_global_positions_each_have_a_color_and_a_count(theme):
    drawn = draw(
        f"kind: mask\nlength: 8\nmask: {{causal: true, window: 2, sinks: 1, global: 4}}\ntheme: {theme}"
    )
    colors = grid_of(drawn)[1]
    sorts = {"8 sink": (7, 0), "7 global": (7, 4), "10 window": (7, 7), "39 masked": (0, 7)}
    for text, cell in sorts.items():
        assert text in words(drawn)
        assert (colors == colors[cell]).sum() == int(text.split()[0])


def test_masks_in_panels_share_one_legend():
    found = words(
        draw(
            "kind: panels\neach: {kind: mask, length: 8}\n"
            "panels: [{mask: causal}, {mask: {window: 2, sinks: 1}}]"
        )
    )
    assert [word for word in found if word in ("allowed", "sink", "global", "masked")] == [
        "allowed",
        "sink",
        "masked",
    ]


def test_a_highlight_does_not_take_the_color_of_the_sinks():
    spec = "kind: mask\nlength: 8\nhighlight: {query: 5}\nmask: "
    plain, with_sink = (
        shapes(draw(spec + mask))["highlight-1"].style for mask in ("causal", "{window: 2, sinks: 1}")
    )
    assert plain.stroke != with_sink.stroke


def test_a_thin_window_still_shows_at_the_largest_length():
    drawn = draw("kind: mask\nlength: 8192\nmask: {window: 1}")
    colors = grid_of(drawn)[1]
    assert ((colors != colors[0, -1]) == np.eye(512)).all()
    assert "8,192 allowed" in words(drawn)
    assert any("16 × 16 cells" in word for word in words(drawn))


def test_a_fine_pattern_stays_within_what_tex_can_hold():
    assert output(draw("kind: mask\nlength: 512\nmask: k % 2 == 0\nwidth: 16cm"), "tex")


@pytest.mark.parametrize("length", [1, 16, 700])
def test_a_mask_fills_its_width(length):
    scene = draw(f"kind: mask\nlength: {length}\nmask: causal\nwidth: 3in").scene
    assert scene.width * scene.unit == pytest.approx(216, abs=0.1)


def test_a_position_is_highlighted_by_its_number():
    found = shapes(draw("kind: mask\nlength: 12\nmask: causal\nhighlight: {query: 10}"))
    box = found["mask"].box
    assert found["highlight-1"].box.center == pytest.approx((box.center.x, box.top + 10.5 / 12 * box.height))


def test_a_heatmap_takes_the_same_rules():
    plain = numbers(f"kind: heatmap\n{HEAD}")["weights"]["values"]
    spec = f"kind: heatmap\n{HEAD}mask: {{window: 2, global: 0}}"
    assert numbers(spec)["weights"]["values"] == [
        [plain[q][k] if abs(q - k) < 2 or 0 in (q, k) else None for k in range(11)] for q in range(11)
    ]
    assert any("Mask: window of 2, global position 0." in word for word in words(draw(spec)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["heatmap\nshow_values: true", "lines", "head-grid"])
@pytest.mark.parametrize(("mask", "n_blind"), [("k < q", 1), ("k < 0", 11)])
def test_a_fully_masked_row_stays_masked(kind, mask, n_blind):
    drawn = draw(f"kind: {kind}\n{HEAD}mask: {mask}\nrenormalize: true")
    rows = json.loads(output(drawn, "numbers"))["weights"]["values"]
    assert rows[:n_blind] == [[None] * 11] * n_blind
    assert [sum(filter(None, row)) for row in rows[n_blind:]] == pytest.approx([1] * (11 - n_blind))
    assert not any("nan" in word or "Later" in word for word in words(drawn))


@pytest.mark.parametrize("kind", ["self-attention", "shaded-text", "lines"])
def test_a_focus_that_sees_nothing_is_refused(kind):
    assert any("hides every key" in m for m in messages(f"kind: {kind}\n{HEAD}mask: q < 3\nfocus: bank"))
