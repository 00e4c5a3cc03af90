"""Finds the parts that a spec names: ids, cells and runs of cells, ports and edges.

Cells become frames of their own once they are named, so that every later pass sees only ids.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from attnfig.errors import Problem, choices_hint, counted, reporting
from attnfig.layout.context import Context
from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, Steps, block_id, extent, is_public
from attnfig.layout.passes.cell_parts import outlined, with_block
from attnfig.scene import Shape, leaves, named_shapes
from attnfig.scene.geometry import OUTWARD
from attnfig.spec.nodes import mark_of

MAX_CELL_PARTS = 500
_INDEX = re.compile(r"\*|([0-9]{1,9})(?:-([0-9]{1,9}))?")


class End(NamedTuple):
    id: str
    port: str | None = None
    """The name of a port, or of an edge such as `left`."""

    @property
    def item(self) -> str:
        """The id of the outermost part that it lies in."""
        return re.split("[./]", self.id)[0]


class Parts:
    """`frame` gains a part for each cell that is looked up."""

    def __init__(self, frame: Frame, context: Context) -> None:
        self.frame, self.context, self._by_id = frame, context, frame.parts()
        self._n_added = 0

    def ids(self, names: Iterable[str], steps: Steps = ()) -> list[str]:
        """`steps` hold further ids, of parts that may be absent."""
        absent = {id for step in steps for id in step} - self._by_id.keys()
        return [
            id for name in names for id in ([name] if name in absent else (end.id for end in self.find(name)))
        ]

    def drawn(self, name: str, joins: bool = False) -> list[End]:
        """As `find`, for what needs the parts to have a place."""
        ends = self.find(name, joins)
        if not all(any(leaves(self._by_id[end.id])) or end.id in named_shapes([self.frame]) for end in ends):
            if self.context.sweep_frame:
                return []
            raise Problem(f'"{name}" draws nothing to point at', mark_of(name))
        return ends

    def pointed_at(self, name: str, by_callout: bool = False) -> list[End]:
        """For a wire or a callout. A cell gets an outline, since a point on its edge may mean a neighbor."""
        ends = self.drawn(name, joins=by_callout)
        for id in (end.id for end in ends if "." in end.id):
            self.frame = outlined(self.frame, id, self.context, by_callout)
        return ends

    def shape_of(self, id: str) -> str:
        """The id of the part's one shape. A part that has none, or several, gets an unseen one round it."""
        frames = self._by_id[id]
        inside = [name for name in named_shapes(frames) if is_public(name)]
        if id in inside or id in named_shapes([self.frame]):
            return id
        if len(inside) == 1 and not frames[0].is_nested:
            return inside[0]
        if (name := f"{id} box") not in self._by_id:
            unseen = Frame([Shape(name, extent(frames).grown(1.5), PLAIN, body="trim")], name)
            self._set(self.frame.plus(Frame([unseen], id, after=[id])))
        return name

    def find(self, name: str, joins: bool = False) -> list[End]:
        """Nothing after an error. A frame of a sweep may lack a part that the finished figure has.

        With `joins`, a row or a column of shaded cells such as `weights.*.3` is one part.
        """
        with reporting(self.context.report):
            try:
                return self._find(name, joins)
            except Problem as problem:
                if not self.context.sweep_frame:
                    self.context.report.add(problem.diagnostic._replace(mark=mark_of(name)))
        return []

    def _find(self, name: str, joins: bool) -> list[End]:
        id, *indices = name.split(".")
        ids = (id for id in self._by_id if is_public(id) and "." not in id)
        if not is_public(id) or id not in self._by_id:
            raise Problem(f'there is no id "{id}"', hint=choices_hint(id, ids, "ids"))
        ports = [port for frame in self._by_id[id] for port in frame.ports]
        port = indices.pop() if indices and (indices[-1] in ports or indices[-1] in OUTWARD) else None
        if wrong := [index for index in indices if not _INDEX.fullmatch(index)]:
            known = [f"{frame.id}.{port}" for frame in self.frame.frames() for port in frame.ports]
            hint = choices_hint(name, known, "ports") if known else f"an edge is {id}.left, and a cell {id}.0"
            raise Problem(f'"{id}" has no port "{wrong[0]}"', hint=f"{hint}; the ids are {', '.join(ids)}")
        return [End(part, port) for part in (self._cells(id, indices, joins) if indices else [id])]

    def _cells(self, id: str, indices: list[str], joins: bool) -> list[str]:
        """The cells of a part are those of its lattice, or else the parts directly in it."""
        lattice = next((frame.lattice for frame in self._by_id[id] if frame.lattice), None)
        members = [*dict.fromkeys(member for frame in self._by_id[id] for member in _members(frame))]
        sizes = [len(lattice.ys) - 1, len(lattice.xs) - 1] if lattice else [1, len(members)]
        if not sizes[1]:
            raise Problem(
                f'"{id}" has no cells', hint="only matrices, rows of tokens and groups of parts have"
            )
        if joins and lattice and not lattice.cell_size and len(indices) == 2:
            indices = [
                f"0-{size - 1}" if one == "*" else one for one, size in zip(indices, sizes, strict=True)
            ]
        blocks = blocks_of(id, indices, sizes)
        if self._n_added + len(blocks) > MAX_CELL_PARTS:
            hint = f"name a run of cells as one part, as in {id}.0-{sizes[sizes[0] == 1] - 1}"
            raise Problem(f"a figure can name at most {MAX_CELL_PARTS} cells or runs", hint=hint)
        found = []
        for block in blocks:
            found.append(name := block_id(id, *block))
            if name not in self._by_id:
                self._n_added += 1
                self._set(
                    with_block(self.frame, id, name, lattice.block(*block), self.context)
                    if lattice
                    else _with_run(self.frame, name, {members[n] for n in block[1]})
                )
        return found

    def _set(self, frame: Frame) -> None:
        self.frame, self._by_id = frame, frame.parts()


