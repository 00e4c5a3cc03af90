"""`detail: sublayers`: Figure 1 of Vaswani et al. (2017), for any architecture."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import attention, ends, feed_forward, layer, wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, block, keys, norm
from attnfig.diagrams.transformer.wording import capitalized, lines, where

_INPUTS = {"q": "$Q$", "k": "$K$", "v": "$V$"}
# The encoder's side comes first, so that its wire does not cross the query's.
_CROSS_INPUTS = {"k": "$K$", "v": "$V$", "q": "$Q$"}


def expand(spec: Transformer, model: Architecture) -> Keys:
    whole = towers([TowerDrawing(spec, model, tower) for tower in model.towers])
    routes = [wire for tower in model.towers for wire in feed_forward.wires(tower.name, tower)]
    return keys(stack=whole["stack"], wires=whole["wires"] + routes)


def towers(drawings: list[TowerDrawing]) -> Keys:
    """The `stack` and the `wires` of a whole model."""
    stacks, last = [list(drawing.items()) for drawing in drawings], drawings[-1]
    if len(stacks) == 1:
        return {"stack": stacks[0], "wires": []}
    row = {"row": [{"stack": stack} for stack in stacks]}
    if last.model.is_contrastive:
        compare = block("similarity", "Cosine similarity", "softmax", "with a learned temperature")
        return {"stack": [row, compare, ends.output_item(last.spec, "Match scores")], "wires": []}
    source = "encoder-final-norm" if drawings[0].tower.has_final_norm else "encoder"
    return {"stack": [row], "wires": [{"from": source, "to": [*last.memory_ports]}]}


class TowerDrawing:
    memory_ports: tuple[str, ...] = ("cross-attention.k", "cross-attention.v")

    def __init__(self, spec: Transformer, model: Architecture, tower: Tower) -> None:
        self.spec, self.model, self.tower, self.name = spec, model, tower, tower.name
        self.paired = len(model.towers) == 2
        self.second = self.paired and tower is model.towers[1]
        # Two towers mirror each other, and keep the gap between them clear.
        self.lane = "right" if self.second else None
        self.outside = "left" if self.paired and not self.second else None

    def items(self) -> Iterator[Keys]:
        yield self.input()
        yield from self.body()
        if self.tower is self.model.towers[-1] and not self.model.is_contrastive:
            yield ends.output_item(self.spec, ends.output_name(self.tower))

    def body(self) -> Iterator[Keys]:
        tower, name = self.tower, self.name
        yield from self.stem()
        sublayers = {f"{name}-attention": [self.self_attention()]}
        if tower.cross_attends:
            sublayers["cross-attention"] = [self.cross_attention()]
        sublayers[f"{name}-ffn"] = self.feed_forward()
        if tower.d_layer_input:
            sizes = f"{tower.n_layer_vocabulary} × {tower.d_layer_input} in each, gated"
            sublayers[f"{name}-layer-input"] = [
                block(f"{name}-layer-input", "Per-layer embedding", "embedding", sizes)
            ]
        stack = layer.arranged(tower, sublayers, self.lane)
        yield keys(id=name, repeat=wording.n_layers(self.spec, tower), side=self.lane, stack=stack)
        yield from self.head()

    def stem(self) -> Iterator[Keys]:
        translates = self.paired and not self.model.is_contrastive
        embedding = ("Output" if self.second else "Input") if translates else "Token"
        return ends.stem(self.tower, embedding, self.outside)

    def head(self) -> Iterator[Keys]:
        tower = self.tower
        if tower.has_final_norm:
            yield norm(f"{self.name}-final-norm", tower, tower.d_model)
        yield from ends.head(tower, tower.head, f"{self.name}-" if self.model.is_contrastive else "")

    def input(self) -> Keys:
        if self.second:
            text = "Text" if self.model.is_contrastive else "Outputs (shifted right)"
            return {"id": f"{self.name}-input", "text": text}
        return ends.input_item(self.spec, self.tower)

    def self_attention(self) -> Keys:
        tower, id = self.tower, f"{self.name}-attention"
        sorts, layers = attention.sorts(tower), [one.attention for one in tower.layers]
        names = dict.fromkeys(attention.name(sort[0]) for sort in sorts)
        is_masked = layers[0].causal and len(names) == 1
        label = capitalized("masked " * is_masked + " or\n".join(names))
        heads = (f"{len(sort)} layers: " * (len(sorts) > 1) + attention.heads(sort[0]) for sort in sorts)
        turned = [one.positions == "rope" for one in layers]
        some = where("", turned).strip().replace(" every ", "\nevery ")
        rope = block(f"{self.name}-positions", "RoPE", "embedding", some, side=self.outside)
        sizes = lines(*heads, attention.details(layers, tower))
        return block(id, label, "attention", sizes, ports=_INPUTS, side_input=rope if any(turned) else None)

    def cross_attention(self) -> Keys:
        heads = attention.heads(layer.cross_attention(self.tower))
        item = block("cross-attention", "Multi-head cross-attention", "attention", heads)
        if self.paired:
            return {**item, "ports": _CROSS_INPUTS}
        return {**item, "side_input": {"id": "memory", "text": "Encoder\nstates"}}

    def feed_forward(self) -> list[Keys]:
        ffn, exceptions = feed_forward.leading(self.tower), feed_forward.exceptions(self.tower)
        if not ffn.n_experts:
            sizes = lines(wording.hidden_layer(ffn, ffn.d_ff), exceptions)
            return [block(f"{self.name}-ffn", "Feed-forward", "ffn", sizes)]
        items = feed_forward.experts(self.name, ffn, self.tower)
        return [{"title": capitalized(f"experts, {exceptions}"), "stack": items}] if exceptions else items
