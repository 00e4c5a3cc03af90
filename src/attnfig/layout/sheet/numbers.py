"""How the numbers of one matrix are printed."""

from __future__ import annotations

from collections.abc import Sequence

from attnfig.layout.matrix import number_text

_LARGE = 1e6


def printed(values: Sequence[float], most_decimals: int) -> tuple[list[str], bool]:
    """All with the fewest decimals that show them exactly, and whether they had to be rounded."""
    largest = max(map(abs, values), default=0)
    if 1e-12 < largest < 0.5 * 10**-most_decimals and most_decimals:
        return [_scientific(value) for value in values], True
    for decimals in range(most_decimals + 1):
        # The tolerance is that of float32, in which 0.1 is not quite a tenth.
        if exact := all(
            abs(value - round(value, decimals)) <= 2e-7 * min(abs(value), 1) + 1e-12 for value in values
        ):
            break
    texts = [number_text(value, decimals) if abs(value) < _LARGE else _scientific(value) for value in values]
    return texts, not exact or largest >= _LARGE


def _scientific(value: float) -> str:
    digits, power = f"{value:.1e}".split("e")
    return rf"${digits}{{\cdot}}10^{{{int(power)}}}$" if value else "0"
