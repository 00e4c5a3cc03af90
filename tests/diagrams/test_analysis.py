"""Rollout, groups, chosen heads, head scores, oblong cells and captions. Numbers are held to plain loops."""

import json
import math
import re
import shlex

import numpy as np
import pytest

from tests.support.figures import ROOT, draw, messages, output, shapes, words

DATA = ROOT / "specs/data"
BERT, REPEAT = np.load(DATA / "bert_bank.npz"), np.load(DATA / "gpt2_repeat.npz")
OF_BERT = {"kind": "heatmap", "data": str(DATA / "bert_bank.npz")}
OF_REPEAT = {"kind": "head-scores", "data": str(DATA / "gpt2_repeat.npz")}
CROSS = {"data": str(DATA / "t5_en_fr_cross.json")}
SPEECH = {"kind": "heatmap", "data": str(DATA / "speech_frames.npz")}


def table(spec, name="weights"):
    return draw(spec).figure.tables()[name]


def errors(spec):
    return "\n".join(message for message in messages(spec) if ": error: " in message)


def size(drawn):
    return drawn.scene.width * drawn.scene.unit, drawn.scene.height * drawn.scene.unit


@pytest.mark.parametrize(("head", "pool"), [(None, np.mean), ("max", np.max), (3, lambda a, axis: a[3])])
def test_rollout_is_the_product_of_the_layers(head, pool):
    expected = np.eye(11)
    for layer in BERT["attention"].astype(float):
        step = (pool(layer, axis=0) + np.eye(11)) / 2
        expected = step / step.sum(axis=1)[:, None] @ expected
    assert table(OF_BERT | {"layer": "rollout", "head": head}).values == pytest.approx(expected)


def test_rollout_reaches_the_patches_of_an_image():
    layers = np.random.default_rng(0).dirichlet(np.ones(5), (2, 1, 5))
    first, second = ((layer[0] + np.eye(5)) / 2 for layer in layers)
    found = table({"kind": "overlay", "weights": layers.tolist(), "layer": "rollout"}).values
    assert found == pytest.approx((second @ first)[0, 1:].reshape(2, 2))


def test_heads_are_chosen_from_any_layers_and_from_the_end():
    weights = BERT["attention"].astype(float)
    for keys, expected in (
        (
            {"head": {"mean": ["L2/H2", "L3/H0", "L-1/H-2"]}},
            (weights[2, 2] + weights[3, 0] + weights[11, 10]) / 3,
        ),
        ({"head": {"max": [0, 1]}, "layer": {"mean": [4, -1]}}, weights[[4, 11], :2].max(1).mean(0)),
        ({"head": "L3/H10"}, weights[3, 10]),
        ({"head": -1, "layer": -2}, weights[10, 11]),
    ):
        assert table(OF_BERT | keys).values == pytest.approx(expected)
    assert [*draw(OF_BERT | {"kind": "lines", "head": ["L1/H2", "L3/H2"]}).figure.tables()] == [
        "weights/L1/H2",
        "weights/L3/H2",
    ]
    assert table(OF_BERT | {"head": "L0/H0", "crop": {"key": [{"index": -3}, {"index": -1}]}}).columns == [
        "the",
        "river",
        "[SEP]",
    ]


def test_groups_sum_over_keys_and_average_over_queries():
    found = table(
        OF_BERT | {"head": "L3/H10", "groups": {"where": ["at", "bank"], "end": ["river", {"index": -1}]}}
    )
    weights = BERT["attention"][3, 10].astype(float)
    assert (
        found.rows == found.columns == ["[CLS]", "i", "arrived", "where", "after", "crossing", "the", "end"]
    )
    assert found.values[3, 7] == pytest.approx(weights[3:6, 9:].sum() / 3)
    assert found.values.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_in_cross_attention_a_group_lies_on_the_side_that_has_its_tokens():
    groups = {"task": [{"index": 0}, {"index": 4}], "verb": ["do", "me"]}
    found = table(OF_BERT | CROSS | {"layer": 3, "head": 0, "groups": groups})
    assert (found.columns[0], found.rows[:4]) == ("task", ["Le", "chat", "noir", "verb"])


