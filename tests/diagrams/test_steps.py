import json
import math

import numpy as np
import pytest

import attnfig
from attnfig.scene import Grid, Path, Strokes, Text, leaves
from tests.support.figures import ROOT, attempt, draw, messages, output, parts, shapes, texts, words

EXAMPLES = ROOT / "specs" / "computed"
QKV = "kind: steps\nQ: [[1, 0], [0, 2], [1, 2]]\nK: [[1, 0], [0, 2], [1, 1]]\nV: [[1, 0], [0, 3], [2, 1]]\n"


def values(tables):
    return {id: np.array(table["values"], float) for id, table in tables.items()}


def numbers(spec, *overrides):
    return values(json.loads(output(draw(spec, *overrides), "numbers")))


def computed(**keys):
    return values(attnfig.figure(kind="steps", view="shapes", **keys).numbers())


def test_the_worked_example_has_its_numbers_in_the_tables_and_in_the_picture():
    tables = numbers(EXAMPLES / "steps.yaml")
    assert list(tables) == ["Q", "K", "V", "scores", "scaled", "weights", "output"]
    powers = [math.exp(score / math.sqrt(2)) for score in (1, 4, 3)]
    assert tables["weights"][2] == pytest.approx([power / sum(powers) for power in powers])
    assert np.isnan(tables["weights"]).tolist() == [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
    printed = words(draw(EXAMPLES / "steps.yaml"))
    # Once in the matrix, and once in the sum that traces the focus.
    assert [printed.count(text) for text in ("0.07", "0.62", "0.31", "0.69", "2.17")] == [2] * 5


def test_berts_first_head_is_recomputed_from_its_input():
    tables, truth = numbers(EXAMPLES / "steps-bert.yaml"), np.load(ROOT / "specs/data/bert_l0h0_qkv.npz")
    for name in ("Q", "K", "V", "weights", "output"):
        np.testing.assert_allclose(tables[name], truth[name], atol=1e-5)


def test_a_large_matrix_is_elided_and_keeps_its_shape_and_its_last_column():
    drawn = draw(EXAMPLES / "steps-bert.yaml")
    assert set(shapes(drawn)) == {"Q", "K", "weights", "V", "output"}
    printed = [word.replace(" ", "") for word in words(drawn)]
    assert printed.count("11×64") == 3 and "64×11" in printed
    assert f"{np.load(ROOT / 'specs/data/bert_l0h0_qkv.npz')['output'][0, -1]:.2f}" in printed
    assert len(printed) < 500


def test_elision_spares_the_focus():
    tokens = [f"t{n}" for n in range(40)]
    printed = words(draw(f"kind: steps\ntokens: {tokens}\nfocus: t20"))
    assert "t20" in printed and "t39" in printed and "t19" not in printed


@pytest.mark.needs("torch")
@pytest.mark.parametrize("mask", [None, "causal", {"window": 2}, "k < q"])
def test_one_head_agrees_with_torch(mask):
    import torch

    torch.manual_seed(0)
    q, k, v = (torch.randn(shape, dtype=torch.float64) for shape in ((5, 3), (7, 3), (7, 4)))
    rows, columns = torch.arange(5)[:, None], torch.arange(7)
    allowed = {
        "causal": columns <= rows,
        "k < q": columns < rows,
        "{'window': 2}": (rows - columns).abs() < 2,
    }
    truth = torch.nn.functional.scaled_dot_product_attention(q, k, v, attn_mask=allowed.get(str(mask)))
    np.testing.assert_allclose(computed(Q=q, K=k, V=v, mask=mask)["output"], truth, atol=1e-12)


def attention_keys(module):
    weights, biases = module.in_proj_weight.chunk(3), module.in_proj_bias.chunk(3)
    keys = {f"W_{name}": weight.T for name, weight in zip("QKV", weights, strict=True)}
    keys |= {f"b_{name}": bias for name, bias in zip("QKV", biases, strict=True)}
    return keys | {"W_O": module.out_proj.weight.T, "b_O": module.out_proj.bias, "n_heads": module.num_heads}


def randomized(module):
    import torch

    torch.manual_seed(1)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module.double().eval()


@pytest.mark.needs("torch")
@pytest.mark.parametrize("n_keys", [None, 7])
def test_several_heads_agree_with_torch(n_keys):
    import torch

    module = randomized(torch.nn.MultiheadAttention(12, 3))
    x = torch.randn(5, 12, dtype=torch.float64)
    memory = torch.randn(n_keys, 12, dtype=torch.float64) if n_keys else None
    source = x if memory is None else memory
    truth, weights = module(x, source, source, average_attn_weights=False)
    tables = computed(X=x, memory=memory, **attention_keys(module))
    np.testing.assert_allclose(tables["output"], truth.detach(), atol=1e-12)
    for head in range(3):
        np.testing.assert_allclose(tables[f"weights/H{head}"], weights[head].detach(), atol=1e-12)


@pytest.mark.needs("torch")
@pytest.mark.parametrize("activation", ["relu", "gelu"])
def test_the_whole_layer_agrees_with_torch(activation):
    import torch

    layer = randomized(torch.nn.TransformerEncoderLayer(8, 2, 10, activation=activation))
    x, keys = torch.randn(4, 8, dtype=torch.float64), attention_keys(layer.self_attn)
    for n, (linear, norm) in enumerate(((layer.linear1, layer.norm1), (layer.linear2, layer.norm2)), 1):
        keys |= {f"W_{n}": linear.weight.T, f"b_{n}": linear.bias}
        keys |= {f"gamma_{n}": norm.weight, f"beta_{n}": norm.bias}
    tables = computed(X=x, full_layer=True, activation=activation, **keys)
    np.testing.assert_allclose(tables["norm-2"], layer(x).detach(), atol=1e-10)


def test_huge_scores_do_not_overflow():
    tables = numbers("kind: steps\nQ: [[1e4], [-1e4]]\nK: [[1], [2]]\nV: [[3], [5]]")
    assert tables["weights"].tolist() == [[0, 1], [1, 0]]
    assert tables["output"].tolist() == [[5], [3]]


def test_a_query_that_sees_nothing_gives_zero_and_says_so():
    assert numbers(QKV, "mask=k < q")["output"][0].tolist() == [0, 0]
    assert any("sees no key" in word for word in words(draw(QKV, "mask=k < q")))


def test_what_is_made_up_is_named_and_follows_the_seed():
    assert not any("illustrative" in word for word in words(draw(QKV)))
    spec = "kind: steps\nQ: [[1, 0]]\nK: [[1, 2]]\n"
    assert any(word.startswith("V is illustrative") for word in words(draw(spec)))
    same, again, other = (numbers(spec, f"seed={seed}")["V"].tolist() for seed in (0, 0, 1))
    assert same == again != other


@pytest.mark.parametrize(
    ("memory", "n_keys"),
    [("[a, b, c]", 3), ("5", 5), ("[[1, 2], [3, 4]]", 2), ("{tokens: [a], X: [[1]]}", 1)],
)
def test_the_memory_is_tokens_a_length_or_a_matrix(memory, n_keys):
    assert numbers(f"kind: steps\nlength: 4\nmemory: {memory}")["weights"].shape == (4, n_keys)


@pytest.mark.parametrize("width", [5, 8, 12, 17])
@pytest.mark.parametrize("view", ["numbers", "colors", "shapes"])
@pytest.mark.slow
def test_chains_wrap_to_the_width(width, view):
    scene = draw(EXAMPLES / "steps-multi-head.yaml", f"width={width}cm", f"view={view}").scene
    assert scene.width * scene.unit <= width * 72 / 2.54 + 0.01


@pytest.mark.parametrize(
    "name", ["X", "W_K", "Q", "K", "scores", "masked", "weights", "V", "concat", "hidden"]
)
def test_any_one_matrix_can_be_shown_alone(name):
    drawn = draw(f"kind: steps\nn_heads: 2\nfull_layer: true\nmask: causal\nshow: [{name}]")
    assert {id.split("/")[0] for id in shapes(drawn) if " " not in id} == {name}


def test_a_hidden_step_is_named_on_the_arrow():
    printed = words(draw(QKV, "mask=causal", "show=[Q, K, weights]"))
    assert any("mask softmax" in word and "2" in word for word in printed)


def test_the_shapes_of_a_model_too_large_to_compute_are_drawn():
    spec = "kind: steps\nlength: 2048\nd_model: 12288\nn_heads: 96\nfull_layer: true\n"
    assert "12288×49152" in [word.replace(" ", "") for word in words(draw(spec, "view=shapes"))]
    assert "the limit is 8,192 squared" in messages(spec)[0]


def test_a_file_is_read_by_the_name_of_the_key_and_can_be_transposed(tmp_path):
    np.savez(tmp_path / "layer.npz", X=np.ones((1, 2, 3)), weight=np.arange(6.0).reshape(2, 3))
    spec = tmp_path / "spec.yaml"
    spec.write_text("kind: steps\nX: layer.npz\nW_Q: {file: layer.npz, array: weight}")
    (message,) = messages(spec)
    assert "X is 2 x 3 and W_Q is 2 x 3" in message and "transpose: true" in message
    assert numbers(spec, "W_Q.transpose=true")["Q"].tolist() == [[3, 12], [3, 12]]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("K: [[1], [2]]\nV: [[1]]", "K is 2 x 1 and V is 1 x 1"),
        ("tokens: [a, b]\nQ: [[1]]", "there are 2 tokens and Q is 1 x 1"),
        ("W_Q: [[1, 2]]\nb_Q: [1, 2, 3]", "W_Q is 1 x 2 and b_Q is 1 x 3"),
        ("b_Q: [[1, 2], [3, 4]]", "has to be one row"),
        ("d_model: 6\nn_heads: 4", "4 heads cannot share"),
        ("Q: [[1, 2, 3]]\nn_heads: 2", "Q is 1 x 3, and 2 heads"),
        ("Q: [[1]]\nW_Q: [[1]]", "not both"),
        ("W_1: [[1]]", "full_layer: true"),
        ("Q: [[1, 2], [3]]", "this row has 1 number,"),
        ("Q: [[1e200]]\nK: [[1e200]]", "too large to multiply"),
        ("Q: []", "the matrix is empty"),
        ("Q: 3", "neither a matrix nor a file"),
        ("show: [wieghts]", 'did you mean "weights"'),
        ("tokens: [a, b]\nfocus: c", '"c" is not among the queries'),
        ("show: [trace]", 'there is no "trace" to show'),
        ("n_heads: 2\nhead: 2", "there is no head 2"),
    ],
)
def test_bad_input_is_refused_at_its_place(keys, expected):
    drawn, report = attempt(f"kind: steps\n{keys}")
    assert drawn is None
    assert expected in report.diagnostics[0].render("spec") and report.diagnostics[0].mark


