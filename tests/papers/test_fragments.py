"""TikZ fragments inside real document classes.

All examples take half a minute in one paper, so each paper sets a share of them, and all set the hard cases.
"""

import json
import re
import unicodedata
from collections import Counter

import pytest

from tests.support import pdfs
from tests.support.figures import ROOT, draw, output
from tests.support.papers import CHINESE, example, run_latex, share_of, shown_in, strays, write_fragment

pytestmark = [pytest.mark.slow, pytest.mark.needs("pdflatex", "pdffonts")]

IN_FIGURE = r"\begin{figure}\centering @\end{figure}"
# The class, its language, what the fragments stand in, and the font that they must take.
PAPERS = {
    "article": (r"\documentclass[12pt]{article}", "english", IN_FIGURE, "CMR10"),
    "beamer": (r"\documentclass{beamer}", "spanish", r"\begin{frame}{Title}@\end{frame}", "CMSS10"),
    "IEEEtran": (r"\documentclass[conference]{IEEEtran}", "french", IN_FIGURE, "NimbusRom"),
    # acmart falls back on Computer Modern where Libertine is not installed.
    "acmart": (r"\documentclass[sigconf]{acmart}", "ngerman", IN_FIGURE, "Libertine|CMR10"),
    "llncs": (r"\documentclass{llncs}", "spanish", IN_FIGURE, "CMR10"),
}
TEXTS = [
    'a:b;c!d?e "a "s <<x>> <s> a->b 1.5 50% a|b it\'s ~n',
    r"$0.25 + \max_i x_i < 1, \; a:b; n! \; 5\%$",
    r"two lines: one" + "\n" + r"$\mathbb{R}^d$ \$5 $\texttt{a\_b} \textsf{c}$",
    r"$\begin{pmatrix} a & b \\ c & d \end{pmatrix}$",
    "Größe café α → ×",
]
HARD = json.dumps(
    {
        "kind": "flow",
        "title": "A bold_title",
        "stack": [{"id": f"n{n}", "block": text} for n, text in enumerate(TEXTS)] + [{"op": "add"}],
        "wires": [{"from": "n0", "to": "n3", "dashed": True}],
        "callouts": [{"at": "n1", "text": "A note that is long enough to need two lines."}],
    },
    ensure_ascii=False,
)
PLAIN = "kind: scaled-dot-product"
IMAGES = ROOT / "specs/weights/overlay.yaml"


def letters(pdf):
    """Without their accents, which some fonts set as glyphs of their own."""
    return Counter(unicodedata.normalize("NFD", glyph.char)[0] for glyph in pdfs.glyphs(pdf))


def signs(pdf):
    """All that is printed, in order. How accents and tall brackets read back depends on the font."""
    return re.sub(r"[^!-~]|[()]", "", unicodedata.normalize("NFKC", pdfs.text(pdf)))


def assert_as_drawn(fragments, shown, references):
    faults = {}
    for fragment, page, reference in zip(fragments, shown, references, strict=True):
        scene = fragment.drawn.scene
        size = (scene.width * scene.unit, scene.height * scene.unit, 0)
        ours, theirs = letters(reference), letters(page.pdf)
        found = {
            "size": page[1:] != pytest.approx(size, abs=0.04) and page[1:],
            "outside": strays(page.pdf, fragment.drawn),
            "letters": (ours - theirs) + (theirs - ours),
        }
        faults |= {(fragment.path, name): fault for name, fault in found.items() if fault}
    assert not faults


@pytest.fixture(scope="module")
def hard():
    drawn = draw(HARD)
    return drawn, output(drawn, "pdf"), output(drawn, "pdf", "pdflatex")


