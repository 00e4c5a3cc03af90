"""The keys of `head-sharing`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from attnfig.spec.common import Figure
from attnfig.spec.fields import FileField, integer

MAX_HEADS = 256

Heads = Annotated[int, integer(1, MAX_HEADS)]


class HeadSharing(Figure):
    defines_parts = frozenset({"n_heads", "n_kv_heads", "config"})

    n_heads: Heads | None = Field(None, description="Query heads; 8 by default.")
    n_kv_heads: Heads | None = Field(
        None, description="Key and value heads, which must divide n_heads; by default as many."
    )
    config: FileField | None = Field(None, description="A Hugging Face config.json to read the counts from.")
