"""What panels have in common is drawn once, and what differs names each panel."""

import pytest

from tests.support.figures import ROOT, draw, shapes, words

BERT = {"kind": "heatmap", "data": str(ROOT / "specs/data/bert_bank.npz"), "layer": 3}


def heads(**keys):
    return {"kind": "panels", "each": BERT, "panels": [{"head": 9}, {"head": 10}], **keys}


@pytest.mark.parametrize("width", [None, "12cm"])
def test_rows_are_labeled_once_and_the_matrices_stay_alike(width):
    drawn = draw(heads(width=width))
    assert (words(drawn).count("Query"), words(drawn).count("Key"), words(drawn).count("river")) == (1, 2, 3)
    a, b = (shapes(drawn)[f"{id}/weights"].box for id in "ab")
    assert (a.top, a.bottom) == pytest.approx((b.top, b.bottom), abs=0.5)


def test_columns_are_labeled_once():
    found = words(draw(heads(columns=1)))
    assert (found.count("Query"), found.count("Key")) == (2, 1)


def test_labels_that_differ_stay():
    assert words(draw(heads(panels=[{"head": 9}, {"head": 10, "drop": "special"}]))).count("Query") == 2
    sharing = {"kind": "panels", "each": {"kind": "head-sharing", "n_heads": 64}}
    assert {"8 keys", "2 keys"} <= {
        *words(draw({**sharing, "panels": [{"n_kv_heads": 8}, {"n_kv_heads": 2}]}))
    }


def test_a_part_that_is_named_stays():
    assert words(draw(heads(callouts=[{"at": "b/queries.5", "text": "This one"}]))).count("river") == 4


def test_equal_bars_are_one_and_keep_their_node_names():
    drawn = draw(heads(panels=[{"head": 9}, {"head": 9}]))
    assert words(drawn).count("weight") == 1
    assert {"a/color-bar", "b/color-bar"} <= shapes(drawn).keys()
    assert words(draw(heads())).count("weight") == 2


def test_the_head_goes_in_the_caption_and_the_layer_is_said_once():
    found = words(
        draw(heads(panels=[{"head": 1, "title": "Head 1"}, {"head": 10, "title": "Ours"}, {"head": 2}]))
    )
    assert {"(a) Head 1", "(b) Ours (head 10)", "(c) Head 2"} <= {*found}
    assert [word for word in found if "ayer" in word] == ["Layer 3."]


def test_weights_that_are_left_out_are_listed_in_one_remark():
    (remark,) = [word for word in words(draw(heads(each={**BERT, "drop": "special"}))) if "Left out" in word]
    alone = [words(draw({**BERT, "drop": "special", "head": head}))[-1].split()[-1][:-2] for head in (9, 10)]
    assert f"(mean weight {alone[0]}, {alone[1]}, in panel order)" in remark


def test_a_mask_does_not_dwarf_the_blocks_beside_it():
    tree = {"kind": "flow", "stack": [{"block": "A"}, {"block": "B"}]}
    mask = {"kind": "mask", "mask": "causal", "length": 6}
    free, wide = (
        draw({"kind": "panels", "panels": [tree, mask], "width": width}) for width in (None, "16cm")
    )
    assert shapes(wide)["b/mask"].box.width == pytest.approx(shapes(free)["b/mask"].box.width, abs=1)