@pytest.mark.parametrize("name", PAPERS)
def test_fragments_keep_their_size_and_their_words_in_any_class(tmp_path, hard, name):
    head, language, around, font = PAPERS[name]
    plain = draw(PLAIN)
    figures = [hard[:2], (plain, output(plain, "pdf")), hard[:2], example(IMAGES)]
    figures += map(example, share_of(list(PAPERS).index(name), len(PAPERS)))
    fragments = [write_fragment(tmp_path, f"figures/{n}.tikz", d) for n, (d, _) in enumerate(figures)]
    fragments[2] = fragments[0]
    assert all("pdflatex" in fragment.engines for fragment in fragments)
    shown, log = shown_in(tmp_path, f"{head}\n\\usepackage[{language}]{{babel}}", fragments, around)
    assert_as_drawn(fragments, shown, [pdf for _, pdf in figures])
    assert signs(shown[0].pdf) == signs(shown[2].pdf) == signs(hard[2])
    assert not re.findall("Missing character.*|Overfull.*", log)
    assert re.search(font, " ".join(pdfs.font_names(shown[1].pdf)))
    assert "Type 3" not in pdfs.font_types(shown[0].pdf)


@pytest.mark.needs("cjk", "xelatex")
@pytest.mark.parametrize("name", PAPERS)
def test_fragments_that_name_a_unicode_engine(tmp_path, hard, name):
    head, language, around, _ = PAPERS[name]
    figures = [*map(example, CHINESE), hard[:2]]
    fragments = [write_fragment(tmp_path, f"{n}.tikz", d) for n, (d, _) in enumerate(figures)]
    assert fragments[0].engines == fragments[1].engines == ["xelatex", "lualatex"]
    preamble = f"{head}\n\\usepackage[{language}]{{babel}}"
    shown, log = shown_in(tmp_path, preamble, [*fragments, fragments[0]], around, "xelatex")
    assert_as_drawn([*fragments, fragments[0]], shown, [pdf for _, pdf in (*figures, figures[0])])
    assert signs(shown[2].pdf) == signs(hard[2])
    assert not re.findall("Missing character.*", log)


@pytest.mark.needs("lualatex")
def test_french_adds_no_space_under_lualatex(tmp_path, hard):
    preamble = "\\documentclass{article}\n\\usepackage[french]{babel}"
    (page,), _ = shown_in(
        tmp_path, preamble, [write_fragment(tmp_path, "a.tikz", hard[0])], engine="lualatex"
    )
    assert pdfs.drift(page.pdf, hard[2])[0] < 0.5


OPINIONS = r"""
\usepackage{shortvrb,setspace,microtype}\usetikzlibrary{babel,arrows.meta}\onehalfspacing
\tikzset{
  every picture/.style={scale=2, thick, red, baseline=1cm}, every scope/.style={xshift=1cm, opacity=0.2},
  every node/.style={draw, fill=yellow, font=\Huge}, every path/.style={double, ->},
  every rectangle node/.style={draw=red}, every circle node/.style={fill=red},
  every circle/.style={radius=1cm},
  every text node part/.style={font=\bfseries}, font=\Large, node font=\itshape, text width=4cm, align=right,
  minimum size=2cm, anchor=west, circle, >=Latex, ->, shorten >=3pt, rounded corners=6pt, inner sep=1cm,
  block/.style={fill=red}, wire/.style={ultra thick}, plain/.style={draw}}
\definecolor{ink}{rgb}{1,0,0}\setkeys{Gin}{width=\linewidth, keepaspectratio}\graphicspath{{other/}}
\renewcommand\arraystretch{2}\arraycolsep=1pt \mathsurround=3pt \newcommand\row{r}\newcommand\assets{a}
\AtBeginDocument{\MakeShortVerb{\|}}
"""


def test_a_papers_own_settings_change_nothing(tmp_path, hard):
    specs = ("weights/inline.yaml", "computed/vector-field.yaml", "computed/mask-long.yaml")
    figures = [hard[0], *(example(ROOT / "specs" / spec)[0] for spec in specs)]
    fragments = [write_fragment(tmp_path, f"my figs/é_{n} b.tikz", drawn) for n, drawn in enumerate(figures)]
    calm, _ = shown_in(tmp_path, r"\documentclass{article}", fragments)
    around = r"{\Large\bfseries\itshape\boldmath\color{blue}\spaceskip=9pt @}"
    loud, _ = shown_in(tmp_path, "\\documentclass{article}\n" + OPINIONS, fragments, around)
    for one, other in zip(calm, loud, strict=True):
        assert one[1:] == other[1:]
        assert pdfs.pixels(one.pdf) == pdfs.pixels(other.pdf)


