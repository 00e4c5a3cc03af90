import contextlib
import json
import pickle
import random
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from attnfig.data.inspection import describe
from attnfig.errors import Problem, Report

DATA = Path(__file__).parents[2] / "specs/data"


def safetensors(path, header, data=b""):
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)
    return path


class Touch:
    """Makes a file if it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("dtype", ["<f2", ">f4", ">f8", "?", "u1"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed])
def test_numpy_types_and_orders(dtype, order, save, opened, weights, tmp_path):
    array = (weights * 9).astype(dtype, order=order)
    with (tmp_path / "a").open("wb") as file:
        save(file, array)
    assert np.array_equal(opened.whole(tmp_path / "a"), array)


@pytest.mark.parametrize("dtype", [str, object, ">U8"])
def test_token_arrays(dtype, opened, npz, weights, tokens):
    assert opened(npz(weights, np.array(tokens, dtype))).tokens(1) == (tokens, tokens)


def test_tokens_as_bytes_or_numpy_strings(opened, npz, weights, tokens):
    for stored in (np.array([t.encode() for t in tokens]), np.array([np.str_(t) for t in tokens], object)):
        assert opened(npz(weights, tokens=stored)).tokens(0) == (tokens, tokens)


def test_a_dict_saved_as_npy(opened, weights, tokens, tmp_path):
    np.save(
        tmp_path / "a.npy", {"attn": [np.asfortranarray(w).astype(">f4") for w in weights], "tokens": tokens}
    )
    assert np.array_equal(opened.whole(tmp_path / "a.npy"), weights)
    assert opened(tmp_path / "a.npy").tokens(0) == (tokens, tokens)


def test_a_pickle_is_never_run(opened, npz, weights, tmp_path):
    trace = tmp_path / "ran"
    assert "allow-list" in opened.refusal(npz(weights, tokens=np.array([Touch(trace)])))
    with zipfile.ZipFile(tmp_path / "a.pt", "w") as archive:
        archive.writestr("a/data.pkl", pickle.dumps(Touch(trace)))
    assert "allow-list" in opened.refusal(tmp_path / "a.pt")
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(Touch(trace)))
    assert "bare pickle" in opened.refusal(tmp_path / "a.pkl")
    assert not trace.exists()


def test_safetensors_metadata(opened, weights, tokens, tmp_path):
    header = {
        "__metadata__": {"tokens": str(tokens), "axes": "batch, layer, head, query, key", "layers": "[7, 9]"},
        "w": {"dtype": "F32", "shape": weights.shape, "data_offsets": [0, weights.nbytes]},
    }
    data = opened(safetensors(tmp_path / "a.safetensors", header, weights.tobytes()))
    assert (data.layers, data.n_batches, data.tokens(2)) == ([7, 9], 3, (tokens, tokens))
    assert np.array_equal(data.read(9, 3, 2), weights[2, 1, 3])


def test_one_head_of_a_large_file_is_read_alone(opened, tmp_path):
    array = np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.float32, (64, 256, 256, 256))
    array[40, 200, 1, 2] = 0.5
    array.flush()
    entry = {"dtype": "BF16", "shape": array.shape, "data_offsets": [0, array.size * 2]}
    with safetensors(tmp_path / "a.safetensors", {"w": entry}).open("ab") as file:
        file.truncate(file.tell() + array.size * 2)
    np.savez(tmp_path / "a.npz", array[40:41])
    for name, layer, total in [("a.npy", 40, 0.5), ("a.safetensors", 40, 0), ("a.npz", 0, 0.5)]:
        tracemalloc.start()
        matrix = opened(tmp_path / name).read(layer, 200, 0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert matrix[1, 2] == matrix.sum() == total
        assert peak < 8e6


def test_the_limit_of_a_matrix(opened):
    assert "8,192 squared" in opened.refusal(np.broadcast_to(0.0, (8193, 8193)))
    assert opened(np.broadcast_to(0.0, (8192, 8192))).shape == (8192, 8192)


def test_the_limit_of_memory_is_checked_before_unpacking(opened, tmp_path):
    header = {"descr": "<f4", "fortran_order": False, "shape": (64, 64, 512, 512)}
    with zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("a.npy", "w") as member:
            np.lib.format.write_array_header_1_0(member, header)
            member.write(bytes(100_000))
        archive.getinfo("a.npy").file_size = 2**32 + 128
    with pytest.raises(Problem, match="limit of 2 GiB"):
        opened(tmp_path / "a.npz")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\x89HDF\r\n", "HDF5"),
        (b"<html>Not found</html>", "does not begin as a .npy file"),
    ],
)
def test_other_files_are_named(content, cause, opened, tmp_path):
    (tmp_path / "a.npy").write_bytes(content)
    assert cause in opened.refusal(tmp_path / "a.npy")


def test_missing_files_and_folders(opened, tmp_path):
    assert "no such file" in opened.refusal(tmp_path / "a.npy")
    assert "folder" in opened.refusal(tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        "bert_bank.npz",
        "mbert_zh.npz",
        "bert_bank_attentions.pt",
        "bert_bank_layer5_bf16.safetensors",
        "vit_cls_last_layer.npy",
        "bert_bank_head.csv",
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_damage_raises_nothing_but_problem(name, tmp_path):
    whole, chance = (DATA / name).read_bytes(), random.Random(0)
    n_read = 0
    for trial in range(120):
        data = bytearray(whole)
        for _ in range(2):
            data[chance.randrange(-400, 400)] = chance.randrange(256)
        path = tmp_path / f"{trial}-{name}"
        path.write_bytes(data)
        with contextlib.suppress(Problem):
            n_read += bool(describe(path, Report()))
    assert n_read < 120


@pytest.mark.parametrize("order", "<>")
def test_tokens_past_the_end_of_unicode_are_refused(opened, npz, order):
    tokens = np.array(["ab", "银"], f"{order}U2")
    assert opened(npz(attention=np.eye(2), tokens=tokens)).tokens(0)[0] == ["ab", "银"]
    tokens.view(f"{order}u4")[1] = 0x7000_0000
    assert "no Unicode character" in opened.refusal(npz(attention=np.eye(2), tokens=tokens))
