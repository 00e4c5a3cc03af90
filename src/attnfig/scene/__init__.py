"""A figure as positioned shapes, paths and text. It knows nothing of what they mean.

One unit is a tenth of the font size, and y grows downwards.
"""

from attnfig.scene.geometry import Box as Box
from attnfig.scene.geometry import Point as Point
from attnfig.scene.geometry import Side as Side
from attnfig.scene.primitives import EM as EM
from attnfig.scene.primitives import Addition as Addition
from attnfig.scene.primitives import Color as Color
from attnfig.scene.primitives import Grid as Grid
from attnfig.scene.primitives import Group as Group
from attnfig.scene.primitives import Item as Item
from attnfig.scene.primitives import Leaf as Leaf
from attnfig.scene.primitives import Path as Path
from attnfig.scene.primitives import Picture as Picture
from attnfig.scene.primitives import Scene as Scene
from attnfig.scene.primitives import Shape as Shape
from attnfig.scene.primitives import Strokes as Strokes
from attnfig.scene.primitives import Style as Style
from attnfig.scene.primitives import Text as Text
from attnfig.scene.primitives import TextLine as TextLine
from attnfig.scene.primitives import bounds as bounds
from attnfig.scene.primitives import leaves as leaves
from attnfig.scene.primitives import named_shapes as named_shapes
from attnfig.scene.primitives import owned as owned
from attnfig.scene.primitives import texts as texts
