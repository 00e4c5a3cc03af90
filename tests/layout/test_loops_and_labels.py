"""Wires that come back, or that share their ends, and which of them each label stands by."""

from itertools import pairwise

import pytest

from attnfig.scene import Box, Path, Shape, leaves
from attnfig.scene.geometry import distance_to
from tests.support.figures import draw, shapes, texts, wire, wires

DIRECTIONS = ["up", "down", "left", "right"]
STACK = [{"id": name[0].lower(), "block": name} for name in ("Attend", "Blend", "Clip", "Decode")]


def flow(direction, *extra):
    joined = [dict(zip(("from", "to", "label"), one.split(), strict=True)) for one in extra]
    return draw({"kind": "flow", "direction": direction, "stack": STACK, "wires": joined})


def nearest_wire(drawn, label):
    (box,) = [text.box for text in texts(drawn) if text.plain() == label]
    rim = [box.anchor(side) for side in ("left", "top", "right", "bottom")]
    return min(
        wires(drawn), key=lambda path: min(distance_to(p, *run) for p in rim for run in pairwise(path.points))
    )


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_each_branch_of_a_tree_has_its_label_beside_it(direction):
    drawn = flow(direction, "d b inner", "d a outer")
    boxes = {text.plain(): text.box for text in texts(drawn)}
    for label, target in (("inner", "b"), ("outer", "a")):
        (branch,) = [path for path in wires(drawn) if path.end == target and path.start in (None, "d")]
        assert boxes[label].grown(5).is_cut_by(*branch.points[-2:])


@pytest.mark.parametrize("direction", ["up", "down"])
def test_the_label_of_a_loop_stands_outside_it_if_inside_is_another_wire(direction):
    drawn = flow(direction, "c b inner", "d a outer")
    (label,) = [text for text in texts(drawn) if text.plain() == "outer"]
    assert not wire(drawn, "d", "a").box.overlaps(label.box)


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_two_labeled_wires_between_the_same_parts_are_both_drawn(direction):
    drawn = flow(direction, "a c K", "a c V")
    keys, values = (nearest_wire(drawn, label) for label in "KV")
    assert keys.end == values.end == "c" and keys.points[-1] != values.points[-1]


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_loop_on_a_low_block_leaves_and_meets_one_flank(direction):
    drawn = flow(direction, "b b again")
    loop, box = wire(drawn, "b", "b"), shapes(drawn)["b"].box
    start, end = loop.points[0], loop.points[-1]
    assert start.x == end.x == box.right
    assert box.top + 3 < min(start.y, end.y) < box.center.y < max(start.y, end.y) < box.bottom - 3
    assert (start.y < end.y) == (direction == "up")


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_loop_keeps_to_the_front_of_its_copies_and_to_no_trunk(direction):
    stack = [STACK[0] | {"copies": 3}, *STACK[1:]]
    extra = [{"from": "a", "to": "a"}, {"from": "a", "to": "c"}]
    drawn = draw({"kind": "flow", "direction": direction, "stack": stack, "wires": extra})
    loop, box = wire(drawn, "a", "a"), shapes(drawn)["a"].box
    assert len(loop.points) == 4
    assert all(box.grown(0.1).contains(Box.through(loop.points[end])) for end in (0, -1))


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_labeled_wire_between_neighbors_labels_their_arrow(direction):
    drawn = flow(direction, "a b yes")
    assert len(wires(drawn)) == 3 and nearest_wire(drawn, "yes") == wire(drawn, "a", "b")


@pytest.mark.parametrize("keys", [{"dashed": True}, {"side": "left"}, {"route": "curve"}])
def test_a_wire_with_a_look_or_a_way_of_its_own_is_a_second_arrow(keys):
    extra = [{"from": "a", "to": "b", "label": "yes", **keys}]
    assert len(wires(draw({"kind": "flow", "stack": STACK, "wires": extra}))) == 4


def test_a_second_arrow_into_a_low_flank_is_level():
    drawn = draw(
        {"kind": "flow", "stack": STACK, "wires": [{"from": x, "to": "b", "side": "right"} for x in "cd"]}
    )
    (a, one), (b, other) = (path.points[-2:] for path in wires(drawn)[3:])
    assert (a.y, b.y) == (one.y, other.y) and one.x == other.x and abs(one.y - other.y) > 5


