"""Draws a figure again and again, until it fits the room that it has."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from attnfig.errors import Report
from attnfig.layout.context import Drawing
from attnfig.scene import Box, Item

_TIGHTNESS = (0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
_HALVINGS = 6
_NEARLY_FULL, _MOST_PADDING = 0.98, 0.15
_HAIR = 0.01
"""Left free, so that no rounding makes a figure wider than it may be."""


class Attempt(NamedTuple):
    drawings: list[Drawing]
    title: tuple[Item, ...]
    box: Box
    fills: bool
    """Whether it holds a matrix, which takes any width."""
    report: Report
    """What there is to say if this attempt is the one that is kept."""


Try = Callable[[float, float], Attempt]
"""Takes the width that there is room for, and the tightness."""


@contextmanager
def apart(report: Report) -> Iterator[Report]:
    """A report for a drawing that may be thrown away. Only if the drawing fails does `report` hear of it."""
    own, has_failed = Report(), True
    try:
        yield own
        has_failed = own.n_errors > 0
    finally:
        for diagnostic in own.diagnostics if has_failed else ():
            report.add(diagnostic)


def fitted(attempt: Try, width: float, height: float, may_fill: bool) -> Attempt:
    """Without `may_fill` the width is only a limit, and a figure that is narrower keeps its own size."""
    best = None if may_fill else attempt(math.inf, 0)
    if best is None or best.box.width > width:
        best = _in_width(attempt, width)
    if best.fills and best.box.height > height:
        return _in_height(attempt, best, height)
    spare = width - _HAIR - best.box.width
    if may_fill and best.fills and 0 < spare < _MOST_PADDING * width:
        box = best.box._replace(left=best.box.left - spare / 2, right=best.box.right + spare / 2)
        return best._replace(box=box)
    return best


def _in_width(attempt: Try, width: float) -> Attempt:
    too_wide: tuple[float, float] | None = None
    for tightness in _TIGHTNESS:
        if (tried := attempt(width, tightness)).box.width <= width:
            break
        too_wide = tightness, tried.box.width
    if too_wide and tried.fills and tried.box.width < _NEARLY_FULL * width:
        # The last step took more from the matrix than it had to, so go part of the way back.
        looser, wider = too_wide
        share = (wider - (1 + _NEARLY_FULL) / 2 * width) / (wider - tried.box.width)
        between = attempt(width, looser + share * (tightness - looser))
        if tried.box.width < between.box.width <= width and not _is_worse(between, tried):
            return between
    return tried


def _in_height(attempt: Try, tall: Attempt, height: float) -> Attempt:
    """A matrix gets lower as it gets narrower. If that is not enough, the figure stays as it is."""
    best, low, high = tall, 0.0, tall.box.width
    for _ in range(_HALVINGS):
        width = (low + high) / 2
        tried = _in_width(attempt, width)
        if tried.box.width > width or tried.box.height >= tall.box.height or _is_worse(tried, tall):
            low = width
        elif tried.box.height <= height:
            best, low = tried, width
        else:
            high = width
    return best


def _is_worse(one: Attempt, other: Attempt) -> bool:
    return len(one.report.diagnostics) > len(other.report.diagnostics)