def paths(drawn):
    return [leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Path)]


def said_by(drawn, id):
    return [text.plain() for text in parts(drawn, Text, id)]


@pytest.mark.parametrize("n_heads", [1, 2])
def test_the_results_of_one_equation_are_revealed_together(n_heads):
    drawn = draw(EXAMPLES / "steps-multi-head.yaml", f"n_heads={n_heads}")
    first, second = (
        {id for id in shapes(frame) if " " not in id and "-bar" not in id} for frame in drawn.frames[:2]
    )
    assert first == {"X", "W_Q", "W_K", "W_V"} and second - first == {"Q", "K", "V"}


def test_frames_that_part_q_from_k_get_an_equation_for_each():
    drawn = draw(EXAMPLES / "steps-multi-head.yaml", "reveal=[[X, W_Q, Q], [W_K, K], [W_V, V]]")
    found = shapes(drawn)
    assert found["Q"].box.bottom < found["K"].box.top


@pytest.mark.parametrize("groups", ["[X, [Q, K, V]]", "[X]"])
def test_frames_that_keep_q_with_k_leave_the_figure_as_it_is(groups):
    revealed, plain = (draw(EXAMPLES / "steps-multi-head.yaml", f"reveal={one}") for one in (groups, "null"))
    assert (revealed.scene.width, revealed.scene.height) == (plain.scene.width, plain.scene.height)


