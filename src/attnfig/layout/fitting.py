"""Draws a figure again and again, until it fits the room that it has."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from attnfig.errors import Report
from attnfig.layout.context import Drawing
from attnfig.scene import Box, Item

_TIGHTNESS = (0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
_HALVINGS = 6
_SPARE_FLATNESS = 0.03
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
    limits: tuple[float, float]
    """The room and the tightness that it was drawn with."""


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


def fitted(
    attempt: Callable[[float, float, float], Attempt], width: float, height: float, may_fill: bool
) -> Attempt:
    """`attempt` takes the flatness, and then what a `Try` takes.

    Without `may_fill` the width is only a limit, and a figure that is narrower keeps its own size.
    """

    tall = _in_room(partial(attempt, 0), width, height, may_fill)
    if tall.box.height <= height:
        return tall

    def flattened(flatness: float) -> Attempt:
        # Blocks are as wide as before, so the search for their tightness need not be repeated.
        same = None if tall.fills else attempt(flatness, *tall.limits)
        if same and same.box.width <= max(width, tall.box.width):
            return same
        return _in_room(partial(attempt, flatness), width, height, may_fill)

    flat = flattened(1)
    if flat.box.height >= tall.box.height or _is_worse(flat, tall):
        return tall
    # The height falls nearly in step with the flatness, so one guess finds about the least that will do.
    needed = (tall.box.height - height) / (tall.box.height - flat.box.height) + _SPARE_FLATNESS
    if needed < 1 and (between := flattened(needed)).box.height <= height and not _is_worse(between, flat):
        return between
    return flat


def _in_room(attempt: Try, width: float, height: float, may_fill: bool) -> Attempt:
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
