"""Frames, residuals, ports, side inputs, copies, shapes, lanes and extra wires."""

import math
from itertools import combinations

import pytest

from attnfig.scene import Box, Shape, leaves
from tests.support.figures import ROOT, draw, messages, shapes, texts, wire, wires, words

DIRECTIONS = ["up", "down", "left", "right"]


def flow(stack, extra="[]", *overrides):
    return draw(f"kind: flow\nstack: {stack}\nwires: {extra}", *overrides)


def arrows_into(drawn, id):
    return [path for path in wires(drawn) if path.end == id and path.arrow]


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_frames_nest_and_carry_their_marks(direction):
    inner = "{id: inner, repeat: 3, stack: [{block: B}]}"
    stack = f"[{{id: outer, title: Out, stack: [{{block: A}}, {inner}]}}, {{block: C}}]"
    drawn = flow(stack, "[]", f"direction={direction}")
    box = {id: shape.box for id, shape in shapes(drawn).items()}
    assert box["outer"].contains(box["inner"])
    assert box["inner"].contains(box["b"])
    assert not box["inner"].overlaps(box["a"])
    assert not box["outer"].overlaps(box["c"])
    assert {"Out", "3×"} <= {word.replace(" ", "") for word in words(drawn)}


def test_nested_residuals_have_their_own_lanes_and_successive_ones_share_one():
    inner = "{residual: [{block: A}], join: {id: j1, op: add}}"
    outer = f"{{residual: [{inner}], join: {{id: j2, block: Add}}}}"
    wide = "{residual: [{row: [{block: B}, {block: C}]}], join: {id: j3, op: add}}"
    drawn = flow(f"[{{text: x}}, {outer}, {{residual: [{{block: D}}], join: {{id: j4, op: add}}}}, {wide}]")
    lane = {j: min(path.box.left for path in arrows_into(drawn, j)) for j in ("j1", "j2", "j3", "j4")}
    assert lane["j2"] < lane["j1"] < shapes(drawn)["a"].box.left
    assert lane["j3"] == pytest.approx(lane["j4"])
    assert all(len(arrows_into(drawn, j)) == 2 for j in lane)


def test_one_wire_fans_out_to_named_ports():
    drawn = flow("[{text: x}, {id: a, block: Attention, ports: [q, k, v]}]")
    tips = sorted(path.points[-1].x for path in arrows_into(drawn, "a"))
    assert tips == pytest.approx([text.x for text in texts(drawn) if text.plain() in "qkv"])


def test_the_main_path_stays_straight_into_the_port_that_no_extra_wire_feeds():
    stack = "[{row: [{id: m, block: M}, {stack: [{id: x, text: x}, {id: a, block: A, ports: [k, v, q]}]}]}]"
    drawn = flow(stack, "[{from: m, to: [a.k, a.v]}]")
    names = {text.plain(): text.x for text in texts(drawn)}
    main = wire(drawn, "x", "a")
    assert [point.x for point in main.points] == pytest.approx([names["q"]] * 2)
    extra = [path for path in arrows_into(drawn, "a") if path != main]
    assert sorted(path.points[-1].x for path in extra) == pytest.approx([names["k"], names["v"]])
    assert len({path.net for path in extra}) == 1


@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
def test_a_side_input_enters_level_from_its_side(side, sign):
    start, end = wire(flow(f"[{{op: add, side_input: {{block: P, side: {side}}}}}]"), "p", "add").points
    assert start.y == end.y
    assert (start.x - end.x) * sign > 0


def test_copies_stand_behind_a_block_with_their_count():
    drawn = flow("[{block: Head, copies: h}]")
    boxes = [part.box for part in leaves(drawn.scene.items) if isinstance(part, Shape)]
    assert len(boxes) == 3
    assert boxes[-1] == shapes(drawn)["head"].box
    assert words(drawn)[-1].replace(" ", "") == "×h"


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_the_wires_of_narrow_copies_keep_apart_and_end_on_them(direction):
    drawn = flow("[{cells: 1, copies: 3}, {cells: 1, copies: 3}]", "[]", f"direction={direction}")
    boxes = [one.box for one in leaves(drawn.scene.items) if isinstance(one, Shape) and one.style.stroke]
    ends = [path.points[n] for path in wires(drawn) for n in (0, -1)]
    assert len(ends) == 6
    assert all(any(box.grown(0.1).contains(Box.through(end)) for box in boxes) for end in ends)
    assert min(math.dist(*pair) for pair in combinations(ends, 2)) > 4.9


