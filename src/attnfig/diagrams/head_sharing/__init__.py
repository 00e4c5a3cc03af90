"""`head-sharing`: which query heads read which key and value heads, after Ainslie et al. (2023)."""

from __future__ import annotations

from attnfig.data.architecture import check_sharing
from attnfig.data.hf_config import read_config
from attnfig.diagrams import Kind
from attnfig.diagrams.head_sharing.compose import SharedHeads
from attnfig.diagrams.head_sharing.model import MAX_HEADS, HeadSharing
from attnfig.errors import Problem, Report


def resolve(spec: HeadSharing, report: Report) -> tuple[int, int]:
    model = read_config(spec.config.read("config.json"), spec.config.mark) if spec.config else None
    n_heads = spec.n_heads or (model and model.n_heads) or 8
    n_kv_heads = spec.n_kv_heads or (model and model.n_kv_heads) or n_heads
    if n_heads > MAX_HEADS:
        message = f"the model has {n_heads:,} heads; the limit is {MAX_HEADS}"
        raise Problem(message, spec.location_of("config"))
    check_sharing(n_heads, n_kv_heads, spec.location_of("n_kv_heads"))
    return n_heads, n_kv_heads


KIND = Kind(HeadSharing, resolve, lambda counts: SharedHeads(*counts))
