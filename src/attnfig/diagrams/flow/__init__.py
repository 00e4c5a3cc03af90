"""`flow`: any block diagram. Resolving applies the edits, names every item and checks the wires."""

from __future__ import annotations

from typing import Any, NamedTuple

from attnfig.diagrams.flow.edits import edited
from attnfig.diagrams.flow.implied import completed
from attnfig.diagrams.flow.names import by_id, links_of, named
from attnfig.errors import Report
from attnfig.layout.context import Context, Drawing
from attnfig.layout.flow.diagram import draw_flow
from attnfig.layout.flow.reserve import Link
from attnfig.models.flow import DirectionName, Flow, FlowFigure, Item, check_size
from attnfig.models.nodes import Mapping
from attnfig.models.validation import validate

MODEL = Flow


class Resolved(NamedTuple):
    root: Item
    links: list[Link]
    direction: DirectionName


def resolve(spec: Flow, report: Report) -> Resolved:
    root = named(Item.model_construct(stack=spec.stack), report)
    before = by_id(root)
    root = edited(root, spec.edit, report)
    check_size(sum(not item.children for item in root.walk()), spec.mark)
    root = named(completed(root, {wire.source for wire in spec.wires}), report, groups=True)
    items = by_id(root)
    return Resolved(root, links_of(spec.wires, items, before.keys() - items.keys(), report), spec.direction)


def resolve_preset(spec: FlowFigure, keys: dict[str, Any], report: Report) -> Resolved:
    """`keys` are the `stack` and `wires` that the preset stands for."""
    flow = validate(Flow, Mapping(kind="flow", **keys), report)
    return resolve(flow.model_copy(update={"direction": spec.direction, "edit": spec.edit}), report)


def draw(resolved: Resolved, context: Context) -> Drawing:
    return draw_flow(resolved.root, resolved.links, resolved.direction, context)
