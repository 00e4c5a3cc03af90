"""Measures a finished figure against its venue's rules on size, text and strokes."""

from __future__ import annotations

import math
from collections.abc import Sequence

from attnfig.errors import Report
from attnfig.scene import Path, Scene, Shape, Strokes, Text, leaves
from attnfig.spec.common import Figure
from attnfig.themes.venues import TEX_POINT, Venue

_TOLERANCE = 0.001
_PAGE = 25 / 2.54 * 72
"""A4 within margins of 2.35 cm. A venue's own text may be lower."""


def check(scenes: Sequence[Scene], spec: Figure, venue: Venue, report: Report) -> None:
    """`scenes` are the finished figure and its frames. They share one box."""
    first, mark = scenes[0], spec.location_of("venue")
    parts = [part for scene in scenes for part in leaves(scene.items)]
    labels = (part.label if isinstance(part, Shape) else part for part in parts)
    texts = [text for text in labels if isinstance(text, Text) and text.plain().strip()]
    smallest = min(texts, key=lambda text: text.size, default=None)
    if smallest and (size := smallest.size * first.unit) < venue.min_text - _TOLERANCE:
        report.warn(
            f'{venue.name} asks for text of {venue.min_text:g} pt or more, and "{smallest.plain()[:40]}" '
            f"has {size:.3g} pt",
            spec.location_of("font_size") if spec.as_written.get("font_size") else mark,
            f"leave out font_size, or raise it to {venue.min_text:g}",
        )
    styles = {part.style for part in parts if isinstance(part, Shape | Path | Strokes) and part.style.stroke}
    if (thinnest := min(map(first.stroke_pt, styles), default=math.inf)) < venue.min_stroke - _TOLERANCE:
        message = f"{venue.name} asks for lines of {venue.min_stroke:g} pt or more"
        report.warn(f"{message}, and the thinnest has {thinnest:.2g} pt", mark, "raise font_size")
    if (height := first.height * first.unit) > venue.height * TEX_POINT + _TOLERANCE:
        report.warn(
            f"the figure is {_centimeters(height)} high, and {venue.name} has room for "
            f"{venue.height * TEX_POINT / 72 * 2.54:.2f}cm",
            mark,
            spec.to_shrink,
        )
    elif height > _PAGE:
        message = f"the figure is {_centimeters(height)} high, which is more than a page has room for"
        report.note(message, spec.mark, "allow more width, show less, or split the figure")
    if "no-title" in venue.rules and spec.title:
        message = f"{venue.name} asks for no title inside a figure"
        report.note(message, mark, "leave out title, and say it in the paper's caption")
    if spec.width and min(spec.width.points, first.width * first.unit) > venue.width("text") + _TOLERANCE:
        message = f"the figure is wider than {venue.name}'s text, and scaling it would shrink its labels"
        report.note(message, spec.width.mark, "write width: text")


def _centimeters(points: float) -> str:
    """Rounded up, so that it is enough."""
    return f"{math.ceil(points / 72 * 25.4) / 10:g}cm"
