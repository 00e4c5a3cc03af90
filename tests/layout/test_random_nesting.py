"""Seeded random figures of every kind inside one another, with wires between random parts.

ATTNFIG_SEEDS=1000 tries more of them.
"""

import os
import random
import re
from collections import Counter
from itertools import combinations, pairwise

import pytest

from attnfig.diagrams import KINDS
from attnfig.layout.elements import figure
from attnfig.layout.elements.nodes import is_trapezoid
from attnfig.layout.frame import is_public
from attnfig.scene import leaves
from attnfig.scene.geometry import OUTWARD
from attnfig.scene.primitives import polyline
from tests.support.figures import attempt, shapes, starter_keys, tree, wires
from tests.support.layouts import PICTURE

pytestmark = pytest.mark.slow

LEAF_KINDS = [kind for kind in KINDS if kind not in ("flow", "panels")]


class Generator:
    def __init__(self, seed):
        self.random, self.n_ids, self.n_figures = random.Random(seed), 0, 0

    def sometimes(self, chance, **keys):
        return {key: value for key, value in keys.items() if self.random.random() < chance}

    def one_of(self, *choices):
        return self.random.choice(choices)

    def some(self, make, depth):
        return [make(depth) for _ in range(1 if self.is_full() else self.one_of(1, 2, 2, 3))]

    def is_full(self):
        """More figures would only make the test slower."""
        return self.n_figures >= 3

    def named(self, keys):
        self.n_ids += 1
        return {"id": f"n{self.n_ids}", **keys}

    def figure(self, depth):
        if depth and not self.is_full() and self.random.random() < 0.3:
            return self.container(depth - 1)
        self.n_figures += 1
        return starter_keys(self.one_of(*LEAF_KINDS)) | self.sometimes(0.15, width="8cm")

    def container(self, depth):
        if self.random.random() < 0.35:
            columns = self.sometimes(0.4, columns=self.one_of(1, 2))
            return {"kind": "panels", "panels": self.some(self.figure, depth), **columns}
        stack = self.some(self.item, depth)
        if not self.n_figures:
            stack.insert(self.random.randint(0, len(stack)), self.named(self.figure(depth)))
        return {"kind": "flow", "direction": self.one_of("up", "down", "left", "right"), "stack": stack}

    def item(self, depth):
        groups = ["stack", "row", "residual"] if depth else []
        form = self.one_of("block", *groups, *([] if self.is_full() else ["figure", "side_input"]))
        if form == "figure":
            return self.named(self.figure(depth))
        if form in groups:
            title = self.sometimes(0.5 if form == "stack" else 0, title="Group")
            return {form: self.some(self.item, depth - 1), **title}
        block = {"block": self.one_of("Norm", "Feed-forward", "$W_Q$")}
        if form == "side_input":
            block["side_input"] = self.named({"side": self.one_of("left", "right"), **self.figure(0)})
        return self.named(block)

    def end(self, parts):
        """A part, or a cell, a token or a run of it."""
        lattices = {id: frame.lattice for id, frames in parts.items() for frame in frames if frame.lattice}
        if not lattices or self.random.random() < 0.5:
            return self.one_of(*parts)
        id, lattice = self.one_of(*lattices.items())
        return ".".join([id, *(self.run(len(edges) - 1) for edges in (lattice.ys, lattice.xs))])

    def run(self, size):
        first = self.random.randrange(size)
        return self.one_of(f"{first}", f"{first}", f"{first}-{min(first + 2, size - 1)}")

    def spec(self):
        keys = self.container(2)
        free = drawn_without_fault(keys)
        if self.random.random() < 0.4:
            keys["width"] = f"{free.scene.width * free.scene.unit * self.random.uniform(0.75, 1.1):.0f}pt"
        parts = {
            id: frames for id, frames in tree(free).parts().items() if is_public(id) and any(leaves(frames))
        }
        pairs = [(self.end(parts), self.end(parts)) for _ in range(self.one_of(1, 2))]
        wires = [
            {"from": a, "to": b} | self.sometimes(0.3, label="why", dashed=True) for a, b in pairs if a != b
        ]
        return keys | {"wires": wires}


