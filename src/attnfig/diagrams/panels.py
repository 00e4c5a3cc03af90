"""`panels`: several figures as one, lettered, in rows and columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from attnfig.diagrams.figure import Resolved, resolve_spec
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report, Stopped, choices_hint, reporting
from attnfig.layout.context import Context, Drawing
from attnfig.layout.figure import finished
from attnfig.layout.panels import Panel, in_grid, n_columns
from attnfig.models.fields import to_id
from attnfig.models.nodes import Mapping, Scalar, mark_of, merged
from attnfig.models.panels import Panels
from attnfig.text.label import Label, letters, parse_label

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale

MODEL = Panels

_WHOLE_FIGURE_KEYS = ("theme", "font", "font_size", "cetz_version", "alt")


class Content(NamedTuple):
    spec: Panels
    figures: dict[str, Resolved]
    scale: Scale | None
    """The one that the panels share."""


def resolve(spec: Panels, report: Report) -> Content:
    specs: dict[str, Mapping] = {}
    for position, typed in enumerate(spec.panels):
        data = Mapping(merged(spec.each, typed))
        data.mark = typed.mark
        id = _id(data.pop("id", None), letters(position), list(specs), report)
        for key in _WHOLE_FIGURE_KEYS:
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
            figures[id] = resolve_spec(data, report)
    if len(figures) < len(spec.panels):
        raise Stopped
    if not spec.share:
        return Content(spec, figures, None)
    from attnfig.diagrams.weights.scales import shared

    scaled = {
        id: figure
        for id, figure in figures.items()
        if hasattr(figure.content, "scale") and figure.content.scale
    }
    scale = shared([figure.content.scale for figure in scaled.values()], spec.place("share"))
    for id, figure in scaled.items():
        figures[id] = figure._replace(content=figure.content._replace(scale=scale._replace(has_bar=False)))
    return Content(spec, figures, scale)


def tables(content: Content) -> dict[str, Table]:
    return {
        f"{id}/{name}": table
        for id, figure in content.figures.items()
        for name, table in figure.tables().items()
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


def draw(content: Content, context: Context) -> Drawing:
    if content.scale is None:
        return _grid(content, context)
    from attnfig.layout.colorbar import with_shared_bar

    return with_shared_bar(lambda inner: _grid(content, inner), content.scale, context)


def _grid(content: Content, context: Context) -> Drawing:
    spec, figures, _ = content
    columns = spec.columns or n_columns(len(figures))
    panels = []
    for position, (id, figure) in enumerate(figures.items()):
        inner = context.for_part(figure.spec, columns)
        drawing = finished(figure.spec, figure.draw(inner), inner)
        context.paints |= {f"{id}/{part}": paint for part, paint in inner.paints.items()}
        title = context.label_of(id, figure.spec.title or parse_label(""))
        panels.append(Panel(id, drawing, _caption(letters(position), title)))
    return in_grid(panels, columns, context, may_fold=spec.columns is None)


def _caption(letter: str, title: Label) -> Label:
    return parse_label(f"({letter}) {title.source}", title.mark)
