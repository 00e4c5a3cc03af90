"""What panels have in common is drawn once, and what differs names each panel."""

import pytest

from tests.support.figures import ROOT, draw, messages, shapes, starter_keys, words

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


GPT2 = {
    "data": str(ROOT / "specs/data/gpt2_animal.npy"),
    "tokens": str(ROOT / "specs/data/gpt2_animal_tokens.txt"),
}
ENTROPY = {"kind": "head-scores", "score": "entropy", **GPT2}
MAPS = [{"kind": "heatmap", "head": head, "mask": "causal", **GPT2} for head in ("L4/H3", "L4/H11")]


def page(*panels, **keys):
    return {"kind": "panels", "venue": "ieee", "width": "text", "panels": panels, **keys}


@pytest.mark.parametrize("first", [ENTROPY, {**ENTROPY, "view": "layers"}])
def test_neighbors_share_though_another_panel_differs(first):
    found = words(draw(page(first, *MAPS)))
    assert [found.count(word) for word in ("Query", "weight", "masked")] == [1, 1, 1]
    assert [found.count(token) for token in ("The", "animal", "tired")] == [3, 3, 3]
    assert [word for word in found if "Later" in word] == ["(b, c) Later keys are masked."]


def test_panels_that_are_not_neighbors_keep_their_labels():
    assert words(draw(page(MAPS[0], ENTROPY, MAPS[1], columns=3))).count("Query") == 2


def test_plots_keep_their_bottom_axes():
    assert words(draw(page(*[{**ENTROPY, "view": "layers"}] * 2))).count("Layer") == 2


@pytest.mark.parametrize(
    "panels",
    [
        [ENTROPY, *MAPS],
        [{**ENTROPY, "layer": [0, 1, 2, 3, 4, 5]}, MAPS[0]],
        [ENTROPY, {**MAPS[0], "callouts": [{"at": "weights.8.1", "side": "bottom", "text": "A long note"}]}],
        [ENTROPY, MAPS[0], {"kind": "flow", "stack": [{"block": "A"}, {"block": "B"}]}],
    ],
)
def test_the_matrices_of_a_row_are_level(panels):
    found = shapes(draw(page(*panels)))
    a, b = found["a/scores"].box, found["b/weights"].box
    assert (a.top, a.bottom) == pytest.approx((b.top, b.bottom), abs=0.5)


def test_pictures_grow_into_the_room_of_the_image_that_they_share():
    drawn = draw(ROOT / "specs/weights/overlay-heads.yaml", "width=14cm")
    assert shapes(drawn)["a/image"].box.width > drawn.scene.width / 6


@pytest.mark.parametrize("keys", [{"show_small_print": False}, {"each": {"show_small_print": False}}])
def test_captions_name_the_heads_without_small_print(keys):
    found = words(draw(page(*MAPS, **keys)))
    assert {"(a) Head 3", "(b) Head 11"} <= {*found}
    assert not [word for word in found if word.endswith(".")]


@pytest.mark.parametrize("spec", [{**MAPS[0], "width": "4cm"}, page(*MAPS, width="9cm", columns=2)])
def test_thinned_labels_get_a_note_if_no_small_print_tells_of_them(spec):
    def notes(*overrides):
        return [one for one in messages(spec, *overrides) if "note: only one token in" in one]

    assert len(notes("show_small_print=false")) == 1
    assert not notes() and not notes("show_small_print=false", "width=16cm")


def test_one_bar_for_different_quantities_gets_a_warning():
    (warning,) = [one for one in messages(page(ENTROPY, *MAPS, share="color_scale")) if "warning" in one]
    assert 'different quantities: "entropy (nats)" and "weight"' in warning
    one_weight = {**ENTROPY, "score": {"query": "it", "key": "animal"}}
    assert "weight" in words(draw(page(one_weight, *MAPS, share="color_scale")))


@pytest.mark.parametrize(
    ("spec", "entry"),
    [
        (MAPS[0], "masked"),
        ({**ENTROPY, "view": "layers"}, "mean"),
        ({"kind": "lines", "head": "L4/H3", **GPT2}, "weight 0.25"),
        ({"kind": "shaded-text", "head": "L4/H3", "focus": "it", **GPT2}, "the query"),
        ({"kind": "mask", "mask": "causal", "length": 4}, "masked"),
        (starter_keys("vector-field"), "Attractor"),
        (
            {"kind": "flow", "styles": {"s": {"legend": "Ours"}}, "stack": [{"block": "A", "style": "s"}]},
            "Ours",
        ),
    ],
)
def test_show_legend_hides_the_legend_from_any_level(spec, entry):
    def has_entry(keys):
        return any(word.endswith(entry) for word in words(draw(keys)))

    pair, hidden = {"kind": "panels", "panels": [spec, spec]}, {"show_legend": False}
    assert has_entry(spec) and has_entry(pair)
    assert not any(map(has_entry, [spec | hidden, pair | hidden, pair | {"each": hidden}]))


def test_a_mask_without_its_key_keeps_its_regions_in_the_outer_legend():
    assert "Attended" in words(draw(ROOT / "src/attnfig/recipes/tree-decoding.yaml"))


def test_a_panel_may_keep_its_legend():
    assert "masked" in words(draw(page(MAPS[0], {**MAPS[1], "show_legend": True}, show_legend=False)))


def test_what_is_assumed_of_a_file_is_said_once():
    assert sum("assumed" in one for one in messages(page(ENTROPY, *MAPS))) == 1


def test_a_panel_that_cannot_grow_takes_no_room_from_the_matrices_of_other_columns():
    lines = BERT | {"kind": "lines", "head": [9, 10], "focus": "bank"}
    maps = [BERT | {"head": head} for head in (8, 9, 10)]
    drawn = draw({"kind": "panels", "columns": 2, "width": "12cm", "panels": [*maps, lines]})
    widths = [shapes(drawn)[f"{id}/weights"].box.width for id in "abc"]
    assert widths == pytest.approx([widths[0]] * 3, abs=0.5) and widths[0] > drawn.scene.width / 5
