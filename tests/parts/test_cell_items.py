"""Cells, images and bars, and the names of their cells."""

import io
from pathlib import Path

import pytest
from PIL import Image

from attnfig import scene
from attnfig.renderer import Renderer
from attnfig.scene import Box, Shape, leaves
from tests.support.figures import draw
from tests.support.layouts import MM, Layout, flow, near, side_of
from tests.support.pictures import Picture, same

QUARTERS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]


def item(keys, more=""):
    return Layout(f"grid: [[{{id: t, {keys}}}]], {more}")


def places(it, holds):
    n_rows, n_columns = it.size("t")
    return [(i, j) for i in range(n_rows) for j in range(n_columns) if holds(it.cell_shape("t", i, j))]


def gold(shape):
    return shape.style.fill.hex.lower() == "#ffcc00"


@pytest.fixture
def quarters(tmp_path, monkeypatch):
    """A picture that is twice as wide as it is high, with a color in each quarter."""
    monkeypatch.chdir(tmp_path)
    image = Image.new("RGB", (2, 2))
    image.putdata(QUARTERS)
    image.resize((80, 40), Image.Resampling.NEAREST).save("quarters.png")
    return "image: quarters.png"


@pytest.mark.parametrize(
    ("keys", "size"),
    [
        ("cells: 8", (1, 8)),
        ("cells: 8x1", (8, 1)),
        ("cells: 4x8", (4, 8)),
        ("cells: 4x8, transpose: true", (8, 4)),
        ("cells: [a, ..., z]", (1, 3)),
        ("cells: [[a, b, c], [d, ~, f]]", (2, 3)),
        ("bars: [1, 2, 3]", (1, 3)),
        ("image: PICTURE, patches: [2, 3]", (2, 3)),
    ],
)
def test_the_rows_and_the_columns(keys, size):
    assert item(keys).size("t") == size


def test_dots_and_a_tilde_draw_no_cell():
    it = item("cells: [[a, ..., '...'], [~, '~', '']]")
    assert places(it, bool) == [(0, 0), (0, 2), (1, 1), (1, 2)]
    assert sum(it.cell("t", 0, 1).contains(leaf.box) for leaf in leaves([it.frame])) == 3


def test_transposing_takes_the_labels_along():
    it = item("cells: [[a, b, c], [d, e, f]], transpose: true")
    assert it.cell("t", 2, 0).contains(it.text("c").box)


@pytest.mark.parametrize(("keys", "side"), [("", "top"), (", column_label_side: bottom", "bottom")])
def test_labels_stand_by_their_rows_and_columns(keys, side):
    it = item(f"cells: 2x2, row_labels: [H, I], column_labels: [K, L]{keys}")
    assert [side_of(it.text(word).box, it["t"]) for word in "HIKL"] == ["left", "left", side, side]
    assert [it.text(word).box.center.y for word in "HI"] == pytest.approx(it.lattice("t").middles(0), abs=1)
    assert [it.text(word).box.center.x for word in "KL"] == near(it.lattice("t").middles(1))


def test_a_cell_label_has_its_row_and_its_column():
    it = item("cells: 2x3, cell_label: 'r<q> c<k+1>'")
    assert len(it.texts) == 6
    assert it.cell("t", 1, 2).contains(it.text("r1 c3").box)


def test_copies_lie_behind_the_cells():
    it = item("cells: 2x2, copies: heads")
    copies = [leaf.box for leaf in leaves([it.frame]) if isinstance(leaf, Shape) and leaf.body == "copy"]
    assert len({*copies}) > 1
    assert all((box.width, box.height) == near((it["t"].width, it["t"].height)) for box in copies)
    assert any("heads" in words for words in it.words())


def test_more_weight_is_darker():
    it = item("cells: 3, weights: [0.5, 0, 1]")
    middle, least, most = (sum(bytes.fromhex(it.cell_shape("t", 0, n).style.fill.hex[1:])) for n in range(3))
    assert most < middle < least


@pytest.mark.parametrize("keys", ["cells: 2x3", "image: PICTURE, patches: [2, 3]"])
def test_a_region_counts_rows_as_q_and_a_later_one_wins(keys):
    it = item(f"{keys}, regions: [{{where: k > q, fill: '#ffcc00'}}, {{where: q == 1, fill: teal}}]")
    assert places(it, lambda shape: shape.style.fill and gold(shape)) == [(0, 1), (0, 2)]


