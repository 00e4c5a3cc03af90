"""Macros as real papers define them, and what a label makes of them."""

import re

import pytest

from attnfig.errors import Problem, Report
from attnfig.spec.macros import read_macros
from attnfig.spec.nodes import Scalar
from attnfig.text.label import expanding, parse_label

PREAMBLE = r"""% \newcommand{\commented}{x}
\usepackage{amsmath,bm}
\newcommand{\vq}{\bm{q}}   % the query, 100\% of it
\newcommand*\R{\mathbb{R}}
\newcommand{\norm}[1]{\lVert #1 \rVert}
\newcommand {\pnorm} [2] [2] {%
  \left\lVert #2 % the vector }
  \right\rVert_{#1}%
}
\providecommand{\vq}{wrong}
\providecommand{\alpha}{wrong}
\providecommand{\vk}{\bm k}
\def\inner#1#2{\langle #1, #2 \rangle}
\def\va{{\bm{a}}}
\def\1{\bm{1}}
\def\dk{d_k}
\def\mc{\mathcal}
\let\oldvec\vec
\renewcommand{\vec}[1]{\oldvec{\mathbf{#1}}}
\let\temp=\epsilon \let\epsilon\varepsilon \let\varepsilon\temp
\let\query\vq
\let\Re\relax
\DeclareMathOperator{\Re}{Re}
\DeclareMathOperator*{\best}{arg\,max}
\DeclareRobustCommand{\dm}{\ensuremath{d_{\text{model}}}\xspace}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\DeclarePairedDelimiter\ceil\lceil\rceil
\DeclarePairedDelimiterX{\kl}[2]{(}{)}{#1 \delimsize\| #2}
\makeatletter
\let\oldceil\ceil
\def\ceil{\@ifstar{\oldceil}{\oldceil*}}
\@ifundefined{vq}{\def\vq{wrong}}{}
\makeatother
\NewDocumentCommand{\E}{O{p} m}{\mathbb{E}_{#1}[#2]}
\newcommand{\method}{\textsc{FlashNet}\xspace}
\newcommand{\bert}{{\sc bert}}
\newcommand{\ours}{\method-XL}
\newcommand{\full}{\method with top-$k$ --- caf\'e~\& 5\%}
\newcommand{\term}[1]{{\bf #1}}
\newcommand{\cls}{\texttt{[CLS]}}
\newcommand{\either}{\ifmmode n\else $n$ items\fi}
\newcommand{\bx}{\mbox{\boldmath $x$}}
\newcommand{\nothing}{}
\DeclareMathAlphabet{\mathsfit}{\encodingdefault}{\sfdefault}{m}{sl}
\SetMathAlphabet{\mathsfit}{bold}{\encodingdefault}{\sfdefault}{bx}{n}
\newcommand{\tens}[1]{\bm{\mathsfit{#1}}}
\def\tA{{\tens{A}}}
\def\reta{{\textnormal{$\eta$}}}
\newcommand{\pdata}{p_{\rm{data}}}
\def\figref#1{figure~\ref{#1}}
\def\upto#1..#2;{#1-#2}
\newcommand{\red}[1]{\colorbox{red}{#1}}
\newcommand{\redq}{\red{\vq}}
\DeclareMathAlphabet{\mathodd}{U}{odd}{m}{n}
\let\ab\allowbreak
\newenvironment{aside}{\def\vq{wrong}}{}
\expandafter\def\csname odd\endcsname{x}
\iffalse \ifx\a\b\fi \def\vq{wrong} \fi
\def\ping{\pong} \def\pong{x\ping}
\def\twice#1{#1#1}
\def\bs{\textbackslash}
\def\sneak{\input{/etc/hostname}}
\def\build#1{\csname #1\endcsname}
\def\hats{^^5cinput}
\endinput
\def\vq{wrong}
"""


