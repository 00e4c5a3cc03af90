"""Colors for values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.scene import Color
from attnfig.themes import Theme
from attnfig.themes.color import gray, mix

N_SHADES = 253
"""Odd, so that a diverging scale has a shade for zero. The two indices after them are not values."""
MASKED, BLANK = N_SHADES, N_SHADES + 1
_ALIKE = 20
"""Colors that are nearer than this, in steps of red, green and blue, can be taken for each other."""


def palette_of(scale: Scale, theme: Theme) -> tuple[str, ...]:
    shades = _named(scale.map) if scale.map else ramp(*theme.ramps[_ramp_name(scale, theme)])
    return (*shades, masked_fill(shades, theme).hex, theme.background.hex)


def needs_hatching(colors: Iterable[str], theme: Theme) -> bool:
    """Whether a flat gray could be taken for one of these, the colors of the cells that are not masked."""
    return theme.is_gray or _has_one_like(_flat_gray(theme).hex, tuple(colors))


def masked_fill(colors: Iterable[str], theme: Theme) -> Color:
    """Of a masked cell among cells of these colors: flat gray, or else the pale ground of its hatching."""
    return theme.fill("frame") if needs_hatching(colors, theme) else _flat_gray(theme)


def _flat_gray(theme: Theme) -> Color:
    return Color("masked", gray(theme.fill("mask").hex))


@cache
def _has_one_like(color: str, others: tuple[str, ...]) -> bool:
    return any(math.dist(bytes.fromhex(color[1:]), bytes.fromhex(other[1:])) < _ALIKE for other in others)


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
    if name == "gray":  # Every spotlight has it, and cmap takes as long to load as one takes to draw.
        return ramp("#000000", "#ffffff")
    from cmap import Colormap

    colors = np.round(Colormap(name)(np.linspace(0, 1, N_SHADES))[:, :3] * 255).astype(int)
    return tuple("#{:02x}{:02x}{:02x}".format(*color) for color in colors)


def shades_of(values: Matrix, scale: Scale) -> np.typing.NDArray[np.uint8]:
    """Indices into the palette."""
    indices = np.nan_to_num(np.rint(scale.position(values) * (N_SHADES - 1)), nan=MASKED)
    return np.asarray(indices, np.uint8)
