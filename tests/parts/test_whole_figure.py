"""The keys of a whole figure, on figures of grids, rings, cells, marks and zooms."""

from itertools import pairwise

import pytest

from attnfig.scene import Picture, leaves
from attnfig.themes import Theme
from attnfig.themes.color import contrast
from tests.support import pdfs
from tests.support.figures import ROOT, draw, output, shapes, texts, wires, words
from tests.support.layouts import Layout, flow

METHODS = [
    pytest.param(spec, id=spec.stem, marks=pytest.mark.slow)
    for spec in sorted((ROOT / "specs/methods").glob("*.yaml"))
]
ALL = flow("""
    styles: {kept: {pattern: hatch, role: key, legend: Kept}, hot: {color: red, legend: Hot}},
    grid: [
      [{id: t, cells: [[a, ..., b], [c, ~, d]], row_labels: [x, y], edit: {0.0: {style: kept}}},
       {id: p, image: PICTURE, patches: [2, 2], faded: true}, {id: n, bars: [1, 2], show_values: true}],
      [{id: r, colspan: 2,
        ring: [{block: U, form: pill, pattern: dots}, {block: V, form: circle}, {block: W, form: narrowing}]},
       {block: Z, badge: frozen}]],
    wires: [{from: u, to: v, route: curve, style: hot, tips: both},
      {from: p, to: n, weight: 0.5, label: why}],
    marks: [{at: t, side: top, label: Brace}, {at: n, form: measure, side: top}, {at: t.1.0, form: frame}],
    zooms: [{at: z, to: {block: Inside, badge: trained}}]""")


def drawing(drawn):
    return {(leaf.box, getattr(leaf, "style", None)) for leaf in leaves(drawn.scene.items)}


@pytest.mark.parametrize("theme", ["paper", "print", "dark", "slides"])
@pytest.mark.parametrize("spec", [pytest.param(ALL, id="all"), *METHODS])
def test_every_theme_has_the_same_words_and_they_can_be_read(spec, theme):
    drawn = draw(spec, f"theme={theme}")
    assert sorted(words(drawn)) == sorted(words(draw(spec)))
    for text in texts(drawn):
        under = (
            leaf
            for leaf in leaves(drawn.scene.items)
            if leaf.box.contains(text.box) and hasattr(leaf, "style")
        )
        fills = [leaf.style.fill for leaf in under if leaf.style.fill and getattr(leaf, "opacity", 1) == 1]
        assert contrast(text.color.hex, [Theme(theme).background, *fills][-1].hex) > 2, text.plain()


@pytest.mark.slow
@pytest.mark.parametrize(
    "engine",
    [
        pytest.param("latex", marks=pytest.mark.needs("pdflatex")),
        pytest.param("typst", marks=pytest.mark.needs("cetz")),
    ],
)
def test_every_dialect_draws_the_same(engine):
    drawn = draw(ALL)
    assert pdfs.stray_ink(output(drawn, "pdf"), output(drawn, "pdf", engine)) < 8


@pytest.mark.parametrize(
    "spec", [pytest.param(ALL, id="all"), *(spec for spec in METHODS if spec.id != "low-rank")]
)
def test_a_width_is_met_with_text_that_can_be_printed(spec):
    """The blocks of low-rank have widths of their own, so nothing in it can give way."""
    free = draw(spec).scene
    width = round(0.9 * free.width * free.unit)
    drawn = draw(spec, f"width={width}pt")
    assert drawn.scene.width * drawn.scene.unit <= width + 0.01
    assert min(text.size for text in texts(drawn)) * drawn.scene.unit >= 6 - 1e-9


@pytest.mark.parametrize("spec", [pytest.param(ALL, id="all"), *METHODS])
def test_steps_only_add_and_end_in_the_whole_figure(spec):
    drawn = draw(spec, "reveal=steps")
    shown = [{(text.plain(), text.box) for text in texts(frame)} for frame in drawn.frames]
    assert all(before <= after for before, after in pairwise(shown))
    assert drawing(drawn.frames[-1]) == drawing(drawn)


def test_marks_wires_and_zooms_appear_with_their_parts():
    frames = draw(ALL, "reveal=[u, v, [t, n], p, z, inside]").frames
    first = {
        word: next(n for n, frame in enumerate(frames) if word in words(frame))
        for word in ("Brace", "why", "Inside")
    }
    assert first == {"Brace": 2, "why": 3, "Inside": 5}
    assert [len(wires(frame)) for frame in frames] == [0, 1, 1, 2, 2, 2]
    assert [sum(isinstance(leaf, Picture) for leaf in leaves(frame.scene.items)) for frame in frames] == [
        0,
        0,
        0,
        4,
        4,
        4,
    ]


def test_cells_appear_one_by_one():
    frames = draw(flow("grid: [[{id: t, cells: [a, b, c]}]], reveal: [t.0, t.2, t.1]")).frames
    assert ["".join(sorted(words(frame))) for frame in frames] == ["a", "ac", "abc"]


def test_emphasis_keeps_the_color_of_its_cells_alone():
    plain, it = (
        Layout(f"grid: [[{{id: t, cells: 3, role: key}}]], {keys}") for keys in ("", "emphasize: t.1")
    )
    fills = {leaf.box.center.x: leaf.style.fill for leaf in leaves(it.drawn.scene.items) if leaf.style.fill}
    assert [fills[x] == plain.cell_shape("t", 0, 0).style.fill for x in sorted(fills)] == [False, True, False]


def test_emphasis_reaches_into_a_ring_and_a_zoom():
    spec = flow(
        "ring: [{block: A, role: key}, {block: B, role: key}], zooms: [{at: a, to: {block: Z, role: key}}]"
    )
    plain, stressed = shapes(draw(spec)), shapes(draw(spec, "emphasize=[b, z]"))
    assert [stressed[id].style.fill == plain[id].style.fill for id in "abz"] == [False, True, True]


@pytest.mark.parametrize("spec", [spec for spec in METHODS if spec.id != "tree-mask"])
def test_expand_prints_the_same_figure(cli, spec, monkeypatch):
    monkeypatch.chdir(spec.parent)
    assert drawing(draw(cli("expand", spec.name).stdout)) == drawing(draw(spec))
