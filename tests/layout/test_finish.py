"""Details that a careful hand would get right."""

from itertools import pairwise

import pytest

from tests.support.figures import draw, shapes, texts, wire, wires


def test_a_note_over_the_figure_is_centered():
    note = shapes(draw("kind: scaled-dot-product\ncallouts: [{at: output, side: top, text: '$f(q) = 1$'}]"))[
        "callout 1"
    ]
    assert note.label.box.center.x == pytest.approx(note.box.center.x)


def test_a_title_stands_over_the_main_path_and_not_over_the_notes():
    drawn = draw(
        """
        kind: flow
        title: Block
        stack: [{id: a, block: Attention}]
        callouts: [{at: a, text: A note on one side, side: left}]
        """
    )
    assert texts(drawn)[-1].box.center.x == pytest.approx(shapes(drawn)["a"].box.center.x)


def test_the_main_path_runs_straight_through_a_row_with_dots():
    row = "[{block: Expert 1}, {id: b, block: Expert 2}, ..., {block: Expert 8}]"
    found = shapes(draw(f"kind: flow\nstack: [{{id: a, block: Router}}, {{row: {row}}}, {{id: c, op: sum}}]"))
    assert [found[id].box.center.x for id in "ac"] == pytest.approx([found["b"].box.center.x] * 2)


def test_inputs_of_one_and_two_lines_have_equal_arrows():
    drawn = draw(
        """
        kind: flow
        stack:
          - row: [{id: a, text: One}, {id: b, text: "Two\\nlines"}]
          - {id: c, block: Mix}
        """
    )
    assert wire(drawn, "a", "c").box.height == pytest.approx(wire(drawn, "b", "c").box.height)


def test_a_tower_is_left_through_the_end_of_its_frame():
    drawn = draw(
        """
        kind: flow
        stack:
          - row:
              - {id: encoder, title: The audio encoder, stack: [{id: a, block: Attention}]}
              - stack: [{block: Norm}, {block: MLP}, {block: Norm}, {id: b, block: Cross-attention}]
        wires: [{from: encoder, to: b, label: features}]
        """
    )
    start, turn, *_ = wire(drawn, "a", "b").points
    assert turn.x == pytest.approx(start.x)
    assert turn.y < shapes(drawn)["encoder"].box.top


def test_a_wire_goes_round_a_frame_that_holds_neither_end():
    drawn = draw(
        """
        kind: flow
        stack:
          - {id: a, block: Down}
          - {id: frame, title: The bottleneck, stack: [{block: Attention}]}
          - {id: b, block: Up}
        wires: [{from: a, to: b, dashed: true}]
        """
    )
    frame = shapes(drawn)["frame"].box
    assert not any(frame.is_cut_by(*run) for run in pairwise(wire(drawn, "a", "b").points))


def test_a_tall_block_in_a_sideways_flow_wraps_its_label():
    block = shapes(draw("kind: multi-head\ndirection: right"))["attention"]
    assert len(block.label.lines) > 1
    assert block.box.width < block.box.height


def test_a_note_reaches_a_far_second_target_round_a_corner():
    drawn = draw("kind: scaled-dot-product\ncallouts: [{at: [scores, softmax], text: Both, side: left}]")
    leaders = [path for path in wires(drawn) if path.end == "callout 1"]
    assert sorted(len(path.points) for path in leaders) == [2, 3]
    for a, b in (run for path in leaders for run in pairwise(path.points)):
        assert min(abs(a.x - b.x), abs(a.y - b.y)) < 0.01
