"""Settles the maps of a grid, their scale, and the ones that are highlighted."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.compute.scale import MOST_COARSE, Scale
from attnfig.diagrams.head_grid.model import HeadChoice, HeadGrid
from attnfig.diagrams.weights.heads import Choice, select
from attnfig.diagrams.weights.maps import Maps, prepare
from attnfig.diagrams.weights.scales import scale_for
from attnfig.errors import Problem, Report, reporting


class Content(NamedTuple):
    spec: HeadGrid
    maps: Maps
    layers: list[Choice]
    heads: list[Choice]
    scale: Scale
    highlights: list[tuple[int, HeadChoice]]


def resolve(spec: HeadGrid, report: Report) -> Content:
    selection = select(spec, report, several=True, every=True)
    maps = prepare(spec, selection, report)
    highlights = []
    for choice in spec.highlight:
        with reporting(report):
            row = _place(selection.layers, choice.layer, choice)
            column = _place(selection.heads, choice.head, choice)
            highlights.append((row * len(selection.heads) + column, choice))
    scale = scale_for([one.values for one in maps.maps], spec.color_scale)
    across = max(maps.maps[0].values.shape) * max(len(selection.layers), len(selection.heads))
    scale = scale._replace(is_fine=across > MOST_COARSE)
    return Content(spec, maps, selection.layers, selection.heads, scale, highlights)


def _place(choices: list[Choice], number: int | None, highlight: HeadChoice) -> int:
    drawn = [choice.numbers[0] for choice in choices if not choice.pooling]
    if number is None and len(choices) == 1:
        return 0
    if number is None or number not in drawn:
        axis = choices[0].axis
        message = f'"{axis}" is missing' if number is None else f"{axis} {number} is not in the grid"
        hint = f"the {axis}s are {', '.join(choice.short(0) for choice in choices)}"
        raise Problem(message, highlight.location_of(axis), hint)
    return drawn.index(number)
