"""What panels have in common is drawn once: the labels along a side, a bar, a legend and small print."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from attnfig.layout.elements.nodes import PLAIN
from attnfig.layout.frame import Frame, extent, own_frames
from attnfig.layout.guides.small_print import SmallPrint, Subject, sentence
from attnfig.layout.passes.fitting import Attempt
from attnfig.scene import Box, Grid, Item, Leaf, Picture, Point, Shape, Side, Text, leaves, named_shapes
from attnfig.text.label import Label, literal, parse_label

T = TypeVar("T")

_AMOUNT = re.compile(r"(.* \((?:mean )?weight) ([^,]*)\)\.")
_OFF_LINE = 1.0
"""The most that a label may lie beside the row or column of another panel that it also names."""


def without_repeats(figures: Sequence[Attempt], columns: int, must_line_up: bool = True) -> list[Attempt]:
    """A panel leaves to a neighbor what both have along a side. If all have one bar or legend, one stays."""
    found, numbers = [*figures], range(len(figures))
    before = [n - 1 if n % columns else n for n in numbers]
    neighbors: dict[Side, list[int]] = {
        "left": before,
        "top": [n - columns if n >= columns else n for n in numbers],
        "right": [min(n + 1, numbers[-1]) if (n + 1) % columns else n for n in numbers],
        "bottom": before,
    }
    for_all = {"right": min(columns, len(figures)) - 1, "bottom": numbers[-1] - numbers[-1] % columns}
    for side, keepers in neighbors.items():
        contents = [_content(figure, side) for figure in figures]
        if side in for_all and all(_are_alike(one, contents[0], side, must_line_up) for one in contents):
            keepers = [for_all[side] for _ in numbers]
        for n, keeper in enumerate(keepers):
            if keeper != n and _are_alike(contents[n], contents[keeper], side, must_line_up):
                found[n] = _stripped(found[n], side)
    return found


def _content(figure: Attempt, side: Side) -> list[Leaf]:
    """Measured from the foot of the figure's axis, by which panels line up. Empty if it has to stay."""
    whole = figure.frames[0]
    along = Frame([frame for frame in own_frames(whole) if frame.shared_side == side])
    if any(id in figure.context.mentions for id in along.parts()):
        return []
    return [leaf.moved(-(whole.axis or 0), -(whole.floor or 0)) for leaf in leaves([along])]


def _are_alike(one: Sequence[Leaf], other: Sequence[Leaf], side: Side, must_line_up: bool) -> bool:
    def meaning(leaf: Leaf) -> object:
        if isinstance(text := leaf.label if isinstance(leaf, Shape) else leaf, Text):
            return [row.line for row in text.lines]
        if isinstance(leaf, Shape) and side == "bottom":
            return leaf.style
        return leaf._replace(box=Box(0, 0, 0, 0)) if isinstance(leaf, Grid | Picture) else type(leaf)

    if not one or [*map(meaning, one)] != [*map(meaning, other)]:
        return False
    along = side != "top"
    offsets = (abs(a.box.center[along] - b.box.center[along]) for a, b in zip(one, other, strict=True))
    return not must_line_up or side == "bottom" or max(offsets) <= _OFF_LINE


def _stripped(figure: Attempt, side: Side) -> Attempt:
    """The ids and the node names stay, on nothing."""
    foot = Point(figure.frames[0].axis or 0, figure.frames[0].floor or 0)

    def inside(item: Item) -> Item:
        if isinstance(item, Shape) and item.clearance:
            # Wires need no longer stop short of the labels.
            return item._replace(clearance=item.clearance._replace(**{side: getattr(item.box, side)}))
        return strip(item) if isinstance(item, Frame) and not item.is_nested else item

    def strip(frame: Frame) -> Frame:
        if frame.shared_side != side:
            return replace(frame, items=[*map(inside, frame.items)])
        names = [Shape(id, Box.at(foot, 1, 1), PLAIN, body="trim") for id in named_shapes([frame])]
        return Frame([*(Frame((), id) for id in frame.parts()), *names])

    frames = [*map(strip, figure.frames)]
    return figure._replace(frames=frames, box=extent(frames))


class Remarks(NamedTuple):
    """The small print of all panels, sorted by where it goes."""

    shared: SmallPrint
    own: Mapping[str, SmallPrint]
    subjects: Mapping[str, Sequence[str]]
    """For each panel, the phrases that tell it from the others, such as `layer 3`."""

    @staticmethod
    def of(figures: Mapping[str, Attempt], letters: Mapping[str, str]) -> Remarks:
        """What only some panels say is said once too, after their letters."""
        prints = {id: [*_small_print(figure.frames[0])] for id, figure in figures.items()}
        phrases = {
            id: [phrase for one in _remarks(own) if isinstance(one, Subject) for phrase in one.phrases]
            for id, own in prints.items()
        }
        shown = {id: _remarks(one for one in own if not one.is_hidden) for id, own in prints.items()}
        rest = {id: [one for one in own if not isinstance(one, Subject)] for id, own in shown.items()}
        rest = _with_amounts_listed(rest)
        subject, shared = _in_all(phrases.values()), _in_all(rest.values())
        by_panels: dict[tuple[str, ...], list[str | Label]] = {}
        for one in (one for own in rest.values() for one in own if one not in shared):
            said = by_panels.setdefault(tuple(id for id, own in rest.items() if one in own), [])
            said += [one] * (one not in said)
        for ids, said in by_panels.items():
            if len(ids) > 1:
                text = " ".join((one if isinstance(one, Label) else literal(one)).source for one in said)
                shared.append(parse_label(f"({', '.join(letters[id] for id in ids)}) {text}"))
        return Remarks(
            SmallPrint([*sentence(subject), *shared], is_gathered=True, is_hidden=not any(shown.values())),
            {id: SmallPrint(by_panels.get((id,), ()), is_gathered=True) for id in figures},
            {id: [one for one in own if one not in subject] for id, own in phrases.items()},
        )

    def caption(self, id: str, letter: str, title: Label) -> Label:
        """The title, with whatever it does not say yet of the panel's subject."""
        said = title.plain()
        new = [one for one in self.subjects[id] if not re.search(rf"\b{re.escape(one)}\b", said, re.I)]
        more = literal(", ".join(new)).source
        text = f"{title.source} ({more})" if said and new else title.source + more[:1].upper() + more[1:]
        return parse_label(f"({letter}) {text}", title.mark)


def _in_all(lists: Iterable[list[T]]) -> list[T]:
    first, *others = lists
    return [one for one in first if all(one in other for other in others)]


def _with_amounts_listed(remarks: dict[str, list[str | Label]]) -> dict[str, list[str | Label]]:
    """Remarks that differ only in the weight that they end with become one, which lists the weights."""
    amounts: dict[str, list[tuple[str, str]]] = {}
    for one in (one for own in remarks.values() for one in own):
        if isinstance(one, str) and (match := _AMOUNT.fullmatch(one)):
            amounts.setdefault(match[1], []).append((one, match[2]))
    listed = {
        one: f"{start} {', '.join(amount for _, amount in found)}, in panel order)."
        for start, found in amounts.items()
        if len(set(found)) > 1
        for one, _ in found
    }
    return {
        id: [listed.get(one, one) if isinstance(one, str) else one for one in own]
        for id, own in remarks.items()
    }


def _small_print(figure: Frame) -> Iterator[SmallPrint]:
    return (guide for frame in own_frames(figure) for guide in frame.guides if isinstance(guide, SmallPrint))


def _remarks(prints: Iterable[SmallPrint]) -> list[str | Label]:
    return [remark for one in prints for remark in one.remarks]
