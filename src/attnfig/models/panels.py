"""The keys of `panels`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.models.common import Figure
from attnfig.models.fields import TextField, choice, integer
from attnfig.models.forms import parser
from attnfig.models.nodes import Mapping

MAX_PANELS = 100


def _keys(value: Any) -> Mapping:
    if not isinstance(value, Mapping):
        raise Problem("expected a mapping of keys", hint="write {key: value}, or one key to a line")
    return value


Keys = Annotated[Mapping, parser(_keys, {"title": "a spec", "type": "object"})]
"""Kept as typed, since only a panel's own kind can tell whether they are right."""


class Panels(Figure):
    defines_parts = frozenset({"panels", "each"})

    panels: list[Keys] = Field(
        min_length=1,
        max_length=MAX_PANELS,
        description="A spec for each panel. Its title goes in its caption, after the letter.",
    )
    each: Keys | None = Field(
        None, description="Keys that all panels share. Mappings merge deeply, and a panel's own value wins."
    )
    columns: Annotated[int, integer(1, MAX_PANELS)] | None = Field(
        None,
        description="Panels in a row. By default up to four, or fewer if they would be too wide or cramped.",
    )
    share: Annotated[Literal["color_scale"], choice(Literal["color_scale"])] | None = Field(
        None, description="color_scale gives the panels one range and one color bar."
    )
    part_edits: dict[TextField, Keys] = Field({}, alias="<edit>")

    @classmethod
    def spelled_out(cls, data: Any) -> Any:
        """An edit of a panel's part is that panel's business."""
        edits = data.get("edit")
        if not isinstance(edits, Mapping):
            return data
        spec = Mapping(data)
        spec.mark = data.mark
        spec["edit"] = {
            id: edit for id, edit in edits.items() if "/" not in id or not isinstance(edit, Mapping)
        }
        spec["<edit>"] = {id: edit for id, edit in edits.items() if id not in spec["edit"]}
        return spec
