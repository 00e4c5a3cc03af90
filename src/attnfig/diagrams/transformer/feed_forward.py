"""A layer's feed-forward or its experts: as blocks, and opened up."""

from __future__ import annotations

from typing import Literal

from attnfig.data.models.architecture import FeedForward, Tower
from attnfig.diagrams.transformer import wording
from attnfig.diagrams.transformer.parts import Keys, Weighted, bar, block, linear, norm, op, side_by_side
from attnfig.diagrams.transformer.wording import NO_BREAK, joined, lines, where

Depth = Literal["full", "blocks", "terse"]
"""Whether each expert is opened up too, or is a block, or is a block with the fewest words."""


def leading(tower: Tower) -> FeedForward:
    """The one that stands for all layers: the experts, if there are any."""
    return max((layer.feed_forward for layer in tower.layers), key=lambda one: one.n_experts)


def exceptions(tower: Tower) -> str:
    """Says in which layers it is not the leading one."""
    main, all_layers = leading(tower), [layer.feed_forward for layer in tower.layers]

    def phrase(one: FeedForward) -> str:
        if one.n_experts:
            return f"shared expert {one.d_shared} wide"
        return f"dense ({one.d_ff} wide)" if main.n_experts else f"{one.d_ff} wide"

    others = dict.fromkeys(one for one in all_layers if one != main)
    return lines(*(where(f"but {phrase(other)}", [one == other for one in all_layers]) for other in others))


def network(
    id: str, ffn: FeedForward, d_model: int, d_ff: int, has_bias: bool, is_terse: bool = False
) -> list[Keys]:
    def matrix(name: str, d_in: int, d_out: int, form: str) -> Keys:
        item = block(f"{id}-{name.lower()}", name, "ffn", wording.to(d_out), form=form)
        if is_terse:
            item = bar(item["id"], joined(name, d_out, separator=NO_BREAK), "ffn")
        return linear(item, d_in, d_out, has_bias)

    def up(name: str) -> Keys:
        return matrix(name, d_model, d_ff, "widening")

    activation = bar(f"{id}-activation", wording.activation(ffn) or "Activation")
    hidden = [up("Up"), activation]
    if ffn.gated:
        hidden = [*side_by_side([up("Gate"), activation], [up("Up")]), op(f"{id}-product", "multiply")]
    return [*hidden, matrix("Down", d_ff, d_model, "narrowing")]


def experts(id: str, ffn: FeedForward, tower: Tower, depth: Depth = "blocks") -> list[Keys]:
    d_model, is_terse = tower.d_model, depth == "terse"

    def expert(name: str, label: str, d_ff: int, has_bias: bool, **copies: int) -> Keys:
        if depth == "full":
            return {**copies, "stack": network(f"{id}-{name}", ffn, d_model, d_ff, has_bias)}
        sizes = f"{d_ff}{NO_BREAK}wide" if is_terse else lines(wording.network_name(ffn), f"{d_ff} wide")
        return block(f"{id}-{name}", label, "ffn", sizes, form="box", **copies)

    def own_norm(name: str, has_weight: bool = True) -> list[Keys]:
        return [
            norm(f"{id}-{name}-norm", tower._replace(norm_name="Norm"), d_model, has_weight)
        ] * ffn.branch_norms

    choice = f"{ffn.per_token or '$k$'}{NO_BREAK}of{NO_BREAK}{ffn.n_experts}"
    item = block(
        f"{id}-router", "Router", "softmax", choice if is_terse else lines(f"top {choice}", ffn.routing)
    )
    router = linear(item, d_model, ffn.n_experts, ffn.expert_bias)
    if ffn.branch_norms:  # It has a learned scale for its input, and one for each expert.
        router = Weighted(router, *router.shapes, (d_model,), (ffn.n_experts,))
    copies = expert("ffn", "Experts", ffn.d_ff, ffn.expert_bias, copies=True if is_terse else ffn.n_experts)
    if ffn.weighs_input:
        routed = [{"residual": [router], "join": op(f"{id}-weigh", "multiply")}, copies]
    else:
        routed = side_by_side([*own_norm("router", False), router], [*own_norm("routed-input"), copies])
        if not is_terse:
            router["shape"] = "weights"
    has_one_term = ffn.weighs_input and ffn.per_token == 1
    routed += [] if has_one_term else [op(f"{id}-mix", "sum"), *own_norm("routed")]
    if not ffn.d_shared:
        return routed
    always = expert("shared-expert", "Shared", ffn.d_shared, ffn.ffn_bias)
    shared = [*own_norm("shared-input"), always, *own_norm("shared")]
    if ffn.shared_gate and is_terse:
        always["subtitle"] = f"{ffn.d_shared},{NO_BREAK}gated"
    elif ffn.shared_gate:
        gate = linear(block(f"{id}-shared-gate", "Gate", "linear", "sigmoid"), d_model, 1)
        shared = [*side_by_side(shared, [gate]), op(f"{id}-gate-shared", "multiply")]
    return [*side_by_side(routed, shared), op(f"{id}-add-shared", "add")]


def wires(id: str, tower: Tower) -> list[Keys]:
    """The router picks the experts that stand beside it."""
    ffn = leading(tower)
    picks = {"from": f"{id}-router", "to": f"{id}-ffn", "dashed": True}
    return [picks] if ffn.n_experts and not ffn.weighs_input else []


def opened(ffn: FeedForward, tower: Tower, depth: Depth) -> list[Keys]:
    if ffn.n_experts:
        return experts("moe", ffn, tower, depth)
    return network("ffn", ffn, tower.d_model, ffn.d_ff, ffn.ffn_bias, depth == "terse")
