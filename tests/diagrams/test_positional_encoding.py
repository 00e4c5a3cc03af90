"""The table and the drawn curves are held to the formula, written out with `math`."""

import json
import math
from itertools import pairwise

import numpy as np
import pytest

from attnfig.compute.encoding import sinusoidal
from attnfig.scene import Grid, Path, Text, leaves
from tests.support.figures import ROOT, draw, messages, output, parts, shapes, texts, words

KIND = "kind: positional-encoding\n"


def formula(position, dimension, d_model, base=10000):
    angle = position / base ** ((dimension - dimension % 2) / d_model)
    return math.cos(angle) if dimension % 2 else math.sin(angle)


def table(length, d_model, base=10000):
    return np.array([[formula(p, d, d_model, base) for d in range(d_model)] for p in range(length)])


def curve(drawn, dimension):
    paths = parts(drawn, Path, f"curve-{dimension}")
    return max(paths, key=lambda path: len(path.points))


@pytest.mark.parametrize(("length", "d_model", "base"), [(1, 1, 10000), (9, 7, 100), (200, 16, 2.5)])
def test_the_table_follows_the_formula(length, d_model, base):
    assert sinusoidal(length, d_model, base) == pytest.approx(table(length, d_model, base), abs=1e-12)


def test_the_example_has_its_numbers_and_a_scale_from_minus_one_to_one():
    drawn = draw(ROOT / "specs/computed/positional-encoding.yaml")
    values = json.loads(output(drawn, "numbers"))["encoding"]["values"]
    assert np.array(values) == pytest.approx(table(50, 64), abs=1e-12)
    assert {"Position", "Dimension", "−1", "1"} <= set(words(drawn))


def test_zero_is_the_middle_color_even_with_no_negative_value():
    drawn = draw(f"{KIND}length: 1\nd_model: 2")
    grid = next(part for part in leaves(drawn.scene.items) if isinstance(part, Grid))
    assert [grid.palette[n] for n in grid.cells] == ["#fbfbfb", "#24551a"]


def test_each_value_is_printed_in_its_cell():
    drawn = draw(f"{KIND}length: 3\nd_model: 4\nbase: 100\nshow_values: true\ndecimals: 3")
    box, expected = shapes(drawn)["encoding"].box, table(3, 4, 100)
    printed = parts(drawn, Text, "encoding")
    assert len(printed) == 12
    for text in printed:
        x, y = text.box.center
        value = expected[int((y - box.top) / box.height * 3), int((x - box.left) / box.width * 4)]
        assert text.plain().endswith(f"{abs(value):.3f}")
        assert text.plain()[0].isdigit() == (value >= 0)


@pytest.mark.parametrize("dimension", [0, 1, 5])
def test_a_curve_is_the_function_between_the_positions_too(dimension):
    drawn = draw(f"{KIND}length: 40\nd_model: 16\nview: curves\ndimensions: [0, 1, 5]")
    lane, points = shapes(drawn)[f"curve-{dimension}"].box, curve(drawn, dimension).points
    levels = {t.plain(): t.box.center.y for t in texts(drawn) if lane.top < t.box.center.y < lane.bottom}
    amplitude = levels["0"] - levels["1"]
    for a, b in pairwise(points):
        position = ((a.x + b.x) / 2 - lane.left) / lane.width * 40 - 0.5
        value = (lane.center.y - (a.y + b.y) / 2) / amplitude
        assert value == pytest.approx(formula(position, dimension, 16), abs=0.02)
    assert points[-1].x - points[0].x == pytest.approx(lane.width * 39 / 40)


def test_sines_and_cosines_differ_without_color_and_are_named():
    drawn = draw(f"{KIND}length: 30\nd_model: 7\nview: curves\ntheme: print")
    assert [curve(drawn, n).style.dash for n in range(7)] == [None, "dashed"] * 3 + [None]
    assert {"dim. 5, cos", "dim. 6, sin"} <= set(words(drawn))


def test_the_curves_chosen_for_a_long_sequence_can_be_followed():
    drawn = draw(f"{KIND}length: 8192\nd_model: 128\nview: curves")
    chosen = [int(id[6:]) for id in shapes(drawn) if id.startswith("curve-")]
    cycles = [8191 / 10000 ** (n // 2 * 2 / 128) / math.tau for n in chosen]
    assert len(chosen) == 8
    assert 6 < max(cycles) <= 12
    assert min(cycles) < 1


@pytest.mark.parametrize("view", ["table", "curves", "both"])
@pytest.mark.parametrize(("length", "d_model"), [(2, 3), (50, 64), (2048, 16), (4, 512)])
def test_every_view_fills_its_width_and_is_no_tower(view, length, d_model):
    scene = draw(f"{KIND}length: {length}\nd_model: {d_model}\nview: {view}\nwidth: 4in").scene
    assert scene.width * scene.unit == pytest.approx(288, abs=0.1)
    assert scene.height < 1.6 * scene.width


def test_panels_share_one_bar():
    drawn = draw(
        "kind: panels\nshare: color_scale\neach: {kind: positional-encoding, length: 20, d_model: 16}\n"
        "panels: [{base: 100}, {base: 10000}]"
    )
    found = shapes(drawn)
    assert [id for id in found if "color-bar" in id] == ["color-bar"]
    assert found["color-bar"].box.top == pytest.approx(found["a/encoding"].box.top)


def test_a_curve_can_be_edited_and_emphasized():
    spec = f"{KIND}length: 30\nd_model: 8\nview: both\nedit: {{curve-2: {{fill: '#123456', label: slow}}}}\n"
    drawn = draw(f"{spec}emphasize: curve-2\ncallouts: [{{at: curve-2, text: here}}]")
    assert curve(drawn, 2).style.stroke.hex == "#123456"
    assert curve(drawn, 0).style.stroke != curve(draw(spec), 0).style.stroke
    assert "slow" in words(drawn)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("d_model: 8", '"length" is missing'),
        ("length: 9000\nd_model: 8", "limit of 8,192"),
        ("length: 9\nd_model: 8\nbase: 0", "expected a number from 1"),
        ("length: 9\nd_model: 8\nview: curves\ndimensions: [1, 8]", "5:17: error: there is no dimension 8"),
        ("length: 1000\nd_model: 8\nview: curves\ndimensions: 1", "draw dimensions from 2 up"),
        ("length: 1\nd_model: 8\nview: both", "at least two positions"),
        ("length: 9\nd_model: 8\ndimensions: [1]", '"dimensions" does nothing in the view table'),
        ("length: 50\nd_model: 64\nshow_values: true", "the values do not fit"),
    ],
)
def test_what_cannot_be_drawn_is_said(keys, message):
    (found,) = messages(KIND + keys)
    assert message in found


def test_a_table_too_fine_to_print_is_averaged_and_says_so():
    drawn = draw(f"{KIND}length: 1024\nd_model: 256")
    grid = next(part for part in leaves(drawn.scene.items) if isinstance(part, Grid))
    shown = np.frombuffer(grid.cells, np.uint8).reshape(256, 128) / 126 - 1
    whole = sinusoidal(1024, 256)
    expected = whole.reshape(256, 4, 64, 4).mean(1)[:, :, :2].reshape(256, 128)
    assert shown == pytest.approx(expected, abs=0.005)
    said = " ".join(words(drawn))
    assert "one pair of dimensions in 2" in said
    assert "mean of up to 4 positions" in said
    assert (drawn.figure.tables()["encoding"].values == whole).all()
