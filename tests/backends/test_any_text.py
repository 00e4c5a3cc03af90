"""Any string, as a token or a plain label, comes back from the PDF. ATTNFIG_SEEDS tries more of them."""

import json
import os
import random
import re
import string
import unicodedata

import pytest

from tests.support import pdfs
from tests.support.figures import attempt, output

SEEDS = range(int(os.environ.get("ATTNFIG_SEEDS", 300)) // 15)
PIECES = [
    *string.punctuation * 3,
    *string.ascii_letters,
    *string.digits,
    *("--", "---", "``", "''", ",,", "<<", "!`", "//", "/*", "*/", "^^", "##", "]#", "#panic()"),
    *(r"\\", r"\par", r"\end{x}", "<s>", "</w>", "&amp;", "[CLS]", "<|im_end|>"),
    *"éüñßŁøž“”’–—°±×§€¿",
    *" \xa0\u2002\u2009\u202f",
]
# Latin, Greek, Cyrillic, punctuation, signs, kana, Chinese, Hangul, maths letters, emoji, private use.
BLOCKS = [
    (0xA1, 0x24F), (0x391, 0x3C9), (0x400, 0x45F), (0x2010, 0x2027), (0x2190, 0x22FF), (0x3041, 0x3096),
    (0x4E00, 0x9FA5), (0xAC00, 0xD7A3), (0x1D400, 0x1D433), (0x1F600, 0x1F64F), (0xE000, 0xE0FF),
]  # fmt: skip


def strings(rng, any_script):
    def piece():
        if any_script and rng.random() < 0.3:
            char = chr(rng.randint(*rng.choice(BLOCKS)))
            return "" if unicodedata.category(char) in ("Cf", "Cn") else char
        return rng.choice(PIECES)

    texts = ("".join(piece() for _ in range(rng.randint(1, 6))) for _ in range(12))
    # YAML's "..." is an ellipsis, not a label.
    return [text for text in texts if text.strip() not in ("", "...", "…")]


def as_labels(texts):
    return {"kind": "flow", "stack": [{"text": text.replace("$", r"\$")} for text in texts]}


def as_tokens(texts):
    """Of the kinds with tokens, this one prints them all, however many."""
    keys = {"queries": ["q"], "keys": texts, "focus": "q", "clean": False}
    return {"kind": "shaded-text", "weights": [[1] * len(texts)], **keys}


def comparable(text):
    """Spaces are not glyphs, pdfium marks a hyphen at a line's end, and a lone Greek letter is maths."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16").replace("\ufffe", "-")
    return "".join(unicodedata.normalize("NFKC", text).replace("␣", "").split())


def assert_printed(texts, drawn, engine):
    printed = comparable(pdfs.text(output(drawn, "pdf", engine)))
    assert [text for text in texts if comparable(text) not in printed] == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_every_character_of_a_token_is_printed_as_itself_or_as_its_code_point(seed):
    texts = strings(random.Random(seed), any_script=True)
    drawn, report = attempt(json.dumps(as_tokens(texts), ensure_ascii=False))
    assert drawn, report.diagnostics
    code_points = {ord(char): f"<U+{ord(char):04X}>" for char in drawn.fonts.missing}
    assert_printed([text.translate(code_points) for text in texts], drawn, "embedded")


@pytest.mark.parametrize("seed", SEEDS)
def test_only_a_character_that_no_font_has_is_refused_in_a_label(seed):
    texts = strings(random.Random(seed), any_script=True)
    while True:
        drawn, report = attempt(json.dumps(as_labels(texts), ensure_ascii=False))
        if drawn:
            break
        for error in (d.message for d in report.diagnostics if d.severity == "error"):
            named = re.fullmatch(r"no font has .*U\+([0-9A-F]+).*", error)
            assert named, error
            char = chr(int(named[1], 16))
            assert any(char in text for text in texts)
            texts = [text.replace(char, "x") for text in texts]
    assert_printed(texts, drawn, "embedded")


@pytest.mark.parametrize("spec", [as_labels, as_tokens])
@pytest.mark.parametrize(
    "engine", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("pdflatex", "xelatex")]
)
def test_latex_prints_any_latin_text(spec, engine):
    texts = [text for seed in SEEDS[:10] for text in strings(random.Random(seed), any_script=False)]
    drawn, report = attempt(json.dumps(spec(texts), ensure_ascii=False))
    assert drawn, report.diagnostics
    assert_printed(texts, drawn, engine)
