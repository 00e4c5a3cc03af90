"""Notes that wrap and place themselves round any drawing.

Each note takes the side that costs least: few wires under its leader, little crowding, and no more
width than is allowed. The notes of one side keep their targets' order, so leaders do not cross.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, cycle, pairwise
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, extent, has_ink, room_of
from attnfig.layout.paragraph import SLACK, Align, Paragraph
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.arrows import arrow
from attnfig.layout.relations.leaders import ENDS, FLANKS, Leaders, Target, Way, along, lassos, onto
from attnfig.layout.relations.titles import with_titles_aside
from attnfig.scene import Box, Item, Point, Shape, Side, Strokes, Style, bounds, leaves, named_shapes
from attnfig.scene.geometry import OPPOSITE, OUTWARD
from attnfig.spec.relations import Callout
from attnfig.themes import Theme

_PAD_X, _PAD_Y, _GAP = 4.5, 3.0, 6.0
_CORNER = 5.0
_LINE_LENGTH = 122.0
_MANY = 20
"""More notes than this keep to the best guess, since trying each move would take quadratic time."""


class _Note(NamedTuple):
    id: str
    callout: Callout
    targets: list[Target]
    """If there are several, each has a frame, and a leader too unless that would have to wind."""
    paint: str
    about: list[str]


class _Placed(NamedTuple):
    paragraph: Paragraph
    box: Box
    edge: float
    """The line beyond which its leader may slant."""


def with_callouts(figure: Frame, callouts: list[tuple[Callout, list[End]]], context: Context) -> Frame:
    """Each comes with the parts that it is about. One that has none is left out."""
    context.prepare(callout.text for callout, _ in callouts)
    parts, shapes, notes = figure.parts(), named_shapes([figure]), list[_Note]()
    tiles = {tile.id for frame in figure.frames() for tile in frame.tiles()}
    outline = context.theme.cell_outline()
    for number, (callout, ends) in enumerate((entry for entry in callouts if entry[1]), 1):
        id = f"callout {number}"
        found = {
            name: shape for end in ends for name, shape in _shapes_of(end.id, parts[end.id], shapes).items()
        }
        paints = {parts[name][0].paint or "block" for name in found}
        paint = callout.fill or (paints.pop() if len(paints) == 1 else "block")
        targets = [*found.values()]
        # A head among others needs an outline, as a shaded cell has, to show where the leader ends.
        rings = {name: Shape(None, found[name].box, outline, body="trim") for name in found if name in tiles}
        figure = figure.plus(*(Frame([ring], after=[name]) for name, ring in rings.items()))
        are_outlined = all(
            name in rings or (parts[name][0].is_block and parts[name][0].stand_in) for name in found
        )
        if (len(targets) > 1 and not are_outlined) or any(
            _is_unseen(shape, parts[name][0]) or name not in shapes for name, shape in found.items()
        ):
            targets = [*lassos(id, targets, figure, context.theme.lasso(paint))]
            figure = figure.plus(*(Frame([t], t.id, after=[*found]) for t in targets if t.id not in shapes))
        edges = {end.id: side for side in OUTWARD for end in ends if end.port == side}
        side = callout.side or next(iter(edges.values()), None)
        aims = [Target(shape, edges.get(shape.id or "")) for shape in targets]
        notes.append(_Note(id, callout.model_copy(update={"side": side}), aims, paint, [*found]))
    drawn = Frame([*_Placer(figure, notes, context).drawn()], comment="Callouts")
    return with_titles_aside(figure.plus(drawn))


def _is_unseen(shape: Shape, part: Frame) -> bool:
    """Whether it is only the box round a grid or a figure, so that a leader would end on nothing."""
    return not has_ink(shape) and not part.lattice and (part.is_nested or shape.body == "trim")


def _shapes_of(id: str, frames: list[Frame], shapes: dict[str, Shape]) -> dict[str, Shape]:
    """The part's own, or else those inside it, or else one round its ink."""
    if id in shapes:
        return {id: shapes[id]}
    return named_shapes(frames) or {id: Shape(id, extent(frames), PLAIN)}


