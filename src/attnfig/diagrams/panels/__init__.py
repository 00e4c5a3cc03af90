"""`panels`: several figures as one, lettered, in rows and columns."""

from attnfig.diagrams import Kind
from attnfig.diagrams.panels.compose import LetteredPanels
from attnfig.diagrams.panels.resolve import expand, resolve
from attnfig.models.panels import Panels

KIND = Kind(Panels, resolve, LetteredPanels, figures=lambda content: content.figures, expand=expand)
