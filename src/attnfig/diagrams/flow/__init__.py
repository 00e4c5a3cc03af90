"""`flow`: any block diagram. Resolving applies the edits, names every item and checks the wires."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from attnfig.diagrams import Kind
from attnfig.diagrams.flow.edits import edited
from attnfig.diagrams.flow.implied import completed
from attnfig.diagrams.flow.model import Flow, FlowFigure, check_size
from attnfig.diagrams.flow.names import by_id, named, wire_ends
from attnfig.errors import Report
from attnfig.layout.elements.flow.diagram import FlowElement
from attnfig.layout.relations.links import links_of
from attnfig.spec.common import Wire
from attnfig.spec.items import Item
from attnfig.spec.nesting import inner_spec
from attnfig.spec.nodes import Mapping, mark_of
from attnfig.spec.validation import validate


class Content(NamedTuple):
    element: FlowElement
    figures: dict[str, Mapping]


def resolve(spec: FlowFigure, stack: list[Item], wires: list[Wire], report: Report) -> Content:
    root, known = edited(named(Item.model_construct(stack=stack), report), spec.edit, report)
    check_size(sum(not item.children for item in root.walk()), spec.mark)
    root = named(completed(root, {wire.source for wire in wires}), report, groups=True)
    items = by_id(root)
    gone = known - items.keys()
    for id, edit in spec.edit.items():
        if id in gone and (edit.label or edit.fill or edit.nudge):
            report.warn(f'"{id}" is removed, so the rest of its edit changes nothing', mark_of(id))
    links = links_of(wires, lambda name, leaving: wire_ends(name, leaving, items, gone, report))
    figures = {id: inner_spec(item.figure, spec, report) for id, item in items.items() if item.figure}
    removed = [id for id in spec.edit if "." not in id and id not in items]
    return Content(FlowElement(root, links, spec.direction, removed), figures)


KIND = Kind(
    Flow,
    lambda spec, report: resolve(spec, spec.stack, spec.wires, report),
    lambda content: content.element,
    figures=lambda content: content.figures,
    expand=lambda spec, keys, figures: keys,
)


def preset(model: type[FlowFigure], rewrite: Callable[[Any], dict[str, Any]]) -> Kind:
    """A kind that is a rewrite into the `stack` and `wires` of a flow."""

    def resolve_preset(spec: FlowFigure, report: Report) -> Content:
        flow = validate(Flow, Mapping(kind="flow", **rewrite(spec)), report)
        return resolve(spec, flow.stack, [*flow.wires, *spec.wires], report)

    def expand(spec: FlowFigure, keys: dict[str, Any], figures: dict[str, Any]) -> dict[str, Any]:
        shared, flow = {key: keys[key] for key in keys if key in FlowFigure.keys()}, rewrite(spec)  # noqa: SIM118
        if wires := [*flow.pop("wires", ()), *shared.pop("wires", ())]:
            flow["wires"] = wires
        # What changes the flow reads best after it.
        last = {key: shared.pop(key) for key in ("edit", "emphasize", "callouts", "reveal") if key in shared}
        return {"kind": "flow"} | shared | {"kind": "flow"} | flow | last

    return KIND._replace(model=model, resolve=resolve_preset, expand=expand)
