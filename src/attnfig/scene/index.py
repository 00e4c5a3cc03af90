"""Finds the things near a box without looking at all of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Generic, TypeVar

from attnfig.scene.geometry import Box

T = TypeVar("T")
_CELL = 96


class Index(Generic[T]):
    def __init__(self) -> None:
        self.entries: list[tuple[Box, T]] = []
        self._cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def add(self, box: Box, value: T) -> None:
        for cell in _cells(box):
            self._cells[cell].append(len(self.entries))
        self.entries.append((box, value))

    def near(self, box: Box) -> Iterator[T]:
        """Those whose boxes meet or touch this one, in the order they were added."""
        x0, y0, x1, y1 = box
        found = [numbers for cell in _cells(box) if (numbers := self._cells.get(cell))]
        for number in found[0] if len(found) == 1 else sorted(set().union(*found)):
            (left, top, right, bottom), value = self.entries[number]
            if left <= x1 and x0 <= right and top <= y1 and y0 <= bottom:
                yield value


def _cells(box: Box) -> Iterable[tuple[int, int]]:
    left, top, right, bottom = box
    i, j, last_i, last_j = int(left // _CELL), int(top // _CELL), int(right // _CELL), int(bottom // _CELL)
    return ((i, j),) if i == last_i and j == last_j else product(range(i, last_i + 1), range(j, last_j + 1))
