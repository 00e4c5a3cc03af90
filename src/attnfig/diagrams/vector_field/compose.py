"""Draws a vector field, with the caption of its frame, its key and its small print."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.diagrams.vector_field.flow import flow
from attnfig.diagrams.vector_field.marks import DOT, FieldMarks
from attnfig.diagrams.vector_field.pens import Pens
from attnfig.diagrams.vector_field.plot import Plot, axes
from attnfig.diagrams.vector_field.resolve import Content
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import SWATCH, Legend, LegendEntry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.paragraph import SLACK
from attnfig.layout.passes.fitting import fit_to_width
from attnfig.scene import Box, Leaf, Point, Shape, Strokes, Style, named_shapes
from attnfig.text.label import Label, parse_label

_SIDE, _NARROWEST = 190.0, 50.0
_FLATTEST, _TALLEST = 0.25, 2.0
_ENTRIES = ("Attractor", "Fixed points", "Value", "Dominant vector")
_MOST_SAMPLES = 3


class FieldElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        content, spec, sized = self.content, self.content.spec, _sized(self.content, context)
        plot = Plot(named_shapes([sized])["field"].box, content.extent)
        marks = FieldMarks(content, plot, Pens(content, context), context)
        if marks.unlabelled:
            message = f"there is no room to label {', '.join(marks.unlabelled)}"
            hint = "allow more width, choose a smaller extent, or shorten the names; an empty one is left out"
            context.report.warn(message, spec.location_of("names" if spec.names else "vectors"), hint)
        flows = flow(marks)
        field = Frame([*flows.values(), axes(plot, context), *marks.frames()], handle="field")
        parts = field.parts()
        words = ["field", "x-label", "y-label", *["caption"] * bool(content.caption)]
        steps = [*words, "vectors"], ["values"], ["flow"], ["attractors", "fixed-points", "key"]
        order = [ids for step in steps if (ids := [id for id in step if id in (*parts, *words, "key")])]
        axis, floor = plot.box.anchor("bottom")
        guides = _guides(marks, [*flows])
        return Frame([field], axis=axis, floor=floor, fill=sized.fill, guides=guides, order=order)


def _sized(content: Content, context: Context) -> Frame:
    """Just the axes. They have the finished figure's proportions, and leave room for those of any frame."""
    (left, right), (bottom, top) = content.extents[0]
    ratio = min(max((top - bottom) / (right - left), _FLATTEST), _TALLEST)

    def bare(width: float) -> Frame:
        box = Box(0, 0, max(width, _NARROWEST), max(width, _NARROWEST) * ratio)
        return Frame([axes(Plot(box, extent), context) for extent in dict.fromkeys(content.extents)])

    return fit_to_width(bare, _SIDE / ratio**0.5, 1, context)


class _Caption(NamedTuple):
    label: Label

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        paragraph = context.paragraph(context.label_of("caption", self.label), above.width / SLACK - 1)
        at = Point(above.center_within(center, paragraph.width), above.bottom + 5 + paragraph.height / 2)
        return Frame([paragraph.at(at, context.theme.ink)] if paragraph.lines else [], "caption", "Caption")


def _guides(marks: FieldMarks, flows: list[int]) -> list[Guide]:
    """`flows` are the numbers of the vectors that dominate somewhere in the plot."""
    pens, samples = marks.pens, {name: list[Leaf]() for name in _ENTRIES}
    if marks.attractors:
        box = Box.at(SWATCH.center, DOT, DOT)
        samples["Attractor"] = [Shape(None, box, pens.attractor(0), None, "circle", "trim")]
    if marks.fixed:
        samples["Fixed points"] = [_line(pens.fixed_line())]
    if marks.values:
        style = pens.value(0)._replace(name="value", stroke=pens.theme.ink)
        samples["Value"] = [Shape(None, SWATCH.grown(-0.5), style, body="trim")]
    if len(marks.content.spec.vectors or ()) > 1:
        styles = [*map(pens.flow, flows[:_MOST_SAMPLES])]
        middle = (len(styles) - 1) / 2
        samples["Dominant vector"] = [_line(style, 2.4 * (n - middle)) for n, style in enumerate(styles)]
    entries = [LegendEntry(parse_label(name), sample) for name, sample in samples.items()]
    caption = [_Caption(marks.content.caption)] if marks.content.caption else []
    return [Legend(entries, "key", is_shareable=True), *caption, SmallPrint(_remarks(marks), "key")]


def _line(style: Style, down: float = 0) -> Strokes:
    return Strokes(((SWATCH.anchor("left", down), SWATCH.anchor("right", down)),), style)


def _remarks(marks: FieldMarks) -> list[str]:
    spec, plot = marks.content.spec, marks.plot
    outside = {
        "vector": sum(not plot.holds(plot.on_page(*vector)) for vector in spec.vectors or ()),
        "value": len(marks.squares) - len(marks.values),
        "attractor": len(marks.rests) - len(marks.attractors),
    }
    counted = [f"{count} {name}{'s' * (count > 1)}" for name, count in outside.items() if count]
    remarks = ["Longer arrows are faster."] if spec.view == "arrows" else []
    return remarks + [f"Outside the plot: {', '.join(counted)}."] * bool(counted)
