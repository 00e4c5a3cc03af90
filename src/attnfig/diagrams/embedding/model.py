"""The keys of `embedding`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.fields import Listed, OneOf, Switch
from attnfig.spec.forms import list_of, parser
from attnfig.spec.matrices import MatrixSource, Size, TokenList, Worked
from attnfig.spec.tokens import to_token

Encoding = Literal["sinusoidal", "learned", "none"]
Part = Literal["tokens", "lookup", "positions", "batch", "unembed"]


def _sentence(value: Any) -> str | list[str]:
    sentence: str | list[str] = (
        [to_token(token) for token in value] if isinstance(value, list) else to_token(value)
    )
    if not "".join(sentence).strip():
        raise Problem("this sentence is empty")
    return sentence


class Embedding(Worked):
    to_shrink = "list the parts to draw under show, or give fewer sentences"
    defines_parts = frozenset({"sentences", "encoding", "unembed", "show", "vocabulary", "E", "P", "vector"})

    sentences: Listed[Annotated[str | list[str], parser(_sentence, "text", list_of("text"))]] = Field(
        min_length=1, max_length=256, description="The sentences, each as text or as a list of its tokens."
    )
    vocabulary: TokenList | None = Field(
        None,
        description="The tokens in the order of their ids. By default sorted, after [PAD] if one is needed.",
    )
    d_model: Size | None = Field(None, description="The number of columns of E; 4 by default.")
    E: MatrixSource | None = Field(None, description="The embedding matrix, a row for each id.")
    encoding: OneOf[Encoding] | None = Field(
        None, description="How positions are encoded; by default sinusoidal, or learned if P is given."
    )
    P: MatrixSource | None = Field(None, description="The learned encoding, with a row for each position.")
    unembed: Switch = Field(False, description="Adds the way back from a vector to probabilities.")
    vector: MatrixSource | None = Field(
        None, description="The vector to unembed; by default the last row of X."
    )
    show: Listed[OneOf[Part]] = Field([], description="The parts to draw, if not all.")
