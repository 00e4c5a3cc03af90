import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from attnfig.build import cache, figure, toolchain
from tests.support import pdfs
from tests.support.figures import ROOT

ALL = ["block", "my map é", "photo"]


@pytest.fixture
def build(cli, figures):
    """Builds once. Each later call gives the names of the specs that it built."""

    def again(*options):
        result = cli("build", figures, *options)
        built = [Path(line.split(" -> ")[0]).stem for line in result.stdout.splitlines()[:-1]]
        assert result.stdout.endswith(f"{len(built)} built, {3 - len(built)} unchanged, 0 failed\n"), (
            result.stderr
        )
        return built

    assert again() == ALL
    return again


def times():
    return {path: path.stat().st_mtime_ns for path in Path("build").rglob("*.pdf")}


def swap(path, old, new):
    """Keeps the size and the time, so that only the content tells."""
    before = path.stat()
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_touching_files_changes_nothing(build, figures):
    before = times()
    for path in figures.rglob("*"):
        os.utime(path, (2e9, 2e9))
    assert build() == []
    assert times() == before


@pytest.mark.parametrize(
    ("name", "old", "new", "rebuilt"),
    [
        ("block.yaml", "One", "Two", "block"),
        ("style.yaml", "9", "7", "block"),
        ("data/w 1.csv", "0.25,0.75", "0.75,0.25", "my map é"),
        ("data/tokens.txt", "cat", "dog", "my map é"),
    ],
)
def test_a_change_rebuilds_only_what_reads_it(build, figures, name, old, new, rebuilt):
    before = times()
    swap(figures / name, old, new)
    assert build() == [rebuilt]
    assert [path.stem for path, time in times().items() if time != before[path]] == [rebuilt]
    assert build() == []


def test_an_image_counts(build, figures):
    Image.new("RGB", (32, 32), "red").save(figures / "more/photo.png")
    assert build() == ["photo"]


def test_macros_count(build, figures):
    (figures / "macros.tex").write_text(r"\newcommand{\q}{x}")
    (figures / "style.yaml").write_text("macros: macros.tex\ntitle: $\\q$")
    assert build() == ["block"]
    swap(figures / "macros.tex", "x", "y")
    assert build() == ["block"]


def test_the_files_of_panels_and_a_config_in_a_folder_count(build, figures):
    (figures / "model").mkdir()
    shutil.copy(ROOT / "specs/data/gpt2_config.json", figures / "model/config.json")
    (figures / "block.yaml").write_text(
        "extends: style.yaml\nkind: panels\npanels: [{kind: transformer, config: model}]"
    )
    assert build() == ["block"]
    swap(figures / "model/config.json", '"n_layer": 12', '"n_layer": 24')
    assert build() == ["block"]
    assert "24" in pdfs.text(Path("build/block.pdf").read_bytes())


@pytest.mark.parametrize("unread_from", [1 << 30, 100])
def test_a_large_file_that_keeps_its_size_and_time_still_counts(build, figures, monkeypatch, unread_from):
    monkeypatch.setattr(cache, "_TRUSTED_FROM", 100)
    monkeypatch.setattr(cache, "_UNREAD_FROM", unread_from)
    (figures / "block.yaml").write_text("extends: style.yaml\nkind: heatmap\ndata: w.npy")
    for weights in (np.eye(4), np.eye(4)[::-1]):
        np.save(figures / "w.npy", weights)
        os.utime(figures / "w.npy", (1e9, 1e9))
        assert build() == ["block"]
        assert build() == []


def test_a_rebuild_with_the_same_result_keeps_the_time(build, figures):
    before = times()
    swap(figures / "block.yaml", "kind: flow", "kind: Flow")
    assert build() == ["block"]
    assert build("--force") == ALL
    assert times() == before


def test_options_count(build):
    assert build("--set", "title=A") == ALL
    assert build("--set", "title=A") == []
    assert build("--dpi", 50, "-f", "png") == ALL
    assert build("--dpi", 60, "-f", "png") == ALL
    assert build("--set", "title=A") == []


def test_a_warning_is_said_again_and_strict_is_not_let_through(cli, figures):
    arguments = "build", figures / "block.yaml", "--set", "width=2mm"
    first, second = cli(*arguments), cli(*arguments)
    assert "warning: the figure needs" in first.stderr
    assert (second.stderr, second.stdout) == (first.stderr, "0 built, 1 unchanged, 0 failed\n")
    assert cli(*arguments, "--strict").exit_code == 1


def test_a_deleted_or_damaged_output_comes_back(build):
    pdf = Path("build/block.pdf").read_bytes()
    Path("build/block.pdf").write_bytes(pdf[:100])
    Path("build/more/photo.pdf").unlink()
    assert build() == ["block", "photo"]
    assert Path("build/block.pdf").read_bytes() == pdf


@pytest.mark.parametrize("name", ["block.steps/1.tikz", "more/photo.assets/1.png"])
def test_a_deleted_frame_or_image_comes_back(build, figures, name):
    (figures / "style.yaml").write_text("reveal: steps")
    build("-f", "tikz")
    Path("build", name).unlink()
    assert len(build("-f", "tikz")) == 1
    assert Path("build", name).exists()


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"inputs", b"\xff")])
def test_a_damaged_cache_is_rebuilt(build, damage):
    for path in Path("build", cache.FOLDER).iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert build() == ALL
    assert build() == []


def test_a_cache_that_cannot_be_written_stops_nothing(build):
    shutil.rmtree(Path("build", cache.FOLDER))
    Path("build", cache.FOLDER).write_text("in the way")
    assert build() == ALL


def test_a_new_font_counts(build, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    build()
    Path(".fonts/new").mkdir(parents=True)
    Path(".fonts/new/face.otf").write_bytes(b"OTTO")
    assert build() == ALL


def test_the_versions_of_attnfig_and_typst_count(build, monkeypatch):
    monkeypatch.setattr(toolchain, "__version__", "99")
    assert build() == ALL
    monkeypatch.setattr("typst.__version__", "99")
    assert build() == ALL


@pytest.mark.needs("pdflatex")
def test_the_version_of_an_outside_engine_counts(cli, figures, tmp_path, monkeypatch):
    real = shutil.which("pdflatex")
    wrapper = tmp_path / "pdflatex"
    wrapper.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && exec cat "{tmp_path}/version"\nexec {real} "$@"\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    for version, n_built in (("2022", 1), ("2022", 0), ("2026", 1)):
        Path("version").write_text(version)
        assert f"{n_built} built" in cli("build", figures / "block.yaml", "--engine", "pdflatex").stdout


def test_a_save_during_the_build_is_not_missed(build, figures, monkeypatch):
    save = figure.save

    def save_late(*arguments):
        (figures / "style.yaml").write_text("title: Later")
        return save(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(figure, "save", save_late)
        build("--force")
    assert build() == ["block"]
    assert "Later" in pdfs.text(Path("build/block.pdf").read_bytes())


def test_an_output_whose_spec_is_gone_gets_a_note(build, cli, figures):
    (figures / "block.yaml").rename(figures / "block.yml")
    assert "is gone" not in cli("build", figures, "-f", "svg").stderr
    (figures / "block.yml").rename(figures / "renamed.yaml")
    assert "build/block.pdf: note: its spec, figs/block.yaml, is gone" in cli("build", figures).stderr
    assert "is gone" not in cli("build", figures / "more").stderr
    for name in ("block.pdf", "block.svg"):
        Path("build", name).unlink()
    assert "is gone" not in cli("build", figures).stderr
