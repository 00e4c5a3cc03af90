"""The rotary position embedding of Su et al. (2021)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnfig.compute.encoding import frequencies
from attnfig.compute.scale import Matrix


class Rotation(NamedTuple):
    d_head: int
    base: float
    is_adjacent: bool
    """Whether neighbors make a pair, and not dimensions that are half a head apart."""

    def dimensions(self, pair: int) -> tuple[int, int]:
        """Those that are the x and the y of its plane."""
        return (2 * pair, 2 * pair + 1) if self.is_adjacent else (pair, pair + self.d_head // 2)

    def speeds(self) -> Matrix:
        """Of each pair, in radians per position."""
        return frequencies(np.arange(0, self.d_head, 2), self.d_head, self.base)

    def turned(self, rows: Matrix, positions: ArrayLike) -> Matrix:
        """Counterclockwise. A row has a position, and may hold several heads side by side."""
        xs, ys = np.transpose([*map(self.dimensions, range(self.d_head // 2))])
        angles = np.reshape(positions, (-1, 1, 1)) * self.speeds()
        heads = rows.reshape(len(rows), -1, self.d_head)
        turned = np.empty(heads.shape)
        turned[..., xs] = heads[..., xs] * np.cos(angles) - heads[..., ys] * np.sin(angles)
        turned[..., ys] = heads[..., xs] * np.sin(angles) + heads[..., ys] * np.cos(angles)
        return turned.reshape(rows.shape)
