"""Puts many fragments into one LaTeX paper, and reads each back as a page of its own."""

import io
import os
import re
import subprocess
from functools import cache
from typing import NamedTuple

import pypdfium2

from attnfig import pipeline
from attnfig.scene import Box, Shape, Text, leaves
from tests.support import pdfs
from tests.support.figures import EXAMPLES, ROOT, draw, output

CHINESE = [ROOT / "specs/core/scaled-dot-product-zh.yaml", ROOT / "specs/weights/shaded-text.yaml"]

# Ships a box out as a page of its own size, past the class's output routine.
_SHOW = r"""
\newsavebox\shown
\ExplSyntaxOn \cs_new_eq:NN \plainshipout \tex_shipout:D
\cs_new_eq:NN \sheetwidth \tex_pagewidth:D \cs_new_eq:NN \sheetheight \tex_pageheight:D \ExplSyntaxOff
\newcommand\showfigure[1]{\sbox\shown{\input{#1}}%
  \typeout{shown \the\ReadonlyShipoutCounter\space\the\wd\shown\space\the\ht\shown\space\the\dp\shown}%
  {\hoffset=-1in \voffset=-1in \sheetwidth=\wd\shown \sheetheight=\ht\shown \plainshipout\box\shown}}
"""


class Fragment(NamedTuple):
    path: str
    """From the paper."""
    drawn: pipeline.Drawn
    packages: list[str]
    engines: list[str]


class Shown(NamedTuple):
    pdf: bytes
    width: float
    height: float
    depth: float


def write_fragment(folder, path, drawn):
    target = folder / path
    renderer = pipeline.Renderer(drawn, name=target.stem)
    source = renderer.output("tikz")
    for name, content in {target.name: source, **renderer.assets}.items():
        (target.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (target.parent / name).write_bytes(content)
    packages, engines = re.search(r"% Needs \\usepackage\{(.*)\} and (.*)", source.decode()).groups()
    return Fragment(path, drawn, packages.split(","), re.findall(r"\w+latex", engines))


def run_latex(folder, source, engine="pdflatex"):
    """The PDF and the log."""
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    options = ["-halt-on-error", "-interaction=batchmode", "-no-shell-escape"]
    result = subprocess.run([engine, *options, "paper.tex"], cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text("utf-8", "replace")
    assert result.returncode == 0, log[-2500:]
    (folder / "paper.aux").unlink()
    return (folder / "paper.pdf").read_bytes(), log


def shown_in(folder, preamble, fragments, around="@", engine="pdflatex"):
    """Each fragment as the paper sets it, and the log. The paper loads only the packages that they name."""
    packages = ",".join(dict.fromkeys(name for fragment in fragments for name in fragment.packages))
    head, _, tail = preamble.partition("\n")
    body = around.replace("@", "\n".join(rf"\showfigure{{{fragment.path}}}" for fragment in fragments))
    pdf, log = run_latex(
        folder,
        f"{head}\n\\usepackage{{{packages}}}\n{tail}{_SHOW}\\begin{{document}}\n{body}\n\\end{{document}}",
        engine,
    )
    sizes = re.findall(r"^shown (\d+) (\S+)pt (\S+)pt (\S+)pt", log, re.M)
    assert len(sizes) == len(fragments)
    shown = []
    with pypdfium2.PdfDocument(pdf) as document:
        for number, (before, *size) in enumerate(sizes):
            with pypdfium2.PdfDocument.new() as page:
                page.import_pages(document, [int(before) + number])
                page.save(output := io.BytesIO())
            shown.append(Shown(output.getvalue(), *(float(length) * 72 / 72.27 for length in size)))
    return shown, log


def strays(pdf, drawn):
    """The letters and digits that lie outside their shapes, or outside the slack that free text has."""
    homes = [
        part.widened(1.1).grown(1.5) if isinstance(part, Text) else part.box
        for part in leaves(drawn.scene.items)
        if isinstance(part, Text) or (isinstance(part, Shape) and part.label)
    ]
    inks = [(g.char, Box(*(edge / drawn.scene.unit for edge in g.ink))) for g in pdfs.glyphs(pdf)]
    return "".join(char for char, ink in inks if not any(home.contains(ink) for home in homes))


@cache
def example(spec):
    """An example, and its PDF from the embedded engine."""
    drawn = draw(spec)
    return drawn, output(drawn, "pdf")


def share_of(number, shares):
    """One of so many equal shares of the examples, or all of them with ATTNFIG_ALL_PAPERS=1."""
    specs = EXAMPLES if os.environ.get("ATTNFIG_ALL_PAPERS") else EXAMPLES[number::shares]
    return [spec for spec in specs if spec not in CHINESE]
