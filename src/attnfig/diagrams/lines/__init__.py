"""`lines`: weighted lines from queries to keys, between two columns or as arcs over one row."""

from attnfig.diagrams import Kind
from attnfig.diagrams.lines.compose import LinesElement
from attnfig.diagrams.lines.model import Lines
from attnfig.diagrams.lines.resolve import resolve
from attnfig.diagrams.tables import tables_of_maps

KIND = Kind(Lines, resolve, LinesElement, tables_of_maps)
