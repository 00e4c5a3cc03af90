"""Grids and rings, and the keys that any item takes."""

import math
from itertools import pairwise

import pytest

from tests.support.layouts import MM, Layout, near, side_of

SIDES = ("left", "right", "top", "bottom")
SQUARE = "grid: [[{block: A}, {block: B}], [{block: C}, {block: D}]]"
ITEMS = {
    "cells": "cells: 3",
    "image": "image: PICTURE",
    "bars": "bars: [1, 2]",
    "grid": "grid: [[{block: P}, {block: Q}]]",
    "ring": "ring: [{block: P}, {block: Q}, {block: R}]",
    "figure": "kind: mask, length: 3, mask: causal, show_ticks: false, show_small_print: false",
}
each_item = pytest.mark.parametrize("item", ITEMS.values(), ids=ITEMS)


@pytest.mark.parametrize("direction", ["up", "down", "left", "right"])
def test_a_grid_reads_from_the_top_left_and_implies_no_wire(direction):
    it = Layout(f"direction: {direction}, {SQUARE}")
    assert (side_of(it["b"], it["a"]), side_of(it["c"], it["a"])) == ("right", "bottom")
    assert it["d"].center == near((it["b"].center.x, it["c"].center.y))
    assert it.wires == []


def test_a_tilde_is_an_empty_place():
    it = Layout("grid: [[~, {block: B}], [{block: C}, {block: D}]]")
    assert it["b"].center.x == near(it["d"].center.x)


def test_a_row_may_be_the_whole_figure():
    it = Layout("row: [{block: A}, {block: B}]")
    assert (side_of(it["b"], it["a"]), it.wires) == ("right", [])


@pytest.mark.parametrize("group", [ITEMS["grid"], ITEMS["ring"]])
def test_a_title_frames_a_group(group):
    it = Layout(f"stack: [{{id: g, title: Group, {group}}}]")
    assert it.shapes["g"].style.stroke
    assert all(it["g"].grown(-2).contains(it[id]) for id in "pq")


@each_item
@pytest.mark.parametrize(
    "place",
    [
        "stack: [{block: A}, @]",
        "row: [{block: A}, @]",
        "stack: [{text: x}, {residual: [{block: A}, @]}]",
        "stack: [{block: A, side_input: @}]",
        "grid: [[{block: A}, @]]",
        "ring: [{block: A}, @]",
        "ring: [{block: A}, {block: B}], center: @",
        "stack: [{block: A}], zooms: [{at: a, to: @}]",
        "stack: [{block: A}], edit: {a: {after: @}}",
    ],
)
def test_any_item_stands_in_any_place(item, place):
    it = Layout(place.replace("@", f"{{id: it, {item}}}"))
    assert side_of(it["it"], it["a"])


def test_spans_take_up_places():
    it = Layout(
        "grid: [[{block: A, rowspan: 2}, {block: B, colspan: 2}], [{block: C}, {block: D}],"
        " [{block: E}, {block: F}, {block: G}]]"
    )
    assert (it["b"].left, it["b"].right) == near((it["f"].left, it["g"].right))
    assert [it[id].center.x for id in "acd"] == near([it[id].center.x for id in "efg"])
    assert it["a"].center.y == near((it["b"].top + it["c"].bottom) / 2)


def test_with_spans_a_row_may_end_early():
    it = Layout("grid: [[{block: A, colspan: 2}], [{block: B}, {block: C}, {block: D}]]")
    assert it["a"].right == near(it["c"].right)


def test_a_block_fills_its_column_and_the_rest_is_centered():
    it = Layout(
        "grid: [[{id: wide, block: A very wide block}], [{block: A}], [{block: B, width: 6mm}],"
        " [{id: c, cells: 2}], [{id: d, op: add}]]"
    )
    assert (it["a"].width, it["b"].width) == near((it["wide"].width, 6 * MM))
    assert [it[id].center.x for id in "abcd"] == near([it["wide"].center.x] * 4)


@pytest.mark.parametrize("align", [*SIDES, "top right", "bottom left"])
def test_align_puts_an_item_at_the_edges_of_its_place(align):
    it = Layout(
        f"grid: [[{{id: it, op: add, align: {align}}}, {{block: A, height: 2cm}}],"
        f" [{{block: B, width: 2cm}}, ~]]"
    )
    for side in SIDES:
        bound = it["b" if side in ("left", "right") else "a"]
        assert (getattr(it["it"], side) == near(getattr(bound, side))) == (side in align)


