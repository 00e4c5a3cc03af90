"""What works on any id of any kind: edits, emphasis, panels and themes."""

import numpy as np
import pytest

from attnfig.backends.formats import SUFFIXES
from attnfig.scene import Text
from attnfig.themes import Theme, color_names
from attnfig.themes.color import contrast
from tests.support import pdfs
from tests.support.figures import (
    ROOT,
    attempt,
    draw,
    messages,
    output,
    parts,
    shapes,
    texts,
    wire,
    wires,
    words,
)
from tests.support.pictures import Picture, same

PARTS = [
    ("kind: self-attention", "score-j"),
    ("kind: scaled-dot-product", "scale"),
    ("kind: multi-head", "concat"),
    ("kind: transformer", "encoder-ffn"),
    ("kind: head-sharing", "k-2"),
    ("kind: panels\npanels: [{kind: multi-head}, {kind: self-attention}]", "b/value-1"),
]
THEMES = ["paper", "print", "dark", "slides"]


def is_gray(color):
    channels = [int(color.hex[i : i + 2], 16) for i in (1, 3, 5)]
    return max(channels) - min(channels) < 20


@pytest.mark.parametrize(("spec", "id"), PARTS)
def test_label_and_fill(spec, id):
    shape = shapes(draw(f"{spec}\nedit: {{{id}: {{label: Z, fill: '#123456'}}}}"))[id]
    assert (shape.label.plain(), shape.style.fill.hex, shape.label.color.hex) == ("Z", "#123456", "#ffffff")


@pytest.mark.parametrize(("spec", "id"), PARTS)
def test_a_nudge_moves_one_part_and_its_wires_stay_attached_and_square(spec, id):
    def place(drawn):
        found = shapes(drawn)
        first = next(iter(found.values())).box
        return found[id].box.left - first.left, found[id].box.top - first.top

    drawn = draw(f"{spec}\nedit: {{{id}: {{nudge: [0.5mm, 0.5mm]}}}}")
    (x, y), (old_x, old_y) = place(drawn), place(draw(spec))
    assert ((x - old_x) * 0.8, (y - old_y) * 0.8) == pytest.approx((72 / 50.8, -72 / 50.8))
    for a, b in (run for path in wires(drawn) for run in path.curves if len(run) == 2):
        assert min(abs(a.x - b.x), abs(a.y - b.y)) < 0.01


def test_a_nudged_frame_takes_its_contents_along():
    before, after = (shapes(draw("kind: transformer", f"edit.encoder.nudge=[{x}, 0]")) for x in ("0", "-3mm"))
    assert after["encoder-ffn"].box.left - after["encoder"].box.left == pytest.approx(
        before["encoder-ffn"].box.left - before["encoder"].box.left
    )
    assert (
        after["decoder"].box.left - after["encoder"].box.left
        > before["decoder"].box.left - before["encoder"].box.left + 10
    )


def test_a_nudged_matrix_moves_whole():
    spec = "kind: heatmap\nqueries: [p, q]\nkeys: [x, y]\nweights: [[1, 0], [0.4, 0.6]]"
    before, after = Picture(spec), Picture(f"{spec}\nedit: {{weights: {{nudge: [0, -6mm]}}}}")
    was, now = (
        picture.shapes["weights"].box.top - picture.shapes["color-bar"].box.top for picture in (before, after)
    )
    assert (now - was) * after.drawn.scene.unit == pytest.approx(6 / 25.4 * 72)
    for said in ("p", "q", "x", "y", "Query", "Key"):
        old, new = (np.subtract(one.label(said), one.shapes["weights"].box.center) for one in (before, after))
        assert new == pytest.approx(old), said
    for query, key, tick in (("p", "x", "1"), ("p", "y", "0"), ("q", "x", "0.4"), ("q", "y", "0.6")):
        assert same(after.color(after.label(key).x, after.label(query).y), after.bar_color(tick)), tick


def test_a_nudge_over_stacked_copies_is_a_warning():
    spec = (
        "kind: flow\nstack: [{copies: $h$, stack: [{block: A}]}, {block: B}]\nedit: {b: {nudge: [0, -5mm]}}"
    )
    assert any('warning: "b" overlaps the copies' in message for message in messages(spec))


