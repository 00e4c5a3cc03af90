"""Joins a tensor per layer, or per head, into one array."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from attnfig.data.readers.base import Array, Floats, Index

_LAYER_WORDS = {"layer", "layers", "l", "block", "blocks", "blk", "lyr"}
_HEAD_WORDS = {"head", "heads"}
ATTENTION_WORDS = {"att", "attn", "attns", "attention", "attentions", "weights", "probs", "pattern"}
_PLAIN_WORDS = {*ATTENTION_WORDS, "", "encoder", "decoder"}


class Stack(NamedTuple):
    numbers: list[int]
    members: list[Array]
    names: list[str]
    axis: str | None
    """What the numbers count, where the names say so. None where they are only positions."""

    @property
    def is_even(self) -> bool:
        return len({member.shape for member in self.members}) == 1

    def array(self) -> Array:
        members = self.members

        def take(index: Index) -> Floats:
            first = index[0] if index else slice(None)
            if isinstance(first, slice):
                return np.stack([member.take(index[1:]) for member in members[first]])
            return members[first].take(index[1:])

        dtype = ", ".join(dict.fromkeys(member.dtype for member in members))
        held, is_drawable = max(m.held for m in members), any(m.is_drawable for m in members)
        return Array((len(members), *members[0].shape), dtype, take, held, is_drawable)

    def singles(self) -> dict[str, Stack]:
        """Each member as a stack of its own, which keeps its number."""
        rows = zip(self.numbers, self.members, self.names, strict=True)
        return {name: Stack([number], [member], [name], self.axis) for number, member, name in rows}


def stack_of(numbers: list[int], members: list[Array], names: list[str], axis: str | None) -> Stack:
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    return Stack([numbers[i] for i in order], [members[i] for i in order], [names[i] for i in order], axis)


def are_steps(steps: list[Stack]) -> bool:
    """Whether these have the shapes that `generate()` gives: after the first, one row or one more each."""
    first = steps[0]
    if not first.members or any(step.numbers != first.numbers for step in steps):
        return False
    shapes = [[member.shape for member in step.members] for step in steps]
    if not all(len(s) == 4 and all(s) and s[:2] == shapes[0][0][:2] for step in shapes for s in step):
        return False
    n_rows = [{shape[2] for shape in step} for step in shapes]
    growing = [{shapes[0][0][2] + step} for step in range(len(steps))]
    return n_rows in (growing, [growing[0], *[{1}] * (len(steps) - 1)])


def stacks_by_name(arrays: dict[str, Array]) -> dict[str, Stack]:
    """The arrays whose names differ only in a layer's number, under a name such as `layer_N`."""
    groups: dict[tuple[str, str, str], list[tuple[int, str]]] = {}
    for name, array in arrays.items():
        if len(array.shape) >= 2 and len(found := numbers_in(name)) == 1:
            [(axis, match)] = found.items()
            key = (axis, name[: match.start()], name[match.end() :])
            groups.setdefault(key, []).append((int(match[0]), name))
    stacks: dict[str, Stack] = {}
    for (axis, before, after), group in groups.items():
        numbers, names = [number for number, _ in group], [name for _, name in group]
        members = [arrays[name] for name in names]
        stack = stack_of(numbers, members, names, axis)
        if len(set(numbers)) < len(numbers):
            continue
        if axis == "position":
            if len(names) == 1 or not stack.is_even:
                continue
            stack = stack._replace(numbers=list(range(len(names))), axis=None)
        whole = before[:-1] if before.endswith(".") and not after else f"{before}N{after}"
        stacks.update(stack.singles())
        if len(names) > 1 and whole not in arrays:
            stacks[whole] = stack
    return stacks


def numbers_in(name: str) -> dict[str, re.Match[str]]:
    """The numbers in a name that count layers or heads. Those of `gpt2` and `step_100` do not."""
    found: dict[str, re.Match[str]] = {}
    matches = list(re.finditer(r"(?<!\d)\d{1,6}(?!\d)", name))
    for match in matches:
        before = name[: match.start()]
        word = re.split(r"[^A-Za-z]|(?<=[a-z])(?=[A-Z])", before.rstrip("_-./ "))[-1].lower()
        if word in _LAYER_WORDS or (word == "h" and before.endswith(".")):
            found["layer"] = match
        elif word in _HEAD_WORDS or word == "h":
            found.setdefault("head", match)
        elif word == "arr":
            found["position"] = match
        elif word in _PLAIN_WORDS and len(matches) == 1:
            found["layer"] = match
    return found
