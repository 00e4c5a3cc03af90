"""From a kind's drawing to a finished scene: nudges, emphasis, callouts, the title, the width, the checks."""

from __future__ import annotations

import math
from collections.abc import Callable

from attnfig.errors import Report, choices_hint
from attnfig.layout.checks import collisions
from attnfig.layout.context import MIN_TEXT_PT, SLACK, Context, Drawing, extent
from attnfig.models.common import Figure
from attnfig.models.nodes import mark_of
from attnfig.scene import EM, Group, Item, Point, Scene, Shape, Style
from attnfig.text.measure import Measurer
from attnfig.themes import Theme

_MARGIN, _MARGIN_ON_COLOR = 2.5, 8.0
_TITLE_SIZE, _TITLE_GAP = 1.1 * EM, 8.0
_TIGHTNESS = (0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


def lay_out(
    spec: Figure, draw: Callable[[Context], Drawing], theme: Theme, measurer: Measurer, report: Report
) -> Scene:
    """Draws ever more tightly until the figure fits its width."""
    font_size = spec.font_size or theme.font_size
    unit = font_size / EM
    on_color = theme.background.hex != "#ffffff"
    margin = _MARGIN_ON_COLOR if on_color else _MARGIN
    room = spec.width.points / unit - 2 * margin if spec.width else math.inf
    for tightness in _TIGHTNESS:
        context = Context(theme, measurer, report, font_size, spec.edit, room, tightness)
        drawing = finished(spec, draw(context), context)
        report.stop_on_errors()
        items = _titled(spec, drawing.items, context)
        if extent(items).width <= room:
            break
    box = extent(items).grown(margin)
    if spec.width and box.width * unit > spec.width.points + 0.001:
        needed = math.ceil(box.width * unit / 72 * 25.4) / 10
        report.warn(
            f"the figure needs {needed:g}cm and cannot fit its width of {spec.width.text}",
            spec.width.mark,
            "allow more width, lower font_size, or put less side by side",
        )
    if font_size < MIN_TEXT_PT:
        report.note(f"text of {font_size:g} pt is hard to read in print; most venues ask for 6 pt or more")
    for collision in collisions(items):
        report.warn(collision.message, drawing.marks.get(collision.id or ""))
    if on_color:
        items = (
            Group("Background", (Shape(None, box, Style("canvas", theme.background), body="trim"),)),
            *items,
        )
    alt = spec.alt or (spec.title.plain() if spec.title else "")
    items = tuple(item.moved(-box.left, -box.top) for item in items)
    return Scene(items, box.width, box.height, font_size, theme.ink, alt)


def finished(spec: Figure, drawing: Drawing, context: Context) -> Drawing:
    """Applies the keys that work on any id of any kind."""
    ids = drawing.ids()
    named = [*(name for callout in spec.callouts for name in callout.at), *spec.emphasize, *spec.edited_ids()]
    for name in named:
        if name not in ids:
            context.report.error(f'there is no id "{name}"', mark_of(name), choices_hint(name, ids, "ids"))
    for name in (name for callout in spec.callouts for name in callout.at):
        if drawing.members.get(name) == [] and name not in drawing.shapes():
            context.report.error(f'"{name}" can be edited, but has no shape to point at', mark_of(name))
    if context.report.n_errors:
        return drawing
    for id, edit in spec.edit.items():
        if edit.nudge:
            from attnfig.layout.nudge import nudged

            right, up = (points * EM / context.font_size for points in edit.nudge)
            drawing = nudged(drawing, id, Point(right, -up))
            drawing = drawing._replace(
                marks=drawing.marks | {id: mark} if (mark := mark_of(id)) else drawing.marks
            )
    if spec.emphasize:
        from attnfig.layout.emphasis import emphasized

        drawing = emphasized(drawing, spec.emphasize, context)
    if spec.callouts:
        from attnfig.layout.callouts import with_callouts

        drawing = with_callouts(drawing, spec.callouts, context)
    return drawing


def _titled(spec: Figure, items: tuple[Item, ...], context: Context) -> tuple[Item, ...]:
    if not (spec.title and spec.title.lines):
        return items
    box = extent(items)
    title = context.paragraph(
        spec.title.bolded(), min(context.room / SLACK - 1, max(box.width, 180)), _TITLE_SIZE
    )
    return (*items, Group("Title", (title.beside(box, Point(0, -1), _TITLE_GAP, context.theme.ink),)))
