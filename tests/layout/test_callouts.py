from itertools import pairwise

import pytest

from attnfig.scene import Box, Shape, Strokes, leaves
from tests.support.figures import ROOT, draw, messages, parts, shapes, texts, wires

ENGLISH = ROOT / "specs/core/scaled-dot-product-callouts.yaml"
CHINESE = ROOT / "specs/core/scaled-dot-product-zh.yaml"


def notes(drawn):
    return [
        shape for id, shape in shapes(drawn).items() if id.startswith("callout") and shape.body == "solid"
    ]


def test_notes_wrap_use_both_sides_and_take_their_targets_color():
    drawn = draw(ENGLISH)
    found = shapes(drawn)
    assert all(len(note.label.lines) > 1 for note in notes(drawn))
    assert {note.box.left > found["v"].box.right for note in notes(drawn)} == {True, False}
    assert found["callout 4"].box.right < found["mask"].box.left
    (rule,) = parts(drawn, Strokes, "callout 4")
    assert rule.style.stroke == found["mask"].style.stroke


def test_a_list_of_ids_gets_a_dotted_frame():
    found = shapes(draw(ENGLISH))
    frame = found["callout 1 frame"]
    assert frame.style.dash == "dotted"
    assert frame.box.contains(Box.around(found[id].box for id in "qkv"))


def test_ids_with_others_between_them_get_a_frame_each():
    found = shapes(draw("kind: scaled-dot-product\ncallouts: [{at: [scores, mask], text: Both}]"))
    frames = [shape.box for id, shape in found.items() if shape.body == "frame" and " " in id]
    assert len(frames) == 2
    assert not any(frame.overlaps(found["scale"].box) for frame in frames)


def test_leaders_are_lighter_than_wires():
    paths = wires(draw(ENGLISH))
    assert max(p.style.width for p in paths if not p.arrow) < min(p.style.width for p in paths if p.arrow)
    assert {p.style.dash for p in paths if not p.arrow} == {"dotted"}


@pytest.mark.parametrize("width", ["14cm", "9cm", "7.5cm", "6cm", "5cm"])
def test_no_chinese_line_starts_with_punctuation(width):
    lines = [row.line.plain() for text in texts(draw(CHINESE, f"width={width}")) for row in text.lines]
    assert len(lines) > 18
    assert [line for line in lines if line[0] in "，。、"] == []


@pytest.mark.parametrize("side", ["left", "right", "top", "bottom"])
@pytest.mark.parametrize("target", ["scale", "k", "v", "output"])
def test_any_side_can_be_reached_without_crossing_a_block(side, target):
    found = shapes(
        draw(f"kind: scaled-dot-product\ncallouts: [{{at: {target}, side: {side}, text: A note}}]")
    )
    note = found.pop("callout 1").box
    rest = Box.around(shape.box for shape in found.values())
    beyond = {"left": rest.left - note.right, "right": note.left - rest.right,
              "top": rest.top - note.bottom, "bottom": note.top - rest.bottom}  # fmt: skip
    assert beyond[side] > 0


def test_every_part_of_self_attention_can_have_a_note():
    for id in shapes(draw("kind: self-attention")):
        assert len(notes(draw(f"kind: self-attention\ncallouts: [{{at: {id}, text: A note}}]"))) == 1


def test_many_notes_on_one_side_keep_apart():
    entries = ", ".join(
        f"{{at: {id}, side: left, text: {'Many words go here. ' * 4}}}"
        for id in ("scores", "scale", "scale", "mask", "softmax")
    )
    assert len(notes(draw(f"kind: scaled-dot-product\ncallouts: [{entries}]"))) == 5


def test_a_leader_passes_a_caption_that_bars_its_whole_side():
    caption = "A caption that is far wider than the block over it, on both of its sides"
    spec = f"kind: flow\nstack: [{{text: '{caption}', width: 12cm, wired: false}}, {{block: A}}]\n"
    drawn = draw(spec + "callouts: [{at: a, text: Note, side: bottom}]")
    (leader,) = (wire for wire in wires(drawn) if wire.start == "a")
    wide = next(text.box for text in texts(drawn) if text.plain() == caption)
    assert any(point.x < wide.left or point.x > wide.right for point in leader.points)
    assert notes(drawn)[0].box.top > wide.bottom


def test_a_note_on_the_middle_panel_of_a_row_stays_by_that_panel():
    panel = "{kind: heatmap, weights: [[1, 0], [0.4, 0.6]]}"
    drawn = draw(
        f"kind: panels\npanels: [{panel}, {panel}, {panel}]\ncallouts: [{{at: b/weights.1.0, text: Note}}]"
    )
    left, matrix, right = (shapes(drawn)[f"{id}/weights"].box for id in "abc")
    note, (leader,) = notes(drawn)[0].box, wires(drawn)
    assert left.right < note.left < matrix.right and matrix.left < note.right < right.left
    assert not any(matrix.grown(-0.5).is_cut_by(*run) for run in pairwise(leader.points))


