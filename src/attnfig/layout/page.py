"""From a figure to its scenes: the width and the height, the checks, and the frames."""

from __future__ import annotations

import math
from dataclasses import replace

from attnfig.errors import Problem, Report
from attnfig.layout.context import MIN_TEXT_PT, Context
from attnfig.layout.elements.figure import FigureElement
from attnfig.layout.frame import Frame, as_groups
from attnfig.layout.guides.small_print import caption_of, note_hidden_thinning
from attnfig.layout.passes.checks import collisions
from attnfig.layout.passes.fitting import MARGIN, Attempt, fitted, warn_of_height, warn_of_width
from attnfig.layout.passes.slides import Room, on_slide
from attnfig.scene import EM, Group, Scene, Shape, Style
from attnfig.spec.common import MAX_FRAMES, Figure
from attnfig.spec.fields import Length
from attnfig.text.measure import Measurer
from attnfig.themes import Theme

_MARGIN_ON_COLOR = 8.0
_PAPER_PT = 8.0


def lay_out(figure: FigureElement, theme: Theme, measurer: Measurer, report: Report) -> list[Scene]:
    """The finished figure and then its frames, all on one box."""
    spec, on_color = figure.spec, theme.background.hex != "#ffffff" and not theme.is_transparent
    font_size = spec.font_size or theme.font_size
    margin = _MARGIN_ON_COLOR if on_color and not theme.in_dark else MARGIN
    venue, width, height, min_text = None, spec.width, math.inf, MIN_TEXT_PT
    if spec.venue:
        from attnfig.themes.venues import TEX_POINT, venues

        venue = venues()[spec.venue]
        width = width or Length(venue.width("text"), venue.describe("text"), spec.location_of("venue"))
        height, min_text = venue.height * TEX_POINT, max(min_text, venue.min_text)

    def attempt(context: Context) -> Attempt:
        tried = figure.attempt(context, spec.title, margin)
        report.stop_on_errors()
        return tried

    def fit(size: float, room: Room, tightness: float = 0) -> tuple[Attempt, Room]:
        magnification = size / _PAPER_PT if theme.is_slide and not spec.as_written.get("font_size") else 1
        context = Context(theme, measurer, report, size, min_text, magnification, stands_alone=not spec.title)
        across, down = (context.in_units(side) - 2 * margin for side in room)
        best = fitted(
            attempt, replace(context, room=across, tightness=tightness), down, spec.width is not None
        )
        taken = best.box.grown(margin)
        return best, Room(taken.width * size / EM, taken.height * size / EM)

    limits = Room(
        width.points if width else math.inf, min(height, spec.height.points if spec.height else math.inf)
    )
    if theme.is_slide:
        best = on_slide(fit, spec, font_size, venue.font_size if venue else font_size, limits)
    else:
        best, _ = fit(font_size, limits)
    context = replace(best.context, report=report)
    (frames, box, _), font_size = best.kept(context), context.font_size
    box = box.grown(margin)
    if width and box.width > context.in_units(width.points + 0.001):
        warn_of_width(box.width, width, context)
    if spec.height:
        warn_of_height(box.height, spec.height, context)
    if font_size < MIN_TEXT_PT and not (venue and venue.min_text):
        report.note(f"text of {font_size:g} pt is hard to read in print; most venues ask for 6 pt or more")
    note_hidden_thinning(frames[0], report)
    for frame in frames:
        marks = {part.id: part.mark for part in frame.frames() if part.mark}
        for collision in collisions([frame]):
            report.warn(collision.message, marks.get(collision.id))
    canvas = Group([Shape(None, box, Style("canvas", theme.background), body="trim")], comment="Background")
    alt = spec.alt or (spec.title.plain() if spec.title else "")

    def scene(frame: Frame) -> Scene:
        caption = caption_of(frames[0] if frames[0].reveal else frame)
        items = tuple(item.moved(-box.left, -box.top) for item in as_groups([*[canvas] * on_color, frame]))
        if theme.is_transparent:
            from attnfig.layout.passes.transparency import see_through

            items = see_through(items, theme)
        return Scene(items, box.width, box.height, font_size, theme.ink, alt, caption=caption)

    scenes = [*map(scene, (frames[0], *_frames(spec, *frames)))]
    if spec.frame_seconds and len(scenes) == 1:
        _say_that_nothing_plays(spec, report)
    if venue:
        from attnfig.layout.passes.venue_checks import check

        check(scenes, spec, venue, report)
    return scenes


def _frames(spec: Figure, whole: Frame, *swept: Frame) -> list[Frame]:
    if not whole.reveal:
        return [*swept]
    if swept:
        hint = "each of the two makes the frames, so keep one, or write two specs"
        raise Problem('"reveal" cannot go with "sweep"', spec.location_of("reveal"), hint)
    if len(whole.reveal) > MAX_FRAMES:
        message = f"the figure has {len(whole.reveal):,} steps; the limit is {MAX_FRAMES} frames"
        raise Problem(message, spec.location_of("reveal"), "list the groups of ids yourself")
    from attnfig.layout.passes.reveal import frames_of

    return frames_of(whole, keep_all=isinstance(spec.reveal, tuple))


def _say_that_nothing_plays(spec: Figure, report: Report) -> None:
    """Only a note where a shared style sets the key, since other figures may need it."""
    mark, kind = spec.location_of("frame_seconds"), spec.location_of("kind")
    tell = report.note if mark and kind and mark.source.name != kind.source.name else report.warn
    tell('the figure has no frames, so its "frame_seconds" changes nothing', mark, 'add "reveal" or "sweep"')
