"""`panels`: several figures as one, lettered, in rows and columns."""

from attnfig.diagrams.panels.content import WHOLE_FIGURE_KEYS, frames, resolve, tables
from attnfig.diagrams.panels.picture import draw
from attnfig.models.panels import Panels

MODEL = Panels

__all__ = ["MODEL", "WHOLE_FIGURE_KEYS", "draw", "frames", "resolve", "tables"]
