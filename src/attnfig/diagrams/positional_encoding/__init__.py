"""`positional-encoding`: the sinusoidal table, and its curves."""

from attnfig.diagrams import Kind
from attnfig.diagrams.positional_encoding.compose import EncodingElement
from attnfig.diagrams.positional_encoding.model import PositionalEncoding
from attnfig.diagrams.positional_encoding.resolve import resolve, tables

KIND = Kind(PositionalEncoding, resolve, EncodingElement, tables, scale=lambda content: content.scale)
