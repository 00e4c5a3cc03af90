"""Files that another program saves while a figure reads them."""

import json
import os
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from attnfig import inputs
from attnfig.data.readers import strided
from attnfig.errors import Problem


def save_safetensors(file, array):
    header = json.dumps({"w": {"dtype": "F32", "shape": array.shape, "data_offsets": [0, array.nbytes]}})
    file.write(len(header).to_bytes(8, "little") + header.encode() + array.tobytes())


def save_torch(file, array):
    import torch

    torch.save(torch.tensor(array), file)


@pytest.fixture(
    params=[np.save, np.savez, save_safetensors, pytest.param(save_torch, marks=pytest.mark.needs("torch"))]
)
def saved(request, tmp_path):
    def save(array, name="a"):
        with (tmp_path / name).open("wb") as file:
            request.param(file, array)
        return tmp_path / name

    return save


@pytest.mark.parametrize("change", ["save", "replace", "truncate", "remove"])
def test_a_change_between_two_heads_is_an_error(change, saved, opened, weights):
    path = saved(weights)
    os.utime(path, (0, 0))  # A coarse clock could give both versions one time.
    data = opened(path)
    assert np.array_equal(data.read(0, 0, 0), weights[0, 0, 0])
    {
        "save": lambda: saved(weights / 2),
        "replace": lambda: saved(weights / 2, "b").replace(path),
        "truncate": lambda: os.truncate(path, 0),
        "remove": path.unlink,
    }[change]()
    with pytest.raises(Problem, match="changed while it was being read"):
        data.read(2, 3, 1)


def test_one_figure_reads_one_version(saved, opened, weights):
    path = saved(weights)
    os.utime(path, (0, 0))
    with inputs.recording():
        opened.whole(path)
        saved(weights / 2)
        assert "changed while it was being read" in opened.refusal(path)
    assert np.array_equal(opened.whole(path), weights / 2)


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's /proc")
def test_nothing_stays_open_or_mapped(saved, opened, weights):
    path = saved(weights)
    data = opened(path)
    assert np.array_equal(data.read(1, 2, 1), weights[1, 1, 2])
    assert str(path) not in Path("/proc/self/maps").read_text()
    assert path not in [link.resolve() for link in Path("/proc/self/fd").iterdir()]


@pytest.mark.parametrize("order", "CF")
def test_a_scattered_head_is_read_in_pieces(order, opened, tmp_path, monkeypatch):
    monkeypatch.setattr(strided, "_MAX_READ", 5000)
    monkeypatch.setattr(strided, "_MAX_WHOLE", 0)
    array = np.random.default_rng(0).random((40, 20, 30, 41)).astype("f4", order=order)
    np.save(tmp_path / "a.npy", array)
    data = opened(tmp_path / "a.npy", axes=["key", "layer", "head", "query"])
    tracemalloc.start()
    matrix = data.read(7, 11, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(matrix, array[:, 7, 11].T)
    assert peak < array.nbytes / 10
