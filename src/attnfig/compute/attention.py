"""Attention and the rest of a Transformer layer, on matrices with a row for each token."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.scale import Matrix


class Head(NamedTuple):
    """NaN is a masked cell."""

    scores: Matrix
    scaled: Matrix
    masked: Matrix
    weights: Matrix
    output: Matrix


def softmax_rows(scores: Matrix) -> Matrix:
    """NaN is a masked score. It stays NaN, and the others share the weight."""
    hidden = np.isnan(scores)
    largest = np.max(scores, axis=-1, keepdims=True, where=~hidden, initial=-np.inf)
    powers = np.exp(scores - largest, where=~hidden, out=np.zeros_like(scores))
    totals = powers.sum(axis=-1, keepdims=True)
    return np.where(hidden, np.nan, powers / np.where(totals == 0, 1, totals))


def attend(queries: Matrix, keys: Matrix, values: Matrix, allowed: NDArray[np.bool_] | None) -> Head:
    """A query that may see no key gets an output of zero, as in torch."""
    scores = queries @ keys.T
    scaled = scores / math.sqrt(queries.shape[1])
    masked = scaled if allowed is None else np.where(allowed, scaled, np.nan)
    weights = softmax_rows(masked)
    return Head(scores, scaled, masked, weights, np.nan_to_num(weights) @ values)


def rms_norm(rows: Matrix, gain: Matrix | float, bias: Matrix | float, epsilon: float) -> Matrix:
    return np.asarray(rows / np.sqrt(np.mean(rows**2, axis=1, keepdims=True) + epsilon) * gain + bias)


def layer_norm(rows: Matrix, gain: Matrix | float, bias: Matrix | float, epsilon: float) -> Matrix:
    return rms_norm(rows - rows.mean(axis=1, keepdims=True), gain, bias, epsilon)


def relu(values: Matrix) -> Matrix:
    return np.maximum(values, 0)


def silu(values: Matrix) -> Matrix:
    """The sigmoid is written with tanh, which cannot overflow."""
    return np.asarray(values * (1 + np.tanh(values / 2)) / 2)


def gelu(values: Matrix) -> Matrix:
    return np.asarray(values * (1 + np.vectorize(math.erf)(values / math.sqrt(2))) / 2)
