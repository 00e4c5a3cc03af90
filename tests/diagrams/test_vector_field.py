"""Vector fields: their numbers against plain Python and simulation, and their pictures against those."""

import json
import math
import subprocess
from itertools import pairwise

import numpy as np
import pytest

from attnfig.compute.attractors import attractors
from attnfig.compute.field import Attention, Relu
from attnfig.diagrams import vector_field
from attnfig.scene import Box, Path, Point, Strokes, Style, Text
from attnfig.themes import Theme
from tests.support.figures import ROOT, by_owner, draw, messages, output, shapes, texts, words

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SPECS = ROOT / "specs/computed"
F = [[0, 4.5], [3, 0], [-4.5, 0]]
MINUS, SKEW = [[-1, 0], [0, -1]], [[1, 0.8], [-0.3, 0.5]]
SETTINGS = [
    {"vectors": F},
    {"vectors": F, "qk": SKEW, "temperature": 2.5, "value_vectors": [[1, 2], [-3, 1], [0, -4]]},
    {"vectors": F, "activation": "hardmax"},
    {"vectors": [[100, 0], [0, 100]], "temperature": 1e-9},
    {"vectors": [[2, -1]]},
    {"relu": [[1, 1], [-2, 0.5]]},
]


def spec(**keys):
    return json.dumps({"kind": "vector-field", **keys})


def numbers(drawn, table):
    return json.loads(output(drawn, "numbers"))[table]["values"]


def velocity(
    x, y, vectors=(), value_vectors=None, qk=((1, 0), (0, 1)), temperature=1, activation="", relu=None
):
    if relu:
        return [max(a * x + b * y, 0) - own for (a, b), own in zip(relu, (x, y), strict=True)]
    (a, b), (c, d) = qk
    scores = [x * (a * f + b * g) + y * (c * f + d * g) for f, g in vectors]
    powers = [s == max(scores) if activation else math.exp((s - max(scores)) / temperature) for s in scores]
    pulls = list(zip(powers, value_vectors or vectors, strict=True))
    return [sum(w * v[i] for w, v in pulls) / sum(powers) - own for i, own in enumerate((x, y))]


def parts(drawn, sort, prefix):
    return [leaf for id, found in by_owner(drawn, sort).items() if id.startswith(prefix) for leaf in found]


def sampled(curve, count=25):
    n = len(curve) - 1
    t = np.linspace(0, 1, count)[:, None]
    return sum(math.comb(n, i) * t**i * (1 - t) ** (n - i) * np.array(p) for i, p in enumerate(curve))


def in_plane(drawn, points):
    box, ((left, right), (bottom, top)) = shapes(drawn)["field"].box, drawn.figure.contents[0].extent
    scale = [(right - left) / box.width, (bottom - top) / box.height]
    return (np.array(points) - box[:2]) * scale + [left, top]


def test_the_example_has_the_values_in_its_comment():
    drawn = draw(SPECS / "vector-field.yaml")
    field = {(x, y): (u, v) for x, y, u, v in numbers(drawn, "field")}
    assert field[0, 0] == pytest.approx((-0.5, 1.5))
    assert field[1, 1] == pytest.approx((-0.4532, 2.6787), abs=5e-5)
    assert np.allclose(numbers(drawn, "attractors"), F, atol=1e-3)
    dots = [shapes(drawn)[f"attractor-{n}"].box.center for n in (1, 2, 3)]
    assert np.allclose(in_plane(drawn, dots), F, atol=1e-3)


@pytest.mark.parametrize("keys", SETTINGS)
def test_the_table_follows_the_formula(keys):
    for x, y, u, v in numbers(draw(spec(**keys)), "field"):
        assert [u, v] == pytest.approx(velocity(x, y, **keys), abs=1e-9)


