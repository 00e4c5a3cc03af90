"""Maths compiles in every engine, and LaTeX and Typst put it in the same place.

Lengths are points at the printed size of 8 pt. Each formula is one page, followed by a marker that shows its
width. `pytest -s` prints the figures that docs/maths.md quotes.
"""

import math
import random
import re
import statistics
import subprocess
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pypdfium2
import pytest
import typst

from attnfig.backends import tex_math
from attnfig.backends.typst_math import writer
from attnfig.backends.typst_math.prelude import SETUP
from attnfig.text.maths import MathError, commands, parse
from attnfig.text.maths.nesting import MAX_REPEATED
from attnfig.text.maths.scanner import MAX_DEPTH
from attnfig.text.maths.symbols import CHARACTERS, COMMANDS, DELIMITERS

BASIC = (Path(__file__).parents[1] / "data" / "maths.txt").read_text(encoding="utf-8").splitlines()

PAPERS = r"""
\vec e_{j}^{\,\prime}
\alpha_{1j} = 0.05
\operatorname{softmax}(\bm{q}^\top \mathbf{k}_j / \tau)
Z \in \mathbb{R}^{n \times d_v}
O(n\sqrt{n})
\sum
\mathrm{Attention}(Q, K, V) = \mathrm{softmax}\left(\frac{QK^T}{\sqrt{d_k}}\right)V
\mathrm{MultiHead}(Q,K,V) = \mathrm{Concat}(\mathrm{head}_1, \dots, \mathrm{head}_h)W^O
\text{head}_i = \text{Attention}(QW_i^Q, KW_i^K, VW_i^V)
W_i^Q \in \mathbb{R}^{d_{\text{model}} \times d_k}
\mathrm{FFN}(x) = \max(0, xW_1 + b_1)W_2 + b_2
PE_{(pos,2i)} = \sin(pos / 10000^{2i/d_{\text{model}}})
\mathrm{LayerNorm}(x + \mathrm{Sublayer}(x))
\alpha_{ij} = \frac{\exp(e_{ij})}{\sum_{k=1}^{T_x} \exp(e_{ik})}
c_i = \sum_{j=1}^{T_x} \alpha_{ij} h_j
e_{ij} = v_a^\top \tanh(W_a s_{i-1} + U_a h_j)
\vec{h}'_i = \sigma\Big(\sum_{j \in \mathcal{N}_i} \alpha_{ij} \mathbf{W} \vec{h}_j\Big)
\operatorname{LeakyReLU}\big(\vec{a}^T [W h_i \,\|\, W h_j]\big)
\langle f_q(x_m, m), f_k(x_n, n) \rangle = g(x_m, x_n, m - n)
\begin{pmatrix} \cos m\theta & -\sin m\theta \\ \sin m\theta & \cos m\theta \end{pmatrix}
\phi(Q)\left(\phi(K)^\top V\right)
\mathcal{L} = -\sum_t \log p_\theta(x_t \mid x_{<t})
\mathbb{E}_{x \sim p}\left[\|f(x) - y\|_2^2\right]
D_{\mathrm{KL}}(p \,\|\, q)
\hat{y} = \operatorname*{arg\,max}_{y} P(y \mid x)
{\bf z}_0 = [{\bf x}_\text{class}; {\bf x}_p^1 {\bf E}; \cdots; {\bf x}_p^N {\bf E}] + {\bf E}_{pos}
m^{\text{new}} = \max(m, \tilde m), \quad \ell \leftarrow e^{m - m^{\text{new}}} \ell
\frac{x - \mu}{\sqrt{\sigma^2 + \epsilon}} \odot \gamma + \beta
W_0 + \Delta W = W_0 + BA, \; r \ll \min(d, k)
q_i k_j^\top - m \cdot |i - j|
\mathbb{1}[j \le i]
M_{ij} = \begin{cases} 0 & \text{if } j \le i \\ -\infty & \text{otherwise} \end{cases}
\frac{x - \mu}{\sqrt{\sigma^2 + \epsilon}}
\frac{e^{s_i}}{\sum_j e^{s_j}}
\sqrt{d_{\text{model}}}
\overrightarrow{h_t}; \overleftarrow{h_t}
K^\intercal / \sqrt{d_h}
""".strip().splitlines()

