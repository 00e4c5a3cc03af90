"""Sets figures in a grid. Each stands on its caption, and the captions of a row share a baseline."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.balance import balanced, sharing_sides
from attnfig.layout.elements.figure import current_frame
from attnfig.layout.elements.repeats import Remarks
from attnfig.layout.frame import Frame, extent_with
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.paragraph import SLACK, Paragraph
from attnfig.layout.passes.fitting import Attempt, in_turn
from attnfig.scene import Box, Point
from attnfig.text.label import Label

_CAPTION_GAP, _ROW_GAP = 9.0, 20.0
_FOLDING, _FOLDING_OF_BLOCKS = 0.5, 0.9
"""The tightness from which figures that are too wide go into fewer columns.

It is later if none holds a matrix, since blocks lose only their gaps and a matrix loses its size.
"""


class _Panel(NamedTuple):
    """A figure with the foot of its axis at the origin."""

    frame: Frame
    caption: Paragraph
    box: Box
    """As high as the figure, and wide enough for the caption too."""
    own_width: float
    small_print: SmallPrint


class FigureGrid(NamedTuple):
    captions: Mapping[str, tuple[str, Label]]
    """The letter and the title, by the id of each nested figure."""
    columns: int | None

    def layout(self, context: Context) -> Frame:
        """With no `columns`, there are fewer where a matrix is cramped or squeezing has failed."""
        count = len(self.captions)
        first, *fewer = [self.columns] if self.columns else _column_counts(count)

        def attempt(setting: tuple[int, float]) -> tuple[list[Attempt], Frame, bool]:
            columns, tightness = setting
            inner = replace(context, tightness=tightness)
            figures = self._figures(columns, inner)
            remarks = Remarks.of(figures, {id: letter for id, (letter, _) in self.captions.items()})
            captions = {id: remarks.caption(id, *caption) for id, caption in self.captions.items()}
            context.prepare(captions.values())
            panels = [_panel(one, id, captions[id], remarks.own[id], inner) for id, one in figures.items()]
            frame, width = _in_rows(panels, columns, inner)
            frame = replace(frame, guides=[remarks.shared])
            fills = {one.frames[0].fill for one in figures.values()} - {None}
            may_squeeze = tightness == context.tightness < (_FOLDING if fills else _FOLDING_OF_BLOCKS)
            frame = replace(frame, fill="cramped" if "cramped" in fills else "roomy" if fills else None)
            return (
                [*figures.values()],
                frame,
                frame.fill != "cramped" and (may_squeeze or width <= context.room),
            )

        # With fewer columns there may be room to be loose again.
        steps = dict.fromkeys((0.0, min(_FOLDING, context.tightness), context.tightness))
        figures, frame, _ = in_turn(
            attempt, [(first, context.tightness), *product(fewer, steps)], lambda one: one[2]
        )[-1]
        for figure in figures:
            figure.kept(context)
        return replace(frame, order=[(id,) for id in self.captions])

    def _figures(self, columns: int, context: Context) -> dict[str, Attempt]:
        elements = [context.figures[id] for id in self.captions]
        room, filled = context.room - context.panel_gap * (columns - 1), context.share_to_fill

        def in_width(number: int, width: float) -> Attempt:
            return elements[number].nested(replace(context, room=width / filled), is_panel=True)

        figures = balanced([in_width(n, filled * room / columns) for n in range(len(elements))], in_width)
        figures = sharing_sides(figures, columns, filled * room, in_width)
        return dict(zip(self.captions, figures, strict=True))


def _column_counts(n_panels: int) -> list[int]:
    """The usual number, and then each smaller one that makes the rows more even than the next."""
    usual = n_panels if n_panels <= 4 else math.ceil(math.sqrt(n_panels))
    counts = (math.ceil(n_panels / math.ceil(n_panels / count)) for count in range(usual - 1, 0, -1))
    return [usual, *dict.fromkeys(counts)]


def _panel(figure: Attempt, id: str, caption: Label, small_print: SmallPrint, context: Context) -> _Panel:
    frame = current_frame(figure, id, context)
    shift = Point(-(frame.axis or 0), -(frame.floor or 0))
    paragraph = context.paragraph(caption, max(figure.box.width / SLACK, context.h_gap(150, 30)))
    box = Box.around([figure.box.moved(*shift), Box.at(Point(0, 0), paragraph.width, 0)])
    frame = replace(frame, comment=f"Panel {id}").moved(*shift)
    return _Panel(frame, paragraph, box, figure.box.width, small_print)


def _in_rows(panels: Sequence[_Panel], columns: int, context: Context) -> tuple[Frame, float]:
    """The grid, and the width that it takes in all frames of a sweep."""
    gap, count = context.panel_gap, min(columns, len(panels))
    spans = [Box.around(panel.box for panel in panels[column::count]) for column in range(count)]
    xs = [
        sum(before.width + gap for before in spans[:column]) - span.left for column, span in enumerate(spans)
    ]
    if count > 2 and max(widths := [panel.own_width for panel in panels]) <= 1.1 * min(widths):
        # Panels of one size stand at even steps, whatever their captions need, if there is room.
        step = max(after - before for before, after in pairwise(xs))
        if xs[0] + step * (count - 1) + spans[-1].right <= context.room:
            xs = [xs[0] + step * column for column in range(count)]
    frames, top = [], 0.0
    for first in range(0, len(panels), count):
        row = panels[first : first + count]
        floor = top - min(panel.box.top for panel in row)
        baseline = floor + max(panel.box.bottom for panel in row) + context.v_gap(_CAPTION_GAP, 4)
        baseline += max(panel.caption.height / 2 + panel.caption.lines[0].baseline for panel in row)
        for x, (frame, caption, box, _, small_print) in zip(xs, row, strict=False):
            text = caption.at(Point(x, baseline - caption.lines[0].baseline), context.theme.ink)
            above = box.moved(x, 0)._replace(bottom=text.box.bottom - 3)
            remarks = small_print.under(above, x, box.width, context)
            frames.append(frame.moved(x, floor).plus(text, remarks))
            top = max(top, extent_with(text.box, [remarks]).bottom + context.v_gap(_ROW_GAP, 10))
    is_one_row = len(panels) == count
    grid = Frame(frames, floor=floor if is_one_row else None, horizontal=is_one_row and count > 2)
    return grid, xs[-1] + spans[-1].right
