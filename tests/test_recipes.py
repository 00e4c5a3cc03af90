"""What holds for every recipe, and how `attnfig new` writes one."""

import re
from pathlib import Path

import pytest

from attnfig.build import starters
from attnfig.diagrams import KINDS
from attnfig.themes.venues import TEX_POINT, venues
from tests.diagrams.test_schema import faults
from tests.support import pdfs

MOST_LINES = 48
each_recipe = pytest.mark.parametrize("name", starters.recipes())


@each_recipe
@pytest.mark.parametrize(
    "engine",
    [
        "embedded",
        pytest.param("latex", marks=pytest.mark.needs("pdflatex")),
        pytest.param("typst", marks=pytest.mark.needs("cetz")),
    ],
)
@pytest.mark.slow
def test_a_recipe_builds_strictly_and_fits_a_page(cli, name, engine):
    assert cli("new", name).exit_code == 0
    result = cli("build", f"{name}.yaml", "--strict", "--set", "venue=neurips", "--engine", engine)
    assert result.exit_code == 0, result.stderr
    width, height = pdfs.size(Path(f"build/{name}.pdf").read_bytes())
    page = venues()["neurips"]
    assert width <= page.width("text") + 0.5
    assert height <= page.height * TEX_POINT + 0.5


@each_recipe
def test_a_recipe_is_a_short_and_plain_spec_that_credits_its_paper(cli, name):
    spec = cli("new", name, "-").stdout
    assert name not in KINDS
    assert len(spec.splitlines()) <= MOST_LINES
    assert not re.search(r"\b(nudge|raw) *:", spec)
    assert re.match(r"(#.*\n)*#.*\b(19|20)\d\d\b", spec)
    assert faults(spec) == []
    assert not list(Path().iterdir())


def test_the_list_has_the_kinds_and_each_recipes_first_line(cli):
    listed = dict(re.findall(r"^  (\S+) +(.*)", cli("new", "--list").stdout, re.M))
    assert listed.keys() == {*KINDS, *starters.recipes()}
    assert cli("new", "Tree_Decoding", "-").stdout.startswith(f"# {listed['tree-decoding']}\n")


@pytest.mark.parametrize(("typed", "meant"), [("tree-decodng", "tree-decoding"), ("heatmp", "heatmap")])
def test_a_wrong_name_suggests_kinds_and_recipes(cli, typed, meant):
    result = cli("new", typed)
    assert result.exit_code == 2
    assert all(words in result.stderr for words in (f'did you mean "{meant}"', "kv-cache", "tree-decoding"))


@pytest.fixture
def photo(tmp_path_factory, monkeypatch):
    """The bytes of the picture that the recipe `pictured` names."""
    content, folder = (starters.RECIPES / "cat.jpg").read_bytes(), tmp_path_factory.mktemp("recipes")
    (folder / "pictured.yaml").write_text("# A picture\nkind: overlay\nimage: cat.jpg\n")
    for name in ("cat.jpg", "at.jpg"):
        (folder / name).write_bytes(content)
    monkeypatch.setattr(starters, "RECIPES", folder)
    return content


def test_a_recipe_comes_with_the_files_that_it_names(cli, photo):
    assert "cat.jpg" in cli("new", "pictured", "-").stderr
    for name in ("one", "two"):
        assert cli("new", "pictured", f"figures/{name}.yaml").exit_code == 0
    assert {path.name for path in Path("figures").iterdir()} == {"one.yaml", "two.yaml", "cat.jpg"}
    assert Path("figures/cat.jpg").read_bytes() == photo


def test_a_users_file_of_the_same_name_is_kept(cli, photo):
    Path("cat.jpg").write_text("mine")
    refused = cli("new", "pictured")
    assert refused.exit_code == 1
    assert "cat.jpg" in refused.stderr
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]
    assert cli("new", "pictured", "--force").exit_code == 0
    assert Path("cat.jpg").read_bytes() == photo
