"""Tables with one weight to a row, and pivots with empty cells."""

import csv
import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

import attnfig
from tests.support.figures import draw, words

NAN = np.nan
CAUSAL = np.array([[1, NAN, NAN], [0.25, 0.75, NAN], [0.5, 0.125, 0.375]])
PAIRS = [[q, k, float(CAUSAL[q, k])] for q in range(3) for k in range(q + 1)]
COLUMNS = {"query": "q", "key": "k", "weight": "w"}


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, separator=","):
        with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
        return tmp_path / "t.csv"

    return write


def table(source, columns=COLUMNS, data=(), **keys):
    data = {"file": source, "columns": columns, **dict(data)}
    found = attnfig.figure(kind="heatmap", strict=True, data=data, **keys).numbers()["weights"]
    return found["rows"], found["columns"], np.array(found["values"], float)


def refusal(*arguments, **keys):
    with pytest.raises(attnfig.Error) as raised:
        table(*arguments, **keys)
    return str(raised.value)


def forms(names, rows, sheet):
    for separator in ",;\t":
        yield (path := sheet(names, *rows, separator=separator))
    records = [dict(zip(names, row, strict=True)) for row in rows]
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    nested = {name: dict(enumerate(cells)) for name, cells in columns.items()}
    split = {"columns": names, "index": list(range(len(rows))), "data": rows}
    for value in (
        records,
        {"edges": records, "model": "x"},
        dict(enumerate(records)),
        columns,
        nested,
        split,
    ):
        path.with_suffix(".json").write_text(json.dumps(value))
        yield from (value, path.with_suffix(".json"))
    np.savez(path.with_suffix(".npz"), **columns)
    yield path.with_suffix(".npz")
    yield SimpleNamespace(columns=names, to_numpy=lambda: np.array(rows, object))


@pytest.mark.parametrize("labels", [[0, 1, 2], ["the", ",", "null"], ["1", "+", '"']])
def test_every_form_gives_one_map_with_the_absent_pairs_masked(labels, sheet):
    rows = [[labels[q], labels[k], w] for q, k, w in PAIRS]
    for source in forms(list("qkw"), rows, sheet):
        queries, keys, values = table(source)
        assert queries == keys == list(map(str, labels)), source
        np.testing.assert_equal(values, CAUSAL)


@pytest.mark.parametrize(
    "header", [["q", "k", "weight"], ["", "", "0"], ["query pos", "key pos", "attn"], ["a", "b", "c"], None]
)
def test_the_hint_gives_columns_that_work(header, sheet):
    path = sheet(*[header] * bool(header), *[[q, k, 0.1 * q + k] for q in range(3) for k in range(3)])
    columns = yaml.safe_load(re.search(r"columns: (\{.*?\})", refusal(path, None))[1])
    np.testing.assert_allclose(table(path, columns)[2], 0.1 * np.arange(3)[:, None] + np.arange(3))


def test_the_columns_may_come_in_any_order_and_be_padded(tmp_path):
    (tmp_path / "t.csv").write_text("# By hand\nw, k, q\n1, a, a\n0.25, a, b\n0.75, b, b\n")
    queries, keys, values = table(tmp_path / "t.csv", clean=False)
    assert queries == keys == ["a", "b"]
    np.testing.assert_equal(values, CAUSAL[:2, :2])


def test_a_pair_given_twice_is_named_with_its_lines(sheet):
    message = refusal(sheet(list("qkw"), *PAIRS, [1, 0, 0.3]))
    assert 'the pair query "1", key "0" is given twice, in lines 3 and 8' in message
    records = [{"q": 0, "k": 0, "w": 1, "head": head} for head in (0, 1)]
    assert re.search("rows 0 and 1.*differ in head", refusal(records), re.S)


def test_a_token_that_repeats_needs_positions_and_keeps_its_text(sheet):
    text = ["the", "cat", "the"]
    path = sheet(["q", "k", "w", "q_token", "k_token"], *[[q, k, w, text[q], text[k]] for q, k, w in PAIRS])
    assert "columns of positions" in refusal(path, COLUMNS | {"query": "q_token", "key": "k_token"})
    assert "query: q, key: k, weight: w" in refusal(path, None)
    queries, keys, values = table(path)
    assert queries == keys == text
    np.testing.assert_equal(values, CAUSAL)


