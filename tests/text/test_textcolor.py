import re

import pytest

from attnfig.text import maths
from attnfig.themes import Theme
from tests.support import pdfs
from tests.support.figures import draw, messages, output, words

HARD = (
    r"\textcolor{red}{Q}_i^2 \textcolor{red}{+} \textcolor{red}{\frac{a}{b, c}} \textcolor{red}{=} "
    r"\textcolor{red}{\sum}_j \textcolor{red}{\log} \hat{\textcolor{red}{x}} y_{\textcolor{blue}{k}} "
    r"\text{a \textcolor{red}{b \textcolor{blue}{c}} d} \textcolor{red}{} z"
)


def spec(formula, keys=""):
    return f"kind: flow\nstack: [{{id: a, text: '${formula}$'}}, {{id: b, block: b}}]\n{keys}"


def colors(drawn):
    tex = [
        f"#{hex.lower()}" for hex in re.findall(r"textcolor\[HTML\]\{(\w+)", output(drawn, "tikz").decode())
    ]
    for dialect in ("typ", "typ-plain"):
        assert re.findall(r', #"(#\w+)"\)', output(drawn, dialect).decode()) == tex
    return tex


@pytest.mark.parametrize("theme", ["paper", "dark", "slides"])
def test_a_themes_name_is_its_dark_shade(theme):
    drawn = draw(spec(r"\textcolor{query}{Q} \textcolor{Teal}{K} \textcolor{#12f}{V}", f"theme: {theme}"))
    assert colors(drawn) == [Theme(theme).line("query").hex, "#008080", "#1122ff"]
    assert "QKV" in words(drawn)


def test_in_print_it_is_gray():
    found = colors(draw(spec(r"\textcolor{query}{Q} \textcolor{red}{K} \textcolor{#12f}{V}", "theme: print")))
    assert [hex[1:3] == hex[3:5] == hex[5:] for hex in found] == [True] * 3


def test_it_fades_with_its_part():
    assert colors(draw(spec(r"\textcolor{red}{Q}", "emphasize: b"))) == [Theme().muted.hex]


@pytest.mark.parametrize(
    ("label", "macro"),
    [
        (r"$\c{x}$", r"\textcolor{#1f77b4}{#1}"),
        (r"$\c$", r"\textcolor{#1f77b4}{x}"),
        (r"a \c{x}", r"\textcolor{#1f77b4}{#1}"),
        (r"$\textcolor{#1f77b4}{\c{x}}$", "#1"),
        (r"$\c{\textcolor{#1f77b4}{x}}$", "#1"),
    ],
)
def test_it_works_with_macros(label, macro):
    drawn = draw(f"kind: flow\nmacros: {{c: '{macro}'}}\nstack: [text: '{label}']")
    assert colors(drawn) == ["#1f77b4"]


@pytest.mark.parametrize(
    "color",
    ["{qury}", r"{\input{a}}", '{red"); panic(}', "{#12345g}", "{}", "{none}", "[rgb]{1,0,0}", " red"],
)
def test_what_is_no_color_is_refused_at_its_label(color):
    (message,) = messages(spec(rf"\textcolor{color}{{x}}"))
    assert message.startswith("spec.yaml:2:")


@pytest.mark.parametrize("label", [r"a \c{two words}", r"$\text{a \c{two words}}$"])
def test_a_macro_that_colors_text_leaves_it_text(label):
    drawn = draw(rf"{{kind: flow, macros: {{c: '\textcolor{{red}}{{#1}}'}}, stack: [text: '{label}']}}")
    assert (words(drawn), colors(drawn)) == (["a two words"], ["#ff0000"])


def test_an_accent_over_a_colored_accent_is_refused_since_latex_fails_on_it():
    with pytest.raises(maths.MathError, match="another accent"):
        maths.parse(r"\hat{\textcolor{red}{\bar{x}}}")


@pytest.mark.parametrize(
    "engine",
    [
        "embedded",
        pytest.param("latex", marks=pytest.mark.needs("pdflatex")),
        pytest.param("typst", marks=pytest.mark.needs("cetz")),
    ],
)
def test_each_engine_prints_the_colors_and_keeps_the_spacing(engine):
    drawn, plain = draw(spec(HARD)), draw(spec(HARD.replace("{red}", "{black}")))
    seen = {
        color for _, color in pdfs.image(output(drawn, "png", engine, 1200)).convert("RGB").getcolors(10**6)
    }
    assert {(255, 0, 0), (0, 0, 255)} <= seen
    assert pdfs.drift(output(drawn, "pdf", engine), output(plain, "pdf"))[0] < 1.5
    signs = [
        draw(spec(formula)).scene.width
        for formula in ("aaaa+b=c", r"aaaa\textcolor{red}{+}b\textcolor{red}{=}c")
    ]
    assert signs[0] == pytest.approx(signs[1], abs=1)
