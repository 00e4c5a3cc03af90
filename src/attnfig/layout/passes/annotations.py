"""The keys that work on any part of any kind: `edit`, `wires`, `emphasize`, `callouts` and `reveal`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from attnfig.errors import Problem
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, Steps
from attnfig.spec.common import Figure


def apply_annotations(spec: Figure, frame: Frame, context: Context) -> Frame:
    """Each pass is imported only if the spec asks for it, which keeps a simple build quick to start."""
    wires, groups = spec.unrouted_wires(), spec.reveal if isinstance(spec.reveal, tuple) else ()
    if spec.edit or wires or spec.emphasize or spec.callouts or groups:
        from attnfig.layout.passes.parts import Parts

        parts = Parts(frame, context)
        edits = [
            (id, name)
            for name in spec.edit
            if (name, "remove") not in context.applied
            for id in parts.ids([name])
        ]
        emphasized, groups = (
            parts.ids(spec.emphasize),
            tuple(tuple(parts.ids(group, frame.order)) for group in groups),
        )
        targets = [
            [end for name in callout.at for end in parts.pointed_at(name)] for callout in spec.callouts
        ]
        if wires:
            from attnfig.layout.relations.links import links_of, resolved

            links = resolved(links_of(wires), parts)
        frame = parts.frame
        if context.report.n_errors:
            return frame
        if edits:
            from attnfig.layout.passes.edits import edited

            frame = edited(frame, edits, context)
        if wires:
            from attnfig.layout.relations.wires import Wirer

            frame = frame.plus(Wirer(frame, context).drawn(links))
        if emphasized:
            from attnfig.layout.passes.emphasis import emphasize

            frame = emphasize(frame, emphasized, context.theme)
        if any(targets):
            from attnfig.layout.relations.callouts import with_callouts

            frame = with_callouts(frame, [*zip(spec.callouts, targets, strict=True)], context)
    return replace(frame, reveal=_steps(spec, groups, frame) if spec.reveal or context.figures else ())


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
