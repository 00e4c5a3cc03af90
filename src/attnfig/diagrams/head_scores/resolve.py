"""Settles the scores, and the view that draws them."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Scale
from attnfig.data.attention import Request, open_attention
from attnfig.data.axes import ranges
from attnfig.diagrams.head_scores.by_layer import ScoresByLayer
from attnfig.diagrams.head_scores.model import HeadScores
from attnfig.diagrams.head_scores.scoring import Scores, computed
from attnfig.diagrams.tables import Table
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Mark, Problem, Report, reporting
from attnfig.layout.context import Element
from attnfig.layout.elements.heat import HeatMatrix, PrintedValues
from attnfig.layout.elements.marks import Highlight, Marks
from attnfig.spec.fields import source_of

MAX_SIDE = 256


class Content(NamedTuple):
    element: Element
    table: Table
    scale: Scale | None


def resolve(spec: HeadScores, report: Report) -> Content:
    scores = computed(spec, spec.score, report) if spec.score else _ready(spec, report)
    if max(scores.values.shape) > MAX_SIDE:
        message = "there are {} layers of {} heads; the limit is {} of each"
        raise Problem(message.format(*scores.values.shape, MAX_SIDE), spec.mark)
    layers, heads = ([str(n + spec.index_base) for n in side] for side in (scores.layers, scores.heads))
    table, scale = (
        Table(layers, heads, scores.values),
        scale_for([scores.values], spec.color_scale, title=scores.title),
    )
    highlights = []
    for choice in spec.highlight:
        with reporting(report):
            rows, columns = (
                _places(axis, getattr(choice, axis), getattr(scores, f"{axis}s"), choice.location_of(axis))
                for axis in ("layer", "head")
            )
            highlights.append(Highlight(rows, columns, choice.label))
    marks = Marks(highlights, [])
    if spec.view == "layers":
        is_bounded = [
            spec.color_scale is not None and getattr(spec.color_scale, end) is not None
            for end in ("min", "max")
        ]
        if scale.least < scale.low or scale.most > scale.high:
            raise Problem(
                f"the scores run from {scale.least:.3g} to {scale.most:.3g}, past the ends of the axis",
                spec.location_of("color_scale"),
            )
        low = scale.low if is_bounded[0] else min(0, scale.least)
        high = scale.high if is_bounded[1] else max(0, scale.most) or scale.high
        return Content(
            ScoresByLayer(scores.values, layers, scale._replace(low=low, high=high), marks, scores.remarks),
            table,
            None,
        )
    printed = PrintedValues(spec.show_values, spec.decimals, spec.location_of("show_values"))
    sides = {"layer": layers, "head": heads}
    return Content(
        HeatMatrix("scores", scores.values, sides, scale, printed, marks, scores.remarks), table, scale
    )


def _places(axis: str, number: int | None, numbers: list[int], mark: Mark | None) -> range:
    """With no number, a highlight takes the whole row or column."""
    if number is None:
        return range(len(numbers))
    if number not in numbers:
        raise Problem(f"{axis} {number} is not drawn", mark, f"the {axis}s are {ranges(numbers)}")
    return range(numbers.index(number), numbers.index(number) + 1)


def _ready(spec: HeadScores, report: Report) -> Scores:
    assert spec.values
    source = source_of(spec.values.file)
    table = open_attention(Request(source, spec.values.mark, spec.values.array, ["query", "key"]), report)
    values = table.read(None, None, 0)
    if not np.isfinite(values).all():
        raise Problem("a score is infinite", spec.location_of("values"))
    values = values if table.absent is None else np.where(table.absent, np.nan, values)
    labels = table.tokens(0)
    if spec.values.transpose:
        values, labels = values.T, labels[::-1]
    layers, heads = (_numbers(own, count) for own, count in zip(labels, values.shape, strict=True))
    return Scores(values, layers, heads, "score", [])


def _numbers(labels: list[str] | None, count: int) -> list[int]:
    """A table's own labels, such as 12 or L12, say which layers or heads it has."""
    found = [re.fullmatch(r"\D*([0-9]{1,6})", label) for label in labels or ()]
    numbers = [int(match[1]) for match in found if match]
    return numbers if len(set(numbers)) == count else [*range(count)]
