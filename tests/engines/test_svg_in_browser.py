"""What Chromium makes of a heatmap's SVG, pixel by pixel."""

import io

import numpy as np
import pytest
from PIL import Image

from attnfig.scene import Grid, leaves
from tests.support.browser import chromium, set_screen
from tests.support.figures import attempt, output

pytestmark = pytest.mark.needs("chromium", "chromedriver")

TEX = pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex", "pdftocairo"))
ACTUAL_SIZE = 96 / 72
# CSS pixels to a point, and device pixels to a CSS pixel.
VIEWS = [(ACTUAL_SIZE, 1), (1.7, 1), (ACTUAL_SIZE, 1.25), (1.1, 3), (5, 1), (12, 2)]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def views(browser, folder, values, engine, as_image, views=VIEWS):
    """For each view, the grays inside the matrix, where a weight of 1 is black, and the pixels to a cell."""
    np.save(folder / "map.npy", values)
    spec = "{kind: heatmap, data: map.npy, width: 8cm, color_scale: {min: 0, max: 1, map: gray_r}}"
    (folder / "map.yaml").write_text(spec)
    drawn, _ = attempt(folder / "map.yaml")
    (folder / "map.svg").write_bytes(svg := output(drawn, "svg", engine))
    assert (b"<image" in svg) == as_image
    box = max(
        (part.box for part in leaves(drawn.scene.items) if isinstance(part, Grid)), key=lambda b: b.width
    )
    for zoom, scale in views:
        k = zoom * drawn.scene.unit
        place = f"left: {-(box.left + 4) * k:.0f}px; top: {-(box.top + 4) * k:.0f}px"
        (folder / "map.html").write_text(
            '<body style="overflow: hidden"><img src="map.svg"'
            f' style="position: absolute; {place}; width: {drawn.scene.width * k}px">'
        )
        side = min(400, int((box.width - 8) * k))
        set_screen(browser, side, side, scale)
        browser.get((folder / "map.html").as_uri())
        shot = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
        yield np.asarray(shot.convert("L")), box.width * k * scale / len(values)


@pytest.mark.parametrize("engine", ["embedded", TEX])
def test_no_seam_shows_between_vector_cells(browser, tmp_path, engine):
    for grays, _ in views(browser, tmp_path, np.ones((37, 37)), engine, as_image=False):
        assert grays.max() <= 2


@pytest.mark.parametrize(("engine", "side"), [("embedded", 24), ("embedded", 100)])
def test_the_edge_of_a_cell_is_at_most_a_pixel_wide(browser, tmp_path, engine, side):
    stripes = np.indices((side, side))[1] % 2.0
    for grays, cell in views(browser, tmp_path, stripes, engine, as_image=side > 70):
        assert grays.min() <= 2 and grays.max() >= 253
        n_edges = len(grays) / cell + 1
        # The median passes over the rows of pixels in which two rows of cells meet.
        assert np.median(((grays > 10) & (grays < 245)).sum(axis=1)) <= n_edges


def test_no_column_is_lost_where_cells_are_finer_than_pixels(browser, tmp_path):
    values = np.zeros((512, 512))
    values[:, 40:480:43] = 1
    for grays, _ in views(browser, tmp_path, values, "embedded", as_image=True, views=VIEWS[:4]):
        is_marked = grays[len(grays) // 2] < 250
        assert (is_marked[1:] & ~is_marked[:-1]).sum() == 11