def test_a_bar_a_highlight_and_an_axis_title_take_their_edits():
    spec = "kind: heatmap\ntokens: [a, b]\nweights: [[0.9, 0.1], [0.2, 0.8]]\nhighlight: {query: b, key: a}\n"
    edits = """edit:
      color-bar: {label: probability}
      highlight-1: {label: our cell, fill: '#f00'}
      query-label: {fill: '#f00', nudge: [5mm, 0]}
    """
    before, after = draw(spec), attempt(spec + edits)[0]
    assert not any("changes nothing" in message for message in messages(spec + edits))
    assert set(words(after)) == set(words(before)) - {"weight"} | {"probability", "our cell"}
    (old,), (new,) = (parts(drawn, Text, "query-label") for drawn in (before, after))
    assert shapes(after)["highlight-1"].style.stroke.hex == new.color.hex == "#ff0000"
    was, now = (
        shapes(drawn)["weights"].box.left - text.box.left for drawn, text in ((before, old), (after, new))
    )
    assert (was - now) * after.scene.unit == pytest.approx(5 / 25.4 * 72)


@pytest.mark.parametrize("id", ["color-bar", "weights"])
def test_an_emphasized_bar_has_the_colors_of_its_cells(id):
    picture = Picture(f"kind: overlay\nweights: [0.1, 0.2, 0.3, 0.4]\nemphasize: {id}")
    box = picture.shapes["weights"].box
    cell = picture.color(box.right - box.width / 4, box.bottom - box.height / 4)
    assert same(cell, picture.bar_color("0.4"))
    assert np.ptp(cell) > 40


@pytest.mark.parametrize("format", [format for format in SUFFIXES if format not in ("glsl", "numbers")])
def test_a_nudge_that_leaves_a_wire_no_length_is_a_warning_in_every_format(format):
    spec = "kind: flow\nstack: [{block: A}, {block: B}]"
    plain = draw(spec)
    gap = (shapes(plain)["a"].box.top - shapes(plain)["b"].box.bottom) * plain.scene.unit
    drawn, report = attempt(f"{spec}\nedit: {{a: {{nudge: [0, {gap / 72 * 25.4:.6f}mm]}}}}")
    assert [one.message for one in report.diagnostics] == [
        'the wire from "a" to "b" has no room, since the two touch'
    ]
    assert output(drawn, format)


def test_a_nudge_into_another_part_is_a_warning_at_the_edit():
    found = messages("kind: scaled-dot-product\nedit: {scale: {nudge: [0, 8mm]}}")
    assert any('warning: "mask" overlaps "scale"' in message for message in found)


@pytest.mark.parametrize(("spec", "id"), PARTS)
def test_emphasis_leaves_color_only_where_it_is_asked(spec, id):
    found = shapes(draw(f"{spec}\nemphasize: [{id}]"))
    assert [name for name, shape in found.items() if shape.style.fill and not is_gray(shape.style.fill)] == [
        id
    ]


@pytest.mark.parametrize(("spec", "id"), PARTS)
@pytest.mark.parametrize("key", ["edit: {{{}: {{label: Z}}}}", "emphasize: [{}]"])
def test_a_wrong_id_lists_the_right_ones(spec, id, key):
    (message,) = messages(f"{key.format(id + 'x')}\n{spec}")
    assert message.startswith("spec.yaml:1:")
    assert f'{id.split("/")[-1]}"?' in message


def test_an_added_item_lands_inside_the_residual():
    drawn = draw(ROOT / "specs/architecture/edited.yaml")
    assert wire(drawn, "decoder-attention", "gate")
    assert wire(drawn, "gate", "decoder-attention-add")


def test_removing_takes_wires_and_emptied_groups_along():
    drawn = draw(
        "kind: transformer\nedit: {cross-attention: {remove: true}, encoder-positions: {remove: true}}"
    )
    assert not any(id.startswith("cross-attention") for id in shapes(drawn))
    assert words(drawn).count("Positional encoding") == 1


