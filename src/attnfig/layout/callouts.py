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
from attnfig.layout.router import Router, Terminal, terminals
from attnfig.models.common import Callout
from attnfig.scene import Box, Group, Item, Path, Point, Shape, Side, Text, bounds, leaves
from attnfig.scene.geometry import OPPOSITE, OUTWARD, simplified

_PAD_X, _PAD_Y, _GAP = 5.0, 4.0, 6.0
_CORNER = 5.0
_LINE_LENGTH = 135.0
_FLANKS: tuple[Side, ...] = ("left", "right")
_ENDS: tuple[Side, ...] = ("top", "bottom")


class _Way(NamedTuple):
    """From a target out to the edge of the drawing."""

    points: tuple[Point, ...]
    cost: float


class _Note(NamedTuple):
    id: str
    callout: Callout
    targets: list[Shape]
    paint: str


class _Placed(NamedTuple):
    paragraph: Paragraph
    box: Box


def with_callouts(
    drawing: Drawing, callouts: list[Callout], context: Context, width: float
) -> tuple[Item, ...]:
    if not callouts:
        return drawing.items
    context.prepare(callout.text for callout in callouts)
    shapes = {part.id: part for part in leaves(drawing.items) if isinstance(part, Shape) and part.id}
    notes: list[_Note] = []
    lassos: list[Shape] = []
    for number, callout in enumerate(callouts, 1):
        id = f"callout {number}"
        names = [part for at in callout.at for part in ([at] if at in shapes else drawing.members[at])]
        targets = [shapes[name] for name in dict.fromkeys(names)]
        paints = {context.paints.get(name, "block") for name in names}
        paint = callout.fill or (paints.pop() if len(paints) == 1 else "block")
        if len(targets) > 1:
            targets = list(_lassos(id, targets, [*drawing.items, *lassos], context, paint))
            lassos += [target for target in targets if target.id not in shapes]
        notes.append(_Note(id, callout, targets, paint))
    placer = _Placer([*drawing.items, *lassos], notes, context, width, drawing.horizontal)
    return (*drawing.items, Group("Callouts", (*lassos, *placer.drawn())))


def _lassos(
    id: str, targets: list[Shape], items: list[Item], context: Context, paint: str
) -> Iterator[Shape]:
    """One dotted frame round all the targets or, where that would take in others, one round each."""
    names = {target.id for target in targets}
    outer = [target.box for target in targets]
    others = [
        part
        for part in leaves(items)
        if (
            isinstance(part, Text)
            or (isinstance(part, Shape) and part.body != "trim" and part.id not in names)
        )
        and part.owner not in names
        and not any(box.contains(part.box) for box in outer)
    ]

    def fitted(box: Box, whole: bool) -> Box | None:
        for margin in (4, 2.5, 1.5) if whole else (2.5, 1.5):
            frame = box.grown(margin)
            met = (other for other in others if other.box.overlaps(frame) and not other.box.contains(frame))
            if all(_may_enclose(frame, other) for other in met):
                return frame
        return None

    style = context.theme.lasso(paint)
    if frame := fitted(Box.around(outer), True):
        yield Shape(f"{id} frame", frame, style, body="frame")
        return
    for number, target in enumerate(targets, 1):
        frame = fitted(target.box, False)
        yield Shape(f"{id} frame {number}", frame, style, body="frame") if frame else target


def _may_enclose(frame: Box, other: Shape | Text) -> bool:
    return frame.contains(other.box) and (isinstance(other, Text) or other.body == "frame")


