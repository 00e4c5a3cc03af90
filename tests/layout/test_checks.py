"""The collision check fires on each kind of fault, and not on a sound figure."""

import pytest

from attnfig.layout.passes.checks import collisions
from attnfig.scene import Box, Point, leaves
from tests.support.figures import draw, shapes, wire


@pytest.fixture(scope="module")
def drawn():
    return draw("kind: flow\nstack: [{block: A}, {block: B}, {block: C}]")


def faults(drawn, *added, without=None):
    parts = [part for part in leaves(drawn.scene.items) if part != without]
    return [collision.message for collision in collisions([*parts, *added])]


def test_a_sound_figure_has_none(drawn):
    assert faults(drawn) == []


def test_shapes_that_overlap(drawn):
    assert faults(drawn, shapes(drawn)["a"].moved(30, 0)._replace(id="x")) == ['"x" overlaps "a"']


def test_a_label_that_does_not_fit(drawn):
    a = shapes(drawn)["a"]
    spilled = a._replace(label=a.label.moved(a.box.width / 2, 0))
    assert faults(drawn, spilled, without=a) == ['the label of "a" does not fit its shape']


def test_a_wire_through_a_block(drawn):
    found = shapes(drawn)
    points = (found["a"].box.anchor("top", 10), found["c"].box.anchor("bottom", 10))
    through = wire(drawn, "a", "b")._replace(points=points, end="c", net="x")
    assert faults(drawn, through) == ['the wire from "a" to "c" passes through "b"']


def test_a_wire_through_a_label(drawn):
    label = shapes(drawn)["a"].label.moved(0, -15)
    assert faults(drawn, label) == ['the wire from "a" to "b" passes through the label "A"']


def test_a_wire_that_stops_short(drawn):
    whole = wire(drawn, "a", "b")
    short = whole._replace(points=(whole.points[0], whole.points[1].moved(0, 2)))
    assert faults(drawn, short, without=whole) == ['the wire from "a" to "b" does not reach "b"']


def test_wires_on_top_of_each_other(drawn):
    assert "runs along" in faults(drawn, wire(drawn, "a", "b")._replace(net="x"))[0]


def test_a_frame_may_hold_a_shape_but_not_cut_it(drawn):
    a = shapes(drawn)["a"]
    frame = a._replace(id="frame", body="frame", label=None)
    assert faults(drawn, frame._replace(box=a.box.grown(3))) == []
    assert faults(drawn, frame._replace(box=Box.at(Point(a.box.left, a.box.center.y), 9, 9))) == [
        '"frame" overlaps "a"'
    ]