class PartsGenerator(Generator):
    """Also makes grids, rings and items of cells, with looks, marks, zooms and wires of any route."""

    def is_full(self):
        return self.n_figures >= 1 or self.n_ids > 10

    def looks(self):
        return self.sometimes(0.12, style="kept", role="key", faded=True, pattern="dots", badge="frozen")

    def name(self):
        return self.sometimes(0.25, label="Name") and {"label": "Name", "label_side": self.one_of(*OUTWARD)}

    def container(self, depth):
        sort = self.one_of("grid", "grid", "ring", "stack")
        body = {"stack": [self.item(depth), self.item(depth)]} if sort == "stack" else self.group(sort, depth)
        styles = {"kept": {"fill": "gold", "legend": "Kept"}}
        return {"kind": "flow", "direction": self.one_of("up", "down", "right"), "styles": styles, **body}

    def group(self, sort, depth):
        if sort == "ring":
            center = {"center": self.item(0)} if self.random.random() < 0.4 else {}
            return {"ring": [self.item(depth - 1) for _ in range(self.one_of(2, 3, 5))], **center}
        width, first = self.one_of(2, 3), self.item(depth - 1)
        rows = [[self.one_of(None, 1, 1) and self.item(depth - 1) for _ in range(width)] for _ in range(2)]
        span = self.one_of({}, {"colspan": 2}, {"rowspan": 2}, {"align": "top left"})
        rows[0][: 1 + ("colspan" in span)] = [first | span]
        return {"grid": [rows[0], rows[1]["rowspan" in span :]]}

    def item(self, depth):
        groups = ["grid", "ring", "flow"] if depth > 0 and not self.is_full() else []
        sort, count = self.one_of("block", "cells", "cells", "image", "bars", *groups), self.one_of(2, 3)
        if sort == "flow":
            return super().item(1)
        if sort in groups:
            return self.named(self.group(sort, depth) | self.sometimes(0.4, title="Group") | self.name())
        if sort == "block":
            form = self.one_of("box", "pill", "circle", "bar", "narrowing", "widening")
            return self.named({"block": "Norm", "form": form} | self.looks())
        keys = {
            "cells": {"cells": self.one_of(f"{count}", f"{count}x1", f"{count}x3", ["the", "...", "cat"])},
            "image": {"image": str(PICTURE), "patches": [count, 2], **self.sometimes(0.5, flatten=True)},
            "bars": {"bars": [0.2, 1, 0.5][:count], **self.sometimes(0.5, show_values=True)},
        }[sort]
        return self.named(keys | self.sometimes(0.3, gap="1mm") | self.looks() | self.name())

    def spec(self):
        """Only elbows go round things, so other routes are left to join two items that stand alone."""
        keys = self.container(2)
        frames = tree(drawn_without_fault(keys)).parts()
        parts = {id: own for id, own in frames.items() if re.fullmatch(r"n[0-9]+", id)}
        side = {"side": self.one_of(*OUTWARD)}
        form = self.one_of("brace", "bracket", "arrow", "measure", "frame", "none")
        marks = [
            {"at": self.end(parts), "form": form, "label": "Mark", **side}
            for _ in range(self.one_of(0, 1, 2))
        ]
        pair = [self.named({"block": "Norm", "form": self.one_of("box", "circle")}), self.item(0)]
        inset = self.one_of({"grid": [pair]}, {"grid": [[pair[0], None], [None, pair[1]]]}, {"ring": pair})
        zoom = {"at": self.one_of(*parts), "to": inset, **self.sometimes(0.5, side=self.one_of(*OUTWARD))}
        direct = {"from": pair[0]["id"], "to": pair[1]["id"], "route": self.one_of("straight", "curve")}
        a, b = self.end(parts), self.end(parts)
        elbows = [{"from": a, "to": b, **self.sometimes(0.3, label="why", style="kept")}] * (a != b)
        return keys | {"marks": marks, "zooms": [zoom], "wires": [*elbows, direct]}


def drawn_without_fault(keys):
    """Only a width may be too little. Any other warning is an overlap or a wire astray."""
    drawn, report = attempt(keys)
    said = [one.message for one in report.diagnostics if one.severity != "note"]
    assert not [
        message for message in said if not re.search("cannot fit its width|do not fit their cells", message)
    ], keys.get("wires")
    return drawn


@pytest.fixture
def layouts(monkeypatch):
    """Counts how often each figure is laid out for each room."""
    counts, annotate = Counter(), figure.apply_annotations

    def counted(spec, frame, context):
        counts[id(spec), context.room, context.tightness, context.flatness, context.sweep_frame] += 1
        return annotate(spec, frame, context)

    monkeypatch.setattr(figure, "apply_annotations", counted)
    return counts


@pytest.mark.parametrize("seed", range(int(os.environ.get("ATTNFIG_SEEDS", 30))))
@pytest.mark.parametrize("generator", [Generator, PartsGenerator])
def test_nothing_overlaps_and_nothing_is_laid_out_twice(generator, seed, layouts):
    keys = generator(seed).spec()
    layouts.clear()
    drawn = drawn_without_fault(keys)
    assert set(layouts.values()) == {1}
    # Drawing ran the product's own check. This one is apart from it.
    solids = [shape for shape in shapes(drawn).values() if shape.body == "solid"]
    assert not [(a.id, b.id) for a, b in combinations(solids, 2) if a.box.overlaps(b.box)]
    blocks = [shape for shape in solids if shape.label and shape.outline == "rectangle"]
    for path in wires(drawn):
        for a, b in pairwise(polyline(path)):
            # The end of a wire goes into the box of its trapezoid, as far as the slanted side.
            ends = [
                id
                for id, point in ((path.start, a), (path.end, b))
                if point in (path.points[0], path.points[-1])
            ]
            others = [block for block in blocks if not (block.id in ends and is_trapezoid(block))]
            assert not [block.id for block in others if block.box.grown(-0.2).is_cut_by(a, b)]
