"""A whole figure as an element: what its kind composed, its guides, and the keys that work in any kind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from attnfig.layout.context import Context, Element
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides import with_guides
from attnfig.layout.look import named_styles
from attnfig.layout.paragraph import SLACK
from attnfig.layout.passes.annotations import apply_annotations
from attnfig.layout.passes.fitting import (
    MARGIN,
    Attempt,
    fill_height,
    in_width,
    scratch_report,
    warn_of_height,
    warn_of_width,
)
from attnfig.scene import Box, Point
from attnfig.spec.common import Figure
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale

_TITLE_GAP = 8.0


class FigureElement(NamedTuple):
    spec: Figure
    bodies: Sequence[Element]
    """The finished figure, and then each frame of its own sweep."""
    figures: Mapping[str, FigureElement]
    """Those nested in it, which its body finds in the context."""
    scale: Scale | None
    """The one that it can share with other panels."""
    shares_legend: bool
    insets: Sequence[Element | None]

    @property
    def n_frames(self) -> int:
        """Figures sweep together, and one with fewer frames holds its last."""
        return max(len(one.bodies) - 1 for one in self.descendants())

    def descendants(self) -> Iterator[FigureElement]:
        yield self
        for figure in self.figures.values():
            yield from figure.descendants()

    def layout(self, context: Context) -> Frame:
        """Remembered, so that no figure is laid out twice for the same room."""
        key = (
            id(self),
            context.room,
            context.tightness,
            context.flatness,
            context.sweep_frame,
            context.least_pitch,
            context.matrix_height,
        )
        if key not in context.laid_out:
            singles_out = context.singles_out or bool(self.spec.reveal or self.spec.emphasize)
            own = replace(
                context, edits=self.spec.edit, applied=set(), figures=self.figures, singles_out=singles_out
            )
            if "show_small_print" in self.spec.model_fields_set:
                own = replace(own, show_small_print=self.spec.show_small_print)
            if "show_legend" in self.spec.model_fields_set:
                own = replace(own, show_legend=self.spec.show_legend)
            with scratch_report(own) as own:
                styles = named_styles(self.spec.styles, context.styles, own.report)
                own = replace(own, styles=styles, insets=self.insets)
                body = self.bodies[min(context.sweep_frame, len(self.bodies) - 1)].layout(own)
                context.laid_out[key] = apply_annotations(self.spec, with_guides(body, own), own), own.report
        frame, report = context.laid_out[key]
        for diagnostic in report.diagnostics:
            context.report.add(diagnostic)
        return frame

    def attempt(self, context: Context, title: Label | None = None, margin: float = 0) -> Attempt:
        """With its matrices as high as fills its own `height`, less a margin above and below."""
        if self.spec.height is None:
            return self._attempt(context, title)
        height = context.in_units(self.spec.height.points) - 2 * margin
        return fill_height(lambda one: self._attempt(one, title), context, height)

    def _attempt(self, context: Context, title: Label | None) -> Attempt:
        """All frames of a sweep, on one box and under one title."""
        context = replace(context, mentions=f"{context.mentions} {self.spec.mentions}")
        with scratch_report(context) as context:
            frames = [self.layout(replace(context, sweep_frame=n)) for n in range(self.n_frames + 1)]
            box = extent(frames)
            if title and title.lines:
                heading = _heading(title, box, frames[0].axis, context)
                frames, box = [frame.plus(heading) for frame in frames], Box.around([box, extent([heading])])
        return Attempt(frames, box, context)

    def nested(self, context: Context, title: Label | None = None, is_panel: bool = False) -> Attempt:
        """As a part of another figure, in the context's room or its own `width` if that is less."""
        context = replace(context, stands_alone=False, is_nested=True, is_panel=is_panel)
        best = self._in_own_width(context, title)
        if self.spec.height:
            warn_of_height(best.box.height, self.spec.height, best.context)
        return best

    def _in_own_width(self, context: Context, title: Label | None) -> Attempt:
        if (width := self.spec.width) is None:
            return self.attempt(context, title)
        own = context.in_units(width.points)
        best = in_width(
            lambda one: self.attempt(one, title), replace(context, room=min(context.room, own)), own
        )
        if best.box.width > own + 0.001:
            warn_of_width(best.box.width + 2 * MARGIN, width, best.context)
        return best


def current_frame(attempt: Attempt, id: str, context: Context) -> Frame:
    """A nested figure as it is in the sweep's current frame, on the finished figure's axis and floor."""
    finished, frame = attempt.frames[0], attempt.frames[min(context.sweep_frame, len(attempt.frames) - 1)]
    axis = attempt.box.center.x if finished.axis is None else finished.axis
    return replace(
        frame.nested_as(id), axis=axis, floor=attempt.box.bottom if finished.floor is None else finished.floor
    )


def _heading(title: Label, box: Box, axis: float | None, context: Context) -> Frame:
    """Over the main path, which callouts and side labels may have pushed out of the middle."""
    paragraph = context.paragraph(
        title.bolded(), min(context.room / SLACK - 1, max(box.width, 180)), context.title
    )
    top = Point(box.center.x if axis is None else box.center_within(axis, paragraph.width), box.top)
    text = paragraph.beside(Box.through(top), Point(0, -1), context.v_gap(_TITLE_GAP, 4), context.theme.ink)
    return Frame([text], comment="Title")