CONSTRUCTS = r"""
\displaystyle \sum_{j=1}^{n} \frac{e^{s_j}}{Z}
\dfrac{\partial L}{\partial W} \tfrac12
\binom{n}{k} \dbinom{n}{2}
x \xrightarrow{\text{softmax}} y \xleftarrow[b]{a} z
a \overset{\text{def}}{=} b \stackrel{f}{\to} c \underset{x}{\min} f
\overbrace{q \cdot k}^{\text{score}} + \underbrace{b}_{\text{bias}}
\underline{x} \overrightarrow{h_t} \overleftarrow{h_t} \overleftrightarrow{AB}
a \not\in B \not\subset C \not\equiv D \neq E
\bigl( \Bigl[ \biggl\{ \Biggl\langle x \Biggr\rangle \biggr\} \Bigr] \bigr)
\left\{ x \middle| \frac{x}{2} > 0 \right\}
\left. \frac{df}{dx} \right|_{x=0}
\sum\limits_{\substack{i < n \\ j \ne i}} x_{i_j}
a \bmod b \equiv c \pmod{n}
\mathscr{F} \mathfrak{g} \mathsf{Q} \mathit{diff} \mathbb{abk2}
y \coloneqq \llbracket x \rrbracket \left\llbracket \frac ab \right\rrbracket
a \phantom{bb} c \hphantom{x} \vphantom{\int} \smash{y} \boxed{x + 1}
\begin{bmatrix} 1 & \cdots & 0 \\ \vdots & \ddots & \vdots \\ 0 & \cdots & 1 \end{bmatrix}
\left(\begin{smallmatrix} a & b \\ c & d \end{smallmatrix}\right)
\begin{Vmatrix} a \\ b \end{Vmatrix} \begin{vmatrix} a & b \end{vmatrix} \begin{Bmatrix} a \\ b \end{Bmatrix}
\left[\begin{array}{l|cr} 1 & 22 & 3 \\ \hline 444 & 5 & 666 \end{array}\right]
\begin{aligned} q &= W_Q x \\ k_j &= W_K x_j + b \end{aligned}
\texttt{[CLS]} \textsf{ sans } \textit{it} \text{ for $x$ in } x_{\textbf{ab}}
α × β → γ ≤ ℝ² x₁
\sqrt[3]{x + 1} \sqrt{\frac{a}{b}} \int_0^1 f(x)\,dx
(x_i + y)^2 (a + b)_i \left(x_j\right)^2 \left(\frac ab\right)_i
f\colon X \to Y \iff -a = +b, {-}1, 5!
\bar h \dot x \ddot x \check a \breve a \acute a \grave a \mathring a
\hat{\imath} \widetilde{AB} \hat W \hat{\bm\theta}
\mathrm{d\_model} A^\dagger K^\intercal 30^\circ \emptyset \varnothing
e^{\left(\frac{a}{b}\right)} e^{-\log(x)} x^{\frac{1}{2}} h_{1,\dots,n}
\lfloor n/2 \rfloor \lceil \log_2 n \rceil \lim_{n \to \infty} a_n
x_{\textbf{ab}}
x_{\textit{abc}} x_{\mathbf{abc}} x_{\mathit{abc}}
\vec h \vec{W} \vec{\bm h} \vec f \hat{d} \bar{k} \hat{A} \tilde{\mathbf{A}} \hat{\mathcal L}
\mathbb{abk2} \mathbb{1}
\overrightarrow{h_t} \overleftrightarrow{AB} \underrightarrow{abc} \underleftarrow{x}
x \xrightarrow{\text{softmax}} y \xRightarrow{a} \xmapsto{f} \xleftrightarrow{abc} z
\sum\limits_{\substack{i < n \\ j \ne i}} x_{i_j}
\smash{y} \underbrace{a+b+c+d}_{n} \overbrace{x}
\mathrm{W}_q \mathrm{P}_i \mathrm{V}_i \mathsf{W}_i
\left(x_j\right)^2 \left(x\right)_j \left\langle a \right\rangle \left|x\right| \left\|x\right\|
x \not\sim y \not\to z \not a \nleqq
y := x \coloneqq z
\mathop{x}_a \mathop{E}\limits_{x} \mathbin{\|} a \mathrel{R} b
{\scriptstyle a + b} \textstyle c
\text{Q\&A: "x" 50\% \#1} \mathbf{W_q x + 1}
\begin{array}{|c|c|} \hline a & b \\ \hline \end{array} x
\begin{gathered} a \\ b + c \end{gathered} \dddot x
|x| + |y| = \big| z \big| \bigm| w
\int_a^b \iint_D \oint \prod_i \bigoplus_i \bigcup_{i=1}^n
""".strip().splitlines()