def _members(frame: Frame) -> Iterable[str]:
    for item in frame.items:
        if isinstance(item, Frame):
            yield from (
                [item.id or ""] if is_public(item.id) and "." not in (item.id or "") else _members(item)
            )


def share_cells(one: str, other: str) -> bool:
    """Whether two blocks do, by their ids."""
    (matrix, *runs), (other_matrix, *other_runs) = one.split("."), other.split(".")
    ends = ([[*map(int, run.split("-"))] for run in both] for both in zip(runs, other_runs, strict=True))
    return matrix == other_matrix and all(a[0] <= b[-1] and b[0] <= a[-1] for a, b in ends)


def blocks_of(id: str, indices: list[str], sizes: list[int]) -> list[tuple[range, range]]:
    """The rows and the columns of each block that the numbers after a part's id stand for."""
    if len(indices) > 2:
        raise Problem("a cell has at most two numbers, a row and a column", hint=f"write {id}.0.1")
    if not all(map(_INDEX.fullmatch, indices)):
        raise Problem(
            f'"{".".join(indices)}" is no cell of "{id}"',
            hint="write a number, a run such as 2-5, or ROW.COLUMN",
        )
    # One number counts along a strip, and in a matrix it is a row.
    whole = [f"0-{size - 1}" for size in sizes]
    both = indices if len(indices) == 2 else [whole[0], *indices] if sizes[0] == 1 else [*indices, whole[1]]
    return [*product(_runs(both[0], sizes[0], id, sizes), _runs(both[1], sizes[1], id, sizes))]


def _runs(index: str, size: int, id: str, sizes: list[int]) -> list[range]:
    if index == "*":
        return [range(n, n + 1) for n in range(size)]
    first, _, last = index.partition("-")
    run = range(int(first), int(last or first) + 1)
    if not run:
        raise Problem(f"the run {index} ends before it starts", hint=f"write {last}-{first}")
    if run.stop > size:
        shape = f"{counted(sizes[0], 'row')} and {counted(sizes[1], 'column')}"
        has = f"{size} cells" if 1 in sizes and size > 1 else shape
        raise Problem(
            f'"{id}" has {has}, so {run[-1]} is out of range', hint="cells count from 0, as they are drawn"
        )
    return [run]


def _with_run(root: Frame, name: str, members: set[str]) -> Frame:
    return root.rebuilt(lambda frame: Frame([frame], name) if frame.id in members else frame)
