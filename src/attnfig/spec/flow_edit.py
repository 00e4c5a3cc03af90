"""What an edit can do in a flow, besides what it can do in any figure."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.fields import LabelField, Listed, Switch
from attnfig.spec.items import Item
from attnfig.spec.looks import Edit

Items = Listed[Item]


class FlowEdit(Edit):
    subtitle: LabelField | None = Field(None, description="Replaces the item's subtitle; '' clears it.")
    before: Items = Field([], description="An item, or a list of them, to put before it.")
    after: Items = Field([], description="An item, or a list of them, to put after it.")
    remove: Switch = Field(False, description="Takes it out, with its extra wires and any group left empty.")
