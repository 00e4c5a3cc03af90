"""A figure's geometry, looked up by the names that a spec uses."""

import pytest
import yaml

from attnfig.layout.frame import extent, wires_in
from attnfig.scene import Path, Shape, leaves, named_shapes, texts
from tests.support.figures import ROOT, draw, tree

PICTURE = ROOT / "specs/data/vit_input.png"
MM = 72 / 25.4 / 0.8
"""In the units of a scene, at the default font size."""


def flow(keys):
    """A whole spec from the keys of one, written on one line. PICTURE stands for a square image."""
    kind = "" if keys.startswith("kind:") else "kind: flow, "
    return "{" + kind + keys.replace("PICTURE", yaml.safe_dump(str(PICTURE), default_style="'").strip()) + "}"


def near(value):
    return pytest.approx(tuple(value) if isinstance(value, tuple) else value, abs=0.06)


class Layout:
    """Of a figure that comes without a warning, at its own size and in the default theme."""

    def __init__(self, keys):
        self.drawn = draw(flow(keys))
        self.frame = tree(self.drawn)
        self.parts, self.shapes = self.frame.parts(), named_shapes([self.frame])
        self.wires, self.texts = wires_in([self.frame]), [*texts([self.frame])]

    def __getitem__(self, id):
        return self.shapes[id].box if id in self.shapes else extent(self.parts[id])

    def lattice(self, id):
        return next(frame.lattice for frame in self.parts[id] if frame.lattice)

    def size(self, id):
        return len(self.lattice(id).ys) - 1, len(self.lattice(id).xs) - 1

    def cell(self, id, row, column):
        return self.lattice(id).cell(row, column)

    def cell_shape(self, id, row, column):
        """None where no cell is drawn."""
        drawn = (leaf for leaf in leaves(self.parts[id]) if isinstance(leaf, Shape) and not leaf.id)
        return next((shape for shape in drawn if shape.box == near(self.cell(id, row, column))), None)

    def text(self, words):
        (found,) = [text for text in self.texts if text.plain() == words]
        return found

    def words(self):
        return [text.plain() for text in self.texts]

    def ends(self):
        return sorted((path.start or "", path.end or "") for path in self.wires)

    def marks(self):
        return [frame for frame in self.frame.frames() if frame.comment == "Mark"]

    def lines(self):
        """The paths that are no wires."""
        return [leaf for leaf in leaves([self.frame]) if isinstance(leaf, Path) and not leaf.net]


def side_of(box, other):
    """The side of `other` that `box` lies wholly beyond."""
    gaps = {
        "left": other.left - box.right,
        "right": box.left - other.right,
        "top": other.top - box.bottom,
        "bottom": box.top - other.bottom,
    }
    return max(gaps, key=gaps.get) if max(gaps.values()) > -0.01 else None
