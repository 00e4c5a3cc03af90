"""Fits a figure under the title of a slide, in the largest type that leaves it easy to read."""

from __future__ import annotations

import math
from typing import NamedTuple, Protocol

from attnfig.layout.passes.fitting import Attempt
from attnfig.spec.common import Figure

_WIDTH, _HEIGHT = 49.6, 28.0
"""Under the title of a 16:9 beamer frame, in ems of 8 pt, which is the least type for such a frame."""
_LARGER = (9 / 8, 10 / 8, 11 / 8)
_WIDER = (1.15, 1.3, 1.5)
_MOST_TIGHTNESS = 0.5
"""Tighter or flatter than this, larger type is not worth the wrapped labels and the crowding."""


class Room(NamedTuple):
    """In points, with the margins."""

    width: float
    height: float

    def holds(self, other: Room) -> bool:
        return other.width <= self.width + 0.001 and other.height <= self.height + 0.001

    def overflow(self, other: Room) -> float:
        """How many times too large the other is."""
        return max(other.width / self.width, other.height / self.height)


class Fit(Protocol):
    def __call__(self, size: float, room: Room, tightness: float = 0) -> tuple[Attempt, Room]:
        """Lays the figure out in a font size and a room, at least so tightly. Tells how much room it took."""


def on_slide(fit: Fit, spec: Figure, font_size: float, least_size: float, limits: Room) -> Attempt:
    """`limits` are what the spec or its venue demand. The slide is as large as suits type of `least_size`."""
    room = Room(
        limits.width if spec.width or spec.venue else _WIDTH * least_size,
        limits.height if spec.height else _HEIGHT * least_size,
    )
    best, taken = fit(font_size, room)
    if _has_warnings(best) or not limits.holds(taken):
        best, taken = fit(font_size, limits)
    elif not room.holds(taken) and limits.width == math.inf:
        # It will be scaled down, and least so if it has the shape of the slide.
        for scale in _WIDER:
            wider, needed = fit(font_size, Room(scale * room.width, scale * room.height))
            if room.overflow(needed) < room.overflow(taken) and not _has_warnings(wider):
                best, taken = wider, needed
    elif room.holds(taken) and not spec.as_written.get("font_size"):
        # From the largest type that fits with no squeeze. Once one size fails, so would any larger.
        sure = [scale for scale in _LARGER if scale * room.overflow(taken) <= 1]
        for scale in _LARGER[max(0, len(sure) - 1) :] if _is_at_ease(best) else ():
            larger, needed = fit(scale * font_size, room, best.context.tightness)
            if not (room.holds(needed) and _is_at_ease(larger)):
                break
            best = larger
    if limits.holds(taken) and not room.holds(taken):
        share = room.overflow(taken)
        side = "high" if taken.height / room.height == share else "wide"
        message = f"the figure is {max(0.01, share - 1):.0%} too {side} to fit under the title of a slide"
        best.context.report.note(
            message, spec.location_of("venue" if spec.venue else "theme"), spec.to_shrink
        )
    return best


def _has_warnings(attempt: Attempt) -> bool:
    return any(one.severity != "note" for one in attempt.context.report.diagnostics)


def _is_at_ease(attempt: Attempt) -> bool:
    squeeze = max(attempt.context.tightness, attempt.context.flatness)
    is_cramped = attempt.frames[0].fill == "cramped" or squeeze > _MOST_TIGHTNESS
    return not is_cramped and not _has_warnings(attempt)
