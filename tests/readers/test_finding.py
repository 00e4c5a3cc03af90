import json
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from attnfig.data.stored_tokens import read_token_file
from attnfig.errors import Problem

AXES = ["layer", "head", "query", "key"]


@pytest.mark.parametrize("pattern", ["layer_{}", "L{}", "{}", "gpt2.h.{}.attn", "attn_{}", "t5_layer{:02}"])
def test_layers_stack_in_numeric_order(pattern, opened, weights):
    data = opened({pattern.format(n): layer for n, layer in zip((10, 2, 1), weights, strict=True)})
    assert data.layers == [1, 2, 10]
    assert np.array_equal(data.read(10, 3, 1), weights[0, 1, 3])


def test_a_tensor_chosen_from_a_stack_keeps_its_layer(opened, weights):
    assert opened({"layer_4": weights[0], "layer_7": weights[1]}, array="layer_7").layers == [7]
    assert opened({"attn": tuple(weights)}, array="attn.2").layers == [2]


@pytest.mark.parametrize("name", ["gpt2", "t5_attention", "arr_0", "step_100", "sample_3"])
def test_other_numbers_in_names_are_not_layers(name, opened, weights):
    assert opened({name: weights[0, 0]}).layers is None


def test_heads_by_name(opened, weights):
    data = opened({"head_3": weights[0, 0, 0], "head_11": weights[0, 0, 1]})
    assert (data.layers, data.heads) == (None, [3, 11])


def test_unnamed_layers_after_the_tokens_count_from_zero(opened, npz, weights, tokens):
    path = npz(tokens, *weights)
    assert opened(path).layers == [0, 1, 2]
    assert np.array_equal(opened.whole(path), weights)


def test_axes_in_any_order(opened, weights):
    axes = ["key", "head", "layer", "query", "batch"]
    assert np.array_equal(opened.whole(weights.transpose(4, 2, 0, 3, 1), axes=axes), weights)
    assert opened.notes == []


def test_a_stack_takes_the_axes_of_a_tensor_or_of_the_whole(opened, weights):
    for axes in (["batch", "head", "query", "key"], ["layer", "batch", "head", "query", "key"]):
        assert np.array_equal(opened.whole(tuple(weights), axes=axes), weights)


def test_the_models_own_numbers(opened, weights):
    data = opened(weights, layer_numbers=[8, 4, 6], head_numbers=[1, 3, 5, 7])
    assert np.array_equal(data.read(4, 7, 1), weights[1, 1, 3])
    for stored in ([8, 4, 6], ["8", "4", "6"], "8,4,6", ["layer 8", "layer 4", "layer 6"]):
        assert opened({"attn": weights, "layers": stored}).layers == [8, 4, 6]
    assert opened({"attn": weights, "layers": 12}).layers == [0, 1, 2]


def test_what_is_not_plain_asks_for_a_key(opened, weights):
    for source, keys, wanted in [
        ({"a": weights, "b": weights}, {}, "array: a"),
        ({"step_1": weights[0], "step_2": weights[1]}, {}, "array: step_1"),
        ({"attention": weights}, {"array": "atention"}, 'did you mean "attention"'),
        ((weights[0], weights[1, :, :2]), {}, "differ in shape"),
        (weights, {"axes": AXES}, "names 4 axes"),
        (weights[0], {"axes": ["layer", "hed", "query", "key"]}, 'did you mean "head"'),
        (weights[0, 0], {"axes": ["key", "query", "key"]}, "twice"),
        (weights[0, 0], {"axes": ["layer", "head", "query"]}, '"key" is missing'),
        ({"l0": weights[0, 0], "l1": weights[1, 0]}, {"axes": ["batch", *AXES[1:]]}, "a tensor per layer"),
        (weights, {"layer_numbers": [1, 2]}, "3 layers"),
        (weights, {"layer_numbers": [1, 2, 2]}, "twice"),
        ({"attn": weights, "layers": [1, 2, 3, 4, 5]}, {}, "layer_numbers"),
        ({"attn": weights, "layers": ["first", "2", "3"]}, {}, "layer_numbers"),
        ({"q": np.arange(2), "attn": np.ones(2)}, {}, "for a single row of weights"),
        (weights[None], {}, "6 axes"),
        (np.zeros((0, 3)), {}, "no numbers"),
        ([[0.5, 0.5], [1]], {}, "[1] has a length of 1"),
        ([[0.5, 0.5], [1, "x"]], {}, '[1][1] is the text "x"'),
        ([[0.5, 0.5], [None, 1]], {}, "row 1, column 0"),
        ({"attn": weights, "tokens": ["a", "b", "c", "d", "e", "f"]}, {}, "6 tokens, but the weights have 5"),
        ({"attn": weights[:, 0], "tokens": [["a"] * 5] * 2}, {}, "axes: [batch"),
    ]:
        assert wanted in opened.refusal(source, **keys)


@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_a_bad_number_is_placed(value, word, opened, weights):
    weights[1, 1, 2, 3, 4] = value
    message = opened.refusal(weights, layer_numbers=[4, 5, 6])
    assert f"{word} in the weights at layer 5, batch 1, head 2, row 3, column 4" in message