@pytest.fixture(scope="module")
def macros(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "macros.tex"
    path.write_text(PREAMBLE)
    return read_macros(Scalar(path), None, Report())


def label(source, macros):
    with expanding(macros):
        return parse_label(source)


def content(label):
    return [[run if isinstance(run, str) else run.body for run in line.runs] for line in label.lines]


def refusal(source, macros):
    with pytest.raises(Problem) as caught:
        label(source, macros)
    return caught.value.diagnostic


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"$\vq \in \R^d$", r"$\bm{q} \in \mathbb{R}^d$"),
        (r"$\norm{\norm\vq}$", r"$\lVert\lVert\bm q\rVert\rVert$"),
        (r"$\pnorm{x} \pnorm[\infty]y$", r"$\left\lVert x\right\rVert_2 \left\lVert y\right\rVert_\infty$"),
        (r"$\alpha \vk \query$", r"$\alpha \bm k \bm q$"),
        (r"$\inner a{\va} \1$", r"$\langle a, {\bm a}\rangle \bm 1$"),
        (r"$\frac1\dk + \sqrt\dk + x^\dk$", r"$\frac{1}{d_k} + \sqrt{d_k} + x^{d_k}$"),
        (r"$x_\mc{L}$", r"$x_\mathcal{L}$"),
        (r"$\vec x$", r"$\vec{\mathbf x}$"),
        (r"$\epsilon \varepsilon$", r"$\varepsilon \epsilon$"),
        (r"$\Re z + \best_x$", r"$\operatorname{Re} z + \operatorname*{arg\,max}_x$"),
        (r"$\abs{x} \abs*{y}$", r"$\lvert x\rvert \left\lvert y\right\rvert$"),
        (r"$\abs[\Big]{z}$", r"$\Bigl\lvert z\Bigr\rvert$"),
        (r"$\ceil{x} \ceil*{y}$", r"$\left\lceil x\right\rceil \lceil y\rceil$"),
        (r"$\kl*{p}{q}$", r"$\left(p\middle\|q\right)$"),
        (r"$\E{x} \E[q]{y}$", r"$\mathbb{E}_p[x] \mathbb{E}_q[y]$"),
        (r"$\tA \reta \pdata \bx$", r"${\bm{\mathsf A}} \eta p_{\rm{data}} \bm x$"),
        (r"$a\ab b$", "$ab$"),
        (r"\dm wide, $2\dm$", r"$d_{\text{model}}$ wide, $2d_{\text{model}}$"),
        (r"$\text{of \dm}$", r"${\text{of }{d_{\text{model}}}}$"),
        (r"\method{} and \method is \method\ too", "FlashNet and FlashNet is FlashNet too"),
        (r"\bert, \ours\nothing{}.", "BERT, FlashNet-XL."),
        (r"\full", "FlashNet with top-$k$ — café\xa0& 5%"),
        (r"$y_\method$", r"$y_{\text{FlashNet}}$"),
        (r"\term{new $x$ word} \cls", r"$\textbf{new}$ $x$ $\textbf{word}$ $\texttt{[CLS]}$"),
        (r"\either, $\either$", "$n$ items, $n$"),
        (r"\vq and \dk", r"$\bm q$ and $d_k$"),
        ("\\method a_b {c} -- 5% \\$1 \\other\nnext", "FlashNet a_b {c} -- 5% \\$1 \\other\nnext"),
        (r"\bs{}input{x}", r"\input{x}"),
    ],
)
def test_a_label_means_what_tex_would_make_of_it(macros, typed, meant):
    found = label(typed, macros)
    assert content(found) == content(parse_label(meant))
    assert content(parse_label(found.source)) == content(found)


def line_of(name):
    lines = enumerate(PREAMBLE.splitlines(), 1)
    return next(n for n, line in lines if re.search(rf"(def|command\{{|Alphabet\{{)\\{name}\b", line))


@pytest.mark.parametrize(
    ("typed", "names", "reason"),
    [
        (r"see \figref{a}", ["figref"], r"\ref is not allowed"),
        (r"$\upto 1..2;$", ["upto"], "delimited"),
        (r"$x + \redq$", ["redq", "red"], r"\colorbox is not allowed"),
        (r"$\mathodd{A}$", ["mathodd"], "no alphabet"),
        (r"$\norm$", ["norm"], "needs 1 argument"),
        (r"$\ping$", ["ping"], r"\ping -> \pong -> \ping"),
        (r"$\twice\twice$", ["twice"], "limit"),
        ("$" + r"\twice{" * 40 + "x" + "}" * 40 + "$", ["twice"], "limit"),
        ("$" + r"\vq" * 400 + "$", ["vq"], "limit"),
        (r"$\sneak$", ["sneak"], r"\input is not allowed"),
        (r"\sneak", ["sneak"], r"\input is not allowed"),
        (r"$\text{\sneak}$", ["sneak"], r"\input is not allowed"),
        (r"$\build{input}$", ["build"], r"\csname is not allowed"),
        (r"$\hats$", ["hats"], "needs an argument"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_macro_that_cannot_be_set_is_named_with_its_place(macros, typed, names, reason):
    found = refusal(typed, macros)
    assert reason in found.message
    for name in names:
        assert re.search(rf"\\{name} \(\S*macros.tex:{line_of(name)}\)", f"{found.message} {found.hint}")


@pytest.mark.parametrize(
    "typed", [r"$\norm{\input{x}}$", r"\term{\input{x}}", r"$\vq \def\a{b}$", r"$\commented$", r"$\bs input$"]
)
def test_the_allow_list_still_applies(macros, typed):
    assert "is not allowed" in refusal(typed, macros).message


@pytest.mark.parametrize("typed", [r"$\normm{x}$", r"$\vq + \normm{x}$"])
def test_a_misspelt_macro_gets_a_hint(macros, typed):
    assert refusal(typed, macros).hint == r"did you mean \norm?"


def test_macros_end_with_their_block(macros):
    label(r"$\vq$", macros)
    with pytest.raises(Problem):
        parse_label(r"$\vq$")
