"""The keys of `head-sharing`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from attnfig.spec.common import Figure
from attnfig.spec.fields import FileField, integer

MAX_HEADS = 256

Heads = Annotated[int, integer(1, MAX_HEADS)]
Size = Annotated[int, integer(1, 10**6)]


class HeadSharing(Figure):
    defines_parts = frozenset({"n_heads", "n_kv_heads", "d_latent", "config"})

    n_heads: Heads | None = Field(None, description="Query heads; 8 by default.")
    n_kv_heads: Heads | None = Field(
        None, description="Key and value heads, which must divide n_heads; by default as many."
    )
    d_head: Size | None = Field(
        None, description="The size of a head. The cache is then given in numbers too."
    )
    d_latent: Size | None = Field(
        None,
        description="Draws latent attention: all that a token caches, with the RoPE key. Needs d_head.",
    )
    config: FileField | None = Field(None, description="Any Hugging Face config.json that has the counts.")