@pytest.mark.parametrize(
    ("extent", "ends"),
    [
        (3, [-3, 3, -3, 3]),
        ([-1, 2.5], [-1, 2.5, -1, 2.5]),
        ([[0, 4], [-0.123, 7]], [0, 4, -0.123, 7]),
        ([0, 100, -1, 1], [0, 100, -1, 1]),
    ],
)
def test_the_grid_is_regular_and_spans_the_extent(extent, ends):
    table = np.array(numbers(draw(spec(vectors=F, extent=extent)), "field"))
    xs, ys = np.unique(table[:, 0]), np.unique(table[:, 1])
    assert [xs[0], xs[-1], ys[0], ys[-1]] == ends
    assert len(table) == len(xs) * len(ys) > 200
    assert np.ptp(np.diff(xs)) + np.ptp(np.diff(ys)) < 1e-9


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"vectors": F, "activation": "hardmax"}, F),
        ({"vectors": F, "temperature": 1e-12}, F),
        ({"vectors": F, "temperature": 1e12}, [[-0.5, 1.5]]),
        ({"vectors": F, "extent": 1, "temperature": 0.1}, F),
        ({"vectors": F, "qk": [[0, 0], [0, 0]], "activation": "hardmax"}, [[-0.5, 1.5]]),
        ({"vectors": F, "qk": MINUS, "activation": "hardmax"}, [[0, 0]]),
        ({"vectors": [[3, 0], [0, 3]], "qk": MINUS, "temperature": 1e-9}, [[1.5, 1.5]]),
        ({"vectors": [[1, 0], [1, 1]], "activation": "hardmax"}, [[1, 1]]),
        ({"vectors": [[2, 1], [2, 1]]}, [[2, 1]]),
        ({"vectors": [[0, 0]]}, [[0, 0]]),
        ({"vectors": [[1e-300, 0]]}, [[0, 0]]),
        ({"vectors": [[1, 0], [1, 0]], "value_vectors": [[2, 2], [0, 4]], "activation": "hardmax"}, [[1, 3]]),
        # Here dx/dt = tanh(x / T) - x, which has one attractor down to T = 1 and two below.
        ({"vectors": [[1, 0], [-1, 0]]}, [[0, 0]]),
        ({"vectors": [[1, 0], [-1, 0]], "temperature": 0.5}, [[0.957504, 0], [-0.957504, 0]]),
        ({"relu": [[1, 1], [-2, 0.5]]}, []),
        ({"relu": [[1, 0], [0, 1]]}, []),
        ({"relu": [[2, 0], [0, 0.5]]}, []),
        ({"relu": [[0.5, 1], [-2, 0.5]]}, [[0, 0]]),
    ],
)
def test_known_attractors(keys, expected):
    found = numbers(draw(spec(**keys)), "attractors")
    assert len(found) == len(expected)
    assert np.allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_attractors_are_where_simulated_points_come_to_rest(seed):
    random = np.random.default_rng(seed)
    vectors = random.uniform(-3, 3, (random.integers(2, 8), 2))
    keys = vectors @ random.normal(size=(2, 2)) if seed % 2 else vectors
    field = Attention(keys, vectors if seed % 3 else random.permutation(vectors), random.uniform(0.5, 5))
    found = attractors(field)
    points = np.vstack([random.uniform(-3, 3, (40, 2)), found + 1e-3])
    for _ in range(4000):
        points += 0.02 * field.velocity(points)
    resting = points[np.abs(field.velocity(points)).max(1) < 1e-7]
    assert all(np.linalg.norm(found - point, axis=1).min() < 1e-4 for point in resting)
    assert np.allclose(points[40:], found, atol=5e-4)


def test_a_relu_layer_attracts_just_when_simulated_points_shrink():
    random, outcomes = np.random.default_rng(0), set()
    for matrix in random.integers(-4, 5, (40, 2, 2)) / 2:
        field, points = Relu(matrix), np.vstack([np.eye(2), random.normal(size=(20, 2))])
        for _ in range(1500):
            points += 0.1 * field.velocity(points)
        outcomes.add(shrinks := bool(np.abs(points).max() < 0.01))
        assert len(attractors(field)) == shrinks, matrix
    assert outcomes == {True, False}


def test_a_line_of_fixed_points_is_drawn_as_one():
    drawn = draw(spec(relu=[[1, 1], [-2, 0.5]]))
    ((ray,),) = (part.curves for part in parts(drawn, Strokes, "fixed-points"))
    assert np.allclose(in_plane(drawn, ray), [[0, 0], [6, 0]])
    assert "Attractor" not in words(drawn)


@pytest.mark.parametrize("view", ["streamlines", "arrows"])
@pytest.mark.parametrize("keys", [SETTINGS[0], SETTINGS[1], SETTINGS[5]])
def test_lines_and_arrows_point_along_the_field(keys, view):
    drawn = draw(spec(**keys, view=view))
    runs = [sampled(c) for part in parts(drawn, Strokes, "flow") for c in part.curves]
    steps = [step for run in runs for step in pairwise(run)]
    arrows = [path.points for path in parts(drawn, Path, "flow")]
    assert len(arrows) > 30
    for pieces in filter(None, (steps, arrows)):
        cosines = []
        for a, b in in_plane(drawn, pieces):
            true = np.array(velocity(*(a + b) / 2, **keys))
            cosines.append(true @ (b - a) / np.linalg.norm(true) / np.linalg.norm(b - a))
        assert np.quantile(cosines, 0.05) > 0.99
        assert min(cosines) > 0


