"""A path reads as one line, where wires of the spec join those that a stack implies."""

import math

import pytest

from tests.support.figures import draw, messages, shapes, texts, wire, wires

DIRECTIONS = ["up", "down", "left", "right"]
LAYER = {"id": "g", "repeat": "L", "stack": [{"residual": [{"id": "a", "block": "Attention"}]}]}


def in_line(direction, *items):
    items = items[:: 1 if direction in ("down", "right") else -1]
    grid = [[*items]] if direction in ("left", "right") else [[item] for item in items]
    return {"kind": "flow", "direction": direction, "grid": grid}


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("layer", [LAYER, {"id": "g", **LAYER["stack"][0]}])
def test_a_grid_lines_a_stack_up_by_its_path_and_only_blocks_get_tips(layer, direction):
    spec = in_line(direction, {"id": "x", "block": "In"}, layer, {"id": "y", "block": "Out"})
    drawn = draw(spec | {"wires": [{"from": "x", "via": "g", "to": "y"}]})
    x, a, y = (shapes(drawn)[id].box.center[direction in ("left", "right")] for id in "xay")
    assert (x, y) == pytest.approx((a, a))
    assert sorted(path.end for path in wires(drawn) if path.arrow) == ["a", "add", "add", "y"]


@pytest.mark.parametrize(
    "joined",
    [[{"from": "a", "via": "b", "to": "c"}], [{"from": "a", "to": "b"}, {"from": "b.right", "to": "c"}]],
)
def test_a_shape_labels_a_wire_that_passes_through_or_names_an_edge(joined):
    items = [{"id": "a", "block": "A"}, {"id": "b", "block": "B", "shape": "top"}, {"id": "c", "block": "C"}]
    drawn = draw(in_line("right", *items) | {"wires": joined})
    assert sorted((path.start, path.end) for path in wires(drawn)) == [("a", "b"), ("b", "c")]
    (label,), line = [text.box for text in texts(drawn) if text.plain() == "top"], wire(drawn, "b", "c").box
    assert line.left < label.left and label.right < line.right


def test_a_skip_that_nothing_feeds_is_a_note():
    spec = """
        kind: flow
        stack:
          - {row: [{id: f, block: F}, {id: l, block: L}], wired: in}
          - {id: r, residual: [{id: a, block: Attention, ports: [kv, q]}]}
        wires: [{from: f, to: a.kv}, {from: l, to: %s}]
    """
    assert "note: nothing feeds the skip" in messages(spec % "a.q")[0]
    assert not [one for one in messages(spec % "[r, a.q]") if "feeds" in one]


def test_a_wire_into_a_residual_has_one_color():
    drawn = draw("{kind: flow, stack: [{cells: 4, role: query}, {residual: [{block: A}]}]}")
    assert len({path.style.stroke for path in wires(drawn)}) == 1


def test_a_fork_into_two_facing_edges_is_a_t():
    drawn = draw("""
        kind: flow
        grid: [[~, {id: p, text: P}, ~], [{id: a, block: A}, ~, {id: b, block: B}]]
        wires: [{from: p.bottom, to: [a.right, b.left]}]
    """)
    left, right = (wire(drawn, "p", id).points for id in "ab")
    assert len(left) == len(right) == 3 and left[:2] == right[:2]


def test_a_second_wire_from_a_narrow_edge_branches_off_the_first():
    drawn = draw("""
        kind: flow
        grid: [[{id: z, text: $z$}, ~], [~, {id: plus, op: add}], [{id: e, block: E}, ~]]
        wires: [{from: z, to: e}, {from: z.bottom, to: plus.left}]
    """)
    (branch,) = [path for path in wires(drawn) if path.end == "plus"]
    assert len(branch.points) == 2 and branch.points[0].x == pytest.approx(wire(drawn, "z", "e").points[0].x)


@pytest.mark.parametrize("side", ["top", "bottom"])
def test_the_name_of_a_side_input_keeps_off_its_wires(side):
    stack = [{"block": "B"}, {"id": "d", "cells": "4x4", "label": "Database"}, {"block": "E"}]
    item = {"block": "A", "side_input": {"side": side, "stack": stack}}
    drawn = draw({"kind": "flow", "direction": "right", "stack": [item]})
    box, ends = shapes(drawn)["d"].box, (wire(drawn, "b", "d").points[-1], wire(drawn, "d", "e").points[0])
    assert sorted(end.y for end in ends) == pytest.approx([box.top, box.bottom])


