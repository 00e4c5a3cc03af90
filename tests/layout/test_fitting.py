"""What gives way when a block diagram has too little width or height."""

import pytest

from attnfig.scene import Text
from tests.support.figures import ROOT, attempt, by_owner, draw, shapes, texts, wires

COLUMN = ("venue=acl", "width=column")
SLIDE_HEIGHT = 252.07 / 72.27 * 72


def tower(n_blocks):
    return "kind: flow\nstack:\n" + "".join(f"  - {{id: b{n}, block: Layer}}\n" for n in range(n_blocks))


def height(drawn):
    return drawn.scene.height * drawn.scene.unit


@pytest.mark.parametrize("n_blocks", [10, 13])
def test_a_tall_flow_is_flattened_no_more_than_a_slide_needs(n_blocks):
    free, fitted = draw(tower(n_blocks)), draw(tower(n_blocks), "venue=beamer")
    assert 0.97 * SLIDE_HEIGHT < height(fitted) <= SLIDE_HEIGHT < height(free)
    assert (fitted.scene.font_size, {text.size for text in texts(fitted)}) == (8, {10})
    assert min(path.box.height for path in wires(fitted)) >= 9


def test_a_flow_that_is_low_enough_keeps_its_gaps():
    assert height(draw(tower(5), "venue=beamer")) == pytest.approx(height(draw(tower(5))))


def test_panels_are_flattened_too():
    spec = (
        "kind: panels\neach: {kind: transformer, architecture: encoder}\npanels: [{norm: pre}, {norm: post}]"
    )
    assert height(draw(spec, "venue=beamer")) <= SLIDE_HEIGHT < height(draw(spec))


def test_gaps_give_way_before_short_labels_wrap():
    drawn = draw(ROOT / "specs/architecture/transformer.yaml", *COLUMN)
    labels = [text for text in texts(drawn) if text.plain() in ("Add & Norm", "Feed-forward")]
    assert [len(label.lines) for label in labels] == [1] * 7


@pytest.mark.parametrize("name", ["core/labels", "architecture/nested", "architecture/token-paths"])
def test_blocks_stand_on_their_ends_only_as_a_last_resort(name):
    spec = ROOT / f"specs/{name}.yaml"
    assert not any(text.turned for text in texts(draw(spec, "venue=acl", "width=12cm")))
    drawn = draw(spec, *COLUMN)
    turned = [(id, text) for id, found in by_owner(drawn, Text).items() for text in found if text.turned]
    turned += [(id, shape.label) for id, shape in shapes(drawn).items() if shape.label and shape.label.turned]
    assert len(turned) >= 5
    assert all(shapes(drawn)[id].box.contains(text.widened(1.1)) for id, text in turned)


def test_a_symbol_stays_upright_among_turned_blocks():
    drawn = draw(ROOT / "specs/architecture/token-paths.yaml", *COLUMN)
    assert not shapes(drawn)["x-1"].label.turned


def test_two_block_diagrams_stay_side_by_side_in_a_column():
    found = shapes(draw(ROOT / "specs/architecture/attention-pair.yaml", *COLUMN))
    assert found["a/q"].box.bottom == pytest.approx(found["b/q"].box.bottom)


def test_a_flow_that_no_flattening_fits_says_so():
    (warning,) = [d for d in attempt(tower(20), "venue=beamer")[1].diagnostics if d.severity == "warning"]
    assert "beamer has room for 8.86cm" in warning.message
