"""What a Transformer is made of. The defaults are the original's, and a size of 0 is unknown or absent.

`families.yaml` sets these fields by their names, so no two records share one.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from attnfig.errors import Mark, Problem

MAX_LAYERS = 1024


class Attention(NamedTuple):
    mechanism: Literal["softmax", "latent", "deltanet"] = "softmax"
    n_heads: int = 0
    """Of the queries. In a Gated DeltaNet, of the values."""
    n_kv_heads: int = 0
    """0 if no heads are shared. In a Gated DeltaNet, of the queries and keys."""
    d_head: int = 0
    """In latent attention, without the part that RoPE turns."""
    d_value: int = 0
    """The size of a value head, in latent attention and Gated DeltaNet."""
    causal: bool = False
    window: int = 0
    chunk: int = 0
    """A token sees only its own block of so many tokens."""
    positions: Literal["none", "rope", "relative", "disentangled", "alibi"] = "none"
    d_rope: int = 0
    """How much of a head RoPE turns, if not all of it."""
    n_position_maps: int = 0
    """The projections that disentangled attention has for the relative positions."""
    qkv_bias: bool = False
    key_bias: bool = True
    """With false, the keys go without `qkv_bias`."""
    out_bias: bool = False
    qk_norm: Literal["none", "per_head", "all_heads", "after_rope"] = "none"
    """The norm after RoPE has no weights."""
    value_norm: bool = False
    output_gate: bool = False
    sinks: bool = False
    softcap: float = 0.0
    keys_are_values: bool = False
    reuses_kv: bool = False
    """It has no keys and values of its own, and reads those of an earlier layer."""
    d_latent: int = 0
    d_query_latent: int = 0
    d_kernel: int = 0

    @property
    def n_key_heads(self) -> int:
        return self.n_kv_heads or self.n_heads

    @property
    def n_cached(self) -> int:
        """The numbers that it keeps for each token. A Gated DeltaNet has a state of fixed size instead."""
        if self.mechanism == "latent":
            return self.d_latent + self.d_rope
        return 0 if self.mechanism == "deltanet" or self.reuses_kv else 2 * self.n_key_heads * self.d_head


class FeedForward(NamedTuple):
    d_ff: int = 0
    """With experts, the width of one."""
    activation: str = ""
    gated: bool = False
    ffn_bias: bool = False
    n_experts: int = 0
    per_token: int = 0
    expert_bias: bool = False
    """In the routed experts and the router."""
    routing: Literal["softmax", "sigmoid"] = "softmax"
    weighs_input: bool = False
    """The router's weights scale what goes into an expert, and not what comes out."""
    d_shared: int = 0
    """The width of an expert that every token goes through."""
    shared_gate: bool = False
    branch_norms: bool = False
    """The router, the routed experts and the shared one each have their own norms."""


class Layer(NamedTuple):
    attention: Attention
    feed_forward: FeedForward
    first_norm: bool = True
    """Whether it has the norm before its attention."""


class Tower(NamedTuple):
    layers: tuple[Layer, ...]
    """If their number is not known, one stands for all."""
    name: Literal["encoder", "decoder", "image", "text"] = "decoder"
    n_layers: int = 0
    d_model: int = 0
    norm: Literal["post", "pre", "output", "sandwich"] = "post"
    """After the residual sum, before the sublayer, between the sublayer and the sum, or at the last two."""
    norm_name: Literal["Norm", "LayerNorm", "RMSNorm"] = "Norm"
    norm_weight: bool = True
    norm_bias: bool = False
    final_norm: bool = True
    """Post-norm towers have none in any case."""
    parallel_norms: int = 0
    """If attention and feed-forward run side by side: 1 if they share their norm, and else 2."""
    cross_attends: bool = False
    stem: tuple[str, ...] = ("tokens", "positions")
    """The steps before the first layer, as `diagrams/transformer/ends.py` names them."""
    head: tuple[str, ...] = ()
    """The steps after the last one."""
    aside: tuple[str, ...] = ()
    """The steps of a second head, which is counted and not drawn."""
    n_vocabulary: int = 0
    d_embedding: int = 0
    shares_embedding: bool = False
    """It uses the first tower's table."""
    spare_table: bool = False
    """The model holds one more table, which it does not use."""
    tied: bool = False
    vocabulary_bias: bool = False
    n_segments: int = 0
    added_positions: Literal["none", "learned", "sinusoidal"] = "sinusoidal"
    n_positions: int = 0
    """The rows of a stored table."""
    n_offsets: int = 0
    """The rows of the table of relative positions, which all layers share."""
    offset_norm: bool = False
    d_side_kernel: int = 0
    """Of a convolution beside the first layer."""
    n_channels: int = 0
    patch: tuple[int, ...] = ()
    patch_bias: bool = True
    d_layer_input: int = 0
    """The width of the embedding that each layer gets for itself."""
    n_layer_vocabulary: int = 0
    n_labels: int = 0
    d_dense: int = 0
    """What the head's dense layer or projection gives."""
    dense_bias: bool = True

    @property
    def has_final_norm(self) -> bool:
        return self.final_norm and self.norm != "post"

    @property
    def has_cache(self) -> bool:
        return self.name == "decoder" and self.layers[0].attention.causal


class Architecture(NamedTuple):
    towers: tuple[Tower, ...]
    name: str = ""
    """Of its class, or else its model_type."""
    remarks: tuple[str, ...] = ()
    """What the figure has to say that it leaves out."""
    is_countable: bool = False

    @property
    def is_contrastive(self) -> bool:
        """Whether it has two towers whose outputs are compared."""
        return [tower.name for tower in self.towers] == ["image", "text"]


def check_sharing(n_heads: int, n_kv_heads: int, mark: Mark | None) -> None:
    if n_heads % n_kv_heads:
        divisors = [str(n) for n in range(1, min(n_heads, 1024) + 1) if n_heads % n == 0]
        message = f"{n_heads} query heads do not divide evenly among {n_kv_heads} key and value heads"
        raise Problem(message, mark, f"n_kv_heads may be {', '.join(divisors)}")
