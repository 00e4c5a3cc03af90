"""The colors of cells that stand for their values, and the bars that explain them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.layout import colorbar
from attnfig.layout.context import Context, extent
from attnfig.layout.palette import palette_of, ramp, shades_of
from attnfig.scene import Box, Grid, Group, Leaf, Shape
from attnfig.themes import Theme
from attnfig.themes.color import contrast

_BAR, _SHORTEST_BAR, _BETWEEN = 80.0, 50.0, 26.0
_WASHED_OUT = 0.08
"""If the typical cell is a smaller share of the largest, a linear scale leaves most cells blank."""


class _Symmetric(Scale):
    __slots__ = ()

    def ticks(self) -> list[float]:
        return [self.low, self.high, (self.low + self.high) / 2]


class Shading(NamedTuple):
    scale: Scale
    palette: tuple[str, ...]

    def color(self, value: float) -> str:
        return self.palette[int(shades_of(np.array(value), self.scale))]


def of_shares(title: str, paint: str | None, theme: Theme) -> Shading:
    """From 0 to 1, in the theme's colors for attention or else up to a paint."""
    scale = _Symmetric("linear", 0, 1, 0, 1, title=title)
    if paint is None:
        return Shading(scale, palette_of(scale, theme))
    stops = [theme.background.hex, theme.fill(paint).hex]
    is_pale = contrast(*stops) < 2.5
    return Shading(scale, ramp(*stops, *[theme.edge(paint).hex] * is_pale))


def of_values(title: str, matrices: Sequence[Matrix], theme: Theme) -> Shading:
    """Both ways from zero, in hues that attention's weights do not have."""
    sizes = [np.abs(values[np.isfinite(values) & (values != 0)]) for values in matrices]
    largest = max((float(size.max()) for size in sizes if size.size), default=1)
    typical = min((float(np.median(size)) for size in sizes if size.size), default=1)
    end = float(f"{largest:.1e}")
    end += 10.0 ** (math.floor(math.log10(end)) - 1) * (end < largest)
    scale = _Symmetric(
        "sqrt" if typical < _WASHED_OUT * largest else "linear", -end, end, -end, end, True, title=title
    )
    return Shading(scale, palette_of(scale, theme))


def bars(shadings: Sequence[Shading], above: Box, context: Context) -> list[Group]:
    """Side by side under the drawing, in as many rows as its width needs."""
    room = min(context.room, max(above.width, 2 * (_BAR + _BETWEEN)))
    length = max(_SHORTEST_BAR, min(_BAR, room / max(1, len(shadings)) - _BETWEEN))
    groups: list[Group] = []
    ids: list[str] = []
    rows: list[list[Group]] = []
    for shading in shadings:
        name = "value-bar" if shading.scale.diverging else "weight-bar"
        ids.append(f"{name}#{len(ids)}" if name in ids else name)
        bar = _bar(shading, Box(0, 0, length, colorbar.THICKNESS), ids[-1], context)
        if not rows or sum(extent([other]).width + 8 for other in rows[-1]) + extent([bar]).width > room:
            rows.append([])
        rows[-1].append(bar)
    top = above.bottom + 20
    for row in rows:
        boxes = [extent([bar]) for bar in row]
        ink = sum(box.width for box in boxes)
        gap = min(14, (room - ink) / max(1, len(row) - 1))
        left = above.center.x - (ink + gap * (len(row) - 1)) / 2
        for bar, box in zip(row, boxes, strict=True):
            groups.append(bar.moved(left - box.left, top))
            left += box.width + gap
        top = extent(groups).bottom + 18
    return groups


def _bar(shading: Shading, box: Box, id: str, context: Context) -> Group:
    def adopted(part: Leaf) -> Leaf:
        if isinstance(part, Grid):
            return part._replace(palette=shading.palette, owner=id)
        return part._replace(id=id) if isinstance(part, Shape) else part._replace(owner=id)

    return colorbar.color_bar(box, shading.scale, context).mapped(adopted)
