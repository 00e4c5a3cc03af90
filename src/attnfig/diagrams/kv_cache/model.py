"""The keys of `kv-cache`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.spec.fields import OneOf, Switch, integer
from attnfig.spec.matrices import MAX_SIZE, MatrixSource, Size, TokenList, Worked

View = Literal["shapes", "numbers"]


class KvCache(Worked):
    defines_parts = frozenset({"tokens", "length", "cached", "Q", "K", "V"})

    view: OneOf[View] = Field("shapes", description="Whether the cells are empty or hold numbers.")
    tokens: TokenList | None = Field(
        None, description="All tokens so far with the new ones last, as a list or a file."
    )
    clean: Switch = Field(True, description="Whether to strip the tokenizer's markers from the tokens.")
    length: Size | None = Field(None, description="The number of positions, where nothing else tells it.")
    cached: Annotated[int, integer(0, MAX_SIZE)] | None = Field(
        None, description="How many positions are in the cache; by default all but the last."
    )
    d_head: Size | None = Field(None, description="The number of columns of Q and K.")
    Q: MatrixSource | None = Field(None, description="The queries of the new tokens, or of all.")
    K: MatrixSource | None = Field(None, description="The keys of all tokens.")
    V: MatrixSource | None = Field(None, description="The values of all tokens.")
