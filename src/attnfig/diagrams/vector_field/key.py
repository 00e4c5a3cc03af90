"""What stands under the plot: the frame's caption, the key and the small print."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.diagrams.vector_field.marks import DOT, Marks
from attnfig.layout.context import SLACK, extent
from attnfig.layout.legend import legend
from attnfig.layout.nodes import PLAIN
from attnfig.layout.remarks import remarked
from attnfig.scene import Box, Group, Item, Leaf, Point, Shape, Strokes, Text, leaves
from attnfig.text.label import parse_label

_MOST_SAMPLES = 3


def with_key(items: list[Group], marks: Marks, flows: list[int]) -> tuple[Item, ...]:
    """`flows` are the numbers of the vectors that dominate somewhere in the plot."""
    context, box = marks.context, marks.plot.box
    shown = {
        "Attractor": bool(marks.attractors),
        "Fixed points": bool(marks.fixed),
        "Value": bool(marks.values),
        "Dominant vector": len(marks.content.spec.vectors or ()) > 1 and bool(flows),
    }
    names = [name for name, is_shown in shown.items() if is_shown]
    outer = extent(items)
    entries = [(PLAIN, parse_label(name)) for name in names]
    parts = list(leaves(legend(entries, outer, box.center.x, context, True)))
    key: list[Leaf] = []
    for name, sample, text in zip(names, parts[::2], parts[1::2], strict=True):
        key += (part._replace(owner="key") for part in (*_sample(name, sample.box, marks, flows), text))
    groups = [*items, Group("Key", tuple(key))]
    if marks.content.caption and marks.content.caption.lines:
        groups.append(Group("Caption", (_caption(marks, extent(groups)),)))
    whole = remarked([group for group in groups if group.items], _remarks(marks), box.center.x, context)
    return Group("", whole).mapped(_owned).items


def _owned(part: Leaf) -> Leaf:
    return part._replace(owner="key") if isinstance(part, Text) and not part.owner else part


def _sample(name: str, box: Box, marks: Marks, flows: list[int]) -> Iterator[Leaf]:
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


def _caption(marks: Marks, above: Box) -> Text:
    assert marks.content.caption
    paragraph = marks.context.paragraph(marks.content.caption, above.width / SLACK - 1)
    x = above.center_within(marks.plot.box.center.x, paragraph.width)
    at = Point(x, above.bottom + 5 + paragraph.height / 2)
    return paragraph.at(at, marks.context.theme.ink, owner="caption")


def _remarks(marks: Marks) -> list[str]:
    spec, plot = marks.content.spec, marks.plot
    outside = {
        "vector": sum(not plot.holds(plot.on_page(*vector)) for vector in spec.vectors or ()),
        "value": len(marks.squares) - len(marks.values),
        "attractor": len(marks.rests) - len(marks.attractors),
    }
    counted = [f"{count} {name}{'s' * (count > 1)}" for name, count in outside.items() if count]
    remarks = ["Longer arrows are faster."] if spec.view == "arrows" else []
    return remarks + [f"Outside the plot: {', '.join(counted)}."] * bool(counted)
