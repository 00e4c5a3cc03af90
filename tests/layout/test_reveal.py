import math
import random
from itertools import pairwise

import pytest

from attnfig.diagrams import KINDS, starter
from attnfig.scene import Shape, leaves, owned
from attnfig.scene.geometry import distance_to
from tests.support.figures import ROOT, by_owner, draw, messages, output, shapes, wires, words
from tests.support.pdfs import image
from tests.support.pictures import Picture

FAN = """
    kind: flow
    stack:
      - {id: x, text: Input}
      - id: layer
        title: Layer
        stack:
          - row: [{id: a, block: A}, {id: b, block: B}, {id: c, block: C}]
          - {id: op, op: sum, shape: wide}
      - {id: y, text: Output}
    wires: [{from: x, to: y, label: skip}]
    callouts: [{at: [a, b], text: Note}]
"""
PANELS = """
    kind: panels
    each: {kind: scaled-dot-product}
    panels: [{title: One}, {title: Two}]
"""
LINES = "{kind: lines, tokens: [a, b], weights: [[0.9, 0.1], [0.4, 0.6]]}"
FLOWS = [
    *(
        f"architecture/{name}"
        for name in ("transformer", "nested", "moe-block", "two-streams", "conditioning")
    ),
    *(f"architecture/{name}" for name in ("shared-heads", "token-paths", "latent-attention")),
    "core/self-attention-words",
    "core/flow-right",
]


def frames(spec, reveal, *overrides):
    return draw(spec, f"reveal={reveal}", *overrides).frames


def ids(frame):
    return {id for id in shapes(frame) if " " not in id}


def dots(frame):
    return [leaf for leaf in leaves(frame.scene.items) if isinstance(leaf, Shape) and leaf.body == "joint"]


def n_arms(point, paths):
    """How many ways wires leave a point. One that overshoots it by half a stroke ends there."""
    runs = [run for path in paths for run in pairwise(path.points) if distance_to(point, *run) < 0.1]
    return sum(math.dist(point, end) > 1 for run in runs for end in run)


def loose_ends(frame):
    found, paths = shapes(frame), wires(frame)
    for path in paths:
        others = [run for other in paths if other is not path for run in pairwise(other.points)]
        for point, id in ((path.points[0], path.start), (path.points[-1], path.end)):
            if not (id in found if id else any(distance_to(point, *run) < 1 for run in others)):
                yield id or point
    yield from (dot for dot in dots(frame) if n_arms(dot.box.center, paths) < 3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_every_kind_has_steps_that_only_add(kind):
    drawn = draw(starter(kind), "reveal=steps")
    assert len(drawn.frames) >= 2
    assert drawn.frames[-1].scene == drawn.scene
    pictures = [image(output(frame, "png", dpi=72)).convert("L") for frame in drawn.frames]
    assert len({picture.size for picture in pictures}) == 1
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)
    assert pictures[0].getextrema()[0] < 200
    for before, after in pairwise(drawn.frames):
        assert {(id, s.box) for id, s in shapes(before).items()} <= {
            (id, s.box) for id, s in shapes(after).items()
        }
        assert set(words(before)) <= set(words(after))
        assert not list(loose_ends(before))


@pytest.mark.parametrize("name", FLOWS)
@pytest.mark.slow
def test_no_order_leaves_a_wire_dangling_or_a_dot_astray(name):
    spec = ROOT / f"specs/{name}.yaml"
    whole = draw(spec)
    names = [id for id, shape in shapes(whole).items() if shape.body == "solid" and " " not in id]
    random.Random(name).shuffle(names)
    groups = [names[start::8] for start in range(min(8, len(names)))]
    for reveal in ("steps", groups):
        drawn = draw(spec, f"reveal={reveal}")
        assert drawn.scene == whole.scene
        for frame in drawn.frames:
            assert not list(loose_ends(frame))
            direct = [w for w in wires(whole) if w.arrow and {w.start, w.end} <= shapes(frame).keys()]
            assert set(direct) <= set(wires(frame))


def test_what_no_group_names_is_there_from_the_start():
    first, second = frames(FAN, "[a, [op, y]]")
    assert ids(first) == {"x", "layer", "a", "b", "c"}
    assert ids(second) == ids(first) | {"op", "y"}


def test_a_fan_grows_branch_by_branch():
    shown = frames(FAN, "[x, b, a, c, op, y]", "wires=[]")
    assert [{w.end for w in wires(frame) if w.arrow} for frame in shown[:4]] == [
        set(),
        {"b"},
        {"a", "b"},
        {"a", "b", "c"},
    ]
    assert [len(dots(frame)) for frame in shown[:4]] == [0, 0, 1, 1]


