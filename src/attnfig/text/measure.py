"""What layout and the back ends need to know of type, without knowing who sets it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from attnfig.text.label import Line

MATH_FAMILY = "New Computer Modern Math"


class Extent(NamedTuple):
    """The advance width of a line, and its ink above and below the baseline, in ems."""

    width: float
    ascent: float
    descent: float


class Measurer(Protocol):
    def measure(self, lines: Sequence[Line]) -> list[Extent]:
        """One call is one batch. Lines that were measured before cost nothing."""


class Face(NamedTuple):
    """An installed family, and the scale at which it takes the room that was measured."""

    family: str
    scale: float = 1.0


class Fonts(Protocol):
    @property
    def generic(self) -> str | None:
        """`serif`, `times` or `sans`; None where the spec names a family."""

    @property
    def families(self) -> tuple[str, ...]:
        """The text font, then the fallbacks that the labels need, in order."""

    def installed_faces(self, chars: Iterable[str]) -> dict[str, Face]:
        """A face for each character that a program other than Typst can find."""
