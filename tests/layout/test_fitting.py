"""What gives way when a block diagram has too little width."""

import pytest

from attnfig.scene import Text
from tests.support.figures import ROOT, by_owner, draw, shapes, texts

COLUMN = ("venue=acl", "width=column")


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
    assert [text.turned for text in by_owner(drawn, Text)["x-1"]] == [False]


def test_two_block_diagrams_stay_side_by_side_in_a_column():
    found = shapes(draw(ROOT / "specs/architecture/attention-pair.yaml", *COLUMN))
    assert found["a/q"].box.bottom == pytest.approx(found["b/q"].box.bottom)
