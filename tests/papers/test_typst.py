"""Typst source, imported into papers that have settings of their own."""

import json

import pytest
import typst

from attnfig.engines.embedded import font_set
from tests.support import pdfs
from tests.support.figures import ROOT, draw, output
from tests.support.papers import example, share_of

pytestmark = pytest.mark.slow

FORMATS = ["typ-plain", pytest.param("typ", marks=pytest.mark.needs("cetz"))]
OPINIONS = """
#set text(
  font: "DejaVu Sans Mono", size: 17pt, fill: red, style: "italic", weight: 700, lang: "de", region: "ch",
  dir: rtl, hyphenate: true,
  stroke: 0.3pt, tracking: 1pt, spacing: 200%, top-edge: "ascender", bottom-edge: "descender",
  number-type: "old-style", slashed-zero: true, fractions: true, kerning: false, ligatures: false,
)
#set par(justify: true, leading: 2em, spacing: 3em, first-line-indent: 2em)
#set block(inset: 4pt, outset: 1pt)
#set smartquote(alternative: true)
#set box(fill: yellow, stroke: blue, inset: 2pt, outset: 1pt, clip: true, baseline: 3pt)
#set rect(fill: red, stroke: 3pt, inset: 9pt, radius: 5pt, outset: 2pt)
#set ellipse(fill: red, stroke: 3pt, outset: 2pt)
#set curve(fill: red, stroke: (thickness: 3pt, dash: "dashed", cap: "round", join: "round"))
#set polygon(stroke: 3pt)
#set image(fit: "contain")
#set rotate(reflow: true, origin: top + left)
#set math.equation(numbering: "(1)")
#set math.mat(delim: "[", gap: 2em, align: right)
#set math.frac(style: "skewed")
#set math.lr(size: 150%)
#set math.accent(size: 150%)
#show math.equation: set text(font: "Libertinus Serif", size: 1.4em, fill: green, weight: 700)
#show math.equation.where(block: false): box
#show math.equation: it => text(fill: purple, size: 1.3em, it)
#show emph: set text(fill: green)
"""
TEXTS = [
    """it's "quoted" -- office 1/2 10 α""",
    r"$\frac{a}{b} + \hat{x}_i^2 \left(y\right) \text{and}$",
    r"$\begin{pmatrix} a & bb \\ cc & d \end{pmatrix}$",
]
HARD = json.dumps(
    {
        "kind": "flow",
        "title": "Bold $x^2$",
        "stack": [*({"block": text} for text in TEXTS), {"op": "add"}],
        "callouts": [{"at": "add", "text": "A note that is long enough to need two lines."}],
    },
    ensure_ascii=False,
)


def compiled(folder, figures, format, before, body):
    imports = ""
    for n, drawn in enumerate(figures):
        (folder / f"{n}.typ").write_bytes(output(drawn, format))
        imports += f'#import "{n}.typ": diagram as d{n}\n'
    (folder / "paper.typ").write_text(before + imports + body, encoding="utf-8")
    return typst.compile(str(folder / "paper.typ"), font_paths=font_set(True))


@pytest.mark.parametrize("format", FORMATS)
def test_a_papers_settings_do_not_reach_into_a_figure(tmp_path, format):
    # CeTZ takes up to a second for each.
    specs = share_of(0, 2 if format == "typ-plain" else 20)
    figures = [draw(HARD), draw("{kind: flow, stack: [{block: ε}]}"), *(example(spec)[0] for spec in specs)]
    page = "#set page(width: auto, height: auto, margin: 0pt)\n"
    body = "#pagebreak()".join(f"#block(inset: 0pt, d{n})" for n in range(len(figures)))
    calm = compiled(tmp_path, figures, format, page, body)
    loud = compiled(tmp_path, figures, format, page + OPINIONS, body)
    names = ["hard", "epsilon", *(spec.stem for spec in specs)]
    assert [name for n, name in enumerate(names) if pdfs.pixels(calm, n) != pdfs.pixels(loud, n)] == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_figure_changes_nothing_in_the_paper(tmp_path, format):
    """The page is the same as with an empty box of the figure's size, also within a line."""
    figures = [draw(HARD, "font_size=5"), example(ROOT / "specs/weights/padded.yaml")[0]]
    before = '#set page(paper: "a5", numbering: "1")\n#set text(13pt, lang: "fr")\n#set par(justify: true)\n'
    body = (
        'Before "it" $a/b$ @0 and @1 after "it" $(a/b)$ #lorem(20)\n#figure(@0, caption: [A $x$])\n#lorem(9)'
    )
    with_figures, with_boxes = body, body
    for n, drawn in enumerate(figures):
        width, height = (
            round(side, 2) * drawn.scene.unit for side in (drawn.scene.width, drawn.scene.height)
        )
        for old, mark in ((f"(@{n}", "("), (f"@{n}", "#")):
            with_figures = with_figures.replace(old, f"{mark}hide(d{n})")
            with_boxes = with_boxes.replace(old, f"{mark}box(width: {width}pt, height: {height}pt)")
    one, other = (compiled(tmp_path, figures, format, before, text) for text in (with_figures, with_boxes))
    assert pdfs.size(one) == pdfs.size(other) == pytest.approx((419.53, 595.28), abs=0.01)
    assert pdfs.drift(one, other)[0] < 0.01


@pytest.mark.parametrize("format", FORMATS)
def test_a_review_copy_does_not_number_the_labels(tmp_path, format):
    before = '#set par.line(numbering: "1")\n'
    pdf = compiled(tmp_path, [draw("kind: scaled-dot-product")], format, before, "One\n#figure(d0)\nTwo")
    numbers = [word for word in pdfs.text(pdf).split() if word.isdigit()]
    assert 2 <= len(numbers) <= 3
