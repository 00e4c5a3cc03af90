import json
import subprocess
from pathlib import Path

import pytest
import typst

import attnfig
from attnfig.scene import owned
from tests.support import pdfs
from tests.support.figures import ROOT, draw, messages, shapes

SPEC = "kind: scaled-dot-product\nreveal: [q, softmax, scale]\n"
FIELD = ROOT / "specs/computed/vector-field.yaml"
OVERLAY = ROOT / "specs/weights/overlay.yaml"
SWEEP = "sweep=[{temperature: 2}, {temperature: 1}, {temperature: 0.3}]"
FOLDER = Path("build/a.steps")


@pytest.fixture
def build(cli):
    Path("a.yaml").write_text(SPEC)
    return lambda *options: cli("build", "a.yaml", *options)


def listing(folder=FOLDER):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".attnfig-cache")
    return sorted(path.relative_to(folder).as_posix() for path in files)


def test_each_picture_and_source_has_frames_and_the_last_is_the_figure(build, cli):
    suffixes = ["pdf", "plain.typ", "png", "svg", "tex", "tikz", "typ"]
    assert build("-f", "pdf,svg,png,tex,tikz,typ,typ-plain,numbers").exit_code == 0
    assert listing() == [f"{n}.{suffix}" for n in (1, 2, 3) for suffix in suffixes]
    for suffix in suffixes:
        finished = Path(f"build/a.{suffix}").read_bytes()
        last, before = ((FOLDER / f"{n}.{suffix}").read_bytes() for n in (3, 2))
        assert last != before
        # The Typst source of the figure holds its frames as well, and so is held to its picture below.
        assert last == finished or suffix.endswith("typ")
    pictures = [typst.compile(path, format="png") for path in ("build/a.plain.typ", FOLDER / "3.plain.typ")]
    assert pictures[0] == pictures[1] != typst.compile(FOLDER / "2.plain.typ", format="png")
    assert cli("emit", "a.yaml", "-f", "tikz").stdout == Path("build/a.tikz").read_text("utf-8")


@pytest.mark.parametrize(
    "engine",
    [
        "embedded",
        pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex")),
        pytest.param("typst", marks=pytest.mark.needs("cetz")),
    ],
)
def test_frames_compile_to_one_page_size_with_nothing_moved(cli, engine):
    spec = ROOT / "specs/computed/reveal-groups.yaml"
    builds = []
    for folder in ("one", "two") if engine == "pdflatex" else ("one",):
        assert cli("build", spec, "--engine", engine, "-o", folder).exit_code == 0
        builds.append([Path(folder, f"reveal-groups.steps/{n}.pdf").read_bytes() for n in range(1, 6)])
    assert builds[0] == builds[-1]
    assert len({pdfs.size(pdf) for pdf in builds[0]}) == 1
    glyphs = [{(g.char, *map(round, g.origin)) for g in pdfs.glyphs(pdf)} for pdf in builds[0]]
    assert glyphs[0] < glyphs[1] < glyphs[2] < glyphs[3] < glyphs[4]


def test_stale_frames_go_in_every_format(build):
    build("-f", "svg,tikz")
    build("-f", "svg", "--set", "reveal=[q, scale]")
    assert listing() == ["1.svg", "1.tikz", "2.svg", "2.tikz"]
    build("-f", "svg", "--set", "reveal=null")
    assert sorted(path.name for path in Path("build").iterdir()) == [".attnfig-cache", "a.svg", "a.tikz"]


def test_the_users_files_and_edits_stay(build):
    build("-f", "svg,tikz")
    for name in ("7.svg", "notes.txt", "2.svg"):
        (FOLDER / name).write_text("mine")
    (FOLDER / "3.tikz").write_text((FOLDER / "3.tikz").read_text("utf-8") + "% mine\n", "utf-8")
    assert build("-f", "svg,tikz", "--set", "reveal=null").exit_code == 0
    assert listing() == ["2.svg", "3.tikz", "7.svg", "notes.txt"]


@pytest.mark.parametrize("record", ["{", "[]", '{"../a.tikz": ""}'])
def test_a_damaged_record_removes_nothing(build, record):
    build("-f", "tikz")
    Path("build/.a.steps.json").write_text(record)
    assert build("-f", "svg", "--set", "reveal=null").exit_code == 0
    assert len(listing()) == 3
    assert Path("build/a.tikz").exists()


