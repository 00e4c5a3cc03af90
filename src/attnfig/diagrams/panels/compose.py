"""The panels in a grid, with the color bar and the legend that they share."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from attnfig.diagrams.panels.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.elements.grid import FigureGrid
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides.legend import shared_legend
from attnfig.scene import Box, named_shapes
from attnfig.text.label import letters, parse_label

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


class LetteredPanels(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        """What a figure further out shares already is left to that one."""
        spec, captions = self.content.spec, {}
        for position, (id, figure) in enumerate((id, context.figures[id]) for id in self.content.figures):
            title = context.label_of(id, figure.spec.title or parse_label(""))
            captions[id] = _number(position, context.panel_depth), title
        grid = FigureGrid(captions, spec.columns)
        inside = [one for figure in context.figures.values() for one in figure.descendants()]
        may_share = context.show_legend and not context.shares_legend
        has_legend = may_share and sum(figure.shares_legend for figure in inside) > 1
        inner = replace(
            context, shares_legend=context.shares_legend or has_legend, panel_depth=context.panel_depth + 1
        )
        if spec.share and not context.shared_scale:
            from attnfig.diagrams.weights.scales import shared

            scales = [one.scale for one in inside if one.scale]
            scale = shared(scales, spec.location_of("share"), context.report)
            frame = _with_bar(grid, scale, inner)
        else:
            frame = grid.layout(inner)
        *bars, small_print = frame.guides
        return replace(frame, guides=[*bars, *([shared_legend(frame)] if has_legend else []), small_print])


def _number(position: int, depth: int) -> str:
    """a, b, c for the outermost panels, i, ii, iii for those in them, and then 1, 2, 3."""
    tens, ones = divmod(position + 1, 10)
    if depth == 1 and tens < len(_TENS):
        return _TENS[tens] + _ONES[ones]
    return str(position + 1) if depth else letters(position)


def _with_bar(grid: FigureGrid, scale: Scale, context: Context) -> Frame:
    """On the right of all panels, and as high as the first matrix."""
    from attnfig.layout.guides.color_bar import ColorBar

    sample = Box(0, 0, 0, 260)
    room = context.room - extent([ColorBar.beside(sample, scale).drawn(sample, 0, context)]).right - 0.5
    frame = grid.layout(replace(context, room=room, shared_scale=scale))
    shaded = (one for one in frame.frames() if one.scale == scale and one.id in named_shapes([one]))
    first = next((named_shapes([one])[one.id or ""].box for one in shaded), extent([frame]))
    bar = ColorBar.beside(first._replace(right=extent([frame]).right), scale)
    # Specs of format 1 may name the shared colors `weights` in `reveal`.
    return replace(frame, guides=[bar, *frame.guides], order=[[*frame.order[0], "weights"], *frame.order[1:]])
