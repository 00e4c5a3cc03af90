"""Lays something out again and again, until it fits the room that it has."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

from attnfig.errors import Report
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides import with_guides
from attnfig.scene import Box
from attnfig.spec.fields import Length

S = TypeVar("S")
T = TypeVar("T")

MARGIN = 2.5
_TIGHTNESS = (0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
_SPARE_FLATNESS, _NEAR_MISS = 0.03, 1.1
_NEARLY_FULL, _MOST_PADDING = 0.98, 0.15
_HAIR = 0.01
"""Left free, so that no rounding makes a figure wider than it may be."""
_LOWEST_MATRIX = 12.0
_CRAMPED = 70.0
"""A matrix that has to be narrower than this is hard to read."""


def search(attempt: Callable[[S], T], choose: Callable[[list[T]], S | None]) -> list[T]:
    """The one fitting loop. `choose` sees the attempts so far, and gives the next setting or None."""
    tried: list[T] = []
    while (setting := choose(tried)) is not None:
        tried.append(attempt(setting))
    return tried


def in_turn(attempt: Callable[[S], T], settings: Iterable[S], fits: Callable[[T], object]) -> list[T]:
    """The attempts up to the first that fits."""
    untried = iter(settings)
    return search(attempt, lambda tried: None if tried and fits(tried[-1]) else next(untried, None))


def bisected(
    attempt: Callable[[float], T], is_small: Callable[[T], bool], most: float, count: int
) -> list[T]:
    """So many attempts, which close in on the largest setting below `most` that is still small enough."""

    def middle(tried: list[T]) -> float | None:
        steps = (most / 2 ** (n + 2) * (1 if is_small(one) else -1) for n, one in enumerate(tried))
        return most / 2 + sum(steps) if len(tried) < count else None

    return search(attempt, middle)


def fit_to_width(draw: Callable[[float], Frame], size: float, n_cells: float, context: Context) -> Frame:
    """Finds the cell size at which a drawing and its guides just fill the room."""
    wanted = context.width_to_fill - _HAIR

    def attempt(size: float) -> tuple[float, Frame, float]:
        frame = with_guides(draw(size), context)
        return size, frame, extent([frame]).width - wanted

    def corrected(tried: list[tuple[float, Frame, float]]) -> float | None:
        if not tried:
            return max(size, context.least_pitch)
        last, _, excess = tried[-1]
        is_done = context.room == math.inf or abs(excess) <= 0.005 or len(tried) > 6
        return None if is_done else max(last - excess / n_cells, 20 / n_cells)

    tried = search(attempt, corrected)
    frame = next((frame for _, frame, excess in tried[:6][::-1] if excess <= 0.005), tried[-1][1])
    return replace(frame, fill="cramped" if tried[-1][0] < min(size, _CRAMPED / n_cells) else "roomy")


class Attempt(NamedTuple):
    frames: Sequence[Frame]
    """The finished figure, and then each frame of a sweep."""
    box: Box
    """Round them all."""
    context: Context
    """What it was laid out with. The report has what there is to say if this attempt is kept."""

    def kept(self, context: Context) -> Attempt:
        for diagnostic in self.context.report.diagnostics:
            context.report.add(diagnostic)
        return self

    def is_worse(self, other: Attempt) -> bool:
        return len(self.context.report.diagnostics) > len(other.context.report.diagnostics)


Try = Callable[[Context], Attempt]


@contextmanager
def scratch_report(context: Context) -> Iterator[Context]:
    """For a layout that may be thrown away. Only if it fails does the context's own report hear of it."""
    own, has_failed = Report(), True
    try:
        yield replace(context, report=own)
        has_failed = own.n_errors > 0
    finally:
        for diagnostic in own.diagnostics if has_failed else ():
            context.report.add(diagnostic)


def fitted(attempt: Try, context: Context, height: float, may_fill: bool) -> Attempt:
    """Without `may_fill` the context's room is only a limit, and a narrower figure keeps its own size."""
    tall = _in_room(attempt, context, height, may_fill)
    if tall.box.height <= height:
        return tall

    def flattened(flatness: float) -> Attempt:
        # Blocks are as wide as before, so the search for their tightness need not be repeated.
        limits = replace(context, room=tall.context.room, tightness=tall.context.tightness, flatness=flatness)
        same = None if tall.frames[0].fill else attempt(limits)
        if same and same.box.width <= max(context.room, tall.box.width):
            return same
        return _in_room(attempt, replace(context, flatness=flatness), height, may_fill)

    flat = flattened(1)
    if flat.box.height >= tall.box.height or flat.is_worse(tall):
        return tall
    # The height falls nearly in step with the flatness, so one guess finds about the least that will do.
    needed = (tall.box.height - height) / (tall.box.height - flat.box.height) + _SPARE_FLATNESS
    if needed < 1 and (between := flattened(needed)).box.height <= height and not between.is_worse(flat):
        return between
    return flat


