"""Made-up matrices. Small ones hold numbers that a reader can multiply in the head."""

from __future__ import annotations

import math
import zlib

import numpy as np

from attnfig.compute.scale import Matrix

_SMALL = 8


def _stream(seed: int, name: str) -> np.random.RandomState:
    """One for each name, so that giving one matrix changes no other. numpy keeps RandomState frozen."""
    return np.random.RandomState([seed, zlib.crc32(name.encode())])


def vectors(seed: int, name: str, shape: tuple[int, int]) -> Matrix:
    """Tenths between -1 and 1."""
    return np.asarray(_stream(seed, name).randint(-9, 10, shape) / 10)


def projection(seed: int, name: str, shape: tuple[int, int]) -> Matrix:
    """It keeps the size of what it multiplies near 1."""
    stream = _stream(seed, name)
    if shape[0] > _SMALL:
        return np.round(stream.standard_normal(shape) * math.sqrt(2 / shape[0]), 2 + (shape[0] > 500))
    entries = stream.randint(-1, 2, shape).astype(float)
    # A column of zeros would give a feature that is zero for every token.
    empty = np.flatnonzero(~entries.any(axis=0))
    entries[empty % shape[0], empty] = 1
    return entries