SYMBOLS = ["\\" + name for name in COMMANDS] + [char for char in CHARACTERS if not char.isalnum()]
CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ALPHABETS = [
    rf"{outer}{{\{name}{{{letters}}}}}"
    for outer in ("", r"\bm")
    for name in commands.ALPHABETS
    for letters in (CAPITALS, CAPITALS.lower(), r"0123456789\Gamma\alpha")
    if not (letters.islower() and name in ("mathcal", "mathscr"))
]
OTHERS = [
    *("\\" + name for name in (*commands.MACROS, *commands.NAMES)),
    *(f"\\{name}" + "{x}" * count for name, count in commands.ARITY.items()),
    *(f"\\left{char} \\dfrac ab \\right{char}" for char in DELIMITERS - set("{}\\")),
    *(f"\\not\\{name}" for name, symbol in COMMANDS.items() if symbol.atom == "rel"),
]
EVERYTHING = BASIC + PAPERS + CONSTRUCTS + SYMBOLS + ALPHABETS + OTHERS
PACKED = [" ".join(EVERYTHING[start : start + 8]) for start in range(0, len(EVERYTHING), 8)]

LATIN_MODERN = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
# 10 TeX points, scaled by 0.803, are 8 of Typst's.
PAGE = (
    r"\pdfpagewidth=400bp \pdfpageheight=100bp \hoffset=-1in \voffset=-1in"
    r"\setbox0\hbox{\kern20bp\scalebox{0.803}{$@$X}}\ht0=50bp \shipout\box0"
)
ESCAPES = {char: rf"{{\char{ord(char)}}}" for char in "#$%&_{}\\~^"}


def tex(source: str, packages: set[str] | None = None) -> str:
    def escape(text: str) -> str:
        return "".join(ESCAPES.get(char, char) for char in text)

    return tex_math.render(parse(source), escape, set() if packages is None else packages)


def typ(source: str) -> str:
    return writer.render(parse(source), {})


