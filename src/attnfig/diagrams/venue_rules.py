"""A venue's rules for figures."""

from __future__ import annotations

from collections.abc import Collection

from attnfig.errors import Report
from attnfig.models.common import Figure


def advise(spec: Figure, engine: str, formats: Collection[str], report: Report) -> None:
    """The rules that depend on how the figure is compiled."""
