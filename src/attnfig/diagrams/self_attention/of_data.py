"""A self-attention figure whose tokens and weights are one row of a real model's map."""

from __future__ import annotations

import math

from pydantic import Field

from attnfig.diagrams.self_attention.model import MAX_INPUTS, Labels, SelfAttention
from attnfig.diagrams.self_attention.resolve import Content, resolve
from attnfig.diagrams.weights.heads import select
from attnfig.diagrams.weights.maps import prepare, the_focus
from attnfig.errors import Problem, Report
from attnfig.spec.fields import Decimals, Switch
from attnfig.spec.nodes import Scalar
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import Weights


class SelfAttentionOfData(Weights):
    focus: TokenChoice = Field(description="The query whose row is drawn.")
    show_values: Switch = Field(False, description="Prints each weight.")
    decimals: Decimals = Field(2, description="The decimals of a printed weight.")
    labels: Labels | None = Field(None, description="Replaces the figure's labels.")


def resolve_data(spec: SelfAttentionOfData, report: Report) -> Content:
    maps = prepare(spec, select(spec, report), report, spec.focus, "Later tokens are masked, and not drawn.")
    row = the_focus(maps, spec)
    own = maps.own_keys()[row]
    query = None if own is None else maps.keys.entries[own]
    pairs = zip(maps.keys.kept, maps.maps[0].values[row].tolist(), strict=True)
    seen = {number: weight for number, weight in pairs if not math.isnan(weight)}
    entries, weights = [maps.keys.entries[number] for number in seen], list(seen.values())
    if query is None or query not in entries:
        hint = "check crop, drop and query_offset; if this is cross-attention, use the kind lines"
        raise Problem("the focus must be one of the keys that are drawn", spec.focus.mark, hint)
    if len(entries) > MAX_INPUTS:
        message = f"there are {len(entries):,} inputs; the limit is {MAX_INPUTS}"
        raise Problem(message, spec.location_of("data"), "crop them")
    if maps.has_masked_scores or not all(0 <= weight <= 1.001 for weight in weights):
        raise Problem("these are no weights, since some lie outside 0 to 1", spec.location_of("data"))
    given = SelfAttention.model_construct(
        tokens=[Scalar.at(entry.label, None, quoted=True) for entry in entries],
        indices=[str(entry.positions[0] + 1) for entry in entries],
        focus=TokenChoice.model_construct(index=entries.index(query)),
        weights=[min(weight, 1) for weight in weights],
        show_values=spec.show_values,
        decimals=spec.decimals,
        labels=spec.labels,
    )
    resolved = resolve(given, report)
    return resolved._replace(remarks=[*maps.heading(spec.index_base), *maps.remarks, *resolved.remarks])
