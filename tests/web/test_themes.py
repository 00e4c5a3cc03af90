"""A background of none, and the theme auto."""

import numpy as np
import pypdfium2
import pytest

from attnfig.scene import Shape, leaves
from tests.support.browser import difference, set_scheme, show_svg
from tests.support.figures import draw, messages, output
from tests.support.web import ALIKE, DPI, NONE, example, in_browser, laid_on, lines_of, png_of

ENGINES = [
    "embedded",
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
    pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex", "pdftocairo")),
]
GREEN = "#40c080"


def alpha_at(drawn, point):
    scale = drawn.scene.unit * DPI / 72
    return png_of(drawn).getpixel((int(point.x * scale), int(point.y * scale)))[3]


def covers(drawn):
    shapes = (leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Shape))
    return [shape.box for shape in shapes if shape.style.name in ("blank", "gap")]


@in_browser
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("base", ["paper", "dark"])
def test_the_page_shows_through_in_every_format(base, engine, browser, tmp_path):
    drawn = draw(f"{{kind: multi-head, theme: {{base: {base}, colors: {{background: none}}}}}}")
    png = png_of(drawn, engine)
    assert png.getpixel((1, 1))[3] == 0 and png.getextrema()[3] == (0, 255)
    with pypdfium2.PdfDocument(output(drawn, "pdf", engine)) as document:
        assert document[0].render(fill_color=(255, 0, 0, 255)).to_pil().getpixel((0, 0)) == (255, 0, 0)
    for format in ("svg", "svg-text"):
        svg = output(drawn, format, engine)
        shown = show_svg(browser, tmp_path, svg, drawn.scene, DPI, page=f"background: {GREEN}")
        assert shown.getpixel((1, 1)) == (0x40, 0xC0, 0x80)
    assert difference(shown, laid_on(GREEN, png_of(drawn))) <= ALIKE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "reveal"),
    [
        ("self-attention", "steps"),
        ("head-subset", "steps"),
        ("head-grid", "steps"),
        ("gpt2-heatmap", "['weights.2', 'weights.5']"),
        ("mask-tokens", "['mask.1', 'mask.3']"),
    ],
)
def test_what_the_background_hid_is_cut_out(name, reveal):
    solid, clear = (draw(example(name), f"reveal={reveal}", *theme) for theme in ([], [NONE]))
    pairs = [pair for pair in zip(solid.frames, clear.frames, strict=True) if covers(pair[0])]
    assert pairs
    for on_white, on_nothing in (pairs[0], pairs[-1]):
        assert difference(laid_on("white", png_of(on_nothing)), png_of(on_white)) <= ALIKE
        box = covers(on_white)[-1]
        assert alpha_at(on_nothing, box.center.moved(0.37 * box.width, 0)) == 0


@pytest.mark.parametrize("name", ["head-subset", "head-grid"])
def test_the_page_shows_between_heads(name):
    drawn = draw(example(name), NONE)
    pixels = np.asarray(png_of(drawn))
    assert (pixels == 255).all(axis=2).mean() < 0.002


def test_a_block_with_no_fill_is_see_through():
    drawn = draw("{kind: flow, stack: [{id: a, block: a, fill: none}]}", NONE)
    (block,) = [leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Shape) and leaf.id == "a"]
    assert alpha_at(drawn, block.box.anchor("left").moved(2, 0)) == 0


@in_browser
@pytest.mark.parametrize(
    ("name", "format"),
    [
        *(("gpt2-heatmap", format) for format in ("svg", "svg-text", "svg-animated")),
        *((name, "svg-text") for name in ("head-grid", "steps-colors", "overlay", "transformer")),
    ],
)
def test_one_svg_is_light_or_dark_as_the_page_is(name, format, browser, tmp_path):
    drawn = draw(example(name), "theme=auto")
    svg, light, dark = output(drawn, format), png_of(draw(example(name))), png_of(drawn.in_dark())
    assert light.getpixel((1, 1))[:3] == (255, 255, 255) and dark.getpixel((1, 1))[:3] == (0x15, 0x18, 0x1D)
    for scheme, expected in (("light", light), ("dark", dark)):
        set_scheme(browser, scheme)
        shown = show_svg(browser, tmp_path, svg, drawn.scene, DPI)
        assert difference(shown, expected) <= ALIKE


@in_browser
@pytest.mark.parametrize("engine", ENGINES)
def test_the_svg_of_each_engine_follows_the_page_also_in_a_frame(engine, browser, tmp_path):
    drawn = draw("{kind: scaled-dot-product, theme: auto, reveal: [q, softmax]}").frames[0]
    svg = output(drawn, "svg", engine)
    for scheme, expected in (("light", drawn), ("dark", drawn.in_dark())):
        set_scheme(browser, scheme)
        shown = show_svg(browser, tmp_path, svg, drawn.scene, DPI, inline=True)
        alone = output(expected._replace(in_dark=None), "svg", engine)
        inside = (3, 3, shown.width - 3, shown.height - 3)
        wanted = show_svg(browser, tmp_path, alone, drawn.scene, DPI, inline=True)
        assert difference(shown.crop(inside), wanted.crop(inside)) <= ALIKE
        assert shown.getpixel((shown.width - 2, 50)) == pytest.approx(wanted.getpixel((3, 3)), abs=2)


def test_the_dark_figure_has_the_colors_of_the_theme_dark():
    def colors(drawn):
        palettes = [leaf.palette for leaf in leaves(drawn.scene.items) if hasattr(leaf, "palette")]
        return drawn.scene.ink, palettes

    spec = example("gpt2-heatmap")
    assert colors(draw(spec, "theme=auto").in_dark()) == colors(draw(spec, "theme=dark"))


@pytest.mark.parametrize("format", ["pdf", "png", "tikz", "typ", "gif"])
def test_other_formats_are_light(format):
    auto, paper = (draw(f"{{kind: multi-head, theme: {theme}}}") for theme in ("auto", "paper"))
    assert output(auto, format, dpi=50) == output(paper, format, dpi=50)


def test_a_label_is_written_once_for_both_schemes():
    auto, paper = (draw(example("transformer"), f"theme={theme}") for theme in ("auto", "paper"))
    assert lines_of(output(auto, "svg-text")) == lines_of(output(paper, "svg-text"))


@pytest.mark.parametrize("key", ["background", "ink"])
def test_auto_refuses_one_color_for_both_schemes(key):
    (message,) = messages(f"{{kind: multi-head, theme: {{base: auto, colors: {{{key}: teal}}}}}}")
    assert f'under the theme auto, "{key}" follows the page' in message
