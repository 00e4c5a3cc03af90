"""Which keys are the patches of an image, and their grid. Guesses are checked against tokens and image."""

from __future__ import annotations

import math
from itertools import groupby
from typing import NamedTuple

from attnfig.data.tokens import is_placeholder
from attnfig.diagrams.overlay.model import Overlay
from attnfig.diagrams.weights.axis import Axis
from attnfig.errors import Problem, Report

_USUAL_PREFIX, _LONGEST_PREFIX = 5, 17
"""A class token and 4 or 16 registers. More tokens than that are text, which may also follow the patches."""
_MANY_REGISTERS = (8, 9, 16, 17)
"""8 or 16 of them, with or without a class token."""
_EXACT, _ROUGH = 1.01, 1.25
"""How much longer than the other one side of a patch may be."""
_BOTH_KEYS = "give prefix_tokens, and patches: [ROWS, COLUMNS]"


class Patches(NamedTuple):
    prefix: int
    """How many keys come before them, padding aside."""
    rows: int
    columns: int

    @property
    def places(self) -> range:
        return range(self.prefix, self.prefix + self.rows * self.columns)

    def stretch(self, aspect: float) -> float:
        """It is 1 if the patches are square in an image that is `aspect` times as wide as high."""
        ratio = aspect * self.rows / self.columns
        return max(ratio, 1 / ratio)


def patches_of(spec: Overlay, keys: Axis, aspect: float | None, report: Report) -> Patches:
    """`aspect` is the image's width over its height, if there is an image."""
    n_keys, n_padding = len(keys.entries), keys.entries[0].positions[0]
    count = math.prod(spec.patches) if spec.patches else None
    prefix = spec.prefix_tokens
    # Padding on the left counts among the prefix tokens, unless the numbers add up without it.
    if prefix is not None and count and prefix >= n_padding and prefix + count != n_keys:
        prefix -= n_padding
    is_image = [is_placeholder(entry.raw[0]) for entry in keys.entries]
    if run := _image_tokens(spec, keys, is_image, prefix, count):
        prefix = run.start
    if spec.patches:
        found = Patches(n_keys - (count or 0) if prefix is None else prefix, *spec.patches)
        if found.prefix < 0 or found.places.stop > n_keys:
            given = f"{max(found.prefix, 0)} + {found.rows} × {found.columns}"
            raise Problem(f"there are {n_keys} keys, not {given}", spec.location_of("patches"), _BOTH_KEYS)
        if prefix is None:
            _check_prefix(found.prefix, spec, report)
    else:
        found = _guessed(run.stop if run else n_keys, prefix, aspect, spec)
    if spec.patches is None or spec.prefix_tokens is None:
        before = found.prefix + n_padding * bool(run)
        assumed = f"assumed prefix_tokens: {before} and patches: [{found.rows}, {found.columns}]"
        report.note(assumed, spec.location_of("image"))
    elif after := n_keys - found.places.stop:
        report.note(f"the patches are followed by {after} of the {n_keys} keys", spec.location_of("patches"))
    if sum(is_image) > 1 and (text := [n for n in found.places if not is_image[n]]):
        message = f'"{keys.entries[text[0]].label}" is drawn as a patch, but it is no token of an image'
        report.warn(message, spec.location_of("patches"), "check prefix_tokens and patches")
    if aspect and found.stretch(aspect) >= _ROUGH:
        _report_stretch(found, aspect, spec, report)
    return found


def _image_tokens(
    spec: Overlay, keys: Axis, is_image: list[bool], prefix: int | None, count: int | None
) -> range | None:
    """The run of tokens such as <image> that stands for the patches, where the tokens have one."""
    groups = ([*group] for is_run, group in groupby(range(len(is_image)), is_image.__getitem__) if is_run)
    runs = [range(run[0], run[-1] + 1) for run in groups if len(run) > 1 and count in (None, len(run))]
    starts = [keys.entries[run.start].positions[0] for run in runs]
    chosen = [run for run, start in zip(runs, starts, strict=True) if prefix in (None, run.start, start)]
    if runs and len(chosen) != 1:
        where = " and ".join(map(str, starts))
        message = f"the tokens of {'the images' if len(runs) > 1 else 'the image'} start at {where}"
        raise Problem(message, spec.location_of("prefix_tokens"), f"write prefix_tokens: {starts[0]}")
    return chosen[0] if chosen else None


def _check_prefix(n_others: int, spec: Overlay, report: Report) -> None:
    message = f"{n_others} keys are no patches, and nothing says how many of them come before the image"
    hint = f"give prefix_tokens, which is {n_others} if the patches are the last keys"
    if n_others > _LONGEST_PREFIX:
        raise Problem(message, spec.location_of("patches"), hint)
    if n_others > _USUAL_PREFIX and n_others not in _MANY_REGISTERS:
        report.warn(message, spec.location_of("patches"), hint)


def _guessed(stop: int, prefix: int | None, aspect: float | None, spec: Overlay) -> Patches:
    """A grid that ends at `stop`: a square, unless another one has the image's shape."""
    grids = [
        Patches(before, rows, (stop - before) // rows)
        for before in (range(_USUAL_PREFIX + 1) if prefix is None else [prefix])
        for rows in range(1, stop - before + 1)
        if (stop - before) % rows == 0
    ]
    square = next((grid for grid in grids if grid.rows == grid.columns), None)
    fitting = [grid for grid in grids if aspect and grid.stretch(aspect) < _EXACT]
    if square:
        # Otherwise 1 + 14 × 14 keys over a photo of 3 by 4 would be taken for 5 + 12 × 16.
        fitting = [grid for grid in fitting if grid.prefix <= max(1, square.prefix)]
    if square and (square in fitting or not fitting):
        return square
    if len(fitting) == 1:
        return fitting[0]
    shape = "one grid of the image's shape" if fitting else "a square of patches"
    given = shape if prefix is None else f"{prefix} + {shape}"
    raise Problem(f"there are {stop} keys, not {given}", spec.location_of("patches"), _BOTH_KEYS)


def _report_stretch(found: Patches, aspect: float, spec: Overlay, report: Report) -> None:
    grid, mark = f"[{found.rows}, {found.columns}]", spec.location_of("patches")
    if spec.patches is None:
        hint = f"give patches: [ROWS, COLUMNS], which is {grid} if the model saw the image stretched"
        message = f"the assumed patches {grid} do not have the image's shape"
        report.warn(message, spec.location_of("image"), hint)
    elif Patches(0, found.columns, found.rows).stretch(aspect) < _EXACT:
        hint = f"the rows come first: write patches: [{found.columns}, {found.rows}]"
        report.warn(f"the patches {grid} have the shape of the image on its side", mark, hint)
    else:
        report.note("the patches are not square in this image, so it is taken to have been stretched", mark)
