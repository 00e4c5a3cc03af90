"""Colors and strokes, kept as YAML, and the styles that are made from them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from attnfig.scene import Color, Style
from attnfig.themes.color import contrast, edge_of, mix

ThemeName = Literal["paper", "print", "dark", "slides"]

_CORNER, _FRAME_CORNER, _BEND = 2.5, 6.0, 5.0


@cache
def _read(name: str) -> Any:
    text = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def color_names() -> tuple[str, ...]:
    return tuple(_read("paper")["colors"])


class Theme:
    """A paint is the name of one of the theme's colors, or a color in hex."""

    def __init__(self, name: ThemeName = "paper", colors: Mapping[str, str] | None = None) -> None:
        data = _read(name)
        self.font: str = data["font"]
        self.font_size: float = data["font_size"]
        self._strokes: dict[str, float] = data["strokes"]
        self._colors: dict[str, str] = dict(data["colors"])
        self._edges: dict[str, str] = dict(data["edges"])
        self._edge: str | None = data.get("edge")
        for key, paint in (colors or {}).items():
            self._colors[key] = data["colors"].get(paint, paint)
            self._edges.pop(key, None)
        if colors and "attention" in colors and "weight" not in colors:
            self._colors["weight"] = self._colors["attention"]
        self.ink, self.muted, self.background = map(self.fill, ("ink", "muted", "background"))

    def fill(self, paint: str) -> Color:
        if paint.startswith("#"):
            return Color(f"color-{paint[1:]}", paint)
        return Color(paint, self._colors[paint])

    def edge(self, paint: str) -> Color:
        fill = self.fill(paint)
        if paint not in self._edges:
            self._edges[paint] = self._edge or edge_of(fill.hex, self.background.hex)
        return Color(f"{fill.name}-edge", self._edges[paint])

    def ink_on(self, fill: Color | None) -> Color:
        """Text flips to the background's color where that is easier to read."""
        if fill is None:
            return self.ink
        return max(self.ink, self.background, key=lambda color: contrast(color.hex, fill.hex))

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

    def note(self, paint: str, tinted: bool) -> Style:
        """A callout. It is paler than the block whose color it takes, so that it is not read as one."""
        fill = self.fill(paint)
        name = f"{fill.name}-note"
        if tinted:
            fill = Color(f"{fill.name}-tint", mix(fill.hex, self.background.hex, 0.6))
        return Style(name, fill, self.edge(paint), self._strokes["note"], radius=_CORNER)

    def leader(self, paint: str) -> Style:
        return Style(
            f"{self.fill(paint).name}-leader", None, self.edge(paint), self._strokes["leader"], "dotted", 3
        )

    def lasso(self, paint: str) -> Style:
        """The dotted frame round the targets of a callout."""
        name = f"{self.fill(paint).name}-lasso"
        return Style(name, None, self.edge(paint), self._strokes["leader"], "dotted", _FRAME_CORNER / 2)

    def wire(self, paint: str | None = None, dashed: bool = False) -> Style:
        name = ("dashed-" if dashed else "") + (f"{self.fill(paint).name}-wire" if paint else "wire")
        color = self.edge(paint) if paint else self.ink
        return Style(name, None, color, self._strokes["wire"], "dashed" if dashed else None, _BEND)

    def dot(self, paint: str | None = None) -> Style:
        return Style(f"{self.fill(paint).name}-dot", self.edge(paint)) if paint else Style("dot", self.ink)