def test_the_note_of_a_panel_keeps_under_its_matrix():
    weights = [[1 / 6] * 6] * 6
    note = {"at": "weights.5.0", "text": "A note", "side": "bottom"}
    panels = [{}, {"callouts": [note]}]
    drawn = draw({"kind": "panels", "each": {"kind": "heatmap", "weights": weights}, "panels": panels})
    found = shapes(drawn)
    assert found["b/callout 1"].box.left >= found["b/weights"].box.left - 0.01


def test_a_note_that_names_its_cell_by_tokens_is_told_how_to():
    (message,) = messages("kind: mask\nmask: causal\nlength: 3\ncallouts: [{at: {query: a}, text: x}]")
    assert "by its row and its column" in message


def test_no_key_is_suggested_that_is_there_already():
    (message,) = messages("kind: multi-head\ncallouts: [{at: concat, text: x, side: left, id: n}]")
    assert 'unknown key "id"' in message and "did you mean" not in message


CACHE = """
kind: flow
grid:
  - [{block: Attention}]
  - [{id: c, cells: 2x8, gap: 1mm, role: key, edit: {'0.6': {role: value}}}]
  - [{block: Gate}]
"""


def leader_to(at, side):
    drawn = draw(f"{CACHE}callouts: [{{at: {at}, side: {side}, text: Evicted}}]")
    (leader,) = (wire for wire in wires(drawn) if wire.net == "callout 1")
    return drawn, leader


@pytest.mark.parametrize("side", ["left", "right", "top"])
def test_a_leader_reaches_a_cell_from_outside_the_table_and_the_cell_is_outlined(side):
    drawn, leader = leader_to("c.0.6", side)
    cell, table = shapes(drawn)["c.0.6"], shapes(drawn)["c"]
    assert cell.style.stroke and leader.style.stroke.name.startswith("value")
    assert not any(table.box.grown(-0.5).is_cut_by(*run) for run in pairwise(leader.points))


@pytest.mark.parametrize("side", ["left", "bottom"])
@pytest.mark.parametrize(("id", "edge"), [("c.0.6", "top"), ("c.1.0", "bottom"), ("c", "right")])
def test_a_leader_meets_the_edge_that_is_named_wherever_the_note_stands(id, edge, side):
    drawn, leader = leader_to(f"{id}.{edge}", side)
    touch = leader.points[0]
    assert touch[edge != "right"] == pytest.approx(getattr(shapes(drawn)[id].box, edge), abs=1)


def test_a_leader_is_lined_only_where_it_crosses_shaded_cells():
    def linings(at):
        spec = {"kind": "heatmap", "weights": [[1] * 5] * 5, "show_small_print": False}
        drawn = draw(spec | {"callouts": [{"at": at, "side": "bottom", "text": "Note"}]})
        strokes = (leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Strokes))
        return [one.box for one in strokes if one.style.name == "leader-lining"], shapes(drawn)["weights"].box

    (lining,), matrix = linings("weights.2.2")
    assert matrix.contains(lining) and lining.height > matrix.height / 3
    assert linings("weights.4.2")[0] == []


def test_a_leader_to_an_inner_cell_runs_in_the_gap_between_the_others():
    drawn = draw("kind: flow\nstack: [{id: c, cells: 5x5, gap: 1mm}]\ncallouts: [{at: c.2.2, text: Note}]")
    (leader,), target = wires(drawn), shapes(drawn)["c.2.2"].box
    cells = [one.box for one in leaves(drawn.scene.items) if isinstance(one, Shape) and one.style.fill]
    others = [box.grown(1) for box in cells if not box.overlaps(target)]
    assert len(others) == 24
    assert not any(box.is_cut_by(*run) for box in others for run in pairwise(leader.points))


def test_a_callout_leaves_a_low_bar_as_it_is():
    drawn = draw("kind: flow\nstack: [{id: b, bars: [1, 0.1]}]\ncallouts: [{at: b.1, text: Note}]")
    assert shapes(drawn)["b.0.1"].style.stroke is None


def test_two_notes_on_one_part_each_meet_their_own_edge():
    callouts = "[{at: a.left, text: One}, {at: a.right, text: Two}, {at: a, side: top, text: Three}]"
    drawn = draw(f"kind: flow\nstack: [{{id: a, block: A}}]\ncallouts: {callouts}")
    box = shapes(drawn)["a"].box
    assert [wire.points[0] for wire in wires(drawn)] == [*map(box.anchor, ("left", "right", "top"))]
