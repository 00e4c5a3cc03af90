"""Small files that could take any amount of time or memory, or that stray exceptions would call damaged."""

import pickle
import zipfile

import numpy as np
import pytest

from attnfig.data.stored_tokens import read_token_file

DOUBLED = b"2\x86" * 36
"""The pickle operations that put a value twice into a tuple, again and again."""
TEXT = b"X\x01\0\0\0a"


@pytest.fixture
def pt(tmp_path):
    def save(operations):
        with zipfile.ZipFile(tmp_path / "a.pt", "w") as archive:
            archive.writestr("a/data.pkl", b"\x80\x02" + operations + b".")
        return tmp_path / "a.pt"

    return save


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        pytest.param(b"})" + DOUBLED + b"Ns", "a key in it is over the limit", id="wide key"),
        pytest.param(b"}()" + b"\x85" * 5000 + b"q\0Nu", "a key in it is over the limit", id="deep key"),
        pytest.param(b")" + DOUBLED + b"q\0(h\0\x91", "a key in it is over the limit", id="set"),
        pytest.param(TEXT + DOUBLED, "entries that repeat others", id="text"),
        pytest.param(b"K\1" + DOUBLED[:54], "27 axes", id="numbers"),
        pytest.param(b"cnumpy\ndtype\n)" + DOUBLED + b"\x85R", "a type has no name", id="type"),
        pytest.param(b"(NN)" + DOUBLED + b"tQ", "a storage has no name", id="storage"),
        pytest.param(b"(K\1" + TEXT + b")" + DOUBLED + b"t", '[1] is the text "a"', id="tokens"),
        pytest.param(b"K\1\x85}N)" + DOUBLED + b"s\x86", "repeat others", id="row"),
    ],
)
def test_a_pickle_that_repeats_itself_is_refused(operations, cause, opened, pt):
    assert cause in opened.refusal(pt(operations))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_ordinary_keys_and_shared_values_are_read(protocol, opened, pt):
    row, tokens = [0.25, 0.75], ["a", "b"]
    value = {(3, "x"): tuple(range(500)), "attention": [row, row], "queries": tokens, "keys": tokens}
    data = opened(pt(pickle.dumps(value, protocol)[:-1]))
    assert data.read(None, None, 0).tolist() == [row, row]
    assert data.tokens(0) == (tokens, tokens)


@pytest.mark.parametrize("n_digits", [400, 5000])
def test_a_number_that_no_float_holds(n_digits, opened, tmp_path):
    (tmp_path / "a.json").write_text(f"[[{'9' * n_digits}, 1], [1, 1]]")
    assert "too many digits" in opened.refusal(tmp_path / "a.json")


@pytest.mark.parametrize(
    "text",
    ["[" + "-" * 100_000 + "1]", "[" * 5000, '["' + '\\"' * 100_000],
    ids=["signs", "brackets", "quotes"],
)
def test_what_only_begins_like_a_list_is_a_token(text, tmp_path):
    (tmp_path / "tokens.txt").write_text(text)
    assert read_token_file(tmp_path / "tokens.txt", None) == [text]


def test_a_header_too_deep_for_python(opened, tmp_path):
    header = b"-" * 9000 + b"1"
    (tmp_path / "a.npy").write_bytes(np.lib.format.magic(1, 0) + len(header).to_bytes(2, "little") + header)
    assert "its header makes no sense" in opened.refusal(tmp_path / "a.npy")


def test_a_safetensors_header_that_is_no_json(opened, tmp_path):
    (tmp_path / "a.safetensors").write_bytes((2).to_bytes(8, "little") + b'{"a": 1}')
    assert "its header makes no sense" in opened.refusal(tmp_path / "a.safetensors")
