"""`head-scores`: one number for each head, as a map of layers by heads, or as points by layer."""

from attnfig.diagrams import Kind
from attnfig.diagrams.head_scores.model import HeadScores
from attnfig.diagrams.head_scores.resolve import resolve

KIND = Kind(
    HeadScores,
    resolve,
    lambda content: content.element,
    lambda content: {"scores": content.table},
    scale=lambda content: content.scale,
)