def run_latex(
    folder: Path, sources: Iterable[str], page: str, preamble: str = LATIN_MODERN, engine: str = "pdflatex"
) -> bytes:
    """Compile `page` once for each formula, which replaces its @."""
    packages: set[str] = set()
    pages = [page.replace("@", tex(source, packages)) for source in sources]
    lines = [
        "" if "documentclass" in preamble else r"\documentclass{article}",
        preamble,
        *(rf"\usepackage{{{name}}}" for name in ("tikz", *sorted(packages))),
        r"\begin{document}" + tex_math.SETUP,
        *pages,
        r"\end{document}",
    ]
    (folder / "maths.tex").write_text("\n".join(lines), encoding="utf-8")
    command = [engine, "-no-shell-escape", "-halt-on-error", "-interaction=batchmode", "maths.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    log = (folder / "maths.log").read_text(encoding="utf-8", errors="replace")
    assert result.returncode == 0, log[log.find("\n!") :][:1500]
    assert not re.findall(r"Missing character.*|.*invalid in math mode.*|\S+\.\d+pk", log)
    return (folder / "maths.pdf").read_bytes()


@cache
def embedded_fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def run_typst(sources: Iterable[str], font: str = "New Computer Modern", fill: str = "black") -> bytes:
    """A page for each formula. PDF/A makes a missing glyph an error."""
    helpers: dict[str, str] = {}
    bodies = [writer.render(parse(source), helpers) for source in sources]
    lines = [
        "set document(date: datetime(year: 2000, month: 1, day: 1))",
        "set page(width: 400pt, height: 100pt, margin: 0pt)",
        f'let fonts = ("{font}",)',
        f"set text(font: fonts, size: 8pt, fallback: false, fill: {fill})",
        'show math.equation: set text(font: ("New Computer Modern Math", ..fonts), weight: 400)',
        *SETUP,
        *helpers.values(),
        # Like a label, the line takes no room.
        "let line(body) = place(dx: 20pt, dy: -450pt, "
        "box(width: 9000pt, height: 1000pt, box(height: 500pt) + body))",
        "let one(body) = page(place(box(width: 0pt, height: 0pt, line(body))))",
        *(f"one[${body}$X]" for body in bodies),
    ]
    source = "#{\n" + "\n".join(lines) + "\n}"
    try:
        pdf, warnings = typst.compile_with_warnings(
            source.encode(), font_paths=embedded_fonts(), pdf_standards=["a-2b"]
        )
    except typst.TypstError as error:
        pytest.fail(error.diagnostic[:3000])
    assert not [warning.diagnostic for warning in warnings]
    return pdf


class Glyph(NamedTuple):
    char: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


def read_glyphs(pdf: bytes) -> list[list[Glyph]]:
    """The inked glyphs of each page, with styled letters as plain ones."""
    pages = []
    for page in pypdfium2.PdfDocument(pdf):
        text = page.get_textpage()
        glyphs: dict[tuple[float, ...], str] = {}
        for index in range(text.count_chars()):
            char = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index))
            if not char.isspace():
                # One glyph may give several code units: a surrogate pair, or a letter and its variant.
                box = text.get_charbox(index)
                glyphs[box] = glyphs.get(box, "") + char
        decoded = (units.encode("utf-16", "surrogatepass").decode("utf-16") for units in glyphs.values())
        names = (unicodedata.normalize("NFKC", chars)[0] for chars in decoded)
        pages.append([Glyph(name, *box) for name, box in zip(names, glyphs, strict=True)])
    return pages


def read_extents(pdf: bytes) -> list[tuple[float, float]]:
    """The top and bottom of each page's ink, rules included."""
    bounds = ([item.get_bounds() for item in page.get_objects()] for page in pypdfium2.PdfDocument(pdf))
    return [(max(box[3] for box in boxes), min(box[1] for box in boxes)) for boxes in bounds]


class Difference(NamedTuple):
    """`position` is the furthest that a Latin letter or a digit lies from its twin."""

    width: float
    position: float
    top: float
    bottom: float


def difference(ours: list[Glyph], theirs: list[Glyph], *extents: tuple[float, float]) -> Difference:
    distances = [
        min(math.dist(glyph.centre, twin.centre) for twin in ours)
        for glyph in theirs
        if glyph.char.isascii() and glyph.char.isalnum()
    ]
    return Difference(
        abs(max(glyph.right for glyph in ours) - max(glyph.right for glyph in theirs)),
        max(distances),
        *(abs(one - other) for one, other in zip(*extents, strict=True)),
    )


def compare(folder: Path, sources: Sequence[str], preamble: str = LATIN_MODERN) -> dict[str, Difference]:
    pdfs = run_latex(folder, sources, PAGE, preamble), run_typst(sources)
    pages = (*map(read_glyphs, pdfs), *map(read_extents, pdfs))
    found = {source: difference(*pair) for source, *pair in zip(sources, *pages, strict=True)}
    for name, values in zip(Difference._fields, zip(*found.values(), strict=True), strict=True):
        print(
            f"{len(values)} formulas, {name}: median {statistics.median(values):.2f}, worst {max(values):.2f}"
        )
    return found