def _in_room(attempt: Try, context: Context, height: float, may_fill: bool) -> Attempt:
    best = None if may_fill else attempt(replace(context, room=math.inf))
    if best is None or best.box.width > context.room:
        best = in_width(attempt, context, context.room)
    if best.frames[0].fill and best.box.height > height:
        return _in_height(attempt, context, best, height)
    spare = context.room - _HAIR - best.box.width
    if may_fill and best.frames[0].fill and 0 < spare < _MOST_PADDING * context.room:
        return best._replace(
            box=best.box._replace(left=best.box.left - spare / 2, right=best.box.right + spare / 2)
        )
    return best


def in_width(attempt: Try, context: Context, width: float) -> Attempt:
    """From the context's tightness on."""
    steps = [context.tightness, *(step for step in _TIGHTNESS if step > context.tightness)]
    found = search(
        lambda t: attempt(replace(context, tightness=t)), lambda so_far: _next_step(steps, so_far, width)
    )
    found.sort(key=lambda one: one.context.tightness)
    *wide, tried = found[: next((n for n, one in enumerate(found, 1) if one.box.width <= width), None)]
    if wide and tried.frames[0].fill and tried.box.width < _NEARLY_FULL * width:
        # The last step took more from the matrix than it had to, so go part of the way back.
        looser, wider = wide[-1].context.tightness, wide[-1].box.width
        share = (wider - (1 + _NEARLY_FULL) / 2 * width) / (wider - tried.box.width)
        between = attempt(replace(context, tightness=looser + share * (tried.context.tightness - looser)))
        if tried.box.width < between.box.width <= width and not between.is_worse(tried):
            return between
    return tried


def _next_step(steps: list[float], tried: list[Attempt], width: float) -> float | None:
    """Closes in on the loosest step that fits. Widths fall nearly in line, so most steps are skipped."""
    widths = {one.context.tightness: one.box.width for one in tried}
    fitting = min((step for step in widths if widths[step] <= width), default=math.inf)
    wide = sorted(step for step in widths if step < fitting)
    if not wide:
        return None if widths else steps[0]
    between = [step for step in steps if wide[-1] < step < fitting]
    if not between:
        # Callouts can make a tighter figure wider, so after a near miss the skipped steps get their turn.
        is_near_miss = fitting == math.inf and min(widths.values()) < _NEAR_MISS * width
        return next((step for step in steps if is_near_miss and step not in widths), None)
    a, b = (wide[-1], fitting) if fitting in widths else (wide[0], wide[-1])
    if a == b:
        return between[0]
    slope = (widths[a] - widths[b]) / (b - a)
    return next((step for step in between if widths[a] - slope * (step - a) <= width), between[-1])


def _in_height(attempt: Try, context: Context, tall: Attempt, height: float) -> Attempt:
    """A matrix gets lower as it gets narrower. If that is not enough, the figure stays as it is."""

    def is_usable(one: Attempt) -> bool:
        return (
            one.box.width <= one.context.room and one.box.height < tall.box.height and not one.is_worse(tall)
        )

    tried = bisected(
        lambda width: in_width(attempt, replace(context, room=width), width),
        lambda one: not is_usable(one) or one.box.height <= height,
        tall.box.width,
        6,
    )
    return next((one for one in reversed(tried) if is_usable(one) and one.box.height <= height), tall)


def fill_height(attempt: Try, context: Context, height: float) -> Attempt:
    """Finds how high its matrices may be. A figure that has none stays as it is."""

    def corrected(tried: list[Attempt]) -> float | None:
        if not tried:
            return max(_LOWEST_MATRIX, 0.6 * height)
        *earlier, last = ((one.context.matrix_height, one.box.height) for one in tried)
        excess, slope = last[1] - height + _HAIR, 1.0
        if earlier:
            slope = (last[1] - earlier[-1][1]) / (last[0] - earlier[-1][0])
        wanted = max(_LOWEST_MATRIX, last[0] - excess / max(slope, 0.2))
        is_fixed = len(tried) == 2 and slope == 0
        return None if -0.5 < excess <= _HAIR or is_fixed or len(tried) > 6 or wanted == last[0] else wanted

    tried = search(lambda one: attempt(replace(context, matrix_height=one)), corrected)
    return min(tried, key=lambda one: (one.box.height > height, abs(one.box.height - height)))


def _in_cm(points: float) -> str:
    return f"{math.ceil(points / 72 * 25.4) / 10:g}cm"


def warn_of_height(needed: float, height: Length, context: Context) -> None:
    if (points := needed / context.in_units(1)) > height.points + 0.001:
        message = f"the figure needs {_in_cm(points)} and cannot fit its height of {height.text}"
        context.report.warn(message, height.mark, "allow more height, lower font_size, or show less")


def warn_of_width(needed: float, width: Length, context: Context) -> None:
    points = needed / context.in_units(1)
    context.report.warn(
        f"the figure needs {_in_cm(points)} and cannot fit its width of {width.text}",
        width.mark,
        "allow more width, lower font_size, or put less side by side",
    )
