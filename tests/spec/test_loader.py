"""YAML as people type it."""

import io

import pytest

from attnfig.errors import Problem
from attnfig.spec.files import read_stream
from tests.support.figures import draw, messages, shapes, words

FLOW = "kind: flow\nstack:\n"


@pytest.mark.parametrize(
    "typed", ["no", "on", "null", "~", "007", "1.10", "2:5", "1e3", "0x1F", "2024-01-01", "="]
)
def test_text_stays_as_typed(typed):
    assert words(draw(f"{FLOW}  - block: {typed}\n")) == [typed]


def test_an_exponent_is_a_number():
    drawn = draw("kind: self-attention\nweights: [1e-3, .5, 1]\nshow_values: yes\ndecimals: 3")
    assert shapes(drawn)["weight-1"].label.plain().endswith("0.001")


def test_null_and_nothing_leave_a_key_unset():
    assert (
        draw("kind: scaled-dot-product\nwidth: null\ncallouts:\n").scene
        == draw("kind: scaled-dot-product").scene
    )


def test_anchors_and_merge_keys_work():
    drawn = draw(f"{FLOW}  - &a {{block: A, role: norm}}\n  - {{<<: *a, block: B}}\n  - *a\n")
    assert words(drawn) == ["A", "B", "A"]
    assert len({shape.style for shape in shapes(drawn).values()}) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    data = "kind: flow\ntitle: Größe".replace("\n", line_end).encode(encoding)
    assert read_stream("x", io.BytesIO(data)).lines == ["kind: flow", "title: Größe"]


def test_another_encoding_is_named_with_its_line():
    with pytest.raises(Problem, match="encoding") as raised:
        read_stream("x", io.BytesIO("kind: flow\ntitle: Größe".encode("cp1252")))
    assert raised.value.diagnostic.mark[1:3] == (2, 10)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- block: [CLS]", "quotes: '[CLS]'"),
        ("- block: [CLS] token", "block: '[CLS] token'"),
        ("- block: {x}", "quotes: '{x}'"),
        ("- block: Step 1: scores", "block: 'Step 1: scores'"),
        ("- block: @home", "block: '@home'"),
        ("- block: *star", "single quotes"),
        ("- block: !!python/object:os.system x", "tags are not allowed"),
        ("- {block: A, fill: #fc9}", "quotes: '#fc9'"),
        ("- {block: Add, then norm}", "block: 'Add, then norm'"),
        ("- {block: $x_{1}$}", "quotes: '$x_{1}$'"),
        ("- {block: $a$, subtitle: over $[0, 1]$ only , id: a}", "quotes: 'over $[0, 1]$ only'"),
        ("- {block: A{1}}", "single quotes"),
        ("- block: “Add”", "write 'Add'"),
        (r'- block: "$\sqrt{x}$"', r"single quotes: '$\sqrt{x}$'"),
        (r'- block: "$\nu$"', r"single quotes: '$\nu$'"),
        (r'- block: "$\xi$"', r"single quotes: '$\xi$'"),
        (r'- block: "$\Lambda$"', r"single quotes: '$\Lambda$'"),
        ("- block: 'open", "never closed"),
        ("- block: costs $5", r"write \$"),
        ("- block: expert #1", "quotes: 'expert #1'"),
        ("- Linear", "{block: 'Linear'}"),
        ("\t- block: A", "tab"),
    ],
)
def test_a_slip_gets_one_message_with_its_line_and_its_fix(line, expected):
    (message,) = messages(f"{FLOW}{line}\n")
    assert message.startswith("spec.yaml:3:")
    assert expected in message


def test_a_comma_in_a_list_of_maths_is_explained():
    assert "a comma ends a label" in messages("kind: flow\nstack: [text: $f(a,b)$]")[0]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("", "the spec is empty"),
        ("- a", "a spec is a mapping"),
        ("kind:flow", "space after the colon"),
        ("```yaml\nkind: flow\n```", "Markdown fence"),
        ("kind:\xa0flow\ntitle: x", "no-break space"),
        ("title: x", '"kind" is missing'),
        ("knid: flow", 'did you mean "kind"'),
        ("kind: flow\n---\nkind: flow", "second document"),
        ("kind: flow\ntitle: a\x00", "U+0000"),
        ("kind: &a [*a]", 'no anchor "a"'),
    ],
)
def test_what_is_no_spec_is_refused(spec, expected):
    (message,) = messages(spec)
    assert expected in message


