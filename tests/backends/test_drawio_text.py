"""In a draw.io file any text stays text, and MathJax sets all maths. ATTNFIG_SEEDS tries more strings."""

import json
import random

import pytest

from attnfig.backends.drawio import write_drawio
from attnfig.engines.fonts import FontBook
from attnfig.errors import Report
from attnfig.scene import Color, Scene, Text, TextLine
from attnfig.text.label import Line
from attnfig.text.maths import commands, parse
from attnfig.text.maths.tree import Formula, Words
from attnfig.text.measure import Extent
from tests.backends.test_any_text import PIECES, SEEDS, as_labels, as_tokens, strings
from tests.backends.test_maths_agree import ALL_ALPHABETS, EVERYTHING
from tests.support.drawio import open_editor
from tests.support.figures import attempt, draw, messages, output, words

MARKUP = [
    *("<b>x</b>", "<br>", "<!--", "-->", "]]>", "&lt;", "&#96;", '";html=0;', "%id%", "%date{yyyy}%", "a  b"),
    *(r"\(x\)", r"\[x\]", r"\(", r"\)", "$$x$$", "$$", r"\$", "\\\\", "`x^2`", "`", r"\ref{a}", "\\"),
    r"\begin{matrix}x\end{matrix}",
]


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with open_editor(tmp_path_factory.mktemp("drawio")) as editor:
        yield editor


def with_markup(rng):
    return [
        "".join(rng.choice(rng.choice([MARKUP, PIECES])) for _ in range(rng.randint(1, 5))) for _ in range(12)
    ]


def spaced_alike(text):
    return text.replace("\xa0", " ")


def labels_of(editor, lines):
    """As shown, in a figure that is only these lines."""
    ink = Color("ink", "#000000")
    texts = (Text((TextLine(line, 20, Extent(5, 0.7, 0.2)),), 50, ink) for line in lines)
    editor.show(
        write_drawio(Scene(tuple(texts), 100, 40, 8, ink), FontBook("serif", None, Report())).encode()
    )
    return editor.labels()


@pytest.mark.parametrize("seed", SEEDS)
def test_any_string_is_shown_as_typed_even_beside_maths(editor, seed):
    rng = random.Random(seed)
    texts = [f"a{text}z" for text in (*MARKUP, *with_markup(rng), *strings(rng, any_script=True))]
    found = labels_of(editor, [Line((text, parse("x"), text)) for text in texts])
    assert [(spaced_alike(label["text"]), label["n_formulas"]) for label in found] == [
        (spaced_alike(text * 2), 1) for text in texts
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_string_inside_a_formula_is_shown_as_typed(editor, seed):
    rng = random.Random(seed)
    texts = [f"a{text}z" for text in (*MARKUP, *with_markup(rng), *strings(rng, any_script=True))]
    found = labels_of(editor, [Line((Formula(text, (Words(text),)),)) for text in texts])
    assert [(label["formula_text"].split(), label["text"], label["failed"]) for label in found] == [
        (text.split(), "", False) for text in texts
    ]


@pytest.mark.parametrize("spec", [as_labels, as_tokens])
def test_labels_and_tokens_of_a_spec_are_shown_as_in_the_figure(editor, spec):
    drawn = draw(json.dumps(spec([*MARKUP[:-2], "注意力"]), ensure_ascii=False))
    editor.show(output(drawn, "drawio"))
    shown = [spaced_alike(label["text"]) for label in editor.labels()]
    assert sorted(shown) == sorted(words(drawn))


def test_control_characters_never_reach_the_file(editor):
    texts = ["a\x00", "a\x1b", "a\x7f", "a\u2028", "a\uffff"]
    for text in texts:
        assert "error" in messages(as_labels([text]))[0]
    drawn, _ = attempt(as_tokens(texts))
    editor.show(output(drawn, "drawio"))
    assert sorted(label["text"] for label in editor.labels()) == sorted(words(drawn))


@pytest.mark.slow
def test_mathjax_sets_all_that_a_label_may_hold(editor):
    arguments = ["\\" + name + "{x}" * count for name, count in commands.ARITY.items()]
    sources = [
        *EVERYTHING,
        *arguments,
        ALL_ALPHABETS,
        r"\textcolor{query}{q}_i",
        r"\left⟦ x \right)",
        "x_{\\sum}",
    ]
    pairs = zip(sources, labels_of(editor, [Line((parse(source),)) for source in sources]), strict=True)
    assert [source for source, label in pairs if label["failed"] or label["n_formulas"] != 1] == []
