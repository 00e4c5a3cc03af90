"""Sets rows of bars under one another, with the labels of their columns on top."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.bars.rows import Measures, Rows, bar_style, former_style, row_id, value_label
from attnfig.layout.elements.bars.tallies import pitch_for, tally_frame
from attnfig.layout.elements.bars.terms import BarRow, Tally
from attnfig.layout.elements.tokens import LABEL_GAP, TICK, TokenRow
from attnfig.layout.frame import Frame, edges, extent
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import Legend, line_entry, swatch_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.paragraph import SLACK
from attnfig.layout.relations.arrows import arrow
from attnfig.scene import Box, Point
from attnfig.text.label import literal, parse_label

_PITCH, _WIDEST_PITCH, _NARROWEST_PITCH, _PAGE = 32.0, 60.0, 1.5, 440.0


class BarChart(NamedTuple):
    rows: Sequence[BarRow]
    columns: Sequence[str]
    """Their labels, as plain text, if they have any."""
    key: Mapping[str, str]
    """What the legend calls the bars that are `pale`, and the outlines of what is `former`."""
    remarks: Sequence[str]
    tallies: Sequence[Tally] = ()
    dividers: Sequence[int] = ()
    """The columns that start a group."""

    def layout(self, context: Context) -> Frame:
        bars = [bar for row in self.rows for bar in row.bars]
        context.prepare([*map(literal, self.columns), *(parse_label(bar.text) for bar in bars)])
        n_columns = len(self.rows[0].bars)
        labels = [context.paragraph(literal(one), size=context.small) for one in self.columns]
        labels += (value_label(bar, False, context) for bar in bars)
        wanted = min(_WIDEST_PITCH, max(_PITCH, *(label.width + 4 for label in labels)))
        beside = extent([self._drawn(wanted, context)]).width - n_columns * wanted
        if context.room == math.inf:
            pitch = min(wanted, _PAGE / n_columns)
        else:
            pitch = min(_WIDEST_PITCH, (context.width_to_fill - 0.1 - beside) / n_columns)
        return self._drawn(max(pitch, _NARROWEST_PITCH), context)

    def _drawn(self, pitch: float, context: Context) -> Frame:
        tops = (
            context.paragraph(literal(f"{row.top:g}"), size=context.small) for row in self.rows if row.top
        )
        name_edge = -max(top.width for top in tops) - TICK - context.h_gap(7, 3)
        measures = Measures(len(self.rows[0].bars), pitch, name_edge, context.v_gap(9, 6), self.dividers)
        items, order, y = list[Frame](), list[tuple[str, ...]](), 0.0
        if self.columns:
            items.append(self._labels(measures, context))
        for id, group in groupby(self.rows, lambda row: row.id):
            tallies = [tally for tally in self.tallies if tally.beside == id]
            rows = Rows([*group], measures, pitch_for(tallies, context), context)
            if words := rows.rows[0].arrow:
                step, y = _arrow(words, y, measures.width, context)
                items.append(Frame(step.items, after=[id]))
            items.append(frame := rows.drawn(y))
            assert frame.lattice
            y, right = frame.lattice.box.bottom, measures.width
            for tally in tallies:
                items.append(tally_frame(tally, frame.lattice, right + context.h_gap(10, 4), context))
                right = extent(items[-1:]).right
            labels = ["tokens"] * bool(self.columns and not order)
            order.append((*labels, id, *(tally.id for tally in tallies)))
            order += ((row_id(id, n),) for n in range(1, len(rows.rows)))
        return Frame(items, guides=self._guides(context), order=order)

    def _labels(self, measures: Measures, context: Context) -> Frame:
        """Where columns are too narrow even for turned labels, only some have one."""
        step = math.ceil(context.small / measures.pitch)
        labels = {
            n: context.paragraph(literal(one), size=context.small)
            for n, one in enumerate(self.columns)
            if one and n % step == 0
        }
        turned = labels if any(label.width + 1 > measures.pitch for label in labels.values()) else ()
        row = TokenRow("tokens", labels, edges(0, measures.width, measures.n_columns), "top", turned)
        return row.drawn(-LABEL_GAP, context)

    def _guides(self, context: Context) -> list[Guide]:
        entries = {}
        for row in self.rows:
            if any(bar.is_pale for bar in row.bars):
                style = bar_style(context.paint_of(row.id, row.paint), context, is_pale=True)
                entries["pale"] = swatch_entry(parse_label(self.key["pale"]), style, [row.id])
            if any(bar.former is not None for bar in row.bars):
                entries["former"] = line_entry(
                    parse_label(self.key["former"]), former_style(context), [row.id]
                )
        return [Legend([*entries.values()]), SmallPrint(self.remarks)]


def _arrow(words: str, top: float, width: float, context: Context) -> tuple[Frame, float]:
    """Down from one part to the next, and the y at which that one starts."""
    x = 8.0
    label = context.paragraph(parse_label(words), max(width - x - 5, 50) / SLACK, context.small)
    margin = context.v_gap(5, 2)
    ends = Point(x, top + margin), Point(x, top + margin + max(context.v_gap(16, 10), label.height))
    text = label.beside(Box.through(*ends), Point(1, 0), 5, context.theme.ink)
    return Frame([arrow(ends, context.theme.wire()), text]), ends[1].y + margin / 2
