"""`reveal`: the frames in which the parts of a finished figure appear one group after another.

A frame is the finished figure less some parts, so nothing moves. Here a part's time is the first frame
that shows it, counted from 0.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from attnfig.layout.frame import Frame, Lattice, has_ink, is_public, wires_in
from attnfig.layout.passes.parts import share_cells
from attnfig.layout.passes.wiring import Wiring
from attnfig.scene import Box, Item, Path, Point, Shape, leaves


def frames_of(figure: Frame, keep_all: bool) -> list[Frame]:
    """One for each step. Without `keep_all`, only those that add something."""
    revealer = _Revealer(figure)
    frames = [*(revealer.shown(figure, 0, now) for now in range(len(figure.reveal) - 1)), figure]
    if keep_all:
        return frames
    inks = [[*filter(has_ink, leaves([frame]))] for frame in frames]
    adding = [frame for frame, now, before in zip(frames, inks, [[], *inks], strict=False) if now != before]
    return [*adding[:-1], figure]


class _Revealer:
    def __init__(self, figure: Frame) -> None:
        self.named = {id: time for time, group in reversed([*enumerate(figure.reveal)]) for id in group}
        self._trails: dict[str, tuple[Frame, ...]] = {}
        """By id, the frames that lead down to the part."""
        self._times: dict[str, int] = {}
        self._lattices: dict[str, Lattice] = {}
        self._visit(figure, ())
        self._blocks: defaultdict[str, list[str]] = defaultdict(list)
        """By matrix, those of its blocks of cells that the steps name."""
        for id in self.named:
            if id in self._trails and self._trails[id][-1].is_block:
                self._blocks[id.partition(".")[0]].append(id)
        for id, blocks in self._blocks.items():
            # A matrix has nothing to show before its first block, if all its cells are in those.
            n_held = sum(self._lattices[block].n_cells for block in blocks)
            if id not in self.named and n_held >= self._lattices[id].n_cells:
                self.named[id] = min(self.named[block] for block in blocks)
        self.wiring = Wiring(wires := wires_in([figure]), self._time_at)
        self._reached: dict[str, int] = {}
        """By id, the time of the first wire that touches a block of cells. Its outline waits for that."""
        for wire in wires:
            for end, point in ((wire.start, wire.points[0]), (wire.end, wire.points[-1])):
                if end and "." in end:
                    time = min(self.wiring.arms(point), default=0)
                    self._reached[end] = min(time, self._reached.get(end, time))

    def _visit(self, frame: Frame, trail: tuple[Frame, ...]) -> None:
        trail += (frame,)
        if frame.id:
            self._trails.setdefault(frame.id, trail)
            if frame.lattice:
                self._lattices.setdefault(frame.id, frame.lattice)
        for item in frame.items:
            if isinstance(item, Frame):
                self._visit(item, trail)

    def time_of(self, id: str) -> int:
        if id not in self._times:
            time, trail = self.named.get(id, 0), self._trails.get(id, ())
            for frame in trail:
                time = self._due(frame, 0 if frame is trail[0] else time)
            time = self._own(trail[-1], time) if trail else time
            # Cells are all there once every block is that hides some of them.
            is_unnamed_block = "." in id and is_public(id) and id not in self.named
            blocks = self._blocks.get(id.partition(".")[0], ()) if is_unnamed_block else ()
            hiding = (self.named[block] for block in blocks if share_cells(block, id))
            self._times[id] = max([time, *hiding])
        return self._times[id]

    def _time_at(self, id: str, point: Point) -> int:
        """A wire to a table waits for the cells that it touches, where nothing stands in for those."""
        if id not in self._blocks:
            return self.time_of(id)
        table = self._lattices[id]
        # The wire may end outside the cells, at a label, or between two of them.
        x, y = (min(max(point[axis], table.box[axis]), table.box[axis + 2]) for axis in (0, 1))
        near = Box.through(Point(x, y)).grown(max(table.gaps) / 2 + 0.1)
        touched = (block for block in self._blocks[id] if self._lattices[block].box.overlaps(near))
        times = (self.named[block] for block in touched if not self._trails[block][-1].stand_in)
        return max(self.time_of(id), min(times, default=0))

    def _due(self, frame: Frame, inherited: int) -> int:
        """A part comes with what holds it, unless it is named itself: the more specific id wins."""
        if frame.id in self.named:
            return self.named[frame.id or ""]
        return max([inherited, *map(self.time_of, (*frame.after, *frame.needs))])

    def _own(self, frame: Frame, due: int) -> int:
        """The time of the frame's own leaves."""
        return max(due, min(self._inked(frame, due), default=0)) if frame.waits else due

    def _inked(self, frame: Frame, due: int) -> Iterator[int]:
        """The times of the frames inside that show anything but wires and their labels."""
        for inner in (item for item in frame.items if isinstance(item, Frame) and not item.pin):
            time = self._due(inner, due)
            yield from self._inked(inner, time)
            if not inner.waits and any(
                not isinstance(item, Frame) and _is_body(item) for item in inner.items
            ):
                yield time

    def shown(self, frame: Frame, inherited: int, now: int) -> Frame:
        due = max(self._due(frame, inherited), self._reached.get(frame.outlines or "", 0))
        own = (self.wiring.arms(frame.pin) or [due])[0] if frame.pin else self._own(frame, due)
        items: list[Item] = [*frame.stand_in] if inherited <= now < own else []
        for item in frame.items:
            if isinstance(item, Frame):
                items.append(self.shown(item, due, now))
            elif isinstance(item, Path) and item.net:
                # A wire with an id of its own may be held back.
                items += self.wiring.shown(item, now) if not (frame.is_wire and now < own) else ()
            elif isinstance(item, Shape) and item.body == "joint":
                # A dot is there once three ways meet in it.
                items += [item] * ((self.wiring.arms(item.box.center) or [own])[:3][-1] <= now)
            elif own <= now:
                items.append(item)
        return replace(frame, items=items)


def _is_body(item: Item) -> bool:
    is_wiring = (isinstance(item, Path) and item.net) or (isinstance(item, Shape) and item.body == "joint")
    return not is_wiring and any(map(has_ink, leaves([item])))
