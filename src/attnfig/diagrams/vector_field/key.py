"""What stands under the plot: the frame's caption, the key and the small print."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attnfig.diagrams.vector_field.marks import DOT, FieldMarks
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.guides import Guide
from attnfig.layout.guides.legend import SWATCH, Legend, LegendEntry
from attnfig.layout.guides.small_print import SmallPrint
from attnfig.layout.paragraph import SLACK
from attnfig.scene import Box, Leaf, Point, Shape, Strokes
from attnfig.text.label import Label, parse_label

_ENTRIES = ("Attractor", "Fixed points", "Value", "Dominant vector")
_MOST_SAMPLES = 3


class _Caption(NamedTuple):
    label: Label

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        paragraph = context.paragraph(context.label_of("caption", self.label), above.width / SLACK - 1)
        at = Point(above.center_within(center, paragraph.width), above.bottom + 5 + paragraph.height / 2)
        return Frame([paragraph.at(at, context.theme.ink)] if paragraph.lines else [], "caption", "Caption")


def guides(marks: FieldMarks, flows: list[int]) -> list[Guide]:
    """`flows` are the numbers of the vectors that dominate somewhere in the plot."""
    shown = (marks.attractors, marks.fixed, marks.values, len(marks.content.spec.vectors or ()) > 1 and flows)
    entries = [
        LegendEntry(parse_label(name), [*_sample(name, SWATCH, marks, flows)] if is_shown else [])
        for name, is_shown in zip(_ENTRIES, shown, strict=True)
    ]
    caption = [_Caption(marks.content.caption)] if marks.content.caption else []
    return [Legend(entries, "key", is_shareable=True), *caption, SmallPrint(_remarks(marks), "key")]


def _sample(name: str, box: Box, marks: FieldMarks, flows: list[int]) -> Iterator[Leaf]:
    pens = marks.pens
    if name == "Attractor":
        yield Shape(None, Box.at(box.center, DOT, DOT), pens.attractor(0), None, "circle", "trim")
    elif name == "Value":
        style = pens.value(0)._replace(name="value", stroke=pens.theme.ink)
        yield Shape(None, box.grown(-0.5), style, body="trim")
    elif name == "Fixed points":
        yield Strokes(((box.anchor("left"), box.anchor("right")),), pens.fixed_line())
    else:
        numbers = flows[:_MOST_SAMPLES]
        for row, number in enumerate(numbers):
            down = 2.4 * (row - (len(numbers) - 1) / 2)
            yield Strokes(((box.anchor("left", down), box.anchor("right", down)),), pens.flow(number))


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
