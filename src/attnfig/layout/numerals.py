"""Numbers as the source of labels."""

from __future__ import annotations


def number_text(value: float, decimals: int, short: bool = False) -> str:
    digits = f"{abs(value):.{decimals}f}"
    negative = value < 0 and float(digits) > 0
    return "$-$" * negative + (digits.removeprefix("0") if short and decimals else digits)


def power_of_ten(digits: str, power: str) -> str:
    """As maths, from the two sides of the `e` in Python's notation. A factor of 1 is left out."""
    return ("" if float(digits) == 1 else rf"{digits} \cdot ") + f"10^{{{int(power)}}}"
