"""`overlay`: the weights that one query gives to the patches of an image, laid over it."""

from attnfig.diagrams import Kind
from attnfig.diagrams.overlay.compose import OverlayElement
from attnfig.diagrams.overlay.model import Overlay
from attnfig.diagrams.overlay.resolve import resolve, tables

KIND = Kind(Overlay, resolve, OverlayElement, tables, scale=lambda content: content.scale)
