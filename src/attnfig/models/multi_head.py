"""The keys of `multi-head`."""

from __future__ import annotations

from pydantic import Field

from attnfig.models.flow import Count, FlowFigure


class MultiHead(FlowFigure):
    n_heads: Count | None = Field(None, description="The number of heads, or a symbol; h by default.")
