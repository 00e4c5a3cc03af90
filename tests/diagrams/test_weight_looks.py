"""How weights show: as width, as shading, on a photograph, at a thin edge, and in leftward text."""

import io

import numpy as np
import pytest
from PIL import Image

from attnfig.scene import Path, Picture, Shape, Strokes, leaves
from attnfig.themes.color import luminance
from tests.support.figures import ROOT, draw, messages, output, parts, shapes, wire, wires, words

ROW = {"tokens": ["a", "b", "c"], "weights": [[0.1, 0.2, 0.7]] * 3}
HEBREW = ["הילדה", "קראה", "ספר", "."]


def key_shades(drawn):
    found = (leaf for leaf in leaves(drawn.scene.items) if isinstance(leaf, Shape))
    return [shape for shape in found if shape.style.name.endswith("-shade")]


def test_a_stronger_line_is_wider_and_its_key_is_darker():
    drawn = draw({"kind": "lines", "focus": "a", **ROW})
    lines = sorted(parts(drawn, Strokes, "lines"), key=lambda one: one.curves[0][-1].y)
    assert lines[0].style.width < lines[1].style.width < lines[2].style.width
    shades = key_shades(drawn)
    for number, shade in enumerate(shades):
        assert shade.box.center.y == pytest.approx(shapes(drawn)[f"key-{number}"].box.center.y)
    first, second, third = (luminance(shade.style.fill.hex) for shade in shades)
    assert first > second > third


def test_an_arc_has_its_tip_at_the_key():
    drawn = draw({"kind": "lines", "view": "arcs", "focus": "a", "min_weight": 0.5, **ROW})
    (arc,) = parts(drawn, Path, "lines")
    assert arc.arrow and arc.points[-1].x == pytest.approx(shapes(drawn)["token-2"].box.center.x)


def test_weight_is_width_after_the_product_and_adds_up_towards_the_sum():
    drawn = draw(
        {"kind": "self-attention", "tokens": [*"abcd"], "focus": "d", "weights": [0.1, 0.5, 0.1, 0.3]}
    )
    assert wire(drawn, "weight-1", "product-1").style.width < wire(drawn, "weight-2", "product-2").style.width
    light, heavy = (wire(drawn, f"product-{n}", None).style.width for n in (1, 2))
    assert light < heavy < wire(drawn, None, "sum").style.width
    assert len([path for path in wires(drawn) if path.end == "sum"]) == 2


def overlaid(view, *overrides):
    spec = {
        "kind": "overlay",
        "image": str(ROOT / "specs/data/cat.jpg"),
        "weights": [0, 0.1, 0.2, 0.7],
        "view": view,
    }
    (picture,) = parts(draw(spec, *overrides), Picture, "weights")
    return Image.open(io.BytesIO(picture.file))


def quarter(image, number):
    half = image.width // 2
    left, top = number % 2 * half, number // 2 * half
    return np.asarray(image.crop((left, top, left + half, top + half)), float)


@pytest.mark.parametrize("view", ["cells", "smooth", "spotlight"])
def test_an_overlay_keeps_the_photograph(view):
    image = overlaid(view)
    photo = Image.open(ROOT / "specs/data/cat.jpg").resize(image.size)
    ours, theirs = (np.diff(quarter(one.convert("L"), 1)[::6, ::6]).ravel() for one in (image, photo))
    assert np.corrcoef(ours, theirs)[0, 1] > 0.85


def test_a_spotlight_is_brighter_where_the_weight_is():
    image = overlaid("spotlight")
    photo = Image.open(ROOT / "specs/data/cat.jpg").resize(image.size)
    gains = [quarter(image, n).mean() / quarter(photo, n).mean() for n in range(4)]
    assert gains == sorted(gains) and gains[0] < 0.4 and gains[3] > 0.9


def test_only_cells_have_edges_between_patches():
    def step(view):
        pixels = np.asarray(overlaid(view, "image="), float)
        return np.abs(np.diff(pixels, axis=1)).max()

    assert step("smooth") < 10 and step("cells") > 100


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"color_scale": {"map": "viridis"}}, 'takes no "map"'),
        ({"weights": [-1, 0, 1, 2]}, "negative values"),
    ],
)
def test_a_spotlight_refuses_what_light_cannot_show(keys, reason):
    spec = {"kind": "overlay", "view": "spotlight", "weights": [0.1, 0.2, 0.3, 0.4], **keys}
    assert any("error" in one and reason in one for one in messages(spec))


@pytest.mark.parametrize(("transpose", "name"), [(False, "column"), (True, "row")])
def test_a_thin_sink_is_drawn_wider(tmp_path, transpose, name):
    weights = np.eye(300) * 0.1
    weights[:, 0] += 0.9
    np.save(tmp_path / "sink.npy", weights)
    drawn = draw(
        {"kind": "heatmap", "data": str(tmp_path / "sink.npy"), "width": "7cm", "transpose": transpose}
    )
    assert f"The first {name} is drawn wider." in words(drawn)
    pixels = np.asarray(Image.open(io.BytesIO(output(drawn, "png", dpi=144))).convert("RGB"), int)
    middle = round(2 * drawn.scene.unit * (shapes(drawn)["weights"].box.center[not transpose] + 9))
    line = pixels[:, middle] if transpose else pixels[middle, : pixels.shape[1] // 2]
    is_brown = (line[:, 0] < 170) & (line[:, 0] > line[:, 2] + 60) & (line[:, 2] < 25)
    assert is_brown.sum() >= 5


def test_an_even_map_has_no_wider_edge(tmp_path):
    np.save(tmp_path / "eye.npy", np.eye(300))
    assert not any(
        "wider" in word for word in words(draw({"kind": "heatmap", "data": str(tmp_path / "eye.npy")}))
    )


@pytest.mark.parametrize(
    "keys", [{"kind": "shaded-text"}, {"kind": "lines", "view": "arcs"}], ids=["text", "arcs"]
)
@pytest.mark.parametrize(
    ("tokens", "order"),
    [
        (HEBREW, [3, 2, 1, 0]),
        (["[CLS]", "קרא", "##ה", "[SEP]"], [3, 2, 1, 0]),
        (["היא", "New", "York", "גרה", "ספר"], [4, 3, 1, 2, 0]),
        (["she", "read", "ספר", "חדש", "today", "."], [0, 1, 3, 2, 4, 5]),
    ],
)
def test_tokens_stand_in_reading_order(keys, tokens, order):
    count = len(tokens)
    found = shapes(
        draw({**keys, "tokens": tokens, "weights": [[1 / count] * count] * count, "focus": {"index": 0}})
    )
    assert sorted(range(count), key=lambda n: found[f"token-{n}"].box.left) == order


def test_lines_of_leftward_text_start_on_the_right():
    found = shapes(
        draw({"kind": "shaded-text", "tokens": HEBREW[:3] * 5, "weights": [0.05] * 15, "width": "4cm"})
    )
    boxes = [found[f"token-{n}"].box for n in range(15)]
    firsts = [
        box for box, before in zip(boxes, [None, *boxes], strict=False) if not before or box.top > before.top
    ]
    assert len(firsts) > 1 and [box.right for box in firsts] == pytest.approx(
        [found["weights"].box.right] * len(firsts)
    )
