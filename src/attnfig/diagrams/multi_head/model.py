"""The keys of `multi-head`."""

from __future__ import annotations

from pydantic import Field

from attnfig.diagrams.flow.model import FlowFigure
from attnfig.spec.item_values import Count


class MultiHead(FlowFigure):
    n_heads: Count | None = Field(None, description="The number of heads, or a symbol; h by default.")
