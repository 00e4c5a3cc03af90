"""The keys that work on any part of any kind: marks, zooms, wires, edits, emphasis, callouts and reveal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, Steps
from attnfig.spec.common import Figure, OneByOne


def apply_annotations(spec: Figure, frame: Frame, context: Context) -> Frame:
    """Each pass is imported only if the spec asks for it, which keeps a simple build quick to start."""
    wires, groups = (
        [] if spec.makes_room else spec.wires,
        spec.reveal if isinstance(spec.reveal, tuple) else (),
    )
    if spec.marks and not spec.makes_room:
        from attnfig.layout.relations.marks import with_marks

        frame = with_marks(frame, spec.marks, context, makes_room=False)
    if context.insets:
        from attnfig.layout.relations.zooms import with_zooms

        insets = [element.layout(context) if element else None for element in context.insets]
        order = [step for one in (frame, *insets) if one for step in one.order]
        frame = replace(with_zooms(frame, [*zip(spec.zooms, insets, strict=True)], context), order=order)
    if wires:
        from attnfig.layout.relations.links import branches_of
        from attnfig.layout.relations.wires import with_wires

        frame, _ = with_wires(frame, branches_of(wires), context)
    if spec.edit or spec.emphasize or spec.callouts or groups:
        from attnfig.layout.passes.parts import Parts

        parts = Parts(frame, context)
        edits = [
            (id, name)
            for name in spec.edit
            if (name, "remove") not in context.applied
            for id in parts.ids([name])
        ]
        emphasized = parts.ids(spec.emphasize)
        groups = tuple(step for group in groups for step in _spliced(group, parts.ids(group, frame.order)))
        names = (callout.at for callout in spec.callouts)
        targets = [[end for name in at for end in parts.pointed_at(name, by_callout=True)] for at in names]
        frame = parts.frame
        if context.report.n_errors:
            return frame
        if edits:
            from attnfig.layout.passes.edits import edited

            frame = edited(frame, edits, context)
        if emphasized:
            from attnfig.layout.passes.emphasis import emphasize

            frame = emphasize(frame, emphasized, context.theme)
        if any(targets):
            from attnfig.layout.relations.callouts import with_callouts

            frame = with_callouts(frame, [*zip(spec.callouts, targets, strict=True)], context)
    if context.styles_in_use and spec.show_legend and not context.is_nested:
        from attnfig.layout.guides.styles import with_style_legend

        frame = with_style_legend(frame, spec.legend_side, context)
    return replace(frame, reveal=_steps(spec, groups, frame) if spec.reveal or context.figures else ())


def _spliced(group: tuple[str, ...], ids: list[str]) -> list[tuple[str, ...]]:
    return [(id,) for id in ids] if isinstance(group, OneByOne) else [tuple(ids)]


def _steps(spec: Figure, groups: Steps, frame: Frame) -> Steps:
    """Nested figures run their own steps in their turn or, if this one has no `reveal`, side by side."""
    nested = {inner.id or "": inner.reveal for inner in _nested(frame) if inner.reveal}
    if nested and groups:
        id = next(iter(nested))
        hint = f"name its parts here instead, as {id}/PART, or write reveal: steps"
        raise Problem(
            f'the figure "{id}" has a "reveal" of its own, so this one cannot list groups',
            spec.location_of("reveal"),
            hint,
        )

    def with_own_steps(group: Iterable[str]) -> Iterator[list[str]]:
        for level in zip_longest([group], *(nested.get(id, ()) for id in group), fillvalue=()):
            yield [id for ids in level for id in ids]

    order = groups or (frame.order if spec.reveal else [[*nested]] * bool(nested))
    return [step for group in order for step in with_own_steps(group)]


def _nested(frame: Frame) -> Iterator[Frame]:
    for item in frame.items:
        if isinstance(item, Frame):
            yield from [item] if item.is_nested else _nested(item)
