"""Opens a spec's weights, and picks the layers and heads that it names. Nothing is picked by default."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product, repeat
from typing import NamedTuple

import numpy as np

from attnfig.compute.rollout import rollout
from attnfig.compute.scale import Matrix
from attnfig.compute.sentinels import with_masked_as_nan
from attnfig.data.attention import Attention
from attnfig.data.axes import numbered
from attnfig.diagrams.weights.source import open_weights
from attnfig.errors import Problem, Report
from attnfig.spec.picks import Pick, Picked
from attnfig.spec.weights import Weights

MAX_CELLS = 8192**2
_NOISE, _ROUNDING = 1e-7, 0.01
_MOST_LISTED = 8


class Choice(NamedTuple):
    """Of one layer or head, of their mean or maximum, or of the rollout through all layers."""

    axis: str
    numbers: list[int | None]
    pooling: str | None = None
    in_id: bool = True
    """Not so for a number that the file only mentions, with no axis for it."""
    layers: tuple[int, ...] = ()
    """For heads that are named with their layers, the layer of each."""
    is_some: bool = False
    """Whether the spec lists what is pooled."""

    @property
    def key(self) -> str | None:
        """In an id."""
        if self.numbers[0] is None or not self.in_id:
            return None
        return self.pooling or (
            self._ids(0)[0] if self.layers else f"{self.axis[0].upper()}{self.numbers[0]}"
        )

    def _ids(self, base: int) -> list[str]:
        return [
            f"L{n + base}/H{(head or 0) + base}" for n, head in zip(self.layers, self.numbers, strict=True)
        ]

    def short(self, base: int) -> str:
        if self.layers and not self.pooling:
            return self._ids(base)[0]
        return self.pooling or ("" if self.numbers[0] is None else str(self.numbers[0] + base))

    def phrase(self, base: int) -> str | None:
        if self.pooling:
            what = f"{len(self.numbers)} {self.axis}s"
            if self.is_some and len(self.numbers) <= _MOST_LISTED:
                *most, last = self._ids(base) if self.layers else [str((n or 0) + base) for n in self.numbers]
                what = f"{self.axis}s {', '.join(most)} and {last}"
            return f"{'maximum' if self.pooling == 'max' else self.pooling} of {what}"
        if self.layers:
            return f"layer {self.layers[0] + base}, head {(self.numbers[0] or 0) + base}"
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
        return next(self._heads_of(self.layers[0].numbers[0], self.heads[0]))

    def _heads_of(self, layer: int | None, heads: Choice) -> Iterator[Matrix]:
        for own, number in zip(heads.layers or repeat(layer), heads.numbers, strict=False):
            yield self.attention.read(own, number, self.batch)

    def read(self, layer: Choice, head: Choice, each: Callable[[Matrix], Matrix]) -> Matrix:
        """`each` is applied to every head before they are pooled: a sum of maxima would be no weight."""

        def by_layer(each: Callable[[Matrix], Matrix]) -> Iterator[Matrix]:
            return (_pooled(map(each, self._heads_of(number, head)), head) for number in layer.numbers)

        if layer.pooling == "rollout":
            return each(rollout(by_layer(lambda values: self.as_weights(values, "rollout"))))
        return _pooled(by_layer(each), layer)

    def as_weights(self, values: Matrix, purpose: str) -> Matrix:
        if values.min() < -_ROUNDING or values.max() > 1 + _ROUNDING:
            message = f"{purpose} needs weights, and {self.attention.name} has values outside 0 to 1"
            raise Problem(message, hint="save the weights after the softmax")
        return values

    def is_self_attention(self, queries: Mapping[int, str], keys: Mapping[int, str]) -> bool:
        """Whether the rows and the columns are one sequence, going by their number, tokens and name."""
        n_queries, n_keys = self.attention.shape
        is_named_cross = "cross" in self.attention.array_name.lower()
        return n_queries == n_keys and not is_named_cross and (queries == keys or not (queries and keys))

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


def select(
    spec: Weights, report: Report, several: bool = False, every: bool = False, keeps_maps: bool = True
) -> Selection:
    """`several` allows lists. With `every`, an axis that the spec does not mention is drawn whole.

    A kind that holds only one map at a time has no limit on their number.
    """
    attention = open_weights(spec, report)
    head = spec.head
    if spec.layer and spec.layer.pooling == "rollout":
        _check_rollout(spec, attention)
        head = head or (Pick(None, "mean") if attention.heads else None)
    heads = _choices("head", head, spec, attention, several, every)
    if heads[0].layers and spec.layer:
        raise Problem('these heads name their own layers, so "layer" has no use', spec.location_of("layer"))
    layers = (
        [Choice("layer", [None])]
        if heads[0].layers
        else _choices("layer", spec.layer, spec, attention, several, every)
    )
    n_batches = attention.n_batches
    if spec.batch is None and n_batches > 1:
        hint = f"add batch: and a number from 0 to {n_batches - 1}"
        raise Problem(f"there are {n_batches} inputs in {attention.name}", spec.location_of("data"), hint)
    if spec.batch and spec.batch >= n_batches:
        hint = f"the last is {n_batches - 1}"
        raise Problem(f"there is no batch {spec.batch}", spec.location_of("batch"), hint)
    n_cells = len(layers) * len(heads) * attention.shape[0] * attention.shape[1]
    if keeps_maps and n_cells > MAX_CELLS:
        hint = "list fewer under layer and head"
        message = f"these heads have {n_cells:,} cells; the limit is 8,192 squared"
        raise Problem(message, spec.location_of("data"), hint)
    return Selection(attention, spec.batch or 0, layers, heads)


def _check_rollout(spec: Weights, attention: Attention) -> None:
    layers, name, mark = attention.layers or [], attention.name, spec.location_of("layer")
    if attention.shape[0] != attention.shape[1] or "cross" in attention.array_name.lower():
        shape = " by ".join(map(str, attention.shape))
        message = f"rollout needs self-attention with a row for every token, and {name} has cross-attention"
        raise Problem(f"{message} or only some rows ({shape})", mark)
    if not layers or sorted(layers) != [*range(len(layers))]:
        has = numbered("layer", layers) if layers else "no layer axis"
        raise Problem(f"rollout needs every layer from 0 on, and {name} has {has}", mark)


def _choices(
    axis: str, pick: Pick | None, spec: Weights, attention: Attention, several: bool, every: bool
) -> list[Choice]:
    numbers, mark, name = getattr(attention, f"{axis}s"), spec.location_of(axis), attention.name
    if numbers is None:
        if pick is not None:
            raise _no_axis(axis, pick, spec, attention)
        return [Choice(axis, [None])]
    in_id = axis in attention.axes or getattr(spec.data, f"{axis}_numbers", None) is not None
    members, pooling = pick or Pick()
    if pick is None and len(numbers) > 1 and not every:
        hint = f"add {axis}: and a number, mean or max"
        raise Problem(
            f"{name} has {numbered(axis, numbers)}, and none is chosen", spec.location_of("data"), hint
        )
    if pooling == "rollout":
        return [Choice(axis, sorted(numbers), pooling)]

    def found(axis: str, number: int) -> int:
        if (known := getattr(attention, f"{axis}s")) is None:
            raise _no_axis(axis, Pick([Picked(number)]), spec, attention)
        if number in known or -len(known) <= number < 0:
            return number if number >= 0 else int(sorted(known)[number])
        counting = "keys count from 0, whatever index_base prints" if spec.index_base else None
        raise Problem(f"there is no {axis} {number}: {name} has {numbered(axis, known)}", mark, counting)

    wanted = dict.fromkeys(
        (found(axis, one.number), () if one.layer is None else (found("layer", one.layer),))
        for one in members or map(Picked, numbers)
    )
    if pooling and len(wanted) > 1:
        layers = tuple(layer for _, own in wanted for layer in own)
        return [Choice(axis, [number for number, _ in wanted], pooling, in_id, layers, members is not None)]
    if len(wanted) > 1 and not several:
        hint = "pool them with {mean: [...]}, or use panels, or the kind head-grid or lines"
        raise Problem(f"this kind draws one {axis}", mark, hint)
    return [Choice(axis, [number], None, in_id, layers) for number, layers in wanted]


def _no_axis(axis: str, pick: Pick, spec: Weights, attention: Attention) -> Problem:
    hint = f"leave out {axis}"
    if spec.data and pick.members and len(pick.members) == 1:
        hint += (
            f", or say which {axis} it holds: data: {{file: ..., {axis}_numbers: [{pick.members[0].number}]}}"
        )
    if spec.data:
        hint += f"; its axes are taken to be {', '.join(filter(None, attention.axes))}"
        hint += ", and data: {file: ..., axes: [...]} names others"
    return Problem(f"{attention.name} has no {axis} axis", spec.location_of(axis), hint)
