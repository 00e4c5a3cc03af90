import re
import shutil
import textwrap

import pytest

import attnfig
from attnfig.build.starters import recipes
from attnfig.diagrams import KINDS
from tests.support.documents import embedding_examples
from tests.support.figures import ROOT

README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
FENCE = re.compile(r"^ *(`{3,})(\w*)\n(.*?)^ *\1$", re.S | re.M)


def read(page):
    return page.read_text("utf-8")


def specs_of(page):
    return [textwrap.dedent(block) for _, language, block in FENCE.findall(read(page)) if language == "yaml"]


def links_in(text):
    prose = re.sub("`.*?`", "", FENCE.sub("", text))
    targets = re.findall(r'(?:\]\(|src="|href=")([^)"]*)[)"]', prose)
    return [target for target in targets if not re.match("https?:", target)]


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall("^#+ (.*)", FENCE.sub("", read(page)), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def is_broken(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or bool(anchor and anchor not in anchors_of(target))


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@for_each([page for page in PAGES if specs_of(page)])
@pytest.mark.slow
def test_a_pages_specs_build_without_a_warning(page, tmp_path):
    """A block that starts with `# NAME.yaml` is that file, which the page's other blocks may extend."""
    shutil.copytree(ROOT / "specs/data", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "specs/paper/macros.tex", tmp_path)
    specs = {}
    for number, spec in enumerate(specs_of(page)):
        named = re.match(r"# (\S+\.yaml)\n", spec)
        specs[name := named[1] if named else f"{number}.yaml"] = spec
        (tmp_path / name).write_text(spec, "utf-8")
    bases = re.findall(r"^extends: (\S+)", "".join(specs.values()), re.M)
    for name in specs.keys() - bases:
        has_raw = "\nraw:" in specs[name]
        figure = attnfig.figure(tmp_path / name, strict=True, allow_raw=has_raw)
        # The embedded engine leaves raw source out.
        assert figure.save(tmp_path / ("out.tex" if has_raw else "out.pdf")).stat().st_size


@for_each(PAGES)
def test_no_spec_stands_outside_a_yaml_block(page):
    """Or outside the examples of embedding, which tests/embed/test_page.py runs with their tools."""
    run = set(embedding_examples().values())
    rest = FENCE.sub(lambda block: "" if block[2] == "yaml" or block[3] in run else block[3], read(page))
    assert re.findall("^ *(?:kind|extends): .*", rest, re.M) == []


@for_each(PAGES)
def test_a_pages_links_lead_to_files_and_headings(page):
    assert [link for link in links_in(read(page)) if is_broken(link, page)] == []


def test_the_readmes_table_lists_every_page():
    listed = links_in(read(README).partition("\n## Docs\n")[2])
    assert {f"docs/{page.name}" for page in DOCS.glob("*.md")} - set(listed) == set()


@pytest.mark.parametrize("kind", KINDS)
def test_the_gallery_shows_each_kind_with_the_spec_of_its_picture(kind):
    section = read(DOCS / "gallery.md").partition(f"\n## {kind}\n")[2].partition("\n## ")[0]
    assert section, f"gallery.md has no section for {kind}"
    picture, spec, *pages = (DOCS / link for link in links_in(section))
    assert picture.stem == spec.stem
    assert re.search(rf"kind: {kind}\b", read(spec))
    assert pages


def test_each_picture_is_shown_and_has_one_spec():
    shown = {(page.parent / link).resolve() for page in PAGES for link in links_in(read(page))}
    for picture in (DOCS / "pictures").glob("[!.]*.*"):
        assert picture in shown
        assert len(list(ROOT.glob(f"specs/*/{picture.stem}.yaml"))) == 1, picture


def test_the_steps_of_composing_are_the_specs_of_their_pictures():
    files = {f"# {path.name}\n{read(path)}" for path in ROOT.glob("specs/composing/*.yaml")}
    assert set(specs_of(DOCS / "composing.md")) == files


def test_the_gallery_shows_each_recipe_with_its_spec():
    links = links_in(read(DOCS / "gallery.md"))
    for name in recipes():
        assert {f"pictures/recipes/{name}.svg", f"../src/attnfig/recipes/{name}.yaml"} <= {*links}
    assert {path.stem for path in (DOCS / "pictures/recipes").glob("*.svg")} == recipes().keys()


def test_no_two_examples_have_one_name():
    """`make demo` builds them all into one folder, and the pages name their pictures by them."""
    names = [spec.stem for spec in (ROOT / "specs").glob("*/*.yaml")]
    assert len(names) == len(set(names)) > 0
