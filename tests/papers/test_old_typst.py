"""The emitted Typst on older versions: the same picture as on the embedded one, or a plain message."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import typst
from PIL import ImageFilter

from attnfig.engines.embedded import font_set
from tests.support import pdfs
from tests.support.figures import ROOT, draw, output
from tests.support.tools import OLD_TYPSTS

pytestmark = pytest.mark.slow

OLD = [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("typst-0.13", "typst-0.14")]
FORMATS = ["typ-plain", pytest.param("typ", marks=pytest.mark.needs("cetz"))]
STARTERS = sorted((ROOT / "src/attnfig/diagrams/starters").glob("*.yaml"))
FORMULAS = r"""
\mathrm{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V
\begin{pmatrix} a & b \\ c & d \end{pmatrix} \begin{cases} 0 & j \le i \\ -\infty & \text{else}\end{cases}
\Big( x \Big) \widehat{xyz} \displaystyle\sum_i \xrightarrow{abc}
\left\langle \dfrac ab \middle| c \right\rangle \left/ \dfrac ab \right\uparrow \Bigg\|
\left[\dfrac ab\right]_i^2
{a + b = c} \boxed{x + 1} \underbrace{a+b+c}_{n} \overrightarrow{h_t} \smash{y}
\sum_{j=1}^n \alpha_{ij} v_j \sqrt{d_{\text{model}}} K^\intercal \hat{i} \hat\imath
\texttt{[CLS]} \text{ query } \mathit{jpg} \max(0, x) \log_2 n \operatorname{sg}(x)
a \oplus b \otimes c \odot d \ominus e \oslash f \bigoplus \bigotimes \bigodot \langle g \rangle
\emptyset \varnothing \mathscr{F} \mathscr{L} a \vcentcolon= b \Coloneqq c
\left[\begin{array}{l|cr} 1 & 22 & 3 \\ \hline 444 & 5 & 666 \end{array}\right]
""".strip().splitlines()


def figure(formula):
    return draw(json.dumps({"kind": "flow", "stack": [{"block": f"${formula}$"}]}))


def run_old(name, path):
    """Compiles in another process, since one process can load only one version."""
    code = "import sys, typst; typst.compile(sys.argv[1], output=sys.argv[2])"
    command = [sys.executable, "-c", code, path, path.with_suffix(".pdf")]
    environment = {**os.environ, "PYTHONPATH": str(OLD_TYPSTS[name])}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def stray_pixels(one, other):
    """How many pixels of either picture are much darker than anything within 1 pt of them in the other."""
    assert one.size == other.size
    grays = [picture.convert("L") for picture in (one, other)]
    near = [np.array(gray.filter(ImageFilter.MinFilter(5)), int) for gray in reversed(grays)]
    return sum(int((darkest - np.array(gray) > 100).sum()) for gray, darkest in zip(grays, near, strict=True))


def differing(name, folder, figures, format):
    paper = "#set page(width: auto, height: auto, margin: 0pt)\n"
    for n, drawn in enumerate(figures.values()):
        (folder / f"{n}.typ").write_bytes(output(drawn, format))
        paper += f'#import "{n}.typ": diagram\n#page(diagram)\n'
    (path := folder / "paper.typ").write_text(paper)
    result = run_old(name, path)
    assert result.returncode == 0, result.stderr
    both = path.with_suffix(".pdf").read_bytes(), typst.compile(str(path), font_paths=font_set(True))
    counts = {key: stray_pixels(*(pdfs.pixels(pdf, n) for pdf in both)) for n, key in enumerate(figures)}
    return {key: count for key, count in counts.items() if count}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", OLD)
def test_maths_looks_the_same(tmp_path, name, format):
    assert differing(name, tmp_path, {formula: figure(formula) for formula in FORMULAS}, format) == {}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", OLD)
def test_every_starter_looks_the_same(tmp_path, name, format):
    assert differing(name, tmp_path, {spec.stem: draw(spec) for spec in STARTERS}, format) == {}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("name", "formula", "message"),
    [
        pytest.param(name, formula, message, marks=pytest.mark.needs(name))
        for name, formula, message in [
            ("typst-0.12", " ".join(FORMULAS), "this figure needs Typst 0.13 or later, and this is 0.12"),
            ("typst-0.13", r"\begin{array}{|c|} a \end{array}", "array in this figure needs Typst 0.14"),
            ("typst-0.14", r"\circledS", "circled S in this figure needs Typst 0.15"),
        ]
    ],
    ids=["too-old", "outer-rules", "circled-s"],
)
def test_what_a_version_cannot_draw_stops_it_with_a_message(tmp_path, name, formula, message, format):
    (path := tmp_path / "figure.typ").write_bytes(output(figure(formula), format))
    result = run_old(name, path)
    assert result.returncode
    assert message in result.stderr
