"""The two simpler views of a Transformer: its layers as boxes, and one layer with a lane for each token."""

from __future__ import annotations

from collections.abc import Callable

from attnfig.data.models.architecture import Architecture, Tower
from attnfig.diagrams.transformer import ends, wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import Keys, block, keys
from attnfig.errors import Problem
from attnfig.spec.fields import ELLIPSES
from attnfig.spec.nodes import is_unquoted
from attnfig.text.label import literal

_MOST_BOXES = 8

Lanes = list[str | None]
"""The label at the start of each lane. None is an ellipsis."""


def stack(spec: Transformer, model: Architecture) -> Keys:
    layers = {tower.name: _layers(tower.name, wording.n_layers(spec, tower)) for tower in model.towers}
    start, end = ends.input_item(spec, model.towers[0]), ends.output_item(spec, "Outputs")
    frames = [{"id": name, "title": "", "stack": stack} for name, stack in layers.items()]
    if len(frames) == 1:
        return {"stack": [start, frames[0], end]}
    if model.is_contrastive:
        stacks = [start, frames[0]], [{"id": "text-input", "text": "Text"}, frames[1]]
        compare = block("similarity", "Cosine similarity", "softmax")
        return {"stack": [{"row": [{"stack": stack} for stack in stacks]}, compare, end]}
    decoder = [{"id": "decoder-input", "text": "Outputs so far"}, frames[1], end]
    targets = [layer["id"] for layer in layers["decoder"] if isinstance(layer, dict)]
    return {
        "stack": [{"row": [{"stack": [start, frames[0]]}, {"stack": decoder}]}],
        "wires": [{"from": "encoder", "to": targets}],
    }


def _layers(tower: str, count: str) -> list[Keys | str]:
    """All of them if they are few. Otherwise the first two and the last."""
    few = count.isdecimal() and int(count) <= _MOST_BOXES
    numbers = [str(n + 1) for n in range(int(count))] if few else ["1", "2", "...", count]

    def layer(number: str) -> Keys:
        id = f"{tower}-{number if number.isdecimal() else 'last'}"
        return block(id, f"{tower.capitalize()} layer {number}", "layer")

    return [number if number == "..." else layer(number) for number in numbers]


def tokens(spec: Transformer, model: Architecture) -> Keys:
    if model.is_contrastive:
        hint = "use another detail, or choose one tower with architecture"
        raise Problem(
            "detail: tokens has no view of two towers that are compared", spec.location_of("detail"), hint
        )
    given = spec.tokens or (spec.input.plain().split() if spec.input else None)
    first = _layer(spec, model, model.towers[0], _lanes(given))
    if len(model.towers) == 1:
        return {"stack": first}
    memory = {"id": "memory", "block": "Encoder output"}
    # The decoder reads its output one step late.
    shifted = ["[start]", *spec.output.plain().split()[:-1]] if spec.output else None
    second = _layer(spec, model, model.towers[1], _lanes(shifted))
    return {
        "stack": [{"row": [{"stack": [*first[:-1], memory]}, {"stack": second}]}],
        "wires": [{"from": "memory", "to": "cross-attention"}],
    }


def _lanes(words: list[str] | None) -> Lanes:
    if not words:
        return ["Token 1", "Token 2", "Token 3"]
    return [None if is_unquoted(word, *ELLIPSES) else literal(word).source for word in words]


def _layer(spec: Transformer, model: Architecture, drawn: Tower, lanes: Lanes) -> list[Keys]:
    tower, has_experts = drawn.name, any(layer.feed_forward.n_experts for layer in drawn.layers)
    prefix = f"{tower}-" if len(model.towers) == 2 else ""
    prime = "'" if prefix == "decoder-" else ""
    n_lanes = len(lanes)
    # After an ellipsis the positions are unknown, so they count back from n.
    known = next((position for position, lane in enumerate(lanes) if lane is None), n_lanes)
    indices = [
        str(p + 1) if p < known else "n" if p == n_lanes - 1 else f"n-{n_lanes - 1 - p}"
        for p in range(n_lanes)
    ]

    def row(name: str, make: Callable[[str, str], Keys]) -> Keys:
        ids = (f"{prefix}{name}-{n + 1}" for n in range(n_lanes))
        cells = zip(ids, lanes, indices, strict=True)
        items = ["..." if lane is None else {"id": id, **make(lane, index)} for id, lane, index in cells]
        return {"row": items}

    def vector(name: str, index: str, role: str) -> Keys:
        """A strip in the color of the block that makes it."""
        return {
            "cells": 3,
            "role": role,
            "label": f"${name}{prime}_{{{index}}}$",
            "label_side": "top" if name == "y" else "left",
        }

    if drawn.layers[0].attention.causal:
        label, sees = "Masked self-attention", "a token sees itself and earlier ones"
    else:
        label, sees = "Self-attention", "every token sees every token"
    attention = [block(f"{tower}-attention", label, "attention", sees, lanes=True)]
    if prefix == "decoder-":
        sees = "every token sees the encoder output"
        attention.append(block("cross-attention", "Cross-attention", "attention", sees, lanes=True))
    layer = [
        *attention,
        row("z", lambda _, i: vector("z", i, "attention")),
        row("ffn", lambda _, i: {"block": "Experts" if has_experts else "Feed-\nforward", "role": "ffn"}),
    ]
    mark = f"{tower.capitalize()}\nlayer"
    if spec.n_layers or drawn.n_layers:
        mark += f"\n{wording.n_layers(spec, drawn)}×"
    return [
        row("token", lambda lane, _: {"text": lane}),
        row("x", lambda _, i: vector("x", i, "embedding")),
        keys(id=tower, repeat=mark, side="right" if prefix == "decoder-" else None, stack=layer),
        row("y", lambda _, i: vector("y", i, "ffn")),
    ]
