"""Settles the spec and the id of each panel."""

from __future__ import annotations

from typing import Any, NamedTuple

from attnfig.diagrams.panels.model import Panels
from attnfig.errors import Problem, Report
from attnfig.spec.fields import to_id
from attnfig.spec.nesting import inner_spec
from attnfig.spec.nodes import Mapping, in_place_of, mark_of, merged
from attnfig.text.label import letters


class Content(NamedTuple):
    spec: Panels
    figures: dict[str, Mapping]


def resolve(spec: Panels, report: Report) -> Content:
    figures: dict[str, Mapping] = {}
    for position, keys in enumerate(spec.panels):
        data = inner_spec(in_place_of(keys, merged(spec.each, keys)), spec, report)
        figures[_id(data.pop("id", None), letters(position), list(figures), report)] = data
    return Content(spec, figures)


def expand(spec: Panels, keys: dict[str, Any], figures: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in keys.items() if key != "each"}
    return own | {"panels": [{"id": id, **panel} for id, panel in figures.items()]}


def _id(typed: object, letter: str, taken: list[str], report: Report) -> str:
    try:
        id = letter if typed is None else to_id(typed)
    except Problem as problem:
        report.add(problem.diagnostic._replace(mark=mark_of(typed)))
        return letter
    if id in taken:
        hint = f"the panels so far are {', '.join(taken)}"
        report.error(f'the id "{id}" is already used', mark_of(id), hint)
    return id
