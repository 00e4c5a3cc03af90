"""What explains a drawing: color bars, legends and small print.

An element lists its guides on its frame. They are drawn round it in that order, unless a figure further out
draws one for all its panels.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from attnfig.layout.frame import Frame, extent
from attnfig.scene import Box

if TYPE_CHECKING:
    from attnfig.layout.context import Context


class Guide(Protocol):
    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        """`above` is the box round all that is drawn so far, and `center` the x of the figure's axis."""


def with_guides(frame: Frame, context: Context) -> Frame:
    guides, frame = frame.guides, replace(frame, guides=())
    box = extent([frame]) if guides else Box(0, 0, 0, 0)
    for guide in guides:
        drawn = guide.drawn(box, box.center.x if frame.axis is None else frame.axis, context)
        frame, box = frame.plus(drawn), Box.around([box, extent([drawn])]) if drawn.items else box
    return frame
