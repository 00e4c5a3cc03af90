"""The keys of `mask`."""

from __future__ import annotations

from pydantic import Field

from attnfig.spec.cells import Regions
from attnfig.spec.fields import Switch
from attnfig.spec.marks import CellChoices, Spans
from attnfig.spec.mask_key import MASK_RULES, MaskField
from attnfig.spec.positions import OverPositions, SideLength
from attnfig.spec.query_offset import QueryOffset


class MaskFigure(OverPositions):
    defines_parts = frozenset(
        {"length", "tokens", "mask", "highlight", "spans", "n_queries", "query_offset", MASK_RULES}
    )

    mask: MaskField
    n_queries: SideLength | None = Field(
        None, description="The number of rows. By default they run from query_offset to the last position."
    )
    query_offset: QueryOffset = None
    show_ticks: Switch = Field(True, description="The numbers and titles of the axes. Tokens always stay.")
    show_legend: Switch = Field(True, description="The key under the cells, which also counts them.")
    regions: Regions = Field(
        [], description="Looks for the allowed cells that meet an expression. A later one wins."
    )
    highlight: CellChoices = Field([], description="Cells, rows or columns to outline.")
    spans: Spans = Field([], description="Brackets along an axis.")
