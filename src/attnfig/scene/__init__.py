"""A figure as positioned shapes, paths and text. It knows nothing of what they mean.

One unit is a tenth of the font size, and y grows downwards.
"""

from attnfig.scene.geometry import Box, Point, Side
from attnfig.scene.primitives import (
    EM,
    Addition,
    Color,
    Grid,
    Group,
    Item,
    Leaf,
    Path,
    Picture,
    Scene,
    Shape,
    Strokes,
    Style,
    Text,
    TextLine,
    bounds,
    leaves,
    named_shapes,
    owned,
)

__all__ = [
    "EM",
    "Addition",
    "Box",
    "Color",
    "Grid",
    "Group",
    "Item",
    "Leaf",
    "Path",
    "Picture",
    "Point",
    "Scene",
    "Shape",
    "Side",
    "Strokes",
    "Style",
    "Text",
    "TextLine",
    "bounds",
    "leaves",
    "named_shapes",
    "owned",
]
