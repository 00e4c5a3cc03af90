import pytest

from attnfig.themes import Theme
from tests.support.figures import draw, messages, shapes, words


def test_a_message_has_the_place_the_line_a_caret_and_a_hint():
    assert messages("kind: flow\nstack:\n  - block: A\n    fil: red\n") == [
        'spec.yaml:4:5: error: unknown key "fil"\n    fil: red\n    ^\n  hint: did you mean "fill"?'
    ]


def test_errors_of_every_stage_come_at_once_and_in_order():
    found = messages(
        r"""
        kind: flow
        titel: A figure
        font_size: large
        stack:
          - {id: a, block: '$\foo$', fill: blurple}
          - {id: b, block: "$\sigma$"}
          - {id: b, block: C, role: nrom}
        callouts:
          - {at: z, text: Note}
        direction: up
        direction: down
        """
    )
    assert [int(message.split(":")[1]) for message in found] == [2, 3, 5, 5, 6, 7, 7, 9, 11]


def test_a_broken_item_does_not_make_its_id_look_wrong():
    (message,) = messages("kind: flow\nstack: [{block: A, idd: x}]\ncallouts: [{at: x, text: Note}]")
    assert 'unknown key "idd"' in message


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("version: 2", "reads spec format 1"),
        ("width: 8", "as in 8cm"),
        ("width: -1cm", "more than nothing"),
        ("width: 8,5cm", "8.5"),
        ("font_size: nan", "finite"),
        ("font_size: 2:5", 'not "2:5"'),
        ("font: Tims", 'did you mean "times"'),
        ("font: 'x}\\input{y'", "not the name of a font"),
        ("cetz_version: '0.4.2\": x'", "not a version"),
        ("cetz_version: 0.3.2", "too old"),
        ("callouts: {at: q, text: x}", '"callouts" must be a list'),
        ("callouts: [{at: q}]", '"text" is missing'),
        ("callouts: [{at: [], text: x}]", '"at" is empty'),
        ("callouts: [{at: q, text: x, side: up}]", "left, right, top, bottom"),
        ('title: "\\U0010fff0"', "no font has U+10FFF0"),
    ],
)
def test_a_bad_value_is_explained_at_its_line(line, expected):
    (message,) = messages(f"kind: scaled-dot-product\n{line}")
    assert message.startswith("spec.yaml:2:")
    assert expected in message


def test_names_may_have_any_letter_case():
    drawn = draw("kind: Flow\ndirection: Right\nstack: [{block: A, role: FFN}, {block: B, fill: Teal}]")
    assert [shape.style.fill.hex for shape in shapes(drawn).values()] == [Theme().fill("ffn").hex, "#008080"]


def test_set_merges_into_mappings_and_reaches_into_lists():
    spec = "kind: self-attention\nlabels: {score: S}\nindices: [a, b]"
    found = words(draw(spec, "labels={value: V}", "indices.1=z", "labels.output=out #2"))
    assert {"S", "V", "out z"} <= set(found)


def test_an_error_in_set_points_at_the_option():
    assert messages("kind: self-attention", "font_size=big")[0].startswith("--set:1:11: error:")
    assert "it has 1 item," in messages("kind: flow\nstack: [{block: A}]", "stack.3.block=B")[0]
