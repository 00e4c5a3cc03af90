"""Marks, callouts and zooms on the inner cells of a matrix, which have to show which cells they mean."""

from itertools import pairwise

import pytest

from attnfig.scene import Box, Grid, Path, Shape, Strokes, leaves
from attnfig.scene.geometry import OPPOSITE
from tests.support.figures import ROOT, draw, messages, shapes, texts, wires

HEATMAP = {"kind": "heatmap", "weights": [[0.125] * 8] * 8}
CAUSAL = [[(k <= q) / (q + 1) for k in range(8)] for q in range(8)]
GRID = {"kind": "head-grid", "data": str(ROOT / "specs/data/bert_bank.npz"), "layer": [1, 2, 3]}


def styled(drawn, sort, ending):
    return [
        one for one in leaves(drawn.scene.items) if isinstance(one, sort) and one.style.name.endswith(ending)
    ]


@pytest.mark.parametrize("side", ["top", "right", "bottom"])
def test_a_brace_far_from_its_cells_is_tied_to_their_outline(side):
    drawn = draw(HEATMAP | {"marks": [{"at": "weights.3-4.2-5", "side": side, "label": "Some"}]})
    (outline,), (ties,) = styled(drawn, Shape, "marked-cells"), styled(drawn, Strokes, "leader")
    (brace,), matrix = styled(drawn, Path, "span-mark"), shapes(drawn)["weights"].box
    assert (outline.box.width / matrix.width, outline.box.height / matrix.height) == pytest.approx(
        (0.5, 0.25)
    )
    assert ties.box.grown(0.1).overlaps(outline.box) and not matrix.contains(ties.box)
    assert Box.around([outline.box, brace.box]).grown(0.1).contains(ties.box)
    assert not any(text.box.is_cut_by(*line) for text in texts(drawn) for line in ties.curves)


def test_a_brace_that_only_their_labels_keep_from_its_cells_needs_no_tie():
    drawn = draw(HEATMAP | {"marks": [{"at": "weights.2-5", "side": "left", "label": "Some"}]})
    assert not styled(drawn, Strokes, "leader") and not styled(drawn, Shape, "marked-cells")


def test_the_label_of_a_frame_on_inner_cells_is_tied_to_it():
    drawn = draw(HEATMAP | {"marks": [{"at": "weights.3-4.3-4", "form": "frame", "label": "Some"}]})
    (ties,), (frame,) = styled(drawn, Strokes, "leader"), styled(drawn, Shape, "span-mark")
    (label,) = [text for text in texts(drawn) if text.plain() == "Some"]
    assert ties.box.grown(0.1).overlaps(frame.box) and ties.box.grown(5).overlaps(label.box)


@pytest.mark.parametrize("heads", [["L2/H6"], ["L2/H0", "L2/H9"], ["L2/H2", "L2/H6"]])
def test_a_callout_outlines_its_heads_and_reaches_each_through_the_gaps(heads):
    drawn = draw(GRID | {"callouts": [{"at": heads, "text": "Note"}]})
    tiles = {id: shape.box for id, shape in shapes(drawn).items() if id.startswith("L")}
    assert [one.box for one in styled(drawn, Shape, "cell")] == [tiles[head] for head in heads]
    assert len(wires(drawn)) == len(heads)
    runs = [run for path in wires(drawn) for run in pairwise(path.points)]
    assert not any(box.grown(-0.5).is_cut_by(*run) for box in tiles.values() for run in runs)


def test_a_callout_on_two_cells_takes_in_none_between_them():
    drawn = draw(HEATMAP | {"callouts": [{"at": ["weights.2.2", "weights.5.5"], "text": "Note"}]})
    assert not styled(drawn, Shape, "lasso")
    assert {path.start for path in wires(drawn)} == {"weights.2.2", "weights.5.5"}


def test_a_callout_on_a_column_has_one_outline():
    drawn = draw(HEATMAP | {"callouts": [{"at": "weights.*.3", "text": "Note"}]})
    (outline,) = styled(drawn, Shape, "cell")
    assert outline.box.height == pytest.approx(shapes(drawn)["weights"].box.height)


def test_a_callout_on_a_layer_of_a_plot_outlines_it():
    spec = GRID | {"kind": "head-scores", "score": "entropy", "view": "layers"}
    drawn = draw(spec | {"callouts": [{"at": "scores.1", "text": "Note"}]})
    assert shapes(drawn)["scores.0.1"].style.stroke
    (message,) = [one for one in messages(spec | {"emphasize": "scores.1.2"}) if "error" in one]
    assert "has 1 row and 3 columns, so 1 is out of range" in message


def test_a_cone_tints_no_shaded_cell():
    drawn = draw(HEATMAP | {"zooms": [{"at": "weights.2-3.2-3", "side": "bottom", "to": {"block": "Tile"}}]})
    (cone,), (edges,) = styled(drawn, Path, "cone"), styled(drawn, Strokes, "cone-edge")
    assert edges.box.top < cone.box.top == pytest.approx(shapes(drawn)["weights"].box.bottom)


