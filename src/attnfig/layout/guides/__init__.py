"""What explains a drawing: color bars, legends and small print.

An element lists its guides on its frame. They are drawn round it in that order, unless a figure further out
draws one for all its panels.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from attnfig.layout.frame import Frame, extent, extent_with
from attnfig.scene import Box

if TYPE_CHECKING:
    from attnfig.layout.context import Context


class Guide(Protocol):
    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        """`above` is the box round all that is drawn so far, and `center` the x of the figure's axis."""


def with_guides(frame: Frame, context: Context) -> Frame:
    if not frame.guides:
        return frame
    box, drawn = extent([frame]), []
    for guide in frame.guides:
        center = box.center.x if frame.axis is None else frame.axis
        drawn.append(guide.drawn(box, center, context).changed(is_guide=True))
        box = extent_with(box, drawn[-1:])
    return replace(frame, guides=()).plus(*drawn)
