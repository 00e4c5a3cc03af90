"""The pixels of an overlay follow the size that it is drawn at."""

import pytest

from attnfig.renderer import Renderer
from attnfig.scene import Picture, leaves
from tests.support import pdfs
from tests.support.figures import ROOT, attempt, draw

SPEC = {"kind": "overlay", "image": str(ROOT / "specs/data/cat.jpg"), "weights": [0.1, 0.2, 0.3, 0.4]}


def pictures(drawn):
    return [leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Picture)]


@pytest.mark.parametrize("width", ["3cm", "5cm"])
def test_the_weights_are_sharp_in_print_and_no_finer_than_twice_that(width):
    drawn = draw(SPEC | {"width": width, "show_image": False, "show_small_print": False})
    (picture,) = pictures(drawn)
    inches = picture.box.width * drawn.scene.unit / 72
    assert 300 < pdfs.image(picture.file).width / inches < 700


def test_panels_with_bars_of_unequal_width_still_share_their_image():
    panels = [{"color_scale": {"max": most}} for most in (1, 0.00125, 0.5)]
    assert len(pictures(draw({"kind": "panels", "each": SPEC, "panels": panels, "width": "17cm"}))) == 4


def test_a_width_that_leaves_no_room_is_a_warning():
    drawn, report = attempt(SPEC | {"width": "1mm"})
    assert pictures(drawn) and any("cannot fit" in one.message for one in report.diagnostics)


def test_a_photograph_is_a_jpeg_but_patches_alone_and_the_images_of_tikz_are_png():
    alone = {key: value for key, value in SPEC.items() if key != "image"}
    assert [{one.format for one in pictures(draw(spec))} for spec in (SPEC, alone)] == [{"jpeg"}, {"png"}]
    renderer = Renderer(draw(SPEC))
    assert len(renderer.output("pdf")) < 500_000
    renderer.output("tikz")
    assert renderer.assets and all(file.startswith(b"\x89PNG") for file in renderer.assets.values())
