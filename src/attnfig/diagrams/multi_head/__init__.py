"""`multi-head`: the right half of Figure 2 in Vaswani et al. (2017), rewritten as a flow."""

from __future__ import annotations

from typing import Any

from attnfig.diagrams import flow
from attnfig.diagrams.multi_head.model import MultiHead


def expand(spec: MultiHead) -> dict[str, Any]:
    n_heads = spec.n_heads.source if spec.n_heads else "h"
    several = n_heads != "$1$"
    inputs = [
        {
            "stack": [
                {"id": name, "cells": "2x4", "label": f"${name.upper()}$", "role": role},
                {
                    "id": f"{name}-projection",
                    "block": "Linear",
                    "role": role,
                    "form": "narrowing",
                    "copies": several,
                },
            ]
        }
        for name, role in (("q", "query"), ("k", "key"), ("v", "value"))
    ]
    attention = {"id": "attention", "block": "Scaled dot-product attention", "role": "attention"}
    return {
        "stack": [
            {"row": inputs},
            {**attention, "copies": several and n_heads},
            {"id": "concat", "block": "Concat"},
            {"id": "output", "block": "Linear", "role": "linear"},
            {"id": "result", "text": ""},
        ]
    }


KIND = flow.preset(MultiHead, lambda spec, _: flow.Rewritten(expand(spec)))
