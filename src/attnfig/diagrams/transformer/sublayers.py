"""`detail: sublayers`: Figure 1 of Vaswani et al. (2017), for any architecture."""

from __future__ import annotations

from collections.abc import Iterator

from attnfig.data.architecture import Architecture, Experts
from attnfig.diagrams.transformer import wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.wording import Keys, keys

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
        return {"id": id, "block": self.model.norm_name, "role": "norm"}

    def _embedding(self) -> Iterator[Keys]:
        model, name = self.model, self.name
        start = self.spec.input.source if self.spec.input else "Inputs"
        yield (
            {"id": "decoder-input", "text": "Outputs (shifted right)"}
            if self.second
            else {"id": "input", "text": start}
        )
        label = ("Output" if self.second else "Input" if self.paired else "Token") + " embedding"
        sizes = wording.table(model.n_vocabulary, model.d_model) or (
            model.d_model and f"{model.d_model} wide"
        )
        # T5, the one family with two towers, has one table for both.
        sizes = f"{sizes}, shared" if self.paired and model.n_vocabulary else sizes
        yield keys(id=f"{name}-embedding", block=label, subtitle=sizes, role="embedding")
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
        return keys(
            id=f"{self.name}-{id}",
            block=f"{label}s",
            subtitle=wording.table(rows, self.model.d_model) or "learned",
            role="embedding",
        )

    def _added(self, id: str, side_input: Keys) -> Keys:
        return {
            "id": f"{self.name}-add-{id}",
            "op": "add",
            "side_input": keys(**side_input, side=self.outside),
        }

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
        label = f"Masked {style}\nattention" if is_masked else f"{style.capitalize()}\nattention"
        side_input = keys(id=f"{self.name}-positions", block="RoPE", role="embedding", side=self.outside)
        return keys(
            id=f"{self.name}-attention",
            block=label,
            subtitle=wording.heads(model, own_sequence=True),
            role="attention",
            ports=_INPUTS,
            side_input=side_input if model.encoding == "rope" else None,
        )

    def _cross_attention(self) -> Keys:
        block = keys(
            id="cross-attention",
            block="Multi-head\ncross-attention",
            subtitle=wording.heads(self.model, own_sequence=False),
            role="attention",
        )
        if self.paired:
            return {**block, "ports": _CROSS_INPUTS}
        return {**block, "side_input": {"id": "memory", "text": "Encoder\nstates"}}

    def _feed_forward(self) -> list[Keys]:
        model = self.model
        if model.experts:
            return self._mixture(model.experts)
        return [
            keys(
                id=f"{self.name}-ffn",
                block="Feed-forward",
                subtitle=wording.hidden_layer(model, model.d_ff),
                role="ffn",
            )
        ]

    def _mixture(self, experts: Experts) -> list[Keys]:
        name, model = self.name, self.model
        routing = f"top {experts.per_token} of {experts.n_experts}"
        if experts.n_dense_layers:
            routing += f"\n({experts.n_dense_layers} of the layers are dense)"
        routed = [
            {"id": f"{name}-router", "block": "Router", "subtitle": routing},
            keys(
                id=f"{name}-ffn",
                block="Expert",
                subtitle=wording.hidden_layer(model, experts.d_ff),
                role="ffn",
                copies=experts.n_experts,
            ),
            {"id": f"{name}-mix", "op": "sum"},
        ]
        if not experts.d_shared:
            return routed
        shared = [
            keys(
                id=f"{name}-shared-expert",
                block="Shared expert",
                subtitle=wording.hidden_layer(model, experts.d_shared),
                role="ffn",
            ),
            {"id": f"{name}-shared-gate", "block": "Sigmoid\ngate"},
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
                yield {
                    "id": "transform",
                    "block": "Dense",
                    "subtitle": f"{model.activation}, {model.norm_name}",
                    "role": "linear",
                }
            sizes = [
                model.n_vocabulary and f"to {model.n_vocabulary}",
                model.tied and "tied weights",
            ]
            yield keys(
                id="linear",
                block="Linear",
                subtitle=", ".join(part for part in sizes if part) or None,
                role="linear",
            )
            yield {"id": "softmax", "block": "Softmax", "role": "softmax"}
            end = "Output probabilities" if head == "language" else "Masked-token probabilities"
        elif head != "none":
            yield {"id": "linear", "block": "Span head" if head == "span" else "Classifier", "role": "linear"}
            end = "Start and end scores" if head == "span" else "Class scores"
        yield {"id": "output", "text": self.spec.output.source if self.spec.output else end}
