"""Resolves each panel as a figure of its own, with the keys and the scale that they share."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from attnfig.diagrams.figure import Resolved, resolve_spec
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report, Stopped, choices_hint, reporting
from attnfig.layout.context import Context, Drawing
from attnfig.models.extends import extended
from attnfig.models.fields import to_id
from attnfig.models.nodes import Mapping, Scalar, mark_of, merged
from attnfig.models.panels import Panels
from attnfig.scene import Box
from attnfig.text.label import letters

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale
    from attnfig.diagrams.vector_field.content import Samples

WHOLE_FIGURE_KEYS = ("theme", "font", "font_size", "cetz_version", "alt", "venue", "raw")


class Content(NamedTuple):
    spec: Panels
    figures: dict[str, Resolved]
    scale: Scale | None
    """The one that the panels share."""
    key: Samples | None
    """The one that its vector fields share. They fill it as they are drawn."""
    sweeps: dict[str, list[Resolved]]
    """The frames of each panel, which are none unless it sweeps."""
    drawn: dict[tuple[str, int, float, float, float], Drawn]
    """By panel, columns, room, tightness and flatness. All frames share it: each needs the extent of all."""
    frame: int | None = None


class Drawn(NamedTuple):
    """A panel's finished drawing and then its frames, what it was drawn with, and the box round them all."""

    drawings: list[Drawing]
    context: Context
    box: Box


def resolve(spec: Panels, report: Report) -> Content:
    specs: dict[str, Mapping] = {}
    for position, typed in enumerate(spec.panels):
        data = Mapping(merged(spec.each, typed))
        data.mark = typed.mark
        data = _extended(data, spec, report)
        id = _id(data.pop("id", None), letters(position), list(specs), report)
        for key in WHOLE_FIGURE_KEYS:
            if key in data:
                hint = "move it to the top level of the spec"
                report.error(f'"{key}" is for the whole figure, not one panel', mark_of(data.key(key)), hint)
                del data[key]
        if "index_base" in spec.typed:
            data.setdefault("index_base", spec.typed["index_base"])
        specs[id] = data
    for name, edit in spec.part_edits.items():
        id, _, part = name.partition("/")
        if id in specs:
            specs[id] = merged(specs[id], Mapping(edit=Mapping({Scalar.at(part, mark_of(name)): edit})))
        else:
            report.error(f'there is no panel "{id}"', mark_of(name), choices_hint(id, specs, "panels"))
    figures = {}
    for id, data in specs.items():
        with reporting(report):
            figures[id] = resolve_spec(data, report, spec)
    if len(figures) < len(spec.panels):
        raise Stopped
    scale = _share_scale(spec, figures) if spec.share else None
    samples = _share_key(figures)
    return Content(spec, figures, scale, samples, {id: figure.sweep() for id, figure in figures.items()}, {})


def _extended(panel: Mapping, whole: Panels, report: Report) -> Mapping:
    """A panel may extend a figure that also stands alone. What that says of the page is left out."""
    data = extended(panel, report)
    # This also keeps a figure from being its own panel without end.
    if any(key in data and data[key] is not panel.get(key) for key in ("panels", "each")):
        hint = "extend the figures of its panels one by one"
        raise Problem("a panel cannot extend a figure of panels", mark_of(panel.get("extends")), hint)
    style = ("venue", "theme", "font", "font_size")
    if lost := [key for key in style if data.get(key) and key not in panel and not getattr(whole, key)]:
        message = f'a panel does not take "{lost[0]}" from what it extends'
        report.note(message, whole.mark, "extend the shared style at the top level of this spec too")
    for key in (*WHOLE_FIGURE_KEYS, "width"):
        if key not in panel:
            data.pop(key, None)
    return data


def _share_scale(spec: Panels, figures: dict[str, Resolved]) -> Scale:
    """Also gives it to the figures."""
    from attnfig.diagrams.weights.scales import shared

    scaled = {
        id: figure
        for id, figure in figures.items()
        if hasattr(figure.content, "scale") and figure.content.scale
    }
    scale = shared([figure.content.scale for figure in scaled.values()], spec.place("share"))
    for id, figure in scaled.items():
        figures[id] = figure._replace(content=figure.content._replace(scale=scale._replace(has_bar=False)))
    return scale


def _share_key(figures: dict[str, Resolved]) -> Samples | None:
    fields = {id: figure for id, figure in figures.items() if hasattr(figure.content, "shared_key")}
    if len(fields) < 2:
        return None
    key: Samples = {}
    for id, figure in fields.items():
        figures[id] = figure._replace(content=figure.content._replace(shared_key=key))
    return key


def frames(content: Content) -> list[Content]:
    """The panels sweep together, and one with fewer frames holds its last."""
    return [content._replace(frame=frame) for frame in range(max(map(len, content.sweeps.values())))]


def version(content: Content, id: str) -> int:
    """Which of a panel's figures is shown: 0 is the finished one, and its frames follow."""
    return 0 if content.frame is None else min(content.frame + 1, len(content.sweeps[id]))


def tables(content: Content) -> dict[str, Table]:
    return {
        f"{id}/{name}": table
        for id, figure in content.figures.items()
        for name, table in [figure, *content.sweeps[id]][version(content, id)].tables().items()
    }


def _id(typed: object, letter: str, taken: list[str], report: Report) -> str:
    try:
        id = letter if typed is None else to_id(typed)
    except Problem as problem:
        report.add(problem.diagnostic._replace(mark=mark_of(typed)))
        return letter
    if id in taken:
        report.error(
            f'the id "{id}" is already used', mark_of(id), f"the panels so far are {', '.join(taken)}"
        )
    return id
