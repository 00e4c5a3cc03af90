"""The colors of cells that stand for their values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.layout.palette import N_SHADES, masked_fill, palette_of, ramp
from attnfig.themes import Theme
from attnfig.themes.color import contrast, luminance

_FAINTEST, _STRONGEST = 0.02, 0.46
"""Of the way from the background's lightness to the ink's."""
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


def of_values(title: str, matrices: Sequence[Matrix], paint: str, theme: Theme) -> Shading:
    """Both ways from zero, from faint to strong in the hue of a paint. A theme of grays marks the sign."""
    sizes = [np.abs(values[np.isfinite(values) & (values != 0)]) for values in matrices]
    largest = max((float(size.max()) for size in sizes if size.size), default=1)
    typical = min((float(np.median(size)) for size in sizes if size.size), default=1)
    end = float(f"{largest:.1e}")
    end += 10.0 ** (math.floor(math.log10(end)) - 1) * (end < largest)
    bend: Literal["sqrt", "linear"] = "sqrt" if typical < _WASHED_OUT * largest else "linear"
    scale = _Symmetric(bend, -end, end, -end, end, True, title=title)
    if theme.is_gray:
        return Shading(scale, palette_of(scale, theme))
    shades = _in_hue(theme.background.hex, theme.fill(paint).hex, theme.edge(paint).hex, theme.ink.hex)
    return Shading(scale, (*shades, masked_fill(shades, theme).hex, theme.background.hex))


@cache
def _in_hue(*stops: str) -> tuple[str, ...]:
    """Shades between the background and the ink. Each is as light as the same shade of any other hue."""
    colors = ramp(*stops)
    lightness = np.cbrt([*map(luminance, colors)])
    shares = _FAINTEST + (_STRONGEST - _FAINTEST) * np.linspace(0, 1, N_SHADES) ** 1.4
    wanted = np.interp(shares, (0, 1), lightness[[0, -1]])
    return tuple(colors[n] for n in np.abs(lightness - wanted[:, None]).argmin(axis=1))
