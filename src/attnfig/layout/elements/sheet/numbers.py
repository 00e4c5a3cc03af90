"""How the numbers of one matrix are printed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.layout.numerals import number_text

_LARGE = 1e6
_MOST_GIVEN, _SAMPLE = 6, 10_000


def given_decimals(values: Matrix) -> int:
    """The fewest that print an input as it is. 0 if no reader would want so many."""
    sample = values.flat[:_SAMPLE]
    return next((n for n in range(_MOST_GIVEN + 1) if _is_exact(sample, n)), 0)


def printed(values: Sequence[float], most_decimals: int, least_decimals: int = 0) -> tuple[list[str], bool]:
    """All with the fewest decimals that show them exactly, and whether they had to be rounded."""
    largest = max(map(abs, values), default=0)
    if 1e-12 < largest < 0.5 * 10**-most_decimals and most_decimals:
        return [*map(_scientific, values)], any(map(_loses_digits, values))
    for decimals in range(min(least_decimals, most_decimals), most_decimals + 1):
        if exact := _is_exact(np.array(values), decimals):
            break
    # A half is rounded away from zero, as a reader would, and not to the even digit.
    texts = [
        number_text(value + value * 1e-14, decimals) if abs(value) < _LARGE else _scientific(value)
        for value in values
    ]
    return texts, not exact or any(_loses_digits(value) for value in values if abs(value) >= _LARGE)


def _is_exact(values: Matrix, decimals: int) -> bool:
    """The tolerance is that of float32, in which 0.1 is not quite a tenth."""
    sizes = np.minimum(np.abs(values), 2.0**53)
    return bool(np.all(np.abs(sizes - sizes.round(decimals)) <= 2e-7 * np.minimum(sizes, 1) + 1e-12))


def _loses_digits(value: float) -> bool:
    return float(f"{value:.1e}") != value


def _scientific(value: float) -> str:
    digits, power = f"{value:.1e}".split("e")
    return rf"${digits}{{\cdot}}10^{{{int(power)}}}$" if value else "0"