def test_a_norms_gain_and_bias_are_drawn():
    drawn = draw("kind: steps\nX: [[1, 2]]\nfull_layer: true\ngamma_1: [7, 9]\nbeta_2: [3, 4]")
    assert said_by(drawn, "gamma_1")[:2] == ["7", "9"] and said_by(drawn, "beta_2")[:2] == ["3", "4"]
    assert "gamma_2" not in shapes(drawn)


def test_inputs_are_printed_as_given_within_reason():
    drawn = draw("kind: steps\nQ: [[0.004, 0.125]]\nK: [[1, 1]]\nV: [[1]]")
    assert said_by(drawn, "Q")[:2] == ["0.004", "0.125"] and said_by(drawn, "scores")[0] == "0.13"
    assert "Results are rounded." in words(drawn)
    drawn = draw("kind: steps\nQ: [[0.123456789, 1]]\nK: [[1, 1]]\nV: [[1]]")
    assert said_by(drawn, "Q")[0] == "0.12" and "Inputs and results are rounded." in words(drawn)


def test_elision_spares_and_numbers_the_keys_that_the_focus_sees():
    drawn = draw("kind: steps\nlength: 40\nmask: {causal: true, window: 3}\nfocus: 20\nshow: [weights]")
    assert {"17", "18", "19", "20", "21", "39"} <= set(words(drawn)) and "10" not in words(drawn)


def test_an_edited_label_is_transposed_with_its_matrix():
    drawn = draw("kind: steps\nedit: {K: {label: keys}}")
    assert "keys" in said_by(drawn, "K")
    assert said_by(drawn, "K 2") and "keys" not in said_by(drawn, "K 2")
    assert output(drawn, "tikz").count(rb"\top") == 1
    assert output(draw(QKV + r"edit: {K: {label: '$M^\top$'}}"), "tikz").count(rb"\top") == 1


