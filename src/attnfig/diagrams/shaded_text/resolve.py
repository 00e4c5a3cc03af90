"""Settles the row of weights that shades a text."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.compute.scale import Scale
from attnfig.diagrams.shaded_text.model import ShadedText
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import Maps, prepare, the_focus
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report

MAX_TOKENS = 2000


class Content(NamedTuple):
    spec: ShadedText
    maps: Maps
    row: int
    scale: Scale


def resolve(spec: ShadedText, report: Report) -> Content:
    maps = prepare(spec, select(spec, report), report, spec.focus)
    if (count := len(maps.keys.kept)) > MAX_TOKENS:
        raise Problem(f"the text has {count:,} tokens; the limit is {MAX_TOKENS:,}", spec.mark, "crop it")
    row = the_focus(maps, spec)
    scale = scale_for([maps.maps[0].values[row : row + 1]], spec.color_scale)
    return Content(spec, maps, row, scale._replace(is_fine=False))
