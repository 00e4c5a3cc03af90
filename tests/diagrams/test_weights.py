"""The numbers of the kinds that draw real weights, and that the pictures show those numbers."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from attnfig.layout.palette import N_SHADES, palette_of
from attnfig.scene import Grid, Strokes, leaves
from attnfig.themes import Theme
from tests.support import pdfs
from tests.support.figures import ROOT, attempt, by_owner, draw, messages, output, parts, shapes, texts, words
from tests.support.tools import need

DATA = ROOT / "specs/data"
SPECS = ROOT / "specs/weights"
EXPECTED = json.loads((ROOT / "tests/data/expected.json").read_text("utf-8"))
BERT = f"data: {DATA}/bert_bank.npz\n"
HEAD = f"{BERT}layer: 3\nhead: 10\n"
RAW = np.load(DATA / "bert_bank.npz")["attention"].astype(float)
ENGINES = [
    "embedded",
    pytest.param("typst", marks=pytest.mark.needs("cetz")),
    *(pytest.param(name, marks=pytest.mark.needs(name)) for name in ("pdflatex", "xelatex", "lualatex")),
]


def numbers(spec, *overrides):
    return json.loads(output(draw(spec, *overrides), "numbers"))


def table(spec, *overrides):
    found = numbers(spec, *overrides)["weights"]
    return found["rows"], found["columns"], np.array(found["values"], float)


def errors(spec):
    return [message for message in messages(spec) if ": note: " not in message]


def remarks(drawn):
    return " ".join(words(drawn))


SPOTS = [
    (name, spot)
    for name, entry in EXPECTED.items()
    if isinstance(entry, dict)
    for spot in entry.get("spots", [])
]
SOURCES = {
    "bert_l0h0_qkv.npz": "array: weights",
    "t5_en_fr_cross.json": "layer_numbers: [2, 3, 4, 5]",
    "vit_cls_last_layer.npy": "axes: [head, key]",
}


@pytest.mark.parametrize(("name", "spot"), SPOTS)
def test_numbers_match_every_spot_value(name, spot):
    keys = (
        ["head"]
        if name.startswith("vit")
        else []
        if name.endswith((".csv", "qkv.npz"))
        else ["layer", "head"]
    )
    spec = f"kind: heatmap\nclean: false\ndata: {{file: {DATA / name}, {SOURCES.get(name, '')}}}"
    if "zh" in name:
        need("cjk")
    rows, columns, values = table(spec, *(f"{key}={spot[key]}" for key in keys))
    query, key = spot.get("query_index", 0), spot["key_index"]
    assert values[query, key] == pytest.approx(spot["weight"], abs=EXPECTED[name]["abs_tol"])
    if not rows[0].isdecimal():
        assert (rows[query], columns[key]) == (spot["query_token"], spot["key_token"])


def cell_colors(drawn, engine, shape):
    box, scale = shapes(drawn)["weights"].box, drawn.scene.unit * 300 / 72
    image = pdfs.image(output(drawn, "png", engine)).convert("RGB")
    xs = [(box.left + (n + 0.2) * box.width / shape[1]) * scale for n in range(shape[1])]
    ys = [(box.top + (n + 0.2) * box.height / shape[0]) * scale for n in range(shape[0])]
    return np.array([[image.getpixel((int(x), int(y))) for x in xs] for y in ys])


@pytest.mark.parametrize("engine", ENGINES[:3])
@pytest.mark.parametrize("transpose", [False, True])
def test_the_picture_shows_each_weight_in_its_own_cell(engine, transpose):
    drawn = draw(f"kind: heatmap\n{HEAD}transpose: {transpose}")
    scale = drawn.figure.contents[0].matrix.scale
    ramp = np.array([list(bytes.fromhex(c[1:])) for c in palette_of(scale, Theme())[:N_SHADES]])
    colors = cell_colors(drawn, engine, (11, 11))
    read = np.abs(colors[:, :, None] - ramp).sum(-1).argmin(-1) / (len(ramp) - 1) * RAW[3, 10].max()
    assert read == pytest.approx(RAW[3, 10].T if transpose else RAW[3, 10], abs=0.01)
    left = min(texts(drawn), key=lambda text: text.box.left)
    assert left.plain() == ("Key" if transpose else "Query")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_large_map_has_sharp_cells_and_thinned_labels(tmp_path, engine):
    board = np.kron(np.indices((256, 256)).sum(0) % 2, np.ones((2, 2))) / 256
    board[:8, 8:16] = 0
    np.save(tmp_path / "big.npy", board)
    drawn = draw(f"kind: heatmap\ndata: {tmp_path}/big.npy")
    assert 10 < len(texts(drawn)) < 100
    box, zoom = shapes(drawn)["weights"].box, 1500 / 72 * drawn.scene.unit
    image = np.array(pdfs.image(output(drawn, "png", engine, 1500)).convert("L"))
    step = box.width / 512 * zoom
    top, left = box.top * zoom, box.left * zoom
    inner = image[
        int(top + 20 * step) : int(top + 100 * step), int(left + 20 * step) : int(left + 100 * step)
    ]
    assert ((inner > 80) & (inner < 220)).mean() < 0.2
    assert 0.35 < (inner <= 80).mean() < 0.6
    assert (
        image[int(top + 2 * step) : int(top + 7 * step), int(left + 9 * step) : int(left + 15 * step)].min()
        > 220
    )


def test_a_png_loses_no_column_that_is_finer_than_its_pixels(tmp_path):
    values = np.zeros((1024, 1024))
    values[:, 40:1000:23] = 1
    np.save(tmp_path / "big.npy", values)
    drawn = draw(f"kind: heatmap\ndata: {tmp_path}/big.npy\nwidth: 8cm")
    box, zoom = shapes(drawn)["weights"].box, 300 / 72 * drawn.scene.unit
    row = np.array(pdfs.image(output(drawn, "png")).convert("L"))[int(box.center.y * zoom)]
    row = row[int(box.left * zoom) + 6 : int(box.right * zoom) - 6]
    is_marked = row < row.max() - 4
    assert (is_marked[1:] & ~is_marked[:-1]).sum() == 42


@pytest.mark.needs("pdflatex")
def test_a_large_map_goes_to_an_assets_folder_that_a_paper_can_load(cli):
    np.save("big.npy", np.eye(100))
    Path("my map.yaml").write_text("kind: heatmap\ndata: big.npy")
    refusal = cli("emit", "my map.yaml", "-f", "tikz")
    assert (refusal.exit_code, refusal.stdout) == (1, "")
    assert "attnfig build" in refusal.stderr
    assert cli("build", "my map.yaml", "-f", "tikz,tex").exit_code == 0
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}\input{build/my map.tikz}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], check=True, capture_output=True)
    subprocess.run(["pdflatex", "-halt-on-error", "my map.tex"], cwd="build", check=True, capture_output=True)
    np.save("big.npy", np.eye(3))
    cli("build", "my map.yaml", "-f", "tikz,tex")
    assert not Path("build/my map.assets").exists()


@pytest.mark.needs("pdflatex")
def test_six_fragments_of_45_tokens_fit_on_one_page_at_the_default_memory(tmp_path):
    for n in range(6):
        np.save(tmp_path / f"{n}.npy", np.random.default_rng(n).dirichlet(np.ones(45), 45))
        (tmp_path / f"{n}.tikz").write_bytes(
            output(draw(f"kind: heatmap\ndata: {tmp_path}/{n}.npy\nwidth: 5cm"), "tikz")
        )
    body = " ".join(rf"\input{{{n}.tikz}}" for n in range(6))
    (tmp_path / "p.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "p.tex"], cwd=tmp_path, check=True, capture_output=True)
    pdf = (tmp_path / "p.pdf").read_bytes()
    assert pdfs.size(pdf)
    assert pdfs.text(pdf).count("Query") == 6


@pytest.mark.parametrize("name", ["bert-heatmap", "head-grid", "overlay", "cross-attention", "compare"])
def test_a_matrix_figure_fills_its_width(name):
    width = pdfs.size(output(draw(SPECS / f"{name}.yaml", "width=13cm"), "pdf"))[0]
    assert 13 / 2.54 * 72 - 1 < width <= 13 / 2.54 * 72


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("layer: 3\nhead: mean", RAW[3].mean(0)),
        ("layer: max\nhead: 2", RAW[:, 2].max(0)),
        ("layer: mean\nhead: max", RAW.max(1).mean(0)),
        ("layer: 3\nhead: 10\nminus: {head: 9}", RAW[3, 10] - RAW[3, 9]),
        ("layer: 3\nhead: 10\ndrop: special", RAW[3, 10, 1:-1, 1:-1]),
        (
            "layer: 3\nhead: 10\ndrop: [the]\ncrop: {query: [bank, river]}",
            np.delete(RAW[3, 10, [5, 6, 7, 9]], [4, 8], 1),
        ),
        ("layer: 3\nhead: 10\ndrop: [special, {index: 1}]", RAW[3, 10, 2:-1, 2:-1]),
        ("layer: 3\nhead: 10\nindex_base: 1", RAW[3, 10]),
    ],
)
def test_pooling_differences_and_cuts(keys, expected):
    assert table(f"kind: heatmap\n{BERT}{keys}")[2] == pytest.approx(expected)


def test_what_is_done_to_the_numbers_is_said_on_the_figure():
    spec = f"kind: heatmap\n{HEAD}drop: special\nrenormalize: true\nindex_base: 1\ncolor_scale: {{max: 0.5}}"
    assert table(spec)[2].sum(1) == pytest.approx(np.ones(9))
    said = remarks(draw(spec)).replace(" 0.5", "0.5")
    dropped = RAW[3, 10, 1:-1][:, [0, 10]].sum(1).mean()
    assert [
        part for part in ("Layer 4, head 11", f"{dropped:.2f}", "renormalized", "≥0.5") if part not in said
    ] == []


def test_merging_sums_over_keys_and_averages_over_queries():
    weights = "[[0.2, 0.3, 0.5], [0.1, 0.1, 0.8], [0.5, 0.25, 0.25]]"
    rows, columns, values = table(
        f"kind: heatmap\ntokens: [a, play, '##ing']\nweights: {weights}\nmerge: words"
    )
    assert rows == columns == ["a", "playing"]
    assert values == pytest.approx(np.array([[0.2, 0.8], [0.3, 0.7]]))
    assert table(SPECS / "cross-attention.yaml")[2].sum(1) == pytest.approx(1, abs=1e-4)


def test_the_maximum_of_merged_heads_is_still_a_weight():
    spec = "kind: heatmap\ntokens: [play, '##ing']\nweights: [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]"
    assert table(spec, "merge=words", "head=max")[2].tolist() == [[1]]


def test_a_thin_first_column_shows_and_a_highlighted_token_keeps_its_label(tmp_path):
    np.save(tmp_path / "sink.npy", np.eye(512)[[0] * 512])
    (tmp_path / "tokens.txt").write_text("\n".join(f"w{n}" for n in range(512)))
    drawn = draw(
        f"kind: heatmap\ndata: {tmp_path}/sink.npy\ntokens: {tmp_path}/tokens.txt\nhighlight: {{key: w33}}"
    )
    box, zoom = shapes(drawn)["weights"].box, 1000 / 72 * drawn.scene.unit
    pixel = (
        pdfs.image(output(drawn, "png", dpi=1000))
        .convert("RGB")
        .getpixel(((box.left + 0.15) * zoom, box.center.y * zoom))
    )
    assert bytes(pixel).hex() == Theme().ramps["sequential"][-1][1:]
    assert "w33" in words(drawn) and "One token in 20 is labeled." in remarks(drawn)


def test_emphasis_grays_a_matrix_with_its_bar_and_keeps_text_legible():
    drawn = draw(SPECS / "scales.yaml", "emphasize=a")
    grids = [(id, grid) for id, found in by_owner(drawn, Grid).items() if "/" in id for grid in found]
    assert [(id, grid.palette[100][1:3] == grid.palette[100][3:5]) for id, grid in grids] == [
        ("a/weights", False),
        ("a/color-bar", False),
        ("b/weights", True),
        ("b/color-bar", True),
    ]
    assert (
        shapes(draw(SPECS / "shaded-english.yaml", "emphasize=token-8"))["token-1"].label.color.hex
        == "#ffffff"
    )


def test_cells_are_masked_only_when_the_spec_says_so():
    rows, _, values = table(SPECS / "gpt2-heatmap.yaml")
    assert np.array_equal(np.isnan(values), np.triu(np.ones((12, 12), bool), 1))
    assert values[rows.index("it"), rows.index("animal")] == pytest.approx(0.85, abs=0.005)
    assert not np.isnan(table(SPECS / "gpt2-heatmap.yaml", "mask=")[2]).any()
    assert "Ġanimal" in table(SPECS / "gpt2-heatmap.yaml", "clean=false")[0]
    assert "hides weights of up to 0.96" in remarks(draw(f"kind: heatmap\n{HEAD}mask: causal"))


@pytest.mark.parametrize(
    ("tokens", "weights", "kept"),
    [
        ("[a, b, '[PAD]']", "[[0.4, 0.6, 0], [1, 0, 0], [0.5, 0.5, 0]]", ["a", "b"]),
        ("['<pad>', a, b]", "[[0.3, 0.3, 0.4], [0, 1, 0], [0, 0.5, 0.5]]", ["a", "b"]),
        ("['<pad>', a, b]", "[[1, 0, 0], [0.5, 0.5, 0], [0.2, 0.4, 0.4]]", ["<pad>", "a", "b"]),
        ("['<|endoftext|>', '<|endoftext|>', a]", "[[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1]]", ["a"]),
        ("['[CLS]', a, b]", "[[0, 1, 0], [0, 1, 0], [0, 0, 1]]", ["[CLS]", "a", "b"]),
    ],
)
def test_padding_is_trimmed(tokens, weights, kept):
    assert table(f"kind: heatmap\ntokens: {tokens}\nweights: {weights}")[:2] == (kept, kept)


@pytest.mark.parametrize("engine", ENGINES[:3:2])
def test_tokens_print_as_typed(engine):
    printed = pdfs.text(output(draw(SPECS / "inline.yaml"), "pdf", engine))
    assert "no007$Query<s>[CLS]a_b\\{50%Key" in "".join(printed.split())


@pytest.mark.needs("pdflatex")
def test_the_signs_for_odd_tokens_need_no_more_than_pdflatex():
    drawn = draw("kind: heatmap\ntokens: [Ġa, Ċ, ĉ, Ġ, ä¸, Ã©]\nweights: " + json.dumps(np.eye(6).tolist()))
    assert drawn.figure.contents[0].table.rows == ["a", "↵", "⇥", "␣", "<E4 B8>", "é"]
    assert "E4" in pdfs.text(output(drawn, "pdf", "pdflatex"))


def test_panels_share_one_bar_and_nest_their_ids():
    drawn = draw(SPECS / "compare.yaml")
    assert [id for id in shapes(drawn) if "color-bar" in id] == ["color-bar"]
    tables = {id: np.array(table["values"]) for id, table in numbers(SPECS / "compare.yaml").items()}
    highest = max(values.max() for values in tables.values())
    assert min(values.max() for values in tables.values()) < 0.96 * highest
    for id, values in tables.items():
        (grid,) = parts(drawn, Grid, id)
        assert list(grid.cells) == pytest.approx(values.ravel() / highest * (N_SHADES - 1), abs=0.6)
    assert shapes(drawn)["a/weights"].box.top == pytest.approx(shapes(drawn)["b/weights"].box.top)
    assert list(numbers(SPECS / "compare.yaml")) == ["a/weights", "b/weights"]


def test_the_head_grid_is_numbered_as_in_the_model():
    found = numbers(SPECS / "head-grid.yaml")
    assert len(found) == 144
    assert np.array(found["weights/L3/H10"]["values"]) == pytest.approx(RAW[3, 10])
    drawn = draw(f"kind: head-grid\n{BERT}layer: [11, 2]\nhead: [7, 0]\nhighlight: {{layer: 2, head: 0}}")
    boxes = {id: shape.box for id, shape in shapes(drawn).items()}
    assert boxes["highlight-1"].contains(boxes["L2/H0"])
    image, zoom = pdfs.image(output(drawn, "png", dpi=144)).convert("L"), 2 * drawn.scene.unit
    for id, (row, column) in {"L11/H7": (10, 10), "L2/H0": (3, 4)}.items():
        box = boxes[id]
        assert (
            image.getpixel(
                (
                    (box.left + (column + 0.5) * box.width / 11) * zoom,
                    (box.top + (row + 0.5) * box.height / 11) * zoom,
                )
            )
            < 90
        )


def lines_of(drawn):
    (group,) = [item for item in drawn.scene.items if item.comment == "Lines"]
    return [
        (strokes, curve)
        for strokes in leaves([group])
        if isinstance(strokes, Strokes)
        for curve in strokes.curves
    ]


def test_lines_join_the_right_tokens_in_their_heads_colors():
    drawn = draw(SPECS / "lines.yaml")
    found = shapes(drawn)
    (strokes, (start, *_, end)) = max(lines_of(drawn), key=lambda line: line[0].opacity)
    assert found["query-5"].box.top < start.y < found["query-5"].box.bottom
    assert found["key-9"].box.top < end.y < found["key-9"].box.bottom
    assert (strokes.opacity, strokes.style.stroke) == (0.98, Theme().series(1).stroke)
    assert len(lines_of(drawn)) == (RAW[3, 9:11, 5, 1:-1] >= 0.02).sum()
    assert f"{RAW[3, 9, 5, [0, 10]].sum():.2f} in head 9" in remarks(drawn)


def test_top_k_counts_for_each_query():
    assert len(lines_of(draw(f"kind: lines\n{BERT}layer: 0\nhead: 0\ntop_k: 2"))) == 22


@pytest.mark.parametrize("kind", ["lines", "lines\nview: arcs", "shaded-text", "heatmap"])
def test_a_long_input_has_no_overlapping_labels(tmp_path, kind):
    np.save(tmp_path / "long.npy", np.random.default_rng(0).dirichlet(np.full(300, 0.05), 300))
    (tmp_path / "tokens.txt").write_text("\n".join(f"w{n * 37}" for n in range(300)))
    focus = "" if kind == "heatmap" else "\nfocus: {index: 151}"
    drawn = draw(f"kind: {kind}\ndata: {tmp_path}/long.npy\ntokens: {tmp_path}/tokens.txt\nwidth: 8cm{focus}")
    assert kind == "heatmap" or f"w{151 * 37}" in words(drawn)


def test_shaded_text_wraps_and_shades_by_weight():
    found = shapes(draw(SPECS / "shaded-english.yaml"))
    assert found["token-11"].box.top > found["token-0"].box.bottom
    assert found["token-1"].style.fill.hex == Theme().ramps["sequential"][-1]
    assert found["token-9"].style.fill is None


def test_the_overlay_puts_each_patch_in_its_place_and_its_scale_follows_the_data():
    expected = np.load(DATA / "dinov2_cat_cls.npy").astype(float)[5, 1:].reshape(16, 16)
    assert table(SPECS / "overlay.yaml")[2] == pytest.approx(expected)
    drawn = draw(SPECS / "overlay.yaml", "image=", "view=cells", "color_scale=")
    assert f"{expected.max():.2g}" in words(drawn)
    assert cell_colors(drawn, "embedded", (16, 16)).sum(-1).argmin() == expected.argmax()


def test_self_attention_takes_a_row_of_the_data():
    rows, columns, values = table(f"kind: self-attention\n{HEAD}focus: bank")
    assert (rows, columns[9]) == (["bank"], "river")
    assert values[0] == pytest.approx(RAW[3, 10, 5])


def test_columns_that_sum_to_one_are_a_warning():
    (diagnostic,) = [
        d
        for d in attempt("kind: heatmap\nweights: [[0.9, 0.8], [0.1, 0.2]]")[1].diagnostics
        if d.severity != "note"
    ]
    assert (diagnostic.severity, "columns sum to 1" in diagnostic.message) == ("warning", True)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (f"heatmap\n{BERT}layer: 3", "has heads 0 to 11, and none is chosen"),
        (f"heatmap\n{BERT}layer: 3\nhead: [1, 2]", "draws one head"),
        (f"heatmap\n{BERT}layer: -13\nhead: 0", "there is no layer -13"),
        (f"heatmap\n{HEAD}batch: 1", "no batch 1"),
        (f"heatmap\ndata: {DATA}/bert_bank_head.csv\nhead: 3", "has no head axis"),
        (f"heatmap\ndata: {DATA}/bert_bank_layer5_bf16.safetensors\nlayer: 0\nhead: 0", "has layer 5"),
        (f"heatmap\n{HEAD}highlight: {{query: the}}", "occurrence: 2"),
        (f"heatmap\n{HEAD}drop: special\nhighlight: {{key: '[SEP]'}}", "cropped or dropped"),
        (f"heatmap\n{HEAD}drop: [rivre]", 'did you mean "river"'),
        (f"heatmap\n{HEAD}crop: {{key: [river, bank]}}", "no keys are left"),
        (f"heatmap\n{HEAD}color_scale: {{map: virdis}}", 'did you mean "viridis"'),
        (f"heatmap\n{HEAD}color_scale: {{min: 2}}", "make min less than max"),
        (f"heatmap\n{HEAD}minus: {{head: 1}}\ncolor_scale: {{type: log}}", "above zero"),
        (f"heatmap\n{HEAD}minus: {{drop: special}}", "9 by 9 cannot be taken from one of 11 by 11"),
        (f"heatmap\n{HEAD}show_values: true\nwidth: 5cm", "do not fit their cells"),
        (f"shaded-text\n{HEAD}", '"focus" is missing'),
        (f"head-grid\n{BERT}layer: [1, 2]\nhighlight: {{layer: 3, head: 0}}", "layer 3 is not in the grid"),
        ("heatmap", "there are no weights"),
        ("heatmap\nweights: [[1, 0], [1]]", "this row has 1 number,"),
        ("heatmap\nweights: [[1, 0], [x, 1]]", 'not "x"'),
        ("heatmap\nweights: [[1]]\ntokens: [[CLS]]", "quotes: '[CLS]'"),
        ("overlay\nweights: [0.5, 0.5, 0, 0, 0]\npatches: [2, 3]", "there are 5 keys"),
        (f"overlay\nweights: [1, 0, 0, 0]\nimage: {DATA}/bert_config.json", "no PNG"),
    ],
)
def test_nothing_is_guessed(spec, expected):
    (message,) = errors(f"kind: {spec}")
    assert expected in message


def test_a_difference_says_how_much_each_map_has_lost():
    one, other = (RAW[3, head, 1:-1][:, [0, 10]].sum(1).mean() for head in (10, 9))
    said = remarks(draw(f"kind: heatmap\n{HEAD}minus: {{head: 9}}\ndrop: special"))
    assert f"(mean weight {one:.2f}, {other:.2f}, in map order)" in said


@pytest.mark.parametrize("width", ["6cm", "16cm"])
def test_arcs_print_the_values_of_a_focus_whichever_way_the_tokens_stand(width):
    drawn = draw(f"kind: lines\nview: arcs\n{HEAD}focus: bank\nwidth: {width}")
    found = {text.plain(): text for text in texts(drawn)}
    token, value = found["river"], found[f"{RAW[3, 10, 5, 9]:.2f}"]
    assert token.turned == value.turned == (width == "6cm")
    assert value.box.center.x == pytest.approx(token.box.center.x, abs=1) and value.box.top > token.box.top


def test_a_difference_says_once_what_is_left_out():
    assert remarks(draw(SPECS / "difference.yaml")).count("Left out") == 1
