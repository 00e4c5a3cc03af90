"""`head-sharing`: which query heads read which key and value heads, after Ainslie et al. (2023)."""

from __future__ import annotations

from attnfig.data.models.architecture import check_sharing
from attnfig.diagrams import Kind
from attnfig.diagrams.head_sharing.compose import SharedHeads
from attnfig.diagrams.head_sharing.model import MAX_HEADS, HeadSharing
from attnfig.errors import Problem, Report


def resolve(spec: HeadSharing, report: Report) -> SharedHeads:
    n_heads, n_kv_heads, d_head, d_latent = 8, 0, 0, 0
    if spec.config:
        from attnfig.data.models.config import read_config
        from attnfig.data.models.heads import read_heads

        config = read_config(spec.config.read("config.json"), spec.config.mark)
        n_heads, n_kv_heads, d_head, d_latent = read_heads(config, spec.config.mark, report)
        n_kv_heads *= n_kv_heads != n_heads
    n_heads, d_head = spec.n_heads or n_heads, spec.d_head or d_head
    d_latent = spec.d_latent or (0 if spec.n_kv_heads else d_latent)
    if n_heads > MAX_HEADS:
        message = f"the model has {n_heads:,} heads; the limit is {MAX_HEADS}"
        raise Problem(message, spec.location_of("config"))
    if d_latent and not d_head:
        raise Problem(
            'latent attention needs "d_head" too', spec.location_of("d_latent" if spec.d_latent else "config")
        )
    if d_latent and spec.n_kv_heads not in (None, n_heads):
        hint = "each head makes its own key and value from the latent"
        raise Problem('"n_kv_heads" does not go with "d_latent"', spec.location_of("n_kv_heads"), hint)
    n_kv_heads = n_heads if d_latent else spec.n_kv_heads or n_kv_heads or n_heads
    check_sharing(n_heads, n_kv_heads, spec.location_of("n_kv_heads" if spec.n_kv_heads else "config"))
    return SharedHeads(n_heads, n_kv_heads, d_head, d_latent)


KIND = Kind(HeadSharing, resolve, lambda element: element)
