"""Where the chosen heads put weight. Guesses about padding and masks are checked against it."""

from __future__ import annotations

from functools import cached_property, reduce

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.compute.sentinels import with_masked_as_nan
from attnfig.diagrams.weights.heads import Selection

_NOISE = 1e-7


class Evidence:
    """It reads every chosen head once more, so it does that only when it is asked."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    @cached_property
    def weight(self) -> Matrix:
        """For each cell of the file, the largest size that it has in any map. It is 0 where none attends."""
        maps = (self._selection.read(layer, head, _sizes) for layer, head in self._selection.pairs())
        return reduce(np.maximum, maps)

    @cached_property
    def is_signed(self) -> bool:
        """Signed values may be scores from before the mask, which say nothing about it."""
        return bool(self._selection.first().min() < 0)


def _sizes(values: Matrix) -> Matrix:
    """Among masked scores, every other score stands for some weight, even a score of 0."""
    scores = with_masked_as_nan(values)
    if scores is not values:
        return np.isfinite(scores).astype(float)
    return np.where(np.abs(values) > _NOISE, np.abs(values), 0)
