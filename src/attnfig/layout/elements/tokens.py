"""The one row of tokens: along a matrix, beside lines, or under curves."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, Lattice, edges, extent
from attnfig.layout.guides.small_print import Thinning
from attnfig.layout.paragraph import Paragraph
from attnfig.scene import EM, Box, Item, Point, Side, Strokes, Text
from attnfig.scene.geometry import OUTWARD
from attnfig.text.label import literal

LABEL_GAP, TICK = 3.5, 2.5
LINE = 1.1
"""In ems, the room that a line of text needs."""


class TokenRow(NamedTuple):
    id: str | None
    labels: Mapping[int, Paragraph]
    """By place. Some places have none, where there is no room for all."""
    edges: Sequence[float]
    """Of the places, along the row."""
    side: Side
    """The side of a line that the row stands on."""
    turned: Container[int] = ()
    lift: float = 0.45
    """In ems, from the line to the middle of a label that stands upright over or under it."""

    def foot(self, place: int, line: float) -> Point:
        along = (self.edges[place] + self.edges[place + 1]) / 2
        return Point(line, along) if OUTWARD[self.side].x else Point(along, line)

    def drawn(self, line: float, context: Context, dress: Callable[[int, Text], Item] | None = None) -> Frame:
        """`dress` makes a part of each token, from its place and its text."""
        outward, ink, items = OUTWARD[self.side], context.theme.ink, list[Item]()
        for place, label in self.labels.items():
            foot = self.foot(place, line)
            if outward.x or place in self.turned:
                starts_at_foot = self.side in ("right", "top")
                text = label.at(foot, ink, "left" if starts_at_foot else "right", turned=not outward.x)
            else:
                text = label.at(foot.moved(0, outward.y * self.lift * label.size), ink)
            items.append(dress(place, text) if dress else text)
        return row_frame(items, self.id, self.edges, self.side) if self.id else Frame(items)


def row_frame(items: Sequence[Item], id: str | None, edges: Sequence[float], side: Side) -> Frame:
    """Labels along a side, in which a spec can name the places between the edges."""
    if not items:
        return Frame((), id)
    # With a margin, so that a wire along the row to one of them keeps clear of the others.
    left, top, right, bottom = extent(items).grown(1.5)
    lattice = Lattice((left, right), edges) if OUTWARD[side].x else Lattice(edges, (top, bottom))
    return Frame(items, id, lattice=lattice._replace(free_side=side))


def spaced(keep: Collection[int], regular: range, apart: float) -> list[int]:
    """The places to label, at least so far apart: those to keep, and then the regular ones."""
    kept: list[int] = []
    for place in sorted(keep):
        if not kept or place - kept[-1] >= apart:
            kept.append(place)
    return sorted({*kept, *(n for n in regular if all(abs(n - other) >= apart for other in kept))})


def _type_for(pitch: float, context: Context) -> tuple[float, int]:
    """The size of labels that are so far apart, and the step from one that is shown to the next."""
    least = context.least_text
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
    is_thinned = step > 1 and not all(map(str.isdecimal, labels))
    return [Thinning(f"One token in {step} is labeled.")] if is_thinned else []


def thinned(
    labels: Sequence[str], pitch: float, context: Context, keep: Collection[int] = ()
) -> dict[int, Paragraph]:
    """By position, as many of the labels as can stand that far apart, those in `keep` first."""
    size, step = _type_for(pitch, context)
    chosen = {n: literal(labels[n]) for n in spaced(keep, range(0, len(labels), step), step)}
    context.prepare(chosen.values())
    shown: dict[int, Paragraph] = {}
    reached, color = -math.inf, context.theme.ink
    for position, label in chosen.items():
        paragraph = context.paragraph(label, size=size)
        # A capital with an accent under a bracket needs more than a line.
        if paragraph.lines and (ink := paragraph.at(Point(0, position * pitch), color).box).top >= reached:
            shown[position], reached = paragraph, ink.bottom
    return shown


def upright_pitch(labels: Sequence[str], pitch: float, context: Context) -> float:
    """A few short labels are worth columns so wide that they can stand upright. For long ones it is 0."""
    widest = max((label.width + 2.01 for label in thinned(labels, pitch, context).values()), default=0)
    return widest if widest <= 32 else 0


def edge_labels(
    id: str | None, box: Box, labels: Sequence[str], side: Side, context: Context, keep: Collection[int] = ()
) -> list[Item]:
    """Along one side of a box. Those of columns are turned if they do not fit upright."""
    outward = OUTWARD[side]
    start, length = (box.top, box.height) if outward.x else (box.left, box.width)
    pitch = length / len(labels)
    shown = thinned(labels, pitch, context, keep)
    skips = _type_for(pitch, context)[1] > 1
    room = pitch * min((b - a for a, b in pairwise(shown)), default=1)
    # A Chinese character reads as well in a column of its own, and badly on its side.
    wide = [n for n in shown if any(east_asian_width(character) in "WF" for character in labels[n])]
    standing = wide if all(len(labels[n]) == 1 and shown[n].ink_width <= room for n in wide) else []
    turned = shown.keys() - standing if any(label.width + 2 > room for label in shown.values()) else set()
    row, line = TokenRow(id, shown, edges(start, length, len(labels)), side, turned), getattr(box, side)
    tokens = row.drawn(line + sum(outward) * (LABEL_GAP + 1.5 * skips), context)
    ticks = tuple((row.foot(place, line), row.foot(place, line + sum(outward) * TICK)) for place in shown)
    return [tokens, Strokes(ticks, context.theme.rule())] if skips and ticks else [tokens]
