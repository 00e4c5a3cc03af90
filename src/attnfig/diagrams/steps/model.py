"""The keys of `steps`."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from attnfig.diagrams.worked.rotary import Base, Pairs
from attnfig.spec.common import Model
from attnfig.spec.fields import Ids, Listed, OneOf, Switch, integer, real
from attnfig.spec.forms import any_of, bounded, list_of
from attnfig.spec.mask_key import MASK_RULES, OptionalMask
from attnfig.spec.matrices import MAX_SIZE, MatrixSource, Size, TokenList, Worked
from attnfig.spec.nodes import in_place_of
from attnfig.spec.query_offset import QueryOffset
from attnfig.spec.tokens import TokenChoice

MAX_HEADS = 256
Activation = Literal["relu", "gelu", "swiglu"]


class Memory(Model):
    """The other sequence of cross-attention. Its matrix, its tokens or its length may stand for it."""

    shorthand = any_of(list_of("text"), bounded(1, MAX_SIZE, whole=True), "MatrixSource")
    X: MatrixSource | None = Field(
        None, description="The other sequence's matrix, with a row for each of its tokens."
    )
    tokens: TokenList | None = Field(None, description="The other sequence's tokens, as a list or a file.")
    length: Size | None = Field(None, description="How many positions the other sequence has.")

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, dict) and "file" not in data:
            return data
        key = "X"
        if isinstance(data, list) and not any(isinstance(entry, list) for entry in data):
            key = "tokens"
        elif isinstance(data, str):
            key = "length" if data.isdecimal() else "tokens" if data.lower().endswith(".txt") else "X"
        return in_place_of(data, {key: data})


def _matrix(description: str) -> Any:
    return Field(None, description=description)


class Steps(Worked):
    to_shrink = "list the matrices to draw under show, name one head, or write view: shapes"
    tokens: TokenList | None = Field(None, description="The tokens, as a list or a file.")
    queries: TokenList | None = Field(None, description="The tokens of the queries, in place of tokens.")
    key_tokens: TokenList | None = Field(
        None, alias="keys", description="The tokens of the keys, where they are not the queries'."
    )
    clean: Switch = Field(True, description="Whether to strip the tokenizer's markers from the tokens.")
    length: Size | None = Field(None, description="The number of positions, where nothing else tells it.")
    d_model: Size | None = Field(None, description="The number of columns of X.")
    d_head: Size | None = Field(None, description="The number of columns of one head's Q and K.")
    d_ff: Size | None = Field(None, description="The number of columns of W_1.")
    n_heads: Annotated[int, integer(1, MAX_HEADS)] = Field(
        1, description="The number of heads, which share the columns of Q, K and V."
    )
    n_kv_heads: Annotated[int, integer(1, MAX_HEADS)] | None = Field(
        None, description="The number of key and value heads, if groups of query heads share them."
    )
    head: Listed[Annotated[int, integer(0, MAX_HEADS)]] = Field(
        [],
        description="The heads to draw, from 0; by default all of up to three, else the first and last.",
    )
    X: MatrixSource | None = _matrix("The input, a row for each token.")
    memory: Memory | None = Field(None, description="The other sequence of cross-attention.")
    Q: MatrixSource | None = _matrix("The queries, in place of W_Q.")
    K: MatrixSource | None = _matrix("The keys, in place of W_K.")
    V: MatrixSource | None = _matrix("The values, in place of W_V.")
    W_Q: MatrixSource | None = _matrix("The projection of the queries: Q = X W_Q + b_Q.")
    W_K: MatrixSource | None = _matrix("The projection of the keys: K = X W_K + b_K.")
    W_V: MatrixSource | None = _matrix("The projection of the values: V = X W_V + b_V.")
    W_O: MatrixSource | None = _matrix("The output projection.")
    b_Q: MatrixSource | None = _matrix("The bias of the queries.")
    b_K: MatrixSource | None = _matrix("The bias of the keys.")
    b_V: MatrixSource | None = _matrix("The bias of the values.")
    b_O: MatrixSource | None = _matrix("The bias of the output projection.")
    encoding: OneOf[Literal["none", "rope"]] = Field(
        "none", description="With rope, the queries and keys are rotated by their positions."
    )
    base: Base = 10000.0
    pairs: Pairs = "halves"
    norm: OneOf[Literal["post", "pre"]] = Field(
        "post", description="Whether a norm comes after its sublayer or before it."
    )
    norm_type: OneOf[Literal["layer", "rms"]] = Field("layer", description="Layer norm or RMSNorm.")
    norm_epsilon: Annotated[float, real(1e-30, 1)] = Field(
        1e-5, description="What a norm adds under its square root."
    )
    full_layer: Switch = Field(False, description="Adds the residuals, norms and feed-forward.")
    W_1: MatrixSource | None = _matrix("The first matrix of the feed-forward.")
    W_2: MatrixSource | None = _matrix("The second matrix of the feed-forward.")
    W_gate: MatrixSource | None = _matrix("The gate of swiglu: hidden = SiLU(x W_gate) ⊙ (x W_1).")
    b_1: MatrixSource | None = _matrix("The bias after W_1.")
    b_2: MatrixSource | None = _matrix("The bias after W_2.")
    gamma_1: MatrixSource | None = _matrix("The gain of the first norm.")
    gamma_2: MatrixSource | None = _matrix("The gain of the second norm.")
    beta_1: MatrixSource | None = _matrix("The bias of the first layer norm.")
    beta_2: MatrixSource | None = _matrix("The bias of the second layer norm.")
    activation: OneOf[Activation] = Field(
        "relu", description="The feed-forward's activation function. swiglu adds a gate."
    )
    mask: OptionalMask = None
    query_offset: QueryOffset = None
    focus: TokenChoice | None = Field(None, description="The query whose row is traced through the steps.")
    show: Ids = Field([], description="The ids of the matrices to draw, if not all.")

    @property
    def group_size(self) -> int:
        """How many query heads share a key head."""
        return self.n_heads // (self.n_kv_heads or self.n_heads)


Steps.defines_parts = frozenset({*Steps.keys(), MASK_RULES, "file", "array"}) - frozenset(Worked.keys())
