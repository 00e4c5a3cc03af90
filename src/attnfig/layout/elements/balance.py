"""Shares out the width among panels, so that their matrices are of one size and none dwarfs its neighbor."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from attnfig.layout.elements.repeats import own_frames, without_repeats
from attnfig.layout.passes.fitting import Attempt
from attnfig.scene import Box

_MOST_HIGHER = 1.1
"""A matrix grows no higher than this, as a multiple of the blocks beside it."""
_SPARE = 0.5

InWidth = Callable[[int, float], Attempt]
"""Lays out the panel of a number so that it fills a width."""


def balanced(figures: Sequence[Attempt], in_width: InWidth) -> list[Attempt]:
    """A matrix takes any room and blocks do not, so it gives some back, down to its own size."""
    limit = _MOST_HIGHER * max(
        (one.box.height for one in figures if not one.frames[0].fill), default=math.inf
    )
    found = [*figures]
    for number, figure in enumerate(figures):
        if figure.box.height > limit:
            own = in_width(number, math.inf)
            width = max(own.box.width, own.box.width + limit - own.box.height)
            if width < figure.box.width and not (less := in_width(number, width)).is_worse(figure):
                found[number] = less
    return found


def sharing_sides(figures: Sequence[Attempt], columns: int, room: float, in_width: InWidth) -> list[Attempt]:
    """Without the sides that they repeat, and with matrices that grow alike into the room that this frees.

    `room` is for the panels of one row, without the gaps.
    """
    best = without_repeats(figures, columns)
    if room == math.inf or not all(one.frames[0].fill and _matrices(one) for one in figures):
        return best
    # The labels change size with the matrices, so one guess is not always enough.
    for _ in range(3):
        bare = without_repeats(figures, columns, must_line_up=False)
        if all(one is other for one, other in zip(bare, figures, strict=True)):
            break
        widest = [max(bare[n::columns], key=_margins) for n in range(min(columns, len(bare)))]
        side = (room - _SPARE - sum(map(_margins, widest))) / sum(len(_matrices(one)) for one in widest)
        figures = [in_width(n, _margins(one) + side * len(_matrices(one))) for n, one in enumerate(figures)]
        tried = without_repeats(figures, columns)
        taken = sum(max(one.box.width for one in tried[n::columns]) for n in range(len(widest)))
        if taken <= room and not any(one.is_worse(other) for one, other in zip(tried, best, strict=True)):
            best = tried
            if taken > 0.99 * room:
                break
    return best


def _matrices(figure: Attempt) -> list[Box]:
    """Of the figure's cells and pictures, those that no other one holds."""
    boxes = {
        one.lattice.box for one in own_frames(figure.frames[0]) if one.lattice and not one.lattice.free_side
    }
    return [box for box in boxes if not any(other != box and other.contains(box) for other in boxes)]


def _margins(figure: Attempt) -> float:
    return figure.box.width - sum(box.width for box in _matrices(figure))
