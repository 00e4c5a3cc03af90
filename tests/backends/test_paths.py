"""Lines, curves, fills and arrowheads, as each dialect's picture shows them."""

import pypdfium2
import pytest
from PIL import ImageChops, ImageFilter

from attnfig.scene import Box, Color, Path, Point, Shape, Style
from tests.support.figures import draw, output

BLUE, RED = Color("blue", "#0000ff"), Color("red", "#ff0000")
PEN = Style("pen", None, BLUE, 1.2, radius=5)
BOTH = PEN._replace(name="both", fill=RED)
WIDTH, HEIGHT, SCALE = 120, 100, 6
ENGINES = [
    pytest.param("latex", marks=pytest.mark.needs("pdflatex")),
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
]


def points(*numbers):
    return tuple(map(Point, numbers[::2], numbers[1::2]))


ARCH = Path(points(20, 80, 100, 80), PEN, controls=(points(20, 0, 100, 0),))
ELBOW = Path(points(20, 80, 20, 20, 100, 20), PEN)
PATHS = {
    "curve": ARCH,
    "curved arrow": ARCH._replace(arrow=True),
    "curve with two tips": ARCH._replace(arrow=True, back_arrow=True),
    "faint": ARCH._replace(arrow=True, opacity=0.6),
    "dashed": Path(points(40, 60, 70, 60), PEN._replace(dash="dashed"), controls=(points(45, 45, 65, 45),)),
    "wire with two tips": ELBOW._replace(start="a", end="b", arrow=True, back_arrow=True),
    "short with two tips": Path(points(50, 50, 64, 50), PEN, arrow=True, back_arrow=True),
    "line, curve, line": Path(
        points(10, 90, 30, 50, 80, 50, 110, 90), PEN, arrow=True, controls=((), points(45, 20, 80, 50))
    ),
    "loop": Path(points(60, 80, 60, 80), PEN, arrow=True, controls=(points(0, 0, 120, 0),)),
    "outline": ELBOW._replace(closed=True),
    "sharp wedge": Path(points(20, 50, 100, 35, 100, 65), BOTH._replace(width=3), closed=True),
    "fill alone": ELBOW._replace(style=Style("area", RED), closed=True, opacity=0.5),
    "open and filled": ARCH._replace(style=BOTH, arrow=True),
    "lens": Path(
        points(20, 50, 100, 50), BOTH, closed=True, controls=(points(40, 0, 80, 0), points(80, 99, 40, 99))
    ),
}


@pytest.fixture(scope="module")
def picture():
    drawn = draw("{kind: flow, stack: [{block: a}], font_size: 10}")
    ends = (Shape("a", Box(10, 80, 30, 90), Style("end")), Shape("b", Box(100, 10, 110, 30), Style("end")))

    def picture(path, engine="embedded"):
        scene = drawn.scene._replace(items=(*ends, path), width=WIDTH, height=HEIGHT)
        with pypdfium2.PdfDocument(output(drawn._replace(scene=scene), "pdf", engine)) as document:
            image = document[0].render(scale=SCALE).to_pil().convert("RGB")
        return image.crop((0, 0, WIDTH * SCALE - 1, HEIGHT * SCALE - 1))

    return picture


def color(image, x, y):
    return image.getpixel((round(x * SCALE), round(y * SCALE)))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", PATHS)
def test_every_dialect_draws_the_same_to_a_sixth_of_a_point(picture, name, engine):
    plain, other = picture(PATHS[name]), picture(PATHS[name], engine)
    assert ImageChops.invert(plain).getbbox()
    for a, b in ((plain, other), (other, plain)):
        lighter = ImageChops.subtract(b.filter(ImageFilter.MinFilter(3)), a)
        # The renderer may differ in a pixel or two inside a corner.
        assert sum(sum(band.histogram()[110:]) for band in lighter.split()) <= 2


@pytest.mark.parametrize("name", ["curve", "loop", "lens", "line, curve, line", "fill alone"])
def test_the_box_is_that_of_the_ink(picture, name):
    path = PATHS[name]._replace(arrow=False).moved(3, -2)
    ink = [side / SCALE for side in ImageChops.invert(picture(path)).getbbox()]
    assert ink == pytest.approx(list(path.box), abs=1)
    assert path.box == pytest.approx(PATHS[name].box.moved(3, -2))


@pytest.mark.parametrize("path", [ARCH, ELBOW._replace(points=points(20, 80, 20, 20, 100, 20, 100, 80))])
@pytest.mark.parametrize(("back_arrow", "arrow"), [(False, False), (False, True), (True, True)])
def test_arrowheads_are_at_the_ends_that_ask_for_them(picture, path, back_arrow, arrow):
    image = picture(path._replace(back_arrow=back_arrow, arrow=arrow))
    barbs = [color(image, x, 76.2) == (0, 0, 255) for x in (21.4, 98.6)]
    assert barbs == [back_arrow, arrow]


def test_a_path_is_closed_and_filled_only_if_it_says_so(picture):
    white, blue, red = (255, 255, 255), (0, 0, 255), (255, 0, 0)
    for path, inside, chord in [
        (ARCH, white, white),
        (ARCH._replace(closed=True), white, blue),
        (ARCH._replace(style=BOTH), red, white),
        (ARCH._replace(style=BOTH, closed=True), red, blue),
    ]:
        image = picture(path)
        assert (color(image, 60, 50), color(image, 60, 80.2), color(image, 60, 20)) == (inside, chord, blue)
