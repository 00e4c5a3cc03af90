"""What the blocks of a Transformer are called, and the sizes that go under their names."""

from __future__ import annotations

from typing import Any

from attnfig.data.architecture import Architecture
from attnfig.diagrams.transformer.model import Transformer

Keys = dict[str, Any]


def keys(**entries: Any) -> Keys:
    """An item of a flow, without the keys that have nothing to say."""
    return {key: value for key, value in entries.items() if value is not None}


def block(id: str, label: str, role: str | None = None, subtitle: str | None = None, **more: Any) -> Keys:
    return keys(id=id, block=label, subtitle=subtitle, role=role, **more)


def towers(model: Architecture) -> list[str]:
    return model.towers.split("-")


def n_layers(spec: Transformer, model: Architecture, tower: str) -> str:
    """As a count of the flow language: digits, a symbol in dollars, or a phrase."""
    if spec.n_layers:
        bare = spec.n_layers.source.strip("$")
        return bare if bare.isdecimal() else spec.n_layers.source
    return str((tower == "decoder" and model.n_decoder_layers) or model.n_layers or "$N$")


def table(rows: int | None, columns: int | None) -> str | None:
    return f"{rows} × {columns}" if rows and columns else None


def attention_name(model: Architecture) -> str:
    if model.n_kv_heads in (None, model.n_heads):
        return "multi-head"
    return "multi-query" if model.n_kv_heads == 1 else "grouped-query"


def heads(model: Architecture, own_sequence: bool) -> str | None:
    lines = []
    if model.n_heads:
        whole = model.d_model and model.d_model % model.n_heads == 0
        width = model.d_head or (model.d_model // model.n_heads if model.d_model and whole else None)
        line = f"{model.n_heads} head{'s' * (model.n_heads > 1)}" + (f" × {width}" if width else "")
        if model.n_kv_heads not in (None, model.n_heads):
            line += f", {model.n_kv_heads} KV head{'s' * (model.n_kv_heads != 1)}"
        lines.append(line)
    if own_sequence and model.window:
        some = f" in {model.n_window_layers} layers" if model.n_window_layers else ""
        lines.append(f"window of {model.window}{'' if model.causal else ' each way'}{some}")
    if own_sequence and model.encoding == "relative":
        lines.append("relative positions")
    if own_sequence and model.qk_norm:
        lines.append("RMSNorm on $Q$ and $K$")
    return "\n".join(lines) or None


def hidden_layer(model: Architecture, d_ff: int | None) -> str | None:
    parts = [model.activation, d_ff and f"{d_ff} wide"]
    return ", ".join(part for part in parts if part) or None