def beyond(found: dict[str, Difference], limit: Difference) -> dict[str, list[float]]:
    return {
        source: [round(value, 2) for value in values]
        for source, values in found.items()
        if any(value > most for value, most in zip(values, limit, strict=True))
    }


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize("preamble", [LATIN_MODERN, ""], ids=["latin-modern", "computer-modern"])
def test_formulas_of_papers_agree(tmp_path: Path, preamble: str) -> None:
    assert not beyond(compare(tmp_path, BASIC + PAPERS, preamble), Difference(0.7, 1.2, 1.2, 1.2))


@pytest.mark.needs("pdflatex")
def test_every_construct_agrees(tmp_path: Path) -> None:
    assert not beyond(compare(tmp_path, CONSTRUCTS), Difference(0.75, 1.5, 1.5, 1.5))


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize("template", ["a {} b", "x_{{a {} b}}"], ids=["text", "script"])
def test_every_symbol_takes_the_same_room(tmp_path: Path, template: str) -> None:
    found = compare(tmp_path, [template.format(symbol) for symbol in SYMBOLS])
    assert not beyond(found, Difference(0.75, 1.5, math.inf, math.inf))


@pytest.mark.needs("pdflatex")
def test_drift_does_not_build_up_along_a_line(tmp_path: Path) -> None:
    """Each formula of a line is set by itself, so their errors must not all lean one way."""
    ours, theirs = (
        [max(glyph.right for glyph in glyphs) for glyphs in read_glyphs(pdf)]
        for pdf in (run_latex(tmp_path, BASIC, PAGE), run_typst(BASIC))
    )
    errors = [a - b for a, b in zip(ours, theirs, strict=True)]
    assert max(abs(sum(errors[start : start + 6])) for start in range(len(errors))) < 1.2


def random_row(rng: random.Random, depth: int) -> str:
    return " ".join(random_item(rng, depth) for _ in range(rng.choice((0, 1, 1, 1, 2, 2, 3, 4))))


def random_item(rng: random.Random, depth: int) -> str:
    """Mostly well-formed maths, with enough stray tokens to reach the edges of the grammar."""

    def group() -> str:
        return "{" + random_row(rng, depth - 1) + "}"

    def delimiter() -> str:
        return rng.choice([*"()[]|./<>⟦⟧‖↑", r"\{", r"\}", r"\backslash ", r"\lvert ", r"\lfloor "])

    def table() -> str:
        name = rng.choice(list(commands.ENVIRONMENTS))
        cells = "".join(random_row(rng, depth - 1) + rng.choice(("&", r"\\ ", r"\\ ", "")) for _ in range(3))
        return rf"\begin{{{name}}}{'{|lr|c}' * (name == 'array')} {cells} \end{{{name}}}"

    def command() -> str:
        name = rng.choice(list(commands.ARITY))
        optional = f"[{group()}]" if name in ("sqrt", *commands.ARROWS) and rng.random() < 0.5 else ""
        return "\\" + name + optional + "".join(group() for _ in range(commands.ARITY[name]))

    names = [*commands.NAMES, *commands.MACROS, *commands.SPACES, *commands.STYLES, *commands.SWITCHES]
    leaves = [
        lambda: rng.choice("abxyWP0123"),
        lambda: rng.choice("()[]|,;:.!?+-=<>/*'~@²₁"),
        lambda: rng.choice("()[]|,;:.-'1"),
        lambda: rng.choice(SYMBOLS),
        lambda: "\\" + rng.choice([*names, "limits", "nolimits", "not", "over", "dots", "sum", "{", "}"]),
        lambda: "\\" + rng.choice(list(commands.BIG)) + delimiter(),
        lambda: f"\\{rng.choice(list(commands.TEXT_STYLES))}{{{''.join(rng.choices('a (,;)[#%]/*', k=3))}}}",
    ]
    branches = [
        group,
        table,
        command,
        command,
        lambda: random_item(rng, depth - 1) + rng.choice("_^") + group(),
        lambda: random_item(rng, depth - 1) + "_" + group() + "^" + group(),
        lambda: (
            "\\" + rng.choice([*commands.ALPHABETS, "bm", "operatorname", "operatorname*", "pmod"]) + group()
        ),
        lambda: rf"\substack{{{random_row(rng, depth - 1)} \\ {random_row(rng, depth - 1)}}}",
        lambda: rf"\text{{a ${random_row(rng, depth - 1)}$}}",
        lambda: rf"\left{delimiter()} {random_row(rng, depth - 1)} \right{delimiter()}",
        lambda: rf"\left{delimiter()} {group()} \middle{delimiter()} {group()} \right{delimiter()}",
    ]
    return rng.choice(branches if depth and rng.random() < 0.55 else leaves)()


