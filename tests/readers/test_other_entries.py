"""What lies beside the weights is passed over, unless a figure asks for it."""

import argparse
import collections
import datetime
import enum
import json
import pathlib

import numpy as np
import pytest

from attnfig.data.inspection import describe
from attnfig.errors import Report


class Split(enum.Enum):
    TRAIN = 1


class Steps(list):
    pass


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


OBJECTS = [
    argparse.Namespace(rate=0.1),
    datetime.datetime(2024, 1, 2, tzinfo=datetime.timezone.utc),
    pathlib.Path("a/b"),
    collections.Counter("abc"),
    collections.deque([1, 2]),
    Split.TRAIN,
    {Split.TRAIN: "a"},
    Steps([1, 2]),
    range(3),
    1j,
    len,
    np.datetime64("2024-01-02"),
    np.array(["2024-01-02"], "M8[D]"),
    np.zeros((2, 2), [("é", "f4"), ("b", "O")]),
    np.zeros(2, [("a", "f4")])[0],
    np.ma.masked_array([1, 2], [0, 1]),
    np.random.default_rng(0),
]


@pytest.mark.parametrize("other", OBJECTS, ids=lambda other: type(other).__name__)
def test_an_object_beside_the_weights(other, opened, npz, weights, tmp_path):
    np.save(tmp_path / "a.npy", {"maps": weights, "other": other})
    for path in (tmp_path / "a.npy", npz(maps=weights, other=np.array({"a": other}))):
        assert np.array_equal(opened.whole(path), weights)


@pytest.mark.parametrize("names", [["é"], ["银"], [f"field_{n}" for n in range(900)]], ids=len)
@pytest.mark.filterwarnings("ignore:Stored array in format")
def test_records(names, opened, npz, weights):
    path = npz(maps=weights, meta=np.zeros((2, 2), [(name, "f4") for name in names]))
    assert np.array_equal(opened.whole(path), weights)
    assert "type record cannot be drawn" in opened.refusal(path, array="meta")


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.0.0", reason="needs numpy 2")
@pytest.mark.filterwarnings("ignore:Custom dtypes")
def test_tokens_of_numpys_string_type(opened, npz, weights, tokens):
    assert opened(npz(weights, tokens=np.array(tokens, "T"))).tokens(0) == (tokens, tokens)


def test_what_is_passed_over_is_not_run_and_cannot_be_asked_for(opened, npz, weights, tmp_path):
    path = npz(attention=weights, other=np.array(Touch(tmp_path / "ran")))
    assert np.array_equal(opened.whole(path), weights)
    for name in ("other", "other.inner"):
        assert "open, which is not on the allow-list" in opened.refusal(path, array=name)
    assert "not read" in describe(path, Report())
    assert not (tmp_path / "ran").exists()


def test_nothing_stands_in_for_an_entry_that_is_needed(opened, npz, weights):
    unknown = np.array(argparse.Namespace())
    for entries in [
        {"attention": unknown, "scale": np.eye(2)},
        {"layer_0": weights[0], "layer_1": unknown, "layer_2": weights[2]},
        {"attention": weights, "axes": unknown},
        {"attention": weights, "tokens": unknown},
    ]:
        assert "Namespace" in opened.refusal(npz(**entries))


@pytest.mark.needs("torch")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_what_torch_saves(opened, weights, tmp_path):
    import torch

    others = {
        "version": (torch.__version__, "TorchVersion"),
        "module": (torch.nn.Linear(2, 2), "Linear"),
        "sparse": (torch.eye(2).to_sparse(), "sparse"),
        "quantized": (torch.quantize_per_tensor(torch.eye(2), 0.1, 0, torch.qint8), "qtensor"),
        "scale": (torch.eye(2).to(torch.float8_e4m3fn), "float8_e4m3fn"),
        "weights": (torch.eye(2).to(torch.float8_e5m2fnuz), "float8_e5m2fnuz"),
    }
    torch.save({"attn": torch.tensor(weights)} | {k: v for k, (v, _) in others.items()}, tmp_path / "a.pt")
    assert np.array_equal(opened.whole(tmp_path / "a.pt"), weights)
    for name, (_, cause) in others.items():
        assert cause in opened.refusal(tmp_path / "a.pt", array=name)


def test_float8_in_safetensors(opened, weights, tmp_path):
    header = {
        "a": {"dtype": "F8_E4M3", "shape": [2, 2], "data_offsets": [0, 4]},
        "b": {"dtype": "F32", "shape": weights.shape, "data_offsets": [4, 4 + weights.nbytes]},
    }
    text, path = json.dumps(header).encode(), tmp_path / "a.safetensors"
    path.write_bytes(len(text).to_bytes(8, "little") + text + bytes(4) + weights.tobytes())
    assert np.array_equal(opened.whole(path), weights)
    assert "F8_E4M3 cannot be drawn" in opened.refusal(path, array="a")


@pytest.mark.parametrize(
    ("values", "cell"),
    [
        ([["n/a", 0.5], [0.5, 0.5]], '[0][0] is the text "n/a"'),
        ([[0.5, 0.5], ["?", 0.5]], '[1][0] is the text "?"'),
        ([[0.5, 0.5], ["NaN", "NaN"]], '[1][0] is the text "NaN"'),
        ([[["n/a", 1], [0, 1]], [[1, 0], [0, 1]]], '[0][0][0] is the text "n/a"'),
    ],
)
def test_text_among_the_numbers_is_placed(values, cell, opened):
    assert f"attention{cell}" in opened.refusal({"tokens": ["a", "b"], "attention": values})
    assert cell in opened.refusal(values)
    assert opened({"maps": [[1, 0]], "top": values}).array_name == "maps"
