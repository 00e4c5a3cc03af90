"""What a Transformer is made of, as far as a figure shows it. The defaults are the original's."""

from __future__ import annotations

from typing import Literal, NamedTuple

from attnfig.errors import Mark, Problem

Towers = Literal["encoder-decoder", "encoder", "decoder"]
NormPlace = Literal["post", "pre"]
Encoding = Literal["sinusoidal", "learned", "rope", "relative", "none"]
Head = Literal["language", "masked-language", "classifier", "span", "none"]


class Experts(NamedTuple):
    n_experts: int
    per_token: int
    d_ff: int
    d_shared: int | None = None
    """The width of an expert that every token goes through."""
    n_dense_layers: int = 0


class Architecture(NamedTuple):
    towers: Towers = "encoder-decoder"
    norm: NormPlace = "post"
    norm_name: str = "Norm"
    encoding: Encoding = "sinusoidal"
    head: Head | None = None
    """By default a language-model head on a decoder, and none on an encoder."""
    n_layers: int | None = None
    n_decoder_layers: int | None = None
    n_heads: int | None = None
    n_kv_heads: int | None = None
    d_model: int | None = None
    d_head: int | None = None
    d_ff: int | None = None
    n_vocabulary: int | None = None
    n_positions: int | None = None
    n_segments: int | None = None
    activation: str | None = None
    embedding_norm: bool = False
    tied: bool = False
    qk_norm: bool = False
    causal: bool = True
    """Whether a decoder hides later tokens."""
    window: int | None = None
    n_window_layers: int | None = None
    """How many layers have the window, if not all of them."""
    cross_attends: bool = False
    """Whether a lone decoder attends to states from outside."""
    experts: Experts | None = None


def check_sharing(n_heads: int, n_kv_heads: int, mark: Mark | None) -> None:
    if n_heads % n_kv_heads:
        divisors = [str(n) for n in range(1, min(n_heads, 1024) + 1) if n_heads % n == 0]
        message = f"{n_heads} query heads do not divide evenly among {n_kv_heads} key and value heads"
        raise Problem(message, mark, f"n_kv_heads may be {', '.join(divisors)}")
