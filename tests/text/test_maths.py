"""What the maths parser accepts, what it makes of it, and what it says when it refuses."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

from attnfig.text.label import parse_label
from attnfig.text.maths import MathError, parse, plain, texts
from attnfig.text.maths.tree import Command, Fenced, MathTable, Scripts, Words

BASIC = (Path(__file__).parents[1] / "data" / "maths.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("source", BASIC)
def test_the_maths_of_papers_is_accepted(source: str) -> None:
    text = plain(parse(source))
    assert text
    assert "\\" not in text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\frac12", r"\frac{1}{2}"),
        (r"{a \over b}", r"{\frac ab}"),
        (r"{n \choose k}", r"{\binom nk}"),
        (r"x^2_i", r"x_{i} ^ {2}"),
        (r"x_\text{in}", r"x_{\text{in}}"),
        (r"{\rm ReLU}", r"\mathrm{ReLU}"),
        (r"{\bf W}x", r"\mathbf{W}x"),
        (r"{\cal L}", r"\mathcal L"),
        (r"\bm{\mathrm{x}}", r"\mathbf{x}"),
        (r"\pmb x \boldsymbol y", r"\bm{xy}"),
        (r"\mathbf{\alpha}", r"\alpha"),
        (r"\mathds{1}", r"\mathbbm 1"),
        (r"\not= \not\in", r"\neq \notin"),
        (r"a, \dots, b + \dots + c", r"a, \ldots, b + \cdots + c"),
        ("α × β → ℝ ≤ 𝐱 − 𝓛", r"\alpha \times \beta \to \mathbb R \le \bm{\mathrm x} - \bm{\mathcal L}"),
        ("xᵢ₊₁²", "x_{i+1}^2"),
        ("f′", "f'"),
        (r"x^a\rm^b", r"x^a{}^{\rm b}"),
        ("注意", r"\text{注意}"),
        (r"\left<a\right>", r"\left\langle a \right\rangle"),
        (r"\begin{matrix}a&b\\c\\\end{matrix}", r"\begin{matrix} a & b \\ c & \end{matrix}"),
        ("a\n+\tb", "a+b"),
    ],
)
def test_spellings_of_one_thing_give_one_tree(one: str, other: str) -> None:
    assert repr(parse(one).body) == repr(parse(other).body)


def test_scripts_attach_to_the_last_atom() -> None:
    fraction, power = parse(r"\frac ab \left(x\right)'_i").body
    assert isinstance(fraction, Command)
    assert isinstance(power, Scripts)
    assert isinstance(power.base, Fenced)
    assert (power.primes, power.sup) == (1, None)


def test_an_array_keeps_its_rules() -> None:
    (table,) = parse(r"\begin{array}{|l|cr} \hline a & b \\ c \\ \hline \end{array}").body
    assert isinstance(table, MathTable)
    assert (table.columns, table.bars, table.lines, len(table.rows)) == ("lcr", (0, 1), (0, 2), 2)


def test_text_is_literal_and_may_hold_maths() -> None:
    formula = parse(r"x_{\text{50\% of $\mathrm{a}^{\textbf{字}}$ #1}} + é")
    assert list(texts(formula)) == ["50% of ", "字", " #1", "é"]
    assert parse(r"\textbf{\textit{a  b}}").body == (Words("a b", "", bold=True, italic=True),)


def test_formulas_are_values() -> None:
    sources = ["x", "{x}", r"\mathrm{x}", r"\text{x}", r"\operatorname{x}", r"\quad", r"\textstyle", "", "{}"]
    formulas = {parse(source) for source in sources * 2}
    assert len(formulas) == len(sources)
    assert pickle.loads(pickle.dumps(formulas)) == formulas


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\alpha_{1j} = 0.05", "α₁ⱼ = 0.05"),
        (r"\operatorname{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V", "softmax(QKᵀ/√dₖ)V"),
        (r"Z \in \mathbb{R}^{n \times d}", "Z ∈ ℝ^(n×d)"),
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"-\log \hat y", "−log ŷ"),
        (r"N\times", "N×"),
        (r"d_{\text{model}}", "d_model"),
        (r"\begin{pmatrix}a&b\\c&d\end{pmatrix}", "(a, b; c, d)"),
    ],
)
def test_plain_reads_well(source: str, text: str) -> None:
    assert plain(parse(source)) == text


@pytest.mark.parametrize(
    ("source", "message", "offset"),
    [
        (r"a + \input{notes}", r"\input is not allowed in maths", 4),
        (r"\def\a{b}", r"\def is not allowed in maths", 0),
        (r"\csname a\endcsname", r"\csname is not allowed in maths", 0),
        (r"\text{a \input{b}}", r"\input is not allowed in text inside maths", 8),
        (r"\text{$\directlua{}$}", r"\directlua is not allowed in maths", 7),
        (r"\operatorname{\write}", r"\write is not allowed in maths", 14),
        (r"\begin{document}", 'the environment "document" is not allowed in maths', 0),
        (r"\begin{array}{@{a}c}", "an array has 1 to 10 columns, written with l, c, r and |", 13),
        (r"\hspace{\fill}", r"\hspace needs a length", 0),
        (r"\hspace{999pt}", "a space in maths is at most 20em", 0),
        ("^^5cinput", "^ needs an argument", 0),
        ("50%", "% is not allowed in maths", 2),
        ("#a", "# is not allowed in maths", 0),
        ('"a"', '" is not allowed in maths', 0),
        ("a$b", "$ is not allowed inside maths", 1),
        ("a\x00", "the character U+0000 is not allowed in maths", 1),
        ("x\u0302", "the combining character U+0302 is not allowed in maths", 1),
        ("a\\", "maths ends with a lone backslash", 1),
        ("x^a^b", "double superscript", 3),
        ("x^a'", "double superscript", 3),
        ("x_a^b_c", "double subscript", 5),
        ("x_", "_ needs an argument", 1),
        ("a{b", "{ has no matching }", 1),
        ("a}", "} has no matching {", 1),
        (r"\text{a", "{ has no matching }", 5),
        (r"\text{$a}", "$ has no matching $", 6),
        (r"a\left(b", r"\left has no matching \right", 1),
        (r"\left({a\right)}", r"\right has no matching \left", 8),
        (r"\left a\right)", r"\left needs a delimiter", 0),
        (r"a\middle|b", r"\middle is allowed only between \left and \right", 1),
        ("a & b", "& is allowed only between the cells of a matrix", 2),
        (r"a \\ b", r"\\ is allowed only between the rows of a matrix", 2),
        (r"\begin{cases}a&b&c\end{cases}", "too many & in a row of cases: it takes at most 1", 16),
        (r"\begin{matrix}a\end{cases}", r"\begin{matrix} has no matching \end{matrix}", 0),
        (r"\begin{matrix}a\\[2pt]b\end{matrix}", r"a length after \\ is not allowed in maths", 15),
        (r"x\limits_a", r"\limits must follow an operator", 1),
        (r"a \over b \over c", r"\over is ambiguous here", 10),
        (r"\mathcal{l}", r'\mathcal has no lower-case "l"', 9),
        (r"\hat{\bar a \bar b}", r"\hat can hold another accent only directly, as in \hat{\bar{x}}", 0),
        ("{" * 41 + "}" * 41, "maths is nested more than 40 deep", 40),
        (r"\sqrt" * 500, "maths is nested more than 40 deep", 200),
        (r"\hat" * 6 + " x", "accents, arrows, braces, boxes and matrices are nested more than 5 deep", 0),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(source: str, message: str, offset: int) -> None:
    with pytest.raises(MathError) as caught:
        parse(source)
    assert (caught.value.message, caught.value.offset) == (message, offset)
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        (r"\alhpa", r"did you mean \alpha?"),
        (r"\mathbff{x}", r"did you mean \mathbf?"),
        (r"\begin{pmatirx}", "did you mean pmatrix?"),
        (r"\softmax", r"write \operatorname{softmax}"),
        (r"\R", r"write \mathbb{R}"),
        (r"\text{\alpha}", r"write $\alpha$"),
        ("5%", r"write \% for a per cent sign"),
        (r"\input", None),
    ],
)
def test_hints(source: str, hint: str | None) -> None:
    with pytest.raises(MathError) as caught:
        parse(source)
    assert caught.value.hint == hint


def test_any_input_is_parsed_or_refused() -> None:
    rng = random.Random(0)
    vocabulary = r"""{ } { } ^ _ ' & $ [ ] ( . * a 1 ² ℝ 字 \ \\ \left \right \middle \begin{array}
        \begin{matrix} \end{matrix} \text \frac \sqrt \not \big \hspace \kern em \rm \over \limits
        \substack \operatorname \pmod \dots \bm \mathcal \iff \hline"""
    tokens = vocabulary.split()
    accepted = 0
    for _ in range(10_000):
        source = " ".join(rng.choices(tokens, k=rng.randint(1, 6)))
        try:
            plain(parse(source))
            accepted += 1
        except MathError as error:
            assert 0 <= error.offset <= len(source)
    assert accepted > 300


def test_parsing_imports_nothing_slow() -> None:
    code = "import sys; from attnfig.text.maths import parse; parse('x^2'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"difflib", "dataclasses", "pylatexenc"} & set(modules.split())


def test_nested_overlines_have_a_short_plain_text():
    plain = parse_label("$" + r"\overline{" * 30 + "x" + "}" * 30 + "$").plain()
    assert plain.startswith("x")
    assert len(plain) <= 31