def test_a_shape_labels_the_outgoing_wire_even_of_the_last_item():
    drawn = flow("[{block: A, shape: n x d}]")
    (path,), label = wires(drawn), texts(drawn)[-1]
    assert path.box.top < label.box.top < label.box.bottom < path.box.bottom
    assert 0 < label.box.left - path.box.left < 6


def test_lanes_stay_apart_through_a_block():
    rows = (
        "{row: [{text: a}, {text: b}]}, {block: Mix, lanes: true}, {row: [{block: A wide one}, {block: D}]}"
    )
    assert [len(path.points) for path in wires(flow(f"[{rows}]"))] == [2] * 4


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_backward_wire_goes_round_with_its_label(direction):
    extra = "[{from: c, to: a, label: again, dashed: true}]"
    drawn = flow(
        "[{text: x}, {block: A}, {block: B}, {block: C}, {text: y}]", extra, f"direction={direction}"
    )
    path = wire(drawn, "c", "a")
    assert (path.style.dash, len(path.points)) == ("dashed", 4)
    assert path.box.grown(5).overlaps(texts(drawn)[-1].box)


def test_wires_from_one_source_make_one_tree_with_a_label_on_each_branch():
    stack = "[{row: [{stack: [{block: A}, {block: B}, {block: C}]}, {block: M}]}]"
    drawn = flow(stack, "[{from: m, to: b, label: one}, {from: m, to: c, label: two}]")
    branches = [path for path in wires(drawn) if path.net.startswith("wire")]
    assert len({path.net for path in branches}) == 1
    labels = {text.plain(): text.box.bottom for text in texts(drawn)}
    assert [
        shapes(drawn)[id].box.center.y - labels[name] for id, name in (("b", "one"), ("c", "two"))
    ] == pytest.approx([4, 4], abs=3)


@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
def test_a_wire_keeps_to_its_side(side, sign):
    drawn = flow("[{block: A}, {block: B}, {block: C}]", f"[{{from: a, to: c, side: {side}}}]")
    (path,) = [path for path in wires(drawn) if path.net.startswith("wire")]
    assert (path.box.center.x - shapes(drawn)["b"].box.center.x) * sign > 10


def test_a_labelled_loop_takes_room_only_beside_its_block():
    stack = "[{text: x}, {title: T, stack: [{block: A}, {block: B}]}, {text: y}]"
    assert flow(stack, "[{from: a, to: a, label: cache}]").scene.height == flow(stack).scene.height


def test_the_main_path_of_the_mixture_block_is_straight():
    found = shapes(draw(ROOT / "specs/architecture/moe-block.yaml"))
    assert (
        len({round(found[id].box.center.x, 3) for id in ("embed", "attention", "router", "sum", "head")}) == 1
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("edit: {secnd: {label: X}}", 'there is no id "secnd"'),
        ("wires: [{from: first, to: second.z}]", "The ports are second.q, second.k"),
        ("wires: [{from: first.q, to: second}]", '"first" has no port "q"'),
        ("wires: [{from: third, to: second}]", 'there is no id "third"'),
        ("edit: {first: {after: {id: second, block: X}}}", 'the id "second" is already used'),
    ],
)
def test_a_wrong_id_names_the_line_and_the_ids(line, expected):
    (message,) = messages(
        f"kind: flow\n{line}\nstack: [{{id: first, block: A}}, {{id: second, block: B, ports: [q, k]}}]"
    )
    assert expected in message
    assert "spec.yaml:2:" in message or "on line 2" in message
    assert "ids are first, second" in message


