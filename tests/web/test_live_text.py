"""The format svg-text. ATTNFIG_SEEDS tries more strings."""

import base64
import io
import json
import random
import re
import unicodedata
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from attnfig.scene import owned, texts
from tests.backends.test_any_text import SEEDS, as_labels, as_tokens, strings
from tests.support.browser import difference, show_svg
from tests.support.figures import EXAMPLES, attempt, draw, output
from tests.support.web import ALIKE, DPI, elements, example, in_browser, lines_of, png_of

MATHS = [
    r"$\textcolor{query}{Q} K^\top / \sqrt{d_k}$ and $x$ $y$ then $\frac{a}{b}$",
    r"$\boxed{h} \xrightarrow{\text{a b}} \widehat{xyz} \underbrace{a+b}_{\text{sum of}} \not= \bm{v}$",
    r"$\left(\begin{matrix}a\\b\\c\\d\\e\end{matrix}\right) \overrightarrow{abc} \sum\limits_i x_i^j$",
    "AVATAR  of Wave, α ε é",
    "Diffusion offers fine flow",
]


def blocks(*labels, **keys):
    return draw({"kind": "flow", "stack": [{"block": label} for label in labels], **keys})


def plain_lines(drawn):
    lines = (row.line for text in texts(drawn.scene.items) for row in text.lines if row.line.runs)
    return [line.plain() for line in lines if all(isinstance(run, str) for run in line.runs)]


@in_browser
@pytest.mark.slow
@pytest.mark.parametrize("spec", EXAMPLES, ids=lambda spec: spec.stem)
def test_an_example_looks_like_its_png_and_its_plain_labels_are_live(spec, browser, tmp_path):
    drawn = draw(spec)
    svg = output(drawn, "svg-text")
    assert difference(show_svg(browser, tmp_path, svg, drawn.scene, DPI), png_of(drawn)) <= ALIKE
    assert set(plain_lines(drawn)) <= set(lines_of(svg))
    ids = [element.get("id") for element in elements(svg) if element.get("id")]
    assert len(ids) == len(set(ids))


@in_browser
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rb">Linear<", rb">Lineal<"),
        (rb"@font-face.*\}", rb""),
        (rb'<path d="[^"]*Z" fill[^>]*>', rb""),
        (rb'text-anchor="end"', rb'dx="-1" text-anchor="end"'),
    ],
    ids=["a letter", "no font", "no arrowheads", "a shift"],
)
def test_the_comparison_sees_a_small_fault(pattern, replacement, browser, tmp_path):
    drawn = draw(example("transformer"))
    svg = re.sub(pattern, replacement, output(drawn, "svg-text"))
    assert difference(show_svg(browser, tmp_path, svg, drawn.scene, DPI), png_of(drawn)) > ALIKE


@in_browser
@pytest.mark.parametrize("font", ["serif", "sans"])
def test_maths_looks_like_its_png_also_in_a_page_with_styles_of_its_own(font, browser, tmp_path):
    drawn = blocks(*MATHS, font=font, title="Bold $x$")
    page = "font: italic bold small-caps 30px monospace; letter-spacing: 3px; text-transform: uppercase"
    shown = show_svg(browser, tmp_path, output(drawn, "svg-text"), drawn.scene, DPI, True, page)
    assert difference(shown, png_of(drawn)) <= ALIKE


@in_browser
def test_a_browser_finds_words_letters_of_maths_and_what_stays_outlines(browser, tmp_path):
    drawn = blocks("Diffusion office", "$W^Q x_t$", "שלום")
    show_svg(browser, tmp_path, output(drawn, "svg-text"), drawn.scene, DPI, inline=True)
    find = "getSelection().empty(); return window.find(arguments[0], true)"
    found = [browser.execute_script(find, words) for words in ("sion office", "WQx", "שלום", "absent")]
    assert found == [True, True, True, False]


@in_browser
def test_an_edited_label_stays_centered(browser, tmp_path):
    drawn = blocks("a long name")
    svg = output(drawn, "svg-text").replace(b"a long name", b"name")
    show_svg(browser, tmp_path, svg, drawn.scene, DPI, inline=True)
    box = browser.execute_script("return document.querySelector('text').getBBox()")
    assert box["x"] + box["width"] / 2 == pytest.approx(drawn.scene.width / 2, abs=0.3)


