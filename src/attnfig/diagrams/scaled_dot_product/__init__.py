"""`scaled-dot-product`: the left half of Figure 2 in Vaswani et al. (2017), rewritten as a flow."""

from __future__ import annotations

from typing import Any

from attnfig.diagrams import flow
from attnfig.diagrams.scaled_dot_product.model import ScaledDotProduct


def _matrix(id: str, role: str) -> dict[str, Any]:
    return {"id": id, "cells": "2x2", "label": f"${id.upper()}$", "role": role}


def expand(spec: ScaledDotProduct) -> dict[str, Any]:
    mask = {"id": "mask", "block": "Mask (opt.)" if spec.show_mask == "optional" else "Mask", "role": "mask"}
    weights = [
        {"row": [_matrix("q", "query"), _matrix("k", "key")]},
        {"id": "scores", "block": "MatMul", "role": "matmul"},
        {"id": "scale", "block": "Scale", "role": "scale"},
        *([mask] if spec.show_mask else []),
        {"id": "softmax", "block": "SoftMax", "role": "softmax"},
    ]
    return {
        "stack": [
            {"row": [{"stack": weights}, _matrix("v", "value")], "align": "start"},
            {"id": "output", "block": "MatMul", "role": "matmul"},
            {"id": "result", "text": ""},
        ],
    }


KIND = flow.preset(ScaledDotProduct, lambda spec, _: flow.Rewritten(expand(spec)))
