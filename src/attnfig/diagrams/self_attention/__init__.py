"""`self-attention`: how one input's new vector is made from all of them.

The design follows Petar Veličković's TikZ figure of self-attention.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from attnfig.diagrams import Kind
from attnfig.diagrams.self_attention.compose import SelfAttentionElement
from attnfig.diagrams.self_attention.model import SelfAttention
from attnfig.diagrams.self_attention.resolve import Content, Input, resolve
from attnfig.diagrams.tables import Table
from attnfig.errors import Report

if TYPE_CHECKING:
    from attnfig.diagrams.self_attention.of_data import SelfAttentionOfData


def _model_with_data() -> type[SelfAttentionOfData]:
    from attnfig.diagrams.self_attention.of_data import SelfAttentionOfData

    return SelfAttentionOfData


def _resolve(spec: SelfAttention | SelfAttentionOfData, report: Report) -> Content:
    if isinstance(spec, SelfAttention):
        return resolve(spec, report)
    from attnfig.diagrams.self_attention.of_data import resolve_data

    return resolve_data(spec, report)


def tables(resolved: Content) -> dict[str, Table]:
    def name(row: Input) -> str:
        return row.labels["token"].plain() if "token" in row.labels else row.name

    rows = [row for row in resolved.rows if row and row.weight is not None]
    table = Table([name(resolved.focus)], [name(row) for row in rows], [[row.weight for row in rows]])
    return {"weights": table} if rows else {}


KIND = Kind(SelfAttention, _resolve, SelfAttentionElement, tables, model_with_data=_model_with_data)
