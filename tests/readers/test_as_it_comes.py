"""Caches of TransformerLens, single rows, parts of token lists, and ids with a tokenizer."""

import json
from types import MappingProxyType

import numpy as np
import pytest
from PIL import Image

import attnfig


class Cache:
    """Has what TransformerLens's ActivationCache has of a mapping, and like it is none by its class."""

    def __init__(self, entries):
        self.keys, self.items, self._entries = entries.keys, entries.items, entries

    def __getitem__(self, name):
        return self._entries[name]

    def __len__(self):
        return len(self._entries)


class Letters:
    def convert_ids_to_tokens(self, ids):
        return ["abcdef"[id] if id < 6 else None for id in ids]


def labels(**keys):
    found = attnfig.figure(kind="heatmap", strict=True, **keys).numbers()["weights"]
    return "".join(found["rows"]), "".join(found["columns"])


@pytest.mark.parametrize("has_batch", [True, False])
@pytest.mark.parametrize("layers", [[0, 1, 2], [2]])
def test_a_cache_gives_its_patterns(has_batch, layers, opened, weights, npz):
    entries = {"hook_embed": np.ones((2, 5, 8)), "ln_final.hook_scale": np.ones((2, 5, 1))}
    for n in layers:
        entries |= {f"blocks.{n}.attn.hook_{name}": np.ones((2, 5, 4, 2)) for name in "qkvz"}
        entries |= {f"blocks.{n}.{name}": np.ones((2, 5, 8)) for name in ("hook_attn_out", "ln1.hook_scale")}
        entries[f"blocks.{n}.attn.hook_attn_scores"] = np.log(weights[n])
        entries[f"blocks.{n}.attn.hook_pattern"] = weights[n]
    entries = entries if has_batch else {name: array[0] for name, array in entries.items()}
    for source in (entries, MappingProxyType(entries), Cache(entries), npz(**entries)):
        assert opened(source).layers == layers
        assert np.array_equal(opened.whole(source), weights[layers, : 1 + has_batch])
        figure = attnfig.figure(kind="heatmap", data=source, layer=2, head=3, batch=0)
        np.testing.assert_allclose(figure.numbers()["weights"]["values"], weights[2, 0, 3], atol=1e-5)


def test_a_single_row(opened, npz, tmp_path):
    row = [0.5, 0.125, 0.375]
    np.save(tmp_path / "a.npy", row)
    beside = {"tokens": list("abc"), "input_ids": [[4, 5, 6]], "layers": [3]}
    for source in (row, np.array(row), tmp_path / "a.npy", {"p": row}, npz(attention=row, **beside)):
        data = opened(source)
        assert (data.read(None, None, 0).tolist(), data.has_query_axis) == ([row], False)
    assert data.tokens(0) == (None, list("abc"))
    assert opened({"p": row, "r": row}, array="r").shape == (1, 3)


def test_a_part_of_a_list_of_tokens(tmp_path):
    data = {"attn": np.full((2, 3), 1 / 3), "article": list("abcdef")}
    (tmp_path / "t.json").write_text(json.dumps(list("uvwxyz")))
    file = {"file": tmp_path / "t.json"}
    assert labels(data=data, queries=file | {"from": -2}, keys={"array": "article", "to": 2}) == ("yz", "abc")
    assert labels(data=np.eye(3), tokens=file | {"from": 1, "to": 3}) == ("vwx", "vwx")
    for tokens, cause in [
        (file, "from: 0, to: 2} takes a part"),
        (file | {"to": 6}, "there is no token 6"),
        (file | {"from": 3, "to": 1}, "comes after"),
        (file | {"from": "u"}, "expected a number"),
        (file | {"array": "a"}, "array or file"),
        (file | {"till": 2}, "array or file"),
    ]:
        with pytest.raises(attnfig.Error, match=cause):
            labels(data=np.eye(3), tokens=tokens)


def test_a_tokenizer_turns_ids_into_tokens():
    for ids in ([2, 0, 1], np.array([[2, 0, 1]]), list(np.array([2, 0, 1])), {"array": "input_ids"}):
        data = {"attention": np.eye(3), "input_ids": np.array([[2, 0, 1]])}
        assert labels(data=data, tokens=ids, tokenizer=Letters()) == ("cab", "cab")
    assert labels(data=np.eye(2), queries=[0, 1], keys=["x", "y"], tokenizer=Letters()) == ("ab", "xy")
    assert labels(data=np.eye(2), tokens=[4, 5]) == ("45", "45")
    for keys, cause in [
        ({"tokens": [0, 9]}, "no token with the id 9"),
        ({"tokens": [0, -100]}, "no token with the id -100"),
        ({"tokens": ["a", "b"]}, "the tokenizer is not used"),
        ({"tokenizer": "gpt2"}, "has no convert_ids_to_tokens"),
    ]:
        with pytest.raises(attnfig.Error, match=cause):
            labels(data=np.eye(2), **{"tokenizer": Letters()} | keys)


def _overlay(image):
    return attnfig.figure(kind="overlay", data=np.arange(5.0) / 10, image=image)._repr_svg_()


def test_an_image_in_memory_draws_as_its_file(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    from_file = _overlay(tmp_path / "a.png")
    channels_first = np.moveaxis(pixels, 2, 0) / 255
    for image in (
        Image.fromarray(pixels),
        pixels,
        pixels / 255,
        pixels * 1.0,
        channels_first,
        channels_first[None],
    ):
        assert _overlay(image) == from_file
    assert _overlay(pixels[::-1]) != from_file
    in_flow = [attnfig.figure(kind="flow", stack=[{"image": one}]) for one in (pixels, tmp_path / "a.png")]
    assert in_flow[0]._repr_svg_() == in_flow[1]._repr_svg_()


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (np.linspace(-2.1, 2.6, 48).reshape(3, 4, 4), "before it was normalized"),
        (np.linspace(0.1, 2.6, 48).reshape(3, 4, 4), "before it was normalized"),
        (np.full((4, 4), np.nan), "levels of the image"),
        (np.zeros((2, 3, 8, 8)), "is no image"),
        (np.zeros(8), "is no image"),
    ],
)
def test_an_array_that_is_no_picture_is_refused(image, message):
    with pytest.raises(attnfig.Error, match=message):
        _overlay(image)


def test_tokens_may_name_a_crop_that_counts_from_the_end():
    crop = {"query": [{"index": -2}, {"index": -1}], "key": [{"index": -2}, {"index": -1}]}
    assert labels(data=np.full((5, 5), 0.2), tokens=["x", "y"], crop=crop) == ("xy", "xy")


def test_the_caption_holds_the_small_print():
    figure = attnfig.figure(
        kind="heatmap", data=np.eye(3), tokens=[*"abc"], drop=["a"], show_small_print=False
    )
    assert "Left out: “a”" in figure.caption
