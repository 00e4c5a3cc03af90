import json
from pathlib import Path

import numpy as np
import pytest

import attnfig
from tests.support import pdfs
from tests.support.figures import ROOT

SPEC = ROOT / "specs/weights/bert-heatmap.yaml"
SAVED = np.load(ROOT / "specs/data/bert_bank.npz")


def test_a_path_gives_what_the_command_line_gives(cli):
    cli("build", SPEC, "-f", "pdf,tikz,typ-plain,numbers")
    figure = attnfig.figure(SPEC)
    for built in Path("build").glob("[!.]*"):
        assert figure.save(built.name).read_bytes() == built.read_bytes()
    assert figure.numbers() == json.loads(Path("build/bert-heatmap.numbers.json").read_text())


def test_keywords_are_laid_over_a_spec():
    values = attnfig.figure(SPEC, head=np.int64(2), highlight=None).numbers()["weights"]["values"]
    assert np.array(values) == pytest.approx(SAVED["attention"][3, 2])


def test_arrays_in_memory():
    figure = attnfig.figure(
        {"kind": "heatmap", "layer": 3, "head": 10}, data=SAVED["attention"], tokens=SAVED["tokens"]
    )
    table = figure.numbers()["weights"]
    assert table["values"][table["rows"].index("bank")][table["columns"].index("river")] == pytest.approx(
        0.962, abs=1e-3
    )
    assert "layer, head, query, key" in figure.notes[0]
    assert figure._repr_svg_().startswith("<svg")


@pytest.mark.filterwarnings("error")
def test_a_guess_is_shown_once_and_is_no_warning(capsys, tmp_path):
    keys = {"kind": "heatmap", "data": SAVED["attention"], "layer": 3, "head": 10, "venue": "icml"}
    figure = attnfig.figure(keys, strict=True)
    assert f"note: {figure.notes[0]}" in capsys.readouterr().err
    for name in ("a.pdf", "b.pdf"):
        figure.save(tmp_path / name)
    shown = capsys.readouterr().err
    assert shown.count("note:") == shown.count("asks for only Type 1") == 1


@pytest.mark.needs("torch")
def test_the_attentions_of_a_model_as_they_come():
    import torch

    attentions = tuple(torch.tensor(layer[None], requires_grad=True) for layer in SAVED["attention"])
    values = attnfig.figure(kind="heatmap", data=attentions, layer=10, head=2).numbers()["weights"]["values"]
    assert np.array(values) == pytest.approx(SAVED["attention"][10, 2])


def test_a_padded_batch_with_a_list_of_tokens_for_each_input():
    weights = np.array([np.eye(3), [[0.5, 0.5, 0], [1, 0, 0], [1, 0, 0]]])
    figure = attnfig.figure(
        kind="heatmap", data=(weights[:, None],), tokens=[list("abc"), ["d", "e", "[PAD]"]], batch=1
    )
    assert figure.numbers()["weights"] == {
        "rows": ["d", "e"],
        "columns": ["d", "e"],
        "values": [[0.5, 0.5], [1, 0]],
    }


def test_any_kind_can_be_a_dict(tmp_path):
    figure = attnfig.figure(
        kind="self-attention", indices=[1, ..., "n"], scores=np.array([0, 0.0]), show_values=True
    )
    assert "0.50" in pdfs.text(figure.save(tmp_path / "a.pdf").read_bytes())


def test_errors_are_raised_together_and_warnings_are_warnings():
    with pytest.raises(attnfig.Error, match="titel") as raised:
        attnfig.figure(kind="multi-head", titel="x", font_size="big")
    assert str(raised.value).count("error:") == 2
    with pytest.warns(UserWarning, match="cannot fit"):
        attnfig.figure(kind="multi-head", width="1cm")
    with pytest.raises(attnfig.Error, match="cannot fit"):
        attnfig.figure(kind="multi-head", width="1cm", strict=True)


def test_save_keeps_a_file_of_the_users_own(tmp_path):
    figure, path = attnfig.figure(kind="multi-head"), tmp_path / "paper.tex"
    path.write_text("mine")
    with pytest.raises(attnfig.Error, match="not written by attnfig"):
        figure.save(path)
    assert path.read_text() == "mine"
    with pytest.raises(attnfig.Error, match="must end in"):
        figure.save(tmp_path / "a.jpg")


def test_saving_says_what_depends_on_the_engine(tmp_path):
    keys = {"kind": "multi-head", "venue": "icml", "raw": {"tikz": r"\draw (0, 0) -- (1, 1);"}}
    figure = attnfig.figure(keys, allow_raw=True)
    with pytest.warns(UserWarning, match="raw"):
        figure.save(tmp_path / "a.pdf")
    assert any("Type 1" in note for note in figure.notes)
    with pytest.raises(attnfig.Error, match="raw"):
        attnfig.figure(keys, allow_raw=True, strict=True).save(tmp_path / "b.pdf")
    assert not (tmp_path / "b.pdf").exists()
