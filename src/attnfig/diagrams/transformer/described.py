"""The architecture that a spec describes: its config or the original, with its keys laid over."""

from __future__ import annotations

from attnfig.data.models.architecture import (
    Architecture,
    Attention,
    FeedForward,
    Layer,
    Tower,
    check_sharing,
)
from attnfig.diagrams.transformer.model import Transformer
from attnfig.errors import Problem, Report


def architecture(spec: Transformer, report: Report) -> Architecture:
    if spec.config:
        from attnfig.data.models.config import read_config
        from attnfig.data.models.families import read_architecture

        config = read_config(spec.config.read("config.json"), spec.config.mark)
        model = read_architecture(config, spec.config.mark, report, spec.detail == "sheet", spec.depth or 0)
        names = spec.architecture
    else:
        layers = (Layer(Attention(), FeedForward()),) * (spec.depth or 1)
        model = Architecture((Tower(layers, "encoder", spec.depth or 0),))
        names = spec.architecture or ("encoder" if spec.detail == "tokens" else "encoder-decoder")
    towers = _chosen(model.towers, names.split("-")) if names else model.towers
    towers = tuple(_with_keys(tower, spec) for tower in towers)
    if len(towers) == 2 and towers[1].name == "decoder":
        first, second = towers
        shares = first.stem[0] == "tokens" and second.shares_embedding
        towers = (
            first._replace(head=(), aside=()),
            second._replace(cross_attends=True, shares_embedding=shares),
        )
    has_sizes = all(layer.attention.d_head for tower in towers for layer in tower.layers)
    is_countable = model.is_countable and has_sizes and (spec.depth or not spec.n_layers)
    return model._replace(towers=towers, is_countable=bool(is_countable))


def _chosen(towers: tuple[Tower, ...], names: list[str]) -> tuple[Tower, ...]:
    """A tower that the model lacks is made from its last one."""
    own, last = {str(tower.name): tower for tower in towers}, towers[-1]

    def made(decodes: bool) -> Tower:
        layers = (one._replace(attention=one.attention._replace(causal=decodes)) for one in last.layers)
        return last._replace(
            name="decoder" if decodes else "encoder",
            layers=tuple(layers),
            head=last.head or (("vocabulary",) if decodes else ()),
            cross_attends=False,
        )

    found = [own.get(name) or made(name == "decoder") for name in names]
    if len(found) < len(towers):
        found = [found[0]._replace(cross_attends=False, shares_embedding=False)]
    return tuple(found)


def _with_keys(tower: Tower, spec: Transformer) -> Tower:
    tower = tower._replace(norm=spec.norm or tower.norm, d_model=spec.d_model or tower.d_model)
    if spec.encoding:
        added = spec.encoding if spec.encoding in ("learned", "sinusoidal") else "none"
        n_offsets = tower.n_offsets * (spec.encoding == "relative")
        tower = tower._replace(added_positions=added, n_offsets=n_offsets)
    is_all_experts = all(layer.feed_forward.n_experts for layer in tower.layers)

    def changed(layer: Layer) -> Layer:
        ffn = layer.feed_forward
        if spec.d_ff and (is_all_experts or not ffn.n_experts):
            ffn = ffn._replace(d_ff=spec.d_ff)
        return layer._replace(attention=_attention(layer.attention, tower.d_model, spec), feed_forward=ffn)

    return tower._replace(layers=tuple(map(changed, tower.layers)))


def _attention(one: Attention, d_model: int, spec: Transformer) -> Attention:
    if one.mechanism == "deltanet":
        return one
    one = one._replace(n_heads=spec.n_heads or one.n_heads)
    if one.mechanism == "latent":
        if key := next((key for key in ("n_kv_heads", "encoding") if getattr(spec, key)), None):
            raise Problem(f'latent attention takes no "{key}"', spec.location_of(key), "leave it out")
        return one._replace(n_kv_heads=0)
    one = one._replace(n_kv_heads=spec.n_kv_heads or one.n_kv_heads)
    if spec.encoding:
        one = one._replace(positions=spec.encoding if spec.encoding in ("rope", "relative") else "none")
    if spec.n_heads or spec.d_model:
        is_whole = one.n_heads and d_model % one.n_heads == 0
        one = one._replace(d_head=d_model // one.n_heads if is_whole else 0, d_rope=0)
    if one.n_kv_heads:
        if not one.n_heads:
            raise Problem('"n_kv_heads" needs "n_heads" too', spec.location_of("n_kv_heads"))
        check_sharing(
            one.n_heads, one.n_kv_heads, spec.location_of("n_kv_heads" if spec.n_kv_heads else "config")
        )
    return one
