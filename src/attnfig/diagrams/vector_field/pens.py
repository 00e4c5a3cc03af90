"""The styles of a field. A vector, its value and the flow that it dominates share a color."""

from __future__ import annotations

from attnfig.diagrams.vector_field.resolve import Content
from attnfig.layout.context import Context
from attnfig.scene import Color, Style
from attnfig.themes.color import mix

_FLOW_TINT = 0.25


class Pens:
    def __init__(self, content: Content, context: Context) -> None:
        self.spec, self.context, self.theme = content.spec, context, context.theme
        self.wire = context.theme.wire().width

    def color(self, number: int) -> Color:
        return self._painted(f"vector-{number + 1}", self._painted("vectors", self._own(number)))

    def vector(self, number: int) -> Style:
        return Style(f"vector-{number + 1}", None, self.color(number), 1.9 * self.wire)

    def halo(self) -> Style:
        """Under a vector, to lift it off the flow."""
        return Style("halo", None, self.theme.background, 4.6 * self.wire)

    def value(self, number: int) -> Style:
        id = f"value-{number + 1}"
        color = self._painted(id, self._painted("values", self.color(number)))
        return Style(id, self.theme.background, color, 1.4 * self.wire)

    def flow(self, number: int) -> Style:
        """Paler than its vector. Where the theme runs out of colors, flows differ by their dashes."""
        id = f"flow-{number + 1}"
        color = self._painted(id, self._painted("flow", self.color(number)))
        color = Color(id, mix(color.hex, self.theme.background.hex, _FLOW_TINT))
        dash = self.theme.series(number).dash if self.spec.view == "streamlines" else None
        return Style(id, None, color, self.wire * (1.05 if dash == "dotted" else 0.75), dash)

    def attractor(self, number: int) -> Style:
        color = self._painted(f"attractor-{number}", self._painted("attractors", self.theme.ink))
        return Style("attractor", color, self.theme.background, self.wire)

    def fixed_line(self) -> Style:
        return Style("fixed-points", None, self._painted("fixed-points", self.theme.ink), 2.4 * self.wire)

    def fixed_area(self) -> Style:
        fill = Color("fixed-area", mix(self.theme.ink.hex, self.theme.background.hex, 0.8))
        return Style("fixed-area", fill)

    def _own(self, number: int) -> Color:
        if self.spec.relu:
            return self.theme.muted
        return self.theme.series(number).stroke or self.theme.ink

    def _painted(self, id: str, default: Color) -> Color:
        return self.theme.line(paint) if (paint := self.context.paint_of(id, None)) else default
