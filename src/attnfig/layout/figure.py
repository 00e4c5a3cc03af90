"""From a kind's drawing to a finished scene: callouts, the title, the width, and the checks."""

from __future__ import annotations

import math
from collections.abc import Callable

from attnfig.errors import Report, choices_hint
from attnfig.layout.checks import collisions
from attnfig.layout.context import MIN_TEXT_PT, SLACK, Context, Drawing, room_for
from attnfig.models.common import Figure
from attnfig.models.nodes import mark_of
from attnfig.scene import EM, Box, Group, Item, Point, Scene, Shape, Text, leaves
from attnfig.text.measure import Measurer
from attnfig.themes import Theme

_MARGIN = 2.5
_TITLE_SIZE, _TITLE_GAP = 1.1 * EM, 8.0
_TIGHTNESS = (0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def lay_out(
    spec: Figure, draw: Callable[[Context], Drawing], theme: Theme, measurer: Measurer, report: Report
) -> Scene:
    """Draws ever more tightly until the figure fits its width."""
    font_size = spec.font_size or theme.font_size
    unit = font_size / EM
    room = spec.width.points / unit - 2 * _MARGIN if spec.width else math.inf
    for tightness in _TIGHTNESS:
        context = Context(theme, measurer, font_size, tightness)
        drawing = draw(context)
        _check_ids(spec, drawing, report)
        report.stop_on_errors()
        items = _finished(spec, drawing, context, room)
        box = _extent(items)
        if box.width <= room:
            break
    box = box.grown(_MARGIN)
    if spec.width and box.width * unit > spec.width.points + 0.001:
        needed = math.ceil(box.width * unit / 72 * 25.4) / 10
        report.warn(
            f"the figure needs {needed:g}cm and cannot fit its width of {spec.width.text}",
            spec.width.mark,
            "allow more width, lower font_size, shorten the labels or turn the direction",
        )
    if font_size < MIN_TEXT_PT:
        report.note(f"text of {font_size:g} pt is hard to read in print; most venues ask for 6 pt or more")
    for collision in collisions(items):
        report.warn(collision.message, drawing.marks.get(collision.id or ""))
    alt = spec.alt or (spec.title.plain() if spec.title else "")
    items = tuple(item.moved(-box.left, -box.top) for item in items)
    return Scene(items, box.width, box.height, font_size, theme.ink, alt)


def _check_ids(spec: Figure, drawing: Drawing, report: Report) -> None:
    shapes = [part.id for part in leaves(drawing.items) if isinstance(part, Shape) and part.id]
    ids = dict.fromkeys([*shapes, *drawing.members])
    for callout in spec.callouts:
        for name in callout.at:
            if name not in ids:
                report.error(f'there is no id "{name}"', mark_of(name), choices_hint(name, ids, "ids"))


def _finished(spec: Figure, drawing: Drawing, context: Context, room: float) -> tuple[Item, ...]:
    items = drawing.items
    if spec.callouts:
        from attnfig.layout.callouts import with_callouts

        items = with_callouts(drawing, spec.callouts, context, room)
    if spec.title and spec.title.lines:
        box = _extent(items)
        limit = min(room / SLACK - 1, max(box.width, 180))
        title = context.paragraph(spec.title.bolded(), limit, _TITLE_SIZE)
        items = (*items, Group("Title", (title.beside(box, Point(0, -1), _TITLE_GAP, context.theme.ink),)))
    return items


def _extent(items: tuple[Item, ...]) -> Box:
    return Box.around(room_for(part) if isinstance(part, Text) else part.box for part in leaves(items))
