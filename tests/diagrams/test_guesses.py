"""What the kinds of real weights assume about their data is checked against it."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from attnfig.scene import Picture, Strokes
from tests.support.figures import by_owner, draw, messages, output, shapes, words

TOKENS = ["The", "kettle", "on", "the", "stove", "hums", "softly"]
CAUSAL = np.tril(np.ones((7, 7))) / np.arange(1, 8)[:, None]
LATER = CAUSAL == 0
SCORES = np.random.default_rng(0).normal(size=(7, 7)) * 3


@pytest.fixture
def spec(tmp_path):
    """Makes a spec that reads these values from a file. An `image` is given by its width and height."""

    def make(kind, values, image=None, **keys):
        np.save(tmp_path / "values.npy", values)
        if image:
            Image.new("RGB", image, "gray").save(tmp_path / "image.png")
            keys["image"] = str(tmp_path / "image.png")
        keys = {"kind": kind, "data": str(tmp_path / "values.npy"), **keys}
        return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())

    return make


def table(spec, name="weights"):
    found = json.loads(output(draw(spec), "numbers"))[name]
    return found["rows"], found["columns"], np.array(found["values"], float)


def printed(spec):
    return " ".join(words(draw(spec)))


def said(spec, severity):
    return " ".join(message for message in messages(spec) if f": {severity}: " in message)


# Signed values


@pytest.mark.parametrize("kind", ["shaded-text", "heatmap", "head-grid", "lines", "overlay"])
@pytest.mark.parametrize("row", [[-0.5, -0.1, -0.1, -0.2], [0.5, -0.1, 0.3, 0.1], [2, 1, 1, -np.inf]])
def test_signed_values_and_scores_are_not_renormalized(spec, kind, row):
    assert "no share of a whole" in said(spec(kind, [row], renormalize=True), "error")


def test_an_error_of_rounding_is_no_sign(spec):
    assert table(spec("heatmap", [[0.1, 0.3, -1e-12]], renormalize=True))[2][0, 1] == pytest.approx(0.75)


def test_a_row_with_no_weight_left_is_not_said_to_sum_to_one(spec):
    assert "none left" in printed(spec("heatmap", CAUSAL, crop={"key": [1, 6]}, renormalize=True))


@pytest.mark.parametrize(
    ("kind", "row", "keys", "expected"),
    [
        ("heatmap", [-0.5, 0.1, 0.2], {"keys": [*"abc"], "drop": "a"}, "(value −0.5)."),
        (
            "shaded-text",
            [-0.5, 0.5, 0.2],
            {"keys": [*"abc"], "drop": [*"ab"]},
            "(values −0.5 to 0.5).",
        ),
        ("overlay", [-0.5, 0.1, 0.2, 0.1, 0.1], {}, "(value −0.5)."),
        ("overlay", [10, 1, 2, 1, 1], {}, "(weight 10.00)."),
        ("heatmap", [-0.5, 0.5], {"tokens": ["a", "##b"], "merge": "words"}, "opposite signs cancel"),
    ],
)
def test_the_small_print_keeps_signs(spec, kind, row, keys, expected):
    assert expected in printed(spec(kind, [row], **keys))


def test_a_scale_of_negative_values_may_end_at_zero(spec):
    scale = draw(spec("heatmap", [[-4, -1]], color_scale={"max": 0})).figure.contents[0].matrix.scale
    assert (scale.low, scale.high) == (-4, 0)


# Masked scores


@pytest.mark.parametrize("is_added", [False, True])
@pytest.mark.parametrize(
    ("sentinel", "dtype"),
    [
        *((np.finfo(dtype).min, dtype) for dtype in (np.float16, np.float32, np.float64)),
        *((value, np.float32) for value in (-np.inf, -3.3895e38, -1e9, -1e5, -1e4, -9984)),
    ],
)
def test_a_sentinel_is_a_masked_cell(spec, sentinel, dtype, is_added):
    values = np.where(LATER, SCORES * is_added + float(sentinel), SCORES).astype(dtype)
    figure = spec("heatmap", values, show_values=True)
    assert np.array_equal(np.isnan(table(figure)[2]), LATER)
    assert draw(figure).figure.contents[0].matrix.scale.high == pytest.approx(
        np.abs(SCORES[~LATER]).max(), rel=1e-3
    )
    assert "21 cells are taken to be masked" in said(figure, "note")
    assert "Some keys are masked." in printed(figure)


@pytest.mark.parametrize(
    ("row", "masked"),
    [
        ([-1e4, 8000, 3], []),
        ([-33000, 5, 3], []),
        ([-1e4, -2e4, -5e4], []),
        ([-1e9, 4e8, -2e8], []),
        ([-1e4, 9000, -3.4e38], [2]),
        ([-1e4, 1, -2e4, -np.inf], [0, 2, 3]),
        ([-np.inf, -np.inf], [0, 1]),
    ],
)
def test_a_large_score_is_no_sentinel(spec, row, masked):
    assert np.flatnonzero(np.isnan(table(spec("heatmap", [row]))[2])).tolist() == masked


def test_minus_infinity_may_be_inline_or_in_a_table(tmp_path):
    (tmp_path / "scores.csv").write_text("1.5,-inf\n-0.5,2.5\n")
    for source in ("weights: [[1.5, -.inf], [-0.5, 2.5]]", f"data: {tmp_path}/scores.csv"):
        np.testing.assert_equal(table(f"kind: heatmap\n{source}")[2], [[1.5, np.nan], [-0.5, 2.5]])


def test_heads_are_masked_before_they_are_pooled(spec):
    heads = [[[1, -1e9, -1e9]], [[3, 5, -1e9]]]
    np.testing.assert_equal(table(spec("heatmap", heads, head="max"))[2], [[3, 5, np.nan]])
    np.testing.assert_equal(table(spec("heatmap", heads, head="mean"))[2], [[2, np.nan, np.nan]])


def test_masked_scores_in_the_other_kinds(spec):
    scores = np.where(LATER, -np.inf, SCORES)
    assert {"H0", "H1"} <= by_owner(draw(spec("head-grid", [scores, scores])), Strokes).keys()
    assert shapes(draw(spec("shaded-text", scores, focus=2)))["token-3"].style.fill is None
    overlay = draw(spec("overlay", [[1, 2, 3, -1e9]]))
    (picture,) = by_owner(overlay, Picture)["weights"]
    red, green, blue = Image.open(io.BytesIO(picture.file)).getpixel((-1, -1))
    assert red == green == blue < 230
    assert "masked" in words(overlay)
    assert "do not add up" in said(spec("heatmap", scores, tokens=TOKENS, merge="words"), "error")


# The position of the queries


@pytest.mark.parametrize("first", [0, 2, 4])
@pytest.mark.parametrize("mask", ["causal", "k <= q"])
@pytest.mark.parametrize("values", [CAUSAL, np.where(LATER, -1e9, SCORES)])
def test_the_offset_that_hides_no_weight_is_taken(spec, values, mask, first):
    figure = spec("heatmap", values[first : first + 3], mask=mask)
    assert np.array_equal(np.isnan(table(figure)[2]), LATER[first : first + 3])
    assert f"assumed query_offset: {first}," in said(figure, "note")
    assert "did not use" not in said(figure, "note")


def test_tokens_and_all_heads_have_a_say_in_the_offset(spec):
    sink = np.eye(7)[[0, 0, 0]]
    figure = spec("heatmap", sink, mask="causal", keys=TOKENS, queries=TOKENS[4:])
    assert np.isnan(table(figure)[2]).sum() == 3
    assert "positions 4 to 6" in printed(figure)
    assert np.isnan(table(spec("heatmap", [sink, CAUSAL[4:]], mask="causal", head="mean"))[2]).sum() == 3


def test_an_offset_that_the_data_contradicts_is_a_warning(spec):
    assert "query_offset" in said(spec("heatmap", np.full((3, 7), 1 / 7), mask="causal"), "warning")
    assert "query_offset: 4" in said(spec("heatmap", CAUSAL[4:], mask="causal", query_offset=1), "warning")


def test_a_mask_that_hides_many_small_weights_is_noticed(spec):
    assert "hides weights of up to 0.003" in printed(
        spec("heatmap", np.full((300, 300), 1 / 300), mask="causal")
    )


@pytest.mark.parametrize("offset", [4, "end"])
@pytest.mark.parametrize(
    ("kind", "keys"),
    [("heatmap", {}), ("head-grid", {}), ("lines", {"view": "arcs"}), ("shaded-text", {"focus": "hums"})],
)
def test_query_offset_places_the_mask_and_names_the_queries(spec, kind, keys, offset):
    rows, _, values = table(spec(kind, CAUSAL[4:], tokens=TOKENS, mask="causal", query_offset=offset, **keys))
    assert rows == TOKENS[4:]
    assert np.array_equal(np.isnan(values), LATER[4:])


def test_query_offset_finds_the_focus_among_the_keys(spec):
    keys = {"tokens": TOKENS, "mask": "causal", "query_offset": "end", "focus": "hums"}
    assert table(spec("self-attention", CAUSAL[4:], **keys))[:2] == (["hums"], TOKENS[:6])
    assert "the query" in words(draw(spec("shaded-text", CAUSAL[4:], **keys)))


@pytest.mark.parametrize("mask", ["{causal: true, window: 3}", "0 <= q - k < 3"])
def test_query_offset_in_steps_and_in_the_kind_mask(mask):
    expected = [[0, 1, 1, 1, 0], [0, 0, 1, 1, 1]]
    steps = f"kind: steps\nlength: 2\nmemory: 5\nmask: {mask}\nquery_offset: end"
    assert np.isfinite(table(steps)[2]).tolist() == expected
    assert messages(steps) == []
    rows, _, allowed = table(f"kind: mask\nlength: 5\nmask: {mask}\nquery_offset: 3", "mask")
    assert (rows, allowed.tolist()) == (["3", "4"], expected)


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        ("heatmap\nweights: [[1, 0]]\nmask: causal\nquery_offset: 2", "at most 1"),
        ("heatmap\nweights: [[1, 0]]\nmask: causal\nquery_offset: -1", "from 0, or end"),
        ("heatmap\nweights: [[1], [1]]\nmask: causal\nquery_offset: end", "more queries than keys"),
        ("heatmap\nweights: [[1, 0]]\nquery_offset: 1", "there is no mask"),
        ("overlay\nweights: [1, 0, 0, 0]\nquery_offset: 1", 'takes no "query_offset"'),
        ("steps\nquery_offset: 0", 'does nothing without "mask"'),
        ("steps\nmask: causal\nquery_offset: end", "changes nothing"),
        ("mask\nlength: 4\nmask: causal\nquery_offset: end", "changes nothing"),
        ("mask\nlength: 4\nmask: causal\nquery_offset: 4", "at most 3"),
        ("heatmap\nweights: [[1, 0]]\ndrop: special", "no token is known to be special"),
        ("lines\nweights: [[1, 0]]\nmin_weight: -1", "changes nothing"),
    ],
)
def test_a_key_that_cannot_take_effect_gets_a_message(figure, expected):
    assert expected in " ".join(messages(f"kind: {figure}"))


# Padding and tokens


@pytest.mark.parametrize("token", ["<|image_pad|>", "<|vision_pad|>", "[PAD]"])
def test_a_token_that_gets_weight_is_not_padding(spec, token):
    figure = spec("heatmap", np.full((3, 16), 1 / 16), queries=["a", "red", "car"], keys=[token] * 16)
    assert table(figure)[2].shape == (3, 16)


def test_padding_is_judged_by_every_head_that_is_drawn(spec):
    figure = spec("heatmap", [[[1, 0]] * 2, [[0.5, 0.5]] * 2], tokens=["a", "[PAD]"], head="mean")
    assert table(figure)[1] == ["a", "[PAD]"]
    assert "[PAD] gets weight" in said(figure, "note")


def test_an_image_that_ends_a_causal_input_is_not_padding(spec):
    tokens = ["a", "b", *["<|image_pad|>"] * 5]
    assert table(spec("heatmap", CAUSAL, tokens=tokens))[1] == tokens


def test_padding_is_trimmed_from_masked_scores(spec):
    scores = [[0, -1, -1e4], [2, 1, -1e4], [1, 1, -1e4]]
    assert table(spec("heatmap", scores, tokens=["a", "b", "[PAD]"]))[2].tolist() == [[0, -1], [2, 1]]


def test_drop_special_takes_chat_tokens_and_leaves_text(spec):
    tokens = ["<think>", "think", "</think>", "<tool_call>", "<div>", "</tool_call>", "[1]"]
    assert table(spec("heatmap", CAUSAL, tokens=tokens, drop="special"))[1] == ["think", "<div>", "[1]"]


def test_tokens_may_number_what_a_crop_by_index_keeps(spec):
    middle, start = [{"index": 2}, {"index": 4}], [{"index": 0}, {"index": 2}]
    keys = {"tokens": ["Ġa", "Ġb", "c"], "crop": {"query": middle, "key": middle}}
    rows, columns, values = table(spec("heatmap", CAUSAL, **keys))
    assert rows == columns == ["a", "b", "c"]
    assert values == pytest.approx(CAUSAL[2:5, 2:5])
    _, columns, values = table(spec("heatmap", CAUSAL, merge="words", **keys))
    assert (columns, values[0].tolist()) == (["a", "bc"], [pytest.approx(1 / 3), 0])
    assert table(spec("heatmap", CAUSAL, keys=[*"xyz"], crop={"key": middle}))[1] == [*"xyz"]
    apart = spec("heatmap", CAUSAL, tokens=[*"xyz"], crop={"query": middle, "key": start})
    assert "give queries and keys apart" in said(apart, "error")


# Patches


def peak_at(place, n_keys):
    return np.eye(1, n_keys, place) / 2 + 0.5 / n_keys


def peak_of(spec):
    values = table(spec)[2]
    return values.shape, divmod(int(values.argmax()), values.shape[1])


def test_text_may_follow_the_patches(spec):
    row = peak_at(35 + 6 * 24 + 17, 624)
    figure = spec("overlay", row, (336, 336), prefix_tokens=35, patches=[24, 24])
    assert peak_of(figure) == ((24, 24), (6, 17))
    assert "Left out: 48 tokens" in printed(figure)
    assert "give prefix_tokens" in said(spec("overlay", row, (336, 336), patches=[24, 24]), "error")
    assert "give prefix_tokens" in said(spec("overlay", peak_at(0, 23), patches=[4, 4]), "warning")


def test_the_tokens_of_an_image_place_its_patches(spec):
    row, tokens = peak_at(3 + 5, 11), ["a", "b", "c", *["<|image_pad|>"] * 6, "d", "e"]
    assert peak_of(spec("overlay", row, (30, 20), keys=tokens)) == ((2, 3), (1, 2))
    assert "prefix_tokens: 3" in said(
        spec("overlay", row, keys=tokens, patches=[2, 3], prefix_tokens=5), "error"
    )
    assert '"d" is drawn' in said(
        spec("overlay", row, keys=tokens, patches=[2, 4], prefix_tokens=3), "warning"
    )


def test_left_padding_counts_among_the_prefix_tokens(spec):
    figure = spec("overlay", [[0, 0.1, 0.5, 0.1, 0.1, 0.1, 0.05, 0.05]], keys=["<pad>", *"abcdefg"])
    assert peak_of(f"{figure}\nprefix_tokens: 2\npatches: [2, 2]") == ((2, 2), (0, 0))


@pytest.mark.parametrize(
    ("n_keys", "image", "shape"),
    [
        (145, (256, 144), (9, 16)),
        (20, (80, 64), (4, 5)),
        (129, (128, 256), (16, 8)),
        (197, (230, 220), (14, 14)),
    ],
)
def test_the_grid_follows_the_shape_of_the_image(spec, n_keys, image, shape):
    assert table(spec("overlay", peak_at(9, n_keys), image))[2].shape == shape


def test_a_grid_that_the_image_contradicts_is_a_warning(spec):
    assert "[14, 14] if the model" in said(spec("overlay", peak_at(9, 197), (640, 480)), "warning")
    assert draw(spec("overlay", peak_at(9, 197), (640, 480), patches=[14, 14]))
    assert "patches: [9, 16]" in said(
        spec("overlay", peak_at(9, 144), (256, 144), patches=[16, 9]), "warning"
    )


def test_the_query_of_an_overlay_may_be_text(spec):
    keys = {"prefix_tokens": 1, "patches": [2, 2]}
    assert "add focus" in said(spec("overlay", CAUSAL, **keys), "error")
    assert "focus" not in shapes(draw(spec("overlay", CAUSAL, focus=6, **keys)))
    assert "focus" in shapes(draw(spec("overlay", CAUSAL, focus=4, **keys)))


@pytest.mark.parametrize("prefix", [8, 9, 16, 17])
def test_many_registers_before_the_patches_are_only_a_note(spec, prefix):
    figure = spec("overlay", peak_at(prefix + 6, prefix + 16), patches=[4, 4])
    assert f"assumed prefix_tokens: {prefix}" in said(figure, "note")
    assert not said(figure, "warning")