def by_loops(score, weights, tokens):
    n = len(tokens)
    rows = {
        "entropy": [-sum(w * math.log(w) for w in row if w) for row in weights],
        "distance": [sum(weights[q, k] * abs(q - k) for k in range(n)) for q in range(n)],
        "self": [weights[q, q] for q in range(n)],
        "previous": [weights[q, q - 1] for q in range(1, n)],
        "first": [weights[q, 0] for q in range(1, n)],
        "induction": [
            sum(weights[q, keys])
            for q in range(n)
            if (keys := [k for k in range(1, q + 1) if tokens[k - 1] == tokens[q]])
        ],
    }[score]
    return sum(rows) / len(rows)


@pytest.mark.parametrize("score", ["entropy", "distance", "self", "previous", "first", "induction"])
def test_each_score_is_its_definition(score):
    found = table(OF_REPEAT | {"score": score, "layer": [0, 5]}, "scores")
    layers = REPEAT["attention"][[0, 5]].astype(float)
    assert found.rows == ["0", "5"]
    assert found.values == pytest.approx(
        np.array([[by_loops(score, head, REPEAT["tokens"]) for head in layer] for layer in layers])
    )


def test_a_score_can_be_one_weight():
    found = table(OF_BERT | {"kind": "head-scores", "score": {"query": "bank", "key": "river"}}, "scores")
    assert found.values == pytest.approx(BERT["attention"][:, :, 5, 9])


def test_padding_changes_no_score():
    plain = np.random.default_rng(1).dirichlet(np.ones(4), (2, 2, 4))
    padded = np.pad(plain, ((0, 0), (0, 0), (2, 0), (2, 0)))
    for score in ("first", "entropy", "distance"):
        one, other = (
            table(
                {"kind": "head-scores", "weights": weights.tolist(), "tokens": tokens, "score": score},
                "scores",
            )
            for weights, tokens in ((plain, [*"abcd"]), (padded, ["[PAD]", "[PAD]", *"abcd"]))
        )
        assert one.values == pytest.approx(other.values)


@pytest.mark.parametrize("view", ["map", "layers"])
def test_a_ready_table_keeps_its_own_numbers_of_layers(tmp_path, view):
    (tmp_path / "drop.csv").write_text(",H0,H1\nL12,0.5,-1\nL13,2,0\n")
    found = table({"kind": "head-scores", "values": str(tmp_path / "drop.csv"), "view": view}, "scores")
    assert (found.rows, found.values.tolist()) == (["12", "13"], [[0.5, -1], [2, 0]])


def test_the_line_runs_through_each_layers_mean():
    from attnfig.scene import Path, Shape
    from tests.support.figures import parts

    drawn = draw({"kind": "head-scores", "values": [[0, 1], [2, 4]], "view": "layers"})
    dots = [shape.box.center for shape in parts(drawn, Shape, "scores") if shape.outline == "circle"]
    (line,) = parts(drawn, Path, "mean")
    assert [point.y for point in line.points] == pytest.approx(
        [(dots[n].y + dots[n + 1].y) / 2 for n in (0, 2)]
    )
    assert dots[0].y > dots[1].y > dots[2].y > dots[3].y


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            OF_BERT | {"head": "L0/H0", "groups": {"a": ["i", "at"], "b": ["at", "bank"]}},
            '"a" and "b" overlap',
        ),
        (OF_BERT | {"head": "L0/H0", "groups": {"a": ["bank", "i"]}}, "ends before it starts"),
        (OF_BERT | CROSS | {"layer": "rollout"}, "cross-attention"),
        (
            OF_BERT | {"data": str(DATA / "bert_bank_layer5_bf16.safetensors"), "layer": "rollout"},
            "every layer",
        ),
        (
            OF_BERT
            | {"data": {"file": OF_BERT["data"], "layer_numbers": [*range(1, 13)]}, "layer": "rollout"},
            "every layer",
        ),
        ({"kind": "heatmap", "weights": [[[[2, -1], [0, 1]]]] * 2, "layer": "rollout"}, "outside 0 to 1"),
        (OF_BERT | {"head": "L1/H1", "layer": 1}, "name their own layers"),
        (OF_BERT | {"head": {"mean": ["L1/H1", 2]}}, "some do not"),
        (OF_BERT | {"head": "L12/H1"}, "there is no layer 12"),
        (OF_BERT | {"head": -13, "layer": 0}, "there is no head -13"),
        (OF_BERT | {"head": "L0/H0", "key_axis": {"step": 2}, "drop": ["at"]}, "a cell for each position"),
        (OF_REPEAT, '"score" is missing'),
        (OF_REPEAT | CROSS | {"score": "previous"}, "needs self-attention"),
        (OF_REPEAT | {"score": "self", "head": "mean"}, "its own score"),
        (OF_REPEAT | {"score": "self", "drop": "special"}, '"drop" has no use'),
        (OF_REPEAT | {"score": "self", "values": [[1]]}, "not both"),
        (OF_REPEAT | {"data": str(DATA / "gpt2_animal.npy"), "score": "induction"}, "needs the tokens"),
        (
            {"kind": "head-scores", "weights": [[1, 0], [0, 1]], "tokens": [*"ab"], "score": "induction"},
            "no token occurs twice",
        ),
    ],
)
def test_bad_input_names_its_cause(spec, expected):
    assert expected in errors(spec)


