"""The tokens along one side of a map: cleaned, perhaps merged into words, and chosen by a spec."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.data import tokens as tokenizing
from attnfig.errors import Problem
from attnfig.spec.tokens import TokenChoice
from attnfig.text.direction import levels_of


class Entry(NamedTuple):
    label: str
    raw: list[str]
    positions: list[int]
    """In the file."""
    spaced: bool
    """Whether running text has a space before it."""

    @property
    def is_special(self) -> bool:
        return all(map(tokenizing.is_special, self.raw))

    def is_called(self, text: str) -> bool:
        return text == self.label or [text] == self.raw


class Axis(NamedTuple):
    plural: str
    entries: list[Entry]
    kept: list[int]
    """The entries that are drawn, in order."""

    @property
    def labels(self) -> list[str]:
        return [self.entries[number].label for number in self.kept]

    @property
    def gone(self) -> list[int]:
        """The entries that are cropped or dropped."""
        return sorted(set(range(len(self.entries))) - set(self.kept))

    @property
    def levels(self) -> tuple[int, list[int]]:
        """Which way the text and each drawn token run. A special token goes with its neighbors."""
        entries = (self.entries[number] for number in self.kept)
        return levels_of(["" if entry.is_special else entry.label for entry in entries])

    def entry_of(self, choice: TokenChoice) -> int:
        """Occurrences and indices count in the whole sequence, whatever is cropped or dropped."""
        if choice.token is None:
            first, last, index = (
                self.entries[0].positions[0],
                self.entries[-1].positions[-1],
                choice.index or 0,
            )
            position = index if index >= 0 else last + 1 + index
            found = (number for number, entry in enumerate(self.entries) if position in entry.positions)
            if (number := next(found, None)) is None:
                hint = f"the {self.plural} are {first} to {last}"
                raise Problem(f"there is no index {choice.index}", choice.mark, hint)
            return number
        names = [choice.token if entry.is_called(choice.token) else entry.label for entry in self.entries]
        return choice.position_in(names, self.plural)

    def place_of(self, choice: TokenChoice) -> int:
        """Among those that are drawn."""
        number = self.entry_of(choice)
        if number not in self.kept:
            raise Problem(f'"{self.entries[number].label}" is cropped or dropped', choice.mark)
        return self.kept.index(number)


def axis_of(
    plural: str, tokens: dict[int, str], span: range, clean: bool, merge: bool, offset: int = 0
) -> Axis:
    """`span` are the positions without the padding. One with no token is numbered, from `offset`."""
    named = [n for n in span if n in tokens]
    raw = [str(tokens[n]) for n in named]
    if merge:
        groups = [(word.text, word.positions) for word in tokenizing.words(raw)]
    else:
        labels = tokenizing.cleaned(raw) if clean else map(tokenizing.visible, raw)
        groups = [(label, [number]) for number, label in enumerate(labels)]
    spaces = tokenizing.spaces_before(raw)
    entries = [
        Entry(label, [raw[n] for n in numbers], [named[n] for n in numbers], spaces[numbers[0]])
        for label, numbers in groups
    ]
    entries += (Entry(number := str(n + offset), [number], [n], True) for n in span if n not in tokens)
    entries.sort(key=lambda entry: entry.positions[0])
    return Axis(plural, entries, list(range(len(entries))))
