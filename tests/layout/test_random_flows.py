"""Seeded random flows have no overlap and no wire through a block. ATTNFIG_SEEDS=1000 tries more of them."""

import json
import os
import random
from itertools import combinations, pairwise

import pytest

from attnfig.scene.primitives import polyline
from tests.support.figures import draw, shapes, wires

pytestmark = pytest.mark.slow

WORDS = ["a", "Norm", "Linear", "attention", "projection", "$x_i$", r"$\dfrac{a}{b}$", "internationalization"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.ends = []

    def sometimes(self, chance, **makers):
        return {key: make() for key, make in makers.items() if self.random.random() < chance}

    def label(self):
        return " ".join(self.random.choices(WORDS, k=self.random.choice([1, 1, 1, 2, 3, 9])))

    def side(self):
        return self.random.choice(["left", "right"])

    def leaf(self, forms=("block", "block", "block", "text", "op")):
        form, id = self.random.choice(forms), f"n{len(self.ends)}"
        item = {"id": id, form: self.random.choice(["add", "sum", "$f$"]) if form == "op" else self.label()}
        item |= self.sometimes(
            0.12,
            shape=lambda: r"$n \times d$",
            side_input=lambda: {"block": self.label(), "side": self.side()},
        )
        self.ends.append(id)
        if form == "block":
            item |= self.sometimes(
                0.15, ports=lambda: ["q", "k", "v"], copies=lambda: 8, subtitle=self.label, lanes=lambda: True
            )
            self.ends += [f"{id}.{port}" for port in item.get("ports", [])]
        return item

    def items(self, depth, most):
        items = [self.item(depth) for _ in range(self.random.randint(1, most))]
        if len(items) > 1 and self.random.random() < 0.15:
            items.insert(1, "...")
        return items

    def item(self, depth):
        form = self.random.choice(["leaf", "leaf", "leaf", "stack", "row", "residual"]) if depth else "leaf"
        if form == "leaf":
            return self.leaf()
        extras = {
            "stack": {"title": self.label, "repeat": lambda: "N", "side": self.side},
            "row": {"align": lambda: self.random.choice(["center", "end"])},
            "residual": {"join": lambda: self.leaf(["block", "op"]), "side": self.side},
        }
        item = {form: self.items(depth - 1, 3), **self.sometimes(0.4, **extras[form])}
        return item | ({"repeat": 2} if form == "stack" and "side" in item else {})

    def spec(self):
        stack = self.items(3, 4)
        sources = self.random.sample(self.ends, min(len(self.ends), self.random.randint(0, 3)))
        extra = [
            {"from": source, "to": self.random.choices(self.ends, k=self.random.choice([1, 1, 2]))}
            | self.sometimes(0.4, label=self.label, dashed=lambda: True, side=self.side)
            for source in sources
        ]
        direction = self.random.choice(["up", "down", "left", "right"])
        return json.dumps({"kind": "flow", "direction": direction, "stack": stack, "wires": extra})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ATTNFIG_SEEDS", 150))))
def test_no_overlap_and_no_wire_through_a_block(seed):
    drawn = draw(Generator(seed).spec())
    # Drawing ran the product's own check. This one is apart from it.
    solids = [shape for shape in shapes(drawn).values() if shape.body == "solid"]
    assert not any(one.box.overlaps(other.box) for one, other in combinations(solids, 2))
    # The ends of a round loop are near each other, but it does not run straight between them.
    lines = (polyline(path) if path.start == path.end else path.points for path in wires(drawn))
    for a, b in (run for line in lines for run in pairwise(line)):
        for shape in solids:
            left, top, right, bottom = shape.box.grown(
                -0.2 * shape.box.width if shape.outline == "circle" else -0.2
            )
            across = min(a.x, b.x) < right and left < max(a.x, b.x)
            assert not (across and min(a.y, b.y) < bottom and top < max(a.y, b.y)), shape.id
