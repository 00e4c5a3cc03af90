"""Evenly spaced streamlines, after Jobard and Lefer. Points are complex numbers, in the units of the page.

Each line is seeded one spacing to the side of an earlier one, and ends where it comes too near to any.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Velocity = Callable[[complex], complex]
Predicate = Callable[[complex], bool]

_STEP, _FINEST = 0.2, 1 / 16
"""In spacings, and as a share of that."""
_PROBE = 1.6
"""On the page, how far apart a line is checked for what is in its way."""
_MOST_TURN = math.cos(math.radians(10))
_PIXELS = 12
"""To one spacing, in the map of distances."""
_NEAREST, _SHORTEST = 0.45, 1.5
"""In spacings: how near a line may come to another, and the least length that is worth drawing."""
_PATIENCE = 100


def streamlines(
    velocity: Velocity, is_open: Predicate, size: complex, spacing: float, first_seeds: Iterable[complex] = ()
) -> list[Points]:
    """Lines in the direction of the flow, where `is_open` allows them between 0 and `size`."""
    tracer = _Tracer(velocity, is_open, size, spacing)
    xs, ys = (np.arange(spacing / 2, side, spacing / 2) for side in (size.real, size.imag))
    lines: list[Points] = []
    waiting: deque[Iterable[complex]] = deque([first_seeds])
    # The grid reaches the pockets that no line leads into.
    for spare in (complex(x, y) for y in ys for x in xs):
        waiting.append([spare])
        while waiting:
            for seed in waiting.popleft():
                if (line := tracer.through(seed)) is not None:
                    lines.append(line)
                    waiting.append(_beside(line, 1.05 * spacing))
    return lines


def _beside(line: Points, distance: float) -> list[complex]:
    """Upstream first: lines converge, so that is where their spacing is to be even."""
    chords = np.diff(line)[::2]
    sideways = 1j * distance * chords / np.abs(chords)
    return [complex(seed) for seed in np.stack([line[:-1:2] + sideways, line[:-1:2] - sideways], 1).flat]


def _between(start: complex, end: complex, count: int) -> Iterator[complex]:
    return (start + (end - start) * n / count for n in range(1, count + 1))


class _Tracer:
    def __init__(self, velocity: Velocity, is_open: Predicate, size: complex, spacing: float) -> None:
        self.velocity, self.is_open, self.size, self.spacing = velocity, is_open, size, spacing
        self.pixel, self.step = spacing / _PIXELS, spacing * _STEP
        reach = np.arange(-_PIXELS, _PIXELS + 1) * self.pixel
        self.stamp = np.hypot(reach[:, None], reach)
        shape = [round(side / self.pixel) + len(reach) for side in (size.real, size.imag)]
        self.distances = np.full(shape, spacing)
        """To the nearest line, up to one spacing. It has a margin of one spacing all round."""

    def through(self, seed: complex) -> Points | None:
        """The line through a seed, if there is room for one. Later lines keep clear of it."""
        if not self._has_room(seed, 0.95):
            return None
        own: dict[tuple[int, int], float] = {}
        ahead = list(self._run(seed, 1, own))
        line = np.array([*reversed(list(self._run(seed, -1, own))), seed, *ahead])
        if np.abs(np.diff(line)).sum() < _SHORTEST * self.spacing:
            return None
        for point in line.tolist():
            i, j = round(point.real / self.pixel), round(point.imag / self.pixel)
            near = self.distances[i : i + len(self.stamp), j : j + len(self.stamp)]
            np.minimum(near, self.stamp, out=near)
        return line

    def _has_room(self, point: complex, share: float) -> bool:
        if not (0 <= point.real <= self.size.real and 0 <= point.imag <= self.size.imag):
            return False
        i, j = round(point.real / self.pixel), round(point.imag / self.pixel)
        return self.distances.item(i + _PIXELS, j + _PIXELS) >= share * self.spacing and self.is_open(point)

    def _direction(self, point: complex, sign: int) -> complex:
        velocity = self.velocity(point)
        return sign * velocity / abs(velocity) if velocity else 0

    def _run(self, start: complex, sign: int, own: dict[tuple[int, int], float]) -> Iterator[complex]:
        """With the flow or against it. `own` holds how far along the line each of its cells was met."""
        point, travelled, cell = start, 0.0, self.spacing * _NEAREST / 1.5
        while (ahead := self._advanced(point, sign)) is not None:
            count = math.ceil(abs(ahead - point) / _PROBE)
            if not all(self._has_room(end, _NEAREST) for end in _between(point, ahead, count)):
                shorter = _between(point, ahead, 8 * count)
                yield from list(takewhile(lambda end: self._has_room(end, _NEAREST), shorter))[-1:]
                return
            travelled += sign * abs(ahead - point)
            i, j = int(ahead.real / cell), int(ahead.imag / cell)
            met = (own.get((i + di, j + dj), travelled) for di in (-1, 0, 1) for dj in (-1, 0, 1))
            if any(abs(travelled - earlier) > 2 * self.spacing + self.step for earlier in met):
                return
            own.setdefault((i, j), travelled)
            yield (point := ahead)

    def _advanced(self, start: complex, sign: int) -> complex | None:
        """About a step further, by Heun's rule, or None where the flow gets nowhere.

        Where the field jumps, the finest steps cross the jump, or zigzag along it if both sides press on it.
        Against the flow such a slide is a source of lines and not one of them, so there the line ends.
        """
        point, step, n_turns = start, self.step, 0
        for _ in range(_PATIENCE):
            here = self._direction(point, sign)
            there = self._direction(point + here * step, sign)
            is_smooth = (there * here.conjugate()).real > _MOST_TURN
            if not is_smooth and step > self.step * _FINEST:
                step /= 4
                continue
            n_turns += not is_smooth
            if not here or (sign < 0 and n_turns > 2):
                return None
            point += step * ((here + there) / 2 if is_smooth else here)
            if abs(point - start) > self.step / 2:
                return point
        return None
