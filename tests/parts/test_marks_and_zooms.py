from itertools import combinations

import pytest

from attnfig.layout.frame import extent, is_public
from attnfig.scene import Box, Shape, leaves
from tests.support.layouts import Layout, near, side_of

TABLE = "grid: [[{id: t, cells: 4x4}]]"
SIDES = ("left", "right", "top", "bottom")


def span(box, side):
    return (box.top, box.bottom) if side in ("left", "right") else (box.left, box.right)


def frame_in(frame):
    return next(leaf.box for leaf in leaves([frame]) if isinstance(leaf, Shape))


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("form", "heads"),
    [
        ("brace", (False, False)),
        ("bracket", (False, False)),
        ("arrow", (False, True)),
        ("measure", (True, True)),
    ],
)
def test_a_mark_spans_its_part_with_its_label_beyond(form, heads, side):
    it = Layout(f"{TABLE}, marks: [{{at: t.1-2.1-2, form: {form}, side: {side}, label: N}}]")
    line, block = it.lines()[0], Box.around([it.cell("t", 1, 1), it.cell("t", 2, 2)])
    assert span(line.box, side) == pytest.approx(span(block, side), abs=1)
    assert side_of(line.box, it["t"]) == side_of(it.text("N").box, line.box) == side
    assert ((line.back_arrow, line.arrow), bool(line.controls)) == (heads, form == "brace")


def test_the_form_none_is_a_plain_label():
    it = Layout(f"{TABLE}, marks: [{{at: t, form: none, side: top, label: N}}]")
    assert [*leaves(it.marks())] == [it.text("N")]


def test_a_list_gets_one_frame_round_it_all():
    it = Layout("grid: [[{block: A}, {block: B}, {block: C}]], marks: [{at: [a, b], form: frame}]")
    (box,) = map(frame_in, it.marks())
    assert all(box.grown(-1).contains(it[id]) for id in "ab")
    assert side_of(it["c"], box) == "right"


def test_a_frame_on_inner_cells_lies_over_them():
    it = Layout(f"{TABLE}, marks: [{{at: t.1.1, form: frame}}]")
    assert frame_in(it.marks()[0]) == pytest.approx(it.cell("t", 1, 1), abs=1)
    assert [*leaves([it.frame])][-1] in leaves(it.marks())


@pytest.mark.parametrize("side", SIDES)
def test_marks_that_would_overlap_stack_outwards_and_others_stay_level(side):
    runs = (f"t.{run}.0-3" if side in ("left", "right") else f"t.0-3.{run}" for run in ("0", "3", "0-3"))
    marks = (f"{{at: {run}, side: {side}, label: N}}" for run in runs)
    first, last, whole = (extent([mark]) for mark in Layout(f"{TABLE}, marks: [{', '.join(marks)}]").marks())
    assert getattr(first, side) == near(getattr(last, side))
    assert side_of(whole, Box.around([first, last])) == side


@pytest.mark.parametrize(
    ("places", "side"),
    [
        ("grid: [[{block: A}], [{block: B}]]", "bottom"),
        ("grid: [[{block: A}, {block: B}]]", "right"),
        ("wired: false, stack: [{block: A}, {block: B}]", "top"),
        ("row: [{block: A}, {block: B}]", "right"),
    ],
)
def test_the_layout_makes_room_between_neighbors(places, side):
    it = Layout(f"{places}, marks: [{{at: a, side: {side}, label: Note}}]")
    assert side_of(extent(it.marks()), it["a"]) == side_of(it["b"], extent(it.marks())) == side


def test_a_mark_spans_parts_of_two_panels():
    it = Layout(
        "kind: panels, each: {kind: flow, stack: [{block: X}]}, panels: [{}, {}],"
        " marks: [{at: [a/x, b/x], side: top}]"
    )
    assert span(it.lines()[0].box, "top") == pytest.approx((it["a/x"].left, it["b/x"].right), abs=1)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("figure", "at"),
    [("stack: [{block: A}, {block: B}]", "a"), ("kind: mask, length: 4, mask: causal", "mask")],
)
def test_a_zoom_frames_its_item_on_its_side_with_a_cone_from_the_part(figure, at, side):
    it = Layout(f"{figure}, zooms: [{{at: {at}, side: {side}, to: {{block: Z}}}}]")
    (box,) = [frame_in(frame) for frame in it.frame.frames() if frame.comment == "Zoom"]
    (cone,) = [path for path in it.lines() if path.closed]
    assert box.grown(-2).contains(it["z"])
    assert side_of(box, it[at]) == side
    for end in (it[at], box):
        assert sum(end.grown(0.1).contains(Box.through(point)) for point in cone.points) == 2


def test_a_zoom_to_an_id_frames_that_part_where_it_is():
    it = Layout("grid: [[{block: A}, {block: B}]], zooms: [{at: a, to: b}]")
    (box,) = [leaf.box for leaf in leaves([it.frame]) if isinstance(leaf, Shape) and not leaf.id]
    assert box.grown(-1).contains(it["b"])
    assert side_of(box, it["a"]) == "right"


def test_a_zoom_renumbers_no_id():
    body = (
        "{title: Layer, stack: [{block: Norm}, {residual: [{block: Norm}]}, {row: [{op: add}, {cells: 2}]}]}"
    )
    keys = f"stack: [{body}], edit: {{norm: {{after: {{block: Norm}}}}}}"
    plain, it = Layout(keys), Layout(f"zooms: [{{at: layer, to: {body}}}, {{at: norm, to: {body}}}], {keys}")
    dx, dy = (new - old for new, old in zip(it["layer"].center, plain["layer"].center, strict=True))
    assert len(plain.shapes) > 4
    ids = [*filter(is_public, plain.shapes)]
    assert {id: it[id] for id in ids} == {id: near(plain[id].moved(dx, dy)) for id in ids}


def test_zooms_on_one_side_and_a_zoom_in_a_zoom_keep_apart():
    it = Layout(
        "stack: [{block: A}, {block: B}],"
        " zooms: [{at: a, to: {block: X}}, {at: b, to: {block: Y}}, {at: x, to: {block: Z}}]"
    )
    boxes = [frame_in(frame) for frame in it.frame.frames() if frame.comment == "Zoom"]
    assert [one.overlaps(other) for one, other in combinations(boxes, 2)] == [False] * 3
