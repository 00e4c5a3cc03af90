"""Keeps the edge of a large matrix from being taken for its outline. An attention sink lies just there."""

from __future__ import annotations

import numpy as np

from attnfig.compute.pooling import is_thin
from attnfig.layout.elements.cells import Cells
from attnfig.layout.palette import N_SHADES
from attnfig.scene import Box, Grid, Side
from attnfig.scene.geometry import OPPOSITE, OUTWARD

_THIN, _GAP, _WIDER = 2.0, 1.5, 3.5
_STANDS_OUT = N_SHADES / 5
"""The least difference in mean shade between an outermost row or column and the one next to it."""
_NAMES: dict[Side, str] = {
    "left": "first column",
    "right": "last column",
    "top": "first row",
    "bottom": "last row",
}


def margin_of(cells: Cells, box: Box) -> tuple[Box, list[Grid], list[str]]:
    """Where the outline goes, the edges that are drawn wider into the margin, and the remarks on those."""
    are_thin = [
        length / count < _THIN
        for length, count in zip((box.height, box.width), cells.shades.shape, strict=True)
    ]
    if not any(are_thin):
        return box, [], []
    inner, grids, remarks = box, [], []
    # A long, thin matrix is pooled until each pixel can be seen by itself.
    for side, name in () if is_thin(cells.shape or cells.shades.shape) else _NAMES.items():
        outward, axis = sum(OUTWARD[side]), int(bool(OUTWARD[side].x))
        places = [0, 1] if outward < 0 else [-1, -2]
        edge, beside = (cells.shades.take([place], axis, mode="wrap") for place in places)
        both = (edge < N_SHADES) & (beside < N_SHADES)
        if (
            are_thin[axis]
            and both.mean() > 0.5
            and np.abs(edge[both].mean() - beside[both].mean()) > _STANDS_OUT
        ):
            line = getattr(box, side)
            strip = box._replace(**{side: line + outward * _WIDER, OPPOSITE[side]: line - outward * 0.1})
            grids.append(cells._replace(shades=edge).grid(strip))
            remarks.append(f"The {name} is drawn wider.")
            inner = Box.around([inner, strip])
    return inner.grown(_GAP), grids, remarks
