"""`head-sharing`: which query heads read which key and value heads, after Ainslie et al. (2023)."""

from attnfig.diagrams import Kind
from attnfig.diagrams.head_sharing.compose import SharedHeads
from attnfig.diagrams.head_sharing.model import HeadSharing
from attnfig.diagrams.head_sharing.resolve import resolve

KIND = Kind(HeadSharing, resolve, SharedHeads)
