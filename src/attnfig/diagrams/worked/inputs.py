"""The matrices of a spec: read, held to shapes that multiply, and made up where they are not given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.data import tokens as tokenizing
from attnfig.data.matrices import read_matrix
from attnfig.data.readers.base import MAX_SIDE
from attnfig.errors import Mark, Problem, Report, Stopped, reporting
from attnfig.layout.elements.sheet.numbers import given_decimals
from attnfig.layout.elements.sheet.terms import Block
from attnfig.spec.fields import source_of
from attnfig.spec.files import NamedFile
from attnfig.spec.matrices import MatrixSource
from attnfig.text.label import Label, parse_label

Shape = tuple[str, str]
"""The names of the sizes of a matrix's rows and columns."""
Maker = Callable[[int, str, tuple[int, int]], Matrix]

ONE = "one"
MAX_NUMBERS = MAX_SIDE**2


class _Fact(NamedTuple):
    value: int
    source: str
    """As in `Q is 2 x 3`."""
    side: str
    """As in `the columns of Q`."""


class Inputs:
    def __init__(self, report: Report, seed: int = 0) -> None:
        self.report, self.seed = report, seed
        self.given: dict[str, Matrix] = {}
        self.made_up: list[str] = []
        self._marks: dict[str, Mark | None] = {}
        self._facts: dict[str, _Fact] = {}
        self._from_files: set[str] = set()
        self._is_broken = False

    def read(self, sources: dict[str, MatrixSource | None]) -> None:
        wanted = {name: source for name, source in sources.items() if source}
        for name, source in wanted.items():
            with reporting(self.report):
                origin = source_of(source.file)
                self._from_files |= {name} if isinstance(source.file, NamedFile) else set()
                values = read_matrix(origin, source.array, name, source.mark)
                self.given[name], self._marks[name] = values.T if source.transpose else values, source.mark
        if wanted.keys() - self.given.keys():
            raise Stopped

    def state(self, size: str, value: int | None, source: str, mark: Mark | None) -> None:
        """A size that a key gives. `source` has a place for the value."""
        if value is not None:
            if value == 1:
                source = re.sub(r"(\{\} \w+)s\b", r"\1", source).replace("there are", "there is")
            self._add(size, _Fact(value, source.format(value), ""), mark)

    def fit(self, **shapes: Shape) -> None:
        """Takes the sizes of those matrices that are given, and stops if any two facts disagree."""
        for name, shape in shapes.items():
            if name in self.given:
                self._fit(name, shape)
        if self._is_broken:
            raise Stopped

    def _fit(self, name: str, shape: Shape) -> None:
        if shape[0] == ONE and self.given[name].shape[1] == 1:
            self.given[name] = self.given[name].T
        n_rows, n_columns = self.given[name].shape
        source, mark = f"{name} is {n_rows} x {n_columns}", self._marks[name]
        if shape[0] == ONE and n_rows > 1:
            self._refuse(f"{source}, but it has to be one row", mark, None)
            return
        known = [self.size(size) for size in shape]
        is_turned = known[0] in (None, n_columns) and known[1] in (None, n_rows)
        hint = None
        if name in self._from_files and is_turned:
            hint = "if it is stored the other way round, write {file: ..., transpose: true}"
        if name not in self._from_files and n_rows == 1 and known[0] == n_columns > 1:
            entries = [f"[{value:g}]" for value in self.given[name][0, :3]] + ["..."] * (n_columns > 3)
            hint = f"a flat list is one row, so for a column write [{', '.join(entries)}]"
        sides = zip(shape, (n_rows, n_columns), ("rows", "columns"), strict=True)
        all(self._add(size, _Fact(n, source, f"the {side} of {name}"), mark, hint) for size, n, side in sides)

    def _add(self, size: str, fact: _Fact, mark: Mark | None, hint: str | None = None) -> bool:
        known = self._facts.setdefault(size, fact)
        if known.value != fact.value:
            sides = " and ".join(filter(None, (known.side, fact.side)))
            rule = sides and f"{sides} must be {'as many' if known.side else known.value}"
            message = f"the shapes do not fit: {known.source} and {fact.source}"
            self._refuse(message, mark, "; ".join(filter(None, (rule, hint))) or None)
        return known.value == fact.value

    def _refuse(self, message: str, mark: Mark | None, hint: str | None) -> None:
        self.report.error(message, mark, hint)
        self._is_broken = True

    def size(self, size: str) -> int | None:
        return 1 if size == ONE else self._facts[size].value if size in self._facts else None

    def settle(self, size: str, default: int) -> int:
        return self._facts.setdefault(size, _Fact(default, f"{size} is {default}", "")).value

    def source_of(self, size: str) -> str:
        return self._facts[size].source

    def get(self, name: str, shape: tuple[int, int], make: Maker) -> Matrix:
        if name in self.given:
            return self.given[name]
        self.made_up += [name] * (name not in self.made_up)
        return make(self.seed, name, shape)

    def remarks(self) -> list[str | Label]:
        if not self.made_up:
            return []
        if not self.given:
            return [f"Illustrative numbers (random, seed {self.seed})."]
        names = [f"${name}$" if len(name) <= 3 else name for name in self.made_up]
        names = [name.replace("W_gate", r"$W_\text{gate}$") for name in names]
        listed = f"{', '.join(names[:-1])} and {names[-1]} are" if len(names) > 1 else f"{names[0]} is"
        return [parse_label(f"{listed} illustrative: random, from seed {self.seed}.")]


def as_input(block: Block) -> Block:
    """It is printed as it is given, so that a reader can redo the arithmetic."""
    return block if block.values is None else block._replace(given_decimals=given_decimals(block.values))


def check_amount(n_numbers: int, mark: Mark | None, hint: str) -> None:
    if n_numbers > MAX_NUMBERS:
        message = f"the matrices hold {n_numbers:,} numbers; the limit is {MAX_SIDE:,} squared"
        raise Problem(message, mark, hint)


@contextmanager
def in_range(mark: Mark | None) -> Iterator[None]:
    """Arithmetic that leaves the range of floats is an error, and never an infinity in a figure."""
    try:
        with np.errstate(over="raise", invalid="raise", under="ignore"):
            yield
    except FloatingPointError:
        raise Problem("the numbers are too large to multiply", mark, "scale the inputs down") from None


def token_labels(tokens: Sequence[str] | None, clean: bool) -> list[str] | None:
    if tokens is None:
        return None
    return tokenizing.cleaned([*map(str, tokens)]) if clean else [tokenizing.visible(t) for t in tokens]
