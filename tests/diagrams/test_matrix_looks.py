"""What the figures of numbers have in common: signs, colors, axes, hatching, pooling and remarks."""

import numpy as np
import pytest

from attnfig.scene import Color, Grid, Shape, Strokes, Text, leaves
from attnfig.themes import Theme
from attnfig.themes.color import contrast, luminance
from tests.support.figures import ROOT, draw, messages, parts, shapes, texts, words

SIGNED = "[[1, -1, 0], [-0.5, 0.5, -0.001]]"
HEATMAP = f"kind: heatmap\nweights: {SIGNED}\n"
IN_COLORS = f"kind: steps\nview: colors\nQ: {SIGNED}\nK: {SIGNED}\nV: {SIGNED}\nshow: [Q]\n"


def colors(drawn, owner):
    grid = parts(drawn, Grid, owner)[0]
    return np.array([grid.palette[n] for n in grid.cells]).reshape(-1, grid.n_columns)


def dashed(drawn, owner, shape):
    """The ink of each cell's dash."""
    box = shapes(drawn)[owner].box
    return {
        (
            int((a.y - box.top) / box.height * shape[0]),
            int((a.x - box.left) / box.width * shape[1]),
        ): strokes.style.stroke.hex
        for strokes in parts(drawn, Strokes, owner)
        if strokes.style.name.endswith("minus")
        for a, _ in strokes.curves
    }


def of_array(tmp_path, values, keys="", kind="heatmap"):
    np.save(tmp_path / "map.npy", values)
    return f"kind: {kind}\ndata: {tmp_path}/map.npy\n{keys}"


@pytest.mark.parametrize(("spec", "id"), [(HEATMAP, "weights"), (IN_COLORS, "Q")])
def test_in_gray_darkness_is_size_and_a_dash_is_the_sign(spec, id):
    drawn = draw(spec, "theme=print")
    fills, dashes = colors(drawn, id), dashed(drawn, id, (2, 3))
    assert list(fills[0]) == ["#000000", "#000000", "#ffffff"]
    assert set(dashes) == {(0, 1), (1, 0)}
    assert all(contrast(ink, fills[cell]) > 3 for cell, ink in dashes.items())
    assert "A dash marks a negative value." in " ".join(words(drawn))
    assert not dashed(draw(spec), id, (2, 3))


def test_a_printed_value_needs_no_dash():
    drawn = draw(HEATMAP, "theme=print", "show_values={above: 0.7}")
    assert set(dashed(drawn, "weights", (2, 3))) == {(1, 0)}
    assert "dash" not in " ".join(words(draw(HEATMAP, "theme=print", "show_values=true")))


@pytest.mark.parametrize("kind", ["heatmap", "head-grid"])
def test_cells_too_small_for_a_dash_go_from_light_to_dark(tmp_path, kind):
    values = np.tile(np.linspace(-1, 1, 41), (41, 1))
    drawn = draw(of_array(tmp_path, values, "theme: print", kind))
    assert (np.diff([*map(luminance, colors(drawn, "weights")[0])]) < 0).all()
    assert "Middle gray is zero" in " ".join(words(drawn))


def test_a_negative_token_is_underlined_in_gray_and_a_masked_one_is_hatched():
    weights = "[[1, 0, 0], [0.5, -0.5, 0], [0, 0, 1]]"
    drawn = draw(
        f"kind: shaded-text\ntokens: [a, b, c]\nweights: {weights}\nfocus: b\nmask: causal\ntheme: print"
    )
    marks = [(n, strokes) for n in range(3) for strokes in parts(drawn, Strokes, f"token-{n}")]
    assert [(n, strokes.style.name.endswith("minus")) for n, strokes in marks] == [(1, True), (2, False)]
    assert all(shapes(drawn)[f"token-{n}"].box.contains(strokes.box) for n, strokes in marks)


@pytest.mark.parametrize("theme", ["paper", "dark", "slides"])
def test_signed_values_do_not_have_the_colors_of_weights_and_queries_keep_their_hue(theme):
    specs = {
        "weights": HEATMAP,
        "Q": IN_COLORS,
        "encoding": "kind: positional-encoding\nlength: 1\nd_model: 2",
    }
    heatmap, steps, encoding = (colors(draw(spec, f"theme={theme}"), id) for id, spec in specs.items())
    for color in steps.flat:
        red, green, blue = bytes.fromhex(color[1:])
        assert red > max(green, blue)
    assert encoding[0, 1] == heatmap[0, 0] != Theme(theme).ramps["sequential"][-1]


@pytest.mark.parametrize("theme", ["paper", "dark"])
def test_text_on_the_middle_of_a_scale_is_light(theme):
    assert luminance(Theme(theme).ink_on(Color("cell", "#b06c18"), flip_early=True).hex) > 0.8


def test_a_highlight_shows_on_a_black_cell():
    drawn = draw(HEATMAP, "theme=print", "highlight=[{query: {index: 0}, key: {index: 0}}]")
    (lining,) = [shape for shape in parts(drawn, Shape, "highlight-1") if not shape.id]
    assert lining.style.stroke.hex == "#ffffff"
    assert shapes(drawn)["highlight-1"].box.contains(lining.box)


