"""`panels`: several figures as one, lettered, in rows and columns."""

from attnfig.diagrams import Kind
from attnfig.diagrams.panels.compose import LetteredPanels
from attnfig.diagrams.panels.model import Panels
from attnfig.diagrams.panels.resolve import expand, resolve

KIND = Kind(Panels, resolve, LetteredPanels, figures=lambda content: content.figures, expand=expand)
