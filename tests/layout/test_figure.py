import xml.etree.ElementTree as xml

import pytest

from tests.support import pdfs
from tests.support.figures import ROOT, draw, output, shapes, texts


@pytest.mark.parametrize(
    ("name", "width", "points"),
    [
        ("scaled-dot-product-callouts", "8cm", 8 / 2.54 * 72),
        ("scaled-dot-product-callouts", "55mm", 5.5 / 2.54 * 72),
        ("scaled-dot-product-callouts", "219.09pt", 219.09 / 72.27 * 72),
        ("self-attention", "2.25in", 162),
        ("labels", "14cm", 14 / 2.54 * 72),
        ("flow-right", "7cm", 7 / 2.54 * 72),
    ],
)
def test_a_figure_is_never_wider_than_its_width_and_its_text_keeps_its_size(name, width, points):
    spec = ROOT / f"specs/core/{name}.yaml"
    free, fitted = draw(spec), draw(spec, f"width={width}")
    assert pdfs.size(output(fitted, "pdf"))[0] <= points < pdfs.size(output(free, "pdf"))[0]
    assert fitted.scene.font_size == 8
    assert {text.size for text in texts(fitted)} == {text.size for text in texts(free)}


def test_font_size_scales_the_whole_figure():
    small, large = (
        output(draw("kind: scaled-dot-product", f"font_size={size}"), "pdf") for size in ("8", "12pt")
    )
    assert pdfs.size(large) == pytest.approx([1.5 * side for side in pdfs.size(small)], abs=0.1)


def test_a_long_title_wraps_over_the_figure():
    drawn = draw("kind: scaled-dot-product", "title=" + "A rather long heading. " * 5)
    title = texts(drawn)[-1]
    assert len(title.lines) > 1
    assert title.box.bottom < min(shape.box.top for shape in shapes(drawn).values())


def test_alt_text_stays_text_in_the_svg():
    alt = '</title><script>alert("x")</script> & more'
    root = xml.fromstring(output(draw("kind: scaled-dot-product", f"alt={alt}"), "svg"))
    assert (root.get("role"), root[0].tag.split("}")[1], root[0].text) == ("img", "title", alt)
    assert not [element for element in root.iter() if element.tag.endswith("script")]