def test_a_wire_from_a_bar_starts_clear_of_its_value():
    drawn = draw("""
        kind: flow
        grid: [[{id: o, cells: 2}], [{id: b, bars: [1, 0.2], show_values: true}]]
        wires: [{from: b.1, to: o.1}]
    """)
    (value,) = [text.box for text in texts(drawn) if text.plain() == "0.2"]
    assert 1 < value.top - wires(drawn)[0].points[0].y < 3


def test_a_side_input_leaves_a_ring_round():
    drawn = draw("""
        kind: flow
        ring: [{block: A}, {block: B, side_input: {block: Target}}, {block: C}, {block: D}]
        wires: [{from: a, via: [b, c, d], to: a, route: curve}]
    """)
    top, right = (shapes(drawn)[id].box.center for id in "ab")
    ends = [point for path in wires(drawn) if path.controls for point in path.points]
    assert [math.dist(end, (top.x, right.y)) for end in ends] == pytest.approx([right.y - top.y] * 8)


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize(("side", "is_crossed"), [(None, False), ("left", True)])
def test_a_skip_keeps_away_from_a_wire_that_comes_in_unless_its_side_is_set(side, is_crossed, direction):
    tower = LAYER | {"stack": [LAYER["stack"][0] | {"side": side}]}
    spec = in_line("down" if direction in ("left", "right") else "right", {"id": "e", "block": "E"}, tower)
    drawn = draw(spec | {"direction": direction, "wires": [{"from": "e", "to": "a"}]})
    (skip,) = [path for path in wires(drawn) if path.end == "add" and not path.start]
    assert skip.box.grown(-1).overlaps(wire(drawn, "e", "a").box.grown(0.1)) == is_crossed


@pytest.mark.parametrize("route", ["elbow", "straight"])
def test_a_name_in_a_grid_keeps_off_the_wires_to_its_neighbors(route):
    named = {"id": "m", "cells": "4x4", "label": "Memory"}
    grid = [[{"id": "l", "block": "L"}, named], [None, {"id": "u", "block": "U"}]]
    drawn = draw(
        {"kind": "flow", "grid": grid, "wires": [{"from": "l", "via": "m", "to": "u", "route": route}]}
    )
    box = shapes(drawn)["m"].box
    assert wire(drawn, "l", "m").points[-1] == pytest.approx(box.anchor("left"))
    assert wire(drawn, "m", "u").points[0] == pytest.approx(box.anchor("bottom"))


def test_a_row_in_a_grid_is_fed_by_one_fan_from_below_its_middle():
    row = [{"id": id, "cells": 3, "label": id.upper()} for id in "qkv"]
    grid = [[{"row": row}], [{"id": "x", "cells": 9}]]
    drawn = draw({"kind": "flow", "grid": grid, "wires": [{"from": "x", "to": [*"qkv"]}]})
    boxes = {id: shape.box for id, shape in shapes(drawn).items()}
    for id in "qkv":
        start, *_, end = wire(drawn, "x", id).points
        assert math.dist(start, boxes["x"].anchor("top")) < 1
        assert end == pytest.approx(boxes[id].anchor("bottom"))


def test_wires_to_the_ports_of_a_block_have_room_to_turn_between_two_rows():
    row = [{"id": id, "block": id.upper()} for id in "qkv"]
    grid = [[None, {"id": "a", "block": "Attention", "ports": [*"qkv"]}], [{"row": row}, None]]
    bare, wired = (
        shapes(draw({"kind": "flow", "grid": grid, "wires": [{"from": id, "to": f"a.{id}"} for id in ids]}))
        for ids in ("q", "qkv")
    )
    assert wired["q"].box.top - wired["a"].box.bottom > bare["q"].box.top - bare["a"].box.bottom + 5


@pytest.mark.parametrize("direction", ["up", "right"])
def test_the_encoders_of_two_towers_are_equally_long(direction):
    drawn = draw(f"""
        kind: flow
        direction: {direction}
        grid:
          - [{{id: t, block: Text encoder, form: narrowing}}, {{block: A}}]
          - [{{id: i, block: Image encoder, form: narrowing}}, {{block: B}}]
        wires: [{{from: [t, i], to: [a, b]}}]
    """)
    assert shapes(drawn)["t"].box.width == pytest.approx(shapes(drawn)["i"].box.width)


def test_a_name_takes_the_one_side_that_has_no_wire():
    grid = [
        [None, {"block": "T"}],
        [{"block": "L"}, {"id": "m", "cells": "3x3", "label": "M"}],
        [None, {"block": "B"}],
    ]
    drawn = draw({"kind": "flow", "grid": grid, "wires": [{"from": "m", "to": [*"tlb"]}]})
    (name,) = [text.box for text in texts(drawn) if text.plain() == "M"]
    assert name.left > shapes(drawn)["m"].box.right
