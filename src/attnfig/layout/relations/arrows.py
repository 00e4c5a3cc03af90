"""The one maker of arrows and wires."""

from __future__ import annotations

from collections.abc import Iterable

from attnfig.scene import Path, Point, Style
from attnfig.scene.geometry import simplified


def arrow(
    points: Iterable[Point],
    style: Style,
    net: str | None = None,
    start: str | None = None,
    end: str | None = None,
    tip: bool = True,
    opacity: float = 1,
) -> Path:
    """A wire of a `net` joins the parts `start` and `end`, and has no tip where it ends in a mere joint.

    With no net it is only a sign, which nothing has to keep clear of.
    """
    return Path(simplified(points), style, start, end, tip and not (net and end is None), opacity, net)