def test_an_edited_frame_stops_the_whole_figure(build):
    build("-f", "tikz")
    (FOLDER / "2.tikz").write_text((FOLDER / "2.tikz").read_text("utf-8") + "% mine\n", "utf-8")
    before = {path: path.read_bytes() for path in Path("build").rglob("*.*") if path.is_file()}
    result = build("-f", "svg,tikz", "--set", "title=New")
    assert result.exit_code == 1
    assert "2.tikz was edited" in result.stderr
    assert {path: path.read_bytes() for path in Path("build").rglob("*.*") if path.is_file()} == before
    assert build("-f", "tikz", "--force").exit_code == 0
    assert "% mine" not in (FOLDER / "2.tikz").read_text("utf-8")


def test_a_spec_may_not_write_the_frame_of_another(cli):
    Path("figs/a.steps").mkdir(parents=True)
    Path("figs/a.yaml").write_text(SPEC)
    Path("figs/a.steps/1.yaml").write_text("kind: multi-head")
    result = cli("build", "figs", "-f", "svg")
    assert result.exit_code == 1
    assert "1.svg too" in result.stderr
    assert listing(Path("build")) == ["a.steps/1.svg"]


@pytest.mark.needs("pdflatex")
def test_a_paper_finds_the_images_of_a_frame(cli):
    assert cli("build", OVERLAY, "-f", "tikz", "--set", "reveal=steps").exit_code == 0
    inputs = "".join(rf"\input{{build/overlay.steps/{n}.tikz}}\par" for n in (1, 2))
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{inputs}\end{{document}}"
    )
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, check=True).stdout
    assert b"overlay.steps/1.assets/1.png" in log.replace(b"\n", b"")
    cli("build", OVERLAY, "-f", "tikz")
    assert not Path("build/overlay.steps").exists()


def test_save_writes_frames_as_build_does(build):
    build("-f", "svg")
    attnfig.figure("a.yaml").save("saved/a.svg")
    assert listing(Path("saved")) == listing(Path("build"))
    assert Path("saved/a.steps/1.svg").read_bytes() == (FOLDER / "1.svg").read_bytes()


def test_a_sweep_has_numbers_and_a_shader_for_each_frame(cli):
    assert cli("build", FIELD, "-f", "svg,glsl,numbers", "--set", SWEEP).exit_code == 0
    folder = Path("build/vector-field.steps")
    assert listing(folder) == [f"{n}.{end}" for n in (1, 2, 3) for end in ("glsl", "numbers.json", "svg")]
    assert len({path.read_bytes() for path in folder.glob("*.glsl")}) == 3
    assert json.loads((folder / "1.numbers.json").read_bytes())
    assert "vec2 get_velocity(vec2 p)" in cli("emit", FIELD, "-f", "glsl").stdout


def test_panels_sweep_together_and_stand_still():
    drawn = draw("""
        kind: panels
        each: {kind: vector-field, vectors: [[1, 0], [-1, 1]]}
        panels:
          - sweep: [{temperature: 2}, {temperature: 0.125}]
          - sweep: [{temperature: 1}, {temperature: 0.5}, {temperature: 0.25}]
    """)
    assert len({(frame.scene.width, frame.scene.height) for frame in (drawn, *drawn.frames)}) == 1
    a, b = (
        [[leaf for leaf, owners in owned(frame.scene.items) if id in owners] for frame in drawn.frames]
        for id in "ab"
    )
    assert a[0] != a[1] == a[2]
    assert b[0] != b[1] != b[2]
    for id in ("a/vector-1", "b/vector-2"):
        assert len({shapes(frame)[id].box for frame in (drawn, *drawn.frames)}) == 1


def test_reveal_cannot_go_with_sweep():
    assert any('"reveal" cannot go with "sweep"' in m for m in messages(FIELD, SWEEP, "reveal=steps"))


def test_only_a_vector_field_has_glsl(build):
    result = build("-f", "pdf,glsl")
    assert result.exit_code == 1
    assert "only a vector-field has the format glsl" in result.stderr
    assert not Path("build").exists()
