"""`mask`: which keys each query may see, as a grid of cells."""

from attnfig.diagrams import Kind
from attnfig.diagrams.mask.compose import MaskElement
from attnfig.diagrams.mask.model import MaskFigure
from attnfig.diagrams.mask.resolve import resolve, tables

KIND = Kind(MaskFigure, resolve, MaskElement, tables, shares_legend=True)
