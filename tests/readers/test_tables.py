import csv
import io
import itertools

import numpy as np
import pytest

from attnfig.data.stored_tokens import read_token_file

VALUES = [[1, 0, 0, 0], [0.25, 0.75, 0, 0], [0.5, 0.125, 0.375, 0], [0.1, 0.2, 0.3, 0.4]]
LABELS = [
    ["[CLS]", "the", "café", "the"],
    ["##ing", "#", "##s", "x"],
    ["#", "1", "a", "##b"],
    ["1", "+", "1", "2"],
    ["2024", "007", "12", "5"],
    ["pi", "is", "3.14", "nan"],
    [",", ";", '"', " the"],
    ["a\nb", "|", "\t", " "],
    ["the", "sum", "in", "total"],
]


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return tmp_path / "t.csv"

    return write


def sheet(labels, header=True, index=True, separator=",", point=".", corner=("",)):
    rows = [[str(value).replace(".", point) for value in row] for row in VALUES]
    if index:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    if header:
        rows.insert(0, [*(corner if index else ()), *labels])
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read(opened, path):
    data = opened(path)
    return data.read(None, None, 0).tolist(), data.tokens(0)


@pytest.mark.parametrize("labels", LABELS, ids=repr)
def test_every_layout_gives_the_same(labels, opened, table):
    for header, index, separator, point in itertools.product((True, False), (True, False), ",;\t", ".,"):
        text = sheet(labels, header, index, separator, point)
        tokens = labels if header or index else None
        assert read(opened, table(text)) == (VALUES, (tokens, tokens)), text


@pytest.mark.parametrize("corner", [(), ("token",), ("query\\key",)])
@pytest.mark.parametrize("labels", LABELS[:6], ids=repr)
def test_any_corner(labels, corner, opened, table):
    assert read(opened, table(sheet(labels, corner=corner))) == (VALUES, (labels, labels))


