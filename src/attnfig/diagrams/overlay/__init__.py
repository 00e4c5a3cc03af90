"""`overlay`: the weights that one query gives to the patches of an image, laid over it."""

from attnfig.diagrams import Kind
from attnfig.diagrams.overlay.compose import OverlayElement
from attnfig.diagrams.overlay.resolve import resolve, tables
from attnfig.models.weighted_kinds import Overlay

KIND = Kind(Overlay, resolve, OverlayElement, tables, scale=lambda content: content.scale)
