"""How a value becomes a place on a color bar."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]
ScaleType = Literal["linear", "sqrt", "log"]

MOST_COARSE = 32
"""With more cells across, a figure's are fine."""


class Scale(NamedTuple):
    type: ScaleType
    low: float
    high: float
    least: float
    most: float
    """The range of the data, which is wider than the scale's where it is clipped."""
    diverging: bool = False
    map: str | None = None
    title: str = "weight"
    is_fine: bool = False
    """Whether the cells are too small to carry a mark each."""

    def position(self, values: ArrayLike) -> Matrix:
        """From 0 to 1. On a diverging scale, zero is in the middle whatever the range."""
        bent = self._bent(np.clip(np.asarray(values, float), self.low, self.high))
        low, high = self._bent(np.array([self.low, self.high]))
        if self.diverging:
            high = max(-low, high)
            low = -high
        return np.asarray((bent - low) / (high - low))

    def _bent(self, values: Matrix) -> Matrix:
        if self.type == "log":
            return np.log(values)
        return np.sign(values) * np.sqrt(np.abs(values)) if self.type == "sqrt" else values

    def ticks(self) -> list[float]:
        """Both ends, and then round values between them, the most wanted first."""
        if self.type == "log":
            powers = range(math.floor(math.log10(self.high)), math.ceil(math.log10(self.low)) - 1, -1)
            return [self.low, self.high, *(10.0**power for power in powers)]
        span = self.high - self.low
        size = 10.0 ** math.floor(math.log10(span / 6))
        step = next(size * factor for factor in (1, 2, 5, 10) if span / (size * factor) <= 6)
        between = [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return [self.low, self.high, *sorted(between, key=abs), *([step / 4] if self.type == "sqrt" else [])]
