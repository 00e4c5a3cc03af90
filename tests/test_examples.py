"""What holds for every spec in specs/."""

import math
import re
import xml.etree.ElementTree as xml

import pytest

from attnfig.layout.passes.checks import collisions
from attnfig.scene import Box, Shape, Text, leaves
from tests.support import pdfs
from tests.support.figures import EXAMPLES, draw, output, shapes, texts, wires
from tests.support.tools import need

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("spec", EXAMPLES, ids=lambda path: path.stem)]


def test_nothing_collides_and_all_is_on_the_page(spec):
    drawn = draw(spec)
    assert collisions(drawn.scene.items) == []
    page = Box(0, 0, drawn.scene.width, drawn.scene.height)
    assert all(page.contains(part.box) for part in leaves(drawn.scene.items))


def test_labels_fit_with_a_tenth_to_spare(spec):
    for shape in shapes(draw(spec)).values():
        if shape.label:
            assert shape.box.contains(shape.label.box)
            assert shape.label.box.width * 1.1 <= shape.box.width + 0.01


def test_wires_end_on_the_outline_of_their_shapes(spec):
    drawn = draw(spec)
    found = shapes(drawn)
    for path in wires(drawn):
        assert path.end or not path.arrow
        for point, id in ((path.points[0], path.start), (path.points[-1], path.end)):
            if id and found[id].outline == "circle":
                box = found[id].box
                assert math.dist(point, box.center) == pytest.approx(box.width / 2, abs=0.05)
            elif id:
                # A wire to a matrix stops outside its labels.
                box = found[id].box
                box = box if box.grown(0.05).contains(Box.through(point)) else found[id].clearance or box
                assert box.grown(0.05).contains(Box.through(point))
                assert min(abs(a - b) for a, b in zip(box, point * 2, strict=True)) < 0.05


def test_text_is_large_enough_to_print(spec):
    drawn = draw(spec)
    assert min(text.size for text in texts(drawn)) * drawn.scene.unit >= 6 - 1e-9


def test_the_embedded_engine_gives_every_picture(spec):
    drawn = draw(spec)
    width, height = pdfs.size(output(drawn, "pdf"))
    scene = drawn.scene
    assert (width, height) == pytest.approx((scene.width * scene.unit, scene.height * scene.unit), abs=0.05)
    assert pdfs.image(output(drawn, "png", dpi=144)).size == pytest.approx((2 * width, 2 * height), abs=1)
    assert xml.fromstring(output(drawn, "svg")).tag.endswith("svg")


def assert_inside_their_shapes(pdf, drawn):
    unit = drawn.scene.unit
    homes = [
        part.box.grown(2) if isinstance(part, Text) else part.box
        for part in leaves(drawn.scene.items)
        if isinstance(part, Text) or (isinstance(part, Shape) and part.label)
    ]
    glyphs = pdfs.glyphs(pdf)
    assert glyphs
    for glyph in glyphs:
        ink = Box(*(edge / unit for edge in glyph.ink))
        assert any(home.contains(ink) for home in homes), glyph


@pytest.mark.needs("pdflatex", "xelatex", "pdffonts")
def test_latex_and_typst_put_the_same_words_in_the_same_places(spec):
    drawn = draw(spec)
    if drawn.fonts.generic in ("times", "sans"):
        need(drawn.fonts.generic)
    typst, latex = output(drawn, "pdf"), output(drawn, "pdf", "latex")
    assert pdfs.size(latex) == pytest.approx(pdfs.size(typst), abs=0.1)
    distance, glyph = pdfs.drift(typst, latex)
    scale = max(1, drawn.scene.font_size / 8)
    assert distance <= 1.5 * scale, glyph
    assert_inside_their_shapes(typst, drawn)
    assert_inside_their_shapes(latex, drawn)
    # pdflatex has no sans Greek, so those letters have other shapes.
    n_unlike = len(re.findall("[Α-ωϕ]", pdfs.text(typst))) * (drawn.fonts.generic == "sans")
    assert pdfs.stray_ink(typst, latex, scale) < 8 + n_unlike / 2
    assert "Type 3" not in pdfs.font_types(latex)


@pytest.mark.needs("cetz")
def test_cetz_draws_what_plain_typst_draws(spec):
    drawn = draw(spec)
    plain, cetz = output(drawn, "pdf"), output(drawn, "pdf", "typst")
    assert pdfs.size(cetz) == pytest.approx(pdfs.size(plain), abs=0.1)
    distance, glyph = pdfs.drift(plain, cetz)
    assert distance <= 0.1, glyph
    assert pdfs.stray_ink(plain, cetz) == 0
