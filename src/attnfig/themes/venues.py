"""What conferences and publishers ask of a figure, kept as YAML."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from attnfig.themes import read_data

TEX_POINT = 72 / 72.27


class Venue(NamedTuple):
    """Its lengths are TeX points."""

    name: str
    text: float
    font: str
    font_size: float
    column: float | None = None
    height: float = math.inf
    min_text: float = 0
    min_stroke: float = 0
    rules: Sequence[str] = ()
    also: Sequence[str] = ()

    def width(self, name: str) -> float:
        """Of `column` or `text`, in the scene's points."""
        return ((name == "column" and self.column) or self.text) * TEX_POINT

    def describe(self, name: str) -> str:
        return f"{self.width(name) / 72 * 2.54:.2f}cm, the {name} of {self.name}"


def venues() -> dict[str, Venue]:
    return {name: Venue(name, **facts) for name, facts in read_data("venues").items()}
