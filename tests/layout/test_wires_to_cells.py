"""Where wires and leaders meet tokens, rows, cells and matrices, and how they run in a grid."""

import math
from itertools import pairwise

import pytest

from attnfig.layout.passes.reveal import frames_of
from attnfig.scene import Box, Point, Shape, Strokes, leaves
from tests.support.figures import draw, messages, shapes, texts, tree, wire, wires, words

TOKENS = ["The", "cat", "sat", "down"]
WEIGHTS = [[1, 0, 0, 0], [0.4, 0.6, 0, 0], [0.1, 0.7, 0.2, 0], [0.1, 0.2, 0.5, 0.2]]
HEATMAP = {"kind": "heatmap", "tokens": TOKENS, "weights": WEIGHTS}
LINES = HEATMAP | {"kind": "lines"}
MASK = {"kind": "mask", "length": 4, "mask": "causal"}


def noted(spec, at):
    return spec | {"callouts": [{"at": at, "text": "Note"}]}


def panels(*figures, **keys):
    return {"kind": "panels", "panels": [*figures], **keys}


def joined(source, target, **keys):
    return {"from": source, "to": target, **keys}


def grid(rows, *links):
    """Each letter is a block, and a dot an empty place."""
    items = [[None if id == "." else {"id": id, "block": id.upper()} for id in row] for row in rows]
    return {"kind": "flow", "grid": items, "wires": [*links]}


def is_at(point, other):
    return math.dist(point, other) < 0.01


def outlines(items):
    return [leaf.box for leaf in leaves(items) if isinstance(leaf, Shape) and leaf.style.name == "cell"]


@pytest.mark.parametrize("figure", [HEATMAP, LINES])
@pytest.mark.parametrize("row", ["queries", "keys"])
@pytest.mark.parametrize("place", range(4))
def test_a_leader_meets_a_token_at_the_middle_of_its_free_side(figure, row, place):
    spec = noted(figure, f"{row}.{place}")
    drawn = draw(spec)
    (leader,) = wires(drawn)
    side = "left" if row == "queries" else "top" if figure is HEATMAP else "right"
    anchors = [text.box.anchor(side) for text in texts(drawn) if text.plain() == TOKENS[place]]
    assert min(math.dist(leader.points[0], anchor) for anchor in anchors) < 5.5
    assert not any(text.box.is_cut_by(*run) for text in texts(drawn) for run in pairwise(leader.points))
    assert not messages(spec)


def test_wires_meet_tokens_from_their_free_sides():
    drawn = draw(panels(LINES, HEATMAP, wires=[joined("a/key-1", "b/keys.1")]))
    (path,), found = wires(drawn), shapes(drawn)
    assert is_at(path.points[0], found["a/key-1"].box.anchor("right"))
    assert is_at(path.points[-1], found["b/keys.0.1"].box.anchor("top"))
    assert path.points[-2].y < path.points[-1].y


def test_a_wire_leaves_a_row_from_the_middle_of_an_end():
    drawn = draw(panels(HEATMAP, LINES, wires=[joined("a/weights.2", "b/query-2")]))
    (path,) = wires(drawn)
    assert [point.y for point in path.points[:2]] == pytest.approx(
        [shapes(drawn)[path.start].box.center.y] * 2
    )


def test_a_wire_between_cells_of_neighbors_does_not_go_round_the_next_block():
    row = [HEATMAP | {"id": "h", "show_values": True}, MASK | {"id": "m"}]
    stack = [{"block": "In"}, {"row": row}, {"block": "Out"}]
    drawn = draw({"kind": "flow", "stack": stack, "wires": [joined("h/weights.2.1", "m/mask.2.1")]})
    assert wire(drawn, "h/weights.2.1", "m/mask.2.1").box.top > shapes(drawn)["out"].box.bottom


def test_a_wire_to_a_matrix_does_not_point_at_an_axis_title():
    drawn = draw(
        panels({"kind": "scaled-dot-product"}, MASK | {"length": 6}, wires=[joined("b/mask", "a/mask")])
    )
    end = wire(drawn, "b/mask", "a/mask").points[0]
    for text in texts(drawn):
        assert not text.box.grown(4 if text.plain() in ("Query", "Key") else 2).contains(Box.through(end))


def test_a_wide_name_below_does_not_keep_wires_off_the_sides():
    row = [{"block": "A"}, {"id": "t", "cells": "2x2", "label": "A name far wider than the cells"}]
    drawn = draw({"kind": "flow", "grid": [row], "wires": [joined("a", "t")]})
    assert wire(drawn, "a", "t").points[-1].x == pytest.approx(shapes(drawn)["t"].box.left)


def test_inner_panels_are_numbered_otherwise_and_keep_their_ids():
    drawn = draw(panels(MASK, panels(MASK, panels(MASK, MASK))))
    assert sorted(w.strip() for w in words(drawn) if w.startswith("(")) == [
        "(1)",
        "(2)",
        "(a)",
        "(b)",
        "(i)",
        "(ii)",
    ]
    assert "b/b/a/mask" in shapes(drawn)


def test_a_run_of_tokens_gets_a_bracket():
    def n_strokes(at):
        return sum(isinstance(leaf, Strokes) for leaf in leaves(draw(noted(HEATMAP, at)).scene.items))

    assert n_strokes("keys.0-1") == n_strokes("keys.0") + 1