def test_layers_and_heads_keep_their_numbers_and_their_own_pairs(sheet):
    rows = [[5, 7, *pair] for pair in PAIRS] + [[5, 2, 2, 1, 1.0], [3, 2, 0, 0, 1.0]]
    path, columns = sheet(list("lhqkw"), *rows), COLUMNS | {"layer": "l", "head": "h"}
    np.testing.assert_equal(table(path, columns, layer=5, head=7)[2], CAUSAL)
    assert np.argwhere(~np.isnan(table(path, columns, layer=5, head=2)[2])).tolist() == [[2, 1]]
    assert table(path, columns, layer=5, head="mean")[2][2].tolist() == [0.25, 0.5625, 0.1875]
    spec = {"kind": "heatmap", "data": {"file": str(path), "columns": columns}, "layer": 5}
    assert "counts as 0" in " ".join(words(draw(spec | {"head": "mean"})))
    assert "counts as 0" not in " ".join(words(draw(spec | {"head": 2})))
    assert "no weights for layer 3, head 7" in refusal(path, columns, layer=3, head=7)


def test_tokens_come_from_the_spec_or_from_beside_the_table():
    edges = [{"q": 2, "k": 0, "w": 0.9}, {"q": 1, "k": 1, "w": 0.5}]
    assert table(edges, tokens=list("abc"))[:2] == (list("abc"),) * 2
    assert "4 tokens for 3 rows" in refusal(edges, tokens=list("abcd"))
    source = {
        "tokens": list("abc"),
        "run": [dict(zip("qkw", pair, strict=True)) for pair in PAIRS],
        "b": edges,
    }
    assert "2 tables" in refusal(source)
    assert table(source, data={"array": "run"})[:2] == (list("abc"),) * 2


def test_an_empty_weight_is_an_absent_pair(sheet):
    rows = [[q, k, "" if k > q else CAUSAL[q, k]] for k in range(3) for q in range(3)]
    np.testing.assert_equal(table(sheet(list("qkw"), *rows))[2], CAUSAL)
    assert "one weight to a row" in refusal(sheet(list("qkw"), *rows), None)


@pytest.mark.parametrize(
    ("rows", "columns", "data", "cause"),
    [
        (PAIRS, {"weight": "ww"}, {}, 'no column "ww"'),
        (PAIRS, {"key": "q"}, {}, 'the column "q" is named twice'),
        (PAIRS, {}, {"axes": ["query", "key"]}, "remove axes"),
        (PAIRS, {}, {"array": "a"}, "remove `array`"),
        ([], {}, {}, "no rows"),
        ([*PAIRS, [0, 1, "high"]], {}, {}, 'the weight in line 8 is "high"'),
        ([*PAIRS, [0, 1, "inf"]], {}, {}, 'the weight in line 8 is "inf"'),
        ([*PAIRS, ["", 1, 0.5]], {}, {}, "the query in line 8 is empty"),
        ([*PAIRS, [0, 1]], {}, {}, "t.csv:8:1: error: this row has 2 cells"),
        ([[10**8, 10**8, 1]], {}, {}, "over the limit"),
    ],
)
def test_a_bad_table_is_refused(rows, columns, data, cause, sheet):
    assert cause in refusal(sheet(list("qkw"), *rows), COLUMNS | columns, data)


@pytest.mark.parametrize("labels", ["abc", "012"])
@pytest.mark.parametrize("values", [CAUSAL, CAUSAL.T[::-1, ::-1] / 2, np.where(np.eye(3), 0.5, NAN)])
def test_a_pivots_empty_cells_are_masked(labels, values, sheet):
    cells = [[None if np.isnan(cell) else cell for cell in row] for row in values.tolist()]
    path = sheet(["q", *labels], *[[label, *row] for label, row in zip(labels, cells, strict=True)])
    frame = SimpleNamespace(columns=list(labels), index=list(labels), to_numpy=lambda: values)
    for source in (path, frame, {"columns": list(labels), "index": list(labels), "data": cells}):
        queries, keys, found = table(source, None)
        assert queries == keys == list(labels)
        np.testing.assert_equal(found, values)
    assert "NaN in the weights" in refusal(values, None)


@pytest.mark.parametrize("picks", [{"layer": 1, "head": 0}, {"layer": -1, "head": -2}, {"head": "L1/H0"}])
def test_a_head_is_masked_where_it_alone_lacks_a_pair(sheet, picks):
    full = [
        [layer, head, q, k, 1 / 3] for layer, head in ((0, 0), (0, 1), (1, 1)) for q, k in np.ndindex(3, 3)
    ]
    file = sheet(["l", "h", "q", "k", "w"], *full, *([1, 0, *pair] for pair in PAIRS))
    data = {"file": file, "columns": {**COLUMNS, "layer": "l", "head": "h"}}
    values = attnfig.figure(kind="heatmap", data=data, **picks).numbers()["weights"]["values"]
    assert values[0] == [1, None, None]
