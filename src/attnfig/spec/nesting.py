"""What holds for a figure inside another, be it a panel or an item of a flow."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from attnfig.errors import Problem, Report
from attnfig.spec.common import Figure
from attnfig.spec.extends import extended
from attnfig.spec.fields import TextField
from attnfig.spec.forms import parser
from attnfig.spec.nodes import Mapping, in_place_of, mark_of

WHOLE_FIGURE_KEYS = ("theme", "font", "font_size", "cetz_version", "alt", "venue", "raw", "frame_seconds")


def _keys(value: Any) -> Mapping:
    if not isinstance(value, Mapping):
        raise Problem("expected a mapping of keys", hint="write {key: value}, or one key to a line")
    return value


Keys = Annotated[Mapping, parser(_keys, {"title": "a spec", "type": "object"})]
"""Kept as typed, since only a figure's own kind can tell whether they are right."""


class Container(Figure):
    """A kind that can hold other figures."""

    inner_edits: dict[TextField, Keys] = Field({}, alias="<edit>")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Sets aside the edits of `ID/PART`, which only the kind of `ID` can check."""
        if not isinstance(edits := data.get("edit"), Mapping):
            return data
        inner = {id: edit for id, edit in edits.items() if "/" in id and isinstance(edit, Mapping)}
        own = {id: edit for id, edit in edits.items() if id not in inner}
        return in_place_of(data, {**data, "edit": own, "<edit>": inner})


def inner_spec(keys: Mapping, whole: Figure, report: Report) -> Mapping:
    """It may extend a figure that also stands alone. What that says of the page is left out."""
    data = in_place_of(keys, extended(keys, report))
    style = ("venue", "theme", "font", "font_size")
    if lost := [key for key in style if data.get(key) and key not in keys and not getattr(whole, key)]:
        message = f'a figure inside another does not take "{lost[0]}" from what it extends'
        report.note(message, whole.mark, "extend the shared style at the top level of this spec too")
    for key in (key for key in WHOLE_FIGURE_KEYS if key in keys and key in data):
        hint = "move it to the top level of the spec"
        report.error(f'"{key}" is for the whole figure, not one inside it', mark_of(data.key(key)), hint)
    for key in (*WHOLE_FIGURE_KEYS, *({"width", "height"} - keys.keys())):
        data.pop(key, None)
    if "index_base" in whole.as_written:
        data.setdefault("index_base", whole.as_written["index_base"])
    return data
