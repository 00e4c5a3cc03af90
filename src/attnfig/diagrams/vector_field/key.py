"""What stands under the plot: the frame's caption, the key and the small print."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.diagrams.vector_field.content import Samples
from attnfig.diagrams.vector_field.marks import DOT, Marks
from attnfig.layout.context import SLACK, Context, Drawing, extent
from attnfig.layout.legend import legend
from attnfig.layout.nodes import PLAIN
from attnfig.layout.remarks import remarked
from attnfig.scene import Box, Group, Item, Leaf, Point, Shape, Strokes, Text, leaves
from attnfig.text.label import parse_label

_ENTRIES = ("Attractor", "Fixed points", "Value", "Dominant vector")
_SAMPLE, _MOST_SAMPLES = 7.0, 3


def with_key(items: list[Group], marks: Marks, flows: list[int]) -> tuple[Item, ...]:
    """`flows` are the numbers of the vectors that dominate somewhere in the plot."""
    context, box = marks.context, marks.plot.box
    shown = (marks.attractors, marks.fixed, marks.values, len(marks.content.spec.vectors or ()) > 1 and flows)
    samples = {
        name: tuple(_sample(name, Box.at(Point(0, 0), _SAMPLE, _SAMPLE), marks, flows))
        for name, is_shown in zip(_ENTRIES, shown, strict=True)
        if is_shown
    }
    if (shared := marks.content.shared_key) is not None:
        shared |= {name: max(shared.get(name, ()), sample, key=len) for name, sample in samples.items()}
        samples = {}
    groups = [*items, _key(samples, extent(items), box.center.x, context)]
    if marks.content.caption and marks.content.caption.lines:
        groups.append(Group("Caption", (_caption(marks, extent(groups)),)))
    whole = remarked([group for group in groups if group.items], _remarks(marks), box.center.x, context)
    return Group("", whole).mapped(_owned).items


def with_shared_key(panels: Drawing, samples: Samples, context: Context) -> Drawing:
    box = extent(panels.items)
    key = _key(samples, box._replace(bottom=box.bottom + 3), box.center.x, context)
    return panels._replace(items=(*panels.items, key)) if key.items else panels


def _key(samples: Samples, above: Box, center: float, context: Context) -> Group:
    names = [name for name in _ENTRIES if name in samples]
    parts = list(leaves(legend([(PLAIN, parse_label(name)) for name in names], above, center, context, True)))
    key: list[Leaf] = []
    for name, place, text in zip(names, parts[::2], parts[1::2], strict=True):
        key += *(part.moved(*place.box.center) for part in samples[name]), text
    return Group("Key", tuple(part._replace(owner="key") for part in key))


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
