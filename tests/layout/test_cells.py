"""Cells, runs, `*`, tokens and edges, in every key that names a part."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from attnfig.layout.palette import N_SHADES
from attnfig.scene import Box, Grid, Point
from tests.support.figures import draw, messages, parts, shapes, starter_keys, texts, wires, words
from tests.support.pictures import Picture

WEIGHTS = [[0.4, 0.9, 0.5, 0.7], [0.8, 0.3, 0.6, 0.5], [0.6, 0.7, 0.9, 0.4]]
HEATMAP = {"kind": "heatmap", "queries": list("abc"), "keys": list("wxyz"), "weights": WEIGHTS}
MASK = {"kind": "mask", "tokens": list("abcd"), "mask": "causal"}
PRODUCT = {"kind": "matmul", "A": [[1, 2], [3, 4]], "B": [[5, 6, 7], [8, 9, 1]]}
PAIR = {"kind": "panels", "panels": [HEATMAP, HEATMAP]}
PINK = (255, 0, 170)
CELLS = {
    "weights.1.2": {(1, 2)},
    "weights.1": {(1, 0), (1, 1), (1, 2), (1, 3)},
    "weights.0-1.2-3": {(0, 2), (0, 3), (1, 2), (1, 3)},
    "weights.*.0": {(0, 0), (1, 0), (2, 0)},
    "weights.2.1-2": {(2, 1), (2, 2)},
}


def cell(drawn, id, row, column, shape=(3, 4)):
    box = shapes(drawn)[id].box
    width, height = box.width / shape[1], box.height / shape[0]
    return Box.at(Point(box.left + (column + 0.5) * width, box.top + (row + 0.5) * height), width, height)


def colors(picture, id="weights", shape=(3, 4)):
    """Of each cell, off its middle, where a number may stand."""
    boxes = {place: cell(picture.drawn, id, *place, shape) for place in np.ndindex(shape)}
    return {
        place: tuple(picture.color(box.left + 0.15 * box.width, box.top + 0.2 * box.height))
        for place, box in boxes.items()
    }


def label(drawn, said):
    (text,) = [text for text in texts(drawn) if text.plain() == said]
    return text


def test_a_star_alone_in_reveal_takes_a_frame_for_each_part():
    def scenes(reveal):
        return [frame.scene for frame in draw(HEATMAP | {"reveal": reveal}).frames]

    assert scenes(["weights.*"]) == scenes(["weights.0", "weights.1", "weights.2"])
    assert [len(scenes(reveal)) for reveal in (["weights.*"], [["weights.*"]])] == [3, 1]


def touches(point, box):
    return box.grown(0.5).contains(Box.through(point)) and not box.grown(-0.5).contains(Box.through(point))


@pytest.mark.parametrize("name", CELLS)
def test_emphasized_cells_keep_their_colors_and_the_others_turn_gray(name):
    before, after = colors(Picture(HEATMAP)), colors(Picture(HEATMAP | {"emphasize": name}))
    assert {place for place in after if after[place] == before[place]} == CELLS[name]
    assert {place for place in after if np.ptp(after[place]) > 10} == CELLS[name]


@pytest.mark.parametrize("name", CELLS)
def test_revealed_cells_are_blank_until_their_turn(name):
    first, last = (colors(Picture(frame)) for frame in draw(HEATMAP | {"reveal": ["weights", [name]]}).frames)
    assert last == colors(Picture(HEATMAP))
    assert first == last | dict.fromkeys(CELLS[name], (255, 255, 255))


def test_rows_can_come_before_the_rest_of_their_matrix():
    frames = draw(HEATMAP | {"reveal": ["weights.0", "weights.1", "weights"]}).frames
    for n_rows, frame in enumerate(frames, 1):
        picture = Picture(frame)
        shown = [picture.color(*cell(frames[-1], "weights", row, 1).center).min() < 250 for row in range(3)]
        assert shown == [row < n_rows for row in range(3)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("B.0.1", {(0, 1)}), ("B.1", {(1, 0), (1, 1), (1, 2)}), ("B.*.2", {(0, 2), (1, 2)})],
)
def test_a_fill_colors_just_those_cells(name, expected):
    before, after = (
        colors(Picture(PRODUCT | keys), "B", (2, 3)) for keys in ({}, {"edit": {name: {"fill": "#ff00aa"}}})
    )
    assert after == before | dict.fromkeys(expected, PINK)


def test_a_label_is_written_in_its_cell():
    drawn = draw(HEATMAP | {"edit": {"weights.2.1": {"label": "Z"}}})
    assert cell(drawn, "weights", 2, 1).contains(label(drawn, "Z").box)
    drawn = draw(PRODUCT | {"edit": {"B.1.1": {"label": "Z"}}})
    assert cell(drawn, "B", 1, 1, (2, 3)).contains(label(drawn, "Z").box)
    assert words(drawn).count("9") == words(draw(PRODUCT)).count("9") - 1


def test_a_token_takes_a_label_and_a_color():
    drawn = draw(HEATMAP | {"edit": {"keys.1": {"label": "Z"}, "queries.1-2": {"fill": "#123456"}}})
    assert "x" not in words(drawn)
    assert label(drawn, "Z").x == pytest.approx(cell(drawn, "weights", 0, 1).center.x)
    assert [label(drawn, token).color.hex == "#123456" for token in "abc"] == [False, True, True]


@pytest.mark.parametrize(
    ("spec", "name", "edit", "reason"),
    [
        (HEATMAP, "weights.0.0", {"fill": "red"}, "is shaded by its value"),
        (MASK, "mask.0.3", {"fill": "red"}, "is masked"),
        (HEATMAP, "weights.0.0", {"nudge": ["1mm", 0]}, "is a cell, which cannot leave its place"),
    ],
)
def test_a_cell_refuses_what_would_be_untrue(spec, name, edit, reason):
    (message,) = messages(spec | {"edit": {name: edit}})
    assert f'warning: "{name}" {reason}' in message


@pytest.mark.parametrize("edge", ["top", "bottom", "left", "right"])
def test_a_wire_meets_the_edges_that_it_names(edge):
    drawn = draw(PAIR | {"wires": [{"from": f"a/weights.1.2.{edge}", "to": f"b/weights.0-1.1.{edge}"}]})
    (path,) = wires(drawn)
    source = cell(drawn, "a/weights", 1, 2)
    target = Box.around(cell(drawn, "b/weights", row, 1) for row in (0, 1))
    for point, box in ((path.points[0], source), (path.points[-1], target)):
        assert touches(point, box)
        assert point[edge in ("top", "bottom")] == pytest.approx(getattr(box, edge))


def test_two_lists_of_cells_pair_off_and_one_source_reaches_a_whole_list():
    drawn = draw(PAIR | {"wires": [{"from": "a/weights.*.3", "to": "b/weights.*.0"}]})
    paths = sorted(wires(drawn), key=lambda path: path.start)
    assert len(paths) == 3
    for row, path in enumerate(paths):
        assert touches(path.points[0], cell(drawn, "a/weights", row, 3))
        assert touches(path.points[-1], cell(drawn, "b/weights", row, 0))
    drawn = draw(PAIR | {"wires": [{"from": "a/weights.0.3", "to": "b/weights.2.*"}]})
    tips = [path.points[-1] for path in wires(drawn) if path.arrow]
    assert [sum(touches(tip, cell(drawn, "b/weights", 2, n)) for tip in tips) for n in range(4)] == [1] * 4


def test_a_wire_to_a_cell_is_drawn_over_the_matrix():
    picture = Picture(PAIR | {"wires": [{"from": "a/weights.1.3", "to": "b/weights.1.2.left"}]})
    (path,) = wires(picture.drawn)
    assert picture.color(*path.points[-1].moved(-3, 0)).max() < 70


def test_a_wire_joins_two_tokens():
    drawn = draw(PAIR | {"wires": [{"from": "a/keys.3", "to": "b/keys.0"}]})
    (path,) = wires(drawn)
    for point, said in ((path.points[0], "z"), (path.points[-1], "w")):
        near = min(
            (text for text in texts(drawn) if text.plain() in "wxyz"),
            key=lambda text: np.hypot(*np.subtract(text.box.center, point)),
        )
        assert near.plain() == said
        assert near.box.grown(12).contains(Box.through(point))


def test_a_wire_to_a_position_under_the_axis_title_keeps_off_the_other_numbers():
    mask = {"kind": "mask", "length": 16, "mask": "causal"}
    drawn = draw({"kind": "panels", "panels": [mask, mask], "wires": [{"from": "a/mask", "to": "b/keys.7"}]})
    (path,) = wires(drawn)
    assert not any(
        text.box.grown(1).is_cut_by(*run) for text in texts(drawn) for run in pairwise(path.points)
    )


def test_a_wire_to_a_matrix_stops_outside_its_labels():
    spec = PAIR | {"wires": [{"from": "a/weights", "to": "b/weights.left"}]}
    shared = draw(spec)
    assert wires(shared)[0].points[-1].x == pytest.approx(shapes(shared)["b/weights"].box.left)
    drawn = draw(spec | {"edit": {"b/query-label": {}}})
    (path,) = wires(drawn)
    title = max((text for text in texts(drawn) if text.plain() == "Query"), key=lambda text: text.box.left)
    assert title.box.left - 10 < path.points[-1].x < title.box.left


def test_a_wire_in_a_flow_reaches_a_cell_of_a_figure_and_the_edge_of_a_block():
    stack = [{"id": "x", "block": "X"}, {"block": "Y"}, {"id": "map", **HEATMAP}]
    drawn = draw({"kind": "flow", "stack": stack, "wires": [{"from": "x.left", "to": "map/weights.2.0"}]})
    (path,) = [path for path in wires(drawn) if "weights" in (path.end or "")]
    assert path.points[0].x == pytest.approx(shapes(drawn)["x"].box.left)
    assert touches(path.points[-1], cell(drawn, "map/weights", 2, 0))


@pytest.mark.parametrize("name", ["weights.1.2", "weights.0-1.2-3", "weights.1"])
def test_a_callout_points_at_its_cells(name):
    drawn = draw(HEATMAP | {"callouts": [{"at": name, "text": "Here"}]})
    (leader,) = wires(drawn)
    block = Box.around(cell(drawn, "weights", *place) for place in CELLS[name])
    assert touches(leader.points[0], block)
    assert shapes(drawn)[leader.start].box == pytest.approx(block)


def test_a_callout_meets_the_edge_that_it_names():
    drawn = draw(HEATMAP | {"callouts": [{"at": "weights.2.1.bottom", "text": "Here"}]})
    (leader,) = wires(drawn)
    assert leader.points[0].y == pytest.approx(cell(drawn, "weights", 2, 1).bottom)


@pytest.mark.parametrize(("name", "said"), [("keys.2", "y"), ("key-label", "Key")])
def test_a_callout_points_at_a_part_that_is_only_text(name, said):
    drawn = draw(HEATMAP | {"callouts": [{"at": name, "text": "Here"}]})
    (leader,) = wires(drawn)
    assert label(drawn, said).box.grown(12).contains(Box.through(leader.points[0]))


def test_a_callout_at_each_cell_of_a_column_frames_them_all():
    drawn = draw(HEATMAP | {"callouts": [{"at": "weights.*.1", "text": "Here"}]})
    column = Box.around(cell(drawn, "weights", row, 1) for row in range(3))
    ends = Box.around(shapes(drawn)[leader.start].box for leader in wires(drawn))
    assert ends.grown(0.1).contains(column) and column.grown(6).contains(ends)


def test_tokens_are_revealed_in_turn():
    frames = draw(HEATMAP | {"reveal": ["keys.0", "keys.1-2", "keys.3"]}).frames
    assert [[token for token in "wxyz" if token in words(frame)] for frame in frames] == [
        ["w"],
        ["w", "x", "y"],
        ["w", "x", "y", "z"],
    ]


def test_an_emphasized_token_is_marked():
    plain, marked = Picture(HEATMAP), Picture(HEATMAP | {"emphasize": "keys.1"})
    gains = [
        marked.ink(label(marked.drawn, token).box.grown(6))
        - plain.ink(label(plain.drawn, token).box.grown(6))
        for token in "xz"
    ]
    assert gains[0] > 1 and gains[1] < 0.5


def test_lines_fade_unless_one_of_their_tokens_is_emphasized():
    picture = Picture(
        {"kind": "lines", "tokens": ["p", "q"], "weights": [[1, 0], [0, 1]], "emphasize": "queries.1"}
    )
    middles = [
        Box.around(picture.shapes[f"{side}-{n}"].box for side in ("query", "key")).center for n in (0, 1)
    ]
    assert [np.ptp(picture.color(*middle)) > 40 for middle in middles] == [False, True]


def test_a_cell_of_a_group_is_one_of_its_parts():
    row = {"id": "heads", "row": [{"block": name} for name in "ABC"]}
    found = shapes(draw({"kind": "flow", "stack": [row], "edit": {"heads.1-2": {"fill": "#123456"}}}))
    assert [found[id].style.fill.hex == "#123456" for id in "abc"] == [False, True, True]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("heatmap", "weights.0-1.1"),
        ("head-grid", "weights.0.0"),
        ("head-grid", "weights.1.0-1"),
        ("steps", "masked.1.0-1"),
    ],
)
def test_cells_look_the_same_for_being_named(kind, name):
    """But for single pixels along edges."""
    before, after = (Picture(starter_keys(kind) | keys).pixels for keys in ({}, {"edit": {name: {}}}))
    differs = np.abs(before - after).max(axis=2) > 40
    assert not sliding_window_view(differs, (3, 3)).all(axis=(2, 3)).any()


def test_a_cell_of_a_pooled_map_has_the_color_of_its_own_pool(tmp_path):
    weights = np.zeros((1100, 1100), np.float32)
    weights[3, 3] = 1
    np.save(tmp_path / "a.npy", weights)
    drawn = draw({"kind": "heatmap", "data": str(tmp_path / "a.npy"), "emphasize": "weights.3.3"})
    (grid,) = parts(drawn, Grid, "weights.3.3")
    assert list(grid.cells) == [N_SHADES - 1]


def test_cell_ten_is_not_cell_one():
    drawn = draw("kind: mask\nlength: 12\nmask: causal\ncallouts: [{at: mask.11.10, text: Here}]")
    assert shapes(drawn)[wires(drawn)[0].start].box == pytest.approx(cell(drawn, "mask", 11, 10, (12, 12)))


@pytest.mark.parametrize(
    "key",
    [
        "wires: [{from: color-bar, to: '@'}]",
        "callouts: [{at: '@', text: Here}]",
        "edit: {'@': {label: Z}}",
        "emphasize: ['@']",
        "reveal: [axes, '@']",
    ],
)
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weights.2.0", '"weights" has 2 rows and 3 columns, so 2 is out of range'),
        ("keys.1-3", '"keys" has 3 cells, so 3 is out of range'),
        ("weights.1-0", "the run 1-0 ends before it starts"),
        ("weights.0.0.0", "a cell has at most two numbers"),
        ("weights.middle", '"weights" has no port "middle"'),
        ("weights.-1", '"weights" has no port "-1"'),
        ("key-label.0", '"key-label" has no cells'),
        ("wieghts.0.0", 'did you mean "weights"?'),
    ],
)
def test_a_wrong_name_is_one_error_at_its_place(key, name, expected):
    (message,) = messages(f"kind: heatmap\nweights: [[1, 0, 0], [0, 1, 0]]\n{key.replace('@', name)}")
    assert message.startswith("spec.yaml:3:") and "error" in message
    assert expected in message


@pytest.mark.parametrize(
    "key", ["wires: [{from: shading, to: token-0}]", "callouts: [{at: shading, text: Here}]"]
)
def test_a_part_that_draws_nothing_cannot_be_pointed_at(key):
    (message,) = messages(f"kind: shaded-text\ntokens: [a, b]\nweights: [0.5, 0.5]\n{key}")
    assert message.startswith("spec.yaml:4:") and '"shading" draws nothing to point at' in message


def test_too_many_cells_are_refused():
    (message,) = messages("kind: mask\nlength: 30\nmask: causal\nemphasize: mask.*.*")
    assert "at most 500 cells" in message
