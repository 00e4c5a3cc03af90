"""Notes that wrap and place themselves round any drawing.

Each note takes the side that costs least: few wires under its leader, little crowding, and no more
width than is allowed. The notes of one side keep their targets' order, so leaders do not cross.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attnfig.layout import nodes
from attnfig.layout.context import SLACK, Context, Drawing, Paragraph
from attnfig.layout.leaders import ENDS, FLANKS, Leaders, Way, along, lassos, onto
from attnfig.models.common import Callout
from attnfig.scene import Box, Group, Item, Path, Point, Shape, Side, bounds, leaves
from attnfig.scene.geometry import OPPOSITE, OUTWARD, simplified

_PAD_X, _PAD_Y, _GAP = 4.5, 4.0, 6.0
_CORNER = 5.0
_LINE_LENGTH = 135.0


class _Note(NamedTuple):
    id: str
    callout: Callout
    targets: list[Shape]
    """The leader goes to whichever is easiest to reach. If there are several, each has a dotted frame."""
    paint: str


class _Placed(NamedTuple):
    paragraph: Paragraph
    box: Box
    edge: float
    """The line beyond which its leader may slant."""


def with_callouts(
    drawing: Drawing, callouts: list[Callout], context: Context, width: float
) -> tuple[Item, ...]:
    context.prepare(callout.text for callout in callouts)
    shapes = {part.id: part for part in leaves(drawing.items) if isinstance(part, Shape) and part.id}
    notes: list[_Note] = []
    frames: list[Shape] = []
    for number, callout in enumerate(callouts, 1):
        id = f"callout {number}"
        names = [part for at in callout.at for part in ([at] if at in shapes else drawing.members[at])]
        targets = [shapes[name] for name in dict.fromkeys(names)]
        paints = {context.paints.get(name, "block") for name in names}
        paint = callout.fill or (paints.pop() if len(paints) == 1 else "block")
        if len(targets) > 1:
            targets = list(lassos(id, targets, [*drawing.items, *frames], context.theme.lasso(paint)))
            frames += [target for target in targets if target.id not in shapes]
        notes.append(_Note(id, callout, targets, paint))
    placer = _Placer([*drawing.items, *frames], notes, context, width, drawing.horizontal)
    return (*drawing.items, Group("Callouts", (*frames, *placer.drawn())))


class _Placer:
    def __init__(
        self, items: list[Item], notes: list[_Note], context: Context, width: float, horizontal: bool
    ) -> None:
        self.notes, self.context, self.width = notes, context, width
        self.core = bounds(items)
        self.leaders = Leaders(items, self.core)
        self.gutter = context.between(18, 10)
        self.natural = ENDS if horizontal else FLANKS
        self.options = [self.leaders.options(note.targets, note.callout.side, self.natural) for note in notes]
        self._paragraphs: dict[tuple[int, float], Paragraph] = {}

    def drawn(self) -> Iterator[Item]:
        chosen = zip(self.notes, self._best_ways(), strict=True)
        ways = [self.leaders.take(note.targets, way.side, note.id) for note, way in chosen]
        placed, theme = self._arrange(ways), self.context.theme
        for number, (note, way) in enumerate(zip(self.notes, ways, strict=True)):
            paragraph, box, _ = placed[number]
            style = theme.note(note.paint, tinted=note.callout.fill is None)
            # Some of the slack goes on the left, or the text would look off center.
            left = box.left + _PAD_X + (box.width - 2 * _PAD_X) * (SLACK - 1) / 5
            label = paragraph.at(Point(left, box.center.y), theme.ink_on(style.fill), "left")
            points = _leader(way, placed[number])
            yield Shape(note.id, box, style, label if paragraph.lines else None)
            yield Path(points, theme.leader(note.paint), way.target, note.id, net=note.id)
            yield nodes.joint(self.context, points[0], note.paint)

    def _best_ways(self) -> list[Way]:
        """From a few first guesses, moves one note at a time while that helps."""
        results = []
        for favored in (None, *FLANKS, *ENDS) if len(self.notes) <= 20 else (None,):
            ways = [min(options, key=lambda way: (way.side != favored, way.cost)) for options in self.options]
            cost, before = self._cost(ways), math.inf
            while cost < before - 1:
                before = cost
                for number, options in enumerate(self.options):
                    for way in options:
                        trial = [*ways[:number], way, *ways[number + 1 :]]
                        if way != ways[number] and (trial_cost := self._cost(trial)) < cost:
                            ways, cost = trial, trial_cost
            results.append((cost, ways))
        return min(results, key=lambda result: result[0])[1]

    def _cost(self, ways: list[Way]) -> float:
        placed, sides = self._arrange(ways), [way.side for way in ways]
        whole = Box.around([self.core, *(note.box for note in placed.values())])
        cost = 20 * max(0, whole.width - self.width)
        cost += 0.1 * (whole.width - self.core.width) + 0.8 * (whole.height - self.core.height)
        cost += 14 * abs(sides.count(self.natural[0]) - sides.count(self.natural[1]))
        for number, way in enumerate(ways):
            slant = abs(along(way.points[-1], way.side) - along(_leader(way, placed[number])[-1], way.side))
            # Length counts for less than in a wire, since a leader is light.
            cost += min(way.cost, 1e6) - 0.7 * math.dist(way.points[0], way.points[-1])
            cost += 70 * (way.side not in self.natural) + (30 + 2 * slant) * (slant > 0.1)
        return cost

    def _arrange(self, ways: list[Way]) -> dict[int, _Placed]:
        placed: dict[int, _Placed] = {}
        sides = [way.side for way in ways]
        for side in FLANKS + ENDS:
            wanted = {n: along(way.points[-1], side) for n, way in enumerate(ways) if way.side == side}
            if not wanted:
                continue
            numbers = sorted(wanted, key=wanted.__getitem__)
            limit = self._line_length(side, sides)
            paragraphs = [self._paragraph(number, limit) for number in numbers]
            widths = [paragraph.width + 2 * _PAD_X for paragraph in paragraphs]
            heights = [max(paragraph.height, 10) + 2 * _PAD_Y for paragraph in paragraphs]
            sizes, depth = (heights, max(widths)) if side in FLANKS else (widths, max(heights))
            centers = _packed([wanted[number] for number in numbers], sizes)
            inner = self.core
            if side in ENDS:
                flanking = [note.box for number, note in placed.items() if sides[number] in FLANKS]
                low, high = centers[0] - sizes[0] / 2, centers[-1] + sizes[-1] / 2
                shift = self._into_width(
                    low, high, Box.around([inner, *(note.box for note in placed.values())])
                )
                centers = [center + shift for center in centers]
                under = [b for b in flanking if b.left < high + shift + _GAP and low + shift - _GAP < b.right]
                inner = Box.around([inner, *under])
            edge = getattr(inner.grown(3), side)
            middle = edge + sum(OUTWARD[side]) * (self.gutter - 3 + depth / 2)
            for number, paragraph, center, size in zip(numbers, paragraphs, centers, sizes, strict=True):
                size_xy = (depth, size) if side in FLANKS else (size, depth)
                placed[number] = _Placed(
                    paragraph, Box.at(onto(Point(center, center), side, middle), *size_xy), edge
                )
        return placed

    def _into_width(self, low: float, high: float, rest: Box) -> float:
        """How far to slide a row of notes that sticks out further than the width allows."""
        allowed = max(self.width, rest.width, high - low)
        return max(0, rest.right - allowed - low) - max(0, high - rest.left - allowed)

    def _line_length(self, side: Side, sides: list[Side]) -> float:
        if side in FLANKS:
            room = (self.width - self.core.width) / len(set(sides) & set(FLANKS)) - self.gutter
            wanted = _LINE_LENGTH
        else:
            room = (self.width + _GAP) / sides.count(side) - _GAP
            wanted = min(_LINE_LENGTH, max(80, self.core.width / sides.count(side)))
        return max(min(wanted, (room - 2 * _PAD_X) / SLACK - 1), self.context.between(80, 0))

    def _paragraph(self, number: int, limit: float) -> Paragraph:
        if (number, limit) not in self._paragraphs:
            self._paragraphs[number, limit] = self.context.paragraph(self.notes[number].callout.text, limit)
        return self._paragraphs[number, limit]


def _leader(way: Way, note: _Placed) -> tuple[Point, ...]:
    """Straight on into the note if it is there, or else slanting across the gutter."""
    turn = onto(way.points[-1], way.side, note.edge)
    half = (note.box.height if way.side in FLANKS else note.box.width) / 2 - _CORNER
    offset = along(turn, way.side) - along(note.box.center, way.side)
    return simplified((*way.points, turn, note.box.anchor(OPPOSITE[way.side], max(-half, min(half, offset)))))


def _packed(wanted: list[float], sizes: list[float]) -> list[float]:
    """Centers in order and a gap apart, with the least squared shift (pooling adjacent violators)."""
    offsets = [0.0]
    for before, size in pairwise(sizes):
        offsets.append(offsets[-1] + (before + size) / 2 + _GAP)
    pools: list[tuple[float, int]] = []
    for place, offset in zip(wanted, offsets, strict=True):
        total, count = place - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            total, count = total + pools[-1][0], count + pools.pop()[1]
        pools.append((total, count))
    starts = [total / count for total, count in pools for _ in range(count)]
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]
