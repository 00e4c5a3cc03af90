"""From a kind's drawing to a finished scene: nudges, emphasis, callouts, the title, the width, the checks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Literal

from attnfig.errors import Problem, Report, Stopped, choices_hint
from attnfig.layout.checks import collisions
from attnfig.layout.context import MIN_TEXT_PT, SLACK, Context, Drawing, extent
from attnfig.layout.fitting import Attempt, apart, fitted
from attnfig.models.common import MAX_FRAMES, Figure, Groups
from attnfig.models.fields import Length
from attnfig.models.nodes import mark_of
from attnfig.scene import EM, Box, Group, Item, Point, Scene, Shape, Style
from attnfig.text.measure import Measurer
from attnfig.themes import Theme

_MARGIN, _MARGIN_ON_COLOR = 2.5, 8.0
_TITLE_SIZE, _TITLE_GAP = 1.1 * EM, 8.0

Draw = Callable[[Context], Drawing]


def lay_out(
    spec: Figure, draws: Sequence[Draw], theme: Theme, measurer: Measurer, report: Report
) -> list[Scene]:
    """The finished figure and then its frames, all on one box. Those of a sweep are the later `draws`."""
    font_size = spec.font_size or theme.font_size
    unit = font_size / EM
    on_color = theme.background.hex != "#ffffff"
    margin = _MARGIN_ON_COLOR if on_color else _MARGIN
    venue, width, height, min_text = None, spec.width, math.inf, MIN_TEXT_PT
    if spec.venue:
        from attnfig.themes.venues import TEX_POINT, venues

        venue = venues()[spec.venue]
        width = width or Length(venue.width("text"), venue.describe("text"), spec.place("venue"))
        height, min_text = venue.height * TEX_POINT, max(min_text, venue.min_text)

    def attempt(flatness: float, room: float, tightness: float) -> Attempt:
        drawings = []
        with apart(report) as own:
            for number, draw in enumerate(draws):
                context = Context(
                    theme, measurer, own, font_size, spec.edit, room, tightness, min_text, flatness
                )
                drawings.append(finished(spec, draw(context), context, in_sweep=number > 0))
                if own.n_errors or report.n_errors:
                    raise Stopped
        body = Box.around(extent(drawing.items) for drawing in drawings)
        title = _title(spec, body, drawings[0].axis, context)
        box = Box.around([body, extent(title)]) if title else body
        return Attempt(drawings, title, box, bool(context.matrices), own, (room, tightness))

    room = (width.points if width else math.inf) / unit - 2 * margin
    best = fitted(attempt, room, height / unit - 2 * margin, spec.width is not None)
    for diagnostic in best.report.diagnostics:
        report.add(diagnostic)
    drawings, title, box = best.drawings, best.title, best.box.grown(margin)
    if width and box.width * unit > width.points + 0.001:
        needed = math.ceil(box.width * unit / 72 * 25.4) / 10
        report.warn(
            f"the figure needs {needed:g}cm and cannot fit its width of {width.text}",
            width.mark,
            "allow more width, lower font_size, or put less side by side",
        )
    if font_size < MIN_TEXT_PT and not (venue and venue.min_text):
        report.note(f"text of {font_size:g} pt is hard to read in print; most venues ask for 6 pt or more")
    for drawing in drawings:
        for collision in collisions((*drawing.items, *title)):
            report.warn(collision.message, drawing.marks.get(collision.id or ""))
    canvas = Group("Background", (Shape(None, box, Style("canvas", theme.background), body="trim"),))
    alt = spec.alt or (spec.title.plain() if spec.title else "")

    def scene(items: tuple[Item, ...]) -> Scene:
        placed = (item.moved(-box.left, -box.top) for item in (*[canvas] * on_color, *items, *title))
        return Scene(tuple(placed), box.width, box.height, font_size, theme.ink, alt)

    scenes = [*map(scene, (drawings[0].items, *_frames(spec, drawings, theme)))]
    if venue:
        from attnfig.layout.venue_checks import check

        check(scenes, spec, venue, report)
    return scenes


def _frames(spec: Figure, drawings: list[Drawing], theme: Theme) -> list[tuple[Item, ...]]:
    whole, *swept = drawings
    if not whole.reveals:
        return [drawing.items for drawing in swept]
    if swept:
        hint = "each of the two makes the frames, so keep one, or write two specs"
        raise Problem('"reveal" cannot go with "sweep"', spec.place("reveal"), hint)
    if len(whole.order) > MAX_FRAMES:
        raise Problem(
            f"the figure has {len(whole.order):,} steps; the limit is {MAX_FRAMES} frames",
            spec.place("reveal"),
            "list the groups of ids yourself",
        )
    from attnfig.layout.reveal import frames_of

    return frames_of(whole, theme.ink, keep_all=isinstance(spec.reveal, tuple))


def finished(spec: Figure, drawing: Drawing, context: Context, in_sweep: bool = False) -> Drawing:
    """Applies the keys that work on any id of any kind."""
    ids = drawing.ids()
    if in_sweep:
        spec = _for_ids(spec, ids)
    if spec.reveal:
        drawing = _revealing(spec.reveal, drawing, context.report)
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


def _for_ids(spec: Figure, ids: dict[str, None]) -> Figure:
    """A frame of a sweep may lack a part that the finished figure has. What names that part is left out."""
    update = {
        "callouts": [callout for callout in spec.callouts if all(name in ids for name in callout.at)],
        "emphasize": [name for name in spec.emphasize if name in ids],
        "edit": {name: edit for name, edit in spec.edit.items() if name in ids},
    }
    return spec.model_copy(update=update)


def _revealing(reveal: Literal["steps"] | Groups, drawing: Drawing, report: Report) -> Drawing:
    if reveal == "steps":
        return drawing._replace(reveals=True)
    from attnfig.layout.reveal.timetable import revealable_ids

    ids = revealable_ids(drawing)
    for name in (name for group in reveal for name in group if name not in ids):
        report.error(f'there is no id "{name}"', mark_of(name), choices_hint(name, ids, "ids"))
    return drawing._replace(order=reveal, reveals=True)


def _title(spec: Figure, box: Box, axis: float | None, context: Context) -> tuple[Item, ...]:
    """Over the main path, which callouts and side labels may have pushed out of the middle."""
    if not (spec.title and spec.title.lines):
        return ()
    title = context.paragraph(
        spec.title.bolded(), min(context.room / SLACK - 1, max(box.width, 180)), _TITLE_SIZE
    )
    top = Point(box.center.x if axis is None else box.center_within(axis, title.width), box.top)
    text = title.beside(Box.through(top), Point(0, -1), context.upright(_TITLE_GAP, 4), context.theme.ink)
    return (Group("Title", (text,)),)
