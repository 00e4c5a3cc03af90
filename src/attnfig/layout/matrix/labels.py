"""Tokens along a side, as many as there is room for."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import pairwise
from unicodedata import east_asian_width

from attnfig.layout.context import Context, Paragraph
from attnfig.scene import EM, Box, Item, Point, Strokes
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import literal

LABEL_GAP, TICK = 3.5, 2.5
LINE = 1.1
"""In ems, the room that a line of text needs."""


def _type_for(pitch: float, context: Context) -> tuple[float, int]:
    """The size of labels that are so far apart, and the step from one that is shown to the next."""
    least = context.smallest
    if pitch >= least:
        return EM if pitch >= LINE * EM else max(least, min(context.small, pitch / LINE)), 1
    step = math.ceil(LINE * context.small / pitch)
    return context.small, round_step(step) if step > 4 else step


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, ... that is so large."""
    return next(step for power in range(9) for n in (1, 2, 5) if (step := n * int(10**power)) >= least)


def thinning_remark(labels: Sequence[str], pitch: float, context: Context) -> list[str]:
    """Without it, the labels that are left would read as a sentence."""
    step = _type_for(pitch, context)[1]
    return [f"One token in {step} is labeled."] if step > 1 and not all(map(str.isdecimal, labels)) else []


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
    # A Chinese character reads as well in a column of its own, and badly on its side.
    wide = [n for n in shown if any(east_asian_width(character) in "WF" for character in labels[n])]
    standing = set(wide) if all(len(labels[n]) == 1 and shown[n].ink_width <= room for n in wide) else set()
    outward, gap = OUTWARD["top" if on_top else "left"], LABEL_GAP + 1.5 * skips
    items: list[Item] = []
    ticks = []
    for position, paragraph in shown.items():
        along = (position + 0.5) * pitch
        foot = Point(box.left + along, box.top) if on_top else Point(box.left, box.top + along)
        ticks.append((foot, foot.moved(outward.x * TICK, outward.y * TICK)))
        if turned and position not in standing:
            items.append(paragraph.at(foot.moved(0, -gap), context.theme.ink, "left", turned=True))
        elif on_top:
            items.append(paragraph.at(foot.moved(0, -gap - 0.45 * paragraph.size), context.theme.ink))
        else:
            items.append(paragraph.beside(Box.through(foot), outward, gap, context.theme.ink))
    return [*items, Strokes(tuple(ticks), context.theme.rule())] if skips and ticks else items
