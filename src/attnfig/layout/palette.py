"""Colors for values."""

from __future__ import annotations

from functools import cache

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.themes import Theme
from attnfig.themes.color import mix

N_SHADES = 253
"""Odd, so that a diverging scale has a shade for zero. The two indices after them are not values."""
MASKED, BLANK = N_SHADES, N_SHADES + 1


def palette_of(scale: Scale, theme: Theme) -> tuple[str, ...]:
    shades = _named(scale.map) if scale.map else ramp(*theme.ramps[_ramp_name(scale, theme)])
    return (*shades, theme.fill("frame").hex, theme.background.hex)


def _ramp_name(scale: Scale, theme: Theme) -> str:
    """The hue of attention is kept for weights. In gray, cells too small for a sign go light to dark."""
    if not scale.diverging or (theme.is_gray and scale.is_fine):
        return "sequential"
    return "diverging" if scale.title == "difference" else "signed"


@cache
def ramp(*stops: str) -> tuple[str, ...]:
    last = len(stops) - 1
    places = (n / (N_SHADES - 1) * last for n in range(N_SHADES))
    return tuple(mix(stops[int(place)], stops[min(int(place) + 1, last)], place % 1) for place in places)


@cache
def _named(name: str) -> tuple[str, ...]:
    from cmap import Colormap

    colors = np.round(Colormap(name)(np.linspace(0, 1, N_SHADES))[:, :3] * 255).astype(int)
    return tuple("#{:02x}{:02x}{:02x}".format(*color) for color in colors)


def shades_of(values: Matrix, scale: Scale) -> np.typing.NDArray[np.uint8]:
    """Indices into the palette."""
    indices = np.nan_to_num(np.rint(scale.position(values) * (N_SHADES - 1)), nan=MASKED)
    return np.asarray(indices, np.uint8)
