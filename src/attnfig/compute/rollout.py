"""Attention rollout (Abnar and Zuidema, 2020): how much of each input reaches each output."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import numpy as np

from attnfig.compute.scale import Matrix


def rollout(layers: Iterable[Matrix]) -> Matrix:
    """The maps are square, and come from the first layer on. The identity stands for the residual."""
    mixed = (weights + np.eye(len(weights)) for weights in layers)
    steps = (one / one.sum(axis=1, keepdims=True) for one in mixed)
    return reduce(lambda so_far, step: step @ so_far, steps)
