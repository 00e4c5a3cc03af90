"""A character that no font has: a code point in a token, an error in a label."""

import json

import pytest
import typst

from attnfig.engines import fonts
from tests.support import pdfs
from tests.support.figures import attempt, draw, messages, output, texts, words

LLAMA, CODE = "🦙", "<U+1F999>"
WEIGHTS = "weights: [[0.6, 0.4], [0.3, 0.7]]\ntokens: [a, @]"
KINDS = {
    "heatmap": WEIGHTS + "\nhighlight: [{query: @}]",
    "lines": WEIGHTS + "\nfocus: @",
    "shaded-text": WEIGHTS + "\nfocus: @",
    "head-grid": "weights: [[[0.6, 0.4], [0.3, 0.7]], [[0.5, 0.5], [0.1, 0.9]]]\ntokens: [a, @]",
    "mask": "tokens: [a, @]\nmask: causal",
    "positional-encoding": "tokens: [a, @]\nd_model: 4",
    "self-attention": "tokens: [a, @, b]\nfocus: @",
    "steps": "tokens: [a, @]\nfocus: @",
    "matmul": "tokens: [a, @]\nA: [[1, 2], [3, 4]]\nB: [[1, 2], [3, 4]]",
    "kv-cache": "tokens: [a, @, b]",
    "softmax": "tokens: [a, @]\nscores: [1, 2]",
    "embedding": "sentences: [a @ b]",
    "transformer": "detail: tokens\ntokens: [a, @]",
    "panels": "panels: [{kind: mask, mask: causal, tokens: [a, @]}]",
}
LATEX = [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("pdflatex", "xelatex", "lualatex")]


def spec_of(kind, token=LLAMA):
    return f"kind: {kind}\n" + KINDS[kind].replace("@", token)


@pytest.fixture
def no_installed_fonts(monkeypatch):
    embedded = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(fonts, "font_set", lambda *_: embedded)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_prints_the_code_point_of_a_token(no_installed_fonts, kind):
    drawn, report = attempt(spec_of(kind))
    assert {diagnostic.severity for diagnostic in report.diagnostics} == {"note"}, report.diagnostics
    note = f'no font has "{LLAMA}" (U+1F999 LLAMA), so its code point is printed'
    assert note in [diagnostic.message for diagnostic in report.diagnostics]
    assert CODE in pdfs.text(output(drawn, "pdf"))
    for format in ("tikz", "typ", "typ-plain"):
        source = output(drawn, format).decode()
        assert "U+1F999" in source
        assert LLAMA not in source


def test_the_code_point_has_the_room_of_the_same_text_typed(no_installed_fonts):
    spelled, typed = (draw(spec_of("lines", token)) for token in (LLAMA, CODE))
    assert [text.box for text in texts(spelled)] == [text.box for text in texts(typed)]


def test_numbers_keep_the_real_token(no_installed_fonts):
    numbers = json.dumps(json.loads(output(draw(spec_of("heatmap")), "numbers")), ensure_ascii=False)
    assert LLAMA in numbers
    assert "U+" not in numbers


@pytest.mark.parametrize(
    ("token", "printed"),
    [
        ("é🦙!", "é<U+1F999>!"),
        ("👩\u200d💻", "<U+1F469><U+200D><U+1F4BB>"),
        ("🏃\u200d♀\ufe0f", "<U+1F3C3><U+200D><U+2640><U+FE0F>"),
        ("👍🏽", "<U+1F44D><U+1F3FD>"),
        ("🇫🇷", "<U+1F1EB><U+1F1F7>"),
        ("1\ufe0f\u20e3", "1<U+FE0F><U+20E3>"),
        ("字", "<U+5B57>"),
    ],
)
def test_a_sequence_is_spelled_out_whole(no_installed_fonts, token, printed):
    drawn, report = attempt(spec_of("lines", token))
    assert printed in words(drawn)
    assert {diagnostic.severity for diagnostic in report.diagnostics} == {"note"}


@pytest.mark.parametrize(
    "keys",
    [
        "title: @",
        "title: '$\\text{@}$'",
        "callouts: [{at: query-0, text: @}]",
        "edit: {query-0: {label: @}}",
        "title: '\\pet'\nmacros: {pet: @}",
    ],
)
def test_a_label_stays_an_error_beside_the_same_token(no_installed_fonts, keys):
    (message,) = messages(spec_of("lines") + "\n" + keys.replace("@", LLAMA))
    assert message.startswith("spec.yaml:5:")
    assert f'error: no font has "{LLAMA}"' in message


def test_a_label_in_a_panel_stays_an_error(no_installed_fonts):
    (message,) = messages(f"kind: panels\npanels: [{{kind: flow, stack: [{{block: {LLAMA}}}]}}]")
    assert f'error: no font has "{LLAMA}"' in message


@pytest.mark.parametrize("engine", LATEX)
def test_latex_sets_any_emoji_in_a_token(engine):
    tokens = [
        LLAMA,
        "😀",
        "❤\ufe0f",
        "©\ufe0f",
        "1\ufe0f\u20e3",
        "👩\u200d💻",
        "✌🏽",
        "😀\u200d↔\ufe0f",
        "\U0010fff0",
    ]
    drawn = draw(json.dumps({"kind": "mask", "mask": "causal", "tokens": tokens}, ensure_ascii=False))
    printed = pdfs.text(output(drawn, "pdf", engine))
    assert "<U+10FFF0>" in printed
    assert "<U+00A9>" not in printed
    assert ("<U+1F600>" in printed) or engine != "pdflatex"


def test_latex_alone_spells_what_only_typsts_own_fonts_have(no_installed_fonts, cli, tmp_path):
    (tmp_path / "a.yaml").write_text(spec_of("lines", "♫") + "\nreveal: steps", encoding="utf-8")
    assert "note" not in cli("build", "a.yaml", "-f", "pdf").stderr
    result = cli("build", "a.yaml", "--strict", "-f", "tikz,typ-plain")
    assert result.exit_code == 0
    assert 'note: LaTeX cannot set "♫" (U+266B' in result.stderr
    assert "♫" in (tmp_path / "build/a.plain.typ").read_text("utf-8")
    last_frame = max((tmp_path / "build/a.steps").glob("*.tikz"))
    for path in (tmp_path / "build/a.tikz", last_frame):
        assert "U+266B" in path.read_text("utf-8")
        assert "fontspec" not in path.read_text("utf-8")