class _Placer:
    def __init__(self, figure: Frame, notes: list[_Note], context: Context) -> None:
        self.notes, self.context, self.width = notes, context, context.room
        self.core = bounds([figure])
        matrices = [frame.lattice.box for frame in figure.frames() if frame.lattice and frame.scale]
        tables = (one.lattice for one in figure.frames() if one.id and not one.is_block)
        self.tiled = [one.box for one in tables if one and not (one.free_side or any(one.gaps))]
        self.body = Box.around(matrices or [self.core])
        """A panel's note keeps over or under this, or it would take room from the matrices of its row."""
        self.leaders = Leaders(figure, self.core)
        self.parts = [room_of(leaf) for leaf in leaves([figure])]
        self.few = len(notes) <= 8
        """With few notes there is time for a closer look at each choice."""
        self.gutter = context.h_gap(18, 10)
        self.natural = ENDS if figure.horizontal else FLANKS
        self.options = [self.leaders.options(note.targets, note.callout.side, self.natural) for note in notes]
        self._paragraphs: dict[tuple[int, float], Paragraph] = {}

    def drawn(self) -> Iterator[Frame]:
        chosen = zip(self.notes, self._best_ways(), strict=True)
        ways = [self.leaders.take(note.targets, way.side, note.id) for note, way in chosen]
        placed, theme = self._arrange(ways), self.context.theme
        for number, (note, way) in enumerate(zip(self.notes, ways, strict=True)):
            box = placed[number].box
            items = _note_items(note, placed[number], OPPOSITE[way.side], theme)
            others = [self.leaders.spare(t, way.side, note.id) for t in _apart(note.targets, way.target)]
            for leader in filter(None, (way, *others)):
                elbow = None if leader is way else _elbow(leader, box, placed.values(), self.leaders)
                points = elbow or _leader(leader, placed[number])
                style = theme.leader(note.paint)
                items += self._lining(points, style)
                items.append(arrow(points, style, note.id, leader.target, note.id, tip=False))
            yield Frame(items, note.id, mark=note.callout.mark, after=note.about)

    def _lining(self, points: tuple[Point, ...], leader: Style) -> list[Strokes]:
        """Under a leader where it crosses cells, or dark ones and their edges would swallow it."""
        insides = [box.grown(-1) for box in self.tiled]
        runs = [box.clipped(*run) for run in pairwise(points) for box in insides if box.is_cut_by(*run)]
        style = Style("leader-lining", None, self.context.theme.background, 1.6 * leader.width)
        return [Strokes(tuple(filter(None, runs)), style, 0.8)] if any(runs) else []

    def _best_ways(self) -> list[Way]:
        """From a few first guesses, moves one note at a time while that helps."""
        guesses = [
            [min(options, key=lambda way: (way.side != favored, way.cost)) for options in self.options]
            for favored in (None, *FLANKS, *ENDS)
        ]
        if len(self.notes) > _MANY:
            in_turn = [
                min(options, key=lambda way: way.cost + 70 * (way.side != side))
                for options, side in zip(self.options, cycle(self.natural), strict=False)
            ]
            return min([*guesses, in_turn], key=self._cost)
        results = []
        for ways in guesses:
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
        cost += 0.2 * (whole.width - self.core.width) + 0.8 * (whole.height - self.core.height)
        cost += 14 * abs(sides.count(self.natural[0]) - sides.count(self.natural[1]))
        if self.few:
            cost += 60 * sum(
                one.side != other.side and one.crosses(other) for one, other in combinations(ways, 2)
            )
        for number, way in enumerate(ways):
            slant = abs(along(way.points[-1], way.side) - along(_leader(way, placed[number])[-1], way.side))
            # Length counts for less than in a wire, since a leader is light.
            cost += min(way.cost, 1e6) - 0.7 * math.dist(way.points[0], way.points[-1])
            cost += 4 * len(placed[number].paragraph.lines)
            cost += 70 * (way.side not in self.natural) + (60 + 2 * slant) * (slant > 0.1)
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
            if side in FLANKS:
                limit = max(limit, *(paragraph.ink_width + 0.01 for paragraph in paragraphs))
                paragraphs = [self._paragraph(number, limit) for number in numbers]
            widths = [paragraph.width + 2 * _PAD_X for paragraph in paragraphs]
            heights = [
                max(paragraph.height, 10) + 2 * self.context.v_gap(_PAD_Y, 2.5) for paragraph in paragraphs
            ]
            sizes, depth = (heights, max(widths)) if side in FLANKS else (widths, max(heights))
            centers = _packed([wanted[number] for number in numbers], sizes)
            if side in ENDS:
                rest = Box.around([self.core, *(note.box for note in placed.values())])
                shift = self._into_width(centers[0] - sizes[0] / 2, centers[-1] + sizes[-1] / 2, rest)
                centers = [center + shift for center in centers]
                if self.context.is_panel and len(numbers) == 1 and sizes[0] <= self.body.width:
                    centers = [self.body.center_within(centers[0], sizes[0])]
            span = [centers[0] - sizes[0] / 2, centers[-1] + sizes[-1] / 2, *wanted.values()]
            edge = self._edge(side, min(span) - _GAP, max(span) + _GAP, ways, placed)
            gutter = self.gutter if side in FLANKS else self.context.v_gap(self.gutter, 10)
            middle = edge + sum(OUTWARD[side]) * (gutter - 3 + depth / 2)
            for number, paragraph, center, size in zip(numbers, paragraphs, centers, sizes, strict=True):
                size_xy = (depth, size) if side in FLANKS else (size, depth)
                placed[number] = _Placed(
                    paragraph, Box.at(onto(Point(center, center), side, middle), *size_xy), edge
                )
        return placed

    def _edge(
        self, side: Side, low: float, high: float, ways: list[Way], placed: dict[int, _Placed]
    ) -> float:
        """Just outside whatever lies in the notes' span, so that they can move into a bay of the drawing."""
        single = (
            len(note.targets) == 1 for note, way in zip(self.notes, ways, strict=True) if way.side == side
        )
        snug = self.few and all(single)
        boxes = [*(self.parts if snug else [self.core]), *(note.box for note in placed.values())]
        boxes += [Box.through(*way.points[: -1 if way.side == side else None]) for way in ways]
        if side in FLANKS:
            boxes = [box for box in boxes if box.top < high and low < box.bottom]
        else:
            boxes = [box for box in boxes if box.left < high and low < box.right]
        edge: float = getattr(Box.around(boxes or [self.core]).grown(3), side)
        return edge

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
        return max(min(wanted, (room - 2 * _PAD_X) / SLACK - 1), self.context.h_gap(80, 0))

    def _paragraph(self, number: int, limit: float) -> Paragraph:
        if (number, limit) not in self._paragraphs:
            text = self.notes[number].callout.text
            self._paragraphs[number, limit] = self.context.paragraph(text, limit, self.context.small)
        return self._paragraphs[number, limit]


