"""Looks, named styles and their legend."""

import pytest

from attnfig.scene import Path, Shape, Strokes, Text, leaves
from attnfig.themes import Theme
from attnfig.themes.color import contrast
from tests.support.figures import draw, output, shapes, texts, wires, words
from tests.support.layouts import MM, Layout, flow, near, side_of

GOLD, BLUE = "#ffcc00", "#0000cc"
STYLES = (
    f"styles: {{gold: {{fill: '{GOLD}', dashed: true}}, blue: {{fill: '{BLUE}'}}, heavy: {{thickness: 1mm}}}}"
)
BODIES = [
    "block: Word",
    "op: W",
    "cells: [Word]",
    "title: Word, stack: [{text: ''}]",
    "title: Word, grid: [[{text: ''}]]",
]
each_body = pytest.mark.parametrize("body", BODIES)


def styled(body, keys, more=""):
    """The layout, and the shape that has the look."""
    # Cells that touch have their dashes drawn apart from them.
    gap = "gap: 1mm, " * body.startswith("cells")
    it = Layout(f"grid: [[{{id: a, {gap}{body}, {keys}}}]], {more}")
    return it, it.cell_shape("a", 0, 0) if body.startswith("cells") else it.shapes["a"]


def hex_of(color):
    return color and color.hex.lower()


@each_body
def test_the_inside_the_edge_and_the_text(body):
    body = body.replace("[Word]", "[Word, '']")
    it, shape = styled(
        body, f"fill: '{GOLD}', outline: '#cc0000', color: '{BLUE}', dashed: true, bold: true, thickness: 1mm"
    )
    style, (text,) = shape.style, it.texts
    assert [*map(hex_of, (style.fill, style.stroke, text.color))] == [GOLD, "#cc0000", BLUE]
    assert (style.dash, style.width, text.lines[0].line.bold) == ("dashed", near(MM), True)


@each_body
def test_thin_and_thick_lie_round_the_usual_width(body):
    thin, usual, thick = (
        styled(body, keys)[1].style.width for keys in ("thickness: thin", "", "thickness: thick")
    )
    assert thin < usual < thick


@each_body
@pytest.mark.parametrize("keys", [f"fill: '{BLUE}'", f"fill: '{BLUE}', color: '{BLUE}'"])
def test_text_that_would_vanish_turns_legible(body, keys):
    it, shape = styled(body, keys)
    assert contrast(it.texts[0].color.hex, shape.style.fill.hex) > 4.5


@each_body
def test_faded_is_nearer_to_the_background(body):
    (plain, strong), (it, pale) = (styled(body, f"fill: '{GOLD}', faded: {on}") for on in ("false", "true"))
    for one, other in ((pale.style.fill, strong.style.fill), (it.texts[0].color, plain.texts[0].color)):
        assert 1 < contrast(one.hex, "#ffffff") < contrast(other.hex, "#ffffff")


@each_body
@pytest.mark.parametrize(("pattern", "dash"), [("hatch", None), ("dots", "dotted")])
def test_a_pattern_stays_inside_its_shape(body, pattern, dash):
    it, shape = styled(body, f"pattern: {pattern}")
    (strokes,) = [leaf for leaf in leaves([it.frame]) if isinstance(leaf, Strokes)]
    assert shape.box.grown(0.1).contains(strokes.box)
    assert (strokes.style.dash, len(strokes.curves) > 2) == (dash, True)


@each_body
@pytest.mark.parametrize(("badge", "n_texts"), [("frozen", 1), ("trained", 1), ("new", 2)])
def test_a_badge_is_on_the_corner_and_only_a_label_needs_a_font(body, badge, n_texts):
    it, shape = styled(body, f"badge: {badge}")
    (sign,) = [leaf for leaf in leaves([it.frame]) if isinstance(leaf, Shape) and "badge" in leaf.style.name]
    assert sign.box.overlaps(shape.box)
    assert (sign.box.center.x > shape.box.center.x, sign.box.center.y < shape.box.center.y) == (True, True)
    assert len(it.texts) == n_texts


@pytest.mark.parametrize("body", ["block: W", "cells: [W, W]"])
def test_sizes_and_round_forms(body):
    sized, pill, circle = (
        styled(body, keys)[1] for keys in ("width: 2cm, height: 1cm", "form: pill", "form: circle")
    )
    assert (sized.box.width, sized.box.height) == near((20 * MM, 10 * MM))
    assert pill.style.radius == near(min(pill.box.height, pill.box.width) / 2)
    assert (circle.outline, circle.box.width) == ("circle", near(circle.box.height))


