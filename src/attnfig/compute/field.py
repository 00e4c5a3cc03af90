"""A layer as a flow in the plane: each point moves towards what the layer makes of it."""

from __future__ import annotations

import math
from collections.abc import Callable
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Attention(NamedTuple):
    """v(p) = sum_i softmax_i(p . keys_i / temperature) values_i - p. Points lie along the last axis."""

    keys: Array
    """The vectors, after the QK matrix."""
    values: Array
    temperature: float
    """0 is hardmax, under which a tie shares the weight equally."""

    def weights(self, points: Array) -> Array:
        scores = points @ self.keys.T
        gaps = scores - scores.max(-1, keepdims=True)
        powers = np.exp(gaps / self.temperature) if self.temperature else (gaps == 0).astype(float)
        weights: Array = powers / powers.sum(-1, keepdims=True)
        return weights

    def velocity(self, points: Array) -> Array:
        return self.weights(points) @ self.values - points

    def velocity_at(self) -> Callable[[float, float], tuple[float, float]]:
        """For one point at a time, as a streamline asks, plain floats are several times as fast as numpy."""
        keys, (us, vs), temperature = self.keys.tolist(), self.values.T.tolist(), self.temperature

        def velocity(x: float, y: float) -> tuple[float, float]:
            most = max(scores := [a * x + b * y for a, b in keys])
            powers = [math.exp((s - most) / temperature) if temperature else s == most for s in scores]
            total = sum(powers)
            return sum(map(mul, powers, us)) / total - x, sum(map(mul, powers, vs)) / total - y

        return velocity

    def dominant(self, points: Array) -> NDArray[np.intp]:
        """The vector with the most weight at each point; of equals, the first."""
        return np.asarray((points @ self.keys.T).argmax(-1))

    def jacobian(self, points: Array) -> Array:
        """Of the softmax field. The covariance is centered first, or a low temperature would drown it."""
        weights = self.weights(points)
        values = self.values - (weights @ self.values)[:, None]
        keys = self.keys - (weights @ self.keys)[:, None]
        return (values * weights[..., None]).transpose(0, 2, 1) @ keys / self.temperature - np.eye(2)


class Relu(NamedTuple):
    """v(p) = max(M p, 0) - p."""

    matrix: Array

    def velocity(self, points: Array) -> Array:
        return np.maximum(points @ self.matrix.T, 0) - points

    def velocity_at(self) -> Callable[[float, float], tuple[float, float]]:
        (a, b), (c, d) = self.matrix.tolist()
        return lambda x, y: (max(a * x + b * y, 0) - x, max(c * x + d * y, 0) - y)

    def dominant(self, points: Array) -> NDArray[np.intp]:
        return np.zeros(points.shape[:-1], np.intp)


Field = Attention | Relu
