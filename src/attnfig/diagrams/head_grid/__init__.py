"""`head-grid`: a small map for each layer and head, all on one scale."""

from attnfig.diagrams import Kind
from attnfig.diagrams.head_grid.compose import HeadGridElement
from attnfig.diagrams.head_grid.model import HeadGrid
from attnfig.diagrams.head_grid.resolve import resolve
from attnfig.diagrams.tables import tables_of_maps

KIND = Kind(HeadGrid, resolve, HeadGridElement, tables_of_maps, scale=lambda content: content.scale)
