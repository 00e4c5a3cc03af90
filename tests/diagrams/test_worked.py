"""matmul, embedding and kv-cache."""

import json
import math

import numpy as np
import pytest

from attnfig.layout.palette import masked_fill
from attnfig.scene import Grid, Shape, Text
from attnfig.themes import Theme
from attnfig.themes.color import contrast
from tests.support.figures import ROOT, by_owner, draw, messages, output, parts, shapes, words

EXAMPLES = ROOT / "specs" / "computed"
PRODUCT = "kind: matmul\nA: [[1, 2], [3, 4]]\nB: [[5, 6, 7], [8, 9, 10]]\n"


def tables(spec, *overrides):
    return json.loads(output(draw(spec, *overrides), "numbers"))


def numbers(spec, *overrides):
    return {id: np.array(table["values"], float) for id, table in tables(spec, *overrides).items()}


def worked_out(drawn):
    """The numbers in each matrix of the sums, from left to right."""
    boxes = sorted((shape.box.left, id) for id, shape in shapes(drawn).items() if id.startswith("sum "))
    return [[int(t.plain()) for t in parts(drawn, Text, id) if t.plain().isdigit()] for _, id in boxes]


def test_a_product_has_its_table():
    assert numbers(EXAMPLES / "matmul.yaml")["product"][0] == pytest.approx([1.3, 1.4])


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        (["row=1", "column=2"], [[3], [7], [4], [10], [61]]),
        (["view=rows", "row=1"], [[3], [5, 6, 7], [4], [8, 9, 10], [47, 54, 61]]),
        (["view=columns", "column=1"], [[6], [1, 3], [9], [2, 4], [24, 54]]),
    ],
)
def test_each_view_writes_out_a_true_sum(overrides, expected):
    assert worked_out(draw(PRODUCT, *overrides)) == expected


def test_the_embedding_is_a_lookup_plus_positions():
    found = tables(EXAMPLES / "embedding.yaml")
    values, vocabulary = numbers(EXAMPLES / "embedding.yaml"), found["E"]["rows"]
    assert [vocabulary[int(id)] for (id,) in values["ids"]] == ["They", "go", "to", "gym", "everyday"]
    np.testing.assert_allclose(values["one-hot"] @ values["E"], values["embeddings"])
    assert values["encoding"][3] == pytest.approx([math.sin(3), math.cos(3), math.sin(0.03), math.cos(0.03)])
    np.testing.assert_allclose(values["X"], values["embeddings"] + values["encoding"])


def test_the_batch_is_padded_and_stacked():
    found = tables(EXAMPLES / "embedding.yaml")
    assert found["batch/0"]["rows"][-1] == "[PAD]" and found["batch/2"]["rows"][-1] == "table"
    assert found["batch/0"]["values"][:5] == found["X"]["values"]
    assert "3×6×4" in [word.replace(" ", "") for word in words(draw(EXAMPLES / "embedding.yaml"))]


def test_the_way_back_is_a_softmax_over_the_vocabulary():
    spec = "kind: embedding\nsentences: a b\nE: [[1, 0], [0, 1]]\nvector: [0, 1]"
    assert numbers(spec)["probabilities"][0] == pytest.approx([1 / (1 + math.e), math.e / (1 + math.e)])
    assert "probabilities" not in numbers(EXAMPLES / "embedding.yaml")
    assert numbers(EXAMPLES / "embedding.yaml", "unembed=true")["probabilities"].sum() == pytest.approx(1)


def test_text_is_split_into_words_and_punctuation():
    found = tables('kind: embedding\nsentences: ["It isn\'t $5, is it?"]')
    assert found["X"]["rows"] == ["It", "isn't", "$", "5", ",", "is", "it", "?"]


def test_a_step_with_the_cache_gives_the_last_rows_of_causal_attention():
    keys = "Q: [[1, 0], [0, 2], [1, 2]]\nK: [[1, 0], [0, 2], [1, 1]]\nV: [[1, 0], [0, 3], [2, 1]]\n"
    whole = numbers(f"kind: steps\nmask: causal\n{keys}")
    for cached in range(3):
        step = numbers(f"kind: kv-cache\ncached: {cached}\n{keys}")
        np.testing.assert_allclose(step["weights"], whole["weights"][cached:])
        np.testing.assert_allclose(step["output"], whole["output"][cached:])