def test_a_label_takes_the_side_of_its_wire_that_no_block_is_near():
    stack = [STACK[0], STACK[1] | {"side_input": {"block": "Index"}}, STACK[2]]
    extra = [{"from": "a", "to": "c", "label": "x", "side": "bottom"}]
    drawn = draw({"kind": "flow", "direction": "right", "stack": stack, "wires": extra})
    (label,) = [text for text in texts(drawn) if text.plain() == "x"]
    assert label.box.top > wires(drawn)[-1].box.bottom


def test_a_wire_goes_round_a_caption_to_a_bare_edge():
    stack = [{"id": "a", "cells": ["The", "cat", "sat"], "label": "Prefix"}, *STACK[1:3]]
    drawn = draw({"kind": "flow", "direction": "right", "stack": stack, "wires": [{"from": "c", "to": "a"}]})
    assert shapes(drawn)["a"].box.grown(0.1).contains(Box.through(wire(drawn, "c", "a").points[-1]))


def test_a_loop_on_a_circle_is_round():
    circle = {"id": "w", "block": "W", "form": "circle"}
    drawn = draw({"kind": "flow", "stack": [STACK[0], circle, STACK[1]], "wires": [{"from": "w", "to": "w"}]})
    loop, box = wire(drawn, "w", "w"), shapes(drawn)["w"].box
    assert loop.controls and not box.grown(8).contains(loop.box)


def test_the_labels_of_lines_that_cross_keep_to_their_own():
    extra = [{"from": a, "to": b, "label": a, "route": "straight"} for a, b in ("cb", "da")]
    drawn = draw(
        {
            "kind": "flow",
            "grid": [STACK[:2], STACK[2:]],
            "row_gap": "14mm",
            "column_gap": "14mm",
            "wires": extra,
        }
    )
    for text in (text for text in texts(drawn) if text.plain() in "cd"):
        own, other = sorted(wires(drawn), key=lambda path: path.start != text.plain())
        assert distance_to(text.box.center, *other.points) > 1.5 * distance_to(text.box.center, *own.points)


def test_a_shape_in_a_grid_labels_the_wire_that_leaves():
    grid = [[STACK[0] | {"shape": "wide"}, STACK[1]]]
    drawn = draw({"kind": "flow", "grid": grid, "wires": [{"from": "a", "to": "b"}]})
    (label,), line = [text for text in texts(drawn) if text.plain() == "wide"], wire(drawn, "a", "b").box
    assert line.left < label.box.left and label.box.right < line.right


def test_a_wire_stays_in_the_frame_that_holds_its_ends_and_that_fits_round_it():
    stack = [STACK[0], STACK[1] | {"side_input": {"cells": 6, "label": "Inputs"}}, STACK[2]]
    extra = [{"from": "c", "to": "a", "label": "next"}, {"from": "a", "to": "c", "label": "previous"}]
    drawn = draw(
        {
            "kind": "flow",
            "direction": "right",
            "stack": [{"id": "f", "repeat": "T", "stack": stack}],
            "wires": extra,
        }
    )
    frame, inside = shapes(drawn)["f"].box, Box.around(path.box for path in wires(drawn))
    assert frame.contains(inside) and frame.bottom - inside.bottom < 30


def test_a_wire_back_to_a_grid_does_not_enter_beside_its_output():
    stack = [{"id": "g", "repeat": 2, "grid": [STACK[:2], [STACK[2], None]]}, STACK[3]]
    drawn = draw({"kind": "flow", "direction": "right", "stack": stack, "wires": [{"from": "d", "to": "g"}]})
    assert wire(drawn, "d", "g").points[-1].x < shapes(drawn)["g"].box.right - 10


def test_a_bent_wire_starts_on_a_copy_and_not_beside_it():
    grid = [[None, STACK[0]], [{"id": "s", "cells": 6, "copies": True}, None]]
    drawn = draw({"kind": "flow", "grid": grid, "wires": [{"from": "s.right", "to": "a.bottom"}]})
    boxes = [one.box for one in leaves(drawn.scene.items) if isinstance(one, Shape) and one.style.stroke]
    assert any(box.grown(0.1).contains(Box.through(wire(drawn, "s", "a").points[0])) for box in boxes)


