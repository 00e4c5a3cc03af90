"""`steps`: attention worked through, matrix by matrix."""

from __future__ import annotations

import numpy as np

from attnfig.diagrams.steps.layer import Layer
from attnfig.diagrams.steps.plan import plan_of
from attnfig.diagrams.steps.writing import sections_of
from attnfig.diagrams.worked.content import Content, draw, tables
from attnfig.diagrams.worked.inputs import in_range
from attnfig.errors import Report
from attnfig.layout.sheet.terms import Sheet
from attnfig.models.mask import Mask
from attnfig.models.steps import Steps

MODEL = Steps

__all__ = ["MODEL", "draw", "resolve", "tables"]


def resolve(spec: Steps, report: Report) -> Content:
    plan = plan_of(spec, report)
    with in_range(spec.mark):
        layer = Layer(spec, plan)
    sections = sections_of(spec, plan, layer)
    remarks = [f"Shown: {len(plan.heads)} of {spec.n_heads} heads."] * (len(plan.heads) < spec.n_heads)
    if spec.mask:
        remarks.append(_mask_remark(spec.mask, *layer.heads[0][0].result.shape, report))
    if plan.allowed is not None and (n_blind := int(np.sum(~plan.allowed.any(axis=1)))):
        who = "One query sees no key, so its" if n_blind == 1 else f"{n_blind} queries see no key, so their"
        remarks.append(f"{who} output is zero.")
    made_up = plan.inputs.remarks() if spec.view != "shapes" else []
    # The masked scores have no table, since they are the scaled ones less the cells that the weights lack.
    matrices = [block for id, block in layer.blocks.items() if not id.startswith("masked")]
    return Content(Sheet(sections, spec.view, spec.decimals, [*remarks, *made_up]), matrices)


def _mask_remark(mask: Mask, n_queries: int, n_keys: int, report: Report) -> str:
    """Libraries differ in which query stands at which key, where they are not as many."""
    mask.note_idle_rules(n_queries, n_keys, report)
    if n_queries == n_keys or not (mask.causal or mask.window):
        return f"Mask: {mask.describe()}."
    if mask.causal and n_queries < n_keys:
        shifted = f"mask: 'k <= q + {n_keys - n_queries}'"
        report.note(
            f"there are fewer queries than keys ({n_queries} and {n_keys}), and the mask aligns their starts",
            mask.mark,
            f"if the queries are the last positions, write {shifted}, or use kind: kv-cache",
        )
    return f"Mask: {mask.describe()}, with the first query aligned to the first key."
