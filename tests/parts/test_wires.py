"""What a wire joins, and the way that it takes."""

import math
from itertools import pairwise

import pytest

from attnfig.scene import Box
from attnfig.scene.geometry import OUTWARD, distance_to
from attnfig.scene.primitives import polyline
from tests.support.figures import wires
from tests.support.layouts import Layout, near, side_of

ROWS = "grid: [[{id: a, cells: 3, gap: 3mm}], [{id: b, cells: 3, gap: 3mm}]]"
PAIR = "grid: [[{block: A}, {block: B}]]"
DIAGONAL = "grid: [[{block: A}, ~], [~, {block: B}]]"
each_route = pytest.mark.parametrize("route", ["elbow", "straight", "curve"])


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("from: a.*, to: b.*", "00 11 22"),
        ("from: [a.2, a.0], to: [b.0, b.1]", "01 20"),
        ("from: [a.0, a.1], to: b.*", "00 01 02 10 11 12"),
        ("from: a.1, to: b.*", "10 11 12"),
        ("from: a.*, to: b.1", "01 11 21"),
        ("from: a.*, to: b.*, mask: causal", "00 01 02 11 12 22"),
        ("from: a.*, to: b.*, mask: q == k + 1", "01 12"),
        ("from: a.*, to: b.*, mask: {causal: true, window: 2}", "00 01 11 12 22"),
    ],
)
def test_lists_pair_off_or_join_all_to_all(keys, expected):
    it = Layout(f"{ROWS}, wires: [{{{keys}, route: straight}}]")
    assert [start[-1] + end[-1] for start, end in it.ends()] == expected.split()


def test_a_star_is_spliced_into_the_list_round_it():
    it = Layout(
        "grid: [[{block: Z}, {id: a, cells: 2, colspan: 2}], [{block: P}, {block: Q}, {block: R}]],"
        " wires: [{from: [z, a.*], to: [p, q, r], route: straight}]"
    )
    assert it.ends() == [("a.0.0", "q"), ("a.0.1", "r"), ("z", "p")]


@each_route
def test_via_makes_a_chain(route):
    it = Layout(
        "grid: [[{block: A}, {block: B}], [{block: D}, {block: C}]],"
        f" wires: [{{from: a, via: [b, c], to: d, route: {route}}}]"
    )
    assert it.ends() == [("a", "b"), ("b", "c"), ("c", "d")]


@each_route
@pytest.mark.parametrize(
    ("tips", "heads"), [("end", (False, True)), ("both", (True, True)), ("none", (False, False))]
)
def test_tips(route, tips, heads):
    (wire,) = Layout(f"{DIAGONAL}, wires: [{{from: a, to: b, route: {route}, tips: {tips}}}]").wires
    assert (wire.back_arrow, wire.arrow) == heads


def test_more_weight_is_wider_and_darker_and_none_is_still_seen():
    paths = [
        Layout(f"{PAIR}, wires: [{{from: a, to: b, weight: {weight}}}]").wires[0] for weight in (0, 0.5, 1)
    ]
    assert 0 < paths[0].style.width < paths[1].style.width < paths[2].style.width
    assert 0 < paths[0].opacity < paths[1].opacity < paths[2].opacity == 1


def test_an_id_lets_a_wire_be_edited_and_revealed():
    it = Layout(
        f"{PAIR}, wires: [{{id: w, from: a, to: b, label: Old}}],"
        " edit: {w: {label: New, dashed: true}}, reveal: [[a, b], w]"
    )
    assert (it.wires[0].style.dash, it.words()) == ("dashed", ["A", "B", "New"])
    assert [len(wires(frame)) for frame in it.drawn.frames] == [0, 1]


def test_an_elbow_goes_round_at_right_angles():
    it = Layout("grid: [[{block: A}, {block: B}, {block: C}]], wires: [{from: a, to: c}]")
    runs = [*pairwise(it.wires[0].points)]
    assert len(runs) > 1
    assert all(a.x == near(b.x) or a.y == near(b.y) for a, b in runs)
    assert not any(it["b"].is_cut_by(*run) for run in runs)


def test_elbows_from_one_source_are_one_tree():
    it = Layout(
        "grid: [[{block: A, colspan: 2, width: 6mm}], [{block: B}, {block: C}]],"
        " wires: [{from: a, to: [b, c]}]"
    )
    assert (len(it.wires), len({wire.net for wire in it.wires})) == (2, 1)


def test_a_straight_wire_is_square_to_facing_edges_that_overlap():
    it = Layout(
        "grid: [[{block: A, height: 2cm}, {block: B, align: top}]],"
        " wires: [{from: a, to: b, route: straight}]"
    )
    assert [*it.wires[0].points] == [near((it["a"].right, it["b"].center.y)), near(it["b"].anchor("left"))]


def test_any_other_straight_wire_runs_from_center_to_center():
    it = Layout(f"{DIAGONAL}, wires: [{{from: a, to: b, route: straight}}]")
    assert [distance_to(point, it["a"].center, it["b"].center) for point in it.wires[0].points] == near(
        [0, 0]
    )


@pytest.mark.parametrize("side", OUTWARD)
@pytest.mark.parametrize("route", ["elbow", "curve"])
def test_a_wire_leaves_a_named_edge_outwards(route, side):
    it = Layout(f"{DIAGONAL}, wires: [{{from: a.{side}, to: b, route: {route}}}]")
    start, towards = it.wires[0].curves[0][:2]
    assert start == near(it["a"].anchor(side))
    assert start.towards(towards, 1) == near(start.moved(*OUTWARD[side]))
    assert bool(it.wires[0].controls) == (route == "curve")


