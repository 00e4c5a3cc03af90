"""`heatmap`: one map of weights, or the difference of two, as a matrix."""

from attnfig.diagrams import Kind
from attnfig.diagrams.heatmap.compose import HeatmapElement
from attnfig.diagrams.heatmap.model import Heatmap
from attnfig.diagrams.heatmap.resolve import resolve, tables

KIND = Kind(Heatmap, resolve, HeatmapElement, tables, scale=lambda content: content.scale)