def test_cells_that_adjoin_share_a_leader():
    assert (
        len(wires(draw(noted({"kind": "matmul", "A": [[1, 2]], "B": [[1, 0, 2], [0, 1, 1]]}, "B.*.0")))) == 1
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_cell_in_an_outlined_row_has_an_outline_of_its_own(order):
    callouts = [{"at": at, "text": "Note"} for at in ("weights.2", "weights.2.1")[::order]]
    cell, row = sorted(
        outlines(draw(HEATMAP | {"callouts": callouts}).scene.items), key=lambda box: box.width
    )
    assert row.grown(-1.5).contains(cell)


@pytest.mark.parametrize("values", [False, True])
@pytest.mark.parametrize("side", ["left", "top"])
def test_a_leader_meets_a_cell_at_the_middle_of_an_edge(values, side):
    drawn = draw(noted(HEATMAP | {"show_values": values}, f"weights.2.1.{side}"))
    box = shapes(drawn)["weights.2.1"].box
    assert any(
        is_at(wires(drawn)[0].points[0], box.anchor(edge)) for edge in ("left", "top", "right", "bottom")
    )


@pytest.mark.parametrize("values", [False, True])
def test_a_leader_that_labels_bar_keeps_to_the_line_beside_its_cell(values):
    callouts = [{"at": at, "side": "left", "text": "Note"} for at in ("weights.2.1", "weights.1.2")]
    drawn = draw(HEATMAP | {"show_values": values, "callouts": callouts})
    first, second = (shapes(drawn)[one["at"]].box for one in callouts)
    lower, upper = wires(drawn)
    # The line between their rows would run by both cells.
    assert is_at(lower.points[0], Point(first.left, first.bottom))
    assert is_at(upper.points[0], Point(second.left, second.top))


def test_the_outline_of_a_cell_appears_with_its_wire():
    spec = panels(MASK, MASK, wires=[joined("a/mask.2.1", "b/mask.2.1")], reveal=["b", "a"])
    assert [len(outlines([frame])) for frame in frames_of(tree(draw(spec)), True)] == [0, 2]


def test_fans_in_a_grid_are_symmetric_and_meet_the_middles_of_facing_edges():
    drawn = draw(grid([".a.", "bcd", ".e."], joined("e", [*"bcd"]), joined([*"bcd"], "a")))
    found = shapes(drawn)
    for path in wires(drawn):
        assert is_at(path.points[0], found[path.start].box.anchor("top"))
        assert is_at(path.points[-1], found[path.end].box.anchor("bottom"))
    assert wire(drawn, "e", "b").points[1] == wire(drawn, "e", "d").points[1]


def test_a_wide_block_has_a_straight_wire_to_each_cell():
    rows = [[{"id": "s", "cells": 4}], [{"id": "a", "block": "A block that is wide"}]]
    drawn = draw({"kind": "flow", "grid": rows, "wires": [joined("a", "s.*")]})
    assert [len(path.points) for path in wires(drawn)] == [2] * 4


def test_each_neighbor_gets_a_straight_wire_though_a_curve_crosses_it():
    drawn = draw(grid(["a.", "bc", ".d"], joined("b", [*"ac"]), joined("a", "d", route="straight")))
    assert len(wire(drawn, "b", "a").points) == len(wire(drawn, "b", "c").points) == 2


def test_wires_there_and_back_stand_either_side_of_the_middle():
    drawn = draw(grid(["ab"], joined("a", "b"), joined("b", "a")))
    there, back = (path.points[0].y - shapes(drawn)["a"].box.center.y for path in wires(drawn))
    assert there == pytest.approx(-back) and abs(there) > 2


def test_a_back_edge_along_a_row_comes_down_into_the_top():
    links = [joined(*pair) for pair in ("ab", "bc", "ca")]
    drawn = draw({"kind": "flow", "stack": [{"row": [{"block": name} for name in "ABC"]}], "wires": links})
    assert is_at(wire(drawn, "c", "a").points[-1], shapes(drawn)["a"].box.anchor("top"))


def test_a_wire_with_a_side_runs_on_that_side():
    stack = [{"block": "A"}, {"block": "B", "side_input": {"block": "V", "side": "right"}}, {"block": "C"}]
    drawn = draw({"kind": "flow", "stack": stack, "wires": [joined("c", "a", side="right", dashed=True)]})
    assert wire(drawn, "c", "a").box.left > shapes(drawn)["a"].box.center.x - 1


def test_a_name_leaves_the_edge_that_a_wire_names():
    drawn = draw("""
    kind: flow
    grid: [[{id: x, cells: [a, b, c], label: Prefix}, {id: y, block: N}]]
    wires: [{from: y.bottom, to: x.2.bottom}]
    """)
    assert wires(drawn)[0].points[-1].y == pytest.approx(shapes(drawn)["x.0.2"].box.bottom)


def test_the_label_of_a_long_wire_stays_on_one_line():
    drawn = draw("""
    kind: flow
    grid: [[{block: A}, {block: B}]]
    gap: 8cm
    wires: [{from: a, to: b, label: append accepted tokens}]
    """)
    assert [len(text.lines) for text in texts(drawn) if "append" in text.plain()] == [1]