def test_lines_fill_the_plot_in_the_color_of_the_top_score_and_miss_the_labels():
    drawn = draw(spec(vectors=F, names=["bank", "money", "river"]))
    labels, ink = parts(drawn, Text, "vector"), []
    assert [label.plain() for label in labels] == ["bank", "money", "river"]
    for number in (1, 2, 3):
        (part,) = parts(drawn, Strokes, f"flow-{number}")
        points = np.vstack([sampled(curve, 60) for curve in part.curves])
        winners = (in_plane(drawn, points) @ np.array(F).T).argmax(1) + 1
        assert np.mean(winners == number) > 0.93
        assert not any(label.box.contains(Box(*point, *point)) for label in labels for point in points)
        ink.append(points)
    box = shapes(drawn)["field"].box
    probes = np.random.default_rng(0).uniform(box[:2], box[2:], (300, 2))
    ink += [sampled(edge) for label in labels for edge in label.box.edges()]
    assert np.linalg.norm(probes[:, None] - np.vstack(ink), axis=-1).min(1).max() < 10


def test_the_source_is_small_and_the_same_each_time():
    first, second = (output(draw(SPECS / "vector-field.yaml"), "tikz") for _ in range(2))
    assert first == second
    assert len(first) < 30_000


@pytest.mark.parametrize("theme", ["paper", "print", "dark", "slides"])
def test_it_fills_its_width(theme):
    scene = draw(spec(vectors=F, width="3in", theme=theme)).scene
    assert scene.width * scene.unit == pytest.approx(216, abs=0.1)


def test_what_lies_outside_is_said_and_nothing_is_drawn_there():
    drawn = draw(spec(vectors=F, extent=[1, 5, -2, 1]))
    assert "Outside the plot: 2 vectors, 2 attractors." in words(drawn)
    box = shapes(drawn)["field"].box.grown(0.1)
    inside = [part for prefix in ("flow", "vector") for part in parts(drawn, Path | Strokes, prefix)]
    assert inside
    assert all(box.contains(part.box) for part in inside)


def test_edits_and_emphasis_reach_a_vector_and_its_flow():
    edit = {"vector-2": {"label": "cash", "fill": "#123456"}}
    drawn = draw(spec(vectors=F, edit=edit, emphasize=["vector-2", "flow-2"]))
    assert next(text for text in texts(drawn) if text.plain() == "cash").color.hex == "#123456"
    faded = [
        lines.style.stroke == Theme().edge("faded")
        for n in "123"
        for lines in parts(drawn, Strokes, f"flow-{n}")
    ]
    assert faded == [True, False, True]


def test_frames_share_a_plot_and_say_what_varies():
    sweep = [
        {"temperature": 10},
        {"activation": "hardmax", "extent": 1000},
        {"vectors": [[0, 4.5], [7, 0], [-4.5, 0]]},
        {"title": "The end"},
    ]
    drawn = draw(spec(vectors=F, sweep=sweep, width="8cm"))
    frames = vector_field.frames(drawn.figure.contents[0])
    assert [len(frame.attractors) for frame in frames[:2]] == [1, 3]
    assert [frame.extent.x[1] for frame in frames] == [10, 1000, 10, 10]
    assert {shapes(frame)["field"].box for frame in drawn.frames} == {shapes(drawn)["field"].box}
    captions = [parts(frame, Text, "caption")[0].plain().replace(" ", "") for frame in drawn.frames]
    assert captions[0].startswith("Temperature10")
    assert captions[1].startswith("Hardmax")
    assert "(7,0)" in captions[2]
    assert captions[3] == "Theend"
    assert vector_field.frames(draw(spec(vectors=F)).figure.contents[0]) == []


def test_a_callout_is_left_out_of_a_frame_that_lacks_its_attractor():
    callout = {"at": "attractor-3", "text": "Here"}
    drawn = draw(spec(vectors=F, callouts=[callout], sweep=[{"temperature": 30}, {"temperature": 0.5}]))
    assert ["Here" in words(frame) for frame in drawn.frames] == [False, True]


