"""Sizes a drawing that takes any width."""

from __future__ import annotations

import math
from collections.abc import Callable

from attnfig.layout.context import Context, Drawing, extent

_CRAMPED = 70.0
"""A matrix that has to be narrower than this is hard to read."""


def filling(draw: Callable[[float], Drawing], size: float, n_steps: float, context: Context) -> Drawing:
    """Draws with a cell size, and with others until the drawing is just as wide as there is room."""
    drawing = draw(size)
    if context.room == math.inf:
        context.matrices.append("roomy")
        return drawing
    wanted, least = context.width_to_fill - 0.01, min(size * n_steps, _CRAMPED)
    fitting = None
    for _ in range(6):
        excess = extent(drawing.items).width - wanted
        fitting = drawing if excess <= 0.005 else fitting
        if abs(excess) <= 0.005:
            break
        size = max(size - excess / n_steps, 20 / n_steps)
        drawing = draw(size)
    context.matrices.append("cramped" if size * n_steps < least else "roomy")
    return fitting or drawing