def test_a_duplicate_id_names_both_lines():
    (message,) = messages("kind: flow\nstack:\n- {id: a, block: A}\n- {id: b, block: B}\n- {id: a, block: C}")
    assert message.startswith('spec.yaml:5:8: error: the id "a" is already used on line 3')
    assert "the ids are a, b" in message


def test_no_branch_forks_from_the_labeled_run_of_another():
    branches = [
        path
        for path in wires(draw(ROOT / "specs/architecture/conditioning.yaml"))
        if path.net.startswith("wire")
    ]
    forks = {round(path.points[0].x, 1) for path in branches}
    assert len(branches) == 4 and len(forks) == 1


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("form", ["block: Index", "cells: 3"])
def test_a_side_input_has_copies_and_a_shape(form, side, direction):
    stack = f"[{{id: a, block: A, side_input: {{id: s, {form}, copies: k, shape: rows, side: {side}}}}}]"
    drawn = flow(stack, "[]", f"direction={direction}")
    front, (label,) = wires(drawn)[-1], [text for text in texts(drawn) if text.plain() == "rows"]
    assert (front.start, front.end) == ("s", "a") and label.box.overlaps(front.box.grown(20))
    boxes = [one.box for one in leaves(drawn.scene.items) if isinstance(one, Shape) and one.body == "copy"]
    assert len(boxes) == 2
    assert Box.around([shapes(drawn)["s"].box, *boxes]).grown(0.1).contains(Box.through(front.points[0]))


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_wire_back_to_a_side_input_runs_beside_the_one_from_it(direction):
    stack = "[{text: x}, {id: a, block: Layer, side_input: {id: kv, block: Cache}}, {text: y}]"
    drawn = flow(stack, "[{from: a, to: kv, label: write}]", f"direction={direction}")
    there, back = wire(drawn, "kv", "a").points, wire(drawn, "a", "kv").points
    assert [math.dist(*ends) for ends in zip(there, back[::-1], strict=True)] == pytest.approx([6, 6])


def test_a_frame_keeps_no_lane_for_a_wire_to_a_side_input():
    stack = "[{id: f, repeat: N, stack: [{block: A, side_input: {id: m, block: Memory}}, {id: b, block: B}]}]"
    bare, wired = (shapes(flow(stack, extra))["f"].box for extra in ("[]", "[{from: b, to: m, label: save}]"))
    assert wired.width == pytest.approx(bare.width)


@pytest.mark.parametrize(("source", "n_notes"), [("p", 1), ("a", 0)])
def test_a_stack_that_finds_every_port_taken_says_so(source, n_notes):
    spec = f"""
        kind: flow
        row: [{{stack: [{{id: a, block: A}}, {{id: b, block: B, ports: [q, k]}}]}}, {{id: p, block: P}}]
        wires: [{{from: p, to: b.k}}, {{from: {source}, to: b.q}}]
    """
    assert sum('wires take every port of "b"' in message for message in messages(spec)) == n_notes


@pytest.mark.parametrize(("n_columns", "is_turned"), [(3, False), (12, True)])
def test_a_table_of_a_few_columns_widens_for_a_long_heading(n_columns, is_turned):
    table = {"cells": [["x"] * n_columns] * 2, "column_labels": ["Cache per token"] * n_columns}
    headings = [text for text in texts(draw({"kind": "flow", "row": [table]})) if text.plain() != "x"]
    assert {text.turned for text in headings} == {is_turned}


def test_the_shape_of_a_side_inputs_stack_labels_the_wire_from_its_last_item():
    stack = "[{id: a, block: A, side_input: {stack: [{block: B}, {id: c, block: C%s}], shape: rows}}]"
    drawn = flow(stack % "")
    (label,), line = [text for text in texts(drawn) if text.plain() == "rows"], wire(drawn, "c", "a").box
    assert line.left < label.box.left and label.box.right < line.right
    edited = flow(stack % "", "[]", "edit.c.after=[{block: D}]")
    assert {"D", "rows"} <= {text.plain() for text in texts(edited)}
    (message,) = messages(f"kind: flow\nstack: {stack % ', shape: other'}")
    assert 'error: a side input and its last item both have a "shape"' in message
