"""All frames of a figure as one scene, in which each part says which frames show it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from attnfig.scene.primitives import Group, Item, Leaf, Scene

_Versions = dict[int, Item]
"""One item, or one group with its changing contents, by the number of each frame that has it."""


@dataclass(frozen=True)
class InFrames(Group):
    """Items that only some frames show, of those that show what holds them. Frames count from 1."""

    frames: frozenset[int] = frozenset()


class Entry(NamedTuple):
    item: Leaf | str
    """A leaf, or the comment of the group that starts here."""
    frames: frozenset[int]
    owners: tuple[str, ...]
    """The ids of the parts that it lies in, the outermost first."""


def flattened(items: Iterable[Item], frames: frozenset[int], owners: tuple[str, ...] = ()) -> Iterator[Entry]:
    for item in items:
        if not isinstance(item, Group):
            yield Entry(item, frames, owners)
            continue
        shown = frames & item.frames if isinstance(item, InFrames) else frames
        if item.comment:
            yield Entry(item.comment, shown, owners)
        yield from flattened(
            item.items, shown, tuple(filter(None, dict.fromkeys((*owners, item.follows, item.id))))
        )


def overlaid(frames: Sequence[Scene]) -> Scene:
    """What the frames share is held once. The rest is in groups of the class `InFrames`."""
    items = _merged({number: frame.items for number, frame in enumerate(frames, 1)})
    additions = tuple(
        versions[-1]._replace(
            places=tuple(_merged({n: one.places for n, one in enumerate(versions, 1)})),
            hidden_in=frozenset(n for n, one in enumerate(versions, 1) if not one.shown),
        )
        for versions in zip(*(frame.additions for frame in frames), strict=True)
    )
    return frames[-1]._replace(items=tuple(items), additions=additions, n_frames=len(frames))


def runs(frames: frozenset[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of frames that follow each other."""
    groups = groupby(enumerate(sorted(frames)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(members) for _, members in groups)]


def _merged(by_frame: dict[int, Sequence[Item]]) -> list[Item]:
    merged: list[Item] = []
    for frames, run in groupby(_aligned(by_frame), frozenset):
        items = [_as_one(versions) for versions in run]
        merged += items if len(frames) == len(by_frame) else [InFrames(items, frames=frames)]
    return merged


def _as_one(versions: _Versions) -> Item:
    groups = {number: item for number, item in versions.items() if isinstance(item, Group)}
    last = versions[max(versions)]
    if not isinstance(last, Group):
        return last
    return replace(last, items=_merged({number: group.items for number, group in groups.items()}))


def _aligned(by_frame: dict[int, Sequence[Item]]) -> list[_Versions]:
    """One order that keeps that of every frame. It starts from the last, which usually has the most."""
    from difflib import SequenceMatcher

    aligned: list[_Versions] = []
    for number, items in reversed(by_frame.items()):
        known = [_key(next(iter(versions.values()))) for versions in aligned]
        matcher = SequenceMatcher(None, known, [*map(_key, items)], autojunk=False)
        before, aligned = aligned, []
        for change, start, stop, first, last in matcher.get_opcodes():
            if change == "equal":
                for versions, item in zip(before[start:stop], items[first:last], strict=True):
                    versions[number] = item
            else:
                aligned += [{number: item} for item in items[first:last]]
            aligned += before[start:stop]
    return aligned


def _key(item: Item) -> Hashable:
    return (item.id, item.comment) if isinstance(item, Group) else item
