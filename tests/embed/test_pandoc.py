import re
import shutil
import zipfile

import pytest

from tests.support import pdfs, processes
from tests.support.documents import (
    FLOW,
    HEATMAP,
    MARKUP,
    MISTAKE,
    TOO_WIDE,
    as_on_windows,
    fence,
    held_svgs,
    places,
    run,
    svg_of,
    tags,
    write,
    write_data,
)

pytestmark = pytest.mark.needs("pandoc")
LABELED = '{.attnfig #fig-a caption="The *first* one" fig-alt="A block" width=50%}'


@pytest.fixture
def pandoc(tmp_path):
    """It runs outside the folders of the documents."""
    program, lua = shutil.which("pandoc"), processes.attnfig("filter").stdout.strip()
    return lambda *arguments: run(program, "--lua-filter", lua, *arguments, cwd=tmp_path)


def test_a_web_page_holds_each_figure_with_its_options(pandoc, tmp_path):
    described = f"{FLOW}alt: '{MARKUP}'\n"
    write(tmp_path / "a.md", fence(FLOW, LABELED) + fence(described) + fence(FLOW, "yaml"))
    result = pandoc("a.md", "--wrap=none")
    assert (result.returncode, result.stderr) == (0, "")
    assert held_svgs(result.stdout) == [svg_of(FLOW, tmp_path), svg_of(described, tmp_path)]
    first, second = tags(result.stdout, "img")
    assert (first["alt"], first["style"], second["alt"]) == ("A block", "width:50.0%", MARKUP)
    assert re.search('id="fig-a".*<figcaption[^>]*>The <em>first</em> one', result.stdout, re.S)
    assert [len(tags(result.stdout, name)) for name in ("figure", "pre", "script")] == [1, 1, 0]


@pytest.mark.needs("pdflatex")
def test_a_pdf_has_live_text_a_numbered_caption_and_a_label(pandoc, tmp_path):
    write(tmp_path / "a.md", fence(FLOW, LABELED) + fence(FLOW) + "See number \\ref{fig-a}.\n")
    assert pandoc("a.md", "-o", "a.pdf").returncode == 0
    text = pdfs.text((tmp_path / "a.pdf").read_bytes())
    assert text.count("Softmax") == 2
    assert re.search("Figure 1: The .*rst one", text)
    assert "See number 1." in text


def test_word_shows_a_figure_at_its_own_size_or_the_given_one(pandoc, cli, tmp_path):
    write(tmp_path / "a.md", fence(FLOW, '{.attnfig alt="A block"}') + fence(FLOW, LABELED))
    assert pandoc("a.md", "-o", "a.docx").returncode == 0
    with zipfile.ZipFile(tmp_path / "a.docx") as word:
        xml = word.read("word/document.xml").decode()
        pictures = {word.read(name) for name in word.namelist() if name.endswith(".png")}
    assert pictures == {cli("emit", "-", "-f", "png", input=FLOW).stdout_bytes}
    own, _ = pdfs.size(cli("emit", "-", "-f", "pdf", input=FLOW).stdout_bytes)
    widths = [int(extent["cx"]) / 12_700 for extent in tags(xml, "wp:extent")]
    assert widths == pytest.approx([own, 210], abs=1)
    assert tags(xml, "wp:docpr")[0]["descr"] == "A block"
    assert "ImageCaption" in xml


def test_each_document_has_its_own_data_and_a_change_shows(pandoc, tmp_path):
    folders = [tmp_path / "part one", tmp_path / "part two"]
    for tokens in ("xy", "xz"):
        for folder, token in zip(folders, tokens, strict=True):
            write(folder / "a.md", fence(HEATMAP))
            write_data(folder, token)
        result = pandoc("part one/a.md", "part two/a.md")
        assert held_svgs(result.stdout) == [svg_of(HEATMAP, folder) for folder in folders]
        assert "part two/a.md:3:7: note:" in result.stderr


@pytest.mark.parametrize("saved", [str, as_on_windows])
def test_every_error_is_at_its_own_line_and_nothing_is_written(pandoc, tmp_path, saved):
    quoted = f"````markdown\n{fence(MISTAKE)}````\n\n{fence(MISTAKE, 'yaml')}"
    blocks = f"{fence(MISTAKE)}1. An item\n\n{fence(MISTAKE, indent='   ')}{fence(MISTAKE, indent='> ')}"
    text = f"{fence(MISTAKE)}{quoted}{blocks}~~~ attnfig\n---\n\n{MISTAKE}~~~"
    write(tmp_path / "my notes/a.md", saved(text))
    result = pandoc("my notes/a.md", "-o", "a.html")
    first, _, _, *rest = places(text, "titel")
    assert re.findall(r"^my notes/a.md:(\d+:\d+): error", result.stderr, re.M) == [first, *rest]
    assert result.returncode == 1
    assert not (tmp_path / "a.html").exists()


def test_a_warning_does_not_stop_the_build(pandoc, tmp_path):
    write(tmp_path / "a.md", f"Text\n\n{fence(TOO_WIDE)}")
    result = pandoc("a.md")
    assert (result.returncode, len(held_svgs(result.stdout))) == (0, 1)
    assert result.stderr.startswith("a.md:5:8: warning:")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (fence(FLOW, "{.attnfig captoin=A}"), 'a.md:3: error: the fence has no option "captoin"'),
        (fence(FLOW, "{.attnfig width=wide}"), 'a.md:3: error: "wide" is not a width'),
        (fence(f"#| fig-cap: A\n{FLOW}"), "a.md:3: error: options go in the fence"),
        (fence(f"{FLOW}raw: {{tikz: x}}\n"), 'a.md:6:1: error: "raw" runs as code'),
        (fence(""), "a.md:3:1: error: the spec is empty"),
        (fence("extends: base.yaml\n"), "used at a.md:4:1"),
    ],
)
def test_a_bad_block_is_named(pandoc, tmp_path, block, message):
    write(tmp_path / "base.yaml", MISTAKE)
    write(tmp_path / "a.md", f"Text\n\n{block}")
    result = pandoc("a.md")
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_filter_says_when_attnfig_is_not_on_the_path(pandoc, tmp_path, monkeypatch):
    write(tmp_path / "a.md", fence(FLOW))
    monkeypatch.setenv("PATH", str(tmp_path))
    result = pandoc("a.md")
    assert (result.returncode, result.stderr) == (
        1,
        "a.md:1: error: cannot run attnfig; is it on the PATH?\n",
    )