STRIPS = [
    "cells: 4",
    "cells: [one, two, three, four], gap: 1mm",
    "cells: 2x4, row_labels: [first, second], label: Name, label_side: left",
    "cells: 4, width: 3mm",
    "image: PICTURE, patches: [2, 2], flatten: true",
    "bars: [1, 2, 3, 4]",
]


@pytest.mark.parametrize("strip", STRIPS)
def test_cells_in_a_column_line_up_at_the_largest_pitch(strip):
    it = Layout(f"grid: [[{{id: a, {strip}}}], [{{id: b, cells: 4, width: 12mm}}]]")
    assert it.lattice("a").middles(1) == near(it.lattice("b").middles(1))
    assert [b - a for a, b in pairwise(it.lattice("a").middles(1))] == near([12 * MM] * 3)


@pytest.mark.parametrize(
    ("figure", "matrix"),
    [
        ("kind: mask, length: 3, mask: causal", "m/mask"),
        ("kind: heatmap, tokens: [a, b, c], weights: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]", "m/weights"),
    ],
)
@pytest.mark.parametrize("size", ["", ", width: 9mm"])
def test_cells_line_up_with_a_matrix_both_ways(figure, matrix, size):
    it = Layout(f"grid: [[{{id: a, cells: 3x1{size}}}, {{id: m, {figure}}}], [~, {{id: b, cells: 3{size}}}]]")
    assert it.lattice("a").middles(0) == near(it.lattice(matrix).middles(0))
    assert it.lattice("b").middles(1) == near(it.lattice(matrix).middles(1))


@pytest.mark.parametrize("keys", ["cells: 4, align: left", "cells: 3"])
def test_an_align_or_another_count_keeps_the_pitch(keys):
    it = Layout(f"grid: [[{{id: a, {keys}}}], [{{id: b, cells: 4, width: 12mm}}]]")
    assert it.cell("a", 0, 0).width == near(Layout("stack: [{id: a, cells: 4}]").cell("a", 0, 0).width)


def test_a_ring_runs_clockwise_from_the_top_round_its_center():
    it = Layout(
        "ring: [{block: A}, {block: Bbbbbb}, {block: C}, {op: add, id: d}, {block: E}], center: {block: Z}"
    )
    offsets = [it[id].center.moved(-it["z"].center.x, -it["z"].center.y) for id in ("a", "bbbbbb", *"cde")]
    assert [round(math.degrees(math.atan2(x, -y))) % 360 for x, y in offsets] == [0, 72, 144, 216, 288]
    assert [math.hypot(*offset) for offset in offsets] == near([-offsets[0].y] * 5)
    assert it.wires == []


@pytest.mark.parametrize(
    ("wired", "expected"), [("true", ["ab", "bc"]), ("in", ["ab"]), ("out", ["bc"]), ("false", [])]
)
@pytest.mark.parametrize("item", ["block: B", "cells: 3", "image: PICTURE"])
def test_wired_keeps_some_implied_wires(item, wired, expected):
    it = Layout(f"stack: [{{block: A}}, {{id: b, {item}, wired: {wired}}}, {{block: C}}]")
    assert [*map("".join, it.ends())] == expected


def test_wired_false_on_the_figure_leaves_only_the_specs_wires():
    it = Layout(
        "wired: false, stack: [{block: A}, {title: T, stack: [{block: B}, {block: C}]}],"
        " wires: [{from: b, to: c}]"
    )
    assert it.ends() == [("b", "c")]


@pytest.mark.parametrize("item", ["cells: 4, row_labels: [long name]", "image: PICTURE", "bars: [1, 2]"])
def test_an_implied_wire_meets_the_middle_of_the_box(item):
    it = Layout(f"stack: [{{block: A}}, {{id: b, {item}}}, {{block: C}}]")
    assert [point.x for path in it.wires for point in path.points] == near([it["b"].center.x] * 4)


