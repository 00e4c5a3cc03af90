"""What is guessed about a table's form and an array's axes is checked against the data."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

import attnfig

LONG = [[0, 0, 1.0], [0, 1, 0.0], [1, 0, 0.3], [1, 1, 0.7]]
LONG_TABLES = [
    (["q", "k", "weight"], LONG),
    (["a", "b", "c"], LONG),
    (["weight", "from", "to"], [[w, q, k] for q, k, w in LONG]),
    (["query_idx", "key_idx", "attn"], [LONG[0], *LONG[2:]]),
    (["source", "target", "value"], [["ab"[q], "ab"[k], w] for q, k, w in LONG]),
    (["l", "h", "a", "b", "c"], [[3, head, *row] for head in (0, 1) for row in LONG]),
    (["a", "b", "c"], [[q, k, 0.1 + q / 7] for q, k in np.random.default_rng(0).permutation(
        [(q, k) for q in range(4) for k in range(4)]).tolist()]),
]  # fmt: skip
MATRICES = [
    (["i", "want", "to", "score"], [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]]),
    (["i", "to", "score"], [[1, 1, 0], [1, 1, 0.5], [0, 1, 1]]),
    (["query", "key", "weight"], [[0.5, 0.3, 0.2], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6]]),
    (["q", "k", "value"], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]),
    (["a", "b", "c"], [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]),
    (["a", "b", "c"], [[1, 0, 0.5], [0, 1, 1], [1, 1, 0], [0, 0, 1]]),
    (["query", "key", "value"], [[1, 0, 0], [0, 1, 0], [1, 1, 1]]),
    (["i", "j", "w"], [[2, 1, 0], [1, 3, 1], [0, 1, 4]]),
]


def forms(names, rows, folder):
    for separator in ",\t":
        (folder / "t.csv").write_text("\n".join(separator.join(map(str, row)) for row in [names, *rows]))
        yield folder / "t.csv"
    (folder / "t.json").write_text(json.dumps({"columns": names, "data": rows}))
    yield folder / "t.json"
    yield SimpleNamespace(columns=names, to_numpy=lambda: np.array(rows, object))


@pytest.mark.parametrize(("names", "rows"), LONG_TABLES)
def test_a_table_with_one_weight_to_a_row_is_named(names, rows, opened, tmp_path):
    for source in forms(names, rows, tmp_path):
        assert "one weight to a row" in opened.refusal(source)
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    records = [dict(zip(names, row, strict=True)) for row in rows]
    by_column = {name: dict(enumerate(cells)) for name, cells in columns.items()}
    for source in (records, {"edges": records}, dict(enumerate(records)), columns, by_column):
        assert "one weight to a row" in opened.refusal(source)
    assert opened({"edges": records, "maps": [[1, 0]]}).shape == (1, 2)


@pytest.mark.parametrize(("names", "rows"), MATRICES)
def test_a_matrix_that_looks_a_little_like_one_is_read(names, rows, opened, tmp_path):
    for source in forms(names, rows, tmp_path):
        assert opened(source).read(None, None, 0).tolist() == rows


def test_tokens_that_repeat_make_no_long_table(opened, tmp_path):
    (tmp_path / "t.csv").write_text(",a,b\nla,1,0.2\nla,0,0.7\ndi,0,0.1\ndi,1,0.3\n")
    assert opened(tmp_path / "t.csv").shape == (4, 2)


def test_a_long_table_beside_the_matrix_is_passed_over(opened):
    edges = [{"q": q, "k": k, "w": w} for q, k, w in LONG]
    assert opened({"matrix": np.eye(2), "top_attention": edges}).array_name == "matrix"
    assert "one weight to a row" in opened.refusal({"mask": np.eye(2), "attention": edges})


@pytest.mark.parametrize("tokens", [[["a", 101], ["b", 7]], [["a", 0, 1], ["b", 2, 3]], [["a", 1]]])
def test_numbers_among_the_tokens_do_not_refuse_the_weights(tokens, opened):
    assert opened({"attention": np.eye(2), "tokens": tokens}).shape == (2, 2)


def test_axes_say_that_an_array_is_a_matrix(opened, npz):
    assert "axes: [query, key]" in opened.refusal(npz(LONG))
    assert opened(npz(LONG), axes=["query", "key"]).shape == (4, 3)


@pytest.mark.parametrize(
    "entries",
    [
        {"layer": 31, "head": 0},
        {"layers": [31], "heads": [0]},
        {"layer": "31", "head": "0"},
        {"layer_idx": 31, "head_idx": 0},
        {"meta": {"layer": 31, "head": 0}},
    ],
)
def test_a_file_says_which_head_it_holds(entries, opened):
    data = opened({"attention": np.eye(2), **entries})
    assert (data.layers, data.heads) == ([31], [0])
    assert "layer 31" in opened.notes[0]


def test_a_name_says_which_head_it_is(opened):
    data = opened({"layer_3_head_10": np.eye(2)})
    assert (data.layers, data.heads) == ([3], [10])
    assert opened([["a", "b"], np.eye(2)]).layers is None


@pytest.mark.parametrize("entries", [{"layer": -1}, {"layer": "last"}, {"layers": 12}, {"layers": [1, 2]}])
def test_other_entries_name_no_layer(entries, opened):
    assert opened({"attention": np.eye(2), **entries}).layers is None


def test_axes_follow_what_else_the_file_holds(opened, weights, tokens):
    for array, entries, axes in [
        (weights[0], {"input_ids": np.ones((2, 5))}, "batch head"),
        (weights[0], {"tokens": [tokens] * 2}, "batch head"),
        (weights[0], {"layer": 9}, "batch head"),
        (weights[:, 0], {"layer": 1}, "layer head"),
        (weights[:, 0], {"attention_mask": np.ones((1, 5))}, "layer head"),
        (weights[:, 0], {"layers": [4, 5, 6, 7], "heads": [0, 1, 2]}, "head layer"),
        (weights[:, 0, 0], {"layers": [4, 5, 6]}, "layer"),
        (weights[:, 0, 0], {"head": 7}, "layer"),
        (weights[0, :, 0], {"attention_mask": np.ones((2, 5))}, "batch"),
        (weights.swapaxes(0, 1), {"input_ids": np.ones((2, 5))}, "batch layer head"),
    ]:
        assert opened({"attn": array, **entries}).axes == (*axes.split(), "query", "key")
        assert f"the axes {', '.join(axes.split())}, query, key" in opened.notes[0]


def test_heads_on_the_last_axis_are_told_by_the_sums(opened, weights):
    assert np.array_equal(opened.whole(np.moveaxis(weights, 2, -1)), weights)
    assert opened(np.full((4, 4, 5), 0.2)).axes == ("head", "query", "key")


def test_what_is_only_assumed_is_noted(opened, weights):
    opened(tuple(weights[:, 0]), axes=["head", "query", "key"])
    assert "3 tensors are layers" in opened.notes[0]
    opened({"attention_mask": np.eye(2)})
    assert '"attention_mask"' in opened.notes[0]


def test_a_figure_says_which_head_the_file_holds(tmp_path):
    data = {"attention": np.eye(2), "layer": 31, "head": 0}
    (tmp_path / "a.json").write_text(json.dumps(data | {"attention": np.eye(2).tolist()}))
    for number, keys in enumerate([{}, {"layer": 31, "head": 0}]):
        figure = attnfig.figure(kind="heatmap", data=tmp_path / "a.json", **keys)
        assert "Layer 31, head 0" in figure.save(tmp_path / f"{number}.tikz").read_text()
    with pytest.raises(attnfig.Error, match=r"there is no layer 3: a\.json has layer 31"):
        attnfig.figure(kind="heatmap", data=tmp_path / "a.json", layer=3)


def test_a_layer_that_the_file_only_mentions_is_in_no_id(npz, weights):
    figure = attnfig.figure(kind="head-grid", data=npz(attention=weights[0, 0], layer=31))
    assert list(figure.numbers()) == [f"weights/H{head}" for head in range(4)]


def test_the_hint_for_a_missing_axis_settles_it(npz):
    path = npz(np.eye(2))
    with pytest.raises(attnfig.Error, match=r"layer_numbers: \[4\]"):
        attnfig.figure(kind="heatmap", data=path, layer=4)
    assert attnfig.figure(kind="heatmap", data={"file": path, "layer_numbers": [4]}, layer=4).numbers()
