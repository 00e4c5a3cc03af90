"""Colors and strokes, kept as YAML, and the styles that are made from them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from attnfig.scene import Color, Style
from attnfig.themes.color import contrast, edge_of, luminance, mix

ThemeName = Literal["paper", "print", "dark", "slides"]

_DASHES: tuple[Literal["dashed", "dotted"] | None, ...] = (None, "dashed", "dotted")
_RAMPS = ("sequential", "diverging", "signed")
_CORNER, _FRAME_CORNER, _BEND = 2.5, 6.0, 5.0
_LIGHTEST = 0.65
_N_TINTS = 3
"""The first of a theme's series, which stay apart even when they are pale."""


@cache
def read_data(name: str) -> Any:
    text = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def color_names() -> tuple[str, ...]:
    return tuple(read_data("paper")["colors"])


class Theme:
    """A paint is one of the theme's names, a color in hex, or `none`. `!20` takes a fifth of it."""

    def __init__(
        self,
        name: ThemeName = "paper",
        colors: Mapping[str, str] | None = None,
        is_slide: bool = False,
        in_dark: bool = False,
    ) -> None:
        """`in_dark` takes the colors of `dark` and keeps all sizes, so that the layout stays the same."""
        data = read_data(name)
        self.is_slide = is_slide
        """Whether the figure is for a projector, and so has heavy strokes and less detail."""
        self.font: str = data["font"]
        self.font_size: float = data["font_size"]
        self._strokes: dict[str, float] = (read_data("slides") if is_slide else data)["strokes"]
        self.is_transparent = (colors or {}).get("background") == "none"
        """Then no background is painted, though tints are still mixed with its color."""
        self.in_dark = in_dark
        data = read_data("dark") if in_dark else data
        self._colors: dict[str, str] = dict(data["colors"])
        self._edges: dict[str, str] = dict(data["edges"])
        self.ramps: dict[str, list[str]] = {name: data[name] for name in _RAMPS}
        self._series: list[str] = data["series"]
        self._edge: str | None = data.get("edge")
        for key, hex in {key: self.fill(paint).hex for key, paint in (colors or {}).items()}.items():
            self._colors[key] = hex
            self._edges.pop(key, None)
        if colors and "attention" in colors and "weight" not in colors:
            self._colors["weight"] = self._colors["attention"]
        self.ink, self.muted, self.background = map(self.fill, ("ink", "muted", "background"))
        self.is_gray = all(hex[1:3] == hex[3:5] == hex[5:] for hex in self._series)
        """Whether it has no hues to tell things apart by."""

    def fill(self, paint: str) -> Color:
        if "!" in paint:
            return self._tinted(self.fill(paint.partition("!")[0]), paint)
        if paint == "none":
            return Color("blank", self._colors["background"])
        if paint.startswith("#"):
            return Color(f"color-{paint[1:]}", paint)
        return Color(paint, self._colors[paint])

    def _tinted(self, color: Color, paint: str) -> Color:
        percent = int(paint.partition("!")[2] or 100)
        return Color(f"{color.name}-{percent}", mix(self._colors["background"], color.hex, percent / 100))

    def edge(self, paint: str) -> Color:
        if paint == "none" or "!" in paint:
            return self.edge("block" if paint == "none" else paint.partition("!")[0])
        fill = self.fill(paint)
        if paint not in self._edges:
            self._edges[paint] = self._edge or edge_of(fill.hex, self.background.hex)
        return Color(f"{fill.name}-edge", self._edges[paint])

    def line(self, paint: str) -> Color:
        """A role's fill is too pale for a line, but a color that was spelled out is used as it is."""
        if "!" in paint:
            return self._tinted(self.line(paint.partition("!")[0]), paint)
        is_exact = paint.startswith("#") or paint in ("none", "ink", "muted", "background")
        return self.fill(paint) if is_exact else self.edge(paint)

    def ink_on(self, fill: Color | None, flip_early: bool = False) -> Color:
        """Text flips to the background's color where that is easier to read.

        On the saturated middle of a color scale, light text is so a little sooner than its contrast says.
        """
        if fill is None:
            return self.ink
        bias = 1.0
        if flip_early:
            bias = 1.2 if luminance(self.background.hex) > luminance(self.ink.hex) else 1 / 1.2
        flips = bias * contrast(self.background.hex, fill.hex) > contrast(self.ink.hex, fill.hex)
        return self.background if flips else self.ink

    def block(self, paint: str) -> Style:
        fill = self.fill(paint)
        name = "block" if paint == "block" else f"{fill.name}-block"
        return Style(name, fill, self.edge(paint), self._strokes["outline"], radius=_CORNER)

    def operator(self, paint: str | None) -> Style:
        if paint:
            return self.block(paint)
        return Style("operator", self.background, self.ink, self._strokes["outline"], radius=_CORNER)

    def frame(self, paint: str | None) -> Style:
        fill, edge = self.fill(paint or "frame"), self.edge(paint or "frame")
        name = f"{fill.name}-frame" if paint else "frame"
        return Style(name, fill, edge, self._strokes["outline"], radius=_FRAME_CORNER)

    def note(self, paint: str) -> Style:
        """The rule beside a callout, which has no box, so that it is not read as a block."""
        return Style(f"{self.fill(paint).name}-note", None, self.edge(paint), 1.3 * self._strokes["outline"])

    def leader(self, paint: str) -> Style:
        return Style(
            f"{self.fill(paint).name}-leader", None, self.edge(paint), self._strokes["leader"], "dotted", 3
        )

    def cell_outline(self) -> Style:
        """Round the cells that something points at."""
        return self.wire()._replace(name="cell", radius=0)

    def lasso(self, paint: str) -> Style:
        """The dotted frame round the targets of a callout."""
        name = f"{self.fill(paint).name}-lasso"
        return Style(name, None, self.edge(paint), self._strokes["leader"], "dotted", _FRAME_CORNER / 2)

    def wire(self, paint: str | None = None, dashed: bool = False) -> Style:
        name = ("dashed-" if dashed else "") + (f"{self.fill(paint).name}-wire" if paint else "wire")
        color = self.edge(paint) if paint else self.ink
        return Style(name, None, color, self._strokes["wire"], "dashed" if dashed else None, _BEND)

    def weighted(self, style: Style, weight: float, most: float = 3.25) -> Style:
        """A line whose width shows a weight from 0 to 1, up to `most` times its own."""
        width = style.width * (_LIGHTEST + (most - _LIGHTEST) * weight)
        return style._replace(name=f"weighted-{style.name}", width=round(width, 1))

    def rule(self) -> Style:
        """The outline of a matrix, and its ticks."""
        return Style("rule", None, self.edge("frame"), self._strokes["note"])

    def cell_rule(self) -> Style:
        """A line between cells."""
        pale = Color("cell-rule", mix(self.edge("frame").hex, self.background.hex, 0.7))
        return self.rule()._replace(name="cell-rule", stroke=pale)

    def series(self, number: int) -> Style:
        """The line of one head among several. When the colors run out, they come again dashed."""
        turn, position = divmod(number, len(self._series))
        name = f"series-{position + 1}"
        dash = _DASHES[turn % 3]
        return Style(name, None, Color(name, self._series[position]), 1.7 * self._strokes["wire"], dash)

    def tint(self, number: int, strength: float = 1) -> Color:
        """A pale fill that tells one thing among several. A theme with few hues varies the lightness."""
        hues = self._series[:_N_TINTS]
        turn, position = divmod(number, len(hues))
        share = strength * ((0.26, 0.07, 0.16) if self.is_gray else (0.26, 0.11, 0.42))[turn % 3]
        name = f"tint-{position + 1}-{round(100 * share)}"
        return Color(name, mix(self.background.hex, hues[position], share))

    def highlight(self, number: int) -> Style:
        """An outline on cells."""
        style = self.series(number)
        return style._replace(name=f"highlight-{number + 1}", width=2 * self._strokes["wire"])

    def dot(self, paint: str | None = None) -> Style:
        return Style(f"{self.fill(paint).name}-dot", self.edge(paint)) if paint else Style("dot", self.ink)
