"""`flow`: any block diagram. Resolving applies the edits, names every item and checks the wires."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from attnfig.diagrams import Kind
from attnfig.diagrams.flow.edits import edited
from attnfig.diagrams.flow.implied import as_inset, completed, with_labeled_arrows, with_shapes_on_wires
from attnfig.diagrams.flow.model import Flow, FlowFigure, check_size
from attnfig.diagrams.flow.names import by_id, named, wire_ends, without_edge
from attnfig.diagrams.flow.skips import note_unfed_skips, unfed_residuals, with_skips_aside
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report
from attnfig.layout.elements.flow.diagram import FlowElement
from attnfig.layout.passes.parts import End
from attnfig.layout.relations.links import branches_of
from attnfig.scene import Side
from attnfig.spec.common import Figure
from attnfig.spec.items import Item
from attnfig.spec.nesting import inner_spec
from attnfig.spec.nodes import Mapping, mark_of
from attnfig.spec.validation import validate

if TYPE_CHECKING:
    from attnfig.spec.relations import Wire


class Content(NamedTuple):
    element: FlowElement
    figures: dict[str, Mapping]
    tables: dict[str, Table] | None = None


def resolve(spec: FlowFigure, flow: Flow, wires: list[Wire], report: Report) -> Content:
    """`flow` is the spec itself, or what a preset stands for."""
    # The items of zooms are named last, so that a zoom renumbers no id.
    root = named(flow.body, report)
    zoomed = _insets(spec, _without_zooms(root, spec) if spec.zooms else root, report)
    whole = Item.model_construct(grid=[[root, *zoomed]])
    whole, known = edited(whole, spec.edit, [wire.id for wire in wires if wire.id], report)
    check_size(sum(not item.children for item in whole.walk()), spec.mark)
    sources = {without_edge(name) for wire in wires for name in (*wire.source, *wire.via)}
    body, *others = (whole.grid or [[]])[0]
    if body is None:
        raise Problem("the edits remove everything", spec.location_of("edit"))
    body = with_skips_aside(body, branches_of(wires), spec.direction in ("left", "right"))
    places: list[Item | None] = [completed(body, sources, is_wired=flow.wired)]
    for item, side in zip(others, _sides(spec), strict=True):
        places.append(item and as_inset(item, side, sources, flow.wired))
    for number, item in enumerate(places):
        rest = [other for other in places if other and other is not item]
        places[number] = item and named(item, report, groups=True, others=rest)
    items = by_id(*filter(None, places))
    gone = known - items.keys()
    for id, edit in spec.edit.items():
        if id in gone and (edit.label or edit.looks() or edit.nudge):
            report.warn(f'"{id}" is removed, so the rest of its edit changes nothing', mark_of(id))
    for id in (wire.id for wire in wires if wire.id in items):
        report.error(f'the id "{id}" is already used', mark_of(id), "give the wire another")
    unfed = [pair for item in places if item and wires for pair in unfed_residuals(item)]
    # A wire enters a residual before its skip branches off.
    entries = items | {residual.id: start for start, residual in unfed if residual.id in items}
    branches = branches_of(
        wires,
        lambda name, leaving, wire: wire_ends(
            name, leaving, wire, items if leaving else entries, gone, report
        ),
    )
    note_unfed_skips(unfed, branches, report)
    insets = iter(places[1:])
    zooms = [
        zoom.model_copy(update={"to": next(insets)}) if isinstance(zoom.to, Item) else zoom
        for zoom in spec.zooms
    ]
    zooms = [zoom for zoom in zooms if zoom.to and End(zoom.at).item not in gone]
    marks = [mark for mark in spec.marks if not any(End(name).item in gone for name in mark.at)]
    removed = [
        id for id in spec.edit if "." not in id and id not in items and id not in (wire.id for wire in wires)
    ]
    body, branches = with_shapes_on_wires(*with_labeled_arrows(places[0] or root, branches))
    return Content(
        FlowElement(body, spec.direction, branches, marks, zooms, removed),
        _figures(items, spec, report),
    )


def _without_zooms(root: Item, spec: FlowFigure) -> Item:
    """With the ids that edits and residuals add later, which the items of zooms have to leave free."""
    scratch = Report()
    whole, _ = edited(Item.model_construct(grid=[[root]]), spec.edit, [], scratch)
    return named(completed(whole, ()), scratch)


def _insets(spec: Figure, root: Item | None, report: Report) -> list[Item]:
    found = [root] if root else []
    for item in (zoom.to for zoom in spec.zooms if isinstance(zoom.to, Item)):
        found.append(named(item, report, others=found))
    return found[bool(root) :]


def _sides(spec: Figure) -> list[Side]:
    return [zoom.side or "right" for zoom in spec.zooms if isinstance(zoom.to, Item)]


def _figures(items: dict[str, Item], spec: Figure, report: Report) -> dict[str, Mapping]:
    return {id: inner_spec(item.figure, spec, report) for id, item in items.items() if item.figure}


def resolve_insets(spec: Figure, report: Report) -> tuple[list[FlowElement | None], dict[str, Mapping]]:
    """For a kind that is no flow: the item of each zoom that has one, and the figures in those."""
    items: list[Item] = []
    for item, side in zip(_insets(spec, None, report), _sides(spec), strict=True):
        items.append(named(as_inset(item, side, ()), report, groups=True, others=items))
    elements = map(FlowElement, items)
    insets = [next(elements) if isinstance(zoom.to, Item) else None for zoom in spec.zooms]
    return insets, _figures(by_id(*items), spec, report)


KIND = Kind(
    Flow,
    lambda spec, report: resolve(spec, spec, spec.wires, report),
    lambda content: content.element,
    tables=lambda content: content.tables or {},
    figures=lambda content: content.figures,
    expand=lambda spec, keys, figures: keys,
)


class Rewritten(NamedTuple):
    keys: dict[str, Any]
    """Of a flow: its body, and any wires, zooms and marks."""
    tables: dict[str, Table] | None = None
    remarks: Sequence[str] = ()
    """For the caption. If they are to be drawn, the keys see to that."""


def preset(model: type[FlowFigure], rewrite: Callable[[Any, Report], Rewritten]) -> Kind:
    """A kind that is a rewrite into a flow. The spec's own wires, zooms and marks come after the flow's."""

    def resolve_preset(spec: FlowFigure, report: Report) -> Content:
        keys, tables, remarks = rewrite(spec, report)
        flow = validate(Flow, Mapping(kind="flow", **keys), report)
        spec = spec.model_copy(update={"zooms": flow.zooms + spec.zooms, "marks": flow.marks + spec.marks})
        content = resolve(spec, flow, [*flow.wires, *spec.wires], report)
        return content._replace(element=content.element._replace(remarks=remarks), tables=tables)

    def expand(spec: FlowFigure, keys: dict[str, Any], figures: dict[str, Any]) -> dict[str, Any]:
        shared = {key: keys[key] for key in keys if key in FlowFigure.keys()}  # noqa: SIM118
        flow = rewrite(spec, Report()).keys
        for key in ("wires", "zooms", "marks"):
            if entries := [*flow.pop(key, ()), *shared.pop(key, ())]:
                flow[key] = entries
        # What changes the flow reads best after it.
        last = {key: shared.pop(key) for key in ("edit", "emphasize", "callouts", "reveal") if key in shared}
        return {"kind": "flow"} | shared | {"kind": "flow"} | flow | last

    return KIND._replace(model=model, resolve=resolve_preset, expand=expand)
