"""`shaded-text`: running text, each token shaded by the weight that one query gives it."""

from attnfig.diagrams import Kind
from attnfig.diagrams.shaded_text.compose import ShadedTextElement
from attnfig.diagrams.shaded_text.model import ShadedText
from attnfig.diagrams.shaded_text.resolve import resolve
from attnfig.diagrams.tables import tables_of_maps

KIND = Kind(ShadedText, resolve, ShadedTextElement, tables_of_maps, scale=lambda content: content.scale)
