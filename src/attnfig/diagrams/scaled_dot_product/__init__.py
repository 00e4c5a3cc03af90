"""`scaled-dot-product`: the left half of Figure 2 in Vaswani et al. (2017), rewritten as a flow."""

from __future__ import annotations

from typing import Any

from attnfig.diagrams import flow
from attnfig.diagrams.scaled_dot_product.model import ScaledDotProduct


def expand(spec: ScaledDotProduct) -> dict[str, Any]:
    mask = {"id": "mask", "block": "Mask (opt.)" if spec.show_mask == "optional" else "Mask", "role": "mask"}
    weights = [
        {"row": [{"id": "q", "text": "$Q$", "role": "query"}, {"id": "k", "text": "$K$", "role": "key"}]},
        {"id": "scores", "block": "MatMul", "role": "matmul"},
        {"id": "scale", "block": "Scale", "role": "scale"},
        *([mask] if spec.show_mask else []),
        {"id": "softmax", "block": "SoftMax", "role": "softmax"},
    ]
    return {
        "stack": [
            {"row": [{"stack": weights}, {"id": "v", "text": "$V$", "role": "value"}]},
            {"id": "output", "block": "MatMul", "role": "matmul"},
            {"id": "result", "text": ""},
        ],
    }


KIND = flow.preset(ScaledDotProduct, expand)