def random_formulas(seed: int, count: int) -> list[str]:
    rng = random.Random(seed)
    accepted: list[str] = []
    while len(accepted) < count:
        source = random_row(rng, 3)
        try:
            parse(source)
        except MathError:
            continue
        accepted.append(source)
    return accepted


def nested(opener: str, closer: str, depth: int) -> str:
    return opener * depth + "x_{i+1}" + closer * depth


DEEPEST = [
    *(
        nested(opener, closer, MAX_DEPTH - 1)
        for opener, closer in [
            ("{a", "}"),
            ("x_{", "}"),
            (r"\sum_{", "}"),
            (r"\sqrt{d_k", "}"),
            (r"\frac{1}{", "}"),
            (r"\left(", r"\right)^2"),
            (r"\overline{", "}"),
            (r"\mathop{", r"}\limits^a"),
            (r"{\scriptstyle a \textstyle ", "}"),
            (r"\text{a $", "$}"),
        ]
    ),
    *(
        r"\sum_{\sqrt{x_{" * 3 + nested(opener, closer, MAX_REPEATED) + "}}}" * 3
        for opener, closer in [
            (r"\hat{", "}^2"),
            (r"\xrightarrow{", "}"),
            (r"\overrightarrow{", "}"),
            (r"\underbrace{", "}_a"),
            (r"\boxed{", "}"),
            (r"\begin{pmatrix}", r"\end{pmatrix}^2"),
        ]
    ),
]
ALL_ALPHABETS = " ".join(rf"\{name}{{A}} \bm{{\{name}{{A}}}}" for name in commands.ALPHABETS)


@pytest.mark.slow
def test_whatever_is_accepted_compiles_in_typst() -> None:
    run_typst([*EVERYTHING, *DEEPEST, *random_formulas(seed=1, count=300)])


@pytest.mark.parametrize(
    "engine",
    [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("pdflatex", "xelatex", "lualatex")],
)
def test_whatever_is_accepted_compiles_in_a_node(tmp_path: Path, engine: str) -> None:
    sources = [*PACKED, *DEEPEST, ALL_ALPHABETS, *random_formulas(seed=1, count=300)]
    preamble = LATIN_MODERN if engine == "pdflatex" else ""
    run_latex(tmp_path, sources, r"\tikz\node[align=center]{a\\ $@$};\par", preamble, engine)


@pytest.mark.needs("pdflatex")
def test_the_packages_named_are_enough(tmp_path: Path) -> None:
    groups: dict[frozenset[str], list[str]] = {}
    for source in EVERYTHING:
        packages: set[str] = set()
        tex(source, packages)
        if len(packages) <= 1:
            groups.setdefault(frozenset(packages), []).append(source)
    assert set().union(*groups) == {"amsfonts", "amsmath", "amssymb", "bm", "mathrsfs", "mathtools"}
    assert len(groups[frozenset()]) > 300
    for sources in groups.values():
        run_latex(tmp_path, sources, r"$@$\par", preamble="")


@pytest.mark.needs("pdflatex")
def test_maths_compiles_in_beamer(tmp_path: Path) -> None:
    page = r"\setbox0\hbox{\tikz\node[align=center]{a\\ $@$};}\leavevmode"
    run_latex(tmp_path, [*PAPERS, *CONSTRUCTS, ALL_ALPHABETS], page, r"\documentclass{beamer}")


