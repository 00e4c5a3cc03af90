"""A forest, given as each position's parent."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def depth_first(parents: Sequence[int | None]) -> list[int]:
    """Each position before its descendants. One that leads to no root is left out."""
    children: dict[int | None, list[int]] = {}
    for position, parent in enumerate(parents):
        children.setdefault(parent, []).append(position)
    order, waiting = [], children.get(None, [])
    while waiting:
        order.append(position := waiting.pop())
        waiting += children.get(position, [])
    return order


def subtrees(parents: Sequence[int | None]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each position's subtree starts and ends in the depth-first order."""
    order, sizes = depth_first(parents), np.ones(len(parents), np.intp)
    for position in reversed(order):
        if (parent := parents[position]) is not None:
            sizes[parent] += sizes[position]
    starts = np.argsort(order)
    return starts, starts + sizes
