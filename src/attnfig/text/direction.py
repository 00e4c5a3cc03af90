"""The order in which the tokens of Hebrew, Arabic or mixed text stand on a line."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

_CLASSES = {"L": "left", "R": "right", "AL": "right", "EN": "number", "AN": "number"}
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def levels_of(tokens: Sequence[str]) -> tuple[int, list[int]]:
    """The level of the text and of each token, as in Unicode's bidirectional algorithm.

    An odd level runs from right to left. The text runs the way that most of its words do.
    """
    classes = [next(filter(None, (_CLASSES.get(bidirectional(c)) for c in token)), None) for token in tokens]
    base = int(classes.count("right") > classes.count("left"))
    known: list[int | None] = []
    is_after_right = bool(base)
    for sort in classes:
        is_after_right = sort == "right" or (is_after_right and sort != "left")
        is_embedded = base or (sort == "number" and is_after_right)
        known.append(None if sort is None else 1 if sort == "right" else 2 * is_embedded)
    # Punctuation goes with its neighbors where they agree, and otherwise with the text.
    runs = [(level, len([*run])) for level, run in groupby(known)]
    around = [base, *(base if level is None else level for level, _ in runs), base]
    levels = (min(around[n], around[n + 2]) if level is None else level for n, (level, _) in enumerate(runs))
    return base, [level for level, (_, count) in zip(levels, runs, strict=True) for _ in range(count)]


def left_to_right(places: Sequence[int], levels: Sequence[int]) -> list[int]:
    """The places of one line, in the order that they stand."""
    order = [*places]
    for least in (2, 1):
        runs = ((is_turned, [*run]) for is_turned, run in groupby(order, lambda n: levels[n] >= least))  # noqa: B023
        order = [place for is_turned, run in runs for place in (run[::-1] if is_turned else run)]
    return order


def mirrored(token: str, level: int) -> str:
    """A bracket that stands alone opens to the left in text that runs that way."""
    return token.translate(_MIRRORED) if level % 2 and len(token) == 1 else token
