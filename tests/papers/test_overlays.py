"""All frames in one source: beamer's overlays, and Typst's array `frames`."""

import pypdfium2
import pytest
import typst
from PIL import ImageChops

from attnfig.renderer import Renderer
from tests.backends.test_maths_agree import BASIC, CONSTRUCTS, SYMBOLS
from tests.support import pdfs
from tests.support.figures import ROOT, attempt, draw, output
from tests.support.papers import run_latex

pytestmark = pytest.mark.slow

SPECS = [ROOT / f"specs/computed/{name}.yaml" for name in ("reveal-steps", "reveal-panels", "field-cooling")]
ROUNDING = 10
"""So many pixels may differ where a position is summed in another order. The smallest dot has more."""
RAW = """
kind: scaled-dot-product
reveal: [q, scale, softmax]
raw:
  tikz: \\fill[red] (softmax.west) circle (2mm);
  typst: 'circle("softmax.west", radius: 2mm, fill: red)'
"""


def pages(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        n_pages = len(document)
    return [pdfs.pixels(pdf, page) for page in range(n_pages)]


def slides(folder, bodies, options=""):
    frames = "".join(rf"\begin{{frame}}{body}\end{{frame}}" for body in bodies)
    head = rf"\documentclass[{options}]{{beamer}}\usepackage{{tikz,amsmath,bm}}\usepackage[spanish]{{babel}}"
    head += r"\setbeamertemplate{navigation symbols}{}"
    return pages(run_latex(folder, rf"{head}\begin{{document}}{frames}\end{{document}}")[0])


def differ(one, other):
    assert one.size == other.size
    return sum(ImageChops.difference(one, other).convert("L").histogram()[60:])


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize("spec", [*SPECS, RAW], ids=["steps", "panels", "sweep", "raw"])
def test_beamer_shows_each_frame_on_a_slide_of_its_own(cli, tmp_path, spec):
    if spec == RAW:
        (spec := tmp_path / "a.yaml").write_text(RAW)
    assert cli("build", spec, "-o", ".", "-f", "beamer,tikz", "--allow-raw").exit_code == 0
    steps = sorted(tmp_path.glob("*.steps/*.tikz"), key=lambda path: int(path.stem))
    assert not list(tmp_path.glob("*.steps/*.beamer.tikz"))
    one_picture = rf"\input{{{spec.stem}.beamer.tikz}}"
    shown = slides(tmp_path, [one_picture, *(rf"\input{{{path.relative_to(tmp_path)}}}" for path in steps)])
    assert len(shown) == 2 * len(steps) > 4
    assert differ(shown[0], shown[1]) > 50
    assert max(map(differ, shown, shown[len(steps) :])) < ROUNDING
    (handout,) = slides(tmp_path, [one_picture], "handout")
    assert differ(handout, shown[-1]) < ROUNDING


@pytest.mark.needs("pdflatex")
def test_beamer_of_a_figure_without_frames_is_one_slide(tmp_path):
    (tmp_path / "a.tikz").write_bytes(output(draw("kind: scaled-dot-product"), "beamer"))
    assert len(slides(tmp_path, [r"\input{a.tikz}"])) == 1


def test_a_figure_too_large_for_a_slide_gets_a_note(cli, tmp_path):
    (tmp_path / "a.yaml").write_text("kind: transformer")
    assert "larger than a 16:9 frame" in cli("build", "a.yaml", "-f", "beamer").stderr
    assert "16:9 frame" not in cli("build", "a.yaml", "-f", "beamer", "--set", "venue=beamer").stderr


@pytest.mark.parametrize("format", ["typ-plain", pytest.param("typ", marks=pytest.mark.needs("cetz"))])
def test_any_maths_compiles_in_a_source_with_frames(tmp_path, format):
    """There the drawing is a function, and a function takes each name from maths or from code, not both."""
    formulas = [f"${formula}$" for formula in [*BASIC, *CONSTRUCTS, *SYMBOLS]]
    blocks = [{"block": " ".join(formulas[start : start + 12])} for start in range(0, len(formulas), 12)]
    drawn, _ = attempt(
        {
            "kind": "flow",
            "stack": [{"id": "a", "block": "a"}, {"id": "rest", "stack": blocks}],
            "reveal": ["a", "rest"],
        }
    )
    (tmp_path / "a.typ").write_bytes(Renderer(drawn).output(format))
    assert "⊤" in pdfs.text(typst.compile(str(tmp_path / "a.typ"), font_paths=drawn.fonts.loaded))


def imported(folder, drawn, format, expression):
    (folder / "figure.typ").write_bytes(Renderer(drawn).output(format))
    head = '#set page(width: auto, height: auto, margin: 0pt)\n#import "figure.typ": diagram, frames\n'
    (folder / "paper.typ").write_text(f"{head}#({expression}).join(pagebreak())")
    return pages(typst.compile(str(folder / "paper.typ"), font_paths=drawn.fonts.loaded))


@pytest.mark.parametrize("format", ["typ-plain", pytest.param("typ", marks=pytest.mark.needs("cetz"))])
@pytest.mark.parametrize(
    "spec", [*SPECS, "kind: scaled-dot-product"], ids=["steps", "panels", "sweep", "still"]
)
def test_typst_exports_the_frames_and_the_finished_diagram(tmp_path, spec, format):
    drawn = draw(spec)
    shown = imported(tmp_path, drawn, format, "(diagram, ..frames)")
    alone = [drawn._replace(frames=()), *(drawn.frames or [drawn])]
    expected = [imported(tmp_path, one, format, "(diagram,)")[0] for one in alone]
    assert max(differ(a, b) for a, b in zip(shown, expected, strict=True)) < ROUNDING
