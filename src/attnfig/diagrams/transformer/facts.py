"""What a sheet says in words: the model's name, its counts, and what those hold."""

from __future__ import annotations

import math
from collections.abc import Iterator

from attnfig.data.models.architecture import Architecture
from attnfig.diagrams.transformer.counts import counts
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, block
from attnfig.diagrams.transformer.wording import ems, joined, rounded


def tiles(spec: Transformer, model: Architecture) -> Iterator[Keys]:
    """A count is rounded for the eye, with the exact number under it."""

    def count(id: str, number: str, what: str, more: str) -> Keys:
        label = rf"$\textbf{{{number}}}$ {what}"
        return block(id, label, None, more, fill="none", outline="none", width=ems(spec, 10))

    # A slide has its own title.
    if model.name and not (spec.title or spec.is_slide):
        yield {"id": "name", "text": model.name, "bold": True}
    if not model.is_countable:
        return
    total, active, cached = counts(model)
    yield count("parameters", rounded(total), "parameters", f"{total:,}")
    if active != total and not math.isnan(active):
        yield count("active-parameters", rounded(active), "active", f"{active:,}")
    if cached:
        yield count("cache-per-token", f"{cached:,}", "numbers", "cached per token")


def remarks(spec: Transformer, model: Architecture) -> Iterator[str]:
    if not model.is_countable:
        return
    tower = model.towers[-1]
    unseen = (
        tower.aside and ("the pooler" if tower.aside == ("dense",) else "a second head"),
        tower.d_side_kernel and "a convolution beside the first layer",
        tower.spare_table and "an unused embedding",
    )
    if any(unseen):
        yield f"Counted but not drawn: {joined(*unseen)}."
    if not tower.has_cache or spec.is_slide:
        return
    growing = sum(
        one.attention.n_cached for one in tower.layers if not (one.attention.window or one.attention.chunk)
    )
    if growing < counts(model).cache_per_token:
        reach = "a chunk" if any(one.attention.chunk for one in tower.layers) else "the window"
        yield f"Past {reach}, the cache {f'grows by {growing:,} a token' if growing else 'stops growing'}."
    if tower.cross_attends:
        yield "The cache is that of self-attention."
