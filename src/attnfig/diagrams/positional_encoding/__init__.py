"""`positional-encoding`: the sinusoidal table, and its curves."""

from attnfig.diagrams import Kind
from attnfig.diagrams.positional_encoding.compose import EncodingElement
from attnfig.diagrams.positional_encoding.resolve import resolve, tables
from attnfig.models.positions import PositionalEncoding

KIND = Kind(PositionalEncoding, resolve, EncodingElement, tables, scale=lambda content: content.scale)