@pytest.mark.parametrize(
    "keys", [{}, {"width": "7cm"}, {"venue": "ieee", "width": "column", "height": "4cm"}]
)
def test_a_long_thin_map_labels_every_row(keys):
    found = words(draw(SPEECH | keys))
    assert [token for token in np.load(SPEECH["data"])["queries"] if token.strip("Ġ ") not in found] == []


def test_a_numeric_axis_has_its_ticks_where_the_frames_are():
    from tests.support.figures import texts

    drawn = draw(
        SPEECH | {"key_axis": {"step": 0.02, "unit": "s"}, "crop": {"key": [{"index": 250}, {"index": 1249}]}}
    )
    box = shapes(drawn)["weights"].box
    ticks = {text.plain(): text.box.center.x for text in texts(drawn) if text.box.bottom < box.top}
    assert ticks["10"] == pytest.approx(box.left + box.width / 4, abs=0.7)
    assert "Key [s]" in ticks and drawn.figure.tables()["weights"].columns[:2] == ["5", "5.02"]


@pytest.mark.parametrize(
    "spec",
    [
        SPEECH | {"title": "Alignment"},
        OF_BERT | {"head": "L0/H0", "theme": "dark"},
        OF_REPEAT | {"score": "self", "view": "layers"},
        {"kind": "mask", "length": 12, "mask": "causal"},
        {"kind": "panels", "each": OF_REPEAT, "panels": [{"score": "self"}, {"score": "first"}]},
    ],
)
def test_a_matrix_fills_its_height(spec):
    assert size(draw(spec | {"width": "5in", "height": "2in"})) == pytest.approx((360, 144), abs=0.5)


def test_another_figure_is_flattened_to_its_height_or_says_that_it_cannot_be():
    tall = size(draw({"kind": "multi-head"}))[1]
    assert size(draw({"kind": "multi-head", "height": f"{tall - 5}pt"}))[1] <= tall - 5
    for spec in (
        {"kind": "multi-head", "height": "1cm"},
        {"kind": "panels", "panels": [{"kind": "multi-head", "height": "1cm"}]},
    ):
        assert "cannot fit its height of 1cm" in messages(spec)[0]


def test_an_overlay_of_several_heads_has_one_image_and_one_bar():
    drawn, weights = draw(ROOT / "specs/analysis/photo-heads.yaml"), np.load(DATA / "dinov2_cat_cls.npy")
    assert drawn.figure.tables()["weights/H3"].values == pytest.approx(weights[3, 1:].reshape(16, 16))
    assert [words(drawn).count(text) for text in ("Image", "weight", "Head 0", "Head 3", "Head 5")] == [1] * 5


