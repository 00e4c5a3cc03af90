"""In a theme of grays, darkness gives the size of a value, and a dash says that it is negative."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Scale
from attnfig.layout.palette import N_SHADES, palette_of
from attnfig.scene import Box, Color, Point, Strokes, Style
from attnfig.themes import Theme

_ZERO = N_SHADES // 2
_NEGATIVE, _PALE = 0.97 * _ZERO, 0.85 * _ZERO
"""Shades. A cell that looks like zero has no dash, and a pale one has a pale dash."""
_DASH = 4.5


def has_dashes(scale: Scale, theme: Theme) -> bool:
    return _is_signed_gray(scale, theme) and not scale.is_fine


def _is_signed_gray(scale: Scale, theme: Theme) -> bool:
    return theme.is_gray and scale.low < 0 and scale.diverging and not scale.map


def sign_remark(scale: Scale, theme: Theme, mark: str = "A dash") -> list[str]:
    if not _is_signed_gray(scale, theme):
        return []
    if scale.is_fine:
        return ["Middle gray is zero, and lighter is negative."]
    return [f"{mark} marks a negative value."]


def dashes(places: Iterable[tuple[Point, float, int]], scale: Scale, theme: Theme) -> list[Strokes]:
    """Each place is the middle of a dash, its length, and the shade that it lies on."""
    if not has_dashes(scale, theme):
        return []
    palette = palette_of(scale, theme)
    by_ink: defaultdict[Color, list[tuple[Point, Point]]] = defaultdict(list)
    for center, length, shade in places:
        if shade < _NEGATIVE:
            ink = theme.edge("faded") if shade > _PALE else theme.ink_on(Color("cell", palette[shade]), True)
            by_ink[ink].append((center.moved(-length / 2, 0), center.moved(length / 2, 0)))
    width = theme.wire().width
    return [
        Strokes(tuple(lines), Style(f"{ink.name}-minus", None, ink, width)) for ink, lines in by_ink.items()
    ]


def cell_dashes(box: Box, shades: NDArray[np.uint8], scale: Scale, theme: Theme) -> list[Strokes]:
    """In the middles of equal cells that fill a box."""
    width, height = box.width / shades.shape[1], box.height / shades.shape[0]
    places = (
        (Point(box.left + (j + 0.5) * width, box.top + (i + 0.5) * height), min(_DASH, width / 2), int(shade))
        for (i, j), shade in np.ndenumerate(shades)
    )
    return dashes(places, scale, theme)
