"""Joins the steps of Hugging Face's `generate()` into one map for each head.

Each step has a tensor for each layer, by batch, head, query and key. The first step reads the prompt. Each
later one adds a row, which is all that it holds with a cache, and its last row without one.
"""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray

from attnfig.data.contents import Contents, beside, last_part, words
from attnfig.data.readers.base import Array, Floats, Index, check_held, check_sides, short
from attnfig.data.stacks import Stack
from attnfig.errors import Problem

REMARK = "The last generated token has no row, and is left out."

_WHOLE_OUTPUT = "give all that generate() returns with return_dict_in_generate=True"
_NO_CACHE = "generate with use_cache=False, or run the model once on the finished sequence"
_NOISE = 0.05
"""How much one weight may differ between two runs in half precision."""


class Generation:
    """`stack` has a lazy array for each layer, as one forward pass over the sequence would give it."""

    def __init__(self, contents: Contents, name: str) -> None:
        self._name, self._steps = name, contents.steps[name]
        first = self._steps[0]
        self._n_prompt = first.members[0].shape[2]
        for step in self._steps:
            for tensor in step.members:
                check_sides(*tensor.shape[2:])
                check_held(tensor.held)
        self.sequences = next((p for p in beside(name, "sequences") if p in contents.arrays), None)
        """The name of the tokens' ids."""
        self._check_one_run()
        self._origins = self._follow(contents)
        self._steps = self._steps[: self._origins.shape[1]]
        self.is_cross = self._is_cross()
        self._start = 0 if self.is_cross else self._n_cached()
        n_rows = self._n_prompt + len(self._steps) - 1
        self.shape = (n_rows, first.members[0].shape[3] if self.is_cross else self._start + n_rows)
        check_sides(*self.shape)
        what = "cross-attention" if self.is_cross else "self-attention"
        contents.assumed.append(
            f"{what} from {len(self._steps)} step{'s' * (len(self._steps) > 1)} of generate()"
        )
        windows = {self._window(layer) for layer in range(len(first.members))}
        contents.assumed += [f"a cache of the last {n} keys" for n in sorted(filter(None, windows))]
        members = [
            one._replace(
                shape=(len(self._origins), one.shape[1], *self.shape), take=partial(self._take, layer)
            )
            for layer, one in enumerate(first.members)
        ]
        self.stack = Stack(first.numbers, members, first.names, None)

    def tokens_for(self, side: int, tokens: list[str]) -> list[str]:
        """Of a whole sequence, the tokens that have a row (side 0) or a column. Other lists stay whole."""
        n_read = self._start + self.shape[0]
        if (self.is_cross and side) or len(tokens) not in (n_read, n_read + 1):
            return tokens
        return tokens[0 if side else self._start : n_read]

    def absent(self, batch: int | None) -> NDArray[np.bool_] | None:
        """The cells with no weight in one sequence, or in all: later keys, and rows after a beam's end.

        A prompt's tokens may see later ones, as those of an image do, so its first head is looked at.
        """
        every = range(len(self._origins))
        batches = [batch] if batch is not None and batch in every else list(every)
        absent = (
            np.zeros(self.shape, bool) if self.is_cross else ~np.tri(*self.shape, self._start, dtype=bool)
        )
        for one in () if self.is_cross else batches:
            prompt = self._rows(0, 0, one, 0)
            absent[: len(prompt), : prompt.shape[1]] &= prompt == 0
        absent[self._n_prompt - 1 :][(self._origins[batches] < 0).all(axis=0)] = True
        return absent if absent.any() or not self.is_cross else None

    def _widths(self, layer: int) -> list[int]:
        return [step.members[layer].shape[3] for step in self._steps]

    def _check_one_run(self) -> None:
        """Passes over two texts whose lengths differ by one have the shapes of steps without a cache."""
        if len(self._steps) == 1 or self._steps[1].members[-1].shape[2] == 1:
            return
        before, after = (step.members[-1].take((0, 0, self._n_prompt - 1)) for step in self._steps[:2])
        if len(after) < len(before) or np.abs(after[: len(before)] - before).max() > _NOISE:
            part = short(self._steps[0].names[0].rpartition(".")[0])
            hint = f"choose one, as in `data: {{file: ..., array: {part}}}`"
            raise Problem("it holds several runs of a model, which are no steps of one generate()", hint=hint)

    def _follow(self, contents: Contents) -> NDArray[np.int64]:
        """For each sequence and step, its place in that step's batch, or -1 once its beam has ended."""
        prompt = self._steps[0].members[-1]
        n_batches = prompt.shape[0]
        if beams := next(filter(None, map(contents.arrays.get, beside(self._name, "beam_indices"))), None):
            return self._beams(beams, contents)
        if self.sequences and contents.arrays[self.sequences].shape[:1] != (n_batches,):
            message = f"its {n_batches} beams cannot be followed without beam_indices"
            raise Problem(message, hint=f"{_WHOLE_OUTPUT} and output_scores=True")
        if not self.sequences and n_batches > 1 and len(self._steps) > 1:
            # The beams of one input start alike, and then change places from step to step.
            one, other = (prompt.take((batch, slice(None), self._n_prompt - 1)) for batch in (0, 1))
            if np.allclose(one, other, atol=1e-5):
                message = (
                    "its sequences start alike, so they may be beams, which only beam_indices can follow"
                )
                raise Problem(message, hint=_WHOLE_OUTPUT)
        return np.broadcast_to(np.arange(n_batches)[:, None], (n_batches, len(self._steps)))

    def _beams(self, beams: Array, contents: Contents) -> NDArray[np.int64]:
        if len(beams.shape) == 2 and all(beams.shape):
            check_sides(*beams.shape)
            places = beams.take(())
            n_steps = int((places >= 0).sum(axis=1).max())
            is_known = np.isin(places, np.arange(-1, self._steps[0].members[0].shape[0])).all()
            if is_known and (places[:, 0] >= 0).all() and n_steps <= len(self._steps):
                contents.assumed.append('the beams that "beam_indices" names')
                return places[:, :n_steps].astype(np.int64)
        raise Problem("its beam_indices do not fit its steps", hint=_WHOLE_OUTPUT)

    def _is_cross(self) -> bool:
        named = words(last_part(self._name))
        if "cross" in named or "decoder" in named or self.sequences:
            return "cross" in named
        prompt = self._steps[0].members[0]
        n_keys = prompt.shape[3]
        if n_keys == 1 or any(tensor.shape[3] != n_keys for step in self._steps for tensor in step.members):
            return False
        # A static cache has as many keys at each step too, but those after the query get no weight.
        row = min(self._n_prompt - 1, n_keys - 2)
        return all(prompt.take((batch, 0, row))[row + 1 :].any() for batch in range(prompt.shape[0]))

    def _n_cached(self) -> int:
        """How many tokens were in a growing cache before the first step, and so have no rows."""
        layers = (self._widths(layer) for layer in range(len(self._steps[0].members)))
        growing = [widths[0] for widths in layers if widths[1:2] == [widths[0] + 1]]
        return max(0, max(growing, default=0) - self._n_prompt)

    def _window(self, layer: int) -> int | None:
        """How many keys a layer's cache keeps, if it drops older ones."""
        widths, first = self._widths(layer), self._start + self._n_prompt
        if self.is_cross:
            if set(widths) != {self.shape[1]}:
                raise Problem("the steps of its cross-attention differ in their number of keys")
            return None
        short_steps = [step for step, width in enumerate(widths) if width < first + step]
        if not short_steps:
            return None
        if short_steps[0] == 0 or len(set(widths[short_steps[0] :])) > 1:
            raise Problem("its cache drops keys, and not as a sliding window does", hint=_NO_CACHE)
        return widths[-1]

    def _rows(self, step: int, layer: int, batch: int, head: int) -> Floats:
        """The rows that a step adds, without the empty places of a static cache."""
        tensor = self._steps[step].members[layer]
        new = slice(tensor.shape[2] - 1 if step else 0, None)
        rows = tensor.take((int(self._origins[batch, step]), head, new))
        if self.is_cross:
            return rows
        end = self._start + self._n_prompt + step
        if (rows[-1, end:] > 0).any():
            raise Problem("its cache holds keys whose positions are not known", hint=_NO_CACHE)
        rows = rows[:, :end]
        if not step:
            # Padding on the left has no key to see, so it spreads its weight over all, later ones too.
            for row in np.flatnonzero((rows[-1, self._start :] == 0) & (rows[:, -1] > 0)):
                rows[row, self._start + row + 1 :] = 0
        return rows

    def _take(self, layer: int, index: Index) -> Floats:
        batch, head, *rest = index
        assert isinstance(batch, int) and isinstance(head, int), "a map is read one head at a time"
        whole = np.zeros(self.shape)
        for step in np.flatnonzero(self._origins[batch] >= 0).tolist():
            rows, stop = self._rows(step, layer, batch, head), self._n_prompt + step
            end = self.shape[1] if self.is_cross else self._start + stop
            whole[stop - len(rows) : stop, end - rows.shape[1] : end] = rows
        return whole[tuple(rest)]
