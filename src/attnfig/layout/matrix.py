"""A matrix of colored cells, with the labels and marks that go round it and on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from attnfig.layout.context import SLACK, Context, Drawing, Paragraph, extent
from attnfig.scene import EM, Box, Color, Group, Item, Point, Strokes, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.scene.primitives import MIN_STROKE_PT
from attnfig.text.label import Label, literal, parse_label

LABEL_GAP = 3.5
_LINE = 1.1
_MOST_DIAGONALS = 2500
_CRAMPED = 70.0
"""A matrix that has to be narrower than this is hard to read."""


def filling(draw: Callable[[float], Drawing], size: float, n_steps: float, context: Context) -> Drawing:
    """Draws with a cell size, and with others until the drawing is just as wide as there is room."""
    drawing = draw(size)
    if context.room == math.inf:
        context.matrices.append("roomy")
        return drawing
    wanted, least = context.width_to_fill - 0.01, min(size * n_steps, _CRAMPED)
    fitting = None
    for _ in range(6):
        excess = extent(drawing.items).width - wanted
        fitting = drawing if excess <= 0.005 else fitting
        if abs(excess) <= 0.005:
            break
        size = max(size - excess / n_steps, 20 / n_steps)
        drawing = draw(size)
    context.matrices.append("cramped" if size * n_steps < least else "roomy")
    return fitting or drawing


def outline(box: Box, context: Context, owner: str | None = None) -> Strokes:
    """Wholly outside the cells, or it would hide a thin first column, where much of the weight often is."""
    style = context.theme.rule()
    half = max(style.width, MIN_STROKE_PT * EM / context.font_size) / 2
    sides = (Box.through(a, b) for a, b in box.grown(half).edges())
    ends = (
        side._replace(left=side.left - half, right=side.right + half) if side.width else side
        for side in sides
    )
    return Strokes(tuple((Point(*side[:2]), Point(*side[2:])) for side in ends), style, owner=owner)


def _type_for(pitch: float, context: Context) -> tuple[float, int]:
    """The size of labels that are so far apart, and the step from one that is shown to the next."""
    least = context.smallest
    if pitch >= least:
        return EM if pitch >= _LINE * EM else max(least, min(context.small, pitch / _LINE)), 1
    step = math.ceil(_LINE * context.small / pitch)
    return context.small, round_step(step) if step > 4 else step


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, ... that is so large."""
    return next(step for power in range(9) for n in (1, 2, 5) if (step := n * int(10**power)) >= least)


def thinning_remark(labels: Sequence[str], pitch: float, context: Context) -> list[str]:
    """Without it, the labels that are left would read as a sentence."""
    step = _type_for(pitch, context)[1]
    return [f"One token in {step} is labelled."] if step > 1 and not all(map(str.isdecimal, labels)) else []


def thinned(
    labels: Sequence[str], pitch: float, context: Context, keep: Collection[int] = ()
) -> dict[int, Paragraph]:
    """By position, as many of the labels as can stand that far apart, those in `keep` first."""
    size, step = _type_for(pitch, context)
    kept: list[int] = []
    for position in sorted(keep):
        kept += [position] if not kept or position - kept[-1] >= step else []
    regular = (n for n in range(0, len(labels), step) if all(abs(n - other) >= step for other in kept))
    chosen = {position: literal(labels[position]) for position in sorted((*kept, *regular))}
    context.prepare(chosen.values())
    shown: dict[int, Paragraph] = {}
    reached = -math.inf
    for position, label in chosen.items():
        paragraph = context.paragraph(label, size=size)
        # A capital with an accent under a bracket needs more than a line.
        if (
            paragraph.lines
            and (ink := paragraph.at(Point(0, position * pitch), context.theme.ink).box).top >= reached
        ):
            shown[position], reached = paragraph, ink.bottom
    return shown


def upright_pitch(labels: Sequence[str], pitch: float, context: Context) -> float:
    """A few short labels are worth columns so wide that they can stand upright. For long ones it is 0."""
    widest = max((label.width + 2.01 for label in thinned(labels, pitch, context).values()), default=0)
    return widest if widest <= 32 else 0