def test_sources_are_not_joined_before_what_they_feed():
    queries, keys, *_ = frames("{kind: head-sharing, n_heads: 6, n_kv_heads: 2}", "steps")
    assert not wires(queries)
    assert {w.start for w in wires(keys)} | {w.end for w in wires(keys)} >= {f"q-{n}" for n in range(1, 7)}


def test_titles_labels_and_notes_wait_for_what_they_are_about():
    shown = [set(words(frame)) for frame in frames(FAN, "[x, a, [b, c], op, y]")]
    assert [after - before for before, after in pairwise([set(), *shown])] == [
        {"Input"},
        {"Layer", "A"},
        {"B", "C", "Note"},
        set(words(draw("{kind: flow, stack: [{op: sum}]}"))),
        {"Output", "wide", "skip"},
    ]


def test_the_more_specific_id_wins():
    early, middle, late = frames(FAN, "[a, layer, c]")
    assert ids(early) == {"x", "y", "a"}
    assert ids(late) - ids(middle) == {"c"}


def test_a_row_comes_together_and_a_decoder_after_its_encoder():
    assert ids(frames(FAN, "steps")[1]) == {"x", "layer", "a", "b", "c"}
    shown = [ids(frame) for frame in frames(ROOT / "specs/architecture/transformer.yaml", "steps")]
    begun = next(found for found in shown if any(id.startswith("decoder") for id in found))
    assert {id for id in shown[-1] if id.startswith("encoder")} <= begun


def test_a_line_waits_for_both_its_tokens():
    def n_lines(frame):
        return sum(len(leaf.curves) for leaf, owners in owned(frame.scene.items) if "lines" in owners)

    assert [n_lines(frame) for frame in frames(LINES, "steps")] == [0, 2, 4]
    assert [n_lines(frame) for frame in frames(LINES, "[query-0, key-1, query-1]")] == [1, 2, 4]


def test_a_hidden_head_leaves_no_cells_in_the_grid():
    one, both = map(Picture, frames(starter("head-grid"), "[L0/H0, L1/H1]"))
    heads = {id: both.shapes[id].box for id in ("L0/H0", "L0/H1", "L1/H0", "L1/H1")}
    assert one.ink(heads["L1/H1"]) == 0 < both.ink(heads.pop("L1/H1"))
    assert all(one.ink(box) == both.ink(box) > 0 for box in heads.values())


def test_a_color_bar_comes_whole():
    before, after = frames(starter("head-grid"), "[weights, color-bar]")
    assert "color-bar" in by_owner(after).keys() - by_owner(before).keys()
    assert "weight" in words(after)


def test_a_panel_comes_with_its_caption():
    first, second, third = frames(PANELS, "[a, b, b/softmax]")
    assert "(a) One" in words(first)
    assert "(b) Two" not in words(first)
    assert "(b) Two" in words(second)
    assert ids(third) - ids(second) == {"b/softmax"}


def test_panels_own_steps_run_side_by_side_or_in_turn():
    own = "each.reveal=[q, softmax]"
    together = draw(PANELS, own).frames
    assert ids(together[1]) - ids(together[0]) == {"a/softmax", "b/softmax"}
    in_turn = frames(PANELS, "steps", own)
    assert [{"a/softmax", "b/q", "b/softmax"} & ids(frame) for frame in in_turn] == [
        set(),
        {"a/softmax"},
        {"a/softmax", "b/q"},
        {"a/softmax", "b/q", "b/softmax"},
    ]
    assert 'has a "reveal" of its own' in messages(PANELS, own, "reveal=[a, b]")[0]


@pytest.mark.parametrize(
    ("reveal", "expected"),
    [
        ("[a, opp]", 'did you mean "op"? The ids are'),
        ("[a, [b, a]]", '"a" is in group 1 and in group 2'),
        ("[]", '"reveal" is empty'),
        ("[a, []]", 'group 2 of "reveal" is empty'),
        ("step", '"reveal" is steps or a list'),
        ("[[a, [b]]]", "text"),
        (str([f"n{n}" for n in range(101)]), "101 frames; the limit is 100"),
    ],
)
def test_a_bad_reveal_is_explained(reveal, expected):
    (message,) = messages(FAN, f"reveal={reveal}")
    assert expected in message


def test_too_many_steps_are_refused():
    (message,) = messages("kind: flow\nreveal: steps\nstack:\n" + "- {block: A}\n" * 101)
    assert "101 steps; the limit is 100 frames" in message
