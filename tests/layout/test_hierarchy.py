"""What matters is large, many is drawn as many, notes recede, and no letter is too small to read."""

import math

import pypdfium2
import pytest

from attnfig.scene import Path, leaves
from tests.support.figures import EXAMPLES, draw, output, shapes, texts


def smallest_letter(drawn, engine="embedded"):
    """In points, as the PDF sets it."""
    page = pypdfium2.PdfDocument(output(drawn, "pdf", engine))[0].get_textpage()
    sizes, matrix = [], pypdfium2.raw.FS_MATRIX()
    for index in range(page.count_chars()):
        code = pypdfium2.raw.FPDFText_GetUnicode(page, index)
        # A letter of maths comes as two halves of UTF-16.
        if not (chr(code).isalnum() or 0xD800 <= code < 0xDC00):
            continue
        pypdfium2.raw.FPDFText_GetMatrix(page, index, matrix)
        sizes.append(pypdfium2.raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d))
    return min(sizes)


@pytest.mark.parametrize("font", ["serif", "sans"])
@pytest.mark.parametrize(
    "engine", ["embedded", pytest.param("pdflatex", marks=pytest.mark.needs("pdflatex"))]
)
def test_the_script_of_a_script_keeps_five_points(engine, font):
    block = {"block": r"$\frac{QK^\top}{\sqrt{d_k}} x_{i_j} \sqrt[3]{y}$", "shape": "$d_k$", "badge": "$a_1$"}
    assert (
        5
        <= smallest_letter(draw({"kind": "flow", "font": font, "stack": [block, {"block": "B"}]}), engine)
        < 6
    )


@pytest.mark.slow
@pytest.mark.parametrize("spec", EXAMPLES, ids=lambda spec: spec.stem)
def test_no_example_has_a_letter_under_five_points(spec):
    assert smallest_letter(draw(spec)) >= 5


def test_a_norm_is_a_low_bar_that_hugs_its_large_sublayer():
    box = {id: shape.box for id, shape in shapes(draw("kind: transformer\narchitecture: decoder")).items()}
    ffn, norm, linear = box["decoder-ffn"], box["decoder-ffn-norm"], box["linear"]
    assert 2 * norm.height < ffn.height and norm.height < linear.height
    assert 0 < ffn.top - norm.bottom < norm.height / 2
    assert linear.width < 0.7 * ffn.width


def test_each_copy_of_the_heads_has_an_arrow_into_concat():
    drawn = draw("kind: multi-head")
    concat = shapes(drawn)["concat"].box
    arrows = [leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Path) and leaf.arrow]
    tips = [arrow.points[-1] for arrow in arrows if arrow.points[-1].y == pytest.approx(concat.bottom)]
    assert len({tip.x for tip in tips if concat.left < tip.x < concat.right}) == 3


def test_a_callout_is_no_block():
    drawn = draw("kind: scaled-dot-product\ncallouts: [{at: scale, text: Why}]")
    note, block = shapes(drawn)["callout 1"], shapes(drawn)["scale"]
    assert (note.style.fill, note.style.stroke) == (None, None)
    assert note.label.size < block.label.size


def test_a_label_breaks_at_a_space_rather_than_a_hyphen():
    (label,) = [text for text in texts(draw("kind: multi-head")) if "Scaled" in text.plain()]
    assert [row.line.plain() for row in label.lines] == ["Scaled dot-product", "attention"]


def test_lengths_grow_with_the_type_of_a_slide_unless_its_size_is_given():
    def width(*overrides):
        drawn = draw("kind: flow\nstack: [{id: a, block: A, width: 1in}]", *overrides)
        return shapes(drawn)["a"].box.width * drawn.scene.unit

    assert (width(), width("theme=slides", "font_size=12")) == pytest.approx((72, 72))
    assert width("theme=slides") == pytest.approx(72 * 16.5 / 8)
