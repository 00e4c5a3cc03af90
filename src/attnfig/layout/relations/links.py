"""The wires of a spec, paired off and gathered into one tree for each source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.frame import Lattice
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.parts import End, Parts
from attnfig.scene import named_shapes
from attnfig.spec.common import MAX_WIRES
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.relations import Wire

_LABEL_LINE, _LONGEST_LINE = 70.0, 160.0
MAX_ELBOWS = 500
"""Each is found by a search among all the others, so they take far longer than other wires."""


class Branch(NamedTuple):
    """What one wire of the spec joins."""

    sources: list[End]
    targets: list[End]
    wire: Wire
    label: Label | None

    def paragraph(self, context: Context, bold: bool = False, room: float = 0) -> Paragraph | None:
        """Its lines are short, unless the wire has `room` for longer ones."""
        label = context.label_of(self.wire.id, self.label) if self.wire.id else self.label
        label = label and label.all_bold(bold)
        return (
            context.paragraph(
                label, max(context.h_gap(_LABEL_LINE, 30), min(room, _LONGEST_LINE)), context.small
            )
            if label and label.lines
            else None
        )


class Link(NamedTuple):
    """The wires from one source that look alike, which are drawn as one tree."""

    source: End
    branches: list[Branch]

    @property
    def wire(self) -> Wire:
        return self.branches[0].wire

    @property
    def targets(self) -> list[End]:
        return [target for branch in self.branches for target in branch.targets]


def branches_of(
    wires: Iterable[Wire], ends: Callable[[str, bool, Wire], list[End]] = lambda name, *_: [End(name)]
) -> list[Branch]:
    """A chain's label is on its first link.

    `ends` gives what a name stands for, and is told whether the wire leaves it.
    """
    found = []
    for wire in wires:
        for number, (sources, targets) in enumerate(
            pairwise([wire.source, *([name] for name in wire.via), wire.to])
        ):
            starts, stops = (
                [end for name in names for end in ends(name, names is sources, wire)]
                for names in (sources, targets)
            )
            found += [Branch(starts, stops, wire, None if number else wire.label)] * bool(starts and stops)
    return found


def trees(branches: Iterable[Branch]) -> list[Link]:
    links: dict[Hashable, Link] = {}
    labeled: defaultdict[Hashable, set[End]] = defaultdict(set)
    for branch in branches:
        wire = branch.wire
        look = {key: value for key, value in wire.looks().items() if value is not False}
        for source in branch.sources:
            # Only elbows that lead elsewhere join into a tree, however alike other wires look.
            apart = (wire.route != "elbow" or branch.targets == [source]) and id(wire)
            key: Hashable = source, repr(look), wire.id, wire.route, wire.tips, wire.weight, apart
            # A second wire between the same two parts, with a label of its own, is a wire of its own.
            while branch.label and {*branch.targets} & labeled[key]:
                key = (key,)
            labeled[key] |= {*branch.targets} if branch.label else set()
            links.setdefault(key, Link(source, [])).branches.append(branch)
    return [*links.values()]


def resolved(branches: Iterable[Branch], parts: Parts) -> list[Link]:
    """With a shape at each end, now that `*` can be spelled out."""

    def shapes(ends: list[End]) -> list[End]:
        found = (one for end in ends for one in ([end] if end.port else parts.pointed_at(end.id)))
        return [end._replace(id=parts.shape_of(end.id)) for end in found]

    def with_round_loop(branch: Branch) -> Branch:
        """A circle has no flank for a loop at right angles."""
        sources, targets, wire, _ = branch
        is_loop = sources == targets and wire.route == "elbow" and not (wire.side or sources[0].port)
        if is_loop and named_shapes([parts.frame])[sources[0].id].outline == "circle":
            return branch._replace(wire=wire.model_copy(update={"route": "curve"}))
        return branch

    paired: list[Branch] = []
    for branch in branches:
        spelled = branch._replace(sources=shapes(branch.sources), targets=shapes(branch.targets))
        paired += map(with_round_loop, _paired(spelled))
        if (count := sum(len(one.targets) for one in paired)) > MAX_WIRES:
            raise Problem(
                f"the lists make {count:,} wires or more; the limit is {MAX_WIRES:,}", branch.wire.mark
            )
    elbows = [branch for branch in paired if branch.wire.route == "elbow"]
    if (count := sum(len(branch.targets) for branch in elbows)) > MAX_ELBOWS:
        message = f"there are {count:,} wires at right angles; the limit is {MAX_ELBOWS}"
        raise Problem(message, elbows[-1].wire.mark, "give some of them route: straight or route: curve")
    # Dots count in the pairing of lists, but take no wire.
    holes = {frame.id for frame in parts.frame.frames() if frame.is_block and _is_hole(frame.lattice)}
    for number, (sources, targets, wire, label) in enumerate(paired):
        if any("*" in name for name in (*wire.source, *wire.to)):
            targets = [end for end in targets if not holes & {end.id, sources[0].id}]
        paired[number] = Branch(sources, targets, wire, label)
    return trees(branch for branch in paired if branch.targets)


def _is_hole(block: Lattice | None) -> bool:
    return block is not None and len(block.holes) == block.n_cells


def _paired(branch: Branch) -> Iterator[Branch]:
    """A branch for each source. Of a list, only the first has the label."""
    sources, targets, wire, label = branch
    is_list = len(wire.source) > 1 or "*" in wire.source[0]
    allowed = wire.mask.allowed(len(targets), len(sources)) if wire.mask and sources and targets else None
    for k, source in enumerate(sources):
        if allowed is not None:
            own = [target for q, target in enumerate(targets) if allowed[q, k]]
        else:
            own = [targets[k]] if is_list and len(sources) == len(targets) else targets
        # In a list joined to itself, nothing needs a wire to where it is.
        if own := [target for target in own if target != source or len(targets) == 1]:
            yield Branch([source], own, wire, label)
            label = None if is_list else label
