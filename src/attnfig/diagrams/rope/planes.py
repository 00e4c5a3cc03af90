"""The planes of RoPE side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from attnfig.diagrams.rope.dial import Dial, Plane, pen, wedge_style
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides.legend import Legend, line_entry, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.passes.fitting import in_turn
from attnfig.text.label import parse_label

_RADIUS, _FAIR_RADIUS, _LEAST_RADIUS = 64, 32, 24


class Planes(NamedTuple):
    planes: Sequence[Plane]

    def layout(self, context: Context) -> Frame:
        """As many to a row as leaves them a fair size."""
        count, largest = len(self.planes), round(context.v_gap(_RADIUS, _LEAST_RADIUS))
        fair = min(largest, round(context.h_gap(_FAIR_RADIUS, _LEAST_RADIUS)))
        rows = sorted({count, math.ceil(count / 2), 1}, reverse=True)
        sizes = [(n, radius) for n in rows for radius in (*range(largest, fair, -6), fair)]
        tried = in_turn(
            lambda size: self._drawn(*size, context), sizes, lambda one: extent([one]).width <= context.room
        )
        entries = [
            line_entry(parse_label("before"), pen("ink", context, is_before=True), ()),
            line_entry(parse_label("after"), pen("ink", context), ()),
            swatch_entry(parse_label("angle that sets the score"), wedge_style(context)),
        ]
        turns = (turn.position * plane.speed for plane in self.planes for turn in (plane.q, plane.k))
        remarks = ["Arcs leave out whole turns."] * (max(turns) >= math.tau)
        remarks += ["Each plane has its own scale."] * (len({plane.reach for plane in self.planes}) > 1)
        order = [(plane.id,) for plane in self.planes]
        return Frame(tried[-1].items, guides=[Legend(entries), SmallPrint(remarks)], order=order)

    def _drawn(self, n_columns: int, radius: float, context: Context) -> Frame:
        dials = [Dial(plane, radius, context) for plane in self.planes]
        boxes = [extent(dial.items) for dial in dials]
        frames, top = [], 0.0
        for first in range(0, len(dials), n_columns):
            row, left = range(first, min(first + n_columns, len(dials))), 0.0
            drawn = [dials[n].titled(min(boxes[n].top for n in row)) for n in row]
            high = extent(drawn)
            for column, frame in enumerate(drawn):
                # The planes of a column share their center.
                wide = extent(dial.titled(0) for dial in dials[column::n_columns])
                frames.append(frame.moved(left - wide.left, top - high.top))
                left += wide.width + context.h_gap(14, 4)
            top += high.height + context.v_gap(10, 4)
        return Frame(frames)
