"""What a user types prints as typed in every dialect, and never runs."""

import json
import string

import pytest

from tests.support import pdfs
from tests.support.figures import draw, output

LABELS = [
    *(f"a{char}b" for char in string.punctuation if char != "$"),
    "-- --- ,, '' `` !` ?` << >>",
    r"\input{x} ^^5cinput \directlua{os.exit()} \end{tikzpicture}",
    '#panic("x") ]#panic()[ "); panic(" /* c */ // d',
    "= head",
    "1. item",
    "- item",
    "@ref <label> *bold* _it_ https://a.b",
    "[a] b",
    "café Größe Łódź ± × → ° “q”",
]
ENGINES = [
    "embedded",
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
    *(pytest.param(name, marks=pytest.mark.needs(name)) for name in ("pdflatex", "xelatex", "lualatex")),
]


def flow_of(labels):
    return draw(
        json.dumps(
            {"kind": "flow", "direction": "down", "stack": [{"text": text} for text in labels]},
            ensure_ascii=False,
        )
    )


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("engine", ENGINES)
def test_labels_come_back_from_the_pdf(engine):
    labels = [*LABELS, *(f"{label} $1$" for label in LABELS), *(f"two\n{label}" for label in LABELS), r"\$5"]
    # pdfium marks a hyphen at the end of a line.
    printed = squeezed(pdfs.text(output(flow_of(labels), "pdf", engine))).replace("\ufffe", "-")
    assert printed == squeezed("".join(labels).replace("$1$", "1").replace(r"\$", "$"))


@pytest.mark.needs("pdflatex")
def test_dashes_and_spaces_are_not_merged():
    drawn = flow_of(["a -- b --- c ,, d    e !` f"])
    assert pdfs.drift(output(drawn, "pdf"), output(drawn, "pdf", "pdflatex"))[0] < 0.5
    a, b = pdfs.glyphs(output(flow_of(["a---b"]), "pdf"))
    c, d = pdfs.glyphs(output(flow_of(["a-b"]), "pdf"))
    assert (b.origin.x - a.origin.x) - (d.origin.x - c.origin.x) == pytest.approx(2 * 8 / 3, abs=0.05)


@pytest.mark.parametrize(
    "engine", [pytest.param(n, marks=pytest.mark.needs(n)) for n in ("xelatex", "lualatex")]
)
def test_chinese_punctuation_takes_the_same_room_in_both(engine):
    drawn = flow_of(["（查询）、「键」和值。", "他说：“好”，$\\text{头}_i$！？"])
    distance, glyph = pdfs.drift(output(drawn, "pdf"), output(drawn, "pdf", engine))
    assert distance < 1, glyph


@pytest.mark.needs("xelatex", "times")
def test_other_scripts_go_through_an_installed_font():
    drawn = flow_of(["внимание", "προσοχή"])
    assert squeezed(pdfs.text(output(drawn, "pdf", "latex"))) == "вниманиеπροσοχή"
