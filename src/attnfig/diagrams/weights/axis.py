"""The tokens along one side of a map: cleaned, perhaps merged into words, and chosen by a spec."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.data import tokens as tokenizing
from attnfig.errors import Problem
from attnfig.models.tokens import TokenChoice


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

    def entry_of(self, choice: TokenChoice) -> int:
        """Occurrences and indices count in the whole sequence, whatever is cropped or dropped."""
        if choice.token is None:
            found = (number for number, entry in enumerate(self.entries) if choice.index in entry.positions)
            if (number := next(found, None)) is None:
                first, last = self.entries[0].positions[0], self.entries[-1].positions[-1]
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


def axis_of(plural: str, tokens: list[str] | None, span: range, clean: bool, merge: bool) -> Axis:
    """`span` are the positions without the padding. With no tokens, they are the labels."""
    if tokens is None:
        return Axis(plural, [Entry(str(n), [str(n)], [n], True) for n in span], list(range(len(span))))
    raw = [str(token) for token in tokens[span.start : span.stop]]
    if merge:
        groups = [(word.text, word.positions) for word in tokenizing.words(raw)]
    else:
        labels = tokenizing.cleaned(raw) if clean else map(tokenizing.visible, raw)
        groups = [(label, [number]) for number, label in enumerate(labels)]
    spaces = tokenizing.spaces_before(raw)
    entries = [
        Entry(label, [raw[n] for n in numbers], [span[n] for n in numbers], spaces[numbers[0]])
        for label, numbers in groups
    ]
    return Axis(plural, entries, list(range(len(entries))))
