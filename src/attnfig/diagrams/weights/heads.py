"""Opens a spec's weights, and picks the layers and heads that it names. Nothing is picked by default."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.compute.sentinels import with_masked_as_nan
from attnfig.data.attention import Attention
from attnfig.data.axes import ranges
from attnfig.diagrams.weights.source import open_weights
from attnfig.errors import Problem, Report
from attnfig.spec.weights import Weights

MAX_CELLS = 8192**2
_NOISE = 1e-7


class Choice(NamedTuple):
    """Of one layer or head, or of their mean or maximum."""

    axis: str
    numbers: list[int | None]
    pooling: str | None = None
    in_id: bool = True
    """Not so for a number that the file only mentions, with no axis for it."""

    @property
    def key(self) -> str | None:
        """In an id."""
        if self.numbers[0] is None or not self.in_id:
            return None
        return self.pooling or f"{self.axis[0].upper()}{self.numbers[0]}"

    def short(self, base: int) -> str:
        return self.pooling or ("" if self.numbers[0] is None else str(self.numbers[0] + base))

    def phrase(self, base: int) -> str | None:
        if self.pooling:
            return f"{'mean' if self.pooling == 'mean' else 'maximum'} of {len(self.numbers)} {self.axis}s"
        return None if self.numbers[0] is None else f"{self.axis} {self.short(base)}"


@dataclass
class Selection:
    attention: Attention
    batch: int
    layers: list[Choice]
    heads: list[Choice]

    def pairs(self) -> Iterator[tuple[Choice, Choice]]:
        return product(self.layers, self.heads)

    def first(self) -> Matrix:
        """One head as it is in the file, to judge padding and orientation by."""
        return self.attention.read(self.layers[0].numbers[0], self.heads[0].numbers[0], self.batch)

    def read(self, layer: Choice, head: Choice, each: Callable[[Matrix], Matrix]) -> Matrix:
        """`each` is applied to every head before they are pooled: a sum of maxima would be no weight."""

        def of_layer(number: int | None) -> Matrix:
            return _pooled((each(self.attention.read(number, n, self.batch)) for n in head.numbers), head)

        return _pooled(map(of_layer, layer.numbers), layer)

    @cached_property
    def weight(self) -> Matrix:
        """For each cell of the file, the largest size that it has in any map. It is 0 where none attends.

        Guesses about padding and masks are checked against it. It reads every chosen head once more, so it is
        worked out only on demand.
        """
        maps = (self.read(layer, head, _sizes) for layer, head in self.pairs())
        return reduce(np.maximum, maps)

    @cached_property
    def is_signed(self) -> bool:
        """Signed values may be scores from before the mask, which say nothing about it."""
        return bool(self.first().min() < 0)


def _sizes(values: Matrix) -> Matrix:
    """Among masked scores, every other score stands for some weight, even a score of 0."""
    scores = with_masked_as_nan(values)
    if scores is not values:
        return np.isfinite(scores).astype(float)
    return np.where(np.abs(values) > _NOISE, np.abs(values), 0)


def _pooled(maps: Iterator[Matrix], choice: Choice) -> Matrix:
    total = next(maps)
    for values in maps:
        total = np.fmax(total, values) if choice.pooling == "max" else total + values
    return total / len(choice.numbers) if choice.pooling == "mean" else total


def select(spec: Weights, report: Report, several: bool = False, every: bool = False) -> Selection:
    """`several` allows lists. With `every`, an axis that the spec does not mention is drawn whole."""
    attention = open_weights(spec, report)
    layers = _choices("layer", attention.layers, spec, attention, several, every)
    heads = _choices("head", attention.heads, spec, attention, several, every)
    n_batches = attention.n_batches
    if spec.batch is None and n_batches > 1:
        hint = f"add batch: and a number from 0 to {n_batches - 1}"
        raise Problem(f"there are {n_batches} inputs in {attention.name}", spec.location_of("data"), hint)
    if spec.batch and spec.batch >= n_batches:
        hint = f"the last is {n_batches - 1}"
        raise Problem(f"there is no batch {spec.batch}", spec.location_of("batch"), hint)
    n_cells = len(layers) * len(heads) * attention.shape[0] * attention.shape[1]
    if n_cells > MAX_CELLS:
        hint = "list fewer under layer and head"
        message = f"these heads have {n_cells:,} cells; the limit is 8,192 squared"
        raise Problem(message, spec.location_of("data"), hint)
    return Selection(attention, spec.batch or 0, layers, heads)


def _choices(
    axis: str, numbers: list[int] | None, spec: Weights, attention: Attention, several: bool, every: bool
) -> list[Choice]:
    pick, mark, name = getattr(spec, axis), spec.location_of(axis), attention.name
    if numbers is None:
        if pick is not None:
            hint = f"leave out {axis}"
            if spec.data and isinstance(pick, int):
                hint += f", or say which {axis} it holds: data: {{file: ..., {axis}_numbers: [{pick}]}}"
            if len(attention.axes) > 2:
                hint += f"; its axes are taken to be {', '.join(filter(None, attention.axes))}"
                hint += ", and data: {file: ..., axes: [...]} names others"
            raise Problem(f"{name} has no {axis} axis", mark, hint)
        return [Choice(axis, [None])]
    known = f"{name} has {axis}{'s' * (len(numbers) > 1)} {ranges(numbers)}"
    in_id = axis in attention.axes or getattr(spec.data, f"{axis}_numbers", None) is not None
    if isinstance(pick, str):
        return [Choice(axis, list(numbers), pick if len(numbers) > 1 else None, in_id)]
    if pick is None and len(numbers) > 1 and not every:
        hint = f"add {axis}: and a number, mean or max"
        raise Problem(f"{known}, and none is chosen", spec.location_of("data"), hint)
    wanted = numbers if pick is None else pick if isinstance(pick, list) else [pick]
    if len(wanted) > 1 and not several:
        hint = "use mean or max, panels, or the kind head-grid or lines"
        raise Problem(f"this kind draws one {axis}", mark, hint)
    for number in wanted:
        if number not in numbers:
            counting = "keys count from 0, whatever index_base prints" if spec.index_base else None
            raise Problem(f"there is no {axis} {number}: {known}", mark, counting)
    return [Choice(axis, [number], in_id=in_id) for number in wanted]
