"""Draws a vector field."""

from __future__ import annotations

from attnfig.diagrams.vector_field.content import Content
from attnfig.diagrams.vector_field.flow import flow
from attnfig.diagrams.vector_field.key import with_key
from attnfig.diagrams.vector_field.marks import Marks
from attnfig.diagrams.vector_field.pens import Pens
from attnfig.diagrams.vector_field.plot import Plot, axes
from attnfig.layout.context import Context, Drawing
from attnfig.layout.matrix.sizing import filling
from attnfig.scene import Box, Shape, leaves

_SIDE, _NARROWEST = 190.0, 50.0
_FLATTEST, _TALLEST = 0.25, 2.0
_GROUPS = {"vector": "vectors", "value": "values", "flow": "flow", "attractor": "attractors"}
"""From the stem of numbered ids to the id of them all."""


def draw(content: Content, context: Context) -> Drawing:
    plot = Plot(_box(content, context), content.extent)
    marks = Marks(content, plot, Pens(content, context), context)
    if marks.unlabelled:
        context.report.warn(
            f"there is no room to label {', '.join(marks.unlabelled)}",
            content.spec.place("names" if content.spec.names else "vectors"),
            "allow more width, choose a smaller extent, or shorten the names; an empty one is left out",
        )
    groups = [*flow(marks), axes(plot, context), *marks.groups()]
    ids = [part.id for part in leaves(groups) if isinstance(part, Shape) and part.id]
    vectors, values, flows, attractors = numbered = [
        [id for id in ids if id.startswith(f"{stem}-")] for stem in _GROUPS
    ]
    words = ["x-label", "y-label", *["caption"] * bool(content.caption)]
    members: dict[str, list[str]] = {id: [] for id in (*words, "key")}
    members |= {name: parts for name, parts in zip(_GROUPS.values(), numbered, strict=True) if parts}
    steps = (
        ("field", *words, *vectors),
        tuple(values),
        tuple(flows),
        (*attractors, *["fixed-points"] * bool(marks.fixed), "key"),
    )
    items = with_key(groups, marks, [int(id.removeprefix("flow-")) - 1 for id in flows])
    return Drawing(items, False, members, {}, plot.box.center.x, plot.box.bottom, tuple(filter(None, steps)))


def _box(content: Content, context: Context) -> Box:
    """The same in every frame: it has the finished figure's proportions, and leaves room for any's axes."""
    (left, right), (bottom, top) = content.extents[0]
    ratio = min(max((top - bottom) / (right - left), _FLATTEST), _TALLEST)

    def bare(width: float) -> Drawing:
        box = Box(0, 0, max(width, _NARROWEST), max(width, _NARROWEST) * ratio)
        frames = tuple(axes(Plot(box, extent), context) for extent in dict.fromkeys(content.extents))
        return Drawing(frames, False, {}, {})

    return filling(bare, _SIDE / ratio**0.5, 1, context).shapes()["field"].box
