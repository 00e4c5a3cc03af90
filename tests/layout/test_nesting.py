"""Figures inside figures."""

import json

import pytest

from attnfig.diagrams import KINDS
from attnfig.scene import Box
from tests.support import pdfs
from tests.support.figures import ROOT, by_owner, draw, messages, output, shapes, starter_keys, wire, words
from tests.support.papers import strays
from tests.support.pictures import Picture, same

SPECS = ROOT / "specs/nesting"
HEATMAP = {"kind": "heatmap", "weights": [[0.9, 0.1], [0.25, 0.75]]}
FIELD = {"kind": "vector-field", "vectors": [[0, 4.5], [3, 0]], "view": "arrows"}
BLOCKS = {"kind": "flow", "stack": [{"block": "A"}, {"block": "B"}]}


def between_blocks(figure, **keys):
    stack = [{"id": "first", "block": "First"}, {"id": "it", **figure}, {"id": "last", "block": "Last"}]
    return {"kind": "flow", "stack": stack, **keys}


def numbers(drawn):
    return json.loads(output(drawn, "numbers"))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["embedded", pytest.param("latex", marks=pytest.mark.needs("pdflatex"))])
@pytest.mark.parametrize("kind", KINDS)
def test_every_starter_builds_between_two_blocks(cli, tmp_path, kind, engine):
    spec, alone = between_blocks(starter_keys(kind)), draw(starter_keys(kind))
    (tmp_path / "a.yaml").write_text(json.dumps(spec))
    result = cli("build", "a.yaml", "-o", "out", "-f", "pdf", "--strict", "--engine", engine)
    assert result.exit_code == 0, result.stderr
    drawn, pdf = draw(spec), (tmp_path / "out/a.pdf").read_bytes()
    assert sorted(words(drawn)) == sorted(["First", "Last", *words(alone)])
    assert {"First", "Last"} <= set(pdfs.text(pdf).split())
    assert not strays(pdf, drawn)
    found = shapes(drawn)
    inside = Box.around(found[f"it/{id}"].box for id in shapes(alone))
    assert found["it"].box.contains(inside)
    assert wire(drawn, "first", "it").points[-1].y == pytest.approx(found["it"].box.bottom)
    assert wire(drawn, "it", "last").points[0].y == pytest.approx(found["it"].box.top)


