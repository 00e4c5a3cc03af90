"""`steps`: attention worked through, matrix by matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from attnfig.diagrams.steps.layer import Layer
from attnfig.diagrams.steps.model import Steps
from attnfig.diagrams.steps.plan import plan_of
from attnfig.diagrams.steps.writing import sections_of
from attnfig.diagrams.worked import Content, may_shade, worked_kind
from attnfig.diagrams.worked.inputs import in_range
from attnfig.errors import Problem, Report
from attnfig.layout.elements.sheet.terms import Sheet
from attnfig.spec.query_offset import offset_remark

if TYPE_CHECKING:
    from attnfig.spec.mask import Mask

_MOST_HEADS = 3


def resolve(spec: Steps, report: Report) -> Content:
    plan = plan_of(spec, report)
    heads = _drawn_heads(spec)
    with in_range(spec.mark):
        layer = Layer(spec, plan)
    sections = sections_of(spec, layer, heads)
    remarks = [f"Shown: {len(heads)} of {spec.n_heads} heads."] * (len(heads) < spec.n_heads)
    n_queries, n_keys = layer.heads[0][0].result.shape
    if spec.mask:
        remarks.append(_mask_remark(spec.mask, n_queries, n_keys, spec.query_offset is not None, report))
    shows_weights = spec.view == "colors" and (not spec.show or "weights" in map(str.lower, spec.show))
    if shows_weights and plan.allowed is not None and not plan.allowed.all():
        remarks.append("Masked weights are gray.")
    remarks += offset_remark(plan.offset, n_queries)
    if plan.rotation:
        pairs = ", pairing neighbors" * plan.rotation.is_adjacent
        remarks.append(f"RoPE: base {spec.base:,.13g}{pairs}, from position 0.")
        if n_queries < n_keys and spec.query_offset is None and not spec.mask:
            hint = "if the queries are the last positions, write query_offset: end"
            report.note("RoPE puts the first query at position 0", spec.location_of("encoding"), hint)
    if plan.allowed is not None and (n_blind := int(np.sum(~plan.allowed.any(axis=1)))):
        who = "One query sees no key, so its" if n_blind == 1 else f"{n_blind} queries see no key, so their"
        remarks.append(f"{who} output is zero.")
    made_up = plan.inputs.remarks() if spec.view != "shapes" else []
    # The masked scores have no table, since they are the scaled ones less the cells that the weights lack.
    matrices = [block for id, block in layer.blocks.items() if not id.startswith("masked")]
    sheet = Sheet(
        sections, spec.view, spec.decimals, [*remarks, *made_up], may_shade=may_shade(spec, plan.inputs)
    )
    return Content(sheet, matrices)


def _drawn_heads(spec: Steps) -> list[int]:
    if beyond := [head for head in spec.head if head >= spec.n_heads]:
        hint = f"count from 0 to {spec.n_heads - 1}"
        raise Problem(f"there is no head {beyond[0]}", spec.location_of("head"), hint)
    every = range(spec.n_heads)
    return list(dict.fromkeys(spec.head or (every if len(every) <= _MOST_HEADS else (0, every[-1]))))


def _mask_remark(mask: Mask, n_queries: int, n_keys: int, has_offset: bool, report: Report) -> str:
    """Libraries differ in which query stands at which key, where they are not as many."""
    mask.note_idle_rules(n_queries, n_keys, report)
    # An expression may shift q by itself, as k <= q + 3 does.
    if has_offset or n_queries == n_keys or not mask.depends_on_query or mask.expression:
        return f"Mask: {mask.describe()}."
    if n_queries < n_keys:
        fewer = f"there are fewer queries than keys ({n_queries} and {n_keys})"
        hint = "if the queries are the last positions, write query_offset: end, or use kind: kv-cache"
        report.note(f"{fewer}, and the mask aligns their starts", mask.mark, hint)
    return f"Mask: {mask.describe()}, with the first query aligned to the first key."


KIND = worked_kind(Steps, resolve)