def test_a_trapezoid_in_a_grid_follows_a_bent_wire_upwards():
    grid = [[None, STACK[0] | {"form": "widening"}], [STACK[1], None]]
    drawn = draw({"kind": "flow", "direction": "down", "grid": grid, "wires": [{"from": "b", "to": "a"}]})
    (outline,) = [one for one in leaves(drawn.scene.items) if isinstance(one, Path) and one.closed]
    assert min(outline.points).y == pytest.approx(outline.box.top, abs=3)


@pytest.mark.parametrize("at", ["s.0-2", "s.1-3"])
def test_a_brace_on_some_cells_of_a_wired_strip_spans_them_with_its_label_by_its_tip(at):
    stack = [STACK[0], {"id": "s", "cells": ["one", "two", "three", "four"]}, STACK[1]]
    drawn = draw({"kind": "flow", "stack": stack, "marks": [{"at": at, "label": "Accepted"}]})
    (label,), strip = [text for text in texts(drawn) if text.plain() == "Accepted"], shapes(drawn)["s"].box
    assert label.box.top > strip.bottom and (label.box.center.x < strip.center.x) == (at == "s.0-2")


def test_a_round_loop_keeps_off_a_label():
    stack = [{"id": "f", "op": "$f$", "shape": "$n \\times d$"}]
    drawn = draw({"kind": "flow", "stack": stack, "wires": [{"from": "f", "to": "f"}]})
    assert not wire(drawn, "f", "f").box.overlaps(texts(drawn)[-1].box)


def test_a_curve_may_enter_the_empty_corner_of_its_trapezoid():
    grid = [[STACK[0], None], [None, STACK[1] | {"form": "widening"}]]
    drawn = draw({"kind": "flow", "grid": grid, "wires": [{"from": "a", "to": "b.left", "route": "curve"}]})
    assert wire(drawn, "a", "b").points[-1].x > shapes(drawn)["b"].box.left + 3


def test_a_loop_leaves_the_way_of_other_wires_free():
    row = [STACK[0] | {"role": "ffn"}, STACK[1]]
    extra = [{"from": "a", "to": "a"}, {"from": "b", "to": "a"}]
    drawn = draw({"kind": "flow", "direction": "right", "stack": [{"row": row}, STACK[2]], "wires": extra})
    loop, other = wire(drawn, "a", "a"), wire(drawn, "b", "a")
    assert len(other.points) == 2 and not loop.box.overlaps(other.box.grown(2))


def test_a_side_input_is_entered_from_its_nearest_side():
    stack = [STACK[0] | {"side_input": {"id": "m", "block": "Memory"}}, STACK[1]]
    drawn = draw({"kind": "flow", "stack": stack, "wires": [{"from": "b", "to": "m", "dashed": True}]})
    assert wire(drawn, "b", "m").points[-1] == pytest.approx(shapes(drawn)["m"].box.anchor("top"))


@pytest.mark.parametrize(("source", "target"), [("b", "c"), ("c", "d")])
def test_a_label_goes_on_the_arrow_from_a_row_or_into_ports(source, target):
    spec = {"kind": "flow", "stack": [{"row": STACK[:2]}, STACK[2], STACK[3] | {"ports": ["q", "k"]}]}
    drawn = draw(spec | {"wires": [{"from": source, "to": target, "label": "yes"}]})
    assert len(wires(drawn)) == len(wires(draw(spec))) and nearest_wire(drawn, "yes").start == source


def test_labels_of_marks_and_loops_leave_a_straight_wire_straight():
    middle = [{"id": "l", "block": "L"}, STACK[1] | {"form": "circle"}, {"id": "r", "block": "R"}]
    grid = [[None, STACK[0], None], middle, [None, STACK[2], None]]
    extra = [{"from": "c", "via": "b", "to": "a"}, {"from": "b", "to": "b", "label": "an inner loop"}]
    marks = [{"at": ["l", "r"], "form": "frame", "label": "Fast weights", "side": "top"}]
    drawn = draw({"kind": "flow", "grid": grid, "row_gap": "8mm", "wires": extra, "marks": marks})
    assert [len(wire(drawn, *ends).points) for ends in ("cb", "ba")] == [2, 2]
