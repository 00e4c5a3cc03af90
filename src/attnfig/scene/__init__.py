"""A figure as positioned shapes, paths and text. It knows nothing of what they mean.

One unit is a tenth of the font size, and y grows downwards.
"""

from attnfig.scene.geometry import Box, Point, Side
from attnfig.scene.primitives import (
    EM,
    Color,
    Group,
    Item,
    Leaf,
    Path,
    Scene,
    Shape,
    Style,
    Text,
    TextLine,
    bounds,
    leaves,
)

__all__ = [
    "EM",
    "Box",
    "Color",
    "Group",
    "Item",
    "Leaf",
    "Path",
    "Point",
    "Scene",
    "Shape",
    "Side",
    "Style",
    "Text",
    "TextLine",
    "bounds",
    "leaves",
]
