"""`panels`: several figures as one, lettered, in rows and columns."""

from __future__ import annotations

import copy
from itertools import product, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from attnfig.diagrams.figure import Resolved, resolve_spec
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report, Stopped, choices_hint, reporting
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.figure import finished
from attnfig.layout.fitting import apart
from attnfig.layout.panels import Panel, fewer_columns, in_grid, n_columns, within
from attnfig.models.common import Groups
from attnfig.models.extends import extended
from attnfig.models.fields import to_id
from attnfig.models.nodes import Mapping, Scalar, mark_of, merged
from attnfig.models.panels import Panels
from attnfig.scene import Box
from attnfig.text.label import Label, letters, parse_label

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale

MODEL = Panels

WHOLE_FIGURE_KEYS = ("theme", "font", "font_size", "cetz_version", "alt", "venue", "raw")
_FOLDING, _FOLDING_OF_BLOCKS = 0.5, 0.9
"""The tightness from which panels that are too wide go into fewer columns.

It is later if none holds a matrix, since blocks lose only their gaps and a matrix loses its size.
"""


class Content(NamedTuple):
    spec: Panels
    figures: dict[str, Resolved]
    scale: Scale | None
    """The one that the panels share."""
    sweeps: dict[str, list[Resolved]]
    """The frames of each panel, which are none unless it sweeps."""
    drawn: dict[tuple[str, int, float, float, float], _Drawn]
    """By panel, columns, room, tightness and flatness. All frames share it: each needs the extent of all."""
    frame: int | None = None


class _Drawn(NamedTuple):
    """A panel's finished drawing and then its frames, what it was drawn with, and the box round them all."""

    drawings: list[Drawing]
    context: Context
    box: Box


def resolve(spec: Panels, report: Report) -> Content:
    specs: dict[str, Mapping] = {}
    for position, typed in enumerate(spec.panels):
        data = Mapping(merged(spec.each, typed))
        data.mark = typed.mark
        data = _extended(data, report)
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
    return Content(spec, figures, scale, {id: figure.sweep() for id, figure in figures.items()}, {})


def _extended(panel: Mapping, report: Report) -> Mapping:
    """A panel may extend a figure that also stands alone. What that says of the page is left out."""
    data = extended(panel, report)
    # This also keeps a figure from being its own panel without end.
    if any(key in data and data[key] is not panel.get(key) for key in ("panels", "each")):
        hint = "extend the figures of its panels one by one"
        raise Problem("a panel cannot extend a figure of panels", mark_of(panel.get("extends")), hint)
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


def frames(content: Content) -> list[Content]:
    """The panels sweep together, and one with fewer frames holds its last."""
    return [content._replace(frame=frame) for frame in range(max(map(len, content.sweeps.values())))]


def _version(content: Content, id: str) -> int:
    """Which of a panel's figures is shown: 0 is the finished one, and its frames follow."""
    return 0 if content.frame is None else min(content.frame + 1, len(content.sweeps[id]))


def tables(content: Content) -> dict[str, Table]:
    return {
        f"{id}/{name}": table
        for id, figure in content.figures.items()
        for name, table in [figure, *content.sweeps[id]][_version(content, id)].tables().items()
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
    """Unless the spec sets the columns, there are fewer where a matrix is cramped or squeezing has failed."""
    spec, count = content.spec, len(content.figures)
    first, *fewer = [spec.columns] if spec.columns else fewer_columns(count, n_columns(count))
    # With fewer columns there may be room to be loose again.
    steps = dict.fromkeys((0.0, min(_FOLDING, context.tightness), context.tightness))
    for columns, tightness in [(first, context.tightness), *product(fewer, steps)]:
        inner = copy.copy(context)
        inner.tightness = tightness
        drawn = {id: _drawn(content, id, columns, inner) for id in content.figures}
        panels = [_panel(content, id, position, drawn[id], inner) for position, id in enumerate(drawn)]
        grid, width = in_grid(panels, columns, inner)
        is_cramped = any("cramped" in one.context.matrices for one in drawn.values())
        has_matrix = any(one.context.matrices for one in drawn.values())
        may_squeeze = tightness == context.tightness < (_FOLDING if has_matrix else _FOLDING_OF_BLOCKS)
        if not is_cramped and (may_squeeze or width <= context.room):
            break
    for id, one in drawn.items():
        context.paints |= {f"{id}/{part}": paint for part, paint in one.context.paints.items()}
        context.matrices += one.context.matrices
        for diagnostic in one.context.report.diagnostics:
            context.report.add(diagnostic)
    return grid._replace(order=_order(spec, panels), reveals=any(p.drawing.reveals for p in panels))


def _panel(content: Content, id: str, position: int, drawn: _Drawn, context: Context) -> Panel:
    whole = drawn.drawings[0]
    drawing = drawn.drawings[_version(content, id)]._replace(axis=whole.axis, floor=whole.floor)
    title = context.label_of(id, content.figures[id].spec.title or parse_label(""))
    return Panel(id, drawing, _caption(letters(position), title), drawn.box)


def _drawn(content: Content, id: str, columns: int, context: Context) -> _Drawn:
    key = id, columns, context.room, context.tightness, context.flatness
    if key not in content.drawn:
        versions, spec = [content.figures[id], *content.sweeps[id]], content.figures[id].spec
        with apart(context.report) as report:
            contexts = [context.for_part(spec, columns, report) for _ in versions]
            drawings = [
                finished(spec, version.draw(inner), inner, in_sweep=number > 0)
                for number, (version, inner) in enumerate(zip(versions, contexts, strict=True))
            ]
        box = Box.around(extent(drawing.items) for drawing in drawings)
        content.drawn[key] = _Drawn(drawings, contexts[0], box)
    return content.drawn[key]


def _order(spec: Panels, panels: list[Panel]) -> Groups:
    """Panel by panel under `reveal: steps`. With no `reveal` over them, their own run side by side."""
    orders = []
    for id, drawing, *_ in panels:
        if drawing.reveals and isinstance(spec.reveal, tuple):
            raise Problem(
                f'panel {id} has a "reveal" of its own, so the figure cannot list groups',
                spec.place("reveal"),
                f"name the panel's parts here instead, as {id}/PART, or write reveal: steps",
            )
        first, *rest = [within(id, group) for group in drawing.order if drawing.reveals] or [()]
        orders.append([(id, *first), *rest])
    if spec.reveal:
        return tuple(group for order in orders for group in order)
    return tuple(tuple(id for group in level for id in group) for level in zip_longest(*orders, fillvalue=()))


def _caption(letter: str, title: Label) -> Label:
    return parse_label(f"({letter}) {title.source}", title.mark)
