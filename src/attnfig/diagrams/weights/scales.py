"""The color scale of a figure: from its data and its spec, or shared between panels."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from attnfig.compute.scale import MOST_COARSE, Matrix, Scale
from attnfig.errors import Mark, Problem, Report
from attnfig.spec.weights import ColorScale

_LOG_DECADES = 5
_WEIGHTS = ("weight", "rollout", "induction score")
"""How the titles start of scales that all measure a share of attention."""


def scale_for(
    maps: Sequence[Matrix], given: ColorScale | None, difference: bool = False, title: str = ""
) -> Scale:
    """From zero to the largest value, or the same to both sides of zero if there are negative ones."""
    given = given or ColorScale.model_construct()
    ranges = [
        (float(np.nanmin(m)), float(np.nanmax(m)), float(np.min(m, where=m > 0, initial=np.inf)))
        for m in maps
        if not np.isnan(m).all()
    ]
    least, most = min((r[0] for r in ranges), default=0.0), max((r[1] for r in ranges), default=0.0)
    diverging = difference or least < 0
    high = max(most, -least) or 1.0
    low = -high if diverging else 0.0
    high = high if given.max is None else given.max
    if given.type == "log":
        if diverging or high <= 0 or (given.min is not None and given.min <= 0):
            raise Problem("a log scale needs values above zero", given.mark, "use type: sqrt")
        smallest = min((r[2] for r in ranges), default=np.inf)
        low = 10 ** math.floor(math.log10(min(max(smallest, high / 10 ** (_LOG_DECADES - 1)), high / 10)))
    elif diverging and given.max is not None and high > 0:
        low = -high
    low = low if given.min is None else given.min
    if low >= high:
        hint = "make min less than max"
        raise Problem(f"the scale would run from {low:g} down to {high:g}", given.mark, hint)
    title = "difference" if difference else title or ("value" if diverging or most > 1.001 else "weight")
    title = title if given.label is None else given.label.source
    is_fine = max(maps[0].shape) > MOST_COARSE
    return Scale(given.type, low, high, least, most, diverging, given.map, title, is_fine)


def shared(scales: list[Scale], mark: Mark | None, report: Report) -> Scale:
    if not scales:
        raise Problem("no panel has a color scale to share", mark)
    if len({(scale.type, scale.map, scale.diverging) for scale in scales}) > 1:
        hint = "set color_scale under each; beside a difference, leave out share and give the others one max"
        raise Problem("the panels' scales differ in type or map, so they cannot share a bar", mark, hint)
    titles = [*dict.fromkeys(scale.title for scale in scales)]
    if len(titles) > 1:
        titles = [*dict.fromkeys("weight" if title.startswith(_WEIGHTS) else title for title in titles)]
    if len(titles) > 1:
        listed = " and ".join(f'"{title}"' for title in titles)
        hint = "leave out share; or if they are one quantity, write color_scale: {label: ...} under each"
        report.warn(f"one color bar stands for different quantities: {listed}", mark, hint)
    return scales[0]._replace(
        low=min(scale.low for scale in scales),
        high=max(scale.high for scale in scales),
        least=min(scale.least for scale in scales),
        most=max(scale.most for scale in scales),
        title=titles[0] if len(titles) == 1 else "value",
        is_fine=any(scale.is_fine for scale in scales),
    )