PROBE = r"""
\definecolor{ink}{rgb}{1,0,0}\newcommand\assets{mine}\newcommand\row{mine}
\tikzset{block/.style={draw}, every picture/.style={thick}, every node/.style={blue}}
\newcommand\probe{{\sbox0{\tikz\draw (0,0) -- (n1.north east) node[block] {$x$ a. b:};}%
  \typeout{probe \the\wd0 \the\ht0 \fontname\font\the\baselineskip\the\scriptspace\the\everymath\the\dimen0
    \encodingdefault\rmdefault\arraystretch\assets\row\meaning\cells\meaning\do\the\catcode`;\the\catcode`"
    \the\sfcode`.\expandafter\meaning\csname\string\color@ink\endcsname
    \expandafter\meaning\csname\string\color@block\endcsname \pgfkeysvalueof{/tikz/name prefix}%
    \pgfkeysifdefined{/tikz/wire/.@cmd}{wire}{}\the\currentgrouplevel}}}
"""


def test_a_fragment_leaks_nothing(tmp_path, hard, monkeypatch):
    monkeypatch.setenv("max_print_line", "10000")
    write_fragment(tmp_path, "a.tikz", hard[0])
    write_fragment(tmp_path, "b.tikz", example(IMAGES)[0])
    _, log = run_latex(
        tmp_path,
        r"\documentclass{article}\usepackage{tikz,amsmath,amsfonts}\usepackage[french,ngerman]{babel}"
        + PROBE
        + r"\begin{document}\tikz\node (n1) at (1,2) {mine};\par\dimen0=1pt \probe"
        + r"\input{a.tikz}\input{b.tikz}\probe\end{document}",
    )
    before, after = re.findall("^probe.*", log, re.M)
    assert before == after


def test_a_figure_as_wide_as_the_column_does_not_stick_out(tmp_path):
    drawn = draw(ROOT / "specs/weights/bert-heatmap.yaml", "width=252pt", "font_size=7.77")
    assert drawn.scene.width * drawn.scene.unit * 72.27 / 72 > 251
    write_fragment(tmp_path, "a.tikz", drawn)
    body = "Text.\n\n\\input{a.tikz}\n\n\\begin{figure}\n\\input{a.tikz}\n\\caption{A}\\end{figure}"
    _, log = run_latex(
        tmp_path, rf"\documentclass{{IEEEtran}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    assert "Overfull" not in log


@pytest.mark.needs("times")
def test_labels_measured_in_times_still_fit_in_a_wider_font(tmp_path):
    specs = ("architecture/parallel-block.yaml", "core/scaled-dot-product-callouts.yaml")
    fragments = [
        write_fragment(tmp_path, f"{n}.tikz", draw(ROOT / "specs" / s, "font=times"))
        for n, s in enumerate(specs)
    ]
    for package, font in (
        ("", "CMR9"),
        (r"\usepackage{times}", "NimbusRom"),
        (r"\usepackage{bookman}", "Bookman"),
    ):
        shown, _ = shown_in(tmp_path, "\\documentclass{article}\n" + package, fragments)
        for fragment, page in zip(fragments, shown, strict=True):
            assert font in " ".join(pdfs.font_names(page.pdf))
            assert not strays(page.pdf, fragment.drawn)


@pytest.mark.parametrize(
    "engine", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("xelatex", "lualatex")]
)
def test_bold_symbols_print_in_a_paper_with_unicode_math(tmp_path, engine):
    drawn = draw(r"{kind: flow, stack: [{block: '$\bm{q} + \boldsymbol{\theta}_i + \mathbf{k}$'}]}")
    preamble = r"\documentclass{article}\usepackage{unicode-math}"
    (page,), log = shown_in(tmp_path, preamble, [write_fragment(tmp_path, "a.tikz", drawn)], engine=engine)
    assert sorted(letters(page.pdf)) == ["i", "k", "q", "θ"]
    assert "Missing character" not in log