class _Placer:
    def __init__(
        self, items: list[Item], notes: list[_Note], context: Context, width: float, horizontal: bool
    ) -> None:
        self.notes, self.context, self.width = notes, context, width
        self.core = bounds(items)
        self.router = Router(items)
        self.gutter = context.between(18, 10)
        self.natural = _ENDS if horizontal else _FLANKS
        self.ways = [self._open_sides(note) for note in notes]
        self._paragraphs: dict[tuple[int, float], Paragraph] = {}

    def drawn(self) -> Iterator[Item]:
        sides = self._best_sides()
        ways = [self._leave(note, side) for note, side in zip(self.notes, sides, strict=True)]
        placed, edges = self._arrange(sides, ways)
        theme = self.context.theme
        for number, (note, side) in enumerate(zip(self.notes, sides, strict=True)):
            paragraph, box = placed[number]
            style = theme.note(note.paint, tinted=note.callout.fill is None)
            label = paragraph.at(Point(box.left + _PAD_X, box.center.y), theme.ink_on(style.fill), "left")
            yield Shape(note.id, box, style, label if paragraph.lines else None)
            for target, way in zip(note.targets, ways[number], strict=True):
                points = _leader(way.points, side, edges[side], box)
                yield Path(points, theme.leader(note.paint), target.id, note.id, net=note.id)
                yield nodes.joint(self.context, points[0], note.paint)

    def _open_sides(self, note: _Note) -> dict[Side, list[_Way]]:
        """The sides that a straight leader reaches. Only if there is none are bent ones tried."""
        sides = (note.callout.side,) if note.callout.side else _FLANKS + _ENDS
        ways = {side: [self._straight(target, side) for target in note.targets] for side in sides}
        clear = {side: way for side, way in ways.items() if sum(part.cost for part in way) < math.inf}
        if not any(
            _is_clean(way) for side, way in clear.items() if side in self.natural or note.callout.side
        ):
            return {side: [self._way(target, side) for target in note.targets] for side in sides}
        return clear

    def _straight(self, target: Shape, side: Side) -> _Way:
        ways = []
        for start in terminals(target, side):
            end = _onto(start.point, side, getattr(self.core.grown(3), side))
            ways.append(_Way((start.point, end), start.cost + self.router.cost(start.point, end)))
        return min(ways, key=lambda way: way.cost)

    def _way(self, target: Shape, side: Side) -> _Way:
        straight = self._straight(target, side)
        if _is_clean([straight]):
            return straight
        line = getattr(self.core.grown(3), side)
        around = (target.box.grown(7 + 4 * step).anchor(edge) for step in range(12) for edge in OUTWARD)
        points = dict.fromkeys(_onto(point, side, line) for point in around)
        starts = [start for edge in OUTWARD for start in terminals(target, edge)]
        route = self.router.route(starts, [Terminal(point, OPPOSITE[side]) for point in points])
        return _Way(route.points, route.cost) if route and route.cost < straight.cost else straight

    def _leave(self, note: _Note, side: Side) -> list[_Way]:
        """The leaders' final ways, each clear of those before it."""
        ways = []
        for target in note.targets:
            ways.append(self._way(target, side))
            self.router.add([Path(ways[-1].points, nodes.PLAIN, net=note.id)])
        return ways

    def _best_sides(self) -> list[Side]:
        """From a few first guesses, moves one note at a time while that helps."""
        results = []
        for favored in (None, *_FLANKS, *_ENDS):
            sides = [
                favored if favored in ways else min(ways, key=lambda side: sum(w.cost for w in ways[side]))
                for ways in self.ways
            ]
            cost, before = self._cost(sides), math.inf
            while cost < before - 1:
                before = cost
                for number, ways in enumerate(self.ways):
                    for side in ways:
                        trial = [*sides[:number], side, *sides[number + 1 :]]
                        if side != sides[number] and (trial_cost := self._cost(trial)) < cost:
                            sides, cost = trial, trial_cost
            results.append((cost, sides))
            if len(self.notes) > 20:
                break
        return min(results)[1]

    def _cost(self, sides: list[Side]) -> float:
        ways = [options[side] for options, side in zip(self.ways, sides, strict=True)]
        placed, edges = self._arrange(sides, ways)
        whole = Box.around([self.core, *(box for _, box in placed.values())])
        cost = 20 * max(0, whole.width - self.width)
        cost += (whole.width - self.core.width) * 0.1 + (whole.height - self.core.height) * 0.8
        cost += 14 * abs(sides.count(self.natural[0]) - sides.count(self.natural[1]))
        for number, side in enumerate(sides):
            cost += 70 * (side not in self.natural)
            for way in ways[number]:
                start, end = way.points[-1], _leader(way.points, side, edges[side], placed[number].box)[-1]
                slant = abs(_along(start, side) - _along(end, side))
                # Length counts for less than in a wire: a leader is light.
                cost += (
                    min(way.cost, 1e6)
                    - 0.7 * math.dist(way.points[0], start)
                    + (30 + 2 * slant) * (slant > 0.1)
                )
        return cost

    def _arrange(
        self, sides: list[Side], ways: list[list[_Way]]
    ) -> tuple[dict[int, _Placed], dict[Side, float]]:
        """The notes' boxes, and for each side the line beyond which leaders may slant."""
        placed: dict[int, _Placed] = {}
        edges: dict[Side, float] = {}
        for side in _FLANKS + _ENDS:
            wanted = {
                number: sum(_along(way.points[-1], side) for way in ways[number]) / len(ways[number])
                for number, chosen in enumerate(sides)
                if chosen == side
            }
            if not wanted:
                continue
            numbers = sorted(wanted, key=wanted.__getitem__)
            paragraphs = [self._paragraph(number, self._line_length(side, sides)) for number in numbers]
            widths = [paragraph.width + 2 * _PAD_X for paragraph in paragraphs]
            heights = [max(paragraph.height, 10) + 2 * _PAD_Y for paragraph in paragraphs]
            sizes, depth = (heights, max(widths)) if side in _FLANKS else (widths, max(heights))
            centers = _packed([wanted[number] for number in numbers], sizes)
            low, high = centers[0] - sizes[0] / 2, centers[-1] + sizes[-1] / 2
            inner = [self.core]
            if side in _ENDS:
                shift = self._into_width(low, high, [self.core, *(box for _, box in placed.values())])
                centers, low, high = [center + shift for center in centers], low + shift, high + shift
                beside = (placed[number].box for number in placed if sides[number] in _FLANKS)
                inner += [box for box in beside if box.left < high + _GAP and low - _GAP < box.right]
            edges[side] = getattr(Box.around(inner).grown(3), side)
            middle = edges[side] + sum(OUTWARD[side]) * (self.gutter - 3 + depth / 2)
            for number, paragraph, center, size in zip(numbers, paragraphs, centers, sizes, strict=True):
                box = (
                    Box.at(Point(middle, center), depth, size)
                    if side in _FLANKS
                    else Box.at(Point(center, middle), size, depth)
                )
                placed[number] = _Placed(paragraph, box)
        return placed, edges

    def _into_width(self, low: float, high: float, boxes: list[Box]) -> float:
        """How far to slide a row of notes that sticks out further than the width allows."""
        rest = Box.around(boxes)
        allowed = max(self.width, rest.width, high - low)
        return max(0, rest.right - allowed - low) - max(0, high - rest.left - allowed)

    def _line_length(self, side: Side, sides: list[Side]) -> float:
        if side in _FLANKS:
            room = (self.width - self.core.width) / len(set(sides) & set(_FLANKS)) - self.gutter
            wanted = _LINE_LENGTH
        else:
            room = (self.width + _GAP) / sides.count(side) - _GAP
            wanted = min(_LINE_LENGTH, max(80, self.core.width / sides.count(side)))
        return max(min(wanted, (room - 2 * _PAD_X) / SLACK - 1), self.context.between(80, 0))

    def _paragraph(self, number: int, limit: float) -> Paragraph:
        if (number, limit) not in self._paragraphs:
            self._paragraphs[number, limit] = self.context.paragraph(self.notes[number].callout.text, limit)
        return self._paragraphs[number, limit]


def _is_clean(ways: list[_Way]) -> bool:
    """Whether the ways cost no more than a few crossings."""
    return all(way.cost < 1.5 * math.dist(way.points[0], way.points[-1]) + 170 for way in ways)


def _along(point: Point, side: Side) -> float:
    return point.y if side in _FLANKS else point.x


def _onto(point: Point, side: Side, line: float) -> Point:
    return Point(line, point.y) if side in _FLANKS else Point(point.x, line)


def _leader(way: tuple[Point, ...], side: Side, edge: float, note: Box) -> tuple[Point, ...]:
    """Straight on into the note if it is there, or else slanting across the gutter."""
    turn = _onto(way[-1], side, edge)
    half = (note.height if side in _FLANKS else note.width) / 2 - _CORNER
    offset = _along(turn, side) - _along(note.center, side)
    return simplified((*way, turn, note.anchor(OPPOSITE[side], max(-half, min(half, offset)))))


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