def test_a_figure_by_extends_is_the_same_as_inline_and_reads_files_beside_its_own(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/w.csv").write_text("0.9,0.1\n0.25,0.75\n")
    (tmp_path / "maps/map.yaml").write_text("kind: heatmap\ndata: w.csv\nwidth: 15cm\ntitle: Old\n")
    (tmp_path / "a.yaml").write_text(json.dumps(between_blocks({"extends": "maps/map.yaml", "title": "New"})))
    inline = draw(between_blocks(HEATMAP | {"title": "New"}))
    assert output(draw(tmp_path / "a.yaml"), "png", dpi=72) == output(inline, "png", dpi=72)


def test_a_panel_may_extend_a_figure_of_panels(tmp_path):
    (tmp_path / "pair.yaml").write_text(json.dumps({"kind": "panels", "panels": [HEATMAP, HEATMAP]}))
    (tmp_path / "a.yaml").write_text("kind: panels\npanels: [{extends: pair.yaml}, {extends: pair.yaml}]")
    assert list(numbers(draw(tmp_path / "a.yaml"))) == [f"{a}/{b}/weights" for a in "ab" for b in "ab"]


def test_figures_that_contain_each_other_are_refused(tmp_path):
    (tmp_path / "a.yaml").write_text("kind: flow\nstack: [{extends: b.yaml}]")
    (tmp_path / "b.yaml").write_text("kind: panels\npanels: [{extends: a.yaml}]")
    (message,) = messages(tmp_path / "a.yaml")
    assert "this figure contains itself" in message


def test_numbers_are_those_of_the_figure_alone_under_its_path():
    steps = starter_keys("steps")
    found = numbers(draw(between_blocks({"kind": "panels", "panels": [HEATMAP, steps]})))
    expected = {
        f"it/{id}/{name}": table
        for id, one in zip("ab", (HEATMAP, steps), strict=True)
        for name, table in numbers(draw(one)).items()
    }
    assert found == expected
    assert found["it/a/weights"]["values"] == HEATMAP["weights"]


def test_the_outer_figure_edits_and_emphasizes_parts_at_any_depth():
    keys = {"edit": {"it/b/a": {"label": "Z", "fill": "#ff00aa"}}, "emphasize": "it/b/a"}
    found = shapes(draw(between_blocks({"kind": "panels", "panels": [BLOCKS, BLOCKS]}, **keys)))
    assert [id for id, shape in found.items() if shape.label and shape.label.plain() == "Z"] == ["it/b/a"]
    assert found["it/b/a"].style.fill.hex == "#ff00aa"
    assert found["it/a/a"].style.name.startswith("faded")


def test_a_sweep_inside_makes_the_frames_and_moves_nothing_outside():
    field = FIELD | {"sweep": [{"temperature": 30}, {"temperature": 0.5}]}
    drawn, alone = draw(between_blocks(field)), draw(field)
    assert len(drawn.frames) == 2
    for frame, own in zip(drawn.frames, alone.frames, strict=True):
        assert sorted(words(frame)) == sorted(["First", "Last", *words(own)])
        assert numbers(frame) == {f"it/{name}": table for name, table in numbers(own).items()}
        assert all(
            shapes(frame)[id].box == shapes(drawn)[id].box for id in ("first", "it", "it/field", "last")
        )
    assert numbers(drawn.frames[0]) != numbers(drawn.frames[1])


def test_a_reveal_inside_runs_alone_or_in_its_turn():
    def shown(**keys):
        frames = draw(between_blocks(BLOCKS | {"reveal": "steps"}, **keys)).frames
        return ["".join(sorted(word[0] for word in words(frame))) for frame in frames]

    assert shown() == ["AFL", "ABFL"]
    assert shown(reveal="steps") == ["F", "AF", "ABF", "ABFL"]


def test_a_sweep_inside_cannot_go_with_a_reveal_outside():
    (message,) = messages(between_blocks(FIELD | {"sweep": [{"temperature": 2}]}, reveal="steps"))
    assert '"reveal" cannot go with "sweep"' in message


def test_one_scale_is_shared_at_any_depth():
    def heatmap(top):
        return {"kind": "heatmap", "weights": [[0.5, top]]}

    panels = [heatmap(1), {"kind": "panels", "panels": [heatmap(0.6)]}, between_blocks(heatmap(0.8))]
    picture = Picture({"kind": "panels", "share": "color_scale", "panels": panels})
    assert [id for id in by_owner(picture.drawn) if "color-bar" in id] == ["color-bar"]
    boxes = [picture.shapes[f"{id}/weights"].box for id in ("a", "b/a", "c/it")]
    assert len({tuple(picture.color(box.left + box.width / 4, box.center.y)) for box in boxes}) == 1
    for box, tick in zip(boxes, ("1", "0.6", "0.8"), strict=True):
        bar = picture.shapes["color-bar"].box.grown(-0.9)
        at_value = picture.color(bar.center.x, bar.bottom - float(tick) * bar.height)
        assert same(picture.color(box.right - box.width / 4, box.center.y), at_value)


def test_a_wire_crosses_panels():
    drawn = draw(SPECS / "across-panels.yaml")
    path, found = wire(drawn, "b/mask", "a/mask"), shapes(drawn)
    assert path.style.dash == "dashed"
    assert path.points[-1].x == pytest.approx(found["a/mask"].box.right)


@pytest.mark.parametrize(
    ("figure", "keys", "expected"),
    [
        (HEATMAP | {"theme": "dark"}, {}, '"theme" is for the whole figure'),
        (HEATMAP | {"wieghts": 1}, {}, 'did you mean "weights"'),
        (HEATMAP, {"emphasize": "it/wieghts"}, 'did you mean "it/weights"'),
        (HEATMAP, {"wires": [{"from": "first", "to": "it/weights.2.0"}]}, "out of range"),
        (HEATMAP, {"wires": [{"from": "first", "to": "weights"}]}, 'there is no id "weights"'),
        (HEATMAP, {"edit": {"ti/weights": {"label": "Z"}}}, 'there is no figure "ti"'),
        (HEATMAP | {"emphasize": "first"}, {}, 'there is no id "first"'),
    ],
)
def test_a_mistake_gets_one_error(figure, keys, expected):
    (message,) = messages(between_blocks(figure, **keys))
    assert "error" in message and expected in message


def test_a_panel_that_misses_its_width_warns_as_it_would_alone():
    (alone,) = messages("kind: multi-head\nwidth: 1cm")
    (message,) = messages("kind: panels\npanels:\n- {kind: multi-head, width: 1cm}\n- {kind: multi-head}")
    assert message.startswith("spec.yaml:3:")
    assert message.splitlines()[0].partition("warning")[2] == alone.splitlines()[0].partition("warning")[2]
    assert "cannot fit its width of 1cm" in message


def test_a_highlights_label_has_one_color_in_all_panels():
    spec = """
        kind: panels
        each: {kind: mask, length: 4, mask: causal, show_legend: false}
        panels:
          - {highlight: {query: 3, key: 3, label: current}}
          - {highlight: [{key: 0, label: sink}, {query: 3, key: 3, label: current}]}
    """
    found = shapes(draw(spec))
    current, sink, again = (
        found[id].style.stroke for id in ("a/highlight-1", "b/highlight-1", "b/highlight-2")
    )
    assert current == again != sink