def test_limits_are_named():
    bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 9)
    )
    deep = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 50))
    assert "500,000 nodes" in messages(bomb)[0]
    assert "40 levels" in messages(deep)[0]
    assert "40 levels" in messages("a: " + "[" * 5000)[0]
    assert "the limit is 2,000" in messages(f"{FLOW}- block: {'x' * 2001}")[0]
    assert "2,001 blocks; the limit is 2,000" in messages(FLOW + "- block: x\n" * 2001)[0]
    with pytest.raises(Problem, match="2 MB"):
        read_stream("x", io.BytesIO(b"#" * 2_000_001))


def test_a_stray_zero_does_not_make_a_file_utf_16():
    assert read_stream("x", io.BytesIO(b"kind: flow\ntitle: a\0")).lines[0] == "kind: flow"


@pytest.mark.parametrize(
    "line", ["- block: \xa0A\xa0", "- {block: A,\xa0id: a}", "- block: \u200bA", "- {\u2009block: A\u202f}"]
)
def test_pasted_spaces_around_a_value_are_spaces(line):
    assert words(draw(f"{FLOW}{line}\n")) == ["A"]


def test_pasted_spaces_stay_within_a_label_and_in_quotes():
    drawn = draw(f"{FLOW}- block: Step\xa01\n- block: '\xa0A'\n")
    assert words(drawn) == ["Step\xa01", "\xa0A"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- block: A\n\xa0 role: norm", "4:1: error: this is a no-break space"),
        ("- block: A\n\u3000role: norm", "IDEOGRAPHIC SPACE"),
        ("- block: \xa0'A'", "3:10: error: this is a no-break space"),
        ("- {block:\xa0A}", "3:10: error: this is a no-break space"),
        ("- block: A\xa0# a comment", "3:11: error: this is a no-break space"),
        ("- block: 'A'\xa0", "3:13: error: this is a no-break space"),
        ("- block: A\ntitle：B\nwidth: 8cm", "FULLWIDTH COLON"),
        ("- block: A\n– block: B\n", "EN DASH"),
        ("- block: “Feed forward”", "write 'Feed forward'"),
        ("- block: ‘Step 1: scores’", "block: 'Step 1: scores'"),
        ("- block: A\n~~~\n", "Markdown fence"),
    ],
)
def test_what_a_web_page_or_a_word_processor_put_in_is_named(text, expected):
    (message,) = messages(f"{FLOW}{text}\n")
    assert expected in message


@pytest.mark.parametrize("row", ["[0,5, 0,25]", "[0,5; 0,25]", "[-1,5, 0]"])
def test_decimal_commas_in_a_list_are_named(row):
    assert "as two numbers" in messages(f"kind: heatmap\nweights: [{row}]")[0]


def test_commas_without_spaces_part_a_list():
    assert not messages("kind: heatmap\nweights: [[0,1], [1,0]]\ntokens: [“, ”]")


def test_full_width_commas_are_named():
    assert "full-width comma" in messages("kind: heatmap\nweights: [[1, 0], [0, 1]]\ntokens: [a，b]")[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("a: b" + " " * 300_000 + "c: d: e", "cannot read this value", id="spaces"),
        pytest.param("a: {" + "b: c, " * 40_000 + "[", "in these brackets", id="brackets"),
        pytest.param('a: "\\q' + '\\"' * 100_000, "backslash as an escape", id="quotes"),
    ],
)
@pytest.mark.slow
def test_a_fault_in_a_very_long_line_is_explained(text, expected):
    assert any(expected in message for message in messages(text))


def test_several_quoted_words_are_no_slip():
    assert messages(f"{FLOW}- block: “bank” to “river”\n") == []
