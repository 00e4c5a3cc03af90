"""A draw.io file shows the figure, and holds together when its parts are dragged."""

import io
import math
import os
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter

from attnfig.backends.drawio.shapes import PIXELS_PER_UNIT
from attnfig.renderer import Renderer
from attnfig.scene import Box, Group, Path, Shape, Text, leaves
from attnfig.scene.geometry import distance_to
from tests.support.drawio import open_editor
from tests.support.figures import EXAMPLES, ROOT, draw, output, shapes, texts, wires
from tests.support.processes import attnfig

FIGURES = [*EXAMPLES, *sorted((ROOT / "src/attnfig/recipes").glob("*.yaml"))]
TRANSFORMER = ROOT / "specs/architecture/transformer.yaml"
NEAR = 0.15
DRAG = (19, 12)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with open_editor(tmp_path_factory.mktemp("drawio")) as editor:
        yield editor


@pytest.fixture(scope="module", params=FIGURES, ids=lambda spec: f"{spec.parent.name}/{spec.stem}")
def figure(request):
    return draw(request.param)


@pytest.fixture(scope="module")
def shown(editor, figure):
    editor.show(output(figure, "drawio"))
    return editor


def edges(cells):
    return [cell for cell in cells.values() if cell["points"]]


def is_square(points):
    return all(min(abs(a.x - b.x), abs(a.y - b.y)) < NEAR for a, b in pairwise(points))


def is_same(box, other):
    return max(abs(a - b) for a, b in zip(box, other, strict=True)) < NEAR


def lies_on(points, lines):
    """Whether each corner, and the middle of each segment, is on one of the polylines."""
    samples = [*points, *(Box.through(a, b).center for a, b in pairwise(points))]
    segments = [segment for line in lines for segment in pairwise(line)]
    return all(any(distance_to(point, *segment) < NEAR for segment in segments) for point in samples)


def ancestry(cells, id):
    return [id, *ancestry(cells, cells[id]["parent"])] if id in cells else []


def without_text(leaf):
    return (
        Group(())
        if isinstance(leaf, Text)
        else leaf._replace(label=None)
        if isinstance(leaf, Shape)
        else leaf
    )


