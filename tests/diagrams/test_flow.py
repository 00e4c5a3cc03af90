from itertools import pairwise

import pytest

from tests.support.figures import ROOT, draw, messages, shapes, wire, wires, words

PIPELINE = ROOT / "specs/core/pipeline.yaml"
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def flow(stack, *overrides):
    return draw(f"kind: flow\nstack: {stack}", *overrides)


@pytest.mark.parametrize("direction", STEPS)
def test_every_wire_of_the_pipeline_runs_straight_in_its_direction(direction):
    paths = wires(draw(PIPELINE, f"direction={direction}"))
    assert len(paths) == 8
    for path in paths:
        start, end = path.points
        assert start.towards(end, 1) == pytest.approx(start.moved(*STEPS[direction]))


def test_siblings_are_equally_wide_with_even_gaps():
    boxes = [
        shape.box
        for shape in shapes(flow('[{block: A}, {block: "A long\\nlabel"}, {block: Middling}]')).values()
    ]
    assert len({round(box.width, 3) for box in boxes}) == 1
    assert len({round(a.top - b.bottom, 3) for a, b in pairwise(boxes)}) == 1


def test_labels_in_a_row_share_a_baseline():
    found = shapes(flow("[{row: [{text: $y$}, {block: '$\\dfrac{a}{b}$'}, {block: x}]}]"))
    assert len({round(shape.label.lines[0].baseline, 3) for shape in found.values()}) == 1


def test_a_fan_is_one_tree():
    paths = wires(flow("[{block: In}, {row: [{block: A}, {block: B}, {block: C}, {block: D}]}]"))
    assert sorted(path.end for path in paths if path.arrow) == ["a", "b", "c", "d"]
    assert len({path.net for path in paths}) == 1


def test_rows_of_one_length_pair_off():
    drawn = flow("[{row: [{text: a}, {text: b}]}, {row: [{block: A very wide one}, {block: D}]}]")
    assert len(wire(drawn, "a", "a-very-wide-one").points) == len(wire(drawn, "b", "d").points) == 2


def test_rows_of_unequal_length_are_joined_with_a_note():
    spec = "kind: flow\nstack: [{row: [{text: a}, {text: b}, {text: c}]}, {row: [{block: D}, {block: E}]}]"
    (message,) = messages(spec)
    assert "note: 3 wires meet 2 inputs" in message
    assert sorted(path.end for path in wires(draw(spec)) if path.arrow) == ["d", "e"]


def test_latex_outside_maths_prints_as_typed_with_a_note():
    spec = "kind: flow\nstack: [{block: '\\textbf{Q}'}]"
    assert words(draw(spec)) == ["\\textbf{Q}"]
    assert "note: \\textbf is outside maths" in messages(spec)[0]


def test_a_long_label_wraps():
    (shape,) = shapes(flow(f"[{{block: {'word ' * 30}}}]")).values()
    assert len(shape.label.lines) > 2
    assert shape.label.plain() == ("word " * 30).strip()


def test_text_flips_on_a_dark_fill():
    found = shapes(flow("[{block: A, fill: navy}, {block: B, fill: '#ffe'}]"))
    assert (found["a"].label.color.name, found["b"].label.color.name) == ("background", "ink")


def test_items_without_an_id_are_named_after_their_labels():
    assert list(shapes(flow("[{block: Add & Norm}, {block: Add & Norm}, {block: X, id: add-norm}]"))) == [
        "add-norm-2",
        "add-norm-3",
        "add-norm",
    ]


@pytest.mark.parametrize(("value", "label"), [("optional", ["Mask (opt.)"]), ("true", ["Mask"]), ("no", [])])
def test_scaled_dot_product_is_a_flow_with_an_optional_mask(value, label):
    drawn = draw(f"kind: scaled-dot-product\nshow_mask: {value}")
    assert words(drawn) == ["Q", "K", "MatMul", "Scale", *label, "SoftMax", "V", "MatMul"]
    assert len(wire(drawn, "v", "output").points) == 2


@pytest.mark.parametrize(
    ("stack", "expected"),
    [
        ("[]", '"stack" is empty'),
        ("[{block: A, text: B}]", 'both "text" and "block"'),
        ("[{id: a}]", "nothing to draw"),
        ("[{row: [...]}]", "nothing but dots"),
        ("[{block: A, id: a b}]", "cannot be an id"),
        ("[{text: A, ports: [q]}]", '"text" takes no "ports"'),
    ],
)
def test_a_faulty_item_is_refused(stack, expected):
    (message,) = messages(f"kind: flow\nstack: {stack}")
    assert message.startswith("spec.yaml:2:")
    assert expected in message