def test_the_small_print_moves_to_the_caption_and_the_bar_takes_a_name():
    spec = OF_BERT | {"head": "L3/H10", "drop": "special", "color_scale": {"label": "Ours"}}
    shown, hidden = draw(spec), draw(spec | {"show_small_print": False})
    caption = output(hidden, "caption").decode()
    assert (
        caption.startswith("Layer 3, head 10. Left out: [CLS] and [SEP]")
        and caption == output(shown, "caption").decode()
    )
    assert (
        "Ours" in words(hidden)
        and "Left out" in " ".join(words(shown))
        and "Left out" not in " ".join(words(hidden))
    )


@pytest.mark.parametrize("is_shown", [True, False])
def test_the_caption_of_panels_says_once_what_they_share(is_shown):
    panels = [{"head": 1}, {"head": 2}]
    spec = {"kind": "panels", "each": OF_BERT | {"layer": 0, "renormalize": True}, "panels": panels}
    caption = output(draw(spec | {"show_small_print": is_shown}), "caption").decode()
    assert caption == "Weights renormalized. (a) Layer 0, head 1. (b) Layer 0, head 2.\n"


@pytest.mark.slow
def test_the_scores_of_a_2_gb_file_take_under_400_mb(tmp_path):
    from tests.support.processes import peak_memory

    shape = (16, 16, 1448, 1448)
    weights = np.lib.format.open_memmap(tmp_path / "big.npy", "w+", np.float32, shape)
    weights[3, 4] = np.eye(1448)
    weights.flush()
    (tmp_path / "big.yaml").write_text("{kind: head-scores, data: big.npy, score: self}")
    assert (tmp_path / "big.npy").stat().st_size > 2e9
    assert peak_memory("build", tmp_path / "big.yaml", "-o", tmp_path, "-f", "pdf,numbers") < 400e6
    assert json.loads((tmp_path / "big.numbers.json").read_text())["scores"]["values"][3][3:5] == [0, 1]


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers")
def test_the_page_on_an_analysis_section_runs(cli, tmp_path):
    page = (ROOT / "docs/analysis.md").read_text("utf-8")
    for name, spec in re.findall(r"```yaml\n# (\S+)\n(.*?)```", page, re.S):
        (tmp_path / name).write_text(spec)
    capturing, building = (shlex.split(line) for line in re.findall("^attnfig (.*)", page, re.M))
    captured = cli(*capturing)
    if "hub cannot be reached" in captured.stderr:
        pytest.skip(captured.stderr)
    assert captured.exit_code == 0, captured.stderr
    assert cli(*building, "--strict").exit_code == 0
    assert len([*tmp_path.glob("build/*.pdf")]) == 4
    scores = np.array(json.loads((tmp_path / "build/heads.numbers.json").read_text())["scores"]["values"])
    assert scores[5, 5] == scores.max() == pytest.approx(0.95, abs=0.005)
    assert "L5/H1, L5/H5, L6/H9 and L7/H10" in (tmp_path / "build/copies.caption.txt").read_text()


@pytest.mark.parametrize("kind", ["head-scores, score: entropy", "head-grid"])
@pytest.mark.parametrize("typed", ["L2/H7", "[L2/H7]", "[{head: L2/H7}]"])
def test_a_highlight_by_id_is_shown_its_form(kind, typed):
    (error,) = messages(f"{{kind: {kind}, weights: [[1]], highlight: {typed}}}")
    assert 'not "L2/H7"' in error and "hint: write {layer: 2, head: 7}" in error


def test_a_faulty_number_is_quoted_as_typed():
    (error,) = messages("{kind: head-scores, values: [[1]], highlight: {layer: L4}}")
    assert 'not "L4"' in error


@pytest.mark.parametrize(("width", "tick"), [("5cm", "5"), ("6cm", "2")])
def test_highlights_leave_close_ticks_regular(width, tick):
    spec = {"kind": "head-scores", "values": [[1] * 12] * 12, "width": width}
    plain = words(draw(spec))
    assert tick in plain and "3" not in plain
    assert words(draw({**spec, "highlight": [{"layer": 4, "head": 3}, {"layer": 5, "head": 11}]})) == plain
