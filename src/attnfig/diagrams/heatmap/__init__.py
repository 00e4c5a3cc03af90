"""`heatmap`: one map of weights, or the difference of two, as a matrix."""

from attnfig.diagrams.heatmap.content import resolve, tables
from attnfig.diagrams.heatmap.picture import draw
from attnfig.models.weighted_kinds import Heatmap

MODEL = Heatmap

__all__ = ["MODEL", "draw", "resolve", "tables"]
