"""`heatmap`: one map of weights, or the difference of two, as a matrix."""

from attnfig.diagrams import Kind
from attnfig.diagrams.heatmap.model import Heatmap
from attnfig.diagrams.heatmap.resolve import resolve

KIND = Kind(
    Heatmap,
    resolve,
    lambda content: content.matrix,
    lambda content: {"weights": content.table},
    scale=lambda content: content.matrix.scale,
)
