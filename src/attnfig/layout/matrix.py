"""A matrix of colored cells, with the labels and marks that go round it and on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from attnfig.layout.context import MIN_TEXT_PT, SLACK, Context, Drawing, Paragraph, extent
from attnfig.scene import EM, Box, Color, Group, Item, Point, Strokes, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import Label, literal, parse_label

LABEL_GAP = 3.5
_LINE = 1.1


def filling(draw: Callable[[float], Drawing], size: float, n_steps: float, context: Context) -> Drawing:
    """Draws with a cell size, and with others until the drawing is just as wide as there is room."""
    drawing = draw(size)
    if context.room == math.inf:
        return drawing
    wanted = context.room * (1 - context.tightness / 2) - 0.01
    fitting = None
    for _ in range(6):
        excess = extent(drawing.items).width - wanted
        fitting = drawing if excess <= 0.005 else fitting
        if abs(excess) <= 0.005:
            break
        size = max(size - excess / n_steps, 20 / n_steps)
        drawing = draw(size)
    return fitting or drawing


def thinned(labels: Sequence[str], pitch: float, context: Context) -> dict[int, Paragraph]:
    """By position, as many of the labels as can stand that far apart without touching."""
    size = EM if pitch >= _LINE * EM else context.small
    step = math.ceil(_LINE * size / pitch - 1e-6)
    if step > 4:
        step = next(n * 10**power for power in range(9) for n in (1, 2, 5) if n * 10**power >= 1.2 * step)
    chosen = {position: literal(labels[position]) for position in range(0, len(labels), step)}
    context.prepare(chosen.values())
    return {
        position: p for position, label in chosen.items() if (p := context.paragraph(label, size=size)).lines
    }


def edge_labels(box: Box, labels: Sequence[str], on_top: bool, context: Context) -> list[Item]:
    """Of the rows or of the columns. Those of columns are turned if they do not fit upright."""
    pitch = (box.width if on_top else box.height) / len(labels)
    shown = thinned(labels, pitch, context)
    skips = len(shown) < len(labels) and pitch < _LINE * context.small
    room = pitch * min((b - a for a, b in zip(shown, list(shown)[1:], strict=False)), default=1)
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


def hatching(box: Box, masked: NDArray[np.bool_], context: Context) -> Iterator[Strokes]:
    """Diagonals over the masked cells, joined from cell to cell, so that none looks like a zero."""
    n_rows, n_columns = masked.shape
    width, height = box.width / n_columns, box.height / n_rows
    flipped = masked[:, ::-1]
    lines: list[tuple[Point, Point]] = []
    for offset in range(1 - n_rows, n_columns, math.ceil(7 / width)):
        edges = np.flatnonzero(np.diff(np.diagonal(flipped, offset), prepend=False, append=False))
        row, column = max(0, -offset), n_columns - max(0, offset)
        ends = [Point(box.left + (column - int(n)) * width, box.top + (row + int(n)) * height) for n in edges]
        lines += zip(ends[::2], ends[1::2], strict=True)
    if lines:
        yield Strokes(tuple(lines), context.theme.rule(), 0.6)


def cell_values(
    values: dict[tuple[int, int], float], decimals: int, room: float, context: Context
) -> dict[tuple[int, int], Paragraph] | None:
    """In the largest type that fits a cell, without leading zeros if need be. None if nothing fits."""
    if not values:
        return {}
    least = min(context.small, MIN_TEXT_PT / context.font_size * EM)
    for short in (False, True):
        labels = {cell: parse_label(number_text(value, decimals, short)) for cell, value in values.items()}
        context.prepare(labels.values())
        widest = max(context.paragraph(label).ink_width for label in set(labels.values())) / EM
        size = min(0.9 * EM, (room - 1.6) / widest, room / _LINE)
        if size >= least:
            size = max(least, min(size, (room - 5) / widest))
            return {cell: context.paragraph(label, size=size) for cell, label in labels.items()}
    return None


def number_text(value: float, decimals: int, short: bool = False) -> str:
    digits = f"{abs(value):.{decimals}f}"
    negative = value < 0 and float(digits) > 0
    return "$-$" * negative + (digits.removeprefix("0") if short and decimals else digits)


def remarked(items: Sequence[Item], remarks: list[str], center: float, context: Context) -> tuple[Item, ...]:
    """The items with the small print under them, which says what was done to the numbers."""
    if not remarks:
        return tuple(items)
    box = extent(items)
    limit = min(context.room, max(box.width, 190)) / SLACK - 1
    paragraph = context.paragraph(literal(" ".join(remarks)), limit, context.small)
    spare = max(0, (box.width - paragraph.width) / 2)
    x = min(max(center, box.center.x - spare), box.center.x + spare)
    text = paragraph.at(Point(x, box.bottom + 6 + paragraph.height / 2), context.theme.muted)
    return (*items, Group("Remarks", (text,)))