def edge_labels(
    box: Box, labels: Sequence[str], on_top: bool, context: Context, keep: Collection[int] = ()
) -> list[Item]:
    """Of the rows or of the columns. Those of columns are turned if they do not fit upright."""
    pitch = (box.width if on_top else box.height) / len(labels)
    shown = thinned(labels, pitch, context, keep)
    skips = _type_for(pitch, context)[1] > 1
    room = pitch * min((b - a for a, b in pairwise(shown)), default=1)
    turned = on_top and any(paragraph.width + 2 > room for paragraph in shown.values())
    outward, gap = OUTWARD["top" if on_top else "left"], LABEL_GAP + 1.5 * skips
    items: list[Item] = []
    ticks = []
    for position, paragraph in shown.items():
        along = (position + 0.5) * pitch
        foot = Point(box.left + along, box.top) if on_top else Point(box.left, box.top + along)
        ticks.append((foot, foot.moved(outward.x * 2.5, outward.y * 2.5)))
        if turned:
            items.append(paragraph.at(foot.moved(0, -gap), context.theme.ink, "left", turned=True))
        elif on_top:
            items.append(paragraph.at(foot.moved(0, -gap - 0.45 * paragraph.size), context.theme.ink))
        else:
            items.append(paragraph.beside(Box.through(foot), outward, gap, context.theme.ink))
    return [*items, Strokes(tuple(ticks), context.theme.rule())] if skips and ticks else items


def axis_title(title: Label, box: Box, outer: Box, on_top: bool, color: Color, context: Context) -> Text:
    """Centered on the matrix, beyond all that is in `outer`."""
    paragraph = context.paragraph(title)
    if on_top:
        return paragraph.at(Point(box.center.x, outer.top - 3 - paragraph.height / 2), color)
    return paragraph.at(Point(outer.left - 2 - paragraph.height / 2, box.center.y), color, turned=True)


def hatching(
    box: Box, masked: NDArray[np.bool_], context: Context, owner: str | None = None
) -> Iterator[Strokes]:
    """Diagonals over the masked cells, joined from cell to cell, so that none looks like a zero."""
    n_rows, n_columns = masked.shape
    width, height = box.width / n_columns, box.height / n_rows
    flipped = masked[:, ::-1]
    runs = []
    for offset in range(1 - n_rows, n_columns, math.ceil(7 / width)):
        edges = np.flatnonzero(np.diff(np.diagonal(flipped, offset), prepend=False, append=False))
        runs.append(np.stack((n_columns - max(0, offset) - edges, max(0, -offset) + edges), axis=1))
    corners = np.concatenate(runs).reshape(-1, 2, 2)
    if len(corners) > _MOST_DIAGONALS:
        # In a fine pattern the shortest would be mere specks, and more than TeX can hold.
        lengths = corners[:, 1, 1] - corners[:, 0, 1]
        corners = corners[lengths > np.sort(lengths)[-_MOST_DIAGONALS - 1]]
    lines = tuple(
        tuple(Point(box.left + column * width, box.top + row * height) for column, row in ends)
        for ends in corners.tolist()
    )
    if lines:
        yield Strokes(lines, context.theme.rule(), 0.6, owner)


def cell_values(
    values: dict[tuple[int, int], float], decimals: int, room: float, context: Context
) -> dict[tuple[int, int], Paragraph] | None:
    """In the largest type that fits a cell, without leading zeros if need be. None if nothing fits."""
    if not values:
        return {}
    least = context.smallest
    for short in (False, True):
        labels = {cell: parse_label(number_text(value, decimals, short)) for cell, value in values.items()}
        context.prepare(labels.values())
        widest = max(context.paragraph(label).ink_width for label in set(labels.values())) / EM
        size = min(max(0.9 * EM, least), (room - 1.6) / widest, room / _LINE)
        if size >= least:
            size = max(least, min(size, (room - 5) / widest))
            return {cell: context.paragraph(label, size=size) for cell, label in labels.items()}
    return None


def number_text(value: float, decimals: int, short: bool = False) -> str:
    digits = f"{abs(value):.{decimals}f}"
    negative = value < 0 and float(digits) > 0
    return "$-$" * negative + (digits.removeprefix("0") if short and decimals else digits)


def remarked(
    items: Sequence[Item], remarks: Sequence[str | Label], center: float, context: Context
) -> tuple[Item, ...]:
    """The items with the small print under them, which says what was done to the numbers."""
    if not remarks:
        return tuple(items)
    box = extent(items)
    limit = min(context.room, max(box.width, 190)) / SLACK - 1
    sources = (remark.source if isinstance(remark, Label) else literal(remark).source for remark in remarks)
    paragraph = context.paragraph(parse_label(" ".join(sources))._replace(stray=None), limit, context.small)
    x = box.center_within(center, paragraph.width)
    text = paragraph.at(Point(x, box.bottom + 6 + paragraph.height / 2), context.theme.muted)
    return (*items, Group("Remarks", (text,)))
