import re
import sys
import textwrap

import pytest

from tests.support import pdfs
from tests.support.documents import (
    FLOW,
    HEATMAP,
    MARKUP,
    MISTAKE,
    TOO_WIDE,
    as_on_windows,
    fence,
    places,
    run,
    svg_of,
    tags,
    write,
    write_data,
)

pytestmark = pytest.mark.slow
OPTIONS = ":name: fig-a\n:caption: The *first* one\n:width: 50%\n:alt: A block\n:align: center\n"


def directive(spec, options="", indent=""):
    return textwrap.indent(".. attnfig::\n" + textwrap.indent(f"{options}\n{spec}\n", "   "), indent)


@pytest.fixture
def source(tmp_path):
    write(tmp_path / "my docs/conf.py", 'extensions = ["attnfig", "myst_parser"]\nnumfig = True\n')
    write(tmp_path / "my docs/index.rst", "Home\n====\n\n.. toctree::\n   :glob:\n\n   part/*\n")
    return tmp_path / "my docs/part"


@pytest.fixture
def sphinx(tmp_path):
    return lambda builder, *options: run(
        sys.executable, "-m", "sphinx", "-M", builder, "my docs", "out", "--no-color", *options, cwd=tmp_path
    )


def page(tmp_path, name="a"):
    return (tmp_path / f"out/html/part/{name}.html").read_text("utf-8")


def shown(tmp_path, name="a"):
    return [
        (tmp_path / "out/html/part" / img["src"]).read_bytes() for img in tags(page(tmp_path, name), "img")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", f"A\n=\n\nSee :numref:`fig-a`.\n\n{directive(FLOW, OPTIONS)}"),
        ("a.md", f"# A\n\nSee {{numref}}`fig-a`.\n\n{fence(OPTIONS + FLOW, '{attnfig}')}"),
    ],
    ids=["rst", "myst"],
)
def test_html_has_a_numbered_figure(sphinx, source, tmp_path, name, text):
    write(source / name, text)
    assert sphinx("html", "-W").returncode == 0
    html = page(tmp_path)
    assert shown(tmp_path) == [svg_of(FLOW, tmp_path)]
    [image], [figure] = tags(html, "img"), tags(html, "figure")
    assert (image["alt"], image["style"], figure["class"]) == ("A block", "width: 50%;", "align-center")
    assert re.search('href="#fig-a">.*Fig. 1.*id="fig-a".*The <em>first</em> one', html, re.S)


@pytest.mark.needs("pdflatex", "latexmk")
def test_latex_takes_a_pdf_from_what_html_has_read(sphinx, source, tmp_path):
    described = f"{FLOW}alt: '{MARKUP}'\n"
    write(
        source / "a.rst", f"A\n=\n\nSee :numref:`fig-a`.\n\n{directive(FLOW, OPTIONS)}{directive(described)}"
    )
    sphinx("html")
    assert tags(page(tmp_path), "img")[1]["alt"] == MARKUP
    # Sphinx's default fonts are in a further TeX package.
    result = sphinx("latexpdf", "-W", "-D", "project=book", "-D", "latex_elements.fontpkg=")
    assert result.returncode == 0, result.stdout
    text = pdfs.text((tmp_path / "out/latex/book.pdf").read_bytes())
    assert text.count("Softmax") == 2
    assert "See Fig. 1.1." in text


def test_a_rebuild_follows_data_and_extended_specs(sphinx, source, tmp_path):
    write(source / "a.rst", "A\n=\n\n" + directive("extends: ../../base.yaml\n"))
    write(source / "b.rst", f"B\n=\n\n{directive(FLOW)}")
    write(tmp_path / "base.yaml", HEATMAP)
    write_data(tmp_path, "x")
    assert sphinx("html", "-W", "-j", "2").returncode == 0
    assert "0 added, 0 changed" in sphinx("html").stdout
    write_data(tmp_path, "y")
    assert "0 added, 1 changed" in sphinx("html").stdout
    assert shown(tmp_path) == [svg_of(HEATMAP, tmp_path)]
    write(tmp_path / "base.yaml", FLOW)
    sphinx("html")
    assert shown(tmp_path) == shown(tmp_path, "b") == [svg_of(FLOW, tmp_path)]


def test_messages_are_at_the_documents_lines_in_every_build(sphinx, source):
    texts = {
        "a.rst": f"A\n=\n\n{directive(MISTAKE)}- An item\n\n{directive(MISTAKE, OPTIONS, '  ')}"
        ".. include:: c.txt\n",
        "b.md": f"# B\n\n{fence(MISTAKE, '{attnfig}')}- An item\n\n"
        f"{fence(OPTIONS + MISTAKE, '{attnfig}', '  ')}"
        "```{include} d.txt\n```\n",
        "c.txt": f"Text\n\n{directive(MISTAKE)}",
        "d.txt": f"Text\n\n{fence(MISTAKE, '{attnfig}')}",
    }
    for name, text in texts.items():
        write(source / name, as_on_windows(text) if name.startswith(("a", "b")) else text)
    expected = [f"{name}:{place}" for name, text in texts.items() for place in places(text, "titel")]
    for _ in range(2):
        result = sphinx("html", "-W", "--keep-going")
        assert sorted(re.findall(r"part.(\S+): ERROR: unknown key", result.stderr)) == sorted(expected)
        assert result.returncode != 0


def test_a_warning_is_one_of_sphinxs_and_a_note_is_not(sphinx, source, tmp_path):
    write_data(source, "x")
    write(source / "a.rst", f"A\n=\n\n{directive(TOO_WIDE)}{directive(HEATMAP)}")
    result = sphinx("html")
    assert (result.returncode, len(shown(tmp_path))) == (0, 2)
    assert "a.rst:7:11: WARNING: the figure needs" in result.stderr
    assert "a.rst:13:10: note: assumed" in result.stdout
    assert sphinx("html", "-E", "-W", "-D", "suppress_warnings=attnfig").returncode == 0
