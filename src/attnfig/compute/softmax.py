"""The softmax as a sampler applies it, and block by block."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from attnfig.compute.attention import softmax_rows
from attnfig.compute.mask import Flags
from attnfig.compute.scale import Matrix

_ROUNDING = 1e-12


class Distribution(NamedTuple):
    uncut: Matrix
    kept: Flags
    probabilities: Matrix
    """Zero where a token is cut. The rest sum to 1."""


def distribution(scores: Matrix, temperature: float, top_k: int | None, top_p: float | None) -> Distribution:
    """The temperature, then top-k, and then top-p on what is left, as in transformers."""
    scaled = (scores - scores.max()) / temperature
    kept = scores >= np.sort(scores)[-min(top_k or len(scores), len(scores))]

    def of_kept() -> Matrix:
        return np.nan_to_num(softmax_rows(np.where(kept, scaled, np.nan)))

    if top_p is not None and top_p < 1:
        all_but_best = np.argsort(scores, kind="stable")[:-1]
        kept[all_but_best] &= np.cumsum(of_kept()[all_but_best]) > 1 - top_p + _ROUNDING
    return Distribution(softmax_rows(scaled), kept, of_kept())


class Running(NamedTuple):
    """The online softmax of Milakov and Gimelshein (2018), after one more block."""

    block: range
    maximum: float
    factor: float
    """What the sum so far is multiplied by. It is below 1 if the maximum has risen."""
    added: float
    total: float


def online(scores: Matrix, size: int) -> list[Running]:
    steps: list[Running] = []
    for start in range(0, len(scores), size):
        block = scores[start : start + size]
        before, total = (steps[-1].maximum, steps[-1].total) if steps else (block.max(), 0.0)
        maximum = max(before, block.max())
        factor, added = float(np.exp(before - maximum)), float(np.exp(block - maximum).sum())
        steps.append(
            Running(range(start, start + len(block)), maximum, factor, added, total * factor + added)
        )
    return steps
