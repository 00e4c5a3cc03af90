import json
import subprocess
import sys
from pathlib import Path

import pytest

from attnfig.data.inspection import describe
from attnfig.data.stored_tokens import read_token_file
from attnfig.errors import Report

ROOT = Path(__file__).parents[2]
DATA = ROOT / "specs/data"
EXPECTED = json.loads((ROOT / "tests/data/expected.json").read_text("utf-8"))
FILES = [name for name in EXPECTED if (DATA / name).exists()]
TOKEN_FILES = {"bert_bank_attentions.pt": "bert_bank_tokens.txt", "gpt2_animal.npy": "gpt2_animal_tokens.txt"}


@pytest.mark.parametrize("name", FILES)
def test_every_spot_value_and_token(name, opened):
    expected = EXPECTED[name]
    data = opened(DATA / name, axes=["head", "key"] if name.startswith("vit") else None)
    for spot in expected["spots"]:
        matrix = data.read(spot["layer"] if data.layers else None, spot["head"] if data.heads else None, 0)
        assert matrix.dtype == "float64"
        assert matrix[spot["query_index"], spot["key_index"]] == pytest.approx(
            spot["weight"], abs=expected["abs_tol"]
        )
    if name in TOKEN_FILES:
        assert data.tokens(0) == (None, None)
        assert read_token_file(DATA / TOKEN_FILES[name], None) == expected["key_tokens"]
    elif name.startswith("vit"):
        assert (data.shape, data.has_query_axis, opened.notes) == ((1, 197), False, [])
    else:
        assert data.tokens(0) == (expected["query_tokens"], expected["key_tokens"])
        assert len(opened.notes) == 1


def test_no_reader_imports_torch():
    script = (
        "import sys, pathlib, attnfig.errors as e, attnfig.data.inspection as i\n"
        "for name in sys.argv[1:]: i.describe(pathlib.Path(name), e.Report())\n"
        "print({'torch', 'safetensors', 'transformers'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, *(str(DATA / name) for name in FILES)]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(".csv")])
def test_a_cut_off_file_says_so(name, opened, tmp_path):
    whole = (DATA / name).read_bytes()
    for length in (3, 20, 100, len(whole) // 2, len(whole) - 9):
        path = tmp_path / f"{length}-{name}"
        path.write_bytes(whole[:length])
        assert "cut off" in opened.refusal(path)


def test_inspect_tells_how_a_file_is_read():
    text = " ".join(describe(DATA / "t5_en_fr_cross.json", Report()).split())
    for part in ("[4, 8, 14, 16] float64", "axes layer, head, query, key", "layers 2 to 5", '"▁chat"'):
        assert part in text


def test_inspect_describes_an_ambiguous_file(npz, weights):
    text = describe(npz(before=weights, after=weights), Report())
    assert "after   [3, 2, 4, 5, 5] float32" in text
    assert "array: before" in text