@pytest.mark.slow
class TestEveryFigure:
    def test_named_shapes_keep_their_ids_and_places(self, figure, shown):
        cells = shown.cells()
        for id, shape in shapes(figure).items():
            # An id that is private, repeated or reserved is followed by a number.
            found = [cell for name, cell in cells.items() if " " in id or name.split(" ")[0] == id]
            assert any(is_same(cell["box"], shape.box) for cell in found), id

    def test_wires_are_bound_and_run_where_the_scene_has_them(self, figure, shown):
        bound = [edge for edge in edges(shown.cells()) if edge["source"] and edge["target"]]
        lines = [edge["points"] for edge in bound]
        for wire in wires(figure):
            for end, id in ((wire.points[0], wire.start), (wire.points[-1], wire.end)):
                assert any(math.dist(end, line[n]) < NEAR for line in lines for n in (0, -1)), (wire.net, id)
            assert wire.controls or lies_on(wire.points, lines), (wire.start, wire.end)
        paths = [leaf for leaf in leaves(figure.scene.items) if isinstance(leaf, Path)]
        straight = [path.points for path in paths if not path.controls]
        curve_ends = [path.points[0] for path in paths if path.controls]
        for edge in bound:
            is_curve = any(math.dist(edge["points"][0], end) < NEAR for end in curve_ends)
            assert is_curve or lies_on(edge["points"], straight), edge

    @pytest.mark.needs("times", "sans")
    def test_labels_stand_where_the_scene_has_them(self, figure, shown):
        labels = shown.labels()
        assert len(labels) == len(texts(figure))
        assert not [label for label in labels if label["failed"]]

        def distance(text, label):
            left, top, right, bottom = label["box"]
            start, end = (bottom, top) if text.turned else (left, right)
            x = {"left": start, "center": (start + end) / 2, "right": end}[text.align]
            baseline = label["start"].x if text.turned else label["start"].y
            gaps = [abs(baseline - text.lines[0].baseline)]
            # A formula that MathJax sets taller keeps its middle, not its baseline.
            if label["n_formulas"] and label["box"].height > 1.3 * text.size * len(text.lines):
                gaps.append(abs(label["box"].center.y - text.box.center.y))
            return max(abs(x - text.x), min(gaps))

        gaps = [
            (min(distance(text, label) for label in labels) / text.size, text.plain())
            for text in texts(figure)
        ]
        assert [gap for gap in gaps if gap[0] > 0.2] == []

    def test_all_but_the_text_looks_as_in_the_png(self, figure, shown):
        scene = figure.scene._replace(items=Group(figure.scene.items).mapped(without_text).items)
        png = Renderer(figure._replace(scene=scene), dpi=72 * PIXELS_PER_UNIT / scene.unit).output("png")
        expected = Image.open(io.BytesIO(png)).convert("RGB")
        pictures = (expected, shown.picture_without_labels(*expected.size))
        # The blur forgives half a pixel, and the form of an arrowhead, but not a missing line.
        ours, theirs = (np.asarray(one.filter(ImageFilter.GaussianBlur(2)), int) for one in pictures)
        assert np.abs(ours - theirs)[2:-2, 2:-2].max() < 60

    def test_wires_stay_attached_and_square_when_a_block_is_dragged(self, figure, shown):
        before = shown.cells()
        ends = dict.fromkeys(edge[end] for edge in edges(before) for end in ("source", "target") if edge[end])
        square = [wire.points for wire in wires(figure) if is_square(wire.points) and not wire.controls]
        for id in [*ends][:: len(ends) // 8 + 1]:
            after = shown.dragged(id, *DRAG)
            for edge in edges(before):
                points = after[edge["id"]]["points"]
                for n, end in ((0, edge["source"]), (-1, edge["target"])):
                    shift = DRAG if id in ancestry(before, end or edge["id"]) else (0, 0)
                    assert math.dist(points[n], edge["points"][n].moved(*shift)) < NEAR, (id, edge)
                assert is_square(points) or not lies_on(edge["points"], square), (id, edge)


def moved_by_dragging(editor, id):
    before, after = editor.cells(), editor.dragged(id, *DRAG)
    return [cell for name, cell in before.items() if is_same(cell["box"].moved(*DRAG), after[name]["box"])]


def test_a_frame_carries_all_that_it_holds(editor):
    editor.show(output(draw(ROOT / "specs/methods/expert-routing.yaml"), "drawio"))
    cells = editor.cells()
    zoom = cells[ancestry(cells, "router")[-1]]
    inside = [cell for cell in cells.values() if zoom["box"].contains(cell["box"])]
    assert len(edges({cell["id"]: cell for cell in inside})) == 5
    assert [cell for cell in inside if cell not in moved_by_dragging(editor, zoom["id"])] == []


@pytest.mark.parametrize(
    ("id", "n_cells"), [("encoder-attention", 4), ("encoder-positions", 3), ("linear", 1)]
)
def test_a_part_moves_with_its_text_and_trim_and_nothing_else(editor, id, n_cells):
    editor.show(output(draw(TRANSFORMER), "drawio"))
    assert len([cell for cell in moved_by_dragging(editor, id) if not cell["points"]]) == n_cells


def test_a_branch_stays_on_the_wire_that_it_leaves(editor):
    editor.show(output(draw(TRANSFORMER), "drawio"))
    into = [edge for edge in edges(editor.cells()) if edge["target"] == "encoder-attention"]
    (junction,) = {edge["source"] for edge in into}
    assert len(into) == 3
    assert [edge["target"] for edge in edges(editor.cells())].count(junction) == 1


def test_a_named_wire_is_an_edge_that_holds_its_label():
    spec = """
        kind: flow
        row: [{block: A}, {block: B}]
        wires: [{id: skip, from: a, to: b, route: straight, label: gate}]
    """
    edge = ElementTree.fromstring(output(draw(spec), "drawio")).find(".//mxCell[@id='skip']")
    assert [edge.get(key) for key in ("source", "target", "value")] == ["a", "b", "gate"]


def test_ids_that_mean_something_to_draw_io_do_not_break_the_file(editor):
    names = editor.browser.execute_script("return Object.getOwnPropertyNames(Array.prototype)")
    ids = ["0", "1", "attnfig", *(name for name in names if name.islower())]
    editor.show(output(draw({"kind": "flow", "stack": [{"id": id, "text": "x"} for id in ids]}), "drawio"))
    found = [(edge["source"].split()[0], edge["target"].split()[0]) for edge in edges(editor.cells())]
    assert found == [*pairwise(ids)]


def test_the_bytes_are_the_same_in_every_run():
    spec = ROOT / "specs/models/hybrid.yaml"
    first, second = (
        attnfig("emit", spec, "-f", "drawio", env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    )
    assert first.startswith("<mxfile") and first == second


def test_a_file_that_draw_io_has_saved_is_not_overwritten(cli, editor, tmp_path):
    (tmp_path / "a.yaml").write_text("kind: flow\nstack: [{block: A}, {block: B}]")
    assert cli("build", "a.yaml", "-f", "drawio", "-o", ".").exit_code == 0
    file = tmp_path / "a.drawio"
    assert file.read_text().splitlines()[1].startswith("<!-- Made by attnfig")
    editor.show(file.read_bytes())
    model = editor.browser.execute_script("return mxUtils.getXml(new mxCodec().encode(graph.model))")
    file.write_text(saved := f"<mxfile>\n<diagram>{model}</diagram></mxfile>")
    result = cli("build", "a.yaml", "-f", "drawio", "-o", ".")
    assert result.exit_code == 1 and "a.drawio was not written by attnfig" in result.stderr
    assert file.read_text() == saved


def test_raw_source_is_refused(cli):
    spec = "kind: flow\nstack: [{block: A}]\nraw: {tikz: '\\draw (a) circle (1);'}"
    result = cli("emit", "-", "-f", "drawio", "--allow-raw", input=spec)
    assert result.exit_code == 1 and 'the format drawio cannot hold "raw"' in result.stderr
