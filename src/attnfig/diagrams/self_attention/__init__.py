"""`self-attention`: how one input's new vector is made from all of them.

The design follows Petar Veličković's TikZ figure of self-attention.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from attnfig.diagrams.self_attention import inputs
from attnfig.diagrams.self_attention.picture import draw
from attnfig.diagrams.tables import Table
from attnfig.errors import Report
from attnfig.models.self_attention import SelfAttention

if TYPE_CHECKING:
    from attnfig.models.weighted_kinds import SelfAttentionOfData

MODEL = SelfAttention

__all__ = ["MODEL", "draw", "resolve", "tables"]


def resolve(spec: SelfAttention | SelfAttentionOfData, report: Report) -> inputs.Resolved:
    if isinstance(spec, SelfAttention):
        return inputs.resolve(spec, report)
    from attnfig.diagrams.self_attention.of_data import resolve_data

    return resolve_data(spec, report)


def tables(resolved: inputs.Resolved) -> dict[str, Table]:
    def name(row: inputs.Input) -> str:
        return row.labels["token"].plain() if "token" in row.labels else row.name

    rows = [row for row in resolved.rows if row and row.weight is not None]
    table = Table([name(resolved.focus)], [name(row) for row in rows], [[row.weight for row in rows]])
    return {"weights": table} if rows else {}
