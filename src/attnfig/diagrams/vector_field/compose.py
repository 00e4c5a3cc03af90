"""Draws a vector field."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.diagrams.vector_field.flow import flow
from attnfig.diagrams.vector_field.key import guides
from attnfig.diagrams.vector_field.marks import FieldMarks
from attnfig.diagrams.vector_field.pens import Pens
from attnfig.diagrams.vector_field.plot import Plot, axes
from attnfig.diagrams.vector_field.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, named_shapes

_SIDE, _NARROWEST = 190.0, 50.0
_FLATTEST, _TALLEST = 0.25, 2.0


class FieldElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        content, sized = self.content, _sized(self.content, context)
        plot = Plot(named_shapes([sized])["field"].box, content.extent)
        marks = FieldMarks(content, plot, Pens(content, context), context)
        if marks.unlabelled:
            context.report.warn(
                f"there is no room to label {', '.join(marks.unlabelled)}",
                content.spec.location_of("names" if content.spec.names else "vectors"),
                "allow more width, choose a smaller extent, or shorten the names; an empty one is left out",
            )
        flows = flow(marks)
        field = Frame([*flows.values(), axes(plot, context), *marks.frames()], handle="field")
        parts = field.parts()
        words = ["field", "x-label", "y-label", *["caption"] * bool(content.caption)]
        steps = [*words, "vectors"], ["values"], ["flow"], ["attractors", "fixed-points", "key"]
        order = [ids for step in steps if (ids := [id for id in step if id in (*parts, *words, "key")])]
        axis, floor = plot.box.anchor("bottom")
        return Frame(
            [field], axis=axis, floor=floor, fill=sized.fill, guides=guides(marks, [*flows]), order=order
        )


def _sized(content: Content, context: Context) -> Frame:
    """Just the axes. They have the finished figure's proportions, and leave room for those of any frame."""
    (left, right), (bottom, top) = content.extents[0]
    ratio = min(max((top - bottom) / (right - left), _FLATTEST), _TALLEST)

    def bare(width: float) -> Frame:
        box = Box(0, 0, max(width, _NARROWEST), max(width, _NARROWEST) * ratio)
        return Frame([axes(Plot(box, extent), context) for extent in dict.fromkeys(content.extents)])

    return fit_to_width(bare, _SIDE / ratio**0.5, 1, context)
