"""The emitted source, inside other people's documents and as they read it."""

import os
import subprocess
from pathlib import Path

import pytest
import typst

from tests.support import pdfs
from tests.support.figures import ROOT, draw, output

SNAPSHOTS = Path(__file__).parent / "snapshots"
SMALL = """
    kind: flow
    stack:
      - {id: x, text: $x$}
      - row: [{block: Left, role: query}, {block: Right, role: key}]
      - {id: mix, block: Mix & match}
    callouts:
      - {at: mix, text: A note that is long enough to need two lines.}
"""


@pytest.mark.parametrize("format", ["tex", "tikz", "typ", "typ-plain"])
def test_source_matches_its_snapshot(format):
    """So that a change to the emitted code is seen in review. UPDATE_SNAPSHOTS=1 rewrites them."""
    source, snapshot = output(draw(SMALL), format), SNAPSHOTS / f"{format}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_bytes(source)
    assert source.decode() == snapshot.read_text("utf-8")


def test_cetz_version_chooses_the_import():
    assert b'#import "@preview/cetz:0.4.2"' in output(draw(SMALL, "cetz_version=0.4.2"), "typ")


def test_the_first_lines_name_the_engine_and_the_packages():
    assert b"\\usepackage{tikz} and pdflatex" in output(draw(SMALL), "tikz").splitlines()[1]
    assert b"bm" in output(draw(ROOT / "specs/core/labels.yaml"), "tikz").splitlines()[1]
    assert output(draw(ROOT / "specs/core/scaled-dot-product-zh.yaml"), "tex").startswith(
        b"% !TEX program = xelatex"
    )


@pytest.mark.needs("pdflatex", "pdffonts")
@pytest.mark.parametrize(
    ("preamble", "around"),
    [
        (r"\documentclass{article}", "{}"),
        (r"\documentclass[12pt]{article}\usepackage{times}", "{}"),
        (r"\documentclass{beamer}", r"\begin{{frame}}{}\end{{frame}}"),
    ],
)
def test_a_fragment_compiles_twice_with_only_the_packages_it_names(tmp_path, preamble, around):
    drawn = draw(ROOT / "specs/core/labels.yaml", "direction=down")
    fragment = output(drawn, "tikz").decode()
    (tmp_path / "figure.tikz").write_text(fragment)
    packages = fragment.splitlines()[1].split()[2]
    body = around.format(r"\input{figure.tikz}") + "\n\n"
    (tmp_path / "paper.tex").write_text(rf"{preamble}{packages}\begin{{document}}{body * 2}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, capture_output=True)
    pdf = (tmp_path / "paper.pdf").read_bytes()
    text = "".join(pdfs.text(pdf).split())
    assert text.count('50%of#1_a{b}~^$5<s>[CLS]"q"--a//b*c*@d') == 2
    assert "Type 3" not in pdfs.font_types(pdf)


@pytest.mark.parametrize("format", ["typ-plain", pytest.param("typ", marks=pytest.mark.needs("cetz"))])
def test_a_typst_paper_can_import_the_diagram(tmp_path, format):
    drawn = draw(SMALL)
    (tmp_path / "figure.typ").write_bytes(output(drawn, format))
    (tmp_path / "paper.typ").write_text(
        '#set page(width: 400pt, height: 300pt, margin: 0pt)\n#set text(size: 20pt, style: "italic")\n'
        '#import "figure.typ": diagram\n#diagram'
    )
    paper = typst.compile(str(tmp_path / "paper.typ"))
    assert pdfs.size(paper) == (400, 300)
    assert pdfs.drift(paper, output(drawn, "pdf"))[0] < 0.1
