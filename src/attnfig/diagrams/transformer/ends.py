"""The steps before a tower's first layer and after its last, by the names that families.yaml uses."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from attnfig.data.models.architecture import Tower
from attnfig.diagrams.transformer import wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, Weighted, block, keys, linear, norm
from attnfig.diagrams.transformer.wording import joined, table

_OUTPUTS = {
    "labels": "Class scores",
    "score": "Class scores",
    "choice": "Class scores",
    "pair": "Class scores",
    "replaced": "Replaced or not",
    "span": "Start and end scores",
    "projection": "Embedding",
}


def input_item(spec: Transformer, tower: Tower) -> Keys:
    name = {"patches": "Image", "audio": "Log-mel spectrogram"}.get(tower.stem[0], "Inputs")
    return {"id": "input", "text": spec.input.source if spec.input else name}


def output_item(spec: Transformer, name: str) -> Keys:
    return {"id": "output", "text": spec.output.source if spec.output else name}


def output_name(tower: Tower) -> str:
    last = tower.head[-1] if tower.head else ""
    if last == "vocabulary":
        return "Output probabilities" if tower.name == "decoder" else "Masked-token probabilities"
    return _OUTPUTS.get(last, "Hidden states")


def stem(tower: Tower, embedding_name: str = "Token", side: str | None = None) -> Iterator[Keys]:
    """`side` is where the tables stand that are added to the embedding."""
    name, d_model = tower.name, tower.d_model
    width = tower.d_embedding or d_model

    def added(id: str, item: Keys, rows: int) -> Keys:
        beside = Weighted(keys(id=f"{name}-{id}", **item, side=side), (rows, width))
        return {"id": f"{name}-add-{id}", "op": "add", "side_input": beside}

    def learned(id: str, rows: int) -> Keys:
        item = {"block": id.capitalize(), "subtitle": table(rows, width) or "learned", "role": "embedding"}
        return added(id, item, rows)

    for step in tower.stem:
        if step == "tokens":
            sizes = table(tower.n_vocabulary, width) or (width and f"{width} wide")
            sizes = joined(sizes, tower.shares_embedding and tower.n_vocabulary and "shared")
            item = block(f"{name}-embedding", f"{embedding_name} embedding", "embedding", sizes)
            yield Weighted(item, None if tower.shares_embedding else (tower.n_vocabulary, width))
        elif step == "patches":
            sizes = f"{table(*tower.patch)} pixels {wording.to(width)}"
            item = block(f"{name}-embedding", "Patch embedding", "embedding", sizes)
            yield linear(item, tower.n_channels * math.prod(tower.patch), width, tower.patch_bias)
        elif step == "audio":
            sizes = f"{tower.n_channels} to {width}, half the frames"
            item = block(f"{name}-embedding", "2 convolutions, GELU", "embedding", sizes)
            yield Weighted(item, (3 * tower.n_channels + 1, width), (3 * width + 1, width))
        elif step == "class":
            token = Weighted(block(f"{name}-class-token", "Class token", "embedding", side=side), (width,))
            yield {"id": f"{name}-add-class-token", "op": "concat", "side_input": token}
        elif step == "segments" and tower.n_segments:
            yield learned("segments", tower.n_segments)
        elif step == "positions" and tower.added_positions == "learned":
            yield learned("positions", tower.n_positions)
        elif step == "positions" and tower.added_positions == "sinusoidal":
            yield added(
                "positions", {"op": "sinusoid", "subtitle": "Positional\nencoding"}, tower.n_positions
            )
        elif step == "norm":
            yield norm(f"{name}-embedding-norm", tower, width)
        elif step.startswith("widen") and width != d_model:
            item = block(f"{name}-widen", "Linear", "linear", wording.to(d_model))
            yield linear(item, width, d_model, step == "widen_with_bias")
            width = d_model


def head(tower: Tower, steps: Sequence[str], prefix: str = "") -> Iterator[Keys]:
    width, d_embedding = tower.d_model, tower.d_embedding or tower.d_model

    def last(label: str, d_out: int, has_bias: bool) -> Keys:
        return linear(block(f"{prefix}linear", label, "linear", wording.to(d_out)), width, d_out, has_bias)

    for step in steps:
        if step == "transform":
            sizes = joined(wording.activation(tower.layers[0].feed_forward), tower.norm_name)
            dense = linear(block("transform", "Dense", "linear", sizes), width, d_embedding, tower.dense_bias)
            width = d_embedding
            yield Weighted(dense, *dense.shapes, *norm("", tower, width).shapes)
        elif step == "dense" or (step == "narrow" and width != d_embedding):
            d_out = (tower.d_dense or width) if step == "dense" else d_embedding
            item = block(step, "Dense" if step == "dense" else "Linear", "linear", wording.to(d_out))
            yield linear(item, width, d_out, step == "dense")
            width = d_out
        elif step == "vocabulary":
            n_words = tower.n_vocabulary
            item = block(
                "linear", "Linear", "linear", joined(wording.to(n_words), tower.tied and "tied weights")
            )
            yield Weighted(item, (width, 0 if tower.tied else n_words), (n_words * tower.vocabulary_bias,))
            yield block("softmax", "Softmax", "softmax")
        elif step == "projection":
            token = "class" if tower.stem[0] == "patches" else "end"
            projection = last("Projection", tower.d_dense, False)
            projection["subtitle"] = f"{token} token {projection['subtitle']}"
            yield projection
        elif step == "span":
            yield last("Span head", 2, True)
        elif step != "narrow":
            n_scores = {"choice": 1, "replaced": 1, "pair": 2}.get(step, tower.n_labels)
            yield last("Classifier", n_scores, step != "score")


def shared_by_layers(tower: Tower) -> Iterator[Keys]:
    """The tables that the layers look things up in, and which the drawing of one layer only names."""
    first, d_model = tower.layers[0].attention, tower.d_model
    if tower.n_offsets:
        yield Weighted({}, (tower.n_offsets, first.n_heads if first.positions == "relative" else d_model))
    if tower.offset_norm:
        yield norm("", tower, d_model)
    if width := tower.d_layer_input * tower.n_layers:
        yield Weighted({}, (tower.n_layer_vocabulary, width), (d_model, width), (tower.d_layer_input,))
    if tower.d_side_kernel:
        yield Weighted({}, (tower.d_side_kernel * d_model + 1, d_model), *norm("", tower, d_model).shapes)
