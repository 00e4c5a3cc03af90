"""Draws the panels, in as many columns as there is room for."""

from __future__ import annotations

import copy
from itertools import product, zip_longest

from attnfig.diagrams.panels.content import Content, Drawn, version
from attnfig.errors import Problem
from attnfig.layout.context import Context, Drawing, extent
from attnfig.layout.figure import finished
from attnfig.layout.fitting import apart
from attnfig.layout.panels import Panel, fewer_columns, in_grid, n_columns, within
from attnfig.models.common import Groups
from attnfig.models.panels import Panels
from attnfig.scene import Box
from attnfig.text.label import Label, letters, parse_label

_FOLDING, _FOLDING_OF_BLOCKS = 0.5, 0.9
"""The tightness from which panels that are too wide go into fewer columns.

It is later if none holds a matrix, since blocks lose only their gaps and a matrix loses its size.
"""


def draw(content: Content, context: Context) -> Drawing:
    drawing = _grid_and_bar(content, context)
    if content.key is None:
        return drawing
    from attnfig.diagrams.vector_field.key import with_shared_key

    return with_shared_key(drawing, content.key, context)


def _grid_and_bar(content: Content, context: Context) -> Drawing:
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


def _panel(content: Content, id: str, position: int, drawn: Drawn, context: Context) -> Panel:
    whole = drawn.drawings[0]
    drawing = drawn.drawings[version(content, id)]._replace(axis=whole.axis, floor=whole.floor)
    title = context.label_of(id, content.figures[id].spec.title or parse_label(""))
    return Panel(id, drawing, _caption(letters(position), title), drawn.box)


def _drawn(content: Content, id: str, columns: int, context: Context) -> Drawn:
    key = id, columns, context.room, context.tightness, context.flatness
    if key not in content.drawn:
        versions, spec = [content.figures[id], *content.sweeps[id]], content.figures[id].spec
        with apart(context.report) as report:
            contexts = [context.for_part(spec, columns, report) for _ in versions]
            drawings = [
                finished(spec, figure.draw(inner), inner, in_sweep=number > 0)
                for number, (figure, inner) in enumerate(zip(versions, contexts, strict=True))
            ]
        box = Box.around(extent(drawing.items) for drawing in drawings)
        content.drawn[key] = Drawn(drawings, contexts[0], box)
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
