"""For each limit of docs/limits.md that bears on time or memory, a spec that just reaches it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import workloads
from workloads import ROOT, numbered, saved_map, spec

from attnfig.diagrams.figure import MAX_FIGURES
from attnfig.layout.relations.links import MAX_ELBOWS
from attnfig.spec.common import MAX_WIRES


def specs(folder: Path) -> Iterator[tuple[str, Path]]:
    for name, keys in _keys(folder):
        yield name, spec(folder / "largest.yaml", **keys)
    yield "routed wires", workloads.wires(folder, MAX_ELBOWS)
    yield "nested figures", workloads.nested_figures(folder, MAX_FIGURES)
    yield "blocks in a grid", workloads.grid_items(folder, 2000)


def _keys(folder: Path) -> Iterator[tuple[str, dict[str, object]]]:
    def words(count: int) -> list[str]:
        return [f"w{n}" for n in range(count)]

    def saved(name: str, *shape: int) -> Path:
        values = np.random.default_rng(0).random(shape, np.float32)
        np.save(path := folder / f"{name}.npy", values / values.sum(-1, keepdims=True))
        return path

    stack = {"kind": "flow", "stack": numbered(200)}
    ids = [f"b{n}" for n in range(200)]
    yield "blocks in a narrow stack", {"kind": "flow", "stack": numbered(2000), "width": "1cm"}
    curves = [
        {"from": ids[n % 200], "to": ids[(n % 200 + 2 + n // 200) % 200], "route": "curve"}
        for n in range(MAX_WIRES)
    ]
    yield "curved wires", stack | {"wires": curves}
    notes = [
        {"at": ("encoder-attention", "cross-attention", "linear")[n % 3], "text": f"Note {n}"}
        for n in range(200)
    ]
    yield "callouts on three blocks", {"kind": "transformer", "callouts": notes, "width": "8cm"}
    notes = [{"at": f"mask.{n // 7}.{n % 7}", "text": f"Note {n}"} for n in range(200)]
    yield "callouts on cells", {"kind": "mask", "mask": "causal", "length": 32, "callouts": notes}
    yield "marks", stack | {"marks": [{"at": id, "label": id} for id in ids]}
    yield "zooms", stack | {"zooms": [{"at": id, "to": {"stack": [{"block": id}] * 5}} for id in ids[::10]]}
    yield "frames", stack | {"reveal": [ids[n : n + 2] for n in range(0, 200, 2)]}
    yield (
        "panels",
        {"kind": "panels", "panels": [{"kind": "transformer", "n_layers": n + 2} for n in range(100)]},
    )
    yield "cells", {"kind": "flow", "stack": [{"cells": [50, 50]}]}
    yield "a label", {"kind": "flow", "stack": [{"block": "Größe, x/y " * 181}]}
    yield "inputs of self-attention", {"kind": "self-attention", "indices": words(500)}
    yield "lanes", {"kind": "transformer", "architecture": "decoder", "detail": "tokens", "tokens": words(64)}
    yield "heads that share", {"kind": "head-sharing", "n_heads": 256, "n_kv_heads": 128}
    yield "heads of steps", {"kind": "steps", "n_heads": 256, "head": [*range(256)]}
    yield "a heatmap", {"kind": "heatmap", "data": saved("map", 8192, 8192)}
    heads = saved("heads", 256, 256, 8, 8)
    yield "head scores", {"kind": "head-scores", "data": heads, "score": "entropy"}
    yield "a head grid", {"kind": "head-grid", "data": saved("grid", 64, 64, 128, 128)}
    image = {"image": ROOT / "specs/data/cat.jpg", "data": saved("patches", 1, 48, 197, 197)}
    yield "overlays", {"kind": "overlay", **image, "layer": 0, "head": [*range(48)]}
    yield "lines", {"kind": "lines", "data": saved_map(folder, 223), "tokens": words(223), "min_weight": 0}
    yield (
        "shaded text",
        {"kind": "shaded-text", "data": saved_map(folder, 2000), "tokens": words(2000), "focus": "w9"},
    )
    yield (
        "a mask",
        {
            "kind": "mask",
            "length": 8192,
            "mask": " and ".join(f"(q + {n}) % 97 != k % 89" for n in range(12)),
        },
    )
    yield "an encoding", {"kind": "positional-encoding", "length": 8192, "d_model": 8192}
    yield "sentences", {"kind": "embedding", "sentences": [f"one w{n} more" for n in range(256)]}
    vectors = [[round(np.cos(n), 2), round(np.sin(n), 2)] for n in range(24)]
    sweep = [{"temperature": 0.02 * (n + 1)} for n in range(100)]
    yield "a sweep", {"kind": "vector-field", "vectors": vectors, "view": "streamlines", "sweep": sweep}