def test_cached_and_new_entries_differ_in_color():
    drawn = draw(EXAMPLES / "kv-cache.yaml")
    grids = {id: grid for id, (grid,) in by_owner(drawn, Grid).items()}
    assert list(grids["K"].cells) == [0, 0, 0, 0, 1] * 4
    assert list(grids["V"].cells) == [0] * 16 + [1] * 4


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("kind: matmul\nA: [[1, 2]]\nB: [[1, 2]]", "A is 1 x 2 and B is 1 x 2"),
        ("kind: matmul\nA: [[1, 2]]\nB: [5, 6]", "for a column write [[5], [6]]"),
        (PRODUCT + "tokens: [a, b, c]", "there are 3 tokens and A is 2 x 2"),
        (PRODUCT + "tokens: [a]", "there is 1 token and A is 2 x 2"),
        (PRODUCT + "row: 2", "the product has no row 2"),
        (PRODUCT + "view: rows\ncolumn: 0", "no meaning in the view rows"),
        ("kind: embedding\nsentences: a b\nE: [[1]]", "the vocabulary has 2 tokens and E is 1 x 1"),
        ("kind: embedding\nsentences: a b\nvocabulary: [a, c]", '"b" is not in the vocabulary'),
        ("kind: embedding\nsentences: a\nvocabulary: [a, a]", "twice"),
        ("kind: embedding\nsentences: [a, a a]\nvocabulary: [a]", "no token to pad with"),
        ("kind: embedding\nsentences: a b\nP: [[1]]", "P is 1 x 1 and a sentence has 2 tokens"),
        ("kind: embedding\nsentences: [' ']", "this sentence is empty"),
        ("kind: embedding\nsentences: a\nshow: batch", "give several sentences"),
        ("kind: kv-cache\ntokens: [a, b]\ncached: 2", "none is new"),
        ("kind: kv-cache\nlength: 4\nQ: [[1], [2]]", "Q is 2 x 1 and length is 4"),
    ],
)
def test_bad_input_is_refused(spec, expected):
    assert expected in messages(spec)[0]


def cell_colors(drawn, id):
    (grid,) = parts(drawn, Grid, id)
    return [grid.palette[cell] for cell in grid.cells]


def test_a_sum_repeats_its_inputs_as_given_and_names_its_tokens():
    printed = words(draw("kind: matmul\nA: [[0.125, 0.004]]\nB: [[1], [2]]\ntokens: [a, b]\nview: rows"))
    assert [printed.count(text) for text in ("0.125", "0.004", "b")] == [2, 2, 3]


def test_many_new_tokens_keep_the_steps_of_their_mask():
    drawn = draw("kind: kv-cache\nlength: 80\ncached: 40")
    labels = [text.plain() for text in parts(drawn, Text, "weights")]
    assert {"39", "40", "41", "42", "78", "79"} <= set(labels)
    assert cell_colors(drawn, "weights").count(masked_fill([], Theme()).hex) > 10


def test_new_entries_and_padding_stand_out_in_gray():
    drawn = draw(EXAMPLES / "kv-cache.yaml", "theme=print")
    assert all(contrast(*cell_colors(drawn, id)[::19]) > 1.5 for id in "KV")
    assert "cached" in words(drawn) and "cached keys" not in words(drawn)
    ids = cell_colors(draw("kind: embedding\nsentences: [a b, a]\ntheme: print"), "batch-ids")
    assert contrast(ids[0], ids[-1]) > 1.5


def test_x_has_the_hue_of_an_embedding_only_where_that_is_the_subject():
    specs = ("kind: embedding\nsentences: a b", "kind: steps\nview: numbers")
    assert [shapes(draw(spec))["X"].style.stroke for spec in specs] == [
        *map(Theme().edge, ("embedding", "block"))
    ]


def test_in_colors_the_picked_rows_are_outlined_and_the_bar_says_probability():
    drawn = draw(EXAMPLES / "embedding-back.yaml")
    box = shapes(drawn)["E"].box
    outlines = [shape.box for shape in parts(drawn, Shape, "E") if not shape.id]
    rows = [[round((y - box.top) / box.height * 6) for y in (b.top, b.bottom)] for b in outlines]
    assert rows == [[0, 1], [4, 6]]
    assert "probability" in words(drawn) and "weight" not in words(drawn)