def test_a_bar_is_low():
    assert styled("block: Norm", "form: bar")[1].box.height < 0.85 * styled("block: Norm", "")[1].box.height


@pytest.mark.parametrize(
    ("direction", "ahead"), [("up", "top"), ("down", "bottom"), ("left", "left"), ("right", "right")]
)
@pytest.mark.parametrize("form", ["narrowing", "widening"])
def test_a_trapezoid_points_along_the_flow(form, direction, ahead):
    it = Layout(f"direction: {direction}, stack: [{{block: A, form: {form}}}]")
    along = ahead in ("top", "bottom")
    edge = [
        point[not along] for point in it.lines()[0].points if point[along] == near(getattr(it["a"], ahead))
    ]
    is_full = max(edge) - min(edge) == near(it["a"].width if along else it["a"].height)
    assert is_full == (form == "widening")


@pytest.mark.parametrize(
    "line",
    ["wires: [{from: a, to: b, @}]", "wires: [{from: a, to: b, route: curve, @}]", "marks: [{at: a, @}]"],
)
def test_the_look_of_a_line(line):
    keys = f"label: Word, color: '{BLUE}', dashed: true, thickness: 0.5mm, bold: true"
    it = Layout(f"grid: [[{{block: A}}, {{block: B}}]], {line.replace('@', keys)}")
    ((style, text),) = [(path.style, it.text("Word")) for path in (*it.wires, *it.lines())]
    assert (hex_of(style.stroke), style.dash, style.width) == (BLUE, "dashed", near(MM / 2))
    assert (hex_of(text.color), text.lines[0].line.bold) == (BLUE, True)


def test_none_draws_nothing():
    assert styled("block: A", "fill: none")[1].style.fill is None
    assert styled("block: A", "outline: none")[1].style.stroke is None


def test_a_themes_name_is_pale_inside_and_dark_elsewhere():
    it, shape = styled("block: A", "fill: key, outline: query, color: query")
    assert shape.style.fill == styled("block: A", "role: key")[1].style.fill
    assert (
        shape.style.stroke.hex
        == it.texts[0].color.hex
        == Theme().line("query").hex
        != Theme().fill("query").hex
    )


@pytest.mark.parametrize("theme", ["paper", "dark"])
def test_a_share_of_a_color_lies_on_the_background(theme):
    drawn = draw(flow(rf"theme: {theme}, stack: [{{block: A, fill: '#ff0000!20'}}]"))
    mixed = [
        0.2 * own + 0.8 * under
        for own, under in zip((255, 0, 0), bytes.fromhex(Theme(theme).background.hex[1:]), strict=True)
    ]
    assert [*bytes.fromhex(shapes(drawn)["a"].style.fill.hex[1:])] == pytest.approx(mixed, abs=1)


def test_textcolor_takes_a_share_of_a_color():
    drawn = draw(flow(r"stack: [{text: '$\textcolor{red!20}{Q}$'}, {id: a, text: Q, color: red!20}]"))
    color = shapes(drawn)["a"].label.color.hex
    assert min(bytes.fromhex(color[1:])) >= 204
    assert rf"\textcolor[html]{{{color[1:].lower()}}}" in output(drawn, "tikz").decode().lower()
    assert f'#"{color.lower()}"' in output(drawn, "typ").decode().lower()


@pytest.mark.parametrize(
    ("keys", "edit", "fill", "dash"),
    [
        ("style: gold", "", GOLD, "dashed"),
        ("style: [gold, blue]", "", BLUE, "dashed"),
        ("style: [blue, gold]", "", GOLD, "dashed"),
        (f"fill: '{BLUE}', dashed: false, style: gold", "", BLUE, None),
        (f"fill: '{BLUE}'", f"fill: '{GOLD}'", GOLD, None),
        (f"fill: '{BLUE}'", "style: gold", GOLD, "dashed"),
        ("style: gold", "style: blue", BLUE, None),
        ("style: gold", "dashed: false", GOLD, None),
        ("style: gold, role: key", "", hex_of(Theme().fill("key")), "dashed"),
        (f"fill: '{BLUE}'", "role: key", hex_of(Theme().fill("key")), None),
        (f"fill: '{BLUE}', role: key", "", BLUE, None),
    ],
)
@pytest.mark.parametrize(("body", "name"), [("block: A", "a"), ("cells: 2", "a"), ("cells: 2", "a.0")])
def test_a_style_comes_first_then_the_keys_and_then_edits(body, name, keys, edit, fill, dash):
    style = styled(body, keys, f"{STYLES}, edit: {{{name}: {{{edit}}}}}")[1].style
    assert (hex_of(style.fill), style.dash) == (fill, dash)


