import pytest

from tests.support.figures import ROOT, draw, messages, shapes, wire, wires, words

KIND = "kind: self-attention\n"


def test_kind_alone_gives_the_classic_figure():
    assert draw(KIND).scene == draw(ROOT / "specs/core/self-attention.yaml").scene


def test_scores_go_through_a_softmax():
    found = shapes(draw(ROOT / "specs/core/self-attention-words.yaml"))
    assert [found[f"weight-{n}"].label.plain()[-4:] for n in "1234"] == ["0.05", "0.13", "0.22", "0.60"]


def test_huge_scores_do_not_overflow():
    found = shapes(draw(KIND + "scores: [1e4, 1e4, -1e4]\nshow_values: true"))
    assert [found[f"weight-{n}"].label.plain()[-4:] for n in "1jn"] == ["0.50", "0.50", "0.00"]


def test_a_masked_score_has_no_weight():
    assert (
        shapes(draw(KIND + "scores: [0, 0, -inf]\nshow_values: true"))["weight-n"]
        .label.plain()
        .endswith("0.00")
    )


def test_the_figure_says_when_it_renormalizes_or_rescales():
    assert "Softmax over the inputs shown" in words(draw(KIND + "scores: [1, 2, 3]"))[-1]
    faint = draw(KIND + "weights: [0.05, 0.2, 0.1]")
    assert "relative to the largest" in words(faint)[-1]
    assert [shapes(faint)[f"weight-{n}"].fill_opacity for n in "1jn"] == [0.25, 1, 0.5]


def test_a_small_weight_fades_its_wire_but_not_its_label():
    drawn = draw(KIND + "weights: [0, 1, 0.6]")
    opacities = [wire(drawn, f"weight-{n}", f"product-{n}").opacity for n in "1nj"]
    assert 0.2 < opacities[0] < opacities[1] < opacities[2] == 1
    assert shapes(drawn)["weight-1"].label.color == drawn.scene.ink


def test_columns_line_up_and_the_focus_runs_straight_to_the_output():
    found = shapes(draw(KIND + "indices: [1, t-1, ..., t+100]\nfocus: t-1"))
    for step in ("input", "score", "weight", "value", "product"):
        boxes = [shape.box for id, shape in found.items() if id.startswith(step)]
        assert len(boxes) == 3
        assert len({(round(box.left, 3), round(box.right, 3)) for box in boxes}) == 1
    assert len({round(found[id].box.center.y, 3) for id in ("input-t-1", "score-t-1", "sum", "output")}) == 1


@pytest.mark.parametrize("n", [1, 2, 3, 12])
def test_any_number_of_inputs_with_any_of_them_as_the_focus(n):
    for focus in {0, n // 2, n - 1}:
        drawn = draw(f"{KIND}indices: {list(range(n))}\nfocus: {{index: {focus}}}")
        assert sum(path.net == "query" for path in wires(drawn)) == n


def test_two_digit_indices_are_told_apart():
    assert "1,12" in shapes(draw(f"{KIND}tokens: {list('abcdefghijkl')}\nfocus: l"))[
        "weight-1"
    ].label.plain().replace(" ", "")


def test_every_label_can_be_replaced():
    keys = [
        "input",
        "score",
        "weight",
        "value",
        "product",
        "sum",
        "output",
        "query_wire",
        "key_wire",
        "value_wire",
    ]
    drawn = draw(
        KIND + "indices: [7]",
        *(f"labels.{key}={letter}#1" for key, letter in zip(keys, "abcdefghij", strict=True)),
    )
    assert sorted(words(drawn)) == [f"{letter}7" for letter in "abcdefghij"]


def test_tokens_are_literal_and_only_unquoted_dots_are_an_ellipsis():
    drawn = draw(KIND + "tokens: ['$x$', '...', ..., '#1']\nlabels: {input: ''}")
    assert [shape.label.plain() for id, shape in shapes(drawn).items() if id.startswith("token")] == [
        "$x$",
        "...",
        "#1",
    ]
    assert "token-n" in shapes(drawn)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("indices: [1, 2]\nweights: [1]", "1 weights for 2 inputs"),
        ("weights: [1, 1, 1]\nscores: [1, 1, 1]", "not both"),
        ("weights: [0.2, 3, 1]", "between 0 and 1"),
        ("tokens: [the, cat, the]\nfocus: the", "occurrence: 2"),
        ("tokens: [the, cat]\nfocus: cta", 'did you mean "cat"'),
        ("tokens: [a, b]\nfocus: a\nshow_values: true", "no values to show"),
        ("tokens: [[CLS], a]", "quotes: '[CLS]'"),
        ("tokens: [a, b]\nindices: [1]", "do not match"),
        ("indices: [...]", "only dots"),
        ("indices: ['\\input']", "not allowed in maths"),
        ("focus: {index: 3}", "from 0 to 2"),
    ],
)
def test_inconsistent_keys_are_refused(keys, expected):
    (message,) = messages(KIND + keys)
    assert expected in message