def test_with_lanes_each_cell_takes_a_wire():
    it = Layout("stack: [{id: a, cells: 3, lanes: true}, {id: b, cells: 3, lanes: true}]")
    assert sorted(path.points[-1].x for path in it.wires) == near(it.lattice("b").middles(1))


@each_item
@pytest.mark.parametrize("side", [None, *SIDES])
def test_a_name_stands_on_its_side_and_moves_nothing_out_of_line(item, side):
    keys = f"{item}, label: A rather long name" + f", label_side: {side}" * bool(side)
    plain, it = (
        Layout(f"grid: [[{{id: it, {own}}}, {{id: a, op: add}}], [{{id: b, op: add}}, ~]]")
        for own in (item, keys)
    )
    core = {"kind": "it/mask", "grid": "p", "ring": "p"}.get(item[:4], "it")
    assert side_of(it.text("A rather long name").box, it[core]) == (side or "bottom")
    assert it[core].center.x - it["b"].center.x == near(plain[core].center.x - plain["b"].center.x)
    assert it[core].center.y - it["a"].center.y == near(plain[core].center.y - plain["a"].center.y)


@each_item
def test_an_edit_replaces_a_name(item):
    words = Layout(f"grid: [[{{id: it, {item}, label: Old}}]], edit: {{it: {{label: New}}}}").words()
    assert ("Old" in words, words.count("New")) == (False, 1)


@pytest.mark.parametrize(
    ("keys", "across", "down"),
    [
        ("gap: 0", 0, 0),
        ("gap: 7mm", 7, 7),
        ("gap: 7mm, row_gap: 2mm", 7, 2),
        ("gap: 1mm, column_gap: 0", 0, 1),
    ],
)
def test_gaps_in_a_grid_and_between_cells(keys, across, down):
    grid, table = Layout(f"{keys}, {SQUARE}"), Layout(f"stack: [{{id: t, cells: 2x2, {keys}}}]")
    for first, last in ((grid["a"], grid["d"]), (table.cell("t", 0, 0), table.cell("t", 1, 1))):
        assert (last.left - first.right, last.top - first.bottom) == near((across * MM, down * MM))


def test_a_list_gives_each_gap():
    grid = Layout("column_gap: [0, 5mm], grid: [[{block: A}, {block: B}, {block: C}]]")
    strip = Layout("stack: [{id: t, cells: 3x1, row_gap: [0, 5mm]}]")
    assert [grid[b].left - grid[a].right for a, b in pairwise("abc")] == near([0, 5 * MM])
    assert [strip.cell("t", n + 1, 0).top - strip.cell("t", n, 0).bottom for n in (0, 1)] == near([0, 5 * MM])


def test_gaps_in_a_stack_and_in_a_row():
    stack, row = (Layout(f"gap: 15mm, {sort}: [{{block: A}}, {{block: B}}]") for sort in ("stack", "row"))
    assert (stack["a"].top - stack["b"].bottom, row["b"].left - row["a"].right) == near((15 * MM, 15 * MM))


def test_a_gap_is_not_inherited():
    plain, it = Layout(SQUARE), Layout(f"gap: 2cm, grid: [[{{{SQUARE}}}, {{id: t, cells: 2}}]]")
    assert it["b"].left - it["a"].right == near(plain["b"].left - plain["a"].right)
    assert it.cell("t", 0, 1).left == near(it.cell("t", 0, 0).right)


def test_a_grid_leaves_room_for_a_wire_and_its_label():
    it = Layout(f"{SQUARE}, wires: [{{from: a, to: b, label: projection}}]")
    assert it["a"].right < it.text("projection").box.left < it.text("projection").box.right < it["b"].left


def test_only_a_nested_figure_has_ids_of_its_own():
    it = Layout(
        "components: {c: {body: {block: C}}}, zooms: [{at: a, to: {block: Z}}],"
        " grid: [[{id: g, grid: [[{block: A}]]}, {id: r, ring: [{block: B}, {use: c}]},"
        " {id: f, kind: flow, stack: [{block: A}]}]]"
    )
    assert {"a", "b", "c", "z", "f/a"} <= it.shapes.keys()


def test_an_items_edit_reaches_the_ids_inside_it():
    it = Layout("grid: [[{grid: [[{block: A}, {block: B}]], edit: {b: {label: New}}}]]")
    assert it.words() == ["A", "New"]