def test_reveal_shows_the_vectors_then_the_flow_then_the_attractors():
    frames = draw(spec(vectors=F, reveal="steps")).frames
    assert [bool(parts(frame, Path, "vector")) for frame in frames] == [True, True, True]
    assert [bool(parts(frame, Path, "flow")) for frame in frames] == [False, True, True]
    assert ["attractor-1" in shapes(frame) for frame in frames] == [False, False, True]


def test_a_sweep_of_the_qk_matrix_prints_it():
    (frame,) = draw(spec(vectors=F, sweep=[{"qk": SKEW}])).frames
    assert "0.8" in parts(frame, Text, "caption")[0].plain()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, '"vectors" is missing'),
        ({"vectors": []}, "n × 2, not an empty list"),
        ({"vectors": [1, 2]}, "n × 2, not a flat list of 2"),
        ({"vectors": [[1, 2, 3], [4, 5, 6]]}, "n × 2, not 2 × 3"),
        ({"vectors": [[1, 2], [3]]}, "rows of 2 and 1 numbers"),
        ({"vectors": [[1, "a"]]}, 'expected a number, not "a"'),
        ({"vectors": [[1e300, 0]]}, "too large"),
        ({"vectors": [[1, 0]] * 25}, "limit of 24"),
        ({"vectors": F, "qk": F}, "2 × 2, not 3 × 2"),
        ({"vectors": F, "value_vectors": MINUS}, '"value_vectors" is 2 × 2, but "vectors" is 3 × 2'),
        ({"vectors": F, "names": ["a"]}, '"names" has 1'),
        ({"vectors": F, "temperature": 0}, "activation: hardmax"),
        ({"vectors": F, "relu": MINUS}, 'takes no "vectors"'),
        ({"vectors": F, "extent": [2, 1]}, "from low to high"),
        ({"vectors": F, "extent": [1, 2, 3]}, "not a flat list of 3"),
        ({"vectors": F, "extent": 1e-30}, "too narrow"),
        ({"vectors": F, "sweep": [{"temprature": 2}]}, 'did you mean "temperature"'),
        ({"vectors": F, "sweep": [{"theme": "dark"}]}, "not one frame"),
        ({"vectors": F, "sweep": [{"value_vectors": MINUS}]}, "2 × 2, but"),
    ],
)
def test_bad_input_gets_one_message(keys, message):
    (found,) = messages(spec(**keys))
    assert message in found


@pytest.mark.needs("glslangValidator")
@pytest.mark.parametrize("keys", SETTINGS)
def test_the_shader_is_glsl_es(keys, tmp_path):
    source = vector_field.glsl(draw(spec(**keys, title="*/ secret")).figure.contents[0])
    assert "secret" not in source
    main = "void main() { gl_FragColor = vec4(get_velocity(gl_FragCoord.xy), 0.0, 1.0); }"
    (tmp_path / "field.frag").write_text(f"#version 100\nprecision highp float;\n{source}{main}\n")
    run = subprocess.run(["glslangValidator", "field.frag"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("keys", SETTINGS)
def test_the_shader_gives_the_table(keys):
    """Without its types, the body is Python; it runs in 32 bits, as on a graphics card."""
    drawn = draw(spec(**keys))
    body = vector_field.glsl(drawn.figure.contents[0]).split("{")[1].rstrip("}\n")
    scope = {
        "vec2": lambda x, y: np.array([x, y], np.float32),
        "step": lambda edge, x: np.float32(x >= edge),
        "dot": np.dot,
        "exp": np.exp,
    }
    exec("def get_velocity(p):" + body.replace("  float ", "  ").replace("  vec2 ", "  "), scope)
    for x, y, u, v in numbers(drawn, "field"):
        assert scope["get_velocity"](scope["vec2"](x, y)) == pytest.approx([u, v], abs=1e-4)


def test_the_box_of_any_curve_is_that_of_its_points():
    for curve in np.random.default_rng(0).integers(-3, 4, (200, 4, 2)).tolist():
        points = sampled(curve, 1000)
        box = Strokes((tuple(Point(*point) for point in curve),), Style("line")).box
        assert box == pytest.approx((*points.min(0), *points.max(0)), abs=1e-4)


def test_panels_have_one_key_under_them_all():
    drawn = draw(SPECS / "field-variants.yaml")
    entries = [text for id, found in by_owner(drawn, Text).items() if id.endswith("key") for text in found]
    assert [text.plain() for text in entries] == ["Attractor", "Fixed points", "Dominant vector"]
    assert all(text.box.top > shapes(drawn)["d/field"].box.bottom for text in entries)
