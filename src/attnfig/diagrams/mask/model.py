"""The keys of `mask`."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.fields import Switch
from attnfig.spec.marks import CellChoices, Spans
from attnfig.spec.mask import RULE_KEYS, MaskField
from attnfig.spec.positions import OverPositions
from attnfig.spec.query_offset import QueryOffset, query_offset_field


class MaskFigure(OverPositions):
    defines_parts = frozenset({"length", "tokens", "mask", "highlight", "spans", "query_offset", *RULE_KEYS})

    mask: MaskField = Field(
        description="Which keys a query sees: causal, an expression in q and k, or rules."
    )
    query_offset: QueryOffset | None = query_offset_field()
    show_legend: Switch = Field(True, description="The key under the cells, which also counts them.")
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")