LEGEND = "styles: {used: {fill: gold, legend: Used}, idle: {fill: teal, legend: Idle}, mute: {bold: true}}"
USER = "{kind: flow, stack: [{id: x, block: X, style: [used, mute]}]}"


@pytest.mark.parametrize(
    "figure",
    [
        "stack: [{block: X, style: used}, {cells: 2, style: used}]",
        f"kind: panels, panels: [{USER}, {USER}]",
        f"grid: [[{USER}, {{kind: panels, panels: [{USER}]}}]]",
        "kind: mask, length: 3, mask: causal, regions: [{where: k == 0, style: used}]",
        "kind: multi-head, edit: {concat: {style: used}}",
    ],
)
def test_the_one_legend_has_the_styles_in_use(figure):
    shown, hidden = (words(draw(flow(f"{figure}, {LEGEND}, show_legend: {on}"))) for on in ("true", "false"))
    assert (shown.count("Used"), shown.count("Idle"), hidden.count("Used")) == (1, 0, 0)


def test_a_style_that_an_edit_replaces_leaves_the_legend():
    assert Layout(f"stack: [{{block: X, style: idle}}], edit: {{x: {{style: used}}}}, {LEGEND}").words() == [
        "X",
        "Used",
    ]


@pytest.mark.parametrize("side", ["left", "right", "top", "bottom"])
def test_the_legend_stands_on_its_side_of_the_outermost_figure(side):
    it = Layout(
        f"grid: [[{{id: a, kind: flow, {LEGEND}, stack: [{{block: X, style: used}}]}}]], legend_side: {side}"
    )
    assert side_of(it.text("Used").box, it["a"]) == side


def test_an_entry_is_drawn_as_what_it_is_used_on():
    it = Layout(
        "styles: {box: {fill: gold, dashed: true, legend: Box},"
        " line: {color: teal, thickness: thick, legend: Line}},"
        " grid: [[{block: A, style: box}, {block: B}]], wires: [{from: a, to: b, style: line}]"
    )
    box, line = (
        leaf for leaf in leaves([it.frame]) if leaf.box.top > it["a"].bottom and not isinstance(leaf, Text)
    )
    assert (type(box), box.style[1:5]) == (Shape, it.shapes["a"].style[1:5])
    assert (type(line) in (Path, Strokes), line.style[2:5]) == (True, it.wires[0].style[2:5])


COLORS = ("red", "blue", "green", "orange", "purple", "teal")


def in_print(key, body):
    styles = ", ".join(f"s{n}: {{{key}: {color}}}" for n, color in enumerate(COLORS))
    return draw(flow(f"theme: print, styles: {{{styles}}}, {body}"))


def is_gray(color):
    return max(channels := bytes.fromhex(color.hex[1:])) - min(channels) < 8


@pytest.mark.parametrize("key", ["fill", "outline", "color"])
def test_in_print_blocks_that_differ_only_by_color_are_told_apart(key):
    drawn = in_print(key, "grid: [[{for: {n: 0-5}, id: b<n>, block: X, style: s<n>}]]")
    blocks = [shapes(drawn)[f"b{n}"] for n in range(len(COLORS))]
    patterns = [leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Strokes)]
    looks = {
        (
            hex_of(shape.style.fill),
            *shape.style[3:5],
            *(one.style.dash for one in patterns if shape.box.contains(one.box)),
        )
        for shape in blocks
    }
    assert len(looks) == len(COLORS)
    assert all(is_gray(shape.style.fill) and is_gray(shape.style.stroke) for shape in blocks)
    assert all(is_gray(text.color) for text in texts(drawn))


@pytest.mark.parametrize("key", ["color", "fill"])
def test_in_print_wires_that_differ_only_by_color_are_told_apart(key):
    drawn = in_print(
        key,
        "grid: [[{id: a, cells: 6}], [{id: b, cells: 6}]],"
        " wires: [{for: {n: 0-5}, from: a.<n>, to: b.<n>, style: s<n>}]",
    )
    assert len({(hex_of(path.style.stroke), *path.style[3:5]) for path in wires(drawn)}) == len(COLORS)
    assert all(
        is_gray(path.style.stroke) and contrast(path.style.stroke.hex, "#ffffff") > 2 for path in wires(drawn)
    )
