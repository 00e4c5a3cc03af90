"""The colors of cells that stand for their values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.layout.palette import N_SHADES, palette_of, ramp
from attnfig.themes import Theme
from attnfig.themes.color import contrast

_WASHED_OUT = 0.08
"""If the typical cell is a smaller share of the largest, a linear scale leaves most cells blank."""


class _Symmetric(Scale):
    __slots__ = ()

    def ticks(self) -> list[float]:
        return [self.low, self.high, (self.low + self.high) / 2]


class Shading(NamedTuple):
    scale: Scale
    palette: tuple[str, ...]


def of_shares(title: str, paint: str | None, theme: Theme) -> Shading:
    """From 0 to 1, in the theme's colors for attention or else up to a paint."""
    scale = _Symmetric("linear", 0, 1, 0, 1, title=title)
    palette = palette_of(scale, theme)
    if paint is None:
        return Shading(scale, palette)
    stops = [theme.background.hex, theme.fill(paint).hex]
    is_pale = contrast(*stops) < 2.5
    return Shading(scale, (*ramp(*stops, *[theme.edge(paint).hex] * is_pale), *palette[N_SHADES:]))


def of_values(title: str, matrices: Sequence[Matrix], theme: Theme) -> Shading:
    """Both ways from zero, in hues that attention's weights do not have."""
    sizes = [np.abs(values[np.isfinite(values) & (values != 0)]) for values in matrices]
    largest = max((float(size.max()) for size in sizes if size.size), default=1)
    typical = min((float(np.median(size)) for size in sizes if size.size), default=1)
    end = float(f"{largest:.1e}")
    end += 10.0 ** (math.floor(math.log10(end)) - 1) * (end < largest)
    bend: Literal["sqrt", "linear"] = "sqrt" if typical < _WASHED_OUT * largest else "linear"
    scale = _Symmetric(bend, -end, end, -end, end, True, title=title)
    return Shading(scale, palette_of(scale, theme))