def test_a_region_of_a_mask_leaves_the_masked_cells_alone():
    regions = "regions: [{where: k < 2, fill: '#ffcc00'}, {where: q == 2, fill: '#00ccff'}]"
    picture = Picture(flow(f"kind: mask, length: 3, mask: causal, {regions}"))
    box = picture.shapes["mask"].box
    colors = [
        picture.color(box.left + box.width * k / 6, box.top + box.height * q / 6)
        for q in (1, 3, 5)
        for k in (1, 3, 5)
    ]
    names = [
        "g" if same(color, (255, 204, 0)) else "b" if same(color, (0, 204, 255)) else "." for color in colors
    ]
    assert "".join(names) == "g..gg.bbb"


@pytest.mark.parametrize(
    ("cells", "name", "expected"),
    [
        ("4", "3", [(0, 3)]),
        ("4x1", "3", [(3, 0)]),
        ("4", "1-2", [(0, 1), (0, 2)]),
        ("2x2", "1.0", [(1, 0)]),
        ("2x2", "1", [(1, 0), (1, 1)]),
        ("2x2", "*.0", [(0, 0), (1, 0)]),
        ("3x4", "0-1.2-3", [(0, 2), (0, 3), (1, 2), (1, 3)]),
        ("2x11", "1.10", [(1, 10)]),
    ],
)
def test_a_name_means_the_same_cells_in_both_edits(cells, name, expected):
    own = item(f"cells: {cells}, edit: {{'{name}': {{fill: '#ffcc00'}}}}".replace("'1.10'", "1.10"))
    outer = item(f"cells: {cells}", f"edit: {{t.{name}: {{fill: '#ffcc00'}}}}")
    assert places(own, gold) == places(outer, gold) == expected


def test_a_block_of_cells_is_one_part_at_the_end_of_a_wire():
    it = Layout("grid: [[{block: A}, {id: t, cells: 3x4}]], wires: [{from: a, to: t.0-1.2-3.top}]")
    (wire,) = it.wires
    assert wire.points[-1] == near(Box.around([it.cell("t", 0, 2), it.cell("t", 1, 3)]).anchor("top"))


@pytest.mark.parametrize(
    "use",
    [
        "wires: [{from: @, to: z}]",
        "marks: [{at: @, form: frame}]",
        "zooms: [{at: @, to: z}]",
        "callouts: [{at: @, text: Note}]",
        "edit: {@: {outline: red}}",
        "emphasize: @",
        "reveal: [z, @]",
    ],
)
@pytest.mark.parametrize(
    ("keys", "part"),
    [
        ("cells: 2x3", "t"),
        ("image: PICTURE, patches: [2, 3]", "t"),
        ("kind: mask, length: 3, mask: q >= 0", "t/mask"),
    ],
)
def test_every_key_that_names_parts_tells_cells_apart(keys, part, use):
    found = set()
    for name in ("1.2", "0.2", "0-1.1-2"):
        drawn = Layout(
            f"grid: [[{{id: t, {keys}}}, {{block: Z}}]], {use.replace('@', f'{part}.{name}')}"
        ).drawn
        shown = leaves((drawn.frames[0] if drawn.frames else drawn).scene.items)
        found.add(frozenset((leaf.box, getattr(leaf, "style", None)) for leaf in shown))
    assert len(found) == 3


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", {(0, 0): 0, (0, 1): 1, (1, 0): 2, (1, 1): 3}),
        ("flatten: true", {(0, 0): 0, (0, 1): 1, (0, 2): 2, (0, 3): 3}),
        ("transpose: true", {(0, 0): 0, (1, 0): 1, (2, 0): 2, (3, 0): 3}),
        ("flatten: true, keep: [1, 3]", {(0, 0): 1, (0, 1): 3}),
        ("keep: [1, 2]", {(0, 1): 1, (1, 0): 2}),
        ("edit: {0: {fill: gray}}", {(1, 0): 2, (1, 1): 3}),
    ],
)
def test_each_patch_shows_its_part_of_the_picture(quarters, keys, expected):
    it = item(f"{quarters}, patches: [2, 2], {keys}")
    pictures = [leaf for leaf in leaves([it.frame]) if isinstance(leaf, scene.Picture)]
    assert len(pictures) == len(expected)
    for place, number in expected.items():
        (patch,) = [one for one in pictures if one.box == near(it.cell("t", *place))]
        assert [color for _, color in Image.open(io.BytesIO(patch.file)).convert("RGB").getcolors()] == [
            QUARTERS[number]
        ]