@pytest.mark.parametrize(
    ("at", "side", "guide"),
    [("weights.2-5", "right", "weight"), ("weights.7.2-5", "bottom", "masked")],
)
def test_a_guide_gives_way_to_a_brace(at, side, guide):
    drawn = draw(
        {"kind": "heatmap", "weights": CAUSAL, "mask": "causal", "marks": [{"at": at, "label": "Some"}]}
    )
    (brace,), matrix = styled(drawn, Path, "span-mark"), shapes(drawn)["weights"].box
    boxes = {text.plain(): text.box for text in texts(drawn)}
    assert 0 < getattr(brace.box, OPPOSITE[side]) - getattr(matrix, side) < 5
    assert getattr(boxes[guide], OPPOSITE[side]) > getattr(boxes["Some"], side)


@pytest.mark.parametrize(
    ("at", "is_level"), [("weights.0-7.1-2", True), ("weights.1-2", False), ("keys.0-1", True)]
)
def test_a_brace_runs_along_the_way_in_which_its_cells_are_only_some(at, is_level):
    drawn = draw(HEATMAP | {"tokens": ["rather long"] * 8, "marks": [{"at": at}]})
    (brace,) = styled(drawn, Path, "span-mark")
    assert (brace.box.width > brace.box.height) == is_level


@pytest.mark.parametrize(("side", "n_warnings"), [("top", 0), ("bottom", 1)])
def test_a_mark_that_other_parts_keep_away_is_a_warning(side, n_warnings):
    table = [[1, 0], [0, 2]]
    spec = {
        "kind": "matmul",
        "A": table,
        "B": table,
        "view": "rows",
        "marks": [{"at": "A", "label": "Some", "side": side}],
    }
    assert sum('warning: other parts keep this mark from "A"' in one for one in messages(spec)) == n_warnings


@pytest.mark.parametrize(("last", "n_warnings"), [("token-2", 0), ("token-7", 1)])
def test_a_brace_over_text_that_wraps_is_a_warning(last, n_warnings):
    spec = HEATMAP | {"kind": "shaded-text", "tokens": ["rather"] * 8, "focus": {"index": 0}, "width": "5cm"}
    found = messages(spec | {"marks": [{"at": ["token-1", last], "side": "top"}]})
    assert sum("warning: the parts of this mark are not in one line" in one for one in found) == n_warnings


def test_a_mark_on_a_part_that_draws_nothing_is_an_error():
    spec = HEATMAP | {"kind": "shaded-text", "focus": {"index": 0}, "marks": [{"at": "shading"}]}
    assert any('error: "shading" draws nothing' in one for one in messages(spec))


def test_a_zoom_leaves_the_colors_of_an_emphasized_row_that_it_crosses():
    drawn = draw(
        HEATMAP | {"emphasize": "weights.3", "zooms": [{"at": "weights.2-4.5-6", "to": {"text": "Tile"}}]}
    )
    row = shapes(drawn)["weights.3.0-7"].box
    grids = [
        one for one in leaves(drawn.scene.items) if isinstance(one, Grid) and one.box.overlaps(row.grown(-1))
    ]
    assert row.grown(0.1).contains(grids[-1].box)


@pytest.mark.parametrize(("view", "token"), [("arcs", "token-1"), ("columns", "key-1")])
def test_an_emphasized_token_keeps_the_color_of_its_shade(view, token):
    spec = HEATMAP | {"kind": "lines", "view": view, "focus": {"index": 5}, "emphasize": token}
    fills = [one.style.fill.name for one in styled(draw(spec), Shape, "shade")]
    assert [name.startswith("gray") for name in fills] == [n != 1 for n in range(8)]


@pytest.mark.parametrize(("side", "n_warnings"), [("left", 0), ("right", 1)])
def test_a_mark_beyond_another_panel_is_a_warning(side, n_warnings):
    panels = [{"kind": "mask", "length": 8, "mask": "causal"}] * 2
    found = messages(
        {
            "kind": "panels",
            "panels": panels,
            "marks": [{"at": "a/mask.0-3", "label": "Rows of a", "side": side}],
        }
    )
    assert sum("warning: other parts keep this mark" in one for one in found) == n_warnings


def test_a_leader_does_not_run_along_a_brace():
    spec = GRID | {"kind": "heatmap", "layer": 3, "head": 10, "venue": "icml", "width": "column"}
    spec["marks"] = [{"at": "weights.1-5", "side": "right", "label": "Main clause"}]
    drawn = draw(spec | {"callouts": [{"at": "weights.2", "text": "The verb spreads out"}]})
    (brace,), (leader,) = styled(drawn, Path, "span-mark"), wires(drawn)
    assert not any(a.x == b.x and brace.box.grown(1).is_cut_by(a, b) for a, b in pairwise(leader.points))
