"""The wires of a spec, gathered into one tree for each source."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from attnfig.layout.context import Context
from attnfig.layout.paragraph import Paragraph
from attnfig.layout.passes.parts import End, Parts
from attnfig.scene import Side
from attnfig.spec.common import Wire
from attnfig.text.label import Label

_LABEL_LINE = 70.0


class Branch(NamedTuple):
    """One wire of the spec."""

    targets: list[End]
    label: Label | None
    side: Side | None

    def paragraph(self, context: Context) -> Paragraph | None:
        if self.label is None or not self.label.lines:
            return None
        return context.paragraph(self.label, context.h_gap(_LABEL_LINE, 30), context.small)


class Link(NamedTuple):
    """The wires from one source, which are drawn as one tree."""

    source: End
    dashed: bool
    branches: list[Branch]

    @property
    def targets(self) -> list[End]:
        return [target for branch in self.branches for target in branch.targets]


def links_of(
    wires: Iterable[Wire], ends: Callable[[str, bool], list[End]] = lambda name, _: [End(name)]
) -> list[Link]:
    """`ends` gives what a name stands for, and is told whether the wire leaves it."""
    trees: dict[tuple[End, bool], list[Branch]] = {}
    for wire in wires:
        sources, targets = ends(wire.source, True), [end for name in wire.to for end in ends(name, False)]
        for source in sources if targets else ():
            trees.setdefault((source, wire.dashed), []).append(Branch(targets, wire.label, wire.side))
    return [Link(source, dashed, branches) for (source, dashed), branches in trees.items()]


def resolved(links: Iterable[Link], parts: Parts) -> list[Link]:
    """With a shape at each end. Where `*` makes both ends lists of one length, they pair off."""

    def shapes(end: End) -> list[End]:
        return (
            [end]
            if end.port
            else [one._replace(id=parts.shape_of(one.id)) for one in parts.pointed_at(end.id)]
        )

    found = []
    for source, dashed, branches in links:
        sources = shapes(source)
        branches = [
            branch._replace(targets=[one for end in branch.targets for one in shapes(end)])
            for branch in branches
        ]
        for number, one in enumerate(sources):
            paired = (
                b._replace(targets=[b.targets[number]]) if len(b.targets) == len(sources) else b
                for b in branches
            )
            found.append(
                Link(
                    one, dashed, [b._replace(label=None if number else b.label) for b in paired if b.targets]
                )
            )
    return [link for link in found if link.branches]