def test_a_picture_keeps_its_proportions_and_a_width_is_that_of_one_patch(quarters):
    whole, cut = (
        item(f"{quarters}, height: 1cm")["t"],
        item(f"{quarters}, patches: [1, 4], width: 5mm, gap: 0")["t"],
    )
    assert (whole.width, whole.height, cut.width, cut.height) == near([20 * MM, 10 * MM] * 2)


@pytest.mark.parametrize("engine", ["embedded", pytest.param("latex", marks=pytest.mark.needs("pdflatex"))])
def test_patches_are_printed_upright(quarters, engine):
    picture = Picture(flow(f"grid: [[{{id: t, {quarters}, patches: [2, 2], gap: 1mm}}]]"), engine)
    corners = [corner for _, corner in picture.shapes["t"].box.grown(-5).edges()]
    assert all(same(picture.color(*at), QUARTERS[n]) for at, n in zip(corners, (0, 1, 3, 2), strict=True))


@pytest.mark.slow
def test_a_picture_is_an_input_of_the_build(cli, quarters):
    Path("fig.yaml").write_text(flow(f"stack: [{{block: A}}], zooms: [{{at: a, to: {{{quarters}}}}}]"))
    assert "1 built" in cli("build", "fig.yaml", "-f", "svg").stdout
    before = Path("build/fig.svg").read_bytes()
    assert "1 unchanged" in cli("build", "fig.yaml", "-f", "svg", "--depfile", "figs.d").stdout
    assert "quarters.png" in Path("figs.d").read_text()
    Image.new("RGB", (80, 40), "teal").save("quarters.png")
    assert "1 built" in cli("build", "fig.yaml", "-f", "svg").stdout
    assert Path("build/fig.svg").read_bytes() != before


def test_bars_are_as_high_as_their_numbers_and_are_cells():
    it = item(
        "bars: [1, 0.25, -0.5], column_labels: [K, L, M], show_values: true, edit: {1: {fill: '#ffcc00'}}"
    )
    shapes = (leaf for leaf in leaves([it.frame]) if isinstance(leaf, Shape) and leaf.style.fill)
    tall, low, negative = bars = sorted(shapes, key=lambda shape: shape.box.left)
    assert [bar.box.height / tall.box.height for bar in bars] == pytest.approx([1, 0.25, 0.5])
    assert (low.box.bottom, negative.box.top) == near([tall.box.bottom] * 2)
    assert [*map(gold, bars)] == [False, True, False]
    assert [side_of(it.text(word).box, low.box) for word in ("L", "0.25")] == ["bottom", "top"]


def test_a_bar_of_zero_has_no_ink_and_the_least_other_has():
    it = item("bars: [1, 0, 0.0001]")
    filled = [leaf for leaf in leaves([it.frame]) if isinstance(leaf, Shape) and leaf.style.fill]
    assert len(filled) == 2 and min(bar.box.height for bar in filled) > 0.5


@pytest.mark.parametrize("format", ["tikz", "typ", "svg-text", "drawio"])
@pytest.mark.parametrize("form", ["box", "pill", "circle", "bar", "narrowing", "widening"])
def test_cells_of_every_form_have_their_labels_in_every_source(form, format):
    source = Renderer(draw(f"kind: flow\nstack: [{{cells: [wug, dax], form: {form}}}]")).output(format)
    assert b"wug" in source and b"dax" in source


def test_one_cell_with_a_gap_is_as_round_as_those_of_a_strip():
    def radii(count):
        it = item(f"cells: {count}, gap: 1mm")
        return {one.style.radius for one in leaves([it.frame]) if isinstance(one, Shape) and one.style.fill}

    assert radii(1) == radii(3) != {0}
