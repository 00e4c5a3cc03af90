"""`head-grid`: a small map for each layer and head, all on one scale."""

from attnfig.diagrams.head_grid.content import resolve, tables
from attnfig.diagrams.head_grid.picture import draw
from attnfig.models.weighted_kinds import HeadGrid

MODEL = HeadGrid

__all__ = ["MODEL", "draw", "resolve", "tables"]
