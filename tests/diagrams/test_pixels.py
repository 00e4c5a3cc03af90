"""The rendered picture says what the numbers say. Places come from the printed labels where they can."""

import math

import numpy as np
import pytest

from attnfig.scene import Box, Point
from tests.support import pdfs
from tests.support.figures import wire
from tests.support.pictures import Picture, same

ENGINES = [
    "embedded",
    pytest.param("latex", marks=pytest.mark.needs("pdflatex")),
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
]
pytestmark = pytest.mark.parametrize("engine", ENGINES)

WEIGHTS = [[1, 0, 0.2], [0.4, 0.6, 0.8]]
HEATMAP = f"{{kind: heatmap, queries: [p, q], keys: [x, y, z], weights: {WEIGHTS}, width: 8cm}}"


@pytest.mark.parametrize("scale", ["{type: linear}", "{type: sqrt}", "{map: viridis}"])
def test_the_color_at_each_tick_is_that_of_the_cell_under_its_labels(engine, scale):
    picture = Picture(HEATMAP, engine, f"color_scale={scale}")
    for query, row in zip("pq", WEIGHTS, strict=True):
        for key, value in zip("xyz", row, strict=True):
            cell = picture.color(picture.label(key).x, picture.label(query).y)
            assert same(cell, picture.bar_color(f"{value:g}")), value
    assert not same(picture.bar_color("0"), picture.bar_color("0.2"))


def test_a_signed_bar_has_the_signs_of_its_cells(engine):
    picture = Picture("{kind: heatmap, queries: [p], keys: [x, y, z], weights: [[-1, 0, 1]]}", engine)
    for key, tick in zip("xyz", ("−1", "0", "1"), strict=True):
        assert same(picture.color(picture.label(key).x, picture.label("p").y), picture.bar_color(tick)), tick


def test_a_lying_bar_has_the_colors_of_its_tokens(engine):
    picture = Picture("{kind: shaded-text, tokens: [a, b, c], weights: [1, 0, 0.4]}", engine)
    for number, tick in enumerate(("1", "0", "0.4")):
        box = picture.shapes[f"token-{number}"].box
        assert same(picture.color(box.center.x, box.bottom - 1.5), picture.bar_color(tick)), tick


def test_a_map_that_is_an_image_is_the_right_way_up(engine, tmp_path):
    weights = np.zeros((100, 100))
    weights[:10, 80:] = 1
    np.save(tmp_path / "a.npy", weights)
    picture = Picture(f"{{kind: heatmap, data: '{tmp_path / 'a.npy'}'}}", engine)
    corners = [picture.color(*corner) for corner, _ in picture.shapes["weights"].box.grown(-5).edges()]
    bottom_left, top_left, top_right, bottom_right = corners
    assert same(top_right, picture.bar_color("1"))
    assert all(color.min() > 235 for color in (bottom_left, top_left, bottom_right))


@pytest.mark.parametrize("transpose", [False, True])
def test_the_axis_titles_stand_by_their_own_tokens(engine, transpose):
    picture = Picture(HEATMAP, engine, f"transpose={transpose}")
    at = {glyph.char: glyph.origin for glyph in pdfs.glyphs(picture.pdf)}
    (side_title, side), (top_title, top) = (("Q", "pq"), ("K", "xz"))[:: -1 if transpose else 1]
    assert all(at[side_title].x < at[token].x < at[top[0]].x for token in side)
    assert all(at[top_title].y < at[token].y < at[side[0]].y for token in top)


def test_each_head_of_a_grid_stands_at_its_layer_and_head(engine):
    weights = np.zeros((2, 3, 2, 2))
    weights[0, 2] = weights[1, 0] = 0.5
    picture = Picture(f"{{kind: head-grid, weights: {weights.tolist()}}}", engine)
    grid = picture.shapes["weights"].box
    for layer, head in np.ndindex(2, 3):
        at = grid.left + (head + 0.3) * grid.width / 3, grid.top + (layer + 0.3) * grid.height / 2
        assert (picture.color(*at).min() < 200) == bool(weights[layer, head].any()), (layer, head)


def test_an_overlay_has_its_peak_on_the_right_patch(engine):
    picture = Picture("{kind: overlay, weights: [0, 0, 1, 0, 0, 0], patches: [2, 3]}", engine)
    box = picture.shapes["weights"].box
    for row, column in np.ndindex(2, 3):
        color = picture.color(
            box.left + (column + 0.5) * box.width / 3, box.top + (row + 0.5) * box.height / 2
        )
        assert same(color, picture.bar_color("1" if (row, column) == (0, 2) else "0"))


def test_a_line_is_as_strong_as_its_weight_and_joins_its_tokens(engine):
    picture = Picture("{kind: lines, queries: [p, q], keys: [x, y], weights: [[0.3, 1], [0, 0]]}", engine)

    def ink(query, key):
        start, end = picture.shapes[query].box.anchor("right"), picture.shapes[key].box.anchor("left")
        return picture.ink(Box.at(start.towards(end, 0.8 * math.dist(start, end)), 2, 2))

    assert ink("query-0", "key-1") > 2 * ink("query-0", "key-0") > 20
    assert ink("query-1", "key-0") == 0


def test_a_mask_colors_the_keys_that_a_query_sees(engine):
    picture = Picture("{kind: mask, tokens: [a, b, c], mask: causal}", engine)
    box = picture.shapes["mask"].box
    for query, key in np.ndindex(3, 3):
        center = Point(box.left + (key + 0.5) * box.width / 3, box.top + (query + 0.5) * box.height / 3)
        hue = np.ptp(picture.patch(Box.at(center, 4, 4)).mean(axis=0))
        assert (hue > 40) == (key <= query), (query, key)


def test_an_arrowhead_is_at_the_target(engine):
    picture = Picture("{kind: flow, stack: [{block: A}, {block: B}]}", engine)
    start, end = wire(picture.drawn, "a", "b").points
    tail, head = (picture.ink(Box.at(a.towards(b, 3.5), 5, 3)) for a, b in ((start, end), (end, start)))
    assert head > 1.5 * tail > 0
