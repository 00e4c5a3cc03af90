"""Gives \\textcolor the colors of the theme."""

from __future__ import annotations

from collections.abc import Callable

from attnfig.errors import Mark, Problem
from attnfig.scene import Color, Text
from attnfig.spec.fields import to_paint
from attnfig.text.label import Line
from attnfig.text.maths.colors import recolored
from attnfig.text.maths.tree import Group
from attnfig.themes import Theme
from attnfig.themes.color import gray


def in_theme(line: Line, theme: Theme, mark: Mark | None) -> Line:
    def painted(group: Group) -> Group:
        try:
            hex = theme.line(to_paint(group.color)).hex
        except Problem as problem:
            hint = r"write a theme's color such as query, a CSS name such as teal, #rrggbb or red!20"
            raise Problem(rf"in \textcolor, {problem}", mark, hint) from None
        return group._replace(hex=gray(hex) if theme.is_gray else hex)

    return _changed(line, painted)


def in_one_color(text: Text, color: Color) -> Text:
    """Also where its maths has colors of its own."""
    rows = (
        row._replace(line=_changed(row.line, lambda group: group._replace(hex=color.hex)))
        for row in text.lines
    )
    return text._replace(lines=tuple(rows), color=color)


def _changed(line: Line, change: Callable[[Group], Group]) -> Line:
    if all(isinstance(run, str) for run in line.runs):
        return line
    return line._replace(
        runs=tuple(run if isinstance(run, str) else recolored(run, change) for run in line.runs)
    )
