"""The lines on a matrix: its outline, and the hatching of masked cells."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from attnfig.layout.context import Context
from attnfig.scene import EM, Box, Point, Strokes
from attnfig.scene.primitives import MIN_STROKE_PT

_PITCH, _MOST_DIAGONALS = 8.0, 2500


def outline(box: Box, context: Context, owner: str | None = None) -> Strokes:
    """Wholly outside the cells, or it would hide a thin first column, where much of the weight often is."""
    style = context.theme.rule()
    half = max(style.width, MIN_STROKE_PT * EM / context.font_size) / 2
    sides = (Box.through(a, b) for a, b in box.grown(half).edges())
    ends = (
        side._replace(left=side.left - half, right=side.right + half) if side.width else side
        for side in sides
    )
    return Strokes(tuple((Point(*side[:2]), Point(*side[2:])) for side in ends), style, owner=owner)


def hatching(
    box: Box, masked: NDArray[np.bool_], context: Context, owner: str | None = None
) -> Iterator[Strokes]:
    """Diagonals over the masked cells, joined from cell to cell, so that none looks like a zero.

    A large cell is hatched as several small ones, so the pattern is much the same in every figure.
    """
    for axis, side in enumerate((box.height, box.width)):
        if (parts := round(side / masked.shape[axis] / _PITCH)) > 1:
            masked = masked.repeat(parts, axis)
    n_rows, n_columns = masked.shape
    width, height = box.width / n_columns, box.height / n_rows
    flipped = masked[:, ::-1]
    runs = []
    for offset in range(1 - n_rows, n_columns, max(1, round(_PITCH / width))):
        edges = np.flatnonzero(np.diff(np.diagonal(flipped, offset), prepend=False, append=False))
        runs.append(np.stack((n_columns - max(0, offset) - edges, max(0, -offset) + edges), axis=1))
    corners = np.concatenate(runs).reshape(-1, 2, 2)
    if len(corners) > _MOST_DIAGONALS:
        # In a fine pattern the shortest would be mere specks, and more than TeX can hold.
        lengths = corners[:, 1, 1] - corners[:, 0, 1]
        corners = corners[lengths > np.sort(lengths)[-_MOST_DIAGONALS - 1]]
    lines = tuple(
        tuple(Point(box.left + column * width, box.top + row * height) for column, row in ends)
        for ends in corners.tolist()
    )
    if lines:
        yield Strokes(lines, context.theme.rule(), 0.6, owner)