@pytest.mark.parametrize(("keys", "id"), [("n_heads: 1", "weights"), ("n_heads: 2", "weights/H1")])
def test_an_edited_fill_shades_the_weights(keys, id):
    drawn = draw(f"kind: steps\n{keys}\nmask: causal\nedit: {{weights: {{fill: '#3366cc'}}}}")
    (grid,) = parts(drawn, Grid, id)
    assert grid.palette[grid.cells[0]] == "#3366cc"


def test_a_causal_mask_over_more_keys_than_queries_says_how_they_are_aligned():
    spec = "kind: steps\nlength: 2\nmemory: 5\nmask: causal"
    (note,) = messages(spec)
    assert "query_offset: end" in note and "first query aligned to the first key" in " ".join(
        words(draw(spec))
    )
    assert np.isnan(numbers(spec, "mask=k <= q + 3")["weights"]).sum() == 1
    assert messages(QKV, "mask=causal") == []


def test_the_trace_can_be_shown_alone():
    drawn = draw(EXAMPLES / "steps.yaml", "show=[trace]")
    assert {id.split()[0] for id in shapes(drawn)} == {"trace"}


@pytest.mark.parametrize("keys", ["", "n_heads: 2", "memory: 3"])
@pytest.mark.parametrize("show", ["X, weights", "X, output", "X, hidden", "X, Q, norm-2"])
def test_what_is_shown_is_joined_up(keys, show):
    drawn = draw(f"kind: steps\nfull_layer: true\n{keys}\nshow: [{show}]")
    boxes = [shape.box for shape in shapes(drawn).values()]
    assert all(sum(abs(box.center.y - other.center.y) < 0.1 for other in boxes) > 1 for box in boxes)


def test_a_memory_that_is_shown_has_an_arrow():
    drawn = draw("kind: steps\nmemory: 3\nshow: [memory, weights]")
    box = shapes(drawn)["memory"].box
    assert any(0 < arrow.box.left - box.right < 10 for arrow in paths(drawn))


def test_arrows_reach_their_matrices_and_names_stand_close_to_them():
    drawn = draw(EXAMPLES / "steps-narrow.yaml")
    found = shapes(drawn)
    arrows = [path for path in paths(drawn) if path.arrow]
    gaps = [
        found[id].box.left - a.box.right
        for id, a in zip(("scaled", "masked", "weights"), arrows, strict=True)
    ]
    assert max(gaps) < 4
    heads = draw(EXAMPLES / "steps-multi-head.yaml")
    for id in ("Q/H0", "K/H0"):
        bottom = shapes(heads)[id].box.bottom
        assert min(text.box.top for text in parts(heads, Text, id) if text.box.top > bottom) < bottom + 6


def test_a_callouts_frame_leaves_out_the_signs_before_its_targets():
    drawn = draw("kind: steps\nwidth: 14cm\ncallouts: [{at: [Q, K], text: Both}]")
    frame = shapes(drawn)["callout 1 frame"].box
    signs = [text for text in texts(drawn) if text.plain() == "="]
    assert signs and not any(frame.overlaps(sign.box) for sign in signs)


def test_emphasis_fades_masked_and_shaded_matrices_like_the_others():
    drawn = draw(EXAMPLES / "steps.yaml", "emphasize=[Q]")
    colors = [c for id in ("masked", "weights") for grid in parts(drawn, Grid, id) for c in grid.palette]
    assert min(int(color[1:3], 16) for color in colors) > 0xC0
    assert min(lines.opacity for lines in parts(drawn, Strokes, "scores")) >= 0.5


def test_emphasis_keeps_halos_blank_and_dots_solid():
    drawn = draw(EXAMPLES / "field-callouts.yaml")
    assert {s.style.stroke.hex for s in parts(drawn, Strokes, "vector-1")} == {"#ffffff"}
    style = shapes(drawn)["attractor-1"].style
    assert (style.stroke.hex, style.fill.name) == ("#ffffff", "faded-edge")


def test_long_tokens_in_a_narrow_figure_are_spelled_out_once():
    spec = "kind: steps\ntokens: [internationalization, internationalism, counterproductive]\n"
    printed = words(draw(spec, "width=7cm"))
    assert printed.count("counterproductive") == 1 and "count…" in printed and "inter…" not in printed
    assert "count…" not in words(draw(spec))


def test_each_quantity_has_a_bar_with_even_ticks():
    drawn = draw(EXAMPLES / "steps-colors.yaml")
    low, high, middle, title = said_by(drawn, "value-bar")
    assert (low, middle, title) == (f"−{high}", "0", "value")
    assert "score" in words(drawn) and said_by(drawn, "weight-bar") == ["0", "1", "0.5", "weight"]
