"""Shares out the width among panels, so that their matrices are of one size and none dwarfs its neighbor."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import is_

from attnfig.layout.elements.repeats import without_repeats
from attnfig.layout.frame import own_frames
from attnfig.layout.passes.fitting import Attempt
from attnfig.scene import Box

_MOST_HIGHER = 1.1
"""A matrix grows no higher than this, as a multiple of the blocks beside it."""
_SPARE, _THIN = 0.5, 3.0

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
    """Without the sides that they repeat, and with matrices of one size that fill the room that this frees.

    `room` is for the panels of one row, without the gaps.
    """
    best = without_repeats(figures, columns)
    spans = _spans(figures, columns)
    if room == math.inf or sum(map(bool, spans)) < 2:
        return best

    def sides(panels: Sequence[Attempt]) -> list[float]:
        return [_matrix_width(one) / span for one, span in zip(panels, spans, strict=True) if span]

    def in_row(widths: Sequence[float]) -> float:
        return sum(max(widths[n::columns]) for n in range(min(columns, len(widths))))

    def are_level(panels: Sequence[Attempt]) -> bool:
        return max(sides(panels)) - min(sides(panels)) < _SPARE

    most = math.inf
    if not all(spans):
        # The matrices have been balanced against blocks, so they grow only to the size of the largest.
        most = max(*sides(figures), *sides([in_width(n, math.inf) for n in range(len(figures))]))
    # The labels change size with the matrices, so one guess is not always enough.
    for _ in range(4):
        bare = without_repeats(figures, columns, must_line_up=False)
        if all(map(is_, bare, figures)) and all(map(is_, best, figures)) and are_level(figures):
            break
        margins = [one.box.width - _matrix_width(one) * bool(spans[n]) for n, one in enumerate(bare)]
        widths = [*zip(margins, _spans(bare, columns), strict=True)]
        side = min(most, _largest_side(widths, columns, room - _SPARE))
        figures = [
            in_width(n, _margins(one) + side * spans[n]) if spans[n] else one for n, one in enumerate(figures)
        ]
        tried = without_repeats(figures, columns)
        taken = in_row([one.box.width for one in tried])
        if taken <= room and not any(one.is_worse(other) for one, other in zip(tried, best, strict=True)):
            best = tried
            if (taken > 0.99 * room or side == most) and are_level(tried):
                break
    return best


def _largest_side(panels: Sequence[tuple[float, float]], columns: int, room: float) -> float:
    """The side of a matrix at which the columns fill the room. A panel is a margin and so many sides."""
    in_columns = [panels[column::columns] for column in range(min(columns, len(panels)))]
    side = room
    # Which panel is a column's widest depends on the side, which only shrinks from round to round.
    for _ in panels:
        widest = [max((margin + side * span, margin, span) for margin, span in own) for own in in_columns]
        _, margins, spans = map(sum, zip(*widest, strict=True))
        side = (room - margins) / spans if spans else side
    return side


def _spans(figures: Sequence[Attempt], columns: int) -> list[float]:
    """How wide each panel's matrices are to be, in proportion. It is 0 for a panel that cannot grow.

    Side by side they are equally high. With a thin one or a plot, or in one column, they are equally wide.
    """
    matrices = [_matrices(one) if one.frames[0].fill else {} for one in figures]
    by_height = columns > 1 and all(
        1 / _THIN <= box.width / box.height <= _THIN and math.isclose(cell.width, cell.height, rel_tol=0.1)
        for own in matrices
        for box, cell in own.items()
    )
    return [sum(box.width / box.height if by_height else 1 for box in own) for own in matrices]


def _matrices(figure: Attempt) -> dict[Box, Box]:
    """Of the figure's cells and pictures, those that no other one holds, each with its first cell."""
    lattices = (one.lattice for one in own_frames(figure.frames[0]) if one.lattice)
    cells = {one.box: one.cell(0, 0) for one in lattices if not one.free_side}
    return {box: cells[box] for box in cells if not any(one != box and one.contains(box) for one in cells)}


def _matrix_width(figure: Attempt) -> float:
    return sum(box.width for box in _matrices(figure))


def _margins(figure: Attempt) -> float:
    """Of the width that it was given to fill, which a callout may stick out of."""
    return min(figure.box.width, figure.context.width_to_fill) - _matrix_width(figure)
