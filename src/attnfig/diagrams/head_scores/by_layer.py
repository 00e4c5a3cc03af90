"""`view: layers`: a point for each head, and a line through each layer's mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix, Scale
from attnfig.layout.context import Context
from attnfig.layout.elements.axes import AXES, axis_ids, axis_title, ticks, titled
from attnfig.layout.elements.cells import outline
from attnfig.layout.elements.marks import Marks, highlight_style
from attnfig.layout.elements.matrix import side_labels
from attnfig.layout.elements.nodes import PLAIN, painted
from attnfig.layout.frame import Frame, Lattice
from attnfig.layout.guides.legend import Legend, LegendEntry, line_entry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, Item, Path, Point, Shape, Strokes, Style
from attnfig.text.label import literal, parse_label

_WIDTH, _ASPECT, _HEADROOM, _DOT = 220.0, 0.6, 5.0, 3.4
_MOST_DOTS = 1500
"""More heads are short strokes, which TeX can hold."""


class ScoresByLayer(NamedTuple):
    values: Matrix
    layers: Sequence[str]
    scale: Scale
    marks: Marks
    remarks: Sequence[str]

    def layout(self, context: Context) -> Frame:
        def drawn(width: float) -> Frame:
            return self._drawn(
                Box(0, 0, width, context.matrix_height or min(_ASPECT * width, _WIDTH)), context
            )

        return fit_to_width(drawn, _WIDTH, 1, context)

    def _drawn(self, box: Box, context: Context) -> Frame:
        theme, pitch = context.theme, box.width / len(self.layers)
        color = theme.edge("weight")
        dot = Style("head", theme.fill("weight"), color, theme.rule().width)
        line = painted(Style("mean", None, theme.ink, theme.wire().width), "mean", context)

        def y(value: float) -> float:
            share = (value - self.scale.low) / (self.scale.high - self.scale.low)
            return box.bottom - _HEADROOM - share * (box.height - 2 * _HEADROOM)

        # Heads stand a little apart, in their order, so that those with one score can all be seen.
        spread = np.linspace(-0.22, 0.22, self.values.shape[1]) * min(pitch, 24) * (self.values.shape[1] > 1)
        points = {
            (row, column): Point((row + 0.5) * pitch + spread[column], y(self.values[row, column]))
            for row, column in np.argwhere(~np.isnan(self.values)).tolist()
        }
        means = tuple(
            Point((n + 0.5) * pitch, y(float(np.nanmean(row))))
            for n, row in enumerate(self.values)
            if not np.isnan(row).all()
        )
        mean: Item = (
            Path(means, line)
            if len(means) > 1
            else Strokes(((means[0].moved(-6, 0), means[0].moved(6, 0)),), line)
        )
        levels = {f"{value:g}".replace("-", "−"): Point(0, y(value)) for value in self._levels(box.height)}
        rules = Strokes(tuple((at, at.moved(box.width, 0)) for at in levels.values()), theme.rule(), 0.25)
        numbers = ticks(levels, "left", context)
        name = parse_label(self.scale.title[:1].upper() + self.scale.title[1:])
        rings, meanings = self._rings(points, context)
        items = [
            Frame([rules, outline(box, context)], AXES),
            Frame(
                [Frame(numbers, AXES), axis_title("score", box, numbers, "left", theme.ink, context, name)],
                shared_side="left",
            ),
            titled(
                "layer", side_labels("layers", box, self.layers, "bottom", context), box, "bottom", context
            ),
            Frame(
                [Shape("scores", box, PLAIN, body="frame"), *_dots([*points.values()], dot)],
                "scores",
                lattice=Lattice.over(box, 1, len(self.layers)),
            ),
            Frame([mean], "mean"),
            *rings,
        ]
        entries = [
            LegendEntry(literal("head"), [*_dots([Point(0, 0)], dot)], ["scores"]),
            line_entry(literal("mean"), line, ["mean"]),
        ]
        guides = Legend([*entries, *meanings], is_shareable=True), SmallPrint(self.remarks)
        order = [
            axis_ids("layer", "score"),
            ["scores"],
            ["mean"],
            *([id] for id in self.marks.highlight_ids()),
        ]
        return Frame(items, axis=box.center.x, floor=box.bottom, guides=guides, order=order)

    def _levels(self, height: float) -> list[float]:
        """The round values among a scale's ticks."""
        values = sorted(round(value, 12) for value in self.scale.ticks()[2:])
        return values[:: 1 + int(height / len(values) < 14)]

    def _rings(
        self, points: dict[tuple[int, int], Point], context: Context
    ) -> tuple[list[Frame], list[LegendEntry]]:
        frames, entries = [], {}
        for id, (rows, columns, given) in zip(self.marks.highlight_ids(), self.marks.highlights, strict=True):
            label = context.label_of(id, given)
            style = highlight_style(id, label.source if label else None, context)
            chosen = [at for (row, column), at in points.items() if row in rows and column in columns]
            if chosen:
                rings = (Shape(None, Box.at(at, 7, 7), style, outline="circle", body="trim") for at in chosen)
                frames.append(
                    Frame([Shape(id, Box.through(*chosen).grown(3.5), PLAIN, body="trim"), *rings], id)
                )
            if label and label.lines:
                ring = Shape(None, Box.at(Point(0, 0), 7, 7), style, outline="circle", body="mark")
                entries[label.source] = LegendEntry(label, [ring], [id])
        return frames, [*entries.values()]


def _dots(points: list[Point], style: Style) -> Iterator[Item]:
    if len(points) > _MOST_DOTS:
        yield Strokes(
            tuple((at.moved(-0.8, 0), at.moved(0.8, 0)) for at in points), style._replace(fill=None), 0.6
        )
    else:
        yield from (
            Shape(None, Box.at(at, _DOT, _DOT), style, outline="circle", body="trim") for at in points
        )