def test_a_port_wins_over_the_edge_of_its_name():
    it = Layout(
        "wired: false, stack: [{block: A}, {block: B, ports: [top, other]}], wires: [{from: a, to: b.top}]"
    )
    assert it.wires[0].points[-1].y == near(it["b"].bottom)


@pytest.mark.parametrize("route", ["straight", "curve"])
@pytest.mark.parametrize("places", [PAIR, DIAGONAL, "ring: [{block: A}, {block: B}, {block: C}]"])
@pytest.mark.parametrize("second", ["from: a, to: b", "from: b, to: a"])
def test_wires_between_the_same_two_parts_run_side_by_side(places, route, second):
    it = Layout(f"{places}, wires: [{{from: a, to: b, route: {route}}}, {{{second}, route: {route}}}]")
    one, other = (polyline(wire, 40) for wire in it.wires)
    assert (
        min(distance_to(point, *run) for point in one for run in pairwise(other))
        > 2 * it.wires[0].style.width
    )


@each_route
def test_a_wire_stops_outside_the_row_labels(route):
    it = Layout(
        "grid: [[{block: A}, {id: t, cells: 3x2, row_labels: [one, two, three]}]],"
        f" wires: [{{from: a, to: t.1, route: {route}}}]"
    )
    assert it["a"].right < it.wires[0].points[-1].x <= it.text("two").box.left


@pytest.mark.parametrize("route", ["elbow", "straight", "curve"])
def test_a_wire_crosses_the_matrix_that_it_ends_in(route):
    it = Layout(
        f"grid: [[{{block: A}}, {{id: t, cells: 3x3}}]], wires: [{{from: a, to: t.1.1, route: {route}}}]"
    )
    assert it.wires[0].points[-1] in [near(it.cell("t", 1, 1).anchor(side)) for side in OUTWARD]


@each_route
def test_a_wire_runs_between_the_cells_of_two_panels(route):
    it = Layout(
        "kind: panels, each: {kind: mask, length: 3, mask: causal, show_ticks: false}, panels: [{}, {}],"
        f" wires: [{{from: a/mask.2.2, to: b/mask.2.0, route: {route}}}]"
    )
    start, *_, end = it.wires[0].points
    assert it.cell("a/mask", 2, 2).grown(0.1).contains(Box.through(start))
    assert it.cell("b/mask", 2, 0).grown(0.1).contains(Box.through(end))


@pytest.mark.parametrize("places", ["stack: [{row: [{block: A}, {block: B}]}]", PAIR])
def test_between_facing_neighbors_an_elbow_is_one_straight_line(places):
    it = Layout(f"{places}, wires: [{{from: a, to: b}}]")
    assert [*it.wires[0].points] == [near(it["a"].anchor("right")), near(it["b"].anchor("left"))]


def test_wires_from_one_source_keep_to_their_own_sides():
    it = Layout(
        "stack: [{block: A}, {block: B, side_input: {block: Q, side: left}},"
        " {block: C, side_input: {block: V, side: right}}, {block: D}],"
        " wires: [{from: d, to: q, side: left, dashed: true}, {from: d, to: a, side: right, dashed: true}]"
    )
    to_q, to_a = (next(wire for wire in it.wires if wire.end == id).box for id in "qa")
    assert to_q.right <= it["d"].center.x + 0.1
    assert to_a.left >= it["d"].center.x - 0.1
    assert to_a.right > it["v"].right


def test_a_long_label_on_a_wire_that_goes_round_leaves_a_row_even():
    it = Layout(
        "stack: [{row: [{block: A}, {block: B}, {block: C}, {block: D}]}], wires: [{from: a, to: b},"
        " {from: b, to: c}, {from: c, to: d}, {from: d, to: a, label: pass keys and values on}]"
    )
    gaps = [it[b].left - it[a].right for a, b in pairwise("abcd")]
    assert gaps == near([gaps[0]] * 3)


def test_the_items_of_each_row_in_a_stack_are_level():
    rows = (f"{{row: [{{id: t{n}, text: a}}, {{id: b{n}, block: A}}]}}" for n in range(3))
    it = Layout(f"stack: [{', '.join(rows)}]")
    assert [it[f"t{n}"].center.y for n in range(3)] == near([it[f"b{n}"].center.y for n in range(3)])


def test_a_block_whose_ports_all_have_wires_gets_no_further_one():
    it = Layout(
        "stack: [{block: A}, {block: B}, {block: C, ports: [q, k]}],"
        " wires: [{from: a, to: c.q}, {from: b, to: c.k}]"
    )
    one, other = (wire.points[-1] for wire in it.wires if wire.end == "c")
    assert math.dist(one, other) > 5
    assert side_of(Box.through(one, other), it["c"]) == "bottom"


def test_the_arrowheads_of_thick_wires_side_by_side_keep_apart():
    wire = "{from: a, to: b, route: straight, thickness: 1mm}"
    blocks = "{id: a, block: A, height: 2cm}, {id: b, block: B, height: 2cm}"
    it = Layout(f"grid: [[{blocks}]], wires: [{wire}, {wire}]")
    one, other = it.wires
    assert abs(one.points[-1].y - other.points[-1].y) > 2.4 * one.style.width + 2