@pytest.mark.needs("pdflatex")
def test_babel_changes_nothing(tmp_path: Path) -> None:
    sources = [
        r"0.25 + 1.5^2",
        r"50\%",
        r"a < b > c << d >> x_{<}^{>} < {+b} : e; f! g?",
        r"x_1, \dots, x_n \bmod 2 \pmod 3",
    ]
    sources += [f"\\{name} x" for name in commands.NAMES]
    page = r"\shipout\hbox{$@$}"
    expected = read_glyphs(run_latex(tmp_path, sources, page))
    for language in ("french", "ngerman", "spanish"):
        preamble = rf"{LATIN_MODERN}\usepackage[{language}]{{babel}}"
        assert read_glyphs(run_latex(tmp_path, sources, page, preamble)) == expected, language


@pytest.mark.needs("pdflatex")
def test_text_stays_light_in_a_bold_label(tmp_path: Path) -> None:
    sources = [r"\text{head}_{\text{model}} \textit{a} \textbf{b}"]
    light, bold = (
        run_latex(tmp_path, sources, rf"\shipout\hbox{{{font}$@$}}") for font in ("", r"\bfseries")
    )
    assert read_glyphs(light) == read_glyphs(bold)


def test_text_takes_the_font_of_the_label_and_shrinks_as_in_tex() -> None:
    sources = [r"\mathrm{HH}", r"\text{H}", r"{}_{\text{H}}"]
    usual, other = (
        read_glyphs(run_typst(sources, font)) for font in ("New Computer Modern", "Libertinus Serif")
    )
    assert usual[0][:2] == other[0][:2]
    assert usual[1][0] != other[1][0]
    full, small = (page[0].top - page[0].bottom for page in other[1:])
    assert small / full == pytest.approx(0.7, abs=0.01)


def test_every_stroke_takes_the_colour_of_the_label() -> None:
    for page in pypdfium2.PdfDocument(run_typst(CONSTRUCTS, fill='rgb("ff0000")')):
        assert page.render().to_pil().getchannel("R").getextrema() == (255, 255)


def test_text_is_printed_and_never_run() -> None:
    (page,) = read_glyphs(run_typst([r'\text{")#panic("a\textbackslash")//*\$}']))
    assert "".join(glyph.char for glyph in page) == '")#panic("a\\")//*$X'
    assert tex_math.render(parse(r"\text{^^5c%}"), str.upper, set()) == r"\text{^^5C%}"


@pytest.mark.parametrize(
    ("source", "latex", "typst_source"),
    [
        (r"\alpha_{1j} = 0.05", r"\alpha_{1j} = 0{.}05", "alpha_(1 j) = 0.05"),
        (r"\vec e_j'", r"\vec{e}_j'", "arrow(e)'_j"),
        (r"x_{t-1}", r"x_{t-1}", "x_(t - 1)"),
        (r"O(n\sqrt n)", r"O(n\sqrt{n})", "O(n sqrt(n))"),
        (r"Z∈ℝ^{n×d_v}", r"Z \in \mathbb{R}^{n\times d_v}", "Z in bb(R)^(n times d_v)"),
        (r"\phi/\varepsilon", r"\phi/\varepsilon", r"phi.alt \/ epsilon"),
        (r"\operatorname{Attn}(Q,K,V)", r"\operatorname{Attn}(Q, K, V)", 'op("Attn")(Q, K, V)'),
        (r"{\rm ReLU}(-x)", r"\mathrm{ReLU}(-x)", 'rm("ReLU")(-x)'),
        (r"d_\text{model}", r"d_{\text{model}}", 'd_txt("model")'),
        (r"\frac{QK^T}{\sqrt{d_k}}", r"\frac{QK^T}{\sqrt{d_k}}", "frac(Q K^T, sqrt(subscript(d, k)))"),
    ],
)
def test_common_formulas_are_written_tidily(source: str, latex: str, typst_source: str) -> None:
    assert (tex(source), typ(source)) == (latex, typst_source)
