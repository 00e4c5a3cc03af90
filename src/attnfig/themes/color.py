"""Arithmetic on colors, which are six hex digits after a #."""

from __future__ import annotations

import colorsys
from functools import lru_cache


def _channels(color: str) -> list[float]:
    return [int(color[i : i + 2], 16) / 255 for i in (1, 3, 5)]


def _hex(channels: tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


@lru_cache(4096)
def luminance(color: str) -> float:
    """Relative luminance, as WCAG defines it."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(color))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(4096)
def mix(one: str, other: str, share: float) -> str:
    """`share` of the way from one color to the other."""
    return _hex(tuple(a + (b - a) * share for a, b in zip(_channels(one), _channels(other), strict=True)))


def gray(color: str) -> str:
    """The gray that is as light."""
    return _hex((luminance(color) ** (1 / 2.2),) * 3)


def edge_of(fill: str, background: str) -> str:
    """The fill's hue, moved away from the background until a thin line of it shows well."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(fill))
    step = -0.02 if luminance(background) > 0.18 else 0.02
    while True:
        lightness = min(1, max(0, lightness + step))
        edge = _hex(colorsys.hls_to_rgb(hue, lightness, saturation * 0.65))
        if contrast(edge, background) >= 5 or lightness in (0, 1):
            return edge
