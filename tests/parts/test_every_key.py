"""No key is accepted and ignored: on each part it changes what is drawn, or a message says why not."""

from functools import cache

import pytest

from attnfig.scene import Path, Shape, Strokes, leaves
from attnfig.spec.items import Item
from attnfig.spec.looks import LOOK_KEYS
from attnfig.spec.relations import Mark, Wire
from tests.support.figures import attempt, draw
from tests.support.layouts import flow

pytestmark = pytest.mark.slow

LOOKS = {
    "style": "loud",
    "role": "query",
    "fill": "'#ff00aa'",
    "color": "'#aa0055'",
    "outline": "'#ff00aa'",
    "dashed": "true",
    "bold": "true",
    "faded": "true",
    "thickness": "thick",
    "pattern": "hatch",
    "form": "pill",
    "width": "6cm",
    "height": "6cm",
    "badge": "frozen",
}
ITEM_KEYS = LOOKS | {
    "label": "Z",
    "label_side": "left",
    "wired": "false",
    "subtitle": "Z",
    "ports": "[y, z]",
    "side_input": "Z",
    "copies": "3",
    "shape": "Z",
    "title": "Z",
    "repeat": "3",
    "join": "{block: Z}",
    "side": "right",
    "align": "top left",
    "colspan": "2",
    "rowspan": "2",
    "center": "{block: Z}",
    "gap": "9mm",
    "row_gap": "9mm",
    "column_gap": "9mm",
    "row_labels": "[Y, Z]",
    "column_labels": "[Y, Z]",
    "column_label_side": "bottom",
    "transpose": "true",
    "cell_label": "Z",
    "weights": "[[0, 1], [1, 0]]",
    "regions": "[{where: k == 0, fill: red}]",
    "patches": "[3, 3]",
    "flatten": "true",
    "keep": "[1]",
    "show_values": "true",
    "edit": "{0: {fill: red}}",
}
SORTS = {
    "text": "text: P",
    "block": "block: P",
    "op": "op: P",
    "stack": "stack: [{block: P}, {block: Q}]",
    "row": "row: [{block: P}, {block: Q}]",
    "residual": "residual: [{block: P}, {block: Q}]",
    "grid": "grid: [[{block: P}, ~], [~, {block: Q}]]",
    "ring": "ring: [{block: P}, {block: Q}]",
    "cells": "cells: [[P, Q], ['', '']]",
    "image": "image: PICTURE, patches: [2, 2]",
    "bars": "bars: [1, 2]",
    "figure": "kind: flow, stack: [{block: P}, {block: Q}]",
}
PLACES = {
    "stack": "stack: [{block: A}, {id: it, #}, {block: B}]",
    "grid": "grid: [[{id: it, #}, {block: A, height: 5cm}], [{block: B, width: 5cm}, {block: C}]]",
    "ring": "ring: [{block: A}, {id: it, #}]",
}
PAIR = "grid: [[{block: A}, ~], [~, {block: B}]]"
WIRE_KEYS = LOOKS | {"tips": "both", "weight": "0.5", "side": "left", "mask": "q > 0", "via": "b.top"}


def ink(drawn):
    """All that is drawn, less the names of things."""
    found = []
    for leaf in leaves(drawn.scene.items):
        if isinstance(leaf, Shape) and not (leaf.style.fill or leaf.style.stroke):
            found += [leaf.label] * bool(leaf.label)
        else:
            found.append(
                leaf._replace(style=leaf.style[1:]) if isinstance(leaf, Shape | Path | Strokes) else leaf
            )
    return sorted(map(repr, found))


def spec(template, keys):
    return flow(template.replace("@", keys) + ", styles: {loud: {fill: red, dashed: true}}")


@cache
def plain(template):
    return ink(draw(spec(template, "")))


def ignored(template, keys):
    found = []
    for key, value in keys.items():
        drawn, report = attempt(spec(template, f"{key}: {value}"))
        if not any(one.severity != "note" for one in report.diagnostics) and ink(drawn) == plain(template):
            found.append(key)
    return found


def test_these_tests_know_every_key():
    assert {*LOOKS} == {*LOOK_KEYS}
    assert {*Item.keys()} - {*ITEM_KEYS, *SORTS} == {"id", "lanes"}
    assert {*Wire.keys()} - {*WIRE_KEYS} == {"from", "to", "id", "label", "route"}
    assert {*Mark.keys()} - {*LOOKS} == {"at", "label", "side"}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("sort", SORTS)
def test_on_an_item(sort, place):
    # A grid and a ring imply no wire to turn off.
    keys = {key: value for key, value in ITEM_KEYS.items() if key != "wired" or place == "stack"}
    # A figure's width and height are the most that it may take, so only small ones show.
    keys |= {"width": "2mm", "height": "2mm"} if sort == "figure" else {}
    assert ignored(PLACES[place].replace("#", f"{SORTS[sort]}, @"), keys) == []


@pytest.mark.parametrize("sort", SORTS)
def test_in_the_edit_of_an_item(sort):
    template = PLACES["stack"].replace("#", SORTS[sort]) + ", edit: {it: {@}}"
    assert ignored(template, LOOKS | {"label": "Z", "subtitle": "Z", "nudge": "[1mm, 0]"}) == []


@pytest.mark.parametrize("sort", ["cells", "image", "bars"])
@pytest.mark.parametrize("keys", ["edit: {0.0: {@}}", "regions: [{where: k == 0, dashed: false, @}]"])
def test_on_some_cells(sort, keys):
    assert ignored(f"stack: [{{{SORTS[sort]}, {keys}}}]", LOOKS | {"label": "Z"}) == []


def test_in_a_region_of_a_mask():
    template = "kind: mask, length: 3, mask: causal, regions: [{where: k == 0, dashed: false, @}]"
    assert ignored(template, LOOKS) == []


@pytest.mark.parametrize("route", ["elbow", "straight", "curve"])
@pytest.mark.parametrize("keys", [", @}]", "}], edit: {w: {@}}"])
def test_on_a_wire(route, keys):
    assert (
        ignored(f"{PAIR}, wires: [{{id: w, from: a, to: b, label: L, route: {route}{keys}", WIRE_KEYS) == []
    )


@pytest.mark.parametrize("form", ["brace", "bracket", "arrow", "measure", "frame", "none"])
def test_on_a_mark(form):
    assert ignored(f"{PAIR}, marks: [{{at: a, label: L, form: {form}, @}}]", LOOKS | {"side": "left"}) == []
