"""A figure for a slide fits under the frame's title, in the largest type that leaves it room."""

import pytest

from attnfig.diagrams import KINDS, starter
from attnfig.layout.elements.figure import FigureElement
from tests.support.figures import ROOT, attempt, draw, shapes, texts, wires
from tests.support.papers import run_latex, write_fragment

UNDER_TITLE, WHOLE_FRAME = 224, 252.07 / 72.27 * 72
MASK = "kind: mask\nmask: causal\nlength: 12\nwidth: text\n"


def tower(n_blocks):
    return "kind: flow\nstack:\n" + "".join(f"  - {{id: b{n}, block: Layer}}\n" for n in range(n_blocks))


def size(drawn):
    return drawn.scene.width * drawn.scene.unit, drawn.scene.height * drawn.scene.unit


def about_size(spec, *overrides):
    diagnostics = attempt(spec, *overrides)[1].diagnostics
    return [one for one in diagnostics if "of a slide" in one.message or "has room for" in one.message]


@pytest.mark.parametrize("n_blocks", [10, 11])
def test_a_tall_flow_is_flattened_no_more_than_a_slide_needs(n_blocks):
    free, fitted = draw(tower(n_blocks)), draw(tower(n_blocks), "venue=beamer")
    assert 0.97 * UNDER_TITLE < size(fitted)[1] <= UNDER_TITLE < size(free)[1]
    assert {text.size for text in texts(fitted)} == {10}
    assert min(path.box.height for path in wires(fitted)) >= 8


def test_panels_are_flattened_too():
    tall = "{kind: flow, stack: [" + "{block: Layer}, " * 9 + "]}"
    spec = f"kind: panels\npanels: [{tall}, {tall}]"
    assert size(draw(spec, "venue=beamer"))[1] <= UNDER_TITLE < size(draw(spec))[1]


@pytest.mark.parametrize(("key", "least", "most"), [("venue=beamer", 8, 11), ("theme=slides", 12, 16.5)])
def test_the_type_grows_with_the_room_that_is_left(key, least, most):
    sizes = [draw(tower(n_blocks), key).scene.font_size for n_blocks in (3, 9, 11)]
    assert most == sizes[0] > sizes[1] > sizes[2] == least


def test_a_font_size_that_is_given_stays():
    assert draw(tower(3), "venue=beamer", "font_size=8").scene.font_size == 8


def test_beamer_has_the_design_of_slides_unless_a_theme_is_named():
    def style(*overrides):
        return shapes(draw(tower(1), *overrides))["b0"].style

    assert style("venue=beamer") == style("theme=slides") != style()
    dark, dark_slide = style("theme=dark"), style("theme=dark", "venue=beamer")
    assert (dark_slide.fill, dark_slide.width) == (dark.fill, style("theme=slides").width)
    assert dark_slide.width > dark.width


def test_a_flow_that_fits_only_a_frame_with_no_title_gets_a_note():
    (note,) = about_size(tower(13), "venue=beamer")
    assert (note.severity, "too high to fit under the title" in note.message) == ("note", True)
    assert UNDER_TITLE < size(draw(tower(13), "venue=beamer"))[1] <= WHOLE_FRAME


def test_a_flow_that_fits_no_frame_gets_a_warning():
    (warning,) = about_size(tower(20), "venue=beamer")
    assert (warning.severity, "beamer has room for 8.86cm" in warning.message) == ("warning", True)


def test_the_theme_alone_never_makes_size_a_warning():
    (note,) = about_size(tower(20), "theme=slides")
    assert note.severity == "note"


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_fits_a_slide_or_says_what_to_leave_out(kind):
    drawn, report = attempt(starter(kind), "venue=beamer", "width=")
    width, height = size(drawn)
    if height > UNDER_TITLE + 0.01 or width > 397:
        (message,) = about_size(starter(kind), "venue=beamer", "width=")
        assert any(key in message.hint for key in type(drawn.figure.spec).model_fields)
    else:
        assert [one for one in report.diagnostics if one.severity != "note"] == []


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize(("keys", "fits"), [("venue: beamer", True), ("venue: neurips\nfont: sans", False)])
def test_a_figure_fits_a_real_frame_with_a_title(tmp_path, keys, fits):
    fragment = write_fragment(tmp_path, "figure.tikz", draw(MASK + keys))
    _, log = run_latex(
        tmp_path,
        rf"\documentclass[aspectratio=169]{{beamer}}\usepackage{{{','.join(fragment.packages)}}}"
        r"\begin{document}\begin{frame}{A typical title}\centering\input{figure.tikz}\end{frame}"
        r"\end{document}",
    )
    assert ("Overfull" not in log) == fits


def test_larger_type_is_not_tried_on_a_figure_that_is_squeezed_already(monkeypatch):
    sizes, attempt_of = set(), FigureElement.attempt

    def noted(figure, context, *rest):
        sizes.add(context.font_size)
        return attempt_of(figure, context, *rest)

    monkeypatch.setattr(FigureElement, "attempt", noted)
    draw(ROOT / "specs/models/hybrid.yaml")
    assert sizes == {8}