def test_items_can_go_round_a_join_and_later_edits_can_name_them():
    edits = "decoder-ffn-norm: {before: {id: x, block: X}, after: [{block: Y}]}, x: {label: Dropout}"
    drawn = draw(f"kind: transformer\nedit: {{{edits}}}")
    assert wire(drawn, "x", "decoder-ffn-norm")
    assert wire(drawn, "decoder-ffn-norm", "y")
    assert shapes(drawn)["x"].label.plain() == "Dropout"


def test_a_frame_takes_a_label_as_its_title():
    assert "Encoder" in words(draw("kind: transformer\nedit: {encoder: {label: Encoder}}"))


def test_panels_are_lettered_and_aligned_in_rows_and_columns():
    drawn = draw(ROOT / "specs/architecture/panel-grid.yaml")
    a, b, c, d = (text for text in texts(drawn) if text.plain().startswith("("))
    assert [text.plain() for text in (a, c)] == ["(a) No sharing", "(c) Triples"]
    assert a.lines[0].baseline == b.lines[0].baseline < c.lines[0].baseline == d.lines[0].baseline
    assert (a.x, b.x) == pytest.approx((c.x, d.x))
    assert shapes(drawn)["ours/cache"].label.plain() == "A third of the cache"


def test_panels_fold_into_rows_to_fit_a_width():
    drawn = draw(ROOT / "specs/architecture/from-config.yaml", "width=8cm")
    assert pdfs.size(output(drawn, "pdf"))[0] <= 8 / 2.54 * 72
    assert shapes(drawn)["c/output"].box.top > shapes(drawn)["a/input"].box.bottom


def test_the_errors_of_all_panels_come_at_once():
    found = messages(
        "kind: panels\npanels:\n- kind: flwo\n- {kind: multi-head, h: 2}\n- {kind: multi-head, font: sans}"
    )
    assert [message.split(":")[1] for message in found] == ["3", "4", "5"]


@pytest.mark.parametrize("name", THEMES)
def test_every_theme_has_every_color_and_legible_text(name):
    theme = Theme(name)
    for paint in set(color_names()) - {"ink", "muted"}:
        fill = theme.fill(paint)
        assert contrast(theme.ink_on(fill).hex, fill.hex) >= 4.5, paint
    for color in (theme.muted, *map(theme.edge, ("query", "key", "value", "attention"))):
        assert contrast(color.hex, theme.background.hex) >= 4.5, color


def test_print_is_gray_and_dark_brings_its_background():
    gray = pdfs.image(output(draw("kind: transformer\ntheme: print"), "png", dpi=50)).convert("RGB")
    assert all(red == green == blue for _, (red, green, blue) in gray.getcolors(10**6))
    dark = pdfs.image(output(draw("kind: transformer\ntheme: dark"), "png", dpi=50)).convert("RGB")
    assert dark.getpixel((1, 1)) == (0x15, 0x18, 0x1D)


def test_a_theme_color_can_be_overridden():
    drawn = draw("kind: multi-head\ntheme: {base: print, colors: {attention: '#fc9'}}")
    assert shapes(drawn)["attention"].style.fill.hex == "#ffcc99"
    assert 'did you mean "attention"' in messages("kind: multi-head\ntheme: {colors: {atention: red}}")[0]


def test_panels_of_one_size_stand_at_even_steps():
    titles = ["A", "B", "A caption that is wider than its panel"]
    panels = ", ".join(f"{{title: {title}}}" for title in titles)
    found = shapes(draw(f"kind: panels\neach: {{kind: flow, stack: [{{block: x}}]}}\npanels: [{panels}]"))
    a, b, c = (found[f"{id}/x"].box.center.x for id in "abc")
    assert b - a == pytest.approx(c - b)


def test_the_label_of_a_wire_goes_with_a_nudge():
    spec = """
    kind: flow
    grid: [[{block: A}, {block: B}]]
    gap: 2cm
    wires: [{from: a, to: b, label: gate}]
    """
    drawn = draw(spec, "edit.a.nudge=[0, -15mm]", "edit.b.nudge=[0, -15mm]")
    (wire,), label = wires(drawn), next(text.box for text in texts(drawn) if text.plain() == "gate")
    assert wire.box.height == 0
    assert abs(label.center.y - wire.points[0].y) < 10
