"""`mask`: which keys each query may see, as a grid of cells."""

from attnfig.diagrams import Kind
from attnfig.diagrams.mask.compose import MaskElement
from attnfig.diagrams.mask.resolve import resolve, tables
from attnfig.models.positions import MaskFigure

KIND = Kind(MaskFigure, resolve, MaskElement, tables)