@pytest.mark.parametrize(("header", "index"), [(True, True), (True, False), (False, True)])
def test_positions_are_neither_weights_nor_tokens(header, index, opened, table):
    assert read(opened, table(sheet(["0", "1", "2", "3"], header, index))) == (VALUES, (None, None))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding, opened, table):
    assert read(opened, table(sheet(LABELS[0]), encoding)) == (VALUES, (LABELS[0], LABELS[0]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-16", "utf-32"])
@pytest.mark.parametrize("first", ["кот", "▁the", "一个", "注意力", "Ġa", "Āb", "🙂"])
def test_text_may_begin_in_any_script(first, encoding, opened, table):
    tokens = [first, "猫"]
    assert opened(table(f"{first},猫\n0.5,0.5\n0.2,0.8\n", encoding)).tokens(0) == (tokens, tokens)
    assert read_token_file(table("\n".join(tokens), encoding), None) == tokens


@pytest.mark.parametrize("has_labels", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "Attention of layer 3,,,,\n,,,,\n" + text,
        lambda text: "Layer,3\n" + text,
        lambda text: "# made by hand, on Monday\n" + text + "# the end\n",
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: text.replace("\r\n", "\r\r\n\n"),
        lambda text: text.replace("\r\n", ",,\r"),
        lambda text: text.replace(",", ", "),
        lambda text: "".join(f",{line}\n" for line in text.splitlines()),
        lambda text: text.replace("0.25", "25%").replace("0.125", "1.25E-01"),
    ],
)
def test_what_spreadsheets_add(change, has_labels, opened, table):
    tokens = LABELS[0] if has_labels else None
    text = change(sheet(LABELS[0], has_labels, has_labels))
    assert read(opened, table(text)) == (VALUES, (tokens, tokens))


def test_totals_are_left_out(opened, table):
    text = ",a,b,Sum\nc,0.25,0.75,1\nd,0.5,0.5,1\nTotal,0.75,1.25,2\n"
    assert read(opened, table(text)) == ([[0.25, 0.75], [0.5, 0.5]], (["c", "d"], ["a", "b"]))
    assert "totals" in opened.notes[0]


def test_a_table_that_ends_early_is_noted(opened, table):
    assert opened(table(",a,b,c\na,1,0,0\nb,0.5,0.5,0\n")).shape == (2, 3)
    assert "only 2 of its tokens" in opened.notes[0]


def test_a_markdown_table(opened, table):
    text = "```\n| |a|b|\n|---|---|---|\n|a|1|0|\n|b|0.5|0.5|\n```\n"
    assert read(opened, table(text)) == ([[1, 0], [0.5, 0.5]], (["a", "b"], ["a", "b"]))


def test_columns_that_pandas_renamed(opened, table):
    assert opened(table(",a,a.1\na,1,0\na,0.5,0.5\n")).tokens(0) == (["a", "a"], ["a", "a"])


@pytest.mark.parametrize(
    ("corner", "labels"),
    [("Unnamed: 0", LABELS[0]), ("index", LABELS[0]), ("Unnamed: 0", LABELS[3]), ("Unnamed: 0", "0123")],
)
def test_row_numbers_that_pandas_added(corner, labels, opened, table):
    lines = sheet(labels, corner=(corner,)).splitlines()
    text = "\n".join(f"{number},{line}" for number, line in zip(["", *range(4)], lines, strict=True))
    tokens = None if labels == "0123" else labels
    assert read(opened, table(text)) == (VALUES, (tokens, tokens))
    assert "row numbers" in opened.notes[0]


@pytest.mark.parametrize("header", ["i,j,value", ",,0", "level_0,level_1,0"])
@pytest.mark.parametrize("labels", ["0123", "abcd"])
def test_a_weight_to_a_row_is_told_by_its_shape(header, labels, opened, table):
    rows = [f"{labels[q]},{labels[k]},{VALUES[q][k]}" for q in range(4) for k in range(q + 1)]
    assert "one weight to a row" in opened.refusal(table("\n".join([header, *rows])))


def test_a_tall_matrix_with_repeats_is_a_matrix(opened, table):
    values = [[0, 0, 1], [0, 0, 1], [0, 0.5, 0.5], [0, 1, 0], [0, 1, 0], [1, 0, 0], [1, 0, 0]]
    assert read(opened, table("\n".join(",".join(map(str, row)) for row in values)))[0] == values


@pytest.mark.parametrize("show", [str, repr])
def test_a_printed_array_is_named(show, opened, table):
    assert "as Python prints it" in opened.refusal(table(show(np.array(VALUES))))


def test_any_white_space_may_pad_a_whole_number(opened, table):
    assert read(opened, table("\x1d1,0\n0.5,0.5"))[0] == [[1, 0], [0.5, 0.5]]


def test_a_bare_quotation_mark_is_a_token(opened, table):
    assert opened(table('\ta\t"\na\t1\t0\n"\t0.5\t0.5\n')).tokens(0) == (["a", '"'], ["a", '"'])


def test_savetxt(opened, tmp_path):
    path = tmp_path / "t.txt"
    np.savetxt(path, VALUES, header="layer 3 head 10")
    assert read(opened, path) == (VALUES, (None, None))
    assert opened(path).named_tokens("comment", 0, None) == ["layer", "3", "head", "10"]
    np.savetxt(path, VALUES, delimiter=",", header="a,##b,c,d")
    assert read(opened, path) == (VALUES, (["a", "##b", "c", "d"],) * 2)
    np.savetxt(path, np.eye(3), fmt="%d")
    assert read(opened, path) == (np.eye(3).tolist(), (None, None))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (",a,b\na,0.5,0.5\nb,0.5", 3, "cut off"),
        (",a,b\na,0.5,0.5\nb,,0.5", 3, "row 1, column 0 is empty"),
        (",0.5,0.5\n0.2,0.3,0.5\n0.2,0.3,0.5", 1, "row 0, column 0 is empty"),
        ("0.5,0.5\n0.5,NaN", 2, '"NaN"'),
        ("0.5,x,0.2\n0.5,0.3,0.2\n0.5,0.3,0.2", 1, '"x"'),
        ("a,0.5,x\nb,0.5,0.5\nc,0.5,0.5", 1, '"x"'),
        ("a,NA,NA\nb,0.5,0.5\nc,0.5,0.5", 1, '"NA"'),
        (",a,b\na,#DIV/0!,#DIV/0!\nb,0.5,0.5", 2, '"#DIV/0!"'),
        ("nan,nan\n0.5,0.5\n0.5,0.5", 1, '"nan"'),
        ("0,25,0,75\n0,5,0,5", 1, "semicolons"),
        ("0.5;1,234\n0.5;0.5", 1, "thousands"),
        ("0,1\n0.5,0.5\n0.5,0.5", 1, "header of positions or a row of weights"),
        ("a,,,b\n0.2,0.3,0.5\n0.2,0.3,0.5", 1, "needs quotes"),
        ("a,b,c\n0.2,0.3,0.4,0.1\n0.2,0.3,0.4,0.1", 1, "3 labels for 4 columns"),
        ("query,key,weight\na,b,0.5\na,a,0.5", 1, "one weight to a row"),
        (",a,b,note\na,0.5,0.5,ok\nb,0.5,0.5,ok", 2, "column 4 of the table holds text"),
        ("head,pos,a,b\n0,0,0.5,0.5\n0,1,0.1,0.9\n0,2,1,0", 1, "column 2 of the table counts the rows"),
    ],
)
def test_what_is_unclear_is_named(text, line, cause, opened, table):
    message = opened.refusal(table(text))
    assert f"t.csv:{line}:" in message
    assert cause in message