def test_each_id_is_a_group_that_holds_its_label():
    drawn = draw(example("transformer"))
    groups = [group for group in elements(output(drawn, "svg-text"), "g") if group.get("data-id")]
    ids = {id for _, owners in owned(drawn.scene.items) for id in owners if " " not in id}
    assert {group.get("data-id") for group in groups} >= ids > {"encoder"}
    (group,) = [group for group in groups if group.get("data-id") == "encoder-embedding"]
    assert "".join(group.itertext()).strip() == "Input embedding"


def test_the_fonts_hold_only_the_characters_in_use():
    (data,) = re.findall(rb"font/woff;base64,([^)]*)", output(blocks("a cab"), "svg-text"))
    assert {*map(chr, TTFont(io.BytesIO(base64.b64decode(data))).getBestCmap())} == {*"abc "}


def test_two_figures_share_no_name():
    def names(label):
        drawn = blocks(label, r"$\hat{x}$", theme="auto", reveal="steps")
        svg = output(drawn, "svg-animated").decode()
        sorts = (' id="([^"]+)', r"\.([\w-]+)\{", r"font-family:([\w-]+)", r"@keyframes ([\w-]+)")
        found = [re.findall(sort, svg) for sort in sorts]
        assert all(found)
        return {name for one in found for name in one}

    assert not names("one") & names("two")


def test_the_alt_text_is_the_title():
    svg = output(blocks("a", alt="x < y & z"), "svg-text")
    assert b'role="img"' in svg and elements(svg, "title")[0].text == "x < y & z"


def test_an_edited_file_is_not_overwritten(cli):
    spec, svg = Path("a.yaml"), Path("a.text.svg")
    spec.write_text(f"kind: flow\nalt: {'long ' * 300}\nstack: [{{block: one}}]\n")
    build = ("build", spec, "-f", "svg-text", "-o", ".")
    assert cli(*build).exit_code == 0
    spec.write_text(spec.read_text().replace("one", "two"))
    assert cli(*build).exit_code == 0
    svg.write_text(svg.read_text().replace(">two<", ">mine<"))
    spec.write_text(spec.read_text().replace("two", "three"))
    assert cli(*build).exit_code == 1 and ">mine<" in svg.read_text()
    assert cli(*build, "--force").exit_code == 0 and ">three<" in svg.read_text()


@pytest.mark.parametrize("format", ["svg-text", "svg-animated"])
def test_raw_is_refused(format, cli):
    result = cli("emit", "-", "-f", format, "--allow-raw", input="kind: multi-head\nraw: {tikz: x}")
    assert result.exit_code == 1 and 'cannot hold "raw"' in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("format", ["svg-text", "svg-animated"])
def test_any_token_stays_text(format, seed):
    tokens = strings(random.Random(seed), any_script=True)
    drawn, report = attempt(json.dumps(as_tokens(tokens), ensure_ascii=False))
    assert drawn, report.diagnostics
    svg = output(drawn, format)
    written = "".join("".join(text.itertext()) for text in elements(svg, "text"))
    code_points = {ord(char): f"<U+{ord(char):04X}>" for char in drawn.fonts.missing}

    def inked(text):
        return "".join(unicodedata.normalize("NFC", text).replace("␣", "").split())

    assert [token for token in tokens if inked(token.translate(code_points)) not in inked(written)] == []


@in_browser
@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_any_latin_label_is_live_and_drawn_as_in_the_png(seed, browser, tmp_path):
    labels = strings(random.Random(seed), any_script=False)
    drawn, report = attempt(json.dumps(as_labels(labels), ensure_ascii=False))
    assert drawn, report.diagnostics
    svg = output(drawn, "svg-text")
    assert [line.strip() for line in lines_of(svg)] == [line.strip() for line in plain_lines(drawn)]
    assert difference(show_svg(browser, tmp_path, svg, drawn.scene, DPI, inline=True), png_of(drawn)) <= ALIKE
