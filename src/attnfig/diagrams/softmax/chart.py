"""What both pictures of the softmax are made of."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.diagrams.tables import Table
from attnfig.layout.context import Element
from attnfig.layout.elements.bars.terms import Bar, BarRow
from attnfig.layout.elements.sheet.numbers import given_decimals, printed
from attnfig.layout.numerals import number_text


class Content(NamedTuple):
    chart: Element
    tables: dict[str, Table]


def as_given(scores: Matrix, decimals: int) -> list[str]:
    """Rounded only if they have many decimals, as a model's do."""
    most = given_decimals(scores)
    return [printed([score], most if 0 < most <= 3 else max(decimals, 1))[0][0] for score in scores.tolist()]


def scores_row(scores: Matrix, decimals: int) -> BarRow:
    bars = [Bar(score, text) for score, text in zip(scores.tolist(), as_given(scores, decimals), strict=True)]
    return BarRow("scores", "scores $x$", bars, "block")


def share_text(value: float, decimals: int) -> str:
    """Never 0, which only a token that is cut has."""
    text = number_text(float(value), decimals)
    return text if float(text) else f"$<${number_text(10.0**-decimals, decimals, short=True)}"


def round_top(probabilities: Sequence[Matrix]) -> float:
    """The end of a scale that holds them all."""
    largest = float(np.max(probabilities))
    power = 10.0 ** math.floor(math.log10(largest))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= largest * (1 - 1e-9))
