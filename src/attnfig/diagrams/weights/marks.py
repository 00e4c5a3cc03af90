"""Finds the rows and columns that a spec's highlights and spans name."""

from __future__ import annotations

from attnfig.diagrams.weights.axis import Axis
from attnfig.errors import Problem, Report, reporting
from attnfig.layout.elements.marks import Bracket, Highlight, Marks
from attnfig.spec.marks import CellChoice, Span
from attnfig.spec.tokens import TokenChoice


def marks_of(
    choices: list[CellChoice],
    spans: list[Span],
    queries: Axis,
    keys: Axis,
    report: Report,
    transpose: bool = False,
) -> Marks:
    highlights, brackets = [], []
    for choice in choices:
        with reporting(report):
            cells = [_cells(queries, choice.query, choice.query), _cells(keys, choice.key, choice.key)]
            highlights.append(Highlight(cells[transpose], cells[not transpose], choice.label))
    for span in spans:
        with reporting(report):
            on_keys = span.axis == "key"
            covered = _cells(keys if on_keys else queries, span.first, span.to)
            brackets.append(Bracket(on_keys != transpose, covered, span.label))
    return Marks(highlights, brackets)


def _cells(axis: Axis, first: TokenChoice | None, last: TokenChoice | None) -> range:
    """Both ends included, or all of them."""
    if first is None or last is None:
        return range(len(axis.kept))
    start, stop = axis.place_of(first), axis.place_of(last)
    if start > stop:
        raise Problem("this span ends before it starts", last.mark)
    return range(start, stop + 1)
