"""`detail: sublayers`: Figure 1 of Vaswani et al. (2017), for any architecture."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.data.architecture import Architecture
from attnfig.diagrams.transformer import wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.wording import Keys, block, keys

_INPUTS = {"q": "$Q$", "k": "$K$", "v": "$V$"}
# The encoder's side comes first, so that its wire does not cross the query's.
_CROSS_INPUTS = {"k": "$K$", "v": "$V$", "q": "$Q$"}


def expand(spec: Transformer, model: Architecture) -> Keys:
    stacks = [list(_Tower(spec, model, name).items()) for name in wording.towers(model)]
    if len(stacks) == 1:
        name = model.towers
        weights = {"from": f"{name}-router", "to": f"{name}-mix", "label": "weights", "dashed": True}
        return keys(stack=stacks[0], wires=[weights] if model.experts else None)
    source = "encoder-final-norm" if model.norm == "pre" else "encoder"
    return {
        "stack": [{"row": [{"stack": stack} for stack in stacks]}],
        "wires": [{"from": source, "to": ["cross-attention.k", "cross-attention.v"]}],
    }


class _Tower:
    def __init__(self, spec: Transformer, model: Architecture, name: str) -> None:
        self.spec, self.model, self.name = spec, model, name
        self.paired = model.towers == "encoder-decoder"
        self.second = self.paired and name == "decoder"
        # Two towers mirror each other, and keep the gap between them clear.
        self.lane = "right" if self.second else None
        self.outside = "left" if self.paired and not self.second else None

    def items(self) -> Iterator[Keys]:
        model, name = self.model, self.name
        yield from self._embedding()
        layer = [self._sublayer(f"{name}-attention", [self._self_attention()])]
        if self.second or (name == "decoder" and model.cross_attends):
            layer.append(self._sublayer("cross-attention", [self._cross_attention()]))
        layer.append(self._sublayer(f"{name}-ffn", self._feed_forward()))
        yield keys(id=name, repeat=wording.n_layers(self.spec, model, name), side=self.lane, stack=layer)
        if model.norm == "pre":
            yield self._norm(f"{name}-final-norm")
        if self.second or not self.paired:
            yield from self._head()

    def _norm(self, id: str) -> Keys:
        return block(id, self.model.norm_name, "norm")

    def _embedding(self) -> Iterator[Keys]:
        model, name = self.model, self.name
        if self.second:
            yield {"id": "decoder-input", "text": "Outputs (shifted right)"}
        else:
            yield {"id": "input", "text": self.spec.input.source if self.spec.input else "Inputs"}
        label = ("Output" if self.second else "Input" if self.paired else "Token") + " embedding"
        width = f"{model.d_model} wide" if model.d_model else None
        sizes = wording.table(model.n_vocabulary, model.d_model) or width
        # T5, the one family with two towers, has one table for both.
        sizes = f"{sizes}, shared" if self.paired and model.n_vocabulary else sizes
        yield block(f"{name}-embedding", label, "embedding", sizes)
        if model.n_segments:
            yield self._added("segments", self._learned("segments", "Segment", model.n_segments))
        if model.encoding == "learned":
            yield self._added("positions", self._learned("positions", "Position", model.n_positions))
        elif model.encoding == "sinusoidal":
            sign = {"id": f"{name}-positions", "op": "sinusoid", "subtitle": "Positional\nencoding"}
            yield self._added("positions", sign)
        if model.embedding_norm:
            yield self._norm(f"{name}-embedding-norm")

    def _learned(self, id: str, label: str, rows: int | None) -> Keys:
        sizes = wording.table(rows, self.model.d_model) or "learned"
        return block(f"{self.name}-{id}", f"{label}s", "embedding", sizes)

    def _added(self, id: str, item: Keys) -> Keys:
        return {"id": f"{self.name}-add-{id}", "op": "add", "side_input": keys(**item, side=self.outside)}

    def _sublayer(self, id: str, body: list[Keys]) -> Keys:
        norm = self._norm(f"{id}-norm")
        if self.model.norm == "pre":
            residual, join = [norm, *body], {"id": f"{id}-add", "op": "add"}
        else:
            residual, join = body, {**norm, "block": f"Add & {self.model.norm_name}"}
        return keys(id=f"{id}-sublayer", residual=residual, join=join, side=self.lane)

    def _self_attention(self) -> Keys:
        model = self.model
        style = wording.attention_name(model)
        is_masked = self.name == "decoder" and model.causal
        label = f"Masked {style} attention" if is_masked else f"{style.capitalize()} attention"
        rope = block(f"{self.name}-positions", "RoPE", "embedding", side=self.outside)
        heads, beside = wording.heads(model, own_sequence=True), rope if model.encoding == "rope" else None
        return block(f"{self.name}-attention", label, "attention", heads, ports=_INPUTS, side_input=beside)

    def _cross_attention(self) -> Keys:
        heads = wording.heads(self.model, own_sequence=False)
        attention = block("cross-attention", "Multi-head cross-attention", "attention", heads)
        if self.paired:
            return {**attention, "ports": _CROSS_INPUTS}
        return {**attention, "side_input": {"id": "memory", "text": "Encoder\nstates"}}

    def _network(self, id: str, label: str, d_ff: int | None) -> Keys:
        return block(f"{self.name}-{id}", label, "ffn", wording.hidden_layer(self.model, d_ff))

    def _feed_forward(self) -> list[Keys]:
        name, experts = self.name, self.model.experts
        if not experts:
            return [self._network("ffn", "Feed-forward", self.model.d_ff)]
        routing = f"top {experts.per_token} of {experts.n_experts}"
        if experts.n_dense_layers:
            routing += f"\n({experts.n_dense_layers} of the layers are dense)"
        routed = [
            block(f"{name}-router", "Router", subtitle=routing),
            self._network("ffn", "Expert", experts.d_ff) | {"copies": experts.n_experts},
            {"id": f"{name}-mix", "op": "sum"},
        ]
        if not experts.d_shared:
            return routed
        shared = [
            self._network("shared-expert", "Shared expert", experts.d_shared),
            block(f"{name}-shared-gate", "Sigmoid\ngate"),
        ]
        gated = [{"row": shared}, {"id": f"{name}-gate-shared", "op": "multiply"}]
        return [{"row": [{"stack": gated}, {"stack": routed}]}, {"id": f"{name}-add-shared", "op": "add"}]

    def _head(self) -> Iterator[Keys]:
        model = self.model
        head = model.head or ("language" if self.name == "decoder" else "none")
        end = "Hidden states"
        if head in ("language", "masked-language"):
            # The BERT family transforms each state before it scores the vocabulary.
            if model.embedding_norm:
                yield block("transform", "Dense", "linear", f"{model.activation}, {model.norm_name}")
            sizes = [model.n_vocabulary and f"to {model.n_vocabulary}", model.tied and "tied weights"]
            yield block("linear", "Linear", "linear", ", ".join(part for part in sizes if part) or None)
            yield block("softmax", "Softmax", "softmax")
            end = "Output probabilities" if head == "language" else "Masked-token probabilities"
        elif head != "none":
            yield block("linear", "Span head" if head == "span" else "Classifier", "linear")
            end = "Start and end scores" if head == "span" else "Class scores"
        yield {"id": "output", "text": self.spec.output.source if self.spec.output else end}
