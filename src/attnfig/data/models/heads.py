"""The numbers of heads in a config of any family. They need no knowledge of how the model is built."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.data.models.config import Config
from attnfig.data.models.families import model_types, read_architecture
from attnfig.errors import Mark, Problem, Report

_HEADS = ("decoder_attention_heads", "num_attention_heads", "n_head", "n_heads", "num_heads")
_KV_HEADS = ("num_key_value_heads", "num_kv_heads", "n_kv_heads", "n_head_kv", "kv_n_heads")
_PARTS = ("text_config", "llm_config", "language_config", "decoder")


class HeadCounts(NamedTuple):
    n_heads: int
    n_kv_heads: int
    d_head: int = 0
    d_latent: int = 0
    """With the RoPE key."""


def read_heads(config: Config, named_at: Mark | None, report: Report) -> HeadCounts:
    """A family that is known is read by its description, and any other by the usual names of the keys."""
    part = next((config.part(key) for key in _PARTS if isinstance(config.values.get(key), dict)), config)
    if config.values.get("model_type") in model_types():
        try:
            return _of_a_family(config, named_at, report)
        except Problem:
            # What is wrong with it may be nothing that this figure shows.
            if not _first(part, _HEADS):
                raise
    if not (n_heads := _first(part, _HEADS)):
        hint = "write n_heads and n_kv_heads in the spec"
        raise Problem(f'{config.source.name} has no "num_attention_heads", nor a key like it', named_at, hint)
    if rank := part.get("kv_lora_rank", None):
        return HeadCounts(
            n_heads, n_heads, part.get("v_head_dim", None), rank + part.get("qk_rope_head_dim", 0)
        )
    n_kv_heads = _first(part, _KV_HEADS) or _first(part.part("attn_config"), _KV_HEADS)
    if part.get("multi_query_attention", False):
        n_kv_heads = part.get("multi_query_group_num", 1)
    elif part.get("multi_query", False) and not part.get("new_decoder_architecture", False):
        n_kv_heads = 1
    return HeadCounts(n_heads, n_kv_heads or n_heads)


def _first(config: Config, keys: tuple[str, ...]) -> int:
    return next((count for key in keys if (count := config.get(key, None))), 0)


def _of_a_family(config: Config, named_at: Mark | None, report: Report) -> HeadCounts:
    layers = read_architecture(config, named_at, Report()).towers[-1].layers
    sorts = [layer.attention for layer in layers if layer.attention.mechanism != "deltanet"]
    if not sorts:
        raise Problem("no layer of this model has keys and values to share", named_at)
    one = sorts[0]
    if any((other.n_heads, other.n_key_heads) != (one.n_heads, one.n_key_heads) for other in sorts):
        report.note("the layers differ in their heads, and those of the first are drawn", named_at)
    if one.mechanism == "latent":
        return HeadCounts(one.n_heads, one.n_heads, one.d_value, one.n_cached)
    return HeadCounts(one.n_heads, one.n_key_heads)
