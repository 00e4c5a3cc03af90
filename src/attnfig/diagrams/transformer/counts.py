"""A model's parameters and its cache, summed over the parts that it is drawn from."""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import ends, feed_forward, layer
from attnfig.diagrams.transformer.parts import n_parameters, norm


class Counts(NamedTuple):
    parameters: int
    """Tied weights count once."""
    active_parameters: float
    """Less the experts that a token is not routed to. NaN if the config does not say how many those are."""
    cache_per_token: int


def counts(model: Architecture) -> Counts:
    # Two towers that are compared, as in CLIP, also learn a temperature.
    total = sum(map(_n_parameters, model.towers)) + model.is_contrastive
    total += (last := model.towers[-1]).spare_table * last.n_vocabulary * last.d_model
    idle = sum(map(_n_idle, model.towers))
    cached = (one.attention.n_cached for tower in model.towers if tower.has_cache for one in tower.layers)
    return Counts(total, total - idle, sum(cached))


def _n_parameters(tower: Tower) -> int:
    once = [*ends.stem(tower), *ends.shared_by_layers(tower)]
    once += [norm("", tower, tower.d_model)] if tower.has_final_norm else []
    once += [*ends.head(tower, tower.head), *ends.head(tower, tower.aside)]
    sorts = Counter(tower.layers).items()
    return n_parameters(once) + sum(n * n_parameters(layer.in_full(tower, one)) for one, n in sorts)


def _n_idle(tower: Tower) -> float:
    total: float = 0
    for ffn, n_layers in Counter(one.feed_forward for one in tower.layers).items():
        if ffn.n_experts:
            expert = n_parameters(feed_forward.network("", ffn, tower.d_model, ffn.d_ff, ffn.expert_bias))
            total += n_layers * (ffn.n_experts - (ffn.per_token or math.nan)) * expert
    return total
