"""What the defaults do, so that a first try at a method figure comes out well."""

import math

from attnfig.scene import Box, Shape, Strokes, leaves
from tests.support.layouts import Layout, near


def test_a_trapezoid_in_a_grid_narrows_along_its_wires():
    it = Layout(
        "grid: [[{text: o}, {id: e, block: E, form: narrowing}, {text: i}]], "
        "wires: [{from: i, via: e, to: o}]"
    )
    (outline,) = it.lines()
    left, right = ([p.y for p in outline.points if p.x == near(x)] for x in (it["e"].left, it["e"].right))
    assert max(left) - min(left) < (max(right) - min(right)) / 2


def test_a_wire_reaches_the_slanted_side_of_a_trapezoid():
    it = Layout("stack: [{id: e, block: E, form: narrowing, side_input: c}]")
    (outline,), (wire,) = it.lines(), it.wires
    corners = sorted(point.x for point in outline.points)[2:]
    assert wire.points[-1].x == near(sum(corners) / 2)


def test_the_tint_of_a_frame_lies_between_its_parts_and_the_frame_round_them():
    it = Layout(
        "stack: [{id: g, title: G, stack: [{block: A}, {block: B}]}], "
        "marks: [{at: a, form: frame, fill: gold}]"
    )
    shapes = [leaf.id or leaf.style.name for leaf in leaves([it.frame]) if isinstance(leaf, Shape)]
    assert shapes.index("g") < shapes.index("tint") < shapes.index("a")


def test_a_title_does_not_push_a_chain_out_of_line():
    it = Layout("grid: [[{block: A}, {title: T, grid: [[{block: B}]]}, {block: C}]]")
    assert it["a"].center.y == near(it["b"].center.y)


def test_a_count_with_its_own_sign_gets_no_second():
    assert Layout(r"stack: [{repeat: '$\times T$', stack: [{block: A}]}]").words()[-1].count("×") == 1


def test_texts_set_flush_right_share_their_edge():
    it = Layout("grid: [[{text: A far longer text, align: right}], [{text: In, align: right}]]")
    assert it.text("A far longer text").box.right == near(it.text("In").box.right)


def test_zooms_on_one_side_stand_in_a_row():
    zooms = ", ".join(f"{{at: {at}, side: top, to: {{id: z{at}, cells: 6x6}}}}" for at in "ab")
    it = Layout(f"direction: right, stack: [{{block: A}}, {{block: B}}], zooms: [{zooms}]")
    assert it["za"].bottom == near(it["zb"].bottom)
    assert it["za"].right < it["zb"].left


def test_the_edge_of_a_cone_stops_at_a_label():
    it = Layout(
        "grid: [[{block: A}], [{cells: 2, label: A long name, label_side: right}], [{cells: 8x1}]], "
        "zooms: [{at: a, side: right, to: {cells: 14x4}}]"
    )
    (edges,) = [leaf for leaf in leaves([it.frame]) if isinstance(leaf, Strokes)]
    assert len(edges[0]) == 3
    assert not any(it.text("A long name").box.is_cut_by(*line) for line in edges[0])


def test_operands_enter_an_operator_from_its_two_sides():
    it = Layout(
        "grid: [[{id: s, op: add, colspan: 2}], [{block: Left one}, {block: Next one}]], "
        "wires: [{from: [left-one, next-one], to: s}]"
    )
    assert sorted(wire.points[-1] for wire in it.wires) == [
        near(it["s"].anchor(s)) for s in ("left", "right")
    ]


def test_the_cells_of_a_strip_are_all_met_from_one_side():
    it = Layout("grid: [[{block: E}, {id: t, cells: [a, b, c]}]], wires: [{from: e, to: t.*}]")
    assert {round(wire.points[-1].y, 1) for wire in it.wires} in [{round(y, 1)} for y in it["t"][1::2]]


def test_dots_in_a_strip_take_no_wire():
    it = Layout(
        "grid: [[{id: a, cells: [a, ..., z]}], [{id: b, cells: 3}]], "
        "wires: [{from: b.*, to: a.*, route: straight}]"
    )
    assert it.ends() == [("b.0.0", "a.0.0"), ("b.0.2", "a.0.2")]


def test_curves_into_one_side_have_a_tip_each():
    it = Layout(
        "grid: [[{id: t, block: T, colspan: 3, width: 14mm}], [{block: A}, {block: B}, {block: C}]], "
        "wires: [{from: [a, b, c], to: t.bottom, route: curve}]"
    )
    tips = [wire.points[-1].x for wire in sorted(it.wires, key=lambda wire: wire.start)]
    assert tips[0] + 4 < tips[1] < tips[2] - 4


def test_a_loop_takes_the_widest_angle_of_a_circle():
    it = Layout(
        "grid: [[{block: U}, ~], [{id: c, block: C, form: circle}, {block: R}]], "
        "wires: [{from: [u, r], to: c, route: straight}, {from: c, to: c, route: curve}]"
    )
    loop = next(wire for wire in it.wires if wire.start == "c")
    middle, center = Box.through(*loop.controls[0]).center, it["c"].center
    assert math.degrees(math.atan2(middle.y - center.y, middle.x - center.x)) == near(135.0)


def test_bars_of_probabilities_share_one_scale():
    it = Layout("grid: [[{id: a, bars: [0.4, 0.1]}, {id: b, bars: [0.2, 0.1]}]]")
    tallest = [
        max(one.box.height for one in leaves(it.parts[id]) if isinstance(one, Shape) and not one.id)
        for id in "ab"
    ]
    assert tallest[0] == near(2 * tallest[1])


def test_lanes_run_straight_between_unlike_strips():
    it = Layout(
        "stack: [{cells: 3, lanes: true}, {block: B, lanes: true}, {cells: [long, er, words], lanes: true}]"
    )
    assert [len(wire.points) for wire in it.wires] == [2] * 6


def test_bold_reaches_the_maths_of_a_cell():
    plain, bold = (Layout(f"stack: [{{cells: [$a$], bold: {on}}}]").texts[0] for on in ("false", "true"))
    assert bold.box.width > 1.1 * plain.box.width


def test_a_wire_that_stops_outside_the_labels_of_a_matrix_meets_a_bracket():
    it = Layout(
        "grid: [[{block: A}, {id: m, kind: mask, length: 4, mask: causal}]], "
        "wires: [{from: a, to: m/mask.left}]"
    )
    tip, cells = it.wires[0].points[-1], it["m/mask"]
    lines = [line for leaf in leaves([it.frame]) if isinstance(leaf, Strokes) for line in leaf[0]]
    assert tip.x < cells.left - 5
    assert any(a.x == b.x == near(tip.x) and abs(a.y - b.y) == near(cells.height - 1) for a, b in lines)
