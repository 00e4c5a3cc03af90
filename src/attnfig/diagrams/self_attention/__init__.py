"""`self-attention`: how one input's new vector is made from all of them.

The design follows Petar Veličković's TikZ figure of self-attention.
"""

from attnfig.diagrams.self_attention.inputs import resolve
from attnfig.diagrams.self_attention.picture import draw
from attnfig.models.self_attention import SelfAttention

MODEL = SelfAttention

__all__ = ["MODEL", "draw", "resolve"]
