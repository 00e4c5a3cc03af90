"""The keys of `multi-head`."""

from __future__ import annotations

from pydantic import Field

from attnfig.models.flow import Count, FlowFigure


class MultiHead(FlowFigure):
    n_heads: Count | None = Field(None, description="A number or a symbol; h by default.")
