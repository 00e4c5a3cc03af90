"""`positional-encoding`: the sinusoidal table, and its curves."""

from attnfig.diagrams.positional_encoding.content import resolve, tables
from attnfig.diagrams.positional_encoding.picture import draw
from attnfig.models.positions import PositionalEncoding

MODEL = PositionalEncoding

__all__ = ["MODEL", "draw", "resolve", "tables"]