def test_positions_are_round_and_upright_also_in_a_crop(tmp_path):
    keys = "crop: {key: [{index: 7}, {index: 96}]}\nhighlight: [{key: {index: 45}}]"
    drawn = draw(of_array(tmp_path, np.eye(100), keys))
    box = shapes(drawn)["weights"].box
    labels = [text for text in parts(drawn, Text, "keys") if text.box.bottom < box.top]
    assert [int(text.plain()) for text in labels] == [10, 20, 30, 40, 45, 50, 60, 70, 80, 90]
    for text in labels:
        assert not text.turned
        assert (text.x - box.left) / box.width * 90 == pytest.approx(int(text.plain()) - 7 + 0.5)
    assert shapes(drawn)["color-bar"].box.height == pytest.approx(box.height)


def test_sixty_tokens_are_all_labeled(tmp_path):
    tokens = [f"w{n}" for n in range(60)]
    found = words(draw(of_array(tmp_path, np.eye(60), f"tokens: {tokens}")))
    assert all(found.count(token) == 2 for token in tokens)


def test_chinese_characters_stand_upright_among_turned_labels():
    drawn = draw(
        ROOT / "specs/weights/bert-heatmap.yaml",
        f"data={ROOT}/specs/data/mbert_zh.npz",
        "highlight=[]",
        "title=银行",
    )
    assert {text.plain() for text in texts(drawn) if text.turned} == {"[CLS]", "[SEP]", "Query", "weight"}


@pytest.mark.parametrize("kind", ["heatmap", "head-grid"])
def test_pooling_keeps_a_single_strong_value_of_either_sign(tmp_path, kind):
    values = np.zeros((1100, 1100), np.float32)
    values[3, 8], values[1099, 1099] = -1, 1
    drawn = draw(of_array(tmp_path, values, kind=kind))
    found, ramp = colors(drawn, "weights"), Theme().ramps["signed"]
    assert (found.shape, found[1, 4], found[-1, -1]) == ((550, 550), ramp[0], ramp[-1])
    assert "the strongest of up to 2 × 2 cells" in " ".join(words(drawn))


def test_a_map_that_comes_out_nearly_blank_gets_a_hint(tmp_path):
    even = np.tri(100) / np.arange(1, 101)[:, None]
    assert any("type: log" in message for message in messages(of_array(tmp_path, even)))
    for values, keys in ((even, "color_scale: {type: linear}"), (np.eye(100), "")):
        assert not any("pale" in message for message in messages(of_array(tmp_path, values, keys)))


@pytest.mark.parametrize("kind", ["heatmap", "shaded-text\nfocus: a"])
@pytest.mark.parametrize(
    ("keys", "is_hatched"),
    [
        ("theme: paper", False),
        ("theme: dark", False),
        ("theme: slides", False),
        ("color_scale: {map: viridis}", False),
        ("color_scale: {map: gray}", True),
        ("color_scale: {map: coolwarm}", True),
        ("theme: print", True),
    ],
)
def test_masked_cells_are_hatched_only_where_gray_could_be_a_value(kind, keys, is_hatched):
    drawn = draw(f"kind: {kind}\ntokens: [a, b]\nweights: [[1, 0], [0, 1]]\nmask: causal\n{keys}")
    slanted = [
        (a, b)
        for strokes in leaves(drawn.scene.items)
        if isinstance(strokes, Strokes)
        for a, b in strokes.curves
        if a.x != b.x and a.y != b.y
    ]
    assert bool(slanted) == is_hatched
    assert "masked" in words(drawn)
    if kind == "heatmap" and not is_hatched:
        (_, masked), (zero, _) = colors(drawn, "weights")
        assert masked[1:3] == masked[3:5] == masked[5:]
        assert contrast(masked, zero) > 1.3


def test_hatching_is_as_dense_in_large_cells_as_in_small_ones():
    for length in (2, 8, 100):
        drawn = draw(
            f"kind: mask\nlength: {length}\nmask: k == 0\nwidth: 8cm\nshow_legend: false", "theme=print"
        )
        (hatch,) = [strokes for strokes in parts(drawn, Strokes, "mask") if strokes.style.name == "rule"]
        assert 6 < np.median(np.diff(sorted(a.x + a.y for a, _ in hatch.curves))) < 10


def test_remarks_break_between_sentences():
    (remark,) = [
        text
        for text in texts(draw(ROOT / "specs/weights/difference.yaml", "width=8cm"))
        if "minus" in text.plain()
    ]
    assert len(remark.lines) > 1
    assert all(row.line.plain().endswith(".") for row in remark.lines)


def test_the_strongest_key_of_a_focus_keeps_its_label(tmp_path):
    keys = f"tokens: {[f'w{n}' for n in range(200)]}\nfocus: w100"
    assert "key-137" in shapes(draw(of_array(tmp_path, np.roll(np.eye(200), 37, 1), keys, "lines")))


def test_rows_of_values_under_arcs_are_named():
    assert {"L2", "L3"} <= set(words(draw(ROOT / "specs/weights/arcs-focus.yaml")))


def test_equations_under_one_another_start_in_line():
    found = shapes(draw(ROOT / "specs/computed/steps-layer.yaml"))
    assert found["X"].box.top < found["X 3"].box.top
    assert found["X"].box.left == pytest.approx(found["X 3"].box.left)
