"""The edits of a flow's items: `before`, `after`, `remove`, `subtitle`, `role`, and a group's look."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from attnfig.diagrams.flow.names import by_id, named
from attnfig.errors import Report, choices_hint
from attnfig.spec.items import ONLY_ON, Item, check_side_input
from attnfig.spec.nodes import mark_of
from attnfig.text.label import parse_label

if TYPE_CHECKING:
    from attnfig.spec.flow_edit import FlowEdit


def edited(
    root: Item, edits: Mapping[str, FlowEdit], wires: Collection[str], report: Report
) -> tuple[Item, set[str]]:
    """Edits apply in order, so one may name what an earlier one added. Also gives every id ever in use."""
    ids = by_id(root)
    for id, edit in edits.items():
        asked = [key for key in ("before", "after", "remove", "subtitle") if getattr(edit, key)]
        if id.partition(".")[0] not in (*ids, *wires):
            report.error(f'there is no id "{id}"', mark_of(id), choices_hint(id, ids, "ids"))
            continue
        form = ids[id].sort if id in ids else "wire" if id in wires else "cell"
        for key in (key for key in asked if form not in ONLY_ON.get(key, [form] * (id in ids))):
            report.warn(
                f'"{id}" is a {form}, so its "{key}" changes nothing',
                edit.location_of(key),
                "edit an item in it",
            )
        if id in ids and (idle := _without_effect(ids[id], edit, root)):
            report.warn(f'"{id}" {idle[1]}, so its "{idle[0]}" changes nothing', edit.location_of(idle[0]))
        for key in edit.looks() if id in ids else ():
            if form not in ONLY_ON[key] and form not in ("row", "residual", "figure"):
                report.warn(f'"{id}" is a {form}, so its "{key}" changes nothing', edit.location_of(key))
        if id in ids and (asked or ids[id].children):
            root = root.with_children(lambda child, id=id, edit=edit: _apply(child, id, edit))  # type: ignore[misc]
            root = named(root, report)
            ids |= by_id(root)
    return root, {*ids}


def _without_effect(item: Item, edit: FlowEdit, root: Item) -> tuple[str, str] | None:
    """A key that items of this form take but this one cannot, and the reason."""
    if edit.role and item.text is not None and not (edit.label or item.text).lines:
        return "role", "has no text to color"
    is_plain_add = item.op == "add" and not (item.side_input or item.shape or item.subtitle or item.looks())
    if edit.remove and is_plain_add and any(one.join is item for one in root.walk()):
        return "remove", "is the plain add that every residual ends in"
    return None


def _apply(item: Item, id: str, edit: FlowEdit) -> list[Item]:
    """What stands in the item's place. A group that is left empty goes too."""
    if item.id == id:
        return [*edit.before, *([] if edit.remove else [_restyled(item, edit)]), *edit.after]
    update: dict[str, object] = {}
    following: list[Item] = []
    if item.children:
        item = item.with_children(lambda child: _apply(child, id, edit))
        if item.join and item.join.id == id:
            # A join has no siblings: what comes before it ends the residual; what comes after follows it.
            update["residual"], following = item.children + edit.before, edit.after
            update["join"] = None if edit.remove else _restyled(item.join, edit)
        elif item.join:
            update["join"] = _apply(item.join, id, edit)[0]
        if all(child.ellipsis for child in item.children):
            return []
    if item.side_input:
        parts = [leaf for part in _apply(item.side_input, id, edit) for leaf in part.in_order()]
        if parts != item.side_input.in_order():
            shape = item.side_input.shape if item.side_input.stack else None
            stack = Item.model_construct(stack=parts, side=item.side_input.side, shape=shape)
            update["side_input"] = stack if parts else None
            check_side_input(parts)
    return [item.model_copy(update=update), *following]


def _restyled(item: Item, edit: FlowEdit) -> Item:
    """A label or a look gives a group its frame or its name. The look itself is taken as it is drawn."""
    if item.sort not in ONLY_ON["title"]:
        keys = {"subtitle": edit.subtitle, "label": edit.label if item.children else None}
        return item.model_copy(
            update={key: value for key, value in keys.items() if value and item.sort in ONLY_ON[key]}
        )
    is_framed = (edit.label and not item.label) or edit.looks().keys() - {"faded"}
    return item.model_copy(update={"title": item.title or parse_label("")}) if is_framed else item
