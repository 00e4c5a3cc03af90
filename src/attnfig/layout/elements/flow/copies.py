"""The marks of repetition: copies that fade away behind a shape, and their count."""

from __future__ import annotations

from attnfig.layout.context import Context
from attnfig.scene import Box, Color, Item, Path, Point, Shape, Style, Text
from attnfig.text.label import Label, parse_label
from attnfig.themes import Theme
from attnfig.themes.color import mix

N_COPIES = 2
_FADED = {1: 0.4, 2: 0.66}
"""The share of the background in the colors of each copy, from front to back."""
_PREFIX = "copy-"
_STEP, _HEAD, _LEAST_STEP = 6.0, 5.0, 3.0
"""Between copies: the most, the width of an arrowhead, and the least in a tight layout."""


def times(count: Label, before: bool = False) -> Label:
    """`N×` or `×N`. A count that is a phrase, or has its sign, stays as it is."""
    if not (count.source.startswith("$") and count.source.endswith("$") and count.source.count("$") == 2):
        return count
    formula = count.source[1:-1]
    if any(formula.strip().startswith(sign) or formula.strip().endswith(sign) for sign in (r"\times", "×")):
        return count
    return parse_label(rf"$\times {formula}$" if before else rf"${formula}\times$", count.mark)


def receding(style: Style, depth: int, theme: Theme) -> Style:
    """The style of the copy that lies so many places behind."""

    def pale(color: Color | None) -> Color | None:
        return color and Color(
            f"{color.name}-behind-{depth}", mix(color.hex, theme.background.hex, _FADED[depth])
        )

    return style._replace(
        name=f"{_PREFIX}{depth}-{style.name}", fill=pale(style.fill), stroke=pale(style.stroke)
    )


def is_copy(item: Item) -> bool:
    return isinstance(item, Shape | Path) and _PREFIX in item.style.name and not getattr(item, "net", None)


def copy_step(box: Box, horizontal: bool, context: Context) -> Point:
    """From one copy to the next, up and to the right. Across the flow there is room for an arrowhead."""
    across = max(_HEAD, min(_STEP, (box.height if horizontal else box.width) / 4))
    dx, dy = (0.7 * across, across) if horizontal else (across, 0.7 * across)
    return Point(context.h_gap(dx, min(dx, _LEAST_STEP)), -context.v_gap(dy, min(dy, _LEAST_STEP)))


def copies_of(
    front: Shape | Path, count: Label, horizontal: bool, context: Context, is_frame: bool = False
) -> tuple[list[Shape | Path], list[Text]]:
    """Two more of the shape behind it, the farthest first, and their count at the far corner.

    Wires run through the ends of a frame, so its copies show only at its flank.
    """
    bare = front._replace(id=None, label=None, body="copy") if isinstance(front, Shape) else front
    dx, dy = copy_step(front.box, horizontal, context)
    copies: list[Shape | Path] = []
    for depth in range(N_COPIES, 0, -1):
        copy = bare._replace(style=receding(front.style, depth, context.theme)).moved(depth * dx, depth * dy)
        if is_frame and isinstance(copy, Shape):
            box, shorter = copy.box, depth * _LEAST_STEP
            copy = copy._replace(
                box=box._replace(left=front.box.left + shorter, right=front.box.right - shorter)
                if horizontal
                else box._replace(top=front.box.top + shorter, bottom=front.box.bottom - shorter)
            )
        copies.append(copy)
    if not count.lines:
        return copies, []
    paragraph, last = context.paragraph(times(count, before=True)), copies[0].box
    corner = Point(last.right, last.top)
    if horizontal:
        return copies, [paragraph.at(corner.moved(0, -paragraph.height / 2 - 1), context.theme.ink, "right")]
    return copies, [paragraph.at(corner.moved(3, 3), context.theme.ink, "left")]
