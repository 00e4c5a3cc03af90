"""`transformer`: the whole model, from a few keys or from its config.json, rewritten as a flow."""

from __future__ import annotations

from typing import Any

from attnfig.data.architecture import Architecture, check_sharing
from attnfig.data.hf_config import read_config
from attnfig.diagrams import flow
from attnfig.diagrams.transformer import overviews, sublayers
from attnfig.diagrams.transformer.model import Transformer
from attnfig.errors import Problem


def expand(spec: Transformer) -> dict[str, Any]:
    if spec.tokens and spec.detail != "tokens":
        hint = "or give the sentence as input"
        raise Problem('"tokens" needs detail: tokens', spec.location_of("tokens"), hint)
    views = {"sublayers": sublayers.expand, "stack": overviews.stack, "tokens": overviews.tokens}
    return views[spec.detail](spec, _architecture(spec))


def _architecture(spec: Transformer) -> Architecture:
    model = Architecture(towers="encoder") if spec.detail == "tokens" else Architecture()
    if spec.config:
        model = read_config(spec.config.read("config.json"), spec.config.mark)
    keys = ("norm", "encoding", "n_heads", "n_kv_heads", "d_model", "d_ff")
    given: dict[str, Any] = {"towers": spec.architecture, **{key: getattr(spec, key) for key in keys}}
    model = model._replace(**{key: value for key, value in given.items() if value})
    if spec.n_heads or spec.d_model:
        model = model._replace(d_head=None)
    if model.n_kv_heads:
        if model.n_heads is None:
            raise Problem('"n_kv_heads" needs "n_heads" too', spec.location_of("n_kv_heads"))
        mark = spec.location_of("n_kv_heads" if spec.n_kv_heads else "config")
        check_sharing(model.n_heads, model.n_kv_heads, mark)
    return model


KIND = flow.preset(Transformer, expand)