def test_one_note_says_all_that_was_assumed(opened, npz, weights, tokens):
    opened(npz(attn=weights, attention_mask=np.ones((2, 5)), words=tokens))
    [note] = opened.notes
    assert '"attn"' in note and "layer, batch, head, query, key" in note and '"words"' in note
    opened([[1, 0], [0, 1]])
    assert opened.notes == []


def test_captured_files_need_no_keys(opened, npz, weights, tokens):
    other = list("abcde")
    cross, encoder, decoder = weights[:, None, 0]
    common = {"axes": AXES, "model": "some/model", "attention": cross}
    assert opened(npz(tokens=tokens, **common)).tokens(0) == (tokens, tokens)
    assert opened.notes == []
    path = npz(queries=other, keys=tokens, encoder_attention=encoder, decoder_attention=decoder, **common)
    for array, values, sides in [
        (None, cross, (other, tokens)),
        ("encoder_attention", encoder, (tokens, tokens)),
        ("decoder_attention", decoder, (other, other)),
    ]:
        data = opened(path, array=array)
        assert (data.tokens(0), opened.notes) == (sides, [])
        assert np.array_equal(data.read(0, 1, 0), values[0, 1])


def test_tokens_of_each_sequence(opened, npz, weights, tokens):
    other = list("abcde")
    for dtype in (str, object):
        data = opened(npz(attn=weights, tokens=np.array([tokens, other], dtype, order="F")))
        assert data.tokens(1) == (other, other)
        assert data.named_tokens("tokens", 0, None) == tokens
    with pytest.raises(Problem) as caught:
        data.named_tokens("words", 0, None)
    assert "tokens" in caught.value.diagnostic.hint


def test_tokens_that_are_not_plain_are_not_guessed(opened, weights, tokens):
    assert opened({"attn": weights, "tokens_a": tokens, "tokens_b": list("abcde")}).tokens(0) == (None, None)
    assert opened({"cross_attn": weights, "source": tokens}).tokens(0) == (None, tokens)
    examples = [{"attn": weights, "tokens": tokens}, {"attn": weights, "tokens": list("abcde")}]
    assert opened(examples, array="1.attn").tokens(0)[0] == list("abcde")


def test_a_data_frame(opened):
    frame = SimpleNamespace(columns=["a", 7], index=[0, 1, 2], to_numpy=lambda: np.eye(3, 2))
    assert opened(frame).tokens(0) == (None, ["a", "7"])
    assert np.array_equal(opened(frame).read(None, None, 0), np.eye(3, 2))


def test_json(opened, weights, tokens, tmp_path):
    path = tmp_path / "a.json"
    layers = weights.tolist()
    for value in (layers, [layers, tokens], {"tokens": tokens, "layers": dict(enumerate(layers))}):
        path.write_text(json.dumps(value), "utf-16")
        assert np.array_equal(opened.whole(path), weights)
    path.write_text("[[1, 0],\n [0 1]]")
    assert "a.json:2:5: error: this is not valid JSON" in opened.refusal(path)
    path.write_text('{"a": [[1]], "a": [[2]]}')
    assert "given twice" in opened.refusal(path)
    path.write_text("[" * 100_000)
    assert "nested" in opened.refusal(path)


TOKENS = ["[CLS]", " the", "a b", "'", '"', "#", "é", "[SEP]"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        "\n".join(TOKENS),
        "\r\n".join([*TOKENS, "", ""]),
        json.dumps(TOKENS),
        str(TOKENS),
        str(np.array(TOKENS)),
    ],
)
def test_files_of_tokens(text, encoding, tmp_path):
    (tmp_path / "tokens.txt").write_bytes(text.encode(encoding))
    assert read_token_file(tmp_path / "tokens.txt", None) == TOKENS


def test_arrays_of_tokens(tmp_path):
    np.save(tmp_path / "tokens.npy", TOKENS)
    assert read_token_file(tmp_path / "tokens.npy", None) == TOKENS
    np.save(tmp_path / "ids.npy", [101, 102])
    with pytest.raises(Problem, match="no list of tokens"):
        read_token_file(tmp_path / "ids.npy", None)


@pytest.mark.parametrize(
    "frame", [{"a": {"a": 1, "b": 0.5}, "b": {"a": 0, "b": 0.5}}, [{"a": 1, "b": 0}, {"a": 0.5, "b": 0.5}]]
)
def test_a_frame_of_named_cells_is_not_guessed_at(frame, opened):
    assert 'orient="split"' in opened.refusal(frame)


def test_the_tokens_of_bertviz(opened):
    data = opened({"all": {"attn": [[[[1, 0]]]], "left_text": ["a"], "right_text": ["b", "c"]}})
    assert data.tokens(0) == (["a"], ["b", "c"])


def test_a_head_is_read_once_while_it_is_held_and_is_not_kept_longer(opened, weights):
    data = opened(weights)
    first = data.read(0, 0, 0)
    assert data.read(0, 0, 0) is first
    assert np.array_equal(data.read(0, 0, 1), weights[0, 1, 0])
    watched = weakref.ref(first)
    del first
    assert watched() is None