def _note_items(note: _Note, placed: _Placed, near: Side, theme: Theme) -> list[Item]:
    """Text against a rule, on the side that is `near` the figure. Only a `fill` gives it a ground."""
    paragraph, box, _ = placed
    fill = theme.fill(note.callout.fill) if note.callout.fill else None
    align: Align = near if near in ("left", "right") else "center"
    at = box.grown(-_PAD_X).anchor(near) if near in FLANKS else box.center
    label = paragraph.at(Point(at.x, box.center.y), theme.ink_on(fill), align) if paragraph.lines else None
    half = (box.height if near in FLANKS else box.width) / 2 - (0 if fill else 2)
    rule = Strokes(((box.anchor(near, -half), box.anchor(near, half)),), theme.note(note.paint))
    return [Shape(note.id, box, Style(f"{fill.name}-ground", fill) if fill else PLAIN, label), rule]


def _apart(targets: list[Target], led: str | None) -> Iterator[Target]:
    """The targets that need a leader besides the one that is `led`. Cells that adjoin share one."""
    left = sorted(targets, key=lambda target: target.shape.id != led)
    while left:
        group = [left.pop(0)]
        for member, _ in group:
            cells = (target for target in left if target.shape.body == "trim")
            adjoining = [cell for cell in cells if cell.shape.box.grown(0.5).overlaps(member.box)]
            group += adjoining
            left = [target for target in left if target not in adjoining]
        if group[0].shape.id != led:
            yield group[0]


def _leader(way: Way, note: _Placed) -> tuple[Point, ...]:
    """Straight on into the note if it is there, or else slanting across the gutter."""
    turn = onto(way.points[-1], way.side, note.edge)
    half = (note.box.height if way.side in FLANKS else note.box.width) / 2 - _CORNER
    offset = along(turn, way.side) - along(note.box.center, way.side)
    return *way.points[:-1], turn, note.box.anchor(OPPOSITE[way.side], max(-half, min(half, offset)))


def _elbow(way: Way, note: Box, notes: Iterable[_Placed], leaders: Leaders) -> tuple[Point, ...] | None:
    """Round a corner into the end of a note that is too far along for a slant, if nothing is in the way."""
    last = way.points[-1]
    corner = onto(last, way.side, note.center.x if way.side in FLANKS else note.center.y)
    before, after = ENDS if way.side in FLANKS else FLANKS
    offset = along(corner, way.side) - along(note.center, way.side)
    end = note.anchor(after if offset > 0 else before)
    if abs(offset) < math.dist(end, note.center) + 2 * _CORNER:
        return None
    runs = [Box.through(*run).grown(2) for run in ((last, corner), (corner, end))]
    others = [other.box for other in notes if other.box != note]
    if any(run.overlaps(box) for run in runs for box in others) or not leaders.router.is_free(runs[1]):
        return None
    return *way.points[:-1], corner, end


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
