"""One layer: where its norms and residuals stand round its sublayers."""

from __future__ import annotations

from attnfig.data.models.architecture import Attention, Layer, Tower
from attnfig.diagrams.transformer import attention, feed_forward, wording
from attnfig.diagrams.transformer.parts import Keys, bar, block, keys, linear, norm, op, side_by_side

Sublayers = dict[str, list[Keys]]
"""What stands between the norms, by the id of the sublayer."""


def arranged(tower: Tower, sublayers: Sublayers, side: str | None = None) -> list[Keys]:
    """A norm is drawn if any of the tower's layers has it. `side` is that of the residual wires."""
    name, place = tower.name, tower.norm
    has_first = [layer.first_norm for layer in tower.layers]
    lacks_norm_before = {
        f"{name}-attention": not any(has_first),
        f"{name}-ffn": feed_forward.leading(tower).branch_norms,
        f"{name}-layer-input": True,
    }

    def before(id: str) -> list[Keys]:
        if place not in ("pre", "sandwich") or lacks_norm_before.get(id):
            return []
        is_partial = id == f"{name}-attention" and not all(has_first)
        return [norm(f"{id}-norm", tower, tower.d_model, subtitle="not in the first layer" * is_partial)]

    def after(id: str) -> list[Keys]:
        return [norm(f"{id}-output-norm", tower, tower.d_model)] if place in ("output", "sandwich") else []

    def residual(id: str, body: list[Keys]) -> Keys:
        join = op(f"{id}-add", "add")
        if place == "post":
            join = norm(f"{id}-norm", tower, tower.d_model)
            join["block"] = f"Add & {tower.norm_name}"
        return keys(id=f"{id}-sublayer", residual=body, join=join, side=side)

    if not tower.parallel_norms:
        return [residual(id, [*before(id), *body, *after(id)]) for id, body in sublayers.items()]
    first, shares = next(iter(sublayers)), tower.parallel_norms == 1
    branches = ([*([] if shares else before(id)), *body] for id, body in sublayers.items())
    both = [*side_by_side(*branches), op(f"{name}-add-branches", "add")]
    return [residual(first, [*before(first), *both] if shares else both)]


def cross_attention(tower: Tower) -> Attention:
    """It has the sizes and the biases of the self-attention, and none of its other parts."""
    own = tower.layers[0].attention
    kept = ("n_heads", "n_kv_heads", "d_head", "qkv_bias", "key_bias", "out_bias")
    return Attention(**{key: getattr(own, key) for key in kept})


def in_full(tower: Tower, layer: Layer) -> list[Keys]:
    """With every sublayer opened up, and so with all its parameters."""
    tower, name = tower._replace(layers=(layer,)), tower.name
    sublayers = {f"{name}-attention": attention.opened("attention", [layer.attention], tower)}
    if tower.cross_attends:
        sublayers["cross-attention"] = attention.opened("cross", [cross_attention(tower)], tower)
    sublayers[f"{name}-ffn"] = feed_forward.opened(layer.feed_forward, tower, "full")
    if width := tower.d_layer_input:
        sublayers[f"{name}-layer-input"] = [
            linear(block("layer-input-gate", "Gate", "linear"), tower.d_model, width),
            bar("layer-input-activation", wording.activation(layer.feed_forward)),
            op("layer-input-product", "multiply"),
            linear(block("layer-input-up", "Up", "linear"), width, tower.d_model),
        ]
    return arranged(tower, sublayers)
