from pathlib import Path

import pytest

import attnfig

GOOD = "kind: flow\nstack: [{block: One}]\n"


@pytest.fixture
def spec(cli):
    Path("a.yaml").write_text(GOOD)
    return Path("a.yaml")


@pytest.mark.parametrize(
    ("format", "name"), [("tex", "a.tex"), ("tikz", "a.tikz"), ("typ", "a.typ"), ("typ-plain", "a.plain.typ")]
)
def test_an_edited_source_is_kept_unless_forced(cli, spec, format, name):
    cli("build", spec, "-f", format)
    path = Path("build", name)
    edited = path.read_text().replace("One", "Mine")
    path.write_text(edited)
    result = cli("build", spec, "-f", f"pdf,{format}")
    assert result.exit_code == 1
    assert "was edited" in result.stderr
    assert path.read_text() == edited
    assert sorted(Path("build").iterdir()) == [Path("build/.attnfig-cache"), path]
    assert cli("build", spec, "-f", format, "--force").exit_code == 0
    assert "One" in path.read_text()


def test_a_file_of_the_users_own_is_kept(cli, spec):
    Path("a.tex").write_bytes(b"\\documentclass{article}\xff")
    result = cli("build", spec, "-o", ".", "-f", "tex")
    assert "was not written by attnfig" in result.stderr
    assert Path("a.tex").read_bytes() == b"\\documentclass{article}\xff"


def test_an_untouched_source_is_replaced_even_with_other_line_ends(cli, spec):
    cli("build", spec, "-f", "tex")
    path = Path("build/a.tex")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("build", spec, "-f", "tex", "--set", "stack.0.block=Two").exit_code == 0
    assert "Two" in path.read_text()


def test_a_failed_figure_keeps_its_old_output_and_stops_no_other(cli, spec):
    cli("build", spec)
    before = Path("build/a.pdf").read_bytes()
    spec.write_text("kind: flow\nstack: [{blok: One}]\n")
    Path("b.yaml").write_text(GOOD)
    assert cli("build", spec, "b.yaml").exit_code == 1
    assert Path("build/a.pdf").read_bytes() == before
    assert Path("build/b.pdf").exists()


def test_a_write_that_fails_leaves_nothing_behind(cli, spec):
    Path("build/a.svg").mkdir(parents=True)
    result = cli("build", spec, "-f", "pdf,svg")
    assert "cannot write build/a.svg" in result.stderr
    assert [path.name for path in Path("build").iterdir()] == ["a.svg"]


def test_a_folders_subfolders_are_mirrored(cli):
    Path("figs/part é").mkdir(parents=True)
    Path("figs/v1.2.yaml").write_text(GOOD)
    Path("figs/part é/b.yml").write_text(GOOD)
    assert cli("build", "figs").exit_code == 0
    assert sorted(str(path) for path in Path("build").rglob("*.pdf")) == [
        "build/part é/b.pdf",
        "build/v1.2.pdf",
    ]


def test_two_specs_may_not_write_one_file(cli, spec):
    Path("a.yml").write_text(GOOD)
    result = cli("build", ".")
    assert result.exit_code == 1
    assert "would write build/a.pdf too" in result.stderr
    assert not Path("build").exists()


def test_an_output_may_not_replace_what_the_figure_reads(cli, figures):
    photo = figures / "more/photo.png"
    before = photo.read_bytes()
    result = cli("build", figures, "-o", figures, "-f", "png", "--force")
    assert f"reads {photo}, and would overwrite it" in result.stderr
    with pytest.raises(attnfig.Error, match="would overwrite it"):
        attnfig.figure(figures / "more/photo.yaml").save(photo.absolute())
    assert photo.read_bytes() == before
