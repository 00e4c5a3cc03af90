"""Finds the things near a box without looking at all of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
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
        for number in sorted({n for cell in _cells(box) for n in self._cells.get(cell, ())}):
            (left, top, right, bottom), value = self.entries[number]
            if left <= box.right and box.left <= right and top <= box.bottom and box.top <= bottom:
                yield value


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for column in range(int(box.left // _CELL), int(box.right // _CELL) + 1):
        for row in range(int(box.top // _CELL), int(box.bottom // _CELL) + 1):
            yield column, row
